from flask import Blueprint, abort

blueprint = Blueprint("dispute", __name__)


@blueprint.get("/dispute")
def settle() -> str:
    abort(404)


@blueprint.get("/games/<int:game_id>/rounds/<int:number>")
def past(game_id: int, number: int) -> str:
    abort(404)
