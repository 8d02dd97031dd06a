"""Saving everything, and deleting a player, a game or the pictures."""

import shutil
from contextlib import ExitStack
from datetime import date
from enum import StrEnum
from tempfile import TemporaryFile

from flask import Blueprint, Response, redirect, render_template, request, send_file, url_for
from flask.typing import ResponseReturnValue

from companion.starter.deck import starter_cards
from companion.storage.backup import ASIDE_PREFIX, BACKUP_SUFFIX, write_backup
from companion.storage.deleting import delete_crops, delete_player, delete_views, scrub
from companion.storage.players import Players
from companion.web.forms import choice
from companion.web.household import household

blueprint = Blueprint("backup", __name__)


class _Pictures(StrEnum):
    ROUNDS = "rounds"
    ALL = "all"


@blueprint.get("/backup")
def index() -> str:
    folder = household.database.path.parent
    return render_template(
        "backup/index.html",
        players=Players(household.database).everyone(),
        folder=folder,
        set_aside=sorted(path.name for path in folder.glob(f"{ASIDE_PREFIX}*")),
        suffix=BACKUP_SUFFIX,
        deleted=request.args.get("deleted"),
    )


@blueprint.get("/backup/download")
def download() -> Response:
    with ExitStack() as unsent:
        file = unsent.enter_context(TemporaryFile())
        write_backup(household.database.path, file)
        size = file.tell()
        file.seek(0)
        name = f"animal-cards-{date.today()}{BACKUP_SUFFIX}"
        response = send_file(file, "application/octet-stream", as_attachment=True, download_name=name)
        response.content_length = size  # so that the browser knows a broken download for one
        unsent.pop_all()
    return response


@blueprint.post("/games/<int:game_id>/delete")
def remove_game(game_id: int) -> ResponseReturnValue:
    session = household.session
    with session.lock:
        session.games.forget(game_id)
        if session.sitting and session.sitting.logged.id == game_id:
            session.resume(None)
            household.watcher.lend(None)
    return _scrubbed(url_for("history.index", deleted="game"))


@blueprint.post("/players/<int:player_id>/delete")
def remove_player(player_id: int) -> ResponseReturnValue:
    session = household.session
    with session.lock:
        delete_player(household.database, player_id)
        sitting = session.sitting
        if sitting and player_id in (player.id for player in sitting.logged.players):
            session.resume(sitting.logged.id)
            if not sitting.game.outcome:
                session.amend(sitting.draft.pinned())
    return _scrubbed(url_for("backup.index", deleted="player"))


@blueprint.post("/pictures/delete")
def remove_pictures() -> ResponseReturnValue:
    which = choice(_Pictures, "which")
    with household.session.lock, household.database.transaction():
        delete_crops(household.database)
        if which is _Pictures.ALL:
            delete_views(household.catalogue, {card.id for card in starter_cards()})
    if which is _Pictures.ALL:
        cache = household.database.cache_folder  # holds a small copy of each reference picture
        with household.watcher.library():  # so that nothing is being written there
            if cache.exists():
                shutil.rmtree(cache)
    return _scrubbed(url_for("backup.index", deleted="pictures"))


def _scrubbed(next_page: str) -> ResponseReturnValue:
    household.session.changes.announce()
    scrub(household.database)
    return redirect(next_page, 303)
