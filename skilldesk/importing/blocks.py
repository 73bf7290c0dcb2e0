"""Proposals for rows that hold several matches, as a block of columns that repeats shows."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby
from math import inf

from skilldesk.domain.names import fold
from skilldesk.importing.profile import Holds
from skilldesk.importing.readings import BY_CONTENT, Fields, Penalty, Proposal
from skilldesk.importing.recognition import Columns
from skilldesk.sports.scores import read_score

_LETTERS = {Holds.TEXT: "n", Holds.SCORES: "s", Holds.NUMBERS: "1", Holds.OUTCOMES: "w"}
_BLOCKS = {
    "nns": "side1 side2 result",
    "nsn": "side1 result side2",
    "nnw": "side1 side2 winner",
    "nn11": "side1 side2 score1 score2",
    "n11n": "side1 score1 score2 side2",
    "n1n1": "side1 score1 side2 score2",
}
_DOUBT = "Each row may hold several matches."


def games_abreast(columns: Columns) -> Iterator[Proposal]:
    """Two sides and their result, over again. `columns` may have a reading's own fields."""
    shared = {at for name in ("date", "event", "round", "season") for at in columns[name]} | columns.left_out
    every = [at for at in range(len(columns.headings))[:200] if at not in shared and columns.cells(at)]
    every = [at for at in every if not columns.headings[at].says("half")]
    letters = "".join(_LETTERS.get(columns.profile.holds(at), "?") for at in every)
    for block, names in _BLOCKS.items():
        starts = [found.start() for found in re.finditer(block, letters)]
        given = {name: [every[start + step] for start in starts] for step, name in enumerate(names.split())}
        pooled = any(columns.profile.shares_names(at, given["side2"]) for at in given["side1"])
        sides = {*given["side1"], *given["side2"]}
        other = dict(zip(given["side1"] + given["side2"], given["side2"] + given["side1"], strict=True))
        pooled &= (
            sum(columns.profile.shares_names(at, sides - {at, other.get(at, at)}) for at in sides)
            > len(sides) / 2
        )
        alike = len({columns.written[at] for at in given["side1"]}) == 1 and any(columns.written)
        if len(starts) > 1 and (pooled or alike):
            # A name and a score, four times, is more often one game of four.
            yield Proposal("abreast", (BY_CONTENT, Penalty("abreast", 3 * (block == "n1n1"), _DOUBT)), given)


def further_winners(columns: Columns) -> list[int]:
    """The winner's column with those headed like it but for a number, if they name a side too."""
    if len(columns["winner"]) != 1 or "side1" not in columns:
        return []
    alike = defaultdict(list)
    for at in sorted(columns["winner"] + columns.free()[:200]):
        alike[stem_of(columns.written[at])].append(at)
    found = next(group for title, group in alike.items() if columns["winner"][0] in group)
    sides = columns["side1"] + columns["side2"]
    telling = [
        at
        for at in found
        if columns.profile.holds(at) is Holds.OUTCOMES or columns.profile.repeats(at, sides)
    ]
    return telling if len(telling) > 1 and len(sides) == 2 and columns.written[telling[0]] else []


def columns_of_sets(columns: Columns, numbers: list[int]) -> Iterator[Fields]:
    """A run of small numbers, two for each set: side by side, or all of one side and then of the other."""
    small = [at for at in numbers if all(len(cell.removesuffix(".0")) < 3 for cell in columns.cells(at))]
    runs = [[at for _, at in run] for _, run in groupby(enumerate(small), lambda one: one[1] - one[0])]
    for run in (run for run in runs if len(run) in (4, 6, 8, 10, 14)):
        stems = {stem_of(columns.written[at]) for at in run}
        half = len(run) // 2
        for first, second in ((run[::2], run[1::2]), (run[:half], run[half:])) if len(stems) < 3 else ():
            # A set that was not played is blank for both sides.
            if _are_of_one_size(columns, run) and all(
                len(columns.cells(one)) == len(columns.cells(other))
                for one, other in zip(first, second, strict=True)
            ):
                yield {"score1": first, "score2": second, "result": []}


def _are_of_one_size(columns: Columns, run: list[int]) -> bool:
    """Sets go to much the same score, unlike a count of throws beside one of legs."""
    often = [at for at in run if len(columns.cells(at)) > 4]
    highest = [max(read_score(cell) or 0 for cell in columns.cells(at)) for at in often]
    return max(highest, default=0) <= 5 * min(filter(None, highest), default=0)


def like_runs(columns: Columns, numbers: Sequence[int]) -> list[list[int]]:
    """Neighbouring columns whose numbers vary, and over ranges that overlap."""
    runs: list[list[int]] = []
    low, high = inf, -inf
    for at in numbers:
        found = sorted(one for cell in columns.cells(at) if (one := read_score(cell)) is not None)
        few = len(found) < 6
        if runs and any(not (columns.written[one] or columns.cells(one)) for one in range(runs[-1][-1], at)):
            low, high = inf, -inf  # An empty column parts two tables.
        if not found or (not few and found[len(found) // 10] == found[-1 - len(found) // 10] > 1):
            low, high = inf, -inf
        elif runs and low <= high and (few or (found[0] <= high and low <= found[-1])):
            runs[-1].append(at)
            low, high = min(low, found[0]), max(high, found[-1])
        else:
            runs.append([at])
            low, high = found[0], found[-1]
    return runs


def stem_of(title: str) -> str:
    return re.sub(r"\d+", "0", fold(title))


def further_sets(columns: Columns) -> list[int]:
    """The columns of scores with those headed like them but for a number, if there are any."""
    scores = columns["score1"] + columns["score2"]
    stems = {stem for at in scores if "0" in (stem := stem_of(columns.written[at]))}
    alike = [at for at in columns.free()[:100] if stem_of(columns.written[at]) in stems]
    if len(scores) > 2:
        # A heading merged over two columns leaves the second blank.
        beside = [at for at in (min(scores) - 2, max(scores) + 1) if {at, at + 1} <= set(columns.free())]
        alike += [
            one for at in beside if not columns.written[at + 1] for one in (at, at + 1) if one not in alike
        ]
    alike = columns.profile.holding(alike, Holds.NUMBERS)
    return sorted(scores + alike) if len(alike) > 1 and "winner" not in columns else []
