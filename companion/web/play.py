"""The table: the live page of the game, and the taps of an ordinary round."""

from dataclasses import dataclass, replace

from flask import Blueprint
from flask.typing import ResponseReturnValue

from companion.cards import STARTER_SET, Card, Category
from companion.draft import Draft, Entry
from companion.seating import SeatState
from companion.session.sitting import Sitting
from companion.storage.games import Way
from companion.storage.players import Player
from companion.web.access import spectators_too
from companion.web.forms import at_step, choice, stay
from companion.web.household import household
from companion.web.live import live_page

blueprint = Blueprint("play", __name__, url_prefix="/play")

TEMPLATE = "play/table.html"
_GUESSES_SHOWN = 3


@dataclass(frozen=True)
class SeatView:
    """What may be shown of a seat. While it is hidden, that is only whether a card is there."""

    seat: int
    player: Player
    cards_left: int
    state: str  # a SeatState's name in lower case, "hidden" or "out"
    entry: Entry | None = None
    track: int | None = None
    guesses: tuple[Card, ...] = ()


def seat_view(sitting: Sitting, seat: int) -> SeatView:
    entry, sight = sitting.draft.entries.get(seat), sitting.sights.get(seat)
    state = SeatState.NAMED if entry else sight.state if sight else SeatState.WAITING
    if state is SeatState.NAMED and not entry:
        state = SeatState.JUDGED  # taken back, and still lying there
    if state is SeatState.JUDGED and sitting.way is Way.SHOW:
        state = SeatState.WAITING  # the card in view is the last player's
    view = SeatView(seat, sitting.logged.players[seat], sitting.game.cards_left[seat], state.name.lower())
    if not view.cards_left:
        return replace(view, state="out")
    if sitting.hides(seat):
        return view if state in (SeatState.WAITING, SeatState.HAND, SeatState.JUDGED) else replace(view, state="hidden")
    if state is SeatState.UNSURE and sight and sight.track:
        cards = (household.catalogue.card(guess.card_id) for guess in sight.track.sighting.guesses)
        offered = [card for card in cards if card and (card.set_name != STARTER_SET or uses_starter_set(sitting))]
        return replace(view, track=sight.track.id, guesses=tuple(offered[:_GUESSES_SHOWN]))
    return replace(view, entry=entry)


def uses_starter_set(sitting: Sitting) -> bool:
    plays = [entry.play for entry in sitting.draft.entries.values()]
    plays += [play for judged in sitting.game.rounds[-1:] for play in judged.plays]
    checked_in = [copy for deck in sitting.game.decks for copy in deck.checked_in]
    return any(copy.card.set_name == STARTER_SET for copy in (*(play.copy for play in plays), *checked_in))


def view() -> dict[str, object]:
    sitting = household.session.sitting
    if sitting is None:
        return {"sitting": None}
    return {
        "sitting": sitting,
        "game": sitting.game,
        "draft": sitting.draft,
        "players": sitting.logged.players,
        "names": sitting.game.setup.players,
        "seats": [seat_view(sitting, seat) for seat in range(len(sitting.logged.players))],
        "prompt": sitting.draft.prompt(sitting.game),
    }


@blueprint.get("")
@spectators_too
def table() -> ResponseReturnValue:
    return live_page(TEMPLATE, view)


@blueprint.post("/category")
def pick() -> ResponseReturnValue:
    with at_step():
        household.session.pick(choice(Category, "category"))
    return stay()


@blueprint.post("/unpick")
def unpick() -> ResponseReturnValue:
    with at_step() as sitting:
        household.session.amend(replace(sitting.draft, category=None))
    return stay()


@blueprint.post("/allow")
def allow() -> ResponseReturnValue:
    with at_step() as sitting:
        household.session.amend(replace(sitting.draft, allow_irregular=sitting.question is not None))
    return stay()


@blueprint.post("/judge")
def judge() -> ResponseReturnValue:
    with at_step() as sitting:
        household.session.amend(replace(sitting.draft, paused=False))
    return stay()


@blueprint.post("/afresh")
def afresh() -> ResponseReturnValue:
    with at_step():
        household.session.amend(Draft())
    return stay()
