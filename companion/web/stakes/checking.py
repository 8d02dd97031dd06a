"""The optional check-in: each deck is shown before the first round, and the prizes may be named."""

from flask import Response, abort, redirect, request, url_for
from flask.typing import ResponseReturnValue

from companion.cards import Copy, as_designed, filled
from companion.errors import UserError
from companion.referee.commands import AgreePrize, CheckIn
from companion.referee.setup import PrizeRule
from companion.session.sitting import Sitting
from companion.storage.collections import LONGEST_DECK_NAME, Collections, SavedDecks
from companion.storage.ledger import Ledger
from companion.web.collections.filling import choices, stated, tray_page
from companion.web.collections.tray import Tray, Trays
from companion.web.forms import at_step, chosen_card, stay
from companion.web.household import household
from companion.web.live import live_page
from companion.web.stakes.area import blueprint
from companion.wording.values import listed


def _sitting(seat: int = 0) -> Sitting:
    """Once the check-in is over, its pages lead to the game."""
    sitting = household.session.sitting
    if sitting is None or sitting.game.rounds or sitting.game.outcome or sitting.logged.simulated:
        if request.method == "POST":
            raise UserError("Decks are checked in before the first round of a game with real cards.")
        abort(redirect(url_for("play.table")))
    if seat >= len(sitting.logged.players):
        abort(404, "That player is not in this game.")
    return sitting


def _tray(seat: int) -> Tray:
    logged, trays = _sitting(seat).logged, household.desk(Trays)
    key = f"deck-{logged.id}-{seat}"
    is_new = key not in trays.open
    tray = trays.tray(key, is_deck=True, owner_id=logged.players[seat].id)
    if is_new:
        tray.refill(logged.game.decks[seat].checked_in)
    return tray


def _view(seat: int = 0) -> dict[str, object]:
    sitting = _sitting(seat)
    setup = sitting.game.setup
    return {
        "sitting": sitting,
        "game": sitting.game,
        "seat": seat,
        "player": sitting.logged.players[seat],
        "has_prize": setup.stakes and setup.house_rules.prize is not PrizeRule.NONE,
    }


@blueprint.get("/play/check-in")
def check_in() -> ResponseReturnValue:
    return live_page("stakes/check_in.html", _view)


@blueprint.get("/play/check-in/<int:seat>")
def deck(seat: int) -> ResponseReturnValue:
    tray, decks = _tray(seat), SavedDecks(household.database)

    def view() -> dict[str, object]:
        if _tray(seat) is not tray:
            abort(409)  # another game has begun
        saved = decks.of(_sitting(seat).logged.players[seat].id)
        return _view(seat) | {"decks": saved, "longest_name": LONGEST_DECK_NAME}

    return tray_page("stakes/deck.html", tray, view)


@blueprint.post("/play/check-in/<int:seat>")
def confirm_deck(seat: int) -> ResponseReturnValue:
    tray = _tray(seat)
    with at_step():
        household.session.order(CheckIn(seat, tuple(tray.copies)))
    tray.stop_filming()
    return redirect(url_for(".check_in"), 303)


@blueprint.post("/play/check-in/<int:seat>/save")
def save_deck(seat: int) -> Response:
    tray, player = _tray(seat), _sitting(seat).logged.players[seat]
    if player.id is None:
        raise UserError(f"{player.name} is not a stored player, so there is nowhere to save the deck.")
    SavedDecks(household.database).save(player.id, request.form.get("name", ""), tray.copies)
    tray.tell("The deck is saved.")
    return stay()


@blueprint.post("/play/check-in/<int:seat>/load/<int:deck_id>")
def load_deck(seat: int, deck_id: int) -> Response:
    database, player = household.database, _sitting(seat).logged.players[seat]
    copies = SavedDecks(database).copies(player.id, deck_id)
    if not copies:
        raise UserError("That deck was deleted, or none of its cards is in the catalogue any more.")
    owned = Collections(database).copies_of(player.id, {copy.card.id for copy in copies}).values()
    lost = [
        copy.card.name
        for copy in copies
        if Ledger(database).has_given(player.id, copy) and not any(copy.may_be(each) for each in owned)
    ]
    notice = f"{player.name} gave {listed(lost)} as a prize. Take out what is no longer in the deck." if lost else ""
    _tray(seat).refill(copies, notice)
    return stay()


@blueprint.get("/play/check-in/<int:seat>/prize")
def stake(seat: int) -> ResponseReturnValue:
    return live_page("stakes/stake.html", lambda: _view(seat) | {"choices": choices()})


@blueprint.post("/play/check-in/<int:seat>/prize")
def name_stake(seat: int) -> ResponseReturnValue:
    with at_step():
        copy = as_designed(Copy(chosen_card(), stated()))
        listed_as = [each for each in _sitting(seat).game.decks[seat].checked_in if each.may_be(copy)]
        finish = filled(copy.finish, listed_as[0].finish) if len(listed_as) == 1 else copy.finish
        household.session.order(AgreePrize(seat, Copy(copy.card, finish)))
    return redirect(url_for(".check_in"), 303)
