"""The import wizard. Nothing is written until its last button is pressed."""

from collections.abc import Sequence

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QDialog, QMessageBox, QProgressBar

from skilldesk.domain.words import counted
from skilldesk.gui import theme
from skilldesk.gui.basics import Tabs, button, column, label, make_main, named, row
from skilldesk.gui.dialogs import message_box
from skilldesk.gui.manual import show_topic
from skilldesk.gui.transfer.changes import ChangesStep
from skilldesk.gui.transfer.columns import ColumnsStep
from skilldesk.gui.transfer.held_back import HeldBackStep
from skilldesk.gui.transfer.names import NamesStep
from skilldesk.gui.transfer.planning import Planning
from skilldesk.gui.workspace import Workspace
from skilldesk.importing.choices import Fault
from skilldesk.importing.source import Source

_COLUMNS, _NAMES, _HELD_BACK, _CHANGES = range(4)


class Wizard(QDialog):
    confirmed = Signal(object)
    """The `Plan` to apply. The wizard stays open until it is accepted, so a failed import loses no work."""

    def __init__(self, workspace: Workspace, sources: Sequence[Source], title: str) -> None:
        super().__init__(workspace.window)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.resize(1240, 620)
        self.planning = Planning(self, workspace, sources)
        self._go_when_planned = False
        self.columns = ColumnsStep(self.planning)
        self.names, self.held_back = NamesStep(self.planning), HeldBackStep(self.planning)
        self.changes = ChangesStep(self.planning)
        self._steps = self.columns, self.names, self.held_back, self.changes
        self.opens_on_changes = False
        self.steps = Tabs("Steps")
        for step in self._steps:
            step.setContentsMargins(0, theme.SPACING, 0, 0)
            self.steps.addTab(step, "")
        self.tally = label("Reading…", "heading")
        self._bar = named(QProgressBar(textVisible=False), "Progress")
        self._bar.setFixedSize(140, 10)
        self.go = button("Import", self.go_on, "Ctrl+Enter")
        self.go.setMinimumWidth(200)
        self.cancel = button("Cancel", self.reject)
        foot = row(self._bar, button("Help", self._help, "F1"), self.cancel, self.go)
        foot.insertWidget(0, self.tally, 1)
        self.setLayout(column(self.steps, foot))
        self.setContentsMargins(*[theme.MARGIN] * 4)
        make_main(self.go)
        self._beat = QTimer(self, interval=100)
        self._connect()
        self._show_titles()
        self.planning.replan()
        self.go.setFocus()

    def _connect(self) -> None:
        self._beat.timeout.connect(self._show_progress)
        self.planning.started.connect(self._beat.start)
        self.planning.planned.connect(self._on_plan)
        self.planning.failed.connect(self._on_failure)
        self.steps.currentChanged.connect(self._show_titles)
        for step in self._steps:
            step.finished.connect(self.go.setFocus)
        for keys, run in (
            ("Ctrl+Return", self.go_on),
            ("Ctrl+Enter", self.go_on),
            ("F1", self._help),
            (QKeySequence.StandardKey.Undo, self.planning.take_back),
        ):
            QShortcut(QKeySequence(keys), self, run)
        self._bar.hide()

    def go_on(self) -> None:
        """To the next step that needs a look or, after the last, import. A press made early is kept."""
        self.columns.form.keep_typed()
        self.held_back.keep_typed()
        plan = self.planning.plan
        if not (plan and self.planning.up_to_date):
            self._go_when_planned = True
            if not self.planning.lane.busy:
                self.planning.replan()
        elif plan.problem:
            self.steps.setCurrentIndex(_COLUMNS)
            self.columns.show_problem()
        elif (step := self._next_step()) is not None:
            self.steps.setCurrentIndex(step)
            self.steps.currentWidget().setFocus()
        elif self._writes:
            self.confirmed.emit(plan)
        else:
            super().reject()

    def reject(self) -> None:
        if self.planning.changed and self.isVisible() and not self._sure_to_leave():
            return
        super().reject()

    def done(self, result: int) -> None:
        self._beat.stop()
        super().done(result)
        self.planning.close()

    def _sure_to_leave(self) -> bool:
        box = message_box(
            self, "Leave without importing? Your answers will be lost.", QMessageBox.Icon.Question
        )
        leave = box.addButton("&Leave", QMessageBox.ButtonRole.DestructiveRole)
        box.setDefaultButton(box.addButton("&Stay", QMessageBox.ButtonRole.RejectRole))
        box.exec()
        return box.clickedButton() is leave

    @property
    def _writes(self) -> bool:
        plan = self.planning.plan
        if plan is None:
            return False
        return bool(plan.report.updated or plan.report.new_players) or any(
            one.is_recorded for one in plan.parts
        )

    @property
    def _unreadable(self) -> int:
        """The held-back rows but for the corrections, which have a step of their own."""
        return sum(
            held.kind is not Fault.CORRECTION for part in self.planning.parts for held in part.held_back
        )

    def _next_step(self) -> int | None:
        waiting = {
            _NAMES: self.names.doubtful,
            _HELD_BACK: self._unreadable,
            _CHANGES: self.changes.count_changes,
        }
        return next((at for at, count in waiting.items() if count and at > self.steps.currentIndex()), None)

    def _on_plan(self) -> None:
        assert self.planning.plan is not None
        self._stop_progress()
        for step in self._steps:
            step.refresh()
        plan = self.planning.plan
        self.tally.setText("Nothing can be imported yet." if plan.problem else plan.report.tally("to add"))
        self._show_titles()
        again, self.opens_on_changes = self.opens_on_changes, False
        if again and not plan.problem and self.changes.is_needed:
            self.steps.setCurrentIndex(self._next_step() or _CHANGES)
            self.steps.currentWidget().setFocus()
        go, self._go_when_planned = self._go_when_planned, False
        if go:
            self.go_on()
        elif self.steps.currentIndex() == _COLUMNS and plan.problem and self.focusWidget() is self.go:
            self.columns.show_problem()

    def _on_failure(self, message: str) -> None:
        self._stop_progress()
        self._go_when_planned = False
        self.tally.setText(message)

    def _show_titles(self) -> None:
        names, held = len(self.planning.new_names), self.held_back.count_rows
        for at, title in enumerate(
            ("&1  Columns", f"&2  New names ({names:,})", f"&3  Held back ({held:,})")
        ):
            self.steps.setTabText(at, title)
        self.steps.setTabText(_CHANGES, f"&4  Changes ({self.changes.count_changes:,})")
        self.steps.setTabVisible(_CHANGES, self.changes.is_needed)
        self.go.setText(self._action())

    def _action(self) -> str:
        plan = self.planning.plan
        if plan is None:
            return "Import"
        if plan.problem:
            return "Show what is needed"
        if (step := self._next_step()) == _NAMES:
            return f"Next: check {counted(self.names.doubtful, 'name')}"
        if step == _HELD_BACK:
            return f"Next: {counted(self._unreadable, 'held-back row')}"
        if step == _CHANGES:
            return f"Next: see {counted(self.changes.count_changes, 'change')}"
        report = plan.report
        if report.added:
            return f"Import {counted(report.added, 'match')}"
        if report.corrected and report.corrected == report.updated and not report.removed:
            return f"Correct {counted(report.corrected, 'match')}"
        if changed := report.updated + report.removed:
            return f"Make {counted(changed, 'change')}"
        return "Nothing new: close"

    def _show_progress(self) -> None:
        self._bar.setValue(round(100 * self.planning.share))
        self._bar.show()

    def _stop_progress(self) -> None:
        self._beat.stop()
        self._bar.hide()

    def _help(self) -> None:
        show_topic(self, "guide/import-wizard")
