"""Statements over many rows."""

import json
from collections.abc import Iterable, Sequence
from itertools import chain, islice
from typing import Any

from sqlalchemy import BindParameter, ColumnElement, Connection, SQLColumnExpression, bindparam, func, select

from skilldesk.store.file.connection import driver
from skilldesk.store.models import Base

_ROWS_PER_INSERT = 100


def packed(values: Iterable[int] | Iterable[str]) -> str:
    """Any number of values as one parameter, since SQLite limits how many a statement may have."""
    return json.dumps(list(values), default=int)


def among(
    column: SQLColumnExpression[Any], values: Iterable[int] | Iterable[str] | BindParameter[Any]
) -> ColumnElement[bool]:
    """`column IN values`. A statement that is built once takes a parameter, to be given `packed` values."""
    parameter = values if isinstance(values, BindParameter) else bindparam(None, packed(values))
    return column.in_(select(func.json_each(parameter).table_valued("value").c.value))


def next_id(connection: Connection, model: type[Base]) -> int:
    query = f"SELECT ifnull(max(id), 0) + 1 FROM {model.__tablename__}"
    return int(driver(connection).execute(query).fetchone()[0])


def insert_rows(
    connection: Connection, model: type[Base], columns: str, rows: Iterable[Sequence[Any]]
) -> None:
    """Insert tuples that hold the space-separated `columns`, at the driver's own speed."""
    names = [f'"{model.__table__.c[name].name}"' for name in columns.split()]
    statement = f"INSERT INTO {model.__tablename__} ({', '.join(names)}) VALUES "
    bare, marks, waiting = driver(connection), f"({', '.join('?' * len(names))})", iter(rows)
    # Many rows to a statement go in a third quicker than one at a time.
    many = statement + ", ".join([marks] * _ROWS_PER_INSERT)
    while len(batch := list(islice(waiting, _ROWS_PER_INSERT))) == _ROWS_PER_INSERT:
        bare.execute(many, list(chain.from_iterable(batch)))
    bare.executemany(statement + marks, batch)
