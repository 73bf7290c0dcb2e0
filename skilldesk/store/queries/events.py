"""Reading and saving events, with their series, rounds and squads."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import asdict
from typing import Any

from sqlalchemy import ColumnElement, Connection, delete, exists, insert, select
from sqlalchemy.orm import Session

from skilldesk.domain.dates import checked_period
from skilldesk.domain.errors import InputError
from skilldesk.domain.names import checked_name, fold, tidy
from skilldesk.domain.records import Event, Round
from skilldesk.domain.results import Rules
from skilldesk.store.models import (
    EventRow,
    MatchRow,
    PlayerRow,
    RoundRow,
    SeriesRow,
    SportRow,
    SquadRow,
    StageRow,
)
from skilldesk.store.queries.bulk import among, insert_rows, next_id
from skilldesk.store.queries.details import declared
from skilldesk.store.queries.weights import follow_event

_EVENTS = (
    select(EventRow.__table__, SeriesRow.name.label("series"), SportRow.declaration)
    .outerjoin(SeriesRow)
    .outerjoin(SportRow, SportRow.name == EventRow.sport)
    .order_by(EventRow.id)
)


def read_events(connection: Connection, *where: ColumnElement[bool]) -> list[Event]:
    return [
        Event(
            row.id,
            row.name,
            row.sport,
            row.series or "",
            row.season,
            row.start_date,
            row.end_date,
            rules_from(row.rules),
            row.notes,
            row.details,
            row.declaration,
        )
        for row in connection.execute(_EVENTS.where(*where))
    ]


def stored_rules(rules: Rules) -> dict[str, Any]:
    return {key: rule for key, rule in asdict(rules).items() if rule is not None}


def rules_from(stored: dict[str, Any]) -> Rules:
    given: dict[str, Any] = {
        key: tuple(rule) if isinstance(rule, list) else rule for key, rule in stored.items()
    }
    return Rules(**given)


def find_event(connection: Connection, event: int | str) -> Event | None:
    """By id or by name."""
    where = EventRow.folded == fold(event) if isinstance(event, str) else EventRow.id == event
    return next(iter(read_events(connection, where)), None)


def read_rounds(connection: Connection, event_id: int | None = None) -> list[Round]:
    query = select(RoundRow.id, RoundRow.event_id, RoundRow.name).order_by(RoundRow.position, RoundRow.id)
    if event_id is not None:
        query = query.where(RoundRow.event_id == event_id)
    return [Round(*row) for row in connection.execute(query)]


def read_squads(connection: Connection, event_id: int) -> dict[str, tuple[int, ...]]:
    squads: dict[str, tuple[int, ...]] = {}
    query = select(SquadRow.team, SquadRow.player_id).where(SquadRow.event_id == event_id)
    for team, player_id in connection.execute(query.order_by(SquadRow.position)):
        squads[team] = (*squads.get(team, ()), player_id)
    return squads


def save_event(session: Session, event: Event) -> int:
    """Create the event if its id is 0, else update it."""
    name = checked_name(event.name, "event")
    if session.scalar(select(EventRow.id).where(EventRow.folded == fold(name), EventRow.id != event.id)):
        raise InputError(f"There is already an event called “{name}”.", field="name")
    row = session.get(EventRow, event.id) if event.id else EventRow(sport=event.sport)
    if row is None:
        raise InputError(f"The event “{name}” is no longer in the archive.", field="name")
    if row.sport != event.sport and session.scalar(select(exists().where(MatchRow.event_id == row.id))):
        raise InputError(
            f"The results of “{name}” were read as {row.sport}, so its sport changes only by change_sport.",
            field="sport",
        )
    former_name, former_series = row.name, row.series_id
    row.series_id = _ensure_series(session, event.series) if tidy(event.series) else None
    row.name, row.folded, row.sport = name, fold(name), event.sport
    row.season, row.notes = tidy(event.season), event.notes
    row.start_date, row.end_date = checked_period(event.start, event.end)
    row.rules, row.details = stored_rules(event.rules), declared(session.connection(), [event.details])[0]
    session.add(row)
    session.flush()
    if former_series not in (None, row.series_id):
        drop_unused_series(session)
    if event.id and former_name != name:
        follow_event(session.connection(), former_name, name)
    return row.id


def save_sport_of(session: Session, event: Event) -> None:
    """With its rules. The caller reads its results again."""
    row = session.get_one(EventRow, event.id)
    row.sport, row.rules = event.sport, stored_rules(event.rules)
    session.flush()


def _ensure_series(session: Session, name: str) -> int:
    name = checked_name(name, "series", field="series")
    found = session.scalar(select(SeriesRow.id).where(SeriesRow.folded == fold(name)))
    created = insert(SeriesRow).values(name=name, folded=fold(name)).returning(SeriesRow.id)
    return found or session.execute(created).scalar_one()


def drop_unused_series(session: Session) -> None:
    session.execute(delete(SeriesRow).where(~exists().where(EventRow.series_id == SeriesRow.id)))


def ensure_events(session: Session, events: Collection[tuple[str, str]]) -> dict[str, int]:
    """The id for each name, given with its sport. Missing events are created."""
    query = select(EventRow.folded, EventRow.id, EventRow.sport)
    rows = session.execute(query.where(among(EventRow.folded, [fold(name) for name, _ in events])))
    known = {folded: (event_id, sport) for folded, event_id, sport in rows}
    for name, sport in events:
        if fold(name) not in known:
            known[fold(name)] = save_event(session, Event(0, name, sport)), sport
        elif (own := known[fold(name)][1]) != sport:
            raise InputError(f"“{name}” is a {own} event, not {sport}.", field="sport")
    return {name: known[fold(name)][0] for name, _ in events}


def ensure_event(session: Session, name: str, sport: str) -> int:
    return ensure_events(session, [(name, sport)])[name]


def ensure_parts(
    connection: Connection, model: type[RoundRow | StageRow], parts: Iterable[tuple[int, str]]
) -> dict[tuple[int, str], int]:
    """The id of each round or stage, given by its event's id and its name. A blank name has none.

    New ones follow all others, in the order given.
    """
    keys = {(event, name): (event, fold(name)) for event, name in dict.fromkeys(parts) if fold(name)}
    if not keys:
        return {}
    query = select(model.event_id, model.folded, model.id)
    found = connection.execute(query.where(among(model.event_id, {event for event, _ in keys})))
    ids = {(event, folded): part_id for event, folded, part_id in found}
    first, rows = next_id(connection, model), list[tuple[Any, ...]]()
    noun = model.__tablename__.removesuffix("s")
    for (event, name), key in keys.items():
        if key not in ids:
            ids[key] = new = first + len(rows)
            rows.append((new, event, checked_name(name, noun, field=noun), key[1], new))
    insert_rows(connection, model, "id event_id name folded position", rows)
    return {part: ids[key] for part, key in keys.items()}


def ensure_round(connection: Connection, event_id: int, name: str) -> int | None:
    return ensure_parts(connection, RoundRow, [(event_id, name)]).get((event_id, name))


def save_squads(connection: Connection, event_id: int, squads: Mapping[str, Sequence[int]]) -> None:
    teams: dict[int, str] = {}
    for name, player_ids in squads.items():
        team = checked_name(name, "team", field="squads")
        for player_id in player_ids:
            if teams.setdefault(player_id, team) != team:
                player = connection.scalar(select(PlayerRow.name).where(PlayerRow.id == player_id))
                raise InputError(f"{player} is in both {teams[player_id]} and {team}.", field="squads")
    connection.execute(delete(SquadRow).where(SquadRow.event_id == event_id))
    rows = [(event_id, *member, position) for position, member in enumerate(teams.items(), 1)]
    insert_rows(connection, SquadRow, "event_id player_id team position", rows)
