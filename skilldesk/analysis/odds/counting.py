"""From simulated seasons to each entrant's chances, and to what each next match would change."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from skilldesk.analysis.odds.results import Chances, Consequence, EntrantOdds, NextMatch, Result
from skilldesk.domain.dates import date_from_key
from skilldesk.domain.games import Bools, Floats, Ints
from skilldesk.tournaments.simulation.model import Qualifier, Remainder
from skilldesk.tournaments.simulation.seasons import NOBODY, Seasons, place_chances, sharing
from skilldesk.tournaments.structure import Section

_FEWEST_SEASONS = 50
_RESULTS: dict[Result, int] = {"win": 1, "draw": 0, "loss": -1}


@dataclass(frozen=True, eq=False)
class Counter:
    rest: Remainder
    seasons: Seasons
    top: int
    bottom: int
    """How many places of each table. 0 for none."""

    @cached_property
    def _stakes(self) -> list[Floats | None]:
        """For each field of `Chances`, a row per entrant of their share of it in each season."""
        rest, rank = self.rest, self.seasons.rank
        top, bottom = np.zeros((2, *rank.shape))
        for group, table in (
            zip(rest.groups, self.seasons.tables, strict=True) if self.top + self.bottom else ()
        ):
            top[:, group.entrants] = _share_of_first(self.top, table.rank)
            bottom[:, group.entrants] = 1 - _share_of_first(len(group.entrants) - self.bottom, table.rank)
        title = None if rest.no_title else _share_of_first(1, rank)
        found = (title, self._qualified(), top if self.top else None, bottom if self.bottom else None)
        return [None if one is None else np.ascontiguousarray(one.T) for one in found]

    def _qualified(self) -> Floats | None:
        rest, seasons = self.rest, self.seasons
        main = [at for at, tie in enumerate(rest.ties) if tie.section is not Section.CONSOLATION]
        if not main or not (rest.groups or rest.no_title):
            return None
        found, every = np.zeros((len(seasons.rank), len(rest.entrants) + 1)), np.arange(len(seasons.rank))
        for at in main:
            for side, source in enumerate(rest.ties[at].sides):
                if not rest.groups:
                    found[every, seasons.sides[at][:, side]] = seasons.second_won[at] == side
                elif isinstance(source, int | Qualifier):
                    found[every, seasons.sides[at][:, side]] = 1
        return found[:, :NOBODY]

    def chances(self, entrant: int, among: Bools | slice = slice(None)) -> Chances:
        return Chances(*(None if one is None else float(one[entrant][among].mean()) for one in self._stakes))

    def entrants(self) -> list[EntrantOdds]:
        """The likeliest to finish high come first, within each group."""
        rest, places, reaches = self.rest, place_chances(self.seasons.rank), self._reaches()
        in_group: dict[int, tuple[Any, ...]] = {}
        for turn, (group, table) in enumerate(zip(rest.groups, self.seasons.tables, strict=True)):
            count = group.count
            columns = (
                place_chances(table.rank),
                table.points.mean(axis=0),
                count.ranking.points[count.listed & ~count.struck],
            )
            for entrant, *figures in zip(
                group.entrants.tolist(), *(one.tolist() for one in columns), strict=True
            ):
                in_group[entrant] = (turn, group.name, *figures)
        found, mean_rank = [], self.seasons.rank.mean(axis=0)
        for at, competitor in enumerate(rest.entrants):
            turn, name, group_places, points, now = in_group.get(at, (len(rest.groups), "", [], None, None))
            own = self.chances(at)
            odds = EntrantOdds(
                name=competitor.name,
                title=own.title,
                places=group_places if rest.no_title and rest.groups else places[at].tolist(),
                points=points,
                qualify=own.qualify,
                top=own.top,
                bottom=own.bottom,
                points_now=now,
                group=name,
                group_places=group_places,
                reaches={title: float(chances[at]) for title, chances in reaches.items()},
                player_ids=competitor.player_ids,
            )
            lead = np.arange(len(group_places)) @ group_places if rest.groups else -(own.title or 0)
            found.append(((turn, lead, mean_rank[at], at), odds))
        return [odds for _, odds in sorted(found, key=lambda one: one[0])]

    def _reaches(self) -> dict[str, Floats]:
        """For each round of the main draw whose field is not yet known."""
        size, rounds, open_rounds = len(self.rest.entrants), dict[str, Floats](), set()
        for tie, sides in zip(self.rest.ties, self.seasons.sides, strict=True):
            if tie.section is Section.MAIN and not tie.only_if:
                counts = np.bincount(sides[sides != NOBODY], minlength=size) / len(sides)
                rounds[tie.round] = rounds.get(tie.round, 0) + counts
                if not all(isinstance(one, int | Qualifier | None) for one in tie.sides):
                    open_rounds.add(tie.round)
        return {title: chances for title, chances in rounds.items() if title in open_rounds}

    def next_matches(self) -> list[NextMatch]:
        """Each entrant's first fixture that has both sides. Where none is entered, the most telling left."""
        found, seen = [], set[int]()
        for (one, other), date, outcome in self._fixtures():
            if not seen >= {one, other}:
                results = [
                    Consequence(
                        result, float(among.mean()), (self.chances(one, among), self.chances(other, among))
                    )
                    for result, sign in _RESULTS.items()
                    if (among := outcome == sign).sum() >= _FEWEST_SEASONS
                ]
                names = (self.rest.entrants[one].name, self.rest.entrants[other].name)
                found.append(NextMatch(names, date, results, (self.chances(one), self.chances(other))))
            seen |= {one, other}
        return found

    def _most_telling_first(self, sides: Ints, outcome: Ints) -> list[int]:
        """Fixtures, by how far their results go with what is at stake for their own sides."""
        surprise, weight = (outcome - outcome.mean(axis=0)).astype(np.float32), np.zeros(len(sides))
        for stake in self._stakes:
            if stake is not None:
                weight += np.abs(
                    np.take_along_axis(stake.astype(np.float32) @ surprise, sides.T, axis=0)
                ).sum(axis=0)
        return list(np.argsort(-weight, kind="stable"))

    def _fixtures(self) -> Iterator[tuple[list[int], str | None, Ints]]:
        for group, table in zip(self.rest.groups, self.seasons.tables, strict=True):
            entered = range(len(group.count.awaited))
            for at in entered or self._most_telling_first(group.sides, table.outcome):
                yield (
                    group.sides[at].tolist(),
                    date_from_key(int(group.awaited.date[at])),
                    table.outcome[:, at],
                )
        for tie, sides, second_won in zip(
            self.rest.ties, self.seasons.sides, self.seasons.second_won, strict=True
        ):
            if (
                tie.winner is None
                and not tie.only_if
                and (sides == sides[0]).all()
                and NOBODY not in sides[0]
            ):
                yield sides[0].tolist(), None, np.where(second_won, -1, 1)


def _share_of_first(places: int, rank: Ints) -> Floats:
    return np.asarray(((places + 1 - rank) / sharing(rank)).clip(0, 1))
