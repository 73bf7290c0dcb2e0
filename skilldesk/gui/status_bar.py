"""The saved state, and running work with its progress and Cancel."""

from pathlib import Path

from PySide6.QtCore import Qt, QTimer, QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QProgressBar, QStatusBar, QWidget

from skilldesk.domain.records import Change
from skilldesk.gui.basics import button, label, named, row
from skilldesk.gui.jobs import Jobs
from skilldesk.gui.workspace import Workspace

MESSAGE_MS = 8_000
_OFFER_MS = 60_000


class StatusBar(QStatusBar):
    def __init__(self) -> None:
        super().__init__(sizeGripEnabled=False)
        self._jobs: Jobs | None = None
        self.saved = label(role="muted", wrap=False)
        self.saved.setMinimumWidth(1)
        self.saved.setIndent(6)
        self._doing = label(wrap=False)
        self._bar = named(QProgressBar(textVisible=False), "Progress")
        self._bar.setFixedSize(140, 10)
        self.cancel = button("Cancel", self.cancel_jobs)
        self._work = QWidget()
        self._work.setLayout(row(self._doing, self._bar, self.cancel))
        self.addWidget(self.saved, 1)
        self._made = QUrl()
        self.open = button("Open", lambda: QDesktopServices.openUrl(self._made))
        self.addPermanentWidget(self.open)
        self.open.hide()
        self.messageChanged.connect(self.open.hide)
        self.addPermanentWidget(self._work)
        self.setFixedHeight(self.cancel.sizeHint().height() + 6)
        self._work.hide()
        # The bar appears on this timer, so that work shorter than 100 ms does not make it flash.
        self._beat = QTimer(self, interval=100)
        self._beat.timeout.connect(self._show_work)

    def follow(self, workspace: Workspace | None) -> None:
        self._jobs = workspace.jobs if workspace else None
        self.saved.setText("Every change is saved at once" if workspace else "")
        if workspace:
            workspace.jobs.changed.connect(self._on_jobs)
            workspace.changed.connect(self._on_change)
            # Queued like the notice of a change, so that a message about a change is not cleared by it.
            workspace.said.connect(self._say, Qt.ConnectionType.QueuedConnection)
        self._on_jobs()

    def cancel_jobs(self) -> None:
        if self._jobs:
            self._jobs.cancel()

    def _say(self, message: str, made: Path | None) -> None:
        self.showMessage(message, _OFFER_MS if made else MESSAGE_MS)
        if made:
            self._made = QUrl.fromLocalFile(made)
            self.open.setText("Open the folder" if made.is_dir() else "Open it")
            self.open.show()

    def _on_change(self, change: Change) -> None:
        self.clearMessage()
        self.saved.setText(f"Saved · {change.label}")

    def _on_jobs(self) -> None:
        if not (self._jobs and self._jobs.waiting):
            self._beat.stop()
            self._work.hide()
        elif not self._beat.isActive():
            self._beat.start()

    def _show_work(self) -> None:
        for job in self._jobs.waiting[:1] if self._jobs else ():
            self._doing.setText(f"{job.label}…")
            self._bar.setValue(round(100 * job.share))
            self._work.show()
