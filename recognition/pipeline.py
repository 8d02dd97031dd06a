"""Turns a camera's frames into scenes."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from recognition.bumps import Camera, Steadier
from recognition.held import HeldTracker
from recognition.library import Library
from recognition.quality import too_dark, trouble_with
from recognition.scene import Bump, Scene, Track, Trouble
from recognition.thumbnail import Thumbnail, shrink
from recognition.track import Moment, Tracker
from recognition.types import Frame

__all__ = ["Bump", "Pipeline", "Scene", "Track", "Trouble"]

_BUSY_EVERY_S = 0.06  # about 15 frames a second; more would tell nothing new
_CALM_EVERY_S = 0.19  # a seat that is clear for half a second is still seen twice
_CALM_AFTER_S = 0.5
_BUMPS_KEPT = 64


class Pipeline:
    def __init__(self, library: Library) -> None:
        self._library = library
        self._scene: Scene | None = None
        self._seen_at = 0.0
        self._tracker: Tracker | HeldTracker | None = None
        self._steadier = Steadier()
        self._bumps: tuple[Bump, ...] = ()

    def see(self, frame: Frame, likely: Sequence[str] = (), *, in_hand: bool = False) -> Scene:
        """Pass `in_hand` when cards are held up to the camera and not laid on a table."""
        size, last = (frame.image.shape[1], frame.image.shape[0]), self._scene
        same_mode = in_hand == isinstance(self._tracker, HeldTracker)
        if last and same_mode and last.size == size and 0 <= frame.time - self._seen_at < self._pause_s():
            return replace(last, time=frame.time)
        small = shrink(frame.image)
        if last and (abs(size[0] * last.size[1] / (size[1] * last.size[0]) - 1) > 0.001):
            self._lose_bearings()
        if not same_mode or frame.time < self._seen_at:
            self._tracker = None
        if in_hand:
            scene = self._see_held(frame, small, likely, size)
        else:
            scene = self._see_table(frame, small, likely, size)
        trouble = Trouble.DARK if too_dark(small) else trouble_with(scene.tracks)
        self._scene, self._seen_at = replace(scene, trouble=trouble, bumps=self._bumps), frame.time
        return self._scene

    def _pause_s(self) -> float:
        tracker = self._tracker
        calm = isinstance(tracker, Tracker) and tracker.idle and self._calm_s(tracker) > _CALM_AFTER_S
        return _CALM_EVERY_S if calm else _BUSY_EVERY_S

    def _calm_s(self, tracker: Tracker) -> float:
        return tracker.motion.time - tracker.motion.last_change

    def _lose_bearings(self) -> None:
        self._tracker = None
        self._bumps = (*self._bumps, Bump(None))[-_BUMPS_KEPT:]

    def _see_held(self, frame: Frame, small: Thumbnail, likely: Sequence[str], size: tuple[int, int]) -> Scene:
        if not isinstance(self._tracker, HeldTracker):
            self._tracker = HeldTracker(self._library, small, frame.time)
        return Scene(frame.time, size, self._tracker.see(frame, small, likely))

    def _see_table(self, frame: Frame, small: Thumbnail, likely: Sequence[str], size: tuple[int, int]) -> Scene:
        tracker = self._tracker
        if not isinstance(tracker, Tracker):
            tracker = self._tracker = Tracker(self._library, small, frame.time)
            self._steadier = Steadier()
        camera = self._steadier.see(small, frame.time, self._calm_s(tracker))
        if camera is Camera.UNSURE or (camera is Camera.LOST and too_dark(small)):
            return _blind(tracker, frame, size)
        if camera is Camera.LOST:
            self._lose_bearings()
            return self._see_table(frame, small, likely, size)
        mapping = self._steadier.mapping
        if camera is Camera.MOVED:
            self._steadier = Steadier()
            to_fractions = np.diag([1 / small.size[0], 1 / small.size[1]])
            bump = Bump(to_fractions @ mapping @ np.diag([*small.size, 1]))
            self._bumps = (*self._bumps, bump)[-_BUMPS_KEPT:]
        steady = tracker.backdrop.exposed_alike(self._steadier.steadied(small))
        to_frame = (
            np.diag(np.divide(size, small.size)) @ (self._steadier.mapping + _TO_PIXEL_CENTRES) - _TO_PIXEL_CENTRES
        )
        now = Moment(frame, steady, to_frame, likely)
        if camera is Camera.MOVED:
            tracker.follow(mapping, now)
        if self._scene and self._scene.size != size:
            for card in tracker.cards:
                card.project(to_frame)
        tracker.see(now)
        moving = tracker.motion.within()
        things = tracker.backdrop.foreign | tracker.footprints(hidden=False)
        fresh = frame.time == tracker.motion.started_at
        self._steadier.renew(
            steady, frame.time, moving & (0 if fresh else 255), things, changed=self._calm_s(tracker) < 1
        )
        return Scene(frame.time, size, tracker.tracks(loose=False), tracker.tracks(loose=True), tracker.busy)


_TO_PIXEL_CENTRES = np.array([[0, 0, 0.5], [0, 0, 0.5]])


def _blind(tracker: Tracker, frame: Frame, size: tuple[int, int]) -> Scene:
    """Until the camera has its bearings again, everything counts as covered."""
    cards, codes = (tuple(replace(each, hidden=True) for each in tracker.tracks(loose)) for loose in (False, True))
    return Scene(frame.time, size, cards, codes, np.full_like(tracker.busy, 255))
