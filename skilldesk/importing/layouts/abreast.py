"""Several matches in each row: tables of results side by side, or the games of one meeting."""

from collections.abc import Iterator
from copy import copy
from operator import attrgetter

from skilldesk.domain.matches import NewMatch
from skilldesk.importing.cells import is_blank
from skilldesk.importing.layouts.layout import Layout
from skilldesk.importing.layouts.pairs import PAIRS
from skilldesk.importing.recognition import Columns
from skilldesk.importing.rows import Rows

_TELLING = ("winner", "result", "score1")
_FIELDS = ("side1", "side2", "winner", "loser", "result", "score1", "score2")


def _count(columns: Columns) -> int:
    return max(len(columns[name]) for name in _TELLING)


def _recognise(columns: Columns) -> bool:
    """Its columns must be given: for each field, those of each match in turn, or one for all."""
    count = _count(columns)
    even = count > 1 and all(len(columns[name]) % count == 0 or len(columns[name]) == 1 for name in _FIELDS)
    paired = all(columns.sides) and len(columns["score1"]) == len(columns["score2"])
    return even and paired and (columns.layout_chosen or not columns.is_settled)


def _read(rows: Rows) -> Iterator[NewMatch]:
    columns, count, matches = rows.columns, _count(rows.columns), []
    rows.context  # noqa: B018  Reading it finds the faulty dates, once for all.
    for turn in range(count):
        fields = {name: _share(columns[name], turn, count) for name in _FIELDS if name in columns}
        own = [at for name, found in fields.items() for at in found if found != columns[name]]
        blank = {
            line
            for line, row in zip(rows.table.lines, rows.table.rows, strict=True)
            if all(is_blank(row[at]) for at in own)
        }
        one = copy(rows)
        one.columns, one.faults, one.skipped = (
            columns.with_fields(columns.fields | fields),
            {**rows.faults},
            [],
        )
        if own == fields.get("winner"):
            one.choices = rows.choices.changed(unscored="fixtures")  # The meeting ended before this game.
        matches += [match for match in PAIRS.read(one) if match.row not in blank]
    rows.skipped += set(rows.table.lines) - {one.row for one in matches} - {one.row for one in rows.held_back}
    return iter(sorted(matches, key=attrgetter("row")))


def _share(found: list[int], turn: int, count: int) -> list[int]:
    size = len(found) // count
    return found[turn * size : (turn + 1) * size] or found


ABREAST = Layout("abreast", "Several matches in each row", _FIELDS, _recognise, _read)
