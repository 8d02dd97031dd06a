"""Pages that keep themselves up to date: the same URL also streams whole snapshots as server-sent events."""

import threading
from collections.abc import Callable, Iterator, Mapping

from flask import Response, abort, g, render_template, request, stream_with_context
from werkzeug.exceptions import HTTPException

from companion.errors import UserError
from companion.web.access import role
from companion.web.household import household
from companion.web.server import MOST_STREAMS

_HEARTBEAT_S = 2
_streams = threading.BoundedSemaphore(MOST_STREAMS)

Context = Callable[[], Mapping[str, object]]


def live_page(template: str, context: Context) -> Response | str:
    """`context` is called again whenever the session announces a change. If it aborts, the page is fetched anew."""
    if request.accept_mimetypes.best != "text/event-stream":
        return render_template(template, live=True, **context())
    if not _streams.acquire(blocking=False):
        abort(503, f"More than {MOST_STREAMS} screens are open. Close one.")
    response = Response(stream_with_context(_snapshots(template, context)), mimetype="text/event-stream")
    response.call_on_close(_streams.release)
    return response


def snapshot(template: str, context: Context) -> str:
    return render_template(template, live=True, snapshot=True, **context())


def _snapshots(template: str, context: Context) -> Iterator[str]:
    changes, shown, seen = household.session.changes, "", -1
    while True:
        changed = changes.wait(seen, _HEARTBEAT_S)
        if changes.closed or role() is not g.role:
            return
        seen = changes.count
        try:
            html = snapshot(template, context) if changed else shown
        except (HTTPException, UserError):
            return
        if html == shown:
            yield "event: beat\ndata:\n\n"
        else:
            yield "".join(f"data:{line}\n" for line in html.splitlines() if line.strip()) + "\n"
        shown = html
