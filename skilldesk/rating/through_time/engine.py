"""Through time: skills that wander, fitted to the whole history at once and tuned by marginal likelihood.

The model follows Dangauthier, Herbrich, Minka and Graepel, "TrueSkill Through Time" (2007), with margins as
grades, skills that return to a lasting level, and traits of a career such as experience.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.random import Generator
from scipy.sparse import csr_array, eye_array, hstack

from skilldesk.domain.games import Floats, Games, Ints, starts
from skilldesk.domain.progress import Tick, no_tick, stage
from skilldesk.rating.core.chances import Link, calibrated
from skilldesk.rating.core.clock import YEAR, finishing_orders
from skilldesk.rating.core.design import centred, player_groups
from skilldesk.rating.core.effects import (
    effect_settings,
)
from skilldesk.rating.core.engine import (
    HOME,
    SIDES,
    Z90,
    Conditions,
    Engine,
    Fit,
    Forecaster,
    Forecasts,
    History,
    Intervals,
    Options,
    Samples,
    Trajectories,
)
from skilldesk.rating.core.sampling import posterior_errors
from skilldesk.rating.through_time.careers import TRAITS
from skilldesk.rating.through_time.forecaster import tested_forecaster
from skilldesk.rating.through_time.grades import LUCK
from skilldesk.rating.through_time.outlook import Outlook, final_skills, log_odds, years_idle
from skilldesk.rating.through_time.propagation import (
    HEAD_START,
    CareerEstimate,
    CareerPrecision,
    Model,
    evidence,
    settle,
)
from skilldesk.rating.through_time.smoother import USUAL_PRIOR, Smoother

WARM_MATCHES = 20_000
"""A smaller fit is quick from scratch, and then does not depend on earlier ones even in its last digits."""

_SAMPLED = (
    "The draws are of skills on the day of the last match, from a normal approximation (expectation "
    "propagation) that takes the tuned spread, drift and memory as known."
)


@dataclass(frozen=True, eq=False)
class ThroughTimeFit(Fit):
    outlook: Outlook
    link: Link
    unit: float
    """Turns a skill into a rating, which is on Bradley-Terry's scale: the log-odds of a decided match."""

    @property
    def model(self) -> Model:
        return self.precision.model

    @property
    def estimate(self) -> CareerEstimate:
        return self.outlook.estimate

    @property
    def precision(self) -> CareerPrecision:
        return self.outlook.precision

    def intervals(self, tick: Tick = no_tick) -> Intervals:
        """Each variance has two parts: what it would be if all other skills were known, which is exact, and
        what the doubt about those adds, which is estimated from seeded draws."""
        model, weight, groups = self.model, self.precision.weight, player_groups(self.games)
        precision = model.per_node(weight[model.match] * model.share**2)
        alone = Smoother(model.careers.timelines, self.estimate.prior, precision)
        size = np.bincount(groups)[groups]
        variance = (1 - 1 / size) ** 2 * alone.later_variance(np.arange(len(size)), years_idle(model))
        draws, random = int(np.clip(2_000_000 / (len(weight) + 20_000), 8, 64)), np.random.default_rng(0)
        for draw in range(draws):
            error = self.precision.draw(random, stage(tick, draw / draws, (draw + 1) / draws))
            from_others = precision * error[: model.nodes] - model.transposed @ (weight * model.leads(error))
            whole, given = (
                final_skills(alone, model, told, error)[:-1] for told in (evidence(alone, error), from_others)
            )
            variance += (centred(whole, groups) + (1 - 1 / size) * (given - whole)) ** 2 / draws
        reach = Z90 * self.unit * np.sqrt(variance)
        return Intervals(self.rating - reach, self.rating + reach, "The ranges are estimated by simulation.")

    def _sample(self, players: Ints, count: int, random: Generator, tick: Tick) -> Samples:
        model, n = self.model, len(self.rating)
        from_nodes, unexplained = self.precision.smoother.extrapolation(years_idle(model))
        from_shared = np.hstack([np.zeros((n, len(model.effects))), model.careers.final_traits.T[:n]])
        ratings = csr_array(hstack([from_nodes, csr_array(from_shared)], format="csr"))
        effects = csr_array(eye_array(model.layout.size))[[model.layout.index(name) for name in self.effects]]
        errors, of_effects = posterior_errors(self.precision, ratings, effects, players, count, random, tick)
        # Each skill has also wandered on its own since its last node, and so has the mean of all.
        own = np.sqrt(unexplained[players]) * random.standard_normal(errors.shape)
        others = np.sqrt(np.delete(unexplained, players).sum()) * random.standard_normal(count)
        errors = errors + own - (own.sum(axis=1) + others)[:, None] / n
        drawn = self.unit * of_effects + list(self.effects.values())
        return Samples(
            self.rating[players] + self.unit * errors, dict(zip(self.effects, drawn.T, strict=True)), _SAMPLED
        )

    def forecast(self, fixtures: Games) -> Forecasts:
        leads = self.outlook.leads(fixtures)
        return Forecasts(*self.link.chances(leads.odds, leads.effects), self.outlook.margin(leads))

    def forecaster(
        self, conditions: Conditions = (), tick: Tick = no_tick, start: Forecaster | None = None
    ) -> Forecaster:
        return tested_forecaster(
            self.outlook, self.link, conditions, tick, start if _may_start_warm(self.games) else None
        )

    def chance_at(self, rating: Floats) -> Floats:
        return self.link.expected_score(rating * LUCK / self.unit)

    def history(self, player: int) -> History:
        start, day, rating, variance = self._points
        part = slice(start[player], start[player + 1])
        reach = Z90 * self.unit * np.sqrt(variance[part])
        return History(day[part], rating[part], Intervals(rating[part] - reach, rating[part] + reach))

    def trajectories(self) -> Trajectories:
        start, day, rating, variance = self._points
        return Trajectories(start, day, rating, self.unit * np.sqrt(variance))

    @cached_property
    def _points(self) -> tuple[Ints, Floats, Floats, Floats]:
        """Where each player's run starts, then the day, rating and variance of each point. There is one for
        each node and, unless the player has been away for a year, one for the leaderboard's figure."""
        careers, smoother, rest = self.model.careers, self.precision.smoother, years_idle(self.model)
        timelines, players = careers.timelines, np.arange(len(rest))

        def joined(past: Any, now: Any) -> Any:
            return np.insert(past, timelines.last + 1, now)

        kept = joined(timelines.year * YEAR < careers.last_day - 0.5, rest < 1)
        return (
            starts(np.bincount(joined(timelines.player, players)[kept])),
            joined(timelines.year * YEAR, careers.last_day)[kept],
            joined(self._past, self.rating)[kept],
            joined(smoother.variance, smoother.later_variance(players, rest))[kept],
        )

    @cached_property
    def _past(self) -> Floats:
        """The rating at each node. Experience is measured against what was usual in that period: everyone
        starts the archive with none, which would otherwise make all early ratings low."""
        careers = self.model.careers
        experience = self.outlook.worth["experience"] * careers.traits[TRAITS.index("experience")].astype(
            np.float64
        )
        total = np.bincount(careers.period[careers.node], experience)
        count = np.bincount(careers.period[careers.node])
        near = np.exp(-np.abs(np.subtract.outer(*[np.arange(len(count))] * 2)) / 4)
        usual = near @ total / (near @ count)
        average = self.unit * self.outlook.now[:-1] - self.rating
        skill = self.outlook.node_skill + usual[-1] - usual[careers.period]
        return np.asarray(self.unit * skill - average[careers.timelines.player])

    def influences(self, players: Ints, tick: Tick = no_tick) -> Floats:
        """One Newton step from the fit towards the fit without each match."""
        model, lead = self.model, self.estimate.lead
        value, weight = model.grades.observed(lead, model.per_match(self.estimate.doubt))
        reach = []
        for done, player in enumerate(players):
            target = np.zeros(len(self.estimate.unknowns))
            target[model.careers.timelines.last[player]] = self.unit
            watch = stage(tick, done / len(players), (done + 1) / len(players))
            reach.append(model.leads(self.precision.solve(target, 1e-3, watch)))
        return np.transpose(np.array(reach) * weight * (value - lead))


def _may_start_warm(games: Games) -> bool:
    return len(games) >= WARM_MATCHES or games.givens.one_of_many


def _fit(games: Games, options: Options, tick: Tick, start: Fit | None) -> ThroughTimeFit:
    tick(0)
    model = Model(games, options, stage(tick, 0, 0.1))
    if (
        isinstance(start, ThroughTimeFit)
        and _may_start_warm(games)
        and start.model.layout.names == model.layout.names
    ):
        estimate = start.outlook.carried_over(games, model)
    else:
        estimate = CareerEstimate(
            USUAL_PRIOR, model.expected, model.leads(model.expected), 0.1 * model.share**2
        )
    outlook = Outlook(games, options, *settle(model, estimate, stage(tick, 0.1, 1)))
    estimate, prior, skill = outlook.estimate, outlook.estimate.prior, outlook.now[:-1]
    link = calibrated(
        log_odds(estimate.lead, model.per_match(estimate.doubt)), model.effects, model.grades.outcome
    )
    unit = LUCK * link.decided_slope
    worth = model.layout.named(unit * estimate.unknowns)
    traits = {name: worth[name] for name in TRAITS}
    effects = {name: worth[name] for name, column in model.effects.items() if column.any()} | traits
    effects |= games.givens.effects
    settings = {
        **options,
        "level_spread": unit * prior.level,
        "drift": unit * prior.drift,
        "memory_years": prior.memory,
        **effect_settings(effects),
        **traits,
    }
    learnt = skill - outlook.worth.get(HEAD_START, 0.0) * games.head_start
    rating = games.head_start + unit * centred(learnt, player_groups(games))
    return ThroughTimeFit(games, rating, settings, outlook, link, unit, effects=effects, notes=_notes(games))


def _notes(games: Games) -> tuple[str, ...]:
    if games.date.all():
        return ()
    return ("Matches without a date are placed by their playing order.",)


ENGINE = Engine(
    "through-time",
    "Through time",
    "Follows each skill as it changes, using margins if known. Best for long archives and forecasts.",
    (HOME, SIDES),
    _fit,
    finishing_orders,
)
