"""Which row of a sheet is its header, if any is."""

import re
from collections import Counter

from skilldesk.domain.errors import InputError
from skilldesk.domain.names import fold, tidy
from skilldesk.formats.sheet import Row, Sheet
from skilldesk.importing.cells import Kind, kind_of, ordinal_in, share
from skilldesk.importing.choices import Choices
from skilldesk.importing.headers import heading, tables_abreast

_TOP = 40
_SURE = ({"score"}, {"result"}, {"date"}, {"winner"}, {"loser"})
RULER = re.compile(r"[-=_+|:*~─━═┼ ]*")
_SAMPLE = 400


def header_index(sheet: Sheet, choices: Choices) -> int | None:
    rows = sheet.rows[:_TOP]
    if choices.header_row is not None:
        if choices.header_row and choices.header_row not in sheet.lines:
            raise InputError(f"Row {choices.header_row} is empty, so it is no header.", field="header_row")
        return sheet.lines.index(choices.header_row) if choices.header_row else None
    named = {
        fold(one)
        for given in choices.columns.values()
        for one in given
        if not str(one).isdecimal() and isinstance(one, str)
    }
    first = first_full(rows)
    candidates = [at for at, row in enumerate(rows[: first + 8]) if _filled(row) > 1 and _has_labels(row)]
    if first not in candidates and _has_dates_for_labels(rows, first):
        return first
    known = {at: sum(_is_heading(cell) + 9 * (fold(cell) in named) for cell in rows[at]) for at in candidates}
    # Marks such as W and L12 are headings only at the very top.
    known |= {
        at: 0
        for at in candidates
        if at > first and all(len(cell.rstrip("0123456789 ")) < 2 for cell in rows[at] if _is_heading(cell))
    }
    known |= {
        at: 2
        for at in candidates
        if at == first
        and known[at] == 1
        and (
            any(len(cell) > 3 and heading(cell).senses in _SURE for cell in rows[at])
            or _is_quoted_below(sheet.rows, at)
        )
    }
    # Labels as many as those at the top, and below rows of values, head a second table and not the only one.
    known |= {
        at: 0
        for at in candidates
        if first in candidates
        and _filled(rows[at]) <= _filled(rows[first])
        and sum(map(_has_values, rows[first:at])) > 1
    }
    best = max(candidates, key=known.__getitem__, default=None)
    if best is not None and known[best] > 1 and not _recurs(sheet.rows, best):
        return best
    # Unknown words head a table if they stand over numbers or dates, or never appear among names that recur.
    leading = [at for at in candidates if at >= first and not any(map(_has_values, rows[first:at]))]
    over_values = [at for at in leading if _stands_out(sheet.rows, at) and not _recurs(sheet.rows, at)]
    return max(over_values, key=lambda at: _filled(rows[at]), default=None)


def header_at(rows: list[Row], at: int) -> Row:
    """Headings that repeat are completed from the row above: `Home` over `Team` and `Score`."""
    header = [tidy(cell) for cell in rows[at]]
    if at and 1 < _filled(rows[at - 1]) < _filled(rows[at]) and not tables_abreast(header):
        counts, group = Counter(header), ""
        for index, above in enumerate(padded(rows[at - 1], len(header))):
            group = above or group
            if (
                counts[header[index]] > 1
                or not header[index]
                or heading(header[index]).senses in ({"home"}, {"second"})
            ):
                header[index] = tidy(f"{group if header[index] else above} {header[index]}")
    return tuple(header)


def first_full(rows: list[Row]) -> int:
    """Where the titles end."""
    counts = [_filled(row) for row in rows[:_TOP]]
    return next((at for at, count in enumerate(counts) if count > 1 and count >= max(counts) / 2), 0)


def padded(row: Row, width: int) -> Row:
    return row[:width] + ("",) * (width - len(row))


def is_ruler(row: Row) -> bool:
    return bool(RULER.fullmatch("".join(row)))


def repeats_but_first(row: Row, header: Row) -> bool:
    """A pasted table brings its header along, beside a first column that was added by hand."""
    return len(header) > 3 and row[1:] == header[1:]


def _filled(row: Row) -> int:
    return 0 if is_ruler(row) or row[0].startswith("# ") else len(row) - row.count("")


def _is_heading(cell: str) -> bool:
    meaning = heading(cell)
    return bool(meaning.senses) and not meaning.unknown and kind_of(cell) is Kind.TEXT


def _has_values(row: Row) -> bool:
    return _filled(row) > 1 and not _has_labels(row)


def _has_labels(row: Row) -> bool:
    """Whether every cell is a word, or one of the numbers 1, 2, 3… that head a crosstable."""
    values = [cell for cell in row if kind_of(cell) in (Kind.NUMBER, Kind.DATE, Kind.SCORE)]
    numbered = len(values) > 2 and values == [str(number + 1) for number in range(len(values))]
    dated = len(row) > 2 and _is_heading(row[0]) and heading(row[0]).says("date")
    named = heading(row[0]) in (heading("name"), heading("player"))
    return (
        not values
        or numbered
        or dated
        or named
        or len(values) < sum(_is_heading(cell) and not ordinal_in(cell) for cell in row) / 2
    )


def _has_dates_for_labels(rows: list[Row], at: int) -> bool:
    """Whether its only values are dates, and none stands below them."""
    if at + 2 >= len(rows) or any(kind_of(cell) in (Kind.NUMBER, Kind.SCORE) for cell in rows[at]):
        return False
    columns = zip(rows[at], _below(rows, at), strict=False)
    under = [column for cell, column in columns if kind_of(cell) is Kind.DATE]
    return len(under) > 1 and all(share(column, Kind.DATE) == 0 for column in under) and any(map(any, under))


def _below(rows: list[Row], at: int) -> list[Row]:
    """The columns under a row, without its repeats."""
    lowered = sorted(map(str.lower, rows[at]))
    later = [
        row
        for row in rows[at + 1 : at + _SAMPLE]
        if sorted(map(str.lower, row)) != lowered and not repeats_but_first(row, rows[at])
    ]
    return list(zip(*(padded(row, len(rows[at])) for row in later), strict=True))


def _is_quoted_below(rows: list[Row], at: int) -> bool:
    """Whether a column holds nothing but two of the row's other cells, as one that names the winner may."""
    columns = zip(rows[at], map(set, _below(rows, at)), strict=False)
    return any(len(said) == 2 and said <= set(rows[at]) - {cell, ""} for cell, said in columns)


def _recurs(rows: list[Row], at: int) -> bool:
    columns = zip(rows[at], _below(rows, at), strict=False)
    return (
        sum(cell in column for cell, column in columns if kind_of(cell) is Kind.TEXT) > _filled(rows[at]) / 3
    )


def _stands_out(rows: list[Row], at: int) -> bool:
    columns = _below(rows, at)
    if len(rows[at]) > 3 and any(
        set(rows[at][-len(one) :]) == set(one) for one in columns[:1] if len(one) > 2
    ):
        return True  # The names of a crosstable.
    stems = Counter(
        stem for cell in set(rows[at]) if (stem := re.sub(r"\d", "", cell)) != cell and stem.strip(". ")
    )
    numbered = {cell for cell in rows[at] if stems[re.sub(r"\d", "", cell)] > 1}
    if (
        len(numbered) * 2 > len(rows[at])
        and columns
        and not any(
            re.search(r"\d", cell) for column in columns for cell in column if kind_of(cell) is Kind.TEXT
        )
    ):
        return True  # Numbered seats or places, over names that have no numbers.
    pairs = zip(rows[at], columns, strict=False)
    if any(cell and share(column, Kind.NUMBER, Kind.DATE, Kind.SCORE) > 0.6 for cell, column in pairs):
        return True
    if (
        sum(
            len(cell) > 1 and max(map(len, column)) == 1
            for cell, column in zip(rows[at], columns, strict=False)
        )
        > 1
    ):
        return True
    counts = Counter(cell for column in columns for cell in column)
    repeating = counts.total() > 3 * len(counts) > 0
    return repeating and not any(counts[cell] for cell in rows[at] if cell)
