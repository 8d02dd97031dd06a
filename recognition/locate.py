"""Which outlines are cards, judged with no reference: not their pictures, their holders or the table's pattern."""

from collections.abc import Sequence
from functools import cached_property

import cv2
import numpy as np

from recognition.appearance import grey
from recognition.geometry import Quad, area, flatten, scaled, share_inside, shared_area, sides_px
from recognition.outlines import Outline
from recognition.types import Image

_CARD_RATIO = 63 / 88
_MIN_QUALITY = 0.86  # whole cards in real photos have 0.95 and up, and 0.9 in the hand on speckled cloth
_MAX_MISSHAPE = 0.2  # log of the ratio of the sides over a card's; a phone and a square coaster have 0.33
_MIN_PRINT = 0.07  # the share of the inside that has detail; a dark screen, a plank or a sheet of paper has none
_MIN_CONTRAST = 0.3  # between the colours inside and outside, from 0 to 1; a patch of the cloth has under 0.2
_INSIDE = np.s_[12:68, 10:50]  # of a patch of 60 × 80 that shows the outline with a margin


class _Candidate:
    def __init__(self, image: Image, outline: Outline) -> None:
        self._image = image
        self.outline, self.quad, self.area = outline, outline.quad, area(outline.quad)
        self.misshape = misshape(outline.quad)
        self.score = outline.quality - 0.6 * self.misshape + 0.1 * float(np.log(self.area))

    @cached_property
    def is_card_like(self) -> bool:
        patch = flatten(self._image, scaled(self.quad, 1.36), (60, 80))
        outside = np.full((80, 60), 255, np.uint8)
        outside[8:72, 6:54] = 0
        inside, around = (
            cv2.normalize(cv2.calcHist([part], [0, 1, 2], mask, [8] * 3, [0, 256] * 3).ravel(), None, 1, 0, cv2.NORM_L1)
            for part, mask in ((patch[_INSIDE], None), (patch, outside))
        )
        printed = print_map(patch)
        busier = printed[_INSIDE].mean() - printed[outside > 0].mean()
        differs = 1 - np.minimum(inside, around).sum() > _MIN_CONTRAST or busier > 0.2
        return bool(differs and printed[_INSIDE][3:-3, 3:-3].mean() > _MIN_PRINT)

    def holds(self, other: "_Candidate") -> bool:
        return other.area < 0.88 * self.area and share_inside(other.quad, self.quad) > 0.93


def choose_cards(image: Image, outlines: Sequence[Outline], taken: Sequence[Quad]) -> list[Quad]:
    """One outline for each card that lies clear of those `taken`."""
    candidates = [_Candidate(image, each) for each in outlines if each.quality > _MIN_QUALITY]
    candidates = sorted((each for each in candidates if each.misshape < _MAX_MISSHAPE), key=lambda each: -each.score)
    cards = list(taken)

    def is_free(candidate: _Candidate) -> bool:
        clear = all(shared_area(candidate.quad, card) < 0.35 * min(candidate.area, area(card)) for card in cards)
        return clear and candidate.is_card_like and not _is_container(image, candidate, candidates)

    for candidate in candidates:
        if is_free(candidate):
            # A card's picture often has a cleaner outline than the card has.
            wholes = (
                each
                for each in candidates
                if 1.5 < each.area / candidate.area < 7 and each.holds(candidate) and each.score > candidate.score - 0.2
            )
            cards.append(next(filter(is_free, wholes), candidate).quad)
    return [card for card in cards[len(taken) :] if not any(_is_scrap(card, other) for other in cards)]


def upright(image: Image, quad: Quad) -> Quad:
    """Turned so that the picture, the half whose colours vary more, is at the top."""
    card = cv2.medianBlur(flatten(image, quad, (40, 56)), 5).astype(np.float32)
    top, bottom = (np.abs(half - np.median(half, axis=(0, 1))).mean() for half in (card[8:25, 5:35], card[31:48, 5:35]))
    return quad if top >= bottom else np.roll(quad, 2, axis=0)


def misshape(quad: Quad) -> float:
    """How far the shape is from a card's, beyond what the slant that it shows would explain."""
    top, right, bottom, left = sides_px(quad).tolist()
    converging = abs(np.log(top / bottom)) + abs(np.log(left / right))
    skew = np.sqrt(max(0.0, 1 - (4 * area(quad) / ((top + bottom) * (left + right))) ** 2))
    off = abs(np.log((top + bottom) / (left + right) / _CARD_RATIO))
    return float(max(0.3 * off, off - 1.5 * converging - 0.4 * skew) + max(0, skew - 0.35) + max(0, converging - 0.3))


def print_map(patch: Image) -> Image:
    """1 where there is detail, in dim light too."""
    shades = grey(patch)
    ripple = cv2.absdiff(cv2.GaussianBlur(shades, (3, 3), 0.6), cv2.blur(shades, (5, 5)))
    return np.asarray(ripple > 2.5 + 0.02 * shades.mean(), np.uint8)


def _is_container(image: Image, outer: _Candidate, candidates: Sequence[_Candidate]) -> bool:
    """A holder, a sheet of paper, a binder's page, or cards side by side that together have a card's shape."""
    inner: list[_Candidate] = []
    for each in candidates:
        if each.misshape < 0.1 and each.outline.overshoots < 3 and outer.holds(each) and each.is_card_like:
            if _only_surrounds(image, outer, each):
                return True
            if each.area < 0.52 * outer.area and all(shared_area(each.quad, o.quad) < 0.05 * each.area for o in inner):
                inner.append(each)
    alike = [each.area / outer.area for each in inner if 0.75 < each.area / inner[0].area < 1.33]
    return sum(alike) > (0.84 if len(alike) == 2 else 0.3) and len(alike) > 1


def _only_surrounds(image: Image, outer: _Candidate, inner: _Candidate) -> bool:
    """Whether the table shows through between the two, or there is only a wide blank."""
    share = inner.area / outer.area
    lengthwise = [each.quad[3] - each.quad[0] for each in (outer, inner)]
    parallel = abs(lengthwise[0] @ lengthwise[1]) > 0.95 * np.prod(np.linalg.norm(lengthwise, axis=1))
    if share > 0.22 and not (parallel and share < 0.8):
        return False
    frame = scaled(outer.quad, 1.2)
    patch = flatten(image, frame, (72, 96))
    mapping = cv2.getPerspectiveTransform(frame, np.array([[0, 0], [72, 0], [72, 96], [0, 96]], np.float32))
    zones = np.zeros((96, 72), np.uint8)
    for zone, quad in enumerate((scaled(outer.quad, 1.06), scaled(outer.quad, 0.96), scaled(inner.quad, 1.05)), 1):
        cv2.fillConvexPoly(zones, cv2.perspectiveTransform(quad[None], mapping).round().astype(np.int32), zone)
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
    return share < 0.12 or (share < 0.5 and shared_area(scaled(quad, 1.6), scaled(other, 1.2)) > 0)
