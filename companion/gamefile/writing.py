"""Writes a played game as a game file that `replay` judges the same way."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import asdict, replace
from functools import reduce
from itertools import zip_longest
from pathlib import Path
from typing import Any

from companion.cards import Card, Copy
from companion.errors import UserError
from companion.gamefile.cards import card_to_json
from companion.gamefile.reading import GameFile
from companion.gamefile.schema import VERSION
from companion.referee.commands import Refusal
from companion.referee.decide import decide
from companion.referee.events import (
    CountsCorrected,
    DeckCheckedIn,
    Ending,
    Event,
    GameEnded,
    GameStarted,
    PlayerConceded,
    PrizeAgreed,
    Reason,
    RoundJudged,
)
from companion.referee.evolve import evolve, replay
from companion.wording.values import listed

_STOPS = {Ending.STOPPED: "agreed", Ending.TIME_UP: "time_up"}


def write_game(events: Sequence[Event]) -> str:
    """The file is read back and judged before it is handed over. One that would tell another story is refused."""
    cards = _Cards()
    text = _written(events, cards)
    replayed = map(_judgement, _replayed(text))
    played = [event for event in events if not isinstance(event, DeckCheckedIn | PrizeAgreed)]
    rounds = 0
    for event, again in zip_longest(played, replayed):
        rounds += isinstance(event, RoundJudged)
        if _judgement(event) != again:
            cause = f"{listed(cards.edited)} changed in the catalogue during the game, and " if cards.edited else ""
            raise UserError(
                f"This game cannot be exported: {cause}a game file would not replay round {max(rounds, 1)} as it was"
                " played. A backup keeps the game whole."
            )
    return text


def _replayed(text: str) -> Iterator[Event]:
    """What `replay` makes of the file, apart from check-ins and prizes, as far as the referee accepts it."""
    file = GameFile(Path("The exported game"), text.encode())
    started = GameStarted(file.setup)
    game = replay([started])
    yield started
    for _, command in file.commands():
        decision = decide(game, command)
        if isinstance(decision, Refusal):
            return
        game = reduce(evolve, decision, game)
        if not isinstance(decision[0], DeckCheckedIn | PrizeAgreed):
            yield from decision


def _judgement(event: Event) -> Event:
    """Without the cards, which the file spells its own way, and the doubts that `replay` does not print."""
    if not isinstance(event, RoundJudged):
        return event
    return replace(event, plays=(), irregularities=tuple(each for each in event.irregularities if each.certain))


def _written(events: Sequence[Event], cards: "_Cards") -> str:
    assert isinstance(events[0], GameStarted)
    setup = events[0].setup
    players = setup.players
    rounds: list[dict[str, Any]] = []
    extras: dict[str, Any] = {"interludes": [], "checked_in": {}, "agreed_prizes": {}}

    def interlude(**what: object) -> None:
        extras["interludes"].append({"after_round": len(rounds), **what})

    for event in events:
        match event:
            case DeckCheckedIn(seat, copies):
                extras["checked_in"][players[seat]] = [cards.played(copy) for copy in copies]
            case PrizeAgreed(seat, copy):
                extras["agreed_prizes"][players[seat]] = cards.played(copy)
            case RoundJudged():
                plays = {players[play.seat]: cards.played(play.copy) for play in event.plays}
                rounds.append({"category": event.category, "plays": plays})
                if event.verdict.reason is Reason.OVERRULED:
                    rounds[-1]["overruled"] = [players[seat] for seat in event.verdict.winners]
            case CountsCorrected(counts, chooser):
                interlude(cards_left=dict(zip(players, counts, strict=True)), chooser=players[chooser])
            case PlayerConceded(seat):
                interlude(concede=players[seat])
            case GameEnded(_, ending) if ending in _STOPS:
                interlude(stop=_STOPS[ending])
    game = {"version": VERSION, **asdict(setup), "first": players[setup.first], "cards": cards.entries}
    game |= {"rounds": rounds} | {key: value for key, value in extras.items() if value}
    return json.dumps(game, indent=1, ensure_ascii=False)


class _Cards:
    """A card that was edited during the game gets an entry for each set of values that it was judged with."""

    def __init__(self) -> None:
        self.entries: list[dict[str, object]] = []
        self._editions: dict[str, list[dict[str, object]]] = {}

    @property
    def edited(self) -> list[str]:
        return [str(editions[-1]["name"]) for editions in self._editions.values() if len(editions) > 1]

    def played(self, copy: Copy) -> dict[str, object]:
        return {"card": self._id(copy.card), **asdict(copy.finish)}

    def _id(self, card: Card) -> str:
        entry = card_to_json(card, exact=True)
        editions = self._editions.setdefault(card.id, [])
        is_new = entry not in editions
        if is_new:
            editions.append(entry)
        edition = editions.index(entry)
        card_id = f"{card.id}#{edition + 1}" if edition else card.id
        if is_new:
            self.entries.append(entry | {"id": card_id})
        return card_id
