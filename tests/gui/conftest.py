import gc

import pytest
from PySide6.QtCore import QEvent
from PySide6.QtWidgets import QApplication

from skilldesk.gui.app import prepare
from skilldesk.gui.window import MainWindow
from tests.gui.driver import press, settle, type_text


@pytest.fixture(scope="session")
def application(qapp):
    prepare(qapp)
    gc.enable()
    return qapp


@pytest.fixture(autouse=True)
def collect_on_the_gui_thread(application):
    gc.disable()
    yield
    application.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    gc.collect(1)
    gc.enable()


@pytest.fixture
def window(qtbot):
    """The real main window, active and on the welcome page. `window.show_archive(archive)` opens one."""
    window = MainWindow()
    qtbot.addWidget(window)
    window.resize(1366, 740)
    with qtbot.waitActive(window):
        window.show()
        window.activateWindow()
    yield window
    window.close()


@pytest.fixture
def club(archive):
    details = {"sport": "foosball", "event": "Club night"}
    archive.add(
        "Ann Lee v Bob 10-7", "Zoë v Bob 10-2", "Ann Lee/Bob v Cy/Zoë 4-10", date="2024-05-01", **details
    )
    archive.add("Anne Lee v Cy 10-9", date="2024-05-08", **details)
    return archive


@pytest.fixture
def use(window):
    """`use("Ctrl+2", "'zoe", "Down")` presses keys, types what follows a `'`, and waits after each."""

    def use(*steps):
        for step in steps:
            type_text(step[1:]) if step.startswith("'") else press(step)
            settle(window)
            # With no window manager, nothing else hands the focus to a dialog and back.
            (QApplication.activeModalWidget() or window).activateWindow()
            settle(window)

    return use


@pytest.fixture
def show(window):
    def show(archive, title):
        window.show_archive(archive, title)
        settle(window)
        return window.desk.pages[title]

    return show
