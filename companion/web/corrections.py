"""The table's last word: undo, change, overrule, recount, concede and stop."""

from dataclasses import replace

from flask import Blueprint, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from companion.errors import UserError
from companion.referee.commands import Concede, CorrectCounts, Stop
from companion.referee.setup import DECK_SIZES
from companion.session.sitting import Sitting
from companion.storage.games import Way
from companion.web.forms import at_step, choice, number, stay, whole_number
from companion.web.household import household
from companion.web.play import view

blueprint = Blueprint("corrections", __name__, url_prefix="/play")


@blueprint.get("/more")
def more() -> ResponseReturnValue:
    context = view()
    return render_template("play/more.html", **context) if context["sitting"] else _back()


@blueprint.post("/undo")
def undo() -> ResponseReturnValue:
    with at_step():
        household.session.undo()
    return stay()


@blueprint.post("/redo")
def redo() -> ResponseReturnValue:
    with at_step():
        household.session.redo()
    return stay()


@blueprint.post("/change")
def change_card() -> ResponseReturnValue:
    with at_step() as sitting:
        seat = _seat(sitting)
        if sitting.verdict is None:
            raise UserError("There is no verdict to change.")
        household.session.undo()
    return redirect(url_for("seats.find", seat=seat), 303)


@blueprint.post("/overrule")
def overrule() -> ResponseReturnValue:
    with at_step() as sitting:
        seats = range(len(sitting.game.decks))
        household.session.overrule([whole_number(each, seats, "A seat") for each in request.form.getlist("winner")])
    return _back()


@blueprint.post("/counts")
def correct_counts() -> ResponseReturnValue:
    with at_step() as sitting:
        sizes = range(DECK_SIZES[-1] + 1)
        counts = tuple(whole_number(each, sizes, "A count") for each in request.form.getlist("count"))
        household.session.order(CorrectCounts(counts, _seat(sitting)))
    return _back()


@blueprint.post("/concede")
def concede() -> ResponseReturnValue:
    with at_step() as sitting:
        household.session.order(Concede(_seat(sitting)))
    return _back()


@blueprint.post("/stop")
def stop() -> ResponseReturnValue:
    with at_step():
        household.session.order(Stop())
    return _back()


@blueprint.post("/way")
def switch_way() -> ResponseReturnValue:
    with at_step() as sitting:
        household.session.arrange(replace(sitting.logged.arrangement, way=choice(Way, "way")))
    return _back()


def _seat(sitting: Sitting) -> int:
    return number("seat", range(len(sitting.game.decks)), "The seat")


def _back() -> ResponseReturnValue:
    return redirect(url_for("play.table"), 303)
