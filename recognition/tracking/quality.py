"""Why a picture is too poor to name cards in."""

from collections.abc import Sequence

import cv2
import numpy as np

from recognition.geometry import width_px
from recognition.scene import Track, Trouble
from recognition.tracking.thumbnail import Thumbnail
from recognition.types import Image

_DARK_LEVEL = 35  # the brightest two-hundredth of the picture; a card on a black cloth lifts that far higher
_FAR_PX = 70  # the narrowest card that is named by its picture
_SHARPNESS_SIZE_PX = (70, 98)
_BLURRED = 0.45  # of 20 cards under simulated blur, all were named at a sharpness of 0.48 and a quarter at 0.41


def too_dark(picture: Thumbnail) -> bool:
    return cv2.countNonZero(cv2.compare(picture.grey, np.array(_DARK_LEVEL), cv2.CMP_GT)) < picture.grey.size / 200


def trouble_with(tracks: Sequence[Track]) -> Trouble | None:
    """Judged by the cards that could not be named, since an empty table looks the same sharp or blurred."""
    settled = [track for track in tracks if track.settled and not track.hidden]
    unnamed = [track for track in settled if track.sighting.card_id is None]
    if 2 * len(unnamed) < len(settled) or not unnamed:
        return None
    if np.median([width_px(track.sighting.corners) for track in unnamed]) < _FAR_PX:
        return Trouble.FAR
    return Trouble.BLURRED if max(_sharpness(track.crop) for track in unnamed) < _BLURRED else None


def _sharpness(crop: Image) -> float:
    """Fine detail against coarse, at the smallest size at which cards are named."""
    small = cv2.resize(crop, _SHARPNESS_SIZE_PX, interpolation=cv2.INTER_AREA)
    grey = cv2.cvtColor(small, cv2.COLOR_BGR2GRAY).astype(np.float32)
    fine, middle, coarse = (cv2.GaussianBlur(grey, (0, 0), sigma)[6:-6, 6:-6] for sigma in (0.7, 1.4, 2.8))
    return float((fine - middle).std() / ((middle - coarse).std() + 1e-3))
