"""The Odds tab of the Events page."""

from tests.gui.driver import cells
from tests.odds.test_odds import season


def test_odds_are_one_key_from_an_unfinished_table(archive, show, use):
    archive.add(season(rounds=3), "2020-09-22 A v B", event="League", sport="football")
    page = show(archive, "Events")
    use("Alt+D")
    odds = page.panels["odds"]
    assert cells(odds.table, "Title")[0] == f"{odds.odds.entrants[0].title:.1%}"
    odds.bottom.setFocus()
    use("Up")
    assert any(cells(odds.table, "Bottom 1"))
    odds.views.setFocus()
    use("Down", "Down")
    assert set(cells(odds.table, "Match")) == {"A v B"}
    use("Down")
    assert odds.plot.isVisible()
    assert odds.plot.chart.marks[0].x.tolist() == [0, 4, 8, 12]


def test_the_tab_asks_for_an_unknown_shape_and_goes_once_there_is_a_champion(archive, show, use):
    archive.add("A v B 1-0", "B v C 1-0", "C v D 1-0", event="Club", sport="other")
    page = show(archive, "Events")
    use("Alt+D")
    odds = page.panels["odds"]
    assert "how often each two meet" in odds.body.message.text()
    odds.meetings.setFocus()
    use("Down", "Down")
    assert odds.odds.to_play == 3
    archive.add("A v C 1-0", "A v D 1-0", "B v D 1-0", event="Club")
    use("Shift")
    assert not page.tabs.isTabVisible(page.tabs.indexOf(odds))


def test_cancelled_odds_can_be_asked_for_again(archive, show, use, window):
    archive.draw("Cup", list("ABCD"), sport="football", system="knockout")
    page = show(archive, "Events")
    odds = page.panels["odds"]
    page.tabs.setCurrentWidget(odds)
    window.workspace.jobs.cancel()
    use("Shift")
    assert odds.body.message.text() == "Cancelled."
    odds.again.setFocus()
    use("Space")
    assert len(cells(odds.table, "Final")) == 4
