"""Details of matches, players and events: setting them, declaring them and showing them as columns."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import get_args

import numpy as np

from skilldesk.archive.base import OpenArchive
from skilldesk.archive.editing import Numbers, distinct_ids, in_parts
from skilldesk.domain.detail_columns import DetailColumn, Value
from skilldesk.domain.details import MEMBERSHIP, Detail, DetailKind, Details, Owner, shown
from skilldesk.domain.errors import InputError
from skilldesk.domain.games import Ints
from skilldesk.domain.names import fold, tidy
from skilldesk.domain.progress import Tick, no_tick, stage
from skilldesk.domain.snapshot import Snapshot
from skilldesk.domain.words import counted, listed
from skilldesk.presentation.columns import Column, Lazy, Values
from skilldesk.presentation.match_table import detail_column
from skilldesk.presentation.tables import Table
from skilldesk.store.queries import details as stored
from skilldesk.store.queries.source_rows import purge_detail
from skilldesk.store.queries.weights import follow_detail

NOUNS: dict[Owner, str] = {"matches": "match", "players": "player", "events": "event"}
_MEMBERSHIPS = ("", "guest", "left")


def checked_details(archive: OpenArchive, details: Mapping[str, Value | None]) -> dict[str, Value]:
    """As they would be stored. A value that is not of its detail's kind is refused."""
    with archive.database.read() as connection:
        return stored.checked(connection, details)


def set_details(
    archive: OpenArchive,
    details: Mapping[str, Value | None],
    *,
    matches: Numbers = (),
    players: Iterable[int | str] = (),
    events: Iterable[int | str] = (),
    tick: Tick = no_tick,
) -> None:
    """Give these records the details, as one step. None or empty text removes one.

    Players also take `membership`, which is `guest`, `left` or empty.
    """
    records: dict[Owner, Ints] = {
        "matches": distinct_ids(matches),
        "players": distinct_ids(
            archive.player(one).id if isinstance(one, str) else one for one in _each(players)
        ),
        "events": distinct_ids(
            archive.event(one).id if isinstance(one, str) else one for one in _each(events)
        ),
    }
    records = {owner: ids for owner, ids in records.items() if len(ids)}
    if not (details and records):
        raise InputError("Name a detail, and the matches, players or events that are to have it.")
    whom = listed([counted(len(ids), NOUNS[owner]) for owner, ids in records.items()])
    with archive.database.write(f"Set {listed(list(map(tidy, details)), 3)} of {whom}") as session:
        given = dict(details)
        for name in [name for name in given if fold(name) == fold(MEMBERSHIP.name)]:
            _set_membership(archive, records, fold(shown(given.pop(name) or "")))
        values = checked_details(archive, given)
        stored.declared(session.connection(), [{name: one for name, one in values.items() if one != ""}])
        for owner, ids in records.items() if values else ():
            if _write(archive, owner, ids, values, tick) < len(ids):
                raise InputError(f"Nothing was changed: some of the {owner} could not be found.")


def change_detail(
    archive: OpenArchive,
    detail: str,
    *,
    name: str | None = None,
    kind: DetailKind | None = None,
    public: bool | None = None,
    tick: Tick = no_tick,
) -> None:
    """Rename a detail, change its kind, or say whether it may be published. A new one is declared."""
    with archive.database.write(f"Change the detail {tidy(detail)}") as session:
        connection, known = session.connection(), {fold(one.name): one for one in archive.details()}
        old = known.get(fold(detail)) or Detail.like(detail, "")
        new = Detail(
            Detail.like(name or old.name, "").name, kind or old.kind, old.public if public is None else public
        )
        if new.kind not in get_args(DetailKind):
            raise InputError(f"A detail holds {listed(get_args(DetailKind), last='or')}.", field="kind")
        if known.get(fold(new.name), old) != old:
            raise InputError(f"There is already a detail called “{new.name}”.", field="name")
        held = (
            _holders(archive.snapshot(stage(tick, 0, 0.2)), old.name)
            if replace(old, public=new.public) != new
            else []
        )
        stored.rename_detail(connection, old.name, new.name)
        stored.save_details(connection, [new])
        follow_detail(connection, old.name, new.name)
        for done, (owner, value, ids) in enumerate(held):
            tick(0.2 + 0.8 * done / len(held))
            _write(archive, owner, ids, {old.name: ""} | {new.name: new.typed(value)}, no_tick)


def delete_detail(archive: OpenArchive, detail: str, tick: Tick = no_tick) -> None:
    """Take it from every match, player and event, and from the rows kept of imported files."""
    with archive.database.write(f"Delete the detail {tidy(detail)}") as session:
        snapshot = archive.snapshot(stage(tick, 0, 0.2))
        name = snapshot.detail_named(detail).name
        if name == MEMBERSHIP.name:
            raise InputError("Membership cannot be deleted.")
        for owner in NOUNS:
            ids = np.flatnonzero(snapshot.details.column(owner, name).codes)
            _write(archive, owner, ids, {name: ""}, stage(tick, 0.2, 1))
        stored.delete_detail(session.connection(), name)
        purge_detail(session.connection(), name)


def list_details(archive: OpenArchive, tick: Tick = no_tick) -> Table:
    """Each detail, with how many records have it."""
    snapshot, rows = archive.snapshot(stage(tick, 0, 0.2)), []
    for done, detail in enumerate(declared := snapshot.details.declared):
        tick(0.2 + 0.8 * done / len(declared))
        counts = [np.count_nonzero(snapshot.details.column(owner, detail.name).codes) for owner in NOUNS]
        examples = listed([shown(one) for one in snapshot.detail_values(detail.name)], 3)
        rows.append([detail.name, detail.kind, "yes" if detail.public else "no", *map(int, counts), examples])
    columns = [
        Column("name", "Detail"),
        Column("kind", "Holds"),
        Column("public", "Published", help="Whether it may appear in reports, exports and the site"),
        *(Column(owner, owner.capitalize(), ",d") for owner in NOUNS),
        Column("values", "Values"),
    ]
    return Table(columns, rows)


def with_details(archive: OpenArchive, table: Table, owner: Owner, names: Sequence[str]) -> Table:
    """A list of players or events, with a column for each of these details."""
    snapshot = archive.snapshot()
    for detail in map(snapshot.detail_named, names):
        table = table.with_column(
            detail_column(detail), _cells(snapshot.details.column(owner, detail.name).at(table.ids))
        )
    return table


def _cells(column: DetailColumn) -> Values:
    texts = list(map(shown, column.values))
    return Values(Lazy(texts.__getitem__, column.codes), column.ranks)


def _holders(snapshot: Snapshot, name: str) -> list[tuple[Owner, Value, Ints]]:
    """Each value of a detail, with the ids of the records that have it."""
    held: list[tuple[Owner, Value, Ints]] = []
    for owner in NOUNS:
        column = snapshot.details.column(owner, name)
        groups = np.split(np.argsort(column.codes, kind="stable"), np.cumsum(np.bincount(column.codes))[:-1])
        held += [(owner, column.values[code], ids) for code, ids in enumerate(groups) if code and len(ids)]
    return held


def _write(archive: OpenArchive, owner: Owner, ids: Ints, values: Details, tick: Tick) -> int:
    with archive.database.write("Set details") as session:
        return sum(
            stored.set_values(session.connection(), owner, part, values) for part in in_parts(ids, tick)
        )


def _set_membership(archive: OpenArchive, records: Mapping[Owner, Ints], membership: str) -> None:
    if list(records) != ["players"] or membership not in _MEMBERSHIPS:
        raise InputError("Membership is for players, and is “guest”, “left” or empty.", field="details")
    for player in archive.players(records["players"].tolist()):
        archive.save_player(replace(player, membership=membership))  # type: ignore[arg-type]


def _each(given: Iterable[int | str]) -> Iterable[int | str]:
    return [given] if isinstance(given, str) else given
