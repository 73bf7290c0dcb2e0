"""Opening every page, tab and dialog, and finding what is cut off in them."""

from pkgutil import resolve_name

from PySide6.QtCore import QPoint, QRect
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractScrollArea,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QLabel,
    QLineEdit,
    QTabBar,
    QTabWidget,
    QWidget,
)

from skilldesk.analysis.records.changing_sport import Difference, SportChange
from skilldesk.domain.details import Detail
from skilldesk.gui.pages import PAGES
from skilldesk.gui.widgets.browsing import Title
from skilldesk.sports import sport_of
from tests.gui.driver import settle

_COMMANDS = (
    "enter.page:new_event",
    "tournament.page:new_tournament",
    "enter.sport_dialog:edit_sports",
    "details:show_details",
    "reports.commands:report",
    "reports.site:publish_site",
    "transfer.commands:import_pasted",
    "transfer.past:show_imports",
    "transfer.export:export_matches",
    "safety.check:check_archive",
    "safety.restore:restore_backup",
    "help:show_help",
    "help:show_about",
)
_CHANGES = ("Withdrawal", "LateEntry", "RequestedBye", "Swap", "Replan")
_CONTROLS = (QAbstractButton, QAbstractScrollArea, QAbstractSpinBox, QComboBox, QLabel, QLineEdit, QTabBar)


def pages(window):
    """Show each page and each of its tabs in turn, and yield its name."""
    for entry in PAGES:
        page = window.show_page(entry.title)
        settle(window)
        yield from tabs(window, page, entry.title)


def tabs(window, holder, name):
    yield name
    for one in holder.findChildren(QTabWidget):
        first = one.currentIndex()
        for at in range(one.count()):
            if at != first and one.isVisible() and one.isTabVisible(at):
                one.setCurrentIndex(at)
                settle(window)
                yield f"{name}, {one.tabText(at).replace('&', '')}"


def dialogs(window, event):
    """Open each dialog in turn, and yield it. Those about an event are about this one."""
    QApplication.clipboard().setText("Date\tWinner\tLoser\n2024-05-01\tAnn Lee\tBob Ray\nsoon\tAnn Lea\t\n")
    for target in _COMMANDS:
        before = set(QApplication.topLevelWidgets())
        window.perform(target)
        settle(window)
        (dialog,) = (one for one in QApplication.topLevelWidgets() if one not in before and one.isVisible())
        yield dialog
        dialog.reject()
    for target, arguments in _arguments(window, event).items():
        dialog = resolve_name(f"skilldesk.gui.{target}")(*arguments)
        dialog.open()
        if target != "dialogs:ProgressDialog":  # It closes when its work is done.
            settle(window)
        yield dialog
        dialog.reject()
        settle(window)


def _arguments(window, event):
    workspace, archive = window.workspace, window.workspace.archive
    enter = window.show_page("Enter")
    enter.choose_event(event)
    settle(window)
    usual, ids = (window, workspace), archive.find_matches()
    match, player = archive.latest_matches(event.id, 1)[0], archive.players()[0]
    tournament = archive.tournament(event.id)
    differences = (Difference(1, "Ann Lee v Bob Ray", "10-7", "Ann Lee won", "Bob Ray won"),) * 50
    arguments = {
        "compare.chooser:PeriodDialog": (window, [], print),
        "details:DetailDialog": (*usual, Detail("Surface")),
        "dialogs:ProgressDialog": (window, workspace.jobs, "Working", lambda _tick: None, id, id),
        "enter.block:BlockDialog": (workspace, enter.setting(), enter.editor.names(), "Ann beat Bob\nwhat?"),
        "enter.dialog:MatchDialog": (workspace, match),
        "enter.event_dialog:EventDialog": (*usual, event),
        "enter.sport_dialog:ChangeDialog": (window, SportChange("Golf", differences)),
        "events.adjust:AdjustDialog": (*usual, event),
        "events.merit:MeritDialog": (*usual, event.series),
        "events.rounds:NameDialog": (window, "Rename series", event.name, print),
        "events.stage_rules:StageRulesDialog": (*usual, tournament),
        "events.stages:PlacesDialog": (*usual, tournament),
        "events.stages:StagesDialog": (*usual, tournament),
        "matches.dialogs:ChangeDialog": (*usual, ids),
        "players.dialog:PlayerDialog": (*usual, player),
        "players.identity:DuplicatesDialog": usual,
        "players.identity:MergeDialog": (*usual, player),
        "players.identity:SplitDialog": (*usual, player),
        "ratings.weights:WeightsDialog": usual,
        "safety.errors:ErrorDialog": (ValueError("A long cause. " * 40),),
        "widgets.details:SetDetailDialog": (*usual, "matches", ids),
        "widgets.plot_saving:SavePlotDialog": (window, "Ratings", print),
        "widgets.rules_form:RulesDialog": (window, sport_of(event), event.rules),
    }
    if enter.running:
        progress = enter.running.standing.progress
        arguments |= {f"tournament.changes:{one}": (workspace, progress, print) for one in _CHANGES}
    return arguments


def clipped(top):
    """Describe each control that sticks out of what holds it, or is too small for its text."""
    found = []
    for one in top.findChildren(QWidget):
        if isinstance(one, _CONTROLS) and one.isVisible() and one.window() is top and not _is_part(one):
            fault = "sticks out" if _sticks_out(one) else "is cut short" if _is_short(one) else ""
            if fault:
                text = one.text() if hasattr(one, "text") else one.accessibleName()
                found.append(f"{type(one).__name__} “{text[:60]}” {fault}")
    return found


def _is_part(widget):
    """Whether Qt places it itself, as a heading, a cell's editor or a clear button."""
    return isinstance(widget.parent(), (QAbstractItemView, QAbstractSpinBox, QComboBox, QLineEdit, QTabBar))


def _sticks_out(widget):
    holder = widget
    while not holder.isWindow():
        holder = holder.parentWidget()
        if isinstance(area := holder.parentWidget(), QAbstractScrollArea) and holder is area.viewport():
            return False
        if not holder.rect().contains(QRect(widget.mapTo(holder, QPoint()), widget.size())):
            return True
    return False


def _is_short(widget):
    wanted = widget.sizeHint()
    if isinstance(widget, Title):  # It fits its text to its width.
        return widget.width() < 150
    if isinstance(widget, QLabel):
        if widget.wordWrap():
            return bool(widget.text()) and widget.heightForWidth(widget.width()) > widget.height()
        return bool(widget.text()) and wanted.boundedTo(widget.size()) != wanted
    if isinstance(widget, QAbstractScrollArea):
        return widget.viewport().height() < widget.fontMetrics().height()
    if isinstance(widget, (QAbstractButton, QTabBar)):
        return wanted.width() > widget.width() or widget.minimumSizeHint().height() > widget.height()
    return widget.minimumSizeHint().height() > widget.height()
