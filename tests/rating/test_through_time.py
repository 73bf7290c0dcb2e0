"""The linear-time algebra against dense Gaussian formulas, and the engine against known truth."""

from dataclasses import replace

import numpy as np
import pytest
from scipy import optimize, special, stats

from skilldesk.domain.games import Games
from skilldesk.domain.progress import no_tick
from skilldesk.rating.core.chances import calibrated
from skilldesk.rating.core.clock import match_days
from skilldesk.rating.core.engine import Z90
from skilldesk.rating.simulator import simulate
from skilldesk.rating.through_time import careers
from skilldesk.rating.through_time import engine as through_time
from skilldesk.rating.through_time.grades import Grades, spread
from skilldesk.rating.through_time.smoother import HEAD_START, Prior, Smoother, Timelines, prior_step
from skilldesk.rating.through_time.streaks import StreakyPrior

WALKS = Timelines(np.array([0, 0, 0, 1, 2, 2]), np.array([0.0, 0.3, 4.0, 1.0, 2.0, 2.5]))
PRIOR = Prior(level=0.7, drift=0.4, memory=3.0)
STREAKY = StreakyPrior(0.7, 0.4, 3.0, streak=0.5, streak_memory=0.9)
PRECISION, VALUES = np.array([2.0, 0.5, 1.0, 3.0, 0.2, 4.0]), np.array([1.0, -0.5, 0.3, 2.0, -1.0, 0.4])


def fitted(games, start=None, **options):
    return through_time.ENGINE.fit(games, through_time.ENGINE.defaults() | options, no_tick, start)


def kernel(timelines, prior):
    apart = np.abs(np.subtract.outer(timelines.year, timelines.year))
    same = np.equal.outer(timelines.player, timelines.player)
    age = timelines.year - np.where(same, timelines.year, np.inf).min(axis=1) + HEAD_START
    form = np.exp(-apart / prior.memory) - np.exp(-np.add.outer(age, age) / prior.memory)
    streak = prior.streak**2 * np.exp(-apart / prior.streak_memory) if isinstance(prior, StreakyPrior) else 0
    return same * (prior.level**2 + prior.form_variance * form + streak)


@pytest.mark.parametrize("prior", [PRIOR, STREAKY])
def test_the_smoother_is_a_gaussian_process(prior):
    smoother, prior_precision = prior.smoother(WALKS, PRECISION), np.linalg.inv(kernel(WALKS, prior))
    covariance = np.linalg.inv(prior_precision + np.diag(PRECISION))
    assert smoother.mean(PRECISION * VALUES) == pytest.approx(covariance @ (PRECISION * VALUES))
    assert smoother.variance == pytest.approx(np.diag(covariance))
    assert smoother.pull(VALUES) == pytest.approx(prior_precision @ VALUES)
    assert smoother.spread(VALUES) == pytest.approx(kernel(WALKS, prior) @ VALUES)


def test_the_smoothers_noise_has_the_priors_precision():
    smoother, prior_precision = Smoother(WALKS, PRIOR, PRECISION), np.linalg.inv(kernel(WALKS, PRIOR))
    random = np.random.default_rng(0)
    draws = [smoother.noise(random) for _ in range(3000)]
    assert np.cov(np.transpose(draws)) == pytest.approx(prior_precision, abs=0.08 * prior_precision.max())


@pytest.mark.parametrize("prior", [PRIOR, STREAKY])
def test_a_later_skill_is_that_of_an_unobserved_node(prior):
    longer = Timelines(np.append(WALKS.player, 2), np.append(WALKS.year, 4.5))
    covariance = np.linalg.inv(np.linalg.inv(kernel(longer, prior)) + np.diag(np.append(PRECISION, 0)))
    smoother, evidence = prior.smoother(WALKS, PRECISION), PRECISION * VALUES
    assert smoother.later(evidence, np.array([2]), np.array([2.0])) == pytest.approx(
        covariance[-1, :-1] @ evidence
    )
    assert smoother.later_variance(np.array([2]), np.array([2.0])) == pytest.approx(covariance[-1, -1])


def test_priors_are_compared_by_marginal_likelihood():
    def gap(prior):
        dense = stats.multivariate_normal(cov=kernel(WALKS, prior) + np.diag(1 / PRECISION)).logpdf(VALUES)
        smoother, evidence = prior.smoother(WALKS, PRECISION), PRECISION * VALUES
        return smoother.log_likelihood(evidence, smoother.mean(evidence)) - dense

    assert gap(PRIOR) == pytest.approx(gap(Prior(0.2, 1.1, 30.0))) == gap(STREAKY)


@pytest.mark.parametrize("start", [PRIOR, STREAKY])
def test_tuning_ends_at_the_prior_that_a_general_optimiser_finds(start):
    random = np.random.default_rng(0)
    walks = Timelines(np.repeat(np.arange(8), 12), np.sort(random.uniform(0, 4, (8, 12))).ravel())
    precision = np.full(96, 9.0)
    values = random.multivariate_normal(np.zeros(96), kernel(walks, start) + np.diag(1 / precision))

    def cost(logs):
        dense = stats.multivariate_normal(cov=kernel(walks, start.at(logs)) + np.diag(1 / precision))
        return np.sum(((logs - np.log(start.USUAL)) / start.LOG_DOUBT) ** 2) / 2 - dense.logpdf(values)

    prior = start
    for _ in range(15):
        prior = prior.at(prior.logs + prior_step(prior.smoother(walks, precision), precision * values))
    assert prior.logs == pytest.approx(optimize.minimize(cost, start.logs).x, abs=0.01)


def test_a_result_as_an_observation_has_the_moments_that_quadrature_gives():
    margin = np.array([1, -3, 0, np.nan, 2, 1])
    grades = Grades.of(Games.head_to_head(2, [0] * 6, [1] * 6, np.nan_to_num(margin, nan=-1), margin=margin))
    lead, doubt = np.array([0.2, 2.5, -1.0, 0.4, 0.0, -3.0]), np.array([0.3, 0.1, 1.0, 0.5, 2.0, 0.2])
    value, weight = grades.observed(lead, doubt)
    grid, view = np.linspace(-12, 12, 4001)[:, None], np.where(grades.outcome < 0, -1, 1)
    low, high = (special.ndtr(spread(lead, doubt) * edge - view * grid) for edge in (grades.low, grades.high))
    density = stats.norm.pdf(grid, lead, np.sqrt(doubt)) * (high - low)
    density /= density.sum(axis=0)
    mean, variance = (grid * density).sum(axis=0), 1 / (1 / doubt + weight)
    assert variance * (lead / doubt + weight * value) == pytest.approx(mean, abs=1e-6)
    assert variance == pytest.approx(((grid - mean) ** 2 * density).sum(axis=0), abs=1e-6)


@pytest.mark.parametrize("lead", [-12.0, -29.0, -200.0])
def test_the_wildest_upset_is_still_an_observation_just_past_a_draw(lead):
    grades = replace(Grades.of(Games.head_to_head(2, [0], [1], [1])), low=np.zeros(1))
    value, weight = grades.observed(np.array([lead]), np.zeros(1))
    assert weight == pytest.approx(1 - stats.truncnorm.var(-lead, np.inf), abs=2e-3)
    assert weight * (value - lead) == pytest.approx(stats.truncnorm.mean(-lead, np.inf), rel=2e-4)


def test_the_link_is_the_one_that_a_general_optimiser_finds():
    random = np.random.default_rng(0)
    lead, home = random.normal(size=900), random.integers(2, size=900).astype(float)
    hidden = 0.8 * lead + 0.4 * home + random.logistic(size=900)
    outcome = np.sign(hidden) * (np.abs(hidden) > 0.5)
    guess = np.array([1, 0, np.log(2 * np.arctanh((np.sum(outcome == 0) + 0.05) / 901))])

    def cost(point):
        win, loss = (
            special.expit(way * (point[0] * lead + point[1] * home) - np.exp(point[2])) for way in (1, -1)
        )
        chance = np.select([outcome > 0, outcome < 0], [win, loss], 1 - win - loss)
        return np.sum(((point - guess) / [0.15, 0.5, 1]) ** 2) / 2 - np.exp(
            -np.arange(900)[::-1] / 1000
        ) @ np.log(chance)

    link = calibrated(lead, {"home": home}, outcome)
    assert [link.slope, link.effects["home"], np.log(link.band)] == pytest.approx(
        optimize.minimize(cost, guess).x, abs=1e-4
    )


@pytest.mark.parametrize("side_size", [1, 2])
def test_the_fit_and_its_intervals_match_the_dense_posterior(side_size):
    fit = fitted(simulate(10, 120, side_size=side_size, home=0.3, years=3, drift=0.3).games)
    model, estimate = fit.model, fit.estimate
    value, weight = model.grades.observed(estimate.lead, model.per_match(estimate.doubt))
    timelines = model.careers.timelines
    with_now = Timelines(
        np.r_[timelines.player, :10], np.r_[timelines.year, [model.careers.last_day / 365.25] * 10]
    )
    size = len(with_now.year)
    prior = np.diag(np.r_[np.zeros(size), 1 / model.shared_precision])
    prior[:size, :size] = kernel(with_now, estimate.prior)
    design = np.hstack([model.design.toarray(), np.zeros((120, 10)), model.shared.T])
    gain = prior @ design.T @ np.linalg.inv(design @ prior @ design.T + np.diag(1 / weight))
    now = np.hstack(
        [np.zeros((10, model.nodes)), np.eye(10), np.zeros((10, 2)), model.careers.final_traits.T[:-1]]
    )
    now = fit.unit * (now - now.mean(axis=0))
    assert fit.rating == pytest.approx(now @ gain @ value, abs=0.02)
    deviation = np.sqrt(np.diag(now @ (prior - gain @ design @ prior) @ now.T))
    assert fit.intervals().high - fit.rating == pytest.approx(Z90 * deviation, rel=0.12)


@pytest.mark.parametrize("given", [{"matches": 2000}, {"matches": 1500, "side_size": 2, "margins": True}])
def test_intervals_hold_the_truth_nine_times_in_ten(given):
    inside = []
    for seed in range(5):
        tournament = simulate(120, years=6, drift=0.25, seed=seed, **given)
        truth, intervals = tournament.skill - tournament.skill.mean(), fitted(tournament.games).intervals()
        inside.append((intervals.low <= truth) & (truth <= intervals.high))
    assert 0.85 <= np.mean(inside) <= 0.95


def test_drift_and_home_advantage_are_learnt():
    still, moving = (fitted(simulate(60, 6000, years=10, drift=drift, home=0.4).games) for drift in (0, 0.4))
    assert still.settings["drift"] < 0.1 < 0.3 < moving.settings["drift"] < 0.5
    assert moving.settings["home_advantage"] == pytest.approx(0.4, abs=0.1)
    assert fitted(moving.games, home=False).settings["home_advantage"] is None


def test_margins_sharpen_ratings_whatever_their_unit():
    tournament = simulate(80, 800, margins=True, years=2)
    games = tournament.games
    with_margins, without = fitted(games), fitted(replace(games, margin=np.full(800, np.nan)))
    assert np.std(with_margins.rating - tournament.skill) < np.std(without.rating - tournament.skill)
    assert fitted(replace(games, margin=40 * np.cbrt(games.margin))).rating == pytest.approx(
        with_margins.rating
    )
    assert np.polyfit(with_margins.forecast(games).margin, games.margin, 1)[0] == pytest.approx(1, abs=0.2)
    assert np.isnan(without.forecast(games).margin).all()


def test_history_follows_a_rise_and_fall_and_peaks_in_the_middle():
    year, random = np.repeat(np.arange(2000, 2015), 60), np.random.default_rng(0)
    first = random.integers(6, size=len(year))
    second = (first + random.integers(1, 6, size=len(year))) % 6
    lead = (3 - 0.7 * np.abs(year - 2007)) * ((first == 0) * 1.0 - (second == 0))
    fit = fitted(
        Games.head_to_head(6, first, second, lead + random.logistic(size=len(year)), date=year * 10_000 + 601)
    )
    history, all_at_once = fit.history(0), fit.trajectories()
    assert 1970 + history.day[history.rating.argmax()] / 365.25 == pytest.approx(2007.4, abs=1.1)
    assert (
        all_at_once.rating[all_at_once.player == 0].max()
        == history.rating.max()
        > history.band.high[[0, -1]].max()
    )
    assert history.rating[-1] == fit.rating[0]


def test_a_career_ends_when_the_player_stops():
    fit = fitted(Games.head_to_head(3, [0, 1], [1, 2], 1, date=[1970_01_01, 1980_01_01]))
    assert [fit.history(player).day.round().tolist() for player in range(3)] == [[0], [0, 3652], [3652]]


def knock_outs(final_first):
    """Sixty undated cups of 16 among 200 players, as one event."""
    random, rows = np.random.default_rng(0), []
    skill = random.normal(size=200)
    for _ in range(60):
        left, cup = random.choice(200, 16, replace=False), []
        while len(left) > 1:
            pairs = left.reshape(-1, 2)
            pairs = np.take_along_axis(pairs, np.argsort(-skill[pairs] - random.gumbel(size=pairs.shape)), 1)
            left, cup = pairs[:, 0], cup + pairs.tolist()
        rows += cup[:: -1 if final_first else 1]
    return Games.head_to_head(200, *np.transpose(rows), 1).compact()


def test_listing_each_final_first_changes_little():
    forwards, backwards = fitted(knock_outs(False)), fitted(knock_outs(True))
    assert np.corrcoef(forwards.rating, backwards.rating)[0, 1] > 0.98


def test_an_extra_player_counts_by_their_rating():
    fit = fitted(knock_outs(False))
    one, two, three = np.argsort(np.abs(fit.rating))[:3]
    assert fit.forecast(Games.head_to_head(200, [[one, two]], [three])).win == pytest.approx(0.5, abs=0.01)


def test_it_settles_where_white_seldom_wins_and_never_loses():
    games = simulate(8, 400, home=0.1).games
    won = np.arange(400) % 30 == 0
    fit = fitted(Games.head_to_head(8, games.member[::2], games.member[1::2], won * 1, True))
    found = fit.forecast(games)
    assert [found.win.mean(), found.loss.mean()] == pytest.approx([won.mean(), 0], abs=0.02)


def test_a_far_off_fixture_is_less_certain_unless_the_archive_has_no_dates():
    games = simulate(10, 600, years=5, drift=0.3).games
    fit, undated = fitted(games), fitted(replace(games, date=games.date * 0))
    best, worst = [fit.rating.argmax()] * 2, [fit.rating.argmin()] * 2
    fixtures = Games.head_to_head(10, best, worst, date=[0, 2030_01_01])
    now, later = fit.forecast(fixtures).win
    assert now > later > 0.5
    assert np.ptp(undated.forecast(fixtures).win) == 0


def test_an_undated_match_falls_between_its_neighbours():
    games = Games.head_to_head(2, [0] * 3, [1] * 3, 1, date=[1970_01_01, 0, 1970_01_11])
    assert match_days(games).tolist() == [0, 5, 10]


def test_the_short_cuts_for_large_archives_give_nearly_the_same_ratings(monkeypatch):
    games = simulate(100, 4000, years=8, drift=0.2, margins=True).games
    plain = fitted(games).rating
    monkeypatch.setattr(through_time, "WARM_MATCHES", 0)
    for earlier in (np.arange(3999), np.arange(500, 3000)):
        assert fitted(games, fitted(games.take(earlier).compact())).rating == pytest.approx(plain, abs=0.02)
    monkeypatch.setattr(careers, "MOST_NODES", 2000)
    assert fitted(games).rating == pytest.approx(plain, abs=0.15)
