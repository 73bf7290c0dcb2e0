"""Events as tournaments: their stages, brackets, final places and champions."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import date
from functools import cache, partial

import numpy as np

from skilldesk.archive import tables
from skilldesk.archive.base import OpenArchive
from skilldesk.domain.games import Games
from skilldesk.domain.progress import Tick, lent, no_tick, stage
from skilldesk.domain.records import Event, Selection
from skilldesk.domain.results import Slot
from skilldesk.domain.snapshot import Snapshot
from skilldesk.domain.stages import Arrangement, Entry, Stage
from skilldesk.store.queries import arrangements, browsing, stages
from skilldesk.tournaments import structure
from skilldesk.tournaments.standings import Standings
from skilldesk.tournaments.structure import Record, Tournament

MATCHES_PER_READ = 10_000


def tournament(archive: OpenArchive, event: int | str, tick: Tick = no_tick) -> Tournament:
    """One event's stages with their tables and brackets, its final places, and any champion."""
    return structure.tournament(record(archive, event, tick))


def tournaments(
    archive: OpenArchive, selection: Selection | None = None, tick: Tick = no_tick
) -> Iterator[Tournament]:
    """Each event of the selection, whole. A filter chooses events, and cuts none short."""
    snapshot, selection = archive.snapshot(stage(tick, 0, 0.3)), selection or Selection()
    events = snapshot.events_of(selection)
    if selection != Selection(selection.sport, selection.events, selection.series):
        played = np.bincount(
            snapshot.games.event[snapshot.mask(selection)], minlength=max(snapshot.events, default=0) + 1
        )
        events = [one for one in events if played[one.id]]
    done = 0
    with lent(lambda _share: tick(0.3 + 0.7 * done / len(events))) as counting:
        for one in records(archive, events, stage(tick, 0.3, 1), counting):
            yield structure.tournament(one)
            done += 1


def record(archive: OpenArchive, event: int | str, tick: Tick = no_tick) -> Record:
    """All that a tournament is derived from. With other `games`, it tells what would follow."""
    return next(records(archive, [archive.event(event)], tick))


def records(
    archive: OpenArchive, events: Sequence[Event], tick: Tick = no_tick, counting: Tick = no_tick
) -> Iterator[Record]:
    """`counting` is the tick of the events' tables, which are counted when they are first read."""
    snapshot = archive.snapshot(tick)
    games, ids = snapshot.games, [one.id for one in events]
    only = ids[0] if len(ids) == 1 else None
    wanted = np.zeros(max([*snapshot.events, *ids, 0]) + 1, dtype=np.bool_)
    wanted[ids] = True
    rows = np.flatnonzero(wanted[games.event])
    arranged: defaultdict[int, list[Arrangement]] = defaultdict(list)
    slots: dict[tuple[int, int], Slot] = {}
    marked = np.sort(games.match_id[rows[games.arranged[rows]]])
    for first in range(0, len(marked), MATCHES_PER_READ):
        tick(0)
        page = marked[first : first + MATCHES_PER_READ].tolist()
        with archive.database.read() as connection:
            slots |= arrangements.read_slots(connection, page)
            for event_id, one in arrangements.read_arrangements(connection, page):
                arranged[event_id].append(one)
    with archive.database.read() as connection:
        stored, entries = stages.read_stages(connection, only), stages.read_entries(connection, only)
        squads = arrangements.read_all_squads(connection, ids)
        renamed = {player.id: player for player in browsing.renamed_players(connection)}
    rows = rows[np.argsort(games.event[rows], kind="stable")]
    event_of, today = games.event[rows], date.today().isoformat()
    starts, ends = np.searchsorted(event_of, ids), np.searchsorted(event_of, ids, side="right")
    editions = cache(partial(_editions, archive, snapshot, today))
    for at, event in enumerate(events):
        tick(at / len(events))
        own = rows[starts[at] : ends[at]]
        yield Record(
            snapshot,
            event,
            games if len(own) == len(games) else games.take(own),
            partial(_table, archive, event, tick=counting),
            today,
            stored.get(event.id, ()),
            entries.get(event.id, ()),
            squads.get(event.id, {}),
            arranged[event.id],
            slots,
            renamed,
            partial(editions, event.series, event.sport),
        )


def _editions(archive: OpenArchive, snapshot: Snapshot, today: str, series: str, sport: str) -> list[Record]:
    games = snapshot.select(Selection(sport, series=(series,)))
    order = np.argsort(games.event, kind="stable")
    ids, firsts = np.unique(games.event[order], return_index=True)
    found = [
        Record(snapshot, event, games.take(own), partial(_table, archive, event), today)
        for event, own in zip(
            map(snapshot.events.__getitem__, ids.tolist()), np.split(order, firsts)[1:], strict=True
        )
    ]
    return sorted(found, key=lambda one: one.games.date.min())


def _table(
    archive: OpenArchive,
    event: Event,
    games: Games,
    own: Stage,
    entries: Sequence[Entry],
    tick: Tick = no_tick,
) -> Standings:
    return tables.group_table(archive, games, event, own, entries, tick)
