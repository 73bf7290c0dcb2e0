"""An unexpected error goes to the log and to a dialog, and the application carries on."""

import faulthandler
import logging
import platform
import sys
import threading
import traceback
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from logging.handlers import RotatingFileHandler
from pathlib import Path

from PySide6.QtCore import QObject, Qt, Signal, qVersion
from PySide6.QtGui import QFontDatabase
from PySide6.QtWidgets import QApplication, QDialog, QPlainTextEdit

from skilldesk.domain.errors import SkillDeskError
from skilldesk.domain.files import data_folder
from skilldesk.gui import theme
from skilldesk.gui.basics import button, column, label, make_main, named, row

MAX_LOG_BYTES = 1_000_000


def log_path() -> Path:
    return data_folder() / "skilldesk.log"


class ErrorDialog(QDialog):
    def __init__(self, error: BaseException) -> None:
        from importlib import metadata

        super().__init__(QApplication.activeModalWidget() or QApplication.activeWindow())
        self.setWindowTitle("SkillDesk")
        self.resize(760, 420)
        versions = (
            f"SkillDesk {metadata.version('skilldesk')}, Python {platform.python_version()}, "
            f"Qt {qVersion()}, {platform.platform()}\n"
        )
        self.details = named(QPlainTextEdit(readOnly=True, tabChangesFocus=True), "Details")
        self.details.setPlainText("\n".join([versions, "".join(traceback.format_exception(error))]))
        self.details.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        self.copy = button("&Copy the details", self._copy)
        carry_on = button("Carry on", self.accept)
        cause = str(error) if isinstance(error, SkillDeskError) else "Something unexpected went wrong."
        layout = column(
            label(cause, "heading"),
            label(f"What was saved is safe. The details below are also in “{log_path()}”."),
            self.details,
            row(self.copy, None, carry_on),
        )
        layout.setContentsMargins(*[theme.MARGIN] * 4)
        self.setLayout(layout)
        make_main(carry_on)
        carry_on.setFocus()

    def _copy(self) -> None:
        QApplication.clipboard().setText(self.details.toPlainText())


class _Reporter(QObject):
    """The error may come from any thread, or from the middle of painting, so the dialog waits its turn."""

    _caught = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self._places: set[str] = set()
        self._showing = False
        self._caught.connect(self._show, Qt.ConnectionType.QueuedConnection)

    def report(self, error: BaseException | None) -> None:
        if isinstance(error, KeyboardInterrupt):
            QApplication.quit()
        elif error:
            logging.getLogger(__name__).error("Unexpected error", exc_info=error)
            self._caught.emit(error)

    def _show(self, error: BaseException) -> None:
        """Once for each place, or an error in a timer would lock the user out."""
        place = "".join(traceback.format_tb(error.__traceback__))
        if not self._showing and place not in self._places:
            self._places.add(place)
            self._showing = True
            self._dialog = ErrorDialog(error)
            self._dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
            self._dialog.destroyed.connect(self._gone)
            self._dialog.setModal(True)
            self._dialog.show()

    def _gone(self) -> None:
        self._showing = False


@contextmanager
def reporting_errors() -> Iterator[None]:
    reporter, logger = _Reporter(), logging.getLogger("skilldesk")
    with ExitStack() as undoing:
        with suppress(OSError):  # A full or read-only disk must not keep the window from opening.
            data_folder().mkdir(parents=True, exist_ok=True)
            handler = RotatingFileHandler(log_path(), "a", MAX_LOG_BYTES, 1, "utf-8", errors="replace")
            handler.setFormatter(logging.Formatter("%(asctime)s %(levelname)s %(message)s"))
            logger.addHandler(handler)
            undoing.callback(handler.close)
            undoing.callback(logger.removeHandler, handler)
            if not faulthandler.is_enabled():  # For a crash inside Qt, which leaves no exception.
                faulthandler.enable(undoing.enter_context(log_path().with_name("crash.log").open("a")))
                undoing.callback(faulthandler.disable)
        for module in (sys, threading):
            undoing.callback(setattr, module, "excepthook", module.excepthook)
        sys.excepthook = lambda _kind, error, _traceback: reporter.report(error)
        threading.excepthook = lambda caught: reporter.report(caught.exc_value)
        yield
