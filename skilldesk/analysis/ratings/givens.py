"""What an engine is told beside the results: weights, starting ratings, and what the selected matches
cannot show by themselves."""

from contextlib import suppress
from dataclasses import replace

import numpy as np

from skilldesk.domain.details import conditions
from skilldesk.domain.errors import InputError
from skilldesk.domain.games import Bools, Floats, Games, Givens
from skilldesk.domain.progress import no_tick
from skilldesk.domain.records import Selection
from skilldesk.domain.snapshot import Snapshot
from skilldesk.domain.weights import Weight
from skilldesk.rating.bradley_terry.engine import ENGINE as BRADLEY_TERRY
from skilldesk.rating.core.design import attendance, design_matrix, home_sign
from skilldesk.rating.core.effects import HOME_ADVANTAGE
from skilldesk.rating.core.engine import AVERAGE
from skilldesk.rating.core.solve import Precision, Rows

USUAL_HOME_POINTS = 50.0
_ENOUGH_AT_HOME = 30
"""So many telling matches show home advantage about as well as the usual figure does."""
_MOST_COMPARED = 3000
_COMPANY_STEPS, _UNEQUAL_COMPANY = 3, 25.0
_HALF_LIFE_DAYS = 1000


def weighed_by(snapshot: Snapshot, weight: Weight) -> Bools | None:
    """A mask of the snapshot's matches that the weight is for. None if the archive knows no such thing."""
    selections = [Selection(events=(weight.event,)), Selection(series=(weight.event,))]
    masks = []
    for selection in selections if weight.event else [Selection(where=conditions(weight.where))]:
        with suppress(InputError):
            masks.append(snapshot.mask(selection))
    return np.logical_or.reduce(masks) if masks else None


def weighted(snapshot: Snapshot) -> Snapshot:
    """With each match given the product of the weights that are for it."""
    if not snapshot.weights:
        return snapshot
    weights = np.ones(len(snapshot.games))
    for one in snapshot.weights:
        if (mask := weighed_by(snapshot, one)) is not None:
            weights[mask] *= one.weight
    return replace(snapshot, games=replace(snapshot.games, givens=Givens(weights)))


def starting_points(snapshot: Snapshot, sport: str, games: Games) -> Floats | None:
    """How far above the average each player starts, on the common scale. None if nobody has a figure."""
    given = {
        player: by_sport[sport] for player, by_sport in snapshot.starting_ratings.items() if sport in by_sport
    }
    points = np.zeros(max([*given, int(games.player_ids[-1])]) + 1)
    points[list(given)] = np.array(list(given.values())) - AVERAGE
    return points[games.player_ids] if points[games.player_ids].any() else None


def past_points(earlier: Games, games: Games) -> Floats | None:
    """Where each player of `games` starts, in points above the average: halfway between their own strength in
    `earlier` matches and that of the circle they now meet. None if circles were much alike, as in a league.

    One year has few matches between regions or divisions. Without this, each would be taken as average, and
    a good run against a weak circle would lead the table."""
    earlier = earlier.compact()
    fading = earlier.weight * 0.5 ** ((earlier.day.max() - earlier.day) / _HALF_LIFE_DAYS)
    fit = BRADLEY_TERRY.fit(
        replace(earlier, givens=Givens(fading)), BRADLEY_TERRY.defaults() | {"penalty": 0.1}, no_tick, None
    )
    index = np.searchsorted(earlier.player_ids, games.player_ids).clip(max=earlier.n_players - 1)
    known = earlier.player_ids[index] == games.player_ids
    own = fit.rating[index] * fit.points_per_unit
    company = _company(games, own, known)
    if company.std() <= _UNEQUAL_COMPANY:
        return None
    points = np.where(known, (own + company) / 2, company)
    return np.asarray(points - points.mean())


def _company(games: Games, points: Floats, known: Bools) -> Floats:
    """For each player, the mean of the known points in the circle that they meet."""
    totals = np.column_stack([known * points, known])
    met, size = attendance(games), np.diff(games.member_start[games.side_start])[:, None]
    played = np.bincount(games.member)[:, None]
    for _ in range(_COMPANY_STEPS):  # Each step averages over opponents, so that one's own past fades.
        totals = (met.T @ ((met @ totals) / (size - 1)) - (met.T @ (1 / (size - 1))) * totals) / played
    return np.asarray(totals[:, 0] / np.maximum(totals[:, 1], 0.05))


def hides_home_advantage(games: Games) -> bool:
    """Whether the ground goes so much with the player, as with the host of a cup, that the two cannot be
    told apart."""
    if not games.home.any() or len(games) > _MOST_COMPARED:
        return False
    games = games.take(games.side_count == 2)
    at_home = np.count_nonzero(home_sign(games))
    return bool(at_home) and _telling_at_home(games) < min(at_home / 2, _ENOUGH_AT_HOME)


def home_points(sport_games: Games, selected: Games) -> float:
    """Home advantage on the common scale, from the sport's other matches that are nearest in time."""
    others = sport_games.take(
        (sport_games.side_count == 2) & ~np.isin(sport_games.match_id, selected.match_id)
    )
    nearest = np.argsort(np.abs(others.date - np.median(selected.date)), kind="stable")[:_MOST_COMPARED]
    others = others.take(np.sort(nearest)).compact()
    if not home_sign(others).any():
        return USUAL_HOME_POINTS
    fit = BRADLEY_TERRY.fit(others, BRADLEY_TERRY.defaults() | {"penalty": 0.3}, no_tick, None)
    seen, telling = fit.effects[HOME_ADVANTAGE.name] * fit.points_per_unit, _telling_at_home(others)
    return (telling * seen + _ENOUGH_AT_HOME * USUAL_HOME_POINTS) / (telling + _ENOUGH_AT_HOME)


def _telling_at_home(games: Games) -> float:
    """How many matches' worth of the home column no choice of ratings can stand in for."""
    design, home = design_matrix(games), home_sign(games)
    skills = Precision([Rows(design, np.ones(len(games)))], np.full(games.n_players, 1e-3))
    return float(np.square(home - design @ skills.solve(design.T @ home, 1e-3)).sum())
