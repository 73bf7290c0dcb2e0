"""A seeded random walk through the real window: `python -m tests.gui.walk 5000`.

It clicks, types and chooses whatever is on the screen, often while jobs run. Only the file chooser is
replaced, and printing is left out. The seed fixes the choices, but not how far a job has got.
"""

import logging
import os
import random
import shutil
import sys
import tempfile
import threading
import traceback
from collections import Counter, deque
from contextlib import suppress
from pathlib import Path

import click
import pytest
from PySide6 import QtWidgets as W
from PySide6.QtCore import QEventLoop, QPoint, Qt, QThread, QTimer
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtTest import QTest

import skilldesk
from skilldesk.archive import Archive
from skilldesk.gui import app, dialogs
from tests.support import RYDER_CUP

LEFT = Qt.MouseButton.LeftButton
NAMES = [
    "Ann Lee",
    "Anne Lee",
    "Bob",
    "Cy",
    "Di",
    "Zoë",
    "<i>Eve",
    "=1+1",
    "Patrick Reed",
    "ro",
    "Bye",
    "東京",
]
SCORES = ["10-7", "10-0", "3&2", "1 up", "6-4 6-2", "6-2(4)", "2-1", "0-0", "w/o", "-/-", ""]
TEXTS = [
    *NAMES,
    *SCORES,
    "2016",
    "30 Sep 2016",
    "31/2/2017",
    "today",
    "0",
    "-1",
    "1e9",
    "nan",
    "%",
    "'",
    "x" * 300,
]
KEYS = "Return Tab Shift+Tab Esc Up Down Left Right Space Delete Backspace End Home F2 Ctrl+A Ctrl+C Ctrl+V"
MESSY = "Date,Winner,Loser,Score\n01.02.2018,Ann Lee,Bob,10-7\n,Anne Lee,Cy,6-Feb\n03.02.2018,Di,Di,10-1\n"
CONTROLS = (
    W.QAbstractButton | W.QComboBox | W.QLineEdit | W.QPlainTextEdit | W.QAbstractItemView | W.QTabBar
) | (W.QAbstractSpinBox | W.QGraphicsView | W.QSlider)


class Walk(logging.Handler):
    def __init__(self, window, folder, seed, haste=0.03):
        """`haste` is the chance, at each look, of acting while a job still runs."""
        super().__init__(logging.ERROR)
        self.window, self.folder, self.chance = window, folder, random.Random(seed)
        self.errors, self.done, self.trail = {}, Counter(), deque(maxlen=8)
        self._levels, self._haste, self._timing = [], haste, random.Random(seed)
        self.home = folder / "walk.skilldesk"
        (folder / "messy.csv").write_text(MESSY)
        with skilldesk.open(self.home, create=True) as archive:
            archive.import_file(shutil.copy(RYDER_CUP, folder))
            for month in range(1, 4):
                pairs = [self.chance.sample(NAMES[:7], 2) for _ in range(12)]
                lines = [f"{one} beat {other} 10-{at % 9}" for at, (one, other) in enumerate(pairs)]
                archive.add(lines, event=f"Night {month}", sport="foosball", date=f"2020-0{month}-01")

    def run(self, actions):
        """Returns each distinct error, with the actions that led to it."""
        self._actions, self._loop = actions, QEventLoop()
        with pytest.MonkeyPatch.context() as patch:
            patch.chdir(self.folder)
            patch.setattr(dialogs, "_chosen_files", self._choose_files)
            patch.setattr(sys, "excepthook", lambda _kind, error, _traceback: self._note(error))
            patch.setattr(threading, "excepthook", lambda caught: self._note(caught.exc_value))
            patch.setattr(logging.getLogger("skilldesk"), "handlers", [self])
            self.window.open_path(self.home)
            QTimer.singleShot(0, self._step)
            self._loop.exec()
            self.window.close()
            W.QApplication.processEvents()
        for path in self.folder.rglob("*.skilldesk"):
            with skilldesk.open(path, read_only=True) as archive:
                assert archive.check().sound, path
        return list(self.errors.values())

    def emit(self, record):
        self._note(record.exc_info[1] if record.exc_info else RuntimeError(record.getMessage()))

    def _note(self, error):
        text = "".join(traceback.format_exception(error))
        self.errors.setdefault(
            tuple(traceback.format_tb(error.__traceback__)[-1:]), "\n".join([*self.trail, text])
        )

    def _choose_files(self, dialog):
        dialog.deleteLater()
        if dialog.acceptMode() == W.QFileDialog.AcceptMode.AcceptSave:
            suffix = self.chance.choice(dialog.nameFilters()).rpartition("*")[2].rstrip(")")
            choices = [self.folder / f"{name}{suffix}" for name in (self.done.total(), "again", "no/folder")]
        else:
            choices = [self.home, self.folder / "messy.csv", self.folder / RYDER_CUP.name]
        return self.chance.choice([[], *([path] for path in choices)])

    def _step(self):
        """Driven by a timer, so that it goes on inside a dialog that blocks its caller."""
        level, window = QThread.currentThread().loopLevel(), self.window
        busy = window.desk and window.workspace.jobs.waiting
        if self.done.total() >= self._actions and not self._levels:
            self._loop.quit()
            return
        QTimer.singleShot(10 if busy else 1, self._step)
        if (self._levels and level <= self._levels[-1]) or (busy and self._timing.random() >= self._haste):
            return
        self._levels.append(level)
        try:
            self._act()
        finally:
            self._levels.pop()

    def _act(self):
        window, roll = self.window, self.chance.random()
        shown = [one for one in window.findChildren(W.QDialog) if one.isVisible()]
        top = W.QApplication.activePopupWidget() or W.QApplication.activeModalWidget() or [window, *shown][-1]
        top.activateWindow()
        if top is not window and roll < 0.1:
            self._log("close", top)
            top.close()
        elif (
            top is window
            and (window.desk is None or window.workspace.archive.path != self.home)
            and roll < 0.1
        ):
            self._log("reopen", top)
            window.open_path(self.home)
        elif top is window and roll < 0.16:
            pages = window.menus.by_title["&View"].actions()[:7]
            self._trigger(window, pages if roll < 0.08 else self._commands())
        elif roll < 0.17:
            self._log("another program writes", top)
            with suppress(skilldesk.SkillDeskError), Archive(self.home, backups=False) as other:
                other.add(self._line(), event="Night 1", sport="foosball")
        elif roll < 0.3:
            self._press(top.focusWidget() or top, self.chance.choice(KEYS.split()))
        else:
            controls = [one for one in top.findChildren(W.QWidget) if self._usable(one, top)]
            # Or the filter bar would hide every match for most of the walk.
            weights = [
                0.1 if window.desk and window.desk.filter_bar.isAncestorOf(one) else 1 for one in controls
            ]
            self._work(self.chance.choices(controls, weights)[0] if controls else top)

    def _commands(self):
        return [one for menu in self.window.menus.by_title.values() for one in menu.findChildren(QAction)]

    def _usable(self, widget, top):
        printing = isinstance(widget, W.QAbstractButton) and "Print" in widget.text().replace("&", "")
        there = isinstance(widget, CONTROLS) and widget.isVisible() and widget.isEnabled()
        return there and widget.window() is top and not printing

    def _work(self, widget):
        chance = self.chance
        if isinstance(widget, W.QAbstractButton):
            self._log("click", widget, widget.text())
            widget.click()
        elif isinstance(widget, W.QLineEdit | W.QPlainTextEdit):
            self._type(widget)
        elif isinstance(widget, W.QComboBox | W.QAbstractSpinBox | W.QSlider):
            self._press(widget, chance.choice(["Up", "Down", "Down", "Home", "PgDown"]))
        elif widget.actions() and chance.random() < 0.3:
            self._trigger(widget, widget.actions())
        else:
            area = widget.viewport() if isinstance(widget, W.QAbstractScrollArea) else widget
            height = min(area.height(), 160) if isinstance(widget, W.QAbstractItemView) else area.height()
            point = QPoint(chance.randint(0, area.width()), chance.randint(0, height))
            modifier = chance.choice(
                [Qt.KeyboardModifier.NoModifier] * 4 + [Qt.KeyboardModifier.ShiftModifier]
            )
            self._log("point", widget, point)
            widget.setFocus()
            QTest.mouseMove(area, point)
            chance.choice([QTest.mouseClick] * 3 + [QTest.mouseDClick])(area, LEFT, modifier, point)

    def _type(self, field):
        chance = self.chance
        lines = "line" in field.accessibleName().lower() or isinstance(field, W.QPlainTextEdit)
        text = (
            self._line()
            if chance.random() < (0.8 if lines else 0.05)
            else chance.choice([*TEXTS, *[""] * 12])
        )
        if lines and chance.random() < 0.15:
            text += f"\n{self._line()}\n# Final\n{self._line()}"
        self._log("type", field, text[:60])
        field.setFocus()
        field.selectAll()
        QTest.keyClick(field, Qt.Key.Key_Delete)
        if text.isascii() and text.isprintable() and len(text) < 30:
            QTest.keyClicks(field, text)
        else:
            W.QApplication.clipboard().setText(text)
            QTest.keyClick(field, Qt.Key.Key_V, Qt.KeyboardModifier.ControlModifier)
        if chance.random() < 0.6 and W.QApplication.activeModalWidget() in (None, field.window()):
            QTest.keyClick(field, Qt.Key.Key_Return)

    def _line(self):
        one, two, three, four = self.chance.sample(NAMES, 4)
        score = self.chance.choice([*SCORES, *["10-5"] * 8])
        forms = [
            f"{one} beat {two} {score}",
            f"{one}/{two} v {three}/{four} {score}",
            f"{one} > {two} = {three}",
        ]
        return self.chance.choices(forms, [4, 2, 1])[0]

    def _press(self, widget, key):
        self._log("press", widget, key)
        combination = QKeySequence(key)[0]
        QTest.keyClick(widget, combination.key(), combination.keyboardModifiers())

    def _trigger(self, owner, actions):
        commands = [one for one in actions if one.isEnabled() and not W.QMenu.menuInAction(one)]
        words = {one: one.text().replace("&", "") for one in commands}
        if allowed := [one for one, text in words.items() if text and not text.startswith(("Quit", "Print"))]:
            action = self.chance.choice(allowed)
            self._log("choose", owner, words[action])
            action.trigger()

    def _log(self, verb, widget, detail=""):
        place = widget.window()
        place = type(place).__name__ if place is not self.window or not place.desk else place.desk.entry.title
        self.done[place] += 1
        self.trail.append(f"{self.done.total()} {place}: {verb} {widget.accessibleName()} {detail}")


@click.command()
@click.argument("actions", default=5000)
@click.option("--seed", default=1)
def main(actions, seed):
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    with tempfile.TemporaryDirectory() as folder:
        os.environ["HOME"] = os.environ["SKILLDESK_HOME"] = folder
        app.prepare(W.QApplication([]))
        walk = Walk(app.start([]), Path(folder), seed)
        errors = walk.run(actions)
    click.echo(
        "\n\n".join([*errors, f"{walk.done.total()} actions, {len(errors)} errors: {dict(walk.done)}"])
    )
    sys.exit(bool(errors))


if __name__ == "__main__":
    main()
