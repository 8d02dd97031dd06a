"""How far a card has tilted, seen through a camera whose lens is unknown."""

from collections.abc import Sequence

import cv2
import numpy as np
from numpy.typing import NDArray

from recognition.geometry import Quad, rectangle
from recognition.types import CARD_SIZE_PX

_FOCAL_LENGTHS = np.geomspace(0.55, 6, 25)  # in long sides of the frame: from a wide webcam to a cropped zoom
_USUAL_FOCAL_LENGTH = 0.9
_SHAPE_NOISE = 0.001  # tracking jitter in the card's proportions; the usual lens wins unless another beats it by this


def tilt_angles(outlines: Sequence[Quad], frame_size: tuple[int, int]) -> NDArray[np.float64]:
    """Each pose's tilt in degrees, along the direction in which the card tilted most.

    Sliding and spinning leave the card's plane as it is, so they count for nothing. The focal length is the one under
    which the card keeps its proportions best.
    """
    if len(outlines) < 3:
        return np.zeros(len(outlines))
    card = rectangle(CARD_SIZE_PX)
    centred = ((np.array(outlines) - np.array(frame_size) / 2) / max(frame_size)).astype(np.float32)
    mappings = np.array([cv2.getPerspectiveTransform(card, outline) for outline in centred])
    depth_scale = np.stack([np.ones_like(_FOCAL_LENGTHS)] * 2 + [_FOCAL_LENGTHS], axis=1)[:, None]
    across, down = mappings[:, :, 0] * depth_scale, mappings[:, :, 1] * depth_scale
    across_length, down_length = np.linalg.norm(across, axis=2), np.linalg.norm(down, axis=2)
    stretch = np.log(across_length / down_length)
    shear = (across * down).sum(axis=2) / (across_length * down_length)
    oddness = _SHAPE_NOISE * np.log(_FOCAL_LENGTHS / _USUAL_FOCAL_LENGTH)
    best = np.argmin(stretch.var(axis=1) + shear.var(axis=1) + oddness**2)
    normals = np.cross(across[best], down[best])
    normals /= np.linalg.norm(normals, axis=1, keepdims=True)
    # One badly tracked frame must not count as a tilt.
    normals[1:-1] = np.median([normals[:-2], normals[1:-1], normals[2:]], axis=0)
    normals[0], normals[-1] = normals[1], normals[-2]
    offsets = normals - normals.mean(axis=0)
    direction = np.linalg.svd(offsets, full_matrices=False)[2][0]
    return np.asarray(np.degrees(np.arcsin(np.clip(offsets @ direction, -1, 1))), np.float64)
