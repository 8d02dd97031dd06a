"""The failure that users are told about."""


class UserError(Exception):
    """Something that the user can put right. The message names the cause, in a whole sentence."""
