"""The wizard's first step: each file as it was read, any question about it, and the matches that it gives."""

import re
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QCheckBox, QListWidget, QListWidgetItem, QWidget

from skilldesk.domain.dates import show_date
from skilldesk.domain.errors import InputError
from skilldesk.domain.matches import NewMatch
from skilldesk.domain.messages import worded
from skilldesk.domain.names import tidy
from skilldesk.domain.words import counted
from skilldesk.gui.basics import ContentOrMessage, column, label, named, panel, row, tooltip
from skilldesk.gui.enter.fields import Field
from skilldesk.gui.transfer.mapping import ColumnMapping
from skilldesk.gui.transfer.planning import Planning
from skilldesk.gui.transfer.reading import ReadingForm
from skilldesk.gui.transfer.review import Answers, Rivals
from skilldesk.gui.widgets.tables import TableView
from skilldesk.importing.choices import Question
from skilldesk.importing.plan import Part
from skilldesk.importing.samples import row_in_words
from skilldesk.presentation.cells import Cell
from skilldesk.presentation.columns import Column, Lazy
from skilldesk.presentation.tables import Table

_MATCH_COLUMNS = (
    Column("row", "Row", "d"),
    Column("date", "Date"),
    Column("event", "Event"),
    Column("round", "Round"),
    Column("match", "Match"),
)
_OWN = {"event", "sheets"}
"""The choices that are never passed on to similar files."""
_TYPED = {"own": "Type the name, and press Enter", "year": "Type the first date's year, and press Enter"}
"""The choices that are answered by typing."""
_TICKED, _UNTICKED = Qt.CheckState.Checked, Qt.CheckState.Unchecked


class ColumnsStep(ContentOrMessage):
    finished = Signal()

    def __init__(self, planning: Planning) -> None:
        super().__init__(QWidget())
        self._planning = planning
        self._entries: list[tuple[Path, str, Part | None]] = []
        """Each file or sheet on the list, with its part if it is read."""
        self.files = named(QListWidget(), "Files and sheets")
        self.files.setSpacing(2)
        self.files.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.alike = QCheckBox("&Treat similar ones alike")
        self.alike.setChecked(True)
        self.alike.setToolTip("A change then holds for every file or sheet with the same headings.")
        self._side = panel(column(self.files, self.alike))
        self._side.setFixedWidth(210)
        self.question, self.answers, self.notes = label(role="warning"), Answers(), label(role="muted")
        self.rivals, self.typed = Rivals(), Field("Your answer")
        self.typed.setMaximumWidth(320)
        self.form, self.mapping, self.matches = (
            ReadingForm(planning.workspace.archive.sports()),
            ColumnMapping(),
            TableView("Matches", sortable=False),
        )
        self.understood = label(role="heading")
        asking = self.question, self.typed, self.answers, self.rivals
        body = column(*asking, self.form, self.mapping, self.understood, self.matches, self.notes)
        body.setStretchFactor(self.mapping, 5)
        body.setStretchFactor(self.matches, 4)
        body.addStretch(0)
        for one in (*asking, self._side):
            one.hide()  # Until a plan needs them: together they would stretch the wizard off a small screen.
        self._sheet = ContentOrMessage(panel(body))
        self.content.setLayout(row(self._side, self._sheet))
        self.setFocusProxy(self.mapping)
        self.files.currentRowChanged.connect(lambda _row: self._show_part())
        self.files.itemChanged.connect(self._on_tick)
        self.form.chosen.connect(lambda name, value: self._choose({name: value}))
        self.mapping.chosen.connect(self._choose)
        self.typed.entered.connect(self._on_typed)
        planning.glimpsed.connect(self._show_beginning)
        self.show_message("Reading…")

    @property
    def part(self) -> Part | None:
        return self._entries[self.files.currentRow()][2]

    def refresh(self) -> None:
        current = self._entries[self.files.currentRow()][:2] if self._entries else None
        self._entries = _entries(self._planning.parts)
        paths = {path for path, _, _ in self._entries}
        namesakes = len({path.name for path in paths}) < len(paths)
        hidden = {part.source.path: part.hidden_sheets for part in self._planning.parts}
        self.files.blockSignals(True)
        self.files.clear()
        for path, sheet, part in self._entries:
            file = f"{path.parent.name}/{path.name}" if namesakes else path.name
            title = sheet if sheet and len(paths) == 1 else ", ".join(filter(None, (file, sheet)))
            title += " (hidden)" * (sheet in hidden.get(path, ()))
            item = QListWidgetItem(f"{title}\n{_state(part)}", self.files)
            item.setToolTip(tooltip(str(path)))
            item.setCheckState(_TICKED if part else _UNTICKED)
        places = [entry[:2] for entry in self._entries]
        first_read = next(at for at, entry in enumerate(self._entries) if entry[2])
        self.files.setCurrentRow(places.index(current) if current in places else first_read)
        self.files.blockSignals(False)
        self._side.setVisible(len(self._entries) > 1)
        self.show_content()
        self._show_part()

    def show_problem(self) -> None:
        self.files.setCurrentRow(
            next(at for at, one in enumerate(self._entries) if one[2] and one[2].problem)
        )
        part = self.part
        assert part is not None and part.problem is not None
        if asking := next(
            (one for one in (self.typed, self.rivals, self.answers) if not one.isHidden()), None
        ):
            asking.setFocus()
        else:
            self.form.boxes.get(
                part.problem.field, self.mapping if part.table else self.form.boxes["sport"]
            ).setFocus()

    def _show_part(self) -> None:
        self._planning.watched = part = self.part
        if part is None:
            self._sheet.show_message("This sheet is not read. Tick it to import it.")
        else:
            self._show(part)

    def _show_beginning(self, part: Part) -> None:
        """A question waits for the whole file, whose later rows may answer it."""
        shown = self.part
        if shown and (shown.source.path, shown.sheet) == (part.source.path, part.sheet) and not part.problem:
            self._show(part)
            self.understood.setText("The first matches, while the rest are read")
            self.notes.hide()

    def _show(self, part: Part) -> None:
        self._sheet.show_content()
        problem, choices = part.problem, self._planning.source_of(part).choices
        self._show_problem(problem)
        self.form.show_part(part, choices)
        self.mapping.setVisible(part.table is not None)
        if part.table:
            self.mapping.show_part(part, choices)
        matches = part.matches
        self.understood.setText(f"Understood as {counted(len(matches), 'new match')}")
        self.matches.show_table(Table(_MATCH_COLUMNS, Lazy(_match_line, matches)))
        self.understood.setVisible(not problem)
        self.matches.setVisible(not problem)
        self.notes.setText(" ".join(map(worded, part.notes)))
        self.notes.setVisible(bool(part.notes))

    def _show_problem(self, problem: InputError | None) -> None:
        question = problem if isinstance(problem, Question) else None
        offers = question.offers if question else ()
        rivals = any(offer.samples for offer in offers)
        text = "\n".join(map(str, (question.text, *question.samples))) if question else worded(problem or "")
        self.question.setText(text)
        self.question.setVisible(bool(problem))
        self.answers.offer([(offer.label, partial(self._answer, offer.changes)) for offer in offers])
        self.answers.setVisible(bool(offers) and not rivals)
        self.rivals.show_offers(offers if rivals else (), lambda offer: self._answer(offer.changes))
        self.rivals.setVisible(rivals)
        self.typed.setPlaceholderText(_TYPED.get(question.field, "") if question else "")
        self.typed.setVisible(bool(self.typed.placeholderText()))

    def _on_typed(self) -> None:
        text, problem = tidy(self.typed.text()), self.part and self.part.problem
        if not problem or not text:
            return
        if problem.field == "own" or re.fullmatch(r"[1-9][0-9]{3}", text):
            self.typed.clear()
            self._answer({problem.field: text if problem.field == "own" else int(text)})
        else:
            self.typed.selectAll()

    def _answer(self, changes: Mapping[str, Any]) -> None:
        self._choose(changes)
        self.finished.emit()

    def _choose(self, changes: Mapping[str, Any]) -> None:
        if (part := self.part) is None:
            return
        parts = [part]
        if self.alike.isChecked() and part.table and not changes.keys() & _OWN:
            signature = part.table.signature
            parts = [one for one in self._planning.parts if one.table and one.table.signature == signature]
        self._planning.choose(parts, **changes)

    def _on_tick(self, item: QListWidgetItem) -> None:
        path = self._entries[self.files.row(item)][0]
        ticked = [one for at, one in enumerate(self._entries) if self.files.item(at).checkState() == _TICKED]
        if ticked:
            self._planning.choose_sheets(path, [sheet for other, sheet, _ in ticked if other == path])
        else:
            item.setCheckState(_TICKED)


def _entries(parts: Sequence[Part]) -> list[tuple[Path, str, Part | None]]:
    read = {(part.source.path, part.sheet): part for part in parts}
    every = {(part.source.path, sheet): None for part in parts for sheet in part.sheets or [part.sheet]}
    return [(path, sheet, read.get((path, sheet))) for path, sheet in every]


def _state(part: Part | None) -> str:
    if part is None:
        return "Not read"
    if part.problem:
        return "⚠ Needs an answer" if isinstance(part.problem, Question) else "⚠ Cannot be read"
    return f"{len(part.matches):,} to add" + (
        f", {len(part.held_back):,} held back" if part.held_back else ""
    )


def _match_line(match: NewMatch) -> tuple[Cell, ...]:
    return (
        match.row,
        " ".join(filter(None, (show_date(match.date), match.particulars.time))),
        match.event,
        match.round,
        row_in_words(match),
    )
