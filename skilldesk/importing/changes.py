"""What a table does to records that are in the archive already, and what it asks about them."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum

from skilldesk.domain.imported import ImportedRow
from skilldesk.domain.matches import NewMatch
from skilldesk.domain.messages import Message, OneOf, Option, aside
from skilldesk.domain.records import Player
from skilldesk.importing.choices import Choices, Fault, HeldBack, Offer
from skilldesk.importing.marks import FileRows


class Kind(StrEnum):
    FILLED = "Filled in"
    """A fixture has its result, or a record learns more. Nobody is asked."""
    CHANGED = "Changed in the file"
    BOTH = "Changed in both"
    UNSURE = "Differs"
    """Nothing shows whether the file or the archive has changed."""
    DELETED = "Deleted in the archive"
    REPEAT = "Perhaps a repeat"
    GONE = "Gone from the file"


_CORRECTING = {
    "apply": "Correct the stored match",
    "add": "Add it as another match",
    "skip": "Keep the stored result",
}
_ANSWERS: Mapping[Kind, Mapping[str, str]] = {
    Kind.FILLED: {},
    Kind.DELETED: {"apply": "Bring it back", "skip": "Leave it out"},
    Kind.REPEAT: {"skip": "It is the same match", "add": "Add it as another match"},
    Kind.GONE: {"apply": "Remove the match", "skip": "Keep the match"},
}
_REASONS = {
    Kind.CHANGED: "This looks like a correction: the archive has {was}, and this row has {now}.",
    Kind.BOTH: "This row and its match have both changed, so it is not taken as a correction: the archive "
    "has {was}, and this row has {now}.",
    Kind.UNSURE: "This may be a correction, or the archive may have been edited: the archive has {was}, and "
    "this row has {now}.",
    Kind.DELETED: "This row has {now}, but its match seems to have been deleted from the archive.",
    Kind.REPEAT: "An earlier file had {was} too, and without dates it is not clear whether this is the same "
    "match.",
}


@dataclass(frozen=True, slots=True)
class Change:
    kind: Kind
    row: int
    """In this file or, if it is gone, in the earlier one."""
    was: str
    """What the archive has, in words."""
    now: str
    """What the file has."""
    key: int = 0
    """By which it is answered: its row or, if it is gone, its match's id."""
    choice: str | None = None
    of_a_match: bool = True

    @property
    def answers(self) -> Mapping[str, str]:
        """The label of each choice."""
        if not self.of_a_match and self.kind is not Kind.FILLED:
            return {"apply": "Take the file's", "skip": "Keep the archive's"}
        return _ANSWERS.get(self.kind, _CORRECTING)

    def offers(self, sheet: str) -> tuple[Offer, ...]:
        name = "row_removals" if self.kind is Kind.GONE else "row_corrections"
        key = self.key if self.kind is Kind.GONE else (sheet, self.key)
        return tuple(Offer(label, {name: {key: choice}}) for choice, label in self.answers.items())

    def held_back(self, sheet: str) -> HeldBack:
        text = _REASONS[self.kind].format(was=f"“{self.was}”", now=f"“{self.now}”")
        how = aside(Option("corrections", OneOf(tuple(self.answers))))
        reason = Message(f"{text} Say what to do", how, ".")
        return HeldBack(self.row, reason, sheet=sheet, offers=self.offers(sheet), kind=Fault.CORRECTION)


@dataclass
class Changes:
    """Matches and imports that an earlier table of the same plan will make have negative ids."""

    listed: list[Change] = field(default_factory=list)
    matches: dict[int, NewMatch] = field(default_factory=dict)
    """By id, those to write again."""
    players: dict[int, Player] = field(default_factory=dict)
    removed: list[int] = field(default_factory=list)
    updated: int = 0
    """How many rows change a record."""
    corrected: int = 0
    """How many of those give a match a new result."""
    file: FileRows | None = None
    added: list[int] = field(default_factory=list)
    """The indexes in `file` of the new matches, in order."""
    first_id: int = -1
    """Of the first of those. The others count down from it."""
    links: dict[int, int | None] = field(default_factory=dict)
    """By index, the matches that were there before this source had a row for them."""
    revised: list[ImportedRow] = field(default_factory=list)
    """Rows of earlier imports, as they now stand."""
    headings: dict[int, list[str]] = field(default_factory=dict)
    """Of the earlier imports whose rows have gained columns."""

    def note(
        self, kind: Kind, row: int, was: str, now: str, choices: Choices, sheet: str, of_a_match: bool = True
    ) -> str | None:
        """List what has become of a row, and return what is to be done, or None if nobody has said."""
        choice = (
            "apply" if kind is Kind.FILLED else choices.row_corrections.get((sheet, row), choices.corrections)
        )
        if kind is Kind.DELETED and choice == "add":
            choice = "apply"
        elif (kind is Kind.REPEAT and choice == "apply") or (not of_a_match and choice == "add"):
            choice = "skip"
        self.listed.append(Change(kind, row, was, now, row, choice, of_a_match))
        return choice

    def held_back(self, sheet: str) -> list[HeldBack]:
        return [one.held_back(sheet) for one in self.listed if not one.choice and one.kind is not Kind.GONE]

    @property
    def gone(self) -> list[Change]:
        """The matches that have left the file, and of which nobody has said what to do."""
        return [one for one in self.listed if one.kind is Kind.GONE and not one.choice]
