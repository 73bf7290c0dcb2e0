"""Keeping the archive's snapshot current: loaded once in short reads, then patched from change notices."""

import threading
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace

import numpy as np
from sqlalchemy import select

from skilldesk.domain.detail_columns import DetailSource
from skilldesk.domain.games import Games
from skilldesk.domain.names import qualified
from skilldesk.domain.progress import Tick
from skilldesk.domain.records import Change, Round
from skilldesk.domain.snapshot import Snapshot
from skilldesk.store.database import Database, OpenWrite
from skilldesk.store.detail_columns import StoredDetails
from skilldesk.store.file.connection import driver
from skilldesk.store.models import MatchRow, PlayerRow
from skilldesk.store.queries.arrays import read_games
from skilldesk.store.queries.bulk import among, next_id, packed
from skilldesk.store.queries.details import read_details
from skilldesk.store.queries.events import read_events, read_rounds
from skilldesk.store.queries.players import read_starting_ratings
from skilldesk.store.queries.weights import read_weights

ROWS_PER_READ = 10_000
"""A save waits for one read at most."""


@dataclass
class _Stale:
    """What has changed since the snapshot was taken. None means all of it."""

    tables: set[str] = field(default_factory=set)
    match_ids: frozenset[int] | None = frozenset()
    player_ids: frozenset[int] | None = frozenset()

    def add(self, change: "Change | _Stale") -> None:
        self.tables |= change.tables
        self.match_ids = _union(self.match_ids, change.match_ids)
        self.player_ids = _union(self.player_ids, change.player_ids)


def _union(one: frozenset[int] | None, other: frozenset[int] | None) -> frozenset[int] | None:
    return None if one is None or other is None or len(one) > ROWS_PER_READ else one | other


class Snapshots:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._refreshing = threading.Lock()
        self._snapshot = Snapshot(Games.of(0, [], []), {}, {}, {})
        self._stale = _Stale({"events", "rounds", "players"}, None, None)
        self._in_hand = _Stale()
        """What a refresh has taken from `_stale` and not yet put in the snapshot."""
        database.subscribe(lambda change: self._stale.add(change))

    @property
    def is_loaded(self) -> bool:
        """Whether `current` has at most some matches to patch in."""
        return None not in (self._stale.match_ids, self._in_hand.match_ids)

    def current(self, tick: Tick) -> Snapshot:
        """The same object for as long as nothing changes. Inside a write, it holds that write's rows."""
        if write := self._database.own_write:
            return self._within(write, tick)
        while not self._refreshing.acquire(timeout=0.02):
            tick(0)
        try:
            # A write during one pass may leave it inconsistent; the next pass mends that.
            while (stale := self._take_stale()).tables:
                try:
                    fresh = self._refreshed(self._snapshot, stale, tick)
                except BaseException:
                    with self._database.publishing:
                        self._stale.add(stale)
                    raise
                with self._database.publishing:
                    self._snapshot, self._in_hand = fresh, _Stale()
            return self._snapshot
        finally:
            self._refreshing.release()

    def _within(self, write: OpenWrite, tick: Tick) -> Snapshot:
        """A patched copy for the writing thread alone, so that a rollback leaves no trace.

        It does not wait for another thread's refresh, which may itself be waiting for this write's lock.
        """
        stale, rows_changed = _Stale(), write.rows_changed()
        if write.seen:
            seen_after, old = write.seen
            if seen_after == rows_changed:
                return old
        else:
            with self._database.publishing:
                old = self._snapshot
                stale.add(self._stale)
                stale.add(self._in_hand)
        stale.add(self._database.history.change_so_far(write.step))
        write.seen = rows_changed, self._refreshed(old, stale, tick) if stale.tables else old
        return write.seen[1]

    def _take_stale(self) -> _Stale:
        self._database.poll()
        with self._database.publishing:
            self._in_hand, self._stale = self._stale, _Stale()
        return self._in_hand

    def _refreshed(self, old: Snapshot, stale: _Stale, tick: Tick) -> Snapshot:
        games = (
            self._all_games(tick) if stale.match_ids is None else self._patched(old.games, stale.match_ids)
        )
        names = self._names(old.names, stale.player_ids)
        events, rounds = old.events, old.rounds
        if stale.tables & {"events", "series", "sports"}:
            with self._database.read() as connection:
                events = {event.id: event for event in read_events(connection)}
        if "rounds" in stale.tables:
            with self._database.read() as connection:
                rounds = {found.id: found for found in read_rounds(connection)}
        if games is not old.games or rounds is not old.rounds:
            games = _in_playing_order(games, rounds)
        if (n_players := max(names, default=0) + 1) > games.n_players:
            games = replace(games, player_ids=np.arange(n_players))
        with self._database.read() as connection:
            weights = read_weights(connection)
            starts = read_starting_ratings(connection) if "players" in stale.tables else old.starting_ratings
        details = self._details(old.details, stale)
        return Snapshot(
            games, names, events, rounds, details=details, starting_ratings=starts, weights=weights
        )

    def _details(self, old: DetailSource, stale: _Stale) -> DetailSource:
        declared = old.declared
        if "details" in stale.tables or not isinstance(old, StoredDetails):
            with self._database.read() as connection:
                declared = read_details(connection)
        if not isinstance(old, StoredDetails):
            return StoredDetails(self._database, declared)
        events = None if "events" in stale.tables else frozenset[int]()
        return old.after(
            declared, {"matches": stale.match_ids, "players": stale.player_ids, "events": events}
        )

    def _all_games(self, tick: Tick) -> Games:
        with self._database.read() as connection:
            firsts = range(0, next_id(connection, MatchRow), ROWS_PER_READ)

        def read(first: int) -> Games:
            return self._read("BETWEEN :first AND :last", first=first, last=first + ROWS_PER_READ - 1)

        parts: list[Games] = []
        pool = ThreadPoolExecutor(2)
        try:
            # Other threads cannot see an open write's rows.
            for part in map(read, firsts) if self._database.own_write else pool.map(read, firsts):
                tick(len(parts) / len(firsts))
                parts.append(part)
        finally:
            pool.shutdown(cancel_futures=True)
        return Games.join(parts)

    def _patched(self, games: Games, match_ids: frozenset[int]) -> Games:
        if not match_ids:
            return games
        changed = self._read("IN (SELECT value FROM json_each(:ids))", ids=packed(match_ids))
        return Games.join([games.take(~np.isin(games.match_id, list(match_ids))), changed])

    def _read(self, which: str, **parameters: int | str) -> Games:
        with self._database.read() as connection:
            return read_games(driver(connection), which, parameters)

    def _names(self, old: Mapping[int, str], player_ids: frozenset[int] | None) -> Mapping[int, str]:
        query = select(PlayerRow.id, PlayerRow.name, PlayerRow.qualifier)
        if player_ids is None:
            with self._database.read() as connection:
                firsts = range(0, next_id(connection, PlayerRow), ROWS_PER_READ)
            names = {}
            queries = [
                query.where(PlayerRow.id.between(first, first + ROWS_PER_READ - 1)) for first in firsts
            ]
        elif player_ids:
            names = dict(old)
            for player_id in player_ids:
                names.pop(player_id, None)
            queries = [query.where(among(PlayerRow.id, player_ids))]
        else:
            return old
        for part in queries:
            with self._database.read() as connection:
                rows = connection.execute(part).all()
            names.update({player_id: qualified(name, qualifier) for player_id, name, qualifier in rows})
        return names


def _in_playing_order(games: Games, rounds: Mapping[int, Round]) -> Games:
    """By date, time of day, round and position. Undated matches come first.

    A match with no time still follows those that its round and position put before it.
    """
    rank = np.zeros(max(max(rounds, default=0), int(games.round.max(initial=0))) + 1, dtype=np.int64)
    rank[list(rounds)] = np.arange(1, len(rounds) + 1)
    order = np.lexsort(
        (games.match_id, games.position, games.date.astype(np.int64) << 32 | rank[games.round])
    )
    if games.time.any():
        moment = games.date[order].astype(np.int64) << 16 | games.time[order]
        moment = np.where(games.time[order] > 0, moment, np.maximum.accumulate(moment))
        order = order[np.argsort(moment, kind="stable")]
    return games if (order[1:] > order[:-1]).all() else games.take(order)
