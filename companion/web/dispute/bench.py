"""Borrows the camera for a dispute, and sees that a test's result reaches only the card that it was started for."""

from collections.abc import Callable

from companion.cards import Card
from companion.draft import CROP, Entry
from companion.errors import UserError
from companion.storage.finishes import Calibrated, calibration, stamp_place
from companion.storage.games import Way
from companion.watcher.tilt import Finding, Target, TiltCheck
from companion.watcher.watcher import NO_CAMERA
from companion.web.dispute.cases import Case, OpenRound
from companion.web.household import Household
from companion.web.showing import Showing
from recognition.geometry import centre
from recognition.photos import read_photo
from recognition.scene import Track

_NO_CAMERA = "No camera is chosen."


def ask_to_show(household: Household, purpose: str, on_card: Callable[[Track], None]) -> Showing:
    sitting = household.session.sitting
    if household.watcher.camera == NO_CAMERA:
        raise UserError(_NO_CAMERA)
    if sitting and sitting.way is Way.OVERHEAD and any(map(sitting.hides, sitting.draft.entries)):
        raise UserError("The camera can see cards that are still a secret. Pick the round's category first.")
    showing = Showing(purpose, on_card)
    household.watcher.lend(showing)
    return showing


def reference_of(household: Household, card: Card) -> bytes | None:
    views = household.catalogue.views(card.id)
    return household.catalogue.picture(views[0].digest) if views else None


def why_no_tilt(household: Household, case: Case, entry: Entry) -> str | None:
    sitting = household.session.sitting
    if household.watcher.camera == NO_CAMERA:
        return _NO_CAMERA
    if isinstance(case, OpenRound) and sitting and sitting.logged.simulated:
        return "These cards are simulated, so nobody can tilt them."
    if calibration(household.settings) == Calibrated(None):
        return "This camera could not tell your holo from your plain card."
    if CROP not in entry.pictures and not household.catalogue.views(entry.play.card.id):
        return "The camera has no picture of this card to follow."
    return None


class Trial:
    """One tilt test of one card."""

    def __init__(self, household: Household, case: Case, entry: Entry) -> None:
        self.case, self.seat = case, entry.play.seat
        self.finding: Finding | None = None
        self._household = household
        # An entry keeps this very object until it is answered for or replaced, even by a copy of the same design.
        self._pictures = entry.pictures
        calibrated = calibration(household.settings)
        limits = calibrated.limits if calibrated else None
        self.target = self._target(entry)
        self.check = TiltCheck(self.target, limits, self, household.session.changes.announce)

    @property
    def stands(self) -> bool:
        entry = self.case.entry(self.seat)
        return entry is not None and entry.pictures is self._pictures

    def waiting(self) -> bool:
        return self._household.watcher.task is self.check and self.stands and not self.check.over

    def hear(self, finding: Finding) -> None:
        with self._household.session.lock:
            if self._household.watcher.task is self.check and self.stands:
                draft = finding.entered(self.case.draft, self.seat)
                self.finding, self._pictures = finding, draft.entries[self.seat].pictures
                self.case.amend(draft)

    def _target(self, entry: Entry) -> Target:
        session, card = self._household.session, entry.play.card
        reference = read_photo(reference_of(self._household, card) or entry.pictures[CROP])
        # A crop of a card that the camera could not name may be upside down, and the stamp's place with it.
        place = stamp_place(session.catalogue, card.set_name) if session.catalogue.views(card.id) else None
        sitting = session.sitting
        if not (isinstance(self.case, OpenRound) and sitting and sitting.way is Way.OVERHEAD):
            return Target(reference, place, held_up=sitting is not None and sitting.way is Way.SHOW)
        sight = sitting.sights.get(self.seat)
        lying = sight.track.sighting if sight and sight.track and not sight.track.hidden else None
        seen_at = centre(lying.corners) if lying and lying.card_id == card.id else None
        return Target(reference, place, session.zones.get(self.seat), seen_at)


class Bench:
    def __init__(self, household: Household) -> None:
        self._household = household
        self._trial: Trial | None = None

    def start(self, case: Case, entry: Entry) -> None:
        if reason := why_no_tilt(self._household, case, entry):
            raise UserError(f"{reason} Look at the card yourselves.")
        self._trial = Trial(self._household, case, entry)
        self._household.watcher.lend(self._trial.check)

    def trial_in(self, case: Case) -> Trial | None:
        """The latest test, running or over, while its card is as the test left it."""
        trial = self._trial
        return trial if trial and trial.case is case and trial.stands else None

    def tidy(self) -> None:
        """Gives the camera back from a test that has been overtaken, without waiting for a frame."""
        trial, watcher = self._trial, self._household.watcher
        if trial and watcher.task is trial.check and not trial.stands and not trial.target.held_up:
            watcher.lend(None)
