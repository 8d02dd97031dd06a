"""What the camera makes of one seat."""

from dataclasses import dataclass
from enum import StrEnum

from recognition.scene import Track


class SeatState(StrEnum):
    WAITING = "waiting"  # for a card; the sight has a track if what lies there is taken for a deck
    HAND = "hand"  # something is in the way
    LOOKING = "looking"
    NAMED = "named"
    UNSURE = "unsure"  # a card lies at rest, and looking longer will not name it
    CROWDED = "crowded"  # two cards, and they are staying
    JUDGED = "judged"  # the card has been played already


@dataclass(frozen=True)
class SeatSight:
    state: SeatState
    track: Track | None = None

    @property
    def is_empty(self) -> bool:
        return self.state is SeatState.WAITING and self.track is None
