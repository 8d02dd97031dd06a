"""Pairs tablets and phones, and unpairs them."""

from datetime import timedelta

from flask import Blueprint, abort, redirect, render_template, url_for
from flask.typing import ResponseReturnValue
from werkzeug import Response

from companion.web.access import COOKIE, anyone
from companion.web.household import household
from companion.web.pairing import Role

blueprint = Blueprint("joining", __name__)


@blueprint.get("/join/<key>")
@anyone
def join(key: str) -> ResponseReturnValue:
    role = household.pairing.role_of(key)
    if role is None:
        abort(403, "This code is out of date. Scan the one on the computer that runs the companion.")
    sitting = household.session.sitting
    return _paired(role, url_for("play.table" if sitting and not sitting.game.outcome else "home.index"))


@blueprint.get("/screens")
def screens() -> str:
    return render_template("screens.html", links={role: household.join_link(role) for role in Role})


@blueprint.post("/screens/revoke")
def revoke() -> ResponseReturnValue:
    household.pairing.revoke()
    household.session.changes.announce()
    return _paired(Role.PLAYER, url_for(".screens"))  # the device that asked stays paired


def _paired(role: Role, page: str) -> Response:
    response = redirect(page, 303)
    response.set_cookie(COOKIE, household.pairing.keys[role], timedelta(days=400), httponly=True, samesite="Lax")
    return response
