"""After the game: what each loser owes, the questions on the way, and the two confirmations."""

from collections.abc import Iterator
from contextlib import contextmanager

from flask import Response, abort, redirect, request, url_for
from flask.typing import ResponseReturnValue

from companion.cards import Copy
from companion.errors import UserError
from companion.referee.prize import Debt, Doubt
from companion.referee.setup import PLAYER_COUNTS
from companion.storage.settlement import Settlement
from companion.web.collections.filling import tray_page
from companion.web.collections.tray import Tray, Trays
from companion.web.forms import number, stay
from companion.web.household import household
from companion.web.live import live_page
from companion.web.lookups import stored_game
from companion.web.stakes.area import blueprint
from companion.web.stakes.tilting import can_tilt, end_tilt, start_tilt, tilt_hearing
from companion.wording.prizes import explain_debt, explain_no_prize
from companion.wording.rules import RULES

_CHANGED = "The prize had already changed, so that tap did not count. This is where it stands."
_FINISHES = {"yes": (True,), "no": (False,), "both": (True, False)}


def _settlement(game_id: int) -> Settlement:
    return Settlement(household.database, stored_game(game_id))


@contextmanager
def _settling(game_id: int) -> Iterator[Settlement]:
    """One transaction, provided that the game still ends as it did on the screen that sent the form."""
    with household.session.lock, household.database.transaction():
        settlement = _settlement(game_id)
        if request.form.get("ending") != str(settlement.logged.steps[-1].id):
            raise UserError(_CHANGED)
        yield settlement
    household.session.changes.announce()


def _token(shown: Copy | Doubt) -> str:
    """Names exactly what a screen showed, so that a tap counts for nothing else."""
    if isinstance(shown, Doubt):
        return f"{shown.fact} {shown.held.seat} {shown.held.copy_id} {_token(shown.held.copy)}"
    return f"{shown.finish.holo} {shown.finish.first_edition} {shown.card.id}"


def _was_shown(shown: Copy | Doubt) -> bool:
    return request.form.get("shown") == _token(shown)


def _debt(settlement: Settlement, seat: int) -> Debt:
    debt = settlement.debt(seat)
    if debt is None:
        raise UserError(_CHANGED)
    return debt


def _doubt(settlement: Settlement, seat: int) -> Doubt:
    doubt = _debt(settlement, seat).doubt
    if doubt is None or not _was_shown(doubt):
        raise UserError(_CHANGED)
    return doubt


def _tray(game_id: int, seat: int) -> Tray:
    return household.desk(Trays).tray(f"rest-{game_id}-{seat}", is_deck=True)


def _view(game_id: int) -> dict[str, object]:
    settlement, sitting = _settlement(game_id), household.session.sitting
    return {
        "settlement": settlement,
        "logged": settlement.logged,
        "ending": settlement.logged.steps[-1].id,
        "at_table": sitting is not None and sitting.logged.id == game_id,
        "explain_debt": explain_debt,
        "explain_no_prize": explain_no_prize,
        "rules": RULES,
        "token": _token,
        "can_tilt": can_tilt,
        "hearing": tilt_hearing(settlement),
    }


@blueprint.get("/games/<int:game_id>/prize")
def prize(game_id: int) -> ResponseReturnValue:
    return live_page("stakes/prize.html", lambda: _view(game_id))


@blueprint.post("/games/<int:game_id>/prize/agree")
def agree(game_id: int) -> Response:
    with _settling(game_id) as settlement:
        settlement.agree(number("seat", range(len(settlement.logged.players)), "The seat"))
    return stay()


@blueprint.post("/games/<int:game_id>/prize/forget")
def forget_answers(game_id: int) -> Response:
    with _settling(game_id) as settlement:
        settlement.forget_answers()
    return stay()


@blueprint.get("/games/<int:game_id>/prize/<int:seat>/deck")
def rest(game_id: int, seat: int) -> ResponseReturnValue:
    def view() -> dict[str, object]:
        settlement = _settlement(game_id)
        debt, logged = settlement.debt(seat), settlement.logged
        if not (debt and debt.unseen):
            abort(redirect(url_for(".prize", game_id=game_id)))
        return {"logged": logged, "seat": seat, "deck": settlement.evidence.deck(logged.game, seat)}

    return tray_page("stakes/rest.html", _tray(game_id, seat), view)


@blueprint.post("/games/<int:game_id>/prize/<int:seat>/deck")
def show_rest(game_id: int, seat: int) -> ResponseReturnValue:
    tray = _tray(game_id, seat)
    with _settling(game_id) as settlement:
        if not _debt(settlement, seat).unseen:
            raise UserError(_CHANGED)
        settlement.show(seat, tray.copies, whole="whole" in request.form)
    tray.stop_filming()
    tray.refill()
    return redirect(url_for(".prize", game_id=game_id), 303)


@blueprint.post("/games/<int:game_id>/prize/<int:seat>/finish")
def answer(game_id: int, seat: int) -> Response:
    with _settling(game_id) as settlement:
        doubt = _doubt(settlement, seat)
        if request.form.get("answer") not in _FINISHES:
            raise UserError("Answer yes or no.")
        for value in _FINISHES[request.form["answer"]]:
            settlement.answer(doubt, value)
        end_tilt()
    return stay()


@blueprint.post("/games/<int:game_id>/prize/<int:seat>/tilt")
def tilt(game_id: int, seat: int) -> Response:
    with _settling(game_id) as settlement:
        start_tilt(game_id, _doubt(settlement, seat))
    return stay()


@blueprint.post("/games/<int:game_id>/prize/<int:seat>/pick")
def pick(game_id: int, seat: int) -> Response:
    with _settling(game_id) as settlement:
        debt = _debt(settlement, seat)
        picked = next(filter(_was_shown, debt.choices), None)
        if picked is None:
            raise UserError(_CHANGED)
        settlement.pick(debt, picked)
    return stay()


@blueprint.post("/games/<int:game_id>/prize/<int:seat>/confirm")
def confirm(game_id: int, seat: int) -> Response:
    with _settling(game_id) as settlement:
        if seat not in settlement.evidence.given:  # else it is a second tap
            debt = _debt(settlement, seat)
            if debt.copy is None or not _was_shown(debt.copy):
                raise UserError(_CHANGED)
            settlement.confirm(debt, number("by", range(PLAYER_COUNTS[-1]), "The seat"))
    return stay()
