"""The Events page shows an event as it was played."""

from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest

from tests.gui.driver import cells
from tests.structure.test_champions import GROUPS, LEAGUE

CUP = [*GROUPS, "A v E 0-1", "D v B 1-0", "E v D 2-0"]


def test_a_cup_opens_on_its_bracket_which_leads_to_matches_and_players(archive, show, use, window):
    archive.add(*CUP, event="Cup", sport="football")
    page = show(archive, "Events")
    view = page.panels["bracket"].bracket
    assert ">E</a> · Runner-up" in page.result.text()
    assert "from the fixtures alone" in page.result.text()
    assert view.isVisible()
    use("Alt+G")
    assert cells(page.panels["groups"].table, "Name") == ["Group A", "A", "B", "C", "Group B", "D", "E", "F"]
    use("Alt+B", "Left", "Down")
    assert view.boxes[view.current][1].words == "D beat B 1-0"
    use("Return")
    assert window.desk.entry.title == "Matches"
    use("Ctrl+4")
    corner = view.boxes[0][0].topLeft().toPoint()
    QTest.mouseClick(view.viewport(), Qt.MouseButton.LeftButton, pos=corner + QPoint(9, 9))
    assert window.desk.entry.title == "Players"


def test_a_record_of_matches_is_given_a_stage_and_then_places(archive, show, use):
    archive.add(*LEAGUE[:-1], event="Cup", sport="football")
    page = show(archive, "Events")
    assert "No champion" in page.result.text()
    assert page.tabs.tabText(page.tabs.currentIndex()) == "Record of matche&s"
    page.stages.setFocus()
    use("Space", "Tab", "Tab", "Tab", "Tab", "Space", "Return")
    assert page.view.standings.champion == ["A"]
    assert "fixtures alone" not in page.result.text()
    page.places.setFocus()
    use("Space", "'C", "Return", "'3 A", "Ctrl+Return")
    assert cells(page.panels["standings"].table, "Name") == ["C", "B", "A", "D"]


def test_a_hockey_table_fits_a_small_window_with_its_tie_breaks(archive, show, window):
    jackets, leafs = "Columbus Blue Jackets", "Toronto Maple Leafs"
    results = (f"{jackets} v Elm 4-1", f"{leafs} v Fir 3-2 OT", "Ash v Box 2-0", "Ash v Oak 2-0")
    archive.add(*results, event="League", sport="hockey", accept=True)
    window.resize(1280, 640)
    table = show(archive, "Events").panels["standings"].table
    assert "wins in regular time" in cells(table, "Tie-break")
    assert table.horizontalScrollBar().maximum() == 0
    assert table.columnWidth(len(table.table.columns) - 1) > table.fontMetrics().horizontalAdvance(
        "wins in regular time"
    )
