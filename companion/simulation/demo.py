"""A simulated table that plays along with a running game, as a source of frames."""

import math
import time
from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass

import numpy as np

from companion.simulation.camera import Lens, photograph
from companion.simulation.props import Pose
from companion.simulation.stage import Player, Prop, Stage, seat_players
from companion.simulation.surfaces import Surface, table_top
from recognition.types import Frame, Image

_SIZE = (1280, 720)
_FPS = 15
_LENS = Lens(noise=2, blur_px=0)
_STAY_S, _CLEAR_S, _TOKEN_AFTER_S = 3, 0.7, 6
_REACH_S, _OUT_OF_STEP_S = 0.75, 0.5
_TOKEN_PX = 104


@dataclass(frozen=True, eq=False)
class Deal:
    """What the players turn up next. A new `key` means a new round."""

    key: Hashable
    seats: int
    cards: Mapping[int, Image]
    token: Image | None = None


class DemoTable:
    def __init__(
        self,
        deal: Callable[[], Deal | None],
        clock: Callable[[], float] = time.monotonic,
        sleep: Callable[[float], None] = time.sleep,
    ) -> None:
        self._deal, self._clock, self._sleep = deal, clock, sleep
        self._rng = np.random.default_rng(1)
        self._stage = Stage(table_top(Surface.WOOD, _SIZE, self._rng), 150, _REACH_S)
        self._key: Hashable = None
        self._laid: list[tuple[Player, Prop]] = []
        self._shown_at = -math.inf
        self._free_at = clock() + 1  # the hands have nothing left to do
        self._change_at = self._token_at = math.inf

    def read(self) -> Frame:
        self._sleep(max(0, self._shown_at + 1 / _FPS - self._clock()))
        now = self._shown_at = self._clock()
        deal = self._deal()
        if (deal and deal.key) != self._key:
            self._key, self._token_at = deal and deal.key, math.inf
            self._change_at = max(self._free_at, now + (_STAY_S - _REACH_S if self._laid else 0))
        if now >= self._change_at:
            self._change_at = math.inf
            self._change(deal, now)
        if now >= self._token_at and deal and deal.token is not None:
            self._token_at = math.inf
            self._lay_token(deal.token, deal.seats, now)
        self._stage.forget_before(now)
        return Frame(photograph(self._stage.picture(now), _LENS, self._rng), now)

    def close(self) -> None:
        """It holds nothing."""

    def _change(self, deal: Deal | None, now: float) -> None:
        self._free_at = now
        for player, prop in self._laid:
            gone_at = self._stage.move(player, prop, now + _REACH_S + self._rng.uniform(0, _OUT_OF_STEP_S))
            self._free_at = max(self._free_at, gone_at + _CLEAR_S)
        self._laid = []
        if deal is None:
            return
        self._stage.card_px = width = 190 if deal.seats <= 2 else 140
        players, start = seat_players(deal.seats, _SIZE), self._free_at + _REACH_S
        for seat, picture in deal.cards.items():
            x, y = players[seat].place + self._rng.uniform(-0.08, 0.08, 2) * width
            pose = Pose((x, y), width, self._rng.uniform(-11, 11), slant_deg=12)
            lands_at = start + self._rng.uniform(0, _OUT_OF_STEP_S)
            self._laid.append((players[seat], self._stage.lay(players[seat], picture, pose, lands_at)))
        self._free_at = start + _OUT_OF_STEP_S + _REACH_S
        self._token_at = start + _TOKEN_AFTER_S

    def _lay_token(self, picture: Image, seats: int, now: float) -> None:
        owner = seat_players(seats, _SIZE)[0]
        player = Player((_SIZE[0] / 2, _SIZE[1] / 2), 8 if seats <= 2 else 90, owner.skin, owner.sleeve)
        pose = Pose(player.place, _TOKEN_PX * (1.3 if seats <= 2 else 1), self._rng.uniform(-12, 12), slant_deg=12)
        self._laid.append((player, self._stage.lay(player, picture, pose, now + _REACH_S)))
        self._free_at = now + 2 * _REACH_S
