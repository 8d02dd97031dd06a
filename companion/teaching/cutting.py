"""Cuts the cards out of a photo of a table or a binder page, or takes a scan of one card whole."""

import math
from dataclasses import dataclass

import numpy as np

from recognition.geometry import AnyQuad, area, centre, flatten, rectangle, width_px
from recognition.identify import identify
from recognition.library import Library
from recognition.types import CARD_SIZE_PX, Image, Sighting

_MOST_ZOOM = 1.6  # 8 px a millimetre, which is plenty for the smallest print
_SCAN_SHAPES = (0.69, 0.74)  # short side over long; a card is 0.716, and cameras take 0.667 and 0.75
_CARD_IN_A_SCAN = 0.2  # of the picture's area; a panel of a scanned card is larger, and one of nine cards smaller


@dataclass(frozen=True, eq=False)
class Cutout:
    picture: Image
    card_id: str | None = None  # of a card that is known already
    codes: tuple[str, ...] = ()


def text_codes(sighting: Sighting) -> tuple[str, ...]:
    """Markers are left out: they are handed out by printing."""
    return tuple(code for code in sighting.codes if isinstance(code, str))


def cut_out(photo: Image, library: Library) -> list[Cutout]:
    """Row by row, as the cards lie."""
    sightings = identify(photo, library)
    if _is_a_scan(photo, sightings):
        upright = photo if photo.shape[0] > photo.shape[1] else np.ascontiguousarray(np.rot90(photo))
        codes = tuple(code for each in sightings for code in text_codes(each))
        return [Cutout(_flat(upright, rectangle((upright.shape[1], upright.shape[0]))), codes=codes)]
    row_px = max((width_px(each.corners) for each in sightings), default=1)
    top = min((centre(each.corners)[1] for each in sightings), default=0)
    sightings.sort(key=lambda each: (round((centre(each.corners)[1] - top) / (1.4 * row_px)), centre(each.corners)[0]))
    return [Cutout(_flat(photo, each.corners), each.card_id, text_codes(each)) for each in sightings]


def _is_a_scan(photo: Image, sightings: list[Sighting]) -> bool:
    """A scan has no table round it, so what passes for a card in it is one of its frames."""
    short, long = sorted(photo.shape[:2])
    if not _SCAN_SHAPES[0] < short / long < _SCAN_SHAPES[1] or any(each.card_id for each in sightings):
        return False
    shares = [area(each.corners) / (short * long) for each in sightings]
    return len(shares) < 3 and max(shares, default=1) > _CARD_IN_A_SCAN


def _flat(photo: Image, corners: AnyQuad) -> Image:
    zoom = min(max(1, width_px(corners) / CARD_SIZE_PX[0]), _MOST_ZOOM)
    return flatten(photo, corners, (math.ceil(CARD_SIZE_PX[0] * zoom), math.ceil(CARD_SIZE_PX[1] * zoom)))
