"""Changing many matches at once, and reshaping events."""

from collections.abc import Mapping, Sequence
from itertools import accumulate

from sqlalchemy import Connection, bindparam, delete, exists, null, select, update
from sqlalchemy.orm import Session

from skilldesk.domain.errors import InputError
from skilldesk.domain.names import checked_name, fold
from skilldesk.domain.words import counted
from skilldesk.store.models import AppearanceRow, EventRow, MatchRow, RoundRow, SeriesRow, SideRow, SquadRow
from skilldesk.store.queries.bulk import among
from skilldesk.store.queries.events import drop_unused_series, ensure_event, ensure_round
from skilldesk.store.queries.stages import save_entries, save_stages
from skilldesk.store.queries.weights import follow_event


def change_matches(
    session: Session,
    ids: Sequence[int],
    event: str | None,
    round_name: str | None,
    values: Mapping[str, object],
) -> None:
    """None leaves the event or the round. A match that changes event takes its round's name along."""
    connection = session.connection()
    query = select(MatchRow.event_id, EventRow.sport, RoundRow.name, MatchRow.id).join_from(
        MatchRow, EventRow
    )
    query = query.outerjoin(RoundRow, RoundRow.id == MatchRow.round_id).where(among(MatchRow.id, ids))
    groups: dict[tuple[int, str, str | None], list[int]] = {}
    for event_id, sport, name, match_id in connection.execute(query.order_by(RoundRow.position)).all():
        groups.setdefault((event_id, sport, name), []).append(match_id)
    _require_all(len(ids) - sum(map(len, groups.values())))
    for (event_id, sport, own_round), members in groups.items():
        target = event_id if event is None else ensure_event(session, event, sport)
        round_id = ensure_round(connection, target, (own_round or "") if round_name is None else round_name)
        changed = {"event_id": target, "round_id": round_id, **values}
        if target != event_id:  # Its place in the old event's draw means nothing in another.
            changed |= {"stage_id": None, "tie": None, "draw_number": None}
            _forget_slots(connection, members)
        connection.execute(update(MatchRow).where(among(MatchRow.id, members)).values(changed))


def _forget_slots(connection: Connection, ids: Sequence[int]) -> None:
    waiting = among(SideRow.match_id, ids) & SideRow.waits_for.is_not(None)
    filled = exists().where(AppearanceRow.match_id == SideRow.match_id, AppearanceRow.side == SideRow.number)
    if match_id := connection.scalar(select(SideRow.match_id).where(waiting, ~filled).limit(1)):
        raise InputError(f"No. {match_id} waits for another match of its event, so it cannot leave.")
    connection.execute(update(SideRow).where(waiting).values(waits_for=null()))


def reorder_matches(connection: Connection, ids: Sequence[int]) -> None:
    query = select(MatchRow.date, MatchRow.round_id).where(among(MatchRow.id, ids))
    found = connection.execute(query).all()
    _require_all(len(ids) - len(found))
    if len(set(found)) > 1:
        raise InputError(
            "Matches are in order of date and then of round, so only those of one day and round can change "
            "places. Change the date, or the order of the rounds."
        )
    _share_positions(connection, MatchRow, ids)


def _require_all(missing: int) -> None:
    if missing:
        raise InputError(f"Nothing was changed: {counted(missing, 'match')} could not be found.")


def reorder_rounds(connection: Connection, ids: Sequence[int]) -> None:
    _share_positions(connection, RoundRow, ids)


def _share_positions(connection: Connection, model: type[MatchRow | RoundRow], ids: Sequence[int]) -> None:
    """The rows take one another's positions, in the order given."""
    held = sorted(connection.scalars(select(model.position).where(among(model.id, ids))))
    distinct = accumulate(held, lambda last, position: max(last + 1, position))
    if moves := [{"row": row, "to": to} for row, to in zip(ids, distinct, strict=True)]:
        statement = update(model).where(model.id == bindparam("row")).values(position=bindparam("to"))
        connection.execute(statement, moves)


def rename_round(connection: Connection, event_id: int, round_id: int, name: str) -> None:
    name = checked_name(name, "round")
    same = (RoundRow.event_id == event_id) & (RoundRow.folded == fold(name)) & (RoundRow.id != round_id)
    if connection.scalar(select(RoundRow.id).where(same)):
        raise InputError(f"The event already has a round called “{name}”.", field="name")
    connection.execute(update(RoundRow).where(RoundRow.id == round_id).values(name=name, folded=fold(name)))


def delete_round(connection: Connection, round_id: int) -> None:
    connection.execute(update(MatchRow).where(MatchRow.round_id == round_id).values(round_id=None))
    connection.execute(delete(RoundRow).where(RoundRow.id == round_id))


def rename_series(connection: Connection, old: str, new: str) -> None:
    """Taking another series' name joins the two."""
    new = checked_name(new, "series")
    own, other = (
        connection.scalar(select(SeriesRow.id).where(SeriesRow.folded == fold(name))) for name in (old, new)
    )
    if own is None:
        raise InputError(f"There is no series called “{old}”.", field="series")
    if other in (None, own):
        connection.execute(update(SeriesRow).where(SeriesRow.id == own).values(name=new, folded=fold(new)))
    else:
        connection.execute(update(EventRow).where(EventRow.series_id == own).values(series_id=other))
        connection.execute(delete(SeriesRow).where(SeriesRow.id == own))
    follow_event(connection, old, new, joined=other not in (None, own))


def event_match_ids(connection: Connection, event_id: int) -> list[int]:
    return list(connection.scalars(select(MatchRow.id).where(MatchRow.event_id == event_id)))


def delete_empty_event(session: Session, event_id: int) -> None:
    save_entries(session.connection(), event_id, [])
    save_stages(session.connection(), event_id, [])
    session.execute(delete(SquadRow).where(SquadRow.event_id == event_id))
    session.execute(delete(RoundRow).where(RoundRow.event_id == event_id))
    session.execute(delete(EventRow).where(EventRow.id == event_id))
    drop_unused_series(session)
