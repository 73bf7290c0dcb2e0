"""Copying what can still be read from a damaged archive into a new one."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

from skilldesk.domain.backups import Rescued
from skilldesk.domain.errors import ArchiveError, DamagedArchiveError, ForeignFileError
from skilldesk.domain.progress import Tick, stage
from skilldesk.store import audit, schema
from skilldesk.store.file.connection import cancellable, connect, explained
from skilldesk.store.file.copies import new_file
from skilldesk.store.file.soundness import drop_misfits, require_sound

_LAST_KEY = 2**32


def rescue(path: Path, target: Path, sports: list[str], tick: Tick) -> Rescued:
    """A match comes over whole or not at all. The damaged file is only read."""
    schema.require_file(path)
    try:
        # With a writable schema SQLite reads on when the file's end is missing.
        with explained(path), closing(connect(path, "writable_schema=ON", "query_only=ON")) as old:
            revision = _revision(old, path)
            with new_file(target) as draft, explained(target):
                schema.lay_out(draft, revision)
                with closing(connect(draft, "journal_mode=OFF", "cache_size=-64000")) as new:
                    complete, read = _fill(new, old, tick), _count(new)
                    with cancellable(new, tick, 0.55):
                        complete &= not drop_misfits(new)
                    if revision == schema.REVISIONS[-1]:
                        for done, rule in enumerate(audit.RULES):
                            with cancellable(new, tick, 0.6 + 0.2 * done / len(audit.RULES)):
                                audit.mend(new, rule, sports)
                    new.commit()
                    require_sound(new, target, stage(tick, 0.8, 1))
                    matches = _count(new)
    except (DamagedArchiveError, ForeignFileError) as error:
        raise ArchiveError(f"Nothing can be rescued from “{path.name}”. Restore a backup instead.") from error
    return Rescued(target, matches, complete and matches == read)


def _count(connection: sqlite3.Connection) -> int:
    return int(connection.execute("SELECT count(*) FROM matches").fetchone()[0])


def _revision(old: sqlite3.Connection, path: Path) -> str:
    with suppress(DamagedArchiveError, sqlite3.OperationalError, UnicodeDecodeError), explained(path):
        return schema.revision_in(old, path)
    return schema.REVISIONS[-1]


def _fill(new: sqlite3.Connection, old: sqlite3.Connection, tick: Tick) -> bool:
    """Whether every row came over."""
    garbled: list[bytes] = []

    def decoded(text: bytes) -> str:
        try:
            return text.decode()
        except UnicodeDecodeError:
            garbled.append(text)
            return text.decode(errors="replace")

    old.text_factory = decoded
    query = (
        "SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT IN ('alembic_version', 'archive')"
    )
    tables, complete = [name for (name,) in new.execute(query)], True
    new.execute("BEGIN")
    for done, table in enumerate(tables):
        columns = _columns(new, table)
        # Damage may have changed a column's name, so the old file's own names are used where they fit.
        with suppress(sqlite3.DatabaseError):
            columns = own if len(own := _columns(old, table)) == len(columns) else columns
        insert = f"INSERT OR IGNORE INTO {table} VALUES ({', '.join('?' * len(columns))})"
        for rows in _readable(old, table, columns):
            tick(0.55 * done / len(tables))
            complete &= rows is not None and new.executemany(insert, rows).rowcount == len(rows)
    return complete and not garbled


def _columns(connection: sqlite3.Connection, table: str) -> list[str]:
    """In backticks, since SQLite takes an unknown name in double quotes for a text."""
    names = connection.execute("SELECT name FROM pragma_table_info(?)", (table,))
    return [f"`{name.replace('`', '``')}`" for (name,) in names]


def _readable(old: sqlite3.Connection, table: str, columns: list[str]) -> Iterator[list[Any] | None]:
    """Runs of rows in the order of the first column, and None for each gap."""
    key = columns[0]
    query = f"SELECT {', '.join(columns)} FROM {table} NOT INDEXED WHERE {key} >= ? ORDER BY {key}"
    start = misses = 0
    while start < _LAST_KEY:
        rows: list[Any] = []
        try:
            for row in old.execute(query, (start,)):
                if not isinstance(row[0], int) or row[0] < start:
                    raise sqlite3.DatabaseError
                if row[0] > start and len(rows) > 10_000:
                    yield rows
                    rows = []
                rows.append(row)
                start, misses = row[0], 0
        except sqlite3.DatabaseError:
            # The last key may have lost rows, such as a doubles match its fourth player.
            yield [row for row in rows if row[0] != start]
            yield None
            misses += 1
            start += 1 + misses // 200
            misses += misses // 200
        else:
            yield rows
            return
