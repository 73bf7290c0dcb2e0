"""Results in from files."""

from collections.abc import Mapping, Sequence
from os import PathLike
from typing import Literal, TypedDict, Unpack

from skilldesk.archive.base import OpenArchive
from skilldesk.domain.dates import DateOrder
from skilldesk.domain.errors import InputError
from skilldesk.domain.memory import uncollected
from skilldesk.domain.progress import Tick, no_tick, stage
from skilldesk.importing.applying import apply_plan
from skilldesk.importing.choices import Correction, Meaning, Removal, Won
from skilldesk.importing.plan import ImportReport, Plan
from skilldesk.importing.planner import make_plan
from skilldesk.importing.reconcile.unchanged import unchanged_plan
from skilldesk.importing.source import Source
from skilldesk.store.queries import imports


class ImportKeywords(TypedDict, total=False):
    """The fields of `Choices`, which explains them."""

    sport: str | None
    event: str | None
    own: str | None
    opponent: str | None
    dates: DateOrder | None
    year: int | None
    encoding: str | None
    separator: str | None
    decimal: Literal["point", "comma"] | None
    sheets: Sequence[str]
    header_row: int | None
    layout: str | None
    columns: Mapping[str, int | str | Sequence[int | str]]
    leave_out: int | Sequence[int | str]
    fill_down: bool | None
    mirrored: bool | None
    partners: bool | None
    values: str | None
    statuses: Mapping[str, Meaning]
    outcomes: Mapping[str, Won]
    unscored: Literal["fixtures", "played", "walkovers"] | None
    accept_scores: bool
    corrections: Correction | None
    row_corrections: Mapping[tuple[str, int], Correction]
    removals: Removal | None
    row_removals: Mapping[int, Removal]
    mends: Mapping[tuple[str, int, int], str]


def import_file(
    archive: OpenArchive,
    *paths: str | PathLike[str],
    names: Mapping[str, str] | None = None,
    dry_run: bool = False,
    tick: Tick = no_tick,
    **choices: Unpack[ImportKeywords],
) -> ImportReport:
    """Add what is new in the files, all or none. The `choices` are those of `importing.choices.Choices`,
    and `names` gives the player that a spelling stands for."""
    sources = [Source.file(path, **choices) for path in paths]
    with uncollected():
        plan = plan_import(archive, sources, names=names, quick=True, tick=stage(tick, 0, 0.5))
        plan.require_sound()
        report = plan.report if dry_run else apply_import(archive, plan, stage(tick, 0.5, 1))
        del plan, sources  # Or the collector would look over every row before it goes.
    return report


def plan_import(
    archive: OpenArchive,
    sources: Sequence[Source],
    *,
    names: Mapping[str, str] | None = None,
    quick: bool = False,
    tick: Tick = no_tick,
) -> Plan:
    """What importing would do. A file that cannot be read gives the plan a `problem`. A `quick` plan does
    not read files that are just as they were when they were last imported."""
    if quick and (plan := unchanged_plan(archive.database, sources, names or {})):
        return plan
    return make_plan(archive.database, sources, names or {}, tick)


def apply_import(archive: OpenArchive, plan: Plan, tick: Tick = no_tick) -> ImportReport:
    """One step. If the archive has changed since the plan was made, it is made again first."""
    return apply_plan(archive.database, plan, tick)


def remove_import(archive: OpenArchive, import_id: int, tick: Tick = no_tick) -> int:
    """Delete an import's matches, with the players and events that only they needed. Returns how many."""
    record = next((one for one in archive.imports() if one.id == import_id), None)
    if record is None:
        raise InputError(f"There is no import {import_id}.")
    with archive.database.write(f"Remove the import of {record.file_name}") as session:
        archive.database.back_up_first("delete", stage(tick, 0, 0.2))
        return imports.remove_import(session, import_id, stage(tick, 0.2, 1))
