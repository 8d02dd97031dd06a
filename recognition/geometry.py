"""Four-cornered shapes in a picture."""

import math
from collections.abc import Sequence

import cv2
import numpy as np
from numpy.typing import ArrayLike, NDArray

from recognition.types import CARD_SIZE_PX, Box, Corners, Image, Point

Quad = NDArray[np.float32]  # Corners as a 4×2 array
AnyQuad = Corners | Quad | Sequence[Point]

_MIN_WIDTH_PX = 36


def as_quad(corners: ArrayLike) -> Quad:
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
    a, b, c, d = as_quad(corners).tolist()
    return (math.dist(a, b) + math.dist(c, d)) / 2


def area(corners: AnyQuad) -> float:
    return cv2.contourArea(as_quad(corners))


def shared_area(first: AnyQuad, second: AnyQuad) -> float:
    """Of two convex shapes. OpenCV's own gives nothing for some that have a side in common, as ours often do."""
    (xs, ys), (other_xs, other_ys) = as_quad(first).T.tolist(), as_quad(second).T.tolist()
    if min(xs) > max(other_xs) or min(other_xs) > max(xs) or min(ys) > max(other_ys) or min(other_ys) > max(ys):
        return 0.0
    shape, window = list(map(complex, xs, ys)), list(map(complex, other_xs, other_ys))
    window = window if _signed_area(window) > 0 else window[::-1]
    for start, end in zip(window, window[1:] + window[:1], strict=True):
        depths = [((end - start).conjugate() * (point - start)).imag for point in shape]
        if max(depths) <= 0:
            return 0.0
        if min(depths) >= 0:
            continue
        clipped = []
        for here, (point, depth) in enumerate(zip(shape, depths, strict=True)):
            if (depths[here - 1] > 0) != (depth > 0):
                clipped.append(point + (shape[here - 1] - point) * depth / (depth - depths[here - 1]))
            if depth > 0:
                clipped.append(point)
        shape = clipped
    return abs(_signed_area(shape))


def _signed_area(points: list[complex]) -> float:
    return sum((points[here - 1].conjugate() * point).imag for here, point in enumerate(points)) / 2


def overlap(first: AnyQuad, second: AnyQuad) -> float:
    """Intersection over union, from 0 to 1."""
    shared = shared_area(first, second)
    return shared and shared / max(area(first) + area(second) - shared, 1e-6)


def share_inside(inner: AnyQuad, outer: AnyQuad) -> float:
    return shared_area(inner, outer) / max(area(inner), 1e-6)


def contains(corners: AnyQuad, point: Point) -> bool:
    return cv2.pointPolygonTest(as_quad(corners), point, False) >= 0


def bounding_box(corners: AnyQuad, margin: float = 0.0) -> Box:
    """`margin` is a share of the card's width. The box may reach outside the picture."""
    (across, down), room = as_quad(corners).T.tolist(), margin * width_px(corners)
    left, top = math.floor(min(across) - room), math.floor(min(down) - room)
    return left, top, math.ceil(max(across) + room) - left + 1, math.ceil(max(down) + room) - top + 1


def clip_box(box: Box, image: Image) -> Box:
    x, y, width, height = (int(each) for each in box)
    left, top = min(max(x, 0), image.shape[1]), min(max(y, 0), image.shape[0])
    return left, top, max(0, min(x + width, image.shape[1]) - left), max(0, min(y + height, image.shape[0]) - top)


def flatten(image: Image, corners: AnyQuad, size: tuple[int, int] = CARD_SIZE_PX) -> Image:
    """The card as if scanned, with the first corner at the top left."""
    quad = as_quad(corners)
    # Warping samples single pixels, so a card that is much larger than `size` is averaged down first.
    while width_px(quad) > 1.7 * size[0]:
        x, y, width, height = clip_box(bounding_box(quad, 0.02), image)
        if min(width, height) < 2:
            break
        image, quad = halved(image[y : y + height, x : x + width]), as_quad((quad - (x, y) - 0.5) / 2)
    mapping = cv2.getPerspectiveTransform(rectangle(size), quad)
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    return np.asarray(cv2.warpPerspective(image, mapping, size, flags=flags, borderMode=cv2.BORDER_REPLICATE), np.uint8)


def halved(image: Image) -> Image:
    """OpenCV averages by exactly two many times as fast as by any other factor."""
    height, width = image.shape[0] // 2, image.shape[1] // 2
    return np.asarray(
        cv2.resize(image[: 2 * height, : 2 * width], (width, height), interpolation=cv2.INTER_AREA), np.uint8
    )


def relative(inner: AnyQuad, outer: AnyQuad, size: tuple[int, int]) -> Quad:
    """Where `inner` lies once `outer` is flattened to `size`."""
    mapping = cv2.getPerspectiveTransform(as_quad(outer), rectangle(size))
    return as_quad(cv2.perspectiveTransform(as_quad(inner)[None], mapping))


def scaled(corners: AnyQuad, factor: float) -> Quad:
    """Larger or smaller about its centre."""
    quad = as_quad(corners)
    return as_quad(quad.mean(axis=0) * (1 - factor) + quad * factor)


def is_plausible(quad: Quad) -> bool:
    """Whether a card could look like this: not mirrored, folded, tiny or stretched past any slant."""
    top, right, bottom, left = sides_px(quad)
    return bool(
        np.isfinite(quad).all()
        and cv2.isContourConvex(quad)
        and cv2.contourArea(quad, oriented=True) > _MIN_WIDTH_PX**2
        and 0.3 < (top + bottom) / (left + right) < 1.9
        and 0.5 < top / bottom < 2
        and 0.5 < left / right < 2
        and area(quad) > 0.7 * (top + bottom) * (left + right) / 4
    )
