"""One card on the table: whether it is in view, under something, or gone."""

from dataclasses import replace

import cv2
import numpy as np

from recognition.evidence import Evidence
from recognition.geometry import Quad, area, as_corners, as_quad, width_px
from recognition.motion import Backdrop
from recognition.scene import Track
from recognition.thumbnail import Mask, Thumbnail, as_mask, filled, grown, share, without_specks

_HIDDEN_SHARE = 0.06  # of the card, changed: a fingertip
_GONE_SHARE = 0.6  # of what told the card from the table, now showing the table
_TELLING_SHARE = 0.15  # of the card; with less, the backdrop still shows the card itself
_BARE_LEVELS = 12  # far tighter than for motion, since a hand can be very near the colour of wood
_REACH = (0.2, 0.5)  # card widths: a ring that is clear of sleeves and shadows, and that any hand must cross
_TOUCHED_SHARE = 0.07  # of that ring: about one finger
_LOOKS_TO_SETTLE = 3


class Lying:
    """`quad` and the masks are in pixels of the steadied thumbnail."""

    def __init__(self, evidence: Evidence, quad: Quad, now: Thumbnail, loose: bool) -> None:
        self.evidence, self.loose = evidence, loose
        self.touched = False
        self.place(quad, now)

    def place(self, quad: Quad, now: Thumbnail) -> None:
        """It has just been seen here, looking like this."""
        self.quad, self._picture = quad, now
        self.footprint = filled(quad, now.size)
        near, far = (grown(self.footprint, max(2, round(each * width_px(quad)))) for each in _REACH)
        self._ring = far & ~near
        self.changed_share = 0.0
        self.needs_confirming = False
        self.looks = 0  # since anything happened to it
        self.looked_at = self.evidence.seen_at

    @property
    def hidden(self) -> bool:
        return self.changed_share > _HIDDEN_SHARE

    @property
    def settled(self) -> bool:
        return self.evidence.named or self.looks >= _LOOKS_TO_SETTLE

    def see(self, now: Thumbnail, changed: Mask) -> None:
        if share(changed, self.footprint) > 0:
            was_hidden = self.hidden
            self.changed_share = share(without_specks(now.differs(self._picture)), self.footprint)
            if was_hidden or self.hidden:
                self.needs_confirming, self.looks = True, 0

    def feel(self, busy: Mask) -> None:
        was_touched, self.touched = self.touched, share(busy, self._ring) > _TOUCHED_SHARE
        if was_touched and not self.touched:
            self.looks = 0

    def shows_table(self, now: Thumbnail, backdrop: Backdrop) -> bool:
        telling = self._picture.differs(backdrop.picture) & self.footprint
        if cv2.countNonZero(telling) < _TELLING_SHARE * area(self.quad):
            return False
        gap = cv2.absdiff(cv2.blur(now.image, (3, 3)), cv2.blur(backdrop.picture.image, (3, 3)))
        # On a bold pattern, the slightest tremble of the camera opens a gap of its own.
        bare = as_mask(gap.max(axis=2) < _BARE_LEVELS + backdrop.picture.edges // 4) & ~backdrop.foreign
        return share(bare, telling) > _GONE_SHARE

    def follow(self, mapping: np.ndarray, now: Thumbnail) -> None:
        """The camera has moved."""
        self.place(as_quad(cv2.transform(self.quad[None], mapping)), self._picture.moved(mapping, now))
        self.see(now, self.footprint)

    def project(self, to_frame: np.ndarray) -> None:
        corners = as_corners(cv2.transform(self.quad[None], to_frame)[0])
        self.evidence.sighting = replace(self.evidence.sighting, corners=corners)

    def track(self) -> Track:
        hidden = self.hidden or self.needs_confirming
        return self.evidence.track(hidden=hidden, touched=self.touched, settled=self.settled)
