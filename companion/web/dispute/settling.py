"""A ruling on any two to ten cards, which belongs to no game and is not logged."""

from dataclasses import replace

from flask import Response, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from companion.cards import STARTER_SET, Card, Category
from companion.draft import CROP, Draft, Entry
from companion.errors import UserError
from companion.referee.commands import Refusal
from companion.referee.compare import compare
from companion.referee.events import Play, Verdict, Witness
from companion.referee.finishes import attested
from companion.referee.setup import PLAYER_COUNTS
from companion.web.dispute.area import blueprint
from companion.web.dispute.bench import Bench, ask_to_show
from companion.web.dispute.cases import LooseCards
from companion.web.dispute.exhibits import hearing
from companion.web.forms import changed, choice, chosen_card, stay
from companion.web.household import Household, household
from companion.web.live import live_page
from companion.web.picker import card_choices
from companion.web.showing import Showing
from companion.wording.rules import RULES
from companion.wording.verdicts import explain_verdict
from recognition.photos import to_jpeg
from recognition.scene import Track

_SEATS = range(PLAYER_COUNTS[-1])
_NAMES = [f"Card {seat + 1}" for seat in _SEATS]
_PURPOSE = "settling a dispute"


class _Intake:
    """Adds cards to the dispute, from a tap or from the watcher's thread."""

    def __init__(self, household: Household) -> None:
        self.showing: Showing | None = None
        self._household, self._case = household, household.desk(LooseCards)

    def add(self, card: Card, track: Track | None = None) -> None:
        with self._household.session.lock:
            draft = self._case.draft
            seat = next((seat for seat in _SEATS if seat not in draft.entries), None)
            if seat is None:
                raise UserError(f"A dispute holds {len(_SEATS)} cards at most. Remove one first.")
            play = Play(seat, card, named_by=Witness.CAMERA if track else Witness.TABLE)
            for binding in self._household.catalogue.bindings(card.id):
                if track and binding.code in track.sighting.codes:
                    play = attested(play, binding.finish, Witness.CODE)
            self._case.amend(draft.with_entry(Entry(play, {CROP: to_jpeg(track.crop)} if track else {})))
            if self.showing and len(draft.entries) + 1 == len(_SEATS):
                self.showing.done = True

    def see(self, track: Track) -> None:
        if card := self._household.catalogue.card(track.sighting.card_id or ""):
            self.add(card, track)
        else:
            self._case.unknown_shown = True
            self._household.session.changes.announce()


def _view() -> dict[str, object]:
    case, showing = household.desk(LooseCards), household.desk(_Intake).showing
    draft = case.draft
    heard = hearing(case, [entry for _, entry in sorted(draft.entries.items())])
    plays = [each.play for each in heard.exhibits]
    ruling = compare(plays, draft.category) if len(plays) in PLAYER_COUNTS else None
    verdict = ruling if isinstance(ruling, Verdict) else None
    return {
        "hearing": heard,
        "category": draft.category,
        "names": _NAMES,
        "full": len(plays) == len(_SEATS),
        "showing": showing is not None and household.watcher.task is showing,
        "unchecked": ruling.seats if isinstance(ruling, Refusal) else (),
        "trump_rule": RULES["R4"],
        "verdict": verdict,
        "explanation": verdict and explain_verdict(verdict, plays, draft.category, _NAMES),
    }


@blueprint.get("/dispute")
def settle() -> ResponseReturnValue:
    return live_page("dispute/settle.html", _view)


@blueprint.get("/dispute/cards")
def find() -> str:
    sets = {entry.play.card.set_name for entry in household.desk(LooseCards).draft.entries.values()}
    choices = card_choices(STARTER_SET if STARTER_SET in sets else "")
    return render_template("dispute/find.html", choices=choices, action=url_for(".add"), back=url_for(".settle"))


@blueprint.post("/dispute/cards")
def add() -> ResponseReturnValue:
    household.desk(_Intake).add(chosen_card())
    return redirect(url_for(".settle"), 303)


@blueprint.post("/dispute/show")
def show() -> Response:
    intake = household.desk(_Intake)
    intake.showing = ask_to_show(household, _PURPOSE, intake.see)
    return changed()


@blueprint.post("/dispute/category")
def pick() -> Response:
    case = household.desk(LooseCards)
    with household.session.lock:
        case.amend(replace(case.draft, category=choice(Category, "category")))
    return stay()


@blueprint.post("/dispute/remove", defaults={"seat": None})
@blueprint.post("/dispute/remove/<int:seat>")
def remove(seat: int | None) -> Response:
    case = household.desk(LooseCards)
    with case.at(request.form.get("step", "")):
        case.amend(Draft() if seat is None else case.draft.without(seat))
        household.desk(Bench).tidy()
    return stay()
