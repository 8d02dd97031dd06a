"""Tells a holo from a plain card by watching it being tilted."""

from recognition.foil.evidence import evidence_picture, loop_webp
from recognition.foil.reading import Finish, FoilReading, Hint, Reason, TiltProgress
from recognition.foil.tilt import CLOSE_UP_SIZE, SWAPPED_AFTER_S, TiltTest
from recognition.foil.verdict import Calibration, calibrate
from recognition.foil.wording import advise, explain

__all__ = [
    "CLOSE_UP_SIZE",
    "SWAPPED_AFTER_S",
    "Calibration",
    "Finish",
    "FoilReading",
    "Hint",
    "Reason",
    "TiltProgress",
    "TiltTest",
    "advise",
    "calibrate",
    "evidence_picture",
    "explain",
    "loop_webp",
]
