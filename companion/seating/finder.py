"""Works out the zones from one card that each player lays in turn."""

import cv2
import numpy as np

from companion.seating.tokens import cards_in
from companion.seating.zones import BumpLog, Zone, place_of
from recognition.geometry import sides_px
from recognition.scene import Scene, Track
from recognition.types import Point

_START_S = 0.5  # what is found this soon was there already
_REST_S = 0.4
_SAME_PLACE = 0.5  # card lengths
_REACH = 1.3  # card lengths from where a player laid the card, on each side
_GAP = 0.03  # card lengths, left between neighbours
_MIDDLE_SHARE = 0.6  # of the way from a seat to the middle of the table


class ZoneFinder:
    def __init__(self, seats: int) -> None:
        self._seats = seats
        self._places: list[Point] = []
        self._others: list[Point] = []  # cards that lay there before
        self._lengths: list[float] = []  # of the cards, in frame widths
        self._ids: list[int] = []
        self._started_at: float | None = None
        self._shape = np.ones(2)  # turns fractions into frame widths, in which a square is square
        self._bumps = BumpLog()

    @property
    def placed(self) -> int:
        return len(self._places)

    def observe(self, scene: Scene) -> None:
        for bump in self._bumps.news(scene):
            self._places, self._others = (list(map(bump.follow, each)) for each in (self._places, self._others))
            if bump.mapping is None:
                self._places, self._others, self._lengths, self._ids, self._started_at = [], [], [], [], None
        if self._started_at is None:
            self._started_at = scene.time
        self._shape = np.array(scene.size) / scene.size[0]
        for track in sorted(cards_in(scene), key=lambda track: track.since):
            self._consider(track, scene, early=track.since - self._started_at < _START_S)

    def zones(self) -> dict[int, Zone]:
        """One for each card laid so far, in that order."""
        places, length = np.array(self._places).reshape(-1, 2) * self._shape, float(np.median(self._lengths or [0]))
        others = np.array(self._others).reshape(-1, 2) * self._shape
        zones = {}
        for seat, place in enumerate(places):
            low, high = np.maximum(place - _REACH * length, 0), np.minimum(place + _REACH * length, self._shape)
            zone = np.array([low, (high[0], low[1]), high, (low[0], high[1])])
            for neighbour in [*np.delete(places, seat, axis=0), *others]:
                zone = _cut(zone, place, neighbour, 0.5, _GAP * length)
            middle = places.mean(axis=0)
            if np.linalg.norm(middle - place) > length:
                zone = _cut(zone, place, middle, _MIDDLE_SHARE, 0)
            zones[seat] = tuple((float(x), float(y)) for x, y in np.clip(zone / self._shape, 0, 1))
        return zones

    def _consider(self, track: Track, scene: Scene, early: bool) -> None:
        place, length = place_of(track, scene), float(sides_px(track.sighting.corners).max()) / scene.size[0]

        def near(places: list[Point]) -> list[Point]:
            return [
                each for each in places if np.linalg.norm(np.subtract(each, place) * self._shape) < _SAME_PLACE * length
            ]

        laid = not track.hidden and not track.touched and scene.time - track.since >= _REST_S
        if early:
            self._others += [] if near(self._others + self._places) else [place]
        elif laid and track.id not in self._ids and not near(self._places) and self.placed < self._seats:
            # A player may pick up a card that lay there before, and lay it again.
            self._others = [each for each in self._others if each not in near(self._others)]
            self._places.append(place)
            self._lengths.append(length)
            self._ids.append(track.id)


def _cut(zone: np.ndarray, place: np.ndarray, away_from: np.ndarray, way: float, gap: float) -> np.ndarray:
    """The part of the zone that is less than `way` of the way from its place to another."""
    step = away_from - place
    onward = step / np.linalg.norm(step)
    edge, sideways = place + way * step - gap * onward, onward[::-1] * (-1, 1)
    half_plane = edge + 4 * np.array([sideways, -sideways, -sideways - onward, sideways - onward])
    _, kept = cv2.intersectConvexConvex((1000 * zone).astype(np.float32), (1000 * half_plane).astype(np.float32))
    return np.asarray(kept.reshape(-1, 2) / 1000)
