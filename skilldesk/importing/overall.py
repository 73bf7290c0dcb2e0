"""Proposals for one race whose places are given within classes, or not under a known heading."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise

from skilldesk.domain.errors import InputError
from skilldesk.importing.layouts.entrants import are_times, showing
from skilldesk.importing.layouts.races import holds_places
from skilldesk.importing.profile import Holds
from skilldesk.importing.readings import MARGIN, Penalty, Proposal, Reading
from skilldesk.importing.recognition import Columns

Figures = list[float | None]

_FIRST_ROWS = 200
_NEARLY_ALL = 0.9


def overall_orders(reading: Reading, columns: Columns) -> Iterator[Proposal]:
    rows = columns.table.rows[:_FIRST_ROWS]
    names = {tuple(row[at] for at in columns["player"]) for row in rows}
    if len(rows) < 6 or len(names) < _NEARLY_ALL * len(rows) or "place" in reading.proposal.given:
        return
    free = [at for at in columns.free()[:40] if columns.cells(at)]
    times = [_figures(columns, at) for at in columns["score"] + free if are_times(columns, at)]
    ranks = [
        at
        for at in columns.profile.holding(free, Holds.NUMBERS)
        if columns.written[at] and not columns.headings[at].says("id", "half") and _ranks_all(columns, at)
    ]
    timed = [at for at in ranks if any(_agree(_figures(columns, at), one) for one in times)]
    if "place" not in columns:
        # Places part those whose times are level.
        for at in [at for at in timed if all(row[at] for row in columns.table.rows)][:1]:
            yield reading.proposal.amended(Penalty("places", -MARGIN), {"place": [at]})
        return
    places = _figures(columns, columns["place"][0])
    if places.count(1) < 2:
        return
    keys = {name: columns[name] for name in ("event", "round", "match") if name in columns}
    classes = [tuple(row[at] for own in keys.values() for at in own) for row in rows]
    whole: dict[str, Sequence[int]] = {"match": [], **dict.fromkeys(keys, ())}
    doubt = f"{columns.titles(columns['place'])} may be the place within a class."
    for at in timed[:1]:
        yield reading.proposal.amended(Penalty("overall", -MARGIN - 1), {**whole, "place": [at]})
    for at in [at for at in ranks if not timed and _spans(_figures(columns, at), places, classes)][:1]:
        yield reading.proposal.amended(Penalty("overall", -0.5, doubt), {**whole, "place": [at]})
    order: Figures = list(range(len(rows)))
    if not ranks and "score" in columns and times and _agree(order, times[0]) and _are_mixed(classes):
        penalty = Penalty("overall", -0.5, doubt)
        yield reading.proposal.amended(penalty, {**whole, "place": []}, "All raced together")


def _figures(columns: Columns, at: int) -> Figures:
    def figure(text: str) -> float | None:
        try:
            return showing(text.rstrip("."), "point", "place").number
        except InputError:
            return None

    return [figure(row[at]) for row in columns.table.rows[:_FIRST_ROWS]]


def _ranks_all(columns: Columns, at: int) -> bool:
    found = [one for one in _figures(columns, at) if one is not None]
    return holds_places(columns, at) and found.count(1) < 2 and len(set(found)) > 0.7 * len(found)


def _agree(one: Figures, other: Figures) -> bool:
    """Whether the second rises with the first."""
    pairs = sorted((a, b) for a, b in zip(one, other, strict=True) if a is not None and b is not None)
    rises = [before[1] <= after[1] for before, after in pairwise(pairs)]
    return len(rises) > 4 and sum(rises) >= 0.97 * len(rises)


def _are_mixed(classes: Sequence[object]) -> bool:
    return sum(one != other for one, other in pairwise(classes)) > len(set(classes))


def _spans(ranks: Figures, places: Figures, classes: Sequence[object]) -> bool:
    """Whether it keeps the order within each class and, unlike the rows' numbers, mixes the classes."""
    ranked = sorted((rank, at) for at, rank in enumerate(ranks) if rank is not None and places[at])
    within: defaultdict[object, list[float]] = defaultdict(list)
    for _, at in ranked:
        within[classes[at]].append(places[at] or 0)
    ordered = all(own == sorted(own) for own in within.values())
    return ordered and _are_mixed([classes[at] for _, at in ranked])
