"""The New tournament dialog: entrants, a system, and the draw that they would make."""

import random
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QCheckBox, QListWidget, QVBoxLayout, QWidget

from skilldesk.archive import entering
from skilldesk.domain.errors import InputError, SkillDeskError
from skilldesk.domain.messages import worded
from skilldesk.domain.progress import Tick
from skilldesk.domain.records import Event
from skilldesk.domain.words import listed
from skilldesk.gui import theme
from skilldesk.gui.basics import (
    ContentOrMessage,
    button,
    caption,
    choice_box,
    column,
    label,
    named,
    panel,
    row,
)
from skilldesk.gui.enter.sport_choice import SportChoice
from skilldesk.gui.keys import while_focused
from skilldesk.gui.tournament.entrants import Entrants
from skilldesk.gui.widgets.forms import FormDialog, count, line
from skilldesk.gui.widgets.tables import TableView
from skilldesk.gui.workspace import Workspace
from skilldesk.presentation.wording import partners
from skilldesk.tournaments.draws.plans import MOST_COURTS, Plan, System
from skilldesk.tournaments.draws.views import DrawSheet, fixture_table

_PAUSE_MS = 150
_NUMBERS = {
    "groups": "&Groups",
    "advance": "&Qualifiers a group",
    "rounds": "&Rounds",
    "meetings": "Times each two &meet",
    "side_size": "Players &a side",
    "courts": "&Courts or boards",
}


class NewTournament(FormDialog):
    manual = "guide/running"

    def __init__(self, workspace: Workspace, made: Callable[[Event], object]) -> None:
        super().__init__(workspace.window, "New tournament", "Make the draw")
        self._workspace, self._archive, self._made = workspace, workspace.archive, made
        self._lane, self._lot = workspace.lane(), random.randrange(1_000_000)
        self._last, self._model = self._archive.last_draw(), Event(0, "", "other")
        self.sheet: DrawSheet | None = None
        latest = entering.latest_event(self._archive)
        self.name = line("", "Such as Club championship")
        self.entrants, self.sports = Entrants(workspace), SportChoice(workspace, latest or self._model)
        self.sports.own.hide()
        self.sports.systems.setMinimumWidth(120)
        self.system = choice_box("System", 20)
        for system in System:
            self.system.addItem(system.label, system.value)
        self.numbers = {key: count(MOST_COURTS, "As usual") for key in _NUMBERS}
        self.numbers["courts"].setSpecialValueText("As many as needed")
        self.third_place, self.by_lot = (
            QCheckBox("T&hird-place match"),
            QCheckBox("Draw the &unseeded by lot"),
        )
        self.by_rating = QCheckBox("Seed &by rating")
        self.by_rating.setChecked(True)
        self.seeds = named(QListWidget(), "Seeds")
        self.summary, self.notes = label(role="heading"), label(role="warning")
        self.fixtures = TableView("The draw", sortable=False)
        self.fixtures.uncut = ("round", "group", "court")
        self.preview = ContentOrMessage(self.fixtures)
        self.same = button("Same as last &time", self._repeat, self._last.name if self._last else "")
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self._lay_out()
        self._connect()
        self._show_options()

    def _lay_out(self) -> None:
        self.add("&Name", "event", self.name)
        self.add("&Sport", "sport", self.sports)
        self.add("S&ystem", "system", self.system)
        for key, title in _NUMBERS.items():
            self.add(title, key, self.numbers[key])
        self.form.addRow(row(self.third_place, self.by_lot, None))
        self.fields |= {"entrants": self.entrants, "third_place": self.third_place}
        up, down = (
            button(text, partial(self._move_seed, step), f"Alt+{text}")
            for text, step in (("Up", -1), ("Down", 1))
        )
        for one in (up, down, self.same):
            one.setAutoDefault(False)
        whole = self.layout()
        assert isinstance(whole, QVBoxLayout)
        whole.removeItem(self.form)
        self.form.setParent(None)
        seeding = row(caption("See&ds", self.seeds), self.by_rating, None, up, down)
        plan = panel(column(self.same, self.form, seeding, self.seeds))
        plan.setFixedWidth(420)
        self.entrants.setFixedWidth(250)
        drawn = column(self.summary, self.preview, self.notes)
        drawn.setStretch(1, 1)
        parts = row(self.entrants, plan, drawn)
        parts.setSpacing(theme.MARGIN)
        whole.insertLayout(0, parts, 1)
        self.same.setVisible(self._last is not None)
        order = [self.name, self.sports.box, self.sports.systems, self.system, *self.numbers.values()]
        order += [self.third_place, self.by_lot, self.entrants.search, self.entrants.members]
        order += [
            self.entrants.in_pairs,
            self.entrants.text,
            self.by_rating,
            self.seeds,
            up,
            down,
            self.fixtures,
        ]
        for at in range(1, len(order)):
            QWidget.setTabOrder(order[at - 1], order[at])
        self.resize(1250, 600)

    def _connect(self) -> None:
        self._pause.timeout.connect(self._draw_preview)
        self.system.currentIndexChanged.connect(self._show_options)
        for signal in (
            *(self.name.textEdited, self.entrants.changed, self.sports.box.currentIndexChanged),
            *(one.toggled for one in (self.third_place, self.by_lot, self.by_rating)),
            *(one.valueChanged for one in self.numbers.values()),
        ):
            signal.connect(lambda *_value: self._pause.start())
        for keys, step in (("Alt+Up", -1), ("Alt+Down", 1)):
            while_focused(self.seeds, keys, partial(self._move_seed, step))

    @property
    def options(self) -> dict[str, Any]:
        system = System(self.system.currentData())
        given = {key: one.value() or None for key, one in self.numbers.items()}
        given["third_place"] = self.third_place.isChecked()
        given["lot"] = self._lot if self.by_lot.isChecked() else None
        return {
            **{key: value for key, value in given.items() if key in system.options},
            "system": system,
            "sport": self.sports.sport.name,
            "by_rating": self.by_rating.isChecked(),
        }

    def _show_options(self) -> None:
        system = System(self.system.currentData())
        for key, number in self.numbers.items():
            # A round robin's rounds follow from its meetings.
            applies = key in system.options and (key, system) != ("rounds", System.ROUND_ROBIN)
            self.form.setRowVisible(number, applies)
            number.setValue(number.value() * applies)
        self.third_place.setVisible("third_place" in system.options)
        self.by_lot.setVisible("lot" in system.options)
        self._draw_preview()

    def _draw_preview(self) -> None:
        self._pause.stop()
        self.problem.clear()
        name, names, options = self.name.text().strip() or "New tournament", self.entrants.names, self.options
        if len(names) < 2:
            self._lane.drop()
            self._show_nothing(
                f"Tick {'more' if names else 'the'} players, or paste their names, to see the draw."
            )
            return
        self._lane.run(
            "Making the draw",
            lambda tick: self._archive.preview_draw(name, names, tick=tick, **options),
            self._show_sheet,
            lambda error: self._show_nothing(worded(error), "error"),
        )

    def _show_nothing(self, why: str, role: str = "muted") -> None:
        self.sheet = None
        for part in (self.seeds, self.summary, self.notes):
            part.clear()
        theme.set_role(self.preview.message, role)
        self.preview.show_message(why)

    def _show_sheet(self, sheet: DrawSheet) -> None:
        self.sheet, current = sheet, self.seeds.currentRow()
        self.summary.setText(sheet.summary.removeprefix(f"{sheet.event}: "))
        new = [f"New to the archive: {listed(sheet.new_players, 5)}."] if sheet.new_players else []
        self.notes.setText(" ".join([*sheet.notes[:3], *new]))
        self.seeds.clear()
        self.seeds.addItems(
            [f"{one.seed}.  {one.name}{f'  ·  {one.group}' * bool(one.group)}" for one in sheet.entrants]
        )
        self.seeds.setCurrentRow(max(current, 0))
        self.fixtures.show_table(fixture_table(sheet.fixtures, sheet.court_word, "", ()))
        self.preview.show_content()
        for key in _NUMBERS.keys() - {"courts"}:
            usual = None if self.numbers[key].value() else getattr(sheet.plan, key)
            self.numbers[key].setSpecialValueText(f"As usual ({usual})" if usual else "As usual")

    def _move_seed(self, step: int) -> None:
        """The order on show becomes the order given. Quick presses build on one another."""
        at, by_hand = self.seeds.currentRow(), not (self.by_rating.isChecked() or self.by_lot.isChecked())
        if not self.sheet or not 0 <= at + step < self.seeds.count():
            return
        if by_hand:
            names = self.entrants.names
        elif self._lane.busy or self._pause.isActive():
            return
        else:
            names = [one.name for one in self.sheet.entrants]
        if len(names) != self.seeds.count():
            return
        names.insert(at + step, names.pop(at))
        self._lane.drop()
        self.by_rating.setChecked(False)
        self.by_lot.setChecked(False)
        self.entrants.show_names(names)
        self.seeds.insertItem(at + step, self.seeds.takeItem(at))
        self.seeds.setCurrentRow(at + step)

    def _repeat(self) -> None:
        assert self._last is not None
        self._model = last = self._last
        stored = next(one.plan for one in self._archive.stages(last.id) if one.is_drawn)
        plan = Plan.of(stored.get("asked", stored))
        sides = [one.player_ids for one in self._archive.entries(last.id) if one.player_ids]
        people = {one.id: one for one in self._archive.players(at for side in sides for at in side)}
        staying = [side for side in sides if all(people[at].membership != "left" for at in side)]
        self.entrants.show_names([partners(people[at].label for at in side) for side in staying])
        self.sports.box.setCurrentIndex(self.sports.box.findData(last.sport))
        self.sports.systems.setCurrentIndex(max(self.sports.systems.findData(last.rules.scoring), 0))
        self.system.setCurrentIndex(self.system.findData(plan.system.value))
        for key, number in self.numbers.items():
            number.setValue(getattr(plan, key) or 0)
        self.third_place.setChecked(plan.third_place)
        self.by_lot.setChecked(plan.lot is not None)
        self.by_rating.setChecked(True)
        self.name.setPlaceholderText(f"Last time: {last.name}")
        self.name.setFocus()
        self._show_options()

    def refuse(self, error: SkillDeskError) -> None:
        super().refuse(error)
        self.problem.setText(worded(error))

    def save(self) -> None:
        archive, name, names, options = self._archive, self.name.text(), self.entrants.names, self.options
        if not name.strip():
            raise InputError("Give the tournament a name.", field="event")
        if not names:
            raise InputError("Tick the players, or paste their names.", field="entrants")
        event = entering.new_event(archive, name, options["sport"])
        if self._model.sport == event.sport:
            event = replace(event, series=self._model.series, rules=self._model.rules)
        event = replace(event, rules=replace(event.rules, scoring=self.sports.scoring))

        def draw(tick: Tick) -> Event:
            with archive.step(f"Draw {name.strip()}"):
                if not archive.find_event(name):
                    archive.save_event(event)
                return archive.event(archive.draw(name, names, tick=tick, **options).event)

        def done(drawn: Event) -> None:
            self.accept()
            self._made(drawn)

        self._workspace.run_long("Making the draw", draw, done, self.refuse)

    def done(self, result: int) -> None:
        self._pause.stop()
        self._lane.drop()
        self.entrants.lane.drop()
        super().done(result)
