"""Every table in the window copies to a spreadsheet, and every plot saves as a picture."""

import csv
from xml.etree import ElementTree

import pyqtgraph as pg
import pytest
from PySide6.QtCore import QSize
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication, QTableView, QTabWidget, QTreeView

from skilldesk.gui.pages import PAGES
from skilldesk.gui.widgets import plot_saving
from skilldesk.gui.widgets.tables import TableView
from tests.gui.driver import press, settle
from tests.support import awkward_club


def each_view(window, parent):
    """Turn to every tab that is on show."""
    settle(window)
    yield
    for tabs in parent.findChildren(QTabWidget):
        if tabs.isVisible() and not any(
            one.isAncestorOf(tabs) for one in parent.findChildren(QTabWidget) if one is not tabs
        ):
            for at in filter(tabs.isTabVisible, range(tabs.count())):
                tabs.setCurrentIndex(at)
                yield from each_view(window, tabs.currentWidget())


def check_copy(table):
    assert isinstance(table, TableView)
    QApplication.clipboard().clear()
    table.setFocus()
    press("Ctrl+C")
    settle(table.window())
    head, *rows = csv.reader(QApplication.clipboard().text().splitlines(), delimiter="\t")
    assert (len(head), len(rows)) == (table.model().columnCount(), table.model().rowCount())
    assert not [cell for row in (head, *rows) for cell in row if cell.startswith("=")]


def check_save(view, folder, monkeypatch):
    for path in (folder / "plot.png", folder / "plot.svg"):
        path.unlink(missing_ok=True)
        monkeypatch.setattr(plot_saving, "ask_new_file", lambda *_asked, path=path: path)
        next(action for action in view.actions() if action.text().startswith("Save")).trigger()
        QApplication.activeModalWidget().submit()
    assert QImage(folder / "plot.png").size() == QSize(1600, 1000)
    view.window().activateWindow()
    next(action for action in view.actions() if action.text() == "Copy the numbers").trigger()
    assert len(QApplication.clipboard().text().splitlines()) > 1
    settle(view.window())
    assert len(list(ElementTree.parse(folder / "plot.svg").iter())) > 10


@pytest.mark.parametrize("title", [page.title for page in PAGES])
def test_tables_copy_and_plots_save(window, archive, title, tmp_path, monkeypatch):
    for _ in range(4):
        awkward_club(archive)
    window.show_archive(archive, title)
    page, checked = window.show_page(title), set()
    for _ in each_view(window, page):
        for view in (
            *page.findChildren(QTableView),
            *page.findChildren(QTreeView),
            *page.findChildren(pg.PlotWidget),
        ):
            if view.isVisible() and view not in checked:
                checked.add(view)
                check_save(view, tmp_path, monkeypatch) if isinstance(view, pg.PlotWidget) else check_copy(
                    view
                )
    assert checked
