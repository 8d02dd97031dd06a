"""One card's page: its values, pictures and codes, and merging or forgetting it."""

from dataclasses import replace

from flask import abort, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from companion.cards import STARTER_SET, Card
from companion.errors import UserError
from companion.storage.catalogue import View
from companion.teaching.answers import answers_of, card_from
from companion.teaching.confirming import bind_texts
from companion.web.card_form import FINISHES, sent_answers, sent_codes, sent_finish
from companion.web.cards.browsing import blueprint
from companion.web.forms import chosen_card
from companion.web.household import household
from companion.web.picker import card_choices


@blueprint.get("/card/<card_id>")
def card(card_id: str) -> str:
    catalogue, shown = household.catalogue, _card(card_id)
    return render_template(
        "cards/card.html",
        card=shown,
        answers=answers_of(shown),
        views=catalogue.views(card_id),
        bindings=catalogue.bindings(card_id),
        finishes=FINISHES,
        sets=catalogue.sets(),
    )


@blueprint.post("/card/<card_id>")
def edit(card_id: str) -> ResponseReturnValue:
    catalogue = household.catalogue
    with catalogue.changing():
        catalogue.save(card_from(sent_answers(), catalogue, _card(card_id)))
    return _back_to(card_id)


@blueprint.post("/card/<card_id>/remove-view")
def remove_view(card_id: str) -> ResponseReturnValue:
    household.catalogue.remove_view(View(card_id, request.form.get("digest", "")))
    return _back_to(card_id)


@blueprint.post("/card/<card_id>/bind")
def bind(card_id: str) -> ResponseReturnValue:
    if not (codes := sent_codes()):
        raise UserError("Type the text or the number that the code holds.")
    with household.catalogue.changing():
        bind_texts(household.catalogue, _card(card_id), codes, sent_finish())
    return _back_to(card_id)


@blueprint.post("/card/<card_id>/unbind")
def unbind(card_id: str) -> ResponseReturnValue:
    for binding in household.catalogue.bindings(card_id):
        if repr(binding.code) == request.form.get("code"):  # marker 7 is not the bar code '7'
            household.catalogue.unbind(binding.code)
    return _back_to(card_id)


@blueprint.get("/card/<card_id>/merge")
def merging(card_id: str) -> str:
    shown, choices = _card(card_id), card_choices()
    others = [each for each in choices.cards if each.id != card_id and _may_go_into(shown, each.set_name)]
    sets = {name: count for name, count in choices.sets.items() if _may_go_into(shown, name)}
    return render_template("cards/merge.html", card=shown, choices=replace(choices, cards=others, sets=sets))


@blueprint.post("/card/<card_id>/merge/ask")
def ask_to_merge(card_id: str) -> ResponseReturnValue:
    return redirect(url_for(".compare", card_id=card_id, into_id=chosen_card().id), 303)


@blueprint.get("/card/<card_id>/merge/into/<into_id>")
def compare(card_id: str, into_id: str) -> str:
    merged, kept = _mergeable(card_id, into_id)
    return render_template("cards/compare.html", card=merged, kept=kept, may_swap=_may_go_into(kept, merged.set_name))


@blueprint.post("/card/<card_id>/merge/into/<into_id>")
def merge(card_id: str, into_id: str) -> ResponseReturnValue:
    with household.catalogue.changing():
        _mergeable(card_id, into_id)
        household.catalogue.merge(card_id, into_id)
    return _back_to(into_id)


@blueprint.post("/card/<card_id>/forget")
def forget(card_id: str) -> ResponseReturnValue:
    household.catalogue.forget(card_id)
    return redirect(url_for(".index"), 303)


def _card(card_id: str) -> Card:
    return household.catalogue.card(card_id) or abort(404, "That card is no longer in the catalogue.")


def _mergeable(card_id: str, into_id: str) -> tuple[Card, Card]:
    merged, kept = _card(card_id), _card(into_id)
    if merged.id == kept.id:
        raise UserError("A card cannot be merged with itself.")
    if not _may_go_into(merged, kept.set_name):
        raise UserError("Your own card cannot become a starter card, whose figures are not the ones printed on it.")
    return merged, kept


def _may_go_into(card: Card, set_name: str) -> bool:
    return set_name != STARTER_SET or card.set_name == STARTER_SET


def _back_to(card_id: str) -> ResponseReturnValue:
    household.session.changes.announce()
    return redirect(url_for(".card", card_id=card_id, saved=1), 303)
