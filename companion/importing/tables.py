"""Makes cards of a table's rows, and lists whatever was skipped, doubted or assumed."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from statistics import median_low

from companion.cards import Card, Category, Stat
from companion.errors import UserError
from companion.importing import limits
from companion.importing.columns import Columns, Detail, find_columns, name_column
from companion.importing.incoming import Contents, Incoming, Note, one_line, with_stats
from companion.importing.numerals import Notation, Role, column_notation, decimal_marks
from companion.importing.sheets import Number, Row, Sheet, read_sheets
from companion.importing.spelling import from_text
from companion.importing.units import BASE_UNITS, split_header
from companion.importing.values import MAX_VALUE_LENGTH, Reading, named_units, read_value
from companion.storage.catalogue import slug

_MAX_TITLE_ROWS = 100
_EARTH_NAMES = ("earth", "the-earth", "planet-earth")
_YES = ("yes", "y", "true", "1", "x")
_SUMMARY = re.compile(r"(?:grand |sub)?totals?:?|sum|average", re.IGNORECASE)
_REMARK = re.compile(r"#|(?:sources?|notes?|total) ?:|(?:generated|exported|printed|end of)\b|page \d", re.IGNORECASE)
_EXAMPLE_HEADER = "Name, Weight (kg), Speed (km/h), Lifespan (years), Population"


@dataclass(frozen=True)
class _Column:
    category: Category
    header: str
    notation: Notation
    unit_unclear: bool  # the header names no unit, and the cells mostly name another than ours

    @property
    def names_unit(self) -> bool:
        return split_header(self.header, self.category)[0].unit is not None


def read_table(data: bytes, file_name: str) -> Contents:
    sheets = [sheet for sheet in read_sheets(data, file_name) if sheet.rows]
    if not sheets:
        raise UserError(f"{file_name} is empty.")
    headers = [None if sheet.hidden else _find_header(sheet) for sheet in sheets]
    if not any(headers):
        raise _no_header(sheets[0], file_name)
    cards: dict[tuple[object, ...], tuple[Card, str]] = {}
    first_of_name: dict[str, str] = {}
    notes: list[Note] = []
    for sheet, header in zip(sheets, headers, strict=True):
        label = f"Sheet {sheet.name}" if len(sheets) > 1 else ""
        if header is None:
            cause = "is hidden" if sheet.hidden else "has no header with a name and a category"
            notes.append(Note(f"Skipped, since it {cause}.", label))
            continue
        for card, place in _SheetReader(sheet, *header, label, notes).cards():
            key = _sameness(card)
            if key in cards:
                notes.append(Note(f"It repeats {cards[key][1]}, so they make one card.", place, card.name))
                continue
            cards[key] = card, place
            first = first_of_name.setdefault(slug(card.name), place)
            if first != place and not card.id:
                notes.append(Note(f"{first} has this name with other values, so both are kept.", place, card.name))
    if not cards:
        raise UserError(f"{file_name} has a header, but no row below it has a name.")
    return Contents(tuple(Incoming(card) for card, _ in cards.values()), tuple(notes))


def _sameness(card: Card) -> tuple[object, ...]:
    """Rows that agree in this are one card. Doubtful figures count by their spelling."""
    stats = map(card.stat, Category)
    values = (re.sub(r"^\D*$", "", stat.printed) if stat.value is None else stat.value for stat in stats)
    return card.id, card.name.casefold(), card.animal, card.tier, card.holo_only, *values


def _find_header(sheet: Sheet) -> tuple[int, Columns] | None:
    for index, row in enumerate(sheet.rows[:_MAX_TITLE_ROWS]):
        if columns := find_columns(row.cells):
            return index, columns
    return None


def _no_header(sheet: Sheet, file_name: str) -> UserError:
    top = sheet.rows[:_MAX_TITLE_ROWS]
    named = next((row for row in top if name_column(row.cells) is not None), None)
    row = named or max(top, key=lambda each: sum(map(bool, each.cells)))
    lacks = "a weight, speed, lifespan or population column" if named else "a Name column"
    return UserError(
        f"{file_name} has no header row with {lacks}: row {row.number} holds “{_listed(row.cells)}”."
        f" Columns are found by their headers, so put a row such as “{_EXAMPLE_HEADER}” above the cards."
    )


def _listed(cells: list[str], most: int = 8) -> str:
    filled = [one_line(cell[:40]) for cell in cells if cell.strip()]
    return ", ".join(filled[:most]) + (f" and {len(filled) - most} more" if len(filled) > most else "")


def _cell(row: Row, index: int | None) -> str:
    return row.cells[index] if index is not None and index < len(row.cells) else ""


class _SheetReader:
    def __init__(self, sheet: Sheet, header_index: int, columns: Columns, label: str, notes: list[Note]) -> None:
        self._sheet, self._at, self._label, self._notes = sheet, columns, label, notes
        self._header, *self._rows = sheet.rows[header_index:]
        self._headers = {category: self._header.cells[index] for category, index in columns.stats.items()}
        self._take_units_row()
        # Some programs end every row but the header with a separator.
        usual = median_low(len(row.cells) for row in (self._header, *self._rows))
        self._width = max(len(self._header.cells), usual)
        self._columns = list(self._study_columns())

    def cards(self) -> Iterator[tuple[Card, str]]:
        self._notes += [Note(cause, self._label) for cause in self._column_notes()]
        for row in self._rows:
            place = f"{self._label}, row {row.number}" if self._label else f"Row {row.number}"
            name = one_line(from_text(_cell(row, self._at.name).strip()[: limits.MAX_NAME_LENGTH * 2]))
            if cause := self._reason_to_skip(row, name):
                self._notes.append(Note(f"Skipped, since {cause}: {_listed(row.cells)}", place))
            else:
                yield self._card(row, name, place), place

    def _take_units_row(self) -> None:
        """Units may stand in a row of their own under the header."""
        if not self._rows or slug(_cell(self._rows[0], self._at.name)) not in ("", slug("-"), "unit", "units"):
            return
        below = {category: _cell(self._rows[0], index)[:40] for category, index in self._at.stats.items()}
        if any(re.search(r"[^\W\d]", cell) for cell in below.values()) and not any(
            re.search(r"[2-9]|1(?![,. ]?000)", cell) for cell in below.values()
        ):
            self._headers = {category: f"{self._headers[category]} ({cell})" for category, cell in below.items()}
            del self._rows[0]

    def _texts(self, category: Category) -> list[str]:
        cells = (_cell(row, self._at.stats[category]) for row in self._rows)
        return [" ".join(cell[:MAX_VALUE_LENGTH].split()) for cell in cells if not isinstance(cell, Number)]

    def _study_columns(self) -> Iterator[_Column]:
        texts = {category: self._texts(category) for category in self._headers}
        marks = {
            category: decimal_marks(
                texts[category], category is Category.POPULATION and not split_header(header, category)[0].scale
            )
            for category, header in self._headers.items()
        }
        in_sheet = set().union(*marks.values())
        # Semicolons separate cells where the comma is the decimal mark.
        otherwise = Notation(comma=Role.UNSURE) if self._sheet.separator == ";" else Notation()
        for category, header in self._headers.items():
            notation = column_notation(texts[category], marks[category] or in_sheet, otherwise)
            cells = (_cell(row, self._at.stats[category]) for row in self._rows)
            named = [named_units(cell, category) for cell in cells if re.search(r"\d", cell)]
            foreign = [units for units in named if units - {BASE_UNITS[category]}]
            imperial = any(units & {"lb", "oz", "stone", "mph"} and len(units) == 1 for units in foreign)
            unclear = (imperial or 2 * len(foreign) > len(named)) and not split_header(header, category)[0].unit
            yield _Column(category, header, notation, unclear and category not in self._at.units)

    def _column_notes(self) -> Iterator[str]:
        for column in self._columns:
            category = column.category
            if rivals := [self._header.cells[index] for index in self._at.rivals[category]]:
                yield f"The {category} is read from “{column.header}”, not from “{_listed(rivals)}”."
            stated = column.names_unit or column.unit_unclear or category in self._at.units
            cells = (_cell(row, self._at.stats[category]) for row in self._rows)
            bare = (re.search(r"\d", cell) and not named_units(cell, category) for cell in cells)
            if category is not Category.POPULATION and not stated and any(bare):
                yield f"“{column.header}” names no unit, so its bare numbers are taken as {BASE_UNITS[category]}."
        if absent := [category for category in Category if category not in self._headers]:
            yield f"There is no column for {' or '.join(absent)}."
        noted = self._at.used.union(*self._at.rivals.values())
        if unused := _listed([cell for index, cell in enumerate(self._header.cells) if index not in noted]):
            yield f"These columns are not read: {unused}."

    def _reason_to_skip(self, row: Row, name: str) -> str | None:
        if not name:
            return "it has no name"
        if len(name) > limits.MAX_NAME_LENGTH:
            return f"its name is longer than {limits.MAX_NAME_LENGTH} characters"
        if name.casefold() == one_line(self._header.cells[self._at.name]).casefold() and find_columns(row.cells):
            if any(_cell(row, index) != self._header.cells[index] for index in self._at.used):
                raise UserError(f"Row {row.number} starts a second table with other headers. Import it by itself.")
            return "it repeats the header"
        if _SUMMARY.fullmatch(name):
            return "it sums up the table"
        if _REMARK.match(name) and not any(_cell(row, index).strip() for index in self._at.stats.values()):
            return "it is a remark"
        return None

    def _card(self, row: Row, name: str, place: str) -> Card:
        card = Card("", name, "", earth=slug(name) in _EARTH_NAMES)
        if len(row.cells) > self._width or "".join(row.cells[len(self._header.cells) :]).strip():
            cause = (
                "It has more cells than the header, so its values may have slipped and none is read."
                f" Put a value that holds “{self._sheet.separator}” in quotation marks."
            )
            self._notes.append(Note(cause, place, name))
            return card
        details = {each: from_text(_cell(row, self._at.details.get(each)).strip()[:500]) for each in Detail}
        tier = details[Detail.TIER]
        if tier and not re.fullmatch(r"[0-9]{1,6}", tier):
            self._notes.append(Note(f"The tier “{tier}” is not a whole number, so it is not read.", place, name))
            tier = ""
        card = replace(
            card,
            id=details[Detail.ID],
            animal=one_line(details[Detail.ANIMAL]),
            earth=card.earth or details[Detail.EARTH].casefold() in _YES,
            tier=int(tier) if tier else None,
            holo_only=details[Detail.HOLO_ONLY].casefold() in _YES,
        )
        stats = {}
        for column in () if card.earth else self._columns:
            reading = self._read(row, column)
            stats[column.category] = reading.stat
            if reading.doubt:
                self._notes.append(Note(reading.doubt, place, name, column.category))
        return with_stats(card, stats)

    def _read(self, row: Row, column: _Column) -> Reading:
        category, cell = column.category, _cell(row, self._at.stats[column.category])
        unit = _cell(row, self._at.units.get(category)).strip()[:40]
        notation = Notation(dot=Role.FIXED_DECIMAL) if isinstance(cell, Number) else column.notation
        reading = read_value(cell, category, f"({unit})" if unit else column.header, notation)
        if column.unit_unclear and reading.stat.value and not named_units(cell, category):
            printed = reading.stat.printed
            return Reading(Stat(None, printed), f"“{printed}” has no unit, unlike others in its column. Add the unit.")
        return reading
