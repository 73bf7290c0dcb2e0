"""Further proposals for what orders a race: an overall rank, laps, start times, or several distances."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from statistics import median

from skilldesk.domain.errors import InputError
from skilldesk.importing.layouts.races import holds_places
from skilldesk.importing.layouts.showings import FAULTS, LAPS, are_times, showing
from skilldesk.importing.profile import Holds
from skilldesk.importing.readings import MARGIN, Penalty, Proposal, Reading
from skilldesk.importing.recognition import Columns

Figures = list[float | None]

_FIRST_ROWS = 200
_DISTANCE = re.compile(r"^\d[\d.,]* ?(?:k|km|mi|miles?|км)\b|^\d{3,} ?m\b|marat|^half", re.IGNORECASE)
_OF_A_RACE = ("date", "event", "round", "match")
_OF_TOTALS = ({"points"}, {"score"}, {"result"})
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
        finishers = [row for row in columns.table.rows if any(":" in row[at] for at in columns["score"])]
        for at in [at for at in timed if all(row[at] for row in finishers)][:1]:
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


def times_beside_places(reading: Reading, columns: Columns) -> Iterator[Proposal]:
    """Of the times that follow the places, the longest are those of the whole race."""
    if "place" in columns and "score" not in columns and "score" not in reading.proposal.given:
        places = _figures(columns, columns["place"][0])
        timed = {at: _figures(columns, at) for at in columns.free()[:40] if are_times(columns, at)}
        following = [at for at, times in timed.items() if _follow(places, times)]
        for at in sorted(following, key=lambda at: -next(filter(None, timed[at]), 0))[:1]:
            yield reading.proposal.amended(
                Penalty("times", -0.25), {"place": columns["place"], "score": [at]}
            )


def places_against_times(reading: Reading, columns: Columns) -> Iterator[Proposal]:
    """A `Position` that no column of times bears out may be a lane or a starting number."""
    if "place" not in columns or len(columns["score"]) != 1 or not are_times(columns, columns["score"][0]):
        return
    rows, places = columns.table.rows, _figures(columns, columns["place"][0])
    keys = [[row[at] for name in _OF_A_RACE for at in columns[name]] for row in rows[:_FIRST_ROWS]]

    def contradicts(at: int) -> bool:
        figures = zip(keys, places, _figures(columns, at), strict=True)
        told = [(key, place, time) for key, place, time in figures if place and time]
        # Where places start again under one key, only neighbouring rows are of one race.
        told = sorted(told) if len({(*key, place) for key, place, _ in told}) > 0.9 * len(told) else told
        steps = [(b[1] - a[1]) * (b[2] - a[2]) for a, b in pairwise(told) if a[0] == b[0] and b[1] > 1]
        return sum(step < 0 for step in steps) > max(1, len(steps) / 4)

    others = [at for at in columns.free()[:40] if are_times(columns, at)]
    if "place" not in reading.proposal.given and all(map(contradicts, columns["score"] + others)):
        titles = columns.titles(columns["score"]), columns.titles(columns["place"])
        doubt = Penalty("times", 1, "{} does not follow {}.".format(*titles))
        yield reading.proposal.amended(doubt, {"place": [], "score": columns["score"]})


def _follow(places: Figures, times: Figures) -> bool:
    """Whether a row that is placed behind the one above has a longer time, and one ahead a shorter."""
    pairs = [(a, b) for a, b in zip(places, times, strict=True) if a is not None and b is not None]
    steps = [(after[1] - one[1]) * (after[0] - one[0]) for one, after in pairwise(pairs) if after[0] > 1]
    return sum(step > 0 for step in steps) > 1 and sum(step < 0 for step in steps) <= len(steps) / 10


def other_measures(reading: Reading, columns: Columns) -> Iterator[Proposal]:
    """Where times alone would decide."""
    scores, proposal = columns["score"], reading.proposal
    if "place" in columns or len(scores) != 1 or "stake" in columns or not are_times(columns, scores[0]):
        return
    times, order = (
        _figures(columns, scores[0]),
        list[float | None](range(len(columns.table.rows[:_FIRST_ROWS]))),
    )
    one_race = all(columns.profile.is_constant(at) for name in _OF_A_RACE[1:] for at in columns[name])
    for at in [at for at in columns.free()[:40] if columns.profile.is_filled(at)]:
        cells, title = set(columns.cells(at)), columns.titles([at])
        if are_times(columns, at):
            both = list(zip(_figures(columns, at), times, strict=True))
            if columns.headings[at].says("half") and all(one < other for one, other in both if one and other):
                doubt = Penalty("starts", -0.5, f"The times may run from those in {title}.")
                yield proposal.amended(doubt, {"score": scores, "stake": [at]})
        elif not 1 < len(cells) <= 0.6 * len(columns.cells(at)):
            continue
        elif all(map(str.isdecimal, cells)) and _counts_laps(columns, at, times, order):
            doubt = Penalty("laps", -0.5, f"{title} may count laps.")
            yield proposal.amended(doubt, {"score": [at, *scores]}, "The most laps win, then the least time")
        elif "match" not in proposal.given and one_race and _parts_distances(columns, at, times):
            doubt = Penalty("distances", -0.5, f"{title} may tell several races apart.")
            yield proposal.amended(doubt, {"match": [*columns["match"], at], "score": scores})


def faults_first(reading: Reading, columns: Columns) -> Iterator[Proposal]:
    """Faults show by their heading, or as the rows go from none to the most, and by time only within that."""
    scores = columns["score"]
    if "place" in columns or len(scores) != 1 or "stake" in columns:
        return
    if not (columns.headings[scores[0]].says("low") or are_times(columns, scores[0])):
        return
    times = _figures(columns, scores[0])
    for at in columns.profile.holding(columns.free()[:40], Holds.NUMBERS):
        rows = zip(columns.table.rows, _figures(columns, at), times, strict=False)
        listed = [(faults or 0, time) for row, faults, time in rows if row[at][:1].isdecimal() and time]
        ordered = len(listed) > 4 and listed == sorted(listed) and listed[0][0] == 0
        matter = sorted(listed) != sorted(listed, key=lambda one: one[::-1])
        if matter and (ordered or FAULTS.search(columns.written[at])):
            doubt = Penalty("faults", -0.5, f"{columns.titles([at])} may count before the time.")
            label = "The fewest faults win, then the least time"
            yield reading.proposal.amended(doubt, {"score": [at, *scores]}, label, values="low-wins")


def beside_the_time(reading: Reading, columns: Columns) -> Iterator[Proposal]:
    """Points, a final figure after penalties, or a distance covered in a fixed time may decide instead."""
    scores = columns["score"]
    if "place" in columns or "score" in reading.proposal.given or len(scores) != 1:
        return
    if not columns.headings[scores[0]].says("low"):
        return
    times, level = _figures(columns, scores[0]), columns.profile.is_constant(scores[0])
    headed = columns.free(lambda one: level or (not one.unknown and one.topics in _OF_TOTALS))
    for at in columns.profile.holding(headed[:20], Holds.NUMBERS)[:2]:
        figures = _figures(columns, at)
        pairs = sorted((one, other) for one, other in zip(times, figures, strict=True) if one and other)
        ordered = [other for _, other in pairs]
        follows = ordered in (sorted(ordered), sorted(ordered, reverse=True))
        # Points that were awarded race by race follow the times only within each.
        if len(reading.matches) == 1 and len(set(ordered)) > 1 and (level or not follows):
            doubt = Penalty("guess", 1, f"{columns.titles([at])} may decide the places.")
            yield reading.proposal.amended(doubt, {"score": [at]})


def _counts_laps(columns: Columns, at: int, times: Figures, order: Figures) -> bool:
    laps = [-(one or 0) for one in _figures(columns, at)]
    listed = [(lap, time) for lap, time in zip(laps, times, strict=True) if time is not None]
    if len({lap for lap, _ in listed}) < 2:
        return False
    return bool(LAPS.search(columns.written[at])) or (listed == sorted(listed) and not _agree(order, times))


def _parts_distances(columns: Columns, at: int, times: Figures) -> bool:
    """By its words, or as the times under one of them are far longer than those under another."""
    if all(map(_DISTANCE.search, columns.cells(at))):
        return True
    groups = defaultdict(list)
    for row, time in zip(columns.table.rows, times, strict=False):
        if time:
            groups[row[at]].append(time)
    usual = [median(own) for own in groups.values() if len(own) > 2]
    return len(groups) < 7 and len(usual) > 1 and max(usual) > 1.8 * min(usual)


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
