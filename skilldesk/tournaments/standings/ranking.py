"""Orders a table: by points, and then each tie-break in turn parts those who are still level.

All of it works on arrays, and `pools` lets many tables, such as simulated seasons, be ranked at once.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any

import numpy as np
from numpy.typing import NDArray

from skilldesk.domain.games import Bools, Floats, Games, Ints
from skilldesk.domain.results import Status
from skilldesk.sports.tie_breaks import AMONG, RACES, SWISS
from skilldesk.tournaments.standings.ledger import Ledger
from skilldesk.tournaments.standings.measures import by_places, measure
from skilldesk.tournaments.standings.points import first_given
from skilldesk.tournaments.standings.swiss import Opposition

OF_TWO = "head-to-head-of-two"
_DIGITS = 9
"""Sums that differ only further out are equal."""


@dataclass(frozen=True, eq=False)
class Ranking:
    """By unit."""

    rank: Ints
    """From 1 in each pool. Those whom no rule parts share one."""
    points: Floats
    parted_by: Ints
    """Which of `rules` parted it from a neighbour who was level on points, or -1."""
    rules: tuple[str, ...]
    figures: dict[str, Floats]
    """Those of the Swiss tie-breaks."""


def among_the_tied(rule: str) -> bool:
    return rule.startswith("head-to-head")


def ranked(
    ledger: Ledger,
    pools: Ints,
    *,
    adjustments: Floats | float = 0.0,
    seeds: Floats | None = None,
    all_play_all: bool = False,
    awaited: Games | None = None,
    tie_breaks: Sequence[str] | None = None,
    totals: Mapping[str, Floats] | None = None,
) -> Ranking:
    """`pools` numbers each unit's table from 0, or is -1 for a unit that is in none.
    `totals`, by rule and with the points, stand in for the sums of a ledger that has only some matches."""
    rules = ledger.rules
    order = tuple((rules.tie_breaks or ()) if tie_breaks is None else tie_breaks)
    entered = int(np.bincount(pools[pools >= 0]).max(initial=0))
    totals = totals or {"points": np.round(ledger.points(entered) + adjustments, _DIGITS)}
    sorter = _Sorter(Opposition(ledger, all_play_all, awaited), pools, totals, seeds, order)
    before = sorter.level
    if rules.races_by == "totals" and ledger.book.low_wins:
        # A low total of fewer rounds is no better one.
        sorter.part(ledger.sum(ledger.counting))
    sorter.part(sorter.overall(rules.rank_by or "points"))
    sorter.break_ties()
    figures = {rule: sorter.overall(rule) for rule in order if rule in SWISS}
    return Ranking(sorter.level - before + 1, totals["points"], sorter.parted_by(), order, figures)


class _Sorter:
    """A unit's `level` is the number of units before it, so those who are level have the same."""

    def __init__(
        self,
        opposition: Opposition,
        pools: Ints,
        totals: Mapping[str, Floats],
        seeds: Floats | None,
        order: Sequence[str],
    ) -> None:
        self._opposition, self._ledger = opposition, opposition.ledger
        self._points, self._seeds, self._order = totals["points"], seeds, order
        self._figures = dict(totals)
        self._meetings: tuple[Ints, Ints] | None = None
        self._listed = pools >= 0
        self.level: Ints = np.searchsorted(np.sort(pools), pools)
        self._opened_by = np.full(len(pools) + 1, -1)
        """For each level, the tie-break that parted it from the one before."""

    def part(self, figure: Floats, rule: str = "") -> Bools:
        """Those with more go ahead of their equals. Returns whose tie this broke."""
        figure = -np.round(figure, _DIGITS)
        order = np.lexsort((figure, self.level))
        old, figure = self.level[order], figure[order]
        opens = np.ones(len(order), dtype=np.bool_)
        opens[1:] = (old[1:] != old[:-1]) | (figure[1:] != figure[:-1])
        position = np.arange(len(order))
        new = opens & (old != position)
        if rule:
            self._opened_by[:-1][new] = self._order.index(rule)
        broken = np.zeros(len(order), dtype=np.bool_)
        broken[old[new]] = True
        found: Bools = broken[self.level]
        self.level = np.empty_like(self.level)
        self.level[order] = np.maximum.accumulate(position * opens)
        return found

    def parted_by(self) -> Ints:
        above, below = self._opened_by[self.level], self._opened_by[self.level + self._sharing()]
        return np.where(above >= 0, above, below)

    def break_ties(self) -> None:
        if self._ledger.rules.reapply == "at-once":
            self._restarting()
            return
        for among, rules in groupby(self._order, among_the_tied):
            if among:
                self._mini_leagues(list(rules))
                continue
            for rule in rules:
                if self._tied().any():
                    self.part(self.overall(rule), rule)

    def _mini_leagues(self, rules: Sequence[str]) -> None:
        """Neighbouring rules among the tied all count the same matches."""
        book = self._ledger.rules
        while self._tied().any():
            figures = [self._among(rule) for rule in rules]
            broken = [self.part(figure, rule).any() for rule, figure in zip(rules, figures, strict=True)]
            if not any(broken) or not (book.reapply == "after" or book.unmet == "fide"):
                return

    def _restarting(self) -> None:
        """A tie that a rule has broken waits for the first rule again."""
        again = self._tied()
        while again.any():
            waiting, again = again, np.zeros_like(again)
            for rule in self._order:
                if waiting.any():
                    figure = self._among(rule) if among_the_tied(rule) else self.overall(rule)
                    broken = self.part(np.where(waiting, figure, 0), rule)
                    waiting, again = waiting & ~broken, again | broken
            again &= self._tied()

    def _sharing(self) -> Ints:
        return np.bincount(self.level)[self.level]

    def _tied(self) -> Bools:
        found: Bools = (self._sharing() > 1) & self._listed
        return found

    def overall(self, rule: str) -> Floats:
        ledger = self._ledger
        if rule == "points":
            return -self._points if ledger.book.low_wins else self._points
        if rule == "points-per-match":
            return self._points / np.maximum(ledger.sum(), 1)
        if rule == "seed":
            return np.zeros(ledger.size) if self._seeds is None else -self._seeds
        if rule in RACES:
            return by_places(rule, ledger, self._tied())
        if rule not in self._figures:
            self._figures[rule] = (
                self._opposition.figure(rule)
                if rule in SWISS
                else measure(rule, ledger, lambda per_side: ledger.sum(per_side[ledger.side]))
            )
        return self._figures[rule]

    def _among(self, rule: str) -> Floats:
        ledger = self._ledger
        lines, rival = self._meetings_of_equals()
        if ledger.rules.unmet == "fide" and rule == "head-to-head":
            return self._direct_encounter(lines, rival)
        # A match counts once, however many equals were on its other side.
        once = lines[np.diff(lines, prepend=-1) > 0]

        def total(per_side: NDArray[Any]) -> Floats:
            return np.bincount(ledger.unit[once], per_side[ledger.side[once]], ledger.size).astype(np.float64)

        name = "points" if rule in ("head-to-head", OF_TWO) else rule.removeprefix(AMONG)
        applies = self._sharing() == 2 if rule == OF_TWO else self._tied()
        if ledger.rules.unmet != "count":
            pairs = np.sort(ledger.unit[lines].astype(np.int64) * ledger.size + rival)
            applies &= self._all_met(pairs[np.diff(pairs, prepend=-1) > 0] // ledger.size)[1]
        return np.where(applies, measure(name, ledger, total), 0)

    def _meetings_of_equals(self) -> tuple[Ints, Ints]:
        """Ties only ever shrink, so each call sifts what the last one left."""
        ledger = self._ledger
        lines, rival = self._meetings or ledger.meetings(np.flatnonzero(self._tied()[ledger.unit]))
        equal = self.level[ledger.unit[lines]] == self.level[rival]
        self._meetings = lines[equal], rival[equal]
        return self._meetings

    def _all_met(self, unit_of_pair: Ints) -> tuple[Ints, Bools]:
        """By unit, how many equals it has not met, and whether everyone in its tie has met everyone."""
        unmet = self._sharing() - 1 - np.bincount(unit_of_pair, minlength=len(self.level))
        return unmet, np.bincount(self.level, unmet)[self.level] == 0

    def _direct_encounter(self, lines: Ints, rival: Ints) -> Floats:
        """C.07 article 6: repeated games are averaged, and a Swiss leaves forfeits out.

        Where some have not met, those at the top are placed while no missing result could catch them.
        """
        ledger = self._ledger
        if not self._opposition.all_play_all:
            played = ~ledger.per_side(lambda one: one.has_status(Status.WALKOVER))[ledger.side[lines]]
            lines, rival = lines[played], rival[played]
        keys = ledger.unit[lines].astype(np.int64) * ledger.size + rival
        pairs, pair, games = np.unique(keys, return_inverse=True, return_counts=True)
        mean = np.bincount(pair, ledger.earned[ledger.side[lines]], len(pairs)) / games
        score = np.bincount(pairs // ledger.size, mean, ledger.size).astype(np.float64)
        unmet, all_met = self._all_met(pairs // ledger.size)
        most = score + unmet * first_given(ledger.rules.win_points)
        return np.where(all_met | _uncatchable(self.level, score, most), score, -np.inf)


def _uncatchable(level: Ints, score: Floats, most: Floats) -> Bools:
    """Whose score, like that of every equal above them, is beyond the `most` of every equal below."""
    _, grade = np.unique(np.round([score, most], _DIGITS), return_inverse=True)
    # Each tie is set below the one before, so that one running maximum serves them all.
    has, could_have = grade.reshape(2, -1) - level * grade.size
    order = np.lexsort((-could_have, -has))
    below = np.append(np.maximum.accumulate(could_have[order][::-1])[-2::-1], -np.inf)
    last_caught = np.maximum.accumulate(np.where(has[order] > below, -1, np.arange(len(order))))
    found = np.empty(len(order), dtype=np.bool_)
    found[order] = last_caught < level[order]
    return found
