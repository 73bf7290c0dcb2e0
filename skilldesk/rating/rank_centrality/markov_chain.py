"""Rank centrality's random walk, which moves from a player to those who beat them.

From Jadbabaie, Makur and Shah, "Estimation of Skill Distributions" (arXiv 2006.08189).
"""

from dataclasses import dataclass
from typing import Any, NoReturn

import numpy as np
from scipy import sparse
from scipy.sparse import csgraph

from skilldesk.domain.errors import AnalysisError, ConvergenceError
from skilldesk.domain.games import Bools, Floats, Games, Ints, starts
from skilldesk.domain.progress import Tick, no_tick
from skilldesk.rating.core.design import below_best, player_groups, require_bounded
from skilldesk.rating.rank_centrality.stationary import Rates, as_matrix, log_stationary, settle

MAX_PAIRS = 10_000_000
MAX_FIELD = 10_000
UNMET = 0.5
"""With `paper` smoothing, the rate between two players who never met."""
_SMALL_FIELD = 200
"""Up to so many players the rates are a dense array, which is quicker to build for each replay of a race."""


@dataclass(frozen=True, eq=False)
class MarkovChain:
    """The rates at which the walk moves from each player to each other."""

    rates: Rates
    uniform: float
    """A further rate between every two players, which keeps `paper` smoothing sparse."""

    def paper_logs(self, start: Floats, tolerance: float, tick: Tick) -> Floats:
        """Log-skills, the best at 0, if `uniform` links everyone. `start` may have a column per chain."""
        settled = settle(self.rates, start, tolerance, tick, self.uniform)
        if settled is None:
            raise ConvergenceError("Rank centrality did not settle. Try Bradley-Terry.")
        return np.asarray(np.log(settled / settled.max(axis=0)))

    def linked_logs(self, group: Ints, start: Floats, tolerance: float, tick: Tick) -> Floats:
        """Log-skills, the best of each `group` at 0, if only those who met are linked."""
        return below_best(log_stationary(self.rates, group, start, tolerance, tick), group)


def log_skills(
    games: Games,
    smoothing: str,
    tick: Tick = no_tick,
    start: Floats | None = None,
    tolerance: float = 1e-11,
    group: Ints | None = None,
) -> Floats:
    """The log of each player's skill, which is 0 for the best of each group that the walk links.
    `group` is `player_groups`, if that is known already."""
    walk = random_walk(games, smoothing, tick)
    weight = np.ones(games.n_players) if start is None else np.exp(np.maximum(start, -12))
    if smoothing == "paper":
        return walk.paper_logs(weight, tolerance, tick)
    if (
        smoothing == "none"
        and csgraph.connected_components(as_matrix(walk.rates), connection="strong")[0] > 1
    ):
        _refuse_unsmoothed(games)
    return walk.linked_logs(player_groups(games) if group is None else group, weight, tolerance, tick)


def random_walk(games: Games, smoothing: str, tick: Tick = no_tick) -> MarkovChain:
    """The chain for these games. A team match or finishing order counts as all its opposing pairs."""
    size, pairs = games.n_players, opposing_pairs(games)
    if _is_one_field(games):
        return _dense_walk(games, smoothing, tick)
    if pairs > MAX_PAIRS:
        raise AnalysisError(
            f"These matches hold {pairs:,} opposing pairs, and rank centrality takes {MAX_PAIRS:,} unless "
            f"the same field of at most {MAX_FIELD:,} meets each time. Choose fewer matches."
        )
    low, high, low_wins, high_wins = _tally(games)
    tick(0)
    uniform = UNMET * (smoothing == "paper")
    shares = win_share(np.concatenate([high_wins, low_wins]), np.tile(low_wins + high_wins, 2), smoothing)
    ends = np.concatenate([low, high]), np.concatenate([high, low])
    if size <= _SMALL_FIELD:
        dense = np.zeros((size, size))
        dense[ends] = shares - uniform
        return MarkovChain(dense, uniform)
    rates = sparse.coo_array((shares - uniform, ends), shape=(size, size))
    if smoothing == "none":
        rates.eliminate_zeros()
    return MarkovChain(rates, uniform)


def _is_one_field(games: Games) -> bool:
    return games.n_players <= MAX_FIELD and len(games) * games.n_players**2 < 100 * opposing_pairs(games)


def is_within_reach(games: Games) -> bool:
    """Whether `random_walk` takes so many pairs."""
    return _is_one_field(games) or opposing_pairs(games) <= MAX_PAIRS


def opposing_pairs(games: Games) -> int:
    entrants = np.diff(games.member_start[games.side_start])
    return int(entrants @ entrants - games.side_size @ games.side_size) // 2


def opposing_appearances(games: Games) -> tuple[Ints | slice, Ints | slice]:
    """For each opposing pair, its appearance on the earlier side and that on the later."""
    if len(games.member) == 2 * len(games):
        return slice(0, None, 2), slice(1, None, 2)
    after = games.member_start[games.member_side + 1]
    count = games.member_start[games.side_start[games.member_match + 1]] - after
    later = np.arange(count.sum()) + np.repeat(after - starts(count)[:-1], count)
    return np.repeat(np.arange(len(count)), count), later


def win_share(wins: Ints | Floats | int, decided: Ints | Floats, smoothing: str) -> Floats:
    if smoothing == "none":
        return np.divide(wins, np.where(decided > 0, decided, 1), dtype=np.float64)
    return (wins + 0.05) / (decided + 0.1)


def _tally(games: Games) -> tuple[Ints, Ints, Any, Any]:
    """For each pair that met: the lower index, the higher, and the wins of each."""
    earlier, later = opposing_appearances(games)
    place = games.place if len(games.member) == len(games.place) else games.place[games.member_side]
    one, other, lead = games.member[earlier], games.member[later], place[later] - place[earlier]
    weight = None if games.givens.weight is None else games.weight[games.member_match[earlier]]
    # One sort of packed keys groups the pairs: the low two bits say which of the two won.
    keys = np.minimum(one, other).astype(np.int64) << 32 | np.maximum(one, other).astype(np.int64) << 2
    keys |= (lead != 0).view(np.int8) << ((lead > 0) != (one < other)).view(np.int8)
    counts: Any = 1
    if weight is None:
        keys.sort()
    else:
        order = np.argsort(keys)
        keys, counts = keys[order], weight[order]
    first = np.flatnonzero(np.diff(keys >> 2, prepend=-1))
    pair = keys[first]
    low, high = (pair >> 32).astype(np.int32), ((pair & 0xFFFFFFFF) >> 2).astype(np.int32)
    return (
        low,
        high,
        np.add.reduceat((keys & 1) * counts, first),
        np.add.reduceat((keys >> 1 & 1) * counts, first),
    )


def _dense_walk(games: Games, smoothing: str, tick: Tick) -> MarkovChain:
    """For fields in which nearly everyone meets in every match, such as funds: no list of pairs is made."""
    size = games.n_players
    side = np.full((len(games), size), np.nan, dtype=np.float32)
    place = side.copy()
    side[games.member_match, games.member] = games.member_side - games.side_start[games.member_match]
    place[games.member_match, games.member] = games.place[games.member_side]
    rates = np.empty((size, size))

    def total(happened: Bools) -> Any:
        if games.givens.weight is None:
            return happened.view(np.uint8).sum(axis=0, dtype=np.min_scalar_type(len(games)))
        return np.tensordot(games.weight, happened, 1)

    step = max(1, 2_000_000 // place.size)
    for first in range(0, size, step):
        tick(0)
        rows = slice(first, first + step)
        lost = total(place[:, rows, None] > place[:, None])
        decided = lost + total(place[:, rows, None] < place[:, None])
        rates[rows] = win_share(lost, decided, smoothing)
        if smoothing == "met":
            one, other = np.nonzero(decided == 0)
            unmet = ~(np.abs(side[:, first + one] - side[:, other]) > 0).any(axis=0)
            rates[first + one[unmet], other[unmet]] = 0
    np.fill_diagonal(rates, 0)
    return MarkovChain(rates, 0.0)


def _refuse_unsmoothed(games: Games) -> NoReturn:
    remedy = "Use the “met” or “paper” smoothing."
    first_place = games.place[games.side_start[games.side_match]]
    decided = np.bincount(games.side_match, games.place != first_place) > 0
    if decided.any():
        require_bounded(games.take(decided), remedy)
    raise AnalysisError(
        "Without smoothing, a chain of wins must lead from every player to every other, and here it does "
        f"not: the wins are not strongly connected. {remedy}"
    )
