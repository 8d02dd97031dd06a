"""Four-cornered shapes in a picture."""

from collections.abc import Sequence

import cv2
import numpy as np
from numpy.typing import NDArray

from recognition.types import CARD_SIZE_PX, Box, Corners, Image, Point

Quad = NDArray[np.float32]  # Corners as a 4×2 array
AnyQuad = Corners | Quad | Sequence[Point]


def as_quad(corners: AnyQuad) -> Quad:
    return np.asarray(corners, np.float32).reshape(4, 2)


def as_corners(quad: AnyQuad) -> Corners:
    a, b, c, d = ((float(x), float(y)) for x, y in quad)
    return a, b, c, d


def rectangle(size: tuple[int, int]) -> Quad:
    """The outer edge of a picture of this width and height, whose pixels have their centres at whole numbers."""
    width, height = size
    return np.array([[0, 0], [width, 0], [width, height], [0, height]], np.float32) - 0.5


def centre(corners: AnyQuad) -> Point:
    x, y = as_quad(corners).mean(axis=0)
    return float(x), float(y)


def sides_px(corners: AnyQuad) -> NDArray[np.float32]:
    """The lengths of the top, right, bottom and left."""
    quad = as_quad(corners)
    steps = quad[[1, 2, 3, 0]] - quad
    return np.asarray(np.hypot(steps[:, 0], steps[:, 1]), np.float32)


def width_px(corners: AnyQuad) -> float:
    top, _, bottom, _ = sides_px(corners)
    return float(top + bottom) / 2


def area(corners: AnyQuad) -> float:
    return cv2.contourArea(as_quad(corners))


def shared_area(first: AnyQuad, second: AnyQuad) -> float:
    return max(0.0, cv2.intersectConvexConvex(as_quad(first), as_quad(second))[0])


def overlap(first: AnyQuad, second: AnyQuad) -> float:
    """Intersection over union, from 0 to 1."""
    shared = shared_area(first, second)
    return shared / max(area(first) + area(second) - shared, 1e-6)


def share_inside(inner: AnyQuad, outer: AnyQuad) -> float:
    return shared_area(inner, outer) / max(area(inner), 1e-6)


def contains(corners: AnyQuad, point: Point) -> bool:
    return cv2.pointPolygonTest(as_quad(corners), point, False) >= 0


def bounding_box(corners: AnyQuad, margin: float = 0.0) -> Box:
    """`margin` is a share of the card's width. The box may reach outside the picture."""
    quad, room = as_quad(corners), margin * width_px(corners)
    (left, top), (right, bottom) = np.floor(quad.min(axis=0) - room), np.ceil(quad.max(axis=0) + room)
    return int(left), int(top), int(right - left) + 1, int(bottom - top) + 1


def clip_box(box: Box, image: Image) -> Box:
    x, y, width, height = (int(each) for each in box)
    left, top = min(max(x, 0), image.shape[1]), min(max(y, 0), image.shape[0])
    return left, top, max(0, min(x + width, image.shape[1]) - left), max(0, min(y + height, image.shape[0]) - top)


def flatten(image: Image, corners: AnyQuad, size: tuple[int, int] = CARD_SIZE_PX) -> Image:
    """The card as if scanned, with the first corner at the top left."""
    quad = as_quad(corners)
    # Warping samples single pixels, so a card that is much larger than `size` is averaged down first.
    shrink = int(width_px(quad) / size[0] + 0.3)
    x, y, width, height = clip_box(bounding_box(quad, 0.02), image)
    if shrink > 1 and min(width, height) >= shrink:
        part = image[y : y + height // shrink * shrink, x : x + width // shrink * shrink]
        image = np.asarray(
            cv2.resize(part, (width // shrink, height // shrink), interpolation=cv2.INTER_AREA), np.uint8
        )
        quad = as_quad((quad - (x, y) + 0.5) / shrink - 0.5)
    mapping = cv2.getPerspectiveTransform(rectangle(size), quad)
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    return np.asarray(cv2.warpPerspective(image, mapping, size, flags=flags, borderMode=cv2.BORDER_REPLICATE), np.uint8)


def scaled(corners: AnyQuad, factor: float) -> Quad:
    """Larger or smaller about its centre."""
    quad = as_quad(corners)
    return as_quad(quad.mean(axis=0) * (1 - factor) + quad * factor)
