"""Results as grades of one hidden quantity: the first side's lead in skill, plus luck of unit variance.

A margin counts by its rank among the archive's margins, so no unit matters and no rout dominates. A win
without a margin is any grade above a draw.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from skilldesk.domain.games import Floats, Games
from skilldesk.rating.core.chances import draw_share
from skilldesk.rating.core.design import outcome_sign, usual_margins

LUCK = 1.75
"""Skills are fitted in units of one match's luck, which is worth about this much in log-odds."""

_FAR = 40.0
_WIDEST = 4.0
"""A cap on the grades' scale. Wider leads widen the grades, which widens the leads again, and if nearly
every match is drawn that would never settle."""
_LIKELY_SLIP = 3
"""A margin this many times the usual limit may be mistyped, so it counts as a win of any size."""
_MARGIN_STEPS = 64
_BLOCK = 16_384


@dataclass(frozen=True, eq=False)
class Grades:
    """Bounds are from the winner's view, in standard deviations of the hidden quantity over all matches."""

    outcome: Floats
    low: Floats
    high: Floats
    step_at: Floats
    step_by: Floats
    """The margin as a staircase: where it rises, and by how much. Empty if no margin is known."""
    counts: Floats | None = None
    """How much each match counts, unless all count 1."""

    @classmethod
    def of(cls, games: Games) -> Self:
        from scipy.special import ndtri

        outcome = outcome_sign(games)
        drawn = draw_share(outcome)
        known = ~np.isnan(games.margin) & (outcome != 0)
        if (widths := np.abs(games.margin[known])).any():
            known[known] = widths <= _LIKELY_SLIP * usual_margins(widths)[1]
        # A tennis match can be won with fewer games; that is the narrowest kind of win.
        sizes, grade, count = np.unique(
            np.maximum(games.margin * outcome, 0)[known], return_inverse=True, return_counts=True
        )
        below = np.append(0, np.cumsum(count)) / max(len(grade), 1)
        edges = np.minimum(ndtri(0.5 + (drawn + (1 - drawn) * below) / 2), _FAR)
        low, high = np.where(outcome == 0, -edges[0], edges[0]), np.where(outcome == 0, edges[0], _FAR)
        low[known], high[known] = edges[grade], edges[grade + 1]
        _, first, step = np.unique((below[:-1] * _MARGIN_STEPS).astype(int), True, True)
        heights = np.bincount(step, sizes * count) / np.bincount(step, count)
        return cls(outcome, low, high, edges[first], np.diff(heights, prepend=0), games.givens.weight)

    def observed(self, lead: Floats, doubt: Floats) -> tuple[Floats, Floats]:
        """Each result as a Gaussian observation of the lead and its precision, by expectation propagation,
        given the lead's mean and variance without that result."""
        scale, (value, weight) = min(spread(lead, doubt), _WIDEST), np.empty((2, len(lead)))
        for first in range(0, len(lead), _BLOCK):
            part = slice(first, first + _BLOCK)
            view, deviation = np.where(self.outcome[part] < 0, -1.0, 1.0), np.sqrt(1 + doubt[part])
            bounds = (
                (scale * bound[part] - view * lead[part]) / deviation for bound in (self.low, self.high)
            )
            shift, narrowing = _truncated(*bounds)
            value[part] = lead[part] + view * shift * deviation / narrowing
            weight[part] = narrowing / (1 + doubt[part] * (1 - narrowing))
        return value, weight if self.counts is None else weight * self.counts

    def margin(self, lead: Floats, doubt: Floats, scale: float) -> Floats:
        """The expected margin."""
        from scipy.special import ndtr

        deviation = np.sqrt(1 + doubt)
        total = np.full(len(lead), 0.0 if len(self.step_at) else np.nan)
        for edge, rise in zip(min(scale, _WIDEST) * self.step_at, self.step_by, strict=True):
            total += rise * (ndtr((lead - edge) / deviation) - ndtr((-lead - edge) / deviation))
        return total


def spread(lead: Floats, doubt: Floats) -> float:
    """The standard deviation of the hidden quantity over all matches."""
    return float(np.sqrt(1 + np.mean(lead**2 + doubt)))


def _truncated(low: Floats, high: Floats) -> tuple[Floats, Floats]:
    """The mean of a standard normal cut to these bounds, and the share of its variance that is lost."""
    from scipy.special import ndtr

    # Mirrored into the upper tail, where small chances keep their digits. An upset so far out that they would
    # underflow is slid inwards, which hardly changes its shape.
    near, far = np.maximum(np.maximum(low, -high), -8), np.maximum(-low, high)
    slid = np.maximum(near - 30, 0)
    near, far = near - slid, np.minimum(far - slid, 37)
    mass = np.sqrt(2 * np.pi) * (ndtr(-near) - ndtr(-far))
    at_near, at_far = np.exp(near**2 / -2) / mass, np.exp(far**2 / -2) / mass
    shift = at_near - at_far
    return np.copysign(shift + slid, low + high), np.clip(shift**2 - near * at_near + far * at_far, 1e-9, 1)
