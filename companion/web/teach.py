"""Teaches cards: one that comes up in a game, one that is typed, or many from photos or the camera."""

import time
from collections.abc import Callable

from flask import Blueprint, Response, abort, redirect, request, url_for
from flask.typing import ResponseReturnValue

from companion.errors import UserError
from companion.importing.incoming import one_line
from companion.seating import SeatState
from companion.session.session import StaleError
from companion.teaching.answers import usual_set
from companion.teaching.classroom import MOST_PHOTO_BYTES, Classroom, Upload
from companion.teaching.confirming import Confirmation, Kinship, NamesakeError, confirm
from companion.teaching.cutting import Cutout, text_codes
from companion.teaching.layout import load_layout
from companion.teaching.lesson import Lesson, Turn
from companion.web import seats
from companion.web.card_form import FINISHES, sent_answers, sent_codes, sent_finish
from companion.web.forms import stay
from companion.web.household import Household, household
from companion.web.live import live_page
from companion.web.pictures import card_picture
from companion.web.showing import Showing
from recognition.photos import read_photo, to_jpeg
from recognition.scene import Track

blueprint = Blueprint("teach", __name__, url_prefix="/teach")

_LESSONS_SHOWN = 12  # the rest of the list moves up as these are confirmed


class HeldUpToLearn(Showing):
    patience_s = 120

    def __init__(self, classroom: Classroom, clock: Callable[[], float] = time.monotonic) -> None:
        def take(track: Track) -> None:
            classroom.take(Cutout(track.crop, track.sighting.card_id, text_codes(track.sighting)))

        super().__init__("learning cards", take, clock)


def classroom_of(household: Household) -> Classroom:
    return Classroom(household.watcher.library, household.session.changes.announce)


@blueprint.before_app_request
def _warm_up() -> None:
    """The reader takes seconds to load, so it does that as soon as a screen shows a card that is not named."""
    if request.endpoint in ("teach.many", "seats.crop"):
        household.desk(classroom_of).warm_up()


@blueprint.get("/seats/<int:seat>")
def seat(seat: int) -> ResponseReturnValue:
    sitting = household.session.sitting
    if sitting is None or sitting.game.outcome or seat not in sitting.game.seats_in:
        return redirect(url_for("play.table"))
    crop, sight = seats.crop_at(sitting, seat), sitting.sights.get(seat)
    picture, track = read_photo(crop) if crop else None, sight.track if sight else None
    # Whenever a card is taught, the camera takes another look at the other unknown ones.
    if picture is None and track and sight and sight.state is SeatState.LOOKING and not sitting.hides(seat):
        picture = track.crop
    codes = text_codes(track.sighting) if track and picture is not None else ()
    begun = Lesson(picture, codes, one_line(request.args.get("name", "")), Turn(seat, sitting.step))
    return redirect(url_for(".lesson", lesson_id=household.desk(classroom_of).begin(begun).id))


@blueprint.get("/typed")
def typed() -> ResponseReturnValue:
    begun = household.desk(classroom_of).begin(Lesson(letters=one_line(request.args.get("name", ""))))
    return redirect(url_for(".lesson", lesson_id=begun.id, saved=request.args.get("saved")))


@blueprint.get("/lessons/<lesson_id>")
def lesson(lesson_id: str) -> ResponseReturnValue:
    if household.desk(classroom_of).lesson(lesson_id) is None:
        sitting = household.session.sitting
        return redirect(url_for("play.table" if sitting and not sitting.game.outcome else "cards.index"))
    saved = household.catalogue.card(request.args.get("saved", ""))
    return live_page("teach/lesson.html", lambda: _forms([_lesson(lesson_id)]) | {"saved": saved})


@blueprint.post("/lessons/<lesson_id>")
def save(lesson_id: str) -> ResponseReturnValue:
    classroom, session = household.desk(classroom_of), household.session
    # Held throughout, or the camera could name the saved card and move the game on before it is laid.
    with session.lock:
        taught = _lesson(lesson_id)
        listed = taught in classroom.listed
        try:
            card = confirm(_sent_confirmation(), household.catalogue, taught.view(), taught.proposal)
        except NamesakeError as question:
            taught.namesakes = question.namesakes
            session.changes.announce()
            raise
        classroom.end(taught, card.name)
        if taught.turn is None:
            return stay() if listed else redirect(url_for(".typed", saved=card.id), 303)
        try:
            with session.at(taught.turn.step) as sitting:
                seats.lay(sitting, taught.turn.seat, card)
        except StaleError:
            raise StaleError(f"{card.name} is saved. The game had moved on, so it was not played.") from None
    return redirect(url_for("play.table"), 303)


@blueprint.post("/lessons/<lesson_id>/turn")
def turn(lesson_id: str) -> ResponseReturnValue:
    _lesson(lesson_id).turn_picture()
    household.session.changes.announce()
    return stay()


@blueprint.post("/lessons/<lesson_id>/skip")
def skip(lesson_id: str) -> ResponseReturnValue:
    household.desk(classroom_of).end(_lesson(lesson_id))
    return stay()


@blueprint.get("/lessons/<lesson_id>/card.jpg")
def picture(lesson_id: str) -> Response:
    shown = _lesson(lesson_id).picture
    return card_picture(None if shown is None else to_jpeg(shown))


@blueprint.get("/lessons/<lesson_id>/parts/<part>.jpg")
def snippet(lesson_id: str, part: str) -> Response:
    return card_picture(_lesson(lesson_id).snippet(part))


@blueprint.get("")
def many() -> ResponseReturnValue:
    return live_page("teach/many.html", _list)


@blueprint.post("/photos")
def upload() -> ResponseReturnValue:
    request.max_content_length = MOST_PHOTO_BYTES
    files = request.files.getlist("photos")
    uploads = [Upload(one_line(file.filename), file.read()) for file in files if file.filename]
    if not uploads:
        raise UserError("Choose one or more photos.")
    household.desk(classroom_of).take_photos(uploads)
    return stay()


@blueprint.post("/hold-up")
def hold_up() -> ResponseReturnValue:
    if not household.watcher.has_camera:
        raise UserError("No camera is chosen. Choose one in the settings, or use photos.")
    household.watcher.lend(HeldUpToLearn(household.desk(classroom_of)))
    return stay()


@blueprint.post("/clear")
def clear() -> ResponseReturnValue:
    household.desk(classroom_of).clear_list()
    return stay()


def _lesson(lesson_id: str) -> Lesson:
    gone = "That card is no longer waiting: it was saved or skipped, or the companion was restarted."
    return household.desk(classroom_of).lesson(lesson_id) or abort(404, gone)


def _sent_confirmation() -> Confirmation:
    said, _, kin_id = request.form.get("kinship", "").partition(" ")
    kinship = next((each for each in Kinship if each == said), None)
    return Confirmation(sent_answers(), sent_codes(), sent_finish(), kinship, kin_id)


def _forms(lessons: list[Lesson]) -> dict[str, object]:
    catalogue = household.catalogue
    set_name = usual_set(catalogue)
    layout = load_layout(catalogue, set_name)
    for each in lessons:
        each.propose(layout)
    return {"lessons": lessons, "set_name": set_name, "layout": layout, "sets": catalogue.sets(), "finishes": FINISHES}


def _list() -> dict[str, object]:
    classroom = household.desk(classroom_of)
    listed = classroom.listed
    known = [(household.catalogue.card(each.card_id), each.codes) for each in list(classroom.known)]
    return _forms(listed[:_LESSONS_SHOWN]) | {
        "classroom": classroom,
        "problems": list(classroom.problems),
        "waiting": len(listed),
        "unread": sum(each.being_read for each in listed),
        "known": [(card, codes) for card, codes in known if card],
        "watching": isinstance(household.watcher.task, HeldUpToLearn),
    }
