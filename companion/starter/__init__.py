"""The set that comes with the program, so that a household with no cards can print some and play."""
