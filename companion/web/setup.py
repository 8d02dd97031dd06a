"""Starts a game: a new one, a rematch, the demo, or one that was left unfinished."""

import random
from dataclasses import replace

from flask import Blueprint, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from companion.errors import UserError
from companion.referee.commands import Refusal
from companion.referee.decide import begin
from companion.referee.setup import (
    DECK_SIZES,
    PLAYER_COUNTS,
    FinalCard,
    FriendlyTurn,
    HouseRules,
    LastThree,
    Mode,
    PrizeRule,
    RepeatBan,
    Setup,
)
from companion.storage.games import Arrangement, Way
from companion.storage.players import ANIMALS, COLOURS, LONGEST_NAME, Player, Players
from companion.watcher.demo_game import start_demo
from companion.watcher.watcher import NO_CAMERA
from companion.web.forms import at_step, choice, number
from companion.web.household import household
from companion.web.lookups import stored_game
from companion.wording.refusals import explain_refusal

blueprint = Blueprint("setup", __name__)

_TIME_LIMITS_MIN = range(1, 601)


@blueprint.get("/new")
def form() -> str:
    games, camera = household.session.games, household.watcher.camera
    last = games.load(games.latest() or 0)
    remembered = Players(household.database).everyone()
    way = last.arrangement.way if last else Way.SHOW if camera.isdigit() else Way.OVERHEAD
    seated = [player for player in last.players if player.id] if last else []
    return render_template(
        "setup.html",
        seats=[*seated, *_spare_seats(seated)][: PLAYER_COUNTS[-1]],
        remembered=remembered,
        setup=last.game.setup if last else Setup((), deck_size=10),
        way=Way.TAP if camera == NO_CAMERA else way,
        last=last,
        colours=COLOURS,
        animals=ANIMALS,
        longest_name=LONGEST_NAME,
    )


@blueprint.post("/new")
def start() -> ResponseReturnValue:
    rows = zip(*(request.form.getlist(key) for key in ("name", "colour", "animal")), strict=False)
    filled = {row: (name, colour, animal) for row, (name, colour, animal) in enumerate(rows) if name.strip()}
    if len(filled) not in PLAYER_COUNTS:
        raise UserError("Give the names of 2 to 10 players.")
    mode, family = choice(Mode, "mode"), "family" in request.form
    has_limit = request.form.get("time_limit", "").strip()
    time_limit = number("time_limit", _TIME_LIMITS_MIN, "The time limit") if has_limit else None
    rules = HouseRules(
        choice(FriendlyTurn, "friendly_turn"),
        choice(RepeatBan, "repeat_ban"),
        choice(LastThree, "last_three"),
        choice(FinalCard, "final_card"),
        choice(PrizeRule, "prize"),
    )
    stakes = "stakes" in request.form and mode is not Mode.FRIENDLY and not family
    size, first, way = _deck_size(len(filled), family), _first(list(filled)), choice(Way, "way")
    with household.database.transaction():  # a set-up that is refused adds and changes no player
        players = [Players(household.database).remember(*look) for look in filled.values()]
        setup = Setup(tuple(player.name for player in players), size, first, mode, family, rules, stakes)
        if isinstance(refusal := begin(setup), Refusal):
            raise UserError(explain_refusal(refusal, setup))
    household.session.start(setup, players, Arrangement(way, time_limit_min=time_limit))
    return _to_the_table()


@blueprint.post("/games/<int:game_id>/rematch")
def rematch(game_id: int) -> ResponseReturnValue:
    last = stored_game(game_id)
    with at_step() if "step" in request.form else household.session.lock:
        if last.simulated:
            start_demo(household.session)
        else:
            setup = last.game.setup
            # A prize is never at stake without being agreed anew.
            setup = replace(setup, first=(setup.first + 1) % len(setup.players), stakes=False)
            household.session.start(setup, last.players, replace(last.arrangement, trust_decks=False))
    return _to_the_table()


@blueprint.post("/games/<int:game_id>/resume")
def resume(game_id: int) -> ResponseReturnValue:
    session = household.session
    if not (session.sitting and session.sitting.logged.id == game_id):
        session.resume(stored_game(game_id).id)
    return _to_the_table()


@blueprint.post("/demo")
def demo() -> ResponseReturnValue:
    start_demo(household.session)
    return _to_the_table()


def _spare_seats(seated: list[Player]) -> list[Player]:
    colours = [colour for colour in COLOURS if all(colour != player.colour for player in seated)]
    animals = [animal for animal in ANIMALS if all(animal != player.animal for player in seated)]
    return [Player(None, "", *look) for look in zip(colours, animals, strict=False)]


def _deck_size(players: int, family: bool) -> int:
    if not family:
        return number("deck_size", DECK_SIZES, "The number of cards each")
    return number("pool", range(players, players * (DECK_SIZES[-1] + 1)), "The number of cards in the pile") // players


def _first(rows: list[int]) -> int:
    if request.form.get("starts") == "random":
        return random.randrange(len(rows))
    row = number("first", range(PLAYER_COUNTS[-1]), "The player who starts")
    if row not in rows:
        raise UserError("Pick a player with a name to start.")
    return rows.index(row)


def _to_the_table() -> ResponseReturnValue:
    household.watcher.lend(None)
    return redirect(url_for("play.table"), 303)
