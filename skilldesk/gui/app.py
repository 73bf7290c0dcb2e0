"""Starting the application."""

import gc
import sys
import threading
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from pkgutil import resolve_name

from PySide6.QtCore import QEvent, QObject, QTimer
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication

from skilldesk.domain.files import is_archive
from skilldesk.gui import settings, theme
from skilldesk.gui.opening import open_files
from skilldesk.gui.pages import PAGES
from skilldesk.gui.safety.errors import reporting_errors
from skilldesk.gui.window import MainWindow

_YOUNG_COLLECTIONS_PER_FULL = 200

PRELOAD_AFTER_MS = 200


def run(paths: Sequence[Path]) -> None:
    application = QApplication(sys.argv[:1])
    prepare(application)
    with reporting_errors():
        window = start(paths)
        application.exec()
        window.close()


def start(paths: Sequence[Path]) -> MainWindow:
    """Show the window on these files, or else on the last archive used."""
    last = None if paths else settings.last_archive()
    is_opening = bool(last) or (len(paths) == 1 and is_archive(paths[0]))
    window = MainWindow(welcome=not is_opening)
    window.show()
    if sys.platform == "darwin":  # Elsewhere a filter on every event would be all cost.
        FinderOpens(window)
    if paths:
        open_files(window, paths)
    elif last:
        window.open_path(last)
    if is_opening and not window.has_archive:
        window.close_archive()
    QTimer.singleShot(PRELOAD_AFTER_MS, window, lambda: threading.Thread(target=_preload).start())
    return window


def prepare(application: QApplication) -> None:
    application.setApplicationName("SkillDesk")
    application.setDesktopFileName("skilldesk")
    theme.install(application)
    # A collection started by a worker would destroy widgets on that thread.
    gc.disable()
    _Collector(application).start(100)


def _preload() -> None:
    """Import every page and its libraries behind the scenes, so that none stalls when it is first opened."""
    for entry in PAGES:
        resolve_name(entry.target)
    gc.freeze()  # A full collection that walked these libraries would stall the window for 100 ms.


class FinderOpens(QObject):
    """macOS hands over a file that was double-clicked as an event, and not as an argument."""

    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self._window = window
        if application := QApplication.instance():
            application.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QFileOpenEvent):
            return False
        # Python started from a terminal is also sent its own script and arguments in this way.
        if event.file() not in sys.argv:
            self._window.later(partial(open_files, self._window, [Path(event.file())]))
        return True


class _Collector(QTimer):
    """Collects garbage on the GUI thread, mostly young objects only.

    A full collection waits until well after any dialog, since the import wizard can hold millions of rows.
    """

    def __init__(self, application: QApplication) -> None:
        super().__init__(application)
        self._since_full = 0
        self.timeout.connect(self._collect)

    def _collect(self) -> None:
        if gc.get_count()[0] > gc.get_threshold()[0]:
            gc.collect(2 if self._since_full == _YOUNG_COLLECTIONS_PER_FULL else 1)
            full_or_held = self._since_full == _YOUNG_COLLECTIONS_PER_FULL or QApplication.activeModalWidget()
            self._since_full = 0 if full_or_held else self._since_full + 1
