"""`report`."""

from pathlib import Path
from typing import Any

import click

from skilldesk.archive import Archive
from skilldesk.cli.engine_options import choosing_engine
from skilldesk.cli.options import hiding_players
from skilldesk.cli.output import progress, replace_option, warn
from skilldesk.cli.source import reads_source
from skilldesk.domain.errors import InputError
from skilldesk.domain.files import require_replaceable
from skilldesk.domain.progress import stage
from skilldesk.publishing.files import checked_suffix
from skilldesk.publishing.request import DEFAULT_ROWS, DENSITIES, GROUPINGS, KINDS, MOST_ROWS, ReportRequest


@click.command()
@reads_source
@click.option(
    "--out",
    type=click.Path(dir_okay=False, path_type=Path),
    metavar="FILE",
    help="Ending in .html, .pdf, .png, .svg or .txt. Without it, the text is printed.",
)
@replace_option
@click.option(
    "--kind",
    type=click.Choice(list(KINDS), case_sensitive=False),
    help="By default the leaderboard, or what --player, --by or --record asks for.",
)
@click.option("--player", metavar="NAME", help="Whose card to make.")
@click.option("--by", type=click.Choice(GROUPINGS, case_sensitive=False), help="What to compare.")
@click.option(
    "--density",
    type=click.Choice(DENSITIES, case_sensitive=False),
    default=DENSITIES[0],
    help="Which density a comparison draws. By default, with luck taken out.",
)
@click.option(
    "--record",
    "records",
    multiple=True,
    metavar="KIND",
    help="Which record to list, as for `records`. Repeatable. By default, all.",
)
@click.option("--title", default="", metavar="TEXT", help="By default, the event or the archive's name.")
@click.option(
    "--top",
    type=click.IntRange(1, MOST_ROWS),
    default=DEFAULT_ROWS,
    show_default=True,
    metavar="N",
    help="The most rows in a table.",
)
@click.option("--moved-since", metavar="DATE", help="Count places gained from here, not over the last day.")
@hiding_players
@choosing_engine
def report(
    archive: Archive, out: Path | None, replace: bool, kind: str | None, by: str | None, **details: Any
) -> None:
    """Publish a leaderboard, standings, crosstable, results, player card, comparison, records or draw."""
    if out:
        checked_suffix(out)
        if out.exists() and any(map(out.samefile, click.get_current_context().params["sources"])):
            raise InputError(f"“{out}” is where the results come from. Give the report another name.")
        require_replaceable(out, replace=replace)
    implied = {"player": details["player"], "comparison": by, "records": details["records"]}
    kind = kind or next((name for name, given in implied.items() if given), "leaderboard")
    with progress("Making the report") as tick:
        made = archive.make_report(ReportRequest(kind, by=by or GROUPINGS[0], **details), stage(tick, 0, 0.7))
        if out:
            made.save(out, replace, tick=stage(tick, 0.7, 1))
    if out:
        warn(f"Wrote {out}")
    else:
        click.echo(made.text(), nl=False)
