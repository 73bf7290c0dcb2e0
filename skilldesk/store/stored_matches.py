"""Reading many stored matches, to compare with a file's or to export."""

from collections.abc import Collection, Iterable, Iterator, Sequence

from sqlalchemy import Connection, func, select, text

from skilldesk.domain.errors import InputError
from skilldesk.domain.matches import StoredMatch
from skilldesk.domain.progress import Tick
from skilldesk.store.database import Database
from skilldesk.store.models import MatchRow, RoundRow
from skilldesk.store.queries.bulk import among
from skilldesk.store.queries.imports import version
from skilldesk.store.queries.match_records import read_stored

_PER_READ = 2_000


def event_days(connection: Connection, event_id: int) -> dict[str, set[str]]:
    """The rounds that the event has on each date."""
    query = select(MatchRow.date, RoundRow.name).outerjoin(RoundRow).where(MatchRow.event_id == event_id)
    days: dict[str, set[str]] = {}
    for date, round_name in connection.execute(query.distinct()):
        if date:
            days.setdefault(date, set()).add(round_name or "")
    return days


def pending_ids(connection: Connection, event_ids: Iterable[int]) -> list[int]:
    # The index of pending matches serves only a query that spells the status out.
    query = select(MatchRow.id).where(among(MatchRow.event_id, event_ids), text("status = 'pending'"))
    return sorted(connection.scalars(query))


def ids_on(connection: Connection, event_ids: Iterable[int], dates: Collection[str | None]) -> list[int]:
    on_a_date = among(func.ifnull(MatchRow.date, ""), [date or "" for date in dates])
    query = select(MatchRow.id).where(among(MatchRow.event_id, event_ids), on_a_date)
    return list(connection.scalars(query.order_by(MatchRow.import_id, MatchRow.source_row, MatchRow.id)))


def imports_of(database: Database, ids: Sequence[int], tick: Tick) -> set[int]:
    """The ids of the imports that the matches came from."""
    imports = set[int]()
    for first in range(0, len(ids), 10 * _PER_READ):
        tick(0)
        page = among(MatchRow.id, ids[first : first + 10 * _PER_READ])
        with database.read() as connection:
            imports.update(connection.scalars(select(MatchRow.import_id).where(page).distinct()))
    return imports


def require_unchanged(connection: Connection, as_of: int) -> None:
    if version(connection) != as_of:
        raise InputError("The archive changed while it was being read. Try again.")


def read_in_pages(
    database: Database, ids: Sequence[int], tick: Tick, as_of: int | None = None, *, with_players: bool = True
) -> Iterator[StoredMatch]:
    """In the order of `ids`, in reads short enough not to hold up a save.

    With the version that they must be `as_of`, a write in between is refused rather than half seen.
    """
    for first in range(0, len(ids), _PER_READ):
        tick(first / len(ids))
        with database.read() as connection:
            if as_of is not None:
                require_unchanged(connection, as_of)
            page = read_stored(connection, ids[first : first + _PER_READ], with_players=with_players)
        yield from page
