"""Commands that settle who is who."""

from dataclasses import replace

import click

from skilldesk.archive import Archive
from skilldesk.cli.editing import edits_archive
from skilldesk.cli.options import selecting
from skilldesk.cli.output import progress
from skilldesk.domain.errors import InputError
from skilldesk.domain.names import same_name
from skilldesk.domain.records import Alias, Selection

until_option = click.option("--until", metavar="DATE", help="Show the old name for matches up to this date.")


@click.command()
@edits_archive
@click.argument("player")
@click.argument("name")
@click.option("--qualifier", metavar="TEXT", help="What tells the player from a namesake, such as a town.")
@until_option
def rename(archive: Archive, player: str, name: str, qualifier: str | None, until: str | None) -> None:
    """Rename a player. The old name stays as an alias."""
    archive.rename_player(player, name, qualifier=qualifier, until=until)


@click.command()
@edits_archive
@click.argument("player")
@click.argument("name", metavar="ALIAS")
@click.option("--from", "since", metavar="DATE", help="The player went by this name from this date.")
@click.option("--to", "until", metavar="DATE", help="The player went by this name up to this date.")
@click.option("--remove", is_flag=True, help="Take the alias away.")
def alias(
    archive: Archive, player: str, name: str, since: str | None, until: str | None, remove: bool
) -> None:
    """Give a player another spelling or, with a date, a former name."""
    found = archive.player(player)
    others = tuple(one for one in found.aliases if not same_name(one.name, name))
    if remove and others == found.aliases:
        raise InputError(f"{found.label} has no alias “{name}”.")
    changed = replace(found, aliases=others)
    archive.save_player(changed if remove else changed.also_called(Alias(name, since, until)))


@click.command()
@edits_archive
@click.argument("player")
@click.argument("into")
@until_option
def merge(archive: Archive, player: str, into: str, until: str | None) -> None:
    """Make PLAYER and INTO one player, called INTO. The other name stays as an alias."""
    with progress("Merging") as tick:
        archive.merge_players(player, into, until=until, tick=tick)


@click.command()
@edits_archive
@click.argument("player")
@click.option("--name", metavar="NAME", help="The other player's name, if it differs.")
@click.option("--qualifier", default="", metavar="TEXT", help="The other player's qualifier, such as a town.")
@click.option("--own-qualifier", metavar="TEXT", help="A qualifier for the player who keeps the rest.")
@selecting
def split(
    archive: Archive,
    player: str,
    selection: Selection,
    name: str | None,
    qualifier: str,
    own_qualifier: str | None,
) -> None:
    """Give the selected matches of PLAYER to someone else."""
    with progress("Splitting") as tick:
        archive.split_player(
            player, selection, name=name, qualifier=qualifier, own_qualifier=own_qualifier, tick=tick
        )
