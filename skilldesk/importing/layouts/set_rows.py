"""A row for each set. Those of one match follow one another, numbered from 1."""

from collections.abc import Iterator
from copy import copy
from dataclasses import replace

from skilldesk.domain.matches import NewMatch
from skilldesk.importing.cells import is_blank
from skilldesk.importing.layouts.layout import Layout
from skilldesk.importing.layouts.pairs import PAIRS
from skilldesk.importing.profile import Holds
from skilldesk.importing.recognition import Columns
from skilldesk.importing.rows import Rows


def _recognise(columns: Columns) -> bool:
    """Its columns must be given. That of `match` numbers the sets."""
    scored = len(columns["score1"]) == len(columns["score2"]) == 1 or len(columns["result"]) == 1
    given = columns.layout_chosen or not columns.is_settled
    return given and scored and len(columns["match"]) == 1 and "side1" in columns and "side2" in columns


def _runs(columns: Columns, numbered: int, most: int | None = None) -> list[list[int]]:
    """The indexes of each match's rows."""
    rows, named = columns.table.rows[:most], columns["side1"] + columns["side2"]
    runs: list[list[int]] = []
    for index, row in enumerate(rows):
        top = rows[runs[-1][0]] if runs else row
        goes_on = runs and row[numbered].removesuffix(".0") == str(len(runs[-1]) + 1)
        if goes_on and all(row[at] in ("", top[at]) for at in named):
            runs[-1].append(index)
        else:
            runs.append([index])
    return runs


def column_of_sets(columns: Columns) -> list[int]:
    """The one, if any, that counts up while the sides stay, and starts again for each match."""
    headed = columns.free(lambda one: one.says("set", "sets") and not one.side)
    for at in columns.profile.holding(headed, Holds.NUMBERS):
        runs = _runs(columns, at, 200)
        begun = sum(columns.table.rows[run[0]][at].removesuffix(".0") == "1" for run in runs)
        if begun > 0.9 * len(runs) and sum(len(run) > 1 for run in runs) * 2 > len(runs):
            return [at]
    return []


def _read(rows: Rows) -> Iterator[NewMatch]:
    columns, table = rows.columns, rows.table
    scores = columns["score1"] + columns["score2"] or columns["result"]
    runs = _runs(columns, columns["match"][0])
    merged = []
    for run in runs:
        sets = ([table.rows[index][at].removesuffix(".0") for at in scores] for index in run)
        result = " ".join("-".join(cells) for cells in sets if not all(map(is_blank, cells)))
        merged.append(tuple(result if at == scores[0] else one for at, one in enumerate(table.rows[run[0]])))
    whole = copy(rows)
    whole.table = replace(table, rows=merged, lines=[table.lines[run[0]] for run in runs], faults={})
    whole.columns = columns.with_fields(columns.fields | {"result": scores[:1], "score1": [], "score2": []})
    whole.columns.table = whole.table
    whole.faults = {at: rows.faults[one] for at, run in enumerate(runs) for one in run if one in rows.faults}
    matches = list(PAIRS.read(whole))
    rows.date_order = whole.date_order
    rows.members.update((run[0], run) for run in runs)
    return iter(matches)


_FIELDS = ("side1", "side2", "match", "score1", "score2", "result")
SET_ROWS = Layout("set-rows", "A row for each set", _FIELDS, _recognise, _read)
