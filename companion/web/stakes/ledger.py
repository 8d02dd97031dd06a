"""Every card that changed hands, and reversing a transfer."""

from flask import Response
from flask.typing import ResponseReturnValue

from companion.storage.ledger import Ledger
from companion.web.forms import changed
from companion.web.household import household
from companion.web.live import live_page
from companion.web.lookups import paged
from companion.web.stakes.area import blueprint
from companion.wording.rules import RULES


@blueprint.get("/ledger", endpoint="ledger")
def entries() -> ResponseReturnValue:
    return live_page("stakes/ledger.html", lambda: {"page": paged(Ledger(household.database).entries), "rules": RULES})


@blueprint.post("/ledger/<int:transfer_id>/reverse")
def reverse(transfer_id: int) -> Response:
    Ledger(household.database).reverse(transfer_id)
    return changed()
