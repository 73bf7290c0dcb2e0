"""The records of the complete copy, as they stand in its JSON. docs/reference/export.md describes them.

A field that may be `UNSET` is rare, and is left out where it has no value. Version 1 lacks every field that
is not required, so the same records read both versions.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Annotated, Any, Literal

import msgspec
from msgspec import UNSET, Meta, Raw, Struct, UnsetType

from skilldesk.domain.matches import Particulars
from skilldesk.domain.records import Event, Player
from skilldesk.domain.results import Slot, Status
from skilldesk.domain.stages import Adjustment, Stage

LIMIT = 2**31
Whole = Annotated[int, Meta(gt=-LIMIT, lt=LIMIT)]
Id = Annotated[int, Meta(ge=0, lt=LIMIT)]
Names = tuple[str, ...]


class Heading(Struct):
    format: object = None
    version: object = None


class Sections(Struct):
    """In the order in which they are written and read: each refers only to those before it."""

    settings: list[Raw] = []
    sports: list[Raw] = []
    details: list[Raw] = []
    players: list[Raw] = []
    events: list[Raw] = []
    rounds: list[Raw] = []
    imports: list[Raw] = []
    matches: list[Raw] = []
    source_rows: list[Raw] = []


class SettingJson(Struct):
    key: str
    value: Any


class SportJson(Struct):
    name: str
    declaration: dict[str, Any]


@dataclass(frozen=True, kw_only=True)
class PlayerJson(Player):
    id: Id = 0


class EntryJson(Struct, kw_only=True):
    players: list[str] = []
    team: str = ""
    seed: Whole | None = None
    group: str = ""
    rating: float | None = None
    withdrawn: Literal["", "walkovers", "struck"] = ""
    place: Whole | None = None
    adjustments: tuple[Adjustment, ...] = ()


@dataclass(frozen=True, kw_only=True)
class EventJson(Event):
    id: Id = 0
    sport_declaration: UnsetType = UNSET  # type: ignore[assignment]
    """It stands once, in `sports`."""
    squads: dict[str, list[str]] = field(default_factory=dict)
    stages: Sequence[Stage] = ()
    entries: Sequence[EntryJson] = ()


class RoundJson(Struct):
    event: str
    name: str


class ImportJson(Struct, kw_only=True):
    id: Id = 0
    file: str
    sha256: str
    imported_at: str
    mapping: dict[str, Any] = {}
    held_back: list[dict[str, Any]] = []
    continues: int | None = None
    headings: list[str] = []


class HeldBackJson(Struct):
    """What each of an import's `held_back` must have, whatever else it has."""

    row: Whole
    reason: str


class SourceJson(Struct, gc=False):
    import_: int = msgspec.field(name="import")
    row: Whole


class SideJson(Struct, gc=False):
    players: Names
    entered: Names | UnsetType = UNSET
    place: Whole | None = None
    score: float | None = None
    home: bool = False
    advanced: bool = False
    mark: str = ""
    handicap: float | UnsetType | None = UNSET
    waits_for: Slot | UnsetType | None = UNSET


class MatchJson(Struct, kw_only=True, gc=False):
    id: Id = 0
    date: str | None = None
    event: str
    round: str | None = None
    status: Status
    rated: bool = True
    counted: bool = True
    result: str = ""
    result_side: Literal[1, 2] = 1
    margin: float | None = None
    sides: list[SideJson]
    notes: str = ""
    source: SourceJson | None = None
    particulars: Particulars | UnsetType = UNSET


class SourceRowJson(Struct, gc=False):
    import_: int = msgspec.field(name="import")
    number: Whole
    row: Whole
    cells: list[Any]
    digest: str
    reading: str
    match: Id | None = None
