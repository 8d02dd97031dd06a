"""The ways into a tray, and the changes to what lies in it."""

from dataclasses import replace

from flask import Blueprint, Response, abort, request

from companion.cards import STARTER_SET, Copy, Finish
from companion.errors import UserError
from companion.referee.prize import Fact
from companion.web.collections.tray import Filming, Tray, Trays
from companion.web.forms import chosen_card, stay
from companion.web.household import household
from companion.web.live import Context, live_page
from companion.web.picker import Choices, card_choices
from recognition.identify import identify
from recognition.photos import read_photo
from recognition.types import UnreadableError

blueprint = Blueprint("trays", __name__, url_prefix="/trays/<key>")

_MOST_PHOTOS = 20
_MOST_PHOTO_BYTES = 200_000_000  # all together
_ANSWERS = {"yes": True, "no": False, "": None}


def stated(finish: Finish = Finish()) -> Finish:
    """`finish` with each fact that the form states. An empty field takes a fact back to unchecked."""
    words = {fact.value: request.form[fact] for fact in Fact if fact in request.form}
    if not set(words.values()) <= _ANSWERS.keys():
        raise UserError("Answer yes or no for a finish, or leave it unchecked.")
    return replace(finish, **{fact: _ANSWERS[word] for fact, word in words.items()})


def choices() -> Choices:
    """A household that has only the starter set sees that, rather than an empty list."""
    found = card_choices()
    return card_choices(STARTER_SET) if list(found.sets) == [STARTER_SET] else found


def tray_page(template: str, tray: Tray, context: Context) -> Response | str:
    """A live page that counts as a screen of the tray for as long as its stream is open."""

    def count_screen(change: int) -> None:
        with tray.lock:
            tray.screens += change

    page = live_page(template, lambda: {"tray": tray, "items": tray.items, "choices": choices(), **context()})
    if isinstance(page, Response):
        count_screen(1)
        page.call_on_close(lambda: count_screen(-1))
    return page


def _tray(key: str) -> Tray:
    return household.desk(Trays).open.get(key) or abort(404, "That page is out of date. Open it again.")


@blueprint.post("/tap")
def tap(key: str) -> Response:
    _tray(key).add(Copy(chosen_card(), stated()))
    return stay()


@blueprint.post("/camera")
def camera(key: str) -> Response:
    tray = _tray(key)
    if "stop" in request.form:
        tray.stop_filming()
    elif not household.watcher.has_camera:
        raise UserError("No camera is chosen. Choose one on the camera page, or tap the cards in.")
    elif not tray.filming:
        household.watcher.lend(Filming(tray, household.desk(Trays).clock))
    return stay()


@blueprint.post("/photos")
def photos(key: str) -> Response:
    request.max_content_length = _MOST_PHOTO_BYTES
    tray, files = _tray(key), [file for file in request.files.getlist("photos") if file.filename]
    if not 0 < len(files) <= _MOST_PHOTOS:
        raise UserError(f"Choose 1 to {_MOST_PHOTOS} photos.")
    problems = []
    for file in files:
        try:
            image = read_photo(file.read(), file.filename or "")
        except UnreadableError as error:  # one bad file must not cost the cards on the rest
            problems.append(str(error))
            continue
        with household.watcher.library() as library:
            sightings = identify(image, library)
        problems.append(tray.see(sightings) if sightings else f"No card was found in {file.filename}.")
    tray.tell(" ".join(filter(None, problems)), warns=True)
    return stay()


@blueprint.post("/<int:item>")
def change(key: str, item: int) -> Response:
    if "remove" in request.form:
        _tray(key).remove(item)
    else:
        _tray(key).change([item], stated)
    return stay()


@blueprint.post("/all")
def change_all(key: str) -> Response:
    tray = _tray(key)
    if "remove" in request.form:
        tray.refill()
    else:
        tray.change(tray.items, stated)
    return stay()
