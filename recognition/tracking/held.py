"""Follows cards that are held up to the camera, where nothing is ever quite still and there is no table."""

from collections.abc import Sequence

import cv2
import numpy as np

from recognition.evidence import Evidence, look_alike
from recognition.geometry import bounding_box, clip_box, overlap
from recognition.identify import identify
from recognition.library import Library
from recognition.scene import Track
from recognition.tracking.motion import Motion
from recognition.tracking.thumbnail import Thumbnail
from recognition.types import Frame, Image, Sighting

_LOOK_EVERY_S = 0.15
_SURVEY_EVERY_S = 0.6  # in between, while a card is in view, only its surroundings are searched
_STILL_S = 1.5  # after this long with no change there is nothing more to see
_GONE_S = 0.35  # quick players leave half a second between cards
_STILL_THERE = 0.6  # correlation of the thumbnail; a smeared card keeps 0.7, and a room without it reaches 0.5
_MAX_UNSEEN_S = 4
_SETTLE_S, _FRAMES_TO_SETTLE = 1.2, 4
_NEAR = 0.15  # intersection over union between two looks


class _Held:
    def __init__(self, sighting: Sighting, frame: Frame) -> None:
        self.evidence = Evidence(sighting, frame)
        self.there_at = frame.time
        self._patch: Image = np.zeros((0, 0, 3), np.uint8)

    def remember(self, frame: Frame, small: Thumbnail) -> None:
        corners = np.array(self.evidence.sighting.corners) * small.size[0] / frame.image.shape[1]
        x, y, width, height = clip_box(bounding_box(corners, -0.1), small.image)
        self._patch, self.there_at = small.image[y : y + height, x : x + width], frame.time

    def feel_for(self, frame: Frame, small: Thumbnail) -> None:
        """A card that is too smeared to name, or under a thumb, has not gone."""
        if min(self._patch.shape[:2]) >= 8:
            room, patch = (cv2.pyrDown(each) for each in (small.image, self._patch))
            if cv2.matchTemplate(room, patch, cv2.TM_CCOEFF_NORMED).max() > _STILL_THERE:
                self.there_at = min(frame.time, self.evidence.seen_at + _MAX_UNSEEN_S)


class HeldTracker:
    def __init__(self, library: Library, first: Thumbnail, time: float) -> None:
        self._library, self._revision = library, library.revision
        self._motion = Motion(first, time)
        self._cards: list[_Held] = []
        self._looked_at = self._surveyed_at = -np.inf
        self._stirred_at = time

    def see(self, frame: Frame, small: Thumbnail, likely: Sequence[str]) -> tuple[Track, ...]:
        if self._motion.see(small, frame.time).any() or self._revision != self._library.revision:
            self._stirred_at = frame.time
        if frame.time - self._looked_at >= _LOOK_EVERY_S and self._looked_at - self._stirred_at < _STILL_S:
            self._look(frame, small, likely)
        return tuple(self._track(card.evidence) for card in self._cards)

    def _track(self, evidence: Evidence) -> Track:
        settled = evidence.frames >= _FRAMES_TO_SETTLE and evidence.seen_at - evidence.since >= _SETTLE_S
        return evidence.track(hidden=evidence.seen_at < self._looked_at, settled=settled)

    def _look(self, frame: Frame, small: Thumbnail, likely: Sequence[str]) -> None:
        named = [card.evidence for card in self._cards if card.evidence.sighting.card_id]
        boxes = [bounding_box(each.sighting.corners, 0.4) for each in named if each.seen_at == self._looked_at]
        if not boxes or frame.time - self._surveyed_at >= _SURVEY_EVERY_S:
            boxes, self._surveyed_at = [], frame.time
        revised = self._revision != self._library.revision
        self._revision, self._looked_at = self._library.revision, frame.time
        likely = [*(each.sighting.card_id or "" for each in named), *likely]
        for sighting in identify(frame.image, self._library, within=boxes or None, likely=likely, thorough=False):
            self._take(sighting, frame, small, revised)
        for card in self._cards:
            if card.there_at != frame.time:
                card.feel_for(frame, small)
        self._cards = [card for card in self._cards if frame.time - card.there_at < _GONE_S]

    def _take(self, sighting: Sighting, frame: Frame, small: Thumbnail, revised: bool) -> None:
        def kinship(card: _Held) -> float:
            same_name = sighting.card_id is not None and sighting.card_id == card.evidence.sighting.card_id
            return same_name + overlap(card.evidence.sighting.corners, sighting.corners)

        waiting = [card for card in self._cards if card.evidence.seen_at != frame.time]
        card, new = max(waiting, key=kinship, default=None), _Held(sighting, frame)
        renamed = revised or card is None or card.evidence.sighting.card_id is None
        if card is None or kinship(card) < _NEAR:
            card = new
        elif sighting.card_id is None and card.evidence.sighting.card_id and not revised:
            card.feel_for(frame, small)
            if card.there_at == frame.time:
                return
            card = new
        elif kinship(card) >= 1 or (renamed and look_alike(card.evidence.crop, new.evidence.crop)):
            card.evidence.add(sighting, frame)
        else:
            self._cards.remove(card)
            card = new
        if card is new:
            self._cards.append(card)
        card.remember(frame, small)
