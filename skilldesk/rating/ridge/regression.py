"""Ridge regression of margins on line-ups, and the search for the penalty that predicts best.

From Hoerl and Kennard (1970). The leave-one-out error comes from one decomposition, as in Rifkin and Lippert,
"Notes on Regularized Least Squares" (2007).
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.polynomial import Chebyshev
from numpy.random import Generator
from scipy.sparse import csr_array, vstack

from skilldesk.domain.games import Floats, Ints
from skilldesk.domain.progress import Tick, no_tick, stage
from skilldesk.rating.core.design import centred, with_values
from skilldesk.rating.core.effects import Layout
from skilldesk.rating.core.engine import ErrorCurve
from skilldesk.rating.core.sampling import covariance_root
from skilldesk.rating.core.solve import (
    Precision,
    Rows,
    Squares,
    conjugate_gradients,
    on_two_cores,
    while_ticking,
)

EXACT_SIZE = 2500
"""With up to this many players, or matches, the leave-one-out error is exact. The decomposition cannot be
interrupted, and at this size takes about two seconds."""

LEAST_PENALTY, MOST_PENALTY = 1e-4, 1e4
_NODES = 80
_FOLDS, _ENOUGH_HELD_OUT = 10, 40_000
_MOST_GRAM_ENTRIES = 25_000_000
_LARGE_WORK = 5_000_000
_BLOCK, _PANEL = 2000, 128


@dataclass(frozen=True, eq=False)
class Regression:
    layout: Layout
    design: csr_array
    """A column per player, then one per effect. The effects are not penalised, and a column may be empty."""
    target: Floats
    least_noise: float = 0.0
    """A floor under the variance of a margin. A few results can fit perfectly by chance."""

    @property
    def n_players(self) -> int:
        return self.layout.n_skills

    @property
    def is_exact(self) -> bool:
        """Whether the problem is small enough for a `Spectrum`."""
        smaller = min(self.n_players, len(self.target))
        return smaller <= EXACT_SIZE and smaller * self.n_players <= 2 * EXACT_SIZE**2

    @cached_property
    def effects(self) -> Floats:
        """The effects' columns of the design."""
        return np.asarray(self.design @ np.eye(self.layout.size, len(self.layout.names), -self.n_players))

    @cached_property
    def effects_fit(self) -> Floats:
        """A row per effect. Times a value per match, it gives the least-squares fit of the effects alone."""
        return np.asarray(np.linalg.pinv(self.effects.T @ self.effects) @ self.effects.T)

    @cached_property
    def effects_leverage(self) -> Floats:
        """Each match's leverage when only the effects are fitted."""
        return np.asarray(np.einsum("ij,ji->i", self.effects, self.effects_fit))

    def less_effects(self, values: Floats) -> Floats:
        """What the effects alone leave unexplained of `values`, which have a row per match."""
        return values - self.effects @ (self.effects_fit @ values)

    def rows(self, tick: Tick = no_tick) -> Rows:
        """The curvature, multiplied out unless large sides would make that the bigger form."""
        design, ones = self.design, np.ones(len(self.target))
        if (
            min(np.square(np.diff(design.indptr), dtype=np.int64).sum(), design.shape[1] ** 2)
            > _MOST_GRAM_ENTRIES
        ):
            return Rows(design, ones)
        transposed, parts = design.T.tocsr(), []
        height = -(-design.shape[1] // (1 + design.nnz // 400_000))
        for first in range(0, design.shape[1], height):
            tick(first / design.shape[1])
            parts.append(transposed[first : first + height] @ design)
        return _Gram(design, ones, csr_array(vstack(parts, format="csr")))

    def prior(self, penalty: float) -> Floats:
        return np.append(np.full(self.n_players, penalty), np.full(len(self.layout.names), 1e-9))

    def solve(self, rows: Squares, penalty: float, tick: Tick = no_tick) -> Floats:
        """By conjugate gradients: the ratings, then the effects."""
        pulled: Floats = self.design.T @ self.target
        if penalty:
            return Precision([rows], self.prior(penalty)).solve(pulled, tick=tick)
        # With no penalty many solutions fit. Without a preconditioner, the solver finds the shortest.
        return conjugate_gradients(rows.times, pulled[:, None], lambda left: left, tick=tick)[:, 0]

    def equal_errors(self) -> Floats:
        """Each match's leave-one-out error when everyone is equal, with only the effects fitted."""
        return self.less_effects(self.target) / (1 - self.effects_leverage)


@dataclass(frozen=True, eq=False)
class _Gram(Rows):
    """Rows whose product, design' design, is stored."""

    gram: csr_array

    def times(self, columns: Floats) -> Floats:
        return np.asarray(self.gram @ columns)

    def diagonal(self) -> Floats:
        return np.asarray(self.gram.diagonal())

    def dense(self) -> Floats:
        return np.asarray(self.gram.toarray())


class Spectrum:
    """An eigendecomposition of the regression, from which the solution and the leave-one-out error at any
    penalty follow cheaply. The effects, which have no penalty, are projected out first."""

    def __init__(self, regression: Regression, rows: Squares, tick: Tick = no_tick) -> None:
        self.regression = regression
        design, n = regression.design, regression.n_players
        self._overlap = (design.T @ regression.effects_fit.T)[:n].T
        """How far each effect falls when each player's rating rises by one."""
        if len(regression.target) >= n:
            whole = rows.dense()
            self.values, vectors = _positive_eigenpairs(whole[:n, :n] - whole[:n, n:] @ self._overlap, tick)
        else:
            players = design[:, :n]
            gram = regression.less_effects(regression.less_effects((players @ players.T).toarray()).T)
            self.values, left = _positive_eigenpairs(gram, tick)
            vectors = players.T @ (left / np.sqrt(self.values))
        self._basis = np.ascontiguousarray(np.vstack([vectors, -self._overlap @ vectors]))
        self._pulled = (design.T @ regression.target) @ self._basis

    @property
    def rank(self) -> int:
        return len(self.values)

    def solve(self, penalties: Floats) -> Floats:
        """A column per penalty: the ratings, then the effects."""
        solved = self._basis @ (self._pulled[:, None] / (self.values[:, None] + penalties))
        regression = self.regression
        solved[regression.layout.effects] += (regression.effects_fit @ regression.target)[:, None]
        return np.asarray(solved)

    def errors(self, penalties: Floats, tick: Tick = no_tick) -> Floats:
        """The leave-one-out error of each penalty."""
        target, solved = self.regression.target, self.solve(penalties)

        def squared_errors(block: slice, rows: csr_array, kept: Floats) -> Floats:
            missed = rows @ solved
            missed -= target[block, None]
            missed /= kept
            return np.asarray(np.einsum("ij,ij->j", missed, missed))

        return np.asarray(
            np.sum(self._scan(penalties, slice(None), squared_errors, tick), axis=0) / len(target)
        )

    def leverage(self, penalty: float, matches: slice) -> Floats:
        """How far each of these matches pulls its own fitted margin, from 0 to 1."""
        kept = self._scan(np.array([penalty]), matches, lambda _block, _rows, kept: kept[:, 0], no_tick)
        return np.asarray(1 - np.concatenate(kept).clip(1e-9, None))

    def _scan(
        self, penalties: Floats, matches: slice, use: Callable[[slice, csr_array, Floats], Floats], tick: Tick
    ) -> list[Floats]:
        """What `use` makes of each block of matches, given its rows of the design and 1 less the leverage of
        each match at each penalty. A block fits the processor's cache."""
        design, free = self.regression.design, 1 - self.regression.effects_leverage
        basis, shrink, spread_out = self._cheap_factors(1 / (self.values[:, None] + penalties))
        panels = [
            (np.ascontiguousarray(basis[:, first : first + _PANEL]), shrink[first : first + _PANEL])
            for first in range(0, self.rank, _PANEL)
        ]

        def scan(block: slice) -> Floats:
            rows, leverage = design[block], np.zeros((1, len(spread_out)))
            line_ups = with_values(rows, rows.data.astype(basis.dtype))
            for panel, weights in panels:
                turned = line_ups @ panel
                leverage = leverage + np.square(turned, out=turned) @ weights
            return use(block, rows, free[block, None] - leverage @ spread_out)

        start, stop, _ = matches.indices(len(free))
        return on_two_cores(
            scan, [slice(at, min(at + _BLOCK, stop)) for at in range(start, stop, _BLOCK)], tick
        )

    def _cheap_factors(self, shrink: Floats) -> tuple[Any, Any, Floats]:
        """The basis, and two matrices whose product is `shrink`, in a form that is cheap to multiply.

        With many matches to a player the leverages are small, so single precision will do for them. `shrink`
        also has a low numerical rank, so a few blends of penalties stand in for all of them."""
        matches, size = len(self.regression.target), self.values[:, None]
        if matches * self.rank < _LARGE_WORK or matches < 4 * self.rank:
            return self._basis, shrink, np.eye(shrink.shape[1])
        left, weights, right = np.linalg.svd(size * shrink, full_matrices=False)
        few = weights > 1e-9 * weights[0]
        blends = (left * weights)[:, few] / size
        return self._basis.astype(np.float32), blends.astype(np.float32), right[few]

    def search(self, tick: Tick = no_tick) -> tuple[float, ErrorCurve]:
        """The best penalty and the curve. The error is so smooth in log-penalty that a Chebyshev series
        through one scan locates its minimum to six digits, with no second pass over the matches."""
        ends = np.log([LEAST_PENALTY, MOST_PENALTY])
        series = Chebyshev.interpolate(
            lambda at: np.log(self.errors(np.exp(at), tick) + 1e-300), _NODES, ends
        )
        grid = np.linspace(ends[0], ends[1], 401)
        logs = series(grid)
        # Of penalties that predict equally well, take the largest: it sets the players least far apart.
        best = np.flatnonzero(logs <= logs.min() + 1e-9)[-1]
        chosen = grid[best]
        if 0 < best < len(grid) - 1:
            near = np.linspace(grid[best - 1], grid[best + 1], 201)
            chosen = _vertex(near, series(near))
        penalties = np.unique(np.r_[grid, chosen])
        equal = float(np.mean(self.regression.equal_errors() ** 2))
        return float(np.exp(chosen)), ErrorCurve(np.exp(penalties), np.exp(series(penalties)), equal, True)

    @cached_property
    def _penalty_posterior(self) -> tuple[Floats, Floats, Floats, int]:
        """A grid of penalties, the posterior chance of each, the sum of squares that each leaves unexplained,
        and its degrees of freedom. The prior is half-Cauchy on the spread of skill over that of noise."""
        regression = self.regression
        penalties = np.geomspace(LEAST_PENALTY, MOST_PENALTY, 401)
        shrink = 1 / (self.values[:, None] + penalties)
        target = regression.less_effects(regression.target)
        matches = len(target) - round(regression.effects_leverage.sum())
        # With no more matches than unknowns, a perfect fit is no sign of low noise, and needs no floor.
        least = regression.least_noise * len(target) * (matches > self.rank)
        unexplained = np.maximum(target @ target - self._pulled**2 @ shrink, least + 1e-300)
        weight = np.log(penalties * shrink).sum(axis=0) / 2 - matches / 2 * np.log(unexplained)
        weight += np.log(np.sqrt(penalties) / (1 + penalties))
        weight = np.exp(weight - weight.max())
        return penalties, weight / weight.sum(), unexplained, max(matches, 3)

    def doubt(self, rating: Floats, group: Ints) -> Floats:
        """The expected squared error of each centred rating, when penalty and noise are unknown too."""
        n = self.regression.n_players
        penalties, weight, unexplained, freedom = self._penalty_posterior
        shrink = 1 / (self.values[:, None] + penalties)
        noise = weight * unexplained / (freedom - 2)
        seen = centred(self._basis[:n], group) ** 2
        unseen = np.maximum(1 - 1 / np.bincount(group)[group] - seen.sum(axis=1), 0)
        likely = weight > 1e-9
        moved = centred(self.solve(penalties[likely])[:n] - rating[:, None], group)
        return np.asarray(
            seen @ (shrink @ noise) + unseen * (noise @ (1 / penalties)) + moved**2 @ weight[likely]
        )

    def sample(self, players: Ints, count: int, random: Generator, tick: Tick) -> tuple[Floats, Floats]:
        """Exact posterior draws, a row each: these players' ratings less the mean of all, and the effects.
        Each draws a penalty, then the noise given that, then the unknowns given both."""
        regression, n = self.regression, self.regression.n_players
        penalties, weight, unexplained, freedom = self._penalty_posterior
        # These turn the ratings of all into the columns of the answer.
        wanted = np.vstack([np.equal.outer(players, np.arange(n)) - 1 / n, -self._overlap])
        seen = wanted @ self._basis[:n]
        at = random.choice(len(penalties), count, p=weight)
        noise = np.sqrt(unexplained[at] / random.chisquare(freedom, count))[:, None]
        # Where no match measures a difference, as between fixed partners, only the prior counts.
        unseen = covariance_root(wanted @ wanted.T - seen @ seen.T)
        drawn = np.empty((count, len(wanted)))
        for first in range(0, count, _BLOCK):
            tick(first / count)
            block = slice(first, first + _BLOCK)
            penalty = penalties[at[block], None]
            shrink = 1 / (self.values + penalty)
            along = shrink * self._pulled + noise[block] * np.sqrt(shrink) * random.standard_normal(
                shrink.shape
            )
            across = noise[block] / np.sqrt(penalty) * random.standard_normal(drawn[block].shape)
            drawn[block] = along @ seen.T + across @ unseen
        ratings, effects = np.hsplit(drawn, [len(players)])
        own = covariance_root(regression.effects_fit @ regression.effects_fit.T)
        effects += (
            regression.effects_fit @ regression.target + noise * random.standard_normal(effects.shape) @ own
        )
        return ratings, effects


def _positive_eigenpairs(gram: Floats, tick: Tick) -> tuple[Floats, Floats]:
    values, vectors = while_ticking(lambda: np.linalg.eigh(gram), len(gram), tick)
    first = np.searchsorted(values, max(values[-1], 1) * len(values) * 1e-15, side="right")
    return values[first:], vectors[:, first:]


def _vertex(evenly_spaced: Floats, heights: Floats) -> float:
    """Where the parabola through the lowest point and its neighbours turns."""
    best = int(heights.argmin())
    if best in (0, len(heights) - 1):
        return float(evenly_spaced[best])
    left, middle, right = heights[best - 1 : best + 2]
    shift = (left - right) / (2 * (left - 2 * middle + right))
    return float(evenly_spaced[best] + shift * (evenly_spaced[1] - evenly_spaced[0]))


class HeldOut:
    """Seeded cross-validation for problems too large to decompose. The best penalty is the ratio of noise to
    the spread of skill, whatever the number of matches, so holding out a tenth of them hardly moves it."""

    def __init__(self, regression: Regression, rows: Squares) -> None:
        self._regression, self._rows = regression, rows
        matches = len(regression.target)
        fold = np.random.default_rng(0).integers(_FOLDS, size=matches)
        self._needed = min(_FOLDS, -(-_ENOUGH_HELD_OUT * _FOLDS // matches))
        self._fold, self._held = fold, fold < self._needed
        self._equal_error = float(np.mean(regression.equal_errors()[self._held] ** 2))
        self._errors: dict[int, float] = {}

    def residuals(self, penalty: float, folds: int = _FOLDS, tick: Tick = no_tick) -> Floats:
        """For each match of the first `folds`, its residual in a fit without its fold."""
        design, target = self._regression.design, self._regression.target
        pulled, missed = design.T @ target, np.zeros(len(target))
        for number in range(folds):
            at = np.flatnonzero(self._fold == number)
            held = Rows(design[at], -np.ones(len(at)))
            rest = Precision([self._rows, held], self._regression.prior(penalty))
            watch = stage(tick, number / folds, (number + 1) / folds)
            missed[at] = target[at] - held.design @ rest.solve(
                pulled - held.design.T @ target[at], 1e-4, watch
            )
        return missed

    def _error(self, power: int, tick: Tick) -> float:
        """The mean squared error on the held-out matches, at the penalty 2 ** power."""
        if power not in self._errors:
            watch = stage(tick, 1 - 0.75 ** len(self._errors), 1 - 0.75 ** (len(self._errors) + 1))
            self._errors[power] = float(
                np.mean(self.residuals(2.0**power, self._needed, watch)[self._held] ** 2)
            )
        return self._errors[power]

    def search(self, tick: Tick = no_tick, near: float = 1.0, reach: int = 1) -> tuple[float, ErrorCurve]:
        """The best penalty and the curve. From `near`, the penalty is doubled or halved until `reach` steps
        on each side of the best are worse."""
        limit = int(np.log2(MOST_PENALTY))
        best = round(float(np.clip(np.log2(near), -limit, limit)))
        while True:
            powers = np.arange(max(best - reach, -limit), min(best + reach, limit) + 1)
            errors = np.array([self._error(int(power), tick) for power in powers])
            if errors.min() >= self._errors[best]:
                chosen = _vertex(powers.astype(np.float64), errors)
                around = np.abs(powers - best) <= 1
                parabola = np.polyfit(powers[around], errors[around], np.count_nonzero(around) - 1)
                at = np.searchsorted(powers, chosen)
                penalties = np.exp2(np.insert(powers.astype(np.float64), at, chosen))
                errors = np.insert(errors, at, np.polyval(parabola, chosen))
                return float(2**chosen), ErrorCurve(penalties, errors, self._equal_error, False)
            best = int(powers[errors.argmin()])
