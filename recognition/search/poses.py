"""Where matched features say that a card lies, whether or not its outline shows."""

from collections.abc import Iterator
from dataclasses import dataclass

import cv2
import numpy as np

from recognition.appearance import PICTURE_SIZE_PX, Features
from recognition.geometry import Quad, as_quad, is_plausible, rectangle
from recognition.library import Library, View

_MIN_MATCHES = 4  # few, since a pose is only a proposal and the pixels decide
_MAX_POSES = 60


@dataclass(frozen=True, eq=False)
class Pose:
    quad: Quad
    view: View


def find_poses(features: Features, library: Library) -> Iterator[Pose]:
    """The best supported first. Each match alone says where its card's centre is and how the card is turned."""
    matches = library.match(features)
    seen, known = (places[:, 0] + 1j * places[:, 1] for places in (matches.seen, matches.known))
    scales = matches.seen[:, 2] / matches.known[:, 2]
    turns = np.exp(1j * np.radians(matches.seen[:, 3] - matches.known[:, 3]))
    centres = seen + (complex(*PICTURE_SIZE_PX) / 2 - known) * scales * turns
    groups = []
    fewest = _MIN_MATCHES + len(features.places) // 800  # more features give more chance agreements
    counts = np.bincount(matches.views)
    for view in np.argsort(-counts)[:_MAX_POSES]:
        if counts[view] < fewest:
            break
        mine = np.flatnonzero(matches.views == view)[:300]
        scale = scales[mine]
        agree = (
            (np.abs(centres[mine, None] - centres[mine]) < 0.3 * PICTURE_SIZE_PX[0] * scale)
            & (np.abs(turns[mine, None] - turns[mine]) < 0.5)
            & (np.abs(np.log(scale[:, None] / scale)) < 0.45)
        )
        while (votes := agree.sum(axis=1)).max() >= fewest:
            group = agree[votes.argmax()].copy()
            groups.append((library.views[view], mine[group]))
            agree[group] = agree[:, group] = False
    for owner, group in sorted(groups, key=lambda each: -len(each[1]))[:_MAX_POSES]:
        quad = _fit(matches.known[group, :2], matches.seen[group, :2], float(np.median(scales[group])))
        if quad is not None:
            yield Pose(quad, owner)


def _fit(known: Quad, seen: Quad, scale: float) -> Quad | None:
    """With as much freedom as the matches can pin down: perspective, else slant, else only turn and size."""
    outline, slack = rectangle(PICTURE_SIZE_PX)[None], 4 * scale
    spread = min(cv2.minAreaRect(np.ascontiguousarray(known))[1]) / PICTURE_SIZE_PX[0]
    if len(known) >= 20 and spread > 0.55:
        mapping, inliers = cv2.findHomography(known, seen, cv2.USAC_FAST, slack, maxIters=60)
        if mapping is not None and is_plausible(quad := as_quad(cv2.perspectiveTransform(outline, mapping))):
            return quad
    estimate = cv2.estimateAffine2D if len(known) >= 7 and spread > 0.27 else cv2.estimateAffinePartial2D
    mapping, inliers = estimate(known, seen, ransacReprojThreshold=1.5 * slack, maxIters=60)
    if mapping is None or inliers.sum() < _MIN_MATCHES:
        return None
    quad = as_quad(cv2.transform(outline, mapping))
    return quad if is_plausible(quad) else None
