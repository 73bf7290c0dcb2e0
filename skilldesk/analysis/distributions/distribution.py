"""One group's distribution of skill, in two steps: the paper's quick estimate, and then luck taken out.

The paper is Jadbabaie, Makur and Shah, "Estimation of Skill Distributions" (arXiv 2006.08189).
"""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from skilldesk.domain.errors import TooFewMatchesError
from skilldesk.domain.games import Floats, Games, Ints
from skilldesk.domain.progress import Tick, no_tick, stage
from skilldesk.domain.records import Selection
from skilldesk.rating.core.engine import Z90
from skilldesk.rating.density import Kernel, density, negative_entropy

_POINTS, _MOST_POINTS = 201, 4001
_LEAST_SPREAD = 0.005
_SKILLS_AT_ONCE = 4000


@dataclass(frozen=True, eq=False)
class Curve:
    x: Floats
    y: Floats


@dataclass(frozen=True, eq=False)
class Distribution:
    """A group's skills. `net_of_luck` fills in the fields that default to None. Intervals are of 90%."""

    name: str
    players: int
    matches: int
    negative_entropy: float
    """The mean log density at the players' skills. It is higher when they are bunched together."""
    density: Curve
    """The paper's density, of skills from 0 to 1."""
    bandwidth: float
    year: float | None
    """The middle of the dated matches, such as 2018.5."""
    names: tuple[str, ...]
    """The players, best first."""
    skills: Floats
    """The skill of each of `names`, from 0 to 1, by rank centrality with this `smoothing`."""
    player_ids: Ints = field(repr=False)
    games: Games = field(repr=False)
    kernel: Kernel = field(repr=False)
    selection: Selection = field(default_factory=Selection, repr=False)
    left_out: dict[str, int] = field(default_factory=dict)
    smoothing: str = "paper"
    score_low: float | None = None
    score_high: float | None = None
    equal_low: float | None = None
    equal_high: float | None = None
    """The range of the score when equal players play the same fixtures."""
    spread: float | None = None
    """The standard deviation of true log-skill in the population that the players come from."""
    spread_low: float | None = None
    spread_high: float | None = None
    better_wins: float | None = None
    """How often the better of two random players wins a decided game on neutral ground."""
    corrected: Curve | None = None
    """The density of true, centred log-skill."""
    deviance: Floats | None = field(default=None, repr=False)
    """How strongly the results speak against each of `rating.spread.population.SPREADS`."""
    circles: int = 1
    """How many sets of players never meet one another, even indirectly."""

    @property
    def spread_bound(self) -> str | None:
        """`under 0.41` or `over 2.30`, if the best fit is at an end of the spreads tried."""
        from skilldesk.rating.spread.population import MAX_SPREAD

        if self.spread is None or _LEAST_SPREAD <= self.spread < MAX_SPREAD:
            return None
        if self.spread >= MAX_SPREAD:
            return f"over {self.spread_low:.2f}"
        return "unknown" if self.spread_high == MAX_SPREAD else f"under {self.spread_high:.2f}"


def paper_estimate(
    name: str,
    games: Games,
    names: Mapping[int, str],
    kernel: Kernel,
    tick: Tick = no_tick,
    smoothing: str = "paper",
) -> Distribution:
    """A group's density and score. `games` are rated, played and compact; `names` are by player id."""
    from skilldesk.rating.rank_centrality.markov_chain import log_skills

    if len(games.place) < 3:
        raise TooFewMatchesError("One match is too few to show how skill is spread. Enter or import more.")
    skills = np.exp(log_skills(games, smoothing, tick))
    width = kernel.width(skills, _games_a_pair(games))
    first, last = skills.min() - width, 1 + width
    x = np.linspace(first, last, int(np.clip(20 * (last - first) / width, _POINTS, _MOST_POINTS)))
    order = np.argsort(-skills, kind="stable")
    ids = games.player_ids[order]
    return Distribution(
        name=name,
        players=games.n_players,
        matches=len(games),
        negative_entropy=float(negative_entropy(skills, width, kernel.order)),
        density=Curve(x, density(skills, x, width, kernel.order)),
        bandwidth=width,
        year=_middle_year(games),
        names=tuple(map(names.__getitem__, ids.tolist())),
        skills=skills[order],
        player_ids=ids,
        games=games,
        kernel=kernel,
        smoothing=smoothing,
    )


def net_of_luck(group: Distribution, tick: Tick = no_tick) -> Distribution:
    """The group with its spread, corrected density, score interval and equal players' range added."""
    from skilldesk.rating.core.design import player_groups
    from skilldesk.rating.rank_centrality.replays import Replays
    from skilldesk.rating.spread.population import population

    found = population(group.games, stage(tick, 0, 0.6))
    circle = player_groups(group.games)
    replays = Replays(group.games, group.smoothing, circle)
    skills = found.skill, np.zeros(group.players)
    own, equal = (_scores(group, one) for one in replays.log_skills(skills, stage(tick, 0.6, 1), found.home))
    reach = Z90 * float(own.std(ddof=1))
    equal_low, equal_high = np.quantile(equal, [0.05, 0.95], method="weibull").tolist()
    return replace(
        group,
        score_low=group.negative_entropy - reach,
        score_high=group.negative_entropy + reach,
        equal_low=equal_low,
        equal_high=equal_high,
        spread=found.spread,
        spread_low=found.low,
        spread_high=found.high,
        better_wins=found.better_wins,
        corrected=Curve(found.x, found.y),
        deviance=found.deviance,
        circles=int(circle.max()) + 1,
    )


def _scores(group: Distribution, log_skills: Floats) -> Floats:
    """The score of each column of log-skills."""
    kernel, games_a_pair, skills = group.kernel, _games_a_pair(group.games), np.exp(log_skills.T, order="C")
    widths = np.array([[kernel.width(one, games_a_pair)] for one in skills])
    step = max(_SKILLS_AT_ONCE // group.players, 1)
    batches = (slice(first, first + step) for first in range(0, len(skills), step))
    return np.concatenate([negative_entropy(skills[rows], widths[rows], kernel.order) for rows in batches])


def _games_a_pair(games: Games) -> float:
    from skilldesk.rating.rank_centrality.markov_chain import opposing_pairs

    return 2 * opposing_pairs(games) / (games.n_players * (games.n_players - 1))


def _middle_year(games: Games) -> float | None:
    dated = np.flatnonzero(games.date)
    return float(1970 + games.take(dated[[len(dated) // 2]]).day[0] / 365.25) if len(dated) else None
