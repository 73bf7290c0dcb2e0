"""Checks on columns that were taken for the score, though no heading says so."""

import re
from collections.abc import Iterator
from itertools import pairwise

from skilldesk.importing.headers import heading
from skilldesk.importing.profile import Holds
from skilldesk.importing.readings import FAR_FETCHED, MARGIN, NO_SCORES, Penalty, Reading
from skilldesk.importing.recognition import Columns
from skilldesk.sports.scores import read_score

_BEYOND_CHANCE = 8
_DAY = re.compile(r"(?:0?[1-9]|[12]\d|3[01])[-/](?:0?[1-9]|[12]\d|3[01])")
_PADDED = re.compile(r"(?<!\d)0\d")


def unlike_scores(reading: Reading, columns: Columns) -> Iterator[Penalty]:
    scores, profile = columns["score1"] + columns["score2"], columns.profile
    used = scores or columns["result"]
    if (
        not 0 < len(used) < 3
        or "winner" in columns
        or any(heading(columns.written[at]).topics for at in used)
    ):
        return
    numbers = [
        [one for cell in columns.cells(at)[:60] if (one := read_score(cell)) is not None] for at in scores
    ]
    every, titles = [one for column in numbers for one in column], columns.titles(scores)
    free, named = columns.free(lambda one: not one.senses), [at for side in columns.sides for at in side]
    echoes = [at for at in profile.holding(free, Holds.TEXT) if profile.repeats(at, named)]
    told = [at for at in echoes if not _names_winners(reading, columns, at)]
    if scores and not any(columns.written) and max(scores) < min(named):
        told += profile.holding(free, Holds.SCORES)  # After the scores, they would be those at half time.
    like_odds = sum(1 < one < 50 and one % 0.5 > 0 for one in every) > 0.8 * len(every)
    if not scores and _are_days(columns.cells(used[0])):
        yield Penalty(FAR_FETCHED, MARGIN + 2, f"{columns.titles(used)} may hold days, and no scores.")
    elif any(map(_counts_up, numbers)):
        yield Penalty(FAR_FETCHED, MARGIN + 2, f"The numbers in {titles} may count rounds or tables.")
    elif every and (like_odds or scores_are_like_ratings(columns)):
        yield Penalty(
            NO_SCORES, MARGIN + 1, f"The numbers in {titles} may be ratings or odds, and no scores."
        )
    elif told:
        yield Penalty(NO_SCORES, MARGIN + 2, f"It may be {columns.titles(told[:1])} that tells who won.")


def scores_are_like_ratings(columns: Columns) -> bool:
    cells = [cell for at in columns["score1"] + columns["score2"] for cell in columns.cells(at)[:60]]
    numbers = [number for number in map(read_score, cells) if number is not None]
    return bool(numbers) and all(600 < number < 3_000 for number in numbers)


def _are_days(cells: list[str]) -> bool:
    """`10-07` has a nought that no score has, and a day runs on for several rows."""
    if not all(map(_DAY.fullmatch, cells)):
        return False
    runs = 1 + sum(map(str.__ne__, cells, cells[1:]))
    return any(map(_PADDED.search, cells)) or 1 < runs == len(set(cells)) <= len(cells) / 3


def _counts_up(numbers: list[float]) -> bool:
    steps = [other - one for one, other in pairwise(numbers[:20])]
    return len(steps) >= _BEYOND_CHANCE and set(steps) == {0, 1} and steps.count(1) > 1


def _names_winners(reading: Reading, columns: Columns, at: int) -> bool:
    cells = {line: row[at] for line, row in zip(columns.table.lines[:400], columns.table.rows, strict=False)}
    places = [
        end.place
        for match in reading.matches
        for side, end in zip(match.sides, match.result.finishes, strict=True)
        if cells.get(match.row) in side
    ]
    return places.count(2) * 10 <= len(places)
