"""Makes cards of a table's rows, and lists whatever was skipped, doubted or assumed."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace

from companion.cards import TIERS, Card, Category
from companion.errors import UserError
from companion.importing import limits
from companion.importing.columns import Detail, find_columns
from companion.importing.delimited import read_delimited
from companion.importing.header import Table, find_table, listed, no_header
from companion.importing.incoming import Contents, Incoming, Note, one_line
from companion.importing.sheets import Row, Sheet
from companion.importing.spelling import from_text
from companion.importing.stat_columns import Bare, StatColumn, study_columns
from companion.importing.units import BASE_UNITS
from companion.importing.workbooks import WORKBOOK_STARTS, read_workbook
from companion.storage.catalogue import called_earth, slug

_YES = ("yes", "y", "true", "1", "x")
_SUMMARY = re.compile(r"(?:grand |sub)?totals?:?|sum|average", re.IGNORECASE)
_REMARK = re.compile(r"#|[-=_*`.]+$|(?:sources?|notes?|total) ?:|(?:generated|exported|printed|end of)\b|page \d", re.I)


def read_table(data: bytes, file_name: str) -> Contents:
    sheets = _sheets(data, file_name)
    tables = [None if sheet.hidden else find_table(sheet) for sheet in sheets]
    if not any(tables):
        raise no_header(sheets[0], file_name)
    cards: dict[tuple[object, ...], tuple[Card, str]] = {}
    first_of_name: dict[str, str] = {}
    notes: list[Note] = []
    if guessed := sheets[0].guessed_encoding:
        notes.append(Note(f"The text was read as {guessed}. If a name looks wrong, save the table as CSV UTF-8."))
    for sheet, table in zip(sheets, tables, strict=True):
        label = f"Sheet {sheet.name}" if len(sheets) > 1 else ""
        if table is None:
            cause = "is hidden" if sheet.hidden else "has no header with a name and a category"
            notes.append(Note(f"Skipped, since it {cause}.", label))
            continue
        for card, place in _cards(table, label, notes):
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


def _sheets(data: bytes, file_name: str) -> list[Sheet]:
    limits.refuse_past(limits.MAX_TABLE_BYTES, len(data), file_name, "for a table")
    sheets = read_workbook(data, file_name) if data.startswith(WORKBOOK_STARTS) else [read_delimited(data, file_name)]
    limits.refuse_past(limits.MAX_ROWS, sum(len(sheet.rows) for sheet in sheets), file_name, "rows")
    if not (filled := [sheet for sheet in sheets if sheet.rows]):
        raise UserError(f"{file_name} is empty.")
    return filled


def _sameness(card: Card) -> tuple[object, ...]:
    """Rows that agree in this are one card. Doubtful figures count by their spelling."""
    stats = map(card.stat, Category)
    values = (re.sub(r"^\D*$", "", stat.printed) if stat.value is None else stat.value for stat in stats)
    return card.id, card.name.casefold(), card.animal, card.tier, card.holo_only, *values


def _cards(table: Table, label: str, notes: list[Note]) -> Iterator[tuple[Card, str]]:
    columns = study_columns(table)
    notes += [Note(cause, label) for cause in _column_notes(table, columns)]
    for row in table.rows:
        place = f"{label}, row {row.number}" if label else f"Row {row.number}"
        name = one_line(from_text(row.cell(table.at.name).strip()[: limits.MAX_NAME_LENGTH * 2]))
        if cause := _reason_to_skip(table, row, name):
            notes.append(Note(f"Skipped, since {cause}: {listed(row.cells)}", place))
            continue
        card = Card("", name, "", earth=called_earth(name))
        if table.overflows(row):
            cause = (
                "It has more cells than the header, so its values may have slipped and none is read."
                f" Put a value that holds “{table.separator}” in quotation marks."
            )
            notes.append(Note(cause, place, name))
            yield card, place
            continue
        details = {each: one_line(from_text(row.cell(index).strip()[:500])) for each, index in table.at.details.items()}
        card = _with_details(card, details)
        if (tier := details.get(Detail.TIER)) and card.tier is None:
            notes.append(Note(f"The tier “{tier}” is not a whole number, so it is not read.", place, name))
        readings = {} if card.earth else {column.category: column.read(row) for column in columns}
        notes += [Note(each.doubt, place, name, category) for category, each in readings.items() if each.doubt]
        yield card.with_stats({category: each.stat for category, each in readings.items()}), place


def _with_details(card: Card, details: Mapping[Detail, str]) -> Card:
    tier = details.get(Detail.TIER, "")
    return replace(
        card,
        id=details.get(Detail.ID, ""),
        animal=details.get(Detail.ANIMAL, ""),
        earth=card.earth or details.get(Detail.EARTH, "").casefold() in _YES,
        tier=int(tier) if tier.isdecimal() and int(tier) in TIERS else None,
        holo_only=details.get(Detail.HOLO_ONLY, "").casefold() in _YES,
    )


def _column_notes(table: Table, columns: list[StatColumn]) -> Iterator[str]:
    for column in columns:
        category = column.category
        if rivals := [table.titles[index] for index in table.at.rivals[category]]:
            yield f"The {category} is read from “{column.header}”, not from “{listed(rivals)}”."
        if column.bare is Bare.ASSUMED and category is not Category.POPULATION:
            yield f"“{column.header}” names no unit, so its bare numbers are taken as {BASE_UNITS[category]}."
    if absent := [category for category in Category if category not in table.at.stats]:
        yield f"There is no column for {' or '.join(absent)}."
    noted = table.at.used.union(*table.at.rivals.values())
    if unused := listed([title for index, title in enumerate(table.titles) if index not in noted]):
        yield f"These columns are not read: {unused}."


def _reason_to_skip(table: Table, row: Row, name: str) -> str | None:
    if not name:
        return "it has no name"
    if len(name) > limits.MAX_NAME_LENGTH:
        return f"its name is longer than {limits.MAX_NAME_LENGTH} characters"
    stats = " ".join(row.cell(index) for index in table.at.stats.values())
    only_words = stats.strip() and not re.search(r"\d", stats)  # looking for headers in every row would be slow
    if (only_words or table.titles[table.at.name] in row.cells) and find_columns(row.cells):
        if any(row.cell(index) != table.header.cell(index) for index in table.at.used):
            raise UserError(f"Row {row.number} starts a second table with other headers. Import it by itself.")
        return "it repeats the header"
    if _SUMMARY.fullmatch(name):
        return "it sums up the table"
    if _REMARK.match(name) and not re.search(r"\w", stats):
        return "it is a remark"
    return None
