"""A match as it is being typed. The entry line and the form are two views of one draft."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from skilldesk.domain.dates import show_date
from skilldesk.domain.patterns import regex
from skilldesk.sports import DRAW

Span = tuple[int, int]
NEUTRAL = 0
"""Stands for the home side, 1 or 2, when there was none."""

MARKS = ("DNF", "DNS", "DSQ", "DQ", "NC", "RET", "WD", "OTL", "NR")
"""Why an entrant did not finish."""

NO_TEAM = "no team"

_NEEDS_QUOTES = regex(r"[/&+>=]|^[#@]")
_LETTER_FIRST = regex(r"[wl](?:[\s,:]|\.?$)", re.IGNORECASE)


@dataclass(frozen=True, slots=True, eq=False)
class Name:
    """Two mentions of `johnson` are two names, and may be two people."""

    text: str
    exact: bool = False
    """The user has settled it: it is this whole name, or else a new player."""
    span: Span | None = None
    team: str = ""
    """The squad that the player joins, or `NO_TEAM`, as in `Ann [for Europe]`."""

    @property
    def typed(self) -> str:
        """As the entry line takes it."""
        text = self.text
        if self.exact or _NEEDS_QUOTES.search(text):
            text = f'"{text}"' if "“" in text or "”" in text else f"“{text}”"
        return f"{text} [for {self.team}]" if self.team else text


@dataclass(frozen=True, slots=True)
class DraftSide:
    names: tuple[Name, ...] = ()
    place: int | None = None
    """Only in a finishing order."""
    mark: str = ""
    score: str = ""
    """As typed, where each entrant has one. So is the handicap."""
    handicap: str = ""

    @property
    def text(self) -> str:
        return " / ".join(name.typed for name in self.names)

    def with_score(self, colon: bool) -> str:
        """`Ann 84 (12)`. A colon after the name keeps the number from ever being read as part of it."""
        given = f"hcp {self.handicap}" if self.handicap.startswith(("+", "-")) else f"({self.handicap})"
        name = self.text + ":" * (colon and bool(self.score))
        return " ".join(filter(None, (name, self.score, self.handicap and given, self.mark)))


@dataclass(frozen=True, slots=True)
class Draft:
    sides: tuple[DraftSide, ...] = (DraftSide(), DraftSide())
    result: str = ""
    winner: int | None = None
    """The side named as the winner, or `DRAW`. None leaves it to the result."""
    home: int | None = None
    """The side at home, or `NEUTRAL`. None leaves it to the event."""
    date: str | None = None
    """None leaves it to the setting."""
    result_span: Span | None = None
    time: str | None = None
    rivals: tuple["Draft", ...] = ()
    """Other readings of the same line, which only the user can choose between."""
    details: tuple[tuple[str, str], ...] = ()
    """Names and values, as in `[surface=clay]`."""

    @property
    def is_order(self) -> bool:
        return len(self.sides) > 2 or self.is_scored or any(side.place or side.mark for side in self.sides)

    @property
    def is_scored(self) -> bool:
        return any(side.score or side.handicap for side in self.sides)

    @property
    def has_places(self) -> bool:
        return any(side.place for side in self.sides)

    @property
    def names(self) -> list[Name]:
        return [name for side in self.sides for name in side.names]

    def settled(self, labels: Mapping[Name, str]) -> "Draft":
        """The draft with each of these names standing for exactly its label."""
        return self.renamed(lambda one: Name(labels[one], True, team=one.team) if one in labels else one)

    def unquoted(self) -> "Draft":
        return self.renamed(lambda one: Name(one.text, team=one.team))

    def renamed(self, rename: Callable[[Name], Name]) -> "Draft":
        sides = (replace(side, names=tuple(map(rename, side.names))) for side in self.sides)
        return replace(self, sides=tuple(sides))

    @property
    def readings(self) -> list["Draft"]:
        """This reading and its rivals, each by itself."""
        return [replace(self, rivals=()), *self.rivals] if self.rivals else [self]

    def line(self) -> str:
        """The entry line that reads back as this draft."""
        if not self.names and not self.result:
            return ""
        if self.is_scored and not self.has_places:
            words = [", ".join(side.with_score(colon=False) for side in self.sides)]
        elif self.is_order:
            words = [self._order()]
        else:
            verb = {None: "v", 1: "beat", 2: "lost to", DRAW: "drew with"}[self.winner]
            # The comma keeps `W` from seeming to be about the second side.
            comma = "," if self.winner is None and _LETTER_FIRST.match(self.result) else ""
            words = [self.sides[0].text, verb, self.sides[1].text + comma, self.result]
        ground = {None: "", NEUTRAL: "(neutral)", 1: "(home)", 2: "(away)"}[self.home]
        tags = [f"[{name}={value}]" for name, value in self.details]
        time = f"at {self.time}" if self.time else ""
        return " ".join(filter(None, [f"{self.date}:" if self.date else "", *words, ground, time, *tags]))

    def _order(self) -> str:
        sides = sorted(self.sides, key=lambda side: (bool(side.mark), side.place or len(self.sides)))
        joints = ["", *(" = " if a.place and a.place == b.place else " > " for a, b in pairwise(sides))]
        return "".join(joint + side.with_score(colon=True) for joint, side in zip(joints, sides, strict=True))


def either(drafts: Sequence[Draft]) -> Draft:
    """One draft that holds all the readings of these."""
    first, *rivals = (reading for draft in drafts for reading in draft.readings)
    return replace(first, rivals=tuple(rivals))


@dataclass(frozen=True, slots=True)
class Heading:
    """A line that sets the round or the date for those that follow. None leaves one as it is."""

    round: str | None = None
    date: str | None = None
    """Empty for an unknown date."""

    @property
    def words(self) -> str:
        parts = [] if self.round is None else [f"round to “{self.round}”" if self.round else "round to none"]
        parts += [] if self.date is None else [f"date to {show_date(self.date) or 'unknown'}"]
        return f"Set the {' and the '.join(parts)}"
