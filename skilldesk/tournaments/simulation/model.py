"""What is left of an event. Entrants and line-ups are numbers."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from skilldesk.domain.games import Bools, Floats, Games, Ints
from skilldesk.tournaments.standings.counting import Count
from skilldesk.tournaments.structure import Competitor, Feed, Section


class Schedule(NamedTuple):
    """Single matches between line-ups."""

    first: Ints
    second: Ints
    home: Ints
    """1 where the first side is at home, -1 where the second is, else 0."""
    day: Floats
    """Since 1970. NaN where no match of the event has a date."""


class Rubbers(NamedTuple):
    """How the matches of a schedule add up to fixtures between teams."""

    fixture: Ints
    """Per match."""
    won: Floats
    """Per fixture and side, the rubbers won so far."""
    scored: Floats


@dataclass(frozen=True, eq=False)
class OpenGroup:
    name: str
    count: Count
    entrants: Ints
    """For each unit that stands in the table, by ascending id."""
    awaited: Games
    """The fixtures between units: those of the count, and then those that the league's shape implies."""
    sides: Ints
    """A row of two entrants per fixture."""
    schedule: Schedule
    rubbers: Rubbers | None
    seeding: Ints | None
    """In a draw, each one's turn among those whom no rule parts. Otherwise they draw lots."""


class Qualifier(NamedTuple):
    group: int
    place: int


class Lot(NamedTuple):
    """One of the winners of these ties, in an order that is drawn anew in each season."""

    ties: tuple[int, ...]
    turn: int


Source = int | Feed | Qualifier | Lot | None


class Leg(NamedTuple):
    """One match of a tie. With no line-ups, its sides field their usual ones for this rubber."""

    home: int
    day: float
    rubber: int = 0
    lineups: tuple[int, int] | None = None


@dataclass(frozen=True, slots=True)
class OpenTie:
    sides: tuple[Source, Source]
    round: str
    section: Section
    column: int
    winner: int | None = None
    """The side, if that is already known."""
    legs: Sequence[Leg] = ()
    lead: float = 0
    """The first side's, so far."""
    by_aggregate: bool = False
    """Whether the lead is in goals or points, rather than in matches won."""
    away_bonus: float = 0
    """What a goal away adds to the lead beyond itself, which is too little to do more than part equals."""
    only_if: tuple[int, int] | None = None
    """A deciding final is played only if that tie goes to that side. Otherwise its second side has won."""


@dataclass(frozen=True, eq=False)
class Remainder:
    entrants: Sequence[Competitor]
    lineups: Sequence[tuple[int, ...]]
    """Each one's player ids."""
    usual: Ints
    """A row per entrant of its line-up in each rubber. Only teams have more than one."""
    gone: Bools
    """Per line-up, whether it has withdrawn and gives walkovers."""
    settled: Ints
    """Per entrant, their place as things stand. It orders those who are out already."""
    groups: Sequence[OpenGroup]
    ties: Sequence[OpenTie]
    """Each comes after those that feed it."""
    no_title: str
    """Why the title cannot be played out, if it cannot."""
    notes: Sequence[str]

    @property
    def days(self) -> list[float]:
        """Of each match to play."""
        in_groups = [day for group in self.groups for day in group.schedule.day.tolist()]
        return in_groups + [leg.day for tie in self.ties for leg in tie.legs]
