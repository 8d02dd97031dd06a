"""Ways to look for features, each of which proposes where cards lie in the whole picture."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

import cv2
import numpy as np

from recognition.appearance import find_features, grey
from recognition.geometry import Quad, as_quad, flatten, rectangle, scaled
from recognition.library import Library
from recognition.search.poses import Pose, find_poses
from recognition.search.zoom import Zoom
from recognition.types import Image

_PIXELS_A_FEATURE = 300
_CLOSE_UP_PX = (190, 266)
_STRETCH = 1.35  # undoes a slant of 42 degrees


def feature_poses(zoom: Zoom, library: Library) -> Iterator[Pose]:
    # Enough levels to bring a card that fills the picture down to the size of the references.
    levels = int(np.clip(np.log(min(zoom.image.shape[:2]) / 200) / np.log(1.3) + 1, 2, 5))
    features = find_features(grey(zoom.image), max(450, zoom.image[..., 0].size // _PIXELS_A_FEATURE), levels)
    return (replace(pose, quad=zoom.outward(pose.quad)) for pose in find_poses(features, library))


def unslanted_poses(zoom: Zoom, way_deg: float, library: Library) -> Iterator[Pose]:
    """A card that leans looks short one way, and stretching the picture that way restores its shape."""
    way = np.array([np.cos(np.radians(way_deg)), np.sin(np.radians(way_deg))])
    stretch = np.eye(2) + (_STRETCH - 1) * np.outer(way, way)
    left, top, width, height = cv2.boundingRect(as_quad(rectangle(zoom.image.shape[1::-1]) @ stretch))
    mapping = np.column_stack([stretch, (-left, -top)])
    shades = cv2.warpAffine(grey(zoom.image), mapping, (width, height), borderMode=cv2.BORDER_REPLICATE)
    back = cv2.invertAffineTransform(mapping)
    for pose in islice(find_poses(find_features(np.asarray(shades, np.uint8), 600, 3), library), 6):
        yield replace(pose, quad=zoom.outward(as_quad(cv2.transform(pose.quad[None], back))))


def close_up_poses(image: Image, quad: Quad, library: Library) -> list[Pose]:
    """Features of the outline's contents with the slant taken out. The outline may be a holder's, or a part's."""
    frame = scaled(quad, 1.2)
    features = find_features(grey(flatten(image, frame, _CLOSE_UP_PX)), 300, 2)
    back = cv2.getPerspectiveTransform(rectangle(_CLOSE_UP_PX), frame)
    poses = islice(find_poses(features, library), 3)
    return [replace(pose, quad=as_quad(cv2.perspectiveTransform(pose.quad[None], back))) for pose in poses]
