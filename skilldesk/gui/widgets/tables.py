"""Tables that cost the same at any length, and copy to a spreadsheet."""

import math
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from PySide6.QtCore import (
    QAbstractTableModel,
    QModelIndex,
    QPersistentModelIndex,
    QRect,
    QSignalBlocker,
    Qt,
    Signal,
)
from PySide6.QtGui import QAction, QKeySequence, QPainter
from PySide6.QtWidgets import QApplication, QHeaderView, QMenu, QStyle, QStyleOptionHeader, QTableView

from skilldesk.gui import theme
from skilldesk.gui.basics import tooltip
from skilldesk.gui.dialogs import show_error
from skilldesk.gui.widgets.links import LinkClicks
from skilldesk.presentation.cells import Cell, Ref, links_in
from skilldesk.presentation.tables import Table, delimited

Index = QModelIndex | QPersistentModelIndex
ROOT = QModelIndex()
MAX_COPIED_ROWS = 100_000
ROWS_MEASURED = 40
MAX_COLUMN_WIDTH = 340
PADDING = 20
_MOST_SLACK = 160
TIGHTEST = 0.7
"""Text is cut short to fit the view, unless it would lose more than this leaves and the view can scroll."""

# Looking up a Qt enum is slow, and `data` is called for every role of every painted cell.
_DISPLAY, _ALIGNMENT, _TOOLTIP = (
    role.value
    for role in (Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.TextAlignmentRole, Qt.ItemDataRole.ToolTipRole)
)
_FOREGROUND = Qt.ItemDataRole.ForegroundRole.value
_LEFT = (Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter).value
_RIGHT = (Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter).value


class TableModel(QAbstractTableModel):
    """Reads a row only when it is painted, so a table's rows may be a lazy sequence."""

    def __init__(self) -> None:
        super().__init__()
        self.table = Table((), ())
        self.order: Sequence[int] = ()
        """For each row shown, its index in the table."""
        self.colours_links = False

    def show(self, table: Table, order: Sequence[int] | None = None) -> None:
        self.beginResetModel()
        self.table, self.order = table, range(len(table.rows)) if order is None else order
        self.endResetModel()

    def cells(self, row: int) -> Sequence[Cell]:
        return self.table.rows[self.order[row]]

    def cell(self, index: Index) -> Cell:
        return self.table.cells(self.table.columns[index.column()].key)[self.order[index.row()]]

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.order)

    def columnCount(self, parent: Index = ROOT) -> int:
        return len(self.table.columns)

    def data(self, index: Index, role: int = _DISPLAY) -> Any:
        if role == _DISPLAY:
            return self.table.columns[index.column()].show(self.cell(index))
        if role == _ALIGNMENT:
            return _LEFT if self.table.columns[index.column()].number_format is None else _RIGHT
        if role == _FOREGROUND and self.colours_links and links_in(self.cell(index)):
            return QApplication.palette().link()
        if role == _TOOLTIP and len(text := self.data(index)) > 24:
            return tooltip(text)
        return None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _DISPLAY) -> Any:
        if orientation != Qt.Orientation.Horizontal or section >= len(self.table.columns):
            return None
        column = self.table.columns[section]
        alignment = _LEFT if column.number_format is None else _RIGHT
        return {_DISPLAY: column.title, _ALIGNMENT: alignment, _TOOLTIP: tooltip(column.help)}.get(role)


def _widest(widths: Sequence[int], room: float) -> float:
    """The width to cut columns to, so that they fit the room and the narrow ones stay whole."""
    for left, width in zip(range(len(widths), 0, -1), sorted(widths), strict=True):
        if width * left > room:
            return room / left
        room -= width
    return math.inf


class _Header(QHeaderView):
    def paintSection(self, painter: QPainter, rect: QRect, logicalIndex: int) -> None:
        """Qt's own asks whether the whole column is selected, which takes seconds with a million rows."""
        option: Any = QStyleOptionHeader()
        self.initStyleOption(option)
        option.rect = rect
        option.text = self.model().headerData(logicalIndex, self.orientation())
        if logicalIndex == self.sortIndicatorSection():
            option.text += " ▴" if self.sortIndicatorOrder() == Qt.SortOrder.AscendingOrder else " ▾"
        option.textAlignment = Qt.AlignmentFlag(
            self.model().headerData(logicalIndex, self.orientation(), _ALIGNMENT)
        )
        self.style().drawControl(QStyle.ControlElement.CE_Header, option, painter, self)


class TableView(QTableView):
    """Shows a `Table`. Rows are known by their index in it, however they are sorted."""

    row_chosen = Signal(int)
    """The current row has moved."""
    row_activated = Signal(int)
    """Enter or a double click."""
    record_requested = Signal(object)
    """The `Ref` of a player, match or event that a cell names, and that the user wants to see."""

    def __init__(self, name: str, model: TableModel | None = None, *, sortable: bool = True) -> None:
        super().__init__(showGrid=False, wordWrap=False)
        self.setAccessibleName(name)
        theme.set_role(self, "table")
        self.setTabKeyNavigation(False)
        self.rows = model or TableModel()
        self.setModel(self.rows)
        header = _Header(Qt.Orientation.Horizontal, self)
        self.setHorizontalHeader(header)
        header.setSectionsClickable(sortable)
        header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        header.setSortIndicatorClearable(True)
        header.setMinimumSectionSize(28)
        header.sortIndicatorChanged.connect(self.sort_rows)
        self.verticalHeader().hide()
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 9)
        self.setAlternatingRowColors(True)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        copy = QAction("Copy for a spreadsheet", self, shortcutContext=Qt.ShortcutContext.WidgetShortcut)
        copy.setShortcut(QKeySequence.StandardKey.Copy)
        copy.triggered.connect(self.copy)
        self.addAction(copy)
        if sortable:
            self.sort_menu = QMenu("Sort by", self)
            self.sort_menu.aboutToShow.connect(self._offer_sorting)
            self.addAction(self.sort_menu.menuAction())
        self.selectionModel().currentRowChanged.connect(self._on_current)
        self.activated.connect(lambda index: self.row_activated.emit(self.rows.order[index.row()]))
        self._natural_widths: list[int] = []
        self.widest_rows: Sequence[Sequence[Cell]] = ()
        """Rows to measure besides the first and the last."""
        self.padding = PADDING
        self.uncut: Sequence[str] = ()
        """The keys of text columns that keep their width, as numbers do."""

    @property
    def table(self) -> Table:
        return self.rows.table

    def follow_links(self, show: Callable[[Ref], object], *, at_once: bool = False) -> None:
        """Have `show` open the record whose name is clicked, or chosen in the context menu.

        Unless `at_once`, the first click only chooses the row.
        """
        self.rows.colours_links = at_once
        self._clicks = LinkClicks(self, self.rows.cell, self.record_requested.emit, at_once=at_once)
        self.record_requested.connect(show)
        self.link_menu = QMenu("Go to", self)
        self.link_menu.aboutToShow.connect(self._offer_links)
        self.insertAction(self.actions()[0], self.link_menu.menuAction())

    def links(self) -> list[tuple[str, Ref]]:
        """Those of the current row, with the current cell's first."""
        if not (index := self.currentIndex()).isValid():
            return []
        cells = (self.rows.cell(index), *self.rows.cells(index.row()))
        return list(dict.fromkeys(one for cell in cells for one in links_in(cell)))

    def show_table(self, table: Table) -> None:
        """Keeps the sorting and the scroll position."""
        scrolled, header = self.verticalScrollBar().value(), self.horizontalHeader()
        if (key := self.sorted_key) is not None:
            # Columns come and go, so the sorting follows its column's key.
            with QSignalBlocker(header):
                section = table.keys.index(key) if key in table.keys else -1
                header.setSortIndicator(section, header.sortIndicatorOrder())
        self.rows.show(table, self.sorted_order(table))
        self.fit_columns()
        self.verticalScrollBar().setValue(scrolled)

    @property
    def sorted_key(self) -> str | None:
        section = self.horizontalHeader().sortIndicatorSection()
        return self.table.keys[section] if 0 <= section < len(self.table.columns) else None

    def sorted_order(self, table: Table) -> Sequence[int] | None:
        header = self.horizontalHeader()
        if not 0 <= (section := header.sortIndicatorSection()) < len(table.columns):
            return None
        descending = header.sortIndicatorOrder() == Qt.SortOrder.DescendingOrder
        return list(table.order(table.keys[section], descending).tolist())

    def sort_rows(self) -> None:
        current = self.current_row()
        self.rows.show(self.table, self.sorted_order(self.table))
        if current is not None:
            self.choose_row(current)

    def current_row(self) -> int | None:
        index = self.currentIndex()
        return self.rows.order[index.row()] if index.isValid() else None

    def choose_row(self, row: int) -> None:
        index = self.rows.index(self.rows.order.index(row), 0)
        self.setCurrentIndex(index)
        self.scrollTo(index)

    def selected_ranges(self) -> list[range]:
        """Rows as shown. Never ask Qt for selected indexes: it makes an object for each cell."""
        selection = self.selectionModel().selection()
        spans = {(span.top(), span.bottom() + 1) for span in map(selection.at, range(selection.count()))}
        return [range(*span) for span in sorted(spans)]

    def copy(self) -> None:
        """The selected rows or, with at most one selected, the whole table."""
        spans = self.selected_ranges()
        if sum(map(len, spans)) <= 1:
            spans = [range(self.rows.rowCount())]
        if sum(map(len, spans)) > MAX_COPIED_ROWS:
            show_error(self, f"At most {MAX_COPIED_ROWS:,} rows can be copied. Export them instead.")
            return
        rows = [self.rows.cells(row) for span in spans for row in span]
        QApplication.clipboard().setText(
            delimited([[column.title for column in self.table.columns], *rows], "\t")
        )

    def fit_columns(self) -> None:
        """Measure the first rows and the last. Spare width goes to the columns of text."""
        count = self.rows.rowCount()
        measured = [*range(min(count, ROWS_MEASURED)), count - 1] if count else []
        lines = [self.table.shown(self.rows.cells(row)) for row in measured]
        lines += map(self.table.shown, self.widest_rows)
        lines.append([f"{column.title} " for column in self.table.columns])
        width = self.fontMetrics().horizontalAdvance
        self._natural_widths = [
            min(max(map(width, sorted(dict.fromkeys(texts), key=len)[-6:])) + self.padding, MAX_COLUMN_WIDTH)
            for texts in zip(*lines, strict=True)
        ]
        self._share_width()

    def resizeEvent(self, event: Any) -> None:
        super().resizeEvent(event)
        self._share_width()

    def _share_width(self) -> None:
        widths = self._natural_widths
        stretchy = [one.number_format is None and one.key not in self.uncut for one in self.table.columns]
        if len(widths) != len(stretchy):
            return
        text_width = sum(width for width, stretches in zip(widths, stretchy, strict=True) if stretches)
        spare = self.viewport().width() - sum(widths)
        # In a wide window the numbers after a name share the room, so that it stays near them.
        leading = int(any(stretchy) and self.table.columns[0].number_format is not None)
        sharing = stretchy[leading:].count(False)
        each = max(spare - max(text_width, _MOST_SLACK), 0) // max(sharing, 1)
        scale = 1 + (spare - each * sharing) / max(text_width, 1)
        if scale < TIGHTEST and self.horizontalScrollBarPolicy() != Qt.ScrollBarPolicy.ScrollBarAlwaysOff:
            scale = 1
        texts = [width for width, stretches in zip(widths, stretchy, strict=True) if stretches]
        widest = _widest(texts, text_width * scale)
        for section, (width, stretches) in enumerate(zip(widths, stretchy, strict=True)):
            fixed = width + each * (section >= leading)
            self.setColumnWidth(section, int(min(width * max(scale, 1), widest)) if stretches else fixed)
        self.updateGeometries()

    def _offer_sorting(self) -> None:
        """The keyboard's way to click a heading."""
        self.sort_menu.clear()
        header = self.horizontalHeader()
        for section, column in enumerate(self.table.columns):
            ascends = header.sortIndicatorOrder() == Qt.SortOrder.AscendingOrder
            turns = ascends and section == header.sortIndicatorSection()
            order = Qt.SortOrder.DescendingOrder if turns else Qt.SortOrder.AscendingOrder
            if column.title:
                sort = partial(header.setSortIndicator, section, order)
                self.sort_menu.addAction(column.title.replace("&", "&&"), sort)

    def _offer_links(self) -> None:
        self.link_menu.clear()
        for text, ref in self.links():
            self.link_menu.addAction(text.replace("&", "&&"), partial(self.record_requested.emit, ref))
        if self.link_menu.isEmpty():
            self.link_menu.addAction("Choose a row first").setEnabled(False)

    def _on_current(self, index: QModelIndex) -> None:
        if index.isValid():
            self.row_chosen.emit(self.rows.order[index.row()])
