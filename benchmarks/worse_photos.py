"""The real photos and references as a worse camera, or a more careless hand, would have made them."""

from collections.abc import Callable

import cv2
import numpy as np

from recognition.appearance import resized
from recognition.geometry import as_quad, flatten, rectangle
from recognition.types import Image


def _scaled(image: Image, scale: float) -> Image:
    return resized(image, (round(image.shape[1] * scale), round(image.shape[0] * scale)))


def _turned(image: Image, degrees: float) -> Image:
    width, height = cv2.boundingRect(cv2.boxPoints(((0, 0), image.shape[1::-1], degrees)))[2:]
    turn = cv2.getRotationMatrix2D((image.shape[1] / 2, image.shape[0] / 2), degrees, 1)
    turn[:, 2] += (width - image.shape[1]) / 2, (height - image.shape[0]) / 2
    return np.asarray(cv2.warpAffine(image, turn, (width, height), flags=cv2.INTER_CUBIC), np.uint8)


def _relit(image: Image, gamma: float, tint: tuple[float, float, float]) -> Image:
    levels = (np.linspace(0, 1, 256)[:, None, None] ** gamma * tint * 255).clip(0, 255).astype(np.uint8)
    return np.asarray(cv2.LUT(image, levels), np.uint8)


def _grainy(image: Image) -> Image:
    noisy = image + 7 * np.random.default_rng(0).standard_normal(image.shape, np.float32)
    jpeg = cv2.imencode(".jpg", noisy.clip(0, 255).astype(np.uint8), [cv2.IMWRITE_JPEG_QUALITY, 45])[1]
    return np.asarray(cv2.imdecode(jpeg, cv2.IMREAD_COLOR), np.uint8)


def _miscut(image: Image, scale: float) -> Image:
    size, rng = (image.shape[1], image.shape[0]), np.random.default_rng(int(image.sum()))
    corners = (rectangle(size) - np.divide(size, 2)) * scale + np.divide(size, 2)
    return flatten(image, as_quad(corners + rng.uniform(-0.02, 0.02, (4, 2)) * size), size)


_EITHER: dict[str, Callable[[Image], Image]] = {
    "dark and warm": lambda image: _relit(image, 1.6, (0.65, 0.9, 1.05)),
    "pale and cold": lambda image: _relit(image, 0.6, (1.15, 1, 0.85)),
    "blurred": lambda image: np.asarray(cv2.GaussianBlur(image, (0, 0), 1.6), np.uint8),
    "noise and JPEG": _grainy,
}
WORSE_PHOTOS: dict[str, Callable[[Image], Image]] = {
    "turned": lambda image: _turned(image, 33),
    "0.6 times the size": lambda image: _scaled(image, 0.6),
    "1.5 times the size": lambda image: _scaled(image, 1.5),
    **_EITHER,
}
WORSE_REFERENCES: dict[str, Callable[[Image], Image]] = {
    "cut loosely": lambda image: _miscut(image, 1.07),
    "cut tightly": lambda image: _miscut(image, 0.95),
    **_EITHER,
}
