"""Parts that the Matches, Players and Events pages share."""

from collections.abc import Callable
from typing import cast

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QAction, QKeySequence, QPainter, QPaintEvent, QShortcut
from PySide6.QtWidgets import (
    QLabel,
    QLayout,
    QLineEdit,
    QPushButton,
    QSizePolicy,
    QSplitter,
    QTableView,
    QWidget,
)

from skilldesk.domain.errors import CancelledError, SkillDeskError
from skilldesk.domain.records import Selection
from skilldesk.gui import theme
from skilldesk.gui.basics import Offer, Tabs, button, column, named, panel, tooltip
from skilldesk.gui.keys import bindings
from skilldesk.gui.page import Page
from skilldesk.gui.shell import Shell
from skilldesk.gui.workspace import Workspace

_WITHIN = Qt.ShortcutContext.WidgetWithChildrenShortcut
_SMALLEST_TITLE = 15


def command(owner: QWidget, text: str, keys: str, run: Callable[[], object], tip: str) -> QPushButton:
    """A button that is also in the owner's context menu, with keys for when the owner has the focus."""
    action = QAction(text, owner, shortcutContext=_WITHIN)
    action.setShortcuts(bindings(keys))
    action.setAutoRepeat(keys.startswith("Alt+"))
    owner.addAction(action)
    shown = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
    made = button(text, run, f"{tip} ({shown})" if shown else tip)
    made.setAutoDefault(False)
    action.triggered.connect(made.click)
    return made


def search_box(page: QWidget, hint: str, results: Callable[[], object]) -> QLineEdit:
    """Ctrl+F comes here, Escape clears it, and Down goes on to the `results`."""
    box = named(QLineEdit(placeholderText=hint, clearButtonEnabled=True), hint)
    find = QShortcut(QKeySequence.StandardKey.Find, page)
    find.activated.connect(box.setFocus)
    find.activated.connect(box.selectAll)
    QShortcut(QKeySequence("Down"), box, context=_WITHIN).activated.connect(results)
    if isinstance(page, Page):
        QShortcut(QKeySequence("F5"), page).activated.connect(lambda: _start_again(page))
        QShortcut(QKeySequence("Escape"), box, context=_WITHIN).activated.connect(box.clear)
        box.returnPressed.connect(results)
    return box


def _start_again(page: Page) -> None:
    for one in (page, *page.findChildren(Page)):
        one.invalidate()


def nothing_found(workspace: Workspace, things: str, search: str) -> str:
    """Why a list is empty, if the search or the filter may be the cause."""
    filtered = workspace.selection != Selection()
    if search.strip():
        return f"No {things} found for “{search.strip()}”{' within the filter above' * filtered}."
    return f"The filter above leaves no {things}. Clear it to see them all." * filtered


def ways_to_start(workspace: Workspace) -> tuple[Offer, ...]:
    """The buttons of a page that is empty for want of results, or because of the filter."""
    if workspace.selection != Selection():
        return (("Clear the filter", lambda: workspace.select(Selection())),)
    shell = cast(Shell, workspace.window)
    return (
        ("Enter results", lambda: workspace.show_page("Enter")),
        ("Import a file…", lambda: shell.perform("transfer.commands:import_files")),
    )


def refusal(error: SkillDeskError) -> str:
    """What stands in place of a list that could not be made."""
    return f"{'Cancelled.' if isinstance(error, CancelledError) else error} Press F5 to try again."


class Title(QLabel):
    """A name of any length takes the room that there is: in smaller type, and then without its middle."""

    def __init__(self, text: str = "", role: str = "title") -> None:
        super().__init__(text, textFormat=Qt.TextFormat.PlainText)
        theme.set_role(self, role)
        policy = QSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        policy.setHorizontalStretch(1)
        self.setSizePolicy(policy)

    def paintEvent(self, event: QPaintEvent) -> None:
        font, wanted = self.font(), self.fontMetrics().horizontalAdvance(self.text())
        if wanted > self.width():
            font.setPixelSize(max(int(0.97 * font.pixelSize() * self.width() / wanted), _SMALLEST_TITLE))
        with QPainter(self) as painter:
            painter.setFont(font)
            shown = painter.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideMiddle, self.width())
            painter.drawText(self.rect(), Qt.AlignmentFlag.AlignVCenter, shown)
        self.setToolTip(tooltip(self.text()) if shown != self.text() else "")


class DetailTabs(Tabs):
    """Alt and a tab's letter go straight to its table."""

    def __init__(self) -> None:
        super().__init__("Details")
        self.tabBar().installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Shortcut:
            watched.event(event)
            if table := self.currentWidget().findChild(QTableView):
                table.setFocus()
            else:
                self.currentWidget().setFocus()
            return True
        return super().eventFilter(watched, event)


def tab(*parts: QWidget) -> QWidget:
    layout = column(*parts)
    layout.setContentsMargins(0, theme.SPACING, 0, 0)
    return panel(layout)


def side_by_side(left: QWidget, right: QWidget) -> QLayout:
    both = QSplitter(handleWidth=theme.MARGIN, childrenCollapsible=False)
    both.addWidget(left)
    both.addWidget(right)
    both.setSizes([3000, 7000])
    return column(both)
