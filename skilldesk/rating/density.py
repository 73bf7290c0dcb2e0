"""A kernel density of skills, and its negative-entropy score.

From Jadbabaie, Makur and Shah, "Estimation of Skill Distributions" (arXiv 2006.08189).
"""

from dataclasses import dataclass
from functools import cache
from math import factorial, log

import numpy as np
from numpy.polynomial import Legendre, Polynomial

from skilldesk.domain.errors import InputError
from skilldesk.domain.games import Floats

MAX_ORDER = 10


@dataclass(frozen=True, slots=True)
class Theorem:
    """The theorem's bandwidth, for skills from `delta` to 1 whose density has smoothness `eta`."""

    gamma: float = 0.3
    eta: float = 1.0
    delta: float | None = None
    """None takes the lowest estimated skill."""

    def __post_init__(self) -> None:
        if not (0 < self.gamma < np.inf and 0 < self.eta < np.inf):
            raise InputError("The theorem's gamma and eta must be above 0.", field="bandwidth")
        if self.delta is not None and not 0 < self.delta <= 1:
            raise InputError("The theorem's delta must be above 0 and at most 1.", field="bandwidth")

    def width(self, skills: Floats, games_a_pair: float) -> float:
        """`games_a_pair` is pk: the average over all pairs, whether they met or not."""
        power = 1 / (2 * self.eta + 2)
        noise = (self.delta or float(skills.min())) ** (-2 * power) * games_a_pair**-power
        return float(self.gamma * max(1, noise) * (log(len(skills)) / len(skills)) ** power)


@dataclass(frozen=True, slots=True)
class Kernel:
    """How skills are smoothed into a density."""

    bandwidth: float | Theorem | None = None
    """None is 0.3 n^(-1/4) for n players."""
    order: int | None = None
    """The order of a Legendre kernel, or None for Epanechnikov's kernel."""

    def __post_init__(self) -> None:
        if isinstance(self.bandwidth, int | float) and not 1e-4 <= self.bandwidth <= 10:
            raise InputError("The bandwidth must be from 0.0001 to 10.", field="bandwidth")
        if self.order is not None and not 0 <= self.order <= MAX_ORDER:
            raise InputError(f"The order of the kernel must be from 0 to {MAX_ORDER}.", field="order")

    def width(self, skills: Floats, games_a_pair: float) -> float:
        if isinstance(self.bandwidth, Theorem):
            return self.bandwidth.width(skills, games_a_pair)
        return self.bandwidth or float(0.3 * len(skills) ** -0.25)


def density(skills: Floats, at: Floats, width: float | Floats, order: int | None = None) -> Floats:
    """The kernel estimate at each point, cut off at 0. Several samples may be given, a row each, with their
    own rows of `at` and a column of widths.

    The kernel is a polynomial, so a sum over neighbours follows from running sums of their powers. Taking the
    powers within cells as wide as the kernel keeps those sums small and exact.
    """
    points, at, taylor = np.sort(skills) / width, at / width, _taylor(order)
    is_at_players = order is None and np.array_equal(points, at)
    # The samples are laid along one line, whole cells apart, so that one search serves them all.
    reach = 2 * np.ceil(max(np.abs(points).max(), np.abs(at).max()) + 2)
    offset = reach * np.arange(points.size // points.shape[-1]).reshape(*points.shape[:-1], 1)
    line, on_line = (points + offset).ravel(), (at + offset).ravel()
    within = line - (2 * np.floor(line / 2) + 1)
    running, power = np.zeros((len(taylor), len(line) + 1)), within
    running[0] = np.arange(len(line) + 1)
    for row in running[1:]:
        np.cumsum(power, out=row[1:])
        power = power * within
    # The kernel around each point covers the end of one cell and the start of the next.
    edge = 2 * np.floor((on_line + 1) / 2)
    cell_start = np.searchsorted(line, np.arange(edge.min(), edge.max() + 1, 2))
    first = np.searchsorted(line, on_line - 1)
    # Among the players themselves, one reaches up to another if the other reaches down to the one. That also
    # takes in any at the very edge, where only Epanechnikov's kernel is 0.
    last = (
        np.bincount(first, minlength=len(line)).cumsum()
        if is_at_players
        else np.searchsorted(line, on_line + 1)
    )
    bounds = first, cell_start[((edge - edge.min()) / 2).astype(np.intp)], last
    sums = [running.take(bound, axis=1) for bound in bounds]
    total = np.zeros(len(on_line))
    for middle, covered in ((edge - 1, sums[1] - sums[0]), (edge + 1, sums[2] - sums[1])):
        total += np.einsum("ij,ij->j", taylor.T @ _powers(middle - on_line, len(taylor)), covered)
    return np.asarray(np.maximum(total.reshape(at.shape) / (points.shape[-1] * width), 0))


def _powers(values: Floats, count: int) -> Floats:
    """A row for each power from 0."""
    powers = np.empty((count, len(values)))
    powers[0] = 1
    for power in range(1, count):
        np.multiply(powers[power - 1], values, out=powers[power])
    return powers


def negative_entropy(skills: Floats, width: float | Floats, order: int | None = None) -> Floats:
    """The mean log density at the players, for each sample as in `density`. Where it was cut off at 0, a
    player's own kernel stands in."""
    skills = np.sort(skills)
    heights = density(skills, skills, width, order)
    own = _taylor(order)[0, 0] / (skills.shape[-1] * width)
    return np.asarray(np.log(np.where(heights > 0, heights, own)).mean(axis=-1))


def wasserstein(sample: Floats, points: Floats, weights: Floats | None = None) -> float:
    """How far, on average, the weight on `points` must move to match the sample."""
    mass = np.ones(len(points)) if weights is None else weights
    places = np.concatenate([sample, points])
    order = np.argsort(places)
    surplus = np.cumsum(np.concatenate([np.full(len(sample), 1 / len(sample)), -mass / mass.sum()])[order])
    return float(np.abs(surplus[:-1]) @ np.diff(places[order]))


@cache
def _taylor(order: int | None) -> Floats:
    """The kernel K(a + b) as coefficients of a^row b^column."""
    if order is None:
        kernel = Polynomial([0.75, 0, -0.75])
    else:
        at_zero = np.polynomial.legendre.legvander(0, order)[0]
        kernel = Legendre(at_zero * (np.arange(order + 1) + 0.5)).convert(kind=Polynomial)
    size = len(kernel)
    columns = [kernel.deriv(power).coef.astype(np.float64) / factorial(power) for power in range(size)]
    return np.column_stack([np.pad(column, (0, size - len(column))) for column in columns])
