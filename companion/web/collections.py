from flask import Blueprint, abort

blueprint = Blueprint("collections", __name__)


@blueprint.get("/collections")
def index() -> str:
    abort(404)
