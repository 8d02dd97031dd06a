"""`companion restore`"""

import sys
from contextlib import ExitStack
from datetime import datetime
from pathlib import Path

import click
from filelock import FileLock, Timeout
from rich.console import Console

from companion.errors import UserError
from companion.storage.backup import database_files, install, unpacked
from companion.storage.database import LOCK_NAME, data_folder


@click.command("restore")
@click.argument("file", type=click.Path(path_type=Path))
@click.option("--yes", is_flag=True, help="Replace this computer's data without asking. The old data is kept aside.")
def command(file: Path, yes: bool) -> None:
    """Bring back everything from a FILE that `companion backup` saved."""
    folder = data_folder()
    with ExitStack() as held:
        with Console(stderr=True).status("Checking"):
            database_path = held.enter_context(unpacked(file))
        folder.mkdir(parents=True, exist_ok=True)
        try:
            held.enter_context(FileLock(folder / LOCK_NAME, timeout=0))
        except Timeout as error:
            raise UserError(f"The companion is running with the data in {folder}. Close it, then restore.") from error
        if database_files(folder) and not yes:
            _ask(folder)
        aside = install(database_path, folder, datetime.now())
    click.echo(f"Restored {file} into {folder}.")
    if aside:
        click.echo(f"What was there before is kept in {aside}.")


def _ask(folder: Path) -> None:
    if not sys.stdin.isatty():
        raise UserError(f"{folder} already holds data, so nothing was restored. Add --yes to replace it.")
    click.confirm(f"{folder} already holds data. Replace it with the backup?", abort=True, err=True)
