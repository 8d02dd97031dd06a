from flask import Blueprint, abort

blueprint = Blueprint("stakes", __name__)


@blueprint.get("/play/check-in")
def check_in() -> str:
    abort(404)


@blueprint.get("/games/<int:game_id>/prize")
def prize(game_id: int) -> str:
    abort(404)
