"""Setting a line or a pasted block aside, and going back to settle it where it was typed."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING, NamedTuple, Protocol

from PySide6.QtCore import QObject

from skilldesk.domain.errors import SkillDeskError
from skilldesk.domain.records import Event
from skilldesk.entry.blocks import block_lines
from skilldesk.entry.line import heading_parts
from skilldesk.entry.review import Setting
from skilldesk.gui.enter.editor import DraftEditor
from skilldesk.gui.enter.parked import Parked, ParkedLines
from skilldesk.gui.enter.roster import Roster
from skilldesk.gui.enter.when import WhenFields
from skilldesk.gui.workspace import Workspace

if TYPE_CHECKING:
    from skilldesk.gui.enter.block import BlockDialog

_PASTED = "Pasted, and not saved."


class EntryPage(Protocol):
    """What settling needs of the Enter page."""

    workspace: Workspace
    editor: DraftEditor
    when: WhenFields
    parked: ParkedLines
    chosen_event: Event | None

    def setting(self) -> Setting: ...
    def show_setting(self, setting: Setting) -> None: ...
    def choose_event(self, event: Event) -> None: ...
    def new_event(self, lines: Sequence[str], then: Callable[[], object]) -> None: ...
    def whole_line(self) -> str: ...
    def as_parked(self, text: str, why: str, *, pasted: bool = False) -> Parked: ...
    def line_parked(self) -> None: ...


class _Detour(NamedTuple):
    """A parked line that is being settled, and where entry goes on afterwards."""

    line: Parked
    event: Event | None
    when: list[str]


class Settling(QObject):
    def __init__(self, page: EntryPage) -> None:
        super().__init__(page.editor)
        self._page, self._workspace = page, page.workspace
        self._editor, self._when, self.parked = page.editor, page.when, page.parked
        self.detour: _Detour | None = None
        self._last_parked: Parked | None = None
        self._editor.passed_over.connect(self.park)
        self._editor.line.block_pasted.connect(self._open_block)
        self._editor.line.textEdited.connect(self._line_edited)
        self._editor.line.undone.connect(self._line_undone)
        self.parked.chosen.connect(self._settle)

    def _open_block(self, text: str) -> None:
        from skilldesk.gui.enter.block import BlockDialog

        try:
            lines = block_lines(text)
            if self._page.chosen_event is None:
                block = self.detour.line if self.detour and self.detour.line.pasted else None
                block = block or self._page.as_parked("\n".join(lines), _PASTED, pasted=True)
                self.end_detour()
                self.parked.keep(block)
                self._page.new_event(lines, partial(self._settle, block))
                return
            Roster.of(self._workspace).require()
            dialog = BlockDialog(
                self._workspace, self._page.setting(), self._editor.names(), "\n".join(lines)
            )
        except SkillDeskError as error:
            self._editor.refuse(error)
            return
        self._keep_block(dialog, "\n".join(lines))
        dialog.open()

    def _keep_block(self, dialog: "BlockDialog", text: str) -> None:
        """Its lines are parked until they are saved, so neither Esc nor a crash loses them."""
        if self.detour and not self.detour.line.pasted:
            self.end_detour()
        resumed_block = self.detour.line if self.detour else None
        block = resumed_block or self._page.as_parked(text, _PASTED, pasted=True)

        def edited(text: str) -> None:
            block.text = text
            self.parked.keep(block)

        def closed(accepted: int) -> None:
            self.end_detour()
            if accepted or not dialog.text.toPlainText().strip():
                self.parked.remove(block)
            else:
                edited(dialog.text.toPlainText())

        dialog.edited.connect(edited)
        dialog.finished.connect(closed)
        if not resumed_block:
            dialog.saved.connect(self._page.show_setting)

    def park(self, why: str) -> None:
        text = self._page.whole_line()
        if self.detour:
            line = self.detour.line
            line.text, line.why = text, why
            self.end_detour()
        else:
            line = self._page.as_parked(text, why)
            if heading := heading_parts(text):
                # The lines under a heading that cannot be read must wait too, and not take the old date.
                round_name, date, today = self._when.state()
                round_name = round_name if heading["round"] is None else heading["round"].strip()
                self._when.restore(round_name, (heading["date"] or date).strip(), today)
        self._last_parked = line
        self.parked.keep(line)
        self._page.line_parked()

    def _settle(self, line: Parked) -> None:
        """Put a parked line back, in the event, round and date that it was typed for."""
        if self._editor.line.text().strip():
            self.park(self._editor.held or "Not finished.")
        self._start_detour(line)
        self._editor.show_line("" if line.pasted else line.text)
        self._editor.setFocus()
        if line.pasted:
            self._open_block(line.text)
        else:
            self._editor.ask_again()

    def _start_detour(self, line: Parked) -> None:
        self.end_detour()
        detour = _Detour(line, self._page.chosen_event, self._when.state())
        if line.event_id and (event := self._workspace.archive.find_event(line.event_id)):
            self._page.choose_event(event)
        self._when.restore(line.round, line.date, detour.when[2])
        if not self._when.is_readable:
            self._when.restore(line.round, *detour.when[1:])
        self.detour = detour

    def end_detour(self, *, settled: bool = False) -> None:
        detour, self.detour = self.detour, None
        if detour:
            if detour.event:
                self._page.choose_event(detour.event)
            self._when.restore(*detour.when)
            if settled:
                self.parked.remove(detour.line)

    def _line_edited(self, text: str) -> None:
        if not text:
            self.end_detour()

    def _line_undone(self) -> None:
        """Ctrl+Z can bring back the line that was parked last, which must not then be saved twice."""
        line = self._last_parked
        if line and line in self.parked.lines and line.text == self._editor.line.text():
            self._start_detour(line)
