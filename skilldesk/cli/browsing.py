"""Commands that list what an archive holds."""

from dataclasses import replace
from functools import partial
from itertools import islice
from typing import Any

import click

from skilldesk.archive import Archive, browsing
from skilldesk.archive.details import with_details
from skilldesk.cli.output import as_json, emit, format_option, progress
from skilldesk.cli.source import reads_source
from skilldesk.domain.memory import uncollected
from skilldesk.domain.progress import stage
from skilldesk.domain.records import Selection
from skilldesk.presentation.match_table import matches_table
from skilldesk.presentation.tables import delimited

MATCHES_PER_PAGE = 10_000

search_option = click.option(
    "--search",
    default="",
    metavar="WORDS",
    help="Only those with all these words, ignoring case and accents.",
)

show_option = click.option(
    "--show", multiple=True, metavar="DETAIL", help="Add a column for this detail. Repeatable."
)


@click.command()
@reads_source
@search_option
@click.option("--player", metavar="NAME", help="Only this player's matches.")
@click.option("--against", metavar="NAME", help="With --player: only against this opponent.")
@click.option("--partner", metavar="NAME", help="With --player: only with this partner.")
@show_option
@format_option
def matches(
    archive: Archive, selection: Selection, search: str, show: tuple[str, ...], output_format: str, **who: Any
) -> None:
    """List matches in playing order."""
    with progress("Reading") as tick, uncollected():
        ids = archive.find_matches(search, selection=selection, tick=stage(tick, 0, 0.05), **who)
        found = archive.matches_by_id(ids.tolist(), stage(tick, 0.05, 1))
        table = partial(matches_table, details=list(map(archive.snapshot().detail_named, show)))
        # A page at a time, so that the first come at once and a million need little memory.
        pages = iter(lambda: list(islice(found, MATCHES_PER_PAGE)), [])
        if output_format == "table":
            times = browsing.has_times(archive)
            click.echo(table(next(pages, []), times=times).text())
            for page in pages:
                click.echo(f"\n{table(page, times=times).text()}")
        elif output_format == "csv":
            click.echo(table([]).delimited(), nl=False)
            for page in pages:
                click.echo(delimited(table(page, iso_dates=True).rows, ","), nl=False)
        else:
            click.echo('{"matches": [', nl=False)
            for number, page in enumerate(pages):
                click.echo(", " * bool(number) + as_json(page)[1:-1], nl=False)
            click.echo("]}")


@click.command()
@reads_source
@search_option
@click.option("--duplicates", is_flag=True, help="List the pairs in the archive who may be one person.")
@show_option
@format_option
def players(
    archive: Archive,
    selection: Selection,
    search: str,
    show: tuple[str, ...],
    duplicates: bool,
    output_format: str,
) -> None:
    """List players and their records."""
    if duplicates:
        from skilldesk.analysis.records.duplicates import duplicates_table

        with progress("Comparing names") as tick:
            pairs = archive.duplicate_players(tick)
        emit(output_format, {"duplicates": pairs}, lambda: duplicates_table(pairs))
    else:
        found = with_details(archive, archive.list_players(search, selection=selection), "players", show)
        emit(output_format, {"players": found.records()}, lambda: found)


@click.command()
@reads_source
@click.option("--player", "name", required=True, metavar="NAME", help="A whole name or an alias.")
@format_option
def player(archive: Archive, selection: Selection, name: str, output_format: str) -> None:
    """Show a player's record, form, partners and opponents."""
    found = archive.profile(name, selection=selection)
    lists = {"events": found.by_event, "partners": found.partners, "opponents": found.opponents}
    title = f"{found.player.label}\n{found.summary} Form, latest last: {found.form or 'none'}"
    tables = [replace(found.by_event, title=title)]
    tables += [one for one in (found.partners, found.opponents) if one.rows]
    emit(
        output_format, {"profile": found} | {key: one.records() for key, one in lists.items()}, lambda: tables
    )


@click.command()
@reads_source
@search_option
@show_option
@format_option
def events(
    archive: Archive, selection: Selection, search: str, show: tuple[str, ...], output_format: str
) -> None:
    """List events, the latest first."""
    found = with_details(archive, archive.list_events(search, selection=selection), "events", show)
    emit(output_format, {"events": found.records()}, lambda: found)
