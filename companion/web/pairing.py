"""The keys that let a device in. They live outside the database, so that no backup carries or revives them."""

import secrets
from enum import StrEnum
from pathlib import Path

from companion.web.server import write_private


class Role(StrEnum):
    PLAYER = "player"
    SPECTATOR = "spectator"


class Pairing:
    def __init__(self, folder: Path) -> None:
        self._path = folder / "pairing.keys"
        kept = self._path.read_text("ascii", "ignore").split() if self._path.exists() else []
        self.keys = dict(zip(Role, kept, strict=False))
        if len(kept) != len(Role):
            self.revoke()

    def revoke(self) -> None:
        keys = {role: secrets.token_urlsafe(16) for role in Role}
        write_private(self._path, "\n".join(keys.values()).encode())
        self.keys = keys

    def role_of(self, key: str) -> Role | None:
        return next(
            (role for role, own in self.keys.items() if secrets.compare_digest(own.encode(), key.encode())), None
        )
