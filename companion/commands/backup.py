"""`companion backup`"""

from contextlib import closing
from pathlib import Path

import click
from rich.console import Console

from companion.storage.backup import save_backup
from companion.storage.database import Database


@click.command("backup")
@click.argument("file", type=click.Path(path_type=Path))
def command(file: Path) -> None:
    """Save the cards, players, collections and games to FILE. A game may be running."""
    with closing(Database.open()) as database, Console(stderr=True).status("Saving"):
        replaced = save_backup(database, file)
    click.echo(f"Everything is saved in {file}{', in place of the earlier backup' if replaced else ''}.")
