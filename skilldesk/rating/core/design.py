"""Matches as sparse matrices and graphs."""

from copy import copy
from typing import TypeVar

import numpy as np
from scipy.sparse import coo_array, csc_array, csr_array, hstack

from skilldesk.domain.errors import AnalysisError
from skilldesk.domain.games import Floats, Games, Ints
from skilldesk.rating.core.engine import UnboundedError

_Sparse = TypeVar("_Sparse", bound=coo_array | csc_array | csr_array)


def side_matrix(games: Games, average: bool = False) -> csr_array:
    """A row per side and a column per player, which turns players' skills into sides' skills."""
    weight = np.repeat(1 / games.side_size, games.side_size) if average else np.ones(len(games.member))
    return _rows(weight, games.member, games.member_start, games.n_players)


def attendance(games: Games) -> csr_array:
    """A row per match and a column per player, with 1 for each who took part."""
    return _rows(
        np.ones(len(games.member)), games.member, games.member_start[games.side_start], games.n_players
    )


def design_matrix(games: Games, average: bool = False) -> csr_array:
    """For two-sided games, a row per match: plus for the first side's players, minus for the second's."""
    weight = alternating(len(games))
    if len(games.member) > len(weight):
        weight = np.repeat(weight / games.side_size if average else weight, games.side_size)
    return _rows(weight, games.member, games.member_start[::2], games.n_players)


def alternating(pairs: int) -> Floats:
    """1 and -1, so many times."""
    signs = np.ones(2 * pairs)
    signs[1::2] = -1
    return signs


def _rows(values: Floats, columns: Ints, row_start: Ints, width: int) -> csr_array:
    parts = (values, columns.astype(np.int32), row_start.astype(np.int32))
    return csr_array(parts, shape=(len(row_start) - 1, width))


def with_values(matrix: _Sparse, values: Floats) -> _Sparse:
    """The matrix with other values in its stored entries. A constructor would check its structure again,
    which takes longer than a small matrix's arithmetic."""
    changed = copy(matrix)
    changed.data = values
    return changed


def with_columns(matrix: csr_array, *columns: Floats) -> csr_array:
    """The matrix with more columns on its right."""
    height, width = matrix.shape
    if not any(column.any() for column in columns):
        return csr_array((matrix.data, matrix.indices, matrix.indptr), shape=(height, width + len(columns)))
    added = []
    for column in columns:
        filled = column != 0
        values = column[filled]
        added.append(_rows(values, np.zeros(len(values), np.int32), np.r_[0, np.cumsum(filled)], 1))
    return csr_array(hstack([matrix, *added], format="csr"))


def home_sign(games: Games) -> Floats:
    """For two-sided games: 1 where the first side is at home, -1 where the second is, else 0."""
    return np.subtract(games.home[::2], games.home[1::2], dtype=np.float64)


def outcome_sign(games: Games) -> Floats:
    """For two-sided games: 1 where the first side won, -1 where it lost, 0 for a draw."""
    return np.asarray(np.sign(games.place[1::2] - games.place[::2]), dtype=np.float64)


def usual_margins(sizes: Floats) -> tuple[float, float]:
    """Of margins' sizes, some above 0: a typical win, and a limit that about nine wins in ten are within."""
    typical, wide = np.quantile(sizes[sizes > 0], [0.5, 0.9], method="inverted_cdf").tolist()
    return typical, min(wide, 4 * typical)


def padded(values: Floats, length: int, newcomer: float = 0.0) -> Floats:
    """`values` cut or extended to `length`. Each added place, a player not yet rated, gets `newcomer`."""
    return np.concatenate([values, np.full(max(length - len(values), 0), newcomer)])[:length]


def indices_among(fitted: Games, ids: Ints) -> Ints:
    """The index in `fitted` of each player id. Each newcomer gets their own, past the fitted ones."""
    index = np.searchsorted(fitted.player_ids, ids)
    new = fitted.player_ids[np.minimum(index, fitted.n_players - 1)] != ids
    index[new] = fitted.n_players + np.unique(ids[new], return_inverse=True)[1]
    return index


def as_fixtures(matches: Games, fitted: Games) -> Games:
    """Matches without their results, with players indexed as in `fitted`."""
    member = indices_among(fitted, matches.player_ids[matches.member])
    return Games.of(
        max(fitted.n_players, int(member.max()) + 1),
        matches.side_count,
        matches.side_size,
        member=member,
        date=matches.date,
        home=matches.home,
    )


def player_groups(games: Games) -> Ints:
    """Per player, a number from 0 that is shared by all who are linked through matches."""
    # Label propagation with pointer jumping; each round drops the links inside a group. On a million matches
    # it takes 30 to 60 ms where scipy's connected_components takes 75 to 190. Importing scipy.sparse.csgraph
    # would also add 50 ms to every rating command.
    one, other = games.member[:-1], games.member[1:]
    linked = np.ones(len(one), dtype=np.bool_)
    linked[games.member_start[games.side_start[1:-1]] - 1] = False
    one, other = one[linked], other[linked]
    label = np.arange(games.n_players, dtype=games.member.dtype)
    while len(one):
        np.minimum.at(label, np.maximum(one, other), np.minimum(one, other))
        while not np.array_equal(jumped := label[label], label):
            label = jumped
        one, other = label.take(one), label.take(other)
        apart = np.flatnonzero(one != other)
        one, other = one[apart], other[apart]
    return np.unique(label, return_inverse=True)[1]


def centred(values: Floats, group: Ints) -> Floats:
    """Values, with a row per player, less the mean of each player's group."""
    if not group.any():
        return np.asarray(values - values.mean(axis=0))
    share = 1 / np.bincount(group)[group]
    means = np.asarray(csr_array((share, (group, np.arange(len(group))))) @ values)
    return np.asarray(values - means[group])


def below_best(values: Floats, group: Ints) -> Floats:
    """Each player's value less the highest of their group."""
    best = np.full(group.max() + 1, -np.inf)
    np.maximum.at(best, group, values)
    return np.asarray(values - best[group])


def require_bounded(games: Games, remedy: str) -> None:
    """Refuse games in which some players never lost to, or never beat, the rest of their group."""
    from scipy.sparse.csgraph import connected_components

    n = games.n_players
    # In the graph, each side's players lead to those of the next worse side through one extra node, which
    # avoids an edge for every opposing pair. A tie leads both ways.
    order = np.lexsort((games.place, games.side_match))
    step = np.flatnonzero(games.side_match[1:] == games.side_match[:-1])
    better, worse = order[step], order[step + 1]
    tied = games.place[better] == games.place[worse]
    sides = side_matrix(games)
    into, out_of = sides[np.r_[better, worse[tied]]].tocoo(), sides[np.r_[worse, better[tied]]].tocoo()
    source, target = np.r_[into.col, n + out_of.row], np.r_[n + into.row, out_of.col]
    size = n + into.shape[0]
    graph = csr_array((np.ones(len(source)), (source, target)), shape=(size, size))
    part = connected_components(graph, connection="strong")[1]
    crossing = part[source] != part[target]
    if not crossing.any():
        return
    beat_others, lost_to_others = (np.isin(part[:n], part[end[crossing]]) for end in (source, target))
    # Name only the small parts: if one player is winless, everyone else is, strictly, unbeaten by them.
    count = np.bincount(part[:n])[part[:n]]
    outside = (2 * count <= n) | (count == 1)
    unbeaten, winless = outside & beat_others & ~lost_to_others, outside & lost_to_others & ~beat_others
    if not (unbeaten | winless).any():
        raise AnalysisError(f"Some results are too one-sided for finite ratings. {remedy}")
    raise UnboundedError(games.player_ids[unbeaten], games.player_ids[winless], remedy)
