"""A group's final table in every season."""

from collections.abc import Sequence
from itertools import takewhile
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from skilldesk.domain.games import Floats, Games, Ints
from skilldesk.domain.progress import Tick, stage
from skilldesk.domain.scorecards import Scorecards
from skilldesk.tournaments.simulation.matches import Pitch
from skilldesk.tournaments.simulation.model import OpenGroup
from skilldesk.tournaments.simulation.scorelines import Scorelines
from skilldesk.tournaments.standings.endings import Totals, endings
from skilldesk.tournaments.standings.ledger import Ledger
from skilldesk.tournaments.standings.measures import measure
from skilldesk.tournaments.standings.points import Earnings
from skilldesk.tournaments.standings.ranking import among_the_tied
from skilldesk.tournaments.tally import Tally

_SUMS = ("points", "wins", "difference", "scored", "conceded", "games-difference", "games-scored")
"""The rules whose figure is a sum over matches that depends on the scoreline alone."""
_MATCHES_AT_ONCE = 100_000


class FinalTables(NamedTuple):
    """Each has a row per season."""

    rank: Ints
    """A column for each of the group's entrants. Those whom no rule parts share one."""
    points: Floats
    outcome: Ints
    """A column per fixture: 1 where the first side won, -1 where it lost, 0 for a draw."""


def final_tables(group: OpenGroup, pitch: Pitch, tick: Tick) -> FinalTables:
    count, lines, seasons = group.count, pitch.scorelines, pitch.seasons
    units = np.flatnonzero(count.listed & ~count.struck)
    if not len(group.awaited):
        now, each = count.ranking, (seasons, 1)
        no_fixtures = np.zeros((seasons, 0), dtype=np.int8)
        return FinalTables(np.tile(now.rank[units], each), np.tile(now.points[units], each), no_fixtures)
    rows = pitch.in_every_season(group.schedule)
    tick(0.3)
    outcome = np.zeros((seasons, len(group.awaited)), np.int8) if group.rubbers else lines.outcome[rows].T
    rank, points = np.ones((seasons, len(units)), dtype=np.int64), np.zeros((seasons, len(units)))

    def rank_by_matches(doubtful: Ints, totals: Totals | None, watch: Tick) -> None:
        at_once = max(_MATCHES_AT_ONCE // (len(count.games) + len(rows)), 1) * (10 if totals else 1)
        for first in range(0, len(doubtful), at_once):
            watch(first / len(doubtful))
            chosen = doubtful[first : first + at_once]
            results = _results(group, lines, rows[:, chosen].T)
            place, score, won, late, through = (one.reshape(len(chosen), -1) for one in results)
            ended = endings(
                count,
                place,
                score,
                games_won=won,
                overtime=late,
                advanced=through,
                awaited=group.awaited,
                totals=totals and totals.of(chosen),
            )
            rank[chosen], points[chosen] = ended.rank, ended.points
            outcome[chosen] = np.sign(place[:, 1::2] - place[:, ::2])

    # Each way of ranking takes several times as long as the last, and is for the seasons that it left level.
    doubtful: Ints = np.arange(seasons)
    rules = _quick_rules(group)
    if sums := list(takewhile(_SUMS.__contains__, rules)):
        figures = _sums(group, lines, rows, units, {"points", *rules}.intersection(_SUMS))
        rank[:], points[:] = ranks([-figures[rule] for rule in sums]), figures["points"]
        doubtful = _with_equals(rank)
        if sums != rules:
            rank_by_matches(doubtful, Totals(figures, rank.copy(), rules[1:]), stage(tick, 0.5, 0.7))
            doubtful = _with_equals(rank)
    rank_by_matches(doubtful, None, stage(tick, 0.7, 1))
    return FinalTables(rank, points, outcome)


def ranks(keys: Sequence[Floats]) -> Ints:
    """From 1 in each row, lowest first, by each key in turn. Those equal in all of them share one."""
    order = np.lexsort(keys[::-1])
    steps = [np.diff(np.take_along_axis(key, order, axis=1), prepend=-np.inf) != 0 for key in keys]
    opened = np.logical_or.reduce(steps) * np.arange(order.shape[1])
    rank = np.empty(order.shape, dtype=np.int32)
    np.put_along_axis(rank, order, np.maximum.accumulate(opened, axis=1) + 1, axis=1)
    return rank


def _with_equals(rank: Ints) -> Ints:
    """The seasons in which some share a rank, which lowers the sum of the ranks."""
    return np.flatnonzero(rank.sum(axis=1) < rank.shape[1] * (rank.shape[1] + 1) // 2)


def _quick_rules(group: OpenGroup) -> list[str]:
    """The first rules, as far as they need only sums and the matches among the tied."""
    ledger = group.count.ledger
    if group.rubbers or ledger.results_counted or ledger.book.by_race:
        return []
    rules = (ledger.rules.rank_by or "points", *(ledger.rules.tie_breaks or ()))
    return list(takewhile(lambda rule: rule in _SUMS or among_the_tied(rule), rules))


def _sums(group: OpenGroup, lines: Scorelines, rows: Ints, units: Ints, rules: set[str]) -> dict[str, Floats]:
    """Each rule's figure, by season and unit."""
    so_far, size = group.count.ledger, len(lines.place)
    each = Games.head_to_head(
        2 * size,
        np.arange(0, 2 * size, 2),
        np.arange(1, 2 * size, 2),
        place=lines.place.ravel(),
        score=lines.score.ravel(),
        advanced=lines.advanced.ravel(),
    )
    cards = Scorecards(each, lines.games_won.ravel(), lines.overtime.ravel())
    worth = Ledger.of(Earnings(Tally(each), so_far.book.sport, so_far.rules, lambda _games: cards))
    sides = np.searchsorted(units, group.awaited.member).reshape(-1, 2)

    def total(rule: str) -> Floats:
        values = measure(rule, worth, lambda per_side: per_side.astype(np.float64)).reshape(-1, 2).T.copy()
        start = measure(rule, so_far, lambda per_side: so_far.sum(per_side[so_far.side]))
        start = start + group.count.adjusted * (rule == "points")
        found = np.repeat(start[units, None], rows.shape[1], axis=1)
        for (one, other), own in zip(sides, rows, strict=True):
            found[one] += values[0].take(own)
            found[other] += values[1].take(own)
        return np.round(found.T, 9)

    return {rule: total(rule) for rule in rules}


def _results(group: OpenGroup, lines: Scorelines, rows: Ints) -> tuple[NDArray[Any], ...]:
    """The columns of `Scorelines`, by season, fixture and side. Between teams, rubbers are added up."""
    if not (rubbers := group.rubbers):
        return (
            lines.place[rows],
            lines.score[rows],
            lines.games_won[rows],
            lines.overtime[rows],
            lines.advanced[rows],
        )
    size = len(rubbers.fixture)
    adding = csr_array((np.ones(size), (np.arange(size), rubbers.fixture)), (size, len(rubbers.won)))

    def added(per_row: Floats) -> Floats:
        return np.stack([per_row[rows, side] @ adding for side in (0, 1)], axis=-1)

    won = rubbers.won + added((1 + np.outer(lines.outcome, [1.0, -1.0])) / 2)
    never = np.zeros(won.shape, dtype=np.bool_)
    return 1 + (won < won[..., ::-1]), won, rubbers.scored + added(np.nan_to_num(lines.score)), never, never
