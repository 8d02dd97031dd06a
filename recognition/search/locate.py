"""Which outlines are cards, judged with no reference: not their pictures, their holders or the table's pattern."""

import math
from collections.abc import Sequence
from functools import cached_property

import cv2
import numpy as np

from recognition.appearance import Floats, grey
from recognition.geometry import Quad, area, flatten, relative, scaled, share_inside, shared_area, sides_px
from recognition.search.outlines import Outline
from recognition.types import Image

_CARD_RATIO = 63 / 88
_MIN_QUALITY = 0.84  # whole cards in real photos have 0.95 and up, and 0.9 in the hand on speckled cloth
_MAX_OVERSHOOTS = 3  # on checked cloth every side runs on
_MAX_MISSHAPE = 0.2  # log of the ratio of the sides over a card's; a phone and a square coaster have 0.33
_MIN_PRINT = 0.07  # the share of the inside that has detail; a dark screen, a plank or a sheet of paper has none
_MIN_CONTRAST = 0.3  # between the colours inside and outside, from 0 to 1; a patch of the cloth has under 0.2
_INSIDE = np.s_[12:68, 10:50]  # of a patch of 60 × 80 that shows the outline with a margin
_OUTSIDE = np.pad(np.zeros((64, 48), np.uint8), ((8, 8), (6, 6)), constant_values=1)


class _Candidate:
    def __init__(self, image: Image, outline: Outline) -> None:
        self._image = image
        self.outline, self.quad, self.area = outline, outline.quad, area(outline.quad)
        self.misshape = misshape(outline.quad)
        self.score = outline.quality - 0.6 * self.misshape + 0.1 * float(np.log(self.area))

    @cached_property
    def _patch(self) -> Image:
        return flatten(self._image, scaled(self.quad, 1.36), (60, 80))

    @cached_property
    def is_card_like(self) -> bool:
        printed = print_map(self._patch)
        if cv2.mean(printed[_INSIDE][3:-3, 3:-3])[0] < _MIN_PRINT:
            return False
        # A faint outline must also part two colours all round: table between two cards, or beside one, does not.
        if self.outline.quality < _MIN_QUALITY + 0.06 * min(4, _open_stretches(self._patch)) + 0.5 * self.misshape:
            return False
        around = cv2.mean(printed, _OUTSIDE)[0]
        shared = np.minimum(_histogram(self._patch[_INSIDE], None), _histogram(self._patch, _OUTSIDE)).sum()
        contrast = 1 - shared - 0.025 * self.outline.overshoots**2  # noise hides some of a checked cloth's overshoots
        return bool(contrast > _MIN_CONTRAST or cv2.mean(printed[_INSIDE])[0] > 3 * around + 0.1)

    def holds(self, other: "_Candidate") -> bool:
        return other.area < 0.88 * self.area and share_inside(other.quad, self.quad) > 0.93

    def borders(self, other: "_Candidate") -> bool:
        close = 1.05 < self.area / other.area < 1.4 and self.outline.quality > other.outline.quality - 0.06
        return close and self.misshape < other.misshape + 0.015 and share_inside(other.quad, self.quad) > 0.98

    def has_part(self, other: "_Candidate") -> bool:
        """Whether the other lies squarely across this one, as a card's picture or its text does."""
        if not (1.3 < self.area / other.area < 7 and self.holds(other)):
            return False
        x, y = np.sort(relative(other.quad, self.quad, (100, 100)), axis=0).T
        square = max(*np.diff(x)[::2], *np.diff(y)[::2]) < 6 and abs(x.mean() - 50) < 9
        # A faint outline that borrows the other's own sides is two neighbours, not a whole.
        own_sides = np.ptp(x) < 96 or self.outline.quality > other.outline.quality - 0.1
        return bool(square and own_sides and np.ptp(x) > 55 and np.ptp(y) < 72)


def choose_cards(image: Image, outlines: Sequence[Outline], taken: Sequence[Quad]) -> list[Quad]:
    """One outline for each card that lies clear of those `taken`."""
    candidates = [
        _Candidate(image, each)
        for each in outlines
        if each.quality > _MIN_QUALITY and each.overshoots <= _MAX_OVERSHOOTS
    ]
    candidates = sorted((each for each in candidates if each.misshape < _MAX_MISSHAPE), key=lambda each: -each.score)
    cards = list(taken)

    def is_free(candidate: _Candidate) -> bool:
        clear = all(shared_area(candidate.quad, card) < 0.35 * min(candidate.area, area(card)) for card in cards)
        return clear and candidate.is_card_like and not _is_container(image, candidate, candidates)

    for candidate in candidates:
        if is_free(candidate):
            # A card's picture often has a cleaner outline than the card has.
            wholes = (each for each in candidates if each.score > candidate.score - 0.25 and each.has_part(candidate))
            card = next(filter(is_free, wholes), candidate)
            # So has its inner frame, and a cut there may lose the name.
            borders = (each for each in candidates if each.borders(card))
            cards.append(next(filter(is_free, borders), card).quad)
    return [card for card in cards[len(taken) :] if not any(_is_scrap(card, other) for other in cards)]


def upright(image: Image, quad: Quad) -> Quad:
    """Turned so that the picture, the half whose colours vary more, is at the top."""
    card = cv2.medianBlur(flatten(image, quad, (40, 56)), 5).astype(np.float32)
    top, bottom = (np.abs(half - np.median(half, axis=(0, 1))).mean() for half in (card[8:25, 5:35], card[31:48, 5:35]))
    return quad if top >= bottom else np.roll(quad, 2, axis=0)


def slant(quad: Quad) -> float:
    """0 for a card seen from straight above, and about 0.4 at 45 degrees."""
    return sum(map(abs, _distortions(quad)))


def misshape(quad: Quad) -> float:
    """How far the shape is from a card's, beyond what the slant that it shows would explain."""
    squat, ends_differ, sides_differ, skew = _distortions(quad)
    explained = 1.5 * (ends_differ if squat > 0 else sides_differ) + 0.4 * skew
    extreme = max(0, skew - 0.35) + max(0, ends_differ + sides_differ - 0.3)
    return max(0.3 * abs(squat), abs(squat) - explained) + extreme


def _distortions(quad: Quad) -> tuple[float, float, float, float]:
    top, right, bottom, left = sides_px(quad).tolist()
    return (
        math.log((top + bottom) / (left + right) / _CARD_RATIO),
        abs(math.log(top / bottom)),
        abs(math.log(left / right)),
        math.sqrt(max(0.0, 1 - (4 * area(quad) / ((top + bottom) * (left + right))) ** 2)),
    )


def print_map(patch: Image) -> Image:
    """1 where there is detail, in dim light too."""
    shades = grey(patch)
    ripple = cv2.absdiff(cv2.GaussianBlur(shades, (3, 3), 0.6), cv2.blur(shades, (5, 5)))
    return np.asarray(ripple > 2.5 + 0.02 * shades.mean(), np.uint8)


def _open_stretches(patch: Image) -> int:
    """Of three along each side, how many have the same colour just inside the outline as just outside."""
    ends, sides = (
        cv2.resize(each, (3, len(each)), interpolation=cv2.INTER_AREA)
        for each in (patch[:, 9:51], patch[10:70].swapaxes(0, 1))
    )
    count = 0
    for strips, edge in ((ends, 11), (ends[::-1], 11), (sides, 8), (sides[::-1], 8)):
        outside, inside = strips[edge - 5 : edge - 2].mean(axis=0), strips[edge + 1 : edge + 5].mean(axis=0)
        count += int((np.abs(inside - outside).max(axis=1) < 4 + 0.05 * outside.max(axis=1)).sum())
    return count


def _histogram(patch: Image, mask: Image | None) -> Floats:
    counts = cv2.calcHist([patch], [0, 1, 2], mask, [8] * 3, [0, 256] * 3).ravel()
    return np.asarray(counts / counts.sum(), np.float32)


def _is_container(image: Image, outer: _Candidate, candidates: Sequence[_Candidate]) -> bool:
    """A holder, a sheet of paper, a binder's page, or cards side by side that together have a card's shape."""
    held = [each for each in candidates if each.misshape < 0.1 and each.outline.overshoots < 3 and outer.holds(each)]
    if any(each.is_card_like and _only_surrounds(image, outer, each) for each in _apart(held)):
        return True
    for fewest, shares in ((2, (0.38, 0.52)), (3, (0.14, 0.28)), (4, (0.02, 0.14))):
        inner = _apart([each for each in held if shares[0] < each.area / outer.area <= shares[1]])
        filled = sum(each.area for each in inner if each.is_card_like) / outer.area if len(inner) >= fewest else 0
        # A card's picture and its text are two such shapes as well, but their outlines run into one another.
        if fewest == 2 and (
            filled < (0.76 if outer.outline.overshoots else 0.84) or any(each.outline.overshoots for each in inner)
        ):
            continue
        if filled > 0.36:
            return True
    return False


def _apart(candidates: Sequence[_Candidate]) -> list[_Candidate]:
    kept: list[_Candidate] = []
    for each in candidates:
        if all(shared_area(each.quad, other.quad) < 0.05 * each.area for other in kept):
            kept.append(each)
    return kept


def _only_surrounds(image: Image, outer: _Candidate, inner: _Candidate) -> bool:
    """Whether the table shows through between the two, or there is only a wide blank."""
    share = inner.area / outer.area
    lengthwise = [each.quad[3] - each.quad[0] for each in (outer, inner)]
    parallel = abs(lengthwise[0] @ lengthwise[1]) > 0.95 * np.prod(np.linalg.norm(lengthwise, axis=1))
    if share > 0.22 and not (parallel and share < 0.8):
        return False
    frame = scaled(outer.quad, 1.2)
    patch = flatten(image, frame, (72, 96))
    zones = np.zeros((96, 72), np.uint8)
    for zone, quad in enumerate((scaled(outer.quad, 1.06), scaled(outer.quad, 0.96), scaled(inner.quad, 1.05)), 1):
        cv2.fillConvexPoly(zones, relative(quad, frame, (72, 96)).round().astype(np.int32), zone)
    if not (zones == 2).any():
        return False
    if share <= 0.22:
        return bool(print_map(patch)[zones == 2].mean() < 0.04)
    # Clear plastic only pales the table, by much the same in every channel.
    paler = np.mean(patch[zones == 2], axis=0) - np.mean(patch[zones == 0], axis=0)
    return bool(paler.min() > -15 and paler.max() < 45 and np.ptp(paler) < 25)


def _is_scrap(quad: Quad, other: Quad) -> bool:
    """Far too small beside another card: the text box of one that lies underneath, perhaps."""
    share = area(quad) / area(other)
    return share < 0.12 or (share < 0.42 and shared_area(scaled(quad, 1.6), scaled(other, 1.5)) > 0)
