"""What only an export reads in bulk, or the restoring of a complete copy writes."""

import json
from collections.abc import Iterable, Sequence

from sqlalchemy import Connection, exists, select, tuple_

from skilldesk.domain.imported import ImportedRow
from skilldesk.domain.matches import PARTICULARS
from skilldesk.store.file.connection import driver
from skilldesk.store.models import EventRow, ImportRow, PlayerRow, SourceRow
from skilldesk.store.queries.bulk import insert_rows, packed

_IN_PAGE = "IN (SELECT value FROM json_each(:ids))"
_IN_RANGE = "BETWEEN :first AND :last"
_MATCH_FIELDS = {name: "stage_id" if name == "stage" else name for name in PARTICULARS if name != "details"}
_SIDE_FIELDS = {name: name for name in ("handicap", "waits_for")}


def holds_no_records(connection: Connection) -> bool:
    """A match needs an event, so there are no matches either."""
    return not any(
        connection.scalar(select(exists().select_from(one))) for one in (PlayerRow, EventRow, ImportRow)
    )


def read_source_rows(connection: Connection, after: tuple[int, int], most: int) -> list[ImportedRow]:
    """Those that follow this import's id and this number."""
    key = SourceRow.import_id, SourceRow.number
    query = select(*(getattr(SourceRow, name) for name in ImportedRow._fields)).where(tuple_(*key) > after)
    return [ImportedRow(*row) for row in connection.execute(query.order_by(*key).limit(most))]


def add_source_rows(connection: Connection, rows: Iterable[ImportedRow]) -> None:
    encode = json.JSONEncoder(ensure_ascii=False).encode
    values = ((*row[:3], encode(row.cells), *row[4:]) for row in rows)
    insert_rows(connection, SourceRow, " ".join(ImportedRow._fields), values)


def filled_fields(connection: Connection, ids: Sequence[int]) -> tuple[set[str], set[str]]:
    """The particulars and rare fields of a side, and the details, that any of these matches has.

    Few have any, so their range is scanned and only those are looked for in `ids`, which must be ascending.
    """
    run, page = driver(connection).execute, {"ids": packed(ids), "first": ids[0], "last": ids[-1]}
    filled = set[str]()
    for table, key, fields in (("matches", "id", _MATCH_FIELDS), ("sides", "match_id", _SIDE_FIELDS)):
        tests = [f"[{column}] != ''" for column in fields.values()]
        rows = f"{table} WHERE {key} {_IN_RANGE} AND iif({' OR '.join(tests)}, {key} {_IN_PAGE}, 0)"
        found = run(f"SELECT {', '.join(f'max({test})' for test in tests)} FROM {rows}", page).fetchone()
        filled.update(name for name, has in zip(fields, found, strict=True) if has)
    detailed = (
        f"SELECT details FROM matches WHERE id {_IN_RANGE} AND iif(details != '{{}}', id {_IN_PAGE}, 0)"
    )
    details = f"SELECT DISTINCT key FROM ({detailed}), json_each(details)"
    return filled, {name for (name,) in run(details, page)}
