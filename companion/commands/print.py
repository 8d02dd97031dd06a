"""`companion print`: a PDF of cards, sleeve labels and category tokens."""

from contextlib import closing
from pathlib import Path

import click
from rich.console import Console
from rich.progress import Progress

from companion.cards import STARTER_SET
from companion.errors import UserError
from companion.printing.sheets import Paper, PrintOrder, Sheet, make_pdf
from companion.starter.install import ensure_starter
from companion.storage.catalogue import Catalogue
from companion.storage.database import Database


@click.command("print")
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path), default="animal-cards.pdf")
@click.option("--set", "set_name", metavar="NAME", default=STARTER_SET, show_default=True, help="The set to print.")
@click.option("--paper", type=click.Choice([each.value for each in Paper], False), default="a4", show_default=True)
@click.option(
    "--sheet",
    "sheets",
    type=click.Choice([each.value for each in Sheet], False),
    multiple=True,
    default=("cards", "tokens"),
    show_default=True,
    help="What to print. May be repeated.",
)
@click.option("--backs", is_flag=True, help="Follow each page of cards with its backs, for two-sided printing.")
@click.option("--card", "only", metavar="NAME", multiple=True, help="Print only this card. May be repeated.")
def command(file: Path, set_name: str, paper: str, sheets: tuple[str, ...], backs: bool, only: tuple[str, ...]) -> None:
    """Make a PDF of cards, sleeve labels or category tokens. FILE is animal-cards.pdf unless given."""
    if not file.parent.is_dir():
        raise UserError(f"There is no folder {file.parent} to save the PDF in.")
    if file.is_file() and file.suffix.lower() != ".pdf":
        raise UserError(f"{file} is not a PDF, and would be overwritten. Give a name that ends in .pdf.")
    order = PrintOrder(set_name, Paper(paper), frozenset(map(Sheet, sheets)), backs, only)
    console = Console(stderr=True)
    warnings: list[str] = []
    with closing(Database.open()) as database, Progress(console=console, transient=True) as bar:
        task = bar.add_task("Drawing", total=None)
        catalogue = Catalogue(database)
        ensure_starter(catalogue)
        pdf = make_pdf(
            catalogue, order, lambda done, total: bar.update(task, completed=done, total=total), warnings.append
        )
    file.write_bytes(pdf)
    for warning in warnings:
        click.echo(warning, err=True)
    click.echo(f"Saved {file}. Print it at 100%{', on both sides, flipped on the long edge' if backs else ''}.")
