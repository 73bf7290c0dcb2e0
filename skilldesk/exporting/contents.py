"""What an export holds, read from the archive in reads short enough not to hold up a save."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import count, pairwise
from typing import TypeVar

import numpy as np

from skilldesk.domain.games import Games
from skilldesk.domain.imported import Catalogue, ImportedRow, ImportRecord
from skilldesk.domain.matches import Lineups, NewMatch, Particulars
from skilldesk.domain.names import fold
from skilldesk.domain.progress import Tick, stage
from skilldesk.domain.records import Event, Player
from skilldesk.store import stored_matches
from skilldesk.store.database import Database
from skilldesk.store.queries import copying, details, events, imports, players, settings, stages
from skilldesk.store.queries.sports import read_declarations

Detailed = TypeVar("Detailed", Player, Event, Particulars)
_PER_READ = 20_000
_MATCHES_SHARE = 0.8
"""Of the time that a complete copy takes. The rest goes on the rows of imported files."""


class Contents:
    """`games` were read at this `version` of the archive.

    Unless it is `whole`, it has only what those matches and their events use. Only the whole archive as a
    `complete` copy has private details, settings, and anything of the rows of imported files.
    """

    def __init__(
        self, database: Database, games: Games, version: int, tick: Tick, *, whole: bool, complete: bool
    ) -> None:
        self._database, self._games, self._version, self._tick = database, games, version, tick
        self._ids: list[int] = games.match_id.tolist()
        self._complete = complete
        self._everything = everything = whole and complete
        event_ids = set(np.flatnonzero(np.bincount(games.event)).tolist())
        player_ids = set(games.compact().player_ids.tolist())
        self.catalogue = catalogue = Catalogue(match_ids=self._ids)
        with database.read() as connection:
            everyone = players.read_players(connection)
            chosen = {one.id: one for one in events.read_events(connection) if whole or one.id in event_ids}
            squads, rounds = imports.read_all_squads(connection), imports.read_round_positions(connection)
            all_stages, all_entries = stages.read_stages(connection), stages.read_entries(connection)
            catalogue.details = [one for one in details.read_details(connection) if everything or one.public]
            sports, past = read_declarations(connection), imports.read_imports(connection)
            catalogue.settings = settings.read_settings(connection) if everything else {}
        self._public = {one.name for one in catalogue.details}
        self._labels = labels = {one.id: one.label for one in everyone}
        for event_id, team, player_id in squads:
            if event_id in chosen:
                player_ids.add(player_id)
                teams = catalogue.squads.setdefault(chosen[event_id].name, {})
                teams.setdefault(team, []).append(labels[player_id])
        for event_id, event in chosen.items():
            entries = all_entries.get(event_id, [])
            player_ids.update(player_id for entry in entries for player_id in entry.player_ids)
            catalogue.entries[event.name] = [(one, [labels[at] for at in one.player_ids]) for one in entries]
            catalogue.stages[event.name] = all_stages.get(event_id, [])
        catalogue.players = [self._shown(one) for one in everyone if whole or one.id in player_ids]
        catalogue.events = [self._shown(one) for one in chosen.values()]
        catalogue.rounds = {(chosen[event].name, name): at for event, name, at in rounds if event in chosen}
        played = {fold(event.sport) for event in chosen.values()}
        catalogue.sports = {name: one for name, one in sports.items() if whole or fold(name) in played}
        # Matches that a complete copy brought back without a source were typed, and still have none.
        past = [one for one in past if not one.is_complete_copy]
        if everything:
            catalogue.imports, catalogue.source_rows = past, self._source_rows()
        elif complete:
            import_ids = stored_matches.imports_of(database, self._ids, tick)
            catalogue.imports = [_only_named(one) for one in past if one.id in import_ids]
        self._imports = {one.id for one in catalogue.imports}
        if not complete:
            self._find_columns()

    def _shown(self, record: Detailed) -> Detailed:
        if self._everything or record.details.keys() <= self._public:
            return record
        return replace(
            record, details={key: one for key, one in record.details.items() if key in self._public}
        )

    def _find_columns(self) -> None:
        catalogue, named, ids = self.catalogue, set[str](), sorted(self._ids)
        for first in range(0, len(self._ids), _PER_READ):
            self._tick(0)
            with self._database.read() as connection:
                filled, names = copying.filled_fields(connection, ids[first : first + _PER_READ])
            catalogue.filled |= filled
            named |= names
        catalogue.details = [one for one in catalogue.details if one.name in named]

    def matches(self) -> Iterator[NewMatch]:
        """Only those of a complete copy have their source and the names as entered.

        A spreadsheet's keep their private details, for which the catalogue gives it no column.
        """
        tick = stage(self._tick, 0, _MATCHES_SHARE) if self._everything else self._tick
        stored = stored_matches.read_in_pages(
            self._database, self._ids, tick, self._version, with_players=self._complete
        )
        for (_, import_id, match), sides in zip(stored, self._sides(), strict=True):
            if self._complete:
                match.entered = match.sides
                match.origin = (import_id, match.row) if import_id in self._imports else None
                if match.particulars.details:
                    match.particulars = self._shown(match.particulars)
            match.sides = sides
            yield match

    def _sides(self) -> Iterator[Lineups]:
        """Each match's players, by their labels."""
        for first in range(0, len(self._games), _PER_READ):
            page = self._games.take(np.arange(first, min(first + _PER_READ, len(self._games))))
            names = tuple(map(self._labels.__getitem__, page.player_ids[page.member].tolist()))
            sides = tuple([names[start:end] for start, end in pairwise(page.member_start.tolist())])
            yield from [sides[start:end] for start, end in pairwise(page.side_start.tolist())]

    def _source_rows(self) -> Iterator[ImportedRow]:
        after, tick = (0, 0), stage(self._tick, _MATCHES_SHARE, 1)
        for done in count(0, _PER_READ):
            tick(min(done / max(len(self._ids), 1), 1))  # There is about a row for each match.
            with self._database.read() as connection:
                stored_matches.require_unchanged(connection, self._version)
                page = copying.read_source_rows(connection, after, _PER_READ)
            if not page:
                return
            yield from (row for row in page if row.import_id in self._imports)
            after = page[-1].import_id, page[-1].number


def _only_named(record: ImportRecord) -> ImportRecord:
    """The rest of an import tells of rows outside a selection, and quotes their cells."""
    return ImportRecord(record.id, record.file_name, record.imported_at, 0, [], record.sha256)
