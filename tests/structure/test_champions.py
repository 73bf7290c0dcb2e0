"""Champions of recorded events: named where the results prove one, and never otherwise."""

import csv
import json
import random
from itertools import combinations, permutations

import pytest

from skilldesk.archive.staging import StageOutline
from skilldesk.domain.errors import InputError
from skilldesk.domain.records import Event
from tests.support import shared

GROUPS = [f"{one} v {other} 1-0" for group in ("ABC", "DEF") for one, other in combinations(group, 2)]
LEAGUE = [f"{one} v {other} 1-0" for one, other in combinations("ABCD", 2)]
SEMIS = ["# Semi-final", "A v B 1-0", "C v D 2-0"]
WORLD_CHAMPIONS = """Uruguay Italy Italy Uruguay Germany Brazil Brazil England Brazil Germany Argentina Italy
Argentina Germany Brazil France Brazil Italy Spain Germany France Argentina"""
CUP = """Date,Round,Home,Away,Score
2026-06-06,Final,Elm,Damson,0-0 (5-4 pens)
2026-06-06,Semi-final,Alder,Elm,1-1 (2-4 pens)
2026-06-06,Semi-final,Damson,Birch,1-0
2026-06-06,Group A,Alder,Birch,1-0
2026-06-06,Group A,Birch,Cedar,4-0
2026-06-06,Group A,Cedar,Alder,0-1
2026-06-06,Group B,Damson,Elm,3-0
2026-06-06,Group B,Elm,Fir,1-0
2026-06-06,Group B,Fir,Damson,0-5
"""


@pytest.fixture
def played(archive):
    def played(*lines, event="Cup", sport="football", **given):
        archive.add(*lines, event=event, sport=sport, accept=True, **given)
        return archive.tournament(event)

    return played


def places(tournament):
    return " ".join(f"{one.place}{one.competitor.name}" for one in tournament.places)


@pytest.mark.parametrize(
    ("lines", "order"),
    [
        (LEAGUE, "1A 2B 3C 4D"),
        ([*LEAGUE, "B v A 1-0"], "1B 2A 3C 4D"),
        ([*GROUPS, "A v E 0-1", "D v B 1-0", "A v B 0-1", "E v D 2-0"], "1E 2D 3B 4A 5C 5F"),
        ([*GROUPS, "B v E 0-1", "A v D 0-1"], "1D 2A 3E 4B 5C 5F"),
        (["A v B 1-0", "C v D 1-1", "C v D 0-2", "A v D 0-1"], "1D 2A 3B 3C"),
        ([*SEMIS, "# Final", "A v C 1-0", "C v A 3-1"], "1C 2A 3B 3D"),
        ([*SEMIS, "# Final", "A v C 1-0", "C v A 1-0 (3-4 pens)"], "1A 2C 3B 3D"),
        (["# Finale", "C v A 2-1", "# Halbfinale", "A v B 1-0", "C v D 2-0"], "1C 2A 3B 3D"),
        ([*SEMIS, "# Final", "A v C 1-0", "# Plate final", "B v D 0-1"], "1A 2C 3D 4B"),
        (
            ["A v B 1-0", "C v D 1-0", "A v C 1-0", "B v D 1-0", "B v C 1-0", "B v A 1-0", "A v B 0-1"],
            "1B 2A 3C 4D",
        ),
    ],
)
def test_a_whole_event_has_a_champion_and_one_order(played, lines, order):
    found = played(*lines)
    assert (found.champion and found.champion.name, places(found)) == (order[1], order)


@pytest.mark.parametrize(
    ("lines", "why"),
    [
        (LEAGUE[:-1], "no whole league"),
        ([*LEAGUE, "D v A"], "no whole league"),
        (GROUPS, "2 groups"),
        ([*GROUPS, "B v E 1-0"], "no whole league"),
        ([*GROUPS, "A v E 1-0"], "no whole league"),
        ([*GROUPS, "A v E 1-0", "D v B 1-0"], "no final"),
        ([*LEAGUE, "A v D 1-0", "B v C 1-0"], "no whole league"),
        ([*LEAGUE, "# Final", "B v C 1-0"], "leader of the table"),
        (SEMIS, "no final"),
        ([*SEMIS, "# Final", "A v C"], "still to be decided"),
        ([*SEMIS, "# Final, 1st leg", "A v C 1-0"], "still to be decided"),
        ([*SEMIS, "# Final", "A v C 1-1"], "ended level"),
        ([*SEMIS, "# Final", "A v C 2-1", "C v A 1-0"], "ended level"),
        (["# Final", "A v B 1-0", "C v D 1-0"], "several tournaments"),
        (["# RR", "A v B 1-0", "C v D 1-0", "A v C 1-0"], "Not everyone"),
        (["A v B 1-0", "A v C 1-0", "A v D 0-1", "D v E 1-0", "D v F 1-0"], "no whole league"),
        (["A v B 1-0", "B v C 1-0", "C v A 1-0"], "No rule parts"),
        (["A v B 1-0", "A v B 1-0"], "no whole league"),
    ],
)
def test_no_champion_is_guessed(played, lines, why):
    found = played(*lines)
    assert found.champion is None
    assert why in found.no_champion


def test_qualifiers_and_old_tables_level_at_two_points_wait_to_be_confirmed(archive, played):
    assert played(*LEAGUE, event="Cup qualification").champion is None
    lines = ["A v B 0-1", "A v C 1-0", "A v D 1-0", "B v C 0-0", "B v D 0-0", "C v D 0-0"]
    assert played(*lines, event="New", date="2005").champion.name == "A"
    assert "two points" in played(*lines, event="Old", date="1984").no_champion
    archive.set_stages("Old")
    assert archive.tournament("Old").champion.name == "A"


def test_a_series_is_won_only_by_as_many_wins_as_the_round_before(played):
    semis = ["# Semi-final", *["A v B 90-80", "C v D 90-80"] * 4, "# Final"]
    found = played(*semis, *["A v C 90-80"] * 3, "C v A 120-60", sport="basketball")
    assert found.champion is None
    found = played("A v C 81-80", round="Final", sport="basketball")
    final = [*found.ties][-1]
    assert (found.champion.name, final.form, final.scores) == ("A", "series", ("4", "1"))


def test_rubbers_decide_ties_between_teams(archive, played):
    squads = {team: [f"{team}x", f"{team}y"] for team in ("Ash", "Box", "Elm", "Fir")}
    archive.save_event(Event(0, "Cup", "foosball"), squads)

    def tie(one, other):
        return [
            f"{one}x v {other}x 10-5",
            f"{one}y v {other}y 5-10",
            f"{one}x/{one}y v {other}x/{other}y 10-9",
        ]

    found = played(
        "# SF", *tie("Ash", "Box"), *tie("Fir", "Elm"), "# F", *tie("Fir", "Ash"), sport="foosball"
    )
    assert places(found) == "1Fir 2Ash 3Box 3Elm"
    assert archive.standings("Cup").champion == ["Fir"]
    assert "F: Fir 2 – 1 Ash" in archive.report("standings").text()


def test_no_part_of_a_double_round_robin_has_a_champion(archive, played):
    lots = random.Random(3)
    pairs = list(permutations("ABCDEF", 2))
    lots.shuffle(pairs)
    for one, other in pairs[:-1]:
        assert played(f"{one} v {other} {lots.randrange(4)}-{lots.randrange(4)}").champion is None


@pytest.mark.parametrize("system", ["knockout", "double-knockout", "groups-knockout", "round-robin", "swiss"])
@pytest.mark.parametrize("size", [6, 13])
def test_a_drawn_event_has_its_champion_only_at_the_end(archive, system, size):
    names = [f"P{letter}" for letter in "abcdefghijklm"[:size]]
    archive.draw(
        "Cup", *names, system=system, sport="foosball", **({"rounds": 4} if system == "swiss" else {})
    )
    for turn in range(99):
        ready = [
            m.sides for m in archive.matches() if m.status == "pending" and all(s.players for s in m.sides)
        ]
        if not ready and system == "swiss" and turn < 4:
            assert archive.tournament("Cup").champion is None
            archive.pair("Cup")
            ready = [m.sides for m in archive.matches() if m.status == "pending"]
        if not ready:
            break
        assert archive.tournament("Cup").champion is None
        pairs = (sorted(side.players[0] for side in sides) for sides in ready)
        archive.add(*(f"{one} v {other} 10-5" for one, other in pairs), event="Cup", accept=True)
    found = archive.tournament("Cup")
    assert (found.champion.name, found.finished) == ("Pa", True)
    assert sorted(one.competitor.name for one in found.places) == names
    assert [one.place for one in found.places][:2] == [1, 2]
    assert archive.report("standings").html().count("Champion") >= 1


def test_groups_and_a_knockout_listed_from_the_final_down(run, tmp_path):
    (file := tmp_path / "Cup.csv").write_text(CUP)

    def asked(command, *more):
        return json.loads(run(command, str(file), "--sport", "football", "--format", "json", *more).stdout)

    found = asked("standings")
    tables = {
        one["name"]: [(p["name"], p["points"]) for p in one["players"]]
        for one in found["stages"][0]["groups"]
    }
    assert tables == {
        "Group A": [("Alder", 6), ("Birch", 3), ("Cedar", 0)],
        "Group B": [("Damson", 6), ("Elm", 3), ("Fir", 0)],
    }
    assert found["champion"] == ["Elm"]
    assert [(one["rank"], one["name"]) for one in found["players"]][:3] == [
        (1, "Elm"),
        (2, "Damson"),
        (3, "Alder"),
    ]
    assert [one["round"] for one in asked("matches")["matches"]][-3:] == ["Semi-final", "Semi-final", "Final"]
    assert len(asked("matches", "--round", "semi-final")["matches"]) == 2
    assert asked("standings", "--round", "Group A")["champion"] is None
    (honour,) = asked("honours")["honours"]
    assert (honour["year"], honour["champion"], honour["runner_up"]) == (2026, ["Elm"], ["Damson"])


def test_stages_are_described_by_hand_and_undone_in_one_step(archive, played):
    played("A v B 1-0", "B v C 1-0", "C v G 1-0", "D v E 1-0", "E v F 1-0", "F v H 1-0", date="2020-06-01")
    assert played("A v D 0-1", "A v D 0-1", "B v D 0-1", date="2020-06-09").source == "none"
    archive.delete_matches([9])
    archive.set_stages(
        "Cup", [StageOutline("Pools", "league"), StageOutline("Last", "knockout", since="2020-06-09")]
    )
    found = archive.tournament("Cup")
    assert ([one.name for one in found.stages[0].groups], found.champion.name) == (
        ["Group A", "Group B"],
        "D",
    )
    archive.undo()
    assert archive.tournament("Cup").source != "stored"
    with pytest.raises(InputError, match="no round called"):
        archive.set_stages("Cup", [StageOutline("Last", "knockout", rounds=["Final"])])


def test_confirming_changes_nothing_and_later_matches_still_find_their_stage(archive, played):
    before = played(*GROUPS, "# Semi-final", "A v E 0-1", "D v B 1-0")
    archive.set_stages("Cup")
    assert (places(archive.tournament("Cup")), archive.tournament("Cup").source) == (places(before), "stored")
    assert played("# Final", "E v D 2-0").champion.name == "E"


def test_places_set_by_hand_come_first(archive, played, run):
    played(*SEMIS, "# Final", "A v C 1-0")
    archive.set_places("Cup", {"C": 1, "A": 4})
    found = archive.tournament("Cup")
    assert (found.champion.name, places(found)) == ("C", "1C 2B 2D 4A")
    with pytest.raises(InputError, match="no player"):
        archive.set_places("Cup", {"Zed": 1})
    archive.set_places("Cup", {})
    assert (archive.tournament("Cup").champion.name, archive.entries(found.event.id)) == ("A", [])
    archive.save_event(Event(0, "Cup of 1921", "tennis", start="1921"))
    run("places", str(archive.path), "Cup of 1921", "Ida Roe / Una Poe", "3=Eve Low")
    assert (archive.honours()[1].year, archive.honours()[1].champion) == (1921, ["Ida Roe", "Una Poe"])
    assert [one.rank for one in archive.standings("Cup of 1921").players][-1] == 3


def test_the_world_cups_which_name_no_rounds(archive, tmp_path):
    winners = WORLD_CHAMPIONS.split()
    years = [year for year in range(1930, 2023, 4) if year not in (1942, 1946)]
    with shared("soccer/international/results.csv").open(encoding="utf-8") as source:
        head, *rows = csv.reader(source)
    with (tmp_path / "cups.csv").open("w", encoding="utf-8", newline="") as cups:
        csv.writer(cups).writerows([head, *(row for row in rows if row[5] == "FIFA World Cup")])
    archive.import_file(tmp_path / "cups.csv", sport="football")
    archive.import_file(shared("soccer/international/shootouts.csv"))
    found = {one.year: one.champion for one in archive.honours(series="FIFA World Cup")}
    named = {year: found[year][0] for year in years if found[year]}
    assert named.items() <= dict(zip(years, winners, strict=True)).items()
    assert len(named) >= 20
