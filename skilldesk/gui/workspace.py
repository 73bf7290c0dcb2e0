"""The context that pages and dialogs get: the archive, selection, jobs, messages, navigation and settings."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Qt, QTimer, Signal
from PySide6.QtWidgets import QApplication, QWidget

from skilldesk.archive import Archive
from skilldesk.domain.errors import ArchiveError, CancelledError, SkillDeskError
from skilldesk.domain.progress import Tick
from skilldesk.domain.records import Change, Selection
from skilldesk.gui import settings
from skilldesk.gui.dialogs import ProgressDialog, show_error
from skilldesk.gui.jobs import Jobs, Lane
from skilldesk.gui.later import answered, asking, decision
from skilldesk.presentation.cells import Kind, Ref

T = TypeVar("T")


class Workspace(QObject):
    changed = Signal(object)
    """A `Change`, delivered on the GUI thread after the write that made it has returned."""
    selection_changed = Signal()
    page_requested = Signal(str, object)
    trouble_requested = Signal()
    said = Signal(str, object)
    _written = Signal(object)

    def __init__(self, archive: Archive, window: QWidget) -> None:
        super().__init__(window)
        self.archive = archive
        self.window = window
        """The widget that dialogs open over."""
        self.selection = Selection()
        self.jobs = Jobs(self)
        self.closed = False
        self._written.connect(self._announce, Qt.ConnectionType.QueuedConnection)
        self._unsubscribe = archive.subscribe(self._written.emit)
        self._watch = QTimer(self, interval=1000)
        self._watch.timeout.connect(self._look_for_outside_changes)
        self._watch.start()

    def close(self) -> None:
        self.closed = True
        self._watch.stop()
        self.jobs.shut_down()
        self._unsubscribe()
        self.archive.close(hurry=False)

    def lane(self) -> Lane:
        return Lane(self.jobs)

    def select(self, selection: Selection) -> None:
        if selection != self.selection:
            self.selection = selection
            self.selection_changed.emit()

    def show_page(self, title: str, subject: object = None) -> None:
        """Go to a page and have it reveal `subject`, such as a player's id."""
        self.page_requested.emit(title, subject)

    def show_player(self, player_id: int | None) -> None:
        self.show_page("Players", player_id)

    def show_match(self, match_id: int) -> None:
        self.show_page("Matches", match_id)

    def show_event(self, event_id: int) -> None:
        self.show_page("Events", event_id)

    def show_record(self, ref: Ref) -> None:
        shows = {Kind.PLAYER: self.show_player, Kind.MATCH: self.show_match, Kind.EVENT: self.show_event}
        shows[ref.kind](ref.id)

    def show_trouble(self) -> None:
        """Show what is wrong with the archive's file, even if the user has hidden that message."""
        self.trouble_requested.emit()

    def say(self, message: str, made: Path | None = None) -> None:
        """Put a passing message in the status bar, with a button that opens any file or folder `made`."""
        self.said.emit(message, made)

    def report(self, error: SkillDeskError) -> None:
        """Show a refusal that has no place of its own on a form."""
        if isinstance(error, CancelledError):
            self.say(str(error))
        else:
            show_error(QApplication.activeModalWidget() or self.window, error)

    def attempt(self, write: Callable[[], object]) -> bool:
        """Make a quick write, reporting any refusal."""
        self.jobs.give_way()
        try:
            asking(write)
        except SkillDeskError as error:
            self.report(error)
            return False
        return True

    def run_long(
        self,
        title: str,
        work: Callable[[Tick], T],
        done: Callable[[T], None] = lambda _answer: None,
        failed: Callable[[SkillDeskError], None] | None = None,
    ) -> None:
        """Make a long write or export in a worker, behind a progress dialog."""
        parent = QApplication.activeModalWidget() or self.window

        def refused(error: SkillDeskError) -> None:
            try:
                later = decision(error)
            except SkillDeskError as refusal:
                (failed or self.report)(refusal)
            else:
                self.run_long(title, lambda tick: answered(later, lambda: work(tick)), done, failed)

        ProgressDialog(parent, self.jobs, title, work, done, refused).open()

    def run_sweeping(
        self,
        title: str,
        write: Callable[[], object],
        done: Callable[[], None] = lambda: None,
        failed: Callable[[SkillDeskError], None] | None = None,
        *,
        quick: bool = False,
    ) -> None:
        """A write that searches or backs up the whole archive: at once, unless the archive is large."""
        if not quick and self.archive.database.is_large:
            self.run_long(title, lambda _tick: write(), lambda _answer: done(), failed)
            return
        self.jobs.give_way()
        try:
            asking(write)
        except SkillDeskError as error:
            (failed or self.report)(error)
        else:
            done()

    def undo(self) -> None:
        self._step("Undoing", self.archive.undo, self.archive.undo_is_long)

    def redo(self) -> None:
        self._step("Redoing", self.archive.redo, self.archive.redo_is_long)

    def recall(self, key: str, default: Any = None) -> Any:
        """A preference for this archive on this computer. Facts about it belong in `archive.facts`."""
        return settings.recall("archives", {}).get(str(self.archive.path), {}).get(key, default)

    def remember(self, key: str, value: object) -> None:
        archives = settings.recall("archives", {})
        archives.setdefault(str(self.archive.path), {})[key] = value
        settings.remember("archives", archives)

    def _step(self, title: str, step: Callable[..., str], is_long: bool) -> None:
        if is_long:
            self.run_long(title, step)
        else:
            self.attempt(step)

    def _announce(self, change: Change) -> None:
        if not self.closed:
            self.jobs.give_way()
            self.changed.emit(change)
            if change.remarks:
                self.say(" ".join(change.remarks))

    def _look_for_outside_changes(self) -> None:
        with suppress(ArchiveError):  # The banner reports it, from `archive.trouble`.
            self.archive.poll()
