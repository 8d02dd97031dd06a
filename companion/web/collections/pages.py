"""The collections: looking through one, adding to it, and what it lacks."""

from flask import Blueprint, Response, abort, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from companion.errors import UserError
from companion.storage.collections import Collections, SavedDecks
from companion.storage.players import ANIMALS, COLOURS, LONGEST_NAME, Players
from companion.web.collections.filling import stated, tray_page
from companion.web.collections.tray import Tray, Trays
from companion.web.forms import changed
from companion.web.household import household
from companion.web.live import live_page
from companion.web.lookups import paged, search_letters, stored_player
from companion.wording.prizes import finish_words

blueprint = Blueprint("collections", __name__, url_prefix="/collections")
blueprint.add_app_template_global(finish_words)


def _tray(player_id: int) -> Tray:
    stored_player(player_id)
    return household.desk(Trays).tray(f"collection-{player_id}", is_deck=False)


@blueprint.get("")
def index() -> str:
    collections, players = Collections(household.database), Players(household.database).everyone()
    return render_template(
        "collections/index.html",
        sizes={each: collections.size(each.id or 0) for each in players},
        colours=COLOURS,
        animals=ANIMALS,
        longest_name=LONGEST_NAME,
    )


@blueprint.post("")
def add_player() -> ResponseReturnValue:
    players, form = Players(household.database), request.form
    name = form.get("name", "")
    added = players.named(name) or players.remember(name, form.get("colour", ""), form.get("animal", ""))
    return redirect(url_for(".player", player_id=added.id), 303)


@blueprint.get("/<int:player_id>")
def player(player_id: int) -> ResponseReturnValue:
    collections, letters = Collections(household.database), search_letters()
    return live_page(
        "collections/player.html",
        lambda: {
            "player": stored_player(player_id),
            "letters": letters,
            "size": collections.size(player_id),
            "page": paged(lambda *window: list(collections.copies(player_id, letters, *window).items())),
            "sets": household.catalogue.sets(),
            "owned": collections.designs_by_set(player_id),
            "decks": SavedDecks(household.database).of(player_id),
        },
    )


@blueprint.get("/<int:player_id>/missing")
def missing(player_id: int) -> str:
    set_name = request.args.get("set", "")
    if set_name not in household.catalogue.sets():
        abort(404, "There is no such set.")
    page = paged(lambda *window: Collections(household.database).missing(player_id, set_name, *window))
    return render_template("collections/missing.html", player=stored_player(player_id), set_name=set_name, page=page)


@blueprint.get("/<int:player_id>/add")
def adding(player_id: int) -> ResponseReturnValue:
    return tray_page("collections/add.html", _tray(player_id), lambda: {"player": stored_player(player_id)})


@blueprint.post("/<int:player_id>/add")
def add(player_id: int) -> ResponseReturnValue:
    tray = _tray(player_id)
    with tray.lock:
        if not (copies := tray.copies):
            raise UserError("No cards are waiting to be added.")
        Collections(household.database).add(player_id, copies)
        tray.refill()
    tray.stop_filming()
    return redirect(url_for(".player", player_id=player_id), 303)


@blueprint.post("/<int:player_id>/copies/<int:copy_id>")
def change(player_id: int, copy_id: int) -> Response:
    collections = Collections(household.database)
    if "remove" in request.form:
        collections.remove(player_id, copy_id)
    else:
        collections.change_finish(player_id, copy_id, stated)
    return changed()


@blueprint.post("/<int:player_id>/decks/<int:deck_id>/delete")
def delete_deck(player_id: int, deck_id: int) -> Response:
    SavedDecks(household.database).delete(player_id, deck_id)
    return changed()
