"""Lays out the chart of the cards left."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from companion.referee.events import CountsCorrected, Event, GameStarted, PlayerConceded, RoundJudged

_MOST_TICKS = 6
_TICK_STEPS = (1, 2, 5)


@dataclass(frozen=True)
class Count:
    after_round: int
    cards_left: tuple[int, ...]


@dataclass(frozen=True)
class Chart:
    """Places are in hundredths of the plot, from its top left."""

    counts: tuple[Count, ...]

    @property
    def round_ticks(self) -> range:
        return _ticks(self.counts[-1].after_round)

    @property
    def card_ticks(self) -> range:
        return _ticks(max(max(count.cards_left) for count in self.counts))

    def x(self, after_round: int) -> float:
        return round(100 * after_round / self.round_ticks[-1], 2)

    def y(self, cards: int) -> float:
        return round(100 - 100 * cards / self.card_ticks[-1], 2)

    def line(self, seat: int) -> str:
        width, height = self.round_ticks[-1], self.card_ticks[-1]
        return " ".join(
            f"{100 * count.after_round / width:.2f},{100 - 100 * count.cards_left[seat] / height:.2f}"
            for count in self.counts
        )


def chart_of(events: Sequence[Event]) -> Chart:
    counts: list[Count] = []
    for event in events:
        match event:
            case GameStarted(setup):
                counts.append(Count(0, (setup.deck_size,) * len(setup.players)))
            case RoundJudged():
                counts.append(Count(event.number, event.cards_left))
            case CountsCorrected(cards_left):
                counts.append(Count(counts[-1].after_round, cards_left))
            case PlayerConceded(seat):
                cards_left = tuple(0 if each == seat else size for each, size in enumerate(counts[-1].cards_left))
                counts.append(Count(counts[-1].after_round, cards_left))
    return Chart(tuple(counts))


def _ticks(most: int) -> range:
    """From 0 to a round number that is not below `most`."""
    steps = (step * 10**power for power in range(9) for step in _TICK_STEPS)
    step = next(step for step in steps if step * _MOST_TICKS >= most)
    return range(0, max(1, math.ceil(most / step)) * step + 1, step)
