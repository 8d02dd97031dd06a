"""Searches one part of a picture for cards by their looks: first by features, then by outlines."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import islice

import cv2
import numpy as np

from recognition.checks.verify import Verdict
from recognition.geometry import Quad, overlap, rectangle, scaled, share_inside, width_px
from recognition.library import Library
from recognition.search.locate import choose_cards, slant, upright
from recognition.search.naming import Naming
from recognition.search.outlines import Outline, find_outlines
from recognition.search.poses import Pose
from recognition.search.proposals import close_up_poses, feature_poses, unslanted_poses
from recognition.search.spots import BusyMap
from recognition.search.zoom import Zoom
from recognition.types import Box, Image

_FIRST_OUTLINE_PIXELS = 230_000  # 720p at half size; a larger photo is looked at more closely only if need be
_OUTLINE_SCALE = 0.5  # at which a card of 70 px still has an outline
_FEATURES_OVER_OUTLINES = 1.5  # features need a larger picture
_SMALL_CARD_PX = 55  # at the outlines' scale; where one is this small, smaller ones may have been missed
_MIN_OUTLINE_LIKENESS = 0.33
_MIN_LAYOUT_AGREEMENT = 0.45  # a card that agrees this much with a reference is a card, and that way up
_SETTLED_AGREEMENT = 0.7  # only a look-alike has more, and then the design itself was tried as well
_SEAT_PIXELS = 510**2  # a box up to this size is taken to hold one card
_ENLARGED_PX = 480
_SLANT_WAYS_DEG = (0, 90, 45, 135)
_LARGE_CARD_SHARE = 0.1  # of the picture's length; the first sweep does not overlook cards of this width
_FRUITLESS_SPOTS = 2
_MIN_CARD_BUSY = 0.55  # of its area; real cards have 0.6 to 1, and cloth round a small card up to 0.5


@dataclass(frozen=True, eq=False)
class Found:
    named: list[Verdict]
    unknown: list[Quad]
    outlines: list[Outline]  # of anything four-sided, a blank card too


def survey(image: Image, box: Box, library: Library, naming: Naming, thorough: bool = True) -> Found:
    unknown, outlines = _sweep(image, box, library, naming)
    if library.views and box[2] * box[3] <= _SEAT_PIXELS:
        _look_again(image, box, library, naming, 0, _SLANT_WAYS_DEG if thorough else ())
    elif library.views and thorough:
        _search_spots(image, box, library, naming, unknown)
    unknown = [quad for quad in _with_layouts(image, unknown, naming) if not _is_part_of(quad, naming.named)]
    return Found(naming.named, unknown, outlines)


def _sweep(image: Image, box: Box, library: Library, naming: Naming) -> tuple[list[Quad], list[Outline]]:
    """Names what it can, at the least scale that will do. Returns the cards that are left, and all outlines."""
    _, _, width, height = box
    scale = min(max(_OUTLINE_SCALE, 200 / min(width, height)), 1, (_FIRST_OUTLINE_PIXELS / (width * height)) ** 0.5)
    unknown: list[Quad] = []
    outlines: list[Outline] = []
    while True:
        if library.views:
            naming.follow(feature_poses(Zoom(image, box, min(1, scale * _FEATURES_OVER_OUTLINES)), library))
        if _has_room(box, [each.quad for each in naming.named]):
            zoom = Zoom(image, box, scale)
            more, cards = _by_outlines(image, zoom, library, naming, unknown)
            outlines += [replace(each, quad=zoom.outward(each.quad)) for each in more]
            unknown += cards
        if scale > 0.9 * _OUTLINE_SCALE or _smallest(unknown, naming) * scale > _SMALL_CARD_PX:
            return unknown, outlines
        scale = min(_OUTLINE_SCALE, 2 * scale)


def _search_spots(image: Image, box: Box, library: Library, naming: Naming, unknown: Sequence[Quad]) -> None:
    """Searches a large picture's busy spots as if each were a seat. Only for names: cloth has too many outlines."""
    large_px = _LARGE_CARD_SHARE * max(box[2:])
    if _smallest([], naming) > large_px:
        return
    busy = BusyMap(image, box)
    # A few squares of a checked cloth can pass for a large card.
    if not naming.named and any(
        width_px(quad) > 1.5 * large_px and busy.share(quad) > _MIN_CARD_BUSY for quad in unknown
    ):
        return
    fruitless = 0
    for spot in busy.spots([each.quad for each in naming.verdicts if _is_settled(each)]):
        named, tried = len(naming.named), len(naming.verdicts)
        _sweep(image, spot, library, naming)
        _look_again(image, spot, library, naming, tried, _SLANT_WAYS_DEG)
        fruitless = 0 if len(naming.named) > named else fruitless + 1
        if fruitless == _FRUITLESS_SPOTS:
            return


def _look_again(image: Image, box: Box, library: Library, naming: Naming, tried: int, slants: Sequence[int]) -> None:
    """A card with a broken outline shows its features only when enlarged, or with its slant taken out."""
    zoom = cache(lambda: Zoom(image, box, min(1.5, _ENLARGED_PX / max(box[2:]))))
    for way in (None, *slants):
        if any(map(_is_settled, naming.verdicts[tried:])):
            return
        naming.follow(feature_poses(zoom(), library) if way is None else unslanted_poses(zoom(), way, library))


def _smallest(unknown: Sequence[Quad], naming: Naming) -> float:
    return min((width_px(quad) for quad in [*unknown, *(each.quad for each in naming.named)]), default=0)


def _is_settled(verdict: Verdict) -> bool:
    return verdict.doubt is None or verdict.agreement > _SETTLED_AGREEMENT


def _by_outlines(
    image: Image, zoom: Zoom, library: Library, naming: Naming, known: Sequence[Quad]
) -> tuple[list[Outline], list[Quad]]:
    """Names what it can. Returns the outlines, in the zoom's pixels, and the new cards that are left unnamed."""

    def taken() -> list[Quad]:
        return [zoom.inward(quad) for quad in (*known, *(each.quad for each in naming.named))]

    def has_a_card(quad: Quad) -> bool:
        return any(overlap(zoom.outward(quad), each.quad) > 0.45 for each in naming.verdicts if _is_a_card(each))

    most = 30 + zoom.image[..., 0].size // 5000
    outlines = find_outlines(zoom.image, most, [scaled(quad, 0.94) for quad in taken()])
    cards = choose_cards(zoom.image, outlines, taken())
    if library.views:
        named = len(naming.named)
        naming.follow(_outline_poses(zoom, cards, naming))
        for card in cards:
            if not has_a_card(card) and (width_px(card) < 70 or slant(card) > 0.2):
                naming.follow(close_up_poses(image, zoom.outward(card), library))
        # What did not pass for a card may still be one, under glare or a thumb.
        others = (each.quad for each in outlines if not any(share_inside(each.quad, card) > 0.8 for card in cards))
        naming.follow(_outline_poses(zoom, [quad for quad in islice(others, 6) if not has_a_card(quad)], naming))
        if len(naming.named) > named:
            cards = choose_cards(zoom.image, outlines, taken())
    return outlines, [zoom.outward(upright(zoom.image, card)) for card in cards]


def _outline_poses(zoom: Zoom, quads: Sequence[Quad], naming: Naming) -> list[Pose]:
    ranked = [naming.likeliest(zoom.image, quad) for quad in quads if not naming.is_taken(zoom.outward(quad))]
    ranked.sort(key=lambda each: -each[0])
    return [Pose(zoom.outward(quad), view) for likeness, quad, view in ranked if likeness > _MIN_OUTLINE_LIKENESS]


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
    """Or is round one, as a holder or a patch of cloth is."""
    return any(
        share_inside(quad, each.quad) > 0.6 or overlap(quad, each.quad) > 0.45 or share_inside(each.quad, quad) > 0.95
        for each in named
    )
