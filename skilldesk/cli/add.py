"""`skilldesk add`: results by the entry line."""

from pathlib import Path

import click

from skilldesk.cli.opening import opened
from skilldesk.cli.options import archive_argument, sport_option
from skilldesk.cli.output import emit, format_option, warn
from skilldesk.cli.status import STATUS
from skilldesk.domain.dates import show_date
from skilldesk.domain.errors import InputError
from skilldesk.domain.words import counted
from skilldesk.presentation.columns import Column
from skilldesk.presentation.tables import Table


@click.command()
@archive_argument
@click.argument("lines", metavar="LINE...", nargs=-1, required=True)
@click.option("--event", required=True, metavar="NAME", help="The event, which is created if need be.")
@sport_option("The sport of a new event, if its results leave doubt.")
@click.option("--date", metavar="DATE", help="As much as is known: 2016-09-30, 2016-09 or 2016.")
@click.option("--round", "round_name", default="", metavar="NAME", help="The round.")
@click.option(
    "--accept", is_flag=True, help="Keep an impossible score, an odd new name or a player in no squad."
)
@format_option
def add(
    path: Path,
    lines: tuple[str, ...],
    event: str,
    sport: str | None,
    date: str | None,
    round_name: str,
    accept: bool,
    output_format: str,
) -> None:
    """Enter results, all or none, such as "Ann/Bob beat Cy/Di 10-7".

    Only a whole name or alias matches a player; any other name is a new player. A LINE of - reads lines from
    standard input.
    """
    typed = [_piped() if line == "-" else line for line in lines]
    try:
        "".join([*typed, event, round_name]).encode()
    except UnicodeEncodeError:
        raise InputError(
            "An argument is not UTF-8 text, so letters would be lost. Nothing was added."
        ) from None
    with opened(path, create=True) as archive:
        added = archive.add(typed, event=event, sport=sport, date=date, round=round_name, accept=accept)
    for warning in added.warnings:
        warn(warning)
    if added.new_players:
        warn(f"{counted(len(added.new_players), 'new player')}: {', '.join(added.new_players)}")
    title = f"Added {counted(added.added, 'match')} to {added.event} ({added.sport})"
    columns, rows = [Column("match", "Match")], [[words] for words in added.matches]
    if output_format == "table" and any(added.dates):
        columns.append(Column("date", "Date"))
        rows = [[*row, show_date(day)] for row, day in zip(rows, added.dates, strict=True)]
    emit(output_format, added, lambda: Table(columns, rows, title))


def _piped() -> str:
    from skilldesk.entry.blocks import MAX_BLOCK_LENGTH

    try:
        with STATUS.hushed():
            return str(click.open_file("-", encoding="utf-8-sig").read(MAX_BLOCK_LENGTH + 1))
    except UnicodeDecodeError:
        raise InputError("Standard input is not UTF-8 text. Nothing was added.") from None
