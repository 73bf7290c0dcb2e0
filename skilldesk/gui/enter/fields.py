"""The text fields of entry."""

from collections.abc import Callable

from PySide6.QtCore import QPoint, QRect, QSignalBlocker, Qt, Signal
from PySide6.QtGui import QFocusEvent, QHideEvent, QKeyEvent, QKeySequence, QPainter, QPaintEvent
from PySide6.QtWidgets import QApplication, QLineEdit, QListWidget, QWidget

from skilldesk.domain.names import fold
from skilldesk.entry.drafts import Name, Span
from skilldesk.entry.new_names import capitalised
from skilldesk.gui import theme
from skilldesk.identity.index import LooseNames

_UNLIMITED = 2**31 - 1
_NEW = "New player: "
_ENTER = (Qt.Key.Key_Return, Qt.Key.Key_Enter)
Key = QKeySequence.StandardKey


class Field(QLineEdit):
    entered = Signal()

    def __init__(self, name: str, placeholder: str = "") -> None:
        super().__init__(placeholderText=placeholder, maxLength=_UNLIMITED)
        self.setAccessibleName(name)

    def show_text(self, text: str) -> None:
        """Leaves the cursor alone if nothing changes."""
        if text != self.text():
            self.setText(text)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() not in _ENTER:
            super().keyPressEvent(event)
        elif not event.isAutoRepeat():  # A held key must not answer the question that it raised.
            self.entered.emit()


class EntryLine(Field):
    """Recalls earlier lines, hands on a pasted block, and underlines the part at fault."""

    block_pasted = Signal(str)
    left_downwards = Signal()
    """Down, with no later line to recall."""
    undone = Signal()

    def __init__(self) -> None:
        super().__init__("Entry line")
        font = self.font()
        font.setPointSizeF(font.pointSizeF() * 1.3)
        self.setFont(font)
        self.setTextMargins(6, 5, 6, 5)
        self.marked: Span | None = None
        self._colour = "error"
        self._history = [""]
        """Ends with the line being typed."""
        self._recalled = 0
        self.textEdited.connect(self._catch_block)

    def mark(self, span: Span | None, colour: str = "error") -> None:
        self.marked, self._colour = span, colour
        self.update()

    def file_away(self, *, undoably: bool = False) -> None:
        """Clear the line, keeping it for Up. Unless `undoably`, the next Ctrl+Z is the archive's."""
        self._history[-1:] = [self.text(), ""]
        self._recalled = len(self._history) - 1
        if undoably:
            self.selectAll()
            self.del_()
        else:
            self.setText("")

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down):
            self._recall(-1 if event.key() == Qt.Key.Key_Up else 1)
        elif event.key() == Qt.Key.Key_Escape and self.text() and not self.window().isModal():
            self.file_away(undoably=True)
        elif event.matches(Key.Paste) and "\n" in (pasted := QApplication.clipboard().text()).strip():
            self.block_pasted.emit(pasted)
        else:
            super().keyPressEvent(event)
            if event.matches(Key.Undo):
                self.undone.emit()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self.marked:
            text, width = self.text(), self.fontMetrics().horizontalAdvance
            origin = self.cursorRect().center().x() - width(text[: self.cursorPosition()])
            left, right = (origin + width(text[:position]) for position in self.marked)
            with QPainter(self) as painter:
                painter.fillRect(left, self.height() - 7, max(right - left, 6), 2, theme.colour(self._colour))

    def _recall(self, step: int) -> None:
        if self._recalled == len(self._history) - 1:
            self._history[-1] = self.text()
        if 0 <= self._recalled + step < len(self._history):
            self._recalled += step
            self.setText(self._history[self._recalled])
            self.textEdited.emit(self.text())
        elif step > 0:
            self.left_downwards.emit()

    def _catch_block(self, text: str) -> None:
        """A block can also arrive by the mouse."""
        if "\n" in text.strip():
            self.setText("")
            self.block_pasted.emit(text)


class NameField(Field):
    """A player's name, with completion. Picking from the list settles it."""

    changed = Signal()

    def __init__(self, name: str, names: Callable[[], LooseNames], placeholder: str = "") -> None:
        super().__init__(name, placeholder)
        self._names = names
        self._exact = False
        self._team = ""
        self._list: QListWidget | None = None
        self.strip_within: QWidget | None = None
        """A form that leaves a strip free under this field. Suggestions lie along it, and cover no field."""
        self.textEdited.connect(self._suggest)

    @property
    def strip_height(self) -> int:
        return self.fontMetrics().height() + 5

    @property
    def name(self) -> Name | None:
        return Name(self.text().strip(), self._exact, team=self._team) if self.text().strip() else None

    def show_name(self, name: Name | None) -> None:
        self._exact, self._team = (name.exact, name.team) if name else (False, "")
        self.show_text(name.text if name else "")

    @property
    def suggestions(self) -> QListWidget | None:
        """The list, while it is open."""
        return self._list if self._list and self._list.isVisible() else None

    def keyPressEvent(self, event: QKeyEvent) -> None:
        shown = self.suggestions
        if shown and event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down):
            row = shown.currentRow() + 1 if event.key() == Qt.Key.Key_Down else max(shown.currentRow(), 0) - 1
            shown.setCurrentRow(row % shown.count())
            return
        if shown and event.key() in (*_ENTER, Qt.Key.Key_Escape):
            shown.hide()
            if shown.currentRow() >= 0 or event.key() == Qt.Key.Key_Escape:
                return
        super().keyPressEvent(event)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self._close_list()
        super().focusOutEvent(event)

    def hideEvent(self, event: QHideEvent) -> None:
        self._close_list()
        super().hideEvent(event)

    def _close_list(self) -> None:
        if self._list:
            self._list.hide()

    def _suggest(self, text: str) -> None:
        self._exact, self._team = False, ""
        labels = [player.label for player in self._names().suggest(text)]
        if labels and fold(text) not in map(fold, labels):
            labels.append(_NEW + capitalised(text.strip()))
        self._close_list()
        self.changed.emit()
        if labels and self.hasFocus():
            self._open_list(labels)

    def _open_list(self, labels: list[str]) -> None:
        if not self._list:
            self._list = QListWidget(self)
            # Unlike a pop-up, this kind of window leaves the mouse and the keys to the others.
            self._list.setWindowFlags(Qt.WindowType.ToolTip | Qt.WindowType.WindowDoesNotAcceptFocus)
            self._list.setFocusPolicy(Qt.FocusPolicy.NoFocus)
            self._list.setAccessibleName("Suggestions")
            self._list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
            self._list.currentTextChanged.connect(self._pick)
            self._list.itemClicked.connect(self._close_list)
            if self.strip_within:
                self._list.setFlow(QListWidget.Flow.LeftToRight)
                self._list.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
                theme.set_role(self._list, "strip")
        with QSignalBlocker(self._list):
            self._list.clear()
            self._list.addItems(labels)
        within = self.strip_within
        self._list.setGeometry(self._strip(self._list, within) if within else self._drop_down(self._list))
        self._list.show()

    def _drop_down(self, shown: QListWidget) -> QRect:
        frame, corner = 2 * shown.frameWidth(), self.mapToGlobal(QPoint(0, self.height()))
        width = max(self.width(), min(shown.sizeHintForColumn(0) + frame, 2 * self.width()))
        return QRect(corner.x(), corner.y(), width, shown.sizeHintForRow(0) * shown.count() + frame)

    def _strip(self, shown: QListWidget, form: QWidget) -> QRect:
        """Names that do not fit are dropped, but never the last entry, which offers a new player."""
        frame, corner = 2 * shown.frameWidth(), self.mapToGlobal(QPoint(0, self.height()))
        widths = [shown.sizeHintForIndex(shown.model().index(at, 0)).width() for at in range(shown.count())]
        while len(widths) > 2 and sum(widths) + frame > form.width():
            shown.takeItem(len(widths) - 2)
            del widths[-2]
        width = min(sum(widths) + frame, form.width())
        left = min(corner.x(), form.mapToGlobal(QPoint(form.width() - width, 0)).x())
        return QRect(left, corner.y(), width, self.strip_height)

    def _pick(self, label: str) -> None:
        if label:
            self.show_name(Name(label.removeprefix(_NEW), exact=True))
            self.changed.emit()
