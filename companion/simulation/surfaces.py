"""What the cards lie on."""

from enum import StrEnum

import cv2
import numpy as np
from numpy.typing import NDArray

from recognition.types import Image

_Field = NDArray[np.floating]
_WOODS = ((88, 134, 182), (58, 92, 140), (128, 172, 208), (44, 64, 100))  # oak, cherry, pine and walnut, as BGR


class Surface(StrEnum):
    WOOD = "wood"
    CLOTH = "cloth"
    PLAIN = "plain"


def table_top(surface: Surface, size: tuple[int, int], rng: np.random.Generator) -> Image:
    """An empty table of (width, height) pixels, lit a little unevenly."""
    paint = {Surface.WOOD: _wood, Surface.CLOTH: _cloth, Surface.PLAIN: _plain}[surface]
    across, down = np.linspace(-1, 1, size[0])[None, :], np.linspace(-1, 1, size[1])[:, None]
    lamp_x, lamp_y = rng.uniform(-0.4, 0.4, 2)
    light = 1.04 - 0.11 * ((across - lamp_x) ** 2 + (down - lamp_y) ** 2)
    return np.asarray(np.clip(paint(size, rng) * light[..., None].astype(np.float32), 0, 255), np.uint8)


def _clouds(size: tuple[int, int], cells: tuple[int, int], rng: np.random.Generator) -> _Field:
    coarse = rng.standard_normal((cells[1], cells[0]), dtype=np.float32)
    return np.asarray(cv2.resize(coarse, size, interpolation=cv2.INTER_CUBIC), np.float32)


def _wood(size: tuple[int, int], rng: np.random.Generator) -> _Field:
    width, height = size
    planks = []
    for rows in np.array_split(np.arange(height), rng.integers(4, 7)):
        plank = (width, len(rows))
        rings = np.linspace(0, rng.uniform(30, 60), len(rows))[:, None] + 5 * _clouds(plank, (5, 4), rng)
        shade = rng.uniform(0.93, 1.07) + 0.035 * np.sin(rings) + 0.025 * np.sin(2.7 * rings)
        shade += 0.03 * _clouds(plank, (24, len(rows) // 2 + 1), rng) + 0.02 * _clouds(plank, (6, 3), rng)
        shade[-2:] *= 0.68
        planks.append(shade.astype(np.float32))
    return np.vstack(planks)[..., None] * np.array(_WOODS[rng.integers(len(_WOODS))], np.float32)


def _cloth(size: tuple[int, int], rng: np.random.Generator) -> _Field:
    """Gingham at some angle, sprinkled with dots."""
    down, across = np.mgrid[: size[1], : size[0]].astype(np.float32)
    angle, check_px = float(rng.uniform(0, np.pi)), float(size[1] * rng.uniform(0.03, 0.07))
    warp = (across * float(np.cos(angle)) + down * float(np.sin(angle))) // check_px % 2
    weft = (down * float(np.cos(angle)) - across * float(np.sin(angle))) // check_px % 2
    dye = ((warp + weft) / 2)[..., None]
    cloth = dye * rng.uniform(30, 170, 3).astype(np.float32) + (1 - dye) * rng.uniform(190, 230, 3).astype(np.float32)
    dot = rng.uniform(30, 230, 3).tolist()
    for x, y in rng.uniform((0, 0), size, (120, 2)):
        cv2.circle(cloth, (int(x), int(y)), int(check_px / 5), dot, -1)
    weave = 1 + 0.025 * _clouds(size, (size[0] // 2, size[1] // 2), rng)
    return np.asarray(cv2.GaussianBlur(cloth, (0, 0), 0.9) * weave[..., None], np.float32)


def _plain(size: tuple[int, int], rng: np.random.Generator) -> _Field:
    colour = rng.uniform(50, 215) + rng.uniform(-22, 22, 3)
    return (1 + 0.012 * _clouds(size, (size[0] // 4, size[1] // 4), rng))[..., None] * colour.astype(np.float32)
