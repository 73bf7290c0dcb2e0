"""Fits every career at once, by expectation propagation (Minka, 2001).

Each sweep turns the results into Gaussian observations, solves for the skills by conjugate gradients with
each player's own walk as preconditioner, passes variances between opponents, and improves the prior.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csr_array

from skilldesk.domain.errors import ConvergenceError
from skilldesk.domain.games import Floats, Games
from skilldesk.domain.progress import Tick, stage
from skilldesk.rating.core.chances import draw_share
from skilldesk.rating.core.design import design_matrix
from skilldesk.rating.core.effects import (
    EXTRA_PLAYER,
    Layout,
    effect_columns,
)
from skilldesk.rating.core.engine import Options
from skilldesk.rating.core.solve import conjugate_gradients
from skilldesk.rating.through_time.careers import TRAITS, Careers
from skilldesk.rating.through_time.grades import LUCK, Grades, spread
from skilldesk.rating.through_time.smoother import Prior, Smoother, prior_step

TOLERANCE = 2e-3
PATIENCE, MAX_SWEEPS = 15, 300
"""After `PATIENCE` sweeps, which only wholly one-sided results need, steps shrink and tolerance widens."""
EFFECT_DOUBT, TRAIT_DOUBT = 0.5, 0.16
"""Prior standard deviations of each effect, such as home advantage, and of what each trait is worth."""
HEAD_START = "head_start"
"""A trait whose worth is held: the rating that a player brought from elsewhere."""
_HELD_DOUBT = 1e-4
_EXTRA_PLAYER_DOUBT = 3.0
"""So wide that neither the level of all skills nor experience stands in for an extra player."""


class Model:
    """Turns the unknowns into each match's lead. The unknowns are a skill per node, which is one player in
    one period, and then those that all players share: each effect, and what each trait is worth."""

    def __init__(self, games: Games, options: Options, tick: Tick) -> None:
        self.careers = careers = Careers.of(games, stage(tick, 0, 0.7))
        tick(0.7)
        self.grades = Grades.of(games)
        tick(0.9)
        players = design_matrix(games, options["sides"] == "average")
        self.match, self.share, self.nodes = games.member_match, players.data, len(careers.period)
        self.design = csr_array(
            (players.data, careers.node.astype(np.int32), players.indptr), shape=(len(games), self.nodes)
        )
        self.transposed = self.design.T
        self.effects = effect_columns(games, options)
        held = {**games.givens.effects, **({} if games.givens.head_start is None else {HEAD_START: 1.0})}
        self.layout = Layout(self.nodes, (*self.effects, *TRAITS, *(held.keys() & {HEAD_START})))
        self.traits = slice(self.layout.index(TRAITS[0]), None)
        """Where the worth of each trait is among the unknowns."""
        self.shared = np.array(
            [*self.effects.values(), *(self.per_match(self.share * trait) for trait in careers.traits)]
        )
        """A row per shared unknown and a column per match."""
        doubts = dict.fromkeys(self.effects, EFFECT_DOUBT) | {EXTRA_PLAYER.name: _EXTRA_PLAYER_DOUBT}
        doubts |= dict.fromkeys(held, _HELD_DOUBT)
        self.shared_precision = (
            np.array([doubts.get(name, TRAIT_DOUBT) for name in self.layout.names]) ** -2.0
        )
        self.expected = np.zeros(self.layout.size)
        """The prior's mean. Held values come as log-odds of a decided match, which draws make longer."""
        for name, value in held.items():
            self.expected[self.layout.index(name)] = value / LUCK / (1 + draw_share(self.grades.outcome))

    def per_match(self, values: Floats) -> Floats:
        """Totals by match of a value per appearance."""
        return np.asarray(np.bincount(self.match, values), np.float64)

    def per_node(self, values: Floats) -> Floats:
        """Totals by node of a value per appearance."""
        return np.asarray(np.bincount(self.careers.node, values), np.float64)

    def leads(self, unknowns: Floats) -> Floats:
        return np.asarray(self.design @ unknowns[: self.nodes] + unknowns[self.nodes :] @ self.shared)

    def pushes(self, per_match: Floats) -> Floats:
        """The transpose of `leads`."""
        return np.concatenate([self.transposed @ per_match, self.shared @ per_match])


@dataclass(frozen=True, eq=False)
class CareerPrecision:
    """The posterior precision of all the unknowns."""

    model: Model
    weight: Floats
    smoother: Smoother

    def pull(self, unknowns: Floats) -> Floats:
        """The prior's precision times the unknowns."""
        skill, effects = np.split(unknowns, [self.model.nodes])
        return np.concatenate([self.smoother.pull(skill), self.model.shared_precision * effects])

    def times(self, unknowns: Floats) -> Floats:
        return self.model.pushes(self.weight * self.model.leads(unknowns)) + self.pull(unknowns)

    def solve(self, target: Floats, tolerance: float, tick: Tick) -> Floats:
        return conjugate_gradients(self.times, target, self._precondition, tolerance, tick)

    def _precondition(self, residual: Floats) -> Floats:
        skill, effects = np.split(residual, [self.model.nodes])
        return np.concatenate([self.smoother.mean(skill), self._shared_inverse @ effects])

    @cached_property
    def _shared_inverse(self) -> Floats:
        """The preconditioner for the shared unknowns. It need not be exact, so it samples the matches."""
        stride = 1 + len(self.weight) // 50_000
        shared, weight = np.ascontiguousarray(self.model.shared[:, ::stride]), stride * self.weight[::stride]
        curvature = np.array([shared @ (row * weight) for row in shared])
        return np.linalg.inv(curvature + np.diag(self.model.shared_precision))

    def covariance_times(self, columns: Floats, tick: Tick) -> Floats:
        count = columns.shape[1]
        return np.column_stack(
            [
                self.solve(columns[:, at], 1e-3, stage(tick, at / count, (at + 1) / count))
                for at in range(count)
            ]
        )

    def noise(self, random: np.random.Generator, count: int) -> Floats:
        """Random columns whose mean is 0 and whose covariance is this precision."""
        return np.column_stack([self._noise(random) for _ in range(count)])

    def draw(self, random: np.random.Generator, tick: Tick) -> Floats:
        """One rough draw of how far the true unknowns lie from the fitted ones."""
        return self.solve(self._noise(random), 0.01, tick)

    def _noise(self, random: np.random.Generator) -> Floats:
        precision = self.model.shared_precision
        prior = np.append(
            self.smoother.noise(random), np.sqrt(precision) * random.standard_normal(len(precision))
        )
        luck = np.sqrt(self.weight) * random.standard_normal(len(self.weight))
        return np.asarray(self.model.pushes(luck) + prior)


@dataclass(frozen=True, eq=False)
class CareerEstimate:
    """The state of the fit, which each sweep improves."""

    prior: Prior
    unknowns: Floats
    lead: Floats
    """Per match, the first side's lead as estimated from all the other results."""
    doubt: Floats
    """Per appearance, what the player adds to that lead's variance."""


def settle(
    model: Model, estimate: CareerEstimate, tick: Tick, tolerance: float = TOLERANCE, *, tune: bool = True
) -> tuple[CareerEstimate, CareerPrecision]:
    """Sweep from `estimate` until neither the leads nor the prior move. Without `tune`, the prior is held."""
    timelines, node, share = model.careers.timelines, model.careers.node, model.share**2
    sample, sampled = timelines.sample()
    prior, unknowns, lead, doubt = estimate.prior, estimate.unknowns, estimate.lead, estimate.doubt
    fitted, total = model.leads(unknowns), model.per_match(doubt)
    step, stride = np.zeros(len(prior.logs)), 1.0
    for sweep in range(MAX_SWEEPS):
        watch = stage(tick, 1 - 0.8**sweep, 1 - 0.8 ** (sweep + 1))
        watch(0)
        value, weight = model.grades.observed(lead, total)
        seen = 1 / ((1 / weight + total)[model.match] - doubt)
        smoother = prior.smoother(timelines, model.per_node(seen * share))
        curvature = CareerPrecision(model, weight, smoother)
        residual = model.pushes(weight * (value - fitted)) - curvature.pull(unknowns - model.expected)
        unknowns = unknowns + curvature.solve(residual, 0.1, stage(watch, 0.2, 0.8))
        before, fitted = fitted, model.leads(unknowns)
        fresh = 1 / (1 / (share * smoother.variance[node]) - seen)
        doubt = fresh if sweep < PATIENCE else doubt + (fresh - doubt) / 3
        total = model.per_match(doubt)
        lead = fitted - total * weight * (value - fitted)
        watch(0.9)
        previous = step
        if tune:
            tuned_on = smoother if sampled.all() else prior.smoother(sample, smoother.precision[sampled])
            step = prior_step(tuned_on, evidence(smoother, unknowns)[sampled])
        moved = np.abs(fitted - before) / spread(lead, total)
        if max(moved.mean(), moved.max() / 20, stride * np.abs(step).max() / 10) < tolerance * max(
            1, sweep / PATIENCE
        ):
            return CareerEstimate(prior, unknowns, lead, doubt), curvature
        # The prior can oscillate against the skills, so its step is halved whenever it changes direction.
        stride = stride / 2 if step @ previous < 0 else min(1.2 * stride, 1.0)
        prior = prior.at(prior.logs + stride * step)
    raise ConvergenceError("The ratings over time did not settle. Try Bradley-Terry.")


def evidence(smoother: Smoother, unknowns: Floats) -> Floats:
    """The inverse of `Smoother.mean`: the evidence per node from which it would give these skills."""
    skill = unknowns[: len(smoother.precision)]
    return smoother.precision * skill + smoother.pull(skill)
