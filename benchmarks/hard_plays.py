"""One card played into a seat, under a random mix of the troubles of a real table."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np

from companion.printing.face import back_picture
from companion.simulation.camera import Lens, photograph
from companion.simulation.props import SKINS, Hand, Pose, draw_card, draw_hand
from companion.simulation.surfaces import Surface, table_top
from recognition.geometry import as_quad, flatten
from recognition.types import Corners, Image, Point

# The share of plays that each befalls. They are drawn independently, so most plays have two or three.
TROUBLES = {
    "sleeve": 0.35,
    "holder": 0.1,
    "glare": 0.25,
    "foil": 0.1,
    "shadow": 0.25,
    "dim light": 0.15,
    "coloured light": 0.25,
    "motion blur": 0.15,
    "thumb": 0.15,
    "overlap": 0.1,
    "clutter": 0.3,
}
_BACK = back_picture(315)


@dataclass(frozen=True, eq=False)
class Play:
    image: Image
    corners: Corners
    pose: Pose
    troubles: frozenset[str]
    hidden: Image  # the card lying flat: 1 under fingers or another card


def random_play(picture: Image, others: Sequence[Image], rng: np.random.Generator) -> Play:
    """`others` are cards that may lie partly over or under this one."""
    troubles = frozenset(trouble for trouble, share in TROUBLES.items() if rng.random() < share)
    return play(picture, rng, 70 * (200 / 70) ** rng.random(), 45 * rng.random(), troubles, others)


def play(
    picture: Image,
    rng: np.random.Generator,
    width_px: float = 140,
    slant_deg: float = 15,
    troubles: frozenset[str] = frozenset(),
    others: Sequence[Image] = (),
) -> Play:
    side = round(2.3 * width_px)
    table = cv2.resize(table_top(list(Surface)[rng.integers(3)], (200, 200), rng), (side, side))
    scene = np.asarray(table, np.uint8)
    x, y = side / 2 + rng.uniform(-0.15, 0.15, 2) * width_px
    pose = Pose((x, y), width_px, rng.uniform(0, 360), slant_deg, rng.uniform(0, 360))
    if "clutter" in troubles:
        draw_card(scene, _BACK, _beside(pose, rng.uniform(0.5, 1.3), rng))
        cv2.circle(scene, rng.integers(side, size=2).tolist(), round(width_px / 2), rng.uniform(0, 255, 3).tolist(), -1)
    if "holder" in troubles:
        _draw_holder(scene, pose)
    if "sleeve" in troubles:
        sleeve = np.full((440, 315, 3), rng.integers(0, 200, 3), np.uint8)
        draw_card(scene, sleeve, replace(pose, width_px=1.06 * width_px))
    corners = draw_card(scene, _lit(picture, troubles, rng), pose)
    hidden = np.zeros(scene.shape[:2], np.uint8)
    if "overlap" in troubles:
        cover = others[rng.integers(len(others))] if others else _BACK
        hidden = _cover(
            scene,
            corners,
            rng,
            lambda canvas, at, turn: draw_card(canvas, cover, replace(pose, centre=at, turn_deg=turn + 20)),
        )
    elif "thumb" in troubles:
        skin = SKINS[rng.integers(len(SKINS))]
        hidden = _cover(scene, corners, rng, lambda canvas, at, turn: draw_hand(canvas, Hand(at, width_px, turn, skin)))
    return Play(_filmed(scene, troubles, rng), corners, pose, troubles, flatten(hidden, corners))


def _beside(pose: Pose, widths: float, rng: np.random.Generator) -> Pose:
    way = widths * pose.width_px * np.exp(2j * np.pi * rng.random())
    return replace(pose, centre=(pose.centre[0] + way.real, pose.centre[1] + way.imag), turn_deg=rng.uniform(0, 360))


def _draw_holder(scene: Image, pose: Pose) -> None:
    rim = np.array(replace(pose, width_px=1.22 * pose.width_px).corners(101 / 76)).round().astype(np.int32)
    plastic = cv2.fillConvexPoly(scene.copy(), rim, (235, 235, 235), cv2.LINE_AA)
    cv2.addWeighted(scene, 0.82, plastic, 0.18, 0, scene)
    cv2.polylines(scene, [rim], True, (225, 220, 215), max(1, round(pose.width_px / 70)), cv2.LINE_AA)


def _cover(
    scene: Image, corners: Corners, rng: np.random.Generator, draw: Callable[[Image, Point, float], object]
) -> Image:
    """Slides something in from any side until it hides between a tenth and a fifth of the card. Returns its shape."""
    turn, most, middle = rng.uniform(0, 360), rng.uniform(0.1, 0.2), as_quad(corners).mean(axis=0)
    way = np.array([-np.sin(np.radians(turn)), np.cos(np.radians(turn))]) * len(scene)
    card = cv2.fillConvexPoly(np.zeros(scene.shape[:2], np.uint8), as_quad(corners).astype(np.int32), 1) > 0
    near, far = -0.1, 0.8
    for _ in range(6):
        trial = np.zeros_like(scene)
        draw(trial, tuple(middle + way * (near + far) / 2), turn)
        if (trial[..., 2][card] > 0).mean() > most:
            near = (near + far) / 2
        else:
            far = (near + far) / 2
    shape = np.zeros_like(scene)
    for canvas in (scene, shape):
        draw(canvas, tuple(middle + way * far), turn)
    return np.asarray(shape[..., 2] > 0, np.uint8)


def _lit(picture: Image, troubles: frozenset[str], rng: np.random.Generator) -> Image:
    y, x = np.mgrid[-0.5:0.5:56j, -0.5:0.5:40j].astype(np.float32)
    veil = np.zeros_like(x)
    if "foil" in troubles:
        phase = (x * rng.uniform(-12, 12) + y * rng.uniform(-12, 12))[..., None] + np.array([0, 2.1, 4.2])
        rainbow = cv2.resize((128 + 127 * np.sin(phase)).astype(np.uint8), picture.shape[1::-1])
        strength, foiled = rng.uniform(0.15, 0.35), picture.copy()
        area = np.s_[:] if rng.random() < 0.5 else np.s_[len(picture) // 8 : len(picture) // 2, 28:-28]
        foiled[area] = cv2.addWeighted(picture, 1 - strength, rainbow, strength, 0)[area]
        picture = foiled
    if troubles & {"sleeve", "holder"}:
        veil += rng.uniform(0.03, 0.16)
    if "glare" in troubles:
        turned = (x - rng.uniform(-0.4, 0.4) + 1j * (y - rng.uniform(-0.4, 0.4))) * np.exp(1j * rng.uniform(0, np.pi))
        spot = np.exp(-((turned.real / rng.uniform(0.08, 0.22)) ** 2) - (turned.imag / rng.uniform(0.15, 0.6)) ** 2)
        veil = np.minimum(veil + rng.uniform(0.4, 1.0) * spot, 1).astype(np.float32)
    veil = np.asarray(cv2.resize(veil, picture.shape[1::-1]), np.float32)
    return np.asarray(cv2.blendLinear(picture, np.full_like(picture, 255), 1 - veil, veil), np.uint8)


def _filmed(scene: Image, troubles: frozenset[str], rng: np.random.Generator) -> Image:
    if "shadow" in troubles:
        y, x = np.mgrid[-1:1:64j, -1:1:64j]
        across = ((x + 1j * y) * np.exp(2j * np.pi * rng.random())).real + rng.uniform(-0.3, 0.3)
        shade = 255 * (1 - rng.uniform(0.25, 0.55) * np.clip(across / rng.uniform(0.04, 0.3), 0, 1))
        light = cv2.cvtColor(cv2.resize(shade.astype(np.uint8), scene.shape[1::-1]), cv2.COLOR_GRAY2BGR)
        scene = np.asarray(cv2.multiply(scene, light, scale=1 / 255), np.uint8)
    if "motion blur" in troubles:
        streak, reach = np.zeros((9, 9), np.float32), rng.uniform(1, 2.5) * np.exp(2j * np.pi * rng.random())
        steps = np.linspace(-1, 1, 21) * reach
        np.add.at(streak, (np.rint(4 + steps.imag).astype(int), np.rint(4 + steps.real).astype(int)), 1 / 21)
        scene = np.asarray(cv2.filter2D(scene, -1, streak), np.uint8)
    dim = "dim light" in troubles
    blue, green, red = rng.uniform(0.6, 1.1, 3) if "coloured light" in troubles else (1, 1, 1)
    lens = Lens(
        noise=rng.uniform(3, 6) if dim else rng.uniform(1.5, 4),
        blur_px=rng.uniform(0.4, 0.9),
        exposure=rng.uniform(0.3, 0.55) if dim else rng.uniform(0.8, 1.1),
        tint=(blue, green, red),
        jpeg_quality=int(rng.integers(55, 93)),
    )
    return photograph(scene, lens, rng)
