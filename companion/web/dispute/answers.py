"""The two ways to settle a card's finish: the table's word, and a tilt test."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from enum import StrEnum

from flask import Response, abort, g, request

from companion.cards import Finish
from companion.draft import Draft, Entry
from companion.errors import UserError
from companion.referee.events import Witness
from companion.web.access import spectators_too
from companion.web.dispute.area import blueprint
from companion.web.dispute.bench import Bench
from companion.web.dispute.cases import Case, DoubtedCard, LooseCards, OpenRound
from companion.web.forms import at_step, choice, stay
from companion.web.household import Household, household
from companion.web.pictures import card_picture

_CARD = "/dispute/<any(round, loose):case>/<int:seat>"
_CASES: dict[str, Callable[[Household], Case]] = {kind.name: kind for kind in (OpenRound, LooseCards, DoubtedCard)}


class Answer(StrEnum):
    TRUMP = "trump"
    HOLO = "holo"
    PLAIN = "plain"


_FINISHES = {Answer.TRUMP: Finish(True, True), Answer.HOLO: Finish(True, False), Answer.PLAIN: Finish(False)}


def with_answer(case: Case, draft: Draft, seat: int, said: Answer) -> Draft:
    """A fact that the table only repeats keeps its witness."""
    known, finish = case.known(draft.entries[seat].play).finish, _FINISHES[said]
    news = Finish(
        None if finish.holo == known.holo else finish.holo,
        None if finish.first_edition == known.first_edition else finish.first_edition,
    )
    return draft.with_finish(seat, news, Witness.TABLE, {})


@blueprint.post(f"{_CARD}/answer")
def answer(case: str, seat: int) -> Response:
    with _card_tapped(case, seat) as (disputed, _):
        disputed.amend(with_answer(disputed, disputed.draft, seat, choice(Answer, "answer")))
        household.desk(Bench).tidy()
    return stay()


@blueprint.post(f"{_CARD}/tilt")
def tilt(case: str, seat: int) -> Response:
    with _card_tapped(case, seat) as (disputed, entry):
        household.desk(Bench).start(disputed, entry)
    return stay()


@blueprint.get("/dispute/<any(round, loose, prize):case>/<int:seat>/pictures/<kind>")
@spectators_too
def picture(case: str, seat: int, kind: str) -> Response:
    if case != OpenRound.name and not g.may_play:
        abort(403, "Spectators see only the game.")
    entry = _case(case).entry(seat)
    return card_picture(entry.pictures.get(kind) if entry else None)


def _case(name: str) -> Case:
    return household.desk(_CASES[name])


@contextmanager
def _card_tapped(name: str, seat: int) -> Iterator[tuple[Case, Entry]]:
    case = _case(name)
    with case.at(request.form.get("step", "")) if isinstance(case, LooseCards) else at_step():
        entry = case.entry(seat)
        if entry is None or entry.play.card.id != request.form.get("card"):
            raise UserError("That card is no longer there, so that tap did not count.")
        yield case, entry
