"""The restore screen: backups by date, with their match counts."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QDialog

from skilldesk.archive import safety
from skilldesk.domain.backups import Backup
from skilldesk.domain.errors import SkillDeskError
from skilldesk.gui import theme
from skilldesk.gui.basics import ContentOrMessage, button, column, label, make_main, row
from skilldesk.gui.dialogs import offer_help
from skilldesk.gui.jobs import Jobs, Lane
from skilldesk.gui.safety.copies import into_new_file
from skilldesk.gui.shell import Shell
from skilldesk.gui.widgets.tables import TableView
from skilldesk.presentation.safety import backups_table


def restore_backup(shell: Shell) -> None:
    show_backups(shell, shell.workspace.archive.path if shell.has_archive else None)


def show_backups(shell: Shell, path: Path | None) -> None:
    RestoreDialog(shell, path).open()


class RestoreDialog(QDialog):
    def __init__(self, shell: Shell, path: Path | None) -> None:
        super().__init__(shell.frame)
        self.setWindowTitle("Restore a backup")
        offer_help(self, "guide/safety")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.resize(860, 480)
        self._shell, self._path = shell, path
        self._jobs = Jobs(self)
        self._lane = Lane(self._jobs)
        self.backups: list[Backup] = []
        self.table = TableView("Backups")
        self.table.setSelectionMode(TableView.SelectionMode.SingleSelection)
        self.table.setTextElideMode(Qt.TextElideMode.ElideLeft)
        self.body = ContentOrMessage(self.table)
        self.everything = QCheckBox("Show the backups of &all archives")
        self.everything.setChecked(path is None)
        self.everything.setEnabled(path is not None)
        self.restore = button("&Restore as a new archive…", self._restore)
        layout = column(
            label("The backup that you choose becomes a new archive. Nothing is overwritten."),
            self.body,
            row(self.everything, None, button("Cancel", self.reject), self.restore),
        )
        layout.setContentsMargins(*[theme.MARGIN] * 4)
        self.setLayout(layout)
        make_main(self.restore)
        self.everything.toggled.connect(self._load)
        self.table.doubleClicked.connect(self._restore)
        self.finished.connect(self._jobs.shut_down)
        self._load()

    def _load(self) -> None:
        self.backups = []
        self.restore.setEnabled(False)
        self.body.show_message("Looking for backups…")
        work = partial(safety.backups, None if self.everything.isChecked() else self._path)
        self._lane.run("Looking for backups", work, self._show, self._refuse)

    def _show(self, backups: list[Backup]) -> None:
        self.backups = backups
        self.table.show_table(backups_table(backups))
        self.restore.setEnabled(bool(backups))
        if backups:
            self.body.show_content()
            self.table.choose_row(0)
            self.table.setFocus()
        elif self.everything.isChecked():
            self.body.show_message("There are no backups yet. One is made when you close a changed archive.")
        else:
            self.body.show_message(
                "This archive has no backups yet. If it is a copy, show those of all archives."
            )

    def _refuse(self, error: SkillDeskError) -> None:
        self.body.show_message(str(error))

    def _restore(self) -> None:
        if (at := self.table.current_row()) is None or not self.backups:
            return
        shell, backup = self._shell, self.backups[at]
        name = f"{backup.archive.stem} restored from {backup.made:%Y-%m-%d}"
        if restored := into_new_file(shell, name, "Restoring", partial(safety.restore, backup)):
            self.accept()
            shell.open_path(restored, in_place_of=backup.archive)
