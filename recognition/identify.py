"""Finds the cards in one picture, and names those that are certain."""

from collections.abc import Sequence

from recognition.checks.align import align
from recognition.checks.compare import working_width
from recognition.checks.verify import verify
from recognition.coded import with_codes
from recognition.codes import SeenCode, read_closely, read_codes
from recognition.geometry import as_corners, as_quad, bounding_box, centre, clip_box, contains, overlap, share_inside
from recognition.library import Library
from recognition.search.naming import Naming
from recognition.search.outlines import Outline
from recognition.search.survey import survey
from recognition.types import Box, Image, NamedBy, Sighting

_MIN_BOX_PX = 16


def identify(
    image: Image,
    library: Library,
    *,
    within: Sequence[Box] | None = None,
    likely: Sequence[str] = (),
    unbound_codes: bool = True,
    thorough: bool = True,
) -> list[Sighting]:
    """One sighting for each card. `within` limits the search to these boxes, and its cost to their size.

    `likely` cards are tried sooner and guessed first, and must pass the same checks as any other.
    Without `unbound_codes`, no time is spent on a kind of code that the library does not use.
    Without `thorough`, a card with a broken outline is given up sooner: a video has a next frame.
    """
    boxes = [clip_box(box, image) for box in ([(0, 0, image.shape[1], image.shape[0])] if within is None else within)]
    boxes = [box for box in boxes if min(box[2:]) >= _MIN_BOX_PX]
    cards: list[Sighting] = []
    outlines: list[Outline] = []
    for box in boxes:
        naming = Naming(image, library, likely)
        found = survey(image, box, library, naming, thorough)
        cards += [Sighting(as_corners(each.quad), each.view.card_id, NamedBy.PICTURE) for each in found.named]
        cards += [Sighting(as_corners(quad), guesses=naming.guesses(quad)) for quad in found.unknown]
        outlines += found.outlines
    cards = _once_each(cards) if len(boxes) > 1 else cards
    unknown = [card for card in cards if card.card_id is None and unbound_codes]
    sightings = with_codes(image, cards, _codes(image, boxes, unknown, library), outlines, library)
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


def _codes(image: Image, boxes: Sequence[Box], unknown: Sequence[Sighting], library: Library) -> list[SeenCode]:
    """A kind of code that is bound to no card can name nothing, and is read only on cards that may be taught."""
    teachable = [bounding_box(card.corners, 0.05) for card in unknown]
    kinds = {type(code) for code in library.codes}
    codes = read_codes(image, boxes if int in kinds else teachable, texts=False)
    codes += read_codes(image, boxes if str in kinds else teachable, markers=False)
    bound = [centre(each.corners) for each in codes if each.code in library.codes]
    for card in unknown if str in kinds else ():
        if not any(contains(card.corners, point) for point in bound):
            codes += read_closely(image, as_quad(card.corners))
    return codes
