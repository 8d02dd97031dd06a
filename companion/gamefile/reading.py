"""Reads a game file into a set-up and commands for the referee."""

import json
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator
from decimal import Decimal
from pathlib import Path

from pydantic import ValidationError

from companion.cards import Card, Copy, Finish, Stat
from companion.errors import UserError
from companion.gamefile.cards import VALUE_KEYS
from companion.gamefile.schema import VERSION, CardEntry, GameEntry, InterludeEntry, PlayEntry, RoundEntry
from companion.referee.commands import AgreePrize, CheckIn, Command, Concede, CorrectCounts, PlayRound, Stop
from companion.referee.events import Play
from companion.referee.setup import HouseRules, Setup

MOST_BYTES = 20_000_000


class GameFile:
    @classmethod
    def read(cls, path: Path) -> "GameFile":
        with path.open("rb") as file:
            return cls(path, file.read(MOST_BYTES + 1))

    def __init__(self, path: Path, data: bytes) -> None:
        self.path = path
        self.entry = _parse(path, data)
        self.cards = {entry.id: _card(entry) for entry in self.entry.cards}
        self._cards = {_composed(card.id): card for card in self.cards.values()}
        if repeated := _repeated([_composed(entry.id) for entry in self.entry.cards]):
            raise UserError(f'{path}: two cards have the id "{repeated}".')
        self.setup = Setup(
            tuple(self.entry.players),
            self.entry.deck_size,
            self.seat(self.entry.first, '"first"'),
            self.entry.mode,
            self.entry.family,
            HouseRules(**dict(self.entry.house_rules)),
            self.entry.stakes,
        )

    def seat(self, player: str, where: str) -> int:
        players = [_composed(each) for each in self.entry.players]
        if _composed(player) not in players:
            raise UserError(f'{where} names "{player}", who is not among the players of {self.path}.')
        return players.index(_composed(player))

    def commands(self) -> Iterator[tuple[str, Command]]:
        """Each command, after the name of its place in the file."""
        where = "Before the game"
        for player, deck in self.entry.checked_in.items():
            yield where, CheckIn(self.seat(player, where), tuple(self._copy(play, where) for play in deck))
        for player, prize in self.entry.agreed_prizes.items():
            yield where, AgreePrize(self.seat(player, where), self._copy(prize, where))
        interludes = defaultdict(list)
        for interlude in self.entry.interludes:
            if interlude.after_round > len(self.entry.rounds):
                raise UserError(f"An interlude follows round {interlude.after_round}, which {self.path} lacks.")
            interludes[interlude.after_round].append(interlude)
        yield from map(self._interlude, interludes[0])
        for number, entry in enumerate(self.entry.rounds, 1):
            yield self._round(entry, f"Round {number}")
            yield from map(self._interlude, interludes[number])

    def _copy(self, play: PlayEntry, where: str) -> Copy:
        if (card := self._cards.get(_composed(play.card))) is None:
            raise UserError(f'{where} names the card "{play.card}", which is not among the cards of {self.path}.')
        return Copy(card, Finish(play.holo, play.first_edition))

    def _round(self, entry: RoundEntry, where: str) -> tuple[str, Command]:
        copies = {self.seat(player, where): self._copy(play, where) for player, play in entry.plays.items()}
        plays = tuple(Play(seat, copy.card, copy.finish) for seat, copy in copies.items())
        overruled = tuple(self.seat(player, where) for player in entry.overruled)
        return where, PlayRound(entry.category, plays, allow_irregular=True, overruled=overruled)

    def _interlude(self, entry: InterludeEntry) -> tuple[str, Command]:
        where = f"After round {entry.after_round}"
        if entry.concede is not None:
            return where, Concede(self.seat(entry.concede, where))
        if entry.cards_left is None:
            return where, Stop(time_up=entry.stop == "time_up")
        counts = {self.seat(player, where): count for player, count in entry.cards_left.items()}
        return where, CorrectCounts(
            tuple(counts[seat] for seat in sorted(counts)), self.seat(entry.chooser or "", where)
        )


def _card(entry: CardEntry) -> Card:
    card = Card(entry.id, entry.name or entry.id, _composed(entry.animal or entry.id), earth=entry.earth)
    return card.with_stats({category: Stat(getattr(entry, key)) for category, key in VALUE_KEYS.items()})


def _composed(name: str) -> str:
    """An ë may be saved as one character or as two, which look the same."""
    return unicodedata.normalize("NFC", name)


def _parse(path: Path, data: bytes) -> GameEntry:
    if not data.strip():
        raise UserError(f"{path} is empty.")
    if len(data) > MOST_BYTES:
        raise UserError(f"{path} is too large for a game file: the limit is {MOST_BYTES // 1_000_000} MB.")
    try:
        given = json.loads(data, parse_float=Decimal, object_pairs_hook=_without_repeats)
    except UnicodeDecodeError as error:
        raise UserError(f"{path} is not a game file: it is not JSON text in UTF-8.") from error
    except RecursionError as error:
        raise UserError(f"{path} is not a game file: it is nested too deeply.") from error
    except (ValueError, ArithmeticError) as error:
        raise UserError(f"{path} is not valid JSON, or was cut short: {error}.") from error
    if not isinstance(given, dict):
        raise UserError(f"{path} is not a game file: it should hold one JSON object.")
    if isinstance(version := given.get("version"), int) and version > VERSION:
        raise UserError(f"{path} is a version {version} game file. Update the program to read it.")
    try:
        return GameEntry.model_validate(given)
    except ValidationError as error:
        problems = [f"{_place(each['loc'])}: {each['msg'].removeprefix('Value error, ')}" for each in error.errors()]
        raise UserError(f"{path} is not a valid game file. {'; '.join(problems[:5])}") from error


def _place(location: tuple[int | str, ...]) -> str:
    """("rounds", 2, "category") is "Round 3, category"."""
    words: list[str] = []
    for part in location:
        if isinstance(part, int):
            words[-1] = f"{words[-1].removesuffix('s').capitalize()} {part + 1}"
        else:
            words.append(part)
    return ", ".join(words) or "The file"


def _without_repeats(pairs: list[tuple[str, object]]) -> dict[str, object]:
    if repeated := _repeated([key for key, _ in pairs]):
        raise ValueError(f'the key "{repeated}" is given twice')
    return dict(pairs)


def _repeated(words: list[str]) -> str | None:
    return next((word for word, times in Counter(words).items() if times > 1), None)
