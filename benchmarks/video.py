"""Referees filmed games with `companion watch`, and times the pipeline beside the whole-frame SIFT baseline."""

import shutil
import tempfile
import time
from collections.abc import Iterable
from contextlib import closing
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

import click
import cv2
import numpy as np
from rich.console import Console
from rich.progress import track
from rich.table import Table

from benchmarks.decks import SHARED
from benchmarks.filmed_games import (
    Design,
    cards_played,
    code_designs,
    deal,
    film_rounds,
    picture_designs,
    watch,
    write_game,
)
from benchmarks.yardstick import baseline, cpu_ms
from companion.seating import Seating, SeatState
from companion.simulation.camera import Lens
from companion.simulation.film import Film, Style
from companion.simulation.surfaces import Surface
from recognition.library import Library
from recognition.pipeline import Pipeline
from recognition.sources import VideoFile
from recognition.types import Reference

_FULL_HD = Style((1920, 1080), card_share=0.13)
_BASELINE_FRAMES = 6


@dataclass(frozen=True)
class _Game:
    name: str
    seats: int
    style: Style
    by_code: bool = False


_TIMED = _Game("10 players, 1080p", 10, _FULL_HD)
_GAMES = (
    _Game("2 players, 720p", 2, Style(fps=30)),
    _TIMED,
    _Game("Codes alone", 2, Style(card_share=0.22), by_code=True),
    _Game("No hands, 5 frames a second", 3, Style(fps=5, hands=False, reach_s=0, scatter=0, starts_down=True)),
    _Game("Plain table, 60 frames a second", 2, Style(fps=60, surface=Surface.PLAIN)),
    _Game("Slow hands, out of step", 4, Style(fps=10, linger_s=1.5, out_of_step_s=1.5, down_s=3.5)),
    _Game(
        "Cloth, shake, flicker, noise",
        6,
        Style(surface=Surface.CLOTH, starts_down=True, shake_px=2, drift=0.15, flicker=0.04, lens=Lens(noise=7)),
    ),
)


@click.command()
@click.option("--quick", is_flag=True, help="Three games of three rounds.")
@click.option("--seed", default=900, help="Tuning used seeds under 900.")
def main(quick: bool, seed: int) -> None:
    cv2.setNumThreads(1)
    if not SHARED.is_dir():
        raise click.ClickException("This needs the card pictures and the baseline in ../shared.")
    table = Table("Game", "Rounds", "Right", "Wrong", "Median delay s", "Longest delay s")
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        refs = Path(shutil.copytree(SHARED / "photos" / "refs", folder / "refs", copy_function=shutil.copyfile))
        refs.chmod(0o700)
        pictures, delays = picture_designs(refs, 25, sorted(refs.iterdir())), []
        for number, game in enumerate(track(_GAMES[:3] if quick else _GAMES, "Filming and refereeing")):
            designs = code_designs(12) if game.by_code else pictures
            rounds = deal(designs, game.seats, 3 if quick else 8, seed + number)
            film = film_rounds(designs, rounds, replace(game.style, seed=seed + number))
            video = film.save(folder / f"{number}.mp4")
            *lines, _ = watch(video, write_game(folder / "game.json", film, designs, len(rounds)))
            right = sum(seen == dealt for seen, dealt in zip(cards_played(lines), rounds, strict=False))
            late = [max(0, line["time"] - each.hands_gone) for line, each in zip(lines, film.rounds, strict=False)]
            table.add_row(game.name, str(len(rounds)), str(right), str(len(lines) - right), *_spread(late))
            delays += late
            if game is _TIMED:
                speeds = _speeds(film, video, film_rounds(designs, rounds[:1], _still(film.style)), pictures, refs)
    table.add_row("All", "", "", "", *_spread(delays))
    Console().print(table, speeds)


def _spread(delays: list[float]) -> list[str]:
    return [f"{np.median(delays):.2f}", f"{max(delays):.2f}"] if delays else ["", ""]


def _still(style: Style) -> Style:
    return replace(style, starts_down=True, down_s=10)


def _speeds(film: Film, video: Path, still: Film, designs: dict[str, Design], refs: Path) -> Table:
    library = Library()
    library.update([Reference(name, name, each.picture.copy) for name, each in designs.items()], {})
    decoding, busy = _cost_ms(film, video, library)
    _, calm = _cost_ms(still, still.save(video.with_stem("still")), library, after_s=2)
    identify = baseline(refs)
    step = round(film.length_s * film.style.fps / _BASELINE_FRAMES)
    with closing(VideoFile(video)) as source:
        images = [frame.image for frame in islice(iter(source.read, None), step // 2, None, step)]
    sift = cpu_ms(lambda: list(map(identify, images))) / len(images)
    table = Table(f"{_TIMED.name}, CPU ms a frame", "")
    rows: Iterable[tuple[str, float]] = (
        ("Baseline", sift),
        ("Decoding", decoding),
        ("Pipeline and seating, in play", busy),
        ("Pipeline and seating, nothing moving", calm),
        ("Times as fast as the baseline, decoding included", (sift + decoding) / (busy + decoding)),
        ("In play ÷ nothing moving, decoding apart", busy / calm),
    )
    for name, figure in rows:
        table.add_row(name, f"{figure:.1f}")
    return table


def _cost_ms(film: Film, video: Path, library: Library, after_s: float = 0) -> tuple[float, float]:
    """Of decoding a frame, and of the rest."""
    pipeline, seating, costs = Pipeline(library), Seating(film.zones), []
    with closing(VideoFile(video)) as source:
        start = time.process_time()
        for frame in iter(source.read, None):
            decoded = time.process_time()
            if all(sight.state is SeatState.NAMED for sight in seating.observe(pipeline.see(frame)).values()):
                seating.consume()
            if frame.time >= after_s:
                costs.append((decoded - start, time.process_time() - decoded))
            start = time.process_time()
    decoding, rest = 1000 * np.mean(costs, axis=0)
    return float(decoding), float(rest)


if __name__ == "__main__":
    main()
