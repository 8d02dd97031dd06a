"""From launching the real program, with 155 learned cards, to the first card named on the dashboard."""

import statistics
import tempfile
import time
from contextlib import closing
from pathlib import Path

import click
from rich.progress import track

from benchmarks.decks import SHARED
from benchmarks.screens import Client, serving
from benchmarks.yardstick import baseline
from companion.cards import Card
from companion.referee.setup import Setup
from companion.references import open_library
from companion.session.session import Session
from companion.simulation.film import Film, Style
from companion.starter.install import ensure_starter
from companion.storage.database import Database
from companion.storage.games import Arrangement, Way
from companion.storage.players import guests
from recognition.photos import read_photo

LEARNED = 155
REFS = SHARED / "photos" / "refs"


def household(folder):
    """The starter set, real pictures to make up the number, and a game whose first cards lie on the table."""
    with closing(Database.open(folder)) as database:
        session = Session(database)
        ensure_starter(session.catalogue)
        pictures = sorted(REFS.iterdir())[: LEARNED - len(session.catalogue.views())]
        for path in pictures:
            session.catalogue.save(Card(path.stem, path.stem, path.stem, set_name="Real"))
            session.catalogue.add_view(path.stem, path.read_bytes())
        open_library(session.catalogue)
        film = Film(2, Style(starts_down=True)).play([dict(enumerate(map(read_photo, pictures[3:5])))])
        names = ("North", "South")
        session.start(Setup(names, 5), guests(names), Arrangement(Way.OVERHEAD, film.zones))
    return film.save(folder / "table.mp4")


def launch(folder, video):
    started = time.perf_counter()
    with serving(folder, video) as (_, port):
        listening, client = time.perf_counter() - started, Client(port)
        while b'data-state="named"' not in client.send("/play"):
            assert time.perf_counter() - started < 60, "no card was named"
            time.sleep(0.05)
        return listening, time.perf_counter() - started


@click.command()
@click.option("--quick", is_flag=True, help="One launch in place of five.")
def main(quick):
    with tempfile.TemporaryDirectory() as name:
        video = household(Path(name))
        launches = [launch(name, video) for _ in track(range(1 if quick else 5), "Launching", transient=True)]
    started = time.perf_counter()
    baseline(REFS)
    indexing = time.perf_counter() - started
    listening, named = map(statistics.median, zip(*launches, strict=True))
    print(f"The dashboard answers after {listening:.1f} s, and names the first card after {named:.1f} s.")
    print(f"That is {named / indexing:.2f} of the {indexing:.1f} s that the baseline takes to index 130 references.")


if __name__ == "__main__":
    main()
