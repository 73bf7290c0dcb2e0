from itertools import combinations

import pytest
from PySide6.QtTest import QTest

from skilldesk import Selection
from skilldesk.gui.predict import cards
from skilldesk.gui.predict.history import HistoryPanel
from tests.forecast.test_forecaster import write_tour
from tests.gui.driver import focused, press, settle, type_text

NAMES = ["Ann Lee", "Ann Roe", "<i>Cy", "Di", "Ed", "Flo"]


@pytest.fixture
def page(window, archive):
    """Each beats all who come later in `NAMES`."""
    for year in (2020, 2022, 2024):
        lines = [
            f'"{NAMES[one]}" v "{NAMES[other]}" 10-{10 - other + one}'
            for one, other in combinations(range(6), 2)
        ]
        archive.add(*lines, event=f"Club {year}", sport="foosball", date=f"{year}-03-01")
    window.show_archive(archive)
    press("Ctrl+7")
    settle(window)
    return window.desk.pages["Predict"]


def add(window, *names):
    for name in names:
        field = focused()
        type_text(name)
        press("Return")
        window.activateWindow()  # With no window manager, the list of completions keeps the keyboard.
        field.setFocus()
        settle(window)


def test_chances_follow_the_names_typed(window, page):
    add(window, "lee", "di")
    press("Tab")
    add(window, "flo/Newbie")
    expected = page.archive.predict("Ann Lee/Di v Flo/Newbie").forecasts
    assert page.chances.prediction.forecasts == expected
    assert page.chances.figures[0].text() == f"Ann Lee / Di {cards._percent(expected[0].win)}"
    assert "expect Ann Lee / Di to win by" in page.chances.sentence.text()
    assert "Newbie counts as a newcomer" in page.chances.warning.text()
    press("Backspace")
    settle(window)
    assert page.chances.prediction.forecasts[0].sides[1] == ("Flo",)


def test_only_what_suits_the_sport_is_shown_and_the_engine_folds_away(window, page):
    assert (page.form.isVisible(), page.chances.ground.isVisible(), page.teams.isVisible()) == (
        False,
        False,
        True,
    )
    page.fold.click()
    assert page.form.isVisible()
    page.archive.add(["Leeds beat York 2-0", "York beat Leeds 1-0"], event="League", sport="football")
    window.workspace.select(Selection("football"))
    settle(window)
    assert not page.teams.isVisible()


def test_one_click_tries_the_top_two(window, page):
    page.chances.answer.buttons["Try the top two"].click()
    settle(window)
    assert page.chances.prediction.forecasts[0].sides == (("Ann Lee",), ("Ann Roe",))


def test_a_name_that_could_be_two_players_is_not_guessed(window, page):
    page.chances.sides[1].show_names(["Flo"])
    type_text("ann")
    settle(window)
    assert page.chances.prediction is None
    assert "could be Ann Lee or Ann Roe" in page.chances.answer.message.text()


def test_a_new_result_moves_the_forecast(window, page):
    for side, name in zip(page.chances.sides, ("Flo", "Ed"), strict=True):
        side.show_names([name])
    settle(window)
    before = page.chances.prediction.forecasts[0].win
    page.archive.add("Flo v Ed 10-5", event="Club 2024", date="2024-03-02")
    settle(window)
    assert page.chances.prediction.forecasts[0].win > before


def test_fairest_teams_of_last_times_players(window, page):
    press("Alt+L")
    QTest.qWait(150)
    settle(window)
    fairest = page.teams.prediction.forecasts[0]
    assert sorted(fairest.sides[0] + fairest.sides[1]) == sorted(NAMES)
    page.teams.table.setFocus()
    page.teams.table.choose_row(0)
    press("Return")
    settle(window)
    assert page.chances.prediction.forecasts == (fairest,)


def test_fixtures_of_the_archive_and_of_a_file(window, page, tmp_path, monkeypatch):
    press("Alt+X")
    settle(window)
    assert "no fixtures here" in page.fixtures.answer.message.text()
    page.archive.add("Di v Flo", event="Club 2024", date="2024-04-01")
    settle(window)
    assert [row[1:3] for row in page.fixtures.table.table.rows] == [["Di", "Flo"]]
    (path := tmp_path / "next.csv").write_text("Date,Side 1,Side 2\n2024-05-01,Ed,Di\n")
    monkeypatch.setattr(cards, "ask_files", lambda *_: [path])
    page.fixtures.open.setFocus()
    press("Space")
    settle(window)
    assert [row[1:3] for row in page.fixtures.table.table.rows] == [["Ed", "Di"]]


def test_engines_are_compared_and_one_is_adopted(window, page):
    press("Alt+M")
    window.workspace.jobs.cancel()
    assert page.scores.again.isVisible()
    page.scores.again.click()
    settle(window)
    assert len(page.scores.table.table.rows) == 6
    assert len(page.scores.plot.legend.items) == 5
    assert "sides about" in page.scores.plot.hit(70, 70).text
    press("Down", "Return")
    settle(window)
    assert page.chances.basis.ratings.prepared.engine.name == page.scores.evaluation.engines[1].engine


def test_an_empty_archive_says_what_to_do(window, archive):
    window.show_archive(archive)
    press("Ctrl+7")
    settle(window)
    assert "Enter or import" in window.desk.pages["Predict"].body.message.text()


def test_history_is_of_the_players_own_sport(window, page):
    page.archive.add("Gus beat Hal 1-0", event="Blitz", sport="chess", date="2024-05-01")
    panel = HistoryPanel(window.workspace)
    page.layout().addWidget(panel)
    for name, sport in (("Gus", "chess"), ("Ed", "foosball")):
        panel.show_player(page.archive.player(name).id)
        settle(window)
        assert panel.heading.text() == f"All-time peaks (Through time, {sport})"


def test_history_overlays_players_and_peaks(window, page):
    panel = HistoryPanel(window.workspace)
    page.tabs.setCurrentIndex(page.tabs.addTab(panel, "History"))
    panel.show_player(page.archive.player("Ed").id)
    panel.others.field.setFocus()
    add(window, "<i>Cy", "Nobody")
    panel.peaks.setFocus()
    assert panel.problem.text() == "Nobody has no rated match here."
    panel.peaks.choose_row(0)
    press("Return")
    settle(window)
    assert [entry.text for _, entry in panel.plot.legend.items] == ["Ed", "&lt;i&gt;Cy", "Ann Lee"]
    assert " to " in panel.plot.hit(0, 0).text
    panel.engine.setFocus()
    press("Down")
    settle(window)
    assert panel.found.engine == "elo"
    assert panel.found.players[0].low is None


def test_the_surface_is_offered_where_skill_depends_on_it(window, archive, tmp_path):
    archive.import_file(write_tour(tmp_path / "tour.csv"), sport="foosball")
    window.show_archive(archive)
    press("Ctrl+7")
    settle(window)
    page = window.desk.pages["Predict"]
    for side, name in zip(page.chances.sides, ("Player A", "Player P"), strict=True):
        side.show_names([name])
    page.teams.present.show_names(["Player A", "Player B", "Player O", "Player P"])
    assert page.chances.condition.count() == 3
    page.chances.sides[1].field.setFocus()
    press("Tab")
    assert focused() is page.chances.condition
    press("Down")
    settle(window)
    on_clay = archive.predict("Player A v Player P", details={"Surface": "Clay"})
    assert page.chances.prediction.forecasts == on_clay.forecasts
    assert page.teams.prediction.forecasts[0].condition == on_clay.forecasts[0].condition
