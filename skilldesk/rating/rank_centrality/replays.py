"""Rank centrality in seeded replays of the same fixtures: a parametric bootstrap."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any

import numpy as np
from scipy import sparse

from skilldesk.domain.games import Bools, Floats, Games, Ints
from skilldesk.domain.progress import Tick, no_tick, stage
from skilldesk.rating.core.design import design_matrix, home_sign, with_values
from skilldesk.rating.core.solve import on_two_cores
from skilldesk.rating.rank_centrality.markov_chain import (
    MAX_PAIRS,
    UNMET,
    MarkovChain,
    log_skills,
    opposing_appearances,
    opposing_pairs,
    win_share,
)
from skilldesk.rating.rank_centrality.stationary import TwoWay
from skilldesk.rating.simulator import replay

_ROUGH = 1e-4
"""The tolerance of a replay's skills."""
_PAIRS_AT_ONCE = 50_000
"""Small replays are settled together, in batches that fit the processor's cache."""
_WORTH_TWO_CORES = 100_000


class Replays:
    """From 19 to 200 replays, fewer for a large job. The smoothing is `met` or `paper`."""

    def __init__(self, games: Games, smoothing: str, group: Ints) -> None:
        self._games, self._smoothing, self._group, pairs = games, smoothing, group, opposing_pairs(games)
        self.count = int(np.clip(4_000_000 // (pairs + 4 * games.n_players), 19, 200))
        self._are_duels = len(games.place) == 2 * len(games) and pairs <= MAX_PAIRS
        batches = -(-pairs * self.count // _PAIRS_AT_ONCE)
        self._width = -(-self.count // batches) if self._are_duels and smoothing == "paper" else 1

    def log_skills(self, skills: Sequence[Floats], tick: Tick, home: float = 0.0) -> list[Floats]:
        """For each of these sets of true skills, a row per player and a column per replay by such players.
        Every set has the same luck."""
        if self._are_duels:
            found = self._duel_batches(skills, home, tick)
        else:
            games, rngs = self._games, [np.random.default_rng(0) for _ in skills]
            found = [
                [
                    log_skills(
                        replay(games, skill, rng, home), self._smoothing, watch, None, _ROUGH, self._group
                    )
                    for skill, rng in zip(skills, rngs, strict=True)
                ]
                for _, watch in self._batches(tick)
            ]
        return [np.column_stack(batches)[:, : self.count] for batches in zip(*found, strict=True)]

    def _batches(self, tick: Tick) -> Iterator[tuple[int, Tick]]:
        """The number of each batch's first replay, and its part of the progress."""
        for done in range(0, self.count, self._width):
            tick(done / self.count)
            yield done, stage(tick, done / self.count, min((done + self._width) / self.count, 1))

    def _duel_batches(self, skills: Sequence[Floats], home: float, tick: Tick) -> list[list[Floats]]:
        """For two-sided games, `_width` replays at a time, with the results that `replay` would draw."""
        games, design = self._games, design_matrix(self._games)
        odds = [np.exp((design @ skill + home * home_sign(games)).clip(-600, 600)) for skill in skills]

        def batch(done: int, watch: Tick = no_tick) -> list[Floats]:
            stream = np.random.PCG64(0).advance(2 * len(games) * done)
            noise = np.random.Generator(stream).random((self._width, len(games), 2))
            # A side's Gumbel noise is -log(-x), where x is the logarithm of a uniform number.
            np.log(np.subtract(1, noise, out=noise), out=noise)
            luck = np.divide(noise[..., 0].T, noise[..., 1].T, order="C")
            return [self._fit(luck < first[:, None], watch) for first in odds]

        if len(games) < _WORTH_TWO_CORES:
            return [batch(done, watch) for done, watch in self._batches(tick)]
        tick(0)
        _made_before_the_threads = self._interleaved
        return on_two_cores(batch, range(0, self.count, self._width), tick)

    def _fit(self, first_won: Bools, tick: Tick) -> Floats:
        """The log-skills from results that have a row per match and a column per replay."""
        (links, gain), (along, back), n = self._links, self._interleaved, self._games.n_players
        rates, uniform = gain @ first_won.astype(np.float64), UNMET * (self._smoothing == "paper")
        rates += links.data[:, None]
        # Smoothed, the shares of a pair's wins add up to 1.
        opposite = 1 - 2 * uniform - rates.ravel()
        walk = MarkovChain(TwoWay(with_values(along, rates.ravel()), with_values(back, opposite)), uniform)
        if uniform:
            return walk.paper_logs(np.ones((n, self._width)), _ROUGH, tick)
        return walk.linked_logs(self._group, np.ones(n), _ROUGH, tick)

    @cached_property
    def _links(self) -> tuple[sparse.csr_array, sparse.csr_array]:
        """The rate from the lower index to the higher of each pair that met, if every second side won. And
        a row for each of those rates and a column for each match: what the first side's winning adds."""
        games, n = self._games, self._games.n_players
        earlier, later = opposing_appearances(games)
        one, other, match = games.member[earlier], games.member[later], games.member_match[earlier]
        keys = np.minimum(one, other).astype(np.int64) * n + np.maximum(one, other)
        order = np.argsort(keys)
        keys = keys[order]
        row_start = np.flatnonzero(np.r_[True, keys[1:] != keys[:-1], True]).astype(np.int32)
        weight = (games.weight * (games.place[::2] != games.place[1::2]))[match]
        for_higher = np.copysign(weight, one - other)[order]
        parts = for_higher, match.astype(np.int32)[order], row_start
        gain, everyone = sparse.csr_array(parts, shape=(len(row_start) - 1, len(games))), np.ones(len(games))
        decided = with_values(gain, np.abs(for_higher)) @ everyone
        one_win = win_share(1, decided, self._smoothing) - win_share(0, decided, self._smoothing)
        gain.data *= one_win.repeat(np.diff(row_start))
        # Two players who won equally often have the rate of two who never met.
        rates = UNMET * (self._smoothing != "paper") - gain @ everyone / 2
        keys = keys[row_start[:-1]]
        ends = (keys % n).astype(np.int32), np.searchsorted(keys, n * np.arange(n + 1)).astype(np.int32)
        return sparse.csr_array((rates, *ends), shape=(n, n)), gain

    @cached_property
    def _interleaved(self) -> tuple[Any, Any]:
        """The links of a batch, in which a player's states are next to one another, and their transpose."""
        links: Any = self._links[0]
        if (width := self._width) > 1:
            ends = [
                (end[:, None] * width + np.arange(width, dtype=end.dtype)).ravel()
                for end in links.tocoo().coords
            ]
            links = sparse.coo_array(
                (np.empty(len(ends[0])), tuple(ends)), shape=(links.shape[0] * width,) * 2
            )
        return links, links.T
