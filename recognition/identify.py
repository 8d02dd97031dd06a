"""Finds the cards in one picture, and names those that are certain."""

from collections.abc import Sequence

import cv2
import numpy as np

from recognition.align import align
from recognition.appearance import evened, find_features, grey
from recognition.codes import read_codes
from recognition.geometry import as_corners, as_quad, centre, clip_box, contains, flatten, overlap
from recognition.library import Library, View
from recognition.poses import find_poses
from recognition.types import Box, Corners, Image, NamedBy, Sighting


def identify(
    image: Image, library: Library, *, within: Sequence[Box] | None = None, likely: Sequence[str] = ()
) -> list[Sighting]:
    sightings: list[Sighting] = []
    shades = grey(image)
    for box in [(0, 0, image.shape[1], image.shape[0])] if within is None else within:
        x, y, width, height = clip_box(box, image)
        if not library.views or min(width, height) < 40:
            continue
        for pose in find_poses(find_features(shades[y : y + height, x : x + width], 2500, 4), library):
            quad = as_quad(pose.quad + np.array([x, y]))
            if any(overlap(quad, each.corners) > 0.5 for each in sightings):
                continue
            fit = align(shades, quad, pose.view.appearance, 64, 1)
            fit = fit and align(shades, fit[0], pose.view.appearance, 112, 1)
            if fit and _agrees(shades, as_corners(fit[0]), pose.view):
                sightings.append(Sighting(as_corners(fit[0]), pose.view.card_id, NamedBy.PICTURE))
    for seen in read_codes(image, within) if library.codes else []:
        if seen.code in library.codes and not any(contains(s.corners, centre(seen.corners)) for s in sightings):
            sightings.append(Sighting(seen.corners, library.codes[seen.code], NamedBy.CODE, codes=(seen.code,)))
    return sightings


def confirm(image: Image, sighting: Sighting, library: Library) -> bool:
    return any(_agrees(grey(image), sighting.corners, view) for view in library.views_of(sighting.card_id or ""))


def _agrees(shades: Image, corners: Corners, view: View) -> bool:
    seen = evened(flatten(shades, corners, (64, 88)), 9)[12:46, 8:56]
    known = evened(cv2.resize(grey(view.appearance.picture), (64, 88), interpolation=cv2.INTER_AREA), 9)[12:46, 8:56]
    return bool(cv2.matchTemplate(seen, known, cv2.TM_CCOEFF_NORMED)[0, 0] > 0.6)
