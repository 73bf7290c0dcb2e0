"""Following the names in a table with the mouse."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QModelIndex, QObject, QPoint, Qt, QTimer
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QApplication, QTableView

from skilldesk.presentation.cells import Cell, Linked, Ref

_TEXT_LEFT = 7
"""Where a cell's text starts."""


class LinkClicks(QObject):
    """Unless `at_once`, only the current row's names are links, and a double click keeps its own meaning."""

    def __init__(
        self,
        view: QTableView,
        cell: Callable[[QModelIndex], Cell],
        follow: Callable[[Ref], object],
        *,
        at_once: bool,
    ) -> None:
        super().__init__(view)
        self._view, self._cell, self._at_once = view, cell, at_once
        self._pressed: Ref | None = None
        wait = 0 if at_once else QApplication.doubleClickInterval()
        self._soon = QTimer(self, singleShot=True, interval=wait)
        self._soon.timeout.connect(lambda: self._pressed and view.hasFocus() and follow(self._pressed))
        view.viewport().setMouseTracking(True)
        view.viewport().installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QMouseEvent):
            return False
        under, kind = self._under(event.position().toPoint()), event.type()
        if kind == QEvent.Type.MouseMove:
            shape = Qt.CursorShape.PointingHandCursor if under else Qt.CursorShape.ArrowCursor
            self._view.viewport().setCursor(shape)
        elif kind == QEvent.Type.MouseButtonRelease:
            if under and under == self._pressed:
                self._soon.start()
        else:
            self._soon.stop()
            plain = event.button() == Qt.MouseButton.LeftButton and not event.modifiers()
            self._pressed = under if plain and kind == QEvent.Type.MouseButtonPress else None
        return False

    def _under(self, point: QPoint) -> Ref | None:
        view, index = self._view, self._view.indexAt(point)
        live = index.isValid() and (self._at_once or index.row() == view.currentIndex().row())
        if live and isinstance(cell := self._cell(index), Linked):
            right = view.visualRect(index).left() + _TEXT_LEFT
            for text, ref in cell.parts:
                if (right := right + view.fontMetrics().horizontalAdvance(text)) >= point.x():
                    return ref
        return None
