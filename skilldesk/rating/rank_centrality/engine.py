"""Rank centrality: a player's skill is the time that a walk from losers to winners spends with them.

From Negahban, Oh and Shah, "Rank Centrality" (2017). `markov_chain` is imported only where it is used, since
it loads scipy's graph and solver modules, which commands that use another engine do not need.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.random import Generator

from skilldesk.domain.games import Floats, Games, Ints
from skilldesk.domain.progress import Tick, no_tick
from skilldesk.rating.core.chances import davidson_chances, draw_share
from skilldesk.rating.core.design import (
    below_best,
    centred,
    design_matrix,
    outcome_sign,
    padded,
    player_groups,
    side_matrix,
)
from skilldesk.rating.core.engine import (
    AVERAGE,
    Z90,
    Engine,
    Fit,
    Forecasts,
    Intervals,
    Option,
    Options,
    Samples,
)

_SHORT_RECORD = 10
"""The walk takes a single win almost at face value. After this many matches it is half believed."""


@dataclass(frozen=True, eq=False)
class RankCentralityFit(Fit):
    log_skill: Floats
    group: Ints

    def scaled(self, rating: Floats) -> Floats:
        """`rating` has an entry for every player."""
        return AVERAGE + self.points_per_unit * (np.log(np.maximum(rating, 1e-300)) - self._newcomer)

    @cached_property
    def _newcomer(self) -> Floats:
        """Per player, the log-skill that stands for the middle of the common scale in their group."""
        learnt = self.log_skill - self.games.head_start
        return learnt - centred(learnt, self.group)

    def _log_odds_per_unit(self) -> float:
        return 1 - draw_share(outcome_sign(self.games.take(self.games.side_count == 2)))

    def intervals(self, tick: Tick = no_tick) -> Intervals:
        errors, deviation = self._replayed(tick)
        reach, replays = Z90 * deviation, errors.shape[1]
        note = f"The ranges are approximate: they come from {replays} seeded replays of the same fixtures."
        return Intervals(
            np.exp(self.log_skill - reach),
            np.exp(np.minimum(self.log_skill + reach, 700)),
            note,
            in_ratios=True,
        )

    def _replayed(self, tick: Tick) -> tuple[Floats, Floats]:
        """A parametric bootstrap. Gives each log-skill's error in each replay of the fixtures (a row per
        player, measured from the mean of their group), and each log-skill's standard error."""
        from skilldesk.rating.rank_centrality.markov_chain import log_skills
        from skilldesk.rating.rank_centrality.replays import Replays

        games, group = self.games, self.group
        # The wins of a replay need not link every player, so replays are always smoothed.
        smoothing = "paper" if self.settings["smoothing"] == "paper" else "met"
        # `paper` smoothing squeezes skills together, so replays by them would be too even.
        truth = log_skills(games, "met", lambda _: tick(0)) if smoothing == "paper" else self.log_skill
        replays = Replays(games, smoothing, group)
        again = centred(replays.log_skills([centred(truth, group)], tick)[0], group)
        deviation = again.std(axis=1, ddof=1)
        if smoothing == "met":
            deviation = np.maximum(deviation, _least_error(games, group))
        return again - again.mean(axis=1, keepdims=True), deviation

    def _sample(self, players: Ints, count: int, random: Generator, tick: Tick) -> Samples:
        replayed, deviation = (part[players] for part in self._replayed(tick))
        root = replayed.T / np.sqrt(replayed.shape[1] - 1)
        errors = random.standard_normal((count, len(root))) @ root
        # Where the replays agree too well, independent noise makes up the rest of the standard error.
        missing = np.maximum(deviation**2 - np.square(root).sum(axis=0), 0)
        errors += np.sqrt(missing) * random.standard_normal(errors.shape)
        approximation = (
            "Rank centrality has no posterior. Log-ratings are drawn from a normal distribution with the "
            f"covariance of {len(root)} seeded replays of the same fixtures."
        )
        return Samples(np.exp(np.minimum(self.log_skill[players] + errors, 700)), {}, approximation)

    def chance_at(self, rating: Floats) -> Floats:
        """`rating` has an entry for every player."""
        n, other = len(rating), replace(self, log_skill=np.log(np.maximum(rating, 1e-300)))
        forecasts = other.forecast(Games.head_to_head(n + 1, np.arange(n), np.full(n, n)))
        return forecasts.win + forecasts.draw / 2

    def forecast(self, fixtures: Games) -> Forecasts:
        played, head_start = np.bincount(self.games.member), self.games.head_start
        learnt = (self.log_skill - self._newcomer - head_start) * played / (played + _SHORT_RECORD)
        lead = design_matrix(fixtures) @ padded(head_start + learnt, fixtures.n_players)
        draws = draw_share(outcome_sign(self.games.take(self.games.side_count == 2)))
        return Forecasts(*davidson_chances(lead, 2 * draws / (1 - draws)), np.full(len(lead), np.nan))


def _least_error(games: Games, group: Ints) -> Floats:
    """The standard error of each log-skill if every game were even and every opponent's skill known.
    It is a floor, because replays of one-sided or drawn games all agree and would claim no error at all."""
    entrants = np.diff(games.member_start[games.side_start])
    faced = side_matrix(games).T @ (entrants.repeat(games.side_count) - games.side_size)
    return np.asarray(2 * np.sqrt((1 - 1 / np.bincount(group)[group]) / faced))


def fit(games: Games, options: Options, tick: Tick = no_tick, earlier: Fit | None = None) -> Fit:
    from skilldesk.rating.rank_centrality.markov_chain import log_skills

    start = None
    if isinstance(earlier, RankCentralityFit):
        start = np.interp(games.player_ids, earlier.games.player_ids, earlier.log_skill)
    group = player_groups(games)
    log_skill = log_skills(games, options["smoothing"], tick, start, group=group)
    if games.givens.head_start is not None:
        log_skill = _blended(log_skill, games, group)
    return RankCentralityFit(games, np.exp(log_skill), dict(options), log_skill, group)


def _blended(log_skill: Floats, games: Games, group: Ints) -> Floats:
    """The walk has no prior, so each log-skill is averaged with the player's head start, which counts as a
    short record."""
    played = np.bincount(games.member)
    learnt = centred(log_skill - games.head_start, group) * played / (played + _SHORT_RECORD)
    return below_best(games.head_start + learnt, group)


ENGINE = Engine(
    "rank-centrality",
    "Rank centrality",
    "Skill from 0 to 1, from who beat whom. It ignores draws, margins and home advantage. Best for funds.",
    (
        Option(
            "smoothing",
            "Smoothing",
            "Adds a tenth of a shared game to each pair that met (met), or to every pair (paper).",
            str,
            "met",
            ("met", "paper", "none"),
        ),
    ),
    fit,
)
