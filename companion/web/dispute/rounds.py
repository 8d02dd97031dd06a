"""The dispute screen of a game's rounds: the open one, and any that is past."""

from dataclasses import replace

from flask import Response, abort, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from companion.errors import UserError
from companion.referee.commands import Objection
from companion.referee.compare import leaders
from companion.referee.events import RoundJudged
from companion.referee.setup import Mode
from companion.session.sitting import Sitting
from companion.web.access import spectators_too
from companion.web.dispute.answers import Answer, with_answer
from companion.web.dispute.area import blueprint
from companion.web.dispute.bench import Bench, why_no_tilt
from companion.web.dispute.cases import OpenRound
from companion.web.dispute.exhibits import Hearing, exhibit, hearing
from companion.web.forms import at_step, number, stay
from companion.web.household import household
from companion.web.lookups import stored_game
from companion.wording.finishes import turn_rule, who_decided


@blueprint.app_template_global()
def open_hearing(sitting: Sitting) -> Hearing:
    entries = [entry for seat, entry in sorted(sitting.draft.entries.items()) if not sitting.hides(seat)]
    if sitting.question and sitting.question.objection is Objection.FINISH_UNKNOWN:
        leading = leaders([entry.play for entry in entries], sitting.draft.category)
        entries = [entry for entry in entries if entry.play in leading]
    return hearing(household.desk(OpenRound), entries)


@blueprint.post("/dispute/round/all-trumps")
def all_trumps() -> Response:
    with at_step() as sitting:
        case, draft = household.desk(OpenRound), sitting.draft
        seats = sitting.question.seats if sitting.question else ()
        if not seats or request.form.getlist("card") != [draft.entries[seat].play.card.id for seat in seats]:
            raise UserError("The cards had changed, so that tap did not count.")
        for seat in seats:
            draft = with_answer(case, draft, seat, Answer.TRUMP)
        case.amend(draft)
        household.desk(Bench).tidy()
    return stay()


@blueprint.post("/dispute/round/trust")
def trust_decks() -> Response:
    with at_step() as sitting:
        if sitting.game.setup.mode is not Mode.ULTIMATE:
            raise UserError("Only Ultimate asks about every card.")
        household.session.arrange(replace(sitting.logged.arrangement, trust_decks=True))
        household.desk(Bench).tidy()
    return stay()


@blueprint.get("/games/<int:game_id>/rounds/<int:number>")
@spectators_too
def past(game_id: int, number: int) -> str:
    games, sitting = household.session.games, household.session.sitting
    logged = stored_game(game_id)
    steps = [(step, step.events[0]) for step in logged.steps if isinstance(step.events[0], RoundJudged)]
    if not 1 <= number <= len(steps):
        abort(404, "That game has no such round.")
    step, judged = steps[number - 1]
    urls = {
        seat: {kind: url_for("pictures.crop", step_id=step.id, seat=seat, kind=kind) for kind in kinds}
        for seat, kinds in games.crop_kinds(step.id).items()
    }
    return render_template(
        "dispute/past.html",
        logged=logged,
        judged=judged,
        rounds=len(steps),
        outcome=logged.game.outcome if step is logged.steps[-1] else None,
        exhibits=[exhibit(play, urls.get(play.seat, {})) for play in judged.plays],
        decided=who_decided(judged),
        turn_rule=turn_rule(judged, logged.game.setup),
        sitting=sitting if sitting and sitting.logged.steps[-1].id == step.id else None,
    )


@blueprint.post("/dispute/round/challenge")
def challenge() -> ResponseReturnValue:
    with at_step() as sitting:
        seat = number("seat", range(len(sitting.game.decks)), "The seat")
        if sitting.verdict is None or all(play.seat != seat for play in sitting.verdict.plays):
            raise UserError("Only a card of the latest round can be challenged.")
        household.session.undo()
        case = household.desk(OpenRound)
        if (entry := case.entry(seat)) and not why_no_tilt(household, case, entry):
            household.desk(Bench).start(case, entry)
    return redirect(url_for("play.table"), 303)
