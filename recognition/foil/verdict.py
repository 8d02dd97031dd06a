"""From measured colour change to holo, plain or unsure."""

from dataclasses import dataclass

import numpy as np

from recognition.foil.colour import ColourChange, Floats
from recognition.foil.reading import FoilReading, Reason
from recognition.foil.views import Cells

_FOIL_AREA = 0.05  # share of the card that the score looks at; a thin foil frame covers twice this
_FOIL_FRAME = 0.22  # share of the frame; fingers and the room spoil less of it
_ART = np.s_[8:30, 5:-5]  # cells; where a picture window usually is
_DARK_BELOW = 0.16  # of full scale, for the card's bright parts; darker, and faint foil sinks into the noise
_COLOURLESS_BELOW = 0.012  # of full scale, for the card's most colourful parts; compressed grey video has less
_OTHER_PRINT_ABOVE = 0.15  # share of the print; another picture in the same layout changes a quarter or more
_MIN_SEEN, _MIN_FRAME_SEEN = 0.6, 0.45  # shares of cells and views; a thumb and glare together leave more
# Signs of foil that forbid "plain" without proving "holo". Each lies just over what simulated plain cards reach.
_TWO_LIGHTS_LEEWAY, _ONE_LIGHT_LEEWAY, _SPOT_LEEWAY = 0.45, 1.6, 4.5  # times the limit for plain
_TWO_LIGHTS_ABOVE = 0.03  # of full scale
_SPOT_CELLS = 8
_MAX_TWINKLE = 0.03  # of full scale
_MAX_SWING = 0.035  # deviation of the channels' gains
_MEASURED = (Reason.COLOURS_CHANGED, Reason.COLOURS_STEADY, Reason.FAINT, Reason.ONE_SPOT)


@dataclass(frozen=True)
class Calibration:
    """Scores between the limits are unsure. Simulated plain cards reached 0.025, and most holos passed 0.03."""

    plain_below: float = 0.01
    holo_above: float = 0.03


def calibrate(holo: FoilReading, plain: FoilReading) -> Calibration | None:
    """Limits for one household's camera, light and foil, or None when these cannot tell the two cards apart."""
    usual = Calibration()
    if holo.reason not in _MEASURED or plain.reason not in _MEASURED:
        return None
    if holo.score < max(2.5 * plain.score, 1.5 * usual.plain_below):
        return None
    # One pair of cards is little evidence, so the usual limits move only as far as that pair needs.
    plain_below = float(np.clip(usual.plain_below, 1.25 * plain.score, 0.5 * holo.score))
    return Calibration(plain_below, float(np.clip(usual.holo_above, 1.5 * plain_below, 0.8 * holo.score)))


def score_of(change: Floats) -> float:
    """The change that a foil-sized part of the card, or of its frame, reaches."""
    return float(max(np.quantile(change, 1 - _FOIL_AREA), np.quantile(_frame(change), 1 - _FOIL_FRAME)))


def picture_fault(cells: Cells) -> Reason | None:
    """What makes any verdict unsafe."""
    colours = cells.colours[:, 1:-1, 1:-1]
    if np.quantile(colours.max(axis=3), 0.9) < _DARK_BELOW:
        return Reason.TOO_DARK
    if cells.dazzled.mean() > 1 - _MIN_SEEN:
        return Reason.TOO_BRIGHT
    if np.quantile(np.ptp(colours, axis=3), 0.95) < _COLOURLESS_BELOW:
        return Reason.NO_COLOUR
    if cells.other_print > _OTHER_PRINT_ABOVE:
        return Reason.OTHER_CARD
    return None


def judge(cells: Cells, change: ColourChange, limits: Calibration) -> Reason:
    """Holo needs change that no mixture of lights explains. Plain needs the card seen well, and no sign of foil."""
    score = score_of(change.foil)
    if score > limits.holo_above:
        return Reason.COLOURS_CHANGED
    seen = cells.usable.mean(axis=0)
    if seen.mean() < _MIN_SEEN or seen[_ART].mean() < _MIN_SEEN or _frame(seen).mean() < _MIN_FRAME_SEEN:
        return Reason.COVERED if cells.hidden.mean() > cells.dazzled.mean() else Reason.TOO_BRIGHT
    # Either two lights shone on the card, or foil of few colours passed for them.
    two_lights = score_of(change.beyond_own_light) > _TWO_LIGHTS_ABOVE
    if (
        score_of(change.beyond_all_lights) > limits.plain_below * (_TWO_LIGHTS_LEEWAY if two_lights else 1)
        or score_of(change.beyond_each_light) > _ONE_LIGHT_LEEWAY * limits.plain_below
        or np.quantile(change.twinkle, 1 - _FOIL_AREA) > _MAX_TWINKLE
        or change.swing > _MAX_SWING
    ):
        return Reason.FAINT
    if np.sort(change.beyond_all_lights, axis=None)[-_SPOT_CELLS:].mean() > _SPOT_LEEWAY * limits.plain_below:
        return Reason.ONE_SPOT
    return Reason.COLOURS_STEADY


def _frame(grid: Floats) -> Floats:
    """The outermost ring of cells that lies wholly on the card."""
    return np.concatenate([grid[1, 1:-1], grid[-2, 1:-1], grid[1:-1, 1], grid[1:-1, -2]])
