"""Small events whose tables are known. The Swiss answers are those of FIDE's checker."""

import json

import pytest

from skilldesk.domain.records import Selection
from skilldesk.domain.stages import Entry
from tests.standings.helpers import order, played, points
from tests.support import DATA, shared

CASES = DATA / "standings"


def typed(archive, case, sport, **rules):
    [path] = CASES.glob(f"{case}-*")
    return played(archive, *path.read_text(encoding="utf-8").splitlines(), sport=sport, **rules)


def imported(archive, case, **choices):
    [path] = CASES.glob(f"{case}-*")
    assert not archive.import_file(path, **choices).held_back
    return archive.standings()


def first_names(standings):
    return [(name.split()[0], total) for name, total in points(standings)]


def test_a_bye_adds_to_buchholz_and_those_who_have_not_met_are_not_parted_by_head_to_head(archive):
    rows = imported(archive, "01").table.only("name", "buchholz", "sonneborn_berger").rows
    assert [(name.split()[0], *figures) for name, *figures in rows] == [
        ("Uli", 4.5, 3.75),
        ("Sol", 3.5, 3.25),
        ("Rhea", 3.5, 2),
        ("Orla", 7, 3.25),
        ("Tove", 5.5, 2.25),
        ("Quin", 4.5, 1.25),
        ("Pim", 6, 1.25),
    ]


def test_goals_among_the_tied_come_before_goal_difference(archive):
    standings = typed(archive, "02", "football", preset="uefa")
    assert first_names(standings) == [("Alder", 9), ("Birch", 9), ("Cedar", 0)]
    assert list(standings.table.cells("parted_by")) == ["goal difference among the tied"] * 2 + [""]


def test_table_tennis_parts_three_by_their_games_against_each_other(archive):
    assert order(typed(archive, "02b", "table-tennis")) == "1Orla 2Quin 3Pim 4Rhea"


def test_docked_points_show_with_their_reason(archive, run):
    typed(archive, "03", "football")
    run("adjust", archive.path, "League", "alder rovers", "--points", -4, "--reason", "Ineligible player")
    assert first_names(archive.standings("League")) == [("Birch", 3), ("Alder", 2), ("Cedar", 0)]
    assert "Alder Rovers: 4 points docked (Ineligible player)." in run("standings", archive.path).stdout


@pytest.mark.parametrize(("preset", "totals"), [(None, [4, 3, 3, 1]), ("iihf", [4, 4, 3, 1])])
def test_hockey_gives_points_for_overtime_and_shoot_outs(archive, preset, totals):
    standings = typed(archive, "04", "hockey", preset=preset)
    assert points(standings) == list(zip(["Otters", "Pikes", "Ravens", "Stoats"], totals, strict=True))
    assert (standings.players[0].won, standings.players[0].scored) == (2, 5)


def test_fixed_pairs_stand_as_pairs_and_are_parted_by_games(archive):
    rows = typed(archive, "06", "padel").table.only("rank", "name", "games_difference").rows
    assert list(map(list, rows)) == [[1, "Quin / Rhea", 10], [2, "Orla / Pim", -4], [3, "Sol / Tove", -6]]


def test_americano_players_keep_their_own_points(archive):
    assert points(typed(archive, "06b", "padel")) == [("Pim", 45), ("Quin", 43), ("Orla", 29), ("Rhea", 27)]


@pytest.mark.parametrize("choices", [{}, {"event": "Autumn"}])
@pytest.mark.parametrize(
    "record", ["XXS WW=1.0 BW=1.0 WD=0.5 BD=0.5 PAB=0.5", "162  W 1.0    D 0.5    P 0.5"]
)
def test_a_report_file_says_what_its_bye_is_worth(archive, tmp_path, record, choices):
    lines = (CASES / "08-bye-worth-half.trf").read_text().splitlines()
    (tmp_path / "open.trf").write_text("\n".join([*lines[:3], record, *lines[4:]]))
    archive.import_file(tmp_path / "open.trf", **choices)
    assert first_names(archive.standings()) == [("Orla", 1.5), ("Quin", 1), ("Pim", 0.5)]


def test_typed_byes_have_their_worth(archive):
    halves = dict.fromkeys(["Pim", "Uli", "Sol", "Quin"], 0.5)
    assert dict(points(typed(archive, "08b", "chess"))) == halves | {"Rhea": 0}


def test_imported_byes_have_their_worth(archive):
    assert points(imported(archive, "08c", sport="chess")) == [("Pim", 1), ("Orla", 0.5), ("Quin", 0)]


def test_the_lowest_total_wins(archive):
    lines = "Orla 12, Pim 31, Quin 47", "Orla -3, Pim 25, Quin 18"
    standings = played(archive, *lines, sport="board-game", scoring="low", preset="totals")
    assert points(standings) == [("Orla", 9), ("Pim", 56), ("Quin", 65)]
    archive.import_file(CASES / "09-lowest-score-wins.csv", sport="stroke-play", event="Imported")
    assert points(archive.standings("Imported")) == points(standings)
    assert standings.players[0].won == 2


def test_a_withdrawn_players_results_are_struck_out(archive):
    typed(archive, "12", "chess")
    archive.save_entries(
        archive.event("League").id, [Entry((archive.player("Rhea").id,), withdrawn="struck")]
    )
    standings = archive.standings("League")
    assert points(standings) == [("Pim", 1.5), ("Orla", 1), ("Quin", 0.5), ("Rhea", 0)]
    assert [one.rank for one in standings.players] == [1, 2, 3, None]


def test_a_rest_day_earns_nothing(archive):
    standings = imported(archive, "15", sport="football")
    assert points(standings) == [("Alder", 1), ("Birch", 1), ("Cedar", 0)]
    assert [one.played for one in standings.players] == [1, 1, 0]


def test_races_score_by_place_and_the_best_two_count(archive):
    standings = typed(archive, "16", "ranking", place_points=(10, 6, 3), best_results=2)
    assert points(standings) == [("Pim", 20), ("Orla", 16), ("Quin", 9), ("Rhea", 6)]


def test_a_swiss_of_21_has_the_checkers_first_three(archive):
    assert [one.name[-3:] for one in imported(archive, "17").players[:3]] == ["EEE", "JJJ", "CCC"]


def test_euro_2004_group_c_is_decided_by_goals_scored_among_the_tied(archive, tmp_path):
    header, *rows = shared("soccer/international/results.csv").read_text(encoding="utf-8").splitlines()
    group = {"Sweden", "Denmark", "Italy", "Bulgaria"}
    rows = [row for row in rows if row.startswith("2004-06") and set(row.split(",")[1:3]) <= group]
    (tmp_path / "group.csv").write_text("\n".join([header, *rows]), encoding="utf-8")
    archive.import_file(tmp_path / "group.csv", sport="football")
    archive.set_rules(archive.events()[0].id, "uefa")
    standings = archive.standings(selection=Selection())
    assert points(standings) == [("Sweden", 5), ("Denmark", 5), ("Italy", 5), ("Bulgaria", 0)]
    assert {one.parted_by for one in standings.players[:3]} == {"head-to-head-scored"}


def test_portsmouth_docked_nine_have_19_points(archive, run):
    archive.import_file(shared("soccer/premier-league/season-0910.csv"), event="2009-10")
    run("adjust", archive.path, "2009-10", "Portsmouth", "--points", -9, "--reason", "Administration")
    last = json.loads(run("standings", archive.path, "--format", "json").stdout)["players"][-1]
    assert (last["rank"], last["name"], last["points"], last["adjustment"]) == (20, "Portsmouth", 19, -9)


def test_losing_lifts_nobody_on_a_table_tennis_club_night(archive):
    lines = ["Ann beat Bob 3-0", "Cy beat Bob 3-1", "Di beat Bob 3-2"]
    night = played(archive, *lines, sport="table-tennis", name="Night")
    assert points(night) == [("Ann", 1), ("Cy", 1), ("Di", 1), ("Bob", 0)]
    league = played(archive, "# Round 1", *lines, sport="table-tennis")
    assert dict(points(league)) == {"Ann": 2, "Bob": 3, "Cy": 2, "Di": 2}
