"""The table within a sheet: its header, and its rows without titles, rulers and totals."""

import hashlib
import re
from bisect import bisect
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from operator import itemgetter

from skilldesk.domain.errors import InputError
from skilldesk.domain.names import fold
from skilldesk.domain.words import listed
from skilldesk.formats.sheet import Row, Sheet, check_cells
from skilldesk.importing.attendance import gathered_names, marked_columns, owners_of_winners, winners_name
from skilldesk.importing.cells import Kind, kind_of, share
from skilldesk.importing.choices import Choices
from skilldesk.importing.compounds import parts_of_cells
from skilldesk.importing.header_row import (
    RULER,
    first_full,
    header_at,
    header_index,
    is_ruler,
    padded,
    repeats_but_first,
)
from skilldesk.importing.headers import heading
from skilldesk.importing.outcome_cells import rewritten_outcomes
from skilldesk.importing.reshaping import (
    ROUND,
    end_of_stacked,
    realigned,
    uncommented,
    upright,
    with_one_separator,
)
from skilldesk.importing.set_cells import rewritten_sets
from skilldesk.importing.text_logs import as_table

DITTOS = frozenset(('"', '""', "''", "〃", "”", "“", "ditto", "Ditto"))

OWN_TITLE = "Our player"
"""It heads the column that is added for the side whose log it is."""
EACH_SHEET = "{sheet}"
"""In the name of a log's own side, the name of its sheet."""
_SAMPLE = 400
_OPEN_ENDS = (" &", " +", " /")
_REMARK = re.compile(r"#|```|//|sep=|[^\W\d][\w ]*: |\(\d+ rows?\)")
TOTAL = re.compile(r"(?:(?:grand |sub)?totals?|sum|summe|gesamt|totale?|totaal|average|mean):?", re.I)


@dataclass(frozen=True, eq=False)
class FileTable:
    header: Row
    """Blank where the file has none."""
    header_row: int
    rows: list[Row]
    """All as wide as the header."""
    lines: list[int]
    sheet: Sheet
    faults: dict[int, str] = field(default_factory=dict)
    skipped: list[int] = field(default_factory=list)
    """The numbers of the rows below the header that hold totals or remarks."""

    @property
    def encoding(self) -> str:
        return self.sheet.encoding

    @property
    def separator(self) -> str:
        return self.sheet.separator

    def column(self, index: int) -> list[str]:
        return list(map(itemgetter(index), self.rows))

    @cached_property
    def samples(self) -> list[Row]:
        """For each column, cells from all over the table."""
        spread = self.rows[:20] + self.rows[20 :: len(self.rows) // _SAMPLE | 1]
        return list(zip(*spread, strict=True)) or [()] * len(self.header)

    @cached_property
    def signature(self) -> str:
        """The same for files of one make: their headings or, without any, what their columns hold."""
        parts = (
            map(fold, self.header)
            if any(self.header)
            else (str(share(one, Kind.TEXT) > 0.5) for one in self.samples)
        )
        return hashlib.sha256("\t".join(parts).encode()).hexdigest()[:16]

    def title(self, index: int) -> str:
        text, column = self.header[index], f"column {index + 1}"
        return column if not text else f"“{text}” ({column})" if self.header.count(text) > 1 else f"“{text}”"

    def find(self, column: int | str, field: str = "columns") -> int:
        """The index of a column given by its header, or by its position from 1."""
        names = [fold(name) for name in self.header]
        if isinstance(column, str) and column.strip() and fold(column) in names:
            return names.index(fold(column))
        if str(column).strip().isdecimal() and 0 < int(column) <= len(names):
            return int(column) - 1
        known = listed([name for name in self.header if name], 30) or f"numbered 1 to {len(names)}"
        raise InputError(f"There is no column “{column}”. The columns are {known}.", field=field)


def table_in(sheet: Sheet, choices: Choices) -> FileTable:
    if not sheet.header and not choices.separator:
        sheet = (choices.header_row is None and as_table(sheet)) or realigned(
            with_one_separator(uncommented(sheet))
        )
    if not sheet.header and choices.header_row is None:
        sheet = upright(sheet)
    at = None if sheet.header else header_index(sheet, choices)
    header = sheet.header or (() if at is None else header_at(sheet.rows, at))
    start = at + 1 if at is not None else 0 if sheet.header else first_full(sheet.rows)
    widths = Counter(map(len, sheet.rows[start:]))
    ragged = len(widths) > 1 or any("lost" in row for row in sheet.rows[:_SAMPLE])
    unsplit = widths.keys() == {1} and re.search(r"\w \d+ ?[-–:] ?\d", sheet.rows[-1][0])
    if not choices.separator and not header and (unsplit or (sheet.separator == "space" and ragged)):
        raise InputError(
            "These lines are not a table. If they are results in words, paste them on the Enter page, or "
            "pipe them to `skilldesk add ARCHIVE -`."
        )
    width = max(len(header), max(widths, key=widths.__getitem__, default=0))
    if not header:
        # Games have more players or fewer.
        width = max([width, *(one for one, count in widths.items() if count > max(2, widths.total() / 10))])
    check_cells(widths.total() * width, sum(length * count for length, count in widths.items()))
    table = FileTable(padded(header, width), 0 if at is None else sheet.lines[at], [], [], sheet)
    end = len(sheet.rows) if at is None else end_of_stacked(sheet, at, choices.header_row is not None)
    _fill(table, range(start, end), () if at is None else sheet.rows[at], choices)
    if not table.rows and not sheet.complete:
        raise InputError(
            f"There are no results below row {table.header_row or sheet.lines[0] if sheet.lines else 1}."
        )
    if not sheet.header and at is not None:
        table = _with_sections(_unwrapped(_without_legend(table)))
    if header and choices.layout in (None, "pairs", "lists"):
        table = _with_attendance(table)
    for title, part_of, at in (
        () if sheet.header else parts_of_cells(table.header, table.samples, sheet.separator == "bar")
    ):
        cells = list(map(cache(part_of), table.column(at)))
        table = _with_column(table, title, cells) if title else _with_cells(table, at, cells)
    rewriters = () if sheet.catalogue or sheet.sport else (rewritten_sets, rewritten_outcomes)
    for title, cell_of, made_of in [one for find in rewriters for one in find(table.header, table.samples)]:
        cells = list(map(cache(cell_of), *map(table.column, made_of)))
        table = _with_column(table, title, cells) if title else _with_cells(table, made_of[0], cells)
    named = [one for one in map(heading, header) if one.is_name and not one.says("opponent")]
    if choices.own and not {"home", "second"} <= {one.side for one in named}:
        table = _with_column(
            table, OWN_TITLE, [choices.own.replace(EACH_SHEET, sheet.name or "Me")] * len(table.rows)
        )
    if choices.opponent:
        table = _with_column(table, "Opponent", [choices.opponent] * len(table.rows))
    return table


def filled_down(cells: Iterable[str]) -> list[str]:
    """Each blank or ditto mark takes the text above it."""
    above = ""
    return [above := cell if cell and cell not in DITTOS else above for cell in cells]


def _with_column(table: FileTable, title: str, cells: list[str]) -> FileTable:
    rows = [(*row, cell) for row, cell in zip(table.rows, cells, strict=True)]
    return replace(table, header=(*table.header, title), rows=rows)


def _with_cells(table: FileTable, at: int, cells: list[str]) -> FileTable:
    rows = [(*row[:at], cell, *row[at + 1 :]) for row, cell in zip(table.rows, cells, strict=True)]
    return replace(table, rows=rows)


def _with_attendance(table: FileTable) -> FileTable:
    """The players' own columns are emptied, since the further ones say all that they did."""
    found, marks = marked_columns(table.header, table.samples)
    if not found and (owned := owners_of_winners(table.header, table.samples)):
        told, found = owned
        table = _with_cells(table, told, [winners_name(table.header, told, found, row) for row in table.rows])
    for title, cell_of in gathered_names(table.header, found, marks) if found else ():
        table = _with_column(table, title, list(map(cell_of, table.rows)))
    for at in found:
        table = _with_cells(table, at, ["" if cell.lower() in marks else cell for cell in table.column(at)])
    return table


def _with_sections(table: FileTable) -> FileTable:
    """A date or a round alone in its row heads the rows below. A sentence at the foot is a remark."""
    titles: dict[int, str] = {}
    blanks, said = len(table.header) - 1, {sense for text in table.header for sense in heading(text).senses}
    lone = {at: "".join(row) for at, row in enumerate(table.rows) if row.count("") == blanks > 1}
    last = len(table.rows) - 1
    dropped = {last} if last and len(lone.get(last, "").split()) > 3 else set()
    # A cell merged across the table is copied into every column.
    dividers = {at: row[0] for at, row in enumerate(table.rows) if row[0] == row[-1] and _is_divider(row)}
    lone |= dividers
    dropped |= dividers.keys()
    # Markdown's headings were passed over, and the first section's stands above the header.
    sheet, skipped = table.sheet, set(table.skipped)
    above = sheet.lines.index(table.header_row) - 1
    for index in [above] * (above >= 0) + [
        at for at, line in enumerate(sheet.lines if skipped else ()) if line in skipped
    ]:
        if len(filled := list(filter(None, sheet.rows[index]))) == 1 and (index != above or lone or skipped):
            titles[bisect(table.lines, sheet.lines[index])] = filled[0].strip("#* ")
    counted = _counted_labels(table, lone)
    tests: dict[str, Callable[[str], object]] = {
        "Date": lambda text: kind_of(text) is Kind.DATE,
        "Round": lambda text: ROUND.fullmatch(text) or text in counted,
    }
    for title, test in tests.items():
        heads = {at: part for at, text in lone.items() for part in _section_parts(text) if test(part)}
        titled = {at: part for at, text in titles.items() for part in _section_parts(text) if test(part)}
        if title.lower() not in said and (heads or titled.keys() - {0}):
            cells = [heads.get(at) or titled.get(at, "") for at in range(last + 1)]
            table = _with_column(table, title, filled_down(cells))
            dropped |= heads.keys()
    return table if len(dropped) > last else _without(table, dropped, skipped=True)


def _counted_labels(table: FileTable, lone: dict[int, str]) -> set[str]:
    """`Partij 1` and `Partij 2`, in whatever language, if their word begins no full row."""
    stems = {text: found[1] for text in lone.values() if (found := re.fullmatch(r"([^\W\d]+) \d\d?", text))}
    begun = {row[0].partition(" ")[0] for at, row in enumerate(table.rows if stems else ()) if at not in lone}
    return {text for text, stem in stems.items() if stem not in begun and lone.get(0, "").startswith(stem)}


def _is_divider(row: Row) -> bool:
    return len(row) > 3 and len(set(row)) == 1 and kind_of(row[0]) in (Kind.TEXT, Kind.DATE)


def _without_legend(table: FileTable) -> FileTable:
    """A row below the header may explain it: words, or examples in brackets, over numbers and dates."""
    if len(table.rows) < 6 or 0 in table.faults:
        return table
    columns = zip(*table.rows[:40], strict=True)
    over = [top for top, *rest in columns if top and any(rest) and not share(rest, Kind.TEXT)]
    worded = [kind_of(top) is Kind.TEXT and (len(top) > 8 or top[0] == "(") for top in over]
    explains = sum(worded) > 1 and all(one or top[0] == "(" for one, top in zip(worded, over, strict=True))
    return _without(table, {0}, skipped=True) if explains else table


def _unwrapped(table: FileTable) -> FileTable:
    """A side that ends in `&` goes on in the next row, if that holds nothing else."""
    rows, dropped = table.rows, set()
    for at in [
        at for at, cells in enumerate(table.samples) if any(cell[-2:] in _OPEN_ENDS for cell in cells)
    ]:
        for index in [index for index, row in enumerate(rows[:-1]) if row[at][-2:] in _OPEN_ENDS]:
            pairs = list(zip(rows[index], rows[index + 1], strict=True))
            if all(above[-2:] in _OPEN_ENDS for above, below in pairs if below):
                rows[index] = tuple(f"{above} {below}".strip() for above, below in pairs)
                dropped.add(index + 1)
    return _without(table, dropped, skipped=False)


def _without(table: FileTable, dropped: set[int], skipped: bool) -> FileTable:
    if not dropped:
        return table
    kept = [at for at in range(len(table.rows)) if at not in dropped]
    return replace(
        table,
        rows=[table.rows[at] for at in kept],
        lines=[table.lines[at] for at in kept],
        faults={index: table.faults[at] for index, at in enumerate(kept) if at in table.faults},
        skipped=table.skipped + [table.lines[at] for at in dropped if skipped],
    )


def _section_parts(text: str) -> list[str]:
    """`Round 1 - 14 Sep 2024` is a round and a date."""
    found = ROUND.match(text)
    rest = text[found.end() :].strip(" -–—,:()") if found else ""
    if found and kind_of(rest) is Kind.DATE:
        return [found[0], rest]
    return [text, *(word for word in text.split()[:9] if kind_of(word) is Kind.DATE)]


def _fill(table: FileTable, indexes: range, header: Row, choices: Choices) -> None:
    sheet, width = table.sheet, len(table.header)
    header_words = [fold(cell) for cell in header if cell]
    mends: dict[int, dict[int, str]] = {}
    for (name, line, column), text in choices.mends.items():
        if name == sheet.name:
            mends.setdefault(line, {})[column - 1] = text.strip()

    @cache
    def suspect(first: str) -> bool:
        patterns = RULER.fullmatch(first) or _REMARK.match(first) or TOTAL.fullmatch(first)
        return not sheet.header and (bool(patterns) or [fold(first)] == header_words[:1])

    for index in indexes:
        row, line = sheet.rows[index], sheet.lines[index]
        if line in mends:
            row = tuple(mends[line].get(at, cell) for at, cell in enumerate(padded(row, width)))
        elif repeats_but_first(row, header):
            continue
        elif suspect(row[0] or next(filter(None, row), "")):
            filled = [cell for cell in row if cell]
            if is_ruler(row) or [fold(cell) for cell in filled] == header_words:
                continue
            if len(filled) > 2 and sorted(map(fold, filled)) == sorted(header_words):
                raise InputError(f"Row {line:,} repeats the header in another order. Split the file there.")
            if _is_aside(filled):
                table.skipped.append(line)
                continue
        elif index in sheet.faults:
            table.faults[len(table.rows)] = sheet.faults[index]
        elif len(row) > width and any(row[width:]):
            table.faults[len(table.rows)] = (
                f"The row has {len(row)} cells, but the table has {width} columns. "
                "A name may hold the separator."
            )
        table.rows.append(row if len(row) == width else padded(row, width))
        table.lines.append(line)


def _is_aside(filled: list[str]) -> bool:
    if TOTAL.fullmatch(filled[0]):
        return not share(filled[1:], Kind.TEXT)
    return len(filled) == 1 and bool(_REMARK.match(filled[0]))
