"""The one table type. The window, the command line and reports all draw it the same way.

As in `columns`, numpy is imported only where it is used.
"""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from operator import itemgetter
from typing import TYPE_CHECKING
from unicodedata import east_asian_width

from skilldesk.domain.names import tidy
from skilldesk.domain.progress import Tick, no_tick
from skilldesk.presentation.cells import Cell
from skilldesk.presentation.columns import Column, Lazy, Values

if TYPE_CHECKING:
    from skilldesk.domain.games import Bools, Ints

_ROWS_PER_TICK = 5_000
_DATE_LIKE = re.compile(r"\d\d? ?- ?\d\d?")


class _RowsOfColumns(Lazy[Sequence[Cell]]):
    def __init__(self, values: Sequence[Values]) -> None:
        super().__init__(lambda *cells: list(cells), *(one.cells for one in values))
        self.values = values


@dataclass(frozen=True, eq=False)
class Table:
    """Give a short table its rows. Make a long one `by_column`, and only the rows looked at are made."""

    columns: Sequence[Column]
    rows: Sequence[Sequence[Cell]]
    title: str = ""
    notes: Sequence[str] = ()
    row_ids: Ints | None = None
    """The record that each row stands for, in a list of players, events or rounds."""

    @classmethod
    def by_column(
        cls,
        columns: Mapping[Column, Values | Sequence[Cell]],
        title: str = "",
        notes: Sequence[str] = (),
        ids: Ints | None = None,
    ) -> Table:
        values = [one if isinstance(one, Values) else Values(one) for one in columns.values()]
        return cls(list(columns), _RowsOfColumns(values) if values else (), title, notes, ids)

    def __len__(self) -> int:
        return len(self.rows)

    @property
    def ids(self) -> Ints:
        if self.row_ids is None:
            raise TypeError("The rows of this table stand for no records.")
        return self.row_ids

    @property
    def keys(self) -> list[str]:
        return [column.key for column in self.columns]

    def column(self, key: str) -> Column:
        return self.columns[self.keys.index(key)]

    def values(self, key: str) -> Values:
        at = self.keys.index(key)
        if isinstance(self.rows, _RowsOfColumns):
            return self.rows.values[at]
        return Values(Lazy(itemgetter(at), self.rows))

    def cells(self, key: str) -> Sequence[Cell]:
        return self.values(key).cells

    def only(self, *keys: str) -> Table:
        """These columns, in this order."""
        return self._with({self.column(key): self.values(key) for key in keys})

    def without(self, *keys: str) -> Table:
        return self.only(*(key for key in self.keys if key not in keys))

    def without_empty(self) -> Table:
        """Less the columns that have nothing in them."""
        return self.only(*(key for key in self.keys if any(one not in (None, "") for one in self.cells(key))))

    def without_zeros(self, key: str) -> Table:
        """Less this column, unless it counts something."""
        return self.without(key) if key in self.keys and not any(self.cells(key)) else self

    def with_column(self, column: Column, values: Values | Sequence[Cell] | None = None) -> Table:
        """In place of the column with its key, or else at the end. With no `values`, the cells stay."""
        columns = {column if one.key == column.key else one: self.values(one.key) for one in self.columns}
        return self._with(columns if values is None else {**columns, column: values})

    def take(self, rows: Ints | Bools | slice) -> Table:
        import numpy as np

        kept = np.arange(len(self.rows))[rows]
        taken = self._with({one: self.values(one.key).take(kept) for one in self.columns})
        return replace(taken, row_ids=None if self.row_ids is None else self.row_ids[kept])

    def _with(self, columns: Mapping[Column, Values | Sequence[Cell]]) -> Table:
        return Table.by_column(columns, self.title, self.notes, self.row_ids)

    def order(self, key: str, descending: bool = False) -> Ints:
        """The rows sorted by a column. Empty cells come last, and equals keep their order."""
        keys = self.values(key).sort_keys
        return (-keys if descending else keys).argsort(kind="stable")

    def row_of(self, record_id: int | None) -> int | None:
        if self.row_ids is None:
            return None
        return next(iter((self.row_ids == record_id).nonzero()[0].tolist()), None)

    def exact_columns(self) -> dict[str, list[Cell]]:
        """By key, for programs: with ids, numbers at full precision and ISO dates."""
        found: dict[str, list[Cell]] = {} if self.row_ids is None else {"id": self.row_ids.tolist()}
        for key in self.keys:
            values = self.values(key)
            found[key] = list(values.cells if values.exact is None else values.exact)
        return found

    def records(self) -> list[dict[str, Cell]]:
        """The `exact_columns`, row by row."""
        columns = self.exact_columns()
        return [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]

    def shown(self, row: Sequence[Cell]) -> list[str]:
        return [column.show(cell) for column, cell in zip(self.columns, row, strict=True)]

    def text(self, tick: Tick = no_tick) -> str:
        """Aligned for a fixed-width font."""
        lines = [[column.title for column in self.columns]]
        for done, row in enumerate(self.rows):
            if not done % _ROWS_PER_TICK:
                tick(0.7 * done / len(self.rows))
            lines.append([cell if cell.isprintable() else tidy(cell) for cell in self.shown(row)])
        aligned: list[list[str]] = []
        for column, cells in zip(self.columns, zip(*lines, strict=True), strict=True):
            tick(0.7 + 0.3 * len(aligned) / len(self.columns))
            widths = [_width(cell) for cell in cells]
            widest, pad = max(widths), str.ljust if column.number_format is None else str.rjust
            aligned.append(
                [pad(cell, len(cell) + widest - width) for cell, width in zip(cells, widths, strict=True)]
            )
        body = "\n".join("  ".join(line).rstrip() for line in zip(*aligned, strict=True))
        return "\n\n".join(part for part in (self.title, body, "\n".join(self.notes)) if part)

    def delimited(self, delimiter: str = ",") -> str:
        """For a spreadsheet: numbers at full precision, and text that stays text."""
        rows: Iterable[Sequence[Cell]] = self.rows
        if isinstance(rows, _RowsOfColumns):
            columns = (one.cells if one.unlinked is None else one.unlinked for one in rows.values)
            rows = zip(*columns, strict=True)
        return delimited(chain([[column.title for column in self.columns]], rows), delimiter)


def delimited(rows: Iterable[Sequence[Cell]], delimiter: str) -> str:
    out = io.StringIO()
    csv.writer(out, delimiter=delimiter, lineterminator="\n").writerows(
        [_guarded(cell) if isinstance(cell, str) else cell for cell in row] for row in rows
    )
    return out.getvalue()


def _guarded(text: str) -> str:
    """A spreadsheet would turn the score `2-1` into a date, and leaves `2–1` alone."""
    return text.replace("-", "–") if _DATE_LIKE.fullmatch(text) else spreadsheet_text(text)


def _width(text: str) -> int:
    return len(text) if text.isascii() else len(text) + sum(east_asian_width(char) in "WF" for char in text)


def spreadsheet_text(text: str) -> str:
    """The text, guarded with an apostrophe if a spreadsheet would run it as a formula."""
    return f"'{text}" if text.lstrip("'").startswith(("=", "+", "-", "@", "\t", "\r")) else text
