"""What the table agrees before a game."""

from dataclasses import dataclass
from enum import StrEnum

PLAYER_COUNTS = range(2, 11)
DECK_SIZES = range(1, 156)


class Mode(StrEnum):
    FRIENDLY = "friendly"
    COMPETITION = "competition"
    ULTIMATE = "ultimate"


class FriendlyTurn(StrEnum):
    LEFT_OF_CHOOSER = "left_of_chooser"
    LEFT_OF_WINNER = "left_of_winner"


class RepeatBan(StrEnum):
    OWN_PICK = "own_pick"
    ANY_WIN = "any_win"


class LastThree(StrEnum):
    NOT_TWICE_RUNNING = "not_twice_running"
    EACH_ONCE = "each_once"


class FinalCard(StrEnum):
    HOLO_WINS = "holo_wins"
    DRAW = "draw"


class PrizeRule(StrEnum):
    EACH_LOSER = "each_loser"
    RUNNER_UP = "runner_up"
    NONE = "none"


@dataclass(frozen=True)
class HouseRules:
    friendly_turn: FriendlyTurn = FriendlyTurn.LEFT_OF_CHOOSER
    repeat_ban: RepeatBan = RepeatBan.OWN_PICK
    last_three: LastThree = LastThree.NOT_TWICE_RUNNING
    final_card: FinalCard = FinalCard.HOLO_WINS
    prize: PrizeRule = PrizeRule.EACH_LOSER


@dataclass(frozen=True)
class Setup:
    players: tuple[str, ...]  # clockwise; a seat is an index into this
    deck_size: int
    first: int = 0
    mode: Mode = Mode.FRIENDLY
    family: bool = False
    house_rules: HouseRules = HouseRules()
    stakes: bool = False
