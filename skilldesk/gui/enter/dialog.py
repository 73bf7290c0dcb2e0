"""Editing a stored match, in the same editor as it was entered."""

from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QDialog, QPushButton

from skilldesk.archive import entering
from skilldesk.domain.dates import parse_time
from skilldesk.domain.errors import InputError, SkillDeskError
from skilldesk.domain.records import Match
from skilldesk.domain.results import Status
from skilldesk.entry.drafts import Heading
from skilldesk.entry.review import Review
from skilldesk.entry.revising import Revision
from skilldesk.gui import theme
from skilldesk.gui.basics import button, caption, column, label, make_main, row
from skilldesk.gui.dialogs import offer_help
from skilldesk.gui.enter.editor import Context, DraftEditor
from skilldesk.gui.enter.fields import Field
from skilldesk.gui.enter.roster import Roster
from skilldesk.gui.enter.when import WhenFields
from skilldesk.gui.later import asking
from skilldesk.gui.widgets.browsing import Title
from skilldesk.gui.widgets.details import DetailRows
from skilldesk.gui.workspace import Workspace
from skilldesk.identity.index import NameIndex
from skilldesk.presentation.wording import match_words
from skilldesk.sports import sport_of


def edit_match(workspace: Workspace, match_id: int) -> None:
    """Open the dialog. Pages hear of the save through the change notice."""
    workspace.attempt(lambda: MatchDialog(workspace, workspace.archive.match(match_id)).open())


class MatchDialog(QDialog):
    def __init__(self, workspace: Workspace, match: Match) -> None:
        archive = workspace.archive
        event = archive.event(match.event_id)
        players = archive.players(player for side in match.sides for player in side.player_ids)
        super().__init__(workspace.window)
        self.setWindowTitle("Edit match")
        offer_help(self, "guide/entry")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setMinimumWidth(860)
        self._workspace, self._match = workspace, match
        self._revision = Revision(match, event, players)
        regulars = NameIndex(players)
        self.when = WhenFields()
        self.when.offer_rounds(archive.rounds(event.id))
        self.when.show_when(match.round or "", match.date)
        context = Context(
            lambda: self.when.setting(event),
            archive,
            lambda: regulars,
            self._needs_reading,
            editing=match.id,
        )
        self.time = Field("Time", "None")
        self.time.setText(match.time or "")
        self.time.setFixedWidth(self.fontMetrics().horizontalAdvance("10:30:00 pm"))
        self.editor = DraftEditor(Roster.of(workspace), context)
        self.notes = Field("Notes")
        self.notes.setText(match.notes)
        self.details = DetailRows(archive, match.details)
        self.rated = QCheckBox("Use for ratin&gs")
        self.rated.setChecked(not match.set_aside)
        self.counted = QCheckBox("Count in the s&tandings")
        self.counted.setChecked(match.counted)
        source = f"From {match.source_file}, row {match.source_row}" if match.source_file else ""
        buttons = button("Cancel", self.reject), button("&Save", self.editor.submit)
        layout = column(
            row(
                Title(event.name, "heading"),
                self.when,
                caption("T&ime", self.time),
                self.time,
            ),
            self.editor,
            row(caption("&Notes", self.notes), self.notes, self.rated, self.counted),
            row(caption("Detai&ls", self.details), self.details),
            None,
            row(label(source, "muted", wrap=False), None, *buttons),
        )
        layout.setContentsMargins(*[theme.MARGIN] * 4)
        self.setLayout(layout)
        for one in self.findChildren(QPushButton):
            one.setAutoDefault(False)
        make_main(buttons[1])
        self.editor.form.save.hide()
        self.editor.form.show_sport(sport_of(event), event.rules)
        self.editor.show_draft(self._revision.draft)
        needs_result = match.status is Status.PENDING and not self._waits
        (self.editor.form.result if needs_result else self.editor).setFocus()
        self.editor.submitted.connect(self._save)
        self.when.edited.connect(self.editor.reread)
        self.when.entered.connect(self.editor.submit)
        self.notes.entered.connect(self.editor.submit)
        self.time.entered.connect(self.editor.submit)
        self._opening_line = self.editor.line.text()
        if self._waits:
            self.editor.preview.setText(f"{match_words(match)}. Its players are not all known yet.")

    @property
    def _waits(self) -> bool:
        return not all(side.players for side in self._match.sides)

    def _needs_reading(self) -> bool:
        """A fixture that still waits for a player is no entry line, so its other fields are saved here."""
        if not self._waits or self.editor.line.text() != self._opening_line:
            return True
        archive = self._workspace.archive
        try:
            setting = self.when.setting(archive.event(self._match.event_id))
            with archive.step("Edit match"):
                archive.change_matches(
                    [self._match.id],
                    round=setting.round,
                    date=setting.date or "",
                    time=self.time.text(),
                    notes=self.notes.text(),
                    rated=self.rated.isChecked(),
                    counted=self.counted.isChecked(),
                )
                if details := {**dict.fromkeys(self._match.details, ""), **self.details.details}:
                    archive.set_details(details, matches=[self._match.id])
        except SkillDeskError as error:
            self.editor.refuse(error)
        else:
            self.accept()
        return False

    def _save(self, reading: Review | Heading) -> None:
        if isinstance(reading, Heading):
            self.editor.refuse(InputError("Change the round and the date in the fields above."))
            return
        entry = self._match.replaced_by(self._revision.entry(reading))
        result = replace(entry.result, rated=self.rated.isChecked(), counted=self.counted.isChecked())
        try:
            time, details = reading.draft.time or parse_time(self.time.text()), self.details.details
            particulars = replace(
                entry.particulars, time=time, details={**details, **dict(reading.draft.details)}
            )
            entry = replace(entry, result=result, notes=self.notes.text(), particulars=particulars)

            def write() -> None:
                with (archive := self._workspace.archive).step(f"Edit {reading.title}"):
                    archive.replace_match(self._match.id, entry)
                    entering.join_squads(archive, self._match.event_id, reading.joins)

            asking(write)
        except SkillDeskError as error:
            self.editor.refuse(error)
        else:
            self.accept()
