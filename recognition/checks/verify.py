"""Decides whether a card that lies over a reference is that very design."""

from dataclasses import dataclass, replace
from enum import StrEnum

import cv2
import numpy as np

from recognition.checks import look_alikes
from recognition.checks.cells import PICTURE
from recognition.checks.compare import Comparison, compare
from recognition.geometry import Quad
from recognition.library import Library, View
from recognition.types import Image

# Each was set between the scores of right and wrong pairs, in the real photos and in plays kept for tuning.
_MIN_AGREEMENT = 0.58  # a share of the print; a real card a third covered has 0.66
_MIN_PICTURE_AGREEMENT = 0.5  # another picture in the same layout has about 0.1
_MIN_AGREEMENT_IN_VIEW = 0.8  # right cards have 0.83 and up
# With less than this share of the print plain to see, a sparse card may be a sibling with its one symbol covered.
# Then this many cells must agree, more than such siblings have, and the colours to within these levels.
_MOSTLY_PLAIN, _MIN_PLAIN_CELLS, _MAX_STAIN = 0.6, 720, 32
_MAX_DIFFERENCE = 1.0  # 99 in 100 right cards stay below it, and other numbers give about 3
_MIN_LEAD = 0.5  # right cards have about 0.85, and a third design that is neither about 0
_STAMP_PLACES = np.zeros_like(PICTURE)
_STAMP_PLACES[9:29] = _STAMP_PLACES[29:36, :10] = True  # on or beside the picture, or under its left corner
_STAMP_CELLS = 4  # each way from its middle, for a stamp of 8 mm and its blur
_MIN_STAMPED_AGREEMENT = 0.85  # siblings with another symbol have up to 0.8
# Sleeves, wear and a careless cut disturb the margins, and foil the picture. Numbers are seldom in either.
_STRICTNESS = (
    np.pad(np.pad(np.ones((44, 32)), ((2, 2), (1, 1)), constant_values=0.5), ((4, 4), (3, 3))) - 0.25 * PICTURE
).astype(np.float32)


class Doubt(StrEnum):
    TOO_LITTLE_SEEN = "too little of the card agrees"
    PICTURE_UNSEEN = "too little of its picture agrees"
    PRINT_DIFFERS = "something is printed differently"
    LOOK_ALIKE = "another design fits as well"
    NUMBERS_UNSEEN = "its set reuses pictures, and its numbers are not plain to see"


@dataclass(frozen=True, eq=False)
class Verdict:
    view: View
    quad: Quad
    agreement: float
    picture_agreement: float
    difference: float
    lead: float
    doubt: Doubt | None


def verify(image: Image, quad: Quad, view: View, library: Library) -> Verdict:
    """`quad` must be aligned already."""
    seen = compare(image, quad, view.appearance)
    difference = _without_stamp(seen).difference(_STRICTNESS)
    # On a small card a curl is under a pixel, and smoothing it out would only pull other digits into place.
    if seen.width_px > 80 and seen.share(PICTURE) > _MIN_PICTURE_AGREEMENT and _MAX_DIFFERENCE < difference < 4:
        flattened = compare(image, quad, view.appearance, bent=True)
        if (less := _without_stamp(flattened).difference(_STRICTNESS)) < difference:
            seen, difference = flattened, less
    agreement, picture, lead = seen.share(), seen.share(PICTURE), 0.0
    doubt: Doubt | None
    if agreement < _MIN_AGREEMENT or not _shows_enough(seen):
        doubt = Doubt.TOO_LITTLE_SEEN
    elif picture < _MIN_PICTURE_AGREEMENT:
        doubt = Doubt.PICTURE_UNSEEN
    elif difference > _MAX_DIFFERENCE or seen.share(~seen.hidden & ~seen.faint) < _MIN_AGREEMENT_IN_VIEW:
        doubt = Doubt.PRINT_DIFFERS
    else:
        lead = look_alikes.lead(seen, view, library)
        doubt = Doubt.LOOK_ALIKE if lead < _MIN_LEAD else None
        if doubt is None and not look_alikes.shows_numbers(seen, view, library):
            doubt = Doubt.NUMBERS_UNSEEN
    return Verdict(view, quad, agreement, picture, difference, lead, doubt)


def _shows_enough(seen: Comparison) -> bool:
    if (plain := seen.plain.sum()) > _MOSTLY_PLAIN * seen.weight.sum():
        return True
    return bool(plain > _MIN_PLAIN_CELLS and np.median(np.abs(seen.stain[seen.agrees]).sum(axis=1)) < _MAX_STAIN)


def _without_stamp(seen: Comparison) -> Comparison:
    """Forgives one small blot of added ink, where no numbers are printed: an edition's stamp is no other design."""
    row, column = np.unravel_index(cv2.blur(seen.mismatch * ~seen.hidden, (3, 3)).argmax(), seen.hidden.shape)
    blot = np.zeros_like(seen.hidden)
    blot[
        max(0, row - _STAMP_CELLS) : row + _STAMP_CELLS + 1, max(0, column - _STAMP_CELLS) : column + _STAMP_CELLS + 1
    ] = True
    lighter = seen.stain[blot].sum(axis=1)
    if not _STAMP_PLACES[row, column] or lighter.max() > -0.8 * lighter.min() or seen.share() < _MIN_STAMPED_AGREEMENT:
        return seen
    return replace(seen, hidden=seen.hidden | blot)
