"""Reads the fields that templates/cards/fields.html sends, for teaching and for editing alike."""

from flask import request

from companion.cards import TIERS, Category, Finish
from companion.errors import UserError
from companion.teaching.answers import Answers
from companion.web.forms import number

FINISHES = {
    "Nothing": Finish(),
    "Plain": Finish(holo=False),
    "Holo": Finish(holo=True),
    "Holo, not 1st Edition": Finish(holo=True, first_edition=False),
    "Holo 1st Edition": Finish(holo=True, first_edition=True),
}


def sent_answers() -> Answers:
    form = request.form
    return Answers(
        form.get("name", ""),
        form.get("set", ""),
        {category: form.get(category, "") for category in Category},
        earth="earth" in form,
        design_of=form.get("design_of", ""),
        tier=number("tier", TIERS, "The rarity tier") if form.get("tier", "").strip() else None,
        holo_only="holo_only" in form,
    )


def sent_codes() -> tuple[str, ...]:
    """Those that the camera saw are taken letter for letter."""
    return tuple(filter(None, (*request.form.getlist("seen_code"), request.form.get("code", "").strip())))


def sent_finish() -> Finish:
    if (finish := FINISHES.get(request.form.get("finish", "Nothing"))) is None:
        raise UserError("Pick one of the listed finishes for the code.")
    return finish
