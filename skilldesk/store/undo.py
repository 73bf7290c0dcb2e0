"""Undo and redo for any write, with no operation needing an inverse of its own.

Temporary triggers copy each row's first state in a step to a temporary twin of its table, and the commit adds
its last state. Undoing puts one image in the other's place, provided that no other program has changed it.
"""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace

from sqlalchemy import Table

from skilldesk.domain.errors import InputError
from skilldesk.domain.progress import Tick
from skilldesk.domain.records import Change
from skilldesk.domain.weights import WEIGHTS_SETTING
from skilldesk.store.file.connection import cancellable
from skilldesk.store.models import Base

MAX_STEPS = 500
MAX_LISTED_IDS = 2_000
BEFORE, AFTER = 0, 1

_NEVER_UNDONE = ("archive",)
_UNDONE_BY_KEY = {"settings": WEIGHTS_SETTING}
"""Tables of which only the row with this `key` is undone. Its id may meanwhile go to another row."""
_MATCH_KEYS = {"matches": "id", "sides": "match_id", "appearances": "match_id"}
_OF_AN_IMPORT = {
    **{
        table: f"{key} IN (SELECT id FROM matches WHERE import_id = :import AND id >= :first)"
        for table, key in _MATCH_KEYS.items()
    },
    "source_rows": "import_id = :import",
}
"""The tables that a bulk import appends to unrecorded, and how its rows are found there."""
_PLAYER_KEYS = {"players": "id", "aliases": "player_id"}


@dataclass
class Step:
    number: int
    label: str
    tables: set[str] = field(default_factory=set)
    large: bool = False
    backed_up: bool = False
    """Whether a backup came before it. Undoing it changes as much, so one comes before that too."""
    unrecorded: list[tuple[int, int]] = field(default_factory=list)
    """For each bulk import, its id and its first match. Its rows are copied only if it is undone."""


class _Twin:
    """The SQL for one table's images. `present` is 0 where the row did not exist."""

    def __init__(self, table: Table) -> None:
        self.table = table.name
        self.name = f"undo_{table.name}"
        self.only = _UNDONE_BY_KEY.get(table.name)
        columns = [column for column in table.columns if not (self.only and column.primary_key)]
        self.key_list = ['"key"'] if self.only else [f'"{column.name}"' for column in table.primary_key]
        self.column_list = [f'"{column.name}"' for column in columns]
        self.keys, self.columns = ", ".join(self.key_list), ", ".join(self.column_list)
        typed = ", ".join(f'"{column.name}"{" INTEGER" * column.primary_key}' for column in columns)
        self.create = (
            f"CREATE TEMP TABLE {self.name} (step INTEGER, image INTEGER, present INTEGER, {typed},"
            f" PRIMARY KEY (step, image, {self.keys})) WITHOUT ROWID"
        )
        self.image = f"{self.name} WHERE step = :step AND image = :image"

    def trigger(self, action: str) -> str:
        old = self._record(1, "old", self.column_list) if action != "INSERT" else ""
        new = self._record(0, "new", self.key_list) if action != "DELETE" else ""
        return (
            f"CREATE TEMP TRIGGER {self.name}_{action} AFTER {action} ON {self.table} BEGIN {old} {new} END"
        )

    def _record(self, present: int, row: str, columns: list[str]) -> str:
        wanted = f"{row}.key = '{self.only}'" if self.only else "true"
        return (
            f"INSERT INTO {self.name} (step, image, present, {', '.join(columns)})"
            f" SELECT step, {BEFORE}, {present}, {', '.join(f'{row}.{column}' for column in columns)}"
            f" FROM undo_recording WHERE {wanted} ON CONFLICT DO NOTHING;"
        )

    def current(self) -> str:
        """The state now of each row in the step, as `present` and the columns."""
        columns = ", ".join(
            f"{'was' if name in self.key_list else 'now'}.{name}" for name in self.column_list
        )
        return (
            f"SELECT now.{self.key_list[0]} IS NOT NULL, {columns} FROM {self.name} AS was"
            f" LEFT JOIN {self.table} AS now USING ({self.keys}) WHERE step = :step AND image = {BEFORE}"
        )

    def difference(self) -> str:
        """A row that is no longer as the image has it."""
        return f"{self.current()} EXCEPT SELECT present, {self.columns} FROM {self.image} LIMIT 1"

    def removal(self) -> str:
        rows = f"SELECT {self.keys} FROM {self.image} AND present"
        return f"DELETE FROM {self.table} WHERE ({self.keys}) IN ({rows})"

    def insertion(self) -> str:
        rows = f"SELECT {self.columns} FROM {self.image} AND present"
        return f"INSERT INTO {self.table} ({self.columns}) {rows}"


_TWINS = {
    table.name: _Twin(table) for table in Base.metadata.sorted_tables if table.name not in _NEVER_UNDONE
}
_TOUCHED = " UNION ALL ".join(
    f"SELECT '{twin.table}' WHERE EXISTS (SELECT 1 FROM {twin.name} WHERE step = :step)"
    for twin in _TWINS.values()
)


class History:
    """SQL runs inside the caller's transaction; `done` and `undone` change only after it commits."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection
        self._run = connection.execute
        self._steps = 0
        self._installed = False
        self.done: list[Step] = []
        self.undone: list[Step] = []

    def install(self) -> None:
        """Outside any transaction, so that a failed write does not take the triggers with it."""
        if self._installed:
            return
        self._run("SAVEPOINT install")
        try:
            self._run("CREATE TEMP TABLE undo_recording (step INTEGER)")
            for twin in _TWINS.values():
                self._run(twin.create)
                for action in ("INSERT", "UPDATE", "DELETE"):
                    self._run(twin.trigger(action))
            self._installed = True
        finally:
            self._run("RELEASE install" if self._installed else "ROLLBACK")

    def begin(self, label: str) -> Step:
        self._steps += 1
        self._run("INSERT INTO undo_recording VALUES (?)", (self._steps,))
        return Step(self._steps, label)

    @contextmanager
    def unrecorded(self, step: Step, import_id: int, first_match: int = 0) -> Iterator[None]:
        """Append one import's matches and rows at full speed. Ids start at `first_match`, or at the next."""
        first_match = first_match or self._run("SELECT ifnull(max(id), 0) + 1 FROM matches").fetchone()[0]
        step.unrecorded.append((import_id, first_match))
        for table in _OF_AN_IMPORT:
            self._run(f"DROP TRIGGER undo_{table}_INSERT")
        yield  # On failure, the rollback brings the triggers back.
        for table in _OF_AN_IMPORT:
            self._run(_TWINS[table].trigger("INSERT"))

    def finish(self, step: Step) -> None:
        self._run("DELETE FROM undo_recording")
        step.tables = self._touched(step)
        self._copy_after(step, step.tables)
        if step.tables:
            for old in (*self.undone, *self.done[: 1 - MAX_STEPS]):
                for table in old.tables:
                    self._run(f"DELETE FROM undo_{table} WHERE step = ?", (old.number,))

    def push(self, step: Step) -> None:
        self.done = [*self.done[1 - MAX_STEPS :], step]
        self.undone = []

    def restore(self, step: Step, image: int, tick: Tick) -> None:
        """Put the step's rows back as they were `BEFORE` or `AFTER` it."""
        if image == BEFORE:
            with cancellable(self._connection, tick, 0):
                self._record_imports(step)
        twins = [twin for twin in _TWINS.values() if twin.table in step.tables]
        statements = [
            *((twin.difference(), 1 - image) for twin in twins),
            *((twin.removal(), 1 - image) for twin in reversed(twins)),
            *((twin.insertion(), image) for twin in twins),
        ]
        self._run("PRAGMA defer_foreign_keys=ON")
        for done, (statement, of_image) in enumerate(statements):
            tick(share := done / len(statements))
            with cancellable(self._connection, tick, share):
                if self._run(statement, {"step": step.number, "image": of_image}).fetchone():
                    raise overtaken(step)

    def change(self, step: Step, label: str) -> Change:
        matches = None if step.unrecorded else self._ids(step, _MATCH_KEYS)
        players = self._ids(step, _PLAYER_KEYS)
        step.large |= matches is None or players is None
        return Change(label, frozenset(step.tables), matches, players)

    def change_so_far(self, step: Step) -> Change:
        """Of a step that is still open."""
        return self.change(replace(step, tables=self._touched(step)), step.label)

    def _touched(self, step: Step) -> set[str]:
        recorded = {table for (table,) in self._run(_TOUCHED, {"step": step.number})}
        return recorded | _OF_AN_IMPORT.keys() if step.unrecorded else recorded

    def _ids(self, step: Step, keys: dict[str, str]) -> frozenset[int] | None:
        ids: set[int] = set()
        for table in step.tables & keys.keys():
            query = (
                f"SELECT DISTINCT {keys[table]} FROM undo_{table} WHERE step = ? LIMIT {MAX_LISTED_IDS + 2}"
            )
            ids.update(found for (found,) in self._run(query, (step.number,)) if found is not None)
        return frozenset(ids) if len(ids) <= MAX_LISTED_IDS else None

    def _copy_after(self, step: Step, tables: set[str]) -> None:
        for twin in (_TWINS[table] for table in tables):
            self._run(
                f"INSERT OR IGNORE INTO {twin.name} SELECT :step, {AFTER}, * FROM ({twin.current()})",
                {"step": step.number},
            )

    def _record_imports(self, step: Step) -> None:
        for import_id, first_match in step.unrecorded:
            for table, own in _OF_AN_IMPORT.items():
                twin = _TWINS[table]
                self._run(
                    f"INSERT OR IGNORE INTO {twin.name} (step, image, present, {twin.keys})"
                    f" SELECT :step, {BEFORE}, 0, {twin.keys} FROM {table} WHERE {own}",
                    {"step": step.number, "import": import_id, "first": first_match},
                )
        if step.unrecorded:
            self._copy_after(step, set(_OF_AN_IMPORT))


def overtaken(step: Step) -> InputError:
    return InputError(
        f"“{step.label}” cannot be undone or redone: another window or command has since changed or used "
        "the same records. Edit them directly instead."
    )
