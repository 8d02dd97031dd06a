"""The first page, the rules and the settings."""

from flask import Blueprint, g, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from companion.storage.settlement import Settlement
from companion.web.access import spectators_too
from companion.web.forms import changed
from companion.web.household import household
from companion.web.live import live_page
from companion.web.pairing import Role
from companion.wording.rules import CHAPTERS

blueprint = Blueprint("home", __name__)


@blueprint.get("/")
@spectators_too
def index() -> ResponseReturnValue:
    return live_page("home.html", _home) if g.may_play else redirect(url_for("play.table"))


def _home() -> dict[str, object]:
    session = household.session
    sitting = session.sitting
    demo_runs = sitting is not None and sitting.logged.simulated
    last = sitting.logged if sitting and not demo_runs else session.games.load(session.games.latest() or 0)
    prize_due = last and last.game.outcome and last.game.setup.stakes and Settlement(household.database, last).is_open
    return {"last": last, "prize_due": prize_due, "demo_runs": demo_runs, "link": household.join_link(Role.PLAYER)}


@blueprint.get("/rules")
@spectators_too
def rules() -> str:
    return render_template("rules.html", chapters=CHAPTERS)


@blueprint.get("/settings")
def settings() -> str:
    return render_template("settings.html", imperial=household.settings.get("units") == "imperial")


@blueprint.post("/settings")
def save_settings() -> ResponseReturnValue:
    household.settings.put("units", "imperial" if request.form.get("units") == "imperial" else "metric")
    return changed()
