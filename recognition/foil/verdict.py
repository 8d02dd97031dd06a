"""From measured colour change to holo, plain or unsure."""

from dataclasses import dataclass

import numpy as np

from recognition.foil.colour import ColourChange, Floats
from recognition.foil.reading import FoilReading, Reason
from recognition.foil.views import Cells

_FOIL_AREA = 0.05  # share of the card that the score looks at; a thin foil frame covers twice this
_DARK_BELOW = 0.16  # of full scale, for the card's bright parts
_COLOURLESS_BELOW = 0.012  # of full scale, for the card's most colourful parts
_OTHER_PRINT_ABOVE = 0.15
_MIN_SEEN = 0.6
_MEASURED = (Reason.COLOURS_CHANGED, Reason.COLOURS_STEADY, Reason.FAINT)


@dataclass(frozen=True)
class Calibration:
    """Scores between the two limits are unsure."""

    plain_below: float = 0.014
    holo_above: float = 0.03


def calibrate(holo: FoilReading, plain: FoilReading) -> Calibration | None:
    """Limits for one household's camera, light and foil, or None when these cannot tell the two cards apart."""
    usual = Calibration()
    if holo.reason not in _MEASURED or plain.reason not in _MEASURED:
        return None
    if holo.score < max(2.5 * plain.score, usual.plain_below):
        return None
    # One pair of cards is little evidence, so the usual limits move only as far as that pair needs.
    plain_below = float(np.clip(usual.plain_below, 1.25 * plain.score, 0.5 * holo.score))
    return Calibration(plain_below, float(np.clip(usual.holo_above, 1.5 * plain_below, 0.8 * holo.score)))


def score_of(change: Floats) -> float:
    return float(np.quantile(change, 1 - _FOIL_AREA))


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
    score = score_of(change.beyond_all_lights)
    if score > limits.holo_above:
        return Reason.COLOURS_CHANGED
    if cells.usable.mean() < _MIN_SEEN:
        return Reason.COVERED if cells.hidden.mean() > cells.dazzled.mean() else Reason.TOO_BRIGHT
    return Reason.COLOURS_STEADY if score < limits.plain_below else Reason.FAINT
