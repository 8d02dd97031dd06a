"""Follows the cards on a table, looking only where something has moved and come to rest."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from recognition.codes import read_codes
from recognition.evidence import Evidence
from recognition.geometry import Quad, area, as_quad, bounding_box, centre, contains, overlap, shared_area, width_px
from recognition.identify import confirm, identify
from recognition.library import Library
from recognition.scene import Track
from recognition.tracking.lying import Lying
from recognition.tracking.motion import Backdrop, Motion, matches_surroundings
from recognition.tracking.places import Place, card_shaped, is_filled_by, join_boxes, places_to_search, tiles
from recognition.tracking.thumbnail import Mask, Thumbnail, filled, grown, share
from recognition.types import Box, Frame, Sighting

_LOOK_AGAIN_S = 0.3  # at a card that is not named yet
_PASSING_SHARE = 0.12  # of an outline, moving
_PASSING_NAMED_SHARE = 0.5  # a hand is often still leaving a card that can be named already
_VANISHED_SHARE = 0.4  # of a card changed, with nothing reaching over it
_PAST_A_CARD_PX = 24  # of the thumbnail: from the middle of a card to the table beside it


@dataclass(frozen=True, eq=False)
class Moment:
    frame: Frame
    thumbnail: Thumbnail  # steadied, and exposed like the backdrop
    to_frame: np.ndarray  # 2×3, from the thumbnail's pixels to the frame's
    likely: Sequence[str]

    def box(self, quad: Quad, margin: float = 0) -> Box:
        return bounding_box(cv2.transform(quad[None], self.to_frame)[0], margin)

    def quad(self, sighting: Sighting) -> Quad:
        return as_quad(cv2.transform(as_quad(sighting.corners)[None], cv2.invertAffineTransform(self.to_frame)))


class Tracker:
    def __init__(self, library: Library, first: Thumbnail, time: float) -> None:
        self.motion, self.backdrop = Motion(first, time), Backdrop(first, time)
        self.cards: list[Lying] = []
        self.busy: Mask = np.zeros(first.size[::-1], np.uint8)
        self._library, self._revision = library, library.revision
        self._unsearched = self.busy.copy()
        self._survey_at = [time, time + _LOOK_AGAIN_S]  # the whole frame, since what is there first never moved
        self._card_width_px: float | None = None

    @property
    def idle(self) -> bool:
        """Whether only a change in the picture could teach it anything."""
        waiting = any(not card.hidden and (not card.settled or card.in_doubt) for card in self.cards)
        return not waiting and not self._survey_at and self._revision == self._library.revision

    def tracks(self, loose: bool) -> tuple[Track, ...]:
        return tuple(card.track() for card in self.cards if card.loose == loose)

    def footprints(self, hidden: bool) -> Mask:
        mask = np.zeros_like(self.busy)
        for card in self.cards:
            if card.hidden == hidden:
                mask |= card.body
        return grown(mask, 2)

    def see(self, now: Moment) -> None:
        changed = self.motion.see(now.thumbnail, now.frame.time)
        self._unsearched |= changed
        for card in self.cards:
            card.see(now.thumbnail, changed)
        self.backdrop.see(now.thumbnail, self.motion, self.footprints(hidden=False), self.footprints(hidden=True))
        self.cards = [
            card for card in self.cards if not (card.hidden and card.shows_table(now.thumbnail, self.backdrop))
        ]
        self._feel()
        if self._revision != self._library.revision:
            self._revision, self._survey_at = self._library.revision, [now.frame.time]
            for card in self.cards:
                card.in_doubt, card.looks = True, 0
        self._look(now)
        self._feel()
        self._tell_from_table(now)

    def follow(self, mapping: np.ndarray, now: Moment) -> None:
        """The camera has moved, and `mapping` takes the old thumbnail to the new."""
        self.backdrop.picture = self.backdrop.picture.moved(mapping, now.thumbnail)
        self.motion = Motion(now.thumbnail, now.frame.time)
        self._unsearched[:] = 255
        self._survey_at = [now.frame.time + _LOOK_AGAIN_S]
        for card in self.cards:
            card.follow(mapping, now.thumbnail)
            card.project(now.to_frame)
        self.cards = [card for card in self.cards if card.footprint.any()]

    def _feel(self) -> None:
        self.busy = self.backdrop.foreign & ~self.footprints(hidden=False)
        for card in self.cards:
            card.feel(self.busy)

    def _tell_from_table(self, now: Moment) -> None:
        named = [card for card in self.cards if card.evidence.sighting.card_id]
        for card in self.cards:
            if card not in named and not card.hidden:
                own = card.footprint
                for each in named:
                    own = own & ~each.footprint
                card.laid = not self.backdrop.shows_in(now.thumbnail, own)

    def _look(self, now: Moment) -> None:
        moving, time = self.motion.within(), now.frame.time
        unnamed = [card for card in self.cards if not card.evidence.named]
        due = [card for card in self.cards if card.rests(moving) and self._is_due(card, now)]
        places = places_to_search(self.busy, self.motion, self._unsearched, now.thumbnail, self._card_width_px)
        boxes = [now.box(card.quad, 1 if card.loose else 0.25) for card in due]
        boxes = join_boxes(boxes + [now.box(each.quad) for each in places])
        thorough = any(card.looks == 1 and not card.loose for card in due)  # once for each card without a name
        # A survey is slow, so a name that has just been confirmed goes out first.
        if self._survey_at and time >= self._survey_at[0] and not any(card.evidence.named for card in unnamed):
            self._survey_at.pop(0)
            # A search of the whole frame can pass over small cards, so the last one goes piece by piece.
            boxes, thorough = tiles(now.frame.image, 1 if self._survey_at else 2), False
        if not boxes:
            return
        for place in places:
            self._unsearched &= ~place.mask | moving
        looks = {card: card.looks for card in due}
        for sighting, loose in self._sightings(now, boxes, places, thorough):
            quad = now.quad(sighting)
            passing = _PASSING_NAMED_SHARE if sighting.card_id else _PASSING_SHARE
            if share(moving, filled(quad, now.thumbnail.size)) < passing:
                self._take(sighting, quad, loose, now)
        for card, before in looks.items():
            card.looks, card.looked_at = before + 1, time
            if card in self.cards and card.evidence.seen_at != time:
                self._missed(card, now)
        self._unsearched &= ~self.footprints(hidden=False)

    def _is_due(self, card: Lying, now: Moment) -> bool:
        """Whether it needs a full search. A card that has a name gets a quick check first."""
        evidence = card.evidence
        if card.hidden and card.touched:
            return False
        unproven = card.in_doubt or not evidence.named
        if evidence.sighting.card_id and unproven and not card.looks and card.changed_share < _VANISHED_SHARE:
            card.project(now.to_frame)
            if not confirm(now.frame.image, evidence.sighting, self._library):
                return True
            evidence.add(evidence.sighting, now.frame)
            card.place(card.quad, now.thumbnail)
        if card.in_doubt:
            return not card.looks
        return not card.settled and now.frame.time - card.looked_at >= _LOOK_AGAIN_S

    def _sightings(
        self, now: Moment, boxes: list[Box], places: list[Place], thorough: bool
    ) -> Iterator[tuple[Sighting, bool]]:
        """Each with whether it is a loose code."""
        cards = identify(now.frame.image, self._library, within=boxes, likely=now.likely, thorough=thorough)
        for place in places:
            corners = card_shaped(place, now.to_frame, self._card_width_px)
            missed = corners and not any(shared_area(each.corners, corners) > 0.3 * area(corners) for each in cards)
            if corners and missed and not matches_surroundings(now.thumbnail, place.outline, self.backdrop.foreign):
                cards.append(Sighting(corners))
        yield from ((each, False) for each in cards if each.card_id or not self._is_pattern(now.quad(each), now))
        named = [each.corners for each in cards if each.card_id]
        unexplained = [box for box in boxes if not is_filled_by(box, named)]
        for seen in read_codes(now.frame.image, unexplained, texts=False):
            if seen.code not in self._library.codes and not any(contains(each, centre(seen.corners)) for each in named):
                yield Sighting(seen.corners, codes=(seen.code,)), True

    def _is_pattern(self, quad: Quad, now: Moment) -> bool:
        """Whether it is some checks of a cloth, which were there all along or lay under a card that has just left."""
        footprint = filled(quad, now.thumbnail.size)
        if not footprint.any():
            return False
        if self.backdrop.shows_in(now.thumbnail, footprint):
            return matches_surroundings(now.thumbnail, quad, self.backdrop.foreign)
        return self.backdrop.is_uncovered(quad, now.thumbnail, _PAST_A_CARD_PX)

    def _take(self, sighting: Sighting, quad: Quad, loose: bool, now: Moment) -> None:
        others = [card for card in self.cards if card.loose == loose and overlap(card.quad, quad) > 0]
        if not (sighting.card_id or loose) and any(card.has_piece(quad) for card in others):
            return
        nearest = max(others, key=lambda card: overlap(card.quad, quad), default=None)
        if nearest and nearest.is_seen_in(sighting, quad):
            nearest.renew(sighting, quad, now.frame, now.thumbnail)
            pieces = [card for card in others if not card.evidence.sighting.card_id and nearest.has_piece(card.quad)]
            self.cards = [card for card in self.cards if card not in pieces]
        elif sighting.card_id or loose or not any(card.accounts_for(quad) for card in others):
            self.cards = [card for card in self.cards if card not in others or not card.gives_way_to(quad)]
            self.cards.append(Lying(Evidence(sighting, now.frame), quad, now.thumbnail, loose))
        if sighting.card_id:
            self._card_width_px = width_px(quad)

    def _missed(self, card: Lying, now: Moment) -> None:
        """It was searched for and not found as itself."""
        evidence = card.evidence
        is_table = self.backdrop.shows_in(now.thumbnail, card.footprint)
        if card.hidden and (card.changed_share > _VANISHED_SHARE or card.loose):
            self.cards.remove(card)
            self._unsearched |= card.footprint
        elif evidence.sighting.card_id is None and evidence.frames == 1 and card.settled and is_table:
            self.cards.remove(card)
        elif evidence.sighting.card_id is None or not (card.touched and evidence.named):
            card.lose_name(now.frame, now.thumbnail)
