"""One draft, edited on the line or in the form, previewed at every key and settled at Enter."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QLineEdit, QSizePolicy, QWidget

from skilldesk.domain.errors import InputError, SkillDeskError
from skilldesk.domain.words import listed
from skilldesk.entry.checks import Checks, EventRecords, RecalledRecords
from skilldesk.entry.drafts import Draft, Heading, Span
from skilldesk.entry.line import heading_parts, read_heading, read_line
from skilldesk.entry.questions import Kind, Question
from skilldesk.entry.review import Review, Setting, review
from skilldesk.entry.when import Calendar
from skilldesk.gui import theme
from skilldesk.gui.basics import button, column, label, named, row
from skilldesk.gui.enter.asking import HOW_TO_ANSWER, answers, cautions, question_text
from skilldesk.gui.enter.chooser import Answer, Chooser
from skilldesk.gui.enter.fields import EntryLine
from skilldesk.gui.enter.form import MatchForm
from skilldesk.gui.enter.holding import Hold
from skilldesk.gui.enter.roster import Roster
from skilldesk.gui.enter.when import locale_order
from skilldesk.identity.index import LooseNames, NameIndex

_MOST_SHOWN = 300
_READING_NAMES = "Reading the players’ names…"
PROMPT = "Type a result and press Enter, or fill in the form below."


@dataclass(frozen=True)
class Context:
    """What the editor asks its owner, afresh at every key."""

    setting: Callable[[], Setting]
    """Raises `InputError` while the date is unreadable."""
    records: EventRecords
    regulars: Callable[[], NameIndex]
    may_submit: Callable[[], bool] = lambda: True
    """Asked at Enter."""
    parks: bool = False
    """Whether the owner keeps a draft that is `passed_over`."""
    aimed: Callable[[str], tuple[Draft, str] | None] = lambda _text: None
    """The draft and the round of a line that is only the score of a drawn match."""
    prompt: Callable[[], str] = lambda: PROMPT
    editing: int | None = None
    """The match that the draft replaces."""


class DraftEditor(QWidget):
    reading = Signal()
    """A key has been pressed, and the draft is about to be read."""
    submitted = Signal(object)
    """A settled `Review`, or a `Heading`. The owner calls `clear` once it has taken effect."""
    stopped = Signal()
    """Enter has met a question or a refusal, or the user has typed on from one."""
    passed_over = Signal(str)
    """The user has typed on instead, and the line is about to be cleared. Gives the reason for the stop."""

    def __init__(self, roster: Roster, context: Context) -> None:
        super().__init__()
        self._roster, self._context = roster, context
        self._records = RecalledRecords(context.records)
        self._draft: Draft | None = None
        """The draft, unless the line is its newest view."""
        self._confirmed = False
        """It outlasts a failed save, so that Enter tries again."""
        self.held = ""
        """Why Enter did not save the draft, until the user answers or changes it."""
        self.line = EntryLine()
        self.preview, self.note = named(label(), "Preview"), named(label(), "To check")
        font = self.preview.font()
        font.setPointSizeF(font.pointSizeF() * 1.15)
        self.preview.setFont(font)
        self.note.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.note.setMinimumHeight(self.fontMetrics().lineSpacing() + 2)
        self.chooser = Chooser()
        self._hold = Hold(self.chooser)
        self.form = MatchForm(self.names)
        messages = column(self.preview, self.note)
        messages.setSpacing(2)
        messages.setContentsMargins(8, 0, 0, 0)
        self.save = button("Save", self.line.entered.emit, "Enter")
        theme.set_role(self.save, "main")
        self.save.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.save.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Ignored)
        self.save.hide()
        # A question comes last, so that no field or button moves from under the mouse.
        self.setLayout(column(row(self.line, self.save), messages, self.form, self.chooser))
        self.setFocusProxy(self.line)
        self.form.tab_from(self.line)
        for pressed in (self.line.textEdited, self.line.entered, self.form.edited, self.form.entered):
            pressed.connect(self.reading)
        self.line.textEdited.connect(lambda _text: self._take(None))
        self.form.edited.connect(lambda: self._take(self.form.draft))
        self.line.entered.connect(self.submit)
        self.form.entered.connect(self.submit)
        self._hold.typed_on.connect(self._type_on)
        self._hold.mending.connect(self._mend)
        self._hold.undoing.connect(self._undo_typing)
        roster.changed.connect(self.catch_up)

    def names(self) -> LooseNames:
        try:
            setting = self._context.setting()
        except InputError:
            return self._roster.names(self._context.regulars())
        return self._roster.names(self._context.regulars(), setting.event.id, setting.date)

    def show_form(self, shown: bool) -> None:
        """Without the form, the line has a Save button of its own."""
        self.form.setVisible(shown)
        self.save.setVisible(not shown)

    def show_line(self, text: str) -> None:
        self.line.setText(text)
        self._take(None)

    def show_draft(self, draft: Draft) -> None:
        self.form.show_draft(draft)
        self._take(draft)

    def clear(self, saying: str) -> None:
        self._forget_records()
        self._start_again(undoably=False)
        self._say(saying, "good")

    def refuse(self, error: SkillDeskError) -> None:
        self._release()
        self._say(str(error), "error", span=getattr(error, "span", None))
        if self.line.text().strip() and self._context.parks:
            self.note.setText("To correct it, click it or press ←. Or type on, and settle it later.")
            self.hold(str(error))

    def hold(self, why: str) -> None:
        """Keep what is typed next out of this draft, until the user turns back to it."""
        field = self.focusWidget()
        if not isinstance(field, QLineEdit) or not field.hasFocus():
            (field := self.line).setFocus()
        self.held = why
        self._hold.start(field)
        self.stopped.emit()

    def reread(self) -> None:
        """Preview the draft again, withdrawing any question."""
        self._confirmed = False
        self._release()
        try:
            reading = self._read()
        except SkillDeskError as error:
            # Most lines are incomplete most of the time, so only Enter makes this an error.
            self._say(str(error), "muted", span=getattr(error, "span", None))
        else:
            self._preview(reading)

    def submit(self, *, confirmed: bool = False) -> None:
        """With `confirmed`, new names and doubts are accepted."""
        if self._context.may_submit() and (confirmed or not self.chooser.give_highlighted()):
            self._go_on(confirmed=confirmed, save=True)

    def offer(self, why: str, answer: Answer) -> None:
        """Stop at the draft until the user takes this way on, or types on."""
        self._release()
        self._put(why, [answer], HOW_TO_ANSWER, default=False)

    def ask_again(self) -> None:
        """Put the draft's question, if it still has one, and save nothing yet."""
        self._go_on(confirmed=False, save=False)

    def _go_on(self, *, confirmed: bool, save: bool) -> None:
        self._release()
        self._forget_records()  # Another program may have written, and not have been noticed yet.
        self._confirmed |= confirmed
        try:
            if not self._roster.ready and not self._is_settled():
                self._roster.require()
            reading = self._read()
        except SkillDeskError as error:
            self.refuse(error)
            return
        self._preview(reading)
        if isinstance(reading, Review) and (question := reading.open_question):
            self._ask(reading, question)
        elif isinstance(reading, Review) and (reading.doubts or reading.questions) and not self._confirmed:
            self._confirm(reading)
        elif reading and save:
            self.submitted.emit(reading)
        elif reading:
            self._put(
                "Nothing is in question now.", [Answer("Save", self._answer_as_typed)], "", default=True
            )

    def _answer_as_typed(self) -> None:
        self.submit(confirmed=True)

    def _is_settled(self) -> bool:
        """A line among the event's own players need not wait for everyone else's names."""
        try:
            reading = self._read()
        except InputError:
            return False
        return not (isinstance(reading, Review) and reading.questions)

    def _take(self, draft: Draft | None) -> None:
        self._draft = draft
        if draft:
            self.line.setText(self._plainest(draft))
        self.reread()

    def _plainest(self, draft: Draft) -> str:
        """Its line, without quotes if it reads the same. A slip inside quotes would pass for a new player."""
        with suppress(SkillDeskError):
            if any(name.exact for name in draft.names):
                setting, names, plain = self._context.setting(), self.names(), draft.unquoted().line()
                again = read_line(plain, setting.sport, setting.event.rules, names)
                reviewed = review(again, setting, names) if isinstance(again, Draft) else None
                if (
                    reviewed
                    and not reviewed.questions
                    and reviewed.entry == review(draft, setting, names).entry
                ):
                    return plain
        return draft.line()

    def catch_up(self, news: str = "") -> None:
        """The archive has changed. Preview the draft again, unless the user is answering a question."""
        self._forget_records()
        if not self.line.text():
            if news:
                self._say(f"{news} · done", "muted")
        elif not self.held:
            self.reread()
        elif self.preview.text() == _READING_NAMES:
            with suppress(SkillDeskError):
                self._preview(self._read())

    def catch_up_with_draw(self) -> None:
        """On an empty line, what was last said stays, with the next match under it."""
        if self.line.text():
            self.catch_up()
        elif self.preview.property("role") == "good":
            self.note.setText(self._context.prompt())
            theme.set_role(self.note, "muted")
        else:
            self.reread()

    def _read(self) -> Review | Heading | None:
        if not self.line.text().strip():
            if not self._draft:
                self.form.show_draft(Draft())
            self._context.setting()
            return None
        if not self._draft and heading_parts(self.line.text()):
            return self._read_heading()
        setting, names = self._context.setting(), self.names()
        if self._draft:
            return self._checked(review(self._draft, setting, names), setting)
        if aimed := self._context.aimed(self.line.text()):
            reviewed = review(aimed[0], replace(setting, round=aimed[1]), names)
            return self._checked(reviewed, setting)
        draft = read_line(
            self.line.text(), setting.sport, setting.event.rules, names, calendar=setting.calendar
        )
        if isinstance(draft, Heading):
            return draft
        try:
            reviewed = self._checked(review(draft, setting, names), setting)
        except InputError:
            self.form.show_draft(draft)
            raise
        self.form.show_draft(reviewed.spelt_out)
        return reviewed

    def _checked(self, reviewed: Review, setting: Setting) -> Review:
        return Checks(self._records, setting.event.id, editing=self._context.editing)(reviewed)

    def _forget_records(self) -> None:
        self._records = RecalledRecords(self._context.records)

    def _read_heading(self) -> Heading | None:
        """It must be readable while the date field is not, since it may be the cure."""
        calendar = Calendar(locale_order())
        with suppress(InputError):
            calendar = self._context.setting().calendar
        return read_heading(self.line.text(), calendar)

    def _preview(self, reading: Review | Heading | None) -> None:
        if reading is None:
            self._say(self._context.prompt(), "muted")
        elif isinstance(reading, Heading):
            self._say(reading.words, "")
        elif reading.questions and not self._roster.ready:
            self._say(_READING_NAMES, "muted")
        else:
            spans = [one.span for one in reading.questions] + [one.span for one in reading.doubts]
            asked = reading.open_question
            ways = [choice.label for choice in asked.choices] if asked and asked.kind is Kind.READING else []
            self._say(
                "  or  ".join(ways[:2]) or reading.dated_words,
                "",
                cautions(reading),
                next(filter(None, spans), None),
            )

    def _say(self, text: str, role: str, note: str = "", span: Span | None = None) -> None:
        for shown, words, its_role in ((self.preview, text, role), (self.note, note, "warning")):
            shown.setText(words if len(words) <= _MOST_SHOWN else f"{words[:_MOST_SHOWN]}…")
            theme.set_role(shown, its_role)
        self.line.mark(None if self._draft else span, role or "warning")

    def _ask(self, reviewed: Review, question: Question) -> None:
        self.line.mark(None if self._draft else question.span, "warning")
        offered = answers(question, reviewed.draft, self._answer)
        self._put(question_text(question), offered, HOW_TO_ANSWER, default=False)

    def _confirm(self, reviewed: Review) -> None:
        save, new = partial(self.submit, confirmed=True), reviewed.new_players
        title = "Save anyway" if reviewed.doubts else f"Add {listed(new, most=3)}, and save"
        offered = [Answer(title, save)]
        if capitalised := reviewed.capitalised:
            spelt = listed(review(capitalised, self._context.setting(), self.names()).new_players, most=3)
            take = partial(self._answer, capitalised, confirmed=True)
            offered = [Answer(f"Add {spelt}, and save", take), Answer("Save the names as typed", save)]
        again = "save it anyway" if reviewed.doubts else "save"
        self._put(
            cautions(reviewed),
            offered,
            f"Click the answer, or press Enter again, to {again}.",
            default=True,
        )

    def _put(self, text: str, offered: list[Answer], hint: str, *, default: bool) -> None:
        self.note.setText("")
        self.note.setVisible(not self.form.isHidden())
        on = " Or type on, and settle it later." if self._context.parks else ""
        self.chooser.ask(text[:_MOST_SHOWN], offered, f"{hint}{on}".strip(), default=default)
        self.hold(text)

    def _answer(self, draft: Draft, *, confirmed: bool = False) -> None:
        self.show_draft(draft)
        self.submit(confirmed=confirmed)

    def _release(self) -> None:
        self.held = ""
        self._hold.stop()
        self.chooser.withdraw()
        self.note.show()

    def _mend(self) -> None:
        """A refusal stays in view while the line is put right."""
        if self.chooser.buttons:
            self.reread()
        else:
            self._release()

    def _type_on(self) -> None:
        why = self.held
        self._mend()
        if self._context.parks:
            self.passed_over.emit(why)
            self._start_again(undoably=True)
            self.stopped.emit()

    def _undo_typing(self, field: QLineEdit) -> None:
        self._mend()
        if field.isUndoAvailable():
            field.undo()
        elif self._context.parks:
            self._start_again(undoably=True)

    def _start_again(self, *, undoably: bool) -> None:
        in_form = self.form.isAncestorOf(self.focusWidget())
        self.line.file_away(undoably=undoably)
        if in_form:
            self.form.rows[0].fields[0].setFocus()
        self._take(None)
