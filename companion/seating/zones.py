"""Places on the table, in fractions of the frame."""

from collections.abc import Sequence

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


class BumpLog:
    """Hands out each of the camera's bumps once. Those from before the first scene are old news."""

    def __init__(self) -> None:
        self._seen: tuple[Bump, ...] | None = None

    def news(self, scene: Scene) -> list[Bump]:
        seen, self._seen = scene.bumps if self._seen is None else self._seen, scene.bumps
        return [bump for bump in scene.bumps if bump not in seen]
