"""Sending a report to a file, the clipboard or a printer, and remembering how to do so again."""

import secrets
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication, QWidget

from skilldesk.archive import facts
from skilldesk.domain.errors import ArchiveError, InputError
from skilldesk.domain.files import require_replaceable
from skilldesk.domain.progress import Tick
from skilldesk.gui import settings
from skilldesk.gui.dialogs import ask_new_file
from skilldesk.gui.workspace import Workspace
from skilldesk.publishing import paper
from skilldesk.publishing.files import FORMATS, checked_suffix
from skilldesk.publishing.model import Report
from skilldesk.publishing.request import Publication

CHAT, COPIED_PICTURE, PRINTER = "chat", "copied-picture", "printer"
OUTLETS = {
    **FORMATS,
    "txt": "Text file",
    CHAT: "Text for a chat, copied",
    COPIED_PICTURE: "Picture for a chat, copied",
    PRINTER: "Printer",
}
_NOT_IN_NAMES = dict.fromkeys(map(ord, '<>:"/\\|?*.'), " ")


def last_publication(workspace: Workspace) -> Publication | None:
    last = workspace.archive.last_publication()
    return last if last and last.outlet in OUTLETS else None


def file_name(title: str) -> str:
    return " ".join(title.translate(_NOT_IN_NAMES).split())


def _can_replace(path: Path) -> bool:
    """Whether the last file can be written again without a question."""
    try:
        require_replaceable(path)
    except InputError:
        return False
    return path.parent.is_dir()


class Publisher:
    """Publishes once. `done` is called only if it succeeds."""

    def __init__(
        self,
        workspace: Workspace,
        parent: QWidget,
        what: Publication,
        done: Callable[[], object] = lambda: None,
    ) -> None:
        self._workspace, self._parent, self._what, self._done = workspace, parent, what, done

    def start(self) -> None:
        archive, request = self._workspace.archive, self._what.request
        self._workspace.run_long(
            "Making the report", lambda tick: archive.make_report(request, tick), self.send
        )

    def send(self, report: Report) -> None:
        if self._what.outlet == CHAT:
            QApplication.clipboard().setText(report.shortened(paper.PICTURE_ROWS).text())
            self._finish(report, "Copied. Paste it into the chat.")
        elif self._what.outlet == COPIED_PICTURE:
            self._copy_picture(report)
        elif self._what.outlet == PRINTER:
            self._print(report)
        else:
            self._save(report)

    def _copy_picture(self, report: Report) -> None:
        def copy(image: QImage) -> None:
            QApplication.clipboard().setImage(image)
            self._finish(report, "Copied. Paste it into the chat.")

        self._workspace.run_long(
            "Making the picture", lambda tick: paper.Poster.of(report, tick).image(), copy
        )

    def _print(self, report: Report) -> None:
        from PySide6.QtPrintSupport import QPrintDialog, QPrinter

        printer = QPrinter(QPrinter.PrinterMode.HighResolution)
        layout = paper.page_layout(report)
        printer.setDocName(report.title)
        printer.setPageOrientation(layout.orientation())
        printer.setPageMargins(layout.margins(), layout.units())
        dialog = QPrintDialog(printer, self._parent)
        if dialog.exec():
            span = slice(max(printer.fromPage() - 1, 0), printer.toPage() or None)
            self._workspace.run_long(
                "Printing",
                lambda tick: paper.print_on(printer, report, tick, span),
                lambda _nothing: self._finish(report, "Sent to the printer."),
            )
        dialog.setParent(None)  # It must not outlive its printer.

    def _save(self, report: Report) -> None:
        what = self._what
        name = file_name(f"{report.title[:80]} {report.kind.lower()}")
        kinds = {what.outlet: FORMATS[what.outlet]}
        archive = self._workspace.archive.path
        last = settings.report_file(archive, what.receipt)
        ask = not (last and _can_replace(last))
        path = ask_new_file(self._parent, "Save report", name, kinds) if ask else last
        if not path:
            return

        def write(tick: Tick) -> Publication:
            report.save(path, replace=ask, tick=tick)  # The file dialog confirms before replacing.
            return replace(
                what, outlet=checked_suffix(path), receipt=secrets.token_hex() if ask else what.receipt
            )

        def saved(written: Publication) -> None:
            self._what = written
            settings.remember_report_file(archive, written.receipt, str(path))
            self._finish(report, f"Saved {path}", path)

        self._workspace.run_long("Saving the report", write, saved)

    def _finish(self, report: Report, message: str, made: Path | None = None) -> None:
        try:
            facts.save_publication(self._workspace.archive, self._what.issued(report.last_day))
        except ArchiveError as error:
            message += f" (It cannot be remembered for next time. {error})"
        self._workspace.say(f"{report.kind}: {message}", made)
        self._done()
