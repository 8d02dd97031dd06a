"""Where on the table a search for cards is worth its cost."""

from dataclasses import dataclass

import cv2
import numpy as np

from recognition.geometry import Quad, area, as_corners, as_quad, contains
from recognition.tracking.motion import Motion
from recognition.tracking.thumbnail import Mask, Thumbnail, as_mask, blobs, filled, grown, share
from recognition.types import Box, Corners, Image

_MIN_PLACE_PX = 20  # of the thumbnail: a marker on a card as pale as the table
_UNSEARCHED_SHARE = 0.08
_MOVING_SHARE = 0.1  # of a place and its rim; a hand that is leaving gives more, and one that fidgets less
_PRINT_EDGE = 24  # levels; the inside of a hand or a sleeve is smoother than this
_MIN_PRINT_PX = 12
_ARM_REST_S = 0.4  # a hand that has laid a card has mostly gone by then, and the search is cheaper without it
_MARGIN = 0.14  # of a card's length
_FILLED = 0.3  # of a box
_TILE_OVERLAP = 0.25  # of the frame's shorter side
_CARD_FILL, _CARD_ASPECTS = 0.88, (1.2, 1.65)  # of the least rectangle round a place
_CARD_WIDTHS_PX = (10, 110)


@dataclass(frozen=True, eq=False)
class Place:
    """Something new that lies still, in pixels of the thumbnail."""

    outline: np.ndarray
    mask: Mask
    quad: Quad  # upright, with room for the parts of a card that match the table


def places_to_search(
    busy: Mask, motion: Motion, unsearched: Mask, now: Thumbnail, card_px: float | None
) -> list[Place]:
    places, moving = [], motion.within()
    for outline in blobs(busy & ~moving, _MIN_PLACE_PX) if (busy & unsearched).any() else []:
        mask = filled(outline, now.size)
        reach = grown(mask, 2)
        if share(unsearched, mask) < _UNSEARCHED_SHARE or share(moving, reach) > _MOVING_SHARE:
            continue
        x, y, width, height = cv2.boundingRect(outline)
        with_arm = min(x, y) == 0 or x + width == now.size[0] or y + height == now.size[1]
        if with_arm and share(motion.within(_ARM_REST_S), reach) > _MOVING_SHARE:
            continue
        printed = as_mask(now.edges > _PRINT_EDGE) & ~grown(~mask, 1)
        if cv2.countNonZero(printed) >= _MIN_PRINT_PX:
            size, length = np.array([width, height]), 1.4 * (card_px or 0)
            margin = max(3, _MARGIN * length or 2 * _MARGIN * size.max())
            room = np.maximum(margin, length - size) if size.prod() < 0.7 * length**2 else margin
            (left, top), (right, bottom) = np.array([x, y]) - room, np.array([x, y]) + size + room
            places.append(Place(outline, reach, as_quad([(left, top), (right, top), (right, bottom), (left, bottom)])))
    return places


def is_filled_by(box: Box, cards: list[Corners]) -> bool:
    """Whether it is the box of one of these cards, with no room for anything else."""
    x, y, width, height = box
    return any(contains(each, (x + width / 2, y + height / 2)) and area(each) > _FILLED * _area(box) for each in cards)


def card_shaped(place: Place, to_frame: np.ndarray, card_px: float | None) -> Corners | None:
    """Its corners in the frame if it has a card's shape, so that a card whose edges are too faint to trace counts."""
    rectangle = cv2.minAreaRect(place.outline)
    short, long = sorted(rectangle[1])
    least, most = (0.75 * card_px, 1.35 * card_px) if card_px else _CARD_WIDTHS_PX
    fits = least <= short <= most and _CARD_ASPECTS[0] < long / short < _CARD_ASPECTS[1]
    if not fits or cv2.contourArea(place.outline) < _CARD_FILL * short * long:
        return None
    quad = np.roll(cv2.boxPoints(rectangle), -int(rectangle[1][0] < rectangle[1][1]), axis=0)
    return as_corners(cv2.transform(quad[None], to_frame)[0])


def tiles(image: Image, across: int) -> list[Box]:
    """The frame in so many boxes each way, which overlap by a small card's length."""
    height, width = image.shape[:2]
    overlap = round(_TILE_OVERLAP * min(width, height))
    wide, high = (-(-(side + (across - 1) * overlap) // across) for side in (width, height))
    return [(x * (wide - overlap), y * (high - overlap), wide, high) for x in range(across) for y in range(across)]


def join_boxes(boxes: list[Box]) -> list[Box]:
    """Joins those that are cheaper to search together."""
    joined: list[Box] = []
    for box in sorted(boxes, key=_area, reverse=True):
        for index, other in enumerate(joined):
            left, top = min(box[0], other[0]), min(box[1], other[1])
            right, bottom = max(box[0] + box[2], other[0] + other[2]), max(box[1] + box[3], other[1] + other[3])
            both = (left, top, right - left, bottom - top)
            if _area(both) < _area(box) + _area(other):
                joined[index] = both
                break
        else:
            joined.append(box)
    return joined


def _area(box: Box) -> int:
    return box[2] * box[3]
