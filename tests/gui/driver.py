"""Working the real window as a user would."""

import time

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QMainWindow, QMessageBox

from skilldesk.presentation.wording import match_words


def settle(window, seconds=120):
    """Run the event loop until notices are delivered, pages have refreshed and no job is awaited."""
    deadline, quiet_turns = time.monotonic() + seconds, 0
    while quiet_turns < 4:
        assert time.monotonic() < deadline, "the window is still busy"
        QApplication.processEvents()
        quiet_turns += 1
        if window.desk and window.workspace.jobs.waiting:
            quiet_turns = 0
            time.sleep(0.001)


def focused():
    """With no window manager, nothing hands the keyboard back to the window when a dialog closes."""
    if QApplication.focusWidget() is None:
        windows = [w for w in QApplication.topLevelWidgets() if isinstance(w, QMainWindow) and w.isVisible()]
        (QApplication.activeModalWidget() or windows[-1]).activateWindow()
        QApplication.processEvents()
    assert QApplication.focusWidget() is not None, "no widget has the focus"
    return QApplication.focusWidget()


def type_text(text):
    """Into whichever widget has the focus."""
    for character in text:
        QTest.keyClicks(focused(), character)


def press(*keys):
    """Keys such as `Return` or `Ctrl+Z`, sent to whichever widget has the focus."""
    for key in keys:
        combination = QKeySequence(key)[0]
        QTest.keyClick(focused(), combination.key(), combination.keyboardModifiers())
        QApplication.processEvents()


def dismiss_message():
    """Close the open message box, and return its text."""
    box = QApplication.activeModalWidget()
    assert isinstance(box, QMessageBox)
    text = box.text()
    box.close()
    return text


def click_plot(plot, x, y):
    """A real click, at a point in the units of the axes."""
    QApplication.processEvents()
    place = plot.view.mapFromScene(plot.item.vb.mapViewToScene(QPointF(x, y)))
    QTest.mouseClick(plot.view.viewport(), Qt.MouseButton.LeftButton, pos=place)


def cells(view, title):
    at = [column.title for column in view.table.columns].index(title)
    return [view.rows.index(row, at).data() for row in range(view.rows.rowCount())]


def click_header(view, title):
    header = view.horizontalHeader()
    at = [column.title for column in view.table.columns].index(title)
    point = header.rect().center()
    point.setX(header.sectionViewportPosition(at) + header.sectionSize(at) // 2)
    QTest.mouseClick(header.viewport(), Qt.MouseButton.LeftButton, pos=point)


def words(archive):
    return [match_words(match) for match in archive.matches()]
