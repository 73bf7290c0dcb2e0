"""What the user decides about a file, and how they are asked."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import cache
from itertools import chain
from typing import Any, Literal, Self, Union, get_args, get_origin, get_type_hints

from skilldesk.domain.dates import DateOrder
from skilldesk.domain.errors import InputError
from skilldesk.domain.messages import Hint, Message, Option, alternatives
from skilldesk.domain.words import listed

FIELDS = {
    "date": "Date",
    "time": "Time of day",
    "event": "Event",
    "season": "Season",
    "round": "Round",
    "stage": "Stage",
    "group": "Group",
    "court": "Court",
    "side1": "First side",
    "side2": "Second side",
    "winner": "Winner",
    "loser": "Loser",
    "score1": "First side's score",
    "score2": "Second side's score",
    "result": "Result",
    "extra": "Score after extra time",
    "shootout1": "First side's shoot-out",
    "shootout2": "Second side's shoot-out",
    "overtime": "Overtime mark",
    "margin": "Margin",
    "neutral": "Neutral ground",
    "status": "Status",
    "sport": "Sport",
    "rated": "Rated",
    "wins1": "First side's wins",
    "wins2": "Second side's wins",
    "draws": "Draws",
    "player": "Player",
    "qualifier": "Tells namesakes apart",
    "team": "Team",
    "place": "Place",
    "score": "Score",
    "handicap": "Handicap",
    "stake": "Paid in, to take off the score",
    "match": "Match or race",
    "notes": "Notes",
}
"""What a column can hold. A field may have several columns: partners, sets, or the parts of a date."""

MOST_OFFERS = 9
"""A digit picks each."""

Meaning = Literal["played", "pending", "walkover", "retired", "void"]
Won = Literal["first", "second", "draw"]
Correction = Literal["apply", "add", "skip"]
Removal = Literal["apply", "skip"]


@dataclass(frozen=True)
class Choices:
    """How to read one file. Whatever is left as None or empty is recognised, remembered or asked."""

    sport: str | None = None
    event: str | None = None
    """Names the event of rows that name none."""
    own: str | None = None
    """Names the first side in a table that lists only its opponents."""
    opponent: str | None = None
    """Names the second side in a log that names no opponents."""
    dates: DateOrder | None = None
    year: int | None = None
    """Of the first date, where dates have none."""
    encoding: str | None = None
    separator: str | None = None
    decimal: Literal["point", "comma"] | None = None
    sheets: Sequence[str] = ()
    """By name, or `all`."""
    header_row: int | None = None
    """0 means that there is none."""
    layout: str | None = None
    columns: Mapping[str, Sequence[int | str]] = field(default_factory=dict)
    """For each of `FIELDS`, its columns by header or by position from 1."""
    leave_out: Sequence[int | str] = ()
    fill_down: bool | None = None
    mirrored: bool | None = None
    """Whether two rows that tell the same result, one from each side, are one match."""
    partners: bool | None = None
    """Whether those who share a place in a row of several players were a team."""
    values: (
        Literal[
            "returns",
            "prices",
            "wins",
            "scores",
            "high-wins",
            "low-wins",
            "1-first",
            "0-first",
            "winner-first",
            "winner-higher",
            "loser-named",
            "own-first",
            "hosts-first",
        ]
        | None
    ) = None
    """What the numbers mean, where a layout leaves doubt."""
    statuses: Mapping[str, Meaning] = field(default_factory=dict)
    """What words in the column of statuses mean."""
    outcomes: Mapping[str, Won] = field(default_factory=dict)
    """Which side won, by the word in the column of winners. Among entrants, `first` marks a winner."""
    unscored: Literal["fixtures", "played", "walkovers"] | None = None
    """What a row with a winner is if it has no score, though others have."""
    accept_scores: bool = False
    """Take impossible scores as they are."""
    corrections: Correction | None = None
    """What to do with a row that has changed since it was imported, or that differs from its match."""
    row_corrections: Mapping[tuple[str, int], Correction] = field(default_factory=dict)
    """The same for single rows, by sheet and row."""
    removals: Removal | None = None
    """Whether to remove the matches whose rows have left the file."""
    row_removals: Mapping[int, Removal] = field(default_factory=dict)
    """The same for single matches, by id."""
    mends: Mapping[tuple[str, int, int], str] = field(default_factory=dict)
    """New text for cells, by sheet, row and column from 1."""

    def __post_init__(self) -> None:
        """One column or sheet need not be given in a list."""
        object.__setattr__(self, "columns", {name: _several(one) for name, one in self.columns.items()})
        object.__setattr__(self, "leave_out", _several(self.leave_out))
        object.__setattr__(self, "sheets", _several(self.sheets))
        for name, allowed in _allowed().items():
            given = getattr(self, name)
            if any(
                one not in allowed
                for one in (given.values() if isinstance(given, Mapping) else filter(None, [given]))
            ):
                raise InputError(f"“{name}” must be {listed(allowed, last='or')}.", field=name)
        if self.year is not None and not 1000 <= self.year <= 9999:
            raise InputError("A year has four figures.", field="year")

    def changed(self, **changes: Any) -> Self:
        """With these choices made. Mappings are added to, not replaced."""
        for name, value in changes.items():
            if isinstance(value, Mapping):
                changes[name] = {**getattr(self, name), **value}
        return replace(self, **changes)


@cache
def _allowed() -> dict[str, list[str]]:
    """The values of each choice that has only a few."""
    return {
        name: allowed
        for name, hint in get_type_hints(Choices).items()
        if (get_origin(hint) is Union or name in ("statuses", "outcomes"))
        and (
            allowed := [
                one for part in get_args(hint) if get_origin(part) is Literal for one in get_args(part)
            ]
        )
    }


def _several(given: Any) -> tuple[Any, ...]:
    return (given,) if isinstance(given, str | int) else tuple(given)


class Doubt(StrEnum):
    """What a question is about."""

    SHEET = "sheet"
    TABLE = "table"
    LAYOUT = "layout"
    COLUMNS = "columns"
    SIDES = "sides"
    WINNER = "winner"
    NUMBERS = "numbers"
    DECIMAL = "decimal"
    DATES = "dates"
    FILL_DOWN = "fill-down"
    MIRRORED = "mirrored"
    SPORT = "sport"
    STATUS = "status"
    NAMESAKES = "namesakes"


class Fault(StrEnum):
    """Why a row is held back."""

    UNREADABLE = "unreadable"
    MANGLED = "mangled"
    """A spreadsheet has turned its score into a date or a time."""
    IMPOSSIBLE = "impossible"
    NAME = "name"
    CORRECTION = "correction"


@dataclass(frozen=True)
class Sample:
    """A row of the file in words, such as `Ann beat Bob 2-1`."""

    row: int
    words: str

    def __str__(self) -> str:
        return f"Row {self.row:,}: {self.words}"


@dataclass(frozen=True)
class Offer:
    """One answer to a question, or one way to mend a row: `source.choosing(**offer.changes)` takes it."""

    label: str
    changes: Mapping[str, Any]
    samples: Sequence[Sample] = ()
    """How some rows would be read with this answer."""


class Question(InputError):
    """The file leaves doubt. `field` names the one of `Choices` that settles it.

    Those who answer by typing options are told `how`, which by default is what each offer sets.
    """

    def __init__(
        self,
        kind: Doubt,
        text: str,
        field: str,
        offers: Sequence[Offer] = (),
        *,
        how: Sequence[str | Option] = (),
        samples: Sequence[Sample] = (),
    ) -> None:
        self.kind, self.text, self.offers, self.samples = kind, text, tuple(offers), tuple(samples)
        shown = [f"\n{sample}" for sample in samples]
        if offers and (
            samples or any(offer.samples for offer in offers) or (len(offers) > 3 and _compound(offers))
        ):
            super().__init__(Message(text, *shown, *chain.from_iterable(map(_shown, offers))), field=field)
        else:
            hint = Hint(" Pass ", *(how or alternatives(offer.changes for offer in offers)), ".")
            super().__init__(Message(text, hint, *shown), field=field)


def _compound(offers: Sequence[Offer]) -> bool:
    return any(len(offer.changes) > 1 for offer in offers)


def _shown(offer: Offer) -> list[str | Hint]:
    options = [part for name, value in offer.changes.items() for part in (" ", Option(name, value))]
    return [f"\n{offer.label}", Hint(". Pass", *options), *(f"\n    {one}" for one in offer.samples)]


def either(kind: Doubt, text: str, name: str, labels: Mapping[str, str]) -> Question:
    """A question with a few fixed answers, given as each value's label."""
    return Question(kind, text, name, [Offer(label, {name: value}) for value, label in labels.items()])


@dataclass(frozen=True, slots=True)
class HeldBack:
    """A match that is not imported as it stands."""

    row: int
    reason: str
    """It may be a `Message`, with hints at the options that would let the row in."""
    file: str = ""
    sheet: str = ""
    column: int | None = None
    """The cell at fault, from 1."""
    offers: tuple[Offer, ...] = field(default=(), repr=False)
    kind: Fault = field(default=Fault.UNREADABLE, repr=False)
