"""The fixtures that a league still needs, though nobody has entered them."""

from collections import Counter
from itertools import combinations

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from skilldesk.domain.errors import InputError
from skilldesk.domain.games import Games, Ints
from skilldesk.domain.stages import StageKind
from skilldesk.sports import sport_of
from skilldesk.tournaments.structure import Group, PlayedStage, Record, Tournament
from skilldesk.tournaments.structure.shapes import SEASON_SIZE

MOST_MEETINGS = 8
_MOST_MET = 0.8
"""The share of pairs that have met by the time a league's return matches begin."""


def has_grounds(games: Games) -> bool:
    return bool(games.home.sum() > 0.9 * len(games))


def meetings_of(
    record: Record, tournament: Tournament, stage: PlayedStage, group: Group, games: Games, units: Ints
) -> int:
    """How often each two meet in all, or 0 if no fixture is missing. `games` are between the `units`."""
    is_followed = group.finished and stage is not tournament.stages[-1]
    if stage.stage.is_drawn or stage.stage.plan.get("finished") or is_followed:
        return 0
    size, sides = len(units), np.searchsorted(units, games.member).reshape(-1, 2)
    met, sport = Counter(map(frozenset, sides.tolist())), sport_of(record.event)
    most, share = max(met.values(), default=0), len(met) / max(size * (size - 1) // 2, 1)
    grounds = has_grounds(games) and sport.home_label == "at home"
    is_season = grounds and size >= SEASON_SIZE and len(stage.groups) == 1
    before = _meetings_last_time(record, size) if len(stage.groups) == 1 and not record.has_ended else 0.0
    if before.is_integer() and max(most, 1) <= before <= MOST_MEETINGS:
        return int(before)
    if share == 1 and min(met.values()) == most:
        is_half = is_season and most == 1 and group.finished and not (tournament.champion or record.has_ended)
        return 2 if is_half else 0
    circles = connected_components(coo_array((np.ones(len(sides)), sides.T), (size, size)), directed=False)[0]
    played = np.bincount(sides.ravel(), minlength=size)
    is_even = circles == 1 and np.ptp(played) <= max(2, played.max() / 3)
    if before <= 2 and (is_even or stage.kind is StageKind.LEAGUE):
        in_turn = not grounds or max(_hosted(games).values()) == 1
        returns_begun = most == 2 and share >= _MOST_MET
        if in_turn and (returns_begun or (is_season and sport.family == "football")):
            return 2
        if stage.kind is StageKind.LEAGUE and most == 1 and not grounds:
            return 1
    raise InputError(
        f"The matches of “{record.event.name}” do not show which are still to come. "
        "Enter its fixtures, or say how often each two meet.",
        field="meetings",
    )


def _meetings_last_time(record: Record, size: int) -> float:
    """How often two met on average in the series' last edition, if all met and they were about as many."""
    event, games = record.event, record.snapshot.games
    editions = [one.id for one in record.snapshot.events.values() if one.series == event.series != ""]
    earlier = np.isin(games.event, editions) & (games.side_count == 2)
    earlier = games.event[earlier & (games.date > 0) & (games.date < record.games.date.min())]
    if not len(earlier):
        return 0.0
    last = games.take((games.event == earlier[-1]) & (games.side_count == 2))
    if (last.side_size != 1).any():
        return 0.0
    met, clubs = set(map(frozenset, _hosted(last))), last.compact().n_players
    return len(last) / len(met) if len(met) == clubs * (clubs - 1) // 2 and abs(clubs - size) <= 2 else 0.0


def _hosted(games: Games) -> Counter[tuple[int, ...]]:
    """How often each was at home to each other, or else named first."""
    sides = games.member.reshape(-1, 2)
    return Counter(map(tuple, np.where(games.home[1::2, None], sides[:, ::-1], sides).tolist()))


def missing_fixtures(games: Games, units: Ints, meetings: int) -> Games:
    """What brings each two up to so many meetings. Where there are grounds, they take turns at home."""
    hosted, grounds, found = _hosted(games), has_grounds(games), []
    for one, other in combinations(units.tolist(), 2) if meetings else ():
        for _ in range(meetings - hosted[one, other] - hosted[other, one]):
            pair = min((one, other), (other, one), key=hosted.__getitem__)
            # Nothing tells who is the host of an odd meeting, so it is on neutral ground.
            found.append((*pair, grounds and hosted[pair] < meetings // 2))
            hosted[pair] += 1
    first, second, home = np.random.default_rng(0).permutation(np.array(found, dtype=int).reshape(-1, 3)).T
    return Games.head_to_head(games.n_players, first, second, first_at_home=home)
