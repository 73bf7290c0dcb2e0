"""An open archive's sidebar, filter bar and pages."""

from collections.abc import Mapping
from functools import cached_property
from pkgutil import resolve_name
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QSize, Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QFrame, QListWidget, QSizePolicy, QStackedWidget, QToolButton, QWidget

from skilldesk.gui import theme
from skilldesk.gui.basics import column, named, row, tooltip
from skilldesk.gui.page import Page
from skilldesk.gui.pages import PAGES, PageEntry
from skilldesk.gui.workspace import Workspace

if TYPE_CHECKING:
    from skilldesk.gui.filter_bar import FilterBar

_TITLES = [entry.title for entry in PAGES]
_ICON_SIZE = QSize(18, 18)


class Desk(QWidget):
    def __init__(self, workspace: Workspace, tools: Mapping[str, QAction]) -> None:
        """`tools` get a button each, by its text. Icons are named for these and for the pages."""
        super().__init__()
        self.workspace = workspace
        self.pages: dict[str, Page] = {}
        self.sidebar = named(QListWidget(), "Pages")
        self.sidebar.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.sidebar.addItems(_TITLES)
        theme.set_role(self.sidebar, "sidebar")
        self.sidebar.setIconSize(_ICON_SIZE)
        self.tools = {text: _Tool(text, action) for text, action in tools.items()}
        rail = QFrame()
        theme.set_role(rail, "rail")
        rail.setLayout(buttons := column(self.sidebar, *self.tools.values()))
        buttons.setSpacing(2)
        buttons.setContentsMargins(0, 0, 0, 8)
        rail.setFixedWidth(124)
        self._show_icons()
        self._stack = QStackedWidget()
        self._body = body = column()
        body.addWidget(self._stack, 1)
        body.setContentsMargins(theme.MARGIN, 12, theme.MARGIN, 4)
        layout = row(rail, body)
        layout.setSpacing(0)
        self.setLayout(layout)
        self.sidebar.currentTextChanged.connect(self._turn_to)
        self.sidebar.itemClicked.connect(lambda item: self.show_page(item.text()))
        workspace.page_requested.connect(self.show_page)

    @property
    def entry(self) -> PageEntry:
        return PAGES[self.sidebar.currentRow()]

    @cached_property
    def filter_bar(self) -> "FilterBar":
        """Made when first needed, since the page that opens first has no filter."""
        from skilldesk.gui.filter_bar import FilterBar

        self._body.insertWidget(0, bar := FilterBar(self.workspace))
        return bar

    def show_page(self, title: str, subject: object = None) -> Page:
        self.sidebar.setCurrentRow(_TITLES.index(title))
        page = self.pages[title]
        page.setFocus()
        if subject is not None:
            page.reveal(subject)
        return page

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange:
            self._show_icons()

    def _show_icons(self) -> None:
        for at, title in enumerate(_TITLES):
            self.sidebar.item(at).setIcon(theme.icon(title.lower()))
        for text, tool in self.tools.items():
            tool.setIcon(theme.icon(text.lower()))

    def _turn_to(self, title: str) -> None:
        self.workspace.jobs.give_way()
        page_class = resolve_name(self.entry.target)
        # Before the page is made, so that Tab reaches the filter first.
        if page_class.uses_filter or "filter_bar" in vars(self):
            self.filter_bar.setVisible(page_class.uses_filter)
            self.filter_bar.setEnabled(page_class.uses_filter)
        if title not in self.pages:
            self.pages[title] = page_class(self.workspace)
            self._stack.addWidget(self.pages[title])
        self._stack.setCurrentWidget(self.pages[title])


class _Tool(QToolButton):
    """It keeps its short text, while the menu's names the step to undo."""

    def __init__(self, text: str, action: QAction) -> None:
        super().__init__(toolButtonStyle=Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self._action = action
        self.setText(f" {text}")
        self.setIconSize(_ICON_SIZE)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # Each has its keys, and a click must not end the typing.
        theme.set_role(self, "tool")
        self.clicked.connect(action.trigger)
        action.changed.connect(self._follow)
        self._follow()

    def _follow(self) -> None:
        keys = self._action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
        self.setEnabled(self._action.isEnabled())
        self.setToolTip(tooltip(f"{self._action.iconText()} ({keys})"))
