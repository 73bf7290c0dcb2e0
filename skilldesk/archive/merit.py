"""An order of merit: points for the final places in each of several events."""

from collections.abc import Sequence
from dataclasses import replace

from skilldesk.archive import structure
from skilldesk.archive.base import OpenArchive
from skilldesk.domain.errors import AnalysisError
from skilldesk.domain.games import Games
from skilldesk.domain.memory import uncollected
from skilldesk.domain.progress import Tick, no_tick
from skilldesk.domain.records import Event, Selection
from skilldesk.domain.results import Rules
from skilldesk.domain.words import counted, listed
from skilldesk.sports.rules import checked_rules
from skilldesk.tournaments.standings import Standings, standings
from skilldesk.tournaments.structure import Tournament

_Order = list[tuple[int, Sequence[int]]]
"""Each place, with its players."""


def merit(
    archive: OpenArchive,
    place_points: Sequence[float] | None = None,
    best_results: int | None = None,
    *,
    selection: Selection | None = None,
    tick: Tick = no_tick,
) -> Standings:
    """Points by place in each finished event, 25-18-15 and on unless given. Partners each earn them."""
    scale = tuple(place_points) if place_points else None
    rules = Rules(preset="grand-prix", place_points=scale, best_results=best_results, units="players")
    rules = checked_rules(rules)
    with uncollected():
        found = [(one.event, _order(archive, one)) for one in structure.tournaments(archive, selection, tick)]
    if not (placed := [order for _, order in found if order]):
        raise AnalysisError("An order of merit needs final places, and none of these events has them yet.")
    snapshot, sides = archive.snapshot(), [side for order in placed for side in order]
    games = Games.of(
        max(snapshot.names) + 1,
        [len(order) for order in placed],
        [len(players) for _, players in sides],
        place=[place for place, _ in sides],
        member=[player for _, players in sides for player in players],
    )
    series = {event.series for event, _ in found}
    name = f"{(len(series) == 1 and series.pop()) or counted(len(found), 'event')}: order of merit"
    table = standings(snapshot, games, [Event(0, name, "ranking", rules=rules)], {})
    notes = list(table.notes)
    notes.append(
        f"From the final places in {counted(len(placed), 'event')}. A shared place shares its points."
    )
    if open_events := [event.name for event, order in found if not order]:
        notes.append(f"Left out, with no final places: {listed(open_events)}.")
    return replace(table, notes=notes, table=replace(table.table, notes=notes))


def _order(archive: OpenArchive, found: Tournament) -> _Order:
    if not found.champion and not (found.finished and found.source != "none"):
        return []
    squads = archive.squads(found.event.id)
    order: _Order = [
        (one.place, one.competitor.player_ids or squads.get(one.competitor.team, ())) for one in found.places
    ]
    order = [side for side in order if side[1]]
    return order if len(order) > 1 else []
