"""Follows a game's cards through merges. The log keeps each card as it was played, so a table holds what it is now."""

import sqlite3
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TypeVar

from companion.cards import Card, Copy
from companion.referee.events import DeckCheckedIn, Event, Play, PrizeAgreed, RoundJudged
from companion.storage.catalogue import Catalogue
from companion.storage.database import Database

_Holder = TypeVar("_Holder", Copy, Play)


def note_cards(sql: sqlite3.Connection, game_id: int, events: Sequence[Event]) -> None:
    sql.executemany(
        "INSERT OR REPLACE INTO game_cards SELECT ?, id, id FROM cards WHERE id = ?",
        [(game_id, holder.card.id) for event in events for holder in _holders(event)],
    )


def merged_cards(database: Database, game_id: int) -> dict[str, Card]:
    """By the id in the log, the card that took its place."""
    rows = database.query(
        "SELECT logged_id, card_id FROM game_cards WHERE game_id = ? AND logged_id != card_id", (game_id,)
    )
    return {logged_id: card for logged_id, card_id in rows if (card := Catalogue(database).card(card_id))}


def with_cards(event: Event, cards: Mapping[str, Card]) -> Event:
    def swapped(holder: _Holder) -> _Holder:
        return replace(holder, card=cards.get(holder.card.id, holder.card))

    match event:
        case RoundJudged():
            return replace(event, plays=tuple(swapped(play) for play in event.plays))
        case DeckCheckedIn():
            return replace(event, copies=tuple(swapped(copy) for copy in event.copies))
        case PrizeAgreed():
            return replace(event, copy=swapped(event.copy))
    return event


def _holders(event: Event) -> Sequence[Copy | Play]:
    match event:
        case RoundJudged():
            return event.plays
        case DeckCheckedIn():
            return event.copies
        case PrizeAgreed():
            return [event.copy]
    return []
