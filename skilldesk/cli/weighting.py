"""`starting-rating` and `weight`."""

from pathlib import Path

import click

from skilldesk.archive import Archive
from skilldesk.cli.editing import edits_archive
from skilldesk.cli.opening import opened
from skilldesk.cli.options import archive_argument
from skilldesk.cli.output import emit, format_option
from skilldesk.presentation.weights import weights_table


@click.command("starting-rating")
@edits_archive
@click.argument("player")
@click.argument("rating", type=float, required=False)
@click.option("--sport", metavar="NAME", help="Needed if the archive has several.")
@click.option("--remove", is_flag=True, help="Take the starting rating away.")
def starting_rating(
    archive: Archive, player: str, rating: float | None, sport: str | None, remove: bool
) -> None:
    """Give a player a rating from elsewhere, on the scale where 1500 is average."""
    if remove != (rating is None):
        raise click.UsageError("Give either a RATING or --remove.")
    archive.set_starting_rating(player, rating, sport=sport)


@click.command()
@archive_argument
@click.argument("times", type=float, required=False)
@click.option("--event", default="", metavar="NAME", help="An event, or a series.")
@click.option("--where", default="", metavar="DETAIL=VALUE", help="The matches that have this detail.")
@format_option
def weight(path: Path, times: float | None, event: str, where: str, output_format: str) -> None:
    """Make some matches count TIMES as much for ratings, and list the weights.

    0.5 is half, 0 leaves them out, and 1 removes the weight. With no TIMES, nothing changes.
    """
    if times is None and (event or where):
        raise click.UsageError("Say how much those matches count, such as 0.5.")
    with opened(path, read_only=times is None) as archive:
        if times is not None:
            archive.set_weight(times, event=event, where=where)
        found = archive.weights()
    emit(output_format, {"weights": found}, lambda: weights_table(found))
