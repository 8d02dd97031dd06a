"""The starter cards. Their figures are approximate and model-compiled."""

import csv
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from importlib.resources import files

from companion.cards import STARTER_SET, Card, Category, Stat
from companion.storage.catalogue import slug

# The few spellings that animals.csv uses. The reader of users' values takes too long to load for every start.
_UNITS = {
    **dict.fromkeys(("", "kg", "km/h", "year", "years"), Fraction(1)),
    "g": Fraction(1, 1000),
    "months": Fraction(1, 12),
    "million": Fraction(10**6),
    "billion": Fraction(10**9),
    "trillion": Fraction(10**12),
}
_RARER_BELOW = (1_000_000, 100_000, 1)  # animals; each bound that a population is under adds a tier


@dataclass(frozen=True)
class StarterEntry:
    card: Card
    marker: int  # printed on cards in other people's homes, so it never changes
    scientific_name: str
    openmoji: str
    habitat: str


@cache
def starter_entries() -> tuple[StarterEntry, ...]:
    rows = csv.DictReader(files("companion.starter").joinpath("animals.csv").read_text(encoding="utf-8").splitlines())
    return tuple(
        StarterEntry(_card(row), int(row["marker"]), row["scientific_name"], row["openmoji"], row["habitat"])
        for row in rows
    )


def starter_cards() -> tuple[Card, ...]:
    return tuple(entry.card for entry in starter_entries())


def starter_entry(card_id: str) -> StarterEntry | None:
    return next((entry for entry in starter_entries() if entry.card.id == card_id), None)


def _card(row: dict[str, str]) -> Card:
    animal = slug(row["name"])
    weight, speed, lifespan, population = (_stat(row[category]) for category in Category)
    earth = animal == "earth"
    tier = 1 + sum(earth or (population.value is not None and population.value < bound) for bound in _RARER_BELOW)
    return Card(f"starter.{animal}", row["name"], animal, weight, speed, lifespan, population, earth, STARTER_SET, tier)


def _stat(printed: str) -> Stat:
    if printed in ("", "Unknown"):
        return Stat(None, printed)
    if printed == "Extinct":
        return Stat(Fraction(0), printed)
    number, _, unit = printed.partition(" ")
    return Stat(Fraction(number.replace(",", "")) * _UNITS[unit], printed)
