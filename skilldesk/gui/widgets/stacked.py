"""Tables of standings as the window shows them: groups one under another, and no idle column."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QFont

from skilldesk.gui import theme
from skilldesk.gui.widgets.tables import Index, TableModel
from skilldesk.presentation.cells import Cell
from skilldesk.presentation.tables import Table

_FONT = Qt.ItemDataRole.FontRole.value
_COLOURS = {Qt.ItemDataRole.ForegroundRole.value: "text", Qt.ItemDataRole.BackgroundRole.value: "wash"}


class TitledRows(TableModel):
    titles: frozenset[int] = frozenset()
    """The rows that are a table's title."""

    def stacked(self, tables: Sequence[Table]) -> Table:
        """One table to show, of several with like columns."""
        self.titles = frozenset(accumulate((len(one) + 1 for one in tables[:-1]), initial=0))
        columns = {one.key: one for table in tables for one in table.columns}
        titled = next(key for key, one in columns.items() if one.number_format is None)
        rows: list[Sequence[Cell]] = []
        for table in tables:
            rows.append([table.title if key == titled else None for key in columns])
            rows += (
                [dict(zip(table.keys, row, strict=True)).get(key) for key in columns] for row in table.rows
            )
        # A heading such as a team's name must not stand over the tables that it is not true of.
        headings = {(one.key, one.title) for table in tables for one in table.columns}
        mixed = {key for key, title in headings if title != columns[key].title}
        return Table([replace(one, title="") if key in mixed else one for key, one in columns.items()], rows)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole.value) -> Any:
        if role in _COLOURS and index.row() in self.titles:
            return theme.colour(_COLOURS[role])
        if role == _FONT and index.row() in self.titles:
            font = QFont()
            font.setBold(True)
            return font
        return super().data(index, role)


def without_draws(table: Table) -> Table:
    """Unless somebody has drawn."""
    return table.without_zeros("drawn")
