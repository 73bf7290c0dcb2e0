"""A simulated tournament's true distribution of skill, beside the two estimates of it."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from skilldesk.analysis.distributions.distribution import Curve, Distribution, net_of_luck, paper_estimate
from skilldesk.domain.errors import InputError, TooFewMatchesError
from skilldesk.domain.games import Floats
from skilldesk.domain.progress import Tick, no_tick, stage
from skilldesk.domain.words import counted
from skilldesk.presentation.columns import Column
from skilldesk.presentation.notebook import Tabular
from skilldesk.presentation.tables import Table
from skilldesk.rating.density import Kernel, density, wasserstein
from skilldesk.rating.simulator import population_quantiles, simulate

SMOOTHINGS = ("paper", "met")
_NARROWEST = 0.03
"""The least bandwidth of the true density. With equal players it would otherwise have no width."""


@dataclass(frozen=True, eq=False)
class Simulation(Tabular):
    """Curves and distances are in centred log-skill, unless they say otherwise."""

    group: Distribution
    """What the results alone say, as for real matches. The `corrected` estimate is here."""
    truth: Curve
    """The density of the population from which the players were drawn."""
    paper: Curve
    """The density of the paper's skills."""
    paper_truth: Curve
    """The players' true skills on the paper's scale, with the best at 1, to set beside `group.density`."""
    true_spread: float
    paper_spread: float
    paper_distance: float
    corrected_distance: float
    """Each estimate's Wasserstein distance from the truth."""

    def main_rows(self) -> Iterable[object]:
        return simulation_table(self).records()

    def main_table(self) -> Table:
        return simulation_table(self)


def simulation(
    players: int = 100,
    *,
    shape: str = "normal",
    spread: float = 1.0,
    share: float = 0.2,
    meetings: int = 1,
    draws: float = 0.0,
    home: float = 0.0,
    seed: int = 0,
    smoothing: str = "paper",
    tick: Tick = no_tick,
) -> Simulation:
    """Each pair of n `players` meets with chance `share` (p), and then plays `meetings` (k) games.

    The estimate with luck included adds a tenth of a shared game to every pair, as in the `paper`, or only
    to those that `met`.
    """
    if smoothing not in SMOOTHINGS:
        raise InputError(f"There is no smoothing “{smoothing}”. Choose paper or met.", field="smoothing")
    tournament = simulate(
        players, shape=shape, spread=spread, share=share, meetings=meetings, draws=draws, home=home, seed=seed
    )
    games = tournament.games.compact()
    if len(games) < 2:
        raise TooFewMatchesError("Hardly any pairs met. Raise the players or the share of pairs that meet.")
    names = {player: f"Simulated {player + 1}" for player in range(players)}
    group = paper_estimate("Simulated", games, names, Kernel(), stage(tick, 0, 0.1), smoothing)
    group = net_of_luck(group, stage(tick, 0.1, 1))
    assert group.corrected
    truth, paper = population_quantiles(shape, spread), np.log(group.skills)
    paper -= paper.mean()
    own = tournament.skill[games.player_ids]
    return Simulation(
        group=group,
        truth=_smoothed(truth, 0.15 * truth.std()),
        paper=_smoothed(paper, 2 * paper.std() * len(paper) ** -0.2),
        paper_truth=_smoothed(np.exp(own - own.max()), group.bandwidth),
        true_spread=0.0 if shape == "equal" else spread,
        paper_spread=float(paper.std()),
        paper_distance=wasserstein(truth, paper),
        corrected_distance=wasserstein(truth, group.corrected.x, group.corrected.y),
    )


def simulation_table(found: Simulation) -> Table:
    group = found.group
    return Table(
        (
            Column("distribution", "Curve"),
            Column("spread", "Spread", ".2f", "How far skills differ (the standard deviation of log-skill)."),
            Column(
                "distance",
                "Distance from the truth",
                ".3f",
                "How far the curve must move to match the truth (the Wasserstein distance).",
            ),
        ),
        [
            ("The truth", found.true_spread, None),
            ("With luck included", found.paper_spread, found.paper_distance),
            ("With luck taken out", group.spread, found.corrected_distance),
        ],
        f"{counted(group.players, 'simulated player')}, {counted(group.matches, 'match')}",
        [
            f"With luck taken out, the spread is probably {group.spread_low:.2f} to {group.spread_high:.2f}. "
            f"The bunching score is {group.negative_entropy:z.4f}."
        ],
    )


def _smoothed(skills: Floats, width: float) -> Curve:
    width = max(width, _NARROWEST)
    x = np.linspace(skills.min() - width, skills.max() + width, 401)
    return Curve(x, density(skills, x, width))
