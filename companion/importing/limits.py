"""How much an import may hold. Each limit is far above a real deck, and keeps a wrong file from filling the memory."""

import io
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager

from companion.errors import UserError

MB = 2**20
MAX_TABLE_BYTES = 20 * MB
MAX_WORKBOOK_UNPACKED_BYTES = 100 * MB
MAX_ROWS = 50_000
MAX_TITLE_ROWS = 100
MAX_CELLS = 5_000_000
MAX_NAME_LENGTH = 200
MAX_CARDS_OF_ONE_NAME = 200
MAX_SET_FILE_BYTES = 500 * MB  # packed and unpacked alike, since JPEGs do not shrink
MAX_MANIFEST_BYTES = 50 * MB
MAX_PICTURE_PIXELS = 16_000_000
MAX_SET_PIXELS = 5_000_000_000


def refuse_past(limit: int, amount: int, file_name: str, what: str) -> None:
    if amount > limit:
        shown = f"{limit // MB} MB" if limit % MB == 0 else f"{limit:,}"
        raise UserError(f"{file_name} is past the limit of {shown} {what}. Split it into smaller ones.")


@contextmanager
def opened_zip(data: bytes, file_name: str) -> Iterator[zipfile.ZipFile]:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            yield archive
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, OSError, ValueError) as error:
        raise UserError(f"{file_name} is truncated, damaged or locked with a password. Get a fresh copy.") from error


def unpack(archive: zipfile.ZipFile, name: str) -> bytes:
    """No more than the size that the archive declares, which is the size that the limits were checked against."""
    with archive.open(name) as member:
        return member.read(archive.getinfo(name).file_size + 1)
