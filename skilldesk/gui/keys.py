"""Keys that differ between systems, and those that Qt by itself would not deliver."""

import re
import sys
from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QContextMenuEvent, QKeyEvent, QKeySequence, QShortcut
from PySide6.QtWidgets import QAbstractSpinBox, QApplication, QComboBox, QLineEdit, QWidget

Key = QKeySequence.StandardKey
_EMACS_KEYS = [QKeySequence(keys) for keys in ("Ctrl+D", "Ctrl+E", "Ctrl+K", "Ctrl+U")]
"""On Linux, Qt's fields claim these to delete text or move in it."""


_ON_A_MAC = {"Del": ("Ctrl+Backspace", "Del"), "Ins": ("Ctrl+Shift+N",), "Ctrl+M": ("Meta+M",)}
"""Qt's Ctrl is a Mac's Command key, and its Meta is Control. Command+M minimises. Del and Ins are missing."""
_IN_A_SENTENCE = re.compile(r"\bCtrl(?:\+(?:Shift\+)?(?:Enter|\w\b|[./]))?")


def bindings(keys: str) -> list[QKeySequence]:
    """What to bind on this system. The first is the one to show."""
    return [QKeySequence(one) for one in (_ON_A_MAC if sys.platform == "darwin" else {}).get(keys, (keys,))]


def native(text: str) -> str:
    """A sentence of ours with its keys as this system names them: `Ctrl+Z` is `⌘Z` on a Mac."""
    if sys.platform != "darwin":
        return text

    def named(keys: re.Match[str]) -> str:
        first = _ON_A_MAC.get(keys[0], keys)[0]
        return (
            first.replace("Ctrl+Shift+", "⇧⌘")
            .replace("Meta+", "⌃")
            .replace("Ctrl+", "⌘")
            .replace("Ctrl", "⌘")
        )

    return _IN_A_SENTENCE.sub(named, text)


def while_focused(widget: QWidget, keys: str, run: Callable[[], object]) -> None:
    for one in bindings(keys):
        QShortcut(one, widget, run).setContext(Qt.ShortcutContext.WidgetShortcut)


def open_context_menu() -> None:
    if widget := QApplication.focusWidget():
        middle = widget.rect().center()
        asking = QContextMenuEvent(QContextMenuEvent.Reason.Keyboard, middle, widget.mapToGlobal(middle))
        QApplication.sendEvent(widget, asking)


class ShortcutsFirst(QObject):
    """Watches only the field that has the focus, since a filter on every event would slow the window."""

    def __init__(self, window: QWidget) -> None:
        super().__init__(window)
        application = QApplication.instance()
        assert isinstance(application, QApplication)
        application.focusChanged.connect(self._follow)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not (isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride):
            return False
        if isinstance(watched, QLineEdit) and not watched.text():
            if event.matches(Key.Undo):
                return not watched.isUndoAvailable()
            if event.matches(Key.Redo):
                return not watched.isRedoAvailable()
        return QKeySequence(event.keyCombination()) in _EMACS_KEYS

    def _follow(self, old: QWidget | None, new: QWidget | None) -> None:
        if old:
            old.removeEventFilter(self)
        if isinstance(new, QLineEdit | QComboBox | QAbstractSpinBox):
            new.installEventFilter(self)
