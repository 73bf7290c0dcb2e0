"""An organiser who types only names and scores, and clicks everything else."""

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QDesktopServices
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from skilldesk import Player
from skilldesk.domain.results import Status
from skilldesk.gui.reports import publishing
from skilldesk.gui.tournament.room import RoomView
from tests.gui.driver import cells, press, settle, type_text
from tests.gui.entering import CLUB, front
from tests.gui.test_running import drawn, results


def click(widget, at=None):
    assert widget.isVisible()
    QTest.mouseClick(widget, Qt.MouseButton.LeftButton, pos=at or widget.rect().center())


def click_row(view, row, x=None):
    cell = view.visualRect(view.model().index(row, 0))
    click(view.viewport(), QPoint(x or cell.center().x(), cell.center().y()))


def test_a_knockout_is_run_with_the_save_button_and_the_menu_of_a_match(window, archive, qtbot):
    page = drawn(window, archive)
    first, second = page.running.open
    click_row(page.running.table, 1)
    type_text("1-3")
    click(page.editor.save)
    assert results(archive) == [(second.title, "1-3")]

    menu = page.running.table.actions()[0].menu()
    menu.aboutToShow.emit()
    next(one for one in menu.actions() if one.text() == f"Walkover for {first.sides[1]}").trigger()
    assert archive.match(first.id).status is Status.PENDING
    click(page.editor.save)
    given = archive.match(first.id)
    assert given.status is Status.WALKOVER
    assert [side.players[0] for side in given.sides if side.place == 1] == [first.sides[1]]

    settle(window)
    type_text("3-0")
    click(page.editor.save)
    beside = page.beside.standings
    qtbot.waitUntil(lambda: "reached" in beside.table.keys and cells(beside, "Reached")[0] == "Champion")
    assert "points" not in beside.table.keys
    assert len(archive.matches()) == 3


def test_a_click_on_a_name_or_on_its_box_ticks_once(window, archive):
    for name in CLUB[:3]:
        archive.save_player(Player(0, name))
    window.show_archive(archive)
    front(window)
    press("Ctrl+T")
    dialog = front(window)
    entrants = dialog.entrants
    click_row(entrants.members, 2)
    click_row(entrants.members, 0, x=9)
    assert entrants.names == [CLUB[2], CLUB[0]]
    click_row(entrants.members, 2)
    assert entrants.names == [CLUB[0]]
    entrants.show_names([])
    dialog.reject()


def test_another_event_is_published_and_its_file_opened(window, archive, monkeypatch, tmp_path):
    opened, path = [], tmp_path / "spring.html"
    monkeypatch.setattr(QDesktopServices, "openUrl", opened.append)
    monkeypatch.setattr(publishing, "ask_new_file", lambda *_asked: path)
    archive.add("Ann beat Bob 2-1", event="Spring", sport="football")
    archive.add("Cyril beat Dora 2-1", event="Autumn", sport="football")
    window.show_archive(archive)
    front(window)
    press("Ctrl+R")
    dialog = front(window)
    assert "Cyril" in dialog.draft.text
    dialog.of_event.setCurrentText("Spring")
    click(dialog.go)
    offer = window.statusBar().open
    settle(window)
    QApplication.processEvents()
    assert "Ann" in path.read_text("utf-8") and "Cyril" not in path.read_text("utf-8")
    click(offer)
    assert [url.fileName() for url in opened] == [path.name]
    archive.add("Bob beat Ann 1-0", event="Spring")
    settle(window)
    assert not offer.isVisible()


def test_events_opens_on_the_event_being_entered_unless_sent_to_another(window, archive):
    for name in ("Spring", "Summer", "Autumn"):
        archive.add("Ann beat Bob 2-1", event=name, sport="football", accept=True)
    window.show_archive(archive)

    def opened(entered, sent=None):
        window.workspace.show_page("Enter", archive.event(entered).id)
        archive.add("Bob beat Ann 1-0", event=entered, accept=True)
        settle(window)
        window.workspace.show_page("Events", sent and archive.event(sent).id)
        settle(window)
        return window.page.view.event.name

    assert [opened("Spring"), opened("Summer"), opened("Autumn", "Spring")] == ["Spring", "Summer", "Spring"]


def test_the_groups_are_shown_before_the_first_result(window, archive, qtbot):
    beside = drawn(window, archive, CLUB, system="groups-knockout").beside.standings
    qtbot.waitUntil(lambda: len(beside.table) > 0)
    assert {"Group A", "Group B", *CLUB} == {*cells(beside, "Name")}


def score(page, text):
    type_text(text)
    click(page.editor.save)


def test_whoever_is_called_was_marked_next_and_the_longest_on_is_highlighted(window, archive):
    page = drawn(window, archive, [*CLUB, "Kay Low"], system="groups-knockout", groups=2, courts=2)
    running = page.running
    while running.standing.progress.next_up:
        states = dict(zip((one.id for one in running.open), running.table.table.cells("state"), strict=True))
        on = running.standing.progress.ready
        click_row(running.table, len(on) - 1)
        score(page, "3-0")
        called = [one for one in running.standing.progress.ready if one.group and one not in on]
        assert {states[one.id] for one in called} <= {"Next"}
        assert list(states.values()).count("Next") <= 4
        assert running.chosen == on[0] or len(on) == 1
    assert archive.progress("Cup").played >= 7


def test_a_withdrawal_shows_in_the_tables_and_the_room_is_left_by_mouse(window, archive, qtbot):
    page = drawn(window, archive, CLUB, system="groups-knockout")
    archive.withdraw("Cup", "Ann Lee")
    qtbot.waitUntil(lambda: "name" in page.beside.standings.table.keys)
    qtbot.waitUntil(lambda: "Ann Lee (withdrew)" in cells(page.beside.standings, "Name"))
    settle(window)
    assert set(page.recent.table.cells("verb")) == {"beat"}
    page.running.show_room()
    room = window.findChild(RoomView)
    qtbot.waitUntil(lambda: room.laid is not None)
    assert "Ann Lee (withdrew)" in room.laid.room.tables[0].table.cells("name")
    close, _previous, following = room.buttons
    before = room.grab().toImage().copy(0, 0, room.width(), room.height() // 2)
    click(following)
    assert room.grab().toImage().copy(before.rect()) != before
    click(close)
    assert not room.isVisible()


def test_what_is_published_of_a_cup_is_in_plain_words(window, archive):
    page = drawn(window, archive, CLUB[:6], system="groups-knockout", sport="badminton", groups=2)

    def published(kind):
        press("Ctrl+R")
        dialog = front(window)
        dialog.kind.setCurrentIndex(dialog.kind.findData(kind))
        settle(window)
        draft = dialog.draft
        dialog.reject()
        front(window)
        return draft

    assert set(published("draw").report.sections[-1].table.cells("result")) == {"_" * 12}
    page.setFocus()
    while page.running.open:
        final = page.running.chosen
        score(page, "21-15 21-9")
    assert page.editor.line.placeholderText() == "Every match is played"
    standings = published("standings")
    assert "Final: {} beat {} 2-0 (21-15 21-9)".format(*final.sides) in standings.text
    keys = {key for one in standings.report.sections if one.table for key in one.table.keys}
    assert "won" in keys and "drawn" not in keys
    assert "by the method called" in published("leaderboard").report.method[0]


def test_a_new_draw_has_the_whole_page_for_its_matches(window, archive):
    page = drawn(window, archive, CLUB, system="round-robin")
    settle(window)
    assert page.height() - page.running.geometry().bottom() < 40
