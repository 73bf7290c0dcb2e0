"""Seeded tournaments among players of known skill, for the window, the tests and the benchmarks alike.

Skills are log-skills under Bradley-Terry: a lead of d wins a decided game with chance 1 / (1 + exp(-d)).
"""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from numpy.random import Generator

from skilldesk.domain.errors import InputError
from skilldesk.domain.games import Floats, Games, Ints

MAX_MATCHES = 2_000_000
MAX_PLAYERS = 200_000
GROUP_SIZE = 8
LADDER_REACH = 3
FIRST_DAY = np.datetime64("2000-01-01")

SHAPES: dict[str, Callable[[Generator, int], Floats]] = {
    "normal": lambda rng, n: rng.standard_normal(n),
    "uniform": lambda rng, n: rng.uniform(-(3**0.5), 3**0.5, n),
    "skewed": lambda rng, n: (rng.gamma(4, size=n) - 4) / 2,
    "two-humped": lambda rng, n: rng.choice([-0.96, 0.96], n) + 0.28 * rng.standard_normal(n),
    "equal": lambda _rng, n: np.zeros(n),
}
"""Draws of log-skill with mean 0 and, but for `equal`, standard deviation 1."""


@dataclass(frozen=True, eq=False)
class Tournament:
    games: Games
    """Players who happen to get no match keep their index, so call `compact` before fitting."""
    skill: Floats
    """Each player's true log-skill, at the end if it drifts. The population's mean is 0."""


def simulate(
    players: int,
    matches: int | None = None,
    *,
    shape: str | Floats = "normal",
    spread: float = 1.0,
    share: float = 1.0,
    meetings: int = 1,
    schedule: str = "random",
    side_size: int = 1,
    draws: float = 0.0,
    home: float = 0.0,
    margins: bool = False,
    years: int = 0,
    drift: float = 0.0,
    seed: int = 0,
) -> Tournament:
    """Two-sided matches. `shape` names one of `SHAPES`, or gives every player's log-skill.

    Without `matches`, each pair meets with chance `share` (p) and then plays `meetings` (k) singles, swapping
    grounds. With it, `schedule` (one of `SCHEDULES`) picks that many line-ups of `side_size` a side.
    `draws` is the chance that equals draw (Davidson's model), `home` the first side's advantage, and a margin
    is the lead in skill plus logistic noise. Matches are dated evenly over `years`, in each of which a skill
    takes a random walk of standard deviation `drift`.
    """
    if not 0 <= draws < 1:
        raise InputError("The chance of a draw must be at least 0 and below 1.", field="draws")
    if not abs(home) <= 10:
        raise InputError("Home advantage must be from -10 to 10.", field="home")
    if seed < 0:
        raise InputError("The seed must be 0 or more.", field="seed")
    rng = np.random.default_rng(seed)
    skill = _skills(rng, players, shape, spread)
    if matches is None:
        lineups = _pairs_that_meet(rng, players, share, meetings)
    else:
        lineups = SCHEDULES[schedule](rng, players, matches, 2 * side_size)
    when = np.arange(len(lineups)) / max(len(lineups), 1) * years
    strength = skill[lineups]
    if drift:
        walk = np.cumsum(rng.normal(0, drift / 12**0.5, (12 * years, players)), axis=0)
        strength += walk[(when * 12).astype(int)[:, None], lineups]
        skill = skill + walk[-1]
    size = lineups.shape[1] // 2
    lead = strength[:, :size].sum(axis=1) - strength[:, size:].sum(axis=1) + home
    margin = lead + rng.logistic(size=len(lead))
    margin[rng.random(len(lead)) * (draws + (1 - draws) * np.cosh(lead / 2)) < draws] = 0
    given = {"margin": margin} if margins else {}
    if years:
        given["date"] = _dates(when)
    games = Games.head_to_head(players, lineups[:, :size], lineups[:, size:], margin, home != 0, **given)
    return Tournament(games, skill)


def simulate_orders(
    players: int,
    matches: int,
    *,
    field: int | None = None,
    shape: str | Floats = "normal",
    spread: float = 1.0,
    seed: int = 0,
) -> Tournament:
    """Plackett-Luce finishing orders of `field` entrants (everyone by default), one a month, like funds."""
    rng = np.random.default_rng(seed)
    skill = _skills(rng, players, shape, spread)
    field = field or players
    entrants = np.array([rng.choice(players, field, replace=False) for _ in range(matches)])
    month = np.arange(matches)
    fixtures = Games.of(
        players,
        np.full(matches, field),
        np.ones(entrants.size, dtype=np.int32),
        member=entrants.ravel(),
        place=np.tile(np.arange(1, field + 1), matches),
        date=(2000 + month // 12) * 10_000 + (month % 12 + 1) * 100,
    )
    return Tournament(replay(fixtures, skill, rng), skill)


def population_quantiles(shape: str, spread: float) -> Floats:
    """Evenly spaced quantiles of the population's log-skill, which stand for its whole distribution."""
    return np.sort(spread * SHAPES[shape](np.random.default_rng(0), 1_000_000))[100::200]


def replay(games: Games, skill: Floats, rng: Generator, home: float = 0.0) -> Games:
    """The same fixtures played again. Each match's places are dealt out afresh, so a draw stays a draw."""
    form = np.bincount(games.member_side, skill[games.member]) + home * games.home
    form += rng.gumbel(size=len(form))
    if len(form) == 2 * len(games):
        ends = games.place.reshape(-1, 2)
        swap = (form[::2] > form[1::2]) != (ends[:, 0] < ends[:, 1])
        return replace(games, place=np.where(swap[:, None], ends[:, ::-1], ends).ravel())
    place = np.empty_like(games.place)
    place[np.lexsort((-form, games.side_match))] = games.place[np.lexsort((games.place, games.side_match))]
    return replace(games, place=place)


def _skills(rng: Generator, players: int, shape: str | Floats, spread: float) -> Floats:
    if not 2 <= players <= MAX_PLAYERS:
        raise InputError(f"A simulation needs from 2 to {MAX_PLAYERS:,} players.", field="players")
    if not isinstance(shape, str):
        return shape
    if shape not in SHAPES:
        raise InputError(f"“{shape}” is not a shape of skills. Choose {', '.join(SHAPES)}.", field="shape")
    if not 0 <= spread <= 10:
        raise InputError("The spread of skills must be from 0 to 10.", field="spread")
    return spread * SHAPES[shape](rng, players)


def _pairs_that_meet(rng: Generator, players: int, share: float, meetings: int) -> Ints:
    if not 0 < share <= 1:
        raise InputError("The share of pairs that meet must be above 0 and at most 1.", field="share")
    if meetings < 1:
        raise InputError("Pairs that meet must play at least 1 game.", field="meetings")
    pairs = players * (players - 1) // 2
    if (expected := round(pairs * share) * meetings) > MAX_MATCHES:
        raise InputError(
            f"That would be {expected:,} matches, and the simulator's limit is {MAX_MATCHES:,}. "
            "Lower the players, the share of pairs or the games a pair."
        )
    chosen = rng.choice(pairs, rng.binomial(pairs, share), replace=False)
    later = ((1 + np.sqrt(1 + 8 * chosen)) // 2).astype(np.int64)
    lineups = rng.permuted(np.column_stack([later, chosen - later * (later - 1) // 2]), axis=1)
    return np.concatenate([lineups[:, :: (-1) ** leg] for leg in range(meetings)])


def _distinct(draw: Callable[[int], Ints], matches: int) -> Ints:
    """Line-ups from `draw`, each drawn again until nobody is in it twice."""
    lineups, again = draw(matches), np.arange(matches)
    while len(again := again[(np.diff(np.sort(lineups[again])) == 0).any(axis=1)]):
        lineups[again] = draw(len(again))
    return lineups


def _anyone(rng: Generator, players: int, matches: int, seats: int) -> Ints:
    if players < seats:
        raise InputError(f"Each match needs {seats} players.", field="players")
    return _distinct(lambda count: rng.integers(players, size=(count, seats)), matches)


def _busy(rng: Generator, players: int, matches: int, seats: int) -> Ints:
    return _distinct(lambda count: (players * rng.random((count, seats)) ** 3).astype(np.int64), matches)


def _ladder(rng: Generator, players: int, matches: int, seats: int) -> Ints:
    window = seats + LADDER_REACH - 1
    return rng.integers(players - window + 1, size=(matches, 1)) + _anyone(rng, window, matches, seats)


def _groups(rng: Generator, players: int, matches: int, seats: int) -> Ints:
    group = rng.integers(players // GROUP_SIZE, size=(matches, 1))
    return group * GROUP_SIZE + _anyone(rng, GROUP_SIZE, matches, seats)


SCHEDULES = {"random": _anyone, "busy": _busy, "ladder": _ladder, "groups": _groups}
"""Anyone meets anyone; a few play far more than the rest; only neighbours meet; closed groups of eight."""


def _dates(years: Floats) -> Ints:
    day = FIRST_DAY + (years * 365.25).astype(np.int64).astype("timedelta64[D]")
    month = day.astype("datetime64[M]")
    index = month.astype(np.int64)
    keys: Ints = (1970 + index // 12) * 10_000 + (index % 12 + 1) * 100 + (day - month).astype(np.int64) + 1
    return keys
