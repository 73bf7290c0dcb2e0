"""The form that creates or edits an event."""

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QCheckBox, QWidget

from skilldesk.domain.dates import show_date
from skilldesk.domain.errors import InputError
from skilldesk.domain.progress import Tick
from skilldesk.domain.records import Event
from skilldesk.domain.words import counted, listed
from skilldesk.entry.squads import read_squads, squads_text
from skilldesk.gui import theme
from skilldesk.gui.basics import label, named, row
from skilldesk.gui.enter.sport_choice import SportChoice
from skilldesk.gui.enter.sport_dialog import change_after_preview
from skilldesk.gui.keys import native
from skilldesk.gui.widgets.details import DetailRows
from skilldesk.gui.widgets.forms import DATE_HINT, FormDialog, line, lines
from skilldesk.gui.widgets.rules_form import RulesChoice
from skilldesk.gui.workspace import Workspace
from skilldesk.sports import Sport
from skilldesk.sports.rules import read_number

_SQUADS_HINT = (
    "Only for a team event, such as\nEurope: Rory McIlroy, Justin Rose\nUnited States: Jordan Spieth"
)
_MOST_PREVIEWED = 200


def edit_event(
    parent: QWidget,
    workspace: Workspace,
    event: Event,
    saved: Callable[[Event], object] = lambda _event: None,
) -> "EventDialog":
    """Open the form on `event`, which is created if its id is 0."""
    dialog = EventDialog(parent, workspace, event)
    dialog.start(lambda: saved(dialog.edited))
    return dialog


class EventDialog(FormDialog):
    manual = "guide/events"

    def __init__(self, parent: QWidget, workspace: Workspace, event: Event) -> None:
        super().__init__(parent, "Edit event" if event.id else "New event")
        self._workspace, self._archive = workspace, workspace.archive
        self.edited = event
        rules = event.rules
        self.name = line(event.name, "Such as Club night, or Ryder Cup 2016")
        self.sports = SportChoice(workspace, event)
        self.sport = self.sports.box
        self.squads, self.preview = lines(self._stored_squads(), _SQUADS_HINT), label(role="muted")
        self.series = line(event.series, "Such as Ryder Cup", self._archive.series())
        self.season = named(line(event.season, "Such as 2018-19"), "Season")
        self.start_date = line(show_date(event.start), DATE_HINT)
        self.end_date = named(line(show_date(event.end)), "Last day")
        self.rules = RulesChoice(self.sports.sport, rules)
        self.holes, self.home, self.notes = line(str(rules.holes or ""), "18"), QCheckBox(), line(event.notes)
        self.details = DetailRows(self._archive, event.details)
        self._lay_out()
        self._show_customs()
        self.home.setChecked(bool(self._sport().rules(rules).home_ground))
        self.sport.currentIndexChanged.connect(self._show_customs)
        pause = QTimer(self, singleShot=True, interval=200)
        pause.timeout.connect(self._preview_squads)
        self.squads.textChanged.connect(pause.start)
        self._preview_squads()

    def _lay_out(self) -> None:
        self.add("&Name", "name", self.name)
        self.add("&Sport", "sport", self.sports)
        self.add("S&quads", "squads", self.squads)
        self.form.addRow("", self.preview)
        self.add("Se&ries", "series", self.series, row(self.series, label("Season"), self.season))
        self.add("&First day", "date", self.start_date, row(self.start_date, label("to"), self.end_date))
        self.add("&Points", "rules", self.rules)
        self.add("&Holes", "holes", self.holes)
        self.form.addRow("", self.home)
        self.add("&Details", "details", self.details)
        self.add("N&otes", "notes", self.notes)
        captions = self.fontMetrics().horizontalAdvance("First day") + 3 * theme.MARGIN
        self.setMinimumWidth(captions + self.sports.full_width)

    def _sport(self) -> Sport:
        return self.sports.sport

    def _show_customs(self) -> None:
        sport = self._sport()
        self.rules.set_sport(sport)
        self.form.setRowVisible(self.holes, sport.margin_unit == "holes")
        self.home.setText(f"The side typed first is {sport.home_label}")
        self.home.setChecked(sport.home_ground)

    def _stored_squads(self) -> str:
        squads = self._archive.squads(self.edited.id)
        players = self._archive.players(player for members in squads.values() for player in members)
        names = {player.id: player.label for player in players}
        return squads_text({team: [names[player] for player in members] for team, members in squads.items()})

    def _typed_squads(self) -> dict[str, list[str]]:
        return read_squads(self.squads.toPlainText(), self._archive.players_called)

    def _preview_squads(self) -> None:
        try:
            squads = self._typed_squads()
        except InputError as error:
            self.preview.setText(str(error))
            return
        names = [name for members in squads.values() for name in members]
        words = listed([f"{team} has {counted(len(members), 'player')}" for team, members in squads.items()])
        if new := [name for name in names[:_MOST_PREVIEWED] if not self._archive.players_called(name)]:
            words += f". New to the archive: {listed(new, 3)}"
        self.preview.setText(f"{words}. " + native("Ctrl+Enter saves.") if squads else "")

    def save(self) -> None:
        sport, home = self._sport(), self.home.isChecked()
        typed = self.holes.text().strip() if sport.margin_unit == "holes" else ""
        rules = replace(
            self.rules.rules,
            holes=int(read_number(typed, "holes")) if typed else None,
            home_ground=None if home == sport.home_ground else home,
        )
        event = replace(
            self.edited,
            name=self.name.text(),
            sport=sport.name,
            series=self.series.text(),
            season=self.season.text(),
            start=self.start_date.text(),
            end=self.end_date.text(),
            rules=replace(rules, scoring=self.sports.scoring),
            notes=self.notes.text(),
            details=self.details.details,
        )
        old, squads = self.edited, self._typed_squads()
        if not old.id or (old.sport, old.rules.scoring) == (event.sport, event.rules.scoring):
            self._saved(self._archive.save_event(event, squads))
            return

        def change(accept: bool, tick: Tick) -> Event:
            with self._archive.step(f"Change the sport of {old.name}"):
                scoring = event.rules.scoring or ""
                self._archive.change_sport(old.id, event.sport, scoring, accept=accept, tick=tick)
                return self._archive.save_event(event, squads)

        change_after_preview(self, self._workspace, change, self._saved)

    def _saved(self, event: Event) -> None:
        self.edited = event
        self.accept()
