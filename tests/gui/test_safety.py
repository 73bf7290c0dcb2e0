import sys
import threading
import time
from contextlib import nullcontext

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog, QMessageBox

import skilldesk
from skilldesk.gui import dialogs
from skilldesk.gui.app import start
from skilldesk.gui.safety.check import FIX_COLUMN
from skilldesk.gui.safety.errors import ErrorDialog, log_path, reporting_errors
from skilldesk.store import schema
from tests.gui.driver import dismiss_message, press, settle, type_text
from tests.gui.entering import front, line_ups, open_event
from tests.gui.walk import Walk
from tests.safety.files import add_revision, club, count, damage, no_room_beyond, sql
from tests.support import moves_an_open_file, win

DRAFT = "an/bo ca/da 10-7"


@pytest.fixture
def chosen(monkeypatch, tmp_path):
    """The file that the file chooser answers with."""
    path = tmp_path / "chosen.skilldesk"
    monkeypatch.setattr(dialogs, "_chosen_files", lambda _dialog: [path])
    return path


def take_way(window, qtbot, text):
    qtbot.waitUntil(lambda: text in window.banner.buttons)
    assert window.banner.isVisible()
    window.banner.buttons[text].click()
    settle(window)


def choose(window, text):
    [button] = [one for one in QApplication.activeModalWidget().buttons() if one.text() == text]
    button.click()
    settle(window)


def click_fix(dialog, window):
    table = dialog.table
    cell = table.visualRect(table.rows.index(0, FIX_COLUMN))
    QTest.mouseClick(table.viewport(), Qt.MouseButton.LeftButton, pos=cell.center())
    return front(window)


@pytest.mark.parametrize(
    ("fault", "cause", "way"),
    [
        ("read-only", "read-only", "Work on a copy…"),
        ("full", "disk is full", "Work on a copy…"),
        pytest.param("deleted", "deleted", "Work on a copy…", marks=moves_an_open_file),
        pytest.param("moved", "moved", "Find it…", marks=moves_an_open_file),
        pytest.param("replaced", "replaced", "Open it again", marks=moves_an_open_file),
    ],
)
def test_the_draft_outlasts_a_fault_and_is_saved_by_the_way_on(
    window, archive, qtbot, chosen, fault, cause, way
):
    page = open_event(window, archive)
    type_text(DRAFT)
    {
        "read-only": lambda: archive.path.chmod(0o444),
        "full": lambda: None,
        "deleted": archive.path.unlink,
        "moved": lambda: archive.path.rename(chosen),
        "replaced": lambda: archive.backup(chosen).rename(archive.path),
    }[fault]()
    with no_room_beyond(20_000) if fault == "full" else nullcontext():
        press("Return")
    assert page.editor.line.text() == DRAFT
    window.banner.look()
    assert cause in window.banner.message.text()
    take_way(window, qtbot, way)
    front(window)
    press("Return")
    assert line_ups(window.workspace.archive) == ["Ann Lee/Bob Ray v Cat Fox/Dan Orr"]
    assert window.workspace.archive.path == (archive.path if fault == "replaced" else chosen)
    assert not window.banner.isVisible()


def test_a_damaged_archive_leads_to_its_backups_by_date_and_count(window, tmp_path, chosen, qtbot, run):
    path = club(tmp_path / "club.skilldesk", 5)
    run("delete", path, "1")
    damage(path)
    before = path.read_bytes()
    assert not window.open_path(path)
    choose(window, "Restore a backup…")
    screen = front(window)
    qtbot.waitUntil(screen.restore.isEnabled)
    assert [row[2:4] for row in screen.table.table.rows] == [("On closing", 4), ("On closing", 5)]
    press("Down", "Return")
    assert (window.workspace.archive.path, count(chosen), path.read_bytes()) == (chosen, 5, before)


def test_an_archive_emptied_while_open_keeps_the_draft_and_offers_its_backups(window, archive, qtbot, chosen):
    page = open_event(window, archive)
    archive.backup()
    type_text(DRAFT)
    archive.path.write_bytes(b"")
    press("Return")
    assert page.editor.line.text() == DRAFT
    take_way(window, qtbot, "Restore a backup…")
    assert "emptied" in window.banner.message.text()
    qtbot.waitUntil(front(window).restore.isEnabled)
    press("Return")
    qtbot.waitUntil(lambda: window.workspace.archive.path == chosen)
    front(window)
    press("Return")
    assert line_ups(window.workspace.archive) == ["Ann Lee/Bob Ray v Cat Fox/Dan Orr"]


@pytest.mark.parametrize("answer", [QMessageBox.StandardButton.Yes, QMessageBox.StandardButton.No])
def test_a_file_that_the_systems_dialog_did_not_ask_about_is_asked_about(window, chosen, monkeypatch, answer):
    chosen.write_text("Mine")
    monkeypatch.setattr(QFileDialog, "findChild", lambda *_: None)  # The system's dialog has no Qt widgets.
    monkeypatch.setattr(QMessageBox, "exec", lambda _box: answer)
    path = dialogs.ask_new_file(window, "Export", chosen.stem, {"skilldesk": "Anything"})
    assert path == (chosen if answer == QMessageBox.StandardButton.Yes else None)


def test_a_backup_whose_records_cannot_be_read_leads_to_the_check(window, archive, qtbot):
    archive.save_matches([win("Ann", "Bob")] * 3)
    window.show_archive(archive)
    settle(window)
    sql(archive.path, "UPDATE matches SET details = '{'")
    archive.delete_matches([1, 2])
    take_way(window, qtbot, "Check the archive…")
    qtbot.waitUntil(lambda: front(window).table.rows.rowCount() == 1)
    click_fix(front(window), window)
    qtbot.waitUntil(lambda: archive.trouble is None)
    assert archive.check().sound
    front(window).reject()


def test_the_restore_screen_never_overwrites(window, chosen, qtbot):
    before = club(chosen).read_bytes()
    window.perform("safety.restore:restore_backup")
    qtbot.waitUntil(front(window).restore.isEnabled)
    press("Return")
    assert "never replaced" in dismiss_message()
    assert chosen.read_bytes() == before
    front(window).reject()


def test_damage_that_the_check_finds_leads_to_a_rescue(window, tmp_path, chosen, qtbot, monkeypatch):
    monkeypatch.setattr(schema, "CHECKED_ON_OPENING", 0)
    damage(path := club(tmp_path / "club.skilldesk"), "ix_matches_import_id")
    window.open_path(path)
    front(window)
    press("Ctrl+K")
    settle(window)
    take_way(window, qtbot, "Rescue what is left…")
    assert "Rescued 3 matches" in dismiss_message()
    assert window.workspace.archive.check().sound


def test_a_newer_archive_says_so_and_offers_its_backups(window, tmp_path):
    sql(path := club(tmp_path / "club.skilldesk"), "UPDATE alembic_version SET version_num = '9999'")
    window.open_path(path)
    assert "Restore a backup…" in [one.text() for one in QApplication.activeModalWidget().buttons()]
    assert "Update SkillDesk" in dismiss_message()


def test_a_last_archive_that_has_gone_is_not_quietly_swapped_for_another(window, tmp_path, chosen, qtbot):
    for name in ("earlier", "last"):
        window.open_path(path := club(tmp_path / f"{name}.skilldesk"))
    window.close()
    path.rename(chosen)
    qtbot.addWidget(again := start([]))
    assert again.desk is None
    choose(again, "Find it…")
    assert again.workspace.archive.path == chosen


def test_an_older_archive_is_upgraded_on_opening(window, tmp_path, monkeypatch):
    path = club(tmp_path / "club.skilldesk")
    add_revision(monkeypatch, tmp_path / "later")
    assert window.open_path(path)
    assert (schema.revision_of(path), window.workspace.archive.match_count()) == ("9000", 3)


def test_a_backup_that_fails_on_closing_is_told(window, archive, tmp_path):
    window.show_archive(archive)
    archive.save_matches([win("Ann", "Bob")])
    with no_room_beyond(20_000):
        window.close_archive()
    assert window.banner.isVisible()
    assert "was not backed up" in window.banner.message.text()


def test_each_finding_is_one_click_from_its_fix(window, archive):
    lines = (
        "Ann Lee beat Bob 6-2(4) 6-1",
        "Anne Lee beat Cy 6-1 6-1",
        "Di beat Cy 6-0 6-0",
        "Di beat Cy 6-0 6-0",
    )
    archive.add(lines, event="Open", sport="tennis", accept=True)
    window.show_archive(archive)
    sql(archive.path, "UPDATE players SET folded = 'x' WHERE name = 'Bob'")
    front(window)
    press("Ctrl+K")
    screen = front(window)
    assert [one.rule for one in screen.findings] == ["player-names"]
    click_fix(screen, window)
    assert [one.kind for one in screen.findings] == [
        "impossible-score",
        "duplicate-player",
        "duplicate-match",
    ]
    click_fix(screen, window)
    press("Ctrl+A")
    type_text("Ann Lee beat Bob 6-2 6-1")
    press("Return")
    assert front(window) is screen
    click_fix(screen, window)
    click_fix(screen, window)
    assert line_ups(archive) == ["Ann Lee v Bob", "Ann Lee v Cy", "Di v Cy"]
    assert "Nothing looks wrong" in screen.summary.text()
    press("Ctrl+Z")
    settle(window)
    assert [one.kind for one in screen.findings] == ["duplicate-match"]
    screen.accept_finding.click()
    press("Esc")
    front(window)
    press("Ctrl+K")
    assert (front(window).findings, archive.match_count()) == ([], 4)


def test_the_window_sees_what_a_command_adds(window, archive, run, qtbot):
    page = open_event(window, archive)
    type_text(DRAFT)
    run("add", archive.path, "Eve Poe beat Gus Nye 10-2", "--event", "Club night")
    qtbot.waitUntil(lambda: len(page.recent.matches) == 1, timeout=30_000)
    settle(window)
    press("Return")
    assert count(archive.path) == 2


@pytest.mark.parametrize("where", ["window", "job", "thread"])
def test_an_unexpected_error_is_shown_once_and_logged_and_work_goes_on(window, archive, qtbot, where):
    def fail(*_given):
        raise ZeroDivisionError("<b>boom")

    open_event(window, archive)
    provoke = {
        "window": lambda: window.later(fail),
        "job": lambda: window.workspace.lane().run("Failing", fail, print, print),
        "thread": lambda: threading.Thread(target=fail).start(),
    }[where]
    hook = sys.excepthook
    with reporting_errors():
        provoke()
        qtbot.waitUntil(lambda: isinstance(QApplication.activeModalWidget(), ErrorDialog))
        front(window).copy.click()
        press("Return")
        provoke()
        qtbot.waitUntil(lambda: log_path().read_text().count("ZeroDivisionError: <b>boom") == 2)
        assert front(window) is window
    assert "ZeroDivisionError: <b>boom" in QApplication.clipboard().text()
    type_text(DRAFT)
    press("Return")
    assert (archive.match_count(), sys.excepthook) == (1, hook)


def test_closing_during_jobs_stops_them_keeps_what_was_saved_and_backs_it_up(window, archive):
    begun = threading.Event()

    def endless(tick):
        while True:
            tick(0.5)
            time.sleep(0.001)

    def write(tick):
        with archive.step("Endless"):
            archive.save_matches([win("Cy", "Di")])
            begun.set()
            endless(tick)

    archive.save_matches([win("Ann", "Bob")])
    window.show_archive(archive, "Ratings")
    QApplication.processEvents()
    window.workspace.lane().run("Endless", endless, print, print)
    window.workspace.run_long("Writing", write)
    assert begun.wait(60)
    window.close()
    QApplication.processEvents()
    assert QApplication.activeModalWidget() is None
    assert not {"Endless", "Writing", "Backups"} & {thread.name for thread in threading.enumerate()}
    assert (count(archive.path), skilldesk.backups(archive.path)[0].matches) == (1, 1)


def test_a_short_random_walk_raises_nothing(window, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    walk = Walk(window, tmp_path, seed=1, haste=0)
    assert walk.run(150) == []
    assert len(walk.done) > 3


def test_misread_results_are_fixed_singly_or_all_at_once(window, archive):
    archive.add("Ann v Bye ½", "Bob v Bye ½", "Cy v Bye ½", event="Open", sport="chess")
    sql(archive.path, "UPDATE sides SET score = NULL")
    window.show_archive(archive)
    front(window)
    press("Ctrl+K")
    screen = front(window)
    click_fix(screen, window)
    assert [one.matches for one in screen.findings] == [(2,), (3,)]
    QTest.mouseClick(screen.fix_all, Qt.MouseButton.LeftButton)
    settle(window)
    assert (screen.findings, [one.sides[0].score for one in archive.matches()]) == ([], [0.5] * 3)
    screen.reject()
