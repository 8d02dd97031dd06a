"""The append-only log of games."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum
from functools import cached_property

from pydantic import TypeAdapter, ValidationError

from companion.referee.events import Event, GameEnded
from companion.referee.evolve import replay
from companion.referee.state import Game
from companion.storage.codec import decode, encode
from companion.storage.database import Database, StorageError
from companion.storage.players import Player


class Way(StrEnum):
    OVERHEAD = "overhead"
    SHOW = "show"
    TAP = "tap"


@dataclass(frozen=True)
class Arrangement:
    """How the table plays, apart from the rules. It may change during a game."""

    way: Way = Way.TAP
    zones: dict[int, tuple[tuple[float, float], ...]] = field(default_factory=dict)  # by seat, in shares of the frame
    time_limit_min: int | None = None
    trust_decks: bool = False  # in Ultimate, the table does not ask about each new card


@dataclass(frozen=True)
class Step:
    id: int
    played_s: float  # the game's clock, which stands still while the program does
    events: tuple[Event, ...]


@dataclass(frozen=True)
class LoggedGame:
    id: int
    started_at: datetime
    simulated: bool
    players: tuple[Player, ...]
    arrangement: Arrangement
    steps: tuple[Step, ...]  # from the start to where the game stands

    @property
    def events(self) -> list[Event]:
        return [event for step in self.steps for event in step.events]

    @cached_property
    def game(self) -> Game:
        return replay(self.events)


Crops = Mapping[int, Mapping[str, bytes]]  # by seat, then by kind
_ARRANGEMENT = TypeAdapter(Arrangement)


class GameLog:
    def __init__(self, database: Database) -> None:
        self._database = database

    def begin(
        self, events: tuple[Event, ...], players: Sequence[Player], arrangement: Arrangement, simulated: bool
    ) -> int:
        with self._database.transaction() as sql:
            (row,) = sql.execute(
                "INSERT INTO games (simulated, arrangement) VALUES (?, ?) RETURNING id",
                (simulated, _ARRANGEMENT.dump_json(arrangement).decode()),
            )
            game_id: int = row[0]
            sql.executemany(
                "INSERT INTO seats VALUES (?, ?, ?, ?, ?, ?)",
                [(game_id, seat, each.id, each.name, each.colour, each.animal) for seat, each in enumerate(players)],
            )
            self.move(game_id, self.append(game_id, None, 0, events, {}))
        return game_id

    def append(
        self, game_id: int, parent: Step | None, played_s: float, events: tuple[Event, ...], crops: Crops
    ) -> Step:
        with self._database.transaction() as sql:
            (row,) = sql.execute(
                "INSERT INTO steps (game_id, parent_id, played_s, events) VALUES (?, ?, ?, ?) RETURNING id",
                (game_id, parent and parent.id, played_s, encode(events)),
            )
            sql.executemany(
                "INSERT INTO crops VALUES (?, ?, ?, ?)",
                [(row[0], seat, kind, picture) for seat, kinds in crops.items() for kind, picture in kinds.items()],
            )
        return Step(row[0], played_s, events)

    def move(self, game_id: int, head: Step) -> None:
        with self._database.transaction() as sql:
            finished = isinstance(head.events[-1], GameEnded)
            sql.execute("UPDATE games SET head = ?, finished = ? WHERE id = ?", (head.id, finished, game_id))

    def arrange(self, game_id: int, arrangement: Arrangement) -> None:
        with self._database.transaction() as sql:
            text = _ARRANGEMENT.dump_json(arrangement).decode()
            sql.execute("UPDATE games SET arrangement = ? WHERE id = ?", (text, game_id))

    def load(self, game_id: int) -> LoggedGame | None:
        games = self._database.query("SELECT * FROM games WHERE id = ?", (game_id,))
        if not games:
            return None
        seats = self._database.query(
            "SELECT player_id, name, colour, animal FROM seats WHERE game_id = ? ORDER BY seat", (game_id,)
        )
        steps = self._database.query(
            "WITH RECURSIVE line (id) AS (SELECT ? UNION SELECT parent_id FROM steps JOIN line USING (id))"
            " SELECT id, played_s, events FROM line JOIN steps USING (id) ORDER BY id",
            (games[0]["head"],),
        )
        try:
            return LoggedGame(
                game_id,
                datetime.fromisoformat(games[0]["started_at"]),
                bool(games[0]["simulated"]),
                tuple(Player(*seat) for seat in seats),
                _ARRANGEMENT.validate_json(games[0]["arrangement"]),
                tuple(Step(step_id, played_s, decode(events)) for step_id, played_s, events in steps),
            )
        except ValidationError as error:
            raise StorageError(f"Game {game_id} in {self._database.path} is damaged, and was left as it is.") from error

    def latest(self) -> int | None:
        """The last game that was played with real cards."""
        rows = self._database.query("SELECT id FROM games WHERE NOT simulated ORDER BY id DESC LIMIT 1")
        return rows[0][0] if rows else None

    def undone(self, game_id: int, head: Step) -> Step | None:
        """The step that a redo would bring back."""
        rows = self._database.query(
            "SELECT id, played_s, events FROM steps WHERE game_id = ? AND parent_id = ? ORDER BY id DESC LIMIT 1",
            (game_id, head.id),
        )
        return Step(rows[0][0], rows[0][1], decode(rows[0][2])) if rows else None

    def crop_kinds(self, step_id: int) -> dict[int, list[str]]:
        rows = self._database.query(
            "SELECT seat, group_concat(kind) FROM crops WHERE step_id = ? GROUP BY 1", (step_id,)
        )
        return {seat: kinds.split(",") for seat, kinds in rows}

    def crops(self, step_id: int) -> Crops:
        crops: dict[int, dict[str, bytes]] = {}
        for row in self._database.query("SELECT seat, kind, picture FROM crops WHERE step_id = ?", (step_id,)):
            crops.setdefault(row["seat"], {})[row["kind"]] = row["picture"]
        return crops
