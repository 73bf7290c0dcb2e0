"""The keys of a field whose text has been questioned or refused."""

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import QInputMethodEvent, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QApplication, QWidget

from skilldesk.gui.enter.chooser import Chooser

Key = QKeySequence.StandardKey
_ENTER = (Qt.Key.Key_Return, Qt.Key.Key_Enter)
_MENDING = (
    *(Qt.Key.Key_Backspace, Qt.Key.Key_Delete, Qt.Key.Key_Left, Qt.Key.Key_Right, Qt.Key.Key_Home),
    *(Qt.Key.Key_End, Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_Escape),
)


class Hold(QObject):
    """Someone who types without looking is already on the next line, so text means "move on"."""

    typed_on = Signal()
    """Text is about to arrive. It goes to whichever widget has the focus afterwards."""
    mending = Signal()
    """The user has turned back to the text itself."""
    undoing = Signal(QWidget)

    def __init__(self, chooser: Chooser) -> None:
        super().__init__(chooser)
        self._chooser = chooser
        chooser.declined.connect(self.mending)
        self.field: QWidget | None = None

    def start(self, field: QWidget) -> None:
        self.stop()
        self.field = field
        field.installEventFilter(self)

    def stop(self) -> None:
        if self.field:
            self.field.removeEventFilter(self)
        self.field = None

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.MouseButtonPress:
            self.mending.emit()
        elif event.type() == QEvent.Type.FocusIn and self.field:
            self.start(self.field)  # The newest filter comes first, and the window adds one with the focus.
        elif isinstance(event, QInputMethodEvent) and (event.commitString() or event.preeditString()):
            return self._type_on(watched, event)
        elif isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress:
            return self._key(watched, event)
        elif isinstance(event, QKeyEvent) and event.matches(Key.Undo):
            event.accept()  # Qt asks first whether the key is the field's or a shortcut of the window's.
            return True
        return False

    def _key(self, watched: QObject, event: QKeyEvent) -> bool:
        asking = bool(self._chooser.buttons)
        if event.key() in _ENTER:
            if not event.isAutoRepeat():  # A held key must not answer the question that it raised.
                self._chooser.give_highlighted()
            return asking
        if self._chooser.take_key(event):
            return True
        if event.matches(Key.Undo):
            self.undoing.emit(watched)
            return True
        if event.key() in _MENDING or event.matches(Key.SelectAll):
            self.mending.emit()
            return asking and event.key() == Qt.Key.Key_Escape
        if event.matches(Key.Paste) or _is_text(event):
            return self._type_on(watched, event)
        return False

    def _type_on(self, watched: QObject, event: QEvent) -> bool:
        self.typed_on.emit()
        target = QApplication.focusWidget()
        if target is None or target is watched:
            return False
        QApplication.sendEvent(target, event)
        return True


def _is_text(event: QKeyEvent) -> bool:
    """Ctrl or Alt with a plain letter is a shortcut, but AltGr and Option also type `@` and `é`."""
    text = event.text()
    held = event.modifiers() & (Qt.KeyboardModifier.ControlModifier | Qt.KeyboardModifier.AltModifier)
    return bool(text) and text.isprintable() and not (held and text.isascii() and text.isalnum())
