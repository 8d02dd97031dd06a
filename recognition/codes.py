"""Printed codes: ArUco markers, QR codes and bar codes."""

import sys
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np

from recognition.appearance import grey
from recognition.geometry import (
    Quad,
    as_corners,
    as_quad,
    centre,
    clip_box,
    contains,
    flatten,
    rectangle,
    scaled,
    sides_px,
    width_px,
)
from recognition.types import Box, Code, Corners, Image

_DICTIONARY = cv2.aruco.getPredefinedDictionary(cv2.aruco.DICT_5X5_1000)
_MAX_SIDE_PX = 2000  # a larger photo is read at this size
_MIN_MARKER_PX = 13  # under two pixels a cell, nothing reads
_MIN_CELL_MARGIN = 0.16  # of the marker's contrast, between its darkest white cell and its lightest black one


@dataclass(frozen=True)
class SeenCode:
    code: Code
    corners: Corners  # a marker's start at its own top left


@cache
def zbar_problem() -> str | None:
    """Why QR and bar codes cannot be read, with the cure; None when they can."""
    try:
        import pyzbar.pyzbar  # noqa: F401
    except (ImportError, OSError):
        cure = {"darwin": "brew install zbar", "win32": "winget install Microsoft.VCRedist.2013.x64"}
        line = cure.get(sys.platform, "sudo apt install libzbar0")
        return f"QR and bar codes need the zbar library; markers and pictures work without it. To install it: {line}"
    return None


def read_codes(
    image: Image, within: Sequence[Box] | None = None, *, markers: bool = True, texts: bool = True
) -> list[SeenCode]:
    """Every code in the picture or in these boxes of it, bound to a card or not. Markers cost far less than texts."""
    codes: list[SeenCode] = []
    for box in [(0, 0, image.shape[1], image.shape[0])] if within is None else within:
        x, y, width, height = clip_box(box, image)
        if min(width, height) < _MIN_MARKER_PX:
            continue
        shades = grey(image[y : y + height, x : x + width])
        scale = min(1.0, max(_MAX_SIDE_PX / max(width, height), _MIN_MARKER_PX / min(width, height)))
        if scale < 1:
            shades = np.asarray(cv2.resize(shades, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA), np.uint8)
        for each in (_markers(shades) if markers else []) + (_texts(shades) if texts else []):
            corners = as_corners(as_quad(each.corners) / scale + (x, y))
            if not any(other.code == each.code and contains(other.corners, centre(corners)) for other in codes):
                codes.append(SeenCode(each.code, corners))
    return codes


def read_closely(image: Image, card: Quad) -> list[SeenCode]:
    """One card's QR and bar codes, straightened and sharpened: they may be too small to read as they lie."""
    frame = scaled(card, 1.1)
    width = int(np.clip(2.2 * width_px(frame), 200, 700))
    size = width, round(1.4 * width)
    shades = grey(flatten(image, frame, size))
    sharp = np.asarray(cv2.addWeighted(shades, 2.5, cv2.GaussianBlur(shades, (0, 0), 2.2), -1.5, 0), np.uint8)
    back = cv2.getPerspectiveTransform(rectangle(size), frame)
    return [
        SeenCode(each.code, as_corners(as_quad(cv2.perspectiveTransform(as_quad(each.corners)[None], back))))
        for each in _texts(sharp)
    ]


def _markers(shades: Image) -> list[SeenCode]:
    settings = cv2.aruco.DetectorParameters()
    settings.minMarkerPerimeterRate = 4 * _MIN_MARKER_PX / max(shades.shape)
    settings.adaptiveThreshWinSizeMin, settings.adaptiveThreshWinSizeMax, settings.adaptiveThreshWinSizeStep = 7, 23, 16
    settings.polygonalApproxAccuracyRate = 0.05
    settings.minMarkerDistanceRate = 0.05  # or a card's edge close round a marker hides it
    settings.perspectiveRemovePixelPerCell, settings.perspectiveRemoveIgnoredMarginPerCell = 5, 0.2
    quads, ids, _ = cv2.aruco.ArucoDetector(_DICTIONARY, settings).detectMarkers(shades)
    found = [SeenCode(int(code), as_corners(as_quad(quad))) for quad, code in zip(quads, np.ravel(ids), strict=False)]
    return [marker for marker in found if _is_crisp(shades, marker)]


def _is_crisp(shades: Image, marker: SeenCode) -> bool:
    """Whether every cell is plainly the shade that the id needs. Card art that happens to decode is not."""
    sides = sides_px(marker.corners)
    if sides.min() < 0.4 * sides.max():
        return False
    cells = flatten(shades, marker.corners, (35, 35)).reshape(7, 5, 7, 5)[:, 1:4, :, 1:4].mean(axis=(1, 3))
    white = _DICTIONARY.generateImageMarker(int(marker.code), 7) > 0
    contrast = cells[white].mean() - cells[~white].mean()
    return bool(cells[white].min() - cells[~white].max() > _MIN_CELL_MARGIN * contrast > 0)


def _texts(shades: Image) -> list[SeenCode]:
    if zbar_problem():
        return []
    from pyzbar.pyzbar import ZBarSymbol, decode

    # Kinds with a check digit or a strict frame. The others are read into wood grain and small print.
    kinds = [ZBarSymbol[name] for name in ("QRCODE", "EAN13", "EAN8", "CODE128", "CODE39", "CODE93")]
    codes = []
    for symbol in decode(shades, kinds):
        points = np.array(symbol.polygon, np.float32)
        if symbol.data and len(points):
            middle, (width, height), angle = cv2.minAreaRect(points)
            box = cv2.boxPoints((middle, (max(width, 4), max(height, 4)), angle))
            quad = as_quad(points if symbol.type == "QRCODE" and len(points) == 4 else box)
            clockwise = quad if cv2.contourArea(quad, oriented=True) > 0 else quad[::-1]
            codes.append(SeenCode(symbol.data.decode(errors="replace"), as_corners(clockwise)))
    return codes
