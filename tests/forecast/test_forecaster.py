"""Through time's forecaster: its back-tests, and skill by a detail."""

import csv
import json
from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from scipy import stats

from skilldesk.domain.errors import CancelledError, InputError
from skilldesk.domain.games import Games
from skilldesk.domain.progress import no_tick
from skilldesk.rating.core.chances import Link, recalibrated
from skilldesk.rating.simulator import simulate
from skilldesk.rating.through_time import engine as through_time
from skilldesk.rating.through_time import forecaster as forecasting
from skilldesk.rating.through_time.engine import ENGINE
from skilldesk.rating.through_time.foresight import is_known_before_play
from skilldesk.rating.through_time.specialities import Residuals, Specialities
from tests.support import RYDER_CUP

PLAYERS, MATCHES = 16, 1200
LIKES_CLAY = np.linspace(1.2, -1.2, PLAYERS)


def fitted(games):
    return ENGINE.fit(games, ENGINE.defaults(), no_tick, None)


@cache
def tour():
    """Winners first. The surface, 1 for clay and 2 for grass, changes from match to match."""
    random = np.random.default_rng(0)
    pairs = np.array([random.choice(PLAYERS, 2, replace=False) for _ in range(MATCHES)])
    surface, skill = random.integers(1, 3, MATCHES), random.normal(0, 0.7, PLAYERS)
    strength = skill[pairs] + LIKES_CLAY[pairs] * (1.5 - surface)[:, None] + random.gumbel(size=pairs.shape)
    winner, loser = np.take_along_axis(pairs, np.argsort(-strength), 1).T
    margin, dates = np.ceil(2 * np.ptp(strength, axis=1)), simulate(2, MATCHES, years=3).games.date
    games = Games.head_to_head(PLAYERS, winner, loser, 1, date=dates, margin=margin)
    return fitted(games), surface, skill


def write_tour(path):
    """As a result file, with a winner's country that gives results away, and two fixtures."""
    fit, surface, _ = tour()
    games = fit.games
    with path.open("w", newline="") as file:
        rows = csv.writer(file)
        rows.writerow(["Date", "Side 1", "Side 2", "Score", "Surface", "Flag", "Ball"])
        for at, (winner, loser) in enumerate(games.member.reshape(-1, 2)):
            date, court = str(games.date[at]), ["Clay", "Grass"][surface[at] - 1]
            sides = f"Player {chr(65 + winner)}", f"Player {chr(65 + loser)}"
            score, order = (f"{games.margin[at]:.0f}", "0"), -1 if at % 3 == 0 else 1
            sides, told = sides[::order], ("-".join(score[::order]), court.upper() if at % 9 == 8 else court)
            rows.writerow(
                [f"{date[:4]}-{date[4:6]}-{date[6:]}", *sides, *told, "WXYZ"[winner % 4], "PQ"[at % 2]]
            )
        for court in ("Clay", "Grass", ""):
            rows.writerow(["2040-01-01", "Player A", "Player P", "", court, "", ""])
    return path


def test_skill_by_surface_is_found_and_its_size_is_right():
    fit, surface, _ = tour()
    found = fit.forecaster([("Ball", 1 + np.arange(MATCHES) % 3), ("Surface", surface)])
    assert found.condition == "Surface"
    fixtures = Games.head_to_head(PLAYERS, [0] * 3, [PLAYERS - 1] * 3)
    unnamed, clay, grass = stats.logistic.ppf(found.forecast(fixtures, np.arange(3)).win)
    assert clay - grass == pytest.approx(2 * LIKES_CLAY[0], rel=0.3)
    assert unnamed == pytest.approx((clay + grass) / 2, abs=0.2)


def test_a_detail_that_decides_nothing_is_not_used():
    noise = np.random.default_rng(1).integers(1, 4, (10, MATCHES))
    assert tour()[0].forecaster((f"Noise {at}", codes) for at, codes in enumerate(noise)).condition is None


def test_specialities_are_those_of_a_dense_regression():
    fit, surface, _ = tour()
    codes, spread, residuals = surface * (np.arange(MATCHES) % 5 > 0), 0.3, Residuals.of(fit.outlook)
    constants, evidence = np.zeros((PLAYERS, 2)), 0.0
    for player in range(PLAYERS):
        seats = np.flatnonzero(fit.games.member == player)
        match, sign = seats // 2, 1 - 2 * (seats % 2)
        design, weight = np.equal.outer(codes[match], [1, 2]) * 1.0, residuals.precision[match]
        level = weight @ design / (weight.sum() + fit.estimate.prior.level**-2)
        precision = (design.T * weight) @ design - np.outer(level, weight @ design) + np.eye(2) / spread**2
        push = (sign * residuals.push[match]) @ design
        solved = np.linalg.solve(precision, push)
        constants[player] = solved - level @ solved
        evidence += (push @ solved - np.linalg.slogdet(spread**2 * precision)[1]) / 2
    found = Specialities(residuals, codes)
    against_newcomers = Games.head_to_head(PLAYERS + 1, np.arange(PLAYERS), [PLAYERS] * PLAYERS)
    assert found.leads(against_newcomers, np.full(PLAYERS, 2), spread) == pytest.approx(constants[:, 1])
    assert found._posterior(spread)[2] == pytest.approx(evidence)


def told_by(name):
    fit, surface, skill = tour()
    games, random = fit.games, np.random.default_rng(2)
    winner, loser = games.member.reshape(-1, 2).T
    return 1 + {
        "surface": surface,
        "surface of the month": games.date // 100 % 3,
        "winner's country": winner % 4,
        "loser's hand": loser % 5 == 0,
        "winner's seed": np.argsort(skill).argsort()[winner] // 6,
        "winner's age": (winner + np.arange(MATCHES) // 100) // 3,
        "sets played": games.margin + random.normal(0, 3, MATCHES) < 3,
        "upset": skill[winner] < skill[loser],
    }[name].astype(int)


@pytest.mark.parametrize(
    "name",
    [
        "surface",
        "surface of the month",
        "winner's country",
        "loser's hand",
        "winner's seed",
        "winner's age",
        "sets played",
        "upset",
    ],
)
def test_only_what_is_known_before_play_is_a_condition(name):
    fit = tour()[0]
    residuals = Residuals.of(fit.outlook)
    known = is_known_before_play(fit.games, told_by(name), fit.estimate.lead, residuals.surprise)
    assert known == name.startswith("surface")


def test_a_back_test_has_not_seen_what_it_forecasts():
    """Between equal players a forecast that had seen its result would lean towards it."""
    games = simulate(150, 900, years=3, shape="equal").games
    outlook = fitted(games).outlook
    wide = replace(outlook.estimate, prior=replace(outlook.estimate.prior, level=1.0))
    eager = replace(outlook, estimate=wide)
    tests = list(forecasting._back_tests(forecasting._Uncalibrated(eager, None), no_tick))
    odds = np.concatenate([odds for odds, _ in tests])
    assert len(tests) == 14
    assert odds.std() > 0.5
    assert abs(np.corrcoef(odds, outlook.model.grades.outcome[-len(odds) :])[0, 1]) < 0.1


def test_a_few_more_results_are_one_more_back_test(monkeypatch):
    monkeypatch.setattr(through_time, "WARM_MATCHES", 0)
    fit, surface, _ = tour()
    games, conditions = fit.games, [("Surface", surface)]
    earlier = fitted(games.take(np.arange(1150))).forecaster([("Surface", surface[:1150])])
    corrected = fitted(replace(games, margin=np.r_[9, games.margin[1:]])).forecaster(
        conditions, start=earlier
    )
    assert not np.array_equal(corrected.tested[0][:50], earlier.tested[0][:50])
    fresh = fit.forecaster(conditions)
    monkeypatch.delattr(forecasting, "_back_tests")
    later = fit.forecaster(conditions, start=earlier)
    assert len(later.tested[0]) == len(earlier.tested[0]) + 50
    assert later.forecast(games, surface).win == pytest.approx(fresh.forecast(games, surface).win, abs=0.03)


def test_a_back_test_never_splits_a_day():
    games = Games.head_to_head(2, [0] * 70, [1] * 70, 1, date=2020_01_01 + np.arange(70) // 14)
    assert forecasting.stops(games) == [28, 42, 56]
    one_day = fitted(replace(games, date=games.date * 0 + 2020_01_01))
    assert one_day.forecaster().forecast(games, np.zeros(70, int)).win.min() > 0.9


def test_many_forecasts_correct_a_link_and_few_do_not():
    random = np.random.default_rng(0)
    lead, newcomer = random.normal(size=20_000), random.integers(-1, 2, 20_000).astype(float)
    outcome = np.sign(0.7 * lead - 0.4 * newcomer + random.logistic(size=20_000))
    link = Link(1.0, {}, 1e-4)
    many = recalibrated(link, lead, {"new": newcomer}, outcome)
    assert (many.slope, many.effects["new"]) == pytest.approx((0.7, -0.4), abs=0.05)
    assert recalibrated(link, lead[:20], {}, outcome[:20]).slope == pytest.approx(1, abs=0.05)


def test_a_streak_counts_tomorrow_and_fades_within_the_year():
    random = np.random.default_rng(0)
    dates, first = simulate(2, 4000, years=4).games.date, random.integers(10, size=4000)
    second, quarter = (first + random.integers(1, 10, 4000)) % 10, np.arange(4000) // 250
    streak = random.normal(0, 0.8, (16, 10))
    streak[-1, :2] = 1.2, -1.2
    margin = streak[quarter, first] - streak[quarter, second] + random.logistic(size=4000)
    found = fitted(Games.head_to_head(10, first, second, margin, date=dates, margin=margin)).forecaster()
    fixtures = Games.head_to_head(10, [0, 0], [1, 1], date=[0, dates[-1] + 10_000])
    soon, later = found.forecast(fixtures, np.zeros(2, int)).win
    assert soon > 0.75
    assert later == pytest.approx(0.5, abs=0.12)


def test_the_forecaster_can_be_cancelled():
    def cancel(share):
        if share > 0.5:
            raise CancelledError

    with pytest.raises(CancelledError):
        tour()[0].forecaster((), cancel)


def test_fixtures_and_typed_matches_name_their_surface(archive, run, tmp_path):
    archive.import_file(write_tour(tmp_path / "tour.csv"), sport="foosball")
    pending = archive.predict(pending=True)
    clay, grass, unnamed = pending.forecasts
    assert (pending.condition, clay.condition.lower(), unnamed.condition) == ("Surface", "clay", None)
    assert clay.win > unnamed.win + 0.1 > grass.win + 0.2
    assert [one.win for one in archive.predict(pending=True, details={"SURFACE": "grass"}).forecasts] == [
        clay.win,
        grass.win,
        grass.win,
    ]
    line = "2040-01-01 Player A v Player P"
    typed = run("predict", archive.path, "--match", line, "--detail", "surface=clay", "--format", "json")
    assert json.loads(typed.stdout)["forecasts"][0]["win"] == pytest.approx(clay.win)
    (path := tmp_path / "next.csv").write_text(
        "Date,Side 1,Side 2,surface\n2040-01-01,Player A,Player P,grass\n"
    )
    assert archive.predict(fixtures=path).forecasts[0].win == grass.win
    assert "and not on Ball" in archive.predict(line, details={"ball": "P"}).warnings[0]
    for details, cause in (
        ({"surface": "cley"}, "no surface called"),
        ({"wind": "high"}, "no detail called"),
    ):
        with pytest.raises(InputError, match=cause):
            archive.predict(line, details=details)
    assert run("predict", archive.path, "--match", line, "--detail", "clay").exit_code == 2


def test_forecasts_default_to_through_time_and_no_table_waits_for_them(archive, monkeypatch):
    archive.import_file(RYDER_CUP)
    line = "Rory McIlroy v Lee Westwood"
    assert archive.predict(line).engine == "through-time"
    assert archive.predict(line, penalty=1.0).engine == "ridge"
    archive.predict(line)
    monkeypatch.delattr(forecasting, "_back_tests")
    assert (archive.rate().engine, archive.rate("through-time").engine) == ("ridge", "through-time")
    assert archive.predict("Patrick Reed v Lee Westwood").forecasts[0].win > 0.5
