"""The likelihood of two-sided matches, after Davidson (1970).

Win, draw and loss have odds exp(lead / 2) : exp(draw) : exp(-lead / 2). The unknowns are each player's
log-skill, then the named effects, of which the last is `draw`, the logarithm of the draw odds.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from scipy.sparse import csc_array, csr_array

from skilldesk.domain.games import Floats, Games
from skilldesk.rating.core.chances import davidson_chances
from skilldesk.rating.core.design import design_matrix, outcome_sign, padded, with_columns, with_values
from skilldesk.rating.core.effects import DRAW_ODDS, Columns, Layout
from skilldesk.rating.core.pairings import Pairings
from skilldesk.rating.core.solve import Rows, Squares

_USUAL_CURVATURE = 0.18
"""The information that a typical match gives about its lead: p(1 - p), which is 0.25 in an even match."""


def damping(variance: Floats) -> Floats:
    """How far doubt about a lead draws the odds towards even (MacKay, 1992)."""
    return np.asarray(1 / np.sqrt(1 + np.pi / 8 * variance))


@dataclass(frozen=True, eq=False)
class _LineUps:
    """A row for each match, where they cannot be merged. It has the methods of `Pairings`."""

    design: csr_array
    """If there are draws, each row ends in a stored zero in the draw odds' column, for `curvature`."""
    count: Floats
    net_wins: Floats

    @classmethod
    def of(cls, games: Games, effects: Columns, outcome: Floats, average: bool) -> "_LineUps":
        has_draws = not outcome.all()
        design = with_columns(
            design_matrix(games, average), *effects.values(), np.full(len(games), float(has_draws))
        )
        if has_draws:
            design.data[design.indptr[1:] - 1] = 0
        return cls(design, games.weight, games.weight * outcome)

    @cached_property
    def _transposed(self) -> csc_array:
        return self.design.T

    def leads(self, unknowns: Floats) -> Floats:
        return np.asarray(self.design @ unknowns)

    def totals(self, values: Floats) -> Floats:
        return np.asarray(self._transposed @ values)

    def curvature(self, weight: Floats, last: Floats | None = None) -> Squares:
        if last is None:
            return Rows(self.design, weight)
        values = self.design.data.copy()
        values[self.design.indptr[1:] - 1] = last
        return Rows(with_values(self.design, values), weight)


@dataclass(frozen=True, eq=False)
class Pairs:
    """Two-sided matches as rows. One row may stand for many matches between the same two players."""

    layout: Layout
    rows: Pairings | _LineUps
    draws: float
    damped: Floats | None = None
    """Per row, the factor by which `blurred` shrinks the lead."""

    @classmethod
    def of(cls, games: Games, effects: Columns, average: bool, merge: bool = True) -> "Pairs":
        layout, outcome = Layout(games.n_players, (*effects, DRAW_ODDS)), outcome_sign(games)
        draws = 0.0 if outcome.all() else float(games.weight @ (outcome == 0))
        merged = Pairings.of(games, layout, effects, outcome) if merge else None
        return cls(layout, merged or _LineUps.of(games, effects, outcome, average), draws)

    def blurred(self, penalty: float) -> "Pairs":
        """The likelihood averaged over the doubt that this penalty and the schedule leave in each lead."""
        squares, information = self._information
        return replace(self, damped=damping(squares @ padded(1 / (information + penalty), self.layout.size)))

    @cached_property
    def _information(self) -> tuple[csr_array, Floats]:
        squares = with_values(self.rows.design, self.rows.design.data**2)
        return squares, _USUAL_CURVATURE * (squares.T @ self.rows.count)[self.layout.skills]

    def chances(self, unknowns: Floats) -> tuple[Floats, Floats, Floats]:
        return davidson_chances(self.rows.leads(unknowns), self.draw_odds(unknowns))

    def draw_odds(self, unknowns: Floats) -> float:
        return float(np.exp(min(unknowns[self.layout.index(DRAW_ODDS)], 300))) if self.draws else 0.0

    def at(self, unknowns: Floats) -> tuple[float, Floats, Squares, float]:
        """The log-likelihood, its gradient, its curvature, and extra curvature for the draw odds alone."""
        rows = self.rows
        half = rows.leads(unknowns / 2)
        value = rows.net_wins @ half + self.draws * unknowns[self.layout.index(DRAW_ODDS)]
        odds: Any = self.draw_odds(unknowns)
        repeats = rows.count
        if self.damped is not None:
            half *= self.damped
            odds, repeats = odds and np.exp(np.log(odds) * self.damped), repeats / self.damped
        # In place, since fresh arrays would add a tenth to a large fit.
        up = np.exp(half.clip(-300, 300, out=half), out=half)
        spare = 1 / up
        total = up + spare
        if self.draws:
            total += odds
        edge = np.subtract(up, spare, out=up)
        edge /= total
        value -= repeats @ np.log(total, out=spare)
        surprise = np.subtract(rows.net_wins, np.multiply(rows.count, edge, out=spare), out=spare)
        gradient = rows.totals(surprise) / 2
        each = np.divide(rows.count, total, out=spare)
        if self.draws:
            gradient[self.layout.index(DRAW_ODDS)] = self.draws - (odds * each).sum()
        if self.damped is not None:
            each *= self.damped
        if not self.draws:
            return float(value), gradient, rows.curvature(np.divide(each, total, out=each)), 0.0
        return float(value), gradient, *self._with_draws(each, odds, total, edge)

    def _with_draws(self, each: Floats, odds: Any, total: Floats, edge: Floats) -> tuple[Squares, float]:
        """Each row's two-by-two curvature in lead and draw odds, as a square plus a remainder."""
        drawn = odds * each
        weight = each * (1 + odds * (total - odds) / 4) / total
        tilt = -drawn * edge / 2 / weight
        return self.rows.curvature(weight, tilt), max(
            float(drawn @ (1 - odds / total) - weight @ tilt**2), 0.0
        )
