"""Commands for the details of matches, players and events."""

from pathlib import Path
from typing import Any, get_args

import click

from skilldesk.archive import Archive
from skilldesk.cli.editing import edits_archive, match_numbers
from skilldesk.cli.opening import opened
from skilldesk.cli.options import archive_argument
from skilldesk.cli.output import emit, format_option, progress
from skilldesk.domain.details import Condition, DetailKind


@click.command()
@archive_argument
@format_option
def details(path: Path, output_format: str) -> None:
    """List the archive's details, such as surface or country."""
    with opened(path, read_only=True) as archive, progress("Reading") as tick:
        table = archive.list_details(tick)
    rows = [one | {"public": one["public"] == "yes"} for one in table.without("values").records()]
    emit(output_format, {"details": rows}, lambda: table)


@click.command()
@edits_archive
@click.argument("detail")
@click.option("--rename", "name", metavar="NAME", help="A new name.")
@click.option("--kind", type=click.Choice(get_args(DetailKind), case_sensitive=False), help="What it holds.")
@click.option("--public/--private", default=None, help="Whether reports, exports and the site may show it.")
@click.option("--delete", is_flag=True, help="Take it from every record.")
def detail(archive: Archive, detail: str, delete: bool, **changes: Any) -> None:
    """Declare, change or delete a detail."""
    if delete and any(value is not None for value in changes.values()):
        raise click.UsageError("--delete takes no other option.")
    with progress("Changing") as tick:
        if delete:
            archive.delete_detail(detail, tick)
        else:
            archive.change_detail(detail, **changes, tick=tick)


@click.command("set")
@edits_archive
@click.argument("texts", metavar="DETAIL=VALUE...", nargs=-1, required=True)
@click.option(
    "--match",
    "matches",
    multiple=True,
    metavar="NUMBER",
    callback=match_numbers,
    help="A match (7) or a run (7-12). Repeatable.",
)
@click.option("--player", "players", multiple=True, metavar="NAME", help="A player. Repeatable.")
@click.option("--event", "events", multiple=True, metavar="NAME", help="An event. Repeatable.")
def set_(archive: Archive, texts: tuple[str, ...], **records: Any) -> None:
    """Give matches, players or events details. An empty value removes one."""
    given = list(map(Condition.parse, texts))
    if any(one.negated for one in given):
        raise click.UsageError("Write each detail like surface=clay.")
    with progress("Changing") as tick:
        archive.set_details({one.detail: one.value for one in given}, **records, tick=tick)
