"""`skilldesk import`, `imports` and `export`."""

from contextlib import AbstractContextManager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from skilldesk.archive import Archive
from skilldesk.cli.file_options import read_files, reading_files
from skilldesk.cli.opening import opened
from skilldesk.cli.options import archive_argument, files_argument, selecting, sport_option
from skilldesk.cli.output import HELD_BACK, emit, format_option, progress, replace_option, warn
from skilldesk.domain.records import Selection
from skilldesk.domain.words import counted, listed
from skilldesk.presentation.columns import Column
from skilldesk.presentation.tables import Table

if TYPE_CHECKING:
    from skilldesk.importing.plan import ImportReport

_KEPT = {
    "detail": "Kept as private details",
    "player detail": "Kept as private details of players",
    "left out": "Left out",
}


@click.command("import")
@archive_argument
@files_argument("files", "FILE...")
@click.option(
    "--event", metavar="NAME", help="The event of rows that name none. The default is the file's name."
)
@sport_option("The sport, if the results leave doubt.")
@click.option("--dry-run", is_flag=True, help="Say what would happen, and change nothing.")
@reading_files
@format_option
def import_(
    path: Path,
    files: tuple[Path, ...],
    dry_run: bool,
    reading: dict[str, Any],
    output_format: str,
    **choices: Any,
) -> None:
    """Add what is new in result files, creating the archive if need be."""
    with _opened(path, dry_run) as archive:
        report = read_files(archive, files, dry_run=dry_run, **reading, **choices)
    if output_format == "table":
        click.echo(_summary(report, dry_run))
    else:
        rows = [(held.file, held.sheet, held.row, held.reason) for held in report.held_back]
        columns = [
            Column("file", "File"),
            Column("sheet", "Sheet"),
            Column("row", "Row", "d"),
            Column("reason", "Reason"),
        ]
        emit(output_format, report, lambda: Table(columns, rows, notes=[report.tally()]))
    if report.held_back:
        raise click.exceptions.Exit(HELD_BACK)


def _opened(path: Path, dry_run: bool) -> AbstractContextManager[Archive]:
    if not dry_run:
        return opened(path, create=True)
    return opened(path, read_only=True) if path.exists() else Archive.temporary()


def _summary(report: "ImportReport", dry_run: bool) -> str:
    lines = [report.tally("to add" if dry_run else "added")]
    if report.added:
        lines.append(
            f"{counted(len(report.events), 'event')} ({listed(report.sports)}): {listed(report.events)}"
        )
        lines.append(counted(report.new_players, "new player"))
    lines += map(str, report.first_rows)
    for use, title in _KEPT.items():
        if names := [one.name for one in report.columns if one.use == use]:
            lines.append(f"{title}: {listed(names, 12)}")
    return "\n".join(lines + ["Nothing was changed."] * dry_run)


@click.command()
@archive_argument
@click.option("--remove", type=int, metavar="NUMBER", help="Delete this import's matches, after a backup.")
@format_option
def imports(path: Path, remove: int | None, output_format: str) -> None:
    """List past imports, or remove one."""
    with opened(path, read_only=remove is None) as archive:
        if remove is not None:
            with progress("Removing") as tick:
                warn(f"Removed {counted(archive.remove_import(remove, tick), 'match')}.")
        records = archive.imports()
    columns = [
        Column("number", "Number", "d"),
        Column("file", "File"),
        Column("imported", "Imported"),
        Column("matches", "Matches", ","),
        Column("held_back", "Held back", ","),
    ]
    rows = [
        (one.id, one.file_name, one.imported_at[:16].replace("T", " "), one.matches, len(one.held_back))
        for one in records
    ]
    emit(output_format, {"imports": records}, lambda: Table(columns, rows))


@click.command()
@archive_argument
@click.argument("out", type=click.Path(path_type=Path))
@replace_option
@selecting
def export(path: Path, out: Path, replace: bool, selection: Selection) -> None:
    """Write the archive, or a selection, as .csv, .xlsx or .json. JSON loses nothing.

    One Swiss or round robin can also be written as .trf, FIDE's Tournament Report File.
    """
    with opened(path, read_only=True) as archive, progress("Exporting") as tick:
        count = archive.export(out, selection, replace=replace, tick=tick)
    warn(f"Exported {counted(count, 'match')} to {out}")
