"""Where in a large picture a small card may have been overlooked."""

from collections.abc import Iterator, Sequence

import cv2
import numpy as np

from recognition.geometry import Quad, clip_box, scaled
from recognition.search.locate import print_map
from recognition.search.zoom import Zoom
from recognition.types import Box, Image

_LONG_SIDE_PX = 320
_MIN_SPOT_PX = 320  # a card of up to 180 px fits at any turn
_RARE_SHARE = 0.01  # of the picture, for a colour that is not the table's
_MIN_BUSY = 0.04  # the share of a spot's middle; only saves time on a bare table


class BusyMap:
    """Where a box has detail in colours that the table lacks."""

    def __init__(self, image: Image, box: Box) -> None:
        self._image, self._side_px = image, max(_MIN_SPOT_PX, max(box[2:]) // 6)
        self._zoom = Zoom(image, box, _LONG_SIDE_PX / max(box[2:]))
        colours = (self._zoom.image >> 5) @ np.array([64, 8, 1])
        rare = np.bincount(colours.ravel())[colours] < _RARE_SHARE * colours.size
        self._busy = (rare * print_map(self._zoom.image)).astype(np.float32)

    def share(self, quad: Quad) -> float:
        """How much of an outline is busy."""
        return cv2.mean(np.asarray(cv2.blur(self._busy, (13, 13)) > _MIN_BUSY, np.uint8), self._mask([quad]))[0]

    def spots(self, cards: Sequence[Quad]) -> Iterator[Box]:
        """Squares clear of these cards, the busiest first."""
        busy = cv2.GaussianBlur(self._busy * (1 - self._mask([scaled(card, 1.15) for card in cards])), (0, 0), 7)
        while (peak := cv2.minMaxLoc(busy))[1] > _MIN_BUSY:
            x, y = self._zoom.outward(np.array([peak[3]] * 4, np.float32))[0] - self._side_px / 2
            yield clip_box((round(x), round(y), self._side_px, self._side_px), self._image)
            cv2.circle(busy, peak[3], _LONG_SIDE_PX // 12, 0, -1)

    def _mask(self, quads: Sequence[Quad]) -> Image:
        mask = np.zeros(self._busy.shape, np.uint8)
        for quad in quads:
            cv2.fillConvexPoly(mask, self._zoom.inward(quad).round().astype(np.int32), 1)
        return mask
