"""Reading result files: the options that say how, and the warnings that come of it."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from skilldesk.archive import Archive
from skilldesk.cli.flags import with_flags
from skilldesk.cli.options import Callback, stacked
from skilldesk.cli.output import progress, warn
from skilldesk.domain.progress import stage
from skilldesk.domain.words import listed

if TYPE_CHECKING:
    from skilldesk.importing.plan import ImportReport

_HELD_BACK_SHOWN = 20


def _pairs(_context: click.Context, parameter: click.Parameter, given: tuple[str, ...]) -> dict[str, str]:
    pairs = [one.partition("=") for one in given]
    if not all(name.strip() and equals for name, equals, _ in pairs):
        raise click.BadParameter(f"Write it as {parameter.metavar}.")
    return {name.strip(): value.strip() for name, _, value in pairs}


def _columns(
    context: click.Context, parameter: click.Parameter, given: tuple[str, ...]
) -> dict[str, list[str]]:
    columns: dict[str, list[str]] = {}
    for one in given:
        for name, listing in _pairs(context, parameter, (one,)).items():
            columns.setdefault(name.lower(), []).extend(_split(listing))
    return columns


def _split(listing: str) -> list[str]:
    return [part.strip() for part in listing.split(",") if part.strip()]


def _one_of(name: str, values: str, help_text: str) -> Callable[[Callback], Callback]:
    return click.option(name, type=click.Choice(values.split(), case_sensitive=False), help=help_text)


_OPTIONS = {
    "dates": _one_of("--dates", "dmy mdy", "Whether the day or the month comes first in a file's dates."),
    "year": click.option(
        "--year", type=int, metavar="YEAR", help="The first date's year, if dates have none."
    ),
    "encoding": click.option("--encoding", metavar="NAME", help="A file's encoding, such as cp1250."),
    "columns": click.option(
        "--map",
        "columns",
        multiple=True,
        callback=_columns,
        metavar="FIELD=COLUMN[,COLUMN]",
        help="Which column holds a field, such as winner or date, by header or position. Repeatable.",
    ),
    "leave_out": click.option(
        "--leave-out",
        multiple=True,
        callback=lambda _context, _parameter, given: [one for listing in given for one in _split(listing)],
        metavar="COLUMN[,COLUMN]",
        help="Columns that must not be stored. Repeatable.",
    ),
    "sheets": click.option(
        "--sheet", "sheets", multiple=True, metavar="NAME", help="A workbook's sheet, or all. Repeatable."
    ),
    "separator": click.option("--separator", metavar="MARK", help="A character, or tab, space or aligned."),
    "decimal": _one_of("--decimal", "point comma", "The decimal mark."),
    "header_row": click.option(
        "--header-row", type=click.IntRange(0), metavar="N", help="The header's row; 0 for none."
    ),
    "layout": click.option(
        "--layout",
        metavar="NAME",
        help="pairs, abreast, two-rows, set-rows, counts, lineups, entrants, races, orders, lists, "
        "crosstable, swiss or funds.",
    ),
    "values": _one_of(
        "--values",
        "returns prices wins scores high-wins low-wins 1-first 0-first"
        " winner-first winner-higher loser-named own-first hosts-first",
        "What a table's numbers mean.",
    ),
    "own": click.option(
        "--own", metavar="NAME", help="Whose results they are, if a file lists only opponents."
    ),
    "fill_down": click.option(
        "--fill-down/--no-fill-down", default=None, help="Whether a date or event holds for the rows below."
    ),
    "mirrored": click.option(
        "--mirrored/--no-mirrored", default=None, help="Whether a match may stand in the rows of both sides."
    ),
    "partners": click.option(
        "--partners/--no-partners", default=None, help="Whether those who share a place played together."
    ),
    "statuses": click.option(
        "--status",
        "statuses",
        multiple=True,
        callback=_pairs,
        metavar="WORD=MEANING",
        help="What a status means: played, pending, walkover, retired or void. Repeatable.",
    ),
    "opponent": click.option(
        "--opponent", metavar="NAME", help="A name for the opponents, where a log has none."
    ),
    "outcomes": click.option(
        "--outcome",
        "outcomes",
        multiple=True,
        callback=_pairs,
        metavar="WORD=SIDE",
        help="Who won, by a word in the column of winners: first, second or draw. Repeatable.",
    ),
    "unscored": _one_of(
        "--unscored", "fixtures played walkovers", "What rows with a winner but no score are."
    ),
    "accept_scores": click.option(
        "--accept", "accept_scores", is_flag=True, help="Keep scores that look impossible."
    ),
    "corrections": _one_of(
        "--corrections", "apply add skip", "For rows that have changed since they were imported."
    ),
    "removals": _one_of(
        "--removals", "apply skip", "Whether to remove matches whose rows have left the file."
    ),
    "names": click.option(
        "--name",
        "names",
        multiple=True,
        callback=_pairs,
        metavar="SPELLING=PLAYER",
        help="Whom a spelling stands for. Repeatable.",
    ),
}


def reading_files(callback: Callback) -> Callback:
    """Adds the options, and passes `reading`: the keywords for `read_files`."""

    @wraps(callback)
    def with_reading(**given: Any) -> None:
        reading = {name: given.pop(name) for name in _OPTIONS}
        callback(reading=reading, **given)

    return stacked(with_reading, *_OPTIONS.values())


def read_files(
    archive: Archive, files: Sequence[Path], names: dict[str, str], dry_run: bool = False, **choices: Any
) -> "ImportReport":
    """Import them, and warn of whatever may not be as the user thinks. The report names flags."""
    from skilldesk.importing.source import Source

    with progress("Reading") as tick:
        sources = [Source.file(file, **choices) for file in files]
        plan = archive.plan_import(sources, names=names, quick=True, tick=stage(tick, 0, 0.45))
        plan.require_sound()
        alike = [(new.name, new.twins[0]) for new in plan.new_names(stage(tick, 0.45, 0.5)) if new.twins]
        twins = list({frozenset(pair): "{} (like {})".format(*pair) for pair in alike}.values())
        report = plan.report if dry_run else archive.apply_import(plan, stage(tick, 0.5, 1))
    if twins:
        warn(
            f"New names that may be slips: {listed(twins)}. "
            "If so, pass --name SPELLING=PLAYER, or merge them."
        )
    report = replace(
        report,
        held_back=tuple(replace(held, reason=with_flags(held.reason)) for held in report.held_back),
        warnings=tuple(map(with_flags, report.warnings)),
    )
    _warn_of(report)
    return report


def _warn_of(report: "ImportReport") -> None:
    for warning in report.warnings:
        warn(warning)
    for held in report.held_back[:_HELD_BACK_SHOWN]:
        sheet = f"sheet {held.sheet}, " if held.sheet else ""
        warn(f"Held back: {held.file}, {sheet}row {held.row}: {held.reason}")
    if (more := len(report.held_back) - _HELD_BACK_SHOWN) > 0:
        warn(f"Held back: {more:,} more. `skilldesk import --dry-run --format csv` lists them all.")
