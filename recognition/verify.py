"""Decides whether a card that lies over a reference is that very design."""

from dataclasses import dataclass, replace
from enum import StrEnum
from functools import lru_cache

import cv2
import numpy as np
from numpy.typing import NDArray

from recognition.align import align
from recognition.appearance import PICTURE_SIZE_PX, Appearance
from recognition.compare import GRID, Comparison, Mask, compare, detail, pooled, prepared
from recognition.geometry import Quad, flatten, rectangle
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
# Where a set is known to reuse pictures, a card may be a twin that was never taught.
_MIN_NUMBERS_SEEN, _MIN_NUMBERS_AGREEMENT, _MAX_NUMBERS_DIFFERENCE = 0.17, 0.75, 0.62
_MIN_LAYOUT_SHARED = 0.45  # cards of one layout agree in about 0.6 of their print
_TOLERANCE = {80: 0.09, 120: 0.09, 160: 0.16}  # mismatch, by working width: close up, a sleeve's scuffs show
PICTURE = np.zeros(GRID[::-1], bool)
PICTURE[9:29, 6:34] = True  # where nearly every layout has its picture
_STAMP_PLACES = np.zeros_like(PICTURE)
_STAMP_PLACES[9:29] = _STAMP_PLACES[29:36, :10] = True  # on or beside the picture, or under its left corner
_STAMP_CELLS = 4  # each way from its middle, for a stamp of 8 mm and its blur
_MIN_STAMPED_AGREEMENT = 0.85  # siblings with another symbol have up to 0.8
# Sleeves, wear and a careless cut disturb the margins, and foil the picture. Numbers are seldom in either.
_STRICTNESS = (
    np.pad(np.pad(np.ones((44, 32)), ((2, 2), (1, 1)), constant_values=0.5), ((4, 4), (3, 3))) - 0.25 * PICTURE
)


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
    difference: float  # the worst patch in plain view, where 1 is the most that the camera explains
    lead: float  # over the closest other design: 1 when all that tells them apart is seen, below 0 when it is that one
    doubt: Doubt | None


def verify(image: Image, quad: Quad, view: View, library: Library) -> Verdict:
    """`quad` must be aligned already."""
    seen = compare(image, quad, view.appearance)
    difference = _difference(_without_stamp(seen))
    if seen.share(PICTURE) > _MIN_PICTURE_AGREEMENT and _MAX_DIFFERENCE < difference < 4:
        flattened = compare(image, quad, view.appearance, bent=True)
        if (less := _difference(_without_stamp(flattened))) < difference:
            seen, difference = flattened, less
    agreement, picture, lead = seen.share(), seen.share(PICTURE), 0.0
    doubt: Doubt | None
    if agreement < _MIN_AGREEMENT or not _shows_enough(seen):
        doubt = Doubt.TOO_LITTLE_SEEN
    elif picture < _MIN_PICTURE_AGREEMENT:
        doubt = Doubt.PICTURE_UNSEEN
    elif difference > _MAX_DIFFERENCE or seen.share(~seen.hidden) < _MIN_AGREEMENT_IN_VIEW:
        doubt = Doubt.PRINT_DIFFERS
    else:
        lead = min((_lead(seen, view.appearance, rival.appearance) for rival in library.look_alikes(view)), default=1.0)
        doubt = Doubt.LOOK_ALIKE if lead < _MIN_LEAD else None
        if doubt is None and not _shows_numbers(seen, view, library):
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


def _difference(seen: Comparison, strictness: Mask | NDArray[np.float64] = _STRICTNESS) -> float:
    printed = ~seen.hidden & (seen.weight > 0.5)
    if not printed.any():
        return 0.0
    worst = np.sort((seen.mismatch * printed * strictness).ravel())[-12:].mean()
    usual = np.percentile(seen.mismatch[printed], 75) / _TOLERANCE[80]  # a rough picture may differ more anywhere
    return float(worst / _TOLERANCE[seen.width_px] / (0.8 + usual))


def _lead(seen: Comparison, own: Appearance, rival: Appearance) -> float:
    """Looks only where the two designs differ, as far as this camera shows it."""
    laid_over = _laid_over(rival, own)
    if laid_over is None:
        return 1.0
    ours, theirs = (cv2.filter2D(prepared(each, seen.width_px)[0], -1, seen.blur) for each in (own, laid_over))
    own_power, rival_power, both = pooled(ours * ours), pooled(theirs * theirs), pooled(ours * theirs)
    apart = own_power + rival_power - 2 * both
    telling = apart / (own_power + rival_power + 30)
    telling = np.where(telling > 0.25 * telling[3:-3, 3:-3].max(), telling, 0)[3:-3, 3:-3]
    toward = (pooled(seen.seen * (ours - theirs)) / seen.gain - (own_power - rival_power) / 2) * 2 / (apart + 1)
    shown = telling * seen.shown[3:-3, 3:-3]
    return float((np.clip(toward[3:-3, 3:-3], -1, 1) * shown).sum() / (shown.sum() + 0.12 * telling.sum() + 0.3))


def _shows_numbers(seen: Comparison, view: View, library: Library) -> bool:
    places = (_numbers(view.appearance, one.appearance, other.appearance) for one, other in library.twins_beside(view))
    numbers = next((each for each in places if each is not None), None)
    if numbers is None or not (seen.weight * numbers).any():
        return True
    # Noise lowers every difference, so the numbers must also agree.
    in_view = (seen.plain * numbers).sum() / (seen.weight * numbers).sum()
    legible = in_view > _MIN_NUMBERS_SEEN and seen.share(numbers & seen.shown) > _MIN_NUMBERS_AGREEMENT
    return bool(legible and _difference(seen, numbers) < _MAX_NUMBERS_DIFFERENCE)


@lru_cache(256)
def _numbers(own: Appearance, first: Appearance, second: Appearance) -> Mask | None:
    """Where two cards differ, if they share a picture and have this card's layout."""
    twin, place = _laid_over(second, first), _place_in(first, own)
    if twin is None or compare(twin.picture, rectangle(PICTURE_SIZE_PX), first).share(PICTURE) < 0.9:
        return None
    if place is None or compare(first.picture, place, own).share(~PICTURE) < _MIN_LAYOUT_SHARED:
        return None
    one, other = (detail(flatten(each.picture, place, PICTURE_SIZE_PX)) for each in (first, twin))
    return np.asarray(pooled((one - other) ** 2) > 0.3 * pooled(one**2 + other**2) + 20)


@lru_cache(256)
def _laid_over(rival: Appearance, own: Appearance) -> Appearance | None:
    """The rival moved to lie over the other, since no two are cut out alike. None if they share too little."""
    place = _place_in(rival, own)
    return None if place is None else replace(rival, picture=flatten(rival.picture, place, PICTURE_SIZE_PX))


def _place_in(rival: Appearance, own: Appearance) -> Quad | None:
    fit = align(rival.picture, rectangle(PICTURE_SIZE_PX), own, 80, 1)
    fit = fit and align(rival.picture, fit[0], own, 160, 0)
    return fit and fit[0]
