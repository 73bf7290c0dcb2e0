"""Making a draw and running it, by keyboard."""

from dataclasses import replace

import pytest
from PySide6.QtCore import QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QMessageBox, QPushButton

from skilldesk import Player
from skilldesk.domain.results import Status
from skilldesk.gui import theme
from skilldesk.gui.tournament import commands
from skilldesk.gui.tournament.room import RoomView
from tests.gui.driver import press, settle, type_text
from tests.gui.entering import CLUB, enter, front, said

MEMBERS = [*CLUB, "Kay Low", "Lou May", "Max Ng", "Ned Oak"]


def previewed(window, qtbot):
    dialog = front(window)
    qtbot.waitUntil(lambda: not dialog._pause.isActive())
    settle(window)
    return dialog


def drawn(window, archive, names=CLUB[:4], **options):
    archive.draw("Cup", names, **{"system": "knockout", "sport": "squash"} | options)
    window.show_archive(archive)
    page = window.show_page("Enter")
    front(window)
    page.setFocus()
    return page


def results(archive):
    return [(one.title, one.result) for one in archive.draw_sheet("Cup").fixtures if one.result]


def change(window, key, *names):
    """Through the Change menu, whose own event loop needs the key to be waiting."""

    def choose():
        QTest.keyClick(QApplication.activePopupWidget(), key)

    QTimer.singleShot(0, choose)
    next(one for one in window.page.findChildren(QPushButton) if one.text() == "&Change").showMenu()
    front(window)
    for at, name in enumerate(names):
        press(*["Tab"] * bool(at))
        type_text(name)
    press("Return")
    front(window)


def answer(key):
    """Presses a key on the next message box, and returns a list that receives its text."""
    asked = []

    def reply():
        box = QApplication.activeModalWidget()
        if not isinstance(box, QMessageBox):
            return QTimer.singleShot(10, reply)
        asked.append(box.text())
        return next(one for one in box.buttons() if key in one.text()).click()

    QTimer.singleShot(0, reply)
    return asked


def test_the_club_championship(window, archive, qtbot, monkeypatch, tmp_path):
    for name in MEMBERS:
        archive.save_player(Player(0, name, notes="owes subs"))
    archive.save_player(Player(0, "Abe Gone", membership="left"))
    window.show_archive(archive)
    front(window)
    press("Ctrl+T")
    dialog = front(window)
    type_text("Cup")
    press("Tab")
    type_text("sq")
    press("Alt+Y")
    type_text("g")
    press("Alt+P", *["Return"] * 12)
    previewed(window, qtbot)
    assert dialog.entrants.names == MEMBERS
    assert dialog.summary.text() == "Groups, then knockout. 12 entrants, 19 matches in 6 rounds"
    assert not archive.events()
    press("Ctrl+Return")
    front(window)

    def print_to_file(chooser):
        chooser.printer().setOutputFileName(str(tmp_path / "draw.pdf"))
        return True

    monkeypatch.setattr("PySide6.QtPrintSupport.QPrintDialog.exec", print_to_file)
    press("Ctrl+P")
    assert "Winner of match" in front(window).draft.text
    press("Return")
    front(window)
    assert (tmp_path / "draw.pdf").read_bytes().startswith(b"%PDF")

    page = window.page
    press("F11")
    room = window.findChild(RoomView)
    front(window)
    assert room.grab().toImage().pixelColor(2, 2).lightness() > 200
    theme.choose("dark")
    picture = room.grab().toImage()
    theme.choose("light")
    assert picture.pixelColor(2, 2).lightness() < 80
    assert any(picture.pixelColor(x, 22).lightness() > 200 for x in range(60)), "the title is light"
    third = page.running.open[2]
    assert enter("c1-3") == len("1-3") + 2
    assert results(archive) == [(third.title, "1-3")]
    change(window, "w", "Ned")
    assert archive.undo_label == "Withdraw Ned Oak"
    while page.running.open:
        settle(window)
        on = page.running.chosen
        assert on.title in room.accessibleDescription() and "subs" not in room.accessibleDescription()
        enter("3-0")
        assert archive.match(on.id).sides[0].place == 1, said(page.editor)
    settle(window)
    champion = archive.tournament("Cup").champion.name
    assert page.running.state.text() == f"Finished. Champion: {champion}"
    assert champion in room.accessibleDescription()
    assert len(archive.matches()) == 19


def test_an_impossible_plan_says_what_would_work_and_seeds_move(window, archive, qtbot):
    window.show_archive(archive)
    front(window)
    press("Ctrl+T")
    dialog = front(window)
    type_text("Cup")
    dialog.entrants.text.setPlainText("Ann/Bob\nCy/Di\nEd/Flo\nGus/Hal")
    press("Alt+Y")
    type_text("sw")
    press("Alt+R", "Ctrl+A")
    type_text("9")
    assert "Play at most 3 rounds" in previewed(window, qtbot).preview.message.text()
    press("Ctrl+A")
    type_text("3")
    previewed(window, qtbot)
    press("Alt+D", "End", "Alt+Up", "Alt+Up", "Alt+Up", "Ctrl+Return")
    front(window)
    seeds = [one.name for one in archive.draw_sheet("Cup").entrants]
    assert seeds == ["Gus / Hal", "Ann / Bob", "Cy / Di", "Ed / Flo"]
    press("Ctrl+Z")
    settle(window)
    assert not archive.events() and not archive.players() and window.page.running is None


def test_same_as_last_time_leaves_out_those_who_left(window, archive, qtbot):
    drawn(window, archive, CLUB, courts=2, third_place=True)
    archive.save_player(replace(archive.player("Jo Kim"), membership="left"))
    press("Ctrl+T")
    front(window).same.click()
    type_text("Next cup")
    press("Return")
    front(window)
    sheet = archive.draw_sheet("Next cup")
    assert (sheet.sport, sheet.plan) == ("squash", archive.draw_sheet("Cup").plan)
    assert sorted(one.name for one in sheet.entrants) == CLUB[:-1]


def test_a_swiss_offers_its_next_round(window, archive):
    page = drawn(window, archive, system="swiss", sport="chess")
    press("Down")
    enter("0-1")
    enter("1/2")
    assert [result for _, result in results(archive)] == ["1/2", "0-1"]
    assert page.running.pair.isVisible() and page.running.pair.text() == "Pair Round 2"
    press("Ctrl+Return")
    settle(window)
    assert [one.round for one in page.running.open] == ["Round 2"] * 2
    change(window, "s", "Ann", "Bob")
    assert archive.undo_label == "Swap Ann Lee and Bob Ray"


def test_a_score_never_passes_to_another_match(window, archive):
    page = drawn(window, archive)
    type_text("3-1")
    archive.add("Dan Orr beat Ann Lee 3-2", event="Cup")
    settle(window)
    press("Return")
    assert "Which match?" in said(page.editor)
    press("Esc")
    enter("a3-0")
    assert "No match to play has the key a" in said(page.editor)
    assert len(results(archive)) == 1


def test_typing_on_from_a_refused_score_parks_it_with_its_names(window, archive):
    page = drawn(window, archive)
    enter("3-")
    enter("b3-1")
    assert results(archive) == [("Bob Ray v Cat Fox", "3-1")]
    assert [one.text for one in page.parked.lines] == ["“Ann Lee” v “Dan Orr” 3-"]


def test_whole_lines_work_in_a_drawn_event(window, archive):
    drawn(window, archive)
    enter("cat beat bob 3-1")
    assert [one.title for one in archive.progress("Cup").waiting] == ["Winner of match 1 v Cat Fox"]


@pytest.mark.parametrize("place", ["dialog", "delete", "cell", "worker"])
@pytest.mark.parametrize("choice", ["Cancel", "Discard"])
def test_a_correction_asks_before_it_loses_a_later_result(window, archive, place, choice):
    page = drawn(window, archive)
    for _ in range(3):
        enter("3-0")
    settle(window)
    asked = answer(choice)
    if place == "worker":
        window.workspace.run_long("Deleting", lambda _tick: archive.delete_matches([1]))
    elif place == "cell":
        table = window.show_page("Matches").table
        settle(window)
        table.setFocus()
        table.setCurrentIndex(table.rows.index(list(table.ids).index(1), table.table.keys.index("result")))
        press("F2", "Ctrl+A")
        enter("0-3")
    else:
        page.recent.setFocus()
        page.recent.choose_row([one.id for one in page.recent.matches].index(1))
        press("Return" if place == "dialog" else "Del")
        if place == "dialog":
            front(window)
            press("Ctrl+A")
            enter("dan beat ann 3-0")
    settle(window)
    assert "Match 3 (Final), Ann Lee v Bob Ray (3-0), becomes" in asked[0]
    assert archive.match(3).status is (Status.PLAYED if choice == "Cancel" else Status.PENDING)


def test_a_late_entry_a_bye_and_the_report_for_fide(window, archive, monkeypatch, tmp_path):
    page = drawn(window, archive, system="swiss", sport="chess")
    change(window, "l", "Zoe Hart")
    assert "new to the archive" in front(window).problem.text()
    press("Return")
    front(window)
    assert archive.undo_label == "Enter Zoe Hart"
    change(window, "b", "Cat")
    assert archive.undo_label == "Give a bye for Cat Fox"
    monkeypatch.setattr(commands, "ask_new_file", lambda *_asked: tmp_path / "cup.trf")
    commands.export_trf(window.workspace, page.running.standing.event)
    settle(window)
    assert "Zoe Hart" in (tmp_path / "cup.trf").read_text()


def test_a_correction_says_who_now_plays_in_a_later_match(window, archive):
    archive.draw("Cup", "Ann", "Bob", "Cy", "Di", system="knockout", sport="other")
    (semi_final,) = archive.add("Ann beat Di", event="Cup").match_ids
    window.show_archive(archive, "Matches")
    settle(window)
    archive.correct_match(semi_final, "Di beat Ann")
    settle(window)
    assert "(Final), Ann v" in window.status.currentMessage()
    assert "becomes Di v" in window.status.currentMessage()
