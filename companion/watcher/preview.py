"""The camera's picture as the screens may see it: cards outlined, and secret ones covered."""

import threading

import cv2
import numpy as np

from companion.seating import SeatState
from companion.session.session import Session
from companion.session.sitting import Sitting
from companion.storage.games import Way
from recognition.drawing import outline
from recognition.geometry import centre
from recognition.photos import to_jpeg
from recognition.scene import Scene
from recognition.types import Frame, Image, Sighting

_WIDTH_PX = 800
_FROSTED_WIDTH_PX = 16  # a card is a pixel or two at this width, and a hand still shows
_COVER_BGR = (72, 92, 38)


class Preview:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._newest: tuple[Frame, Scene | None, Sitting | None] | None = None
        self._drawn: tuple[object, bytes] = (None, b"")
        self._lock = threading.Lock()

    def update(self, frame: Frame, scene: Scene | None, lent: bool) -> None:
        sitting = self._session.sitting
        # In show mode, a borrowed camera looks at a card that someone has chosen to hold up.
        self._newest = frame, scene, None if lent and sitting and sitting.way is Way.SHOW else sitting

    def jpeg(self) -> bytes | None:
        """Drawn once a frame, however many screens ask."""
        with self._lock:
            newest = self._newest
            if newest and self._drawn[0] is not newest:
                self._drawn = newest, to_jpeg(self._draw(*newest), quality=75)
            return self._drawn[1] or None

    def _draw(self, frame: Frame, scene: Scene | None, sitting: Sitting | None) -> Image:
        scale = min(1, _WIDTH_PX / max(frame.image.shape))
        image = np.asarray(cv2.resize(frame.image, None, fx=scale, fy=scale), np.uint8)
        secret = self._secret_places(image, sitting)
        if secret.any():
            tiny = cv2.resize(image, (_FROSTED_WIDTH_PX, _FROSTED_WIDTH_PX), interpolation=cv2.INTER_AREA)
            cv2.copyTo(cv2.resize(tiny, secret.shape[::-1], interpolation=cv2.INTER_CUBIC), secret, image)
        shown = []
        for track in scene.tracks if scene else ():
            a, b, c, d = ((x * scale, y * scale) for x, y in track.sighting.corners)
            x, y = np.clip(centre((a, b, c, d)), 0, np.subtract(secret.shape[::-1], 1)).astype(int)
            if secret[y, x] or (sitting and sitting.finding_zones):
                cv2.fillConvexPoly(image, np.array((a, b, c, d), np.int32), _COVER_BGR, cv2.LINE_AA)
            else:
                shown.append(Sighting((a, b, c, d), track.sighting.card_id))
        return outline(image, shown, self._name)

    def _secret_places(self, image: Image, sitting: Sitting | None) -> Image:
        mask = np.zeros(image.shape[:2], np.uint8)
        if sitting is None or sitting.way is Way.TAP or sitting.game.outcome:
            return mask
        if sitting.way is Way.SHOW:
            return mask + (sitting.called is None and not sitting.draft.revealed(sitting.game))
        for seat, zone in self._session.zones.items():
            sight = sitting.sights.get(seat)
            if sitting.hides(seat) and not (sight and sight.state is SeatState.JUDGED):
                cv2.fillPoly(mask, [(np.array(zone) * mask.shape[::-1]).astype(np.int32)], (1,))
        return mask

    def _name(self, sighting: Sighting) -> str:
        card = self._session.catalogue.card(sighting.card_id or "")
        return card.name if card else "?"
