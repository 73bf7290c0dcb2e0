"""Singles merged into one row for each pair of players and each setting of the effects, such as the ground.

A long archive repeats its pairings, so this shortens every later step. The merged rows are the edges of a
graph, and their curvature is that graph's Laplacian. Working on the graph is about three times as quick as
multiplying by a matrix with a row for each edge.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
from scipy.sparse import csc_array, csr_array

from skilldesk.domain.games import Floats, Games, Ints
from skilldesk.rating.core.design import alternating, with_columns, with_values
from skilldesk.rating.core.effects import Columns, Layout
from skilldesk.rating.core.solve import Rows, Squares


@dataclass(frozen=True, eq=False)
class Pairings:
    """Arrays have an entry per merged row. The player with the lower index is the first side."""

    layout: Layout
    edges: csr_array
    """A player-by-player matrix with one stored entry for each row, in the rows' order."""
    transposed: csc_array
    effects: dict[int, Floats]
    """The columns of the effects that occur, by their places among the unknowns."""
    count: Floats
    net_wins: Floats
    """The first side's wins less its losses."""

    @classmethod
    def of(cls, games: Games, layout: Layout, columns: Columns, outcome: Floats) -> Self | None:
        """None unless every match is an unweighted singles, and every effect is -1, 0 or 1 in it."""
        effects = {layout.index(name): column for name, column in columns.items() if column.any()}
        n, bits = games.n_players, games.n_players.bit_length()
        key_bits = 2 * (bits + len(effects) + 1)
        if len(games.member) > 2 * len(games) or key_bits > 62 or games.givens.weight is not None:
            return None
        if not all(np.array_equal(column, np.sign(column)) for column in effects.values()):
            return None
        # Each match is packed into one integer, so that one sort brings equal rows together: the two
        # players, then two bits for each effect, and two for the outcome.
        one, other = games.member[::2], games.member[1::2]
        flip = 1 - 2 * (one > other).view(np.int8)
        key: Any = np.minimum(one, other, dtype=np.int32 if key_bits < 32 else np.int64)
        key <<= bits
        key |= np.maximum(one, other)
        for column in (*effects.values(), outcome):
            key <<= 2
            key |= column.astype(np.int8) * flip + 1
        key.sort()
        net = np.cumsum((key & 3) - 1, dtype=key.dtype)
        key >>= 2
        last = np.flatnonzero(np.r_[key[1:] != key[:-1], True])
        key, count = key.take(last), _steps(last, -1)
        for at in reversed(effects):
            effects[at] = (key & 3) - 1.0
            key >>= 2
        first_row = np.searchsorted(key, np.arange(n + 1, dtype=key.dtype) << bits).astype(np.int32)
        key &= (1 << bits) - 1
        edges = csr_array((count, key.astype(np.int32, copy=False), first_row), shape=(n, n))
        return cls(layout, edges, edges.T, effects, count, _steps(net.take(last), 0))

    @cached_property
    def design(self) -> csr_array:
        """Turns the unknowns into the first side's lead."""
        layout, edges, rows = self.layout, self.edges, len(self.count)
        first = np.arange(layout.n_skills, dtype=np.int32).repeat(np.diff(edges.indptr))
        row_start = np.arange(0, 2 * rows + 1, 2, dtype=np.int32)
        parts = alternating(rows), np.column_stack([first, edges.indices]).ravel(), row_start
        columns = (self.effects.get(at, np.zeros(rows)) for at in range(layout.n_skills, layout.size))
        return with_columns(csr_array(parts, shape=(rows, layout.n_skills)), *columns)

    def leads(self, unknowns: Floats) -> Floats:
        """`design @ unknowns`."""
        leads = unknowns[self.layout.skills].repeat(np.diff(self.edges.indptr))
        leads -= unknowns.take(self.edges.indices, mode="clip")
        for at, column in self.effects.items():
            leads += unknowns[at] * column
        return leads

    def totals(self, values: Floats) -> Floats:
        """`design.T @ values`."""
        totals = np.zeros(self.layout.size)
        totals[self.layout.skills] = np.subtract(*self.by_side(values))
        for at, column in self.effects.items():
            totals[at] = column @ values
        return totals

    def by_side(self, values: Floats) -> tuple[Floats, Floats]:
        """Each player's total of these values as the first side, and as the second."""
        ones = np.ones(self.layout.n_skills)
        return with_values(self.edges, values) @ ones, with_values(self.transposed, values) @ ones

    def curvature(self, weight: Floats, last: Floats | None = None) -> Squares:
        """`Rows(design, weight)`, with `last` as the design's last column if it is given."""
        rows = self if last is None else replace(self, effects=self.effects | {self.layout.size - 1: last})
        return _Laplacian(rows, weight, with_values(self.edges, weight), with_values(self.transposed, weight))


def _steps(totals: Ints, before: int) -> Floats:
    """What each of these running totals adds to the last."""
    steps = np.empty(len(totals))
    steps[0] = totals[0] - before
    np.subtract(totals[1:], totals[:-1], out=steps[1:])
    return steps


@dataclass(frozen=True, eq=False)
class _Laplacian:
    pairings: Pairings
    weight: Floats
    edges: csr_array
    transposed: csc_array

    @property
    def design(self) -> csr_array:
        return self.pairings.design

    @cached_property
    def _parts(self) -> tuple[Floats, Floats]:
        """Each player's total weight, and the curvature's columns for the effects."""
        pairings, layout = self.pairings, self.pairings.layout
        border = np.zeros((layout.size, len(layout.names)))
        for at, column in pairings.effects.items():
            border[:, at - layout.n_skills] = pairings.totals(self.weight * column)
        return np.add(*pairings.by_side(self.weight)), border

    def times(self, columns: Floats) -> Floats:
        degree, border = self._parts
        n = len(degree)
        players = degree[:, None] * columns[:n]
        players -= self.edges @ columns[:n]
        players -= self.transposed @ columns[:n]
        players += border[:n] @ columns[n:]
        return np.concatenate([players, border.T @ columns])

    def diagonal(self) -> Floats:
        degree, border = self._parts
        return np.concatenate([degree, border[len(degree) :].diagonal()])

    def noise(self, random: np.random.Generator, count: int) -> Floats:
        return Rows(self.design, self.weight).noise(random, count)

    def dense(self) -> Floats:
        (degree, border), met = self._parts, self.edges.toarray()
        return np.block([[np.diag(degree) - met - met.T, border[: len(degree)]], [border.T]])
