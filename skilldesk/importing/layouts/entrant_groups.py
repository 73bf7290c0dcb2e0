"""Which rows of a list of entrants make one match."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cache
from itertools import combinations, pairwise

from skilldesk.domain.errors import InputError
from skilldesk.domain.messages import Option
from skilldesk.domain.names import fold
from skilldesk.domain.words import listed
from skilldesk.importing.cells import YES
from skilldesk.importing.choices import Doubt, Offer, Question
from skilldesk.importing.headers import words_of
from skilldesk.importing.rows import Rows

BIG_FIELD = 20
_MOST_IN_TURN = 60
_NOBODY = re.compile(
    r"(?:(?:course|track|club|world|national|olympic|meet|event|race|lap|pool|school|field|overall|winners?"
    r"|(?:wo)?men['’]?s|(?:fe)?male|new|old|previous) ){0,3}(?:par|average|avg|median|record)"
    r"(?: time| score)?(?: \(.*\))?:?|totals?|unknown|time limit|cut.?off(?: time)?|qualifying time"
)
"""Scorecards and races list these among the players, and races those whom nobody could name."""


def groups_of(rows: Rows, labels: list[str], names: list[str], places: list[float | None]) -> list[list[int]]:
    """With nothing to tell matches apart, a new one starts at each first place."""
    keyed: defaultdict[object, list[int]] = defaultdict(list)
    restarts = "match" not in rows.columns and "place" in rows.columns and next(filter(None, places), 0) == 1
    in_order = restarts and all(
        place in (1, None) or place >= (above or 0) for above, place in pairwise(places)
    )
    run = 0
    spelt = cache(lambda label: fold(label).rstrip(".") if isinstance(label, str) else label)
    is_nobody = cache(lambda name: _NOBODY.fullmatch(spelt(name)))
    when = (labels, *rows.context[:3], rows.context[-1])
    for index, key in enumerate(zip(*(map(spelt, one) for one in when), strict=True)):
        run += in_order and places[index] == 1 != places[index - 1]
        if (names[index] or places[index] is not None) and not is_nobody(names[index]):
            keyed[run, key].append(index)
        else:
            rows.skipped.append(rows.table.lines[index])
    groups = [part for group in keyed.values() for part in _in_turn(rows, group, names, places)]
    groups = [_without_slips(rows, group, names) for group in groups]
    _check_repeats(rows, groups, names)
    return _with_strays(rows, groups, names, places)


def _without_slips(rows: Rows, group: list[int], names: list[str]) -> list[int]:
    """A big race has runners whose numbers nobody could trace, and rows that were copied twice."""
    firsts = {rows.table.rows[index]: index for index in reversed(group) if names[index]}
    if (len(group) - len(firsts)) * BIG_FIELD > len(group):
        return group
    rows.skipped += [rows.table.lines[index] for index in set(group).difference(firsts.values())]
    return sorted(firsts.values())


def _in_turn(rows: Rows, group: list[int], names: list[str], places: list[float | None]) -> list[list[int]]:
    """Players who are listed over again have played another game, if the rows show where it starts."""
    size = len({names[index] for index in group})
    if size == len(group):
        # Others may have played on the same day. Rankings of one length may as well be teams.
        placed = "place" in rows.columns and len(group) <= _MOST_IN_TURN
        own = [places[index] for index in group]
        cuts = _whole_rankings(own) if placed and own.count(1) > 1 else []
        splits = [[group[start:end] for start, end in pairwise((0, *one, len(group)))] for one in cuts]
        if not splits or any(len(set(map(len, one))) == 1 for one in splits):
            return [group]
        if len(splits) > 1:
            reason = "Two are placed first, so these rows may be two matches. Add a column that numbers them."
            rows.faults.setdefault(group[0], InputError(reason, field="place"))
        return splits[0] if len(splits) == 1 else [group]
    table, labels = (
        rows.table,
        [at for name in ("date", "event", "round", "match") for at in rows.columns[name]],
    )
    ways = [
        [at for at in range(1, len(group)) if table.lines[group[at]] > table.lines[group[at] - 1] + 1],
        [at for at in range(1, len(group)) if any(table.rows[group[at]][one] for one in labels)],
    ]
    if "place" in rows.columns and len(group) <= _MOST_IN_TURN:
        cuts = _whole_rankings([places[index] for index in group])
        ways += cuts * (len(cuts) == 1)
    if len(group) % size == 0:
        ways.append(list(range(size, len(group), size)))
    for starts in filter(None, ways):
        parts = [group[start:end] for start, end in pairwise((0, *starts, len(group)))]
        if all(1 < len(part) == len({names[index] for index in part}) for part in parts):
            return parts
    return [group]


def _whole_rankings(places: list[float | None]) -> list[list[int]]:
    """Up to two ways to cut so that every part has the places from 1 on."""
    ways: dict[int, list[list[int]]] = {0: [[]]}
    for start, end in combinations(range(len(places) + 1), 2):
        if start in ways and end - start > 1 and set(places[start:end]) == set(range(1, end - start + 1)):
            ways[end] = [*ways.get(end, ()), *([*cuts, end] for cuts in ways[start])][:2]
    return [cuts[:-1] for cuts in ways.get(len(places), [])]


def _check_repeats(rows: Rows, groups: list[list[int]], names: list[str]) -> None:
    """A few names twice in one match are namesakes. Many mean that the matches were not told apart."""
    columns, written, names = rows.columns, names, list(map(cache(fold), names))
    twice = [
        [index for index in group if counts[names[index]] > 1]
        for group in groups
        if len(counts := Counter(names[index] for index in group)) < len(group)
    ]
    if not twice:
        return
    few = all(len({names[index] for index in group}) >= 0.8 * len(group) for group in groups)
    if few and "qualifier" not in columns.fields and (apart := _telling_apart(rows, twice, names)):
        shared = list({names[index]: written[index] for found in twice for index in found}.values())
        raise Question(
            Doubt.NAMESAKES,
            f"{listed(shared, 3)} {'is' if len(shared) == 1 else 'are'} listed twice in one match. "
            "If those are namesakes, what should stand after the name to tell them apart?",
            "columns",
            [
                Offer(
                    f"{columns.titles([at])}: {shared[0]} ({rows.table.rows[twice[0][0]][at][:30]})",
                    {"columns": {"qualifier": [at + 1]}},
                )
                for at in apart[:4]
            ]
            + [Offer("Hold the match back", {"columns": {"qualifier": []}})],
            samples=list(map(rows.as_written, twice[0][:2])),
        )
    if "match" not in columns and len(twice) * 2 > len(groups) and "qualifier" not in columns.fields:
        raise Question(
            Doubt.COLUMNS,
            "Players appear more than once. Which column tells the matches apart?",
            "columns",
            how=[Option("columns", {"match": "COLUMN"})],
        )


def _telling_apart(rows: Rows, twice: list[list[int]], names: list[str]) -> list[int]:
    """The unused columns in which all namesakes differ, with years first and ids last."""
    table, columns = rows.table, rows.columns
    found = [
        at
        for at in columns["team"]
        + columns.free(lambda one: not one.says("low", "place", "points", "score"))[:100]
        if all(len({(names[index], table.rows[index][at]) for index in one}) == len(one) for one in twice)
    ]
    return sorted(found, key=lambda at: (columns.headings[at].says("id"), not columns.profile.is_years(at)))


def _with_strays(
    rows: Rows, groups: list[list[int]], names: list[str], places: list[float | None]
) -> list[list[int]]:
    """A row whose date or race is mistyped holds back the match beside it, if that lacks its player."""
    owner = {index: group for group in groups for index in group}
    for group in groups:
        if len(group) == 1:
            rows.faults.setdefault(
                index := group[0],
                InputError("No other row is of the same match. Its date or race may be mistyped."),
            )
            # A winner's row belongs with those below it.
            near = [owner.get(index + step) for step in ((1, -1) if places[index] == 1 else (-1, 1))]
            lacking = (one for one in near if one and all(names[other] != names[index] for other in one))
            if neighbour := next(lacking, None):
                neighbour.append(group.pop())
    return [group for group in groups if group]


def teams_of(rows: Rows, groups: list[list[int]], showings: Sequence[object]) -> Sequence[object]:
    """A team makes one side only if its members always finish together. Else each row is a side."""
    teams = rows.cells("team")
    together = all(
        len({(teams[index], showings[index]) for index in group})
        == len({teams[index] for index in group})
        > 1
        for group in groups
        if not any(index in rows.faults for index in group)
    )
    if "team" in rows.columns and all(teams) and (together or "team" in rows.columns.chosen):
        return teams
    rows.columns.fields.pop("team", None)
    return range(len(teams))


def team_scores(
    groups: list[list[int]], teams: Sequence[object], scores: list[float | None]
) -> list[float | None]:
    """Where teammates have scores of their own, each row takes the sum of its team's."""
    members: defaultdict[object, list[int]] = defaultdict(list)
    for count, group in enumerate(groups):
        for index in group:
            members[count, teams[index]].append(index)
    if sum(len({scores[index] for index in team}) > 1 for team in members.values()) * 10 <= len(members):
        return scores
    sums = list(scores)
    for team in members.values():
        own = [score for index in team if (score := scores[index]) is not None]
        for index in team if own else ():
            sums[index] = round(sum(own), 6)
    return sums


def score_cells(rows: Rows) -> list[str]:
    """Where every row has both teams' scores, each takes the one headed by its team, or else in order."""
    scores, teams = rows.columns["score"], rows.cells("team")
    if len(scores) != 2 or len(labels := sorted(set(teams))) != 2:
        return rows.cells("score")
    if fold(labels[0]) in map(fold, words_of(rows.table.header[scores[1]])):
        labels.reverse()
    return [row[scores[labels.index(team)]] for row, team in zip(rows.table.rows, teams, strict=True)]


def winners_are_lowest(groups: list[list[int]], scores: list[float | None], flags: list[str]) -> bool:
    """Whether those who are marked as winners have the lowest score, and not the highest, game after game."""
    lowest = [
        scores[index] == min(own) < max(own)
        for group in groups[:200]
        if (own := [score for index in group if (score := scores[index]) is not None])
        for index in group
        if fold(flags[index]) in YES
    ]
    return len(lowest) > 2 and sum(lowest) >= 0.9 * len(lowest)
