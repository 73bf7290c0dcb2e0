"""Excel and OpenDocument workbooks."""

import datetime
import html
import io
import re
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import lru_cache, reduce
from typing import TYPE_CHECKING

from skilldesk.domain.errors import InputError
from skilldesk.domain.progress import Tick, stage
from skilldesk.formats.references import sheets_with_names
from skilldesk.formats.sheet import (
    MAX_CELLS,
    ROWS_PER_TICK,
    Content,
    Format,
    Row,
    Sheet,
    check_cells,
    check_shape,
    check_size,
    trimmed,
)

if TYPE_CHECKING:
    from python_calamine import CalamineSheet

_DECLARED = re.compile(rb'<dimension ref="\w+:([A-Z]{1,3})(\d{1,7})"')
_FILLED = re.compile(rb'<c r="([A-Z]{1,3})(\d{1,7})"[^<>/]*>')
_BARE_FORMULA = re.compile(rb"</f>(?:<v ?/>|<v></v>)?</c>")
_UNCALCULATED = re.compile(
    rb'<c r="([A-Z]{1,3})(\d{1,7})"(?![^<>]* t="str")[^<>]*><f[^<>]*>[^<>]*' + _BARE_FORMULA.pattern
)
"""A formula that gave empty text is marked `str`, and has been calculated."""
_NO_VALUE = "The formula in {} has never been calculated. Open the workbook in a spreadsheet, and save it."
_BOOK, _LINKS = "xl/workbook.xml", "xl/_rels/workbook.xml.rels"
_ROW_OR_CELL = re.compile(rb"<table:table-(row|cell)( [^<>]*|/?)>")
_REPEATED = re.compile(rb'-repeated="(\d+)"')


def _read(content: Content, tick: Tick) -> list[Sheet]:
    import python_calamine as calamine

    try:
        uncalculated: dict[str, dict[int, str]] = {}
        if content.data.startswith(b"PK"):
            with zipfile.ZipFile(io.BytesIO(content.data)) as packed:
                check_size(sum(part.file_size for part in packed.infolist()), "Unpacked, the workbook")
                _check_spans(packed)
                uncalculated = _uncalculated(packed)
        with calamine.CalamineWorkbook.from_filelike(io.BytesIO(content.data)) as book:
            listed = [one for one in book.sheets_metadata if one.typ == calamine.SheetTypeEnum.WorkSheet]
            sheets: list[Sheet] = []
            for done, about in enumerate(listed):
                progress = stage(tick, done / len(listed), (done + 1) / len(listed))
                sheet = _sheet(book.get_sheet_by_name(about.name, load_merged_cells=False), progress)
                cells = uncalculated.get(about.name, {})
                faults = {
                    at: _NO_VALUE.format(cells[line]) for at, line in enumerate(sheet.lines) if line in cells
                }
                hidden = about.visible != calamine.SheetVisibleEnum.Visible
                sheets.append(replace(sheet, faults=faults, hidden=hidden))
                check_shape(sum(len(sheet.rows) for sheet in sheets))
            return sheets_with_names(sheets)
    except calamine.PasswordError:
        raise InputError("The workbook has a password. Save a copy without one.") from None
    except (
        calamine.CalamineError,
        zipfile.BadZipFile,
        zlib.error,
        EOFError,
        RuntimeError,
        ValueError,
    ) as error:
        raise InputError(
            f"This is not a workbook, or it is cut short, damaged or too large ({error})."
        ) from None


def _check_spans(packed: zipfile.ZipFile) -> None:
    """The library sets memory aside for every cell between the first and the last that hold something."""
    for part in packed.infolist():
        if part.filename == "content.xml":
            _check_repeats(packed.read(part))
        if not part.filename.startswith("xl/worksheets/"):
            continue
        with packed.open(part) as xml:
            start = xml.read(2_000)
            # Cells that are only formatted widen the declared span too, so the filled ones decide.
            if _span(_DECLARED.findall(start)) > MAX_CELLS // 20 + part.file_size:
                filled = _FILLED.findall(start + xml.read())
                check_cells(_span(filled), len(filled))


def _uncalculated(packed: zipfile.ZipFile) -> dict[str, dict[int, str]]:
    """By sheet and row, a cell whose formula has no saved value, which the library reads as a blank."""
    found = {}
    for part in packed.namelist():
        if part.startswith("xl/worksheets/") and _BARE_FORMULA.search(xml := packed.read(part)):
            cells = reversed(_UNCALCULATED.findall(xml))
            found[part.rpartition("/")[2]] = {int(row): (column + row).decode() for column, row in cells}
    if not found or not {_BOOK, _LINKS} <= set(packed.namelist()):
        return {}
    links = {one["Id"]: one["Target"] for one in _tags(packed.read(_LINKS), "Relationship")}
    sheets = _tags(packed.read(_BOOK), "sheet")
    return {one["name"]: found.get(links.get(one["id"], "").rpartition("/")[2], {}) for one in sheets}


def _tags(xml: bytes, name: str) -> list[defaultdict[str, str]]:
    """The attributes of each such tag, without their prefixes."""
    tags = re.findall(rf"<(?:\w+:)?{name} ([^<>]*)>", xml.decode(errors="replace"))
    pairs = (re.findall(r'(\w+)="([^"]*)"', tag) for tag in tags)
    return [defaultdict(str, {key: html.unescape(value) for key, value in own}) for own in pairs]


def _check_repeats(xml: bytes) -> None:
    """OpenDocument can say in a few bytes that a row or a cell repeats."""
    for table in xml.split(b"<table:table "):
        row = column = height = width = written = 0
        for tag in _ROW_OR_CELL.finditer(table):
            times = int(found[1]) if (found := _REPEATED.search(tag[2])) else 1
            row, column = (row + times, 0) if tag[1] == b"row" else (row, column + times)
            if b"value-type" in tag[2]:
                height, width, written = row, max(width, column), written + 1
        check_cells(height * width, written)


def _span(cells: list[tuple[bytes, bytes]]) -> int:
    columns = (reduce(lambda total, letter: total * 26 + letter - 64, name, 0) for name, _ in cells)
    return max(columns, default=0) * max((int(row) for _, row in cells), default=0)


def _sheet(sheet: "CalamineSheet", tick: Tick) -> Sheet:
    check_shape(sheet.height, sheet.width)
    as_text = lru_cache(1 << 18, typed=True)(_text)
    rows: list[Row] = []
    lines: list[int] = []
    found: Iterable[Sequence[object]] = sheet.iter_rows(preserve_errors=True) if sheet.height else ()
    for line, cells in enumerate(found, 1):
        if not line % ROWS_PER_TICK:
            tick(line / (sheet.total_height + 1))
        try:
            row = tuple(map(as_text, cells))
        except TypeError:  # An error, such as #REF!, cannot be cached.
            row = tuple(map(_text, cells))
        if any(row):
            rows.append(row)
            lines.append(line)
    return Sheet(rows, lines, sheet.name)


def _text(cell: object) -> str:
    if isinstance(cell, str):
        return trimmed(cell)
    if isinstance(cell, float):
        return repr(cell).removesuffix(".0")
    if isinstance(cell, datetime.timedelta):
        minutes, seconds = divmod(cell.total_seconds(), 60)
        return f"{minutes // 60:02.0f}:{minutes % 60:02.0f}:{seconds:06.3f}".removesuffix(".000")
    return str(getattr(cell, "value", cell))


WORKBOOK = Format(
    "Workbooks", (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"), b"PK\x03\x04|\xd0\xcf\x11\xe0", _read
)
