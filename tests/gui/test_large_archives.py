"""What is done at once in a small archive goes to a worker in a large one, and can be cancelled."""

import threading
import time

import pytest
from PySide6.QtCore import Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

import skilldesk
from skilldesk import Player
from skilldesk.domain.weights import Weight
from skilldesk.gui.dialogs import ProgressDialog
from skilldesk.gui.ratings.weights import WeightsDialog
from skilldesk.store.backup import keeper, shelf
from skilldesk.store.snapshots import Snapshots
from tests.gui.driver import press, settle


@pytest.fixture(autouse=True)
def every_archive_is_large(monkeypatch):
    monkeypatch.setattr(keeper, "LARGE_BYTES", 0)


@pytest.fixture
def writers(club):
    """For each write, whether the window's own thread made it."""
    seen = []
    club.subscribe(lambda _change: seen.append(threading.current_thread() is threading.main_thread()))
    return seen


@pytest.fixture
def endless_backup(monkeypatch):
    """It goes on until Esc is pressed in its dialog. Lists the reason for each that was begun."""
    begun = []

    def back_up(_keeper, reason, tick):
        begun.append(reason)
        for _ in range(2_000):
            tick(0.5)
            time.sleep(0.01)
        pytest.fail("The backup could not be cancelled.")

    def cancel():
        if begun and isinstance(dialog := QApplication.activeModalWidget(), ProgressDialog):
            QTest.keyClick(dialog, Qt.Key.Key_Escape)

    monkeypatch.setattr(keeper.Keeper, "back_up", back_up)
    (timer := QTimer(interval=5, timeout=cancel)).start()
    yield begun
    timer.stop()
    monkeypatch.setattr(keeper.Keeper, "back_up", lambda *_: None)


def test_a_player_is_deleted_in_a_worker(club, show, use, writers):
    club.save_player(Player(0, "Yves"))
    show(club, "Players")
    use("'yves", "Down", "Del")
    assert (club.players_called("Yves"), writers) == ([], [True, False])


def test_weights_are_saved_in_a_worker(club, show, window, use, writers):
    show(club, "Matches")
    (dialog := WeightsDialog(window, window.workspace)).start()
    settle(window)
    dialog.rows.rows[0][0].setFocus()
    use("'Club night", "Tab", "'2", "Return")
    assert (club.weights(), writers) == ([Weight(2, "Club night")], [False])


def test_a_swap_is_made_at_once_and_a_longer_move_in_a_worker(club, show, use, writers):
    show(club, "Matches")
    use("Down", "Down")
    press("Alt+Down", "Alt+Down")
    use("Shift+Up", "Alt+Up")
    assert ([match.id for match in club.matches()], writers) == ([2, 3, 1, 4], [True, True, False])


def test_the_backup_before_a_write_with_no_tick_can_be_cancelled(club, show, window, use, endless_backup):
    show(club, "Matches")
    use("Down", "Down", "Shift+Down", "Alt+Down")
    assert (endless_backup, [match.id for match in club.matches()]) == (["change"], [1, 2, 3, 4])


def test_closing_makes_its_backup(club, show, window):
    show(club, "Matches")
    window.close_archive()
    assert [(one.reason, one.matches) for one in shelf.find(club.path)] == [("close", 4)]


def test_the_backup_on_closing_can_be_skipped(club, show, window, endless_backup):
    show(club, "Matches")
    window.close_archive()
    assert (endless_backup, club.database.closed) == (["close"], True)


def test_a_draw_is_shown_once_a_worker_has_loaded_the_matches(archive, window, monkeypatch):
    archive.draw("Cup", ["Ann", "Bob", "Cy", "Di"], system="knockout", sport="squash")
    for line in ("Ann beat Di", "Bob beat Cy", "Ann beat Bob"):
        archive.add(line, event="Cup")
    loaders, load = [], Snapshots._all_games

    def noted(self, tick):
        loaders.append(threading.current_thread())
        return load(self, tick)

    monkeypatch.setattr(Snapshots, "_all_games", noted)
    window.show_archive(skilldesk.open(archive.path))
    settle(window)
    assert window.page.running.state.text() == "Finished. Champion: Ann"
    assert loaders
    assert threading.main_thread() not in loaders
