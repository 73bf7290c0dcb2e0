"""Labels that keep users' text as text, and short ways to lay widgets out."""

import html
from collections.abc import Callable
from typing import TypeVar

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QBoxLayout,
    QComboBox,
    QHBoxLayout,
    QLabel,
    QLayout,
    QListView,
    QPushButton,
    QStackedWidget,
    QTabWidget,
    QVBoxLayout,
    QWidget,
)

from skilldesk.gui import theme
from skilldesk.gui.keys import native

Box = TypeVar("Box", bound=QBoxLayout)
Widget = TypeVar("Widget", bound=QWidget)
Offer = tuple[str, Callable[[], object]]
"""A button's text, and what it does."""


def named(widget: Widget, name: str) -> Widget:
    """Give the widget the name that a screen reader speaks."""
    widget.setAccessibleName(name)
    return widget


def label(text: str = "", role: str = "", *, wrap: bool = True) -> QLabel:
    made = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    theme.set_role(made, role)
    return made


def caption(text: str, field: QWidget) -> QLabel:
    """A field's label. Alt and the letter after `&` go to the field."""
    made = label(text, "muted", wrap=False)
    made.setBuddy(field)
    return made


def tooltip(text: str) -> str:
    """Qt reads a tooltip as HTML whenever it looks like it, so escape it always."""
    return f"<p style='white-space: pre-wrap'>{html.escape(text)}</p>" if text else ""


def button(text: str, pressed: Callable[[], object], tip: str = "") -> QPushButton:
    made = QPushButton(text)
    made.setToolTip(native(tip))
    made.clicked.connect(lambda: pressed())
    return made


def make_main(main: QPushButton) -> QPushButton:
    """The one button of a form that stands out. In a dialog, Enter presses it."""
    main.setDefault(True)
    theme.set_role(main, "main")
    return main


class Tabs(QTabWidget):
    """Underlined, as in the site's menu."""

    def __init__(self, name: str) -> None:
        super().__init__(documentMode=True)
        self.setAccessibleName(name)
        self.tabBar().setDrawBase(False)
        self.tabBar().setExpanding(False)
        theme.set_role(self.tabBar(), "tabs")


def choice_box(name: str, characters: int = 12) -> QComboBox:
    """A drop-down list that costs the same with thousands of choices."""
    box = named(QComboBox(minimumContentsLength=characters, maxVisibleItems=20), name)
    box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    theme.set_role(box, "list")
    box.setView(QListView(uniformItemSizes=True))
    return box


def row(*parts: QWidget | QLayout | None) -> QHBoxLayout:
    """None is stretch."""
    return _filled(QHBoxLayout(), parts)


def column(*parts: QWidget | QLayout | None) -> QVBoxLayout:
    return _filled(QVBoxLayout(), parts)


def _filled(layout: Box, parts: tuple[QWidget | QLayout | None, ...]) -> Box:
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setSpacing(theme.SPACING)
    for part in parts:
        if part is None:
            layout.addStretch(1)
        elif isinstance(part, QLayout):
            layout.addLayout(part)
        else:
            layout.addWidget(part)
    return layout


def panel(layout: QLayout) -> QWidget:
    widget = QWidget()
    widget.setLayout(layout)
    return widget


class ContentOrMessage(QStackedWidget):
    """Shows its content or, when there is nothing to show, a message that says what to do next."""

    def __init__(self, content: QWidget) -> None:
        super().__init__()
        self.content = content
        self.message = label(role="muted")
        self.message.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.message.setMargin(theme.MARGIN)
        self.buttons: dict[str, QPushButton] = {}
        self._offered = row(None, None)
        self._empty = panel(column(None, self.message, self._offered, None))
        self.addWidget(self._empty)
        self.addWidget(content)

    def show_message(self, text: str, *offers: Offer) -> None:
        """Each offer gets a button, of which the first stands out."""
        self.message.setText(text)
        for old in self.buttons.values():
            old.hide()
            old.deleteLater()
        self.buttons = {title: button(title, pressed) for title, pressed in offers}
        for at, made in enumerate(self.buttons.values(), 1):
            theme.set_role(made, "main" * (at == 1))
            self._offered.insertWidget(self._offered.count() - 1, made)
        self.setCurrentWidget(self._empty)

    def show_content(self) -> None:
        self.message.clear()
        self.setCurrentWidget(self.content)
