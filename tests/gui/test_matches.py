"""The Matches page, worked by keyboard."""

import threading
from dataclasses import replace

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

import skilldesk
from skilldesk.archive import browsing
from skilldesk.domain.records import Selection
from skilldesk.gui.dialogs import ProgressDialog
from skilldesk.gui.matches import dialogs
from tests.gui.driver import cells, click_header, press, settle, words
from tests.store.test_stages import final
from tests.support import contents, win


def test_empty_pages_say_what_to_do_next(archive, show, window, use):
    assert "Enter page" in show(archive, "Matches").body.message.text()
    use("Down", "Del", "F2", "Return", "Ctrl+3", "Down", "F2")
    assert "Enter page" in window.desk.pages["Players"].players.body.message.text()
    use("Ctrl+4")
    assert "New event…" in window.desk.pages["Events"].events.body.buttons
    assert QApplication.activeModalWidget() is None


def test_matches_are_searched_sorted_and_filtered(club, show, use, window):
    page = show(club, "Matches")
    assert page.table.ids.tolist() == [4, 3, 2, 1]
    use("'zoe")
    assert cells(page.table, "Side 1") == ["Ann Lee / Bob", "Zoë"]
    use("'x")
    assert "“zoex”" in page.body.message.text()
    use("Escape")
    click_header(page.table, "Side 1")
    settle(window)
    assert page.table.ids.tolist() == [1, 3, 4, 2]
    window.workspace.select(Selection(side_size=2))
    settle(window)
    assert (page.table.ids.tolist(), page.count.text()) == ([3], "1 match")


def test_a_rows_menu_leads_to_each_record_that_it_names(club, show, use, window):
    table = show(club, "Matches").table
    table.choose_id(3)
    table.link_menu.popup(table.pos())
    names = [one.text() for one in table.link_menu.actions()]
    assert names == ["Club night", "Ann Lee", "Bob", "Cy", "Zoë"]
    table.link_menu.setActiveAction(table.link_menu.actions()[2])
    QTest.keyClick(table.link_menu, Qt.Key.Key_Return)
    settle(window)
    page = window.desk.pages["Players"]
    assert (page.isVisible(), page.profile.player.name) == (True, "Bob")


def test_a_result_is_retyped_in_place_and_bad_text_stays(club, show, use, window):
    page = show(club, "Matches")
    use("Down", "Down", "F2", "'banana", "Return")
    assert (page.cell.text(), club.match(3).result) == ("banana", "4-10")
    assert "not a result" in page.problem.text()
    use("Home", "Del", "Ctrl+A", "'10-4", "Return")
    assert cells(page.table, "Outcome")[1] == "beat"
    assert (page.table.current_id, page.table.hasFocus(), page.problem.text()) == (3, True, "")
    assert window.menus.undo.text().startswith("&Undo: Edit Ann Lee")
    use("Ctrl+Z")
    assert cells(page.table, "Outcome")[1] == "lost to"
    use("F2", "'10-0", "Escape")
    assert (club.match(3).result, club.match_count()) == ("4-10", 4)


def test_an_impossible_score_needs_a_second_enter(archive, show, use):
    archive.add("Ann beat Bob 3&2", event="Cup", sport="golf")
    page = show(archive, "Matches")
    use("Down", "F2", "'5&2", "Return")
    assert "Enter again" in page.problem.text() and "--accept" not in page.problem.text()
    assert archive.match(1).result == "3&2"
    use("Return")
    assert archive.match(1).result == "5&2"


def test_a_misspelt_event_is_queried_before_it_is_created(club, show, use):
    page = show(club, "Matches")
    use("Down", "Home", "Right", "Right", "F2", "'Club nihgt", "Return")
    assert "Did you mean “Club night”?" in page.problem.text()
    use("Tab")
    assert club.event_names() == ["Club night"]
    page.cell.setFocus()
    use("Return")
    assert club.match(4).event == "Club nihgt"


def test_a_backdated_match_moves_and_stays_chosen(club, show, use):
    page = show(club, "Matches")
    use("Down", "Home", "Right", "F2", "'April 2024", "Return")
    assert (page.table.ids.tolist(), page.table.current_id) == ([3, 2, 1, 4], 4)
    assert cells(page.table, "Date")[-1] == "Apr 2024"


def test_a_double_click_edits_a_cell_and_leaving_it_saves(club, show, use):
    table = show(club, "Matches").table
    point = table.visualRect(table.rows.index(2, table.fields.index("notes"))).center()
    QTest.mouseClick(table.viewport(), Qt.MouseButton.LeftButton, pos=point)
    QTest.mouseDClick(table.viewport(), Qt.MouseButton.LeftButton, pos=point)
    use("'<b>Wet", "Tab")
    assert (club.match(2).notes, cells(table, "Notes")[2]) == ("<b>Wet", "<b>Wet")


def test_enter_opens_the_match_editor(club, show, use):
    page = show(club, "Matches")
    use("Down", "Return", "Ctrl+A", "'Cy v Bob 10-1", "Return")
    assert (words(club)[-1], cells(page.table, "Side 2")[0]) == ("Cy beat Bob 10-1", "Bob")


def test_matches_change_places_within_a_day(club, show, use):
    page = show(club, "Matches")
    use("Down", "Down")
    press("Alt+Down", "Alt+Down")
    use("Shift+Up", "Alt+Up")
    assert [match.id for match in club.matches()] == [2, 3, 1, 4]
    use("Alt+Up")
    assert "one day and round" in page.problem.text()
    assert page.table.selected_ids().tolist() == [1, 3]


@pytest.mark.parametrize("quick", [200, 1], ids=["at once", "in a worker"])
def test_many_matches_are_moved_as_one_step(club, show, use, monkeypatch, quick):
    monkeypatch.setattr(dialogs, "_QUICK", quick)
    before, page, threads = contents(club), show(club, "Matches"), []
    club.subscribe(lambda _change: threads.append(threading.current_thread()))
    use("Down", "Shift+Down", "Ctrl+M", "'Spring cup", "Tab", "'Final", "Alt+D", "'31 Feb", "Return")
    dialog = QApplication.activeModalWidget()
    assert "There is no event “Spring cup”" in dialog.problem.text()
    use("Return")
    assert (
        "“31 Feb” is an impossible date" in dialog.problem.text()
        and dialog.texts["event"].text() == "Spring cup"
    )
    use("Ctrl+A", "'2024-06", "Return")
    assert [(one.event, one.round, one.date) for one in club.matches()[2:]] == [
        ("Spring cup", "Final", "2024-06")
    ] * 2
    assert (threads[0] is threading.main_thread()) == (quick > 1)
    assert page.count.text() == "4 matches, 2 selected"
    use("Ctrl+Z")
    assert contents(club) == before


def test_a_change_in_a_large_archive_is_backed_up_behind_a_progress_dialog(archive, show, use, window):
    archive.save_matches([win("Ann", "Bob", date="2024-05-01")] * 2_001)
    before, page, threads = contents(archive), show(archive, "Matches"), []
    archive.subscribe(lambda _change: threads.append(threading.current_thread()))
    use("Down", "Shift+Down", "Ctrl+M", "Alt+D", "'31 Feb", "Return")
    dialog = QApplication.activeModalWidget()
    assert "“31 Feb” is an impossible date" in dialog.problem.text() and contents(archive) == before
    use("Ctrl+A", "'2024-06-02")
    QTest.keyClick(QApplication.focusWidget(), Qt.Key.Key_Return)
    assert dialog.findChildren(ProgressDialog)
    use("Shift")
    assert QApplication.activeModalWidget() is None and threads[0] is not threading.main_thread()
    assert cells(page.table, "Date")[:3] == ["2 Jun 2024", "2 Jun 2024", "1 May 2024"]
    with skilldesk.open(archive.backups()[0].path) as copy:
        assert [one.date for one in copy.matches()] == ["2024-05-01"] * 2_001
    use("Ctrl+Z")
    assert contents(archive) == before


def test_a_time_is_listed_kept_changed_and_cleared(club, show, use, window):
    page = show(club, "Matches")
    assert "time" not in page.table.fields
    club.add("Cy v Bob 10-1 at 19:45", event="Club night", date="2024-06-01")
    settle(window)
    use("Down", "Up", "Return", "Ctrl+A", "'Cy v Bob 10-2", "Return")
    assert (club.match(5).result, cells(page.table, "Time")[:2]) == ("10-2", ["19:45", ""])
    use("Return", "Alt+I", "Ctrl+A", "'25:00", "Return")
    assert "not a time" in QApplication.activeModalWidget().editor.preview.text()
    use("Ctrl+A", "'8.15 pm", "Return")
    assert club.match(5).time == "20:15"
    use("Return", "Alt+I", "Ctrl+A", "Del", "Return")
    assert club.match(5).time is None and "time" not in page.table.fields


def test_a_fixture_that_waits_is_listed_sorted_timed_and_filled(club, show, use, window):
    club.save_matches([replace(final(), date="2024-06-01")])
    page = show(club, "Matches")
    assert (cells(page.table, "Side 1")[0], cells(page.table, "Side 2")[0]) == (
        "Winner of match 7",
        "Second in group A",
    )
    assert [club.find_matches(sort=side)[0] for side in ("first", "second")] == [5, 5]
    use("Down", "Return", "Alt+I", "'18:00", "Return")
    assert (club.match(5).time, club.match(5).sides[0].players) == ("18:00", ())
    use("Return", "Ctrl+A", "'Cy beat Bob", "Return")
    assert (words(club)[-1], club.match(5).time) == ("Cy beat Bob", "18:00")


def test_deleting_several_asks_first_and_can_be_undone(club, show, use):
    page = show(club, "Matches")
    use("Down", "Del")
    assert (page.table.ids.tolist(), page.table.current_id) == ([3, 2, 1], 3)
    use("Ctrl+A", "Del", "Escape")
    assert club.match_count() == 3
    use("Del", "Return")
    assert club.match_count() == 0
    use("Ctrl+Z", "Ctrl+Z")
    assert page.table.ids.tolist() == [4, 3, 2, 1]


def test_a_cancelled_search_can_be_started_again(club, show, use, window):
    page = show(club, "Matches")
    page.refresh()
    window.workspace.jobs.cancel()
    assert page.body.message.text() == "Cancelled. Press F5 to try again."
    use("F5")
    assert page.count.text() == "4 matches"


def test_only_the_rows_in_view_are_read(archive, show, use, monkeypatch):
    archive.save_matches([win("Ann", f"Rival {number}") for number in range(1000)])
    read, real = [], browsing.match_rows
    monkeypatch.setattr(browsing, "match_rows", lambda opened, ids: read.extend(ids) or real(opened, ids))
    page = show(archive, "Matches")
    use("Down", "Ctrl+End", "Ctrl+A")
    assert page.count.text() == "1,000 matches, 1,000 selected"
    assert 0 < len(set(read)) < 250
