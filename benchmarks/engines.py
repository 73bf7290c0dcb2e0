"""Engines beside their peers: point estimates on loaded data, with the cost of our intervals beside them.

Each peer gets its input ready made, in the form that it is quickest with.
"""

import subprocess
import sys
from contextlib import contextmanager, nullcontext
from functools import partial

import numpy as np

from benchmarks import archives, release
from benchmarks.harness import Row, duration, faster, timed, within
from skilldesk.archive import Archive
from skilldesk.domain.progress import no_tick
from skilldesk.rating.core.design import design_matrix
from skilldesk.rating.core.solve import threads_for
from skilldesk.rating.registry import ENGINES
from skilldesk.rating.ridge import regression
from skilldesk.rating.simulator import simulate

PENALTIES = np.logspace(-2, 3, 50)
SAME_ACCURACY = 1e-5
"""How close to the optimum every rating must be, ours and scikit-learn's alike."""


def fit(name, games, tick=no_tick, **options):
    engine = ENGINES[name]
    with threads_for(games.n_players):
        return engine.fit(games, engine.defaults() | options, tick, None)


def _ours(name, games, **options):
    """The time, the fit, and the start of its row's title."""
    seconds, found = timed(lambda: fit(name, games, **options), _repeats(games, 5))
    intervals, _ = timed(found.intervals, 1)
    size = f"{games.n_players:,} x {len(games):,}"
    return seconds, found, f"{ENGINES[name].label}, {size} (intervals {duration(intervals)} more)"


def _repeats(games, if_large=1):
    return 15 if len(games) <= 5000 else if_large


def _error_at(found, penalty):
    return found.spectrum.errors(np.array([penalty]))[0]


def _ridge_cv(games):
    """The time, and the fitted peer."""
    from sklearn.linear_model import RidgeCV

    design = design_matrix(games)
    return timed(lambda: RidgeCV(PENALTIES, fit_intercept=False).fit(design, games.margin), _repeats(games))


def ridge(players, matches, target):
    games = simulate(players, matches, side_size=2, margins=True).games
    ours, found, what = _ours("ridge", games)
    theirs, peer = _ridge_cv(games)
    yield faster(what, ours, theirs, "RidgeCV", target)
    error, their_error = _error_at(found, found.settings["penalty"]), -peer.best_score_
    measured = f"{error:.8f}; RidgeCV {their_error:.8f}"
    yield Row("Its leave-one-out error", measured, "no higher", error <= their_error * (1 + 1e-9))


@contextmanager
def _busy_core():
    with subprocess.Popen([sys.executable, "-c", "while True: pass"]) as other:
        try:
            yield
        finally:
            other.kill()


def ridge_through_the_archive(players, matches, when_idle, when_busy):
    """The whole leaderboard, with its intervals and remarks, from matches that are loaded."""
    path = archives.simulated(matches, "random", side_size=2, players=players)

    def rate():
        with Archive(path, read_only=True) as archive:
            games = archive.snapshot().games
            return timed(lambda: archive.rate("ridge"), 1)[0], games

    what = f'`archive.rate("ridge")`, {players:,} x {matches:,} doubles'
    for when, machine, target in (("", nullcontext, when_idle), (", one core busy", _busy_core, when_busy)):
        with machine():
            times, games = zip(*(rate() for _ in range(5)), strict=True)
            yield faster(what + when, min(times), _ridge_cv(games[0].compact())[0], "RidgeCV", target)


def approximate_penalty():
    for schedule, side_size in (("random", 2), ("busy", 1), ("ladder", 1), ("groups", 1)):
        games = simulate(1500, 12_000, schedule=schedule, side_size=side_size, margins=True).games.compact()
        exact = fit("ridge", games)
        penalty, _ = regression.HeldOut(exact.regression, exact.rows).search()
        excess = _error_at(exact, penalty) / exact.settings["error"] - 1
        what = f"Leave-one-out error of ridge's approximate penalty, 1,500 x 12,000, {schedule}"
        yield Row(what, f"{excess:+.3%}", "≤ +0.5%", excess <= 0.005)


def bradley_terry(players, matches, over_evalica, over_scikit_learn):
    import evalica
    from sklearn.linear_model import LogisticRegression

    games = simulate(players, matches).games
    ours, found, what = _ours("bradley-terry", games, penalty=1.0)
    first, second, won = games.member[::2].tolist(), games.member[1::2].tolist(), games.place[::2] == 1
    winners = [evalica.Winner.X if first_won else evalica.Winner.Y for first_won in won]
    theirs, _ = timed(lambda: evalica.bradley_terry(first, second, winners), _repeats(games, 2))
    yield faster(what, ours, theirs, "evalica", over_evalica)

    def logistic(solver, tolerance):
        model = LogisticRegression(C=1, fit_intercept=False, solver=solver, tol=tolerance, max_iter=1000)
        return model.fit(design, won).coef_[0]

    design = design_matrix(games)
    optimum, times = logistic("newton-cg", 1e-12), {}
    assert np.abs(found.rating - optimum).max() < SAME_ACCURACY
    for solver in ("newton-cg", "lbfgs", "liblinear"):
        for tolerance in np.logspace(-4, -11, 8):
            if np.abs(logistic(solver, tolerance) - optimum).max() < SAME_ACCURACY:
                times[solver], _ = timed(partial(logistic, solver, tolerance), _repeats(games, 3))
                break
    best = min(times, key=times.get)
    yield faster(what, ours, times[best], f"scikit-learn's {best}", over_scikit_learn)


def rank_centrality(players, matches, target, intervals_within=None):
    import choix

    games = simulate(players, matches).games
    ours, found, what = _ours("rank-centrality", games)
    pairs = games.member.reshape(-1, 2)
    wins = np.where((games.place[::2] == 1)[:, None], pairs, pairs[:, ::-1]).tolist()
    theirs, _ = timed(lambda: choix.rank_centrality(players, wins, alpha=1e-4), _repeats(games))
    yield faster(what, ours, theirs, "choix", target)
    if intervals_within:
        yield within("Its intervals", timed(found.intervals, 5)[0], ours, "the fit", intervals_within)
        now, before = release.side_by_side(_covered, players, matches)
        measured = f"{now:.1%}; the release {before:.1%}"
        yield Row("True skills inside them", measured, "within a point", abs(now - before) <= 0.01)


def _covered(players, matches):
    """The share of true skills, set against the field's average, that rank centrality's intervals hold."""
    import numpy as np

    from skilldesk.rating.registry import ENGINES
    from skilldesk.rating.simulator import simulate

    engine, tournament = ENGINES["rank-centrality"], simulate(players, matches)
    found = engine.fit(tournament.games, engine.defaults(), lambda _share: None, None)
    truth = np.exp(tournament.skill - tournament.skill.mean() + found.log_skill.mean())
    intervals = found.intervals()
    return float(np.mean((intervals.low <= truth) & (truth <= intervals.high)))


def run():
    yield from ridge(200, 5000, 1)
    yield from bradley_terry(200, 5000, 1, 1)
    yield from rank_centrality(200, 5000, 1)
    yield from bradley_terry(5000, 500_000, 10, 6)
    yield from rank_centrality(5000, 500_000, 20, intervals_within=4)
    yield from approximate_penalty()
    yield from ridge(1000, 50_000, 20)
    yield from ridge_through_the_archive(1000, 50_000, 40, 25)
