"""Commands that make a draw and run it."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any

import click

from skilldesk.archive import Archive
from skilldesk.cli.opening import opened
from skilldesk.cli.options import Callback, archive_argument, later_option, sport_option, stacked
from skilldesk.cli.output import emit, format_option, progress, warn
from skilldesk.domain.errors import InputError
from skilldesk.domain.words import counted
from skilldesk.tournaments.draws.plans import System
from skilldesk.tournaments.draws.views import DrawSheet


def _of_an_event(callback: Callback) -> Callback:
    """Passes `path`, `event` and `output_format`."""
    return stacked(callback, archive_argument, click.argument("event", callback=_text), format_option)


def _text(_context: click.Context, _parameter: click.Parameter, given: Any) -> Any:
    try:
        "".join(given).encode()
    except UnicodeEncodeError:
        raise InputError("An argument is not UTF-8 text, so letters would be lost.") from None
    return given


def _number(flag: str, help_text: str, metavar: str = "N") -> Callable[[Callback], Callback]:
    return click.option(flag, type=int, metavar=metavar, help=help_text)


def _show(output_format: str, sheet: DrawSheet) -> None:
    if sheet.new_players:
        warn(f"{counted(len(sheet.new_players), 'new player')}: {', '.join(sheet.new_players)}")
    if output_format == "table" and not sheet.fixtures:
        click.echo("\n".join((f"{sheet.summary}.", *sheet.notes)))
    else:
        emit(output_format, sheet, sheet.main_table)


@click.command()
@_of_an_event
@click.argument("names", metavar="NAME...", nargs=-1, callback=_text)
@click.option(
    "--system", type=click.Choice([str(one) for one in System], False), help="[default: round-robin]"
)
@sport_option("The sport of a new event.")
@_number("--groups", "How many groups.")
@_number("--advance", "How many of each group reach the knockout.")
@_number("--rounds", "How many rounds of a Swiss, an Americano or a club night.")
@_number("--meetings", "How often each two meet in a round robin or a group.")
@click.option("--third-place", is_flag=True, default=None, help="Add a match for third place.")
@_number("--lot", "Draw the unseeded by lot. The same number gives the same draw.", "SEED")
@_number("--seeds", "How many the lot leaves in their places.")
@_number("--side-size", "For a club night: 1 for singles, 2 for doubles.")
@_number("--courts", "How many courts, tables or boards there are.")
@click.option("--date", metavar="DATE", help="The date of the fixtures.")
@click.option("--by-rating", is_flag=True, default=None, help="Seed by the ratings, not in the order given.")
@click.option("--like", metavar="EVENT", help="Take whatever is left out from this earlier draw.")
@click.option("--again", is_flag=True, help="Replace the event's draw, if it has no result yet.")
@click.option("--dry-run", is_flag=True, help="Show the draw, and change nothing.")
def draw(
    path: Path, event: str, names: tuple[str, ...], dry_run: bool, output_format: str, **options: Any
) -> None:
    """Enter these, in seed order, and make the fixtures, creating whatever is missing.

    A NAME is a player, a team, or a pair such as Ann/Bob. Add each result with `add`, and winners move on by
    themselves.
    """
    given = {name: value for name, value in options.items() if value is not None}
    opening: AbstractContextManager[Archive] = opened(path, create=True)
    if dry_run:
        opening = opened(path, read_only=True) if path.exists() else Archive.temporary()
    with opening as archive, progress("Drawing") as tick:
        sheet = (archive.preview_draw if dry_run else archive.draw)(event, names, tick=tick, **given)
    _show(output_format, sheet)
    if dry_run:
        warn("Nothing was changed.")


@click.command()
@_of_an_event
@click.option("--date", metavar="DATE", help="The date of the round.")
@click.option("--again", is_flag=True, help="Pair the last round afresh, if it has no result yet.")
def pair(path: Path, event: str, date: str | None, again: bool, output_format: str) -> None:
    """Pair the next round of a Swiss or a club night."""
    with opened(path) as archive, progress("Pairing") as tick:
        sheet = archive.pair(event, date=date, again=again, tick=tick)
    _show(output_format, sheet)


@click.command()
@_of_an_event
@click.argument("name")
@click.option("--strike", is_flag=True, help="Strike their results out of a round robin or a group.")
@later_option
def withdraw(path: Path, event: str, name: str, strike: bool, later: Any, output_format: str) -> None:
    """Take an entrant out. Their opponents get walkovers."""
    with opened(path) as archive, archive.later_matches(later), progress("Withdrawing") as tick:
        sheet = archive.withdraw(event, name, strike=strike, tick=tick)
    _show(output_format, sheet)


@click.command()
@_of_an_event
@click.argument("name", callback=_text)
@later_option
def enter(path: Path, event: str, name: str, later: Any, output_format: str) -> None:
    """Add a late entry to a draw, or bring back one who withdrew."""
    with opened(path) as archive, archive.later_matches(later), progress("Entering") as tick:
        sheet = archive.enter(event, name, tick=tick)
    _show(output_format, sheet)


@click.command()
@_of_an_event
@click.argument("name")
@_number("--round", "The round to miss. By default, the next to be paired.")
@click.option("--half/--zero", default=None, help="Its worth. By default, half in chess and else zero.")
@click.option("--cancel", is_flag=True, help="Take the request back.")
def bye(path: Path, event: str, name: str, output_format: str, **options: Any) -> None:
    """Leave an entrant out of one round of a Swiss or a club night."""
    with opened(path) as archive:
        sheet = archive.bye(event, name, **options)
    _show(output_format, sheet)


@click.command()
@_of_an_event
@click.argument("one", metavar="NAME")
@click.argument("other", metavar="NAME")
@click.option("--round", default="", metavar="NAME", help="The round. By default, their next.")
def swap(path: Path, event: str, one: str, other: str, round: str, output_format: str) -> None:
    """Make two entrants change places in a draw. Two opponents change ends."""
    with opened(path) as archive:
        sheet = archive.swap(event, one, other, round=round)
    _show(output_format, sheet)


@click.command()
@_of_an_event
@_number("--rounds", "How many rounds of a Swiss or a club night.")
@_number("--courts", "How many courts, tables or boards. 0 means no limit.")
def replan(path: Path, event: str, rounds: int | None, courts: int | None, output_format: str) -> None:
    """Change a draw's number of rounds or courts."""
    with opened(path) as archive:
        sheet = archive.replan(event, rounds=rounds, courts=courts)
    _show(output_format, sheet)


@click.command("progress")
@_of_an_event
def progress_(path: Path, event: str, output_format: str) -> None:
    """List the matches of a draw that are ready, with their courts."""
    with opened(path, read_only=True) as archive:
        state = archive.progress(event)
    if output_format == "table" and not state.ready:
        table = state.main_table()
        click.echo("\n".join((f"{table.title}.", *table.notes)))
    else:
        emit(output_format, state, state.main_table)
