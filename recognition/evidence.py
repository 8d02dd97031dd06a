"""What the looks at one card add up to."""

from dataclasses import replace
from itertools import count

import cv2
import numpy as np

from recognition.geometry import flatten, width_px
from recognition.scene import Track
from recognition.types import CARD_SIZE_PX, Frame, Image, Sighting

_FRAMES_TO_NAME = 2
_ALIKE = 0.8  # correlation; one card seen twice scores over 0.9, and so may two cards of one layout
_ids = count(1)  # unique across pipelines, so that whoever remembers a track can outlive one


class Evidence:
    def __init__(self, sighting: Sighting, frame: Frame) -> None:
        self.id = next(_ids)
        self.sighting, self.crop = sighting, _crop(frame.image, sighting)
        self.since = self.seen_at = frame.time
        self.frames = 1  # that agree on the name, or on there being none

    @property
    def named(self) -> bool:
        return self.sighting.card_id is not None and self.frames >= _FRAMES_TO_NAME

    def add(self, sighting: Sighting, frame: Frame) -> None:
        self.frames = self.frames + 1 if sighting.card_id == self.sighting.card_id else 1
        self.sighting, self.crop, self.seen_at = sighting, _crop(frame.image, sighting), frame.time

    def track(self, *, hidden: bool = False, touched: bool = False, settled: bool = False) -> Track:
        sighting = self.sighting if self.named else replace(self.sighting, card_id=None, by=None)
        return Track(self.id, sighting, self.crop, self.since, hidden, touched, settled or self.named)


def look_alike(first: Image, second: Image) -> bool:
    """Whether two crops may show one card, either way up. It errs towards yes."""
    return correlation(first, second) > _ALIKE


def correlation(first: Image, second: Image) -> float:
    """Of two crops, whichever way up they agree best."""
    a, b = (cv2.resize(cv2.resize(each, (96, 132)), (24, 33), interpolation=cv2.INTER_AREA) for each in (first, second))
    turns = (b, cv2.rotate(b, cv2.ROTATE_180))
    return max(float(cv2.matchTemplate(a, turn[2:-2, 2:-2], cv2.TM_CCOEFF_NORMED).max()) for turn in turns)


def _crop(image: Image, sighting: Sighting) -> Image:
    scale = float(np.clip(width_px(sighting.corners) / CARD_SIZE_PX[0], 1, 2))
    return flatten(image, sighting.corners, (round(CARD_SIZE_PX[0] * scale), round(CARD_SIZE_PX[1] * scale)))
