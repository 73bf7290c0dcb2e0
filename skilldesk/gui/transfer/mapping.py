"""The file's cells under what each column is taken to hold, which can be changed."""

from collections.abc import Mapping, Sequence
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QFont
from PySide6.QtWidgets import QWidget

from skilldesk.domain.errors import InputError
from skilldesk.gui import theme
from skilldesk.gui.basics import caption, choice_box, column, label, row
from skilldesk.gui.keys import while_focused
from skilldesk.gui.transfer.review import ReviewList
from skilldesk.gui.widgets.tables import Index, TableModel, TableView
from skilldesk.importing.choices import FIELDS, Choices
from skilldesk.importing.ledger import LEFT_OUT, MATCH_DETAIL, PLAYER_DETAIL
from skilldesk.importing.plan import Part
from skilldesk.presentation.cells import Cell
from skilldesk.presentation.columns import Column, Lazy
from skilldesk.presentation.tables import Table

_SEVERAL = ("date", "side1", "side2", "winner", "loser", "score1", "score2", "result", "player", "notes")
"""The fields that may be spread over columns: partners, sets, the parts of a date."""
_LEFT_OUT, _MORE, _DETAIL = "Left out", "+", "detail"
_KEPT = {MATCH_DETAIL: "Detail", PLAYER_DETAIL: "Player's detail", LEFT_OUT: _LEFT_OUT}
_MOST_COLUMNS = 500
_ROLE = Qt.ItemDataRole


class _Cells(TableModel):
    """The first row says what each column holds, and those that no result needs are pale."""

    def __init__(self) -> None:
        super().__init__()
        self.used: set[int] = set()

    def data(self, index: Index, role: int = _ROLE.DisplayRole) -> Any:
        if role == _ROLE.ForegroundRole and index.column() not in self.used:
            return theme.colour("muted")
        if role == _ROLE.ForegroundRole and not index.row():
            return theme.colour("link")
        if role == _ROLE.FontRole and not index.row() and index.column() in self.used:
            font = QFont()
            font.setWeight(QFont.Weight.DemiBold)
            return font
        return super().data(index, role)


class ColumnMapping(QWidget):
    chosen = Signal(object)
    """New `columns` and `leave_out` choices, as keywords."""

    def __init__(self) -> None:
        super().__init__()
        self._cells = _Cells()
        self._fields: Mapping[str, Sequence[int]] = {}
        self._pinned: dict[str, list[int]] = {}
        """What the user has said, now or of an earlier file. The rest is recognised afresh."""
        self._left_out: Sequence[int] = ()
        self._titles: list[str] = []
        self._at = 0
        self.grid = ReviewList("The file's cells", self._cells)
        self.grid.setSelectionBehavior(TableView.SelectionBehavior.SelectItems)
        self.grid.horizontalHeader().setSectionsClickable(False)
        self.holds, self._which = choice_box("What the column holds", 26), label(wrap=False)
        hint = label(
            "Choose a column below. Enter says what it holds, and Delete leaves it out.", "muted", wrap=False
        )
        self.setLayout(
            column(row(self._which, caption("h&olds", self.holds), self.holds, None, hint), self.grid)
        )
        self.setFocusProxy(self.grid)
        self.grid.selectionModel().currentColumnChanged.connect(self._on_column)
        self.grid.entered_row.connect(self._open_choices)
        self.holds.activated.connect(lambda _index: self._assign(self.holds.currentData()))
        while_focused(self.grid, "Del", self._toggle)

    def show_part(self, part: Part, choices: Choices) -> None:
        table = part.table
        assert table is not None
        said = choices.columns or (part.record.mapping["choices"].get("columns", {}) if part.record else {})
        try:
            self._pinned = {name: [table.find(one) for one in given] for name, given in said.items()}
        except InputError:  # Another separator has changed the columns, and the plan says so.
            self._pinned = {name: [] for name in said}
        self._fields, self._left_out = part.fields or self._pinned, part.left_out
        width = min(len(table.header), _MOST_COLUMNS)
        holds = {at: FIELDS[name] for name, columns in self._fields.items() for at in columns}
        self._cells.used = {at + 1 for at in holds}
        self._titles = [table.title(at) for at in range(width)]
        holds |= {at: _KEPT[one.use] for at, one in part.ledger.uses.items() if one.use in _KEPT}
        # The spaces leave room for bold type.
        first = [f"{holds.get(at) or (_LEFT_OUT if at in part.left_out else '–')}  " for at in range(width)]

        def line(at: int) -> list[Cell]:
            return [table.lines[at - 1], *table.rows[at - 1][:width]] if at else ["", *first]

        columns = [
            Column("row", "Row", "d"),
            *(Column(f"column:{at}", table.header[at] or str(at + 1)) for at in range(width)),
        ]
        self._at = min(self._at, width - 1)
        self.grid.show_table(Table(columns, Lazy(line, range(len(table.rows) + 1))))
        self.grid.setCurrentIndex(self._cells.index(0, self._at + 1))

    def _on_column(self, index: Index) -> None:
        if not index.isValid():
            return
        at = self._at = max(index.column() - 1, 0)
        self._which.setText(self._titles[at][:1].upper() + self._titles[at][1:40])
        self.holds.clear()
        self.holds.addItem("A private detail", _DETAIL)
        self.holds.addItem("Nothing: leave it out", "")
        self.holds.setCurrentIndex(int(at in self._left_out))
        for name, title in FIELDS.items():
            self.holds.addItem(title, name)
            if at in (columns := self._fields.get(name, ())):
                self.holds.setCurrentIndex(self.holds.count() - 1)
            elif columns and name in _SEVERAL:
                self.holds.addItem(f"{title}, as one more column", _MORE + name)

    def _open_choices(self) -> None:
        self.holds.setFocus()
        self.holds.showPopup()

    def _toggle(self) -> None:
        if self._at in self._left_out:
            self.chosen.emit({"leave_out": [at + 1 for at in self._left_out if at != self._at]})
        else:
            self._assign("")

    def _assign(self, choice: str) -> None:
        """A field's name, with a plus to add to its columns; or a detail; or nothing, to leave it out."""
        at, name = self._at, choice.removeprefix(_MORE)
        if at in self._fields.get(name, ()):
            self.grid.setFocus()
            return
        columns = {field: [one for one in given if one != at] for field, given in self._pinned.items()}
        if name == _DETAIL:
            held = {field: given for field, given in self._fields.items() if at in given}
            columns |= {field: [one for one in given if one != at] for field, given in held.items()}
        elif name:
            columns[name] = sorted({at, *(self._fields[name] if choice != name else ())})
        self._pinned = columns
        self._left_out = [one for one in self._left_out if one != at] + [at] * (not name)
        self.chosen.emit(
            {
                "columns": {field: [one + 1 for one in given] for field, given in columns.items()},
                "leave_out": [one + 1 for one in self._left_out],
            }
        )
        self.grid.setFocus()
