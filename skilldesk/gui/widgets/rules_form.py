"""Choosing a rule book, and the form that amends its points and tie-breaks."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QFormLayout,
    QGridLayout,
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QPushButton,
    QWidget,
)

from skilldesk.domain.errors import InputError
from skilldesk.domain.results import Rules
from skilldesk.gui.basics import button, choice_box, column, label, named, row
from skilldesk.gui.keys import while_focused
from skilldesk.gui.widgets.forms import FormDialog, line
from skilldesk.sports import Sport
from skilldesk.sports.presets import CASUAL, PRESETS, amended, has_own_points, presets_of
from skilldesk.sports.rules import (
    SETTINGS,
    changed,
    checked_rules,
    read_setting,
    settings_of,
    shown_setting,
    unset_in_words,
    with_only_preset,
)
from skilldesk.sports.summary import rules_in_words
from skilldesk.sports.tie_breaks import in_words, offered

_RULE = Qt.ItemDataRole.UserRole


def edit_rules(
    parent: QWidget,
    sport: Sport,
    rules: Rules,
    saved: Callable[[Rules], object],
    inherited: Rules | None = None,
) -> "RulesDialog":
    """Open the form. For a stage, `inherited` is its event's rules."""
    dialog = RulesDialog(parent, sport, rules, inherited)
    dialog.start(lambda: saved(dialog.rules))
    return dialog


def _plain_button(text: str, pressed: Callable[[], object], tip: str = "") -> QPushButton:
    """One that leaves Enter to save the dialog."""
    made = button(text, pressed, tip)
    made.setAutoDefault(False)
    return made


def _offer_presets(box: QComboBox, sport: Sport, rules: Rules, inherited: Rules | None) -> None:
    """The usual one is stored as no preset, unless points that amend it made it necessary to name it."""
    labels: dict[str | None, str] = {one.name: one.label for one in presets_of(sport.family)}
    usual = presets_of(sport.family)[0].name
    if inherited is not None:
        labels = {None: "As the event", **labels}
    elif rules.preset is None and has_own_points(rules):
        labels = {None: "Points of its own", **labels}
    elif rules.preset != usual:
        labels = {None: labels.pop(usual), **labels}
    if rules.preset:
        labels[rules.preset] = PRESETS[rules.preset].label
    box.clear()
    for name, words in labels.items():
        box.addItem(words, name)
    box.setCurrentIndex(max(box.findData(rules.preset), 0))


class RulesChoice(QWidget):
    """A row of a form: the rule book, a button to amend it, and what it comes to in words."""

    def __init__(self, sport: Sport, rules: Rules, inherited: Rules | None = None) -> None:
        super().__init__()
        self._inherited = inherited
        self.presets, self.summary = choice_box("Rule book", 30), label(role="muted")
        self.change = _plain_button("&Change…", self._amend, "Set the points and tie-breaks one by one")
        top = row(self.presets, self.change)
        top.setStretch(0, 1)
        self.setLayout(column(top, self.summary))
        self.setFocusProxy(self.presets)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)  # Else its label's Alt key does nothing.
        self.presets.activated.connect(self._choose)
        self.sport, self.rules = sport, rules
        self.show_rules(rules)

    def set_sport(self, sport: Sport) -> None:
        """Another sport's rule book does not carry over."""
        if sport.family != self.sport.family and self.rules.preset not in [
            one.name for one in presets_of(sport.family)
        ]:
            self.rules = with_only_preset(self.rules, None) if self.rules.preset else self.rules
        self.sport = sport
        self.show_rules(self.rules)

    def show_rules(self, rules: Rules) -> None:
        self.rules = rules
        _offer_presets(self.presets, self.sport, rules, self._inherited)
        words = rules_in_words(self.sport, own := amended(self._inherited or Rules(), rules))
        if self.sport.family in CASUAL and own.preset is None and not has_own_points(own):
            words += " On a club night, with no rounds or fixtures, only wins score."
        self.summary.setText(words)

    def _choose(self) -> None:
        if self.presets.currentData() != self.rules.preset:
            self.show_rules(with_only_preset(self.rules, self.presets.currentData()))

    def _amend(self) -> None:
        edit_rules(self.window(), self.sport, self.rules, self.show_rules, self._inherited)


class TieBreakList(QWidget):
    def __init__(self, sport: Sport, edited: Callable[[], object]) -> None:
        super().__init__()
        self._sport, self._edited = sport, edited
        self.list, self.choices = named(QListWidget(), "Tie-breaks"), choice_box("Tie-break to add", 20)
        for rule in offered(sport):
            self.choices.addItem(self._words(rule), rule)
        moves = (
            ("Alt+Up", "&Up", lambda: self._move(-1)),
            ("Alt+Down", "Dow&n", lambda: self._move(1)),
            ("Del", "Re&move", self._remove),
        )
        buttons = [_plain_button(text, action, keys) for keys, text, action in moves]
        for keys, _, action in moves:
            while_focused(self.list, keys, action)
        adding = row(self.choices, _plain_button("&Add", self._add))
        adding.setStretch(0, 1)
        self.setLayout(column(row(self.list, column(*buttons, None)), adding))
        self.setFocusProxy(self.list)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)

    @property
    def order(self) -> tuple[str, ...]:
        return tuple(self.list.item(at).data(_RULE) for at in range(self.list.count()))

    def show_order(self, order: tuple[str, ...], current: int = 0) -> None:
        self.list.clear()
        for number, rule in enumerate(order, 1):
            item = QListWidgetItem(f"{number}. {self._words(rule)}", self.list)
            item.setData(_RULE, rule)
        self.list.setCurrentRow(min(current, len(order) - 1))
        self._edited()

    def _words(self, rule: str) -> str:
        words = in_words(rule, self._sport)
        return words[0].upper() + words[1:]

    def _add(self) -> None:
        order = tuple(dict.fromkeys((*self.order, self.choices.currentData())))
        self.show_order(order, order.index(self.choices.currentData()))

    def _remove(self) -> None:
        at = max(self.list.currentRow(), 0)
        self.show_order(self.order[:at] + self.order[at + 1 :], at)

    def _move(self, by: int) -> None:
        order, at = list(self.order), self.list.currentRow()
        if at >= 0 and 0 <= at + by < len(order):
            order.insert(at + by, order.pop(at))
            self.show_order(tuple(order), at + by)


class RulesDialog(FormDialog):
    """A field left blank follows the rule book, whose figure shows in grey."""

    manual = "guide/events"

    def __init__(self, parent: QWidget, sport: Sport, rules: Rules, inherited: Rules | None = None) -> None:
        super().__init__(parent, "Points and tie-breaks", "OK")
        self.setMinimumWidth(900)
        self._sport, self._inherited, self.rules = sport, inherited, rules
        self.presets, self.summary = choice_box("Rule book", 30), label(role="muted")
        _offer_presets(self.presets, sport, rules, inherited)
        self.add("&Rule book", "preset", self.presets)
        full, usual = self._in_full(rules), settings_of(sport)
        names = [name for name in SETTINGS if name in usual or (name != "races_by" and getattr(full, name))]
        self.inputs = {name: self._input(name) for name in names}
        self.fields |= self.inputs
        self._lay_out()
        self._filled = False
        self._fill()
        self.presets.activated.connect(self._start_again)

    def _input(self, name: str) -> QWidget:
        setting = SETTINGS[name]
        if setting.kind == "order":
            return TieBreakList(self._sport, self._summarise)
        if setting.kind == "switch":
            switch = QCheckBox(setting.label)
            switch.toggled.connect(self._summarise)
            return switch
        if setting.kind == "choice":
            box = choice_box(setting.label, 28)
            for key, words in setting.choices.items():
                box.addItem(words, key)
            box.currentIndexChanged.connect(self._summarise)
            return box
        field = named(line(), setting.label)
        field.textChanged.connect(self._summarise)
        return field

    def _lay_out(self) -> None:
        points, order = QFormLayout(), QFormLayout()
        both = QGridLayout()
        for at, (title, form) in enumerate((("Points", points), ("Order", order))):
            both.addWidget(label(title, "heading"), 0, at)
            both.addLayout(form, 1, at)
            both.setColumnStretch(at, 2 + at)
            form.setVerticalSpacing(3)
            form.setHorizontalSpacing(10)
        both.setHorizontalSpacing(24)
        self.form.addRow(both)
        for name, widget in self.inputs.items():
            setting = SETTINGS[name]
            form = order if list(SETTINGS).index(name) >= list(SETTINGS).index("best_results") else points
            if setting.kind == "switch":
                form.addRow(widget)
            else:
                form.addRow(
                    "&" * (name in ("win_points", "tie_breaks", "place_points")) + setting.label, widget
                )
        self.form.addRow(self.summary)

    def _in_full(self, rules: Rules) -> Rules:
        return self._sport.rules(amended(self._inherited or Rules(), rules))

    def _book(self) -> Rules:
        """What blank fields come to."""
        own = self.rules
        points = Rules(own.win_points, own.draw_points, own.loss_points)
        plain = own.preset is None and self._inherited is None
        return self._in_full(points if plain else Rules(preset=own.preset))

    def _fill(self) -> None:
        self._filled, book, full = False, self._book(), self._in_full(self.rules)
        for name, widget in self.inputs.items():
            value = getattr(full, name)
            if isinstance(widget, QLineEdit):
                widget.setText(shown_setting(getattr(self.rules, name)))
                widget.setPlaceholderText(shown_setting(getattr(book, name)) or unset_in_words(name, full))
            elif isinstance(widget, QCheckBox):
                widget.setChecked(bool(value))
            elif isinstance(widget, QComboBox):
                widget.setCurrentIndex(max(widget.findData(value), 0))
            elif isinstance(widget, TieBreakList):
                widget.show_order(value or ())
        self._filled = True
        self._summarise()

    def _start_again(self) -> None:
        if self.presets.currentData() != self.rules.preset:
            self.rules = with_only_preset(self.rules, self.presets.currentData())
            _offer_presets(self.presets, self._sport, self.rules, self._inherited)
            self._fill()

    def _typed(self) -> Rules:
        """Only what differs from the rule book is kept."""
        book = self._book()
        values: dict[str, Any] = {}
        for name, widget in self.inputs.items():
            usual = getattr(book, name)
            if isinstance(widget, QLineEdit):
                values[name] = read_setting(name, widget.text())
            elif isinstance(widget, QCheckBox):
                values[name] = None if widget.isChecked() == bool(usual) else widget.isChecked()
            elif isinstance(widget, QComboBox):
                same = widget.currentData() == (usual or widget.itemData(0))
                values[name] = None if same else widget.currentData()
            elif isinstance(widget, TieBreakList):
                values[name] = None if widget.order == usual else widget.order
        if self._inherited is not None:
            return checked_rules(replace(self.rules, **values))
        return changed(self._sport, self.rules, values)

    def _summarise(self) -> None:
        if self._filled:
            try:
                self.summary.setText(rules_in_words(self._sport, self._in_full(self._typed())))
                self.problem.clear()
            except InputError as error:
                self.problem.setText(str(error))

    def save(self) -> None:
        self.rules = self._typed()
        self.accept()
