"""Importing a CSV file, beside bare `csv` and `executemany` into three indexed tables."""

import csv
import os
import sqlite3
import time
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp

from PySide6.QtCore import QEventLoop
from PySide6.QtWidgets import QApplication

import skilldesk
from benchmarks.archives import results_file
from benchmarks.harness import timed, within
from skilldesk.gui import app
from skilldesk.gui.transfer.wizard import Wizard
from skilldesk.importing.source import Source

SCHEMA = """
    CREATE TABLE matches (id INTEGER PRIMARY KEY, date, event, round, referee);
    CREATE INDEX by_event ON matches (event);
    CREATE TABLE sides (match_id, number, score, PRIMARY KEY (match_id, number)) WITHOUT ROWID;
    CREATE TABLE appearances (match_id, side, slot, player, PRIMARY KEY (match_id, side, slot)) WITHOUT ROWID;
    CREATE INDEX by_player ON appearances (player, match_id);
"""


def _new(folder):
    return Path(mkdtemp(dir=folder)) / "new.skilldesk"


def time_import(path, file):
    """From the file's path to the commit. Closing, which backs the archive up, is not counted."""
    with skilldesk.open(path, create=not path.exists()) as archive:
        return timed(lambda: archive.import_file(file, sport="foosball"), 1)[0]


def time_bare(path, file):
    def insert():
        with file.open(encoding="utf-8") as lines:
            rows = list(enumerate(csv.reader(lines)))[1:]
        with closing(sqlite3.connect(path)) as connection, connection:
            connection.executescript(SCHEMA)
            connection.executemany(
                "INSERT INTO matches VALUES (?,?,?,?,?)", ((at, *row[:3], row[7]) for at, row in rows)
            )
            sides = ((at, side, float(row[5 + side])) for at, row in rows for side in (0, 1))
            connection.executemany("INSERT INTO sides VALUES (?,?,?)", sides)
            appearances = (
                (at, side, slot, name)
                for at, row in rows
                for side in (0, 1)
                for slot, name in enumerate(row[3 + side].split(" / "))
            )
            connection.executemany("INSERT INTO appearances VALUES (?,?,?,?)", appearances)

    return timed(insert, 1)[0]


def time_wizard(path, file):
    """In the real window: the first reading, and an answer until its first rows show and until all do."""
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    skilldesk.open(path, create=True).close()
    app.prepare(QApplication.instance() or QApplication([]))
    window = app.start([path])

    def until(signal):
        loop = QEventLoop()
        signal.connect(loop.quit)
        loop.exec()
        wizard.repaint()
        return time.perf_counter() - start

    start = time.perf_counter()
    wizard = Wizard(window.workspace, [Source.file(file, sport="foosball")], "Import")
    wizard.open()
    first = until(wizard.planning.planned)
    start = time.perf_counter()
    wizard.columns.mapping.chosen.emit({"leave_out": ["Referee"]})
    shown, whole = until(wizard.planning.glimpsed), until(wizard.planning.planned)
    wizard.done(0)
    window.close()
    return first, shown, whole


def run():
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        os.environ["SKILLDESK_HOME"] = str(folder / "home")
        small = results_file(200_000)
        paths = [_new(folder) for _ in range(3)]
        turns = [(time_import(path, small), time_bare(_new(folder), small)) for path in paths]
        seconds, bare = map(min, zip(*turns, strict=True))
        yield within("Import 200,000 doubles from CSV", seconds, bare, "bare csv and SQL", 2)
        yield within("The same file again", time_import(paths[0], small), seconds, "the first import", 0.2)
        first, shown, whole = time_wizard(_new(folder), small)
        yield within("An answer in the wizard, until its first rows show", shown, first, "first reading", 0.1)
        yield within("The same, until every row is counted", whole, first, "first reading", 0.1)
