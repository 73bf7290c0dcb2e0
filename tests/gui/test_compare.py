import threading

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from skilldesk import Selection
from skilldesk.gui.compare import competitions
from skilldesk.gui.widgets.density import DensityView
from tests.comparing import CRICKET_CUPS, FACTORS, LEAGUE_SCORES, add_league, league_files
from tests.gui.driver import click_plot, press, settle, type_text
from tests.support import shared, win


def compare(window, archive, selection=None):
    window.show_archive(archive)
    settle(window)
    window.workspace.select(selection or Selection())
    press("Ctrl+6")
    settle(window)
    return window.desk.pages["Compare"].competitions


def column(shown, title):
    table = shown.results.table.table
    at = [one.title for one in table.columns].index(title)
    return [shown.results.table.rows.cells(row)[at] for row in range(len(table.rows))]


def scores(shown):
    """They are one tab further in."""
    assert "negative_entropy" not in shown.results.table.table.keys
    shown.results.tabs.setCurrentIndex(1)
    found = [round(score, 4) for score in column(shown, "Bunching score")]
    shown.results.tabs.setCurrentIndex(0)
    return found


@pytest.fixture
def club(archive):
    for name, spread, year in (("<i>Close", 0.1, 2019), ("Lopsided", 2, 2020), ("Middling", 0.8, 2021)):
        add_league(archive, name, spread=spread, date=f"{year}-05-01")
    return archive


def test_the_five_leagues_take_one_click(window, archive, qtbot):
    archive.import_file(*league_files())
    window.show_archive(archive)
    sidebar = window.desk.sidebar
    qtbot.mouseClick(
        sidebar.viewport(), Qt.MouseButton.LeftButton, pos=sidebar.visualItemRect(sidebar.item(5)).center()
    )
    settle(window)
    shown = window.desk.pages["Compare"].competitions
    assert scores(shown) == list(LEAGUE_SCORES.values())
    assert "widest spread of skill (premier" in shown.results.summary.text().lower()
    assert len(shown.results.densities.legend.items) == 5
    assert len(shown.results.figures.chart.y.rows) == 5


def test_soccer_world_cups_over_time(window, archive, tmp_path):
    header, *rows = shared("soccer/international/results.csv").read_text(encoding="utf-8").splitlines(True)
    recent = tmp_path / "results.csv"
    recent.write_text(header + "".join(row for row in rows if ",FIFA World Cup," in row), encoding="utf-8")
    archive.import_file(recent)
    shown = compare(window, archive, Selection(since="2002", until="2018"))
    assert scores(shown) == [1.1184, 0.9747, 1.1173, 1.0258, 1.1183]
    assert shown.results.figures.drawn[0].x.astype(int).tolist() == [2002, 2006, 2010, 2014, 2018]


def test_cricket_world_cups_as_named_date_ranges(window, archive):
    archive.import_file(shared("cricket/odi_match_results.csv"))
    shown = compare(window, archive, Selection(since="2003", until="2003"))
    press("End")
    window.workspace.select(Selection())
    settle(window)
    assert "Add range" in shown.body.message.text()
    for cup in CRICKET_CUPS:
        shown.add_period.click()
        QApplication.processEvents()
        for text in (cup.name, cup.since, cup.until):
            type_text(text)
            press("Tab" if text != cup.until else "Return")
    settle(window)
    assert scores(shown) == [0.6937, 0.8047, 0.2924, 0.4855]
    shown.remove_period.click()
    settle(window)
    assert competitions.Competitions(window.workspace).periods == list(CRICKET_CUPS[1:])


def test_knockouts_are_compared_by_year_and_teams_are_called_teams(window, archive):
    for year in (2020, 2021, 2022):
        for cup in ("Cup", "Shield"):
            lines = ("Ann beat Bob 2-0", "Cy beat Di 1-0", "Ann beat Cy 3-1")
            archive.add(lines, event=f"{cup} {year}", sport="football", date=f"{year}-05-01")
    shown = compare(window, archive)
    assert column(shown, "Group") == ["2020", "2021", "2022"]
    assert column(shown, "Teams") == [4, 4, 4]


def test_fund_years(window, archive):
    archive.import_file(shared("funds/french.csv"), leave_out=FACTORS)
    shown = compare(window, archive, Selection(since="2005", until="2008"))
    assert scores(shown) == [0.2582, 0.6624, 0.3355, 0.5257]


def test_ticking_sorting_and_going_through_to_a_player_by_keyboard(window, club, qtbot):
    shown = compare(window, club)
    results, kept = shown.results, shown.results.comparison.groups[1]
    assert "more in Lopsided than in <i>Close" in results.summary.text()
    assert results.densities.legend.items[0][1].text == "&lt;i&gt;Close"
    press("Tab", "Tab", "Space")
    settle(window)
    assert column(shown, "Group") == ["Lopsided", "Middling"]
    assert results.comparison.groups[0] is kept
    results.table.horizontalHeader().setSortIndicator(3, Qt.SortOrder.AscendingOrder)
    assert column(shown, "Group") == ["Middling", "Lopsided"]
    press("Alt+K")
    qtbot.waitUntil(shown.stack.isChecked)
    assert [band.y2[0] for band in results.densities.drawn[::2]] == [0, 1]
    results.table.setFocus()
    press("Down", "Return")
    assert results.whose.text() == "Lopsided"
    asked = []
    window.workspace.page_requested.connect(lambda *where: asked.append(where))
    press("Return")
    assert asked == [("Players", club.player(kept.names[0]).id)]


def test_finding_groups_and_the_papers_settings(window, club):
    shown = compare(window, club)
    press("Tab")
    type_text("lop")
    press("Return", "Alt+D", "Down", "Alt+W")
    type_text("wide")
    press("Return")
    settle(window)
    assert "must be a number" in shown.body.message.text()
    press("Ctrl+A")
    type_text("0.2")
    press("Return")
    settle(window)
    (group,) = shown.results.comparison.groups
    assert (group.name, group.bandwidth) == ("Lopsided", 0.2)
    assert shown.results.densities.chart.marks[0].y is group.density.y
    club.save_matches([win("Team 1", "Team 2", "Lopsided")])
    settle(window)
    assert column(shown, "Matches") == [group.matches + 1]


def test_the_work_is_off_the_gui_thread_and_can_be_cancelled(window, club, qtbot, monkeypatch):
    threads = []

    def endless(_group, tick):
        threads.append(threading.current_thread())
        while True:
            tick(0.5)
            threading.Event().wait(0.005)

    window.show_archive(club)
    with monkeypatch.context() as patch:
        patch.setattr(competitions, "net_of_luck", endless)
        shown = window.desk.show_page("Compare").competitions
        qtbot.waitUntil(lambda: bool(threads), timeout=60_000)
        assert threads != [threading.main_thread()]
        assert len(scores(shown)) == 3
        press("Ctrl+.")
    assert shown.results.summary.text().startswith("Cancelled")
    shown.again.click()
    settle(window)
    assert None not in column(shown, "Spread")


def test_an_empty_archive_says_what_to_do_and_the_simulator_runs(window, archive):
    assert "no matches yet" in compare(window, archive).body.message.text()
    press("Alt+U")
    settle(window)
    simulator = window.desk.pages["Compare"].simulator
    assert simulator.found.group.players == 200
    assert len(simulator.log_plot.legend.items) == 3
    assert simulator.found.paper.y.max() < simulator.log_plot.chart.y.span[1]
    press("Alt+T", "Down")
    settle(window)
    assert simulator.found.paper_spread < 0.2
    assert "spike" in simulator.notes.text()
    for players, shows in (
        ("50000", lambda: "limit" in simulator.body.message.text()),
        ("60", lambda: simulator.found.group.players <= 60),
    ):
        press("Alt+N", "Ctrl+A")
        type_text(players)
        press("Return")
        settle(window)
        assert shows()


def test_the_density_view_marks_players_and_gives_the_score(club, qtbot):
    view, (group,) = DensityView(), club.distribution(paper_only=True).groups
    qtbot.addWidget(view)
    view.show_group(group)
    view.show()
    assert f"{group.negative_entropy:.4f}" in view.words.text()
    assert group.names[0] in view.plot.hit(1.0, 0).text
    view.plot.highlight(int(group.player_ids[3]))
    assert view.plot.drawn[-1].x.tolist() == [group.skills[3]]
    with qtbot.waitSignal(view.plot.record_clicked) as clicked:
        click_plot(view.plot, 1.0, 0)
    assert clicked.args == [group.player_ids[0]]


def test_of_many_groups_the_tiny_ones_are_ticked_last(window, archive):
    archive.add(["Ann beat Bob", "Bob beat Cy", "Cy beat Ann"] * 10, event="League", date="2000")
    for year in range(2001, 2026):
        archive.add("Ann beat Bob", event=f"Final {year}", date=str(year))
    ticked = compare(window, archive).chooser.ticked
    assert ticked == {"League", *(f"Final {year}" for year in range(2019, 2026))}
