"""The owner points to the 1st Edition stamp, once for a set."""

from dataclasses import dataclass
from functools import partial

from flask import Response, abort, request, url_for
from flask.typing import ResponseReturnValue

from companion.cards import Card
from companion.errors import UserError
from companion.storage.finishes import put_stamp_place, stamp_place
from companion.web.dispute.area import blueprint
from companion.web.dispute.bench import ask_to_show, reference_of
from companion.web.forms import changed, chosen_card, number
from companion.web.household import Household, household
from companion.web.live import live_page
from companion.web.pictures import card_picture
from companion.web.showing import Showing
from recognition.foil.follow import Follower
from recognition.geometry import flatten, width_px
from recognition.photos import read_photo, to_jpeg
from recognition.scene import Track
from recognition.stamp import Stamp, point_to_stamp, read_stamp
from recognition.types import Frame, Image

_PERCENT = range(101)


@dataclass(frozen=True)
class _Shot:
    name: str
    set_name: str
    jpeg: bytes
    width_px: float


class _Pointing:
    def __init__(self, household: Household) -> None:
        self.shot: _Shot | None = None
        self.showing: Showing | None = None
        self.stranger = False
        self._household = household
        self._shots = 0

    def shown(self, set_name: str, track: Track) -> None:
        picture = self._upright(set_name, track)
        self.stranger = picture is None
        if picture is not None and self.showing:
            self._shots += 1
            self.shot = _Shot(f"held-{self._shots}", set_name, to_jpeg(picture), width_px(track.sighting.corners))
            self.showing.done = True
        self._household.session.changes.announce()

    def _upright(self, set_name: str, track: Track) -> Image | None:
        """The stamp itself can keep a copy from being named, and its crop may then be upside down."""
        sighting = track.sighting
        likeliest = sighting.card_id or next((guess.card_id for guess in sighting.guesses), "")
        card = self._household.catalogue.card(likeliest)
        if card is None or card.set_name != set_name:
            return None
        if sighting.card_id:
            return track.crop
        reference = reference_of(self._household, card)
        outline = Follower(read_photo(reference), None).follow(Frame(track.crop, 0)) if reference else None
        return None if outline is None else flatten(track.crop, outline)

    def shot_of(self, card: Card) -> _Shot | None:
        shot = self.shot
        return shot if shot and shot.set_name == card.set_name else None


def _view() -> dict[str, object]:
    card = household.catalogue.card(request.args.get("card", "")) or abort(404, "That card is not in the catalogue.")
    desk = household.desk(_Pointing)
    pictures = {
        each.digest: url_for("pictures.reference", digest=each.digest) for each in household.catalogue.views(card.id)
    }
    if shot := desk.shot_of(card):
        pictures = {shot.name: url_for(".held_picture", v=shot.name), **pictures}
    asked = request.args.get("picture", "")
    return {
        "card": card,
        "pictures": pictures,
        "chosen": asked if asked in pictures else next(iter(pictures), None),
        "place": stamp_place(household.catalogue, card.set_name),
        "showing": desk.showing is not None and household.watcher.task is desk.showing,
        "stranger": desk.stranger,
        "back": request.args.get("back", ""),
    }


@blueprint.get("/sets/stamp")
def stamp() -> ResponseReturnValue:
    return live_page("dispute/stamp.html", _view)


@blueprint.post("/sets/stamp")
def point() -> Response:
    card, name = chosen_card(), request.form.get("picture", "")
    shot = household.desk(_Pointing).shot_of(card)
    held = shot if shot and shot.name == name else None
    own = any(view.digest == name for view in household.catalogue.views(card.id))
    jpeg = held.jpeg if held else household.catalogue.picture(name) if own else None
    if jpeg is None:
        raise UserError("That picture is gone. Tap the stamp on the one that is here now.")
    picture = read_photo(jpeg)
    place = point_to_stamp(
        picture, (number("across", _PERCENT, "Across") / 100, number("down", _PERCENT, "Down") / 100)
    )
    if read_stamp(picture, held.width_px if held else picture.shape[1], place).stamp is not Stamp.PRESENT:
        raise UserError("The stamp is too small or faint in this picture. Hold a card up, closer to the camera.")
    put_stamp_place(household.catalogue, card.set_name, place)
    return changed()


@blueprint.post("/sets/stamp/show")
def show_stamp() -> Response:
    desk = household.desk(_Pointing)
    desk.stranger = False
    desk.showing = ask_to_show(household, "looking at a stamp", partial(desk.shown, chosen_card().set_name))
    return changed()


@blueprint.get("/sets/stamp/held.jpg")
def held_picture() -> Response:
    shot = household.desk(_Pointing).shot
    return card_picture(shot.jpeg if shot else None)


@blueprint.post("/sets/stamp/forget")
def forget_stamp() -> Response:
    put_stamp_place(household.catalogue, chosen_card().set_name, None)
    return changed()
