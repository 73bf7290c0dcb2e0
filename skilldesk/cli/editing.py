"""Commands that correct matches and events. Matches are known by the numbers that `matches` lists."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import wraps
from pathlib import Path
from typing import Any

import click

from skilldesk.archive import Archive
from skilldesk.archive.sports import ResultsDifferError
from skilldesk.cli.opening import opened
from skilldesk.cli.options import Callback, archive_argument, later_option, sport_option
from skilldesk.cli.output import progress, warn
from skilldesk.domain.errors import InputError
from skilldesk.domain.records import Event
from skilldesk.domain.results import Rules
from skilldesk.domain.words import listed
from skilldesk.entry.squads import read_squads

_NUMBERS = re.compile(r"(\d{1,7})-(\d{1,7})|(\d{1,15})")


def edits_archive(callback: Callback) -> Callback:
    """Adds ARCHIVE, passes `archive`, and says what was done."""

    @wraps(callback)
    def with_archive(path: Path, later: Any = "refuse", **others: Any) -> None:
        with opened(path) as archive:
            with archive.later_matches(later) as changes:
                callback(archive=archive, **others)
            for change in changes:
                warn(str(change))
            click.echo(f"Done: {archive.undo_label}" if archive.undo_label else "Nothing needed changing.")

    return archive_argument(with_archive)


@contextmanager
def showing_differences() -> Iterator[None]:
    """Print the results that would read differently, before the change is refused for them."""
    try:
        yield
    except ResultsDifferError as error:
        click.echo(error.change.main_table().text())
        raise


def match_numbers(_context: click.Context, _parameter: click.Parameter, texts: tuple[str, ...]) -> list[int]:
    ids: list[int] = []
    for text in texts:
        found = _NUMBERS.fullmatch(text)
        run = range(int(found[1] or found[3]), int(found[2] or found[3]) + 1) if found else None
        if not run:
            raise click.BadParameter(f"“{text}” is not a match's number, such as 7, or a run, such as 7-12.")
        ids += run
    return ids


def _given(**values: Any) -> dict[str, Any]:
    return {name: value for name, value in values.items() if value is not None}


@click.command()
@edits_archive
@click.argument("ids", metavar="NUMBER...", nargs=-1, required=True, callback=match_numbers)
@click.option("--line", metavar="LINE", help='Type one match again, such as "Bob beat Ann 10-7".')
@click.option("--result", metavar="TEXT", help="A new result for one match.")
@click.option("--accept", is_flag=True, help="Keep a score that looks impossible.")
@click.option("--event", metavar="NAME", help="Move them to this event, which is created if need be.")
@click.option("--round", metavar="NAME", help='Move them to this round, or "" for none.')
@click.option("--date", metavar="DATE", help='A new date, or "" for unknown.')
@click.option("--time", metavar="TIME", help='A new time of day, or "" for none.')
@click.option("--rated/--unrated", default=None, help="Whether ratings use them.")
@click.option("--counted/--uncounted", default=None, help="Whether the standings use them.")
@click.option("--notes", metavar="TEXT", help="Replace their notes.")
@later_option
def edit(
    archive: Archive, ids: list[int], line: str | None, result: str | None, accept: bool, **changes: Any
) -> None:
    """Change matches, given by number (7) or as a run (7-12)."""
    if line is None and result is None:
        with progress("Changing") as tick:
            archive.change_matches(ids, **changes, tick=tick)
        return
    if len(ids) > 1 or None not in (line, result):
        raise click.UsageError("Give one match, and either --line or --result.")
    with archive.step(f"Edit match {ids[0]}"):
        if _given(**changes):
            archive.change_matches(ids, **changes)
        new = archive.correct_match(ids[0], line, result=result, accept=accept)
    if new:
        warn(f"New to the archive: {listed(new)}.")


@click.command()
@edits_archive
@click.argument("ids", metavar="NUMBER...", nargs=-1, required=True, callback=match_numbers)
def reorder(archive: Archive, ids: list[int]) -> None:
    """Put matches of one day and round in the order given."""
    archive.reorder_matches(ids)


@click.command()
@edits_archive
@click.argument("ids", metavar="[NUMBER]...", nargs=-1, callback=match_numbers)
@click.option("--event", metavar="NAME", help="An event, with all its matches.")
@click.option("--player", metavar="NAME", help="A player who is in no match.")
@click.option("--unused-players", is_flag=True, help="Everyone who is in no match and no squad.")
@later_option
def delete(
    archive: Archive, ids: list[int], event: str | None, player: str | None, unused_players: bool
) -> None:
    """Delete matches by number, an event, or players."""
    if sum(map(bool, (ids, event, player, unused_players))) != 1:
        raise click.UsageError("Give one of: match numbers, --event, --player, --unused-players.")
    with progress("Deleting") as tick:
        if ids:
            archive.delete_matches(ids, tick)
        elif event:
            archive.delete_event(event, tick)
        elif player:
            archive.delete_player(player)
        else:
            archive.delete_unused_players(tick)


@click.command()
@edits_archive
@click.argument("name")
@sport_option("Needed for a new event. An old one's results are read again.")
@click.option("--scoring", metavar="NAME", help='One of the systems that `sports` lists, or "" for any.')
@click.option("--accept", is_flag=True, help="Change the sport or scoring though results read differently.")
@click.option("--rename", metavar="NAME", help="A new name.")
@click.option("--series", metavar="NAME", help="What the event is one edition of.")
@click.option("--rename-series", metavar="NAME", help="A new name for its series, in all of its events.")
@click.option("--season", metavar="NAME", help="Such as 2018-19.")
@click.option("--from", "start", metavar="DATE", help="Its first day.")
@click.option("--to", "end", metavar="DATE", help="Its last day.")
@click.option("--points", nargs=3, type=float, metavar="WIN DRAW LOSS", help="Points in the standings.")
@click.option("--tie-breaks", metavar="RULES", help="In order, such as difference,scored,head-to-head.")
@click.option("--holes", type=int, metavar="N", help="The length of a golf match.")
@click.option("--home/--neutral", default=None, help="Whether the side typed first is at home.")
@click.option("--squad", multiple=True, metavar="TEXT", help='"Europe: Ann, Bob". Give one for every team.')
@later_option
def event(
    archive: Archive,
    name: str,
    rename: str | None,
    rename_series: str | None,
    scoring: str | None,
    accept: bool,
    points: tuple[float, float, float] | None,
    tie_breaks: str | None,
    holes: int | None,
    home: bool | None,
    squad: tuple[str, ...],
    **details: str | None,
) -> None:
    """Create an event, or change its details, rules and squads."""
    found = archive.find_event(name)
    if not found and not details["sport"]:
        raise InputError(f"There is no event “{name}”. To create it, pass --sport.")
    found = found or Event(0, name, "", rules=Rules(scoring=scoring or None))
    win, draw, loss = points or (None, None, None)
    order = None if tie_breaks is None else tuple(tie_breaks.split(","))
    rules = _given(
        win_points=win, draw_points=draw, loss_points=loss, tie_breaks=order, holes=holes, home_ground=home
    )
    squads = read_squads("\n".join(squad), archive.players_called) if squad else None
    with archive.step(f"{'Edit' if found.id else 'Add'} {rename or found.name}"):
        if found.id and (details["sport"] or scoring is not None):
            with showing_differences(), progress("Reading") as tick:
                archive.change_sport(found.id, details["sport"], scoring, accept=accept, tick=tick)
            found = archive.event(found.id)
        changed = replace(found, rules=replace(found.rules, **rules), **_given(name=rename, **details))
        archive.save_event(changed, squads)
        if rename_series is not None:
            archive.rename_series(changed.series, rename_series)


@click.command("round")
@edits_archive
@click.argument("event")
@click.argument("name", metavar="ROUND")
@click.option("--rename", metavar="NAME", help="A new name.")
@click.option("--position", type=click.IntRange(1), metavar="N", help="Make it the event's Nth round.")
@click.option("--delete", is_flag=True, help="Delete the round and keep its matches.")
def round_(
    archive: Archive, event: str, name: str, rename: str | None, position: int | None, delete: bool
) -> None:
    """Rename, move or delete a round. With no option, add it."""
    if sum((rename is not None, position is not None, delete)) > 1:
        raise click.UsageError("Give at most one of --rename, --position and --delete.")
    if rename is not None:
        archive.rename_round(event, name, rename)
    elif position:
        archive.move_round(event, name, position)
    elif delete:
        archive.delete_round(event, name)
    else:
        archive.add_round(event, name)
