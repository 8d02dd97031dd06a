"""Opens the SQLite file, and turns its failures into messages."""

import os
import sqlite3
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib.resources import files
from pathlib import Path

import platformdirs

from companion.errors import UserError

DATABASE_NAME = "companion.sqlite3"
LOCK_NAME = "server.lock"  # held by the one server that may use the folder
SCHEMA_VERSION = 1
_APPLICATION_ID = 0x414E4D4C  # "ANML"


class StorageError(UserError):
    """The database cannot be read or written. Nothing was changed."""


def data_folder() -> Path:
    return Path(os.environ.get("COMPANION_DATA") or platformdirs.user_data_dir("animal-card-companion", False))


class Database:
    """One connection that all threads share, one at a time."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.cache_folder = path.parent / "cache"  # for what can be worked out again
        self._lock = threading.RLock()
        path.parent.mkdir(parents=True, exist_ok=True)
        with self._explained():
            self._connection = sqlite3.connect(path, timeout=10, isolation_level=None, check_same_thread=False)
            self._connection.row_factory = sqlite3.Row
            try:
                self._prepare()
            except BaseException:
                self._connection.close()
                raise

    @classmethod
    def open(cls, folder: Path | None = None) -> "Database":
        return cls((folder or data_folder()) / DATABASE_NAME)

    def close(self) -> None:
        with self._lock:
            self._connection.close()

    def query(self, sql: str, parameters: Sequence[object] = ()) -> list[sqlite3.Row]:
        with self._lock, self._explained():
            return self._connection.execute(sql, parameters).fetchall()

    @contextmanager
    def transaction(self) -> Iterator[sqlite3.Connection]:
        """All or nothing. One that is opened inside another becomes part of it."""
        with self._lock, self._explained():
            if self._connection.in_transaction:
                yield self._connection
                return
            self._connection.execute("BEGIN IMMEDIATE")
            with self._connection:
                yield self._connection

    def check(self) -> None:
        """Read every page, so that damage shows before a game rather than in the middle of one."""
        if self.query("PRAGMA quick_check(1)")[0][0] != "ok":
            raise self._damaged()

    def _prepare(self) -> None:
        version, application, tables = self.query(
            "SELECT user_version, application_id, (SELECT count(*) FROM sqlite_schema)"
            " FROM pragma_user_version, pragma_application_id"
        )[0]
        if tables and application != _APPLICATION_ID:
            raise StorageError(f"{self.path} is another program's database. Move it away; it was left as it is.")
        if version > SCHEMA_VERSION:
            raise StorageError(f"{self.path} was written by a newer version. Update the program; it was left as it is.")
        self._connection.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON")
        if not tables:
            scripts = sorted(files("companion.storage").joinpath("schema").iterdir(), key=lambda script: script.name)
            schema = "\n".join(script.read_text(encoding="utf-8") for script in scripts)
            self._connection.executescript(
                f"BEGIN IMMEDIATE; {schema}"
                f" PRAGMA application_id = {_APPLICATION_ID}; PRAGMA user_version = {SCHEMA_VERSION}; COMMIT"
            )

    def _damaged(self) -> StorageError:
        return StorageError(
            f"{self.path} is damaged, and was left as it is. Bring back a backup with `companion restore`,"
            " or move the file away to start afresh."
        )

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.DatabaseError as error:
            match getattr(error, "sqlite_errorcode", 0) & 0xFF:
                case sqlite3.SQLITE_CORRUPT | sqlite3.SQLITE_NOTADB:
                    raise self._damaged() from error
                case sqlite3.SQLITE_FULL:
                    cause = "The disk is full, so that was not saved. Free some space and try again."
                case sqlite3.SQLITE_BUSY:
                    cause = f"Another program is holding {self.path}. Close it and try again."
                case sqlite3.SQLITE_IOERR | sqlite3.SQLITE_CANTOPEN | sqlite3.SQLITE_READONLY | sqlite3.SQLITE_PERM:
                    cause = f"{self.path} cannot be written ({error}). Is the disk full, or the folder read-only?"
                case _:
                    raise
            raise StorageError(cause) from error
