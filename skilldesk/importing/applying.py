"""Writing a plan, in one transaction."""

from array import array
from dataclasses import replace
from functools import partial
from heapq import merge
from itertools import islice

from skilldesk.domain.imported import ImportRecord
from skilldesk.domain.memory import uncollected
from skilldesk.domain.messages import worded
from skilldesk.domain.names import fold, spelling
from skilldesk.domain.progress import Tick, stage
from skilldesk.domain.records import Alias
from skilldesk.domain.round_names import in_playing_order
from skilldesk.domain.words import counted
from skilldesk.formats.sheet import ROWS_PER_TICK
from skilldesk.importing.mappings import relinked
from skilldesk.importing.plan import ImportReport, Part, Plan
from skilldesk.importing.planner import make_plan
from skilldesk.importing.reconcile.unchanged import settled_mark
from skilldesk.importing.restoring import Restorer, is_copy, kept_player_ids
from skilldesk.store.database import Database, Transaction
from skilldesk.store.models import RoundRow
from skilldesk.store.queries import events, imports, source_rows
from skilldesk.store.queries.details import save_details
from skilldesk.store.queries.matches import delete_matches, rewrite_matches, write_matches
from skilldesk.store.queries.players import save_player
from skilldesk.store.queries.sports import add_missing_sports

_HELD_BACK_KEPT = 1_000


@uncollected()
def apply_plan(database: Database, plan: Plan, tick: Tick) -> ImportReport:
    plan.require_sound()
    assert not any(source.is_beginning for source in plan.sources)
    files = list(dict.fromkeys(source.path for source in plan.sources))
    label = f"Import {files[0].name if len(files) == 1 else counted(len(files), 'file')}"
    with database.write(label) as session:
        connection = session.connection()
        if imports.version(connection) != plan.version:
            plan = make_plan(database, plan.sources, plan.names, stage(tick, 0, 0.3))
            plan.require_sound()
        if plan.report.added or plan.report.updated or plan.report.removed:
            database.back_up_first("import", stage(tick, 0, 0.1))
        _Writer(database, session, plan).write(stage(tick, 0.1, 1))
    return plan.report


class _Writer:
    def __init__(self, database: Database, session: Transaction, plan: Plan) -> None:
        self._database, self._session, self._plan = database, session, plan
        self._connection = connection = session.connection()
        roster = plan.roster
        kept_ids = kept_player_ids(session, plan)
        self._keeps_ids = kept_ids is not None
        save_details(
            connection, [one for part in plan.parts for one in part.catalogue.details], overwrite=False
        )
        self._made = imports.add_players(
            connection, [roster.players[one] for one in plan.newcomers], kept_ids
        )
        self._players = {one: one for one in roster.players if one > 0}
        self._players |= dict(zip(plan.newcomers, self._made, strict=True))
        self._events = {fold(event.name): event.id for event in events.read_events(connection)}
        self._needed = {
            *plan.report.events,
            *(match.event for part in plan.parts for match in part.changes.matches.values()),
            *(one.name for part in plan.parts for one in part.catalogue.events),
        }
        self._imports: dict[int, int] = {}
        self._planned_ids = array("q")
        # What a later table changes in an earlier one's matches and rows is written once, as it ends up.
        self._matches = {at: one for part in plan.parts for at, one in part.changes.matches.items()}
        self._rows = {row[:2]: row for part in plan.parts for row in part.changes.revised}
        self._headings = {at: one for part in plan.parts for at, one in part.changes.headings.items()}

    def write(self, tick: Tick) -> None:
        parts = self._plan.parts
        for player in {
            at: one for part in parts for at, one in part.changes.players.items() if at > 0
        }.values():
            save_player(self._session, player)
        decided = self._plan.roster.decided.items()
        aliases = {
            spelling(name): (self._players[one], Alias(name)) for name, one in decided if one in self._players
        }
        imports.add_aliases(self._connection, aliases.values())
        made = [self._write_events(part) for part in parts]
        done, total = 0, self._plan.report.added or 1
        for part, own in zip(parts, made, strict=True):
            self._write(part, own, stage(tick, done / total, (done := done + len(part.matches)) / total))
        self._revise()

    def _write(self, part: Part, made_events: list[int], tick: Tick) -> None:
        add_missing_sports(self._connection, part.catalogue.sports)
        self._write_rounds(part)
        said = {self._players[one]: new for one, new in part.ledger.players.items() if one in self._players}
        imports.fill_player_details(self._connection, said)
        if is_copy(part):
            own = self._record(part, made_events)
            restorer = Restorer(
                self._database, self._session, self._plan, part, self._players, self._events, self._keeps_ids
            )
            ids = restorer.restore(own, partial(relinked, own.mapping["made"]), tick)
            self._planned_ids.extend(ids[part.catalogue.match_ids[one.row - 1]] for one in part.matches)
        elif part.is_recorded:
            self._write_import(part, self._record(part, made_events), tick)

    def _record(self, part: Part, made_events: list[int]) -> ImportRecord:
        record = part.record
        assert record is not None
        editions = {match.event for match in part.matches}
        mapping = record.mapping | {
            "events": {fold(name): self._events[fold(name)] for name in sorted(editions)},
            "made": {
                "events": made_events,
                "players": [min(self._made, default=0), max(self._made, default=-1) + 1],
            },
            "blocks": [self._imports.get(one, one) for one in record.mapping["blocks"]],
        }
        held_back = [
            {"row": held.row, "reason": worded(held.reason)} for held in part.held_back[:_HELD_BACK_KEPT]
        ]
        return replace(
            record,
            mapping=mapping if is_copy(part) else mapping | settled_mark(self._plan, part),
            held_back=held_back,
            continues=record.continues and self._imports.get(record.continues, record.continues),
            headings=[] if is_copy(part) else self._headings.get(record.id, record.headings),
        )

    def _write_import(self, part: Part, record: ImportRecord, tick: Tick) -> None:
        changes, matches = part.changes, part.matches
        assert changes.file is not None
        if min(self._matches, default=0) < 0:
            matches = [self._matches.get(changes.first_id - at, one) for at, one in enumerate(matches)]
        import_id = self._imports[record.id] = imports.add_import(self._connection, record)
        with self._database.importing(import_id):
            ids = write_matches(
                self._session,
                matches,
                import_id=import_id,
                player_ids=self._players,
                tick=stage(tick, 0, 0.7),
            )
            self._planned_ids.extend(ids)
            known = sorted((at, self._match_id(one)) for at, one in changes.links.items())
            links, total = merge(zip(changes.added, ids, strict=True), known), len(ids) + len(known)
            for start in range(0, total, ROWS_PER_TICK):
                tick(0.7 + 0.3 * start / total)
                batch = [
                    one for one in islice(links, ROWS_PER_TICK) if (record.id, one[0] + 1) not in self._rows
                ]
                source_rows.add_rows(self._connection, changes.file.stored(import_id, batch))

    def _match_id(self, planned: int | None) -> int | None:
        return self._planned_ids[-planned - 1] if planned and planned < 0 else planned

    def _revise(self) -> None:
        """Removals come last, so that no new match takes the id of a removed one."""
        connection = self._connection
        stored = {at: match for at, match in self._matches.items() if at > 0}
        rewrite_matches(self._session, list(stored), list(stored.values()), self._players)
        rows = [
            row._replace(
                import_id=self._imports.get(row.import_id, row.import_id),
                match_id=self._match_id(row.match_id),
            )
            for row in self._rows.values()
        ]
        source_rows.save_rows(connection, rows)
        for import_id, headings in self._headings.items():
            if import_id > 0:
                source_rows.save_headings(connection, import_id, headings)
        if removed := [one for part in self._plan.parts for one in part.changes.removed]:
            source_rows.forget_matches(connection, removed)
            delete_matches(connection, removed)

    def _write_events(self, part: Part) -> list[int]:
        """Returns the ids of those that are new."""
        wanted = [replace(one, id=self._events.get(fold(name), 0)) for name, one in part.events.items()]
        wanted = [one for one in wanted if one.id or one.name in self._needed]
        made = []
        kept_ids = [one.id for one in part.events.values() if self._keeps_ids]
        for event, event_id in zip(
            wanted, imports.save_events(self._connection, wanted, kept_ids), strict=True
        ):
            self._events[fold(event.name)] = event_id
            if not event.id:
                made.append(event_id)
                if teams := part.catalogue.squads.get(event.name):
                    ids = {team: self._player_ids(names) for team, names in teams.items()}
                    events.save_squads(self._connection, event_id, ids)
        return made

    def _player_ids(self, names: list[str]) -> list[int]:
        return [self._players[one] for one in map(self._plan.roster.id_of, names) if one in self._players]

    def _write_rounds(self, part: Part) -> None:
        """In the order of an export, of their names, or else of the file."""
        listed = part.catalogue.rounds
        found = dict.fromkeys((match.event, match.round) for match in part.matches if match.round)
        rounds = sorted(listed, key=listed.__getitem__) + [one for one in found if one not in listed]
        if not listed:
            names: dict[str, list[str]] = {}
            for edition, name in rounds:
                names.setdefault(edition, []).append(name)
            rounds = [(edition, name) for edition, own in names.items() for name in in_playing_order(own)]
        wanted = [
            (event_id, name) for edition, name in rounds if (event_id := self._events.get(fold(edition)))
        ]
        events.ensure_parts(self._connection, RoundRow, wanted)
