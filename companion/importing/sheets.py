"""Turns a CSV, TSV or Excel file into rows of text."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice

import charset_normalizer
import clevercsv
from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from companion.errors import UserError
from companion.importing import limits
from companion.importing.columns import may_be_header

ZIP_START = b"PK\x03\x04"
_XLS_START = b"\xd0\xcf\x11\xe0"
_SEPARATORS = [",", ";", "\t", "|"]
_SAMPLE_LENGTH = 2000
_FILLED_CELL = re.compile(rb'<(?:\w+:)?c\s[^<>]*?(?<!\w)r="([A-Z]{1,3})([0-9]{1,8})"[^<>]*(?<!/)>')


class Number(str):
    """A workbook's own number, whose dot is a decimal point beyond doubt."""

    __slots__ = ()


@dataclass(frozen=True)
class Row:
    number: int
    cells: list[str]


@dataclass(frozen=True)
class Sheet:
    rows: list[Row]  # without the empty ones
    name: str = ""
    separator: str = ""
    hidden: bool = False


def read_sheets(data: bytes, file_name: str) -> list[Sheet]:
    limits.refuse_past(limits.MAX_TABLE_BYTES, len(data), file_name, "for a table")
    if data.startswith(ZIP_START):
        _check_workbook(data, file_name)
    sheets = _workbook(data, file_name) if data.startswith((ZIP_START, _XLS_START)) else [_text(data, file_name)]
    limits.refuse_past(limits.MAX_ROWS, sum(len(sheet.rows) for sheet in sheets), file_name, "rows")
    return sheets


def _text(data: bytes, file_name: str) -> Sheet:
    decoded = charset_normalizer.from_bytes(data, threshold=1).best()
    text = str(decoded or "").lstrip("\ufeff").rstrip("\x1a\0")
    if decoded is None or "\0" in text or data.startswith(b"%PDF"):
        raise _not_a_table(file_name)
    declared = re.match(r'"?sep=(.)', text, re.IGNORECASE)
    separator = declared[1] if declared and declared[1] in _SEPARATORS else _separator(text)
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

    return Sheet(_filled(rows()), separator=separator)


def _separator(text: str) -> str:
    """Judged on the header alone, since titles and decimal commas mislead."""
    lines = islice(io.StringIO(text, newline=None), 1000)
    sample = next((line for line in lines if may_be_header(line[:_SAMPLE_LENGTH])), text)[:_SAMPLE_LENGTH]
    dialect = clevercsv.Detector().detect(sample, delimiters=_SEPARATORS)
    return str(dialect.delimiter) if dialect and dialect.delimiter in _SEPARATORS else ","


def _unwrapped(cells: list[str], separator: str) -> list[str]:
    """A spreadsheet that opened the file with the wrong separator saves each row as one quoted cell."""
    if cells and not any(cells[1:]) and cells[0].count(separator) > 1 and re.search(r"\d", cells[0]):
        return next(csv.reader([" ".join(cells[0].splitlines())], delimiter=separator))
    return cells


def _filled(rows: Iterable[list[str]]) -> list[Row]:
    filled = (Row(number, cells) for number, cells in enumerate(rows, 1) if "".join(cells).strip())
    return list(islice(filled, limits.MAX_ROWS + 1))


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
                    _filled(
                        [_cell(value) for value in row]
                        for row in book.get_sheet_by_name(sheet.name).to_python(skip_empty_area=False)
                    ),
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


def _cell(value: object) -> str:
    if isinstance(value, float):
        return Number(f"{value:.15g}")  # the digits that a spreadsheet shows, without the noise of binary fractions
    return str(value)


def _not_a_table(file_name: str) -> UserError:
    return UserError(f"{file_name} is not a CSV, TSV, Excel or set file. Save the table as .xlsx or CSV.")
