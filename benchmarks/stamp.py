"""How often a simulated stamp, learned from one tap, is read rightly on other real card pictures of the set."""

from collections import Counter, defaultdict
from pathlib import Path

import click
import cv2
import numpy as np
from rich.console import Console
from rich.progress import track
from rich.table import Table

from companion.simulation.props import SKINS
from companion.simulation.stamp import close_up, stamped
from recognition.photos import read_photo
from recognition.stamp import Stamp, point_to_stamp, read_stamp

_REFERENCES = Path(__file__).resolve().parents[2] / "shared" / "photos" / "refs"
_PLACES = ((0.13, 0.58), (0.78, 0.4), (0.55, 0.75))  # beside the picture, on it, and among the words


@click.command()
@click.option("--quick", is_flag=True, help="3 cards for each place instead of 20.")
def main(quick: bool) -> None:
    cv2.setNumThreads(1)
    console, rng = Console(), np.random.default_rng(10_000)
    # Thresholds were chosen on every third picture.
    paths = [path for index, path in enumerate(sorted(_REFERENCES.glob("evolutions-*.jpg"))) if index % 3]
    tally: dict[str, Counter[Stamp]] = defaultdict(Counter)
    for at in track(_PLACES, "Reading", console=console):
        own, *others = (read_photo(paths[index]) for index in rng.permutation(len(paths))[: 4 if quick else 21])
        place = point_to_stamp(close_up(stamped(own, at), at, 400, rng), (at[0] + 0.01, at[1] - 0.008))
        for bare in others:
            card, width_px = stamped(bare, at), rng.uniform(200, 400)
            photos = {
                "No stamp": close_up(bare, at, width_px, rng),
                "Stamp": close_up(card, at, width_px, rng),
                "Stamp under a thumb": close_up(card, at, width_px, rng, skin=SKINS[rng.integers(len(SKINS))]),
                "Stamp, blurred": close_up(card, at, width_px, rng, blur_px=width_px * rng.uniform(0.006, 0.03)),
                "Stamp under glare": close_up(card, at, width_px, rng, glare=rng.uniform(120, 400)),
            }
            for name, photo in photos.items():
                tally[name][read_stamp(photo, width_px, place).stamp] += 1
    table = Table("Simulated photos", *Stamp)
    for name, answers in tally.items():
        table.add_row(name, *(str(answers[each]) for each in Stamp))
    console.print(table)


if __name__ == "__main__":
    main()
