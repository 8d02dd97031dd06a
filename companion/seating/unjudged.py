"""Notices a round that was played and never judged, when nobody is there to ask."""

from collections.abc import Mapping
from dataclasses import replace

from companion.seating.sight import SeatSight, SeatState

_MISSED_S = 1  # of every seat being taken, with no verdict
_STRANGE_S = 4  # a hand may rest on every card for a while, but not for this long
_AT_REST = {SeatState.NAMED, SeatState.UNSURE, SeatState.CROWDED}


class Unjudged:
    """A doubtful seat has its chance for as long as the round's cards stay on the table."""

    def __init__(self) -> None:
        self.seat, self.state = 0, SeatState.WAITING  # what holds the round up
        self._full_since: float | None = None
        self._played: set[int] = set()
        self._names: dict[int, str | None] = {}

    def is_over(self, sights: Mapping[int, SeatSight], time: float) -> bool:
        """Whether the cards are being cleared away."""
        # What is taken for decks may be copies of one unknown card, and then a round goes by when they are cleared.
        sights = {
            seat: replace(sight, state=SeatState.UNSURE) if sight.state is SeatState.WAITING and sight.track else sight
            for seat, sight in sights.items()
        }
        states = {seat: sight.state for seat, sight in sights.items()}
        if any(states.get(seat) is SeatState.WAITING for seat in self._played):
            return True
        if {SeatState.WAITING, SeatState.JUDGED} & set(states.values()):
            self._full_since, self.state = None, SeatState.WAITING
            return False
        resting = {seat: sight.track for seat, sight in sights.items() if sight.track and sight.state in _AT_REST}
        names = {seat: track.sighting.card_id for seat, track in resting.items() if states[seat] is SeatState.NAMED}
        if self._full_since is None and names:
            self._full_since = time
        overdue = self._full_since is not None and time - self._full_since >= _MISSED_S
        doubtful = [seat for seat in (*resting, *states) if seat not in names]
        if not doubtful or not (len(resting) == len(states) or (overdue and names)):
            return False
        if doubtful[0] in resting or self.state not in _AT_REST:
            self.seat, self.state = doubtful[0], states[doubtful[0]]
        self._names = names | self._names
        # What was there all along may be no card, so it proves nothing by going unless there is nothing else.
        laid = {seat for seat, track in resting.items() if track.laid}
        self._played = laid | set(self._names) or set(states)
        # With no name to go by, nothing would show that cards laid on top of these are the next round's.
        strange = not self._names and len(laid) == len(states)
        return strange and all(time - track.since > _STRANGE_S for track in resting.values())

    def differs_from(self, verdict: Mapping[int, str]) -> bool:
        """Whether these cards, by seat, belong to a later round."""
        return any(verdict.get(seat) != name for seat, name in self._names.items())
