"""What hides part of a card: a finger, another card or glare. Each shows as colour that the reference lacks."""

import cv2
import numpy as np

from recognition.appearance import Floats
from recognition.checks.cells import GRID, INNER, Mask, grown, opened, parts_of, smoothed, spread

# Stain over three channels. A longer or shorter number beside a sleeve's edge reaches the first, but not the second.
_FINGER_EDGE_LEVELS, _FINGER_LEVELS = 60, 90
_EDGE = np.pad(np.zeros((GRID[1] - 2, GRID[0] - 2), bool), 1, constant_values=True)
_MARGIN = np.pad(np.zeros((GRID[1] - 16, GRID[0] - 16), bool), 8, constant_values=True)
_ABOVE_NUMBERS = np.arange(GRID[1])[:, None] < 27  # beside a finger, other digits must still count as print
_DIFFERS = 0.12  # mismatch; at 0.09, other numbers near the edge are taken for a fingertip


def stain_of(seen: Floats, known: Floats, agrees: Mask, gain: Floats) -> Floats:
    """What is left of the card's colours after the reference's, under a tint, a smooth gain and a smooth veil."""
    trusted = cv2.erode(agrees.astype(np.float32), np.ones((3, 3)))[..., None] + 0.05 * agrees[..., None].astype(
        np.float32
    )
    seen, known = (np.asarray(cv2.GaussianBlur(each, (3, 3), 0), np.float32) for each in (seen, known))
    seen, known = seen - spread(seen, trusted, 17), known - spread(known, trusted, 17)
    level = (0.5 * gain + 0.5 * gain.mean())[..., None]
    inputs = (known * level).reshape(-1, 3)
    weighted = inputs * trusted.reshape(-1, 1)
    pull = (0.003 * np.einsum("ij,ij", weighted, inputs) + 1) * np.eye(3)
    tint = np.linalg.solve(weighted.T @ inputs + pull, weighted.T @ seen.reshape(-1, 3) + pull).astype(np.float32)
    return np.asarray((seen - (inputs @ tint).reshape(seen.shape)) / (level + 0.1), np.float32)


def covered(depth: Floats, agrees: Mask, calm: Mask) -> Mask:
    """What reaches in from the card's edge, thick and in another colour. Print that differs is an island."""
    solid = opened(agrees, 3)
    count, parts = parts_of((solid | calm) & INNER)
    own = np.bincount(parts[solid], minlength=count) > 40  # blank paper counts where it joins print that agrees
    own[0] = False
    count, parts = parts_of(opened(~own[parts], 5))
    stained = depth > 50
    strange = opened(stained, 4)
    covers = np.bincount(parts[strange & INNER], minlength=count) > 0.3 * np.bincount(parts[INNER], minlength=count)
    # Other numbers stain their paper too, but only a cover's stain runs on to the edge.
    patches, patch = parts_of(opened(stained, 3) & covers[parts] & (parts > 0))
    from_edge = np.bincount(patch[~INNER], minlength=patches) > 2
    from_edge[0] = False
    return np.asarray(covers[parts] & (parts > 0) & grown(strange & from_edge[patch], 5))


def fingers(depth: Floats, agrees: Mask, weight: Floats) -> Mask:
    """Thick stains that run in from the edge, with little print agreeing under them. A shadow's print agrees."""
    count, parts = parts_of(opened(depth > _FINGER_EDGE_LEVELS, 3))
    core = weight * cv2.erode((parts > 0).astype(np.uint8), np.ones((3, 3), np.uint8))
    printed, agreeing = (np.bincount(parts.ravel(), each.ravel()) for each in (core, core * agrees))
    chosen = (np.bincount(parts[_EDGE], minlength=count) > 2) & (agreeing <= 0.5 * printed)
    chosen &= np.bincount(parts[opened(depth > _FINGER_LEVELS, 4) & INNER], minlength=count) > 6
    chosen[0] = False
    return np.asarray(chosen[parts])


def fingertips(mismatch: Floats, cover: Mask) -> Mask:
    """Where a finger has the print's own shade: differences that go on from a cover, or are as strong at the edge."""
    count, parts = parts_of((mismatch > _DIFFERS) & ~_EDGE)
    at_rim = np.bincount(parts[~INNER & (mismatch > 2 * _DIFFERS)], minlength=count) > 5
    at_cover = np.bincount(parts[grown(cover, 2) & INNER], minlength=count) > 3
    return grown(INNER & (parts > 0) & (at_rim[parts] & _MARGIN | at_cover[parts] & _ABOVE_NUMBERS), 1)


def sheen_of(stain: Floats, known: Floats) -> Mask:
    """Where the card outshines its paper. A place that is only as pale lacks print, as a shorter number does."""
    shades = known @ np.ones(3, np.float32)
    ink = np.asarray(cv2.morphologyEx(shades, cv2.MORPH_CLOSE, np.ones((5, 5), np.uint8)) - shades, np.float32)
    return np.asarray(stain @ np.ones(3, np.float32) > smoothed(ink, 3) + 45)


def glare(colours: Floats, stain: Floats, faded: Mask, sheen: Mask) -> Mask:
    palest, brighter = np.minimum.reduce(cv2.split(colours)), stain @ np.ones(3, np.float32)
    white = palest > 0.85 * np.percentile(palest[::2, ::2], 98)
    count, parts = parts_of(opened(white & (brighter > np.where(faded, 30, 150)), 3))
    outshines = np.bincount(parts[sheen], minlength=count) > 0.3 * np.bincount(parts.ravel())
    outshines[0] = False
    return np.asarray(outshines[parts])


def depth_of(stain: Floats) -> Floats:
    """How strong the stain is about each cell, over three channels."""
    return np.asarray(np.abs(cv2.blur(stain, (3, 3))) @ np.ones(3, np.float32), np.float32)
