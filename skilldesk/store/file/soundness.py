"""Telling whether a file is damaged. SQLite checks its own structure, but not the values that it holds."""

import sqlite3
from collections.abc import Iterator
from pathlib import Path

from sqlalchemy import JSON, Boolean, Column, Double, Integer, Table, Text

from skilldesk.domain.progress import Tick, no_tick
from skilldesk.store.file.connection import cancellable, explained, fault
from skilldesk.store.models import Base

ROWS_PER_READ = 20_000

_FITS = {
    Boolean: "{0} IN (0, 1)",
    Integer: "typeof({0}) = 'integer'",
    Double: "{0} BETWEEN -1e308 AND 1e308",
    Text: "typeof({0}) = 'text'",
    JSON: "typeof({0}) != 'blob'",
}
"""For each type of column, what SkillDesk stores in it."""


def require_sound(connection: sqlite3.Connection, name: Path, tick: Tick = no_tick) -> None:
    """Read every page and every value, and compare every index with its table."""
    try:
        with explained(name):
            with cancellable(connection, tick, 0.4):
                intact = connection.execute("PRAGMA main.integrity_check(1)").fetchall() == [("ok",)]
            if intact and _values_are_readable(connection, tick):
                return
    except sqlite3.OperationalError as error:  # These statements fail only on a garbled schema.
        raise fault("SQLITE_CORRUPT", name) from error
    raise fault("SQLITE_CORRUPT", name)


def has_every_column(connection: sqlite3.Connection) -> bool:
    """An older revision does not."""
    return all(len(columns) == len(table.columns) for table, columns in _stored(connection))


def drop_misfits(connection: sqlite3.Connection) -> int:
    """Delete the rows that hold a value of the wrong type, and return how many they were."""
    return sum(
        connection.execute(f"DELETE FROM {table.name} WHERE NOT ({_fitting(columns)})").rowcount
        for table, columns in _stored(connection)
        if columns
    )


def _values_are_readable(connection: sqlite3.Connection, tick: Tick) -> bool:
    """Python's sqlite3 raises on text that is not UTF-8, so fetching the text is the test of it."""
    connection.execute("SELECT * FROM main.sqlite_master").fetchall()
    for done, (table, columns) in enumerate(_stored(connection)):
        if not columns:
            continue
        texts = [f'group_concat("{one.name}")' for one in columns if isinstance(one.type, Text | JSON)]
        query = f"SELECT {', '.join([f'min({_fitting(columns)})', *texts])} FROM main.{table.name}"
        for condition, bounds in _parts(connection, table):
            tick(0.8 + 0.2 * done / len(Base.metadata.tables))
            if connection.execute(f"{query} WHERE {condition}", bounds).fetchone()[0] == 0:
                return False
    return True


def _stored(connection: sqlite3.Connection) -> Iterator[tuple[Table, list[Column[object]]]]:
    """Each table of the current schema, with those of its columns that this file has."""
    for table in Base.metadata.tables.values():
        found = connection.execute("SELECT name FROM pragma_table_info(?, 'main')", (table.name,))
        names = {name for (name,) in found}
        yield table, [column for column in table.columns if column.name in names]


def _fitting(columns: list[Column[object]]) -> str:
    conditions = []
    for column in columns:
        name = f'"{column.name}"'
        fits = next(test for kind, test in _FITS.items() if isinstance(column.type, kind)).format(name)
        conditions.append(f"({name} IS NULL OR {fits})" if column.nullable else f"ifnull({fits}, 0)")
    return " AND ".join(conditions)


def _parts(connection: sqlite3.Connection, table: Table) -> Iterator[tuple[str, tuple[object, ...]]]:
    """Conditions that share a table's rows out, so that no read holds all of its text at once."""
    key = ", ".join(f'"{column.name}"' for column in table.primary_key)
    marks = ", ".join("?" * len(table.primary_key))
    condition: str = "true"
    bounds: tuple[object, ...] = ()
    rows = f"SELECT {key} FROM main.{table.name} WHERE {{}} ORDER BY {key} LIMIT 1 OFFSET {ROWS_PER_READ}"
    while last := connection.execute(rows.format(condition), bounds).fetchone():
        yield f"{condition} AND ({key}) <= ({marks})", (*bounds, *last)
        condition, bounds = f"({key}) > ({marks})", last
    yield condition, bounds
