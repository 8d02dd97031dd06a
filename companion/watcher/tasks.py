"""Other uses of the camera than refereeing, such as teaching cards or a tilt test."""

from collections.abc import Callable
from typing import Protocol

from companion.seating import SeatState, ShowSeating
from recognition.scene import Scene, Track
from recognition.types import Frame


class CameraTask(Protocol):
    purpose: str  # completes "The camera is busy ...", such as "learning cards"
    needs_scene: bool  # False saves the work of recognition, and `scene` is then None
    done: bool

    def see(self, frame: Frame, scene: Scene | None) -> None:
        """Called on the watcher's thread, so slow work belongs elsewhere."""


class HeldUpCards:
    """Reports each card that is held up, named or not, once."""

    needs_scene = True

    def __init__(self, purpose: str, on_card: Callable[[Track], None]) -> None:
        self.purpose = purpose
        self.done = False
        self._on_card = on_card
        self._seating = ShowSeating()

    def see(self, frame: Frame, scene: Scene | None) -> None:
        sight = self._seating.observe(scene) if scene else None
        if sight and sight.track and sight.state in (SeatState.NAMED, SeatState.UNSURE):
            self._seating.consume()
            self._on_card(sight.track)
