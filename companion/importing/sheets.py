"""Turns a CSV, TSV or Excel file into rows of text."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from companion.errors import UserError
from companion.importing import limits
from companion.importing.columns import find_columns

ZIP_START = b"PK\x03\x04"
_XLS_START = b"\xd0\xcf\x11\xe0"
_SEPARATORS = [",", ";", "\t", "|"]
_MAX_HEADER_LINE = 20_000
_FILLED_CELL = re.compile(rb'<(?:\w+:)?c\s[^<>]*?(?<!\w)r="([A-Z]{1,3})([0-9]{1,8})"[^<>]*(?<!/)>')


class Number(str):
    """A workbook's own number, whose dot is a decimal point beyond doubt."""

    __slots__ = ()


@dataclass(frozen=True)
class Row:
    number: int
    cells: list[str]

    def cell(self, index: int | None) -> str:
        return self.cells[index] if index is not None and index < len(self.cells) else ""


@dataclass(frozen=True)
class Sheet:
    rows: list[Row]  # without the empty ones
    name: str = ""
    separator: str = ""
    hidden: bool = False
    guessed_encoding: str = ""


def read_sheets(data: bytes, file_name: str) -> list[Sheet]:
    limits.refuse_past(limits.MAX_TABLE_BYTES, len(data), file_name, "for a table")
    if data.startswith(ZIP_START):
        _check_workbook(data, file_name)
    sheets = _workbook(data, file_name) if data.startswith((ZIP_START, _XLS_START)) else [_text(data, file_name)]
    limits.refuse_past(limits.MAX_ROWS, sum(len(sheet.rows) for sheet in sheets), file_name, "rows")
    return sheets


def _text(data: bytes, file_name: str) -> Sheet:
    import chardet  # slow to import

    encoding = chardet.detect(data, max_bytes=len(data) + 1, prefer_superset=True)["encoding"]
    text = data.decode(encoding or "ascii", errors="replace").lstrip("\ufeff")
    if encoding is None or "\0" in text[:100] or text.startswith("%PDF"):
        raise _not_a_table(file_name)
    separator = _separator(text)
    reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True, strict=True)

    def rows() -> Iterator[list[str]]:
        read = 0
        try:
            for cells in reader:
                read = reader.line_num
                yield _unwrapped(cells, separator)
        except csv.Error as error:
            raise UserError(
                f"{file_name} has a quotation mark out of place in the row that starts on line {read + 1}."
                " Remove it, or put the whole cell in quotation marks and double those inside."
            ) from error

    certain = text.isascii() or encoding.lower().startswith("utf")
    return Sheet(_filled(rows(), file_name), separator=separator, guessed_encoding="" if certain else encoding)


def _separator(text: str) -> str:
    """The one that parts the header into known columns. Titles, decimal commas and "Weight, kg" mislead a sniffer."""
    for line in islice(filter(str.strip, io.StringIO(text, newline=None)), limits.MAX_TITLE_ROWS):
        for separator in _SEPARATORS:
            cells = next(csv.reader([line[:_MAX_HEADER_LINE]], delimiter=separator, skipinitialspace=True))
            if find_columns(_unwrapped(cells, separator)):
                return separator
    return max(_SEPARATORS, key=text.count)  # so that the refusal can show the cells


def _unwrapped(cells: list[str], separator: str) -> list[str]:
    """A spreadsheet that opened the file with the wrong separator saves each row as one quoted cell."""
    if cells and separator in cells[0] and not any(cells[1:]):
        inner = next(csv.reader([" ".join(cells[0].splitlines())], delimiter=separator, skipinitialspace=True))
        if len(inner) > 3 or any(cell[:1].isdigit() for cell in inner[1:]) or find_columns(inner):
            return inner
    return cells


def _filled(rows: Iterable[list[str]], file_name: str) -> list[Row]:
    filled: list[Row] = []
    size = 0
    for number, cells in enumerate(rows, 1):
        size += len(cells) or 1
        limits.refuse_past(limits.MAX_CELLS, size, file_name, "cells, empty ones included")
        if "".join(cells).strip():
            filled.append(Row(number, cells))
            limits.refuse_past(limits.MAX_ROWS, len(filled), file_name, "rows")
    return filled


def _check_workbook(data: bytes, file_name: str) -> None:
    """The reader makes room for a sheet's whole rectangle, so one far-off cell could take all the memory."""
    with limits.opened_zip(data, file_name) as archive:
        if "xl/workbook.xml" not in archive.namelist():
            raise _not_a_table(file_name)
        unpacked = sum(member.file_size for member in archive.infolist())
        limits.refuse_past(limits.MAX_WORKBOOK_UNPACKED_BYTES, unpacked, file_name, "for an unpacked workbook")
        cells = 0
        for name in archive.namelist():
            width = height = 0
            for place in _FILLED_CELL.finditer(limits.unpack(archive, name)):
                column = 0
                for letter in place[1]:
                    column = column * 26 + letter - ord("A") + 1
                width, height = max(width, column), max(height, int(place[2]))
            cells += width * height
            limits.refuse_past(limits.MAX_CELLS, cells, file_name, "cells, counted up to the last one that is filled")


def _workbook(data: bytes, file_name: str) -> list[Sheet]:
    try:
        with CalamineWorkbook.from_filelike(io.BytesIO(data)) as book:
            return [
                Sheet(
                    _filled(_rows(book.get_sheet_by_name(sheet.name)), file_name),
                    sheet.name,
                    hidden=sheet.visible != SheetVisibleEnum.Visible,
                )
                for sheet in book.sheets_metadata
                if sheet.typ == SheetTypeEnum.WorkSheet
            ]
    except CalamineError as error:
        raise UserError(
            f"{file_name} is damaged, locked with a password or not a workbook. Save it again as .xlsx or CSV."
        ) from error


def _rows(sheet: CalamineSheet) -> Iterator[list[str]]:
    return ([_cell(value) for value in row] for row in sheet.to_python(skip_empty_area=False))


def _cell(value: object) -> str:
    if isinstance(value, float):
        return Number(f"{value:.15g}")  # the digits that a spreadsheet shows, without the noise of binary fractions
    return str(value)


def _not_a_table(file_name: str) -> UserError:
    return UserError(f"{file_name} is not a CSV, TSV, Excel or set file. Save the table as .xlsx or CSV.")
