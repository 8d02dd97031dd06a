"""The one reader of a stat, whether it was typed, read off a card or found in a table.

The whole text must fit the grammar. Taking the first number found would make "2 milion" the rarest animal.
"""

import re
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from math import prod

from companion.cards import Category, Stat
from companion.importing import units
from companion.importing.numerals import Notation, meanings
from companion.importing.tokens import Kind, Token, normalise, tokenise

MAX_VALUE_LENGTH = 100
# Well above any animal. The lifespan's is below the numbers that spreadsheets keep for dates.
_LARGEST = {Category.WEIGHT: 10**7, Category.SPEED: 10**4, Category.LIFESPAN: 30_000, Category.POPULATION: 10**21}
_NO_EVIDENCE = Notation()
_SMALLEST = Fraction(1, 10**12)
_CONVERSION_SLACK = Fraction(5, 4)  # "12 lbs (5 kg)" is rounded by 9%, and "3 lbs (1 kg)" is no conversion
_EXAMPLES = {
    Category.WEIGHT: "190 kg",
    Category.SPEED: "80 km/h",
    Category.LIFESPAN: "14 years",
    Category.POPULATION: "23,000 or 2.5 million",
}
_MISSING = re.compile(
    r"[-?.]*|#?n[/.]?[ad]\.?|nan|null|tb[acd]|no data|data deficient|un(?:available|certain)"
    r"|(?:(?:population )?unknown|undetermined|not (?:known|applicable|available|recorded|evaluated))\b.*"
    r"|(?:varies|variable|various)\b\D*"
)
_EXTINCT = re.compile(r"extinct(?: in (?:the )?wild)?\.?|(?:0 \(extinct\)|extinct \(0\))")
MONTHS = "jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec"
_MONTH = rf"(?:{MONTHS})[a-z]*"
_DATE = re.compile(rf"{_MONTH}[-. /]+\d+|\d+[-. /]+{_MONTH}(?:[-. /]+\d+)?|\d+([-/])\d+\1\d+(?: [\d:]+)?")
_SECOND_FIGURE = re.compile(r"(.+?)(?: ?\(([^()]*[0-9][^()]*)\)| ?/ ?([0-9].*))")
_AMOUNT = rf"{Kind.NUMBER}(?:{Kind.UNIT}(?:{Kind.NUMBER}{Kind.UNIT})+|{Kind.SCALE}*{Kind.UNIT}?)"
_GRAMMAR = re.compile(rf"(?:({_AMOUNT}){Kind.TO})?({_AMOUNT})")


@dataclass(frozen=True)
class Reading:
    """With a doubt, the value is unknown and the doubt says why. Unknown without a doubt is a missing value."""

    stat: Stat
    doubt: str | None = None


class _DoubtError(Exception):
    """Its message follows the quoted text in a sentence."""


@lru_cache(maxsize=4096)  # the cells of a long table repeat
def read_value(text: str, category: Category, header: str = "", notation: Notation = _NO_EVIDENCE) -> Reading:
    """A range or a bound counts as its upper figure. `header` may name the unit of a bare number."""
    whole = " ".join(text[: MAX_VALUE_LENGTH * 10].split())
    printed = whole if len(whole) <= MAX_VALUE_LENGTH else whole[: MAX_VALUE_LENGTH - 1] + "…"
    plain = normalise(printed)
    counted = category is Category.POPULATION
    if _MISSING.fullmatch(plain) or (plain == "none" and not counted):
        return Reading(Stat(None, printed))
    if counted and _EXTINCT.fullmatch(plain):
        return Reading(Stat(Fraction(0), printed))
    try:
        if len(text.strip()) > MAX_VALUE_LENGTH:
            raise _DoubtError(f"is longer than {MAX_VALUE_LENGTH} characters. {_advice(category)}")
        value, suffix = _read(plain, category, _header_unit(header, category), notation)
    except _DoubtError as doubt:
        return Reading(Stat(None, printed), f"“{printed}” {doubt}")
    return Reading(Stat(value, f"{printed} {suffix}".strip()))


def named_units(text: str, category: Category) -> set[str]:
    return {each.text for each in tokenise(normalise(text[:MAX_VALUE_LENGTH]), category) if each.kind is Kind.UNIT}


@lru_cache(maxsize=64)
def _header_unit(header: str, category: Category) -> units.HeaderUnit:
    return units.split_header(header, category)[0]


def _read(plain: str, category: Category, header: units.HeaderUnit, notation: Notation) -> tuple[Fraction, str]:
    if _DATE.fullmatch(plain):
        raise _DoubtError("is a date, which a spreadsheet may have made of a range. Write a range as 8 to 14.")
    if plain == "none":
        raise _DoubtError("may mean extinct or unknown. Write Extinct or Unknown.")
    both = _SECOND_FIGURE.fullmatch(plain)
    second = tokenise(both[2] or both[3], category) if both else []
    converted = both and any(token.kind is Kind.UNIT for token in second)
    tokens = tokenise(both[1] if both and converted else plain, category)
    value, suffix = _upper_figure(tokens, category, header, notation)
    if converted:
        other, _ = _upper_figure(second, category, header, notation)
        same_unit = {token for token in tokens if token.kind is Kind.UNIT} & set(second)
        if same_unit or max(value, other) > min(value, other) * _CONVERSION_SLACK:
            raise _DoubtError("gives two different figures. Keep one of them.")
    if value > _LARGEST[category] or 0 < value < _SMALLEST:
        raise _DoubtError(f"is beyond the {category} of any animal. Check the figure and its unit.")
    if category is Category.POPULATION and value.denominator != 1:
        raise _DoubtError(f"is not a whole number of animals. {_advice(category)}")
    return value, suffix


def _upper_figure(
    tokens: list[Token], category: Category, header: units.HeaderUnit, notation: Notation
) -> tuple[Fraction, str]:
    """The value, and what it took from the header."""
    strange = next((token.text for token in tokens if token.kind is Kind.STRANGE), None)
    if strange and any(token.kind is Kind.NUMBER for token in tokens):
        raise _DoubtError(f"holds “{strange}”, which is not understood in a {category}. {_advice(category)}")
    shape = _GRAMMAR.fullmatch("".join(token.kind for token in tokens))
    if not shape:
        raise _DoubtError(f"is not one figure or one range. {_advice(category)}")
    low, high = tokens[: len(shape[1] or "")], tokens[shape.start(2) :]
    suffix = ""
    if named := [token for token in tokens if token.kind is Kind.UNIT]:
        unit = named[-1].text
    elif header.unknown:
        raise _DoubtError(f"has no unit, and “{header.unknown}” in the header is not understood. {_advice(category)}")
    else:
        unit = header.unit or units.BASE_UNITS[category]
        scale = None if any(token.kind is Kind.SCALE for token in tokens) else header.scale
        suffix = units.HeaderUnit(header.unit, scale).printed
        if scale:
            low, high = (end and [*end, Token(Kind.SCALE, scale)] for end in (low, high))
    highs = _amounts(high, unit, category, notation)
    if low:
        least = min(_amounts(low, unit, category, notation, scaled=len(high) > 1 and high[1].kind is Kind.SCALE))
        highs = {each for each in highs if each >= least}
    if not highs:
        raise _DoubtError("runs from high to low. Write a range with its lower figure first.")
    if len(highs) > 1:
        numeral = next(each.text for each in high if each.kind is Kind.NUMBER and re.search("[.,]", each.text))
        raise _DoubtError(
            f"may have a decimal mark or a thousands mark. Write {re.sub('[.,]', '', numeral)} or {numeral}0."
        )
    return highs.pop(), suffix


def _amounts(
    tokens: list[Token], unit: str, category: Category, notation: Notation, scaled: bool = False
) -> set[Fraction]:
    """What one end of a range may come to. 7 lb 4 oz is a sum."""
    scale = prod(units.scale_factor(token.text) for token in tokens if token.kind is Kind.SCALE)
    numerals = [token.text for token in tokens if token.kind is Kind.NUMBER]
    names = [token.text for token in tokens if token.kind is Kind.UNIT] or [unit]
    if units.UNSTATED_TON in names:
        raise _DoubtError("does not say which ton. Write t for 1,000 kg, US tons or UK tons.")
    factors = [units.unit_factor(name, category) for name in names]
    totals: set[Fraction] = set()
    for numeral, factor, bigger in zip(numerals, factors, [None, *factors], strict=False):
        numbers = meanings(numeral, notation, counted=category is Category.POPULATION and scale == 1 and not scaled)
        if not numbers:
            raise _DoubtError(f"has its digits grouped oddly in {numeral}. Write it without separators.")
        if bigger and max(Fraction(1), *numbers) * factor >= bigger:
            raise _DoubtError("gives two figures. Keep one of them.")
        parts = numbers if scale == factor == 1 else {number * scale * factor for number in numbers}
        totals = {total + part for total in totals for part in parts} if totals else parts
    return totals


def _advice(category: Category) -> str:
    return f"Write it like {_EXAMPLES[category]}."
