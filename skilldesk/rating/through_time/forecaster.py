"""Through time's best forecasts: skill on two time scales and by condition, calibrated on back-tests.

The fit's own leads make a poor calibration even when each leaves its match out, because they have seen later
results. So the careers are fitted again to the matches before each of several days, and forecast those after.
"""

from collections.abc import Iterator, Sequence
from dataclasses import astuple, dataclass, replace
from functools import cached_property
from itertools import pairwise

import numpy as np

from skilldesk.domain.games import Floats, Games, Ints
from skilldesk.domain.progress import Tick, stage
from skilldesk.rating.core.chances import Link, recalibrated
from skilldesk.rating.core.clock import continues, match_days
from skilldesk.rating.core.design import as_fixtures
from skilldesk.rating.core.effects import Columns
from skilldesk.rating.core.engine import Conditions, Forecaster, Forecasts
from skilldesk.rating.through_time.outlook import Leads, Outlook, log_odds
from skilldesk.rating.through_time.propagation import Model, settle
from skilldesk.rating.through_time.specialities import Condition, Residuals, Specialities, best_condition
from skilldesk.rating.through_time.streaks import StreakyPrior

TESTED, STEP = 0.7, 0.05
"""The share of the matches that the back-tests forecast in all, and that each one does."""
MOST_TESTED = 10_000
_MOST_REFITTED, _FEWEST_TESTS = 150_000, 3
"""A refit costs as much as the matches before it, so a large archive has fewer, which forecast as well."""
_TUNING_TOLERANCE, _TESTING_TOLERANCE = 0.01, 0.03

Tested = tuple[Floats, Columns]
"""For a run of matches, the log-odds and the link's other columns as they were forecast."""


@dataclass(frozen=True, eq=False)
class _Uncalibrated:
    outlook: Outlook
    condition: Condition | None

    @cached_property
    def _specialities(self) -> Specialities:
        assert self.condition
        return Specialities(Residuals.of(self.outlook), self.condition.codes[: len(self.outlook.games)])

    def terms(self, fixtures: Games, codes: Ints) -> tuple[Leads, Columns]:
        """The leads, and the link's other columns."""
        leads, by_condition = self.outlook.leads(fixtures), np.zeros(len(fixtures))
        if self.condition and codes.any():
            by_condition = self._specialities.leads(fixtures, codes, self.condition.spread)
        leads = replace(leads, mean=leads.mean + by_condition)
        doubt = np.minimum(leads.doubt, 1)  # Unbounded, its term could turn a favourite into an outsider.
        return leads, {
            **leads.effects,
            "doubt": leads.odds * doubt / (1 + doubt),
            "traits": log_odds(leads.from_traits, leads.doubt),
            "newcomers": leads.newcomers,
            "condition": log_odds(by_condition, leads.doubt),
        }

    def test(self, games: Games, end: int, condition: Condition | None) -> Tested:
        """Forecast the matches that follow the fitted ones in `games`, up to the index `end`."""
        matches = np.arange(len(self.outlook.games), end)
        codes = condition.codes[matches] if condition else np.zeros_like(matches)
        fixtures = as_fixtures(games.take(matches), self.outlook.games)
        leads, terms = replace(self, condition=condition).terms(fixtures, codes)
        return leads.odds, terms


@dataclass(frozen=True, eq=False, kw_only=True)
class TestedForecaster(Forecaster):
    final: _Uncalibrated
    tested: Tested | None
    """Of the latest matches. None if all were on one day."""

    def leads_up_to(self, table: Outlook, condition: Condition | None) -> bool:
        """Whether `table` has this one's matches and a few more, which are then one more back-test."""
        games, earlier = table.games, self.final.outlook.games
        return (
            self.tested is not None
            and self.condition == (condition.name if condition else None)
            and self.final.outlook.options == table.options
            and self.final.outlook.model.layout.names == table.model.layout.names
            and len(games) - len(earlier) <= 2 * _step(len(games))
            and continues(games, earlier)
        )


def tested_forecaster(
    table: Outlook, link: Link, conditions: Conditions, tick: Tick, start: Forecaster | None
) -> Forecaster:
    """Improves on the fit behind the leaderboard, and on its link."""
    games, condition = table.games, best_condition(table, conditions)
    if not (isinstance(start, TestedForecaster) and start.leads_up_to(table, condition)):
        start = None
    if start:
        estimate = start.final.outlook.carried_over(games, table.model)
    else:
        estimate = replace(table.estimate, prior=StreakyPrior(*astuple(table.estimate.prior)))
    settled = settle(table.model, estimate, stage(tick, 0, 0.4), _TUNING_TOLERANCE)
    final = _Uncalibrated(Outlook(games, table.options, *settled), condition)
    if start and start.tested:
        tests = [start.tested]
        if len(games) > len(start.final.outlook.games):
            tests.append(start.final.test(games, len(games), condition))
    else:
        tests = list(_back_tests(final, stage(tick, 0.4, 1)))
    tested = _latest(tests) if tests else None
    if tested:
        link = recalibrated(link, *tested, table.model.grades.outcome[-len(tested[0]) :])

    def forecast(fixtures: Games, codes: Ints) -> Forecasts:
        leads, terms = final.terms(fixtures, codes)
        return Forecasts(*link.chances(leads.odds, terms), final.outlook.margin(leads))

    return TestedForecaster(forecast, condition.name if condition else None, final=final, tested=tested)


def _latest(tests: Sequence[Tested]) -> Tested:
    odds, terms = zip(*tests, strict=True)
    return np.concatenate(odds)[-MOST_TESTED:], {
        name: np.concatenate([columns[name] for columns in terms])[-MOST_TESTED:] for name in terms[0]
    }


def _back_tests(final: _Uncalibrated, tick: Tick) -> Iterator[Tested]:
    """Each refit starts from the one before, and keeps the prior that was tuned on all the matches."""
    games, options, outlook = final.outlook.games, final.outlook.options, final.outlook
    blocks = list(pairwise([*stops(games), len(games)]))
    for done, (stop, end) in enumerate(blocks):
        watch = stage(tick, done / len(blocks), (done + 1) / len(blocks))
        earlier = games.take(np.arange(stop)).compact()
        model = Model(earlier, options, stage(watch, 0, 0.3))
        start = outlook.carried_over(earlier, model)
        tolerance = _TESTING_TOLERANCE if done else _TUNING_TOLERANCE
        outlook = Outlook(
            earlier, options, *settle(model, start, stage(watch, 0.3, 1), tolerance, tune=False)
        )
        yield _Uncalibrated(outlook, final.condition).test(games, end, final.condition)


def _step(matches: int) -> float:
    return max(
        STEP * min(matches, MOST_TESTED), _tested(matches) / max(_MOST_REFITTED / matches, _FEWEST_TESTS)
    )


def _tested(matches: int) -> float:
    return min(TESTED * matches, MOST_TESTED)


def stops(games: Games) -> list[int]:
    """Where the back-tests refit. Each is the first match of a day, as the order within one is arbitrary."""
    total = len(games)
    tested = _tested(total)
    wanted = np.linspace(total - tested, total, round(tested / _step(total)), endpoint=False)
    openings = np.flatnonzero(np.diff(match_days(games)) > 0) + 1
    found = np.searchsorted(openings, wanted)
    return sorted(set(openings[found[found < len(openings)]].tolist()))
