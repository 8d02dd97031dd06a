"""Tells a design from others that share most of its print."""

from dataclasses import replace
from functools import lru_cache
from itertools import islice

import cv2
import numpy as np

from recognition.appearance import PICTURE_SIZE_PX, Appearance
from recognition.checks.align import align
from recognition.checks.cells import GRID, PICTURE, Mask, pooled
from recognition.checks.compare import Comparison, compare, detail, prepared
from recognition.geometry import Quad, flatten, rectangle
from recognition.library import Library, View

# Together these stop all of 3,180 untaught twins in simulated plays kept for tuning, most of them partly covered.
_MIN_NUMBERS_SEEN = {80: 0.3, 120: 0.15, 160: 0.15}  # by working width: one number of the four, or two when small
_MAX_NUMBERS_DIFFERENCE = 0.7
_ALL_NUMBERS = 0.9  # with this much of them agreeing, the worst patch alone decides; twins reach 0.82
_MAX_NUMBERS_MISMATCH = 0.036  # on average
_MAX_NUMBERS_OVER_WORDS = 1.2  # the words beside them show how much mismatch is the camera's
_LOWER_HALF = np.arange(GRID[1])[:, None] >= 30
_MIN_LAYOUT_SHARED = 0.45  # cards of one layout agree in about 0.6 of their print


def lead(seen: Comparison, view: View, library: Library) -> float:
    """Over the closest other design: 1 when all that tells them apart is seen, below 0 when it is that one."""
    return min(
        (_lead_over(seen, view.appearance, rival.appearance) for rival in library.look_alikes(view)), default=1.0
    )


def _lead_over(seen: Comparison, own: Appearance, rival: Appearance) -> float:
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


def shows_numbers(seen: Comparison, view: View, library: Library) -> bool:
    """Where a set is known to reuse pictures, any card of it may be a twin that was never taught."""
    pairs = ((one.appearance, other.appearance) for one, other in library.twins_beside(view))
    twins = ((first, twin) for first, second in pairs if (twin := _twin(first, second)))
    places = (_numbers(view.appearance, *pair) for pair in islice(twins, 3))
    numbers = next((each for each in places if each is not None), None)
    if numbers is None or not (seen.weight * numbers).any():
        return True
    printed = seen.weight * numbers
    clear, words = printed * ~seen.hidden, seen.weight * (_LOWER_HALF & ~numbers & seen.agrees & ~seen.hidden)
    if clear.sum() < _MIN_NUMBERS_SEEN[seen.width_px] * printed.sum():
        return False
    mismatch, usual = ((seen.mismatch * each).sum() / (each.sum() + 1e-3) for each in (clear, words))
    # The fewer digits show, the likelier that other ones look much the same.
    plain = (seen.plain * numbers).sum() / printed.sum()
    allowed = min(_MAX_NUMBERS_MISMATCH * plain, _MAX_NUMBERS_OVER_WORDS * (usual + 0.003) * plain**0.5)
    return bool((plain > _ALL_NUMBERS or mismatch < allowed) and seen.difference(numbers) < _MAX_NUMBERS_DIFFERENCE)


@lru_cache(256)
def _numbers(own: Appearance, first: Appearance, twin: Appearance) -> Mask | None:
    """Where a card and the twin laid over it differ, if they have this card's layout."""
    # With little but the frame in common, aligning can do worse than the two pictures' own edges.
    places = [each for each in (_place_in(first, own), rectangle(PICTURE_SIZE_PX)) if each is not None]
    shared = [compare(first.picture, each, own).share(~PICTURE) for each in places]
    if max(shared) < _MIN_LAYOUT_SHARED:
        return None
    one, other = (detail(flatten(each.picture, places[np.argmax(shared)], PICTURE_SIZE_PX)) for each in (first, twin))
    return np.asarray(pooled((one - other) ** 2) > 0.3 * pooled(one**2 + other**2) + 20)


@lru_cache(256)
def _twin(first: Appearance, second: Appearance) -> Appearance | None:
    """The second laid over the first, if the two share their picture."""
    twin = _laid_over(second, first)
    return twin if twin and compare(twin.picture, rectangle(PICTURE_SIZE_PX), first).share(PICTURE) > 0.9 else None


@lru_cache(256)
def _laid_over(rival: Appearance, own: Appearance) -> Appearance | None:
    """The rival moved to lie over the other, since no two are cut out alike. None if they share too little."""
    place = _place_in(rival, own)
    return None if place is None else replace(rival, picture=flatten(rival.picture, place, PICTURE_SIZE_PX))


def _place_in(rival: Appearance, own: Appearance) -> Quad | None:
    fit = align(rival.picture, rectangle(PICTURE_SIZE_PX), own, 80, 1)
    fit = fit and align(rival.picture, fit[0], own, 160, 0)
    return fit and fit[0]
