"""Shortcuts reach the window from its text fields, and F1 opens the manual where it should."""

import shutil

import pytest
from PySide6.QtCore import QEvent, QPoint, Qt, QTimer, QUrl
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QApplication, QLineEdit

from skilldesk.gui import manual
from skilldesk.gui.enter.event_dialog import EventDialog
from tests.gui.driver import focused, press, settle, type_text
from tests.gui.entering import front, said


@pytest.fixture
def club(window, archive):
    archive.add("Ann beat Bob 2-0", event="League", sport="football")
    window.show_archive(archive)
    settle(window)
    return archive


class LinuxField(QLineEdit):
    """Claims every key, since the offscreen platform lacks Linux's own Ctrl+E."""

    def event(self, event):
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.ShortcutOverride:
            event.accept()
            return True
        return super().event(event)


def test_a_field_does_not_swallow_a_menu_key(window, club):
    field = LinuxField(window)
    field.show()
    field.setFocus()
    press("Ctrl+E")
    assert isinstance(front(window), EventDialog)


@pytest.mark.parametrize("page", ["Ctrl+1", "Ctrl+2", "Ctrl+3", "Ctrl+4", "Ctrl+5", "Ctrl+6", "Ctrl+7"])
def test_undo_and_redo_work_on_arriving_at_a_page(window, club, page):
    press(page)
    settle(window)
    press("Ctrl+Z")
    settle(window)
    assert club.match_count() == 0
    press("Ctrl+Shift+Z")
    settle(window)
    assert club.match_count() == 1


def test_undo_takes_back_typing_before_it_touches_the_archive(window, club):
    page = window.show_page("Matches")
    type_text("ann")
    press("Ctrl+A", "Del", "Ctrl+Z")
    assert (page.search.text(), club.match_count()) == ("ann", 1)


def open_manual(window):
    press("F1")
    settle(window)
    shown = window.findChild(manual.Manual)
    shown.activateWindow()
    settle(window)
    return shown


@pytest.mark.parametrize(
    ("keys", "topic", "heading"),
    [
        ("Ctrl+1", "Entering results", "Entering results"),
        ("Ctrl+3", "Players", "Players"),
        ("Ctrl+5", "Seeing who is best", "Seeing who is best"),
        ("Ctrl+E", "Events and standings", "Events and standings"),
        ("Ctrl+K", "Keeping an archive safe", "Keeping an archive safe"),
    ],
)
def test_f1_opens_the_part_about_the_screen(window, club, keys, topic, heading):
    press(keys)
    front(window)
    shown = open_manual(window)
    assert shown.contents.currentItem().text() == topic
    assert shown.reader.cursorForPosition(QPoint(30, 18)).block().text() == heading


def test_the_list_of_topics_follows_a_link(window):
    shown = open_manual(window)
    shown.reader.anchorClicked.emit(QUrl("../reference/notations.md"))
    assert shown.contents.currentItem().text() == "Notations"
    assert shown.reader.toPlainText().startswith("Notations")


def test_searching_passes_over_a_missing_page(window, monkeypatch, tmp_path):
    folder = shutil.copytree(manual.FOLDER, tmp_path / "manual", ignore=shutil.ignore_patterns("export.md"))
    monkeypatch.setattr(manual, "FOLDER", folder)
    shown = open_manual(window)
    press("Ctrl+F")
    type_text("epanechnikov")
    press("Return")
    assert shown.reader.textCursor().selectedText() == "Epanechnikov"
    assert not shown.contents.findItems("Exporting", Qt.MatchFlag.MatchExactly)
    assert QApplication.activeModalWidget() is None


@pytest.mark.parametrize(
    ("keys", "stops"),
    [("Ctrl+2", ["Matches", "Pages", "Event"]), ("Ctrl+7", ["Side 2", "Players present", "Pages", "Event"])],
)
def test_tab_goes_round_the_whole_page(window, club, keys, stops):
    club.add("Ann/Cy beat Bob/Di 1-0", event="League", accept=True)
    press(keys)
    settle(window)
    first, reached = focused(), []
    press("Tab")
    while focused() is not first:
        reached.append(focused().accessibleName())
        assert len(reached) < 60, f"Tab never came back: {reached}"
        press("Tab")
    assert [name for name in reached if name in stops] == stops


def test_the_hidden_filter_never_takes_the_keyboard(window, club):
    press("Ctrl+L")
    assert focused().accessibleName() == "Entry line"


def test_shift_f10_opens_a_tables_menu(window, club):
    def read_menu():
        menu = QApplication.activePopupWidget()
        offered.extend(action.text() for action in menu.actions())
        menu.close()

    offered = []
    press("Ctrl+5")
    settle(window)
    press("Ctrl+F", "Down")
    assert focused().selected_ranges() == [range(1)]
    settle(window)
    QTimer.singleShot(0, read_menu)
    press("Shift+F10")
    assert "Sort by" in offered


def test_the_entry_line_does_not_echo_a_change_made_on_another_page(window, club):
    press("Ctrl+2")
    settle(window)
    press("Down", "Del")
    settle(window)
    assert club.match_count() == 0
    assert "Delete" not in said(window.show_page("Enter").editor)
