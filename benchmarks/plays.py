"""Names single cards in hard simulated plays, a fifth of them cards that the catalogue lacks."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, partial
from multiprocessing import get_context

import click
import cv2
import numpy as np
from rich.progress import track

from benchmarks.decks import NUMBERS, library_of, made_up_card, real_pictures, starter_pictures
from benchmarks.hard_plays import Play, random_play
from recognition.geometry import overlap
from recognition.identify import identify
from recognition.library import Library
from recognition.types import Image

_WIDTHS_PX = (70, 85, 100, 140, 200)


@dataclass(frozen=True)
class Decks:
    known: dict[str, Image]
    strangers: dict[str, Image]


def decks(held_out: bool) -> Decks:
    """Tuning and reporting have their own pictures and seeds. An id starts with its kind."""
    half, seed = slice(int(held_out), None, 2), 8000 * held_out
    known: dict[str, Image] = {}
    strangers: dict[str, Image] = {}
    for kind, pictures in (("real", dict(list(real_pictures().items())[half])), ("starter", starter_pictures(half))):
        for number, (name, picture) in enumerate(pictures.items()):
            (strangers if number % 5 == 4 else known)[f"{kind}/{name}"] = picture
    for layout in range(seed, seed + 6):
        for number in range(10 * layout, 10 * layout + 5):  # one name and one set of numbers
            (known if number % 10 else strangers)[f"other picture/{number}"] = made_up_card(
                layout, number, layout, layout
            )
        for number in range(10 * layout + 5, 10 * layout + 9):  # one name and one picture; then a design with no twin
            art = 10 * layout + (5 if number % 10 < 7 else number)
            known[f"{'other numbers' if number % 10 < 7 else 'cartoon'}/{number}"] = made_up_card(
                layout, art, art, number
            )
        art = 10 * layout + (5 if layout % 2 else 7)
        strangers[f"other numbers/{10 * layout + 9}"] = made_up_card(layout, art, art, 10 * layout + 9)
    return Decks(known, strangers)


def _groups(name: str, play: Play) -> Iterator[str]:
    narrower = int(np.searchsorted(_WIDTHS_PX, play.pose.width_px))
    flatter = 15 * int(play.pose.slant_deg // 15)
    yield "all"
    # Every made-up set reuses a picture, so there the right answer without the numbers is a question.
    has_twins = not name.startswith(("real", "starter"))
    undecided = has_twins and play.hidden[NUMBERS].mean() > 0.5
    yield "numbers half hidden, in a set with twins" if undecided else "all but twins' hidden numbers"
    yield "in a set with twins" if has_twins else "in a set without twins"
    yield f"kind: {name.split('/')[0]}"
    yield f"width: {_WIDTHS_PX[narrower - 1]:3} to {_WIDTHS_PX[narrower]} px"
    yield f"slant: {flatter:2} to {flatter + 15} degrees"
    yield from (f"trouble: {trouble}" for trouble in play.troubles or ["none"])


@cache
def _table(tuning: bool) -> tuple[Decks, Library, list[Image]]:
    cv2.setNumThreads(1)
    cards = decks(held_out=not tuning)
    covers = [picture for name, picture in cards.strangers.items() if name.startswith(("real", "starter"))]
    return cards, library_of(cards.known), covers


def _judge(tuning: bool, number: int) -> tuple[list[str], Counter[str]]:
    """The groups that one play belongs to, and what it adds to each."""
    cards, library, covers = _table(tuning)
    rng = np.random.default_rng([2 if tuning else 5, number])
    pool = cards.known if number % 5 else cards.strangers
    name = list(pool)[rng.integers(len(pool))]
    play = random_play(pool[name], covers, rng)
    found = identify(play.image, library, unbound_codes=False)
    there = [each.card_id for each in found if overlap(each.corners, play.corners) > 0.7]
    wrong = [each.card_id for each in found if each.card_id not in (None, name)]
    if wrong:
        print(f"Play {number}: {name} as {wrong[0]}, {play.pose.width_px:.0f} px, {sorted(play.troubles)}", flush=True)
    counts = {"known": 1, "named": int(name in there)} if number % 5 else {"strangers": 1, "found": len(there[:1])}
    return list(_groups(name, play)), Counter(counts | {"wrong": len(wrong)})


@click.command()
@click.option("--quick", is_flag=True, help="300 plays in place of 10,000.")
@click.option("--tuning", is_flag=True, help="Use the pictures and seeds that are kept for tuning.")
def main(quick: bool, tuning: bool) -> None:
    plays = 300 if quick else 10_000
    tally: defaultdict[str, Counter[str]] = defaultdict(Counter)
    # A forked OpenCV hangs on the threads that it had.
    with get_context("spawn").Pool() as pool, suppress(KeyboardInterrupt):  # Ctrl-C reports the plays so far
        judged = pool.imap(partial(_judge, tuning), range(plays), 20)
        for groups, counts in track(judged, "Playing", plays, transient=True):
            for group in groups:
                tally[group].update(counts)
    print(f"{'':42}{'known':>7}{'named':>8}{'others':>8}{'found':>8}{'wrong':>7}")
    for group, count in sorted(tally.items()):
        named, cut_out = count["named"] / max(1, count["known"]), count["found"] / max(1, count["strangers"])
        print(f"{group:42}{count['known']:7}{named:8.1%}{count['strangers']:8}{cut_out:8.1%}{count['wrong']:7}")


if __name__ == "__main__":
    main()
