"""A pasted block of lines: previewed line by line, mended in place, and saved as one step."""

from functools import partial

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QKeySequence, QShortcut, QTextCursor
from PySide6.QtWidgets import QDialog, QPlainTextEdit

from skilldesk.domain.errors import InputError, SkillDeskError
from skilldesk.domain.names import spelling
from skilldesk.domain.words import counted, listed
from skilldesk.entry.blocks import Block, BlockLine, block_lines, read_block
from skilldesk.entry.checks import Checks
from skilldesk.entry.drafts import Draft, Heading
from skilldesk.entry.review import Review, Setting
from skilldesk.gui import theme
from skilldesk.gui.basics import button, column, label, make_main, named, row
from skilldesk.gui.dialogs import offer_help
from skilldesk.gui.enter.asking import HOW_TO_ANSWER, answers, cautions, question_text
from skilldesk.gui.enter.chooser import Chooser
from skilldesk.gui.enter.holding import Hold
from skilldesk.gui.later import asking
from skilldesk.gui.widgets.tables import TableView
from skilldesk.gui.workspace import Workspace
from skilldesk.identity.index import LooseNames
from skilldesk.presentation.columns import Column
from skilldesk.presentation.tables import Table

_COLUMNS = (Column("line", "Line", "d"), Column("reads_as", "Reads as"), Column("to_check", "To check"))
_MOST_SAVED_AT_ONCE = 200


class BlockDialog(QDialog):
    saved = Signal(object)
    """The `Setting` that the block's headings leave."""
    edited = Signal(str)

    def __init__(self, workspace: Workspace, setting: Setting, names: LooseNames, text: str) -> None:
        super().__init__(workspace.window)
        self.setWindowTitle(f"Add several results to {setting.event.name}")
        offer_help(self, "guide/entry#many-lines-at-once")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.resize(1000, 600)
        self._workspace, self._setting, self._names = workspace, setting, names
        self._lane = workspace.lane()
        self._block: Block | None = None
        self._answered = False
        self.text = named(QPlainTextEdit(tabChangesFocus=True), "Lines")
        self.text.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
        self.text.setPlainText(text)
        self.preview = TableView("How each line reads", sortable=False)
        self.summary = named(label(), "Summary")
        self.chooser = Chooser()
        self._hold = Hold(self.chooser)
        self.capitalise = button("&Capitalise the new names", self._capitalise)
        self.capitalise.hide()
        self.save = button("&Save", self._go_on, "Ctrl+Enter")
        make_main(self.save)
        layout = column(
            self.text,
            self.preview,
            self.summary,
            self.chooser,
            row(self.capitalise, None, button("Keep for later", self.reject, "Esc"), self.save),
        )
        layout.setStretch(0, 2)
        layout.setStretch(1, 3)
        layout.setContentsMargins(*[theme.MARGIN] * 4)
        self.setLayout(layout)
        self._soon = QTimer(self, singleShot=True, interval=0)
        self._soon.timeout.connect(self._read)
        self.text.textChanged.connect(self._outdate)
        self.preview.row_chosen.connect(self._go_to)
        self._hold.typed_on.connect(self._mend)
        self._hold.mending.connect(self._mend)
        self._hold.undoing.connect(lambda _text: self.text.undo())
        self.finished.connect(self._soon.stop)
        self.finished.connect(lambda: self._lane.drop())
        QShortcut(QKeySequence("Ctrl+Return"), self, self._go_on)
        self.save.setFocus()
        self._outdate()

    def _outdate(self) -> None:
        self._block = None
        self._lane.drop()
        self._mend()
        self._soon.start()

    def _read(self) -> None:
        text, setting, names = self.text.toPlainText(), self._setting, self._names
        self.edited.emit(text)
        checks = Checks(self._workspace.archive, setting.event.id)
        self._lane.run(
            "Reading the lines",
            lambda tick: read_block(block_lines(text), setting, names, checks, tick),
            self._show,
            self._refuse,
        )

    def _show(self, block: Block) -> None:
        self._block = block
        self.preview.show_table(Table(_COLUMNS, [(line.number, *_words(line)) for line in block.lines]))
        reviews, unsettled = block.reviews, [line for line in block.lines if _is_unsettled(line)]
        new = list({spelling(name): name for review in reviews for name in review.new_players}.values())
        doubted = sum(bool(review.doubts) for review in reviews)
        self.capitalise.setVisible(any(review.capitalised for review in reviews))
        if unsettled:
            self._say(f"{counted(len(unsettled), 'line')} to settle before saving.", "warning")
            self.save.setText(f"&Settle line {unsettled[0].number}")
        else:
            added = f" {counted(len(new), 'new player')}: {listed(new, most=12)}." if new else ""
            checked = f" {counted(doubted, 'line')} may be mistaken." if doubted else ""
            self._say(f"{counted(len(reviews), 'match')}.{added}{checked}", "warning" if doubted else "")
            self.save.setText("&Save anyway" if doubted else "&Save")
        if self._answered and unsettled:
            self._go_on()
        self._answered = False

    def _go_on(self) -> None:
        """To the first line that needs the user or, if none does, save."""
        if self._block is None:
            if not self._lane.busy:
                self._soon.start()
            return
        for number, line in enumerate(self._block.lines):
            if _is_unsettled(line):
                self.preview.choose_row(number)
                self._settle(line)
                return
        self._save(self._block)

    def _settle(self, line: BlockLine) -> None:
        if isinstance(line.reading, InputError):
            self._say(f"Line {line.number}: {line.reading}", "error")
            self._select(line, line.reading.span)
            self.text.setFocus()
        elif isinstance(line.reading, Review) and (question := line.reading.open_question):
            self._say(f"Line {line.number}: {line.text.strip()[:200]}", "")
            self._select(line, question.span)
            self.text.setFocus()
            offered = answers(question, line.reading.draft, partial(self._answer, line))
            self.chooser.ask(question_text(question), offered, HOW_TO_ANSWER)
            self._hold.start(self.text)

    def _answer(self, line: BlockLine, draft: Draft) -> None:
        self._answered = True
        self.save.setFocus()
        self._select(line, None).insertText(draft.line())

    def _capitalise(self) -> None:
        lines = self.text.toPlainText().splitlines()
        for line in self._block.lines if self._block else ():
            if isinstance(line.reading, Review) and not _is_unsettled(line) and line.reading.capitalised:
                lines[line.number - 1] = line.reading.capitalised.line()
        self.text.selectAll()
        self.text.insertPlainText("\n".join(lines))

    def _mend(self) -> None:
        self._hold.stop()
        self.chooser.withdraw()

    def _go_to(self, row: int) -> None:
        if self._block:
            self._select(self._block.lines[row], None)

    def _select(self, line: BlockLine, span: tuple[int, int] | None) -> QTextCursor:
        cursor = QTextCursor(self.text.document().findBlockByNumber(line.number - 1))
        start = cursor.position()
        for position, mode in zip(span or (0, len(line.text)), QTextCursor.MoveMode, strict=True):
            # Qt counts UTF-16 units.
            cursor.setPosition(start + len(line.text[:position].encode("utf-16-le", "replace")) // 2, mode)
        self.text.setTextCursor(cursor)
        return cursor

    def _save(self, block: Block) -> None:
        archive, reviews = self._workspace.archive, block.reviews

        def done(_ids: list[int]) -> None:
            self.accept()
            self.saved.emit(block.setting)

        if len(reviews) > _MOST_SAVED_AT_ONCE:
            self._workspace.run_long(
                "Saving", lambda _tick: archive.save_reviews(reviews), done, self._refuse
            )
            return
        try:
            done(asking(lambda: archive.save_reviews(reviews)))
        except SkillDeskError as error:
            self._refuse(error)

    def _refuse(self, error: SkillDeskError) -> None:
        self._say(str(error), "error")

    def _say(self, text: str, role: str) -> None:
        self.summary.setText(text)
        theme.set_role(self.summary, role)


def _is_unsettled(line: BlockLine) -> bool:
    reading = line.reading
    return isinstance(reading, InputError) or (isinstance(reading, Review) and bool(reading.open_question))


def _words(line: BlockLine) -> tuple[str, str]:
    if isinstance(line.reading, InputError):
        return "✗ " + line.text.strip(), str(line.reading)
    if isinstance(line.reading, Heading):
        return line.reading.words, ""
    return line.reading.dated_words, cautions(line.reading)
