"""A table on which cards and hands move to a timetable, and which can be drawn at any moment."""

import math
from dataclasses import astuple, dataclass, field, replace
from itertools import pairwise

import numpy as np

from companion.seating import seat_zones
from companion.simulation.props import SKINS, SLEEVES, Colour, Hand, Pose, draw_card, draw_hand
from recognition.types import Image, Point

_GRIP = 0.38  # card widths from the centre, towards the player, where the thumb holds it


@dataclass(frozen=True)
class Player:
    place: Point  # where their card goes, in pixels
    turn_deg: float  # of their arm; 0 comes from the bottom of the picture
    skin: Colour | None  # None moves cards with no hand to be seen
    sleeve: Colour


@dataclass(eq=False)
class Prop:
    """A card or a token. It is there from its first stop until `gone_at`."""

    picture: Image
    stops: list[tuple[float, Pose]]
    gone_at: float = math.inf

    @property
    def pose(self) -> Pose:
        return self.stops[-1][1]


@dataclass
class Stage:
    table: Image
    card_px: float
    reach_s: float = 0.6  # for a hand to come in or go out; with 0, cards pop in and out
    _props: list[Prop] = field(default_factory=list)
    _reaches: list[tuple[Player, float, list[tuple[float, Pose]]]] = field(default_factory=list)
    _resting: tuple[list[tuple[Prop, Pose]], Image] | None = None

    def put(self, picture: Image, pose: Pose, at: float = -math.inf) -> Prop:
        self._props.append(Prop(picture, [(at, pose)]))
        return self._props[-1]

    def lay(self, player: Player, picture: Image, pose: Pose, at: float, linger_s: float = 0.1) -> Prop:
        """It lands at `at`. The hand stays on it for `linger_s`, then takes `reach_s` to leave."""
        outside = self._outside(player, pose)
        prop = self.put(picture, outside, at - self.reach_s)
        prop.stops.append((at, pose))
        self._reach(player, [*prop.stops, (at + linger_s, pose), (at + linger_s + self.reach_s, outside)])
        return prop

    def move(self, player: Player, prop: Prop, at: float, *way: Pose, pause_s: float = 0) -> float:
        """Drags it through these poses, or with none out of the picture. Returns when the hand has gone."""
        stops = [(at, prop.pose)]
        for pose in way or [self._outside(player, prop.pose)]:
            arrival = stops[-1][0] + self.reach_s
            stops += [(arrival, pose), (arrival + pause_s, pose)]
        reach = [(at - self.reach_s, self._outside(player, prop.pose)), *stops]
        if way:
            reach.append((stops[-1][0] + self.reach_s, self._outside(player, way[-1])))
        else:
            prop.gone_at = stops[-1][0]
        prop.stops += stops
        self._reach(player, reach)
        return reach[-1][0]

    def cover(self, player: Player, pose: Pose, start: float, end: float, *, whole: bool = False) -> None:
        """Rests a thumb on what lies there, or a large flat hand over the whole of it."""
        size = 2.2 if whole else 1
        if whole:  # so that the palm is on it, not the thumb
            across, back = np.array([0.62, 1]) * size * self.card_px + (0, _GRIP * pose.width_px)
            pose = replace(pose, centre=_step(_step(pose.centre, player.turn_deg, -back), player.turn_deg + 90, across))
        outside = self._outside(player, pose)
        stops = [(start - self.reach_s, outside), (start, pose), (end, pose), (end + self.reach_s, outside)]
        self._reach(player, stops, size)

    def forget_before(self, time: float) -> None:
        self._props = [prop for prop in self._props if prop.gone_at > time]
        self._reaches = [reach for reach in self._reaches if reach[2][-1][0] > time]

    def picture(self, time: float) -> Image:
        """Not to be drawn on: it may be handed out again."""
        there = [prop for prop in self._props if prop.stops[0][0] <= time < prop.gone_at]
        there.sort(key=lambda prop: max(at for at, _ in prop.stops if at <= time))
        poses = [(prop, *_between(prop.stops, time)) for prop in there]
        resting = [(prop, pose) for prop, pose, lift in poses if not lift]
        if self._resting is None or self._resting[0] != resting:
            self._resting = resting, self.table.copy()
            for prop, pose in resting:
                draw_card(self._resting[1], prop.picture, pose)
        reaches = [reach for reach in self._reaches if reach[2][0][0] <= time < reach[2][-1][0]]
        if len(resting) == len(poses) and not reaches:
            return self._resting[1]
        canvas = self._resting[1].copy()
        for prop, pose, lift in poses:
            if lift:
                draw_card(canvas, prop.picture, pose, lift)
        for player, size, stops in reaches:
            pose, _ = _between(stops, time)
            thumb = _step(pose.centre, player.turn_deg, _GRIP * pose.width_px)
            draw_hand(canvas, Hand(thumb, size * self.card_px, player.turn_deg, player.skin or SKINS[0], player.sleeve))
        return canvas

    def _reach(self, player: Player, stops: list[tuple[float, Pose]], size: float = 1) -> None:
        if player.skin:
            self._reaches.append((player, size, stops))

    def _outside(self, player: Player, pose: Pose) -> Pose:
        height, width = self.table.shape[:2]
        centre, margin = pose.centre, 1.2 * self.card_px
        while -margin < centre[0] < width + margin and -margin < centre[1] < height + margin:
            centre = _step(centre, player.turn_deg, margin / 4)
        return replace(pose, centre=centre, turn_deg=pose.turn_deg + 14)


def seat_players(seats: int, size: tuple[int, int]) -> list[Player]:
    players = []
    for seat, zone in seat_zones(seats).items():
        x, y = np.mean(zone, axis=0)
        turn = (70 if x < 0.5 else -110) if seats <= 2 else (180 if y < 0.5 else 0) + 16 * (x - 0.5) * np.sign(0.5 - y)
        place = float(x * size[0]), float(y * size[1])
        players.append(Player(place, float(turn), SKINS[2 * seat % len(SKINS)], SLEEVES[seat % len(SLEEVES)]))
    return players


def _step(point: Point, turn_deg: float, distance: float) -> Point:
    """Towards the player whose arm has this turn."""
    turn = math.radians(turn_deg)
    return point[0] - distance * math.sin(turn), point[1] + distance * math.cos(turn)


def _between(stops: list[tuple[float, Pose]], time: float) -> tuple[Pose, float]:
    """The pose, and how high it is lifted, which is 0 only at rest."""
    for (start, first), (end, last) in pairwise(stops):
        if start <= time < end:
            if first == last:
                return first, 0
            done = (1 - math.cos(math.pi * (time - start) / (end - start))) / 2
            (x, y), *rest = (
                np.add(a, np.subtract(b, a) * done).tolist() for a, b in zip(astuple(first), astuple(last), strict=True)
            )
            return Pose((x, y), *rest), 0.01 + math.sin(math.pi * done)
    return stops[-1][1], 0
