from flask import Blueprint, abort

blueprint = Blueprint("backup", __name__)


@blueprint.get("/backup")
def index() -> str:
    abort(404)
