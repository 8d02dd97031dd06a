"""Cards and hands, drawn in place with their shadows."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from recognition.types import Corners, Image, Point

Colour = tuple[int, int, int]  # BGR
SKINS: tuple[Colour, ...] = ((168, 196, 238), (132, 168, 220), (96, 134, 188), (66, 96, 146), (46, 64, 98))
SLEEVES: tuple[Colour, ...] = ((140, 88, 44), (70, 70, 190), (92, 132, 62), (60, 176, 226), (132, 72, 112))

_CAMERA_DISTANCE = 7  # card widths
# Bones as (from, to, radius) in card widths. The thumb's tip is the origin and the arm runs down the y axis.
_FINGERS = (
    ((0.0, 0.06), (0.02, 0.5), 0.125),
    ((0.02, 0.5), (0.26, 1.08), 0.17),
    ((0.36, -0.1), (0.42, 0.6), 0.115),
    ((0.61, -0.15), (0.62, 0.6), 0.118),
    ((0.85, -0.04), (0.81, 0.62), 0.11),
    ((1.07, 0.2), (0.97, 0.72), 0.098),
)
_PALM = (((0.68, 0.86), (0.56, 1.12), 0.41), ((0.55, 1.3), (0.56, 2.3), 0.33))
_SLEEVE = ((0.56, 2.4), (0.6, 14.0), 0.46)


@dataclass(frozen=True)
class Pose:
    centre: Point
    width_px: float
    turn_deg: float = 0  # clockwise
    slant_deg: float = 0  # how far the card leans away from the camera
    slant_axis_deg: float = 0  # the line in the picture that it leans about

    def corners(self, aspect: float = 88 / 63) -> Corners:
        flat = np.array([(-1, -aspect), (1, -aspect), (1, aspect), (-1, aspect)]) / 2
        along, across = (flat @ _turn(self.turn_deg - self.slant_axis_deg)).T
        slant = math.radians(self.slant_deg)
        nearness = _CAMERA_DISTANCE / (_CAMERA_DISTANCE - across * math.sin(slant))
        seen = np.column_stack([along * nearness, across * math.cos(slant) * nearness]) @ _turn(self.slant_axis_deg)
        a, b, c, d = ((float(x), float(y)) for x, y in seen * self.width_px + self.centre)
        return a, b, c, d


@dataclass(frozen=True)
class Hand:
    thumb: Point  # the tip
    card_width_px: float  # sets the hand's size
    turn_deg: float = 0  # clockwise; at 0 the arm comes from the bottom of the picture
    skin: Colour = SKINS[1]
    sleeve: Colour = SLEEVES[0]


def draw_card(canvas: Image, picture: Image, pose: Pose, lift: float = 0) -> Corners:
    """Draws a card with rounded corners. `lift`, from 0 to 1, moves its shadow away."""
    corners = pose.corners(picture.shape[0] / picture.shape[1])
    drop = pose.width_px * (0.012 + 0.09 * lift)
    window, origin = _window(canvas, np.array(corners), 4 * drop + 3)
    if window.size:
        # Shrinking first stands in for the lens: warping alone would alias the small print.
        width = min(picture.shape[1], round(pose.width_px * 1.4))
        height = round(width * picture.shape[0] / picture.shape[1])
        face = cv2.resize(picture, (width, height), interpolation=cv2.INTER_AREA)
        outline = np.array([(0, 0), (width, 0), (width, height), (0, height)], np.float32) - 0.5
        mapping = cv2.getPerspectiveTransform(outline, (np.array(corners) - origin).astype(np.float32))
        size = (window.shape[1], window.shape[0])
        shape = np.asarray(cv2.warpPerspective(_rounded(width, height), mapping, size), np.uint8)
        paint = np.asarray(cv2.warpPerspective(face, mapping, size, borderMode=cv2.BORDER_REPLICATE), np.uint8)
        _cast_shadow(window, shape, drop)
        _paint(window, paint, shape)
    return corners


def draw_hand(canvas: Image, hand: Hand) -> None:
    """Draws a hand from above, with its arm reaching out of the picture."""
    scale = hand.card_width_px
    bones: list[tuple[Point, Point, float]] = [*_FINGERS, *_PALM, _SLEEVE]
    joints = np.array([bone[:2] for bone in bones]) @ _turn(hand.turn_deg) * scale + hand.thumb
    window, origin = _window(canvas, joints.reshape(-1, 2), 0.85 * scale)
    if not window.size:
        return
    ends = ((joints - origin) * 16).round().astype(int).tolist()
    shape, paint = np.zeros(window.shape[:2], np.uint8), np.zeros_like(window)
    for (start, end), (_, _, radius) in zip(ends, bones, strict=True):
        cv2.line(shape, start, end, 255, max(1, round(2 * radius * scale)), cv2.LINE_AA, 4)
    # Ever narrower and lighter strokes make each limb look round.
    for part, colour in ((slice(0, -1), hand.skin), (slice(-1, None), hand.sleeve)):
        for girth, light in ((1.1, 0.76), (0.88, 0.87), (0.72, 0.95), (0.5, 1.0)):
            for (start, end), (_, _, radius) in zip(ends[part], bones[part], strict=True):
                thickness = max(1, round(2 * radius * scale * girth))
                cv2.line(paint, start, end, [light * each for each in colour], thickness, cv2.LINE_8, 4)
    nail = [0.6 * each + 0.4 * pink for each, pink in zip(hand.skin, (205, 205, 250), strict=True)]
    for (tip, _), (_, _, radius) in zip(ends, _FINGERS, strict=False):
        if radius < 0.15:
            cv2.circle(paint, tip, round(16 * 0.6 * radius * scale), nail, -1, cv2.LINE_8, 4)
    _cast_shadow(window, shape, 0.08 * scale)
    _paint(window, np.asarray(cv2.blur(paint, (3, 3)), np.uint8), shape)


def _turn(degrees: float) -> np.ndarray:
    cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    return np.array([[cos, sin], [-sin, cos]])


def _window(canvas: Image, points: np.ndarray, margin_px: float) -> tuple[Image, np.ndarray]:
    limit = canvas.shape[1::-1]
    low = np.clip(points.min(axis=0) - margin_px, 0, limit).astype(int)
    high = np.clip(points.max(axis=0) + margin_px, 0, limit).astype(int)
    return canvas[low[1] : high[1], low[0] : high[0]], low


def _rounded(width: int, height: int) -> Image:
    shape, radius = np.zeros((height, width), np.uint8), max(1, round(width * 0.045))
    cv2.rectangle(shape, (radius, radius), (width - 1 - radius, height - 1 - radius), 255, -1)
    cv2.rectangle(shape, (radius, radius), (width - 1 - radius, height - 1 - radius), 255, 2 * radius, cv2.LINE_AA)
    return shape


def _cast_shadow(window: Image, shape: Image, drop_px: float) -> None:
    shift = np.array([[1, 0, 0.7 * drop_px], [0, 1, drop_px]], np.float32)
    softness = 2 * round(drop_px) + 3
    shadow = cv2.blur(cv2.warpAffine(shape, shift, (shape.shape[1], shape.shape[0])), (softness, softness))
    light = cv2.cvtColor(cv2.convertScaleAbs(shadow, alpha=-0.33, beta=255), cv2.COLOR_GRAY2BGR)
    window[:] = cv2.multiply(window, light, scale=1 / 255)


def _paint(window: Image, paint: Image, shape: Image) -> None:
    cover = cv2.cvtColor(shape, cv2.COLOR_GRAY2BGR)
    behind = cv2.multiply(window, cv2.bitwise_not(cover), scale=1 / 255)
    window[:] = cv2.add(behind, cv2.multiply(paint, cover, scale=1 / 255))
