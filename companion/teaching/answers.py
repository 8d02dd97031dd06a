"""Turns what somebody typed or confirmed about a card into the card, or says which field is wrong."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from companion.cards import STARTER_SET, Card, Category, Stat
from companion.errors import UserError
from companion.importing.incoming import one_line
from companion.importing.limits import MAX_NAME_LENGTH
from companion.importing.spelling import spell
from companion.importing.values import read_value
from companion.storage.catalogue import Catalogue, called_earth, slug, usual_animal
from companion.storage.settings import Settings

_FIRST_SET = "Our cards"
_LAST_SET = "last_set"


@dataclass(frozen=True)
class Answers:
    name: str = ""
    set_name: str = ""
    stats: Mapping[Category, str] = field(default_factory=lambda: dict.fromkeys(Category, ""))
    earth: bool = False
    design_of: str = ""  # the name of a known card of the same animal
    tier: int | None = None
    holo_only: bool = False


def usual_set(catalogue: Catalogue) -> str:
    return Settings(catalogue.database).get(_LAST_SET) or _FIRST_SET


def remember_set(catalogue: Catalogue, set_name: str) -> None:
    if set_name != STARTER_SET:
        Settings(catalogue.database).put(_LAST_SET, set_name)


def answers_of(card: Card) -> Answers:
    """What fills the form that edits this card."""
    stats = {category: spell(card.stat(category), category) for category in Category}
    design_of = "" if card.animal == usual_animal(card.name, card.earth) else card.animal
    return Answers(card.name, card.set_name, stats, card.earth, design_of, card.tier, card.holo_only)


def card_from(answers: Answers, catalogue: Catalogue, before: Card | None = None) -> Card:
    """Not yet saved. What was left as `answers_of(before)` gave it stays exactly as it was."""
    name = _name(answers.name, "The name")
    if not name:
        raise UserError("Give the card a name.")
    set_name = _set_name(answers.set_name, catalogue, before)
    shown = answers_of(before) if before else Answers()
    earth = answers.earth or (before is None and called_earth(name))
    if before and shown.design_of and answers.design_of == shown.design_of:
        animal = before.animal
    else:
        animal = _animal(answers.design_of, catalogue) or usual_animal(name, earth)
    card_id = before.id if before else catalogue.new_id(set_name, name)
    card = Card(card_id, name, animal, earth=earth, set_name=set_name, tier=answers.tier, holo_only=answers.holo_only)
    stats = {
        category: before.stat(category) if before and text == shown.stats[category] else _stat(text, category, earth)
        for category, text in answers.stats.items()
    }
    return card.with_stats(stats)


def cards_called(name: str, catalogue: Catalogue) -> list[Card]:
    return [card for card in catalogue.cards(letters=name) if slug(card.name) == slug(name)]


def _name(text: str, what: str) -> str:
    if len(name := one_line(text)) > MAX_NAME_LENGTH:
        raise UserError(f"{what} may have at most {MAX_NAME_LENGTH} characters.")
    return name


def _set_name(text: str, catalogue: Catalogue, before: Card | None) -> str:
    name = _name(text, "The set's name") or (before.set_name if before else usual_set(catalogue))
    if slug(name) != slug(STARTER_SET):
        return catalogue.find_set(name) or name
    if before and before.set_name == STARTER_SET:
        return STARTER_SET
    raise UserError(f"The set “{STARTER_SET}” is for the deck that this program prints. Pick another set.")


def _animal(text: str, catalogue: Catalogue) -> str:
    if not (name := _name(text, "“Another design of”")):
        return ""
    if known := cards_called(name, catalogue):
        return known[0].animal
    raise UserError(f"Another design of: no card is called “{name}”. Type a known card's name, or leave it empty.")


def _stat(text: str, category: Category, earth: bool) -> Stat:
    reading = read_value(text, category)
    if reading.doubt and not earth:  # Earth's figures are beyond any animal's, and never count
        raise UserError(f"{category.capitalize()}: {reading.doubt}")
    return reading.stat
