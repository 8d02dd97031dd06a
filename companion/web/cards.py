from flask import Blueprint, abort

blueprint = Blueprint("cards", __name__)


@blueprint.get("/cards")
def index() -> str:
    abort(404)
