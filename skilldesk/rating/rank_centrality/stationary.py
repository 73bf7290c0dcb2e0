"""The stationary distribution of a Markov chain, accurate for its least likely states too.

Plain iteration settles a well-mixed chain in a few dozen steps. On a ladder it would need millions, and
probabilities span so many orders of magnitude that a linear solver loses them. There, thinly linked states
are censored out without any subtraction (Grassmann, Taksar and Heyman, 1985), and a solver gets what is left.
"""

from dataclasses import dataclass

import numpy as np
from scipy import sparse
from scipy.sparse import csgraph, linalg

from skilldesk.domain.errors import ConvergenceError
from skilldesk.domain.games import Bools, Floats, Ints
from skilldesk.domain.progress import Tick, stage
from skilldesk.rating.core.design import with_values


@dataclass(frozen=True, eq=False)
class TwoWay:
    """Rates along links and back again. Only the rates are new in each replay, so no matrix is rebuilt."""

    along: sparse.coo_array | sparse.csr_array
    back: sparse.coo_array | sparse.csc_array
    """Has the entries of `along`, transposed and in the same order."""

    @property
    def T(self) -> "TwoWay":
        return TwoWay(with_values(self.along, self.back.data), with_values(self.back, self.along.data))

    def __matmul__(self, weight: Floats) -> Floats:
        return np.asarray(self.along @ weight + self.back @ weight)


Rates = sparse.coo_array | TwoWay | Floats
"""The rate from the row's state to the column's, with nothing on the diagonal."""

_STAY = 0.1  # Without a chance of staying put, the walk between two teams would swing for ever.
_TINY = 1e-150
_MOST_LINKS = 48
_MOST_FACTOR_WORK = 1e10


def as_matrix(rates: Rates) -> sparse.csr_array:
    return sparse.csr_array(rates.along + rates.back if isinstance(rates, TwoWay) else rates)


def settle(
    rates: Rates, start: Floats, tolerance: float, tick: Tick, uniform: float = 0.0, patience: int = 10_000
) -> Floats | None:
    """Iterate until no weight moves by more than `tolerance` of itself. None once that looks like taking
    more than `patience` steps. `uniform` is added to the rate between every two states.

    With a column of `start` for each of several chains, the states of `rates` are those of `start.ravel()`.
    Each chain stops where it would alone."""
    arrivals, shape = rates.T, start.shape
    leaving = (rates @ np.ones(start.size)).reshape(shape) + uniform * (len(start) - 1)
    weight, pace, earlier = start.copy(), np.full(shape[1:], 1 - _STAY), np.inf
    for step in range(1, patience + 1):
        moved = (arrivals @ weight.ravel()).reshape(shape)
        if uniform:
            moved += uniform * (weight.sum(axis=0) - weight)
        moved /= leaving
        moved -= weight
        changes = np.abs(moved / weight).max(axis=0)
        moved *= pace
        weight += moved
        pace *= ~(changes < tolerance)
        if not pace.any():
            return weight
        change = changes.max()
        tick(max(0.0, np.log(change) / np.log(tolerance)))
        if step % 20 == 0:
            if min(change / earlier, 1) ** ((patience - step) / 20) * change > tolerance and change < earlier:
                return None
            earlier = change
    return None


def log_stationary(rates: Rates, group: Ints, start: Floats, tolerance: float, tick: Tick) -> Floats:
    """Log weights, up to a constant in each `group` of states that reach one another."""
    weight = settle(rates, start, tolerance, stage(tick, 0, 0.2), patience=300)
    # States of tiny weight pass so little between the rest that iteration can stop before they balance.
    if weight is not None and weight.min() > 1e-7 * weight.max():
        return np.log(weight)
    core, states, rounds = _censor(as_matrix(rates), stage(tick, 0.2, 0.6))
    logs = np.zeros(len(group))
    if core.nnz:
        logs[states] = np.log(_solve(core, group[states], tolerance, stage(tick, 0.6, 1)))
    for removed, kept, arrivals in reversed(rounds):
        terms = logs[kept[arrivals.indices]] + np.log(arrivals.data)
        logs[removed] = np.logaddexp.reduceat(terms, arrivals.indptr[:-1])
    return logs


def _censor(
    rates: sparse.csr_array, tick: Tick
) -> tuple[sparse.csr_array, Ints, list[tuple[Ints, Ints, sparse.csr_array]]]:
    """The chain watched only on a core of states, those states, and how to put the others back."""
    rng = np.random.default_rng(0)
    size, budget = rates.shape[0], 2 * rates.nnz + 10_000
    states = np.arange(size)
    rounds: list[tuple[Ints, Ints, sparse.csr_array]] = []
    while 0 < rates.nnz <= budget:
        tick(1 - len(states) / size)
        out = _thin_and_apart(rates, rng)
        if out.sum() <= 0.005 * np.count_nonzero(np.diff(rates.indptr)):
            break
        exits, stays = rates[out][:, ~out], rates[~out]
        entries = _in_range(stays[:, out] @ sparse.diags_array(1 / exits.sum(axis=1)))
        rounds.append((states[out], states[~out], sparse.csr_array(entries.T)))
        rates = stays[:, ~out] + entries @ exits
        rates, states = _in_range(rates - sparse.diags_array(rates.diagonal())), states[~out]
    return rates, states, rounds


def _in_range(rates: sparse.csr_array) -> sparse.csr_array:
    """Clip the rates in place, so that the product of two neither underflows nor overflows."""
    rates.data = np.clip(rates.data, _TINY, 1 / _TINY)
    return rates


def _thin_and_apart(rates: sparse.csr_array, rng: np.random.Generator) -> Bools:
    """A mask of states that can be censored together: each has few links, and no two are linked."""
    links = np.diff(rates.indptr)
    turn = np.where((links > 0) & (links <= _MOST_LINKS), links * (1 + rng.random(len(links))), np.inf)
    source = np.repeat(np.arange(len(links)), links)
    chosen: Bools = np.isfinite(turn)
    chosen[np.where(turn[source] > turn[rates.indices], source, rates.indices)] = False
    return chosen


def _solve(rates: sparse.csr_array, group: Ints, tolerance: float, tick: Tick) -> Floats:
    """Weights from the balance equations, with one state of each group pinned to 1."""
    leaving = rates.sum(axis=1)
    by_pull = np.lexsort((leaving / np.maximum(rates.sum(axis=0), _TINY), group))
    pinned = np.zeros(len(group), dtype=np.bool_)
    pinned[by_pull[np.unique(group[by_pull], return_index=True)[1]]] = True
    spread = sparse.diags_array(np.where(pinned, 0, 1 / np.maximum(leaving, _TINY))) @ rates.T
    system = sparse.csr_array(sparse.eye_array(len(group)) - spread)
    order = csgraph.reverse_cuthill_mckee(system)
    banded = system[order][:, order]
    width = np.arange(len(group)) - np.minimum.reduceat(banded.indices, banded.indptr[:-1])
    weight = np.empty(len(group))
    if np.square(width, dtype=np.float64).sum() < _MOST_FACTOR_WORK:
        factors = linalg.splu(banded.tocsc(), permc_spec="NATURAL", diag_pivot_thresh=0)
        weight[order], failed = factors.solve(pinned[order].astype(np.float64)), 0
    else:
        weight, failed = linalg.bicgstab(
            system,
            pinned.astype(np.float64),
            np.ones(len(group)),
            rtol=tolerance,
            maxiter=20_000,
            callback=lambda _: tick(0.5),
        )
    if failed or not np.all(weight > 0):
        raise ConvergenceError(
            "Rank centrality did not settle: these players are linked too thinly. Try Bradley-Terry."
        )
    return weight
