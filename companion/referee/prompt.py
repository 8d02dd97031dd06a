"""What the chooser may pick: rulings B1 and B2."""

from dataclasses import dataclass

from companion.cards import Card, Category
from companion.referee.commands import Objection, Refusal
from companion.referee.setup import LastThree
from companion.referee.state import Game

_LAST_CARDS = 3


@dataclass(frozen=True)
class Prompt:
    chooser: int
    needs_category: bool
    barred: dict[Category, Refusal]


def prompt(game: Game, card: Card | None) -> Prompt:
    """`card` is the chooser's, or None while it has not been shown."""
    if card and card.earth:
        return Prompt(game.chooser, needs_category=False, barred={})
    barred = {}
    if card:
        for category in _remembered(game, card):
            barred[category] = Refusal(Objection.LAST_THREE, (game.chooser,), category, card.name)
    if game.repeat_ban:
        barred[game.repeat_ban] = Refusal(Objection.JUST_WON_WITH, (game.chooser,), game.repeat_ban)
    return Prompt(game.chooser, needs_category=True, barred=barred)


def picks_after(game: Game, card: Card, category: Category | None) -> tuple[Category, ...]:
    """The picks with this animal that will count against the chooser, once they have picked `category`."""
    if category is None or game.decks[game.chooser].size > _LAST_CARDS:
        return ()
    if game.setup.house_rules.last_three is LastThree.EACH_ONCE:
        return (*_remembered(game, card), category)
    return (category,)


def _remembered(game: Game, card: Card) -> tuple[Category, ...]:
    deck = game.decks[game.chooser]
    picks = deck.last_picks.get(card.animal, ()) if deck.size <= _LAST_CARDS else ()
    return picks[-1:] if {*picks, game.repeat_ban} >= set(Category) else picks
