"""Making and changing events on the Events page, by keyboard."""

from PySide6.QtWidgets import QApplication

from skilldesk.domain.records import Event
from tests.gui.driver import cells, settle, words


def test_an_event_is_created_with_squads_and_shows_its_running_score(archive, show, use, window):
    page = show(archive, "Events")
    use(
        "Ctrl+Shift+N",
        "'Cup",
        "Tab",
        "'Golf",
        "Tab",
        "'Red: Ann, Cy",
        "Return",
        "'Blue: Bob, Di",
        "Ctrl+Return",
    )
    assert (page.name.text(), page.score.text()) == ("Cup", "Red 0 – 0 Blue")
    archive.add("Ann halved with Bob", "Di beat Cy 2&1", "Ann v Di", event="Cup")
    settle(window)
    assert page.score.text() == "Blue 1.5 – 0.5 Red"
    assert "1 fixture still to be played" in page.panels["standings"].notes.text()
    use("Alt+M")
    use("F2", "'3&2", "Return", "Alt+S")
    assert cells(page.panels["standings"].table, "Points") == ["1.5", "1", "0.5", "0"]


def test_new_rules_reorder_the_standings(archive, show, use, window):
    archive.add("A v B 1-0", "C v B 0-0", "C v D 0-0", event="League", sport="football")
    page = show(archive, "Events")
    assert cells(page.panels["standings"].table, "Name")[0] == "A"
    use("Down", "F2", "Alt+P", "Tab", "Space", "Alt+W", "'lots", "Return")
    assert "not a number" in QApplication.activeModalWidget().problem.text()
    use("Ctrl+A", "'1", "Return")
    use("Return")
    assert cells(page.panels["standings"].table, "Name")[0] == "C"
    use("Alt+S", "Down", "Return")
    assert window.desk.entry.title == "Players"


def test_points_are_docked_and_the_away_table_is_shown(archive, show, use):
    archive.add("A v B 1-0", "B v A 1-1", event="League", sport="football")
    panel = show(archive, "Events").panels["standings"]
    panel.adjust.setFocus()
    use("Space", "Ctrl+A", "'A", "Tab", "Tab", "'4", "Tab", "'Late", "Return")
    assert cells(panel.table, "Name") == ["B", "A"]
    assert "A: 4 points docked (Late)." in panel.notes.text()
    panel.views.setFocus()
    use("Down", "Down")
    assert (cells(panel.table, "Name"), cells(panel.table, "Points")) == (["A", "B"], ["1", "0"])


def test_a_stage_takes_another_rule_book_and_a_series_has_an_order_of_merit(archive, show, use):
    archive.save_event(Event(0, "Cup", "football", series="Cups"))
    archive.add("# Group A", "A v B 1-0", "B v C 1-0", "A v C 1-0", "# Final", "A v B 1-0", event="Cup")
    page = show(archive, "Events")
    page.tabs.setCurrentWidget(page.panels["standings"])
    page.panels["standings"].stage_rules.setFocus()
    use("Space", "Alt+P", "Down", "Down", "Return")
    assert archive.stages(1)[0].rules.preset == "premier-league"
    page.panels["standings"].merit.setFocus()
    use("Space")
    assert cells(QApplication.activeModalWidget().table, "Points") == ["25", "18", "15"]
    use("Escape")


def test_a_series_is_added_up_and_an_event_deleted(archive, show, use, window):
    for year in ("2023", "2024"):
        archive.save_event(Event(0, f"League {year}", "football", series="League"))
        archive.add("A v B 1-0", event=f"League {year}", date=year)
    page = show(archive, "Events")
    assert (page.name.text(), cells(page.panels["standings"].table, "Points")) == ("League 2024", ["3", "0"])
    page.whole_series.setFocus()
    use("Space")
    assert (page.name.text(), cells(page.panels["standings"].table, "Points")) == ("League", ["6", "0"])
    assert page.publishes()["selection"].events == ("League 2023", "League 2024")
    use("Ctrl+F", "Down", "Del", "Return")
    assert (page.name.text(), archive.match_count()) == ("League 2023", 1)


def test_a_renamed_event_stays_chosen_though_the_search_no_longer_finds_it(club, show, use):
    club.add("A v B 1-0", event="Open", sport="football", date="2025")
    page = show(club, "Events")
    use("'club", "Alt+M", "Ctrl+F", "Down", "F2", "Ctrl+A", "'Thursdays", "Return")
    assert (page.name.text(), page.events.search.text(), page.panels["matches"].matches.count.text()) == (
        "Thursdays",
        "",
        "4 matches",
    )


def test_rounds_are_reordered_and_renamed(archive, show, use):
    archive.add("# Final", "A v B 1-0", "# Semi", "A v C 1-0", event="Cup", sport="football")
    page = show(archive, "Events")
    use("Alt+R", "Alt+Down", "F2", "'The final", "Return")
    assert cells(page.panels["rounds"].rounds.view, "Round") == ["Semi", "The final"]
    assert words(archive) == ["A beat C 1-0", "A beat B 1-0"]
    use("Del")
    assert cells(page.panels["rounds"].rounds.view, "Round") == ["Semi"]
