"""The tilt test as a use of the camera: first the foil and then, on a holo, the stamp."""

import math
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Protocol

import numpy as np

from companion.cards import Finish
from companion.draft import CROP, Draft
from companion.referee.events import Witness
from companion.seating import Zone
from recognition import foil
from recognition.geometry import Quad, flatten, width_px
from recognition.photos import to_jpeg
from recognition.scene import Scene
from recognition.stamp import Stamp, StampPlace, StampReading, explain_stamp, read_stamp
from recognition.types import Frame, Image, Point

# Kinds of stored picture. The last two are followed by what the camera made of them, as in "foil-unsure".
LOOP, FOIL_MAP, STAMP_PATCH = "loop", "foil-", "stamp-"
TILT_PATIENCE_S, STAMP_PATIENCE_S = 30, 15
_ANNOUNCE_EVERY_S = 0.125
_STAMP_EVERY_S = 0.2
_PUT_DOWN_AFTER_S, _PUT_DOWN_PATIENCE_S = 0.7, 10


@dataclass(frozen=True)
class Finding:
    finish: Finish  # empty when the camera is not sure
    pictures: Mapping[str, bytes]
    sentence: str
    reading: foil.FoilReading

    def entered(self, draft: Draft, seat: int) -> Draft:
        """New evidence replaces the old, except that an unsure look leaves a sure one's alone."""
        entry = draft.entries[seat]
        kept, new = dict(entry.pictures), dict(self.pictures)
        for family, with_it in ((FOIL_MAP, (LOOP,)), (STAMP_PATCH, ())):
            before, now = (next((kind for kind in each if kind.startswith(family)), None) for each in (kept, new))
            if before and now == f"{family}unsure" != before:
                new = {kind: picture for kind, picture in new.items() if kind not in (now, *with_it)}
            elif before and now:
                del kept[before]
        if CROP in kept:
            new.pop(CROP, None)
        draft = draft.with_entry(replace(entry, pictures=kept))
        return draft.with_finish(seat, self.finish, Witness.CAMERA, new)


class Asker(Protocol):
    """Whoever started the test."""

    def waiting(self) -> bool:
        """False ends the test without an answer."""

    def hear(self, finding: Finding) -> None:
        """Called for the foil, and once more if the stamp is looked for."""


@dataclass(frozen=True)
class Target:
    reference: Image
    stamp_place: StampPlace | None = None
    zone: Zone | None = None  # tells this copy from another that is in view
    seen_at: Point | None = None  # in pixels; better than the middle of the zone
    held_up: bool = False  # the game would take it for the next play, so the camera is kept until it is put down

    def near(self, frame: Frame) -> Point | None:
        if self.seen_at or not self.zone:
            return self.seen_at
        x, y = np.mean(self.zone, axis=0) * frame.image.shape[1::-1]
        return float(x), float(y)


class TiltCheck:
    def __init__(
        self,
        target: Target,
        limits: foil.Calibration | None,
        asker: Asker,
        announce: Callable[[], None],
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self.purpose, self.needs_scene, self.done = "with a tilt test", False, False
        self.over = False  # nothing more will be found
        self.share = 0.0
        self.advice = foil.advise(foil.Hint.SHOW_CARD)
        self.holo: foil.FoilReading | None = None  # set while the stamp is looked for
        self._target, self._limits, self._asker, self._announce, self._clock = target, limits, asker, announce, clock
        self._ends_at = clock() + TILT_PATIENCE_S
        self._test: foil.TiltTest | None = None
        self._stamps: list[StampReading] = []
        self._announced_at = self._stamp_read_at = self._followed_at = -math.inf

    def see(self, frame: Frame, scene: Scene | None) -> None:
        if not self.over and not self._asker.waiting():
            self._conclude(frame)
        if self.done:
            return
        # The test follows the card to the end, so that the stamp is read on the copy that was tilted.
        self._test = self._test or foil.TiltTest(self._target.reference, self._target.near(frame), self._limits)
        progress = self._test.add(frame)
        lost = frame.time - self._followed_at > foil.SWAPPED_AFTER_S
        if progress.found:
            self._followed_at = frame.time
        if self.over:
            self.done = abs(frame.time - self._followed_at) > _PUT_DOWN_AFTER_S or self._clock() >= self._ends_at
            return
        if self.holo and self._target.stamp_place:
            if not lost:
                self._read_stamp(frame, self._test.outline, self._target.stamp_place)
            self._settle_stamp(frame, self.holo, lost)
        else:
            self._watch_foil(frame, self._test, progress)
        if self._clock() - self._announced_at >= _ANNOUNCE_EVERY_S:
            self._announced_at = self._clock()
            self._announce()

    def _watch_foil(self, frame: Frame, test: foil.TiltTest, progress: foil.TiltProgress) -> None:
        self.share, self.advice = progress.share, foil.advise(progress.hint)
        if not progress.done and self._clock() < self._ends_at:
            return
        began = self._clock()
        reading, place = test.result(), self._target.stamp_place
        if reading.finish is foil.Finish.HOLO and place and reading.sharpest is not None:
            self._note(read_stamp(reading.sharpest, reading.width_px, place))
            self._asker.hear(_foil_finding(reading))
            self.holo, self._ends_at = reading, self._clock() + STAMP_PATIENCE_S
            self._followed_at += self._clock() - began  # on a slow computer, thinking is not losing sight of it
        else:
            self._conclude(frame)
            self._asker.hear(_foil_finding(reading))

    def _read_stamp(self, frame: Frame, outline: Quad | None, place: StampPlace) -> None:
        if outline is not None and abs(frame.time - self._stamp_read_at) >= _STAMP_EVERY_S:
            self._stamp_read_at = frame.time
            self._note(read_stamp(flatten(frame.image, outline, foil.CLOSE_UP_SIZE), width_px(outline), place))

    def _settle_stamp(self, frame: Frame, holo: foil.FoilReading, lost: bool) -> None:
        sure = [each for each in self._stamps if each.stamp is not Stamp.UNSURE]
        agreed = len(sure) > 1 and len({each.stamp for each in sure}) == 1  # one frame never decides
        if agreed or lost or self._clock() >= self._ends_at:
            self._conclude(frame)
            self._asker.hear(_stamp_finding(holo, sure[-1] if agreed else self._stamps[-1], agreed))

    def _conclude(self, frame: Frame) -> None:
        self.over, self.done = True, not self._target.held_up
        self.purpose = "until the tested card is put down"
        self._followed_at, self._ends_at = frame.time, self._clock() + _PUT_DOWN_PATIENCE_S

    def _note(self, stamp: StampReading) -> None:
        self._stamps.append(stamp)
        self.advice = explain_stamp(stamp) if stamp.stamp is Stamp.UNSURE else "Hold it still for a moment."


def _foil_finding(reading: foil.FoilReading) -> Finding:
    holo = {foil.Finish.HOLO: True, foil.Finish.PLAIN: False}.get(reading.finish)
    pictures = {}
    if reading.foil_map is not None and (loop := foil.loop_webp(reading)):
        pictures = {LOOP: loop, FOIL_MAP + reading.finish: to_jpeg(reading.foil_map)}
    if holo is not None and reading.sharpest is not None:
        pictures[CROP] = to_jpeg(reading.sharpest)
    return Finding(Finish(holo), pictures, foil.explain(reading), reading)


def _stamp_finding(holo: foil.FoilReading, last: StampReading, agreed: bool) -> Finding:
    stamp = last.stamp if agreed else Stamp.UNSURE
    sentence = explain_stamp(last) if stamp is last.stamp else "I'm not sure about the stamp. Try again closer."
    finish = Finish(first_edition=stamp is Stamp.PRESENT if agreed else None)
    return Finding(finish, {STAMP_PATCH + stamp: to_jpeg(last.patch)}, f"{foil.explain(holo)} {sentence}", holo)
