"""The habitat behind an animal. No two cards get the same one, which is what tells them apart across a table."""

from dataclasses import dataclass
from random import Random

import numpy as np

from companion.printing.canvas import INK, WHITE, Canvas, Colour, colour, mix

_DAY = ("#4fb3ee #e2f6ff", "#6fd0e0 #fdf6cf", "#8fa6f0 #ffe0d2", "#f79d84 #fff0b8")
_HOT = ("#f58549 #ffe9a3", "#e8667e #ffd98e", "#52bce3 #fff1c1", "#a077c9 #ffc9a0")
_DARK = ("#1b2466 #7a68c0", "#12355b #4f9fb5", "#35205e #cf7fa0")
_WATER = ("#7fe3ee #1673bd", "#9be9d8 #168aad", "#79c4ff #3552b5")


@dataclass(frozen=True)
class Habitat:
    frame: str
    skies: tuple[str, ...]  # each a top and a bottom colour
    far: str
    near: str
    tall: str  # OpenMoji code points: what stands on the skyline, lies in front, and floats above
    low: str
    above: str = ""  # clouds, if nothing else
    peaks: bool = False
    water: bool = False  # in front
    specks: bool = False  # stars, snow or bubbles
    light: str = "#fff3a6"  # the sun's or the moon's; under water there are rays in its place


HABITATS = {
    "savanna": Habitat("#b4531a", _HOT, "#c9833f", "#ecc65e", "1F333 1F334", "1F33E 1F33E 1FAA8 1F331"),
    "jungle": Habitat("#14664a", _DAY, "#1f8a66", "#7cc652", "1F334 1F334 1F333", "1F33A 1F33F 1F331 1F33A"),
    "forest": Habitat("#3f6226", _DAY, "#3d7f5b", "#a3c459", "1F332 1F332 1F333", "1F344 1F341 1F33F 1FAB5"),
    "meadow": Habitat("#a82f62", _DAY, "#63b57a", "#bfe06a", "1F333", "1F337 1F33C 1F338 1F340 1F33B"),
    "farm": Habitat("#ab3229", _DAY, "#7fb95a", "#e3d26c", "1F333 1F3E1 1F333 1F69C", "1F33B 1F33E 1F33D 1F955"),
    "desert": Habitat("#96501f", _HOT, "#d27d4c", "#f8dc9a", "1F335 1F335 1F334", "1FAA8 1F335 1F33E"),
    "river": Habitat("#0f6b78", _DAY, "#4c9f70", "#48bfe3", "1F333 1F334", "1FAB7 1F33E 1FAA8", water=True),
    "mountain": Habitat("#574a94", _DAY, "#7480b5", "#93c47d", "1F332", "1FAA8 1F33C 1FABB", peaks=True),
    "volcano": Habitat("#6e2639", _HOT, "#7d4a5e", "#a5ad52", "1F30B 1F334 1F334", "1F33F 1FAA8 1F9B4", peaks=True),
    "polar": Habitat("#2f6aa3", _DAY + _DARK, "#7fb4e0", "#eef8ff", "1F332", "1F9CA 1FAA8", peaks=True, specks=True),
    "night": Habitat(
        "#2b2a66", _DARK, "#2c4a7a", "#4b9480", "1F332 1F333", "1F344 1F342 1F33F", "2B50", specks=True, light="#fffbe6"
    ),
    "ocean": Habitat(
        "#17458f", _WATER, "#17599c", "#56aec4", "1FAB8 1F33F", "1F41A 1FAA8 1FAB8", "1F41F", specks=True, light=""
    ),
    "reef": Habitat(
        "#08707f", _WATER, "#2b83b8", "#f4dca0", "1FAB8 1F33F", "1F41A 1FAB8 1F9AA", "1FAE7", specks=True, light=""
    ),
    "space": Habitat("#1a1744", _DARK[:1], "", "", "", "", "1FA90 2B50 2604 1F31F", specks=True, light="#fffbe6"),
}


def paint_scenery(canvas: Canvas, habitat: Habitat, chance: Random) -> None:
    top, bottom = map(colour, chance.choice(habitat.skies).split())
    canvas.gradient(top, bottom)
    _light(canvas, habitat, mix(top, bottom, 0.25), chance)
    if habitat.specks:
        for _ in range(46):
            x, y = chance.uniform(0, canvas.width), chance.uniform(0, canvas.height)
            canvas.disc(x, y, chance.uniform(0.12, 0.5), mix(bottom, WHITE, 0.8))
    for x in _spread(canvas, 4, chance):
        if habitat.above:
            canvas.emoji(chance.choice(habitat.above.split()), x, chance.uniform(3, 15), chance.uniform(3, 6))
        else:
            _cloud(canvas, x, chance.uniform(3, 13), chance.uniform(7, 12), chance)
    if habitat.near:
        _land(canvas, habitat, bottom, chance)


def _light(canvas: Canvas, habitat: Habitat, sky: Colour, chance: Random) -> None:
    x, y = canvas.width / 2 + chance.choice((-1, 1)) * chance.uniform(15, 25), chance.uniform(5, 11)
    if habitat.light:
        for radius, share in ((8, 0.2), (6, 0.45), (4, 1)):
            canvas.disc(x, y, radius, mix(sky, colour(habitat.light), share))
        return
    plain = canvas.image.copy()
    for foot in _spread(canvas, 5, chance):
        canvas.polygon([(x, -25), (foot, canvas.height), (foot + chance.uniform(3, 8), canvas.height)], WHITE)
    canvas.image[:] = canvas.image // 5 + (plain - plain // 5)


def _cloud(canvas: Canvas, x: float, y: float, size: float, chance: Random) -> None:
    canvas.panel((x - size / 2, y - size / 10, size, size / 5), size / 10, WHITE)
    for offset in (-0.2, 0.13):
        radius = size * chance.uniform(0.14, 0.24)
        canvas.disc(x + offset * size, y + size / 10 - radius, radius, WHITE)


def _land(canvas: Canvas, habitat: Habitat, haze: Colour, chance: Random) -> None:
    far, near = colour(habitat.far), colour(habitat.near)
    horizon = canvas.height * chance.uniform(0.48, 0.62)
    if habitat.peaks:
        for x in _spread(canvas, 4, chance):
            _peak(canvas, x, horizon + 6, chance.uniform(13, 22), far)
    else:
        _hill(canvas, horizon - 2, 4, mix(far, haze, 0.45), chance)
    _hill(canvas, horizon + 2, 2.5, mix(far, near, 0.3 if habitat.peaks else 0), chance)
    for x in _spread(canvas, 6, chance):
        size = chance.uniform(7, 15)
        canvas.emoji(chance.choice(habitat.tall.split()), x, horizon + chance.uniform(5, 7) - size / 2, size)
    _hill(canvas, horizon + 7, 0.3 if habitat.water else 1.3, mix(near, far, 0.3), chance)
    _hill(canvas, horizon + 11, 1.5, near, chance)
    for _ in range(26):
        x, y = chance.uniform(0, canvas.width), chance.uniform(horizon + 9, canvas.height)
        if habitat.water:
            canvas.disc(x, y, chance.uniform(1, 3), mix(near, WHITE, 0.65), squash=0.1)
        else:
            canvas.disc(x, y, chance.uniform(0.3, 0.9), mix(near, chance.choice((INK, WHITE)), 0.25), squash=0.45)
    for x in _spread(canvas, 7, chance):
        size = chance.uniform(4, 7.5)
        canvas.emoji(chance.choice(habitat.low.split()), x, canvas.height - chance.uniform(2, 7), size)


def _hill(canvas: Canvas, level: float, swell: float, fill: Colour, chance: Random) -> None:
    xs = np.linspace(-1, canvas.width + 1, 60)
    long, short = (swell / n * np.sin(xs * n * chance.uniform(0.07, 0.14) + chance.uniform(0, 7)) for n in (1, 2))
    ys = level + (long + short)
    canvas.polygon([*zip(xs, ys, strict=True), (xs[-1], canvas.height + 1), (-1, canvas.height + 1)], fill)


def _peak(canvas: Canvas, x: float, foot: float, height: float, rock: Colour) -> None:
    def shape(*points: tuple[float, float]) -> list[tuple[float, float]]:
        return [(x + across * height, foot - up * height) for across, up in points]

    canvas.polygon(shape((-0.9, 0), (0, 1), (0.9, 0)), rock)
    canvas.polygon(shape((0.15, 0), (0, 1), (0.9, 0)), mix(rock, INK, 0.2))
    canvas.polygon(shape((0, 1), (-0.27, 0.7), (-0.1, 0.75), (0, 0.64), (0.12, 0.76), (0.27, 0.7)), WHITE)


def _spread(canvas: Canvas, count: int, chance: Random) -> list[float]:
    """Places across the width that are irregular and still do not bunch."""
    return [(slot + chance.uniform(0.1, 0.9)) * canvas.width / count for slot in range(count)]
