"""Commands that show and change an event's rules, add or dock points, and give an order of merit."""

from dataclasses import asdict
from pathlib import Path

import click

from skilldesk.archive import Archive
from skilldesk.cli.editing import edits_archive
from skilldesk.cli.opening import opened
from skilldesk.cli.output import emit, format_option, progress
from skilldesk.cli.source import reads_source
from skilldesk.domain.records import Selection
from skilldesk.presentation.columns import Column
from skilldesk.presentation.tables import Table
from skilldesk.sports import sport_of
from skilldesk.sports.presets import presets_of
from skilldesk.sports.rules import (
    SETTINGS,
    read_setting,
    setting_named,
    settings_of,
    shown_setting,
    unset_in_words,
)
from skilldesk.sports.summary import rules_in_words


@click.command()
@click.argument("path", metavar="ARCHIVE", type=click.Path(path_type=Path))
@click.argument("event")
@click.option("--preset", metavar="NAME", help='Start again from this rule book. "" is the usual one.')
@click.option("--set", "typed", multiple=True, metavar="RULE=VALUE", help="No value restores the preset's.")
@click.option("--stage", default="", metavar="NAME", help="One stage's own rules.")
@format_option
def rules(
    path: Path, event: str, preset: str | None, typed: tuple[str, ...], stage: str, output_format: str
) -> None:
    """Show or change an event's points and tie-breaks, and list its sport's presets."""
    if any("=" not in text for text in typed):
        raise click.UsageError("Write each --set as RULE=VALUE, such as win-points=3.")
    pairs = [(setting_named(name), value) for name, _, value in (text.partition("=") for text in typed)]
    changes = {name: read_setting(name, value) for name, value in pairs}
    with opened(path, read_only=True) as archive:
        sport, found = sport_of(archive.event(event)), archive.rules(event, stage)
    if changes or preset is not None:
        with opened(path) as archive:
            found = archive.set_rules(event, preset, stage=stage, **changes)
    rows = [
        [
            name.replace("_", "-"),
            setting.label,
            shown_setting(value) or unset_in_words(name, found),
        ]
        for name, setting in SETTINGS.items()
        if (value := getattr(found, name)) is not None or name in settings_of(sport)
    ]
    columns = [Column("rule", "Rule"), Column("meaning", "Meaning"), Column("value", "Value")]
    own = Table(columns, rows, f"Preset: {found.preset or 'none'}", [rules_in_words(sport, found)])
    names = [Column("name", "Preset"), Column("label", "Rule book")]
    presets = Table(names, [[one.name, one.label] for one in presets_of(sport.family)])
    emit(output_format, {"rules": asdict(found), "presets": presets.records()}, lambda: [own, presets])


@click.command()
@edits_archive
@click.argument("event")
@click.argument("name")
@click.option("--points", type=float, metavar="N", help="With a minus, they are docked.")
@click.option("--reason", metavar="TEXT", help="It is shown under the table.")
@click.option("--stage", default="", metavar="NAME", help="If it is not the first that they play in.")
@click.option("--date", metavar="DATE", help="When it was decided.")
@click.option("--clear", is_flag=True, help="Take back all that were added to or docked from NAME.")
def adjust(
    archive: Archive,
    event: str,
    name: str,
    points: float | None,
    reason: str | None,
    stage: str,
    date: str | None,
    clear: bool,
) -> None:
    """Add or dock the points of a player, a pair or a team in one event."""
    if clear and points is None:
        archive.remove_adjustments(event, name)
    elif points is None or reason is None or clear:
        raise click.UsageError("Give --points and --reason, or else --clear.")
    else:
        archive.adjust(event, name, points, reason, stage=stage, date=date)


@click.command()
@reads_source
@click.option("--points", default="", metavar="SCALE", help="From first place down, such as 10,6,3.")
@click.option("--best", type=click.IntRange(1), metavar="N", help="Count only everyone's best N events.")
@format_option
def merit(archive: Archive, selection: Selection, points: str, best: int | None, output_format: str) -> None:
    """Show an order of merit: points for the final places in each event of a series."""
    with progress("Counting") as tick:
        found = archive.merit(read_setting("place_points", points), best, selection=selection, tick=tick)
    emit(output_format, found, lambda: found.table)
