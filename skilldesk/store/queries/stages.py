"""Reading and saving events' stages and entries."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import asdict

from sqlalchemy import Connection, bindparam, delete, insert, select, true, update

from skilldesk.domain.errors import InputError
from skilldesk.domain.names import checked_name, fold
from skilldesk.domain.stages import Adjustment, Entry, Stage, StageKind
from skilldesk.store.models import EntrantRow, EntryRow, MatchRow, PlayerRow, StageRow
from skilldesk.store.queries.bulk import among, insert_rows, next_id
from skilldesk.store.queries.events import ensure_parts, rules_from, stored_rules

_STAGES = select(StageRow.__table__).order_by(StageRow.position, StageRow.id)
_STAGES_OF_EVENT = _STAGES.where(StageRow.event_id == bindparam("event"))


def read_stages(connection: Connection, event_id: int | None = None) -> dict[int, list[Stage]]:
    """In order, by event. Only one event's if it is given."""
    query = _STAGES if event_id is None else _STAGES_OF_EVENT
    stages: defaultdict[int, list[Stage]] = defaultdict(list)
    for row in connection.execute(query, {"event": event_id}):
        kind = StageKind(row.kind) if row.kind else None
        stages[row.event_id].append(Stage(row.name, kind, rules_from(row.rules), row.plan))
    return dict(stages)


def save_stages(connection: Connection, event_id: int, stages: Sequence[Stage]) -> None:
    """These become the event's stages. The matches of any other stay in the event, with no stage."""
    names = [checked_name(stage.name, "stage", field="stage") for stage in stages]
    if len({fold(name) for name in names}) < len(names):
        raise InputError("Each stage of an event needs its own name.", field="stage")
    ids = ensure_parts(connection, StageRow, [(event_id, name) for name in names])
    dropped = (StageRow.event_id == event_id) & ~among(StageRow.id, ids.values())
    connection.execute(
        update(MatchRow)
        .where(MatchRow.stage_id.in_(select(StageRow.id).where(dropped)))
        .values(stage_id=None)
    )
    connection.execute(delete(StageRow).where(dropped))
    for name, stage, position in zip(names, stages, sorted(ids.values()), strict=True):
        values = {"kind": stage.kind or "", "rules": stored_rules(stage.rules), "plan": dict(stage.plan)}
        row = update(StageRow).where(StageRow.id == ids[event_id, name])
        connection.execute(row.values(name=name, position=position, **values))


def read_entries(connection: Connection, event_id: int | None = None) -> dict[int, list[Entry]]:
    """In the order entered, by event. Only one event's if it is given."""
    wanted = true() if event_id is None else EntryRow.event_id == event_id
    members: defaultdict[int, tuple[int, ...]] = defaultdict(tuple)
    entrants = select(EntrantRow.entry_id, EntrantRow.player_id).join(EntryRow).where(wanted)
    for entry_id, player_id in connection.execute(entrants.order_by(EntrantRow.entry_id, EntrantRow.slot)):
        members[entry_id] += (player_id,)
    entries: defaultdict[int, list[Entry]] = defaultdict(list)
    for row in connection.execute(select(EntryRow.__table__).where(wanted).order_by(EntryRow.id)):
        adjustments = tuple(Adjustment(**one) for one in row.adjustments)
        entries[row.event_id].append(
            Entry(
                members[row.id],
                row.team,
                row.seed,
                row.group,
                row.rating,
                row.withdrawn,
                row.place,
                adjustments,
            )
        )
    return dict(entries)


def save_entries(connection: Connection, event_id: int, entries: Sequence[Entry]) -> None:
    """These become the event's entries."""
    _require_distinct(connection, entries)
    old = select(EntryRow.id).where(EntryRow.event_id == event_id)
    connection.execute(delete(EntrantRow).where(EntrantRow.entry_id.in_(old)))
    connection.execute(delete(EntryRow).where(EntryRow.event_id == event_id))
    numbered = list(enumerate(entries, next_id(connection, EntryRow)))
    rows = [asdict(entry) | {"id": entry_id, "event_id": event_id} for entry_id, entry in numbered]
    for row in rows:
        del row["player_ids"]
    if rows:
        connection.execute(insert(EntryRow), rows)
    entrants = [(at, *member) for at, entry in numbered for member in enumerate(entry.player_ids, 1)]
    insert_rows(connection, EntrantRow, "entry_id slot player_id", entrants)


def events_entered_by(connection: Connection, player_id: int) -> list[int]:
    query = select(EntryRow.event_id).join(EntrantRow).where(EntrantRow.player_id == player_id)
    return list(connection.scalars(query.distinct()))


def _require_distinct(connection: Connection, entries: Sequence[Entry]) -> None:
    ids = {player_id for entry in entries for player_id in entry.player_ids}
    names = dict(
        connection.execute(select(PlayerRow.id, PlayerRow.name).where(among(PlayerRow.id, ids))).all()
    )
    if ids - names.keys():
        raise InputError("One of the entrants is no longer in the archive.", field="entries")
    seen: set[object] = set()
    for entry in entries:
        who = fold(entry.team) or frozenset(entry.player_ids)
        if not who:
            raise InputError("An entry needs a player or a team.", field="entries")
        if who in seen or len(set(entry.player_ids)) < len(entry.player_ids):
            name = entry.team or " / ".join(names[player_id] for player_id in entry.player_ids)
            raise InputError(f"{name} is entered twice.", field="entries")
        seen.add(who)
