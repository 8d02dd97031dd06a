"""Where a game stands."""

from dataclasses import dataclass, field

from companion.cards import Category, Copy
from companion.referee.events import GameEnded, RoundJudged
from companion.referee.setup import Setup


@dataclass(frozen=True)
class Deck:
    """From the top: `unseen` cards whose order is not known, then the `queue` of those that went to the back."""

    unseen: int
    queue: tuple[Copy, ...] = ()
    gone: tuple[Copy, ...] = ()
    last_picks: dict[str, tuple[Category, ...]] = field(default_factory=dict)  # by animal, oldest first
    checked_in: tuple[Copy, ...] = ()
    agreed_prize: Copy | None = None
    out_at: int | None = None  # the `Game.moves` at which the player went out

    @property
    def size(self) -> int:
        return self.unseen + len(self.queue)

    @property
    def top(self) -> Copy | None:
        """The next card, once the deck has come round."""
        return self.queue[0] if self.queue and not self.unseen else None


@dataclass(frozen=True)
class Game:
    setup: Setup
    decks: tuple[Deck, ...]
    chooser: int
    rounds: tuple[RoundJudged, ...] = ()
    repeat_ban: Category | None = None
    dead_rounds: int = 0
    moves: int = 0  # events that changed anyone's cards
    outcome: GameEnded | None = None

    @property
    def cards_left(self) -> tuple[int, ...]:
        return tuple(deck.size for deck in self.decks)

    @property
    def seats_in(self) -> tuple[int, ...]:
        return tuple(seat for seat, deck in enumerate(self.decks) if deck.size)

    def clockwise_from(self, seat: int) -> list[int]:
        return [(seat + step) % len(self.decks) for step in range(len(self.decks))]
