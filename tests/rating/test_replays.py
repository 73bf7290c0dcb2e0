from dataclasses import replace

import numpy as np
import pytest

from skilldesk.domain.games import Givens
from skilldesk.domain.progress import no_tick
from skilldesk.rating.core.design import player_groups
from skilldesk.rating.rank_centrality import replays as replaying
from skilldesk.rating.rank_centrality.markov_chain import log_skills
from skilldesk.rating.rank_centrality.replays import Replays
from skilldesk.rating.simulator import replay, simulate

SCHEDULES = {
    "a league with draws": {"players": 12, "meetings": 3, "draws": 0.3, "home": 0.3},
    "doubles in several batches": {"players": 30, "matches": 170, "side_size": 2},
    "groups": {"players": 32, "matches": 60, "schedule": "groups"},
}


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("smoothing", ["met", "paper"])
@pytest.mark.parametrize("schedule", SCHEDULES)
def test_replays_equal_one_fit_after_another(monkeypatch, schedule, smoothing, weighted):
    games, rng = simulate(**SCHEDULES[schedule]).games.compact(), np.random.default_rng(0)
    if weighted:
        monkeypatch.setattr(replaying, "_WORTH_TWO_CORES", 0)
        games = replace(games, givens=Givens(weight=np.linspace(0.2, 3, len(games))))
    skill, replays = np.linspace(-1, 1, games.n_players), Replays(games, smoothing, player_groups(games))
    replays.count = 200 if smoothing == "paper" else 5
    _, found = replays.log_skills([-skill, skill], no_tick, home=0.4)
    assert found.shape == (games.n_players, replays.count)
    played = [replay(games, skill, rng, home=0.4) for _ in range(replays.count)]
    for at in (0, 3, -1):
        assert found[:, at] == pytest.approx(log_skills(played[at], smoothing, tolerance=1e-4), abs=1e-9)
