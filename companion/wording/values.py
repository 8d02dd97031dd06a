"""Spells values and lists."""

from collections.abc import Iterable
from decimal import Context
from fractions import Fraction

from companion.cards import Category, Stat

_METRIC_UNITS = {Category.WEIGHT: " kg", Category.SPEED: " km/h", Category.LIFESPAN: " years", Category.POPULATION: ""}
_IMPERIAL = {Category.WEIGHT: (Fraction("0.45359237"), " lb"), Category.SPEED: (Fraction("1.609344"), " mph")}


def as_printed(stat: Stat, category: Category) -> str:
    if stat.value is None:
        return "unknown"
    return stat.printed or in_units(stat.value, category, digits=28)


def in_units(value: Fraction, category: Category, *, imperial: bool = False, digits: int = 4) -> str:
    """Rounded to `digits` significant figures, but never before the decimal point."""
    size, unit = _IMPERIAL[category] if imperial and category in _IMPERIAL else (1, _METRIC_UNITS[category])
    value /= size
    context = Context(prec=max(digits, len(str(int(value)))))
    number = f"{context.divide(value.numerator, value.denominator).normalize(context):,f}"
    return "1 year" if (number, unit) == ("1", " years") else number + unit


def listed(words: Iterable[str]) -> str:
    *most, last = words
    return f"{', '.join(most)} and {last}" if most else last
