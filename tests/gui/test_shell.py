import threading
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QDialog

import skilldesk
from skilldesk import Event, Selection
from skilldesk.domain.errors import CancelledError
from skilldesk.gui.app import start
from skilldesk.gui.widgets.tables import TableView
from skilldesk.presentation.columns import Column
from skilldesk.presentation.tables import Table
from tests.gui.driver import dismiss_message, press, settle, type_text
from tests.support import win


def until_cancelled(tick):
    while True:
        tick(0.5)
        threading.Event().wait(0.001)


def test_a_late_answer_is_dropped(window, archive):
    window.show_archive(archive)
    lane, release, answers = window.workspace.lane(), threading.Event(), []
    lane.run("Slow", lambda _tick: release.wait() and "old", answers.append, answers.append)
    lane.run("Quick", lambda _tick: threading.current_thread(), answers.append, answers.append)
    settle(window)
    release.set()
    window.workspace.jobs.shut_down()
    settle(window)
    assert len(answers) == 1
    assert answers[0] is not threading.main_thread()


def test_a_run_of_requests_does_not_pile_up_workers(window, archive):
    window.show_archive(archive)
    lane, release, begun, answers = window.workspace.lane(), threading.Event(), [], []

    def work(number, _tick):
        begun.append(number)
        release.wait()
        return number

    for number in range(10):
        lane.run("Slow", partial(work, number), answers.append, answers.append)
    release.set()
    settle(window)
    assert len(begun) <= 2 and answers == [9]


def test_cancel_frees_the_page_at_once(window, archive, qtbot):
    window.show_archive(archive)
    settle(window)
    lane, refusals = window.workspace.lane(), []
    lane.run("Endless", until_cancelled, print, refusals.append)
    qtbot.waitUntil(window.status.cancel.isVisible)
    press("Ctrl+.")
    assert [type(refusal) for refusal in refusals] == [CancelledError]
    assert not lane.busy
    assert not window.status.cancel.isVisible()


def test_the_window_starts_on_the_last_archive(window, archive, qtbot):
    window.show_archive(archive)
    window.close()
    again = start(None)
    qtbot.addWidget(again)
    assert again.workspace.archive.path == archive.path
    assert again.desk.entry.title == "Enter"


def test_an_archive_without_its_suffix_is_opened_and_not_imported(archive, qtbot, tmp_path):
    renamed = tmp_path / "club"
    renamed.write_bytes(archive.path.read_bytes())
    qtbot.addWidget(window := start([renamed]))
    assert window.workspace.archive.path == renamed
    window.close()


def test_undo_and_redo_are_labelled_and_on_the_keys(window, archive):
    window.show_archive(archive, "Matches")
    archive.save_matches([win("Ann", "Bob")], "Ann & co")
    settle(window)
    assert window.menus.undo.text() == "&Undo: Ann && co"
    window.desk.sidebar.setFocus()
    press("Ctrl+Z")
    settle(window)
    assert archive.match_count() == 0
    press("Ctrl+Shift+Z")
    assert archive.match_count() == 1


def test_a_message_gives_way_to_the_next_change(window, archive):
    window.show_archive(archive)
    archive.save_matches([win("Ann", "Bob")])
    window.workspace.say("Imported")
    settle(window)
    assert window.status.currentMessage() == "Imported"
    press("Ctrl+Z")
    settle(window)
    assert window.status.currentMessage() == "" and "Undo" in window.status.saved.text()


def test_the_filter_bar_selects_and_explains_a_bad_date(window, archive):
    archive.save_event(Event(0, "Cup", "golf"))
    window.show_archive(archive, "Matches")
    settle(window)
    press("Ctrl+L", "Down", "Tab")
    type_text("Sep 2016")
    press("Tab")
    chosen = Selection(events=("Cup",), since="2016-09")
    assert window.workspace.selection == chosen
    type_text("31/2/2017")
    press("Return")
    assert "impossible" in window.desk.filter_bar.problem.text()
    assert window.desk.filter_bar.until.text() == "31/2/2017"
    assert window.workspace.selection == chosen
    archive.undo()
    settle(window)
    assert window.workspace.selection == Selection(since="2016-09")


def test_the_filter_bar_offers_only_what_would_narrow(window, archive):
    archive.add("Ann beat Bob", event="Club", sport="other")
    window.show_archive(archive, "Matches")
    bar = window.desk.filter_bar

    def shown():
        settle(window)
        return [one for one in (bar.sport, bar.series, bar.side_size, bar.clear) if one.isVisible()]

    assert shown() == []
    archive.add("Ann/Cy beat Bob/Di", event="Club")
    assert shown() == [bar.side_size]
    archive.save_event(Event(0, "Cup", "golf"))
    assert shown() == [bar.sport, bar.side_size]
    press("Ctrl+L", "G")
    assert window.workspace.selection == Selection("golf")
    assert shown() == [bar.sport, bar.side_size, bar.clear]


def test_a_long_write_can_be_cancelled_and_leaves_nothing(window, archive):
    def write(tick):
        with archive.step("Endless"):
            archive.save_matches([win("Ann", "Bob")])
            until_cancelled(tick)

    window.show_archive(archive)
    window.workspace.run_long("Writing", write)
    QApplication.activeModalWidget().reject()
    settle(window)
    assert QApplication.activeModalWidget() is None
    with skilldesk.open(archive.path) as reopened:
        assert reopened.match_count() == 0


def test_the_keyboard_comes_back_when_long_work_closes_its_dialog(window, archive, qtbot):
    window.show_archive(archive)
    with qtbot.waitActive(dialog := QDialog(window)):
        dialog.open()
    window.workspace.run_long("Writing", lambda _tick: None, lambda _nothing: dialog.accept())
    settle(window)
    assert QApplication.activeWindow() is window


def test_a_table_sorts_and_copies_text_as_text(qtbot):
    view = TableView("Names")
    qtbot.addWidget(view)
    view.show_table(
        Table(
            [Column("name", "Name"), Column("rating", "Rating", ".1f")],
            [("Zed", -0.25), ("=1+1", None), ("Émile", 2)],
        )
    )
    view.choose_row(0)
    view.horizontalHeader().setSortIndicator(0, Qt.SortOrder.AscendingOrder)
    view.copy()
    assert QApplication.clipboard().text() == "Name\tRating\n'=1+1\t\nÉmile\t2\nZed\t-0.25\n"
    assert (view.current_row(), view.currentIndex().row()) == (0, 2)


def test_starting_on_an_archive_that_cannot_be_opened_shows_the_welcome_page(qtbot, tmp_path):
    qtbot.addWidget(window := start([tmp_path / "gone.skilldesk"]))
    assert "gone.skilldesk" in dismiss_message()
    assert "The 2016 Ryder Cup" in window.centralWidget().buttons


def test_a_wide_table_gives_no_room_to_its_row_numbers(qtbot):
    view = TableView("Rows")
    qtbot.addWidget(view)
    view.resize(1000, 200)
    view.show()
    view.show_table(Table([Column("row", "Row", "d"), Column("text", "Match")], [(1, "Ann beat Bob")]))
    assert view.columnWidth(0) < 100 < 800 < view.columnWidth(1)


def test_a_table_sorts_from_its_menu(qtbot):
    view = TableView("Names")
    qtbot.addWidget(view)
    view.show_table(Table([Column("name", "Name")], [("Bob",), ("Cy",), ("Ann",)]))
    for order in ([2, 0, 1], [1, 0, 2]):
        view.sort_menu.aboutToShow.emit()
        view.sort_menu.actions()[0].trigger()
        assert view.rows.order == order


def test_the_ryder_cup_sample_opens_on_its_ratings_and_is_made_once(window):
    for _ in range(2):
        window.centralWidget().buttons["The 2016 Ryder Cup"].setFocus()
        press("Return")
        settle(window)
        archive = window.workspace.archive
        assert (window.desk.entry.title, archive.match_count(), len(archive.players())) == ("Ratings", 28, 24)
        assert list(map(len, archive.squads(archive.events()[0].id).values())) == [12, 12]
        press("Ctrl+W")


def test_the_simulated_club_says_that_it_is_simulated(window):
    window.centralWidget().buttons["A simulated club"].click()
    settle(window)
    assert window.workspace.archive.match_count() > 1000
    assert all("Simulated" in event.name for event in window.workspace.archive.events())


def test_a_file_that_is_no_archive_leaves_the_open_one_open(window, archive, tmp_path):
    (tmp_path / "notes.skilldesk").write_text("not a database " * 20)
    window.show_archive(archive)
    window.open_path(tmp_path / "notes.skilldesk")
    assert "not a SkillDesk archive" in dismiss_message()
    assert window.workspace.archive is archive
