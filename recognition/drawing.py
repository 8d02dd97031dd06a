"""Sightings drawn over their picture."""

import unicodedata
from collections.abc import Callable, Iterable

import cv2
import numpy as np

from recognition.geometry import as_quad, centre
from recognition.types import Image, Sighting

_NAMED_BGR = (90, 200, 40)
_UNKNOWN_BGR = (0, 170, 255)
_FONT = cv2.FontFace("uni")


def outline(image: Image, sightings: Iterable[Sighting], label: Callable[[Sighting], str]) -> Image:
    """A copy of the picture, with named cards in green and the others in amber. An empty label is left out."""
    drawn = image.copy()
    size = max(14, max(image.shape) // 60)
    sightings = list(sightings)
    for sighting in sightings:
        corners = as_quad(sighting.corners).round().astype(np.int32)
        cv2.polylines(drawn, [corners], True, _colour(sighting), max(2, size // 7), cv2.LINE_AA)
    for sighting in sightings:
        if text := unicodedata.normalize("NFC", label(sighting)):
            _, _, width, _ = cv2.getTextSize((0, 0), text, (0, 0), _FONT, size)
            x, y = centre(sighting.corners)
            left, base = max(0, min(round(x - width / 2), image.shape[1] - width)), max(size, round(y))
            cv2.rectangle(
                drawn, (left - 4, base - size - 2), (left + width + 4, base + size // 3), _colour(sighting), -1
            )
            cv2.putText(drawn, text, (left, base), (0, 0, 0), _FONT, size)
    return drawn


def _colour(sighting: Sighting) -> tuple[int, int, int]:
    return _UNKNOWN_BGR if sighting.card_id is None else _NAMED_BGR
