"""Builds the Flask app. It starts no threads."""

from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial
from importlib import import_module
from pathlib import Path
from pickle import UnpicklingError

from flask import Flask, jsonify, render_template, request
from flask.typing import ResponseReturnValue
from jinja2 import FileSystemBytecodeCache, StrictUndefined
from jinja2.bccache import Bucket
from werkzeug.exceptions import HTTPException, RequestEntityTooLarge
from werkzeug.routing import IntegerConverter, Rule

from companion.errors import UserError
from companion.session.session import StaleError
from companion.storage.database import StorageError
from companion.web import access, display, play
from companion.web.household import Household
from companion.web.live import snapshot
from recognition.types import UnreadableError

_AREAS = (
    *("home", "joining", "setup", "play", "seats", "corrections", "camera", "pictures"),
    *("cards", "teach", "dispute", "collections", "stakes", "history", "backup"),
)
_MOST_FORM_BYTES = 1_000_000  # a route that takes files sets its own limit


class _SmallInteger(IntegerConverter):
    regex = r"[0-9]{1,15}"  # what SQLite and everything else can hold


class _Route(Rule):
    """Compiles its link builder on first use, since Werkzeug takes 2 ms for each and there are over a hundred."""

    def _compile_builder(self, append_unknown: bool = True) -> Callable[..., tuple[str, str]]:
        compiled = cache(partial(super()._compile_builder, append_unknown))
        return lambda rule, /, **values: compiled()(rule, **values)


class _CompiledTemplates(FileSystemBytecodeCache):
    """Spares the first page half a second. The folder may be deleted, damaged or on a full disk."""

    def load_bytecode(self, bucket: Bucket) -> None:
        with suppress(OSError, EOFError, UnpicklingError):
            super().load_bytecode(bucket)

    def dump_bytecode(self, bucket: Bucket) -> None:
        with suppress(OSError):
            Path(self.directory).mkdir(parents=True, exist_ok=True)
            super().dump_bytecode(bucket)


def create_app(household: Household) -> Flask:
    package = Path(__file__).parents[1]
    templates = package / "templates" if (package / "templates").is_dir() else package.parent / "templates"
    app = Flask(__name__, template_folder=templates)
    app.config["MAX_CONTENT_LENGTH"] = _MOST_FORM_BYTES
    app.jinja_options = {"trim_blocks": True, "lstrip_blocks": True, "undefined": StrictUndefined}
    app.jinja_env.bytecode_cache = _CompiledTemplates(str(household.database.cache_folder))
    app.url_rule_class = _Route
    app.url_map.converters["int"] = _SmallInteger
    app.extensions["household"] = household
    app.before_request(access.guard)
    app.after_request(access.protect)
    for failure in (HTTPException, UserError, UnreadableError):
        app.register_error_handler(failure, _explain)
    display.register(app)
    for area in _AREAS:
        app.register_blueprint(import_module(f"companion.web.{area}").blueprint)
    return app


def _explain(error: Exception) -> ResponseReturnValue:
    status, message = 400, str(error)
    if isinstance(error, RequestEntityTooLarge):
        status, message = 413, f"That is too large: the limit is {(request.max_content_length or 0) // 1_000_000} MB."
    elif isinstance(error, HTTPException):
        status, message = error.code or 500, error.description or error.name
    elif isinstance(error, StorageError):
        status = 507
    elif isinstance(error, StaleError):
        status = 409
    if request.method == "GET":
        return render_template("problem.html", message=message), status
    return jsonify(message=message, view=snapshot(play.TEMPLATE, play.view) if status == 409 else None), status
