"""Searches one part of a picture for cards by their looks: first by features, then by outlines."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice

import cv2
import numpy as np

from recognition.appearance import find_features, grey
from recognition.geometry import Quad, as_quad, flatten, halved, overlap, rectangle, scaled, share_inside, width_px
from recognition.library import Library
from recognition.locate import choose_cards, slant, upright
from recognition.naming import Naming
from recognition.outlines import Outline, find_outlines
from recognition.poses import Pose, find_poses
from recognition.types import Box, Image
from recognition.verify import Verdict

_FIRST_OUTLINE_PIXELS = 230_000  # 720p at half size; a larger photo is looked at more closely only if need be
_OUTLINE_SCALE = 0.5  # at which a card of 70 px still has an outline
_FEATURES_OVER_OUTLINES = 1.5  # features need a larger picture
_MAX_GAIN = 2.2
_PIXELS_A_FEATURE = 300
_SMALL_CARD_PX = 55  # at the outlines' scale; where one is this small, smaller ones may have been missed
_MIN_OUTLINE_LIKENESS = 0.33
_MIN_LAYOUT_AGREEMENT = 0.45  # a card that agrees this much with a reference is a card, and that way up
_CLOSE_UP_PX = (190, 266)
_SMALL_BOX_PIXELS = 360**2
_ENLARGE_BELOW_PX = 105  # the first look gives such a card fewer pixels than the smallest reference has


@dataclass(frozen=True, eq=False)
class Found:
    named: list[Verdict]
    unknown: list[Quad]
    outlines: list[Outline]  # of anything four-sided, a blank card too


class _Zoom:
    """A box of the picture at some scale."""

    def __init__(self, image: Image, box: Box, scale: float) -> None:
        x, y, width, height = box
        size = max(1, round(width * scale)), max(1, round(height * scale))
        part = image[y : y + height, x : x + width]
        while part.shape[1] >= 2 * size[0] and part.shape[0] >= 2 * size[1]:  # halving has a fast path in OpenCV
            part = halved(part)
        part = np.asarray(cv2.resize(part, size), np.uint8)
        # In dim light every edge is faint, so the brightest part sets the scale.
        gain = min(_MAX_GAIN, 220 / (int(part[::4, ::4].max()) + 1))
        self.image = np.asarray(cv2.convertScaleAbs(part, alpha=gain), np.uint8) if gain > 1.15 else part
        self._scale = np.array(size) / (width, height)
        self._origin = np.array([x, y]) - 0.5 + 0.5 / self._scale

    def outward(self, quad: Quad) -> Quad:
        return as_quad(quad / self._scale + self._origin)

    def inward(self, quad: Quad) -> Quad:
        return as_quad((quad - self._origin) * self._scale)


def survey(image: Image, box: Box, library: Library, naming: Naming) -> Found:
    _, _, width, height = box
    scale = min(max(_OUTLINE_SCALE, 200 / min(width, height)), 1, (_FIRST_OUTLINE_PIXELS / (width * height)) ** 0.5)
    unknown: list[Quad] = []
    outlines: list[Outline] = []
    while True:
        if library.views:
            naming.follow(_feature_poses(_Zoom(image, box, min(1, scale * _FEATURES_OVER_OUTLINES)), library))
        if _has_room(box, [each.quad for each in naming.named]):
            zoom = _Zoom(image, box, scale)
            more, cards = _by_outlines(image, zoom, library, naming, unknown)
            outlines += [replace(each, quad=zoom.outward(each.quad)) for each in more]
            unknown += cards
        smallest = min((width_px(quad) for quad in [*unknown, *(each.quad for each in naming.named)]), default=0)
        if scale > 0.9 * _OUTLINE_SCALE or smallest * scale > _SMALL_CARD_PX:
            break
        scale = min(_OUTLINE_SCALE, 2 * scale)
    # A small card whose outline is broken shows its features only when enlarged.
    if library.views and width * height < _SMALL_BOX_PIXELS:
        if not any(map(_is_a_card, naming.verdicts)):
            naming.follow(_feature_poses(_Zoom(image, box, 1.5), library))
    elif library.views and 0 < smallest < _ENLARGE_BELOW_PX and width * height <= 1920 * 1080:
        naming.follow(_feature_poses(_Zoom(image, box, 1.25), library))
    unknown = [quad for quad in _with_layouts(image, unknown, naming) if not _is_part_of(quad, naming.named)]
    return Found(naming.named, unknown, outlines)


def _feature_poses(zoom: _Zoom, library: Library) -> Iterator[Pose]:
    # Enough levels to bring a card that fills the picture down to the size of the references.
    levels = int(np.clip(np.log(min(zoom.image.shape[:2]) / 200) / np.log(1.3) + 1, 2, 5))
    features = find_features(grey(zoom.image), max(450, zoom.image[..., 0].size // _PIXELS_A_FEATURE), levels)
    return (replace(pose, quad=zoom.outward(pose.quad)) for pose in find_poses(features, library))


def _by_outlines(
    image: Image, zoom: _Zoom, library: Library, naming: Naming, known: Sequence[Quad]
) -> tuple[list[Outline], list[Quad]]:
    """Names what it can. Returns the outlines, in the zoom's pixels, and the new cards that are left unnamed."""

    def taken() -> list[Quad]:
        return [zoom.inward(quad) for quad in (*known, *(each.quad for each in naming.named))]

    def is_settled(quad: Quad) -> bool:
        return any(overlap(zoom.outward(quad), each.quad) > 0.45 for each in naming.verdicts if _is_a_card(each))

    most = 30 + zoom.image[..., 0].size // 5000
    outlines = find_outlines(zoom.image, most, [scaled(quad, 0.94) for quad in taken()])
    cards = choose_cards(zoom.image, outlines, taken())
    if library.views:
        named = len(naming.named)
        naming.follow(_outline_poses(zoom, cards, naming))
        for card in cards:
            if not is_settled(card) and (width_px(card) < 70 or slant(card) > 0.2):
                naming.follow(_close_up_poses(image, zoom.outward(card), library))
        # What did not pass for a card may still be one, under glare or a thumb.
        others = (each.quad for each in outlines if not any(share_inside(each.quad, card) > 0.8 for card in cards))
        naming.follow(_outline_poses(zoom, [quad for quad in islice(others, 6) if not is_settled(quad)], naming))
        if len(naming.named) > named:
            cards = choose_cards(zoom.image, outlines, taken())
    return outlines, [zoom.outward(upright(zoom.image, card)) for card in cards]


def _outline_poses(zoom: _Zoom, quads: Sequence[Quad], naming: Naming) -> list[Pose]:
    ranked = [naming.likeliest(zoom.image, quad) for quad in quads if not naming.is_taken(zoom.outward(quad))]
    ranked.sort(key=lambda each: -each[0])
    return [Pose(zoom.outward(quad), view) for likeness, quad, view in ranked if likeness > _MIN_OUTLINE_LIKENESS]


def _close_up_poses(image: Image, quad: Quad, library: Library) -> list[Pose]:
    """Features of the outline's contents with the slant taken out. The outline may be a holder's, or a part's."""
    frame = scaled(quad, 1.2)
    features = find_features(grey(flatten(image, frame, _CLOSE_UP_PX)), 300, 2)
    back = cv2.getPerspectiveTransform(rectangle(_CLOSE_UP_PX), frame)
    poses = islice(find_poses(features, library), 3)
    return [replace(pose, quad=as_quad(cv2.perspectiveTransform(pose.quad[None], back))) for pose in poses]


def _has_room(box: Box, cards: Sequence[Quad]) -> bool:
    """Whether another card could lie beside these."""
    if not cards:
        return True
    x, y, width, height = box
    scale = 16 / min(width_px(card) for card in cards)
    free = np.pad(np.ones((round(height * scale), round(width * scale)), np.uint8), 1)
    for card in cards:
        cv2.fillConvexPoly(free, ((card - (x, y)) * scale + 1).round().astype(np.int32), 0)
    return bool(cv2.distanceTransform(free, cv2.DIST_L2, 3).max() > 7)


def _with_layouts(image: Image, outlined: Sequence[Quad], naming: Naming) -> list[Quad]:
    """A reference of the same layout gives better corners than an outline does, and needs none."""
    picture = rectangle((image.shape[1], image.shape[0]))
    cards: list[Quad] = []
    for verdict in sorted(naming.verdicts, key=lambda each: -each.agreement):
        quad = verdict.quad
        if verdict.doubt and _is_a_card(verdict) and share_inside(quad, picture) > 0.85:
            cards += [quad] if all(overlap(quad, card) < 0.4 for card in cards) else []
    return cards + [
        quad for quad in outlined if all(overlap(quad, c) < 0.4 and share_inside(quad, c) < 0.7 for c in cards)
    ]


def _is_a_card(verdict: Verdict) -> bool:
    return verdict.agreement > _MIN_LAYOUT_AGREEMENT


def _is_part_of(quad: Quad, named: Sequence[Verdict]) -> bool:
    return any(share_inside(quad, each.quad) > 0.6 or overlap(quad, each.quad) > 0.45 for each in named)
