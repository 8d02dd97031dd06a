"""Pictures that let the table check a verdict."""

import io

import cv2
import numpy as np
import PIL.Image
import PIL.WebPImagePlugin  # or the first loop waits while Pillow loads every format it has

from recognition.foil.lights import Floats
from recognition.foil.reading import FoilReading
from recognition.types import CARD_SIZE_PX, Image

_FOIL_MARK = (200, 0, 255)
_GAP_PX = 8
_LOOP_FRAME_MS = 110


def paint_foil(card: Image, foil: Floats) -> Image:
    """The card in grey, with pink where `foil`, a grid of values from 0 to 1, says so."""
    grey = cv2.cvtColor(cv2.resize(card, CARD_SIZE_PX, interpolation=cv2.INTER_AREA), cv2.COLOR_BGR2GRAY)
    cover = 0.8 * cv2.resize(foil, CARD_SIZE_PX)[..., None]
    return np.asarray((0.75 * grey[..., None] + 30) * (1 - cover) + cover * np.array(_FOIL_MARK), np.uint8)


def evidence_picture(reading: FoilReading) -> Image | None:
    """Three moments of the tilt and the foil map, side by side. None when the card was never found."""
    if reading.foil_map is None:
        return None
    moments = [reading.loop[index] for index in (0, len(reading.loop) // 2, -1)]
    panels = [cv2.resize(each, CARD_SIZE_PX) for each in (*moments, reading.foil_map)]
    gap = ((_GAP_PX, _GAP_PX), (_GAP_PX, _GAP_PX), (0, 0))
    return np.hstack([np.pad(panel, gap, constant_values=255) for panel in panels]).astype(np.uint8)


def loop_webp(reading: FoilReading) -> bytes | None:
    """The tilt, there and back for ever. None when the card was never found."""
    if not reading.loop:
        return None
    there = [PIL.Image.fromarray(cv2.cvtColor(each, cv2.COLOR_BGR2RGB)) for each in reading.loop]
    file = io.BytesIO()
    rest = there[1:] + there[-2:0:-1]
    there[0].save(file, "WEBP", save_all=True, append_images=rest, duration=_LOOP_FRAME_MS, quality=75, method=0)
    return file.getvalue()
