from flask import Blueprint, abort

blueprint = Blueprint("teach", __name__)


@blueprint.get("/teach/seats/<int:seat>")
def seat(seat: int) -> str:
    abort(404)
