"""Notices when a whole round could have been played without the camera seeing any card of it."""

from collections.abc import Mapping

from companion.seating.sight import SeatSight, SeatState

_VISIT_S = 1  # of every seat being taken, between being empty and being empty again
_ROUND_S = 3  # quick players need 2.5 s for a round, and slow hands cover their cards for less


class Unseen:
    """For one round. Resting hands look just the same, so what it finds is worth a warning and no more."""

    def __init__(self) -> None:
        self._were_empty: set[int] = set()
        self._hidden_since: float | None = None

    def stretch(self, sights: Mapping[int, SeatSight], time: float) -> tuple[float, float] | None:
        """From when until when no seat could be made out, if that has just ended and was long enough."""
        if sights and all(map(_is_obscure, sights.values())):
            self._hidden_since = time if self._hidden_since is None else self._hidden_since
            return None
        since, self._hidden_since = self._hidden_since, None
        empty = {seat for seat, sight in sights.items() if sight.state is SeatState.WAITING}
        visited = empty and self._were_empty >= sights.keys()
        self._were_empty |= empty
        return (since, time) if since is not None and time - since >= (_VISIT_S if visited else _ROUND_S) else None


def _is_obscure(sight: SeatSight) -> bool:
    return sight.state in (SeatState.HAND, SeatState.LOOKING) or bool(sight.track and sight.track.hidden)
