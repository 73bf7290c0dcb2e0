"""What is exported comes back the same."""

import csv
import json
import re
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from skilldesk import Alias, Event, Player, Rules, Selection, SkillDeskError
from skilldesk.archive import Archive
from skilldesk.domain.details import Detail
from skilldesk.domain.errors import CancelledError
from skilldesk.domain.matches import NewMatch, Particulars
from skilldesk.domain.names import fold, tidy
from skilldesk.domain.results import Finish, Result, Slot, Status
from skilldesk.store.queries.details import save_details
from tests.support import RYDER_CUP, win

SUFFIXES = (".json", ".csv", ".xlsx")
AWKWARD = [
    "=1+1",
    "+44",
    "-",
    "@Ann",
    "'Ann",
    "'=A1",
    "6-2",
    "1/2",
    "Mar 5",
    "TRUE",
    "007",
    "1e5",
    "A/B",
    "A\\",
]
AWKWARD += [
    "Bye",
    "N/A",
    "Zoë",
    'Say "hi"',
    "Lee, Ann",
    "a;b",
    "A & B",
    "<i>Ann",
    "Total",
    "# 1",
    "李",
    "_x0041_",
]

texts = st.sampled_from(AWKWARD) | st.text(st.characters(categories=("L", "N", "P", "S", "Zs")), max_size=8)
names = texts.map(tidy).filter(fold)
dates = st.sampled_from([None, "1987", "1987-06", "1887-06-05", "2024-03-04", "2024-04-03"])
numbers = st.none() | st.integers(-5, 99).map(float) | st.floats(-1e6, 1e6)
notes = st.lists(texts, max_size=2).map("\n".join)
DETAILS = [Detail("=Surface", "text", public=True), Detail("Crowd", "number", public=True), Detail("Phone")]
details = st.fixed_dictionaries(
    {}, optional={"=Surface": names, "Crowd": st.integers(0, 99) | st.floats(-1e6, 1e6), "Phone": names}
)
parts, counts = st.just("") | names, st.none() | st.integers(1, 99)
slots = st.builds(Slot, st.sampled_from(["winner", "loser", "place"]), st.integers(1, 99), parts, parts)
particulars = st.builds(
    Particulars,
    time=st.sampled_from([None, "07:35", "19:45:30"]),
    court=parts,
    stage=parts,
    group=parts,
    tie=counts,
    draw_number=counts,
    details=details,
)


@st.composite
def contents(draw):
    labels = draw(st.lists(names, min_size=4, max_size=7, unique_by=fold))
    aliases = st.lists(st.builds(Alias, st.sampled_from(["Works FC", "Town"]), st.none(), dates), max_size=1)
    ratings = st.dictionaries(st.just("golf"), st.integers(0, 3000) | st.floats(0, 3000))
    extras = st.sampled_from(["", "guest", "left"]), ratings, details
    players = [
        Player(
            0,
            name,
            draw(st.sampled_from(["", "Leeds"])),
            draw(notes),
            tuple(draw(aliases)),
            *map(draw, extras),
        )
        for name in labels
    ]
    rules = st.builds(
        Rules,
        win_points=st.sampled_from([None, 3]),
        holes=st.sampled_from([None, 9]),
        tie_breaks=st.sampled_from([None, (), ("wins",)]),
    )
    sports = st.sampled_from(["golf", "football", "ranking"])
    events = st.builds(
        Event,
        st.just(0),
        names,
        sports,
        texts.map(tidy),
        texts.map(tidy),
        dates,
        rules=rules,
        notes=notes,
        details=details,
    )
    events = draw(st.lists(events, min_size=1, max_size=3, unique_by=lambda event: fold(event.name)))
    return players, events, draw(st.lists(entries(players, events), min_size=1, max_size=8))


@st.composite
def entries(draw, players, events):
    event, status = draw(st.sampled_from(events)), draw(st.sampled_from(Status))
    count, order = 1 if status is Status.BYE else draw(st.integers(2, 4)), draw(st.permutations(players))
    order = order[: draw(st.integers(count, len(order)))]
    places = st.integers(1, count) if status is Status.PLAYED else st.none() | st.integers(1, 2)
    ends = (
        places,
        numbers,
        st.booleans(),
        st.booleans(),
        st.sampled_from(["", "DNF"]),
        numbers,
        st.none() | slots,
    )
    sides = tuple(tuple(one.label for one in order[at::count]) for at in range(count))
    finishes = tuple(Finish(*map(draw, ends)) for _ in sides)
    if status is Status.PENDING:
        sides = tuple(
            () if end.waits_for and draw(st.booleans()) else side
            for side, end in zip(sides, finishes, strict=True)
        )
    told = texts.map(str.strip), st.integers(1, 2), numbers, st.booleans(), st.booleans()
    result = Result(event.sport, finishes, status, *map(draw, told))
    return NewMatch(sides, result, draw(dates), event.name, draw(texts), draw(notes), draw(particulars))


def seen(archive, hidden=()):
    """All that a spreadsheet export keeps."""
    labels = {player.id: player.label for player in archive.players()}
    events = {event.id: (event.series, event.season) for event in archive.events()}

    def plain(side):
        return replace(side, players=[labels[one] for one in side.player_ids], player_ids=())

    def shown(match):
        return {name: value for name, value in match.details.items() if name not in hidden}

    unsourced = {"id": 0, "event_id": 0, "source_file": None, "source_row": None}
    return [
        (
            events[one.event_id],
            replace(
                one, sides=[*map(plain, one.sides)], notes=one.notes.strip(), details=shown(one), **unsourced
            ),
        )
        for one in archive.matches()
    ]


@settings(max_examples=15)
@given(contents())
def test_random_archives_come_back_the_same(tmp_path_factory, made):
    folder, (players, events, matches) = tmp_path_factory.mktemp("export"), made
    with Archive.temporary() as first, Archive.temporary() as second:
        with first.database.write("Declare") as session:
            save_details(session.connection(), DETAILS)
        with first.step("Fill"):
            for player in players:
                first.save_player(player)
            for event in events:
                first.save_event(event, {"Reds": [players[0].label], "Blues": [players[1].label]})
            first.save_matches(matches)
        for suffix in SUFFIXES:
            path = folder / f"out{suffix}"
            assert first.export(path) == len(matches)
            assert first.import_file(path, dry_run=True).duplicates == len(matches)
            assert second.import_file(path).held_back == ()
            assert seen(second) == seen(first, hidden=() if suffix == ".json" else ["Phone"])
            if suffix == ".json":
                assert (second.players(), second.events()) == (first.players(), first.events())
                second.export(folder / "again.json")
                assert (folder / "again.json").read_bytes() == path.read_bytes()
            second.undo()


def test_a_complete_copy_keeps_where_each_match_came_from(archive, tmp_path):
    archive.save_matches([win("Ann", "Bob", date="2016-10-01")])
    archive.import_file(RYDER_CUP)
    archive.export(tmp_path / "all.json")
    with Archive.temporary() as copy:
        copy.import_file(tmp_path / "all.json")
        sources = [(one.source_file, one.source_row) for one in copy.matches() if one.sport == "golf"]
        assert sources == [(RYDER_CUP.name, row) for row in range(2, 30)]
        assert copy.import_file(RYDER_CUP).added == 0
        copy.export(tmp_path / "again.json")
    assert (tmp_path / "again.json").read_text("utf-8") == (tmp_path / "all.json").read_text("utf-8")


def exported_rows(archive, path):
    archive.export(path)
    with path.open(encoding="utf-8-sig", newline="") as lines:
        return list(csv.DictReader(lines))


def save(rows, path, delimiter=","):
    with path.open("w", encoding="utf-8", newline="") as out:
        writer = csv.DictWriter(out, list(rows[0]), delimiter=delimiter)
        writer.writeheader()
        writer.writerows(rows)
    return path


def test_no_score_becomes_a_date_and_no_name_a_formula(archive, tmp_path):
    from python_calamine import CalamineWorkbook

    archive.save_matches([win("=1+1", "Mar 5", result="6-2", date="1987-06", round="1/2")])
    (row,) = exported_rows(archive, tmp_path / "out.csv")
    titles, cells = (
        ("Side 1", "Side 2", "Result", "Date", "Round"),
        ["=1+1", "Mar 5", "6-2", "1987-06", "1/2"],
    )
    assert [row[title] for title in titles] == [f"'{cell}" for cell in cells]
    archive.export(tmp_path / "out.xlsx")
    header, row = (
        CalamineWorkbook.from_path(tmp_path / "out.xlsx")
        .get_sheet_by_index(0, load_merged_cells=False)
        .to_python()
    )
    assert [row[header.index(title)] for title in titles] == cells


def test_an_export_saved_again_by_a_german_spreadsheet_is_the_same_matches(archive, tmp_path):
    archive.import_file(RYDER_CUP)
    rows = exported_rows(archive, tmp_path / "out.csv")
    for row in rows:
        row["Date"] = re.sub(r"(\d+)-(\d+)-(\d+)", r"\3.\2.\1", row["Date"])
        row["Margin"] = f"{float(row['Margin']):.8g}".replace(".", ",")
    assert archive.import_file(save(rows[::-1], tmp_path / "saved.csv", ";")).duplicates == 28


def test_a_result_edited_in_the_spreadsheet_is_read_again_or_held_back(archive, tmp_path):
    archive.add(["Ann v Bob 2-1", "Cy v Di 3-0"], event="Cup", sport="football", date="2024-05-20")
    rows = exported_rows(archive, tmp_path / "out.csv")
    rows[0]["Result"] = "1-2"
    rows[1] |= {"Result": "4-0", "Score 1": "4"}
    rows.append({"Event": "Cup", "Sport": "football", "Side 1": "Ed", "Side 2": "Flo", "Result": "0-5"})
    with Archive.temporary() as other:
        (held,) = other.import_file(save(rows, tmp_path / "edited.csv")).held_back
        assert (held.row, "does not agree" in held.reason) == (2, True)
        assert sorted(match.margin for match in other.matches()) == [-5, 4]


@pytest.mark.parametrize("suffix", SUFFIXES)
def test_fixtures_that_wait_come_back(archive, tmp_path, suffix):
    slots = (
        Slot("winner", 1),
        Slot("place", 2, "Groups 1/2", "A"),
        Slot("loser", 1),
        Slot("place", 1, "", "B"),
    )
    ends = [Finish(None, waits_for=slot) for slot in slots]
    archive.save_matches(
        [
            NewMatch(sides, Result("golf", tuple(ends[: len(sides)]), Status.PENDING), event="Cup")
            for sides in [((), ()), (("Ann",), ()), ((), ("Bob",)), ((), (), ("Cy",), ())]
        ]
    )
    archive.export(path := tmp_path / f"out{suffix}")
    with Archive.temporary() as copy:
        assert copy.import_file(path).added == 4
        assert seen(copy) == seen(archive)
        assert copy.import_file(path).duplicates == 4


def test_a_column_is_there_only_where_a_match_fills_it_and_it_is_public(archive, tmp_path):
    with archive.database.write("Declare") as session:
        save_details(session.connection(), DETAILS)
    known = Particulars(time="19:45", court="2", details={"=Surface": "Clay", "Phone": "555"})
    archive.save_matches([replace(win("Ann", "Bob"), particulars=known)])
    (row,) = exported_rows(archive, tmp_path / "out.csv")
    assert list(row)[-4:] == ["Check", "Time", "Court", "'=Surface (text)"]
    assert "555" not in row.values()


def test_an_edited_result_keeps_its_handicap(archive, tmp_path):
    archive.add("Ann v Bob 2-1", event="Cup", sport="football")
    (row,) = exported_rows(archive, tmp_path / "out.csv")
    row |= {"Result": "4-1", "Score 1": "4", "Handicap 2": "1.5"}
    with Archive.temporary() as other:
        other.import_file(save([row], tmp_path / "edited.csv"))
        assert [(side.score, side.handicap) for side in other.matches()[0].sides] == [(4, None), (1, 1.5)]


def test_a_selection_takes_only_its_own_players_and_events(archive, tmp_path, run):
    archive.save_matches([win("Ann", "Bob", "Open"), win("Cy", "Di", "Closed")])
    assert run("export", archive.path, tmp_path / "out.json", "--event", "Open").exit_code == 0
    text = (tmp_path / "out.json").read_text("utf-8")
    assert len(json.loads(text)["matches"]) == 1
    assert "Cy" not in text and "Closed" not in text


def test_a_cancelled_or_misnamed_export_leaves_the_old_file(archive, tmp_path):
    archive.save_matches([win("Ann", "Bob")])
    path = tmp_path / "out.csv"
    path.write_text("old")

    def cancel(share):
        if share >= 0.1 and len(list(tmp_path.glob(".*.partial"))):
            raise CancelledError

    with pytest.raises(CancelledError):
        archive.export(path, Selection(), replace=True, tick=cancel)
    with pytest.raises(SkillDeskError, match=r"\.csv, \.xlsx, \.json or \.trf"):
        archive.export(tmp_path / "out.doc")
    assert path.read_text() == "old"


@pytest.mark.filterwarnings("error::pytest.PytestUnraisableExceptionWarning")
@pytest.mark.parametrize("at", [0.1, 0.86])
def test_a_workbook_can_be_cancelled_while_it_is_filled_or_compressed(archive, tmp_path, monkeypatch, at):
    archive.save_matches([win("Ann", "Bob")])
    (out := tmp_path / "out").mkdir()
    monkeypatch.setattr("tempfile.tempdir", str(out))

    def cancel(share):
        if share >= at and len(list(out.iterdir())) > 1:
            raise CancelledError

    with pytest.raises(CancelledError):
        archive.export(out / "out.xlsx", tick=cancel)
    assert not list(out.iterdir())


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"place": 2', '"place": "two"', "Number 1 of its matches.*place"),
        ('"place": 2', '"place": null', "needs a place"),
        ('"status": "played"', '"status": "won"', "status"),
        ('"event": "Club night"', '"event": "Other"', "not among the events"),
        ('"sport": "other"', '"sport": "quidditch"', "no sport"),
        ('"version": 2', '"version": 3', "newer SkillDesk"),
        ('"format": "skilldesk"', '"format": "other"', "not an export"),
        ("]}", "", "cut short or damaged at row"),
    ],
)
def test_a_damaged_copy_is_refused(archive, tmp_path, old, new, cause):
    archive.save_matches([win("Ann", "Bob")])
    archive.export(path := tmp_path / "out.json")
    path.write_text(path.read_text().replace(old, new))
    with pytest.raises(SkillDeskError, match=cause):
        archive.import_file(path)


def test_a_copy_without_matches_brings_its_players(archive, tmp_path):
    archive.save_player(Player(0, "Ann"))
    assert archive.export(tmp_path / "out.json") == 0
    with Archive.temporary() as copy:
        assert copy.import_file(tmp_path / "out.json").new_players == 1
        assert copy.players() == archive.players()
