"""Says who won and why."""

from collections.abc import Sequence
from dataclasses import dataclass

from companion.cards import Category
from companion.referee.compare import leaders
from companion.referee.events import Ending, GameEnded, Play, Reason, RoundJudged, Verdict
from companion.wording.rules import RULES, Rule
from companion.wording.values import as_printed, listed

BEST = {
    Category.WEIGHT: "heaviest",
    Category.SPEED: "fastest",
    Category.LIFESPAN: "longest-lived",
    Category.POPULATION: "rarest",
}


@dataclass(frozen=True)
class Explanation:
    headline: str
    because: str
    rule: Rule

    def __str__(self) -> str:
        return f"{self.headline} {self.because[:-1]} ({self.rule.citation})."


def explain_round(judged: RoundJudged, players: Sequence[str]) -> Explanation:
    return explain_verdict(judged.verdict, judged.plays, judged.category, players)


def explain_verdict(
    verdict: Verdict, plays: Sequence[Play], category: Category | None, players: Sequence[str]
) -> Explanation:
    names = listed(players[seat] for seat in verdict.winners)
    tied = len(verdict.winners) > 1
    because, rule = _because(verdict, plays, category)
    if tied and verdict.trumped:
        because += f" A 1st Edition holo knocks out {listed(players[seat] for seat in verdict.trumped)}."
    return Explanation(f"{names} tie!" if tied else f"{names} wins!", because, RULES[rule])


def _because(verdict: Verdict, plays: Sequence[Play], category: Category | None) -> tuple[str, str]:
    card = next(play.card for play in plays if play.seat == verdict.winners[0])
    if verdict.reason is Reason.OVERRULED:
        return "The table decided this round.", "I2"
    if verdict.reason is Reason.TRUMP:
        return f"{card.name} meets {card.name}, and the 1st Edition holo beats the rest.", "R4"
    if verdict.reason is Reason.EARTH or category is None:
        return "Earth beats every animal, and then leaves the game.", "R3"
    value = as_printed(card.stat(category), category)
    match verdict.reason:
        case Reason.ALL_UNKNOWN:
            return f"Nobody knows the {category} of any of these animals.", "R2"
        case Reason.ONLY_KNOWN:
            return f"Only {card.name} has a known {category}: {value}.", "R2"
        case Reason.FINAL_CARD:
            return f"Every last card is {card.name}, so by house rule no holo counts.", "E3"
        case Reason.TIE:
            return f"Their cards are equally the {BEST[category]}: {value}.", "R5"
    second = leaders([play for play in plays if play.seat not in verdict.winners], category)[0].card
    against = f"{value} against {second.name}'s {as_printed(second.stat(category), category)}"
    hint = " The lowest population wins." if category.lowest_wins else ""
    return f"{card.name} is the {BEST[category]}: {against}.{hint}", "R1"


_ENDINGS = {
    Ending.LAST_ONE_IN: ("Nobody else has any cards left.", "E1"),
    Ending.EARTH_LAST: ("Nobody has any cards left, so the last round decides.", "E2"),
    Ending.SAME_FINAL_CARD: ("They are left with the same final card.", "E3"),
    Ending.STALEMATE: ("Equal cards would go on meeting for ever.", "E4"),
    Ending.CONCEDED: ("Everyone else is out or has conceded.", "E5"),
    Ending.STOPPED: ("The table stopped early, so the most cards wins.", "E5"),
    Ending.TIME_UP: ("Time is up, so the most cards wins.", "E5"),
}


def explain_outcome(outcome: GameEnded, players: Sequence[str]) -> Explanation:
    names = listed(players[seat] for seat in outcome.winners)
    because, rule = _ENDINGS[outcome.ending]
    headline = f"{names} draw the game!" if len(outcome.winners) > 1 else f"{names} wins the game!"
    return Explanation(headline, because, RULES[rule])
