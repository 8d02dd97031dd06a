"""The camera, borrowed by a page for cards that are held up."""

import time
from collections.abc import Callable

from companion.watcher.tasks import HeldUpCards
from recognition.scene import Scene, Track
from recognition.types import Frame


class Showing(HeldUpCards):
    """Gives the camera back when no card has been held up for `patience_s`."""

    patience_s = 45

    def __init__(self, purpose: str, on_card: Callable[[Track], None], clock: Callable[[], float] = time.monotonic):
        def seen(track: Track) -> None:
            self._last_at = clock()
            on_card(track)

        super().__init__(purpose, seen)
        self._clock, self._last_at = clock, clock()

    def see(self, frame: Frame, scene: Scene | None) -> None:
        if self._clock() - self._last_at > self.patience_s:
            self.done = True
        else:
            super().see(frame, scene)
