"""Finds the 1st Edition stamp where the set's owner once pointed to it."""

import base64
from dataclasses import dataclass, replace
from enum import StrEnum

import cv2
import numpy as np
from numpy.typing import NDArray

from recognition.types import CARD_SIZE_PX, Image, Point, UnreadableError

# Lengths are in pixels of a card of CARD_SIZE_PX, which has 5 to a millimetre.
_REACH_PX = 45  # from the tap; print that runs further than this is the card's layout, not the stamp
_TAP_SLACK_PX = 10
_CUT_SLACK_PX = 8  # cards are cut, and corners found, about this far off
_INK_CONTRAST = 30  # levels of grey between a stamp and its background
_INK_SHARES = (0.55, 0.35, 0.75)  # of the contrast at the tap; tried in turn, for thin rings and busy backgrounds
_MIN_STAMP_PX, _MAX_STAMP_PX = 11, 75
_MIN_SEEN_PX = 15  # camera pixels across the stamp; simulated stamps with fewer look like any other dot
_PRESENT_ABOVE = 0.7  # correlation; simulated bare cards stay well under it
_PART_ABOVE = 0.4  # for each half of the stamp, so that a line of the layout cannot match for the whole
_ABSENT_BELOW, _TAPPED_BELOW = 0.5, 0.6  # the smaller tapped part matches more by chance
_TAPPED_PX = 15  # radius
_DARK_BELOW = 50  # levels; black ink cannot be seen on less
_SHARP_ABOVE = 0.5  # see `_sharpness`; simulated sharp cards gave 0.6 and up, blurred ones at most 0.41
_NAIL_PX, _WIDEST_FINGER_PX = 35, 200  # a colour that lines more of the card's edge is the card's own
_SAME_COLOUR = 30  # levels; the shading across a finger
_ENLARGED_PX = 240


class Stamp(StrEnum):
    PRESENT = "present"
    ABSENT = "absent"
    UNSURE = "unsure"


class StampReason(StrEnum):
    MATCHES = "matches"
    BARE = "bare"
    TOO_SMALL = "too_small"
    BLURRED = "blurred"
    GLARE = "glare"
    TOO_DARK = "too_dark"
    COVERED = "covered"
    UNCLEAR = "unclear"


_SENTENCES = {
    StampReason.MATCHES: "It has the 1st Edition stamp.",
    StampReason.BARE: "It has no 1st Edition stamp.",
    StampReason.TOO_SMALL: "The stamp is too small to see from here. Hold the card closer.",
    StampReason.BLURRED: "The picture is too blurry to show the stamp. Hold the card still.",
    StampReason.GLARE: "Light is shining on the stamp's place. Tip the card a little.",
    StampReason.TOO_DARK: "The stamp's place is too dark to see. Turn on a lamp.",
    StampReason.COVERED: "Something may be covering the stamp's place. Hold the card by its other side.",
    StampReason.UNCLEAR: "I can't tell if that is the stamp. Hold the card closer, or look for yourselves.",
}


@dataclass(frozen=True)
class StampPlace:
    """`StampPlace(**json.loads(json.dumps(asdict(place))))` gives it back."""

    left: int  # on a card of CARD_SIZE_PX
    top: int
    tap_x: int
    tap_y: int
    patch: str  # a PNG in base64: the stamp in grey, and 0 around it
    version: int = 1


@dataclass(frozen=True, eq=False)
class StampReading:
    stamp: Stamp
    reason: StampReason
    patch: Image  # the stamp's place, enlarged


def explain_stamp(reading: StampReading) -> str:
    return _SENTENCES[reading.reason]


def point_to_stamp(card_picture: Image, point: Point) -> StampPlace:
    """Learns the stamp at `point`, in fractions of the upright card. UnreadableError if there is no mark there."""
    if not all(0 <= each <= 1 for each in point):
        raise UnreadableError("That spot is not on the card. Tap the middle of the stamp.")
    grey = _grey(_standard(card_picture))
    x, y = (round(fraction * (side - 1)) for fraction, side in zip(point, CARD_SIZE_PX, strict=True))
    around = np.pad(grey, _REACH_PX, mode="edge")[y : y + 2 * _REACH_PX + 1, x : x + 2 * _REACH_PX + 1]
    marks = (_mark_in_middle(around, share) for share in _INK_SHARES)
    shape = next((mark for mark in marks if mark is not None), None)
    if shape is None:
        raise UnreadableError("No stamp stands out there. Tap its middle, on a card with a calm background.")
    left, top, width, height = cv2.boundingRect(shape)
    patch = (np.maximum(around, 1) * shape)[top : top + height, left : left + width]
    packed = base64.b64encode(cv2.imencode(".png", patch)[1].tobytes()).decode()
    return StampPlace(x - _REACH_PX + left, y - _REACH_PX + top, x, y, packed)


def read_stamp(card_picture: Image, width_px: float, place: StampPlace) -> StampReading:
    """`card_picture` is flat and upright, and `width_px` is how wide the card was in the camera's picture."""
    patch = np.asarray(cv2.imdecode(np.frombuffer(base64.b64decode(place.patch), np.uint8), 0), np.uint8)
    reason = _look(_standard(card_picture), min(width_px, card_picture.shape[1]), place, patch)
    stamp = {StampReason.MATCHES: Stamp.PRESENT, StampReason.BARE: Stamp.ABSENT}.get(reason, Stamp.UNSURE)
    scale = card_picture.shape[1] / CARD_SIZE_PX[0]
    middle = (
        (place.left + patch.shape[1] / 2) * scale,
        (place.top + patch.shape[0] / 2) / CARD_SIZE_PX[1] * len(card_picture),
    )
    side = max(1, round(1.8 * max(patch.shape) * scale))
    enlarged = cv2.resize(
        cv2.getRectSubPix(card_picture, (side, side), middle), (_ENLARGED_PX,) * 2, interpolation=cv2.INTER_CUBIC
    )
    return StampReading(stamp, reason, np.asarray(enlarged, np.uint8))


def _look(card: Image, width_px: float, place: StampPlace, patch: Image) -> StampReason:
    if min(patch.shape) * width_px / CARD_SIZE_PX[0] < _MIN_SEEN_PX:
        return StampReason.TOO_SMALL
    grey = _grey(card)
    whole, worst_part = _match(_cut(grey, place, patch, _CUT_SLACK_PX), patch, width_px)
    if whole > _PRESENT_ABOVE and worst_part > _PART_ABOVE:
        return StampReason.MATCHES
    spot, brightest = _cut(grey, place, patch, 0), np.quantile(grey, 0.995)
    # Bright paper has dark print beside it. Glare that can hide the stamp has washed that out too.
    washed_out = np.quantile(_cut(grey, place, patch, 2 * _CUT_SLACK_PX), 0.02) > 0.55 * brightest
    if washed_out and (spot > 0.92 * brightest).mean() > 0.25:
        return StampReason.GLARE
    if np.median(spot) < _DARK_BELOW:
        return StampReason.TOO_DARK
    if _is_covered(card, place, patch):
        return StampReason.COVERED
    if _sharpness(grey) < _SHARP_ABOVE:
        return StampReason.BLURRED
    # The learned patch may have taken in some of its own card's picture, so the tapped part must be missing too.
    tapped = patch * (_distance_from(place.tap_x - place.left, place.tap_y - place.top, patch) <= _TAPPED_PX)
    alone, _ = _match(_cut(grey, place, patch, _CUT_SLACK_PX), tapped, width_px)
    return StampReason.BARE if whole < _ABSENT_BELOW and alone < _TAPPED_BELOW else StampReason.UNCLEAR


def _distance_from(x: int, y: int, picture: Image) -> NDArray[np.float64]:
    rows, columns = np.indices(picture.shape)
    return np.asarray(np.hypot(rows - y, columns - x), np.float64)


def _standard(card: Image) -> Image:
    return np.asarray(cv2.resize(card, CARD_SIZE_PX, interpolation=cv2.INTER_AREA), np.uint8)


def _grey(card: Image) -> Image:
    return np.asarray(cv2.cvtColor(card, cv2.COLOR_BGR2GRAY), np.uint8)


def _disc(width: int) -> Image:
    return np.asarray(cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (width, width)), np.uint8)


def _cut(picture: Image, place: StampPlace, patch: Image, margin: int) -> Image:
    size = (patch.shape[1] + 2 * margin, patch.shape[0] + 2 * margin)
    middle = (place.left + (patch.shape[1] - 1) / 2, place.top + (patch.shape[0] - 1) / 2)
    return np.asarray(cv2.getRectSubPix(picture, size, middle), np.uint8)


def _mark_in_middle(around: Image, ink_share: float) -> Image | None:
    """1 on the mark nearest the middle, dark or light, with whatever lies close beside it."""
    near_tap = _distance_from(_REACH_PX, _REACH_PX, around) <= _TAP_SLACK_PX
    best, most_ink = None, 0.0
    for picture in (around, 255 - around):
        depth = cv2.morphologyEx(picture, cv2.MORPH_BLACKHAT, _disc(_REACH_PX))
        ink = np.asarray(depth > max(_INK_CONTRAST, ink_share * depth[near_tap].max()), np.uint8)
        _, marks = cv2.connectedComponents(ink)
        ink[np.isin(marks, np.concatenate([marks[0], marks[-1], marks[:, 0], marks[:, -1]]))] = 0
        _, groups = cv2.connectedComponents(cv2.dilate(ink, _disc(5)))
        tapped = groups[near_tap & (ink > 0)]
        if not tapped.size:
            continue
        mark = (groups == np.bincount(tapped).argmax()) & (ink > 0)
        outline = cv2.convexHull(cv2.findNonZero(mark.astype(np.uint8)))
        sides = cv2.boundingRect(outline)[2:]
        if min(sides) >= _MIN_STAMP_PX and max(sides) <= _MAX_STAMP_PX and depth[mark].sum() > most_ink:
            most_ink = depth[mark].sum()
            best = np.asarray(cv2.dilate(cv2.fillConvexPoly(np.zeros_like(ink), outline, 1), _disc(3)), np.uint8)
    return best


def _match(around: Image, patch: Image, width_px: float) -> tuple[float, float]:
    """The best correlation with the stamp, and that of its worst half there."""
    shape = (patch > 0).astype(np.float32)
    softness = max(0.8, 0.7 * CARD_SIZE_PX[0] / width_px)
    stamp = cv2.GaussianBlur(patch.astype(np.float32), (0, 0), softness) / (
        cv2.GaussianBlur(shape, (0, 0), softness) + 1e-6
    )
    seen = cv2.GaussianBlur(around.astype(np.float32), (0, 0), 0.6)
    scores = np.nan_to_num(cv2.matchTemplate(seen, stamp, cv2.TM_CCOEFF_NORMED, mask=shape), posinf=0, neginf=0)
    y, x = np.unravel_index(np.argmax(scores), scores.shape)
    seen = seen[y : y + patch.shape[0], x : x + patch.shape[1]]
    rows, columns = np.indices(patch.shape) / np.array(patch.shape)[:, None, None]
    core = cv2.erode(shape, _disc(7), borderValue=0) > 0  # the stamp's own lettering, which a plain dot lacks
    parts = (shape > 0) & np.array([shape > 0, rows < 0.5, rows >= 0.5, columns < 0.5, columns >= 0.5, core])
    whole, *others = (_correlation(seen[part], stamp[part]) for part in parts if part.any())
    return whole, min(others)


def _correlation(seen: NDArray[np.generic], wanted: NDArray[np.generic]) -> float:
    covariance = np.cov(seen.astype(float), wanted.astype(float))
    return float(covariance[0, 1] / np.sqrt((covariance[0, 0] + 2) * (covariance[1, 1] + 2)))


def _is_covered(card: Image, place: StampPlace, patch: Image) -> bool:
    """Whether a finger-wide patch of one colour, or of skin, joins the stamp's place to the card's edge."""
    smooth = np.asarray(cv2.medianBlur(card, 5), np.uint8)
    hue, saturation, _ = cv2.split(cv2.cvtColor(smooth, cv2.COLOR_BGR2HSV))
    skin = ((hue < 20) | (hue > 168)) & (saturation > 20) & (saturation < 200)
    spot = np.s_[max(place.top, 0) : place.top + patch.shape[0], max(place.left, 0) : place.left + patch.shape[1]]
    if any(shape[spot].mean() > 0.2 and _edge_contact_px(shape) > 10 for shape in _solid_shapes(skin)):
        return True
    # The spot itself may show only a nail, so the colours beside it are tried too.
    for across, down in ((0, 0), (-1, 0), (1, 0), (0, -1), (0, 1)):
        beside = replace(place, left=place.left + across * _NAIL_PX, top=place.top + down * _NAIL_PX)
        colour = np.median(_cut(smooth, beside, patch, 0), axis=(0, 1))
        for shape in _solid_shapes(np.abs(smooth - colour).max(axis=2) < _SAME_COLOUR):
            if 10 < _edge_contact_px(shape) < _WIDEST_FINGER_PX:
                with_nail = cv2.morphologyEx(shape, cv2.MORPH_CLOSE, np.ones((2 * _NAIL_PX, 2 * _NAIL_PX), np.uint8))
                if with_nail[spot].mean() > 0.2:
                    return True
    return False


def _solid_shapes(region: NDArray[np.bool_]) -> list[Image]:
    count, labels = cv2.connectedComponents(cv2.morphologyEx(region.astype(np.uint8), cv2.MORPH_OPEN, _disc(7)))
    return [np.asarray(labels == label, np.uint8) for label in range(1, count)]


def _edge_contact_px(shape: Image) -> int:
    return int(np.concatenate([shape[4], shape[-5], shape[:, 4], shape[:, -5]]).sum())


def _sharpness(grey: Image) -> float:
    """How much steeper the card's strongest edges are than they would be with more blur, in its worst direction."""
    sharp = cv2.GaussianBlur(grey.astype(np.float32), (0, 0), 0.7)[10:-10, 10:-10]
    soft = cv2.GaussianBlur(sharp, (0, 0), 2.5)

    def steepness(picture: cv2.typing.MatLike, step: tuple[int, int]) -> float:
        return float(np.quantile(np.abs(picture - np.roll(picture, step, (0, 1)))[1:-1, 1:-1], 0.99))

    return min(steepness(sharp, step) / (steepness(soft, step) + 0.5) - 1 for step in ((0, 1), (1, 0), (1, 1), (1, -1)))
