"""Chooses the camera, shows its picture, takes a browser's frames and places the seats."""

from dataclasses import replace
from typing import Annotated

from flask import Blueprint, Response, abort, redirect, request, url_for
from flask.typing import ResponseReturnValue
from pydantic import Field, TypeAdapter, ValidationError

from companion.errors import UserError
from companion.seating import Zone, seat_zones
from companion.watcher.auditions import Auditions
from companion.watcher.watcher import BROWSER, NO_CAMERA
from companion.web.access import host_name, on_this_computer, spectators_too
from companion.web.forms import at_step, stay
from companion.web.household import Household, household
from companion.web.live import live_page
from recognition.photos import read_photo
from recognition.sources import list_cameras

blueprint = Blueprint("camera", __name__, url_prefix="/camera")

_MOST_FRAME_BYTES = 4_000_000
_Share = Annotated[float, Field(ge=0, le=1)]
_ZONES = TypeAdapter(list[Annotated[tuple[tuple[_Share, _Share], ...], Field(min_length=3, max_length=64)]])


def _auditions(_: Household) -> Auditions:
    return Auditions()


@blueprint.get("")
def index() -> ResponseReturnValue:
    choices, secure = _choices(), request.is_secure or on_this_computer()
    return live_page(
        "camera.html", lambda: {"choices": choices, "secure": secure, "sitting": household.session.sitting}
    )


@blueprint.post("")
def choose() -> ResponseReturnValue:
    camera = request.form.get("camera", "")
    if camera == "given":  # never a path or URL from a page
        camera = household.watcher.first_camera
    elif camera not in _choices():
        raise UserError("That camera is no longer plugged in.")
    else:
        household.settings.put("camera", camera)
    _use(camera)
    return stay()


@blueprint.post("/browser")
def use_browser() -> ResponseReturnValue:
    _use(BROWSER)
    return stay()


@blueprint.post("/frames")
def take_frame() -> ResponseReturnValue:
    request.max_content_length = _MOST_FRAME_BYTES
    if household.watcher.camera != BROWSER:
        abort(410, "Another camera has been chosen.")
    household.watcher.browser_camera.push(read_photo(request.get_data(), "The camera's picture"))
    return stay()


@blueprint.get("/secure")
def secure_page() -> ResponseReturnValue:
    port = household.server.secure_port()
    host = f"[{host_name()}]" if ":" in host_name() else host_name()
    return redirect(f"https://{host}:{port}{url_for('.index')}")


@blueprint.get("/picture.jpg")
@spectators_too
def picture() -> Response:
    return _jpeg(household.watcher.picture())


@blueprint.get("/<int:index>/picture.jpg")
def audition(index: int) -> Response:
    return picture() if household.watcher.camera == str(index) else _jpeg(household.desk(_auditions).picture(index))


@blueprint.post("/zones")
def place_seats() -> ResponseReturnValue:
    with at_step() as sitting:
        seats, given = len(sitting.game.decks), request.form.get("zones", "")
        zones = {} if given == "find" else seat_zones(seats) if given == "even" else _dragged(given, seats)
        household.session.arrange(replace(sitting.logged.arrangement, zones=zones))
    return stay()


@blueprint.post("/release")
def release() -> ResponseReturnValue:
    household.watcher.lend(None)
    return stay()


def _dragged(text: str, seats: int) -> dict[int, Zone]:
    try:
        zones = _ZONES.validate_json(text)
    except ValidationError:
        zones = []
    if len(zones) != seats:
        raise UserError("Each player needs one place inside the picture.")
    return dict(enumerate(zones))


def _use(camera: str) -> None:
    household.desk(_auditions).stop()
    changed, household.watcher.camera = household.watcher.camera != camera, camera
    with household.session.lock:
        sitting = household.session.sitting
        if changed and sitting and sitting.logged.arrangement.zones and not sitting.logged.simulated:
            household.session.arrange(replace(sitting.logged.arrangement, zones={}))  # they were the old camera's
    household.session.changes.announce()


def _choices() -> dict[str, str]:
    return {str(camera.index): camera.name for camera in list_cameras()} | {NO_CAMERA: "No camera"}


def _jpeg(picture: bytes | None) -> Response:
    return Response(picture, mimetype="image/jpeg") if picture else stay()
