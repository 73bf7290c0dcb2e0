"""The Bradley-Terry likelihood of any mix of two-sided matches and finishing orders, and its mode."""

from copy import copy
from dataclasses import dataclass, replace

import numpy as np

from skilldesk.domain.errors import ConvergenceError
from skilldesk.domain.games import Floats, Games
from skilldesk.domain.progress import Tick, no_tick, stage
from skilldesk.rating.bradley_terry.davidson import Pairs
from skilldesk.rating.bradley_terry.plackett_luce import Orders
from skilldesk.rating.core.effects import DRAW_ODDS, Layout, effect_columns
from skilldesk.rating.core.engine import Options
from skilldesk.rating.core.pairings import Pairings
from skilldesk.rating.core.solve import Curvature, Precision

_MAX_STEPS = 100
_LEAST_TO_GUESS = 0.1
"""A weaker penalty is slow to undo the gaps that a guess puts between groups that never met."""
_HELD = 1e9
"""A prior precision that no results can move."""


@dataclass(frozen=True, eq=False)
class Point:
    """The log-posterior around some values of the unknowns."""

    layout: Layout
    unknowns: Floats
    log_likelihood: float
    log_posterior: float
    """Without the prior's normalising constant."""
    gradient: Floats
    precision: Precision

    @property
    def skill(self) -> Floats:
        return self.unknowns[self.layout.skills]


class Likelihood:
    """The unknowns are a log-skill for each player, then the effects that `layout` names."""

    def __init__(self, games: Games, options: Options | None = None) -> None:
        """`options` are the engine's; those that are missing take their defaults."""
        options = options or {}
        average, two = options.get("sides") == "average", games.side_count == 2
        two_sided = games.take(two)
        self.columns = effect_columns(two_sided, options)
        self.layout = Layout(games.n_players, (*self.columns, DRAW_ODDS))
        self.pairs = Pairs.of(two_sided, self.columns, average) if two.any() else None
        self.orders = None if two.all() else Orders(games.take(~two), average, len(self.layout.names))
        self.balanced = average or games.has_even_sides
        """Whether adding the same to every skill changes no chance."""
        held = games.givens.effects
        self.expected = np.append(games.head_start, [held.get(name, 0.0) for name in self.layout.names])
        """The prior's mean."""
        self._held = [self.layout.index(name) for name in held]

    def blurred(self, penalty: float) -> "Likelihood":
        """This likelihood averaged over the doubt in each lead. Its mode is nearer to the posterior's mean
        than the plain mode is, which matters where players have few matches."""
        blurred = copy(self)
        blurred.pairs = self.pairs and self.pairs.blurred(penalty)
        return blurred

    def first_guess(self, penalty: float) -> Floats:
        """For singles, the log-odds of each player's record, which saves up to half of Newton's steps."""
        rows, guess = self.pairs and self.pairs.rows, self.expected.copy()
        if isinstance(rows, Pairings) and penalty >= _LEAST_TO_GUESS:
            played, skills = np.add(*rows.by_side(rows.count)), self.layout.skills
            record = 2 * np.arctanh(rows.totals(rows.net_wins)[skills] / (played + 4 * max(penalty, 1)))
            guess[skills] += record - record.mean()
        return guess

    def at(self, unknowns: Floats, penalty: float) -> Point:
        """`penalty` is each skill's prior precision. A weak prior keeps the effects finite too."""
        prior = np.full(self.layout.size, penalty, dtype=np.float64)
        prior[self.layout.effects] = min(penalty, 1.0)
        prior[self._held] = _HELD
        moved = unknowns - self.expected
        pull = prior * moved
        value, gradient = 0.0, -pull
        curvatures: list[Curvature] = []
        if self.pairs:
            value, slope, rows, draws_own = self.pairs.at(unknowns)
            gradient += slope
            prior[self.layout.index(DRAW_ODDS)] += draws_own
            curvatures.append(rows)
        if self.orders:
            more, slope, bend = self.orders.at(unknowns)
            value += more
            gradient += slope
            curvatures.append(bend)
        return Point(
            self.layout,
            unknowns,
            value,
            value - float(pull @ moved) / 2,
            gradient,
            Precision(curvatures, prior),
        )

    def mode(
        self, penalty: float, start: Floats | None = None, tick: Tick = no_tick, tolerance: float = 1e-4
    ) -> Point:
        """The most probable unknowns, by Newton's method. It stops after a step smaller than `tolerance`,
        which leaves an error hundreds of times smaller than that."""
        point = self.at(self.expected if start is None else start, penalty)
        size = 1.0
        for steps in range(_MAX_STEPS):
            watch = stage(tick, 1 - 0.7**steps, 1 - 0.7 ** (steps + 1))
            watch(0)
            step = point.precision.solve(point.gradient, float(np.clip(size / 10, 1e-3, 0.05)), watch)
            if self.balanced:
                # The best mean skill is the prior's. The solver is slow to see that, as the prior is weak.
                step[self.layout.skills] -= (point.unknowns + step - self.expected)[self.layout.skills].mean()
            size = float(np.abs(step).max())
            if size < tolerance:
                return replace(point, unknowns=point.unknowns + step)
            point = self._climb(point, step, penalty)
        raise ConvergenceError("The ratings did not settle. Try a larger penalty.")

    def _climb(self, point: Point, step: Floats, penalty: float) -> Point:
        """Take the step, halving it until it makes the fit no worse, give or take rounding."""
        floor = point.log_posterior - 1e-12 * abs(point.log_posterior)
        for halvings in range(60):
            moved = self.at(point.unknowns + step / 2**halvings, penalty)
            if moved.log_posterior >= floor:
                return moved
        return point
