"""Two sets of players whom only a few matches join, so that their order hangs on those."""

from dataclasses import dataclass

import numpy as np

from skilldesk.domain.games import Bools, Games, Ints
from skilldesk.rating.core.design import attendance, player_groups

MOST_SEARCHED = 100_000
_STEPS, _TRIES = 40, 3
_LEAST_WITHIN = np.array([np.inf, 3, 36, 54, np.inf])
"""By the number of linking matches, how many each side must hold. The halves of a World Cup hold fewer."""


@dataclass(frozen=True, eq=False)
class Bridge:
    matches: int
    smaller: Ints
    """The players on its smaller side, by index."""


def weakest_bridge(games: Games, within: Bools, ranked: Bools) -> Bridge | None:
    """Among the players `within` one group, the bridge with the most ranked players on its smaller side.

    Random values that are averaged over opponents even out within a close set long before they cross a
    bridge. So sorting the players by them puts any bridge between two neighbours."""
    if len(games) > MOST_SEARCHED:
        return None
    games, players = (
        games.take(within[games.member[games.member_start[games.side_start[:-1]]]]),
        np.flatnonzero(within),
    )
    games, n = games.compact(), len(players)
    if _is_beyond_bridges(games):
        return None
    seats = games.member_start[games.side_start]
    met = attendance(games)
    played, size = np.bincount(games.member)[:, None], np.diff(seats)[:, None]
    values = np.random.default_rng(0).standard_normal((n, _TRIES))
    for _ in range(_STEPS):
        values = met.T @ (met @ values / size) / played
        values -= values.mean(axis=0)
    best, most = None, 1
    for order in np.argsort(values, axis=0).T:
        place = np.argsort(order)[games.member]
        opened, closed = (
            np.cumsum(np.bincount(end.reduceat(place, seats[:-1]), minlength=n))
            for end in (np.minimum, np.maximum)
        )
        links, before, counted = opened - closed, np.arange(1, n + 1), np.cumsum(ranked[players][order])
        # Each side must be well knit itself, or every match of a knockout would be a bridge.
        least = _LEAST_WITHIN.take(links, mode="clip")
        knit = (closed >= np.maximum(before, least)) & (len(games) - opened >= np.maximum(n - before, least))
        beyond = np.minimum(counted, counted[-1] - counted) * knit
        if beyond[cut := int(beyond.argmax())] > most:
            side = order[: cut + 1] if 2 * counted[cut] <= counted[-1] else order[cut + 1 :]
            best, most = Bridge(int(links[cut]), players[side]), beyond[cut]
    return best


def _is_beyond_bridges(games: Games) -> bool:
    """Whether more separate sets of matches than a bridge may hold each link everyone, as in most leagues."""
    sets = len(_LEAST_WITHIN) - 1
    if np.bincount(games.member).min() < sets:
        return False
    dealt = np.arange(len(games)) % sets
    return not any(player_groups(games.take(dealt == one)).any() for one in range(sets))
