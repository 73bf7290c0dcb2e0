"""Odds as programs get them, and their tables for people."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from skilldesk.presentation.cells import Cell
from skilldesk.presentation.columns import Column
from skilldesk.presentation.notebook import Tabular
from skilldesk.presentation.tables import Table
from skilldesk.presentation.wording import ordinal, versus

Result = Literal["win", "draw", "loss"]
_MOST_PLACES, _MOST_ROUNDS = 24, 4
_NEXT_NOTE = "Where no fixtures are entered, each side's most telling match is shown in place of its next."
_AT_STAKE = 0.005
"""A match that moves a chance by less is not said to change it."""


@dataclass(frozen=True, slots=True)
class Chances:
    """One entrant's. None where the event has no such thing, or does not say how it is decided."""

    title: float | None
    qualify: float | None
    """Of going on from the groups, or of getting through all the ties of an incomplete bracket."""
    top: float | None
    bottom: float | None


@dataclass(frozen=True, slots=True)
class EntrantOdds:
    name: str
    title: float | None
    places: list[float]
    """From first down. With no `title` they are places in the group, or among the ties that are entered."""
    points: float | None
    """Expected at the end of the table."""
    qualify: float | None
    top: float | None
    bottom: float | None
    points_now: float | None
    group: str
    group_places: list[float]
    reaches: dict[str, float]
    """The chance of playing in each round."""
    player_ids: tuple[int, ...]


@dataclass(frozen=True, slots=True)
class Consequence:
    result: Result
    """For the first side. In a knockout it is that of the whole tie."""
    chance: float
    sides: tuple[Chances, Chances]


@dataclass(frozen=True, slots=True)
class NextMatch:
    sides: tuple[str, str]
    date: str | None
    results: list[Consequence]
    """Without any that is too rare to measure."""
    entrants: tuple[Chances, Chances]
    """The two sides' chances before it."""


@dataclass(frozen=True, slots=True)
class Moment:
    played: int
    date: str | None
    chances: dict[str, Chances]
    """By name."""


class Stake(NamedTuple):
    key: str
    """The field of `Chances`."""
    title: str


@dataclass(frozen=True, eq=False)
class Odds(Tabular):
    event: str
    as_of: str | None
    seasons: int
    """How many were simulated."""
    played: int
    to_play: int
    top: int
    bottom: int
    """How many places the entrants' `top` and `bottom` are for."""
    entrants: Sequence[EntrantOdds]
    next_matches: Sequence[NextMatch]
    no_title: str
    notes: Sequence[str]
    summary: str = field(repr=False)
    history: Sequence[Moment] = ()

    def main_rows(self) -> Iterable[EntrantOdds]:
        return self.entrants

    @property
    def stakes(self) -> list[Stake]:
        titles = {
            "title": "Title",
            "qualify": "Qualify",
            "top": f"Top {self.top}",
            "bottom": f"Bottom {self.bottom}",
        }
        return [
            Stake(*one)
            for one in titles.items()
            if any(getattr(e, one[0]) is not None for e in self.entrants)
        ]

    def main_table(self) -> Table:
        entrants = self.entrants
        columns = self._names()
        if any(one.points is not None for one in entrants):
            columns[Column("points_now", "Points", "g")] = [one.points_now for one in entrants]
            expected = Column("points", "Expected", ".1f", "The points at the end, on average")
            columns[expected] = [one.points for one in entrants]
        stakes = {
            Column(key, title, ".1%"): [_unless_tiny(getattr(one, key)) for one in entrants]
            for key, title in self.stakes
        }
        columns |= stakes
        for at, name in enumerate(list(entrants[0].reaches)[: -_MOST_ROUNDS - 1 : -1]):
            column = Column(f"reaches:{at}", name, ".1%", "The chance of playing in this round")
            columns[column] = [_unless_tiny(one.reaches[name]) for one in entrants]
        return Table.by_column(columns, self.summary, self.notes)

    def places_table(self) -> Table:
        """In the group while there are groups, and otherwise in the whole event."""
        rows = [one.group_places or one.places for one in self.entrants]
        columns, size = self._names(), max(map(len, rows))
        for at in range(min(size, _MOST_PLACES)):
            column = Column(f"place:{at + 1}", ordinal(at + 1), ".0%")
            columns[column] = [own[at] if at < len(own) and own[at] > 0.005 else None for own in rows]
        in_groups = " in the group" * ("group" in {one.key for one in columns})
        notes = ["A blank is under half a percent. Those who share a place share the places that they fill."]
        return Table.by_column(columns, f"The chance of each place{in_groups}", notes)

    def next_table(self) -> Table:
        """A row for each chance that a next match would move."""
        results = [one for one in ("win", "draw", "loss") if one != "draw" or self._may_draw]
        rows: list[list[Cell]] = []
        for match in self.next_matches:
            for side, name in enumerate(match.sides):
                seen = {one.result: one.sides[side] for one in match.results}
                for key, title in self.stakes:
                    after = [getattr(seen.get(one), key, None) for one in results[:: -1 if side else 1]]  # type: ignore[call-overload]
                    known = [one for one in after if one is not None]
                    if known and max(known) - min(known) >= _AT_STAKE:
                        rows.append(
                            [versus(match.sides), name, title, getattr(match.entrants[side], key), *after]
                        )
        columns = [Column("match", "Match"), Column("name", "For"), Column("stake", "Chance of")]
        columns += [Column("now", "Now", ".1%"), *(Column(one, f"After a {one}", ".1%") for one in results)]
        notes = [_NEXT_NOTE if rows else "No next match would change these chances."]
        return Table(columns, rows, "What the next matches would change", notes)

    def history_table(self) -> Table:
        """Of the first stake."""
        columns: dict[Column, Sequence[Cell]] = {Column("name", "Name"): [one.name for one in self.entrants]}
        for key, _ in self.stakes[:1]:
            for moment in self.history:
                chances = [
                    _unless_tiny(getattr(moment.chances.get(one.name), key, None)) for one in self.entrants
                ]
                columns[Column(f"after:{moment.played}", f"{moment.played:,}", ".1%")] = chances
        return Table.by_column(
            columns, f"{self.stakes[0].title if self.stakes else 'Chances'}, by matches played"
        )

    @property
    def _may_draw(self) -> bool:
        return any(one.result == "draw" for match in self.next_matches for one in match.results)

    def _names(self) -> dict[Column, Sequence[Cell]]:
        columns: dict[Column, Sequence[Cell]] = {Column("name", "Name"): [one.name for one in self.entrants]}
        if len({one.group for one in self.entrants} - {""}) > 1:
            columns[Column("group", "Group")] = [one.group for one in self.entrants]
        return columns


def _unless_tiny(chance: float | None) -> float | None:
    """A blank reads better than a column of 0.0%."""
    return chance if chance and chance >= 0.0005 else None
