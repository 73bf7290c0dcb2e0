"""Skill on two time scales: the level and slow form of `smoother`, plus a streak that fades within months.

The two walks are solved together. Interleaved node by node, their precision is a band of width two.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

import numpy as np

from skilldesk.domain.games import Floats, Ints
from skilldesk.rating.through_time.smoother import Prior, Smoother, Timelines, Tridiagonal, Walk


@dataclass(frozen=True)
class StreakyPrior(Prior):
    streak: float = 0.15
    """Standard deviation of the streak."""
    streak_memory: float = 0.25
    """Years over which it fades."""

    USUAL: ClassVar[tuple[float, ...]] = (*Prior.USUAL, streak, streak_memory)
    LOG_DOUBT: ClassVar[tuple[float, ...]] = (*Prior.LOG_DOUBT, 0.5, 0.5)
    LEAST_MEMORY: ClassVar[float] = 0.1

    @property
    def newcomer_variance(self) -> float:
        return super().newcomer_variance + self.streak**2

    def smoother(self, timelines: Timelines, precision: Floats) -> Smoother:
        return StreakySmoother(timelines, self, precision)


class StreakySmoother(Smoother):
    """Here the walk of `Smoother` is the sum of form and streak. It makes no random draws."""

    prior: StreakyPrior

    def _factorise(self) -> None:
        prior = self.prior
        self._streak = Walk(self.timelines, prior.streak_memory, prior.streak**2, prior.streak**2)
        self._cholesky = _banded_cholesky(*self._bands())
        # With a unit diagonal the two sweeps of a solve need no division, which is a third of their time.
        self._unit, self._pivots = self._cholesky.copy(order="F"), self._cholesky[0] ** 2
        for row in self._unit[1:]:
            row /= self._cholesky[0]

    def _bands(self) -> tuple[Floats, Floats, Floats, Floats, Floats]:
        form, streak, seen = self._form, self._streak, self.precision
        return form.diagonal + seen, streak.diagonal + seen, seen, form.off, streak.off

    def _narrowing(self) -> Floats:
        return np.asarray(self._form.step * self._streak.step / (self._pivots[::2] * self._pivots[1::2]))

    def _solve_both(self, evidence: Floats) -> tuple[Floats, Floats]:
        from scipy.linalg import blas

        both = blas.dtbsv(2, self._unit, np.repeat(evidence, 2), lower=1, diag=1, overwrite_x=1)
        both = blas.dtbsv(2, self._unit, both / self._pivots, lower=1, trans=1, diag=1, overwrite_x=1)
        return both[::2], both[1::2]

    def _solve_walk(self, evidence: Floats) -> Floats:
        return np.asarray(np.add(*self._solve_both(evidence)))

    @cached_property
    def _covariance(self) -> tuple[Floats, Floats, Floats]:
        """At each node, if the level were known: the variances of form and streak, and their covariance."""
        form, streak, both, form_off, streak_off = self._bands()
        backward = _banded_cholesky(form[::-1], streak[::-1], both[::-1], form_off[::-1], streak_off[::-1])
        form, streak, both = (
            before + after[::-1] - own
            for before, after, own in zip(
                _pivot_blocks(self._cholesky), _pivot_blocks(backward), (form, streak, both), strict=True
            )
        )
        determinant = form * streak - both**2
        return streak / determinant, form / determinant, -both / determinant

    @cached_property
    def walk_variance(self) -> Floats:
        form, streak, both = self._covariance
        return form + streak + 2 * both

    def later(self, evidence: Floats, players: Ints, years: Floats) -> Floats:
        level, last = self.level(evidence), self.timelines.last[players]
        form, streak = self._solve_both(evidence - self.precision * level[self.timelines.player])
        return level[players] + self._form.kept(years) * form[last] + self._streak.kept(years) * streak[last]

    def later_variance(self, players: Ints, years: Floats) -> Floats:
        last, slow, fast = self.timelines.last[players], self._form.kept(years), self._streak.kept(years)
        form, streak, both = (part[last] for part in self._covariance)
        as_form, as_streak = (part[last] for part in self._solve_both(self.precision))
        return np.asarray(
            slow**2 * form
            + fast**2 * streak
            + 2 * slow * fast * both
            + (1 - slow * as_form - fast * as_streak) ** 2 * self.level_variance[players]
            + (1 - slow**2) * self.prior.form_variance
            + (1 - fast**2) * self.prior.streak**2
        )

    def _walk_spread(self, values: Floats) -> Floats:
        return self._form.spread(values) + self._streak.spread(values)

    def _walk_pull(self, skill: Floats) -> Floats:
        """For precisions A and B, the sum of the two walks has the precision A (A + B)⁻¹ B."""
        return self._form.pull(self._joint.solve(self._streak.pull(skill)))

    @cached_property
    def _joint(self) -> Tridiagonal:
        return Tridiagonal(self._form.diagonal + self._streak.diagonal, self._form.off + self._streak.off)


def _banded_cholesky(
    form: Floats, streak: Floats, both: Floats, form_off: Floats, streak_off: Floats
) -> Floats:
    from scipy.linalg import lapack

    band = np.zeros((3, 2 * len(form)), order="F")
    band[0, ::2], band[0, 1::2], band[1, ::2] = form, streak, both
    band[2, :-2:2], band[2, 1:-2:2] = form_off, streak_off
    return np.asarray(lapack.dpbtrf(band, lower=1, overwrite_ab=1)[0])


def _pivot_blocks(cholesky: Floats) -> tuple[Floats, Floats, Floats]:
    """Each node's two-by-two precision once the nodes before it are eliminated."""
    first, second, between = cholesky[0, ::2], cholesky[0, 1::2], cholesky[1, ::2]
    return first**2, second**2 + between**2, first * between
