"""A 1080p laptop at 150% has 1280 x 640 to give."""

from importlib import import_module
from pkgutil import walk_packages
from string import ascii_uppercase

from PySide6.QtCore import QSize, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QDialog, QWidget

from skilldesk import Event, gui
from skilldesk.gui.basics import button, label
from tests.gui import tour
from tests.gui.driver import settle

SCREEN = QSize(1280, 640)
LONG = "The Royal and Ancient Worshipful Company of Table Footballers’ Open Invitation Championship"


def descendants(kind):
    return {one for child in kind.__subclasses__() for one in (child, *descendants(child))}


def go_round(window, event):
    """Returns the classes of the dialogs, once everything has been seen to fit."""
    faults, kinds = {}, set()

    def look(name, shown):
        grown = [f"grew to {shown.size().toTuple()}"] * (shown.size().boundedTo(SCREEN) != shown.size())
        if found := grown + tour.clipped(shown):
            faults[name] = found

    window.workspace.show_page("Events", event.id)
    for name in tour.pages(window):
        look(name, window)
    for dialog in tour.dialogs(window, event):
        kinds.update(type(dialog).__mro__)
        for name in tour.tabs(window, dialog, type(dialog).__name__):
            look(name, dialog)
    look("The window, afterwards", window)
    assert not faults, "\n".join(f"{name}: {found}" for name, found in faults.items())
    return kinds


def test_a_small_archive_fits(window):
    window.resize(SCREEN)
    settle(window)
    assert not tour.clipped(window)
    window.centralWidget().buttons["The 2016 Ryder Cup"].click()
    settle(window)
    go_round(window, window.workspace.archive.events()[0])


def test_a_large_archive_with_long_names_fits_in_every_dialog_that_there_is(window):
    window.resize(SCREEN)
    window.centralWidget().buttons["A tournament in progress"].click()
    settle(window)
    archive = window.workspace.archive
    names = [
        f"Maximiliana Wolfeschlegelsteinhausen-Featherstonehaugh {last}" for last in ascii_uppercase[:24]
    ]
    archive.save_event(Event(0, f"{LONG} 2027", "foosball", series=LONG, season="2027", notes=LONG))
    archive.draw(f"{LONG} 2027", *names, system="groups-knockout", groups=6, advance=2, date="today")
    for one in archive.progress(f"{LONG} 2027").ready[:3]:
        archive.add(f"{one.sides[0]} beat {one.sides[1]} 10-3 [Surface=Glass]", event=f"{LONG} 2027")
    opened = go_round(window, archive.find_event(f"{LONG} 2027"))
    for module in walk_packages(gui.__path__, "skilldesk.gui."):
        import_module(module.name)
    ours = {one for one in descendants(QDialog) if one.__module__.startswith("skilldesk.")}
    assert not ours - opened, f"Open these in tests/gui/tour.py: {ours - opened}"


def test_what_is_cut_off_is_noticed(qtbot):
    qtbot.addWidget(top := QWidget())
    parts = label("One line", wrap=False), label("Many words " * 9), button("Save", print), label("Fine")
    for one, place in zip(
        parts, [(0, 0, 9, 30), (0, 0, 90, 30), (150, 0, 90, 30), (0, 0, 90, 30)], strict=True
    ):
        one.setParent(top)
        one.setGeometry(*place)
    top.resize(200, 100)
    top.show()
    assert [one.split("” ")[1] for one in tour.clipped(top)] == ["is cut short", "is cut short", "sticks out"]


def test_the_undo_button_names_its_step_and_takes_it_back(window, archive):
    window.show_archive(archive)
    undo = window.desk.tools["Undo"]
    assert not undo.isEnabled()
    archive.add("Ann beat Bob", event="Club", sport="other")
    settle(window)
    assert "Ann v Bob" in undo.toolTip()
    QTest.mouseClick(undo, Qt.MouseButton.LeftButton)
    assert archive.match_count() == 0
