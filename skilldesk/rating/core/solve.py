"""Linear algebra that the engines share: conjugate gradients, and Gaussian posteriors of any size."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache, cached_property
from math import log, sqrt
from typing import Any, Protocol, TypeVar

import numpy as np
from scipy.sparse import csr_array, eye_array

from skilldesk.domain.errors import ConvergenceError
from skilldesk.domain.games import Floats, Ints
from skilldesk.domain.progress import Tick, no_tick, stage
from skilldesk.rating.core.design import centred, with_values
from skilldesk.rating.core.engine import Z90, Intervals
from skilldesk.rating.core.sampling import posterior_errors

INVERTED_SIZE = 2500
"""Up to this many unknowns a covariance is exact. Past it, it is estimated from seeded draws."""

_Item = TypeVar("_Item")
_Result = TypeVar("_Result")

_DRAWS, _DRAWS_AT_ONCE = 64, 8
_LONG_ALGEBRA = 1200
_SHORT = 4000
"""Below this many numbers, a step's time is mostly that of its calls, and plain floats are quicker."""


@contextmanager
def threads_for(n_players: int) -> Iterator[None]:
    """Keep BLAS to one thread unless the fit has very large dense matrices. BLAS threads busy-wait for one
    another, which slows the window, and triples a fit's time when another program holds a core."""
    with _thread_controller().limit(limits=None if 1500 < n_players <= 5000 else 1, user_api="blas"):
        yield


def on_two_cores(work: Callable[[_Item], _Result], items: Sequence[_Item], tick: Tick) -> list[_Result]:
    """The result for each item, of work that numpy or scipy does outside the interpreter's lock. These
    threads do not wait for each other, so they lose nothing if only one core is free."""
    results: list[_Result] = []
    tick(0)
    if len(items) == 1:
        return [work(items[0])]
    with threads_for(0), ThreadPoolExecutor(2) as pool:
        try:
            for result in pool.map(work, items):
                results.append(result)
                tick(len(results) / len(items))
        finally:
            pool.shutdown(cancel_futures=True)
    return results


def while_ticking(work: Callable[[], _Result], size: int, tick: Tick) -> _Result:
    """Dense algebra on a matrix of this size. It is one call that cannot be interrupted, so a large one runs
    on another thread while this one shows progress."""
    if size < _LONG_ALGEBRA:
        return work()
    with ThreadPoolExecutor(1) as pool:
        running, share = pool.submit(work), 0.0
        while wait([running], timeout=0.1).not_done:
            tick(share := share + (1 - share) / 15)
        return running.result()


@cache
def _thread_controller() -> Any:
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()


def conjugate_gradients(
    times: Callable[[Floats], Floats],
    target: Floats,
    precondition: Callable[[Floats], Floats],
    tolerance: float = 1e-10,
    tick: Tick = no_tick,
) -> Floats:
    """Solve `times(x) = target`, for a vector or for several columns at once, to a relative tolerance."""

    is_single = target.size == len(target) < _SHORT

    def dot(one: Floats, other: Floats) -> Any:
        return float(np.vdot(one, other)) if is_single else np.einsum("i...,i...->...", one, other)

    x, residual = np.zeros_like(target), target.copy()
    direction = precondition(residual).copy()
    first = size = dot(residual, direction)
    tiny = float(np.finfo(np.float64).tiny)
    for _ in range(10 * len(target) + 100):
        share = size / (first + tiny)
        left = sqrt(abs(share if is_single else share.max()))
        if left <= tolerance:
            return x
        tick(max(0.0, log(left) / log(tolerance)))
        bent = times(direction)
        step = size / (dot(direction, bent) + tiny)
        x += step * direction
        residual -= step * bent
        preconditioned = precondition(residual)
        previous, size = size, dot(residual, preconditioned)
        direction *= size / (previous + tiny)
        direction += preconditioned
    raise ConvergenceError("The ratings did not settle. Try a larger penalty.")


class Curvature(Protocol):
    """A positive semi-definite matrix that need not be stored."""

    def times(self, columns: Floats) -> Floats: ...

    def diagonal(self) -> Floats: ...

    def noise(self, random: np.random.Generator, count: int) -> Floats:
        """Columns of zero mean that have this matrix as their covariance."""

    def dense(self) -> Floats | None:
        """The matrix as an array, or None if building it would take too long."""


class Squares(Curvature, Protocol):
    """The curvature of a weighted sum of squares: design' diag(weight) design."""

    @property
    def design(self) -> csr_array: ...

    @property
    def weight(self) -> Floats: ...

    def dense(self) -> Floats: ...


@dataclass(frozen=True, eq=False)
class Rows:
    """`Squares`, kept as its factors."""

    design: csr_array
    weight: Floats

    def times(self, columns: Floats) -> Floats:
        rows = self.design @ columns
        rows *= self.weight[:, None]
        return np.asarray(self.design.T @ rows)

    def diagonal(self) -> Floats:
        return np.asarray(with_values(self.design.T, self.design.data**2) @ self.weight)

    def noise(self, random: np.random.Generator, count: int) -> Floats:
        noise = signs(random, len(self.weight), count)
        noise *= np.sqrt(self.weight)[:, None]
        return np.asarray(self.design.T @ noise)

    def dense(self) -> Floats:
        design = self.design
        values = design.data * np.repeat(self.weight, np.diff(design.indptr))
        return np.asarray((design.T @ with_values(design, values)).toarray())


def signs(random: np.random.Generator, rows: int, columns: int) -> Floats:
    """Random ones and minus ones: noise of unit variance that is cheaper and steadier than a normal's."""
    bits = random.integers(2, size=(rows, columns), dtype=np.bool_)
    return (1 - 2 * bits.view(np.int8)).astype(np.float64)


@dataclass(frozen=True, eq=False)
class Precision:
    """The inverse covariance of a Gaussian posterior: the data's curvatures plus a diagonal prior.
    The players' ratings come first among its unknowns."""

    curvatures: Sequence[Curvature]
    prior: Floats

    def times(self, columns: Floats) -> Floats:
        total = self.prior[:, None] * columns
        for part in self.curvatures:
            total += part.times(columns)
        return total

    @cached_property
    def diagonal(self) -> Floats:
        return sum((part.diagonal() for part in self.curvatures), self.prior)

    @cached_property
    def covariance(self) -> Floats | None:
        """The inverse of this matrix, or None if it is too large to invert."""
        if len(self.prior) > INVERTED_SIZE:
            return None
        matrix = np.diag(self.prior)
        for part in self.curvatures:
            if (dense := part.dense()) is None:
                return None
            matrix += dense
        return np.asarray(np.linalg.inv(matrix), dtype=np.float64)

    def solve(self, target: Floats, tolerance: float = 1e-10, tick: Tick = no_tick) -> Floats:
        """The covariance times a vector, or times several columns."""
        scale = 1 / self.diagonal[:, None]
        columns = target.reshape(len(target), -1)
        solved = conjugate_gradients(self.times, columns, lambda left: scale * left, tolerance, tick)
        return solved.reshape(target.shape)

    def columns(self, unknowns: Ints, tick: Tick = no_tick) -> Floats:
        """Some columns of the covariance."""
        chosen = np.zeros((len(self.prior), len(unknowns)))
        chosen[unknowns, np.arange(len(unknowns))] = 1
        return self.solve(chosen, tick=tick)

    def covariance_times(self, columns: Floats, tick: Tick = no_tick) -> Floats:
        """`solve` to the accuracy that random draws need, by the inverse if the problem is small enough."""
        return self.solve(columns, 1e-4, tick) if self.covariance is None else self.covariance @ columns

    def noise(self, random: np.random.Generator, count: int) -> Floats:
        """Random columns whose mean is 0 and whose covariance is this matrix."""
        noise = np.sqrt(self.prior)[:, None] * random.standard_normal((len(self.prior), count))
        return sum((part.noise(random, count) for part in self.curvatures), noise)

    def errors(
        self, n_players: int, players: Ints, count: int, random: np.random.Generator, tick: Tick
    ) -> tuple[Floats, Floats]:
        """Draws of the error in these players' ratings, and in each effect; see `posterior_errors`."""
        unknowns = csr_array(eye_array(len(self.prior)))
        ratings, effects = unknowns[:n_players], unknowns[n_players:]
        return posterior_errors(self, ratings, effects, players, count, random, tick)

    def variances(self, group: Ints, tick: Tick = no_tick) -> Floats:
        """The posterior variance of each rating less the mean of its group."""
        n = len(group)
        tick(0)
        if (covariance := while_ticking(lambda: self.covariance, n, tick)) is not None:
            return np.maximum(centred(centred(covariance[:n, :n], group).T, group).diagonal(), 0)
        # With noise z of this precision, solve(z) is a draw from the posterior. The part of a rating that
        # its own z explains is known exactly, so only the remainder, usually small, is left to chance.
        kept = 1 - 1 / np.bincount(group)[group]
        slope = kept / self.diagonal[:n]
        random, remainder = np.random.default_rng(0), np.zeros(n)
        for done in range(0, _DRAWS, _DRAWS_AT_ONCE):
            noise = np.sqrt(self.prior)[:, None] * signs(random, len(self.prior), _DRAWS_AT_ONCE)
            for draw in range(_DRAWS_AT_ONCE):
                tick(done / _DRAWS)
                for part in self.curvatures:
                    noise[:, draw] += part.noise(random, 1)[:, 0]
            draws = self.solve(noise, 3e-3, stage(tick, done / _DRAWS, (done + _DRAWS_AT_ONCE) / _DRAWS))
            remainder += ((centred(draws[:n], group) - slope[:, None] * noise[:n]) ** 2).sum(axis=1)
        return np.asarray(kept * slope + remainder / _DRAWS)

    def intervals(self, rating: Floats, group: Ints, noise: float = 1.0, tick: Tick = no_tick) -> Intervals:
        """The ratings' 90% intervals, if their covariance is `noise` times the inverse of this matrix."""
        reach = Z90 * np.sqrt(noise * self.variances(group, tick))
        note = f"With this much data the ranges are approximate: they come from {_DRAWS} seeded draws."
        return Intervals(rating - reach, rating + reach, note if self.covariance is None else "")

    def leverage(self, rows: Squares) -> Floats:
        """How far each of these rows of the data pulls its own fitted value, from 0 to 1.
        On a large problem each rating is taken to be independent of the others."""
        design = rows.design
        if self.covariance is None:
            own = design.data**2 * np.repeat(rows.weight, np.diff(design.indptr))
            others = np.maximum(self.diagonal[design.indices] - own, self.prior[design.indices] + 1e-9)
            doubt = np.add.reduceat(own / others, design.indptr[:-1])
            return np.asarray(doubt / (1 + doubt))
        variance, length = np.zeros(design.shape[0]), np.diff(design.indptr)
        for size in np.flatnonzero(np.bincount(length)):
            chosen = np.flatnonzero(length == size)
            entries = design.indptr[chosen, None] + np.arange(size)
            columns, values = design.indices[entries], design.data[entries]
            for one in range(size):
                paired = self.covariance[columns[:, one, None], columns]
                variance[chosen] += values[:, one] * (paired * values).sum(axis=1)
        return np.asarray(np.minimum(rows.weight * variance, 1 - 1e-9))
