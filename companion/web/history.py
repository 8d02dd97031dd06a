from flask import Blueprint, abort

blueprint = Blueprint("history", __name__)


@blueprint.get("/history")
def index() -> str:
    abort(404)


@blueprint.get("/games/<int:game_id>")
def game(game_id: int) -> str:
    abort(404)
