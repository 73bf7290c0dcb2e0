"""Beliefs about every player's skill, by expectation propagation (Minka, 2001).

The Laplace approximation treats each opponent's skill as known, and so finds too small a spread when players
have few games. Here each match is judged against what the other matches say of its players (the cavity), and
the doubt that remains about them flattens its likelihood.
"""

from dataclasses import dataclass
from functools import cache, cached_property
from math import sqrt

import numpy as np
from numpy.polynomial import chebyshev
from scipy.sparse import csc_array, csr_array

from skilldesk.domain.errors import ConvergenceError
from skilldesk.domain.games import Floats, Games
from skilldesk.domain.progress import Tick, stage
from skilldesk.rating.core.design import side_matrix, with_columns, with_values
from skilldesk.rating.core.effects import (
    EXTRA_PLAYER,
    HOME_ADVANTAGE,
    Layout,
)
from skilldesk.rating.core.solve import Precision, Rows
from skilldesk.rating.spread.contests import Duels, Races, flattening

_EFFECTS = (HOME_ADVANTAGE, EXTRA_PLAYER)

_TOLERANCE, _PATIENCE = 3e-3, 25
"""After `_PATIENCE` rounds, which only results with no upsets need, the tolerance widens."""


@dataclass(frozen=True, eq=False)
class _Sides:
    """The sparse matrices that every round multiplies by, made once."""

    design: csr_array
    """A row per side and a column per unknown."""
    transposed: csc_array
    squares: csc_array
    """Of the entries of `transposed`."""
    matches: csr_array
    """A row per match, with 1 for each of its sides."""

    @cached_property
    def leads(self) -> tuple[csr_array, csc_array]:
        """If every match has two sides: a row per match for the first side's lead, and the transpose."""
        design = self.design
        signed = np.where(np.arange(design.shape[0]) % 2, -1, 1).repeat(np.diff(design.indptr))
        parts = design.data * signed, design.indices, design.indptr[::2].copy()
        leads = csr_array(parts, shape=(design.shape[0] // 2, design.shape[1]))
        return leads, leads.T

    @classmethod
    def of(cls, games: Games) -> "_Sides":
        design = with_columns(
            side_matrix(games), *(effect.amount(games).astype(np.float64) for effect in _EFFECTS)
        )
        transposed, count = design.T, len(games.place)
        matches = csr_array((np.ones(count), np.arange(count), games.side_start))
        return cls(design, transposed, with_values(transposed, design.data**2), matches)


@dataclass(frozen=True, eq=False)
class _Gaps:
    """The curvature of each side's gap from the weighted mean strength of its match."""

    games: Games
    sides: _Sides
    weight: Floats
    means: csr_array

    def pulls(self, columns: Floats) -> Floats:
        gaps: Floats = self.sides.design @ columns
        gaps -= (self.means @ gaps).take(self.games.side_match, axis=0)
        gaps *= self.weight[:, None]
        return gaps

    def times(self, columns: Floats) -> Floats:
        return np.asarray(self.sides.transposed @ self.pulls(columns))

    def diagonal(self) -> Floats:
        return np.asarray(self.sides.squares @ (self.weight * (1 - self.means.data)))

    def noise(self, random: np.random.Generator, count: int) -> Floats:
        raise NotImplementedError

    def dense(self) -> Floats:
        return (
            Rows(self.sides.design, self.weight).dense()
            - Rows(self.means @ self.sides.design, self.sides.matches @ self.weight).dense()
        )


@dataclass(frozen=True, eq=False)
class _Leads(Rows):
    """`_Gaps` in half the steps, where every match has two sides and each gap is half of the lead."""

    sides: _Sides

    def pulls(self, columns: Floats) -> Floats:
        pulls: Floats = (self.weight[:, None] * (self.design @ columns)).repeat(2, axis=0)
        pulls[1::2] *= -1
        return pulls

    def times(self, columns: Floats) -> Floats:
        return np.asarray(self.sides.leads[1] @ (self.weight[:, None] * (self.design @ columns)))

    def diagonal(self) -> Floats:
        return np.asarray(self.sides.squares @ self.weight.repeat(2))


class SkillBeliefs:
    """A normal belief about each log-skill. Set a prior with `assume` or `adopt`, then call `settle`, which
    starts from the beliefs that it last reached."""

    def __init__(self, games: Games) -> None:
        two = games.side_count == 2
        games = self.games = games if two.all() else games.take(np.argsort(~two, kind="stable"))
        duels = np.arange(len(games)) < two.sum()
        sides, members = 2 * two.sum(), games.member_start[2 * two.sum()]
        self._contests = [
            (kind(games.take(chosen)), slice(*its_sides), slice(*its_members))
            for kind, chosen, its_sides, its_members in (
                (Duels, duels, (0, sides), (0, members)),
                (Races, ~duels, (sides, None), (members, None)),
            )
            if chosen.any()
        ]
        self.layout = Layout(games.n_players, tuple(effect.name for effect in _EFFECTS))
        self._sides = _Sides.of(games)
        self._unknowns = np.zeros(self.layout.size)
        self._prior, self._pull = np.ones(self.layout.size), np.zeros(self.layout.size)
        """The prior's precision, and that times its mean."""
        self._flatten = 0.0
        self._slope = np.zeros(len(games.place))
        self._told = np.full(len(games.member), 0.1)
        """Per appearance, the precision that the match adds to the player."""

    @property
    def skill(self) -> Floats:
        return self._unknowns[self.layout.skills]

    @property
    def effects(self) -> dict[str, float]:
        return self.layout.named(self._unknowns)

    @property
    def information(self) -> Floats:
        """Per player, the precision that their matches give."""
        return np.asarray(np.bincount(self.games.member, self._told), dtype=np.float64)

    def assume(self, variance: float) -> None:
        """Give every player a normal prior of mean 0 and this variance."""
        self._prior[self.layout.skills], self._pull[:] = 1 / variance, 0
        self._flatten = flattening(variance * len(self.games.member) / len(self.games.place))

    def adopt(self, mean: Floats, variance: Floats, finest: float, widest: float) -> None:
        """Give each player the normal prior under which their posterior has this mean and variance, which
        lets a population that is not normal be fitted. `finest` is the square of the step of the grid that
        they came from; a player known more precisely keeps their prior. `widest` caps a prior's variance."""
        information, prior, pull = (
            self.information,
            self._prior[self.layout.skills],
            self._pull[self.layout.skills],
        )
        evidence = (prior + information) * self.skill - pull
        vague = information * finest < 1
        prior[vague] = np.maximum(1 / (variance + finest / 12) - information, 1 / widest)[vague]
        pull[vague] = ((prior + information) * mean - evidence)[vague]

    def settle(self, tick: Tick) -> Precision:
        """Update the beliefs until they stop moving, and return the posterior's precision."""
        pace, (last, taken) = 1.0, np.zeros((2, len(self._unknowns)))
        for rounds in range(500):
            watch = stage(tick, 1 - 0.8**rounds, 1 - 0.8 ** (rounds + 1))
            watch(0)
            gaps = self._update_messages(pace)
            precision = Precision([gaps], self._prior.copy())
            gradient = self._sides.transposed @ self._slope + self._pull - self._prior * self._unknowns
            step = precision.solve(gradient, 0.1, watch)
            along, length, last_length = float(step @ last), _length(step), _length(last)
            repeated = along / (last_length**2 + 1e-300)
            pace = max(pace * 0.6, 0.1) if repeated < -0.5 else min(pace * 1.1, 1.0)
            # With few upsets, skills move apart in many small steps. Steps in one direction gain momentum.
            creeping = rounds > 3 and along > 0.8 * length * last_length
            taken, last = pace * step + 0.8 * creeping * taken, step
            taken /= max(1, np.abs(taken).max() / 2)
            self._unknowns += taken
            self._slope -= gaps.pulls(taken[:, None])[:, 0]
            to_go = max(length / (1 - min(max(repeated, 0), 0.9)), _length(taken))
            allowed = _TOLERANCE * max(1, rounds / _PATIENCE) * (_length(self._unknowns) + 1e-5)
            if rounds > 1 and to_go <= allowed:
                return precision
        raise ConvergenceError("The spread of skills did not settle.")

    def doubts(self) -> tuple[Floats, Floats]:
        """The variance that the other matches leave, per appearance and per side."""
        own = 1 / ((self._prior[self.layout.skills] + self.information)[self.games.member] - self._told)
        if len(own) == len(self.games.place):
            return own, own
        return own, np.bincount(self.games.member_side, own).astype(np.float64)

    def _update_messages(self, pace: float) -> _Gaps | _Leads:
        """Update what each match tells its players."""
        games, (own, doubt) = self.games, self.doubts()
        strength, bend = self._sides.design @ self._unknowns, np.empty(len(doubt))
        for contest, sides, _ in self._contests:
            self._slope[sides], bend[sides] = contest.derivatives(
                strength[sides], doubt[sides], self._slope[sides], self._flatten
            )
        self._told += pace * (_without_doubt(bend[games.member_side], own) - self._told)
        if len(doubt) == 2 * len(games):
            return _Leads(
                self._sides.leads[0], _without_doubt(bend[::2], doubt[::2] + doubt[1::2]), self._sides
            )
        rivals = np.repeat(games.side_count - 1.0, games.side_count)
        weight = _without_doubt(bend, doubt + (self._totals(doubt) - doubt) / rivals**2) + 1e-300
        share = weight / self._totals(weight)
        # Measuring from the match's mean takes each side's own share off its curvature.
        weight /= 1 - self._totals(share**2)
        self._slope -= share * self._totals(self._slope)
        return _Gaps(games, self._sides, weight, with_values(self._sides.matches, share))

    def _totals(self, values: Floats) -> Floats:
        """Per side, the total over its match."""
        return np.asarray(np.bincount(self.games.side_match, values)[self.games.side_match], dtype=np.float64)

    def likelihoods(self, grid: Floats, tick: Tick) -> Floats:
        """A row per player: how well each point of an even grid about 0 explains their results, up to 1."""
        games, (own, doubt) = self.games, self.doubts()
        strength, side = self._sides.design @ self._unknowns, games.member_side
        rest = (strength - doubt * self._slope)[side] - (self.skill[games.member] - own * self._slope[side])
        # A log-likelihood is so smooth that a few Chebyshev points give it on the whole grid.
        nodes, onto_grid = _interpolation(min(int(4 * grid[-1]) + 6, len(grid)), len(grid))
        table = np.zeros((len(nodes), games.n_players))
        for contest, sides, members in self._contests:
            curve = contest.curve(
                strength[sides], doubt[sides], self._slope[sides], self._flatten, own[members]
            )
            for point, skill in enumerate(nodes * grid[-1]):
                tick(point / len(nodes))
                table[point] += np.bincount(
                    games.member[members], curve(rest[members] + skill), games.n_players
                )
        table = onto_grid @ table
        return np.asarray(np.exp(table - table.max(axis=0)).T)


@cache
def _interpolation(count: int, points: int) -> tuple[Floats, Floats]:
    """Chebyshev nodes, and the matrix that turns values there into those at even points from -1 to 1."""
    nodes = chebyshev.chebpts1(count)
    at_nodes, on_grid = (chebyshev.chebvander(x, count - 1) for x in (nodes, np.linspace(-1, 1, points)))
    return nodes, on_grid @ np.linalg.inv(at_nodes)


def _without_doubt(bend: Floats, doubt: Floats) -> Floats:
    """The precision that a match adds, from the curvature that it shows once this `doubt` is averaged out."""
    return np.asarray(bend / np.maximum(1 - bend * doubt, 0.05))


def _length(vector: Floats) -> float:
    return sqrt(vector @ vector)
