"""Imports a table or a set file after a preview, and exports a set."""

import io
import secrets

from flask import Response, abort, redirect, render_template, request, send_file, url_for
from flask.typing import ResponseReturnValue

from companion.errors import UserError
from companion.importing.export import export_csv, export_set_file
from companion.importing.limits import MAX_SET_FILE_BYTES, MB
from companion.importing.plan import Change, ImportPlan, apply_import, plan_import
from companion.importing.setfile import SET_FILE_SUFFIX
from companion.storage.catalogue import slug
from companion.teaching.answers import remember_set
from companion.web.cards.browsing import blueprint
from companion.web.household import Household, household

_CARDS_SHOWN = 200


def _previews(_: Household) -> dict[str, ImportPlan]:
    """Only the latest is kept, since a set file's pictures can be large."""
    return {}


@blueprint.get("/import")
def import_form() -> str:
    return render_template("cards/import.html", sets=household.catalogue.sets())


@blueprint.post("/import")
def upload() -> ResponseReturnValue:
    request.max_content_length = MAX_SET_FILE_BYTES + MB
    file = request.files.get("file")
    if not file or not file.filename:
        raise UserError("Choose a file to import.")
    plan = plan_import(file.read(), file.filename, request.form.get("set", ""), household.catalogue)
    previews, token = household.desk(_previews), secrets.token_hex(6)
    previews.clear()
    previews[token] = plan
    return redirect(url_for(".preview", token=token), 303)


@blueprint.get("/import/<token>")
def preview(token: str) -> str:
    plan = _plan(token)
    counts = {change.value: plan.count(change) for change in Change}
    return render_template("cards/preview.html", plan=plan, counts=counts, shown=plan.cards[:_CARDS_SHOWN])


@blueprint.post("/import/<token>")
def accept(token: str) -> ResponseReturnValue:
    done = apply_import(_plan(token), household.catalogue)
    remember_set(household.catalogue, done.set_name)
    household.desk(_previews).pop(token, None)
    return redirect(url_for(".index", set=done.set_name, imported=len(done.cards)), 303)


@blueprint.get("/export.csv")
def table() -> Response:
    set_name = request.args.get("set", "")
    return _download(export_csv(set_name, household.catalogue), f"{slug(set_name)}.csv", "text/csv")


@blueprint.get(f"/export{SET_FILE_SUFFIX}")
def set_file() -> Response:
    set_name = request.args.get("set", "")
    content = export_set_file(set_name, household.catalogue)
    return _download(content, slug(set_name) + SET_FILE_SUFFIX, "application/octet-stream")


def _plan(token: str) -> ImportPlan:
    gone = "That preview was imported already, or replaced by another. Choose the file again."
    return household.desk(_previews).get(token) or abort(404, gone)


def _download(content: bytes, name: str, mimetype: str) -> Response:
    return send_file(io.BytesIO(content), mimetype, as_attachment=True, download_name=name)
