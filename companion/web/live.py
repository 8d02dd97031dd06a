"""Pages that keep themselves up to date: the same URL also streams whole snapshots as server-sent events."""

import threading
from collections.abc import Callable, Iterator, Mapping
from weakref import WeakValueDictionary

from flask import Response, abort, g, render_template, request, stream_with_context
from werkzeug.exceptions import HTTPException

from companion.errors import UserError
from companion.web.access import role
from companion.web.household import Household, household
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


class _Broadcast:
    """Renders a change once for all the screens that show one page in one role."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._count, self._event = -1, b""

    def expire(self) -> None:
        with self._lock:
            self._count = -1

    def event(self, count: int, template: str, context: Context) -> bytes:
        with self._lock:
            if self._count < count:
                lines = snapshot(template, context).splitlines()
                self._event = ("".join(f"data:{line}\n" for line in lines if line.strip()) + "\n").encode()
                self._count = count
            return self._event


def _broadcasts(_: Household) -> WeakValueDictionary[object, _Broadcast]:
    return WeakValueDictionary()


def _snapshots(template: str, context: Context) -> Iterator[bytes]:
    broadcast = household.desk(_broadcasts).setdefault((request.url, g.role), _Broadcast())
    broadcast.expire()  # this screen's page is newer, and not every edit is announced
    changes, shown, seen = household.session.changes, b"", -1
    while True:
        changed = changes.wait(seen, _HEARTBEAT_S)
        if changes.closed or role() is not g.role:
            return
        seen = changes.count
        try:
            event = broadcast.event(seen, template, context) if changed else shown
        except (HTTPException, UserError):
            return
        yield b"event: beat\ndata:\n\n" if event == shown else event
        shown = event
