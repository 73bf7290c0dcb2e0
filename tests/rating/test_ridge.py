from dataclasses import replace

import numpy as np
import pytest
from scipy.linalg import null_space

from skilldesk.domain.games import Games
from skilldesk.domain.progress import no_tick
from skilldesk.rating.core.design import player_groups
from skilldesk.rating.core.engine import Z90
from skilldesk.rating.ridge import regression
from skilldesk.rating.ridge.engine import ENGINE
from skilldesk.rating.ridge.regression import Spectrum
from skilldesk.rating.simulator import simulate


def ridge(games, **options):
    return ENGINE.fit(games, ENGINE.defaults() | options, no_tick, None)


def simulated(players, matches, **given):
    return simulate(players, matches, margins=True, **given).games.compact()


def dense(games):
    """The line-ups, built the slow way, with the home column last."""
    design = np.zeros((len(games), games.n_players + 1))
    for player, side in zip(games.member, games.member_side, strict=True):
        design[side // 2, player] = (-1) ** side
    design[:, -1] = 1.0 * games.home[::2] - games.home[1::2]
    return design


def naive(design, margin, penalty):
    prior = np.diag([penalty] * (design.shape[1] - 1) + [0.0 if design[:, -1].any() else 1.0])
    return np.linalg.solve(design.T @ design + prior, design.T @ margin)


def refits(games, penalty):
    design = dense(games)
    return np.array(
        [naive(np.delete(design, at, 0), np.delete(games.margin, at), penalty) for at in range(len(games))]
    )


def partly_at_home(games):
    return replace(
        games, home=np.tile([True, False, False, False, False, True], len(games))[: 2 * len(games)]
    )


SHAPES = {
    "singles": simulated(8, 40),
    "singles with home": partly_at_home(simulated(8, 40)),
    "doubles with home": partly_at_home(simulated(10, 50, side_size=2)),
    "fewer matches than players": simulated(40, 14, side_size=2),
    "fewer matches, with home": partly_at_home(simulated(40, 14, side_size=2)),
}
shapes = pytest.mark.parametrize("games", SHAPES.values(), ids=list(SHAPES))


@shapes
@pytest.mark.parametrize("penalty", [0.01, 2.0])
def test_the_shortcuts_equal_real_refits(games, penalty):
    fit, without = ridge(games, penalty=penalty), refits(games, penalty)
    assert fit.rating == pytest.approx(naive(dense(games), games.margin, penalty)[:-1])
    missed = games.margin - (dense(games) * without).sum(axis=1)
    errors = Spectrum(fit.regression, fit.rows).errors(np.array([penalty]))
    assert errors[0] == pytest.approx(np.mean(missed**2))
    assert fit.left_out_residuals == pytest.approx(missed, abs=1e-6)
    assert fit.influences(np.arange(games.n_players)) == pytest.approx(fit.rating - without[:, :-1], abs=1e-6)


@shapes
def test_no_penalty_beats_the_chosen_one(games):
    fit = ridge(games)
    spectrum = Spectrum(fit.regression, fit.rows)
    chosen = spectrum.errors(np.array([fit.settings["penalty"]]))[0]
    assert chosen == pytest.approx(fit.settings["error"], rel=1e-7)
    assert chosen <= spectrum.errors(np.logspace(-4, 4, 3000)).min() * (1 + 1e-8)


@shapes
def test_shares_add_up_to_the_rating(games):
    fit = ridge(games)
    assert fit.shares(3).sum() == pytest.approx(fit.rating[3], abs=1e-8)


@pytest.mark.parametrize("exact_size", [4000, 2])
def test_no_penalty_is_the_least_norm_solution(monkeypatch, exact_size):
    monkeypatch.setattr(regression, "EXACT_SIZE", exact_size)
    games = SHAPES["fewer matches than players"]
    fit = ridge(games, penalty=0.0)
    assert fit.rating == pytest.approx((np.linalg.pinv(dense(games)) @ games.margin)[:-1], abs=1e-7)
    assert fit.intervals() is None


def test_intervals_follow_the_posterior_of_the_centred_ratings():
    games = SHAPES["singles"]
    fit, design = ridge(games, penalty=1.5), dense(games)[:, :-1]
    noise = (np.sum((games.margin - design @ fit.rating) ** 2) + 1.5 * fit.rating @ fit.rating) / len(games)
    centre = np.eye(8) - 1 / 8
    covariance = noise * centre @ np.linalg.inv(design.T @ design + 1.5 * np.eye(8)) @ centre
    assert fit.intervals().high == pytest.approx(fit.rating + Z90 * np.sqrt(covariance.diagonal()))


def test_home_advantage_is_unpenalised_and_can_be_turned_off():
    games = simulated(10, 300, home=1.0)
    assert ridge(games, penalty=1e9).settings["home_advantage"] == pytest.approx(games.margin.mean())
    assert ridge(games, home=False).settings["home_advantage"] is None


def test_averaging_doubles_the_ratings_of_pairs():
    games = simulated(10, 200, side_size=2)
    assert ridge(games, sides="average").rating == pytest.approx(2 * ridge(games).rating, abs=1e-5)


def test_pure_noise_is_said_not_to_tell_the_players_apart():
    fit = ridge(Games.head_to_head(3, [0, 1, 2] * 2, [1, 2, 0] * 2, 1, margin=[1] * 6))
    assert "cannot tell the players apart" in fit.warnings[0]
    assert not ridge(simulated(10, 200)).warnings


@pytest.mark.parametrize(
    "given",
    [{}, {"schedule": "ladder"}, {"schedule": "groups"}, {"schedule": "busy", "side_size": 2, "home": 0.4}],
)
def test_the_approximate_penalty_is_within_half_a_percent(monkeypatch, given):
    games = simulated(400, 3000, **given)
    exact = ridge(games)
    monkeypatch.setattr(regression, "EXACT_SIZE", 10)
    approximate = ridge(games)
    penalty = approximate.settings["penalty"]
    assert (
        Spectrum(exact.regression, exact.rows).errors(np.array([penalty]))[0]
        < 1.005 * exact.settings["error"]
    )
    assert approximate.rating == pytest.approx(naive(dense(games), games.margin, penalty)[:-1], abs=1e-6)
    assert "approximate" in approximate.notes[0]
    curve = approximate.curve()
    assert curve.penalty[curve.error.argmin()] == pytest.approx(penalty)


def test_forecasts_are_calibrated():
    games = simulated(60, 8000, draws=0.25, home=0.3)
    past, future = games.take(np.arange(2000)), games.take(np.arange(2000, 8000))
    forecasts = ridge(past).forecast(future)
    for band in np.array_split(np.argsort(forecasts.win), 4):
        assert np.mean(future.margin[band] > 0) == pytest.approx(forecasts.win[band].mean(), abs=0.04)
    assert np.mean(future.margin == 0) == pytest.approx(forecasts.draw.mean(), abs=0.02)


def test_agrees_with_scikit_learn():
    linear_model = pytest.importorskip("sklearn.linear_model")
    games, grid = simulated(30, 200, side_size=2), np.logspace(-2, 2, 400)
    peer = linear_model.RidgeCV(grid, fit_intercept=False).fit(dense(games)[:, :-1], games.margin)
    assert ridge(games).settings["penalty"] == pytest.approx(peer.alpha_, rel=0.02)
    assert ridge(games, penalty=peer.alpha_).rating == pytest.approx(peer.coef_)


@pytest.mark.parametrize(
    "given", [{"side_size": 2, "home": 0.3}, {"schedule": "ladder"}, {"schedule": "busy"}]
)
def test_single_precision_leverages_give_the_same_penalty(monkeypatch, given):
    games = simulated(300, 2500, **given)
    plain = ridge(games)
    monkeypatch.setattr(regression, "_LARGE_WORK", 0)
    thrifty = ridge(games)
    assert thrifty.settings["penalty"] == pytest.approx(plain.settings["penalty"], rel=1e-4)
    assert thrifty.curve().error == pytest.approx(plain.curve().error, rel=1e-3)
    assert thrifty.settings["error"] == pytest.approx(plain.settings["error"], rel=1e-7)


@shapes
def test_intervals_of_a_chosen_penalty_average_over_all_penalties(games):
    fit, design, margin = ridge(games), dense(games), games.margin
    keep = null_space(design[:, -1:].T).T
    design, margin = keep @ design[:, :-1], keep @ margin
    group = player_groups(games)
    centre = np.eye(len(group)) - (group == group[:, None]) / np.bincount(group)[group]
    weights, errors = [], []
    for penalty in np.geomspace(1e-4, 1e4, 401):
        marginal = np.eye(len(margin)) + design @ design.T / penalty
        square = margin @ np.linalg.solve(marginal, margin)
        prior = penalty**0.5 / (1 + penalty)
        weights.append(prior * np.linalg.det(marginal) ** -0.5 * square ** (-len(margin) / 2))
        inverse = np.linalg.inv(design.T @ design + penalty * np.eye(len(group)))
        moved = centre @ (inverse @ design.T @ margin - fit.rating)
        errors.append(square / (len(margin) - 2) * (centre @ inverse @ centre).diagonal() + moved**2)
    reach = Z90 * np.sqrt(np.average(errors, axis=0, weights=weights))
    assert fit.intervals().high == pytest.approx(fit.rating + reach, abs=1e-5)


def test_matches_scanned_in_blocks_give_the_same_errors(monkeypatch):
    games = SHAPES["doubles with home"]
    whole = ridge(games)
    leverage = whole.spectrum.leverage(2.0, slice(None))
    monkeypatch.setattr(regression, "_BLOCK", 7)
    parted = ridge(games)
    assert parted.curve().error == pytest.approx(whole.curve().error)
    assert parted.spectrum.leverage(2.0, slice(-20, None)) == pytest.approx(leverage[-20:])


def test_the_curve_of_a_given_penalty_shows_progress_during_its_decomposition(monkeypatch):
    fit, shares = ridge(simulated(450, 900), penalty=1.0), []

    def decompose(work, _size, tick):
        tick(0.5)
        assert shares
        return work()

    monkeypatch.setattr(regression, "while_ticking", decompose)
    assert fit.spectrum is None
    assert fit.curve(shares.append).exact
    assert shares == sorted(shares)
