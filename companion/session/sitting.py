"""A snapshot of the game in play, which any thread may read."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from companion.draft import Draft
from companion.referee.commands import Refusal
from companion.referee.events import RoundJudged
from companion.referee.state import Game
from companion.seating import SeatSight
from companion.storage.games import LoggedGame, Way


@dataclass(frozen=True)
class Sitting:
    logged: LoggedGame
    step: str  # names this point in the game; a command made against another is stale
    can_redo: bool = False
    draft: Draft = Draft()
    question: Refusal | None = None  # what the table must answer before the draft is judged
    notice: str = ""  # why something that the camera saw did not count
    sights: Mapping[int, SeatSight] = field(default_factory=dict)
    zones_placed: int = 0  # while the overhead camera learns the seats
    minutes_left: int | None = None

    @property
    def game(self) -> Game:
        return self.logged.game

    @property
    def way(self) -> Way:
        return self.logged.arrangement.way

    @property
    def finding_zones(self) -> bool:
        return self.way is Way.OVERHEAD and not self.logged.arrangement.zones and not self.game.outcome

    @property
    def verdict(self) -> RoundJudged | None:
        """The round that was the last thing to happen, which the table may still change or overrule."""
        last = self.logged.steps[-1].events[0]
        return last if isinstance(last, RoundJudged) else None

    @property
    def called(self) -> int | None:
        """The seat whose card is wanted next: the chooser's, and the others' once the category is picked."""
        game, draft = self.game, self.draft
        order = game.clockwise_from(game.chooser) if draft.revealed(game) else [game.chooser]
        wanted = (seat for seat in order if seat in game.seats_in and seat not in draft.entries)
        return None if game.outcome else next(wanted, None)

    @property
    def likely(self) -> list[str]:
        """A hint for recognition only: it is never shown, and never names a card."""
        return [deck.top.card.id for deck in self.game.decks if deck.top]

    @property
    def camera_news(self) -> object:
        """The part of what the camera sees that the screens show, for telling whether it has changed."""
        states = {seat: sight.state for seat, sight in self.sights.items()}
        tracks = [sight.track for sight in self.sights.values() if sight.track]
        guesses = {track.id: [each.card_id for each in track.sighting.guesses] for track in tracks}
        return self.zones_placed, states, guesses

    def hides(self, seat: int) -> bool:
        return seat != self.game.chooser and not self.draft.revealed(self.game) and not self.game.outcome
