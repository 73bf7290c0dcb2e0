"""Each player's skill through time: a lasting level, plus a random walk that is drawn back to it.

The walk's precision is tridiagonal and the level adds rank one, so every step here takes linear time.
The walk is an Ornstein-Uhlenbeck process, called the player's form. A node is one player in one period.
"""

from copy import copy
from dataclasses import asdict, astuple, dataclass, replace
from functools import cached_property
from typing import ClassVar, Self

import numpy as np
from scipy.sparse import csr_array

from skilldesk.domain.games import Bools, Floats, Ints

TUNING_NODES = 40_000
HEAD_START = 1.0
"""Years for which form has wandered by a player's first match."""
_MEMORY = 2
"""Its place in `Prior.logs`."""


@dataclass(frozen=True)
class Prior:
    """How skills differ and change. Skill is in units of one match's luck, and time in years."""

    level: float
    """Standard deviation of players' lasting levels."""
    drift: float
    """Standard deviation of the walk, per square root of a year."""
    memory: float
    """Years over which the walk returns to the level."""

    USUAL: ClassVar[tuple[float, ...]] = (0.48, 0.18, 20.0)
    """Where tuning starts, and where it stays when there are too few matches to say otherwise."""
    LOG_DOUBT: ClassVar[tuple[float, ...]] = (0.7, 0.7, 1.0)
    LEAST_MEMORY: ClassVar[float] = 15.0
    """With one walk alone, tuning would spend it on streaks of a few months. Nothing would then be left to
    follow a career, and a faded champion would be drawn back up to the level of their best years."""

    @property
    def form_variance(self) -> float:
        return self.drift**2 * self.memory / 2

    @property
    def debut_variance(self) -> float:
        """The variance of form at a player's first match. It is less than `form_variance`, so that players
        who start out equal can still drift far apart."""
        return float(self.form_variance * -np.expm1(-2 * HEAD_START / self.memory))

    @property
    def newcomer_variance(self) -> float:
        return self.level**2 + self.debut_variance

    @property
    def logs(self) -> Floats:
        return np.log(astuple(self))

    def at(self, logs: Floats) -> Self:
        return type(self)(*np.exp(logs).tolist())

    def smoother(self, timelines: "Timelines", precision: Floats) -> "Smoother":
        return Smoother(timelines, self, precision)


USUAL_PRIOR = Prior(*Prior.USUAL)


@dataclass(frozen=True, eq=False)
class Timelines:
    """The player and year of each node, sorted by player and then time. Every player has at least one."""

    player: Ints
    year: Floats

    @cached_property
    def first(self) -> Ints:
        return np.flatnonzero(np.diff(self.player, prepend=-1))

    @cached_property
    def last(self) -> Ints:
        return np.asarray(np.append(self.first[1:], len(self.player)) - 1)

    @cached_property
    def gap(self) -> Floats:
        """Years since the player's previous node."""
        gap = np.maximum(np.diff(self.year, prepend=0.0), 1e-4)
        gap[self.first] = np.inf
        return gap

    def total(self, values: Floats) -> Floats:
        """Totals by player of a value per node."""
        return np.add.reduceat(values, self.first)

    def nearest(self, players: Ints, years: Floats) -> Ints:
        """Each player's node closest in time."""
        room = 10_000.0
        keys = self.player * room + self.year
        return np.searchsorted((keys[1:] + keys[:-1]) / 2, players * room + years)

    def sample(self) -> tuple["Timelines", Bools]:
        """The timelines of enough players to tune the prior on, and a mask of their nodes."""
        stride = 1 << (len(self.player) // TUNING_NODES).bit_length()
        kept = self.player % stride == 0
        return Timelines(self.player[kept] // stride, self.year[kept]), kept


class Tridiagonal:
    """A positive definite tridiagonal matrix, factorised."""

    def __init__(self, diagonal: Floats, off: Floats) -> None:
        from scipy.linalg import lapack

        self.pivots, self._lower, _ = lapack.dpttrf(diagonal, off)
        self._solve = lapack.dpttrs

    def solve(self, target: Floats) -> Floats:
        return np.asarray(self._solve(self.pivots, self._lower, target)[0])


class Walk:
    """The tridiagonal prior precision of an Ornstein-Uhlenbeck process at the nodes."""

    def __init__(self, timelines: Timelines, memory: float, variance: float, debut_variance: float) -> None:
        self._memory = memory
        self.carried = self.kept(timelines.gap)
        self.step = 1 / (variance * (1 - self.carried**2))
        """The precision of each node given the one before."""
        self.step[timelines.first] = 1 / debut_variance
        self.off = -(self.carried * self.step)[1:]
        self.diagonal = self.step.copy()
        self.diagonal[:-1] -= self.carried[1:] * self.off

    def kept(self, years: Floats) -> Floats:
        """The share of the walk that is left after so many years."""
        return np.exp(-years / self._memory)

    def pull(self, values: Floats) -> Floats:
        """The precision times `values`."""
        pull: Floats = self.diagonal * values
        pull[1:] += self.off * values[:-1]
        pull[:-1] += self.off * values[1:]
        return pull

    def spread(self, values: Floats) -> Floats:
        """The covariance times `values`."""
        return self._factors.solve(values)

    @cached_property
    def _factors(self) -> Tridiagonal:
        return Tridiagonal(self.diagonal, self.off)


class Smoother:
    """The walks' posterior when each node is observed separately, with the given precision."""

    def __init__(self, timelines: Timelines, prior: Prior, precision: Floats) -> None:
        self.timelines, self.prior, self.precision = timelines, prior, precision
        self._form = Walk(timelines, prior.memory, prior.form_variance, prior.debut_variance)
        self._factorise()
        self.reach: Floats = 1 - self._solve_walk(precision)
        """How far each node moves with its player's level."""
        self._level_information = timelines.total(precision * self.reach)

    @property
    def level_variance(self) -> Floats:
        return np.asarray(1 / (self.prior.level**-2 + self._level_information))

    def under(self, prior: Prior) -> "Smoother":
        """For the same observations. The walks' factors are kept if only the spread of levels differs."""
        if replace(prior, level=self.prior.level) != self.prior:
            return prior.smoother(self.timelines, self.precision)
        other = copy(self)
        other.prior = prior
        return other

    def _factorise(self) -> None:
        self._factors = Tridiagonal(self._form.diagonal + self.precision, self._form.off)

    def _solve_walk(self, evidence: Floats) -> Floats:
        return self._factors.solve(evidence)

    def _narrowing(self) -> Floats:
        """Factors whose product is the determinant of the walk's posterior covariance over its prior's."""
        return np.asarray(self._form.step / self._factors.pivots)

    def level(self, evidence: Floats) -> Floats:
        """Each player's mean lasting level. `evidence` is each node's observation times its precision."""
        return self.level_variance * self.timelines.total(evidence * self.reach)

    def mean(self, evidence: Floats) -> Floats:
        """Each node's mean skill."""
        return self._solve_walk(evidence) + self.reach * self.level(evidence)[self.timelines.player]

    @cached_property
    def walk_variance(self) -> Floats:
        """The variance of each node's skill if its player's level were known."""
        diagonal = self._form.diagonal + self.precision
        backward = Tridiagonal(diagonal[::-1], self._form.off[::-1]).pivots[::-1]
        return np.asarray(1 / (self._factors.pivots + backward - diagonal))

    @property
    def variance(self) -> Floats:
        return self.walk_variance + self.reach**2 * self.level_variance[self.timelines.player]

    def later(self, evidence: Floats, players: Ints, years: Floats) -> Floats:
        """The mean skill of these players so many years after their last node."""
        kept, last = self._form.kept(years), self.timelines.last[players]
        return np.asarray(kept * self.mean(evidence)[last] + (1 - kept) * self.level(evidence)[players])

    def later_variance(self, players: Ints, years: Floats) -> Floats:
        kept, last = self._form.kept(years), self.timelines.last[players]
        return np.asarray(
            kept**2 * self.walk_variance[last]
            + (1 - kept + kept * self.reach[last]) ** 2 * self.level_variance[players]
            + (1 - kept**2) * self.prior.form_variance
        )

    def extrapolation(self, years: Floats) -> tuple[csr_array, Floats]:
        """For each player's skill so many years after their last node, given the true skills at the nodes:
        the matrix that turns those into its mean, and the variance that remains."""
        timelines, kept = self.timelines, self._form.kept(years)
        ones, level_variance = self._level_pull
        weights = ones * ((1 - kept) * level_variance)[timelines.player]
        weights[timelines.last] += kept
        matrix = csr_array((weights, (timelines.player, np.arange(len(weights)))))
        return matrix, (1 - kept) ** 2 * level_variance + (1 - kept**2) * self.prior.form_variance

    def noise(self, random: np.random.Generator) -> Floats:
        """A draw whose covariance is the prior's precision."""
        steps = random.standard_normal(len(self._form.step)) * np.sqrt(self._form.step)
        steps[:-1] -= self._form.carried[1:] * steps[1:]
        ones, weight = self._level_pull
        level = random.standard_normal(len(weight)) / self.prior.level
        return np.asarray(
            steps + ones * (weight * (level - self.timelines.total(steps)))[self.timelines.player]
        )

    def pull(self, skill: Floats) -> Floats:
        """The prior's precision times `skill`."""
        ones, weight = self._level_pull
        return (
            self._walk_pull(skill)
            - ones * (weight * self.timelines.total(ones * skill))[self.timelines.player]
        )

    def _walk_pull(self, skill: Floats) -> Floats:
        return self._form.pull(skill)

    def spread(self, values: Floats) -> Floats:
        """The prior's covariance times `values`."""
        timelines = self.timelines
        return self._walk_spread(values) + self.prior.level**2 * timelines.total(values)[timelines.player]

    def _walk_spread(self, values: Floats) -> Floats:
        return self._form.spread(values)

    @cached_property
    def _pull_of_ones(self) -> tuple[Floats, Floats]:
        ones = self._walk_pull(np.ones(len(self.precision)))
        return ones, self.timelines.total(ones)

    @property
    def _level_pull(self) -> tuple[Floats, Floats]:
        ones, totals = self._pull_of_ones
        return ones, 1 / (self.prior.level**-2 + totals)

    def log_likelihood(self, evidence: Floats, mean: Floats) -> float:
        """The log marginal likelihood of the observations under this prior, up to a constant. `mean` is
        what `mean` gives for `evidence`."""
        volume = np.log(self._narrowing()).sum() + np.log(self.level_variance / self.prior.level**2).sum()
        return float(evidence @ mean + volume) / 2


def prior_step(here: Smoother, evidence: Floats) -> Floats:
    """A cautious Newton step in `logs` towards the most probable prior. The slope is by finite differences.
    The curvature is the average information (Gilmour, Thompson and Cullis, 1995), which needs no more."""
    prior, precision, mean = here.prior, here.precision, here.mean(evidence)
    logs, width, score = prior.logs, 1e-3, here.log_likelihood(evidence, mean)
    slope, moves = np.empty(len(logs)), np.empty((len(logs), len(mean)))
    for at, (name, value) in enumerate(asdict(prior).items()):
        nudged = here.under(replace(prior, **{name: value * np.exp(width)}))
        moved = nudged.mean(evidence)
        slope[at], moves[at] = (
            (nudged.log_likelihood(evidence, moved) - score) / width,
            (moved - mean) / width,
        )
    pushes, firmness = moves * precision, np.array(prior.LOG_DOUBT) ** -2.0
    information = (moves + np.array([here.spread(push) for push in pushes])) @ pushes.T / 2
    curvature, slope = information + np.diag(firmness), slope - firmness * (logs - np.log(prior.USUAL))
    step = np.linalg.solve(curvature, slope)
    if (short := np.log(prior.LEAST_MEMORY / prior.memory) - step[_MEMORY]) > 0:
        # The best step among those that leave the memory at its least.
        along = np.linalg.inv(curvature)[_MEMORY]
        step += short * along / along[_MEMORY]
    return np.asarray(step / max(1.0, np.abs(step).max() / 0.7))
