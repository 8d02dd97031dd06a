"""One card on the table: whether it is in view, under something, or gone."""

from dataclasses import replace

import cv2
import numpy as np

from recognition.evidence import Evidence
from recognition.geometry import (
    Quad,
    area,
    as_corners,
    as_quad,
    bounding_box,
    clip_box,
    overlap,
    share_inside,
    width_px,
)
from recognition.scene import Track
from recognition.tracking.motion import Backdrop
from recognition.tracking.thumbnail import Mask, Thumbnail, as_mask, filled, grown, share, without_specks
from recognition.types import Frame, Sighting

# Shares of the card that have changed since it was last seen.
_DISTURBED_SHARE = 0.015  # a line of its print
_HIDDEN_SHARE = 0.06  # a fingertip
_REPLACED_SHARE = 0.4  # more than the thumb that laid it

_MOVING_SHARE = 0.03
_GONE_SHARE = 0.6  # of what told the card from the table, now showing the table
_TELLING_SHARE = 0.15  # of the card; with less, the backdrop still shows the card itself
_BARE_LEVELS = 12  # tighter than for motion, since a hand can be very near the colour of wood
_GRAIN_LEVELS, _GRAIN_KEPT = 1.5, 0.55  # simulated wood has over 2 levels, of which a hand on it leaves under half
_REACH = (0.2, 0.5)  # card widths: a ring that is clear of sleeves and shadows, and that any hand must cross
_TOUCHED_SHARE = 0.07  # of that ring: about one finger
_SAME_PLACE, _NUDGED = 0.8, 0.25  # intersection over union
_BURIED_SHARE, _PART_SHARE = 0.4, 0.6  # of one outline inside another
_CODE_CARRIER = 1.4  # code widths: how far the token or label that a loose code is printed on may reach
_LOOKS_TO_SETTLE = 3


class Lying:
    """`quad` and the masks are in pixels of the steadied thumbnail. A `loose` one is a code and no card."""

    def __init__(self, evidence: Evidence, quad: Quad, now: Thumbnail, loose: bool) -> None:
        self.evidence, self.loose = evidence, loose
        self.touched = False
        self.laid = True
        self.looks = int(evidence.sighting.card_id is None)  # searches since anything happened to it
        self.looked_at = evidence.seen_at
        self.place(quad, now)

    def place(self, quad: Quad, now: Thumbnail) -> None:
        """It has just been seen here, looking like this."""
        self.quad, self._picture = quad, now
        self.footprint = filled(quad, now.size)
        self.body = grown(self.footprint, round(_CODE_CARRIER * width_px(quad))) if self.loose else self.footprint
        near, far = (grown(self.body, max(2, round(each * width_px(quad)))) for each in _REACH)
        self._ring = far & ~near
        x, y, width, height = clip_box(bounding_box(quad, 0.2), now.image)
        self._window = np.s_[y : y + height, x : x + width]
        self.changed_share = 0.0
        self.in_doubt = False  # its name must be checked before it is used again
        self._disturbed = False  # so it may be another card by now

    @property
    def hidden(self) -> bool:
        return self.changed_share > _HIDDEN_SHARE

    @property
    def settled(self) -> bool:
        return self.evidence.named or self.looks >= _LOOKS_TO_SETTLE or (self.loose and self.evidence.frames > 1)

    def rests(self, moving: Mask) -> bool:
        return share(moving[self._window], self.footprint[self._window]) < _MOVING_SHARE

    def see(self, now: Thumbnail, changed: Mask) -> None:
        window, footprint = self._window, self.footprint[self._window]
        if (changed[window] & footprint).any():
            before = self.changed_share
            self.changed_share = share(without_specks(now.differs(self._picture, window)), footprint)
            if max(before, self.changed_share) > _DISTURBED_SHARE:
                self.in_doubt, self._disturbed, self.looks = True, True, 0

    def feel(self, busy: Mask) -> None:
        was_touched, self.touched = self.touched, share(busy, self._ring) > _TOUCHED_SHARE
        if was_touched and not self.touched:
            self.looks = 0

    def shows_table(self, now: Thumbnail, backdrop: Backdrop) -> bool:
        window, footprint, table = self._window, self.footprint[self._window], backdrop.picture
        telling = self._picture.differs(table, window)
        if share(telling, footprint) < _TELLING_SHARE:
            return False
        gap = cv2.absdiff(cv2.blur(now.image[window], (3, 3)), cv2.blur(table.image[window], (3, 3)))
        # On a bold pattern, the slightest tremble of the camera opens a gap of its own.
        bare = as_mask(gap.max(axis=2) < _BARE_LEVELS + table.edges[window] // 4) & ~backdrop.foreign[window]
        return share(bare, telling & footprint) > _GONE_SHARE and not self._is_smoother(now, table)

    def _is_smoother(self, now: Thumbnail, table: Thumbnail) -> bool:
        """A hand may have the very colour of the wood, but it has no grain."""
        inside = ~grown(~self.footprint[self._window], 2)
        patches = (each.soft[self._window] for each in (table, now))
        grain, seen = (cv2.mean(cv2.absdiff(each, cv2.blur(each, (7, 7))), inside)[0] for each in patches)
        return grain > _GRAIN_LEVELS and seen < _GRAIN_KEPT * grain

    def is_seen_in(self, sighting: Sighting, quad: Quad) -> bool:
        """Whether this is another look at the same card, and no poorer than the last."""
        fit, known = overlap(self.quad, quad), self.evidence.sighting
        if fit < _NUDGED or self.loose:
            return fit >= _NUDGED and sighting.codes == known.codes
        if known.card_id is None:
            return self.changed_share < _REPLACED_SHARE
        renamed = sighting.card_id is not None and fit > _SAME_PLACE and not self._disturbed
        return sighting.card_id == known.card_id or renamed

    def has_piece(self, quad: Quad) -> bool:
        """Whether an unnamed outline is only some of this card, as when the edge of a search cuts it."""
        smaller = area(quad) < _SAME_PLACE * area(self.quad)
        return smaller and not self.hidden and share_inside(quad, self.quad) > _SAME_PLACE

    def accounts_for(self, quad: Quad) -> bool:
        """Whether an unnamed outline is only this card, or some of it."""
        inside = max(share_inside(quad, self.quad), share_inside(self.quad, quad)) > _PART_SHARE
        return inside and (self.touched or self.changed_share < _REPLACED_SHARE)

    def gives_way_to(self, quad: Quad) -> bool:
        """Whether a new card here has buried or replaced this one."""
        under = max(share_inside(self.quad, quad), share_inside(quad, self.quad)) > _BURIED_SHARE
        return under and (self.hidden or overlap(self.quad, quad) > _SAME_PLACE or not self.evidence.sighting.card_id)

    def renew(self, sighting: Sighting, quad: Quad, frame: Frame, now: Thumbnail) -> None:
        if self.evidence.seen_at == frame.time:
            return
        if self.hidden and overlap(self.quad, quad) < _SAME_PLACE:
            self.evidence.since = frame.time
        if sighting.card_id != self.evidence.sighting.card_id:
            self.looks = 0
        self.evidence.add(sighting, frame)
        self.place(quad, now)

    def lose_name(self, frame: Frame, now: Thumbnail) -> None:
        """Something still lies here, and a search could not say what."""
        known = self.evidence.sighting
        if known.card_id and self._disturbed:
            self.evidence = Evidence(Sighting(known.corners), frame)
        elif known.card_id:
            self.evidence.add(Sighting(known.corners), frame)
        self.place(self.quad, now)

    def follow(self, mapping: np.ndarray, now: Thumbnail) -> None:
        """The camera has moved."""
        self.place(as_quad(cv2.transform(self.quad[None], mapping)), self._picture.moved(mapping, now))
        self.see(now, self.footprint)

    def project(self, to_frame: np.ndarray) -> None:
        corners = as_corners(cv2.transform(self.quad[None], to_frame)[0])
        self.evidence.sighting = replace(self.evidence.sighting, corners=corners)

    def track(self) -> Track:
        track = self.evidence.track(hidden=self.hidden or self.in_doubt, touched=self.touched, settled=self.settled)
        return replace(track, laid=self.laid)
