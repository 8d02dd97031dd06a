"""What is already known of a copy's finish, and who says so."""

from dataclasses import replace

from companion.cards import Finish
from companion.referee.events import Play, Witness
from companion.referee.state import Deck


def informed(play: Play, deck: Deck | None = None) -> Play:
    """Fills in only what is unchecked, and only from what must be this very copy."""
    if play.card.holo_only:
        play = _filled(play, Finish(holo=True), Witness.DESIGN)
    if deck is None:
        return play
    listed = [copy for copy in deck.checked_in if copy.may_be(play.copy)]
    if len(listed) == 1:
        play = _filled(play, listed[0].finish, Witness.CHECK_IN)
    if deck.top and deck.top.may_be(play.copy):
        play = _filled(play, deck.top.finish, Witness.EARLIER)
    return play


def attested(play: Play, finish: Finish, witness: Witness) -> Play:
    """The play with each fact that `finish` states, in place of what was thought before."""
    if finish.holo is not None:
        play = replace(play, finish=replace(play.finish, holo=finish.holo), holo_by=witness)
    if finish.first_edition is not None:
        play = replace(play, finish=replace(play.finish, first_edition=finish.first_edition), stamp_by=witness)
    return play


def _filled(play: Play, known: Finish, witness: Witness) -> Play:
    gaps = Finish(
        known.holo if play.finish.holo is None else None,
        known.first_edition if play.finish.first_edition is None else None,
    )
    return attested(play, gaps, witness)
