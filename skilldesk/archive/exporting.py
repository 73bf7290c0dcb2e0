"""Results out to a file."""

from os import PathLike
from pathlib import Path

from skilldesk.archive.base import OpenArchive
from skilldesk.archive.drawing_report import export_trf
from skilldesk.domain.progress import Tick, no_tick, stage
from skilldesk.domain.records import Selection
from skilldesk.exporting.export import export as write_export
from skilldesk.store.queries import imports


def export(
    archive: OpenArchive,
    path: str | PathLike[str],
    selection: Selection | None = None,
    *,
    replace: bool = False,
    tick: Tick = no_tick,
) -> int:
    """Write the matches as .csv, .xlsx or .json, or one Swiss or round robin as .trf, and return how many.

    Only a whole file is left. One that SkillDesk did not write, or that was changed since, is refused without
    `replace`.
    """
    selection = selection or Selection()
    if Path(path).suffix.lower() == ".trf":
        games = archive.snapshot(tick).select(selection)
        export_trf(archive, Path(path), games, replace)
        return len(games)
    with archive.database.read() as connection:
        version = imports.version(connection)
    games = archive.snapshot(stage(tick, 0, 0.1)).select(selection)
    write_export(
        archive.database, Path(path), games, selection == Selection(), version, replace, stage(tick, 0.1, 1)
    )
    return len(games)
