"""Finds what an address asks for: a game, a player, or a page of a long list."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, TypeVar

from flask import abort, request

from companion.storage.games import LoggedGame
from companion.storage.players import Player, Players
from companion.web.household import household

_PAGE_SIZE = 48
_Row = TypeVar("_Row")


@dataclass(frozen=True)
class Page(Generic[_Row]):
    rows: list[_Row]
    number: int
    more: bool


def stored_game(game_id: int) -> LoggedGame:
    return household.session.games.load(game_id) or abort(404, "That game is no longer stored.")


def stored_player(player_id: int) -> Player:
    return Players(household.database).player(player_id) or abort(404, "That player is no longer stored.")


def search_letters() -> str:
    return request.args.get("letters", "")[:100]


def paged(fetch: Callable[[int, int], list[_Row]], size: int = _PAGE_SIZE) -> Page[_Row]:
    """`fetch` takes a limit and an offset."""
    number = min(max(request.args.get("page", 0, type=int), 0), 10_000)
    rows = fetch(size + 1, number * size)
    return Page(rows[:size], number, more=len(rows) > size)
