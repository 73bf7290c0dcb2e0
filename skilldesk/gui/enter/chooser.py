"""A question with a button for each answer. It never takes the keyboard, so no typing can answer it."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QFrame, QGridLayout, QPushButton, QSizePolicy

from skilldesk.gui import theme
from skilldesk.gui.basics import button, column, label, row, tooltip

_LONGEST_TITLE = 110
_SHORT_TITLE = 34
_STEPS = {Qt.Key.Key_Down.value: 1, Qt.Key.Key_Up.value: -1}


class Answer(NamedTuple):
    title: str
    give: Callable[[], object]


class Chooser(QFrame):
    declined = Signal()
    """The user would rather change what was typed."""

    def __init__(self) -> None:
        super().__init__()
        theme.set_role(self, "card")
        self.setAccessibleName("Question")
        self.question, self.hint = label(role="warning"), label(role="muted")
        self.buttons: list[QPushButton] = []
        self._answers: Sequence[Answer] = ()
        self._current: int | None = None
        self._grid = QGridLayout()
        self._grid.setSpacing(4)
        self.back = button("Go back", self.declined.emit, "Change what you typed. Esc")
        self.back.setAutoDefault(False)
        self.back.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        foot = row(self.hint, self.back)
        foot.setStretch(0, 1)
        layout = column(self.question, self._grid, foot)
        layout.setSpacing(5)
        layout.setContentsMargins(10, 7, 10, 7)
        self.setLayout(layout)
        self.hide()

    @property
    def titles(self) -> list[str]:
        return [answer.title for answer in self._answers]

    def ask(self, text: str, answers: Sequence[Answer], hint: str, *, default: bool = False) -> None:
        """Without a `default`, one Enter too many cannot answer."""
        self.withdraw()
        self._answers = answers
        self.question.setText(text)
        self.hint.setText(hint)
        across = 3 if all(len(title) <= _SHORT_TITLE for title in self.titles) else 1 + (len(answers) > 4)
        for index, answer in enumerate(answers):
            self.buttons.append(made := self._button(index, answer.title))
            self._grid.addWidget(made, *divmod(index, across))
        self._highlight(0 if default else None)
        self.show()

    def withdraw(self) -> None:
        for old in self.buttons:
            self._grid.removeWidget(old)
            old.hide()
            old.deleteLater()
        self.buttons, self._answers, self._current = [], (), None
        self.hide()

    def give_highlighted(self) -> bool:
        """Returns whether an answer was highlighted."""
        if self._current is None:
            return False
        self._give(self._current)
        return True

    def take_key(self, event: QKeyEvent) -> bool:
        """Returns whether the key was the question's: an arrow, or Alt with an answer's number."""
        number = event.key() - Qt.Key.Key_1.value
        if self._answers and (step := _STEPS.get(event.key())):
            start = min(-step, 0) if self._current is None else self._current
            self._highlight((start + step) % len(self._answers))
        elif event.modifiers() & Qt.KeyboardModifier.AltModifier and 0 <= number < len(self._answers):
            if event.modifiers() & Qt.KeyboardModifier.ControlModifier:
                return False  # AltGr, which types a character.
            self._give(number)
        else:
            return False
        return True

    def _button(self, index: int, title: str) -> QPushButton:
        shown = title if len(title) <= _LONGEST_TITLE else f"{title[:_LONGEST_TITLE]}…"
        made = QPushButton(f"{index + 1}   {shown.replace('&', '&&')}", autoDefault=False)
        made.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        made.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        made.setToolTip(tooltip(f"{title} (Alt+{index + 1})"))
        made.clicked.connect(partial(self._give, index))
        return made

    def _give(self, index: int, _checked: bool = False) -> None:
        self._answers[index].give()

    def _highlight(self, current: int | None) -> None:
        self._current = current
        for index, one in enumerate(self.buttons):
            theme.set_role(one, "highlighted answer" if index == current else "answer")
