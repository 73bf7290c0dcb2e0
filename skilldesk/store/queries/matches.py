"""Saving and deleting matches. Every match is written here, whether typed, imported or drawn."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import asdict, replace
from functools import lru_cache
from itertools import repeat
from typing import Any

from sqlalchemy import Connection, bindparam, delete, select, update
from sqlalchemy.orm import Session

from skilldesk.domain.dates import parse_date
from skilldesk.domain.errors import InputError
from skilldesk.domain.matches import NO_PARTICULARS, PARTICULARS, NewMatch
from skilldesk.domain.progress import Tick, no_tick
from skilldesk.domain.results import Result
from skilldesk.store.file.connection import cancellable, driver
from skilldesk.store.models import AppearanceRow, MatchRow, PlayerRow, RoundRow, SideRow, SourceRow, StageRow
from skilldesk.store.queries.bulk import among, insert_rows, next_id, packed
from skilldesk.store.queries.details import checked, declared
from skilldesk.store.queries.events import ensure_events, ensure_parts
from skilldesk.store.queries.players import ensure_players

_BATCH = 5_000
_MANY = 50_000
_EXISTING_PLAYERS = select(PlayerRow.id).where(among(PlayerRow.id, bindparam("ids")))
_SIDE_COLUMNS = "match_id number place score home advanced mark"

Columns = dict[str, Iterable[Any]]


def add_matches(session: Session, matches: Sequence[NewMatch]) -> list[int]:
    """Check the matches, create whatever they name that is missing, and return their ids."""
    return list(write_matches(session, _settled(session.connection(), matches)))


def write_matches(
    session: Session,
    matches: Sequence[NewMatch],
    *,
    import_id: int | None = None,
    ids: Sequence[int] | None = None,
    positions: Sequence[int] | None = None,
    player_ids: Mapping[int, int] | None = None,
    tick: Tick = no_tick,
) -> Sequence[int]:
    """For checked matches whose players have ids. `player_ids` turns a plan's ids into real ones."""
    connection = session.connection()
    first = next_id(connection, MatchRow)
    ids = ids or range(first, first + len(matches))
    with _indexed_afterwards(connection, tick) if len(matches) > max(first, _MANY) else nullcontext():
        for start in range(0, len(matches), _BATCH):
            tick(start / len(matches))
            part = slice(start, start + _BATCH)
            batch = matches[part]
            columns: Columns = {"id": ids[part], "position": (positions or ids)[part]}
            columns |= _columns(session, batch)
            if import_id is not None:
                columns["import_id"] = repeat(import_id, len(batch))
                columns["source_row"] = [one.origin[1] if one.origin else one.row for one in batch]
            insert_rows(connection, MatchRow, " ".join(columns), zip(*columns.values(), strict=True))
            _insert_sides(connection, ids[part], batch, player_ids)
    return ids


def replace_match(session: Session, match_id: int, match: NewMatch) -> None:
    """The match keeps its id, its position and its source."""
    if not session.scalar(select(MatchRow.id).where(MatchRow.id == match_id)):
        raise InputError(f"There is no match {match_id}. It may have been deleted.")
    rewrite_matches(session, [match_id], _settled(session.connection(), [match]))


def rewrite_matches(
    session: Session,
    ids: Sequence[int],
    matches: Sequence[NewMatch],
    player_ids: Mapping[int, int] | None = None,
) -> None:
    """As `write_matches`, in place of the matches with these ids."""
    if not ids:
        return
    connection = session.connection()
    columns = _columns(session, matches, every=True)
    statement = f"UPDATE matches SET {', '.join(f'[{name}] = ?' for name in columns)} WHERE id = ?"
    driver(connection).executemany(statement, zip(*columns.values(), ids, strict=True))
    _delete_sides(connection, ids)
    _insert_sides(connection, ids, matches, player_ids)


def delete_matches(connection: Connection, ids: Iterable[int]) -> int:
    """A file's row outlives its match, so that importing the file again does not bring the match back."""
    ids = list(ids)
    _delete_sides(connection, ids)
    connection.execute(update(SourceRow).where(among(SourceRow.match_id, ids)).values(match_id=None))
    return connection.execute(delete(MatchRow).where(among(MatchRow.id, ids))).rowcount


def _delete_sides(connection: Connection, ids: Sequence[int]) -> None:
    connection.execute(delete(AppearanceRow).where(among(AppearanceRow.match_id, ids)))
    connection.execute(delete(SideRow).where(among(SideRow.match_id, ids)))


def _settled(connection: Connection, matches: Sequence[NewMatch]) -> list[NewMatch]:
    """The matches with an id for every name, and their dates in ISO form."""
    casts = [match.checked().cast for match in matches]
    everyone = [one for cast in casts for side in cast for one in side]
    chosen = {player_id: name for name, player_id in everyone if player_id}
    # Checked before anyone is created, since a new player could take a missing one's id.
    if gone := chosen.keys() - set(connection.scalars(_EXISTING_PLAYERS, {"ids": packed(chosen)})):
        raise InputError(f"{chosen[min(gone)]} is no longer in the archive.", field="sides")
    labels = list(dict.fromkeys(name for name, player_id in everyone if not player_id))
    ids = dict(zip(labels, ensure_players(connection, labels), strict=True))
    settled = []
    for match, cast in zip(matches, casts, strict=True):
        seen: set[int] = set()
        for name, player_id in (one for side in cast for one in side):
            if (player_id or ids[name]) in seen:
                raise InputError(f"{name} appears twice in one match.", field="sides")
            seen.add(player_id or ids[name])
        players = tuple(tuple(player_id or ids[name] for name, player_id in side) for side in cast)
        particulars = match.particulars
        if particulars.details:
            particulars = replace(particulars, details=checked(connection, particulars.details))
        settled.append(
            replace(match, players=players, date=parse_date(match.date or ""), particulars=particulars)
        )
    return settled


def _columns(session: Session, matches: Sequence[NewMatch], *, every: bool = False) -> Columns:
    """The values of `matches` by column. Unless `every` is set, particulars that nobody has are left out."""
    connection, results = session.connection(), [match.result for match in matches]
    events = ensure_events(session, dict.fromkeys((one.event, one.result.sport) for one in matches))
    event_ids = [events[match.event] for match in matches]
    rounds = list(zip(event_ids, [match.round for match in matches], strict=True))
    # SQLite's driver binds a plain int or str several times faster than a bool or an enum.
    columns: Columns = {
        "event_id": event_ids,
        "round_id": map(ensure_parts(connection, RoundRow, rounds).get, rounds),
        "date": [match.date for match in matches],
        "notes": [match.notes for match in matches],
        "status": [str(result.status) for result in results],
        "rated": [+result.rated for result in results],
        "counted": [+result.counted for result in results],
        "margin": [result.margin for result in results],
        "result": [result.text for result in results],
        "result_side": [result.side for result in results],
    }
    particulars = [match.particulars for match in matches]
    if not every and all(one is NO_PARTICULARS for one in particulars):
        return columns
    for name in PARTICULARS:
        values, blank = [getattr(one, name) for one in particulars], getattr(NO_PARTICULARS, name)
        if not every and values.count(blank) == len(values):
            continue
        if name == "stage":
            stages = list(zip(event_ids, values, strict=True))
            columns["stage_id"] = map(ensure_parts(connection, StageRow, stages).get, stages)
        elif name == "details":
            # A file's rows share equal details, which are then spelt and written once.
            distinct = {id(one): one for one in values}
            texts = dict(
                zip(distinct, map(_json, declared(connection, list(distinct.values()))), strict=True)
            )
            columns[name] = [texts[id(one)] for one in values]
        else:
            columns[name] = values
    return columns


_json = json.JSONEncoder(ensure_ascii=False, allow_nan=False).encode


def _insert_sides(
    connection: Connection, ids: Sequence[int], matches: Sequence[NewMatch], real: Mapping[int, int] | None
) -> None:
    numbered = list(zip(ids, matches, strict=True))
    sides = [(match_id, *side) for match_id, match in numbered for side in _side_rows(match.result)]
    if widest := any(len(side) > _SIDE_COLUMNS.count(" ") + 1 for side in sides):
        sides = [(*side, None, None)[:9] for side in sides]
    insert_rows(connection, SideRow, _SIDE_COLUMNS + " handicap waits_for" * widest, sides)
    appearances = [
        (match_id, side, slot + 1, real[player] if real else player, names[slot])
        for match_id, match in numbered
        for side, (players, names) in enumerate(
            zip(match.players, match.entered or match.sides, strict=True), 1
        )
        for slot, player in enumerate(players)
    ]
    insert_rows(connection, AppearanceRow, "match_id side slot player_id entered_name", appearances)


@lru_cache(1 << 12)
def _side_rows(result: Result) -> list[tuple[Any, ...]]:
    """The two rare columns are left off where both are empty, since binding a NULL is slow."""
    rows: list[tuple[Any, ...]] = []
    for number, one in enumerate(result.finishes, 1):
        rare = (one.handicap, one.waits_for and _json(asdict(one.waits_for)))
        common = (number, one.place, one.score, +one.home, +one.advanced, one.mark)
        rows.append(common if rare == (None, None) else common + rare)
    return rows


@contextmanager
def _indexed_afterwards(connection: Connection, tick: Tick) -> Iterator[None]:
    """Sorting the appearances by player once is quicker than filing each, when they are too many to cache."""
    bare = driver(connection)
    query = "SELECT name, sql FROM sqlite_master WHERE type = 'index' AND tbl_name = ? AND sql NOT NULL"
    indexes = bare.execute(query, (AppearanceRow.__tablename__,)).fetchall()
    for name, _ in indexes:
        bare.execute(f'DROP INDEX "{name}"')
    yield  # On failure, the rollback brings them back.
    bare.execute("PRAGMA threads=2")
    with cancellable(bare, tick, 1):
        for _, statement in indexes:
            bare.execute(statement)
