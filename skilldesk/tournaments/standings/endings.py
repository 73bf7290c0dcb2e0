"""Many endings of one table, such as simulated seasons, ranked at once by its own rules."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from skilldesk.domain.games import Bools, Floats, Games, Ints, runs
from skilldesk.domain.results import STATUSES, Status
from skilldesk.domain.scorecards import Scorecards
from skilldesk.tournaments.standings.counting import Count
from skilldesk.tournaments.standings.ledger import Ledger
from skilldesk.tournaments.standings.ranking import ranked
from skilldesk.tournaments.tally import Tally


class Endings(NamedTuple):
    units: Ints
    """The `id` of each row of the table, ascending."""
    rank: Ints
    """A row for each season, and a column for each unit."""
    points: Floats


class Totals(NamedTuple):
    """What is known of the endings without their matches. Only those between equals then need counting."""

    figures: Mapping[str, Floats]
    """By rule, shaped like `Endings.rank`: the points, and each tie-break that is over all matches."""
    level: Ints
    """Equal for those who are level before any rule among the tied."""
    tie_breaks: Sequence[str]

    def of(self, seasons: Ints) -> "Totals":
        figures = {rule: one[seasons] for rule, one in self.figures.items()}
        return Totals(figures, self.level[seasons], self.tie_breaks)


@dataclass(frozen=True, eq=False)
class _Cards(Scorecards):
    marked: Bools = field(kw_only=True)
    handicap: Floats = field(kw_only=True)

    def finishes(self) -> tuple[Bools, Floats]:
        return self.marked, self.handicap


def endings(
    count: Count,
    place: Ints,
    score: Floats | None = None,
    *,
    games_won: Floats | None = None,
    overtime: Bools | None = None,
    advanced: Bools | None = None,
    awaited: Games | None = None,
    totals: Totals | None = None,
) -> Endings:
    """Each array has a row for each season, and a column for each side of the fixtures that are `awaited`,
    by default those of the count.

    Memory grows with seasons times matches, so give a long league some hundreds of seasons at a time.
    """
    played, seasons = count.ledger.book, len(place)
    known, units = played.tally.games, np.flatnonzero(count.listed)
    awaited = count.awaited if awaited is None else awaited
    status = np.full(len(awaited), STATUSES.index(Status.PLAYED))
    season = Games.join([known, replace(awaited, status=status)])
    stand = ~count.struck[units]

    def of_all_units(of_standing: NDArray[Any]) -> NDArray[Any]:
        found = np.zeros((seasons, len(units)), dtype=of_standing.dtype)
        found[:, stand] = of_standing
        return found

    needed = np.ones((seasons, len(season)), dtype=np.bool_)
    if totals:
        ends = season.member_start[season.side_start]
        first, last = np.searchsorted(units, season.member[[ends[:-1], ends[1:] - 1]])
        level = of_all_units(totals.level.astype(np.int16))
        needed = level[:, first] == level[:, last]
    ending, match = np.nonzero(needed)
    games, side = season.take(match), runs(season.side_start, match)[0]
    ending = np.repeat(ending, games.side_count)
    is_known = side < len(known.place)
    old, new = side[is_known], (ending[~is_known], side[~is_known] - len(known.place))

    def whole(so_far: NDArray[Any], drawn: NDArray[Any] | None, unknown: float) -> NDArray[Any]:
        found = np.empty(len(side), dtype=so_far.dtype)
        found[is_known], found[~is_known] = so_far[old], unknown if drawn is None else drawn[new]
        return found

    games = replace(
        games,
        player_ids=np.arange(seasons * len(units)),
        member=np.searchsorted(units, games.member) + len(units) * ending[games.member_side],
        place=whole(known.place, place, 0),
        score=whole(known.score, score, np.nan),
        advanced=whole(known.advanced, advanced, False),
    )
    marked, handicap = played.cards.finishes()
    cards = _Cards(
        games,
        whole(played.games_won, games_won, np.nan),
        whole(played.overtime, overtime, False),
        marked=whole(marked, None, False),
        handicap=whole(handicap, None, 0),
    )
    earnings = replace(played, tally=Tally(games), read_cards=lambda _games: cards)
    ranking = ranked(
        replace(Ledger.of(earnings), seasons=seasons),
        np.where(count.struck[units], -1, np.arange(seasons)[:, None]).ravel(),
        adjustments=np.tile(count.adjusted[units], seasons),
        seeds=np.tile(count.seeds[units], seasons),
        all_play_all=count.is_all_play_all,
        tie_breaks=totals.tie_breaks if totals else None,
        totals={rule: of_all_units(one).ravel() for rule, one in totals.figures.items()} if totals else None,
    )
    rank, points = ranking.rank.reshape(seasons, -1), ranking.points.reshape(seasons, -1)
    return Endings(units[stand], rank[:, stand], points[:, stand])
