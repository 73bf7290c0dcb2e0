"""Bradley-Terry: log-skills that make the observed wins, draws and finishing orders most probable.

From Bradley and Terry, "Rank Analysis of Incomplete Block Designs" (1952), with a Gaussian prior on skills.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.random import Generator

from skilldesk.domain.errors import AnalysisError, ConvergenceError
from skilldesk.domain.games import Floats, Games, Ints
from skilldesk.domain.progress import Tick, no_tick, stage
from skilldesk.rating.bradley_terry.davidson import Pairs, damping
from skilldesk.rating.bradley_terry.likelihood import Likelihood, Point
from skilldesk.rating.core.chances import davidson_chances, draw_share
from skilldesk.rating.core.design import centred, padded, player_groups, require_bounded
from skilldesk.rating.core.effects import DRAW_ODDS, Layout, effect_settings
from skilldesk.rating.core.engine import (
    HOME,
    PENALTY,
    SIDES,
    Z90,
    Engine,
    Fit,
    Forecasts,
    Intervals,
    Options,
    Samples,
)
from skilldesk.rating.core.leads import expected_leads
from skilldesk.rating.core.solve import signs

_NO_PRIOR = 1e-8
"""Stands for a penalty of 0, and settles what the results leave open, such as a split between partners."""

_CERTAIN_LEAD = 14.0
"""Odds of a million to one, which a fit reaches only on its way to infinity."""

_REMEDY = "With a penalty of 0 their ratings would be infinite. Use a penalty above 0, or leave it automatic."
_SAMPLED = (
    "The draws are from Laplace's approximation: a normal distribution around the most probable ratings."
)
_EXACT_TRACE = 500


@dataclass(frozen=True, eq=False)
class BradleyTerryFit(Fit):
    likelihood: Likelihood
    mode: Point
    search: tuple[float, Floats] | None
    """If the penalty was chosen from the data: its value before rounding, and the search's unknowns."""

    def intervals(self, tick: Tick = no_tick) -> Intervals:
        group = player_groups(self.games)
        found = self.mode.precision.intervals(self.rating, group, tick=tick)
        if (shift := self._penalty_shift) is None:
            return found
        reach = np.hypot(found.high - self.rating, Z90 * centred(shift, group))
        return Intervals(self.rating - reach, self.rating + reach)

    @cached_property
    def _penalty_shift(self) -> Floats | None:
        """How far each rating moves if the chosen penalty is off by one standard error (Kass and Steffey,
        1989). None if the penalty was given, or if there is so much data that it is well known."""
        covariance, skills = self.mode.precision.covariance, self.mode.layout.skills
        if not self.search or covariance is None:
            return None
        shrinking = self.settings["penalty"] * covariance[skills, skills]
        information = np.square(np.eye(len(self.rating)) - shrinking).sum() + 1
        return np.asarray(shrinking @ (self.rating - self.games.head_start) * np.sqrt(2 / information))

    def _sample(self, players: Ints, count: int, random: Generator, tick: Tick) -> Samples:
        errors, of_effects = self.mode.precision.errors(len(self.rating), players, count, random, tick)
        if (shift := self._penalty_shift) is not None:
            errors = errors + np.outer(random.standard_normal(count), shift[players] - shift.mean())
        error = dict(zip(self.mode.layout.names, of_effects.T, strict=True))
        effects = {
            name: value * np.exp(error[name]) if name == DRAW_ODDS else value + error[name]
            for name, value in self.effects.items()
        }
        return Samples(self.rating[players] + errors, effects, _SAMPLED)

    def forecast(self, fixtures: Games) -> Forecasts:
        lead, design, _ = expected_leads(self, fixtures)
        doubt = design.power(2) @ padded(self._doubt, fixtures.n_players, self._newcomer_doubt)
        # Even if no match was drawn, a draw keeps a small chance.
        draw_odds = self.effects.get(DRAW_ODDS) or 2 * draw_share(np.ones(len(self.games)))
        chances = davidson_chances(lead * damping(doubt), draw_odds)
        return Forecasts(*chances, np.full(len(lead), np.nan))

    @cached_property
    def _doubt(self) -> Floats:
        return 1 / self.mode.precision.diagonal[self.mode.layout.skills]

    @property
    def _newcomer_doubt(self) -> float:
        return float(1 / self.settings["penalty"] if self.settings["penalty"] else self.rating.var())

    def chance_at(self, rating: Floats) -> Floats:
        win, draw, _ = davidson_chances(rating, self.effects.get(DRAW_ODDS, 0.0))
        return win + draw / 2

    def influences(self, players: Ints, tick: Tick = no_tick) -> Floats:
        """One Newton step from the fit towards the fit without each match."""
        precision, unknowns = self.mode.precision, self.mode.unknowns
        pull = precision.columns(players, tick)
        two = self.games.side_count == 2
        influences = np.zeros((len(self.games), len(players)))
        if two.any():
            average = self.settings["sides"] == "average"
            pairs = Pairs.of(self.games.take(two), self.likelihood.columns, average, merge=False)
            win, _, loss = pairs.chances(unknowns)
            surprise = (
                (pairs.rows.net_wins - pairs.rows.count * (win - loss))
                / 2
                / (1 - precision.leverage(pairs.at(unknowns)[2]))
            )
            influences[two] = (pairs.rows.design @ pull) * surprise[:, None]
        if orders := self.likelihood.orders:
            by_side = (orders.sides @ pull) * orders.at(unknowns)[2].surprise[:, None]
            np.add.at(influences, np.flatnonzero(~two)[orders.match], by_side)
        return influences


def _fit(games: Games, options: Options, tick: Tick, start: Fit | None) -> BradleyTerryFit:
    penalty = options["penalty"]
    if penalty == 0:
        require_bounded(games, _REMEDY)
    tick(0)
    likelihood = Likelihood(games, options)
    unknowns, search = None, None
    if isinstance(start, BradleyTerryFit) and start.settings["penalty"] and penalty != 0:
        unknowns = _carried_over(start.mode.unknowns, start.games, games)
        if start.search and penalty is None:
            search = start.search[0], _carried_over(start.search[1], start.games, games)
    if penalty is None:
        guess, near = search or (1.0, unknowns)
        search = _likeliest_penalty(likelihood, games, guess, near, stage(tick, 0, 0.9))
        # Rounded, so that the answer does not depend on where the search began.
        penalty, tick = float(f"{search[0]:.3g}"), stage(tick, 0.9, 1)
        unknowns = search[1] if unknowns is None else unknowns
    if unknowns is None:
        unknowns = likelihood.first_guess(penalty)
    mode = likelihood.mode(penalty or _NO_PRIOR, unknowns, tick)
    rating, pairs = mode.skill, likelihood.pairs
    if penalty == 0:
        if pairs and np.abs(pairs.rows.leads(mode.unknowns)).max() > _CERTAIN_LEAD:
            raise AnalysisError(
                f"Some sides never lost, or never won, however the players are rated. {_REMEDY}"
            )
        if likelihood.balanced:
            rating = games.head_start + centred(rating - games.head_start, player_groups(games))
    values = likelihood.layout.named(mode.unknowns)
    effects = {name: values[name] for name, column in likelihood.columns.items() if column.any()}
    if pairs and pairs.draws:
        effects[DRAW_ODDS] = pairs.draw_odds(mode.unknowns)
    settings = {
        **options,
        "penalty": penalty,
        **effect_settings(effects),
        DRAW_ODDS: effects.get(DRAW_ODDS, 0.0),
    }
    return BradleyTerryFit(games, rating, settings, likelihood, mode, search, effects=effects)


def _carried_over(known: Floats, earlier: Games, games: Games) -> Floats:
    """The unknowns of a fit of `earlier`, rearranged for the players of `games`. New players start at 0."""
    skill = np.zeros(games.n_players)
    _, now, before = np.intersect1d(games.player_ids, earlier.player_ids, True, return_indices=True)
    skill[now] = known[before]
    return np.append(skill, known[earlier.n_players :])


def _likeliest_penalty(
    likelihood: Likelihood, games: Games, guess: float, unknowns: Floats | None, tick: Tick
) -> tuple[float, Floats]:
    """The penalty with the highest marginal likelihood, and the unknowns near it.

    By MacKay's rule (1992) it is the number of ratings that the data determines, divided by their sum of
    squares; the secant method solves that. One imagined player keeps it sensible on few matches."""
    probes = _probes(games, likelihood.layout)
    at, slope, last = float(np.log(guess)), -0.7, None
    for rounds in range(40):
        watch = stage(tick, 1 - 0.6**rounds, 1 - 0.6 ** (rounds + 1))
        penalty = float(np.exp(at))
        mode = likelihood.blurred(penalty).mode(penalty, unknowns, stage(watch, 0, 0.7), tolerance=1e-3)
        unknowns = mode.unknowns
        determined = games.n_players - penalty * _total_variance(mode, probes, stage(watch, 0.7, 1))
        learnt = mode.skill - games.head_start
        gap = np.log((max(determined, 0) + 1) / (learnt @ learnt + 0.5)) - at
        if last:
            slope = float(np.clip((gap - last[1]) / (at - last[0]), -2, -0.02))
        step = float(np.clip(-gap / slope, -1.5, 1.5))
        last, at = (at, gap), at + step
        if abs(step) < (3e-3 if rounds else 1e-4):
            return float(np.exp(at)), unknowns
    raise ConvergenceError("No penalty suits these results. Choose one yourself.")


def _probes(games: Games, layout: Layout) -> Floats | None:
    """Random vectors for `_total_variance`, or None if there are so few players that it can be exact.
    Their entries are dealt in order of first appearance, so that players' ids do not change the answer."""
    n = games.n_players
    if n <= _EXACT_TRACE:
        return None
    first = np.full(n, len(games.member))
    np.minimum.at(first, games.member, np.arange(len(games.member)))
    probes = np.zeros((layout.size, 4 if n < 5000 else 1))
    probes[np.argsort(first)] = signs(np.random.default_rng(0), n, probes.shape[1])
    return probes


def _total_variance(mode: Point, probes: Floats | None, tick: Tick) -> float:
    """The trace of the ratings' covariance: exact, or by Hutchinson's estimator."""
    if probes is None:
        players = np.arange(len(mode.skill))
        covariance = mode.precision.covariance
        return float(
            (mode.precision.columns(players, tick) if covariance is None else covariance)[
                players, players
            ].sum()
        )
    return float(np.sum(probes * mode.precision.solve(probes, 1e-3, tick)) / probes.shape[1])


ENGINE = Engine(
    "bradley-terry",
    "Bradley-Terry",
    "Rates by wins, draws and finishing orders. Best where there are no scores, and for races.",
    (PENALTY, HOME, SIDES),
    _fit,
)
