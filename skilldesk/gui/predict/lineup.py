"""A list of players, typed one name at a time with completion."""

from collections.abc import Sequence

from PySide6.QtCore import QRectF, QSize, Qt, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence, QPainter, QResizeEvent, QShortcut
from PySide6.QtWidgets import QListWidget, QSizePolicy, QStyledItemDelegate, QStyleOptionViewItem, QWidget

from skilldesk.analysis.forecasts.lineups import entrant, names_in
from skilldesk.domain.errors import InputError
from skilldesk.domain.matches import Entrant
from skilldesk.entry.drafts import Name
from skilldesk.gui import theme
from skilldesk.gui.basics import column, named
from skilldesk.gui.enter.fields import NameField
from skilldesk.gui.enter.roster import Roster
from skilldesk.gui.widgets.tables import Index
from skilldesk.gui.workspace import Workspace

_MOST_ROWS, _GAP = 3, 2


class _Chips(QStyledItemDelegate):
    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(option.fontMetrics.horizontalAdvance(index.data()) + 20, option.fontMetrics.height() + 8)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        room = QRectF(option.rect)
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(theme.series_colour(0, 56))
        painter.drawRoundedRect(room, room.height() / 2, room.height() / 2)
        painter.setPen(theme.colour("text"))
        painter.drawText(room, Qt.AlignmentFlag.AlignCenter, index.data())
        painter.restore()


class _NextName(NameField):
    backed_up = Signal()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Backspace and not self.text() and not event.isAutoRepeat():
            self.backed_up.emit()
        super().keyPressEvent(event)
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and self.text():
            self.entered.emit()  # Picking from the list adds the name too.


class Lineup(QWidget):
    """Enter adds the name typed, and Backspace takes back the last. A name still being typed counts too."""

    changed = Signal()

    def __init__(self, workspace: Workspace, name: str, placeholder: str = "Type a name, then Enter") -> None:
        super().__init__()
        self._roster = Roster.of(workspace)
        self._names: list[Name] = []
        self.field = _NextName(name, self._roster.names, placeholder)
        self.list = named(QListWidget(), f"{name}: added")
        self.list.setFlow(QListWidget.Flow.LeftToRight)
        self.list.setWrapping(True)
        self.list.setSpacing(_GAP)
        self.list.setResizeMode(QListWidget.ResizeMode.Adjust)
        self.list.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.list.setToolTip("Click a name to remove it. Backspace in the empty box removes the last.")
        self.list.setItemDelegate(_Chips(self.list))
        self.list.setFrameShape(QListWidget.Shape.NoFrame)
        self.list.viewport().setAutoFillBackground(False)
        self.list.hide()
        layout = column(self.field, self.list)
        layout.setSpacing(4)
        self.setLayout(layout)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        self.field.changed.connect(self.changed)
        self.field.entered.connect(self._add)
        self.field.backed_up.connect(lambda: self._show(self._names[:-1]))
        self.list.clicked.connect(lambda index: self._remove(index.row()))
        clear = QShortcut(QKeySequence("Escape"), self.field, context=Qt.ShortcutContext.WidgetShortcut)
        clear.activated.connect(lambda: self.show_names([]))
        self._roster.changed.connect(self.changed)

    def entrants(self) -> tuple[Entrant, ...]:
        """Raises `InputError` if a name could be several players'."""
        known, typed = self._roster.names(), self.field.name
        texts = names_in(typed.text, known) if typed else []
        names = [*self._names, *([typed] if typed and typed.exact else map(Name, texts))]
        if names and not self._roster.ready:
            raise InputError("Reading names…")
        return tuple(entrant(name, known) for name in names)

    def show_names(self, labels: Sequence[str]) -> None:
        self.field.show_name(None)
        self._show([Name(text, exact=True) for text in labels])

    def _add(self) -> None:
        try:
            self.show_names(list(dict.fromkeys(one.name for one in self.entrants())))
        except InputError:
            self.changed.emit()  # The owner says what is wrong, and the text stays.

    def _remove(self, row: int) -> None:
        self._show(self._names[:row] + self._names[row + 1 :])
        self.field.setFocus()

    def _show(self, names: list[Name]) -> None:
        self._names = names
        self.list.clear()
        self.list.addItems([f"{name.text} ×" for name in names])
        self.list.setVisible(bool(names))
        self._fit_list()
        self.changed.emit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit_list()

    def _fit_list(self) -> None:
        if count := self.list.count():
            self.list.resize(self.width(), self.list.height())
            self.list.doItemsLayout()
            first, last = (self.list.visualItemRect(self.list.item(at)) for at in (0, count - 1))
            needed = min(last.bottom() - first.top() + 1, _MOST_ROWS * (first.height() + 2 * _GAP))
            self.list.setFixedHeight(needed + 3 * _GAP)
            self.list.scrollToBottom()
