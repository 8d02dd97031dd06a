"""Tells face-down decks that lie alone in the seats from cards that are not known."""

from collections.abc import Sequence

from recognition.evidence import correlation
from recognition.scene import Track

# Correlation. Simulated backs in two seats mostly scored over this; of 2,500 pairs of different faces, none did.
_SAME_BACK = 0.93


class Decks:
    """One back looks like any unknown card. But every seat holding the same picture since before play is decks."""

    def __init__(self) -> None:
        self._known: set[int] = set()
        self._compared: list[int] = []

    def __contains__(self, track: Track) -> bool:
        return track.id in self._known and not track.laid

    def observe(self, seats: Sequence[Sequence[Track]]) -> None:
        alone = [tracks[0] for tracks in seats if len(tracks) == 1 and _may_be_a_deck(tracks[0])]
        ids = [track.id for track in alone]
        if len(alone) == len(seats) and ids != self._compared:
            self._compared = ids
            if all(any(_share_a_back(track, other) for other in alone) for track in alone):
                self._known = set(ids)


def _may_be_a_deck(track: Track) -> bool:
    return track.settled and not (track.sighting.card_id or track.laid or track.hidden)


def _share_a_back(track: Track, other: Track) -> bool:
    return other is not track and correlation(track.crop, other.crop) > _SAME_BACK
