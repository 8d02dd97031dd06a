"""The blueprint that this package's modules add their routes to."""

from flask import Blueprint

from companion.wording.finishes import holo_fact, stamp_fact

blueprint = Blueprint("dispute", __name__)
blueprint.add_app_template_global(holo_fact)
blueprint.add_app_template_global(stamp_fact)
