"""Commands that list sports, and make the archive's own."""

from pathlib import Path

import click

from skilldesk.archive import Archive
from skilldesk.cli.editing import edits_archive, showing_differences
from skilldesk.cli.opening import opened
from skilldesk.cli.output import emit, format_option, progress
from skilldesk.domain.errors import InputError
from skilldesk.presentation.columns import Column
from skilldesk.presentation.tables import Table
from skilldesk.sports import SPORTS, Sport
from skilldesk.sports.catalogue import find_sport
from skilldesk.sports.own import Number, numbers_of

_COLUMNS = (
    Column("name", "Name"),
    Column("label", "Sport"),
    Column("like", "Made from"),
    Column("noun", "Played by"),
    Column("example", "Example"),
    Column("numbers", "Numbers"),
    Column("scoring", "Scoring systems"),
)
_WORDS = {"yes": True, "no": False, "none": None}


def _written(number: Number) -> str:
    if number.most is None:
        return "yes" if number.value else "no"
    return str(number.value or "none")


def _row(sport: Sport) -> list[str]:
    numbers = (f"{one.name}={_written(one)}" for one in numbers_of(sport))
    systems = ", ".join(system.name for system in sport.systems)
    return [sport.name, sport.label, sport.like, sport.noun, sport.examples[0], " ".join(numbers), systems]


@click.command()
@click.argument("path", metavar="[ARCHIVE]", required=False, type=click.Path(path_type=Path))
@format_option
def sports(path: Path | None, output_format: str) -> None:
    """List the sports, with an archive's own."""
    known = SPORTS
    if path:
        with opened(path, read_only=True) as archive:
            known = archive.sports()
    table = Table(_COLUMNS, [_row(sport) for sport in known.values()])
    emit(output_format, {"sports": table.records()}, lambda: table)


def _numbers(
    _context: click.Context, _option: click.Parameter, texts: tuple[str, ...]
) -> dict[str, int | bool | None]:
    settable = {one.name for sport in SPORTS.values() for one in numbers_of(sport)}
    numbers: dict[str, int | bool | None] = {}
    for text in texts:
        name, _, value = text.lower().replace("-", "_").partition("=")
        if name not in settable or not (value in _WORDS or (value.isdecimal() and len(value) < 10)):
            raise click.BadParameter(f"“{text}” is not like to=15, cap=none or low_wins=yes.")
        numbers[name] = _WORDS[value] if value in _WORDS else int(value)
    return numbers


@click.command()
@edits_archive
@click.argument("name")
@click.option("--like", metavar="SPORT", help="The sport that it is scored like. Needed for a new one.")
@click.option(
    "--set",
    "numbers",
    multiple=True,
    metavar="NAME=VALUE",
    callback=_numbers,
    help="One of the numbers that `sports` lists, such as to=15. Repeatable.",
)
@click.option("--noun", default="", metavar="WORD", help="What plays it, such as team.")
@click.option("--rename", metavar="NAME", help="A new name.")
@click.option("--accept", is_flag=True, help="Go ahead though results would read differently.")
@click.option("--delete", is_flag=True, help="Delete it, if no event is in it.")
def sport(
    archive: Archive,
    name: str,
    like: str | None,
    numbers: dict[str, int | bool | None],
    noun: str,
    rename: str | None,
    accept: bool,
    delete: bool,
) -> None:
    """Make a sport of the archive's own, or change or delete one."""
    found = find_sport(name, archive.sports())
    if delete:
        archive.delete_sport(name)
    elif like and not (found and found.like):
        archive.add_sport(name, like=like, noun=noun, **numbers)
    elif not found:
        raise InputError(f"There is no sport called “{name}”. To make it, pass --like.")
    else:
        with showing_differences(), progress("Reading") as tick:
            archive.edit_sport(name, like=like, noun=noun, rename=rename, accept=accept, tick=tick, **numbers)
