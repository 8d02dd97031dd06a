"""What is known of the deck that a player brought, once the game is over."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from companion.cards import Card, Copy, Finish, as_designed, filled
from companion.referee.events import Fault
from companion.referee.setup import Mode
from companion.referee.state import Game


@dataclass(frozen=True)
class PlayedDeck:
    copies: tuple[Copy, ...]
    size: int

    @property
    def unseen(self) -> int:
        return max(0, self.size - len(self.copies))


def shown_by(game: Game, seat: int) -> list[Copy]:
    """Every sight of a card of this deck, oldest first. A check-in counts unless a stray card proved it wrong."""
    faults = {each.fault for judged in game.rounds for each in judged.irregularities if each.seat == seat}
    listed = () if Fault.NOT_CHECKED_IN in faults else game.decks[seat].checked_in
    return [*listed, *(play.copy for judged in game.rounds for play in judged.plays if play.seat == seat)]


def possible_twins(game: Game, seat: int) -> set[str]:
    """The designs that came up again too soon, while an unchecked finish left room for a holo and a plain copy."""
    return {
        judged.play_of(seat).card.id
        for judged in game.rounds
        if any(each.seat == seat and not each.certain for each in judged.irregularities)
    }


def played_deck(game: Game, seat: int, cards: Mapping[str, Card], later: Iterable[Copy] = ()) -> PlayedDeck:
    """`later` is what the table showed after the game. A card that is not among `cards` counts as never shown."""
    sights: dict[str, list[Finish]] = {}
    for copy in (*shown_by(game, seat), *later):
        if card := cards.get(copy.card.id):
            sights.setdefault(card.id, []).append(as_designed(Copy(card, copy.finish)).finish)
    promised = Finish(holo=True) if game.setup.mode is Mode.ULTIMATE else Finish()
    copies = (Copy(cards[key], filled(each, promised)) for key, seen in sights.items() for each in _told_apart(seen))
    return PlayedDeck(tuple(copies), _size(game, seat))


def _told_apart(sights: list[Finish]) -> list[Finish]:
    """One design is one copy, unless it was seen both as a holo and plain (S3). The latest word counts."""
    twins = {True, False} <= {finish.holo for finish in sights}
    copies: dict[bool | None, Finish] = {}
    for finish in sights:
        if not twins or finish.holo is not None:
            key = finish.holo if twins else None
            copies[key] = filled(finish, copies.get(key, Finish()))
    return list(copies.values())


def _size(game: Game, seat: int) -> int:
    """As agreed, unless a recount found more."""
    size, gone = game.setup.deck_size, 0
    for judged in game.rounds:
        gone += seat not in judged.kept and any(play.seat == seat for play in judged.plays)
        size = max(size, gone + judged.cards_left[seat])
    return size
