"""The rules in our own words."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Rule:
    id: str
    printed: bool  # stated by the rule sheet, rather than a ruling on what it leaves open
    title: str
    text: str

    @property
    def citation(self) -> str:
        return f"printed rule {self.id}" if self.printed else f"ruling {self.id}"


CHAPTERS = {
    "Setting up": (
        Rule("S1", True, "Equal decks", "Two to ten players each bring the same number of cards, from 1 to 155."),
        Rule(
            "S2",
            True,
            "Three modes",
            "Friendly takes turns. In Competition the winner goes again. "
            "Ultimate is Competition with 1st Edition holos only.",
        ),
        Rule(
            "S3",
            True,
            "No card twice",
            "A deck holds each card once. A holo and its plain twin are different cards, "
            "and so are two designs of one animal.",
        ),
        Rule(
            "S4",
            True,
            "The family deal",
            "Pool your plain cards, shuffle, deal them out evenly and set the rest aside. "
            "Doubles are fine, holos are not, and nothing is at stake.",
        ),
        Rule("S5", True, "Who starts", "The table decides: rock paper scissors, the youngest, or chance."),
        Rule("S6", True, "Shuffling", "Shuffle for Friendly. In Competition you may order your deck if all agree."),
    ),
    "A round": (
        Rule(
            "R1",
            True,
            "The best value wins",
            "Heaviest, fastest, longest-lived or rarest. For population the lowest number wins, and extinct is 0. "
            "Values are compared exactly, in one unit.",
        ),
        Rule("R2", False, "Unknown values", "An unknown value loses to any known one. If all are unknown, all tie."),
        Rule(
            "R3",
            True,
            "Earth",
            "Earth wins whatever the category, and then leaves the game. A chooser with Earth picks nothing.",
        ),
        Rule(
            "R4",
            True,
            "The 1st Edition holo",
            "When leaders show the same animal, a copy that is both holo and 1st Edition beats those that are not. "
            "It does nothing against another animal, or for a card that is behind.",
        ),
        Rule(
            "R5",
            True,
            "Winning and tying",
            "The winner's card goes to the back of their deck, and so do cards that tie for best. "
            "Every other card leaves the game.",
        ),
    ),
    "Who chooses next": (
        Rule("T1", False, "After a tie", "The first tied player to the chooser's left. Anyone who is out is skipped."),
        Rule("T2", True, "After a Friendly win", "The player to the chooser's left; by house rule, to the winner's."),
        Rule("T3", True, "After a Competition win", "The winner chooses, in Ultimate too."),
    ),
    "Barred categories": (
        Rule(
            "B1",
            True,
            "Not twice running",
            "In Competition and Ultimate, a chooser who wins must pick another category next. A new winner picks "
            "freely, unless a house rule says otherwise. A win with Earth bars nothing.",
        ),
        Rule(
            "B2",
            True,
            "The last three cards",
            "With three cards or fewer, you may not repeat the pick that you last made with that animal while "
            "holding so few. By house rule, you must work through the categories.",
        ),
    ),
    "The end": (
        Rule("E1", True, "Last one in", "The only player with cards left wins."),
        Rule("E2", False, "Earth as the last card", "If Earth leaves nobody with cards, the round decides the game."),
        Rule(
            "E3",
            True,
            "The same final card",
            "Players who tie with the same animal as their last card draw. "
            "A lone 1st Edition holo wins first, unless a house rule says otherwise.",
        ),
        Rule("E4", False, "Stalemate", "If equal cards meet all the way round the decks, the players still in draw."),
        Rule(
            "E5",
            False,
            "Stopping early",
            "Anyone may concede. If the table stops or time runs out, most cards wins and equal counts draw. "
            "No prize is then due unless all agree.",
        ),
    ),
    "The prize": (
        Rule(
            "P1",
            False,
            "Only if agreed",
            "In Competition and Ultimate, if all agreed at the start, each loser gives the winner one card from the "
            "deck they played; by house rule only those who went out last, or nobody. A draw has no prize.",
        ),
        Rule("P2", True, "An agreed card", "A card named before the game is the prize."),
        Rule(
            "P3",
            True,
            "Otherwise, the least rare",
            "It is the least rare card that the winner lacks, counting their collection and the cards they showed.",
        ),
        Rule(
            "P4",
            False,
            "What least rare means",
            "Plain before holo, then the lower rarity tier, then the larger population. Unknown populations come "
            "later, and Earth last. Among equals the winner picks. A winner who owns them all gets nothing.",
        ),
    ),
    "When things go wrong": (
        Rule(
            "I1",
            False,
            "Irregular play",
            "A card that is twice in a deck, had left the game, is out of order or has the wrong finish for the mode "
            "never ends a game. The table takes it back, or allows it.",
        ),
        Rule("I2", False, "The last word", "The table may overrule any verdict. The record says that it did."),
    ),
}
RULES = {rule.id: rule for chapter in CHAPTERS.values() for rule in chapter}
