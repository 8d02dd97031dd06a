"""Sums up what a cell did over the views of a tilt, which lie along a first axis."""

import numpy as np

from recognition.foil.lights import Flags, Floats, total


def sustained(change: Floats) -> Floats:
    """The mean over the quarter of the views with most change: foil may flash only at one end of the tilt."""
    return np.asarray(np.sort(change, axis=0)[-max(1, len(change) // 4) :].mean(axis=0), np.float32)


def ink_of(colours: Floats, usable: Flags) -> Floats:
    """Each cell's colour in its darker views, which have least glare. The very darkest may be a finger or a shadow."""
    order = np.argsort(np.where(usable, total(colours), np.inf), axis=0)
    ranks = (np.linspace(0.08, 0.3, 5)[:, None] * usable.sum(axis=0)).astype(int)
    cells = np.arange(colours.shape[1])
    return np.asarray(np.sort(colours[order[ranks, cells], cells], axis=0)[1:4].mean(axis=0), np.float32)


def low_point(colours: Floats, usable: Flags) -> Floats:
    """Where one light or another always shines, no view shows the bare ink, but each channel's low point comes near."""
    ranked = np.sort(np.where(usable[..., None], colours, 1), axis=0)
    return np.asarray(ranked[usable.sum(axis=0) // 12, np.arange(colours.shape[1])], np.float32)


def repeatable(one: Floats, other: Floats, apart: int = 1) -> Floats:
    """The mean product of two changes, between views of nearly the same tilt. Noise cancels out, and foil does not."""
    return np.asarray((one[apart:] * other[:-apart] + one[:-apart] * other[apart:]).mean(axis=0) / 2, np.float32)


def second_colour(across: Floats, up: Floats) -> Floats:
    """The repeatable spread of hues across the line that they keep to most. One light keeps to that line."""
    wide, tall = repeatable(across, across), repeatable(up, up)
    return np.asarray(np.sqrt(((wide + tall) / 2 - np.hypot((wide - tall) / 2, repeatable(across, up))).clip(0)))
