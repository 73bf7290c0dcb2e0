"""Names and groups in tables, and the buttons of empty pages."""

from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from skilldesk.domain.records import Selection
from skilldesk.gui.widgets.stacked import TitledRows
from skilldesk.presentation.columns import Column
from skilldesk.presentation.tables import Table
from tests.gui.driver import cells, settle
from tests.structure.test_champions import GROUPS

LEFT = Qt.MouseButton.LeftButton


def click(view, row, title, across=10):
    column = [one.title for one in view.table.columns].index(title)
    area = view.visualRect(view.rows.index(row, column))
    QTest.mouseClick(view.viewport(), LEFT, pos=QPoint(area.left() + across, area.center().y()))


def test_a_name_in_the_standings_opens_its_player(club, show, window):
    table = show(club, "Events").panels["standings"].table
    name = cells(table, "Name")[1]
    click(table, 1, "Name", across=110)
    settle(window)
    assert window.desk.entry.title == "Events"
    click(table, 1, "Name")
    settle(window)
    assert window.page.name.text() == name


def test_in_the_matches_a_click_chooses_the_row_and_the_next_opens_a_partner(club, show, window):
    usual = QApplication.doubleClickInterval()
    QApplication.setDoubleClickInterval(0)
    table = show(club, "Matches").table
    QApplication.setDoubleClickInterval(usual)
    assert cells(table, "Side 1")[1] == "Ann Lee / Bob"
    across = table.fontMetrics().horizontalAdvance("Ann Lee / Bo") + 7
    click(table, 1, "Side 1", across)
    settle(window)
    assert window.desk.entry.title == "Matches"
    click(table, 1, "Side 1", across)
    settle(window)
    assert window.page.name.text() == "Bob"


def test_an_empty_page_has_a_button_for_the_way_on(archive, show, window):
    page = show(archive, "Matches")
    QTest.mouseClick(page.body.buttons["Enter results"], LEFT)
    assert window.desk.entry.title == "Enter"
    archive.add("Ann beat Bob", event="Cup", sport="other")
    window.workspace.select(Selection(side_size=2))
    window.show_page("Matches")
    settle(window)
    QTest.mouseClick(page.body.buttons["Clear the filter"], LEFT)
    settle(window)
    assert cells(page.table, "Side 1") == ["Ann"]


def test_groups_stand_apart_beside_the_entry_line_and_teams_have_no_partners(archive, show, qtbot):
    groups = [
        line
        for name, lines in (("A", GROUPS[:3]), ("B", GROUPS[3:-1]))
        for line in (f"# Group {name}", *lines)
    ]
    archive.add(*groups, event="Cup", sport="football")
    page = show(archive, "Enter")
    assert [slot for slot, one in enumerate(page.editor.form.rows[0].fields) if one.isVisible()] == [0]
    qtbot.waitUntil(lambda: len(page.beside.standings.table) > 0, timeout=30_000)
    assert cells(page.beside.standings, "Name")[::4] == ["Group A", "Group B"]


def test_a_teams_name_heads_stacked_tables_only_if_it_heads_each():
    def session(first):
        return Table([Column("first", first), Column("result", "Result")], [("Ann", "1 up")], "Session")

    for teams, headings in ((["USA", "USA"], ["USA", "Result"]), (["USA", "Europe"], ["", "Result"])):
        assert [one.title for one in TitledRows().stacked(list(map(session, teams))).columns] == headings
