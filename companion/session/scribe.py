"""Writes the game in play to the log, and keeps its clock."""

import math
from collections.abc import Callable
from copy import copy

from companion.referee.events import Event
from companion.storage.database import Database
from companion.storage.games import Arrangement, Crops, GameLog, LoggedGame


class Scribe:
    """Each method that writes returns the game as the log then has it."""

    def __init__(self, database: Database, clock: Callable[[], float]) -> None:
        self._database, self._games = database, GameLog(database)
        self._clock, self._clock_zero = clock, 0.0

    def take_up(self, logged: LoggedGame) -> None:
        """The game's clock runs on from its last step."""
        self._clock_zero = self._clock() - logged.steps[-1].played_s

    def minutes_left(self, logged: LoggedGame) -> int | None:
        limit = logged.arrangement.time_limit_min
        return None if limit is None else max(0, math.ceil(limit - self._played_s() / 60))

    def append(self, logged: LoggedGame, events: tuple[Event, ...], crops: Crops) -> LoggedGame:
        with self._database.transaction():
            step = self._games.append(logged.id, logged.steps[-1], self._played_s(), events, crops)
            return self.move(logged.then(step))

    def move(self, logged: LoggedGame) -> LoggedGame:
        self._games.move(logged.id, logged.steps[-1])
        return logged

    def arrange(self, logged: LoggedGame, arrangement: Arrangement) -> LoggedGame:
        self._games.arrange(logged.id, arrangement)
        arranged = copy(logged)  # unlike `replace`, this keeps the game that has been replayed from its steps
        vars(arranged)["arrangement"] = arrangement
        return arranged

    def _played_s(self) -> float:
        return self._clock() - self._clock_zero
