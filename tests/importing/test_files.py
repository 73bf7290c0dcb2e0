"""Files as people make them, each against the matches that it holds."""

import pytest

from skilldesk import SkillDeskError
from skilldesk.archive import Archive
from skilldesk.cli.flags import with_flags
from tests.importing.reading import cases, outcome


@pytest.fixture(scope="module")
def empty():
    with Archive.temporary() as archive:
        yield archive


@pytest.mark.parametrize(
    ("choices", "text", "expected"), [pytest.param(*case, id=title) for title, *case in cases()]
)
def test_an_invented_file(empty, tmp_path, choices, text, expected):
    path = tmp_path / "results.csv"
    path.write_text(text, "utf-8")
    try:
        assert list(filter(None, outcome(empty, path, **choices))) == expected
        assert empty.import_file(path, dry_run=True, **choices).added == 0
        empty.export(copy := tmp_path / "copy.json")
        again = empty.import_file(copy, dry_run=True)
        assert (again.added, again.held_back) == (0, ())
    except SkillDeskError as error:
        assert f"? {with_flags(error).removeprefix('results.csv: ')}".splitlines() == expected
    finally:
        while empty.undo_label:
            empty.undo()


def test_a_name_with_and_stays_whole_among_many_who_stand_alone(archive, file):
    rows = [f"Land {number},North,1-0" for number in range(25)]
    archive.import_file(file("Home,Away,Score", *rows, "North and South,Land 1,2-0", "South,Land 2,0-0"))
    assert archive.matches()[25].sides[0].players == ("North and South",)


@pytest.mark.parametrize(
    "rows",
    [
        ("Game,Player,Score", "1,Ann,40", "1,Bob,0", "1,Cy,85"),
        ("Player 1,Score 1,Player 2,Score 2,Player 3,Score 3", "Ann,40,Bob,0,Cy,85"),
    ],
)
def test_scores_that_look_like_penalty_points_are_asked_about(archive, file, rows):
    with pytest.raises(SkillDeskError, match="highest or the lowest"):
        archive.import_file(file(*rows))


def test_a_big_race_survives_nameless_copied_and_unplaced_rows(archive, file):
    rows = [f"{place},Runner {place:02}" for place in range(1, 61)]
    report = archive.import_file(file("Place,Name", *rows, rows[-1], "61,", ",Late Lee"))
    (race,) = archive.matches()
    assert (len(race.sides), race.sides[-1].players, race.sides[-1].mark) == (61, ("Late Lee",), "DNF")
    assert "Passed over 2 rows" in report.warnings[0]


def test_a_kick_off_time_in_the_columns_of_goals_is_held_back(archive, file):
    rows = [f"Club {number},Club {number + 1},{number % 4},1" for number in range(30)]
    report = archive.import_file(file("Home,Away,Home goals,Away goals", *rows, "Club 1,Club 9,20,30"))
    assert (report.added, [one.row for one in report.held_back]) == (30, [32])


def test_places_under_an_unknown_heading_part_those_with_equal_times(archive, file):
    rows = [f"{place},Runner {place:02},40:{place // 2:02}" for place in range(30, 0, -1)]
    archive.import_file(file("Zorb,Name,Time", *rows))
    assert sorted(side.place for side in archive.matches()[0].sides) == list(range(1, 31))


def test_a_rare_stroke_among_many_runners_is_part_of_a_name(archive, file):
    rows = [f"{place},Runner {place:02}" for place in range(1, 41)]
    archive.import_file(file("Place,Name", *rows, "41,NG/HO YIN"))
    assert archive.matches()[0].sides[-1].players == ("NG/HO YIN",)


def test_a_slashed_club_that_plays_once_among_single_names_stays_whole(archive, file):
    rows = [f"Club {number},North,1-0" for number in range(25)]
    archive.import_file(file("Home,Away,Score", *rows, "Ash/Elm,North,2-0"))
    assert archive.matches()[25].sides[0].players == ("Ash/Elm",)


def test_the_winners_ratings_in_falling_order_are_no_score(archive, file):
    rows = [f"Ann,Bob,Cy,Dee,{1700 + count},{1200 + count}" for count in range(20)]
    archive.import_file(file("w1,w2,l1,l2,w1_zorb,w2_zorb", *rows))
    assert {side.score for match in archive.matches() for side in match.sides} == {None}


def test_a_row_with_a_time_of_deletion_does_not_count(archive, file):
    archive.import_file(file("P1,P2,Score,deleted_at", "Ann,Bob,3-1,", "Cy,Bob,0-2,noon"))
    assert [match.status for match in archive.matches()] == ["played", "void"]
