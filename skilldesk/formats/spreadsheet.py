"""Exports for a spreadsheet. A match of two sides is a row, and a finishing order has a row for each side."""

import csv
import io
import json
import re
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import fields
from functools import lru_cache
from pathlib import Path
from tempfile import TemporaryDirectory
from traceback import clear_frames
from types import SimpleNamespace
from typing import Any, TypeVar

from skilldesk.domain.details import Detail
from skilldesk.domain.errors import InputError
from skilldesk.domain.imported import Catalogue
from skilldesk.domain.matches import NO_PARTICULARS, NewMatch, Particulars
from skilldesk.domain.names import tidy
from skilldesk.domain.progress import Tick
from skilldesk.domain.results import Finish, Result, Slot
from skilldesk.formats.sheet import guarded

Cell = str | int | float | None
Run = TypeVar("Run")
SIDE_COLUMNS = ("Side", "Place", "Score", "Home", "Advanced", "Mark")
HEADER = (
    *("Match", "Date", "Event", "Round", "Side 1", "Side 2", "Result", "Status", "Margin"),
    *(f"{title} {side}" for title in SIDE_COLUMNS[1:] for side in (1, 2)),
    *("Result side", "Rated", "Counted", "Sport", "Series", "Season", "Round order", "Notes", "Check"),
)
PARTICULAR_TITLES = {
    one.name: one.name.replace("_", " ").capitalize() for one in fields(Particulars) if one.name != "details"
}
RARE_SIDE_TITLES = {"handicap": "Handicap", "waits_for": "Waits for"}
"""These and the particulars have a column only where a match has them. They follow `HEADER`."""
OWN_SPORT = "Own sport"
"""The column that declares an archive's own sport, so that another archive can read its results."""
_DETAIL_TITLE = re.compile(r"(.*\S) \((text|number|date|link)\)")
_SLOT = re.compile(r"(winner|loser|place) ([0-9]{1,9})(?: of ((?:\\.|[^\\/])*)(?:/(.*))?)?")
_WIDTHS = {"Date": 11, "Event": 26, "Round": 18, "Side 1": 32, "Side 2": 32, "Result": 14, "Notes": 30}
_WIDTHS |= {"Time": 9, "Court": 12, "Stage": 16, "Group": 9}
_SHEET_ROWS, _CELL_LENGTH = 1_048_576, 32_767
_NAME = re.compile(r"(?:\\.?|[^\\/])+")
_NOBODY = Finish(None)
_REMEMBERED = 1 << 14
_ZIPPED_ROW = 120
"""About how many bytes a row takes in a workbook."""


def side_text(names: Sequence[str]) -> str:
    return " / ".join([name.replace("\\", "\\\\").replace("/", "\\/") for name in names])


def side_names(text: str) -> tuple[str, ...]:
    return tuple(re.sub(r"\\(.)", r"\1", tidy(name)) for name in _NAME.findall(text))


def slot_text(slot: Slot) -> str:
    """`winner 3`, or `place 1 of Groups / A`."""
    where = side_text((slot.stage, slot.group)).removesuffix(" / ").strip()
    return f"{slot.source} {slot.number}" + (f" of {where}" if where else "")


def slot_in(text: str) -> Slot | None:
    if not text:
        return None
    if not (found := _SLOT.fullmatch(text)):
        raise InputError(
            f"“{text}” is nothing to wait for. Write it like winner 3, or place 1 of Groups / A."
        )
    stage, group = ("/".join(side_names(part or "")) for part in found.group(3, 4))
    return Slot(found[1], int(found[2]), stage, group)  # type: ignore[arg-type]


def detail_titled(title: str) -> Detail | None:
    """The detail that a heading such as `Attendance (number)` stands for. It starts private."""
    found = _DETAIL_TITLE.fullmatch(title)
    return found and Detail(found[1], found[2])  # type: ignore[arg-type]


@lru_cache(1 << 14)
def check_of(verdict: Result) -> str:
    """Shows whether a result has been edited since the export. Rounded, as spreadsheets drop digits."""
    numbers = [verdict.margin, *(number for one in verdict.finishes for number in (one.place, one.score))]
    rounded = ["" if number is None else f"{number + 0.0:.4g}" for number in numbers]
    return f"k{zlib.crc32(' '.join((*verdict.text.split(), verdict.status, *rounded)).encode()):08x}"


def _header(catalogue: Catalogue) -> tuple[str, ...]:
    filled = catalogue.filled
    return (
        *HEADER,
        *(title for name, title in PARTICULAR_TITLES.items() if name in filled),
        *(f"{title} {side}" for name, title in RARE_SIDE_TITLES.items() if name in filled for side in (1, 2)),
        *[OWN_SPORT] * bool(catalogue.sports),
        *(f"{one.name} ({one.kind})" for one in catalogue.details),
    )


def _rows(
    catalogue: Catalogue, matches: Iterable[NewMatch], encoded: Callable[[Sequence[Cell]], Run]
) -> Iterator[tuple[int, str | None, Run, str, str, Run, Run, Run]]:
    """A row's number, its date and its sides, and the runs of cells between and after them.

    Most runs recur in row after row, so each is `encoded` only once.
    """
    events = {event.name: event for event in catalogue.events}
    particulars = [name for name in PARTICULAR_TITLES if name in catalogue.filled]
    rare = [name for name in RARE_SIDE_TITLES if name in catalogue.filled]
    declared = {name: json.dumps(one, ensure_ascii=False) for name, one in catalogue.sports.items()}
    text_of = side_text if _in_a_name(catalogue, "\\/") else " / ".join

    @lru_cache(_REMEMBERED)
    def occasion(name: str, round_name: str) -> tuple[Run, Run]:
        event, order = events[name], catalogue.rounds.get((name, round_name))
        return encoded((name, round_name)), encoded((event.sport, event.series, event.season, order))

    def rest(verdict: Result, ends: tuple[Finish, Finish], notes: str, more: Particulars) -> Run:
        return encoded(
            (
                *(notes.strip(), check_of(verdict)),
                *[getattr(more, name) for name in particulars],
                *[_cell(getattr(end, name)) for name in rare for end in ends],
                *[declared.get(verdict.sport)] * bool(declared),
                *[_cell(more.details.get(detail.name)) for detail in catalogue.details],
            )
        )

    @lru_cache(_REMEMBERED)
    def outcomes(verdict: Result) -> list[tuple[tuple[Finish, Finish], Run, Run]]:
        """For each row: its two finishes, their cells, and the rest if the match has nothing more."""
        finishes = verdict.finishes
        pairs = [(finishes[0], finishes[1])] if len(finishes) == 2 else [(one, _NOBODY) for one in finishes]
        return [
            (ends, encoded(_outcome(verdict, *ends)), rest(verdict, ends, "", NO_PARTICULARS))
            for ends in pairs
        ]

    shows_particulars = bool(particulars or catalogue.details)
    for number, match in enumerate(matches, 1):
        where, edition = occasion(match.event, match.round)
        sides = map(text_of, match.sides)
        for ends, outcome, last in outcomes(match.result):
            if match.notes or (shows_particulars and match.particulars is not NO_PARTICULARS):
                last = rest(match.result, ends, match.notes, match.particulars)
            first, second = next(sides), "" if ends[1] is _NOBODY else next(sides)
            yield number, match.date, where, first, second, outcome, edition, last


def _in_a_name(catalogue: Catalogue, characters: str) -> bool:
    """Few archives have a name that needs escaping, and looking at every side takes a tenth of the time."""
    return any(not set(characters).isdisjoint(one.label) for one in catalogue.players)


def _outcome(verdict: Result, one: Finish, other: Finish) -> tuple[Cell, ...]:
    return (
        *(verdict.text.strip(), verdict.status.value, verdict.margin),
        *(_cell(value) for both in zip(one[:5], other[:5], strict=True) for value in both),
        *(verdict.side, _cell(verdict.rated) or "no", _cell(verdict.counted) or "no"),
    )


def _cell(value: Cell | Slot) -> Cell:
    if isinstance(value, Slot):
        return slot_text(value)
    if isinstance(value, bool):
        return "yes" if value else None
    return int(value) if isinstance(value, float) and value.is_integer() and abs(value) < 1e15 else value


def write_csv(path: Path, catalogue: Catalogue, matches: Iterable[NewMatch], _finishing: Tick) -> None:
    """The byte order mark tells Excel that it is UTF-8."""
    # A writer returns whatever its file's `write` does, which is here the line itself.
    line, guard = csv.writer(SimpleNamespace(write=str)).writerow, lru_cache(_REMEMBERED)(guarded)

    def encoded(cells: Sequence[Cell]) -> str:
        text: str = line([guard(cell) if cell and isinstance(cell, str) else cell for cell in cells])
        return text.removesuffix("\r\n")

    quoted = _in_a_name(catalogue, ',"\r\n')
    with path.open("w", encoding="utf-8", newline="") as out:
        # The guard would take the heading “Mark 1” for a date.
        out.write(
            "\ufeff" + line([title if title in HEADER else guard(title) for title in _header(catalogue)])
        )
        for number, date, where, first, second, outcome, edition, rest in _rows(catalogue, matches, encoded):
            day = date if date and len(date) == len("2016-09-30") else guard(date or "")
            first, second = guarded(first), guarded(second)
            sides = line((first, second))[:-2] if quoted else f"{first},{second}"
            out.write(f"{number},{day},{where},{sides},{outcome},{edition},{rest}\r\n")


def write_xlsx(path: Path, catalogue: Catalogue, matches: Iterable[NewMatch], finishing: Tick) -> None:
    """Cells are formatted as text, so that a score stays a score even when it is typed again."""
    import xlsxwriter

    with TemporaryDirectory(ignore_cleanup_errors=True) as scratch, _Watched(io.FileIO(path, "w")) as out:
        book = xlsxwriter.Workbook(out, {"constant_memory": True, "use_zip64": True, "tmpdir": scratch})
        sheet = book.add_worksheet("Matches")
        with closing(sheet.fh):  # Closing the book would first compress rows that nobody wants any more.
            _fill(book, sheet, catalogue, matches)
            out.watch = lambda size: finishing(min(size / _ZIPPED_ROW / (sheet.dim_rowmax + 1), 1))
            try:
                book.close()
            except BaseException as error:
                clear_frames(error.__traceback__)  # The library's zip file must go while ours is open.
                raise


def _fill(book: Any, sheet: Any, catalogue: Catalogue, matches: Iterable[NewMatch]) -> None:
    text, bold = book.add_format({"num_format": "@"}), book.add_format({"bold": True})
    sheet.freeze_panes(1, 0)
    for at, title in enumerate(_header(catalogue)):
        width = _WIDTHS.get(title, len(title) + 3 if title in HEADER else max(len(title) + 3, 12))
        sheet.set_column(at, at, width, text if title in _WIDTHS else None)
        sheet.write_string(0, at, _sheet_cell(title), bold)
    rows = _rows(catalogue, matches, lambda cells: tuple(map(_sheet_cell, cells)))
    for line, (number, date, where, first, second, outcome, edition, rest) in enumerate(rows, 1):
        row = (number, date, *where, _sheet_cell(first), _sheet_cell(second), *outcome, *edition, *rest)
        for at, cell in enumerate(row):
            if cell is None:
                continue
            if line >= _SHEET_ROWS or (isinstance(cell, str) and len(cell) > _CELL_LENGTH):
                raise InputError(
                    f"Match {number} does not fit: a sheet holds {_SHEET_ROWS:,} rows, and a cell "
                    f"{_CELL_LENGTH:,} characters. Export a selection, or as CSV or JSON."
                )
            if isinstance(cell, str):
                sheet.write_string(line, at, cell, text)
            else:
                sheet.write_number(line, at, cell)


def _sheet_cell(cell: Cell) -> Cell:
    if isinstance(cell, str):
        return guarded(cell) if cell.startswith("'") else cell or None
    # The library writes 16 digits, and some numbers need 17.
    return cell if cell is None or float(f"{cell:.16g}") == cell else str(cell)


class _Watched(io.BufferedWriter):
    """A file that calls `watch` at each write, which is the only sign of life while a book is compressed."""

    watch: Callable[[int], None] | None = None
    """Is told how many bytes have been written."""
    _size = 0

    def write(self, data: Any) -> int:
        self._size += len(data)
        watch, self.watch = self.watch, None  # Once it has raised, the zip file must be able to close.
        if watch:
            watch(self._size)
        self.watch = watch
        return super().write(data)
