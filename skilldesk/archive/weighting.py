"""What ratings are told beside the results: starting ratings, and how much some matches count."""

from dataclasses import replace

from skilldesk.archive.base import OpenArchive
from skilldesk.domain.details import Condition
from skilldesk.domain.errors import InputError
from skilldesk.domain.names import fold, tidy
from skilldesk.domain.records import Player, Selection
from skilldesk.domain.weights import Weight
from skilldesk.domain.words import listed
from skilldesk.sports import sport_named, sports_of
from skilldesk.store.queries.weights import read_weights, save_weights


def set_starting_rating(
    archive: OpenArchive, player: int | str, rating: float | None, *, sport: str | None = None
) -> Player:
    """Give a player a rating from elsewhere, on the scale where 1500 is average, or remove it with None.
    The sport may be left out if the archive has only one."""
    found, events = archive.player(player), archive.events()
    played = sorted({event.sport for event in events})
    if not sport and len(played) != 1:
        choices = f": {listed(played, last='or')}" if played else ""
        raise InputError(f"Say which sport the rating is for{choices}.", field="sport")
    name = sport_named(sport or played[0], sports_of(events)).name
    others = {one: value for one, value in found.starting_ratings.items() if one != name}
    return archive.save_player(
        replace(found, starting_ratings=others | ({} if rating is None else {name: rating}))
    )


def weights(archive: OpenArchive) -> list[Weight]:
    """How much the matches of some events or details count for ratings. All others count 1."""
    with archive.database.read() as connection:
        return read_weights(connection)


def set_weight(archive: OpenArchive, weight: float, *, event: str = "", where: str = "") -> None:
    """Make the matches of an event or series, or those `where` a detail has a value, count `weight` times.
    A weight of 1 removes the rule, and 0 leaves the matches out."""
    new = Weight(weight, tidy(event), Condition.parse(where).typed if where else "")
    kept = [one for one in weights(archive) if fold(one.subject) != fold(new.subject)]
    if weight != 1:
        archive.snapshot().mask(
            Selection(events=(event,)) if event else Selection(where=(Condition.parse(where),))
        )
        kept.append(new)
    with archive.database.write(f"Change the weight of {new.subject}") as session:
        save_weights(session.connection(), kept)
