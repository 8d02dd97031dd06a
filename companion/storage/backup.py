"""Everything in one file, and back again. docs/history.md describes the format."""

import hashlib
import os
import secrets
import shutil
import sqlite3
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp
from typing import IO, Literal

from pydantic import BaseModel, PositiveInt

from companion.cards import STARTER_SET
from companion.errors import UserError
from companion.storage.database import DATABASE_NAME, SCHEMA_VERSION, Database, StorageError

BACKUP_SUFFIX = ".cardbackup"
ASIDE_PREFIX = "before-restore-"
MOST_BYTES = 20_000_000_000  # some 15,000 games with a picture of every card played
VERSION = 1
_MANIFEST = "animal-card-backup.json"
_FIRST_NAME_AT = 30  # where a zip file has its first member's name
_MOST_MANIFEST_BYTES = 10_000
_CHECKSUM_BYTES = 64
_CHUNK_BYTES = 1 << 20


class _Manifest(BaseModel):
    format: Literal["animal-card-backup"]
    version: PositiveInt


def write_backup(database_path: Path, file: IO[bytes]) -> None:
    """Reads through a connection of its own, so it sees one moment and holds up no game. `file` must be readable."""
    with TemporaryDirectory() as scratch:
        snapshot = Path(scratch) / DATABASE_NAME
        with closing(Database(database_path)) as database:
            database.check()
            database.query("VACUUM INTO ?", (str(snapshot),))
        _refuse_oversized(snapshot.stat().st_size, "The database")
        with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            archive.writestr(_MANIFEST, _Manifest(format="animal-card-backup", version=VERSION).model_dump_json())
            archive.write(snapshot, DATABASE_NAME)
            archive.comment = b"0" * _CHECKSUM_BYTES
    file.write(_checksum(file))


def save_backup(database: Database, path: Path) -> bool:
    """Whether it took the place of an earlier backup. No other file is ever replaced."""
    path = path.resolve()
    if not path.parent.is_dir():
        raise UserError(f"There is no folder {path.parent} to save the backup in.")
    replaces = path.exists() and not (path.is_file() and path.stat().st_size == 0)
    if replaces and not _is_backup(path):
        raise UserError(f"{path} already exists and is not a backup, so it was left alone. Name a new file.")
    if replaces and _is_unused(database):
        raise UserError(
            f"{path} is a backup, and there are no players or cards here to replace it with."
            " Did you mean `companion restore`?"
        )
    with _draft_of(path) as draft:
        with draft.open("w+b") as file:
            write_backup(database.path, file)
        _flush(draft)
        draft.replace(path)
    return replaces


@contextmanager
def unpacked(path: Path) -> Iterator[Path]:
    """The backup's database in a temporary folder, once every check has passed."""
    _refuse_oversized(path.stat().st_size, str(path))
    if not _is_backup(path):
        raise UserError(f"{path} is not a backup made by `companion backup`, or its start is damaged.")
    with path.open("rb") as file, TemporaryDirectory() as scratch:
        database_path = Path(scratch) / DATABASE_NAME
        try:
            if _checksum(file) != file.read():
                raise ValueError("its checksum does not match")
            _extract(file, path, database_path)
            _examine(database_path, path)
        except (ValueError, KeyError, EOFError, RuntimeError, zipfile.BadZipFile, zlib.error, sqlite3.Error) as error:
            raise UserError(f"{path} is damaged or was cut short, so nothing was restored.") from error
        yield database_path


def database_files(folder: Path) -> list[Path]:
    """The database with its write-ahead log, which holds the last steps after a crash."""
    return [path for ending in ("", "-wal", "-shm") if (path := folder / f"{DATABASE_NAME}{ending}").exists()]


def install(database_path: Path, folder: Path, now: datetime) -> Path | None:
    """Makes it the folder's database, and says where the old one now is. The caller holds the folder's lock."""
    with _draft_of(folder / DATABASE_NAME) as draft, ExitStack() as rollback:
        shutil.copyfile(database_path, draft)
        _flush(draft)
        aside = None
        if old := database_files(folder):
            aside = Path(mkdtemp(prefix=f"{ASIDE_PREFIX}{now:%Y-%m-%d}-", dir=folder))
            rollback.callback(aside.rmdir)
            for path in old:
                rollback.callback(path.rename(aside / path.name).rename, path)
        draft.replace(folder / DATABASE_NAME)
        rollback.pop_all()
    return aside


def _extract(file: IO[bytes], path: Path, database_path: Path) -> None:
    with zipfile.ZipFile(file) as archive:
        with archive.open(_MANIFEST) as manifest:
            _refuse_newer(_Manifest.model_validate_json(manifest.read(_MOST_MANIFEST_BYTES)).version > VERSION, path)
        _refuse_oversized(archive.getinfo(DATABASE_NAME).file_size, f"The database in {path}")
        with archive.open(DATABASE_NAME) as packed, database_path.open("wb") as target:
            shutil.copyfileobj(packed, target, _CHUNK_BYTES)


def _examine(database_path: Path, path: Path) -> None:
    with closing(sqlite3.connect(database_path)) as connection:
        (version,) = connection.execute("PRAGMA user_version").fetchone()
    _refuse_newer(version > SCHEMA_VERSION, path)
    try:
        with closing(Database(database_path)) as database, closing(Database(database_path.with_name("new"))) as new:
            database.check()
            if not version or database.query("PRAGMA foreign_key_check") or _columns(new) - _columns(database):
                raise ValueError("its database is not whole")
    except StorageError as error:
        raise ValueError("its database does not open") from error


def _columns(database: Database) -> set[tuple[str, str]]:
    rows = database.query("SELECT t.name, c.name FROM sqlite_schema AS t, pragma_table_info(t.name) AS c")
    return {(table, column) for table, column in rows}


def _checksum(file: IO[bytes]) -> bytes:
    """Of all but the last bytes, which hold it. The file is left standing at them."""
    left = file.seek(0, os.SEEK_END) - _CHECKSUM_BYTES
    file.seek(0)
    digest = hashlib.sha256()
    while left > 0 and (chunk := file.read(min(left, _CHUNK_BYTES))):
        digest.update(chunk)
        left -= len(chunk)
    return digest.hexdigest().encode()


def _is_backup(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        file.seek(_FIRST_NAME_AT)
        return file.read(len(_MANIFEST)) == _MANIFEST.encode()


def _is_unused(database: Database) -> bool:
    return not database.query(
        "SELECT 1 FROM players UNION ALL SELECT 1 FROM cards WHERE set_name != ? LIMIT 1", (STARTER_SET,)
    )


def _refuse_oversized(size: int, what: str) -> None:
    if size > MOST_BYTES:
        raise UserError(f"{what} is too large: the limit for a backup is {MOST_BYTES // 10**9} GB.")


def _refuse_newer(is_newer: bool, path: Path) -> None:
    if is_newer:
        raise UserError(f"{path} was written by a newer version. Update the program to restore it.")


@contextmanager
def _draft_of(path: Path) -> Iterator[Path]:
    """A name beside `path` to write to first, so that `path` is never half-written."""
    draft = path.with_name(f".{secrets.token_hex(6)}.part")
    try:
        yield draft
    except OSError as error:
        raise UserError(f"{path} cannot be written ({error.strerror}), so nothing was changed.") from error
    finally:
        draft.unlink(missing_ok=True)


def _flush(path: Path) -> None:
    with path.open("r+b") as file:
        os.fsync(file.fileno())
