"""Sheets that are not one plain grid: cells lined up by eye, and tables below one another."""

import re
from collections import Counter
from dataclasses import replace
from itertools import zip_longest

from skilldesk.formats.sheet import Row, Sheet, trimmed
from skilldesk.formats.text import SEPARATORS
from skilldesk.importing.cells import Kind, kind_of, share
from skilldesk.importing.choices import Doubt, Offer, Question
from skilldesk.importing.header_row import is_ruler
from skilldesk.importing.headers import heading

MOST_LINES = 5_000
"""A longer file was not lined up by hand."""
ROUND = re.compile(
    r"(?:\d+\w{0,2}\.? )?(?:round|week|match ?day|group|spieltag|runde|journée|jornada|giornata|ronde"
    r"|kolo|kolejka|rodada)(?: \w{1,3})?:?"
    r"|(?:semi|quarter)?[- ]?finals?:?",
    re.IGNORECASE,
)
_MOST_SIDEWAYS = 100
_MARKS = "\t;,|"
JOINTS = {"comma": ", ", "semicolon": "; ", "space": " ", "aligned": "  ", "tab": "\t"}


def with_one_separator(sheet: Sheet) -> Sheet:
    """A file that two programs added to: a row that another separator splits as the rest are split."""
    joint, widths = SEPARATORS.get(sheet.separator, ""), Counter(map(len, sheet.rows))
    if len(widths) < 2 or not joint or joint not in _MARKS:
        return sheet
    width = max(widths, key=lambda one: (one > 1, widths[one]))

    def split(row: Row) -> Row:
        line = joint.join(row)
        for mark in _MARKS.replace(joint, "") if len(row) < width / 2 or len(row) == 1 else "":
            if len(cells := line.split(mark)) == width > 2:
                return tuple(trimmed(cell).strip('"') for cell in cells)
        if len(row) < width and len(cells := re.split(f"[{_MARKS}]", line)) == width > 2 and all(cells):
            # A comma within a cell may be part of a name or a number.
            return row if "," in "".join(row) else tuple(map(trimmed, cells))
        return row

    return replace(sheet, rows=[row if len(row) >= width else split(row) for row in sheet.rows])


def uncommented(sheet: Sheet) -> Sheet:
    """In cells parted by spaces, what follows `#` is one more cell, and a first comment may be the header."""
    if (
        sheet.separator != "space"
        or len(sheet.rows) > MOST_LINES
        or not any("#" in row for row in sheet.rows)
    ):
        return sheet
    rows = [
        (row[: row.index("#")], row[row.index("#") + 1 :]) if "#" in row else (row, ()) for row in sheet.rows
    ]
    widths = {len(cells) for cells, _ in rows if cells}
    if len(widths) != 1:
        return sheet
    top = next(at for at, (cells, _) in enumerate(rows) if cells) - 1
    titles = rows[top][1] if top >= 0 else ()
    if len(titles) in widths and sum(not heading(one).unknown for one in titles) > 1:
        rows[top] = titles, ("Notes",)
    kept = [at for at, (cells, _) in enumerate(rows) if cells]
    return replace(
        sheet,
        rows=[(*rows[at][0], " ".join(rows[at][1])) for at in kept],
        lines=[sheet.lines[at] for at in kept],
    )


def realigned(sheet: Sheet) -> Sheet:
    """Where its rows are ragged, but even once they are split at runs of tabs and spaces, or at ` : `."""
    joint = JOINTS.get(sheet.separator)
    if not joint or len(sheet.rows) > MOST_LINES:
        return sheet
    lines = [joint.join(row) for row in sheet.rows]
    if len(counts := {line.count(" : ") for line in lines}) == 1 and counts != {0}:
        rows = [tuple(map(str.strip, line.split(" : "))) for line in lines]
        # In `Ann, 2 : 1, Bob` the colon is part of a score.
        return (
            sheet
            if any(re.search(r"(?:^|[\s,;])\d{1,3} : \d", line) for line in lines)
            else replace(sheet, rows=rows)
        )
    if sheet.separator not in ("tab", "aligned", "space") or len(lines) < 3:
        return sheet
    header, *rows = (tuple(line.split()) for line in lines)
    figures = sum(kind_of(cell) is not Kind.TEXT for row in rows for cell in row)
    even = len(set(map(len, rows))) == 1 and figures > 0.6 * len(rows) * len(rows[0])
    ragged = len(set(map(len, sheet.rows))) > 1 or sheet.separator != "tab"
    # Two words in a cell are one name, unless one is a number or a blank such as `NA`.
    joined = [cell.split() for row in sheet.rows[1:] for cell in row if " " in cell]
    whole = any(all(kind_of(word) is Kind.TEXT for word in words) for words in joined)
    timed = any(kind_of(" ".join(words)) in (Kind.DATE, Kind.SCORE) for words in joined)
    if even and ragged and not whole and not timed and 0 <= (lack := len(rows[0]) - len(header)) < 2:
        return replace(sheet, rows=[("",) * lack + header, *rows])
    return sheet


def upright(sheet: Sheet) -> Sheet:
    """A table with its headings down the side has dates across. Its columns then count as its rows."""
    dated = [row for row in sheet.rows[:4] if len(row) > 3 and heading(row[0]).senses == {"date"}]
    if not dated or len(sheet.rows) > _MOST_SIDEWAYS or sheet.faults or share(dated[0][1:], Kind.DATE) < 0.8:
        return sheet
    if share((row[0] for row in sheet.rows), Kind.TEXT) < 0.9:
        return sheet
    turned = {at: row for at, row in enumerate(zip_longest(*sheet.rows, fillvalue=""), 1) if any(row)}
    return replace(sheet, rows=list(turned.values()), lines=list(turned))


def end_of_stacked(sheet: Sheet, at: int, chosen: bool) -> int:
    """Where the table under the header at this index ends.

    A header usually repeats only because a page ended. If the same dates follow it again, with numbers
    alone, it heads another table about the same things, and only one of them can be read.
    """
    rows, header = sheet.rows, sheet.rows[at]
    below = rows[at + 1] if at + 1 < len(rows) else ()
    if len(below) < 3 or is_ruler(below) or any(kind_of(cell) in (Kind.TEXT, Kind.SCORE) for cell in below):
        return len(rows)
    heads = [index for index, row in enumerate(rows[:-1]) if row == header]
    starts = [rows[index + 1][0] for index in heads]
    if len(heads) < 2 or len(set(starts)) == len(starts):
        return len(rows)
    titles = {
        index: " ".join(rows[index - 1]).strip() if len(list(filter(None, rows[index - 1]))) == 1 else ""
        for index in heads
    }
    if not chosen:
        raise Question(
            Doubt.TABLE,
            f"{len(heads)} tables of the same dates stand below one another. Which should be read?",
            "header_row",
            [
                Offer(
                    titles[index][:60] or f"The one at row {sheet.lines[index]:,}",
                    {"header_row": sheet.lines[index]},
                )
                for index in heads[:9]
            ],
        )
    return next((index - bool(titles[index]) for index in heads if index > at), len(rows))
