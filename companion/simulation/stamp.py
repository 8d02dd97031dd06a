"""A made-up 1st Edition stamp, and close-ups of cards that may carry it."""

import cv2
import numpy as np

from companion.simulation.camera import Lens, photograph
from companion.simulation.props import Hand, Pose, draw_card, draw_hand
from recognition.geometry import as_quad, flatten
from recognition.types import Image, Point

_FIGURE_ONE = ((-13, -10), (-3, -21), (7, -21), (7, 21), (-4, 21), (-4, -8))


def stamped(picture: Image, at: Point) -> Image:
    """The card with a stamp of 7 mm, whose middle is `at`, in fractions of the card."""
    card = cv2.resize(picture, (630, 880), interpolation=cv2.INTER_CUBIC)
    x, y = round(at[0] * 630), round(at[1] * 880)
    cv2.circle(card, (x, y), 35, (235, 235, 235), -1, cv2.LINE_AA)
    cv2.circle(card, (x, y), 30, (25, 25, 25), -1, cv2.LINE_AA)
    cv2.fillPoly(card, [np.array(_FIGURE_ONE) + np.array((x, y))], (235, 235, 235), cv2.LINE_AA)
    return np.asarray(card, np.uint8)


def close_up(
    picture: Image,
    at: Point,
    width_px: float,
    rng: np.random.Generator,
    skin: tuple[int, int, int] | None = None,
    blur_px: float = 0.8,
    glare: float = 0,
) -> Image:
    """The card photographed and flattened, with a thumb of colour `skin`, or `glare` levels of light, on `at`."""
    scene = np.full((round(1.7 * width_px), round(1.4 * width_px), 3), 80, np.uint8)
    corners = np.array(draw_card(scene, picture, Pose((0.7 * width_px, 0.85 * width_px), width_px, 2)))
    x, y = corners[0] + at[0] * (corners[1] - corners[0]) + at[1] * (corners[3] - corners[0])
    if skin:
        inward = 1 if at[0] < 0.5 else -1
        draw_hand(scene, Hand((x + inward * 0.04 * width_px, y), width_px, inward * 90, skin))
    rows, columns = np.indices(scene.shape[:2])
    shine = glare * np.exp(-((columns - x) ** 2 + (rows - y) ** 2) / (0.2 * width_px) ** 2)
    lit = np.clip(scene + shine[..., None], 0, 255).astype(np.uint8)
    photo = photograph(lit, Lens(blur_px=blur_px, exposure=0.85, jpeg_quality=80), rng)
    return flatten(photo, as_quad(corners + rng.normal(0, 0.004 * width_px, (4, 2))))
