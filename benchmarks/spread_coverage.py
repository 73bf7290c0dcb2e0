"""How often the spread's 90% interval holds the truth, in the kinds of competition that are hardest."""

from functools import partial

import numpy as np

from benchmarks.distributions import FIRST_SEED, SPREADS, league
from benchmarks.harness import Row
from skilldesk.rating.simulator import simulate
from skilldesk.rating.spread.population import population

TRIALS = 450
KINDS = {
    "Skewed skills, 150 x 1,200": partial(simulate, 150, 1200, shape="skewed"),
    "Skewed skills, a double round robin of 20": partial(league, shape="skewed"),
    "Draws and home advantage, 200 x 1,500": partial(simulate, 200, 1500, draws=0.3, home=0.4),
    "A ladder, 200 x 2,000": partial(simulate, 200, 2000, schedule="ladder"),
}


def run():
    for name, play in KINDS.items():
        inside = []
        for trial in range(TRIALS):
            spread = SPREADS[trial % len(SPREADS)]
            found = population(play(seed=FIRST_SEED + trial, spread=spread).games.compact())
            inside.append(found.low <= spread <= found.high)
        share = np.mean(inside)
        yield Row(name, f"{share:.1%} of {TRIALS}", "87 to 93%", 0.87 <= share <= 0.93)
    between, whole = np.mean([_on_a_settled_ladder(trial) for trial in range(TRIALS // 3)], axis=0)
    measured = f"{between:.1%} of {TRIALS // 3}; that of the whole field {whole:.1%}"
    yield Row("A ladder in rough order of skill: the spread between opponents", measured, "", None)


def _on_a_settled_ladder(trial):
    """Whether the interval holds the spread between opponents, and that of the field."""
    spread, rng = SPREADS[trial % len(SPREADS)], np.random.default_rng(FIRST_SEED + trial)
    skill = rng.standard_normal(200)
    skill = spread * skill[np.argsort(skill + rng.standard_normal(200))]
    games = simulate(200, 2000, shape=skill, schedule="ladder", seed=FIRST_SEED + trial).games
    found, gaps = population(games.compact()), np.diff(skill[games.member].reshape(-1, 2))
    return [found.low <= truth <= found.high for truth in (gaps.std() / np.sqrt(2), spread)]
