"""What happened. Events hold their consequences, so a change of rules or cards never rewrites a past game.

They are stored by these field names: see `companion.storage.codec`.
"""

from dataclasses import dataclass
from enum import StrEnum
from typing import Literal

from companion.cards import Card, Category, Copy, Finish
from companion.referee.setup import Setup


class Witness(StrEnum):
    """Where a fact about a card came from."""

    TABLE = "table"
    CAMERA = "camera"
    DESIGN = "design"
    CODE = "code"
    EARLIER = "earlier"
    CHECK_IN = "check_in"


@dataclass(frozen=True)
class Play:
    seat: int
    card: Card
    finish: Finish = Finish()
    named_by: Witness = Witness.TABLE
    holo_by: Witness | None = None
    stamp_by: Witness | None = None

    @property
    def copy(self) -> Copy:
        return Copy(self.card, self.finish)


class Fault(StrEnum):
    TWICE_IN_DECK = "twice_in_deck"
    HAD_LEFT = "had_left"
    OUT_OF_ORDER = "out_of_order"
    NOT_TRUMP = "not_trump"
    HOLO_IN_FAMILY = "holo_in_family"
    NOT_CHECKED_IN = "not_checked_in"


@dataclass(frozen=True)
class Irregularity:
    seat: int
    fault: Fault
    certain: bool = True  # False where it may be the holo or plain twin of the card seen before


class Reason(StrEnum):
    BEST_VALUE = "best_value"
    ONLY_KNOWN = "only_known"
    EARTH = "earth"
    TRUMP = "trump"
    TIE = "tie"
    ALL_UNKNOWN = "all_unknown"
    FINAL_CARD = "final_card"
    OVERRULED = "overruled"


@dataclass(frozen=True)
class Verdict:
    winners: tuple[int, ...]  # several mean a tie
    reason: Reason
    trumped: tuple[int, ...] = ()  # leaders knocked out by a trump copy


class Ending(StrEnum):
    LAST_ONE_IN = "last_one_in"
    EARTH_LAST = "earth_last"
    SAME_FINAL_CARD = "same_final_card"
    STALEMATE = "stalemate"
    CONCEDED = "conceded"
    STOPPED = "stopped"
    TIME_UP = "time_up"


@dataclass(frozen=True)
class GameStarted:
    setup: Setup
    kind: Literal["started"] = "started"


@dataclass(frozen=True)
class DeckCheckedIn:
    seat: int
    copies: tuple[Copy, ...]
    kind: Literal["checked_in"] = "checked_in"


@dataclass(frozen=True)
class PrizeAgreed:
    seat: int  # who gives it, should they lose
    copy: Copy
    kind: Literal["prize_agreed"] = "prize_agreed"


@dataclass(frozen=True)
class RoundJudged:
    number: int
    chooser: int
    category: Category | None
    plays: tuple[Play, ...]
    verdict: Verdict
    kept: tuple[int, ...]  # seats whose card goes to the back; the other cards leave the game
    cards_left: tuple[int, ...]
    next_chooser: int | None
    repeat_ban: Category | None  # barred for the next chooser
    last_picks: tuple[Category, ...]  # the chooser's picks with this animal that count from now on
    dead: bool
    irregularities: tuple[Irregularity, ...] = ()
    kind: Literal["round"] = "round"

    def play_of(self, seat: int) -> Play:
        return next(play for play in self.plays if play.seat == seat)


@dataclass(frozen=True)
class CountsCorrected:
    cards_left: tuple[int, ...]
    next_chooser: int
    kind: Literal["recount"] = "recount"


@dataclass(frozen=True)
class PlayerConceded:
    seat: int
    next_chooser: int
    kind: Literal["conceded"] = "conceded"


@dataclass(frozen=True)
class GameEnded:
    winners: tuple[int, ...]  # several mean a draw
    ending: Ending
    kind: Literal["ended"] = "ended"


Event = GameStarted | DeckCheckedIn | PrizeAgreed | RoundJudged | CountsCorrected | PlayerConceded | GameEnded
