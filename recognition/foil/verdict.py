"""From measured colour change to holo, plain or unsure."""

from dataclasses import dataclass

import numpy as np

from recognition.foil.colour import ColourChange
from recognition.foil.lights import Floats
from recognition.foil.reading import FoilReading, Reason
from recognition.foil.regions import ART, FRAME, ring
from recognition.foil.views import Cells

_FOIL_AREA = 0.05  # share of the card that the score looks at; a thin foil frame covers twice this
_FOIL_FRAME = 0.22  # share of the frame; fingers and the room spoil less of it
_DARK_BELOW = 0.16  # of full scale, for the card's bright parts; darker, and faint foil sinks into the noise
_COLOURLESS_BELOW = 0.012  # of full scale, for the card's most colourful parts; compressed grey video has less
_OTHER_PRINT_ABOVE = 0.15  # share of the print; another picture in the same layout changes a quarter or more
_MIN_SEEN = 0.5  # share of cells and views, in each part of the card; a thumb and glare together leave more
_SPECKLED_ABOVE = 0.029  # of full scale; simulated plain cards reached 0.02
_SPECKLED_SHARE = 0.6  # of the limit for holo, which is enough with that second sign
# Signs of foil that forbid "plain" without proving "holo". Each lies just over what simulated plain cards reach.
# Leeways are multiples of the limit for plain. A pair is for one light, and for what may be two lights or faint foil.
_ALL_LIGHTS_LEEWAYS, _EACH_LIGHT_LEEWAYS, _PART_OF_FRAME_LEEWAYS = (1, 0.65), (0.9, 2), (3, 1.3)
_UNLIT_LEEWAY, _SPOT_LEEWAY = 2.6, 6
_TWO_LIGHTS_ABOVE = 0.03  # of full scale, beyond a cell's own light
_OVERLAP_SHARE = 0.33  # of that change, which overlapping lights leave beyond each of them
_SPOT_CELLS = 8
_MAX_TWINKLE = 0.03  # of full scale
_MAX_SWING = 0.035  # deviation of the channels' gains
_MEASURED = (Reason.COLOURS_CHANGED, Reason.COLOURS_STEADY, Reason.FAINT, Reason.ONE_SPOT)


@dataclass(frozen=True)
class Calibration:
    """Scores between the limits are unsure. Simulated plain cards reached 0.013, and most holos pass 0.03."""

    plain_below: float = 0.01
    holo_above: float = 0.022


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


def score_of(change: ColourChange) -> float:
    return max(*map(_reached, change.signs), float(np.median(change.frame_alone)))


def foil_marks(change: ColourChange, limits: Calibration) -> Floats:
    """For each cell, from 0 for plain to 1 for foil."""
    foil = change.foil
    if np.median(change.frame_alone) > limits.plain_below:
        foil[FRAME] = np.maximum(foil[FRAME], change.frame_alone)
    return np.asarray(np.interp(foil, (limits.plain_below, limits.holo_above), (0, 1)), np.float32)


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
    score = score_of(change)
    speckled = _reached(change.speckle) > _SPECKLED_ABOVE
    if score > limits.holo_above * (_SPECKLED_SHARE if speckled else 1):
        return Reason.COLOURS_CHANGED
    seen = cells.usable.mean(axis=0)
    if min(seen.mean(), seen[ART].mean(), ring(cells.partly_usable.mean(axis=0)).mean()) < _MIN_SEEN:
        return Reason.COVERED if cells.hidden.mean() > cells.dazzled.mean() else Reason.TOO_BRIGHT
    if speckled or score > limits.plain_below or _shimmers(change, limits.plain_below):
        return Reason.FAINT
    if np.sort(change.beyond_all_lights, axis=None)[-_SPOT_CELLS:].mean() > _SPOT_LEEWAY * limits.plain_below:
        return Reason.ONE_SPOT
    return Reason.COLOURS_STEADY


def _shimmers(change: ColourChange, limit: float) -> bool:
    beyond_own = _reached(change.beyond_own_light)
    two_lights = beyond_own > _TWO_LIGHTS_ABOVE
    overlap = np.clip(_OVERLAP_SHARE * beyond_own / limit, *_EACH_LIGHT_LEEWAYS)
    return bool(
        _reached(change.beyond_all_lights) > _ALL_LIGHTS_LEEWAYS[two_lights] * limit
        or _reached(change.beyond_each_light) > overlap * limit
        or np.quantile(change.frame_alone, 1 - _FOIL_FRAME) > _PART_OF_FRAME_LEEWAYS[two_lights] * limit
        or (not two_lights and np.quantile(change.unlit, 1 - 2 * _FOIL_AREA) > _UNLIT_LEEWAY * limit)
        or np.quantile(change.twinkle, 1 - _FOIL_AREA) > _MAX_TWINKLE
        or change.swing > _MAX_SWING
    )


def _reached(change: Floats) -> float:
    """The change that a foil-sized part of the card, or of its frame, reaches."""
    return float(max(np.quantile(change, 1 - _FOIL_AREA), np.quantile(ring(change), 1 - _FOIL_FRAME)))
