"""Lays a card over a reference and says, cell by cell, where it agrees, where it is hidden and where it differs."""

from dataclasses import dataclass
from functools import lru_cache

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from recognition.align import size_at, unbent
from recognition.appearance import PICTURE_SIZE_PX, Appearance, Floats, grey, resized
from recognition.geometry import Quad, area, flatten, rectangle
from recognition.types import Image

Mask = NDArray[np.bool_]

GRID = (40, 56)  # cells of 1.6 mm; each is judged with its neighbours, which together are about the size of a digit
_RIM_CELLS = 2  # left out, since a reference cut from a photo has some sleeve or table there
_MIN_DETAIL = 3.0  # squared levels; a cell of a reference with less is blank
_MIN_CORRELATION = 0.62  # at which a cell agrees; cells of unrelated cards seldom pass 0.5
_CLEAR_CORRELATION = 0.9  # which a finger's edge does not reach by chance
_BLUR_REACH_PX = 3
_INNER = np.pad(np.ones((GRID[1] - 2 * _RIM_CELLS, GRID[0] - 2 * _RIM_CELLS), bool), _RIM_CELLS)

_EDGE = np.pad(np.zeros((GRID[1] - 2, GRID[0] - 2), bool), 1, constant_values=True)


@dataclass(frozen=True, eq=False)
class Comparison:
    """All but `seen` and `blur` are on the GRID."""

    width_px: int
    seen: Floats  # the card's detail
    blur: Floats  # the filter that makes the reference's detail look as the camera saw it
    gain: Floats  # the card's contrast over the reference's
    weight: Floats  # from 0 where the reference is blank to 1 where it has print
    correlation: Floats  # with the reference's detail
    agrees: Mask
    hidden: Mask  # by a thumb, another card, glare or the edge of the picture
    mismatch: Floats  # from 0 where the detail is the same to about 1 where it is unrelated
    stain: Floats  # the colour that neither the reference nor the light explains, in levels of the reference

    def share(self, weights: Floats | Mask | float = 1.0) -> float:
        """How much of the reference's print, weighted, was seen as it should be."""
        weighted = self.weight * weights
        return float(weighted[self.agrees].sum() / (weighted.sum() + 1e-6))

    @property
    def plain(self) -> Floats:
        """The print that agrees, and cannot be doing so by chance."""
        return self.weight * (self.agrees & self.shown)

    @property
    def shown(self) -> Mask:
        """Well clear of anything that hides print, or so like the reference that it must be in view."""
        return ~self.hidden | (self.correlation > _CLEAR_CORRELATION)


def working_width(quad: Quad) -> int:
    """A multiple of the grid's, near the card's own."""
    width = (area(quad) / 1.4) ** 0.5
    return 80 if width < 88 else 120 if width < 140 else 160


def compare(image: Image, quad: Quad, appearance: Appearance, bent: bool = False) -> Comparison:
    width = working_width(quad)
    card = flatten(image, quad, size_at(width))
    card = unbent(card, appearance) if bent else card
    seen, (known, known_colours) = detail(card), prepared(appearance, width)
    in_view = _INNER & _in_view(image, quad)
    seen_power, known_power, joint = pooled(seen * seen), pooled(known * known), pooled(seen * known)
    weight = np.clip((known_power - _MIN_DETAIL) / 30, 0, 1) * _INNER
    alike = in_view & (weight > 0) & (joint > 0.55 * np.sqrt(seen_power * known_power))
    blur = _fit_blur(seen, known, alike, _gain(joint, known_power, alike, 9))
    expected = np.asarray(cv2.filter2D(known, -1, blur), np.float32)
    power, joint = pooled(expected * expected) + 1e-3, pooled(seen * expected)
    correlation = joint / np.sqrt(seen_power * power + 1e-6) * (in_view & (weight > 0))
    agrees = correlation > _MIN_CORRELATION
    broad_gain = _gain(joint, power, agrees, 11)
    colours = cv2.resize(card, GRID, interpolation=cv2.INTER_AREA).astype(np.float32)
    stain = _stain(colours, known_colours, agrees, broad_gain)
    gain = np.clip(joint / power, 0.6 * (near_gain := _gain(joint, power, agrees, 5)), 1.6 * near_gain)
    expected_power = broad_gain**2 * power
    noise = float(np.percentile(seen_power[::2, ::2] * (1 - joint**2 / (power * seen_power + 1e-3))[::2, ::2], 40))
    calm = (weight < 0.5) & (seen_power < 2 * expected_power + 3 * noise + 6 * broad_gain**2)
    faded = seen_power < 0.3 * expected_power + 2 * noise
    sheen = _sheen(stain, known_colours)
    cover = _INNER & (~in_view | _covered(stain, agrees, calm) | _fingers(stain, agrees, weight))
    cover |= _glare(colours, stain, faded, sheen)
    hidden = ~_INNER | _grown(cover, 1)
    mismatch = _mismatch(seen, expected * _enlarged(gain, width), broad_gain, ~_grown(cover, 1))
    if width == PICTURE_SIZE_PX[0]:  # close up, a sleeve's sheen shows as streaks, and a changed digit is still plain
        mismatch[_grown(_opened(stain @ np.ones(3, np.float32) > 24, 4), 1)] *= 0.5
    else:  # from afar, only the edges of a bright band do
        mismatch[_grown(_opened(sheen, 3), 3)] *= 0.5
    return Comparison(width, seen, blur, gain, weight, correlation, agrees, hidden, mismatch, stain)


@lru_cache(128)
def prepared(appearance: Appearance, width_px: int) -> tuple[Floats, Floats]:
    """A reference's detail at this width, and its colours on the grid."""
    picture = appearance.picture
    return detail(resized(picture, size_at(width_px))), resized(picture, GRID).astype(np.float32)


def pooled(pixels: Floats) -> Floats:
    return np.asarray(cv2.GaussianBlur(cv2.resize(pixels, GRID, interpolation=cv2.INTER_AREA), (3, 3), 0), np.float32)


def detail(card: Image) -> Floats:
    shades = cv2.GaussianBlur(grey(card).astype(np.float32), (3, 3), 0.75)
    return np.asarray(shades - cv2.GaussianBlur(shades, (9, 9), 2.0), np.float32)


def _in_view(image: Image, quad: Quad) -> Mask:
    if (quad >= 0).all() and (quad < image.shape[1::-1]).all():
        return _INNER
    cells = np.dstack(np.meshgrid(*(np.arange(count, dtype=np.float32) for count in GRID)))
    x, y = cv2.perspectiveTransform(cells, cv2.getPerspectiveTransform(rectangle(GRID), quad)).transpose(2, 0, 1)
    return np.asarray((x >= 0) & (y >= 0) & (x < image.shape[1]) & (y < image.shape[0]))


def _spread(values: Floats, weights: Floats, cells: int) -> Floats:
    """The weighted mean about each cell, which is the whole card's where no weight is near."""
    overall = (values * weights).sum(axis=(0, 1)) / (weights.sum(axis=(0, 1)) + 1e-6)
    total, count = (cv2.blur(cv2.blur(each, (cells, cells)), (3, 3)) for each in (values * weights, weights))
    return np.asarray((total + 0.01 * overall) / (count.reshape(weights.shape) + 0.01), np.float32)


def _gain(joint: Floats, power: Floats, trusted: Mask, cells: int) -> Floats:
    return np.maximum(_spread(joint / (power + 1e-3), trusted * power / (power + 20), cells), 0.02)


def _fit_blur(seen: Floats, known: Floats, alike: Mask, gain: Floats) -> Floats:
    """Focus, motion and the camera's sharpening as one small filter, by least squares where the two are alike."""
    side, cell_px = 2 * _BLUR_REACH_PX + 1, seen.shape[1] // GRID[0]
    rows, columns = np.nonzero(alike)
    every = len(rows) // 700 + 1
    rows, columns = rows[::every], columns[::every]
    y, x = rows * cell_px + columns % cell_px, columns * cell_px + rows % cell_px
    patches = sliding_window_view(known, (side, side))[y - _BLUR_REACH_PX, x - _BLUR_REACH_PX].reshape(-1, side**2)
    scale = 1 / (np.sqrt(np.einsum("ij,ij->i", patches, patches)) + 5 * side)  # or the boldest edges would decide
    patches, targets = patches * scale[:, None], seen[y, x] / gain[rows, columns] * scale
    products, unchanged = patches.T @ patches, np.eye(side**2)[side**2 // 2]
    pull = 0.003 * products[0, 0] + 0.01
    blur = np.linalg.solve(products + pull * np.eye(side**2), patches.T @ targets + pull * unchanged)
    return blur.reshape(side, side).astype(np.float32)


def _mismatch(seen: Floats, expected: Floats, gain: Floats, clear: Mask) -> Floats:
    """The error that runs two ways, as a changed digit's does. A shadow's edge or a sleeve's runs one way."""
    error, (across, down) = (seen - expected) * _enlarged(clear.astype(np.float32), seen.shape[1]), _slopes(expected)
    xx, xy, yy, along_x, along_y = (
        pooled(each) for each in (across * across, across * down, down * down, error * across, error * down)
    )
    # A bent card lies a fraction of a pixel off here and there, which is no difference in print.
    xx, xy, yy, along_x, along_y = (_smoothed(each, 7) for each in (xx, xy, yy, along_x, along_y))
    pull = 0.05 * (xx + yy) + 0.1
    xx += pull
    yy += pull
    for slope, shift in ((across, yy * along_x - xy * along_y), (down, xx * along_y - xy * along_x)):
        error -= slope * _enlarged(np.clip(shift / (xx * yy - xy * xy), -0.7, 0.7), seen.shape[1])
    # Fine print shimmers where it is near the size of a pixel, while another digit differs in the large as well.
    across, down = _slopes(_softened(expected))
    print_power = _smoothed(pooled(across * across + down * down), 3)
    across, down = _slopes(_softened(error))
    xx, xy, yy = (_smoothed(pooled(each), 3) for each in (across * across, across * down, down * down))
    two_ways = xx + yy - 0.8 * np.hypot(xx - yy, 2 * xy)
    # The floor keeps faint print, sensor noise and JPEG ripple from counting as differences.
    return np.asarray(two_ways / (print_power + xx + yy + 25 * np.median(two_ways[::2, ::2]) + 3 * gain**2), np.float32)


def _softened(detail: Floats) -> Floats:
    return np.asarray(cv2.GaussianBlur(detail, (7, 7), 1.1), np.float32)


def _smoothed(cells: Floats, side: int) -> Floats:
    return np.asarray(cv2.blur(cells, (side, side)), np.float32)


def _slopes(detail: Floats) -> tuple[Floats, Floats]:
    across, down = (cv2.Sobel(detail, -1, *way, ksize=1, scale=0.5) for way in ((1, 0), (0, 1)))
    return np.asarray(across, np.float32), np.asarray(down, np.float32)


def _enlarged(cells: Floats, width_px: int) -> Floats:
    return np.asarray(cv2.resize(cells, size_at(width_px)), np.float32)


def _stain(seen: Floats, known: Floats, agrees: Mask, gain: Floats) -> Floats:
    """What is left of the card's colours after the reference's, under a tint, a smooth gain and a smooth veil."""
    trusted = cv2.erode(agrees.astype(np.float32), np.ones((3, 3)))[..., None] + 0.05 * agrees[..., None].astype(
        np.float32
    )
    seen, known = (np.asarray(cv2.GaussianBlur(each, (3, 3), 0), np.float32) for each in (seen, known))
    seen, known = seen - _spread(seen, trusted, 17), known - _spread(known, trusted, 17)
    level = (0.5 * gain + 0.5 * gain.mean())[..., None]
    inputs = (known * level).reshape(-1, 3)
    weighted = inputs * trusted.reshape(-1, 1)
    pull = (0.003 * np.einsum("ij,ij", weighted, inputs) + 1) * np.eye(3)
    tint = np.linalg.solve(weighted.T @ inputs + pull, weighted.T @ seen.reshape(-1, 3) + pull).astype(np.float32)
    return np.asarray((seen - (inputs @ tint).reshape(seen.shape)) / (level + 0.1), np.float32)


def _covered(stain: Floats, agrees: Mask, calm: Mask) -> Mask:
    """What reaches in from the card's edge, thick and in another colour. Print that differs is an island."""
    solid = _opened(agrees, 3)
    count, parts = _parts((solid | calm) & _INNER)
    own = np.bincount(parts[solid], minlength=count) > 40  # blank paper counts where it joins print that agrees
    own[0] = False
    count, parts = _parts(_opened(~own[parts], 5))
    stained = np.abs(cv2.blur(stain, (3, 3))) @ np.ones(3, np.float32) > 50
    strange = _opened(stained, 4)
    covers = np.bincount(parts[strange & _INNER], minlength=count) > 0.3 * np.bincount(parts[_INNER], minlength=count)
    # Other numbers stain their paper too, but only a cover's stain runs on to the edge.
    patches, patch = _parts(_opened(stained, 3) & covers[parts] & (parts > 0))
    from_edge = np.bincount(patch[~_INNER], minlength=patches) > 2
    from_edge[0] = False
    return np.asarray(covers[parts] & (parts > 0) & _grown(strange & from_edge[patch], 5))


def _fingers(stain: Floats, agrees: Mask, weight: Floats) -> Mask:
    """Thick stains that run in from the edge, with little print agreeing under them. A shadow's print agrees."""
    depth = np.abs(cv2.blur(stain, (3, 3))) @ np.ones(3, np.float32)
    count, parts = _parts(_opened(depth > 60, 3))
    core = weight * cv2.erode((parts > 0).astype(np.uint8), np.ones((3, 3), np.uint8))
    printed, agreeing = (np.bincount(parts.ravel(), each.ravel()) for each in (core, core * agrees))
    fingers = (np.bincount(parts[_EDGE], minlength=count) > 2) & (agreeing <= 0.5 * printed)
    fingers &= np.bincount(parts[_opened(depth > 90, 4) & _INNER], minlength=count) > 6
    fingers[0] = False
    return np.asarray(fingers[parts])


def _sheen(stain: Floats, known: Floats) -> Mask:
    """Where the card outshines its paper. A place that is only as pale lacks print, as a shorter number does."""
    shades = known @ np.ones(3, np.float32)
    ink = np.asarray(cv2.morphologyEx(shades, cv2.MORPH_CLOSE, np.ones((5, 5), np.uint8)) - shades, np.float32)
    return np.asarray(stain @ np.ones(3, np.float32) > _smoothed(ink, 3) + 45)


def _glare(colours: Floats, stain: Floats, faded: Mask, sheen: Mask) -> Mask:
    palest, brighter = np.minimum.reduce(cv2.split(colours)), stain @ np.ones(3, np.float32)
    white = palest > 0.85 * np.percentile(palest[::2, ::2], 98)
    count, parts = _parts(_opened(white & (brighter > np.where(faded, 30, 150)), 3))
    outshines = np.bincount(parts[sheen], minlength=count) > 0.3 * np.bincount(parts.ravel())
    outshines[0] = False
    return np.asarray(outshines[parts])


def _parts(mask: Mask) -> tuple[int, NDArray[np.int32]]:
    count, parts = cv2.connectedComponents(mask.astype(np.uint8), connectivity=4)
    return count, np.asarray(parts, np.int32)


def _opened(mask: Mask, cells: int) -> Mask:
    return np.asarray(cv2.morphologyEx(mask.astype(np.uint8), cv2.MORPH_OPEN, np.ones((cells, cells), np.uint8)) > 0)


def _grown(mask: Mask, cells: int) -> Mask:
    disc = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * cells + 1, 2 * cells + 1))
    return np.asarray(cv2.dilate(mask.astype(np.uint8), disc) > 0)
