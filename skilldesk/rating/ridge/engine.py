"""Ridge: the ratings whose differences best match the margins, pulled towards zero by a penalty."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.random import Generator
from scipy.sparse import csr_array, diags_array

from skilldesk.domain.errors import AnalysisError
from skilldesk.domain.games import Bools, Floats, Games, Ints
from skilldesk.domain.progress import Tick, no_tick, stage
from skilldesk.rating.core.chances import RECENT_MATCHES, Link, calibrated
from skilldesk.rating.core.design import design_matrix, outcome_sign, player_groups, with_columns
from skilldesk.rating.core.effects import (
    EXTRA_PLAYER,
    Columns,
    Layout,
    effect_columns,
    effect_settings,
    effects_lead,
)
from skilldesk.rating.core.engine import (
    HOME,
    PENALTY,
    SIDES,
    Z90,
    Engine,
    ErrorCurve,
    Fit,
    Forecasts,
    Intervals,
    Option,
    Options,
    Samples,
    log_odds_per_lead,
)
from skilldesk.rating.core.leads import expected_leads
from skilldesk.rating.core.pairings import Pairings
from skilldesk.rating.core.sampling import MOST_FACTORISED
from skilldesk.rating.core.solve import Precision, Rows, Squares
from skilldesk.rating.ridge.margins import bounded
from skilldesk.rating.ridge.regression import EXACT_SIZE, HeldOut, Regression, Spectrum

_QUICK_SPECTRUM = 400
"""Up to this many players the rank and the curve cost so little that a fixed penalty reports them too."""

_WORK_PER_APPEARANCE = 15_000

BOUND = Option(
    "bound",
    "Limit routs",
    "Count a very wide margin as no more than a clear win. It is on when the engine is chosen automatically.",
    bool,
    False,
)

_IMAGINED_MATCHES = 3
"""The noise is taken to be at least what this many wholly unexplained results would show."""
_LOGIT_PER_PROBIT = 1.7
_ALL_EQUAL = "These results cannot tell the players apart: rating everyone the same predicts them as well."
_APPROXIMATE = "With this many players the penalty is approximate: it comes from seeded cross-validation."
_SAMPLED = "The draws take the penalty and the size of the noise as known."
_LITTLE_ADDED = "These results add little to the ratings that the players started from."
_OUTCOMES = "No match has a margin, so a win counts as +1, a draw as 0 and a loss as −1."


@dataclass(frozen=True, eq=False)
class RidgeFit(Fit):
    regression: Regression
    rows: Squares
    residuals: Floats
    """Per match, the margin less the fitted margin, times the root of its weight."""
    margins: Floats
    """Per match, the margin as it was counted."""
    searched: ErrorCurve | None
    spectrum: Spectrum | None

    @property
    def in_margins(self) -> bool:
        return bool(self.settings["target"] == "margins")

    @cached_property
    def _precision(self) -> Precision:
        return Precision([self.rows], self.regression.prior(max(self.settings["penalty"], 1e-8)))

    @cached_property
    def _noise(self) -> float:
        """The variance of a margin about its expected value."""
        total = self.residuals @ self.residuals + self.settings["penalty"] * (self._learnt @ self._learnt)
        return max(float(total / len(self.residuals)), self.regression.least_noise)

    @property
    def _learnt(self) -> Floats:
        return self.rating - self.games.head_start

    @cached_property
    def left_out_residuals(self) -> Floats:
        """Each match's residual had it been left out of the fit."""
        return self._left_out(slice(None))

    def _left_out(self, matches: slice) -> Floats:
        if _is_hurried(self.games):
            return HeldOut(self.regression, self.rows).residuals(self.settings["penalty"])[matches]
        residuals = self.residuals[matches]
        if self.spectrum and self.settings["penalty"] and len(self.games) >= self.games.n_players:
            return residuals / (1 - self.spectrum.leverage(self.settings["penalty"], matches))
        rows = Rows(self.regression.design[matches], np.ones(len(residuals)))
        return residuals / (1 - self._precision.leverage(rows))

    def intervals(self, tick: Tick = no_tick) -> Intervals | None:
        if not self.settings["penalty"]:
            return None
        group = player_groups(self.games)
        if not (self.searched and self.spectrum):
            return self._precision.intervals(self.rating, group, self._noise, tick)
        tick(0)
        reach = Z90 * np.sqrt(self.spectrum.doubt(self._learnt, group))
        return Intervals(self.rating - reach, self.rating + reach)

    def _sample(self, players: Ints, count: int, random: Generator, tick: Tick) -> Samples:
        if not self.settings["penalty"]:
            raise AnalysisError("With a penalty of 0 ridge has no posterior to draw from. Use one above 0.")
        names = self.regression.layout.names
        if self.searched and self.spectrum and len(players) <= MOST_FACTORISED:
            rating, effects = self.spectrum.sample(players, count, random, tick)
            rating, approximation = rating + self._learnt.mean() + self.games.head_start[players], ""
        else:
            errors, of_effects = self._precision.errors(len(self.rating), players, count, random, tick)
            rating, approximation = self.rating[players] + np.sqrt(self._noise) * errors, _SAMPLED
            effects = np.sqrt(self._noise) * of_effects + [self.effects.get(name, 0.0) for name in names]
        drawn = {
            name: effects[:, at]
            if self.regression.effects[:, at].any()
            else np.full(count, self.effects[name])
            for at, name in enumerate(names)
            if name in self.effects
        }
        return Samples(rating, drawn, approximation)

    def shares(self, player: int, tick: Tick = no_tick) -> Floats:
        return self._pull(np.array([player]), tick)[:, 0] * self.regression.target

    def influences(self, players: Ints, tick: Tick = no_tick) -> Floats | None:
        if not self.settings["penalty"]:
            return None
        return self._pull(players, tick) * self.left_out_residuals[:, None]

    def _pull(self, players: Ints, tick: Tick) -> Floats:
        """How far one more unit of each match's margin would move each of these ratings."""
        return np.asarray(self.regression.design @ self._precision.columns(players, tick))

    def curve(self, tick: Tick = no_tick) -> ErrorCurve:
        if not self.regression.is_exact:
            near = self.settings["penalty"] or 1.0
            return HeldOut(self.regression, self.rows).search(tick, near, reach=4)[1]
        if self.searched:
            return self.searched
        spectrum = self.spectrum or Spectrum(self.regression, self.rows, stage(tick, 0, 0.6))
        return spectrum.search(stage(tick, 0.6, 1))[1]

    def forecast(self, fixtures: Games) -> Forecasts:
        lead, _, effects = expected_leads(self, fixtures)
        margin = lead if self.in_margins else np.full(len(lead), np.nan)
        return Forecasts(*self._calibration[1].chances(self._log_odds(lead), effects), margin)

    def chance_at(self, rating: Floats) -> Floats:
        return self._calibration[1].expected_score(self._log_odds(rating))

    def _log_odds_per_unit(self) -> float:
        to_log_odds, link = self._calibration
        return to_log_odds * log_odds_per_lead(link.expected_score)

    def _log_odds(self, lead: Floats) -> Floats:
        # Results that fit perfectly show no noise, yet n of them support odds of only 2n + 1 to 1.
        surest = np.log(2 * len(self.games) + 1)
        return np.asarray(np.clip(self._calibration[0] * lead, -surest, surest))

    @cached_property
    def _calibration(self) -> tuple[float, Link]:
        """The log-odds that one unit of margin is worth, and the link from log-odds to chances. Both are
        learnt from how each match ended, given the margin that the other matches predicted for it."""
        recent = slice(-RECENT_MATCHES, None)
        missed = self._left_out(recent) if self.settings["penalty"] else self.residuals[recent]
        missed, margins = missed / np.sqrt(self.games.weight[recent]), self.margins[recent]
        noise = float(missed @ missed + np.mean(margins**2)) / (len(missed) + 1)
        to_log_odds = _LOGIT_PER_PROBIT / float(np.sqrt(max(noise, self.regression.least_noise)))
        effects = {name: column[recent] for name, column in effect_columns(self.games, self.settings).items()}
        outcome = outcome_sign(self.games)[recent]
        return to_log_odds, calibrated(to_log_odds * (margins - missed), effects, outcome)


def _is_hurried(games: Games) -> bool:
    """Whether to cross-validate in folds, as the exact algebra is cubic in the players and would dominate."""
    exact_work = min(games.n_players, EXACT_SIZE) ** 3
    return games.givens.one_of_many and exact_work > _WORK_PER_APPEARANCE * max(len(games.member), 10_000)


def _has_margins(games: Games) -> bool:
    """Whether any margin is known and not 0. A draw has a margin of 0 even in a sport without scores."""
    return bool(np.any(np.abs(games.margin) > 0))


def _unusable(games: Games) -> dict[str, Bools]:
    return {
        "more than two sides": games.side_count != 2,
        "no margin": np.isnan(games.margin) & _has_margins(games),
    }


def _held_effects(games: Games, columns: Columns, margins: Floats) -> dict[str, float]:
    """The effects that are not fitted. One that only a single match has could not be cross-validated."""
    held = dict(games.givens.effects)
    if np.count_nonzero(extra := columns.get(EXTRA_PLAYER.name, 0.0)) == 1:
        held[EXTRA_PLAYER.name] = float(np.sum(extra * margins) / np.sum(extra**2))
    return held


def _regression(
    games: Games, design: csr_array, layout: Layout, margins: Floats, known: Floats
) -> Regression:
    """Of what the `known` part of each lead leaves of the margins."""
    least_noise = float(np.mean(margins**2) or 1.0) * _IMAGINED_MATCHES / (len(games) + _IMAGINED_MATCHES)
    if games.givens.weight is None:
        return Regression(layout, design, margins - known, least_noise)
    root = np.sqrt(games.weight)
    return Regression(layout, csr_array(diags_array(root) @ design), root * (margins - known), least_noise)


def _kept_apart(penalty: float, games: Games, players: csr_array) -> float:
    """No more than leaves an average player's own results half their weight, if the givens ask for that."""
    if not games.givens.keep_apart:
        return penalty
    return min(penalty, float(np.square(players.data) @ games.weight[games.member_match]) / games.n_players)


def _fit(games: Games, options: Options, tick: Tick, start: Fit | None) -> RidgeFit:
    players, amounts = design_matrix(games, options["sides"] == "average"), effect_columns(games, options)
    margins = _has_margins(games) or not np.isnan(games.margin).any()
    target, limit = games.margin if margins else outcome_sign(games), None
    if options["bound"] and _has_margins(games):
        target, limit = bounded(target, with_columns(players, *amounts.values()))
    held = _held_effects(games, amounts, target)
    columns = {
        name: column * (np.count_nonzero(column) > 1 and name not in held) for name, column in amounts.items()
    }
    layout = Layout(games.n_players, tuple(columns))
    known = players @ games.head_start + effects_lead(held, amounts)
    regression = _regression(games, with_columns(players, *columns.values()), layout, target, known)
    tick(0.05)
    if pairings := Pairings.of(games, layout, columns, np.zeros(len(games))):
        rows = pairings.curvature(pairings.count)
    elif _is_hurried(games):
        rows = Rows(regression.design, np.ones(len(games)))
    else:
        rows = regression.rows(stage(tick, 0.05, 0.2))
    penalty, spectrum, curve = options["penalty"], None, None
    quick = min(games.n_players, len(games)) <= _QUICK_SPECTRUM and len(games) <= 50 * _QUICK_SPECTRUM
    if regression.is_exact and (not penalty or quick) and not _is_hurried(games):
        spectrum = Spectrum(regression, rows, stage(tick, 0.2, 0.5))
        if penalty is None:
            penalty, curve = spectrum.search(stage(tick, 0.5, 1))
            penalty = _kept_apart(penalty, games, players)
        solved = spectrum.solve(np.array([penalty]))[:, 0]
    else:
        if penalty is None:
            near = start.settings["penalty"] if isinstance(start, RidgeFit) else 0
            penalty, curve = HeldOut(regression, rows).search(stage(tick, 0.2, 0.8), near or 2.0)
            penalty = _kept_apart(penalty, games, players)
        solved = regression.solve(rows, penalty, stage(tick, 0.8, 1))
    residuals = regression.target - regression.design @ solved
    effects = {name: value for name, value in layout.named(solved).items() if columns[name].any()} | held
    settings: dict[str, Any] = {
        **options,
        "penalty": penalty,
        **effect_settings(effects),
        "target": "margins" if margins else "outcomes",
        "margin_limit": limit,
        "rank": spectrum.rank if spectrum else None,
        "error": float(curve.error.min()) if curve else None,
        "equal_error": curve.equal_error if curve else None,
        "largest_residual": float(np.abs(residuals).max()),
    }
    warnings = (_ALL_EQUAL,) if curve and curve.error.min() >= curve.equal_error * (1 - 1e-9) else ()
    if warnings and games.givens.head_start is not None:
        warnings = (_LITTLE_ADDED,)
    notes = (_APPROXIMATE,) * bool(curve and not curve.exact) + (_OUTCOMES,) * (not margins)
    return RidgeFit(
        games,
        games.head_start + solved[layout.skills],
        settings,
        regression,
        rows,
        residuals,
        target,
        curve,
        spectrum,
        effects=effects,
        notes=notes,
        warnings=warnings,
    )


ENGINE = Engine(
    "ridge",
    "Ridge",
    "Rates by winning margins. Best for one event or season with scores, and for changing partners.",
    (PENALTY, HOME, SIDES, BOUND),
    _fit,
    _unusable,
)
