"""Reads what a form sent, or says what is wrong with it."""

from contextlib import AbstractContextManager
from enum import StrEnum
from typing import TypeVar

from flask import Response, request

from companion.cards import Card
from companion.errors import UserError
from companion.session.sitting import Sitting
from companion.web.household import household

_Choice = TypeVar("_Choice", bound=StrEnum)


def whole_number(text: str, allowed: range, what: str) -> int:
    text = text.strip()
    if not (text.isdecimal() and len(text) < 20 and int(text) in allowed):
        raise UserError(f"{what} must be a whole number from {allowed[0]} to {allowed[-1]}.")
    return int(text)


def number(name: str, allowed: range, what: str) -> int:
    return whole_number(request.form.get(name, ""), allowed, what)


def choice(kind: type[_Choice], name: str) -> _Choice:
    try:
        return kind(request.form.get(name, ""))
    except ValueError:
        raise UserError(f"Pick one of {', '.join(kind)} for {name.replace('_', ' ')}.") from None


def chosen_card(name: str = "card") -> Card:
    card = household.catalogue.card(request.form.get(name, ""))
    if card is None:
        raise UserError("That card is not in the catalogue.")
    return card


def at_step() -> AbstractContextManager[Sitting]:
    """The game, held still, provided that it stands where the screen that sent the form showed it."""
    return household.session.at(request.form.get("step", ""))


def stay() -> Response:
    """For a live page, whose stream brings the result."""
    return Response(status=204)


def changed() -> Response:
    """`stay`, after a change that the session does not announce itself."""
    household.session.changes.announce()
    return stay()
