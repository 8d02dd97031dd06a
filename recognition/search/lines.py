"""The straight edges of a picture. OpenCV's segment detector takes four times as long, and is blind to colour."""

from collections.abc import Sequence

import cv2
import numpy as np
from numpy.typing import NDArray

from recognition.appearance import Floats
from recognition.geometry import Quad
from recognition.index import Ints
from recognition.types import Image

_Doubles = NDArray[np.float64]

_CANNY_LEVELS = (16, 34)  # low enough for a black border on a dark mat
_SECTOR_DEG = 36  # an edge's pixels face the same way within this
_MIN_PIECE_PX = 8
_MAX_WOBBLE_PX = 0.8  # root mean square, off the straight line
_MAX_PIECES = 600
_BOLD_STEP = 220  # in Sobel's units over three channels: some 40 levels


def find_lines(image: Image, most: int, ignore: Sequence[Quad]) -> tuple[Floats, Floats, Floats]:
    """Middles, unit directions and lengths, with the pieces of a broken edge joined. The boldest come first."""
    x, y, steps, pieces = _pieces(image, ignore)
    counts, middles, directions, lengths, wobbles = _fit(x, y, pieces)
    straight = np.flatnonzero((lengths >= _MIN_PIECE_PX) & (wobbles < _MAX_WOBBLE_PX + 0.003 * lengths))
    # A small card's sides are shorter than a table's grain, but bolder.
    merits = np.sqrt(lengths) * np.bincount(pieces, np.minimum(steps, _BOLD_STEP)) / np.maximum(counts, 1)
    best = straight[np.argsort(-merits[straight])[:_MAX_PIECES]]
    if not len(best):
        return middles[best], directions[best], lengths[best]
    leaders = _leaders(middles[best], directions[best], lengths[best])
    line_of = np.full(len(counts), most)
    line_of[best] = np.unique(leaders, return_inverse=True)[1]
    kept = line_of[pieces] < most
    return _fit(x[kept], y[kept], line_of[pieces][kept])[1:4]


def _pieces(image: Image, ignore: Sequence[Quad]) -> tuple[_Doubles, _Doubles, Floats, Ints]:
    """Edge pixels, their contrast and the number of their run. Each comes twice, as sectors are cut in two ways."""
    smooth = cv2.GaussianBlur(image, (3, 3), 0.8)
    across, down = cv2.Sobel(smooth, cv2.CV_16S, 1, 0), cv2.Sobel(smooth, cv2.CV_16S, 0, 1)
    edges = cv2.Canny(across, down, *_CANNY_LEVELS, L2gradient=True)
    for quad in ignore:
        cv2.fillConvexPoly(edges, quad.round().astype(np.int32), 0)
    at = np.flatnonzero(edges > 0)
    dx, dy = (each.reshape(-1, 3).take(at, axis=0).astype(np.float32) for each in (across, down))
    ones = np.ones(3, np.float32)
    facing = np.degrees(np.arctan2(2 * (dx * dy) @ ones, (dx * dx - dy * dy) @ ones)) / 2 + 180
    members, pieces, numbered = [], [], 0
    for shift in (0.25, 0.75):
        sectors = np.zeros(edges.shape, np.uint8)
        sectors.ravel()[at] = (facing / _SECTOR_DEG + shift).astype(np.uint8) % (180 // _SECTOR_DEG) + 1
        sectors[cv2.dilate(sectors, np.ones((3, 3), np.uint8)) != sectors] = 0  # parts runs that touch
        count, labels = cv2.connectedComponents(sectors, ltype=cv2.CV_32S)
        label = labels.ravel()[at].astype(np.intp)
        long = (label > 0) & (np.bincount(label, minlength=1)[label] >= _MIN_PIECE_PX - 1)
        members.append(np.flatnonzero(long))
        pieces.append(label[long] + numbered)
        numbered += count
    kept = np.concatenate(members)
    y, x = np.divmod(at[kept], edges.shape[1])
    return (
        x.astype(float),
        y.astype(float),
        np.sqrt((dx * dx + dy * dy) @ ones)[kept],
        np.concatenate(pieces).astype(np.intp),
    )


def _fit(x: _Doubles, y: _Doubles, groups: Ints) -> tuple[Ints, Floats, Floats, Floats, Floats]:
    """For each group of pixels its count, and its line's middle, direction, length and wobble."""
    counts = np.bincount(groups)
    mean_x, mean_y, xx, xy, yy = (
        np.bincount(groups, each) / np.maximum(counts, 1) for each in (x, y, x * x, x * y, y * y)
    )
    xx, xy, yy = xx - mean_x**2, xy - mean_x * mean_y, yy - mean_y**2
    angle, lean = np.arctan2(2 * xy, xx - yy) / 2, np.hypot(xx - yy, 2 * xy)
    return (
        counts,
        np.column_stack([mean_x, mean_y]).astype(np.float32),
        np.column_stack([np.cos(angle), np.sin(angle)]).astype(np.float32),
        np.sqrt(6 * np.abs(xx + yy + lean)).astype(np.float32),
        np.sqrt(np.abs(xx + yy - lean) / 2).astype(np.float32),
    )


def _leaders(middles: Floats, directions: Floats, lengths: Floats) -> Ints:
    """For each piece, the boldest one that it continues."""
    # As bytes, directions wrap round at half a turn, and a table of all pairs is small.
    angles = (np.arctan2(directions[:, 1], directions[:, 0]) * 256 / np.pi).round().astype(np.int16).astype(np.uint8)
    piece, leader = np.divmod(np.flatnonzero(angles[:, None] + np.uint8(11) - angles <= 22), len(middles))
    piece, leader = piece[leader <= piece], leader[leader <= piece]
    place, way = (each[:, 0] + 1j * each[:, 1] for each in (middles, directions))
    offset, turn = (place[piece] - place[leader]) * way[leader].conj(), way[piece] * way[leader].conj()
    aside, along = np.abs(offset.imag) + np.abs(turn.imag) * lengths[piece] / 4, np.abs(offset.real)
    joins = (aside < 0.8 + 0.012 * along) & (along < 1.3 * (lengths[piece] + lengths[leader]))
    leaders = np.arange(len(middles))
    np.minimum.at(leaders, piece[joins], leader[joins])
    return leaders[leaders[leaders]]
