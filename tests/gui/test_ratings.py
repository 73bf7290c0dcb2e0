import threading
import time
from dataclasses import replace

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

import skilldesk
from skilldesk.domain.weights import Weight
from skilldesk.gui.enter.dialog import MatchDialog
from skilldesk.gui.players.dialog import PlayerDialog
from skilldesk.gui.ratings.page import RatingsPage
from skilldesk.rating.registry import ENGINES
from skilldesk.rating.ridge.engine import RidgeFit
from tests.gui.driver import click_plot, press, settle, type_text
from tests.support import RYDER_CUP, shared

LEAGUE = ["Ann beat Bob 3-0", "Bob beat Cy 3-0", "Ann beat Cy 6-0", "Cy beat <i>Di 2-0"] * 3


def ratings_page(window, archive):
    window.show_archive(archive, "Ratings")
    settle(window)
    return window.show_page("Ratings")


def column(page, title):
    at = [one.title.replace("Team", "Player") for one in page.table.table.columns].index(title)
    return [page.table.rows.cells(row)[at] for row in range(page.table.rows.rowCount())]


def open_tab(window, page, title):
    page.tabs.setCurrentWidget(page.details[title])
    settle(window)
    return page.details[title]


def fill(window, field, text):
    field.setFocus()
    press("Ctrl+A", "Backspace")
    type_text(text)
    press("Return")
    settle(window)


@pytest.fixture
def page(window, archive):
    archive.add(LEAGUE, event="League", sport="football", date="2024-05-01")
    return ratings_page(window, archive)


class Gate:
    """Holds up whoever passes, who notices a cancel only if `ticking`."""

    def __init__(self, ticking):
        self.ticking, self.threads = ticking, []
        self.opened, self.left = threading.Event(), threading.Event()

    def before(self, work):
        def held(*arguments):
            self.threads.append(threading.current_thread())
            deadline = time.monotonic() + 30
            try:
                while not self.opened.wait(0.002) and time.monotonic() < deadline:
                    if self.ticking:
                        next(filter(callable, arguments))(0.5)
                return work(*arguments)
            finally:
                self.left.set()

        return held


def hold(monkeypatch, name, ticking):
    gate = Gate(ticking)
    monkeypatch.setitem(ENGINES, name, replace(ENGINES[name], fit=gate.before(ENGINES[name].fit)))
    return gate


def test_matches_entered_by_keys_are_rated_after_reopening(window, tmp_path, qtbot):
    path = tmp_path / "club.skilldesk"
    with skilldesk.open(path, create=True) as archive:
        archive.save_event(skilldesk.Event(0, "Club night", "foosball"), {"Club": ["Ann", "Bob", "Cy"]})
    window.open_path(path)
    settle(window)
    for line in ("bo beat an 10-2", "an beat cy 10-7", "bo beat cy 10-1"):
        type_text(line)
        press("Return")
        settle(window)
    press("Ctrl+W")
    window.open_path(path)
    settle(window)
    press("Ctrl+5")
    settle(window)
    page = window.desk.pages["Ratings"]
    assert (column(page, "Player"), column(page, "W")) == (["Bob", "Ann", "Cy"], [2, 1, 0])


def test_the_ryder_cup_shows_rory_mcilroy_first_with_the_curve(window, archive):
    archive.import_file(RYDER_CUP)
    page = ratings_page(window, archive)
    assert column(page, "Player")[0] == "Rory McIlroy"
    page.dots.every_row.trigger()
    assert list(page.dots.drawn[0].x) == column(page, "Rating")
    assert page.why.words.text().startswith("Rory McIlroy is 1st, rated 1638, 1.7 holes in 18 better")
    fit = open_tab(window, page, "Fit")
    assert "penalty of 1.546 " in fit.words.text()
    assert fit.curve.drawn[0].y.min() == pytest.approx(0.037026, abs=1e-6)
    assert open_tab(window, page, "Key matches").table.table.rows[0][0].endswith("would lead")


def test_a_premier_league_season_shows_its_density(window, archive):
    archive.import_file(shared("soccer/premier-league/season-1819.csv"))
    page = ratings_page(window, archive)
    view = open_tab(window, page, "Spread").view
    assert view.isVisible()
    assert "1.0928" in view.words.text()
    click_plot(view.plot, 0.19, 0)
    assert column(page, "Player")[page.table.current_row()] == "Chelsea"


def test_an_empty_archive_says_what_to_do_and_fills_after_a_save(window, archive):
    page = ratings_page(window, archive)
    assert "Enter or import" in page.body.message.text()
    archive.add("Ann beat Bob 2-0", event="League", sport="football")
    settle(window)
    assert column(page, "Player") == ["Ann", "Bob"]


@pytest.mark.parametrize("engine", ENGINES)
def test_every_engine_fills_every_tab(window, page, engine):
    page.form.choose(engine)
    settle(window)
    assert page.summary.text().startswith(ENGINES[engine].label)
    for title in page.details:
        detail = open_tab(window, page, title)
        assert detail.currentWidget() is detail.content


def test_engines_run_off_the_gui_thread_and_can_be_cancelled(window, page, qtbot, monkeypatch):
    gate = hold(monkeypatch, "elo", ticking=True)
    page.form.choose("elo")
    qtbot.waitUntil(lambda: bool(gate.threads))
    assert gate.threads != [threading.main_thread()]
    press("Ctrl+.")
    assert not window.workspace.jobs.waiting
    assert gate.left.wait(10)
    assert page.summary.text().endswith("(out of date)")
    assert column(page, "Player")[0] == "Ann"
    gate.opened.set()
    qtbot.mouseClick(page.again, Qt.MouseButton.LeftButton)
    settle(window)
    assert page.summary.text() == "Elo ratings of 4 teams from 12 matches"


def test_a_late_answer_is_dropped(window, page, qtbot, monkeypatch):
    gate = hold(monkeypatch, "elo", ticking=False)
    page.form.choose("elo")
    qtbot.waitUntil(lambda: bool(gate.threads))
    page.form.choose("bradley-terry")
    settle(window)
    gate.opened.set()
    gate.threads[0].join()
    settle(window)
    assert page.view.ratings.board.engine == "bradley-terry"


def test_the_table_is_shown_before_the_intervals_arrive(window, page, qtbot, monkeypatch):
    gate = Gate(ticking=True)
    monkeypatch.setattr(RidgeFit, "intervals", gate.before(RidgeFit.intervals))
    page.archive.add("Ed beat Ann 9-0", event="League", date="2024-05-02")
    qtbot.waitUntil(lambda: column(page, "Player")[0] == "Ed")
    assert not page.view.ratings.board.has_intervals
    gate.opened.set()
    settle(window)
    assert all(" to " in text for text in column(page, "Range"))
    assert column(page, "Move")[:2] == ["new", -1]


def test_a_surprise_is_one_key_from_being_corrected(window, page):
    page.archive.add("Cy beat Ann 6-0", event="League", date="2024-05-01")
    surprises = open_tab(window, page, "Upsets")
    assert surprises.table.table.rows[0][0] == "Cy beat Ann 6-0"
    surprises.table.setFocus()
    press("Return")
    dialog = QApplication.activeModalWidget()
    assert isinstance(dialog, MatchDialog)
    dialog.activateWindow()
    settle(window)
    press("Ctrl+A")
    type_text("Ann beat Cy 6-0")
    press("Return")
    settle(window)
    assert column(page, "L")[0] == 0


def test_finding_a_player_chooses_their_row_mark_and_explanation(window, page):
    press("Ctrl+F")
    assert page.search.hasFocus()
    fill(window, page.search, "cy")
    assert page.table.hasFocus()
    assert page.why.words.text().startswith("Cy is 3rd")
    assert list(page.dots.drawn[-1].y) == [2]
    click_plot(page.dots, 0, 3.2)
    settle(window)
    assert page.table.current_row() == 3
    assert page.why.words.text().startswith("<i>Di is 4th")


def test_sorting_follows_its_column_when_others_appear(window, page):
    titles = [one.title.replace("Team", "Player") for one in page.table.table.columns]
    header = page.table.horizontalHeader()
    for section in range(len(titles)):
        header.setSortIndicator(section, Qt.SortOrder.AscendingOrder)
        cells = column(page, titles[section])
        if titles[section] != "Trend":
            by_start = (lambda text: int(text.split()[0])) if titles[section] == "Range" else None
            assert cells == sorted(cells, key=by_start)
    header.setSortIndicator(titles.index("Player"), Qt.SortOrder.DescendingOrder)
    page.archive.add("Zed beat bea 1-0", event="League", date="2024-06-01")
    settle(window)
    assert column(page, "Player") == ["Zed", "Cy", "Bob", "bea", "Ann", "<i>Di"]
    assert "never met" in page.warnings.text()


def test_filters_and_options_apply_and_bad_ones_are_explained(window, page):
    page.fold.click()
    fill(window, page.options.min_games, "4")
    assert column(page, "Player") == ["Ann", "Bob", "Cy"]
    fill(window, page.options.min_games, "99")
    assert "hide 4 teams" in page.notes.text()
    for title in page.details:
        open_tab(window, page, title)
    fill(window, page.options.min_games, "0")
    fill(window, page.options.as_of, "30 Feb 2024")
    assert "30 Feb 2024" in page.body.message.text()
    fill(window, page.options.as_of, "2024")
    assert page.summary.text().endswith("as of 2024")
    fill(window, page.form.fields["ridge"]["penalty"], "lots")
    assert "must be a number" in page.body.message.text()
    fill(window, page.form.fields["ridge"]["penalty"], "2,5")
    assert page.view.ratings.board.settings["penalty"] == 2.5
    assert page.publishes()["options"]["penalty"] == 2.5


def test_the_ryder_cup_needs_no_sideways_scrolling(window, archive):
    archive.import_file(RYDER_CUP)
    page = ratings_page(window, archive)
    for table in (page.table, page.why.table):
        assert table.horizontalHeader().length() == table.viewport().width()
    why = page.why.table
    told = why.rows.index(1, 1).data()
    assert "Dustin Johnson 3 and 1" in told and "Expected:\xa0to win by 0.9" in told
    assert why.rowHeight(1) > why.rowHeight(0) > 2 * why.fontMetrics().height()


def test_an_explanation_gives_a_tennis_score_from_the_winners_view(window, archive):
    archive.add(
        "Bob v Ann 3-6 2-6", "Ann beat Cy 6-1 6-0", "Bob beat Cy 7-5 6-4", event="Open", sport="tennis"
    )
    told = ratings_page(window, archive).why.table.table
    assert set(told.cells("result")) == {"Ann beat Bob 6-3 6-2", "Ann beat Cy 6-1 6-0"}
    assert all(words.endswith("% of the games") for words in told.cells("expectation"))


def test_the_answer_comes_first_and_options_stay_open_for_those_who_open_them(window, page):
    assert page.options.isHidden()
    assert page.table.table.keys[:6] == ["rank", "name", "scale", "range", "trend", "form"]
    assert column(page, "Form")[0] == "WWWWW"
    assert page.table.trends[:, -1].round().tolist() == column(page, "Rating")
    press("Alt+O")
    QTest.qWait(200)
    assert not page.form.fields["ridge"]["home"].isVisible()
    assert page.form.fields["ridge"]["bound"].isChecked()
    page.form.choose("ridge")
    settle(window)
    assert page.view.ratings.board.settings["bound"] is False
    assert column(page, "Goals") == page.view.ratings.board.column("rating")
    assert not RatingsPage(window.workspace).options.isHidden()


def test_a_second_sport_opens_on_the_latest(window, page):
    page.archive.add("Ed beat Flo", event="Blitz", sport="chess", date="2024-06-01")
    settle(window)
    assert page.summary.text().startswith("Chess: ")
    assert column(page, "Player") == ["Ed", "Flo"]


def test_weights_are_typed_in_and_a_refusal_changes_none(window, page):
    page.archive.add(
        ["Cy beat Ann 6-0"] * 3, event="Friendly", sport="football", date="2024-05-02", accept=True
    )
    page.fold.click()
    for subject, saved in (("Frendly", []), ("Friendly", [Weight(0.5, "Friendly")])):
        page.options.weights.click()
        dialog = QApplication.activeModalWidget()
        settle(window)
        dialog.rows.rows[0][0].setText(subject)
        fill(window, dialog.rows.rows[0][1], "0,5")
        assert page.archive.weights() == saved
        if not saved:
            assert "Frendly" in dialog.problem.text()
            dialog.reject()
    assert "Friendly × 0.5" in page.notes.text()
    page.options.weights.click()
    QApplication.activeModalWidget().save()  # Unchanged, so it is no step.
    assert page.archive.undo() == "Change the weights"
    settle(window)
    assert "Friendly × 0.5" not in page.notes.text()


def test_a_players_page_opens_with_their_rating_which_follows_a_starting_one(window, page):
    rating, bob = column(page, "Rating")[1], page.archive.player("Bob")
    window.workspace.show_player(bob.id)
    settle(window)
    card = window.desk.pages["Players"].rating
    assert (card.rank.text(), card.among.text(), card.rating.text()) == ("2nd", "of 4 teams", str(rating))
    assert round(card.trend.ratings[-1]) == rating
    dialog = PlayerDialog(window, window.workspace, bob)
    dialog.start()
    settle(window)
    fill(window, dialog.starting_ratings["football"], "lots")
    assert "must be a number" in dialog.problem.text()
    fill(window, dialog.starting_ratings["football"], "2400")
    assert page.archive.player("Bob").starting_ratings == {"football": 2400}
    assert int(card.rating.text()) > rating + 100
