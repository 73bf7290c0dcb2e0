"""The rival ways to read one table, and what counts against each."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Self

from skilldesk.domain.errors import InputError
from skilldesk.domain.matches import NewMatch
from skilldesk.importing.choices import Question
from skilldesk.importing.headers import Heading
from skilldesk.importing.layouts.layout import Layout

Fields = Mapping[str, Sequence[int]]
"""The columns of each field, from 0."""

HELD_BACK = "held back"
NO_SCORES = "not scores"
STRANGERS = "strangers"
FAR_FETCHED = "far-fetched"
"""Such a reading is offered only if there is no other."""
MARGIN = 3
"""A reading is clear of a rival whose penalties weigh this much more."""


@dataclass(frozen=True, slots=True)
class Penalty:
    name: str
    weight: float
    doubt: str = ""
    """What is in doubt, as a sentence. A reading with a doubt is never imported unasked."""


BY_CONTENT = Penalty("by content", MARGIN)


@dataclass(frozen=True)
class Proposal:
    """Where a reading starts. Its layout recognises the columns that are not `given`."""

    layout: str
    penalties: tuple[Penalty, ...] = ()
    given: Fields = field(default_factory=dict)
    header: tuple[str, ...] | None = None
    """The headings, reworded so that they are understood."""
    guesses: Mapping[int, Heading] = field(default_factory=dict)
    answers: Mapping[str, Any] = field(default_factory=dict)
    """Further choices, as if the user had made them."""
    label: str = ""
    asked: Question | None = None
    """The layout's own question, to which this is one answer."""

    @property
    def weight(self) -> float:
        return sum(penalty.weight for penalty in self.penalties)

    def amended(self, penalty: Penalty, given: Fields | None = None, label: str = "", **answers: Any) -> Self:
        return replace(
            self,
            penalties=(*self.penalties, penalty),
            given={**self.given, **(given or {})},
            answers={**self.answers, **answers},
            label=f"{self.label}; {label[0].lower()}{label[1:]}"
            if label and self.label
            else label or self.label,
        )


@dataclass(frozen=True, eq=False)
class Reading:
    """A proposal as it turned out on some of the table's rows."""

    proposal: Proposal
    layout: Layout
    fields: Fields
    matches: Sequence[NewMatch] = ()
    held_back: Mapping[int, str] = field(default_factory=dict)
    """The reason for each, by its row's number."""
    problem: InputError | None = None
    findings: tuple[Penalty, ...] = ()
    """Those of the cross-checks."""

    @property
    def weight(self) -> float:
        return self.proposal.weight + sum(penalty.weight for penalty in self.findings)

    @property
    def doubts(self) -> list[str]:
        return [penalty.doubt for penalty in (*self.proposal.penalties, *self.findings) if penalty.doubt]

    @property
    def named(self) -> frozenset[int]:
        """The columns of its players' names."""
        sides = ("side1", "side2", "player", *(("winner", "loser") if self.fields.get("loser") else ()))
        return frozenset(at for name in sides for at in self.fields.get(name, ()))

    @property
    def is_far_fetched(self) -> bool:
        return any(one.name == FAR_FETCHED for one in self.findings)

    @property
    def is_decisive(self) -> bool:
        """Whether its matches do not all end alike."""
        return len({tuple(end.place for end in one.result.finishes) for one in self.matches}) > 1

    @property
    def is_mostly_held_back(self) -> bool:
        """Over a third of its rows: about as many as chance would spoil under a wrong column."""
        return len(self.held_back) > max(len(self.outcomes) / 2, 2)

    @property
    def holds_many_back(self) -> bool:
        """More than a few slips would explain."""
        return len(self.held_back) > max(len(self.outcomes) / 6, 4) or self.is_mostly_held_back

    def is_clear_of(self, rival: "Reading") -> bool:
        """A few faulty rows are no reason to prefer a guess."""
        own, theirs = (
            sum(one.weight for one in of.findings if one.name == HELD_BACK) for of in (self, rival)
        )
        excused = max(own - theirs, 0) if rival.doubts else 0
        return rival.weight >= self.weight - excused + MARGIN

    @cached_property
    def outcomes(self) -> dict[int, list[object]]:
        """The sides, places and status of each row's matches."""
        outcomes: dict[int, list[object]] = {}
        for match in self.matches:
            places = (finish.place for finish in match.result.finishes)
            sides = frozenset(zip(map(frozenset, match.sides), places, strict=True))
            outcomes.setdefault(match.row, []).append((sides, match.result.status))
        return outcomes

    def disputes(self, other: "Reading") -> list[int]:
        """The rows that the two read differently. To hold a few rows back is not to dispute them."""
        rows = self.outcomes.keys() | other.outcomes.keys()
        if (self.is_mostly_held_back, self.holds_many_back) == (
            other.is_mostly_held_back,
            other.holds_many_back,
        ):
            rows -= self.held_back.keys() ^ other.held_back.keys()
        return sorted(row for row in rows if self.outcomes.get(row) != other.outcomes.get(row))
