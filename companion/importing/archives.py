"""Opens the zip files that workbooks and set files are."""

import io
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager

from companion.errors import UserError

ZIP_START = b"PK\x03\x04"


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
