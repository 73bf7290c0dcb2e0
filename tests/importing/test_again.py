"""Importing again adds only what is new, and an import can be taken out."""

import itertools
import random
from dataclasses import replace

import pytest

from skilldesk import Player, SkillDeskError
from skilldesk.domain.errors import CancelledError
from skilldesk.importing.source import Source
from tests.importing.reading import told
from tests.support import RYDER_CUP, contents, win

DATED, UNDATED = "Date,Side 1,Side 2,Score", "Side 1,Side 2,Score"


def games(count, seed=0, dated=False):
    chance = random.Random(seed)
    rows = [
        f"{','.join(chance.sample(['Ann', 'Bob', 'Cy', 'Di'], 2))},10-{chance.randrange(9)}"
        for _ in range(count)
    ]
    return [f"2024-{5 + seed:02}-{at % 28 + 1:02},{row}" for at, row in enumerate(rows)] if dated else rows


def counts(report):
    assert report.read == report.added + report.duplicates + len(report.held_back)
    return report.added, report.duplicates, len(report.held_back)


@pytest.mark.parametrize("name", ["results.csv", "results (1).csv", "elsewhere/results.csv"])
@pytest.mark.parametrize("newest_first", [False, True])
@pytest.mark.parametrize("dated", [False, True])
def test_last_weeks_file_with_new_rows_adds_only_those(archive, file, dated, newest_first, name):
    header, rows = DATED if dated else UNDATED, games(20, 0, dated)
    assert counts(archive.import_file(file(header, *rows))) == (20, 0, 0)
    assert counts(archive.import_file(file(header, *rows, name=name))) == (0, 20, 0)
    for week, count in enumerate((10, 1, 2), 1):
        known, new = len(rows), games(count, week, dated)
        rows = new + rows if newest_first else rows + new
        assert counts(archive.import_file(file(header, *rows, name=name))) == (count, known, 0)
    assert [event.name for event in archive.events()] == ["results"]


@pytest.mark.parametrize(("header", "row"), [(DATED, "2024-05-20,Ann,Bob,10-7"), (UNDATED, "Ann,Bob,10-7")])
def test_identical_rows_are_counted_with_repeats(archive, file, header, row):
    assert counts(archive.import_file(file(header, row, row))) == (2, 0, 0)
    assert counts(archive.import_file(file(header, row, row, row))) == (1, 2, 0)
    assert counts(archive.import_file(file(header, row, row, row))) == (0, 3, 0)


@pytest.mark.parametrize("shared", [0, 1, 2])
def test_an_undated_row_equal_to_one_of_last_weeks_is_a_new_game(archive, file, shared):
    last = ["Ann,Bob,10-7", "Cy,Di,10-2", "Ann,Cy,4-10"]
    archive.import_file(file(UNDATED, *last))
    assert counts(archive.import_file(file(UNDATED, last[shared], "Bob,Di,10-9", "Di,Ann,10-0"))) == (3, 0, 0)
    assert counts(archive.import_file(file(UNDATED, last[shared]))) == (1, 0, 0)


def test_weeks_of_few_players_without_scores_are_not_taken_for_repeats(archive, file):
    for week in range(12):
        rows = [row.rpartition(",")[0] for row in games(8, week)]
        assert counts(archive.import_file(file("Winner,Loser", *rows))) == (8, 0, 0)


def test_a_duplicate_is_known_with_its_sides_turned_or_typed_by_hand(archive, file):
    archive.add("Ann/Bob beat Cy/Di 10-7", event="Club", sport="foosball", date="2024-05-20")
    path = file(DATED, "2024-05-20,di/cy,Bob / Ann,7-10", "2024-05-21,Cy/Di,Ann/Bob,7-10")
    assert counts(archive.import_file(path, event="Club")) == (1, 1, 0)


@pytest.mark.parametrize("at", [0, 5, 11])
@pytest.mark.parametrize("dated", [False, True])
def test_a_changed_score_is_offered_as_a_correction(archive, file, dated, at):
    header, rows = DATED if dated else UNDATED, games(12, 0, dated)
    archive.import_file(file(header, *rows))
    rows[at] = rows[at].rpartition(",")[0] + ",9-10"
    path = file(header, *rows, *games(2, 1, dated))
    report = archive.import_file(path, dry_run=True)
    (held,) = report.held_back
    assert (counts(report), held.row) == ((2, 11, 1), at + 2)
    assert (
        "correction" in held.reason
        and "9-10" in held.reason
        and "corrections='apply', 'add' or 'skip'" in held.reason
    )
    assert counts(archive.import_file(path, corrections="add", dry_run=True)) == (3, 11, 0)
    assert counts(archive.import_file(path, corrections="skip", dry_run=True)) == (2, 12, 0)
    before = contents(archive)
    report = archive.apply_import(archive.plan_import([Source.file(path).choosing(**held.offers[0].changes)]))
    assert (counts(report), report.corrected, archive.match_count()) == ((2, 12, 0), 1, 14)
    assert (archive.match(at + 1).result, archive.match(at + 1).margin) == ("9-10", -1)
    assert counts(archive.import_file(path, dry_run=True)) == (0, 14, 0)
    archive.undo()
    assert contents(archive) == before


@pytest.mark.parametrize("dated", [False, True])
def test_a_held_back_row_comes_in_once_it_is_mended(archive, file, dated):
    header, rows = DATED if dated else UNDATED, games(3, 0, dated)
    broken = [rows[0], rows[1].rpartition(",")[0] + ",6-Feb", rows[2]]
    assert counts(archive.import_file(file(header, *broken))) == (2, 0, 1)
    assert archive.imports()[0].held_back[0]["row"] == 3
    assert counts(archive.import_file(file(header, *rows))) == (1, 2, 0)
    assert counts(archive.import_file(file(header, *rows, *games(1, 4, dated)))) == (1, 3, 0)


@pytest.mark.parametrize("date", ["2024-05-20", ""])
def test_a_fixture_gets_its_result_and_keeps_it(archive, file, date):
    fixtures = file(DATED, f"{date},Ann,Bob,", f"{date},Cy,Di,", name="fixtures.csv")
    archive.import_file(fixtures, event="Cup")
    assert (
        archive.import_file(file(DATED, f"{date},Ann,Bob,2-1", f"{date},Cy,Di,"), event="Cup").corrected == 1
    )
    assert counts(archive.import_file(fixtures, event="Cup")) == (0, 2, 0)
    assert [match.status for match in archive.matches()] == ["played", "pending"]


def test_renaming_an_event_or_a_player_makes_nothing_new(archive):
    archive.import_file(RYDER_CUP)
    archive.save_event(replace(archive.events()[0], name="Hazeltine"))
    rory = archive.player("Rory McIlroy")
    archive.save_player(replace(rory, name="R. McIlroy"))
    assert counts(archive.import_file(RYDER_CUP)) == (0, 28, 0)


def test_files_of_one_name_are_events_named_with_their_folders(archive, file):
    paths = [
        file(UNDATED, *games(5, at), name=f"{folder}/2024.csv")
        for at, folder in enumerate(("north", "south", "west"))
    ]
    assert archive.import_file(*paths[:2]).events == ("north 2024", "south 2024")
    assert archive.import_file(paths[2]).events == ("west 2024",)
    assert [archive.import_file(path).added for path in paths] == [0, 0, 0]


def test_one_file_twice_in_one_import_counts_once(archive, file):
    path = file(UNDATED, *games(4))
    assert counts(archive.import_file(path, path, RYDER_CUP, RYDER_CUP)) == (32, 32, 0)


def test_next_years_file_makes_a_series(archive, file):
    header = "Date,Tournament,Winner,Loser"
    first = ["2022-10-01,League,Ann,Bob", "2022-12-10,League,Bob,Cy"]
    archive.import_file(file(header, *first))
    assert archive.import_file(file(header, "2023-03-04,League,Cy,Ann")).events == ("League",)
    assert archive.import_file(file(header, *first, "2023-10-07,League,Ann,Cy")).events == ("League 2023",)
    assert [event.series for event in archive.events()] == ["League", "League"]
    assert archive.match_count() == 4


def test_a_mapping_and_a_name_are_remembered(archive, file):
    archive.save_player(Player(0, "Ann Lee"))
    source = Source.file(
        file("Held,Hero,Zero", "01/02/2024,Anne Lee,Bob"),
        columns={"winner": "Hero", "loser": "Zero"},
        dates="dmy",
    )
    assert [(new.name, new.twins) for new in archive.plan_import([source]).new_names()] == [
        ("Anne Lee", ("Ann Lee",)),
        ("Bob", ()),
    ]
    archive.apply_import(archive.plan_import([source], names={"Anne Lee": "Ann Lee"}))
    report = archive.import_file(file("Held,Hero,Zero", "03/02/2024,Bob,ANNE LEE"))
    assert report.new_players == 0 and "earlier file" in report.warnings[0]
    assert list(map(told, archive.matches())) == ["2024-02-01 Ann Lee > Bob", "2024-02-03 Bob > Ann Lee"]


def test_an_initial_and_a_surname_may_be_a_full_name(archive, file):
    source = Source.file(file("Winner,Loser", "Margaret Smith,Bob Smith", "M. Smith,Ray B.", '"Ray, Bo",Cy'))
    assert {new.name: new.twins for new in archive.plan_import([source]).new_names() if new.twins} == {
        "M. Smith": ("Margaret Smith",),
        "Margaret Smith": ("M. Smith",),
        "Ray B.": ("Ray, Bo",),
        "Ray, Bo": ("Ray B.",),
    }


def test_a_plan_is_made_again_if_the_archive_has_changed(archive, file):
    plan = archive.plan_import(
        [Source.file(file(DATED, "2024-05-20,Ann,Bob,10-7", "2024-05-20,Cy,Bob,10-1"))]
    )
    archive.add("Ann beat Bob 10-7", event="results", sport="other", date="2024-05-20")
    assert counts(archive.apply_import(plan)) == (1, 1, 0)
    assert len(archive.players()) == 3


def test_an_import_is_one_step_and_can_be_removed_later(archive, file):
    archive.save_matches([win("Rory McIlroy", "Ann")])
    before = contents(archive)
    archive.import_file(RYDER_CUP)
    after = contents(archive)
    assert {(match.source_file, match.source_row) for match in archive.matches()} >= {(RYDER_CUP.name, 29)}
    assert archive.remove_import(archive.imports()[0].id) == 28
    assert contents(archive) == before
    archive.undo()
    assert contents(archive) == after
    archive.undo()
    assert contents(archive) == before
    with pytest.raises(SkillDeskError, match="no import 7"):
        archive.remove_import(7)


def test_nothing_is_half_imported(archive, file):
    before, ticks = contents(archive), []
    with pytest.raises(SkillDeskError, match=r"empty\.csv: The file is empty"):
        archive.import_file(RYDER_CUP, file(name="empty.csv"))

    def cancel(share):
        ticks.append(share)
        if share > 0.7:
            raise CancelledError

    with pytest.raises(CancelledError):
        archive.import_file(RYDER_CUP, file(UNDATED, *games(5)), tick=cancel)
    assert contents(archive) == before
    assert counts(archive.import_file(RYDER_CUP)) == (28, 0, 0)


def test_a_crosstable_filled_in_further_adds_only_its_new_cells(archive, file):
    archive.import_file(file(",Ann,Bob,Cy", "Ann,X,,2-3", "Bob,,X,", "Cy,3-2,,X"))
    assert counts(
        archive.import_file(file(",Ann,Bob,Cy", "Ann,X,3-1,2-3", "Bob,1-3,X,3-0", "Cy,3-2,0-3,X"))
    ) == (2, 1, 0)


def test_an_import_large_enough_to_index_afterwards_leaves_the_same_archive(archive, monkeypatch):
    archive.import_file(RYDER_CUP)
    usual = sorted(line for line in contents(archive) if '"imports"' not in line)
    archive.undo()
    monkeypatch.setattr("skilldesk.store.queries.matches._MANY", 10)
    archive.import_file(RYDER_CUP)
    assert sorted(line for line in contents(archive) if '"imports"' not in line) == usual


@pytest.mark.parametrize(
    "edited",
    [("Di,Bob", "Cy,Ann", "Bob,Cy"), ("Cy,Ann", "Bob,Cy"), ("Cy,Ann", "Bob,Cy", "Ed,Ann")],
)
def test_a_short_undated_file_that_was_edited_is_not_doubled(archive, file, edited):
    archive.import_file(file("Winner,Loser", "Ann,Bob", "Cy,Ann", "Bob,Cy"))
    archive.import_file(file("Winner,Loser", *edited))
    winners = [match.sides[0].players[0] for match in archive.matches()]
    assert (winners.count("Cy"), winners.count("Bob")) == (1, 1)


def test_a_change_in_a_later_row_of_a_race_is_noticed(archive, file):
    rows = ["Date,Race,Place,Name,Kart", "2024-05-01,A,1,Ann,7", "2024-05-01,A,2,Bob,8"]
    rows += ["2024-05-08,B,1,Bob,3", "2024-05-08,B,2,Ann,4"]
    archive.import_file(file(*rows))
    report = archive.import_file(file(*rows[:-1], "2024-05-08,B,2,Ann,9"), corrections="apply")
    assert (report.updated, archive.matches()[1].details["Kart"]) == (1, "3, 9")


def test_a_changed_file_is_compared_a_page_at_a_time_and_can_be_stopped_at_each(archive, file, monkeypatch):
    def stop(_share):
        if next(asked) == patience:
            raise CancelledError

    rows = games(40, 0, dated=True)
    archive.import_file(file(DATED, *rows))
    path, before = file(DATED, *rows[:-1], f"{rows[-1][:-1]}9", "2024-06-01,Ann,Bob,10-1"), contents(archive)
    whole, paged = [], []
    archive.import_file(path, dry_run=True, tick=whole.append)
    monkeypatch.setattr("skilldesk.store.queries.source_rows.MARKS_PER_READ", 4)
    report = archive.import_file(path, dry_run=True, tick=paged.append)
    assert (report.added, report.duplicates, len(paged) - len(whole)) == (1, 39, 10)
    for patience in range(len(paged)):  # noqa: B007
        asked = itertools.count()
        with pytest.raises(CancelledError):
            archive.import_file(path, corrections="apply", tick=stop)
    assert contents(archive) == before
    assert archive.import_file(path, corrections="apply").updated == 1
