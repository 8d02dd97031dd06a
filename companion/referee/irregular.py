"""Notices play that breaks the rules without ending the game."""

from collections.abc import Iterator

from companion.referee.events import Fault, Irregularity, Play
from companion.referee.setup import Mode
from companion.referee.state import Game


def irregularities(game: Game, play: Play) -> Iterator[Irregularity]:
    if misplaced := _misplaced(game, play):
        yield misplaced
    if game.setup.mode is Mode.ULTIMATE and play.finish.trump is False:
        yield Irregularity(play.seat, Fault.NOT_TRUMP)
    if game.setup.family and play.finish.holo:
        yield Irregularity(play.seat, Fault.HOLO_IN_FAMILY)


def _misplaced(game: Game, play: Play) -> Irregularity | None:
    deck = game.decks[play.seat]
    held = [copy for copy in deck.queue if copy.may_be(play.copy)]
    gone = [copy for copy in deck.gone if copy.may_be(play.copy)]
    if deck.top:
        if deck.top.may_be(play.copy):
            return None
        return Irregularity(play.seat, Fault.HAD_LEFT if gone and not held else Fault.OUT_OF_ORDER)
    listed = [copy for copy in deck.checked_in if copy.may_be(play.copy)]
    if deck.checked_in and not listed:
        return Irregularity(play.seat, Fault.NOT_CHECKED_IN)
    seen = held + gone
    if game.setup.family or not seen or len(seen) < len(listed):
        return None
    may_be_twin = (
        None in (play.finish.holo, seen[0].finish.holo)
        and sum(copy.card.id == play.card.id for copy in deck.queue + deck.gone) == 1
        and game.setup.mode is not Mode.ULTIMATE
        and not listed
    )
    return Irregularity(play.seat, Fault.HAD_LEFT if gone else Fault.TWICE_IN_DECK, certain=not may_be_twin)
