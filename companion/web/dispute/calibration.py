"""Fits the tilt test to one household's camera, light and foil, with one holo and one plain card."""

from dataclasses import dataclass

from flask import Response, redirect, render_template, url_for
from flask.typing import ResponseReturnValue

from companion.errors import UserError
from companion.storage.finishes import Calibrated, calibration, put_calibration
from companion.watcher.tilt import LOOP, Finding, Target, TiltCheck
from companion.watcher.watcher import NO_CAMERA
from companion.web.dispute.area import blueprint
from companion.web.dispute.bench import ask_to_show, reference_of
from companion.web.forms import changed, chosen_card
from companion.web.household import Household, household
from companion.web.live import live_page
from companion.web.picker import card_choices
from companion.web.pictures import card_picture
from companion.web.showing import Showing
from recognition import foil
from recognition.photos import read_photo
from recognition.scene import Track
from recognition.types import Image

_SAMPLE = "/calibration/<any(holo, plain):sample>"
_SEEN_WELL = (foil.Reason.COLOURS_CHANGED, foil.Reason.COLOURS_STEADY, foil.Reason.FAINT, foil.Reason.ONE_SPOT)


@dataclass(frozen=True)
class _Sample:
    finding: Finding
    number: int  # keeps one try's pictures apart from the last one's

    @property
    def measured(self) -> bool:
        return self.finding.reading.reason in _SEEN_WELL


class _Calibrating:
    def __init__(self, household: Household) -> None:
        self.samples: dict[str, _Sample] = {}
        self.wanted = "holo"
        self.showing: Showing | None = None
        self.check: TiltCheck | None = None
        self._household = household
        self._tries = 0

    def begin(self, sample: str) -> None:
        """A finished pair is not mixed with a new try, for which the light may have been changed."""
        if self._pair():
            self.samples = {}
        self._household.watcher.lend(None)
        self.wanted = sample

    def shown(self, track: Track) -> None:
        card = self._household.catalogue.card(track.sighting.card_id or "")
        reference = card and reference_of(self._household, card)
        self.tilt(read_photo(reference) if reference else track.crop)

    def tilt(self, reference: Image) -> None:
        announce = self._household.session.changes.announce
        self.check = TiltCheck(Target(reference), None, self, announce)
        self._household.watcher.lend(self.check)

    def waiting(self) -> bool:
        return self._household.watcher.task is self.check

    def hear(self, finding: Finding) -> None:
        if not self.waiting():
            return
        self._tries += 1
        self.samples = {**self.samples, self.wanted: _Sample(finding, self._tries)}
        if pair := self._pair():
            put_calibration(self._household.settings, Calibrated(foil.calibrate(*pair)))

    def _pair(self) -> tuple[foil.FoilReading, foil.FoilReading] | None:
        readings = {name: sample.finding.reading for name, sample in self.samples.items() if sample.measured}
        return (readings["holo"], readings["plain"]) if len(readings) == 2 else None


def _view() -> dict[str, object]:
    desk, task = household.desk(_Calibrating), household.watcher.task
    return {
        "calibrated": calibration(household.settings),
        "samples": desk.samples,
        "wanted": desk.wanted,
        "showing": task is not None and task is desk.showing,
        "check": desk.check if task is desk.check else None,
    }


@blueprint.get("/calibration")
def calibrate() -> ResponseReturnValue:
    return live_page("dispute/calibration.html", _view)


@blueprint.post(f"{_SAMPLE}/show")
def show_sample(sample: str) -> Response:
    desk = household.desk(_Calibrating)
    desk.begin(sample)
    desk.showing = ask_to_show(household, "being calibrated", desk.shown)
    return changed()


@blueprint.get(_SAMPLE)
def find_sample(sample: str) -> str:
    action = url_for(".tilt_sample", sample=sample)
    return render_template("dispute/find.html", choices=card_choices(), action=action, back=url_for(".calibrate"))


@blueprint.post(_SAMPLE)
def tilt_sample(sample: str) -> ResponseReturnValue:
    reference, desk = reference_of(household, chosen_card()), household.desk(_Calibrating)
    if household.watcher.camera == NO_CAMERA:
        raise UserError("No camera is chosen.")
    if reference is None:
        raise UserError("That card has no picture yet. Go back, and hold it up instead.")
    desk.begin(sample)
    desk.tilt(read_photo(reference))
    return redirect(url_for(".calibrate"), 303)


@blueprint.get(f"{_SAMPLE}/loop")
def sample_loop(sample: str) -> Response:
    tried = household.desk(_Calibrating).samples.get(sample)
    return card_picture(tried.finding.pictures.get(LOOP) if tried else None)


@blueprint.post("/calibration/clear")
def clear_calibration() -> Response:
    put_calibration(household.settings, None)
    household.desk(_Calibrating).samples = {}
    return changed()
