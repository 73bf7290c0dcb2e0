from threading import Event

import numpy as np
import pytest
from scipy.sparse.csgraph import connected_components

from benchmarks.coverage import coverage
from skilldesk.domain.errors import CancelledError, ConvergenceError
from skilldesk.rating.bradley_terry.likelihood import Likelihood
from skilldesk.rating.core import solve
from skilldesk.rating.core.design import design_matrix, outcome_sign, player_groups, with_columns
from skilldesk.rating.core.effects import DRAW_ODDS, Layout, effect_columns
from skilldesk.rating.core.pairings import Pairings
from skilldesk.rating.simulator import simulate, simulate_orders

SCHEDULES = {
    **{name: simulate(200, 2000, schedule=name, draws=0.2) for name in ("busy", "ladder", "groups")},
    "doubles": simulate(200, 2000, side_size=2),
    "orders": simulate_orders(200, 100, field=10),
}


@pytest.mark.parametrize("tournament", SCHEDULES.values(), ids=list(SCHEDULES))
def test_sampled_variances_are_close_to_exact_ones(monkeypatch, tournament):
    games = tournament.games.compact()
    exact = Likelihood(games).mode(1.0).precision.variances(player_groups(games))
    monkeypatch.setattr(solve, "INVERTED_SIZE", 10)
    ratio = np.sqrt(Likelihood(games).mode(1.0).precision.variances(player_groups(games)) / exact)
    assert ratio.mean() == pytest.approx(1, abs=0.02)
    assert ratio.std() < 0.07


@pytest.mark.parametrize(
    "given", [{"matches": 150}, {"matches": 500, "schedule": "ladder"}, {"matches": 40, "side_size": 2}]
)
def test_groups_are_the_connected_components(given):
    games = simulate(300, **given).games.compact()
    links = abs(design_matrix(games))
    assert np.array_equal(player_groups(games), connected_components(links.T @ links)[1])


def test_a_system_that_cannot_be_solved_is_an_error():
    turn = np.array([[1.0, 5.0], [-5.0, 1.0]])
    with pytest.raises(ConvergenceError):
        solve.conjugate_gradients(lambda x: turn @ x, np.ones(2), lambda left: left)


@pytest.mark.parametrize("engine", ["ridge", "bradley-terry"])
@pytest.mark.parametrize(
    "given", [{"players": 20, "meetings": 2}, {"players": 100, "matches": 600, "side_size": 2}]
)
def test_nine_intervals_in_ten_hold_the_truth(engine, given):
    ratings, ranks = coverage(engine, (simulate(**given, margins=True, seed=seed) for seed in range(40)))
    assert 0.85 <= ratings <= 0.95
    assert 0.85 <= ranks <= 0.97


def test_merged_singles_work_like_a_row_for_each_match():
    games = simulate(7, 90, home=0.3, draws=0.2).games
    columns, outcome = effect_columns(games, {}), outcome_sign(games)
    layout = Layout(7, (*columns, DRAW_ODDS))
    merged, rows = (
        Pairings.of(games, layout, columns, outcome),
        with_columns(design_matrix(games), *columns.values(), np.zeros(90)),
    )
    assert len(merged.count) < 90
    assert merged.totals(merged.net_wins) == pytest.approx(rows.T @ outcome)
    assert merged.curvature(merged.count).dense() == pytest.approx((rows.T @ rows).toarray())
    unknowns = np.arange(layout.size) ** 0.5
    assert merged.leads(unknowns) == pytest.approx(merged.design @ unknowns)
    tilted = merged.curvature(merged.count, last=np.linspace(-1, 2, len(merged.count)))
    assert tilted.times(np.eye(layout.size)) == pytest.approx(solve.Rows(tilted.design, merged.count).dense())


def test_cancelled_work_on_two_cores_starts_no_more(monkeypatch):
    done, dropped = [], Event()

    class Pool(solve.ThreadPoolExecutor):
        def shutdown(self, wait=True, *, cancel_futures=False):
            super().shutdown(wait=False, cancel_futures=cancel_futures)
            dropped.set()
            super().shutdown(wait)

    def work(item):
        if item:
            dropped.wait()
        done.append(item)

    def tick(share):
        if share:
            raise CancelledError

    monkeypatch.setattr(solve, "ThreadPoolExecutor", Pool)
    with pytest.raises(CancelledError):
        solve.on_two_cores(work, range(50), tick)
    assert 1 <= len(done) <= 3


def test_long_algebra_shows_progress_while_it_runs():
    ticked = Event()
    assert solve.while_ticking(lambda: ticked.wait(10), 2000, lambda _share: ticked.set())
