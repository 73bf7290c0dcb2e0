"""Recording imports, writing what they bring in bulk, and removing one."""

import json
from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from itertools import chain, count

from sqlalchemy import Connection, delete, exists, func, insert, select, update
from sqlalchemy.orm import Session

from skilldesk.domain.details import Details
from skilldesk.domain.errors import InputError
from skilldesk.domain.imported import ImportRecord, sources_of
from skilldesk.domain.names import fold, spelling
from skilldesk.domain.progress import Tick
from skilldesk.domain.records import Alias, Event, Player
from skilldesk.store.file.connection import cancellable, driver, pragma
from skilldesk.store.models import (
    AliasRow,
    AppearanceRow,
    EventRow,
    ImportRow,
    MatchRow,
    PlayerRow,
    RoundRow,
    SeriesRow,
    SideRow,
    SourceRow,
    SquadRow,
)
from skilldesk.store.queries.bulk import among, insert_rows, next_id
from skilldesk.store.queries.details import declared
from skilldesk.store.queries.editing import delete_empty_event
from skilldesk.store.queries.events import stored_rules
from skilldesk.store.queries.identities import erase_players, unused_player_ids
from skilldesk.store.queries.players import extra_columns


def version(connection: Connection) -> int:
    """Changes with every write. It is 0 in a new archive."""
    return pragma(driver(connection), "user_version")


def read_imports(connection: Connection) -> list[ImportRecord]:
    held = select(func.count()).where(MatchRow.import_id == ImportRow.id).scalar_subquery()
    columns = ImportRow.id, ImportRow.file_name, ImportRow.imported_at, held, ImportRow.held_back
    query = select(*columns, ImportRow.sha256, ImportRow.mapping, ImportRow.continues, ImportRow.headings)
    return [ImportRecord(*row) for row in connection.execute(query.order_by(ImportRow.id))]


def add_import(connection: Connection, record: ImportRecord, import_id: int | None = None) -> int:
    names = "file_name", "sha256", "imported_at", "mapping", "held_back", "continues", "headings"
    values = {name: getattr(record, name) for name in names} | {
        "id": import_id or next_id(connection, ImportRow)
    }
    return connection.execute(insert(ImportRow).values(values).returning(ImportRow.id)).scalar_one()


def add_players(
    connection: Connection, players: Sequence[Player], ids: Sequence[int] | None = None
) -> Sequence[int]:
    """Returns their ids, which are the next ones unless they are given."""
    first = next_id(connection, PlayerRow)
    ids = ids or range(first, first + len(players))
    numbered = list(zip(ids, players, strict=True))
    rows = [
        (at, one.name, one.qualifier, fold(one.label), spelling(one.label), one.notes) for at, one in numbered
    ]
    insert_rows(connection, PlayerRow, "id name qualifier folded spelling notes", rows)
    for at, one in numbered:
        if one.details or one.membership or one.starting_ratings:
            connection.execute(
                update(PlayerRow).where(PlayerRow.id == at).values(extra_columns(connection, one))
            )
    add_aliases(connection, [(at, alias) for at, one in numbered for alias in one.aliases])
    return ids


def fill_player_details(connection: Connection, details: Mapping[int, Details]) -> None:
    """By player. What the archive already says of them stays."""
    said = dict(zip(details, declared(connection, list(details.values())), strict=True))
    stored = connection.execute(select(PlayerRow.id, PlayerRow.details).where(among(PlayerRow.id, said)))
    rows = [
        (json.dumps(said[at] | old, ensure_ascii=False), at) for at, old in stored if said[at].keys() - old
    ]
    driver(connection).executemany("UPDATE players SET details = ? WHERE id = ?", rows)


def add_aliases(connection: Connection, aliases: Iterable[tuple[int, Alias]]) -> None:
    rows = [(player_id, one.name, fold(one.name), one.since, one.until) for player_id, one in aliases]
    insert_rows(connection, AliasRow, "player_id name folded since until", rows)


def save_events(connection: Connection, events: Sequence[Event], new_ids: Iterable[int] = ()) -> list[int]:
    """Create those whose id is 0, with any `new_ids`. Others change in name, series and season."""
    series = dict(connection.execute(select(SeriesRow.folded, SeriesRow.id)).all())
    ids, unused = [], chain(new_ids, count(next_id(connection, EventRow)))
    for event in events:
        ids.append(event.id or next(unused))
        if (key := fold(event.series)) and key not in series:
            series[key] = next_id(connection, SeriesRow)
            insert_rows(connection, SeriesRow, "id name folded", [(series[key], event.series, key)])
        if event.id:
            values: dict[str, object] = {"series_id": series.get(key), "season": event.season}
            values |= {"name": event.name, "folded": fold(event.name)}
            connection.execute(update(EventRow).where(EventRow.id == event.id).values(values))
        else:
            rules, details = map(
                json.dumps, (stored_rules(event.rules), *declared(connection, [event.details]))
            )
            row = ids[-1], event.name, fold(event.name), event.sport, series.get(key), event.season
            columns = "id name folded sport series_id season start_date end_date rules notes details"
            insert_rows(
                connection, EventRow, columns, [(*row, event.start, event.end, rules, event.notes, details)]
            )
    return ids


def read_round_positions(connection: Connection) -> list[tuple[int, str, int]]:
    query = select(RoundRow.event_id, RoundRow.name).order_by(RoundRow.position, RoundRow.id)
    return [(event, name, at) for at, (event, name) in enumerate(connection.execute(query), 1)]


def read_all_squads(connection: Connection) -> list[tuple[int, str, int]]:
    query = select(SquadRow.event_id, SquadRow.team, SquadRow.player_id).order_by(
        SquadRow.event_id, SquadRow.position
    )
    return [(event, team, player) for event, team, player in connection.execute(query)]


def _unlink(connection: Connection, import_id: int, short_of_rows: set[int]) -> None:
    """The imports before and after it stay one source, whose file must be read in full the next time."""
    for source in sources_of(read_imports(connection)):
        ids = [one.id for one in source]
        if import_id not in ids and short_of_rows.isdisjoint(ids):
            continue
        staying = [one for one in source if one.id != import_id]
        for before, one in zip([None, *staying], staying, strict=False):
            mapping = {key: value for key, value in one.mapping.items() if key not in ("again", "blocks")}
            values = {"continues": before and before.id, "mapping": mapping}
            connection.execute(update(ImportRow).where(ImportRow.id == one.id).values(values))


def remove_import(session: Session, import_id: int, tick: Tick) -> int:
    """Delete its matches, and the players and events that imports made and that nothing uses any more."""
    connection = session.connection()
    mappings = dict(connection.execute(select(ImportRow.id, ImportRow.mapping)).all())
    if import_id not in mappings:
        raise InputError(f"There is no import {import_id}.")
    own = select(MatchRow.id).where(MatchRow.import_id == import_id)
    reached = partial(cancellable, driver(connection), tick)
    with reached(0):
        events = set(
            connection.scalars(select(MatchRow.event_id).where(MatchRow.import_id == import_id).distinct())
        )
        players = set(
            connection.scalars(
                select(AppearanceRow.player_id).where(AppearanceRow.match_id.in_(own)).distinct()
            )
        )
    for share, model in ((0.05, AppearanceRow), (0.4, SideRow)):
        with reached(share):
            connection.execute(delete(model).where(model.match_id.in_(own)))
    with reached(0.6):
        connection.execute(delete(SourceRow).where(SourceRow.import_id == import_id))
        # Another source's row for one of these matches will be new again, rather than seem deleted by hand.
        shared = delete(SourceRow).where(SourceRow.match_id.in_(own)).returning(SourceRow.import_id)
        _unlink(connection, import_id, set(connection.scalars(shared)))
    with reached(0.8):
        removed = connection.execute(delete(MatchRow).where(MatchRow.import_id == import_id)).rowcount
    connection.execute(delete(ImportRow).where(ImportRow.id == import_id))
    made = [mapping.get("made", {}) for mapping in mappings.values()]
    events &= {event for one in made for event in one.get("events", ())}
    empty = select(EventRow.id).where(
        among(EventRow.id, events), ~exists().where(MatchRow.event_id == EventRow.id)
    )
    for event_id in connection.scalars(empty).all():
        delete_empty_event(session, event_id)
    spans = [range(*one.get("players", (0, 0))) for one in made]
    players = {player for player in players if any(player in span for span in spans)}
    erase_players(connection, list(players.intersection(unused_player_ids(connection))))
    return removed
