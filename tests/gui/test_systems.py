"""What Windows and macOS do differently."""

import os
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest
from PySide6.QtGui import QFileOpenEvent, QKeySequence
from PySide6.QtWidgets import QApplication

import skilldesk
from skilldesk.domain.files import is_archive
from skilldesk.domain.progress import no_tick
from skilldesk.gui import keys
from skilldesk.gui.app import FinderOpens
from skilldesk.gui.basics import button
from skilldesk.importing.source import Source
from skilldesk.publishing.site.request import read_logo
from tests.gui.driver import press, settle


def test_a_mac_opens_an_archive_by_an_event(window, archive):
    opens = FinderOpens(window)
    QApplication.sendEvent(QApplication.instance(), QFileOpenEvent(str(archive.path)))
    settle(window)
    QApplication.instance().removeEventFilter(opens)
    assert window.workspace.archive.path == archive.path


def test_a_mac_has_its_own_keys_and_names_for_them(window, archive, monkeypatch):
    archive.add("Ann beat Bob", event="Club", sport="other")
    monkeypatch.setattr(keys, "sys", type("Mac", (), {"platform": "darwin"}))
    assert keys.bindings("Ctrl+M") == [QKeySequence("Meta+M")]
    assert keys.native("Ctrl+Z, Ctrl+Shift+R, Ctrl+M or Ctrl.") == "⌘Z, ⇧⌘R, ⌃M or ⌘."
    window.show_archive(archive, "Matches")
    settle(window)
    window.page.table.setFocus()
    press("Ctrl+Backspace")
    assert archive.match_count() == 0


def test_a_mac_deletes_a_recent_result_without_a_del_key(window, archive, monkeypatch):
    archive.add("Ann beat Bob", event="Club", sport="other")
    monkeypatch.setattr(keys, "sys", type("Mac", (), {"platform": "darwin"}))
    assert button("Save", print, "Ctrl+Enter").toolTip() == "⌘Enter"
    window.show_archive(archive, "Enter")
    settle(window)
    window.page.recent.setFocus()
    press("Ctrl+Backspace")
    assert archive.match_count() == 0


def test_choosing_the_open_archive_as_another_file_keeps_its_lock(tmp_path):
    path = tmp_path / "club.db"
    rival = "import sqlite3, sys; sqlite3.connect(sys.argv[1], timeout=0).execute('BEGIN IMMEDIATE')"
    with skilldesk.open(path, create=True), closing(sqlite3.connect(path)) as saving:
        saving.execute("BEGIN IMMEDIATE")
        assert is_archive(path)
        with pytest.raises(skilldesk.SkillDeskError, match="an archive"):
            Source.file(path).read(no_tick)
        with pytest.raises(skilldesk.SkillDeskError, match="logo"):
            read_logo(path)
        tried = subprocess.run([sys.executable, "-Sc", rival, path], capture_output=True, text=True)
    assert "locked" in tried.stderr
    path.write_text("Winner,Loser")
    assert not is_archive(path)


def test_an_error_in_a_later_action_is_reported(window, monkeypatch):
    seen = []
    monkeypatch.setattr(sys, "excepthook", lambda kind, *_rest: seen.append(kind))
    window.later(lambda: 1 / 0)
    settle(window)
    assert seen == [ZeroDivisionError]


def test_only_the_names_of_files_are_patterns(run, tmp_path):
    for number in (1, 2):
        (tmp_path / f"[a] {number}.csv").write_text(f"Winner,Loser,Date\nAnn,Bob,2024-01-0{number}\n")
    assert run("matches", tmp_path / "[a] *.csv", "--format", "csv").stdout.count("Ann") == 2
    assert "none*.csv" in run("matches", tmp_path / "none*.csv").stderr


def test_a_message_keeps_its_letters_under_a_windows_code_page(tmp_path):
    command = [sys.executable, "-m", "skilldesk", "check", tmp_path / "Łódź.skilldesk"]
    done = subprocess.run(command, capture_output=True, env=os.environ | {"PYTHONIOENCODING": "cp1252"})
    assert "Łódź" in done.stderr.decode()


def test_an_old_sqlite_is_refused_by_name(tmp_path, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 34, 1))
    with pytest.raises(skilldesk.SkillDeskError, match=r"SQLite 3\.35"):
        skilldesk.open(tmp_path / "new.skilldesk", create=True)
    assert not list(tmp_path.iterdir())
