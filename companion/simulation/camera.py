"""What a cheap camera does to a picture."""

from dataclasses import dataclass
from functools import lru_cache

import cv2
import numpy as np
from numpy.typing import NDArray

from recognition.types import Image, Point

_GRAIN_SLACK_PX = 64


@dataclass(frozen=True)
class Lens:
    noise: float = 2.5  # standard deviation, in levels of 255
    blur_px: float = 0.6  # standard deviation
    exposure: float = 1
    tint: tuple[float, float, float] = (1, 1, 1)  # gain for blue, green and red
    shift_px: Point = (0, 0)  # a shake or a bump
    turn_deg: float = 0
    jpeg_quality: int | None = None


def photograph(scene: Image, lens: Lens, rng: np.random.Generator) -> Image:
    """A new picture of the scene as the lens sees it."""
    height, width = scene.shape[:2]
    image: cv2.typing.MatLike = scene
    if lens.shift_px != (0, 0) or lens.turn_deg:
        moved = cv2.getRotationMatrix2D((width / 2, height / 2), -lens.turn_deg, 1)
        moved[:, 2] = np.add(moved[:, 2], lens.shift_px)
        image = cv2.warpAffine(image, moved, (width, height), borderMode=cv2.BORDER_REFLECT)
    if lens.blur_px:
        image = cv2.GaussianBlur(image, (0, 0), lens.blur_px)
    if lens.tint != (1, 1, 1):
        image = cv2.transform(image, np.diag(lens.tint))
    x, y = rng.integers(_GRAIN_SLACK_PX, size=2)
    grain = _grain(width, height)[y : y + height, x : x + width]
    image = cv2.addWeighted(image, lens.exposure, grain, lens.noise / 32, -4 * lens.noise)
    if lens.jpeg_quality:
        packed = cv2.imencode(".jpg", image, [cv2.IMWRITE_JPEG_QUALITY, lens.jpeg_quality])[1]
        return np.asarray(cv2.imdecode(packed, cv2.IMREAD_COLOR), np.uint8)
    return np.asarray(image, np.uint8)


@lru_cache(maxsize=2)
def _grain(width: int, height: int) -> NDArray[np.uint8]:
    """Noise about 128 with a deviation of 32. Each picture takes another cut of it, which is far cheaper than new."""
    shape = (height + _GRAIN_SLACK_PX, width + _GRAIN_SLACK_PX, 3)
    levels = 128.5 + 32 * np.random.default_rng(0).standard_normal(shape, np.float32)
    return np.asarray(np.clip(levels, 0, 255), np.uint8)
