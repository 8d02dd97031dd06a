"""What the pipeline knows of the camera's view at one moment."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import StrEnum

import cv2
import numpy as np

from recognition.types import Corners, Image, Point, Sighting


class Trouble(StrEnum):
    DARK = "dark"
    BLURRED = "blurred"
    FAR = "far"


@dataclass(frozen=True)
class Track:
    """One card, or one loose code, followed over frames. Another card in its place gets another id."""

    id: int
    sighting: Sighting  # `card_id` is set only once frames agree
    crop: Image = field(compare=False, repr=False)
    since: float = 0  # when it was first seen lying here
    hidden: bool = False  # something is over it, or it has gone and the table has not shown yet
    touched: bool = False  # something that is no card, such as a hand, reaches it
    settled: bool = False  # looking longer will tell no more
    laid: bool = True  # if not, the table has always looked like this here, shadows apart


@dataclass(frozen=True, eq=False)
class Bump:
    """The camera moved. `mapping` (2×3) takes fractions of the old frame to the new, or is None if it is not known."""

    mapping: np.ndarray | None

    def follow(self, point: Point) -> Point:
        x, y = point if self.mapping is None else self.mapping @ (*point, 1)
        return float(x), float(y)


@dataclass(frozen=True, eq=False)
class Scene:
    time: float
    size: tuple[int, int]  # width and height in pixels
    tracks: tuple[Track, ...] = ()
    codes: tuple[Track, ...] = ()  # codes at rest that are on no card; each is its sighting's only code
    busy: Image | None = None  # a small mask of what moves, or is neither table nor a card in full view
    trouble: Trouble | None = None
    bumps: tuple[Bump, ...] = ()  # the latest ones, oldest first, so that a reader may skip scenes

    def fractions(self, corners: Corners) -> list[Point]:
        return [(x / self.size[0], y / self.size[1]) for x, y in corners]

    def busy_share(self, *polygons: Sequence[Point]) -> float:
        """The share of the whole frame that is busy and inside every one of these polygons, given in fractions."""
        if self.busy is None:
            return 0
        busy: cv2.typing.MatLike = self.busy
        for polygon in polygons:
            points = (np.array(polygon) * self.busy.shape[::-1]).round().astype(np.int32)
            busy = cv2.bitwise_and(busy, cv2.fillPoly(np.zeros_like(busy), [points], 255))
        return cv2.countNonZero(busy) / busy.size
