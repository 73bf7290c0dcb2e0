"""Entrants whose cell gives no place, or a place that they did not earn."""

import re
from itertools import chain, pairwise, takewhile
from typing import Any

from skilldesk.domain.errors import InputError
from skilldesk.domain.names import fold
from skilldesk.importing.cells import YES, is_blank
from skilldesk.importing.layouts.entrant_groups import BIG_FIELD
from skilldesk.importing.layouts.showings import Showing, are_times, score_beside_place, time_shown
from skilldesk.importing.rows import Rows

_FINISHED = re.compile(r"finished|finisher|running|classified|lapped|ok|\+ ?\d+ laps?")
_TEN_HOURS = 36_000
_MARKS = {
    "DSQ": re.compile(r"ds?q|disq\w*\.?|excluded"),
    "DNS": re.compile(r"dns|did not start|withdr[ae]wn?"),
    "DNF": re.compile(r"dnf|did not finish|ret\.?|retired|abandon\w*|abd"),
}


def settle_blanks(rows: Rows, groups: list[list[int]], showings: list[Any], timed: bool) -> None:
    """Those without a place did not finish if a word in their row says so. In a race or a big field,
    nor did those who have neither, if they are listed last or the race is big."""
    name = "place" if "place" in rows.columns else "score"
    cells, times = rows.cells(name), rows.cells("score")

    def settle(index: int, mark: str) -> None:
        if index in rows.faults and rows.faults[index].field == name:
            del rows.faults[index]
            showings[index] = Showing(None, mark)

    for index in [at for at in rows.faults if is_blank(cells[at])]:
        if mark := next(filter(None, map(_mark_in, rows.table.rows[index][:60])), ""):
            settle(index, mark)
        elif timed and times[index][:1].isalpha() and not is_blank(times[index]):
            settle(index, time_shown(times[index], "point").mark or "DNF")
    for group in (group for group in groups if timed and len(group) >= BIG_FIELD):
        blank = [index for index in group if is_blank(cells[index]) and is_blank(times[index])]
        for index in blank if len(blank) < 0.7 * len(group) else ():
            settle(index, "DNF")
    race = timed or (len(groups) == 1 and name == "place")
    for group in (group for group in groups if len(group) >= BIG_FIELD or (race and len(group) > 3)):
        last = list(takewhile(lambda index: is_blank(cells[index]), reversed(group)))
        for index in last if len(last) * 2 < len(group) else ():
            if len(group) >= BIG_FIELD or is_blank(times[index]):
                settle(index, "DNF")


def hold_mixed_units(rows: Rows, groups: list[list[int]], showings: list[Any]) -> None:
    """Among minutes and seconds, `1:01` may be an hour and a minute. So a race is held back if its times
    fall in two lots, which would be of one size if the shorter were sixty times as long."""
    cells = rows.cells("score")
    for group in groups:
        times = sorted((time, at) for at in group if (time := getattr(showings[at], "number", None)))
        for (short, one), (long, other) in pairwise(times):
            # A spreadsheet turns 25:30 into 25:30:00.
            unsure = cells[one].count(":") == 1 or (long > _TEN_HOURS and cells[other].endswith(":00"))
            if unsure and short >= 60 and 15 * short < long < 100 * short:
                reason = (
                    f"The times “{cells[one]}” and “{cells[other]}” are too far apart for one race. "
                    "Write each with hours, minutes and seconds, as in 1:05:00 and 0:59:10."
                )
                rows.faults.setdefault(one, InputError(reason, field="score"))


def settle_by_times(rows: Rows, groups: list[list[int]], showings: list[Any], times: list[Any]) -> None:
    """A race whose places were never filled in goes by its times."""
    cells = rows.cells("place")
    for group in (group for group in groups if all(is_blank(cells[index]) for index in group)):
        for index in (index for index in group if isinstance(times[index], float)):
            if index in rows.faults and rows.faults[index].field == "place":
                del rows.faults[index]
                showings[index] = Showing(times[index])


def settle_unscored(rows: Rows, groups: list[list[int]], showings: list[Any], flags: list[str]) -> set[int]:
    """A game in which nobody has a score is placed by its marked winners. Gives the first row of each."""
    if "winner" not in rows.columns or "place" in rows.columns:
        return set()
    cells = rows.cells("score")
    found = [
        group
        for group in groups
        if all(is_blank(cells[at]) for at in group) and any(fold(flags[at]) in YES for at in group)
    ]
    for index in chain.from_iterable(found):
        if index in rows.faults and rows.faults[index].field == "score":
            del rows.faults[index]
        showings[index] = Showing(1 if fold(flags[index]) in YES else 2)
    return {group[0] for group in found}


def settle_zeros(rows: Rows, groups: list[list[int]], showings: list[Any], flags: list[str]) -> None:
    """Unless every match counts from 0, it stands for no place. Where nobody has one, the flags decide."""
    zeros = [[index for index in group if getattr(showings[index], "number", None) == 0] for group in groups]
    for group, found in zip(groups, zeros, strict=True):
        if found == group and any(fold(flags[index]) in YES for index in group):
            for index in group:
                showings[index] = Showing(1 if fold(flags[index]) in YES else 2)
            found.clear()
    times = rows.cells("score")
    for group, found in zip(groups, zeros, strict=True):
        # Programs give 0 or 999 to those without a time.
        for index in group if len(found) < len(group) else ():
            place = getattr(showings[index], "number", None)
            nines = place in (99, 999, 9999, 99999) and place > 1.5 * len(group)
            if nines or (
                place == 0 and "score" in rows.columns and not score_beside_place(times[index], "point")
            ):
                showings[index] = Showing(None, _mark_in(times[index]) or "DNF")
        found[:] = [index for index in found if showings[index].number == 0]
    if any(len(found) != 1 for found in zeros):
        for index in chain.from_iterable(zeros):
            rows.faults[index] = InputError(
                "There is no place 0. For someone who did not finish, write DNF.", field="place"
            )


def _mark_in(text: str) -> str:
    return next((mark for mark, words in _MARKS.items() if words.fullmatch(fold(text))), "")


def settle_retirements(rows: Rows, groups: list[list[int]], showings: list[Any]) -> None:
    """Tables number those who retired after the finishers, and say so in another column. Where most of the
    field is marked so, or they stand among the rest, the places mean something and stay."""
    columns = rows.columns
    timed = [
        at
        for at in columns.free(lambda one: one.says("low") and not one.numbers)[:40]
        if are_times(columns, at)
    ]
    for at in (
        columns["status"]
        + columns["score"] * ("place" in columns)
        + columns.free(lambda one: not one.says("half"))[:40]
    ):
        said = set(map(fold, columns.cells(at)))
        # Beside `Finished`, any other word is a reason for not finishing.
        reasons = "finished" in said and not columns.headings[at].says("notes")
        # A stage's own column may mark someone who still has a place overall.
        overall = at in columns["status"] + columns["score"] + timed or not any(
            word[0].isdigit() for word in said
        )
        if not (reasons or (overall and any(map(_mark_in, said)))):
            continue
        marks = {
            cell: _mark_in(cell) or "DNF" * (reasons and not _FINISHED.fullmatch(fold(cell)))
            for cell in set(rows.table.column(at))
            if not is_blank(cell)
        }
        out = {index: mark for index, row in enumerate(rows.table.rows) if (mark := marks.get(row[at]))}
        placed = [[index for index in group if getattr(showings[index], "number", None)] for group in groups]
        orders = [[index in out for index in sorted(one, key=lambda i: showings[i].number)] for one in placed]
        if sum(map(sum, orders)) * 2 > sum(map(len, orders)):
            continue
        # Without places, what a retired entrant has is the time or score of a part.
        trailing = [
            one
            for one, order in zip(placed, orders, strict=True)
            if order == sorted(order) or "place" not in columns
        ]
        if retired := [index for one in trailing for index in one if index in out]:
            for index in retired:
                showings[index] = Showing(None, out[index])
            rows.notes.append(f"Those whom {columns.titles([at])} marks as not finishing are given no place.")
            return
