"""One seat's card: tapping it in, changing it and taking it back."""

from dataclasses import replace

from flask import Blueprint, Response, abort, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from companion.cards import STARTER_SET, Card
from companion.draft import CROP, Entry
from companion.errors import UserError
from companion.referee.events import Play
from companion.seating import SeatState
from companion.session.sitting import Sitting
from companion.web.access import spectators_too
from companion.web.forms import at_step, chosen_card, stay
from companion.web.household import household
from companion.web.picker import card_choices
from companion.web.pictures import card_picture
from companion.web.play import seat_view, uses_starter_set
from recognition.photos import read_photo, to_jpeg
from recognition.report import bug_report

blueprint = Blueprint("seats", __name__, url_prefix="/play/seats/<int:seat>")


def crop_at(sitting: Sitting, seat: int) -> bytes | None:
    """The card that lies at a seat, named or not, unless it is still a secret."""
    entry, sight = sitting.draft.entries.get(seat), sitting.sights.get(seat)
    if sitting.hides(seat):
        return None
    if entry:
        return entry.pictures.get(CROP)
    return to_jpeg(sight.track.crop) if sight and sight.track and sight.state is SeatState.UNSURE else None


def lay(sitting: Sitting, seat: int, card: Card, *, teaches: bool = False) -> None:
    """The table's word for a seat's card, which outranks the camera."""
    if seat not in sitting.game.seats_in:
        raise UserError("That player is not in the game.")
    crop = crop_at(sitting, seat)
    entry = Entry(Play(seat, card), {CROP: crop} if crop else {}, teaches=teaches)
    household.session.amend(replace(sitting.draft.with_entry(entry), paused=False))


@blueprint.get("")
def find(seat: int) -> ResponseReturnValue:
    sitting = household.session.sitting
    if sitting is None or sitting.game.outcome or seat not in sitting.game.seats_in:
        return redirect(url_for("play.table"))
    checked_in = {household.catalogue.card(copy.card.id) for copy in sitting.game.decks[seat].checked_in}
    return render_template(
        "play/find.html",
        sitting=sitting,
        seat=seat_view(sitting, seat),
        checked_in=sorted(filter(None, checked_in), key=lambda card: card.name),  # the order of play is a secret
        has_crop=crop_at(sitting, seat) is not None,
        choices=card_choices(STARTER_SET if uses_starter_set(sitting) else ""),
    )


@blueprint.post("")
def tap(seat: int) -> ResponseReturnValue:
    with at_step() as sitting:
        # The picture is learned only if it is still the one that the player was looking at.
        seen = request.form.get("track", type=int)
        same_card = seat in sitting.game.seats_in and seen == seat_view(sitting, seat).track
        lay(sitting, seat, chosen_card(), teaches="teaches" in request.form and same_card)
    return redirect(url_for("play.table"), 303)


@blueprint.post("/take-back")
def take_back(seat: int) -> ResponseReturnValue:
    with at_step() as sitting:
        sight, draft = sitting.sights.get(seat), sitting.draft.without(seat)
        dismissed = draft.dismissed | {sight.track.id} if sight and sight.track else draft.dismissed
        household.session.amend(replace(draft, dismissed=dismissed, paused=False))
    return stay()


@blueprint.get("/crop.jpg")
@spectators_too
def crop(seat: int) -> Response:
    sitting = household.session.sitting
    return card_picture(crop_at(sitting, seat) if sitting else None)


@blueprint.get("/report.zip")
def report(seat: int) -> Response:
    sitting = household.session.sitting
    picture = (sitting and crop_at(sitting, seat)) or abort(404, "The camera has no picture of that card.")
    with household.watcher.library() as library:
        archive = bug_report(read_photo(picture), library)
    headers = {"Content-Disposition": "attachment; filename=card-report.zip"}
    return Response(archive, mimetype="application/zip", headers=headers)
