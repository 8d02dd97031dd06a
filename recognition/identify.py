"""Finds the cards in one picture, and names those that are certain."""

from collections.abc import Sequence

from recognition.align import align
from recognition.coded import with_codes
from recognition.codes import SeenCode, read_codes
from recognition.compare import working_width
from recognition.geometry import as_corners, as_quad, bounding_box, centre, clip_box, overlap, share_inside
from recognition.library import Library
from recognition.naming import Naming
from recognition.outlines import Outline
from recognition.survey import survey
from recognition.types import Box, Image, NamedBy, Sighting
from recognition.verify import verify

_MIN_BOX_PX = 16


def identify(
    image: Image, library: Library, *, within: Sequence[Box] | None = None, likely: Sequence[str] = ()
) -> list[Sighting]:
    """One sighting for each card. `within` limits the search to these boxes, and its cost to their size.

    `likely` cards are tried sooner and guessed first, and must pass the same checks as any other.
    """
    boxes = [clip_box(box, image) for box in ([(0, 0, image.shape[1], image.shape[0])] if within is None else within)]
    boxes = [box for box in boxes if min(box[2:]) >= _MIN_BOX_PX]
    cards: list[Sighting] = []
    outlines: list[Outline] = []
    for box in boxes:
        naming = Naming(image, library, likely)
        found = survey(image, box, library, naming)
        cards += [Sighting(as_corners(each.quad), each.view.card_id, NamedBy.PICTURE) for each in found.named]
        cards += [Sighting(as_corners(quad), guesses=naming.guesses(quad)) for quad in found.unknown]
        outlines += found.outlines
    cards = _once_each(cards) if len(boxes) > 1 else cards
    sightings = with_codes(image, cards, _codes(image, boxes, cards, library), outlines, library)
    return sorted(sightings, key=lambda each: centre(each.corners))


def confirm(image: Image, sighting: Sighting, library: Library) -> bool:
    """Whether this named card still lies there, by the test that named it but with no search."""
    quad = as_quad(sighting.corners)
    if sighting.by is NamedBy.CODE:
        texts = not any(isinstance(code, int) and code in library.codes for code in sighting.codes)
        codes = read_codes(image, [bounding_box(quad, 0.3)], markers=not texts, texts=texts)
        meanings = {library.codes.get(each.code) for each in codes if share_inside(each.corners, quad) > 0.5}
        if meanings - {None}:
            return meanings - {None} == {sighting.card_id}
    for view in library.views_of(sighting.card_id or ""):
        fit = align(image, quad, view.appearance, working_width(quad), 1)
        if fit and verify(image, fit[0], view, library).doubt is None:
            return True
    return False


def _once_each(cards: Sequence[Sighting]) -> list[Sighting]:
    """Boxes may overlap, or cut a card."""
    kept: list[Sighting] = []
    for card in sorted(cards, key=lambda each: (each.card_id is None, -bounding_box(each.corners)[2])):
        if all(overlap(card.corners, o.corners) < 0.45 and share_inside(card.corners, o.corners) < 0.8 for o in kept):
            kept.append(card)
    return kept


def _codes(image: Image, boxes: Sequence[Box], cards: Sequence[Sighting], library: Library) -> list[SeenCode]:
    """A kind of code that is bound to no card can name nothing, and is read only on cards that may be taught."""
    unknown = [bounding_box(card.corners, 0.05) for card in cards if card.card_id is None]
    kinds = {type(code) for code in library.codes}
    markers = read_codes(image, boxes if int in kinds else unknown, texts=False)
    return markers + read_codes(image, boxes if str in kinds else unknown, markers=False)
