"""What goes into recognition and what comes out."""

from collections.abc import Callable
from dataclasses import dataclass, field
from enum import StrEnum

import numpy as np
from numpy.typing import NDArray

Image = NDArray[np.uint8]  # BGR, as OpenCV holds it
Point = tuple[float, float]
# Pixels, clockwise as seen, from the card's own top left where that is known and else from a short side.
Corners = tuple[Point, Point, Point, Point]
Box = tuple[int, int, int, int]  # x, y, width, height
Code = int | str  # an id of DICT_5X5_1000, or the text of a QR or bar code

CARD_SIZE_PX = (315, 440)  # 63 × 88 mm at 5 px a millimetre


class UnreadableError(Exception):
    """A picture, video or camera cannot be used. The message names it and the cause."""


@dataclass(frozen=True)
class Reference:
    """One upright picture of a card. `key` changes with the pixels, so `load` is needed only for a new key."""

    card_id: str
    key: str
    load: Callable[[], Image] = field(compare=False)


class NamedBy(StrEnum):
    PICTURE = "picture"
    CODE = "code"


@dataclass(frozen=True)
class Guess:
    card_id: str
    score: float


@dataclass(frozen=True)
class Sighting:
    """One physical card in one picture. `card_id` is set only when it is certain."""

    corners: Corners
    card_id: str | None = None
    by: NamedBy | None = None
    guesses: tuple[Guess, ...] = ()  # best first
    codes: tuple[Code, ...] = ()  # read on the card, bound or not


@dataclass(frozen=True, eq=False)
class Frame:
    image: Image
    time: float  # seconds on the source's own clock
