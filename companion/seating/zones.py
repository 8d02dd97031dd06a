"""Places on the table, in fractions of the frame."""

from collections.abc import Sequence
from itertools import pairwise

import cv2
import numpy as np

from recognition.geometry import sides_px
from recognition.scene import Bump, Scene, Track
from recognition.types import Point

Zone = tuple[Point, ...]


def depth(zone: Sequence[Point], point: Point) -> float:
    """How far inside the point is; negative outside."""
    return cv2.pointPolygonTest(np.array(zone, np.float32), point, True)


def place_of(track: Track, scene: Scene) -> Point:
    across, down = zip(*scene.fractions(track.sighting.corners), strict=True)
    return sum(across) / 4, sum(down) / 4


def surroundings(track: Track, scene: Scene, lengths: float) -> Zone:
    """A square that reaches this many of the card's lengths from its centre."""
    x, y = place_of(track, scene)
    across, down = (lengths * float(sides_px(track.sighting.corners).max()) / side for side in scene.size)
    return (x - across, y - down), (x + across, y - down), (x + across, y + down), (x - across, y + down)


def seat_zones(seats: int) -> dict[int, Zone]:
    """Two players face each other from the sides. More sit in two rows, clockwise, with the middle left free."""
    if seats <= 2:
        boxes = [(0.07, 0.2, 0.37, 0.8), (0.63, 0.2, 0.93, 0.8)][:seats]
    else:
        top = np.linspace(0.03, 0.97, seats // 2 + seats % 2 + 1).tolist()
        bottom = np.linspace(0.97, 0.03, seats // 2 + 1).tolist()
        boxes = [(a + 0.005, 0.02, b - 0.005, 0.39) for a, b in pairwise(top)]
        boxes += [(b + 0.005, 0.61, a - 0.005, 0.98) for a, b in pairwise(bottom)]
    return {seat: ((a, b), (c, b), (c, d), (a, d)) for seat, (a, b, c, d) in enumerate(boxes)}


class BumpLog:
    """Hands out each of the camera's bumps once. Those from before the first scene are old news."""

    def __init__(self) -> None:
        self._seen: tuple[Bump, ...] | None = None

    def news(self, scene: Scene) -> list[Bump]:
        seen, self._seen = scene.bumps if self._seen is None else self._seen, scene.bumps
        return [bump for bump in scene.bumps if bump not in seen]
