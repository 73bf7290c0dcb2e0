"""The check screen: each finding is one click from its fix."""

from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import QModelIndex, Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QCheckBox, QDialog, QPushButton

from skilldesk.domain.errors import SkillDeskError
from skilldesk.domain.findings import Checkup, Finding
from skilldesk.domain.records import Change
from skilldesk.gui import theme
from skilldesk.gui.basics import ContentOrMessage, button, column, label, row
from skilldesk.gui.dialogs import offer_help
from skilldesk.gui.enter.dialog import edit_match
from skilldesk.gui.shell import Shell
from skilldesk.gui.widgets.tables import Index, TableModel, TableView
from skilldesk.gui.workspace import Workspace
from skilldesk.presentation.safety import findings_table

FIX_COLUMN = 2


def check_archive(shell: Shell) -> None:
    CheckDialog(shell.workspace).open()


class _Findings(TableModel):
    def data(self, index: Index, role: int = 0) -> Any:
        if role == Qt.ItemDataRole.ForegroundRole and index.column() == FIX_COLUMN:
            return theme.colour("link")
        return super().data(index, role)


class _Table(TableView):
    def fit_columns(self) -> None:
        """The finding gets all the width that its kind and its fix leave."""
        self.setColumnWidth(0, 180)
        self.setColumnWidth(FIX_COLUMN, 240)
        if self.table.columns:
            self.horizontalHeader().setSectionResizeMode(1, self.horizontalHeader().ResizeMode.Stretch)


class CheckDialog(QDialog):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace.window)
        self.setWindowTitle("Check the archive")
        offer_help(self, "guide/safety")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.resize(1120, 540)
        self._workspace = workspace
        self._archive, self._lane = self._workspace.archive, self._workspace.lane()
        self._found: list[Finding] = []
        self.findings: list[Finding] = []
        """Those listed."""
        self._lay_out()
        self.table.row_chosen.connect(self._describe)
        self.table.clicked.connect(self._click)
        self.show_accepted.toggled.connect(self._list)
        self._workspace.changed.connect(self._on_change)
        self.finished.connect(self._stop)
        self._list()
        self._check()

    def _lay_out(self) -> None:
        self.summary = label()
        self.table = _Table("Findings", _Findings(), sortable=False)
        self.table.setSelectionMode(TableView.SelectionMode.SingleSelection)
        self.body = ContentOrMessage(self.table)
        self.detail = label()
        self.detail.setMinimumHeight(2 * self.fontMetrics().lineSpacing())
        self.fix = button("Fix", self._fix)
        self.reverse = button("Merge the &other way", partial(self._fix, reverse=True))
        self.fix_all = button("Store all as they rea&d", self._reread_all, "Fix every misread result.")
        self.accept_finding = button("It is &right", self._accept_finding, "Stop listing this finding.")
        self.undo = button("Undo", self._workspace.undo, "Take back the last change (Ctrl+Z).")
        QShortcut(QKeySequence.StandardKey.Undo, self).activated.connect(self.undo.click)
        self.show_accepted = QCheckBox("&Show those marked right")
        choices = self.fix, self.fix_all, self.reverse, self.accept_finding
        buttons = row(*choices, None, self.show_accepted, self.undo, button("Close", self.reject))
        layout = column(self.summary, self.body, self.detail, buttons)
        layout.setStretch(1, 1)
        layout.setContentsMargins(*[theme.MARGIN] * 4)
        self.setLayout(layout)
        for one in self.findChildren(QPushButton):
            one.setAutoDefault(False)
        self.fix.setDefault(True)
        self.undo.setEnabled(False)

    def _check(self) -> None:
        self.summary.setText("Checking the file, its rules, scores and names…")
        self._lane.run(
            "Checking the archive", partial(self._archive.check, accepted=True), self._show, self._refuse
        )

    def _stop(self) -> None:
        self._workspace.changed.disconnect(self._on_change)
        self._lane.drop()

    def _show(self, checkup: Checkup) -> None:
        self.summary.setText(checkup.summary)
        self._found = list(checkup.findings)
        self._list()
        if not self.findings:
            self.body.show_message("Nothing to put right.")

    def _refuse(self, error: SkillDeskError) -> None:
        if error is self._archive.trouble:
            self.reject()
            self._workspace.show_trouble()
        else:
            self.summary.setText(str(error))

    def _on_change(self, change: Change) -> None:
        """Findings that the change leaves alone stay, so that work goes on while the check runs again."""
        matches, players = change.match_ids, change.player_ids
        self._found = [
            one
            for one in self._found
            if not one.rule
            and (not one.matches or (matches is not None and matches.isdisjoint(one.matches)))
            and (not one.players or (players is not None and players.isdisjoint(one.players)))
        ]
        self.undo.setEnabled(self._archive.undo_label is not None)
        self._list()
        self._check()

    def _list(self) -> None:
        at, everything = self.table.current_row() or 0, self.show_accepted.isChecked()
        self.findings = [one for one in self._found if everything or not one.accepted]
        self.show_accepted.setVisible(any(one.accepted for one in self._found))
        self.table.show_table(findings_table(self.findings))
        if self.findings:
            self.body.show_content()
            self.table.choose_row(min(at, len(self.findings) - 1))
            self.table.setFocus()
        else:
            self.body.show_message("")
        self._describe()

    def _current(self) -> Finding | None:
        at = self.table.current_row()
        return None if at is None else self.findings[at]

    def _describe(self) -> None:
        finding = self._current()
        self.detail.setText(finding.problem if finding else "")
        self.fix.setText(finding.remedy.replace("&", "&&")[:60] if finding else "")
        self.fix.setVisible(finding is not None)
        misread = [one for one in self.findings if one.kind == "misread-result" and not one.accepted]
        self.fix_all.setVisible(len(misread) > 1 and finding in misread)
        self.reverse.setVisible(bool(finding and finding.players))
        self.accept_finding.setVisible(bool(finding and finding.key))
        self.accept_finding.setText("List it &again" if finding and finding.accepted else "It is &right")

    def _click(self, index: QModelIndex) -> None:
        if index.column() == FIX_COLUMN:
            self._fix()

    def _fix(self, *, reverse: bool = False) -> None:
        workspace, archive = self._workspace, self._archive
        if (finding := self._current()) is None:
            return
        if finding.rule:
            workspace.run_long("Mending", lambda tick: archive.mend(finding, tick=tick))
        elif finding.kind == "misread-result":
            workspace.run_sweeping("Reading results again", lambda: archive.reread_results(finding.matches))
        elif finding.players:
            kept, other = finding.players[:: -1 if reverse else 1]
            workspace.run_long("Merging", lambda tick: archive.merge_players(other, kept, tick=tick))
        elif finding.kind == "duplicate-match":
            workspace.run_sweeping("Deleting", lambda: archive.delete_matches(finding.matches[1:]))
        else:
            edit_match(workspace, finding.matches[0])

    def _reread_all(self) -> None:
        self._workspace.run_long(
            "Reading results again", lambda tick: self._archive.reread_results(tick=tick)
        )

    def _accept_finding(self) -> None:
        """Mark the current finding right, or take its mark off."""
        if (finding := self._current()) is None:
            return
        marked = replace(finding, accepted=not finding.accepted)
        if self._workspace.attempt(partial(self._archive.accept_findings, finding, accepted=marked.accepted)):
            self._found = [marked if one == finding else one for one in self._found]
            self._list()
            self._check()
