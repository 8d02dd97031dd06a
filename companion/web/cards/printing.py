"""Makes a PDF on a thread of its own, and shows how far it has got."""

import io
import threading
from dataclasses import dataclass, field

from flask import Response, abort, request, send_file
from flask.typing import ResponseReturnValue

from companion.errors import UserError
from companion.printing.sheets import Paper, PrintOrder, Sheet, make_pdf
from companion.storage.catalogue import slug
from companion.web.cards.browsing import blueprint
from companion.web.forms import choice, stay
from companion.web.household import Household, household
from companion.web.live import live_page


@dataclass
class _Job:
    order: PrintOrder
    percent: int = 0
    warnings: list[str] = field(default_factory=list)
    pdf: bytes | None = None
    running: bool = True


class _Press:
    def __init__(self, household: Household) -> None:
        self.job: _Job | None = None
        self._session = household.session
        self._lock = threading.Lock()

    def start(self, order: PrintOrder) -> None:
        with self._lock:
            if self.job and self.job.running:
                raise UserError("A PDF is being made. Wait until it is ready.")
            self.job = _Job(order)
            threading.Thread(target=self._run, args=(self.job,), name="printing", daemon=True).start()
        self._session.changes.announce()

    def _run(self, job: _Job) -> None:
        def advance(done: int, total: int) -> None:
            if (percent := 100 * done // total) != job.percent:
                job.percent = percent
                self._session.changes.announce()

        try:
            job.pdf = make_pdf(self._session.catalogue, job.order, advance, job.warnings.append)
        except UserError as error:
            job.warnings.append(str(error))
        finally:
            job.running = False
            self._session.changes.announce()


@blueprint.get("/print")
def print_form() -> ResponseReturnValue:
    press = household.desk(_Press)
    return live_page("cards/print.html", lambda: {"job": press.job, "sets": household.catalogue.sets()})


@blueprint.post("/print")
def start_printing() -> ResponseReturnValue:
    form = request.form
    sheets = frozenset(sheet for sheet in Sheet if sheet in form.getlist("sheet"))
    only = tuple(name.strip() for name in form.get("only", "").splitlines() if name.strip())
    household.desk(_Press).start(PrintOrder(form.get("set", ""), choice(Paper, "paper"), sheets, "backs" in form, only))
    return stay()


@blueprint.get("/print.pdf")
def pdf() -> Response:
    job = household.desk(_Press).job
    if job is None or job.pdf is None:
        abort(404, "No PDF is ready. Make one first.")
    name = f"{slug(job.order.set_name) or 'tokens'}.pdf"
    return send_file(io.BytesIO(job.pdf), "application/pdf", as_attachment=True, download_name=name)
