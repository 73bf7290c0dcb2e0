"""JSON from other programs, entry lines, and the odd corners of workbooks, PGN and TRF."""

import json

import pytest
import xlsxwriter

from skilldesk import SkillDeskError
from tests.importing.reading import TRF, told

FLAT = [
    {"date": "2024-03-14", "winner": "Ada", "loser": "Bo"},
    {"date": "2024-03-15", "winner": "Cal", "loser": "Ada"},
]
PLAIN = ["2024-03-14 Ada > Bo", "2024-03-15 Cal > Ada"]
ROUNDS = {
    "name": "League",
    "rounds": [
        {
            "name": f"Week {week}",
            "matches": [{"home": {"name": home, "goals": 2}, "away": {"name": "Elks", "goals": week}}],
        }
        for week, home in ((1, "Owls"), (3, "Bees"))
    ],
}
ROSTER = [{"id": number, "name": name} for number, name in enumerate(("Ada", "Bo", "Cal", "Dee"), 1)]
BY_ID = [{"player1Id": 1, "player2Id": 2, "score1": 3, "score2": 1, "played": [2024, 3, 14]}]
TEAMS_BY_ID = [{"teamA": [1, 4], "teamB": [2, 3], "scoreA": 3, "scoreB": 4, "winner": 2}]
JORNADAS = [
    {"jornada": 1, "partidos": [{"local": "Owls", "visitante": "Elks", "resultado": "2 - 1"}]},
    {"jornada": 2, "partidos": [{"local": "Elks", "visitante": "Owls", "resultado": "0 - 3"}]},
]
WITH_GOALS = [
    {"local": "Owls", "visitante": "Elks", "golesLocal": 9, "golesVisitante": 0}
    | {"tantos": [{"minuto": minute} for minute in range(9)]}
]
LINE_UPS = [
    {
        "home": {"squad": [{"nome": "Ada", "gols": 2}, {"nome": "Bo", "gols": 0}], "score": 2},
        "away": {"squad": [{"nome": "Cal", "gols": 1}, {"nome": "Dee", "gols": 0}], "score": 1},
    }
]
WITH_LEGS = [
    {"top_a": one, "top_b": other, "score_a": 2, "score_b": 1, "rounds": [{"winner": other}, {"winner": one}]}
    for one, other in (("Ada", "Bo"), ("Bo", "Ada"))
]
PLAYS = [
    {"playerScores": [{"playerRefId": at, "score": score} for at, score in ((1, 30), (3, 29), (4, 12))]},
    {"playerScores": [{"playerRefId": at, "score": score} for at, score in ((2, 41), (1, 40), (3, 39))]},
    {"playerScores": [{"playerRefId": at, "score": score} for at, score in ((4, 22), (2, 21), (1, 20))]},
]


@pytest.mark.parametrize(
    ("encoding", "rows"),
    [
        ("cp932", ["日付,勝者,敗者", "2024-03-14,佐藤,鈴木", "2024-03-15,高橋,田中"]),
        ("gbk", ["日期,胜者,负者", "2024-03-14,张伟,王芳", "2024-03-15,李娜,刘洋"]),
        ("cp949", ["날짜,승자,패자", "2024-03-14,김민수,이서연", "2024-03-15,박지훈,최유진"]),
        ("cp1251", ["Дата,Победитель,Проигравший", "2024-03-14,Иван,Анна", "2024-03-15,Олег,Вера"]),
    ],
)
def test_code_pages_of_other_scripts(archive, tmp_path, encoding, rows):
    (path := tmp_path / "results.csv").write_text("\n".join(rows) + "\n", encoding)
    archive.import_file(path)
    assert list(map(told, archive.matches())) == ["{} {} > {}".format(*row.split(",")) for row in rows[1:]]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            json.dumps({"players": {"k7": "Ada", "m2": "Bo"}, "games": [{"winner": "m2", "loser": "k7"}]}),
            ["Bo > Ada"],
        ),
        (
            json.dumps({"players": [{"player": one} for one in ROSTER], "matches": [{"match": BY_ID[0]}]}),
            ["2024-03-14 Ada > Bo 3-1"],
        ),
        (json.dumps(LINE_UPS), ["Ada/Bo* > Cal/Dee 2-1"]),
        (json.dumps(WITH_LEGS), ["Ada > Bo 2-1", "Bo > Ada 2-1"]),
        (
            json.dumps({"players": ROSTER, "plays": PLAYS}),
            ["Ada > Cal > Dee 30-29-12", "Bo > Ada > Cal 41-40-39", "Dee > Bo > Ada 22-21-20"],
        ),
        (json.dumps(FLAT), PLAIN),
        (json.dumps({"players": ROSTER, "matches": BY_ID}), ["2024-03-14 Ada > Bo 3-1"]),
        (json.dumps({"players": ROSTER, "matches": TEAMS_BY_ID}), ["Ada/Dee < Bo/Cal 3-4"]),
        (json.dumps(JORNADAS), ["1: Owls* > Elks 2-1", "2: Elks* < Owls 0-3"]),
        (json.dumps(WITH_GOALS), ["Owls* > Elks 9-0"]),
        (json.dumps({"version": 2, "data": {"matches": FLAT}, "players": [{"name": "Ada"}]}), PLAIN),
        (json.dumps({"a7": FLAT[0], "b9": FLAT[1]}), PLAIN),
        ("\n".join(map(json.dumps, FLAT)), PLAIN),
        (json.dumps(ROUNDS), ["League, Week 1: Owls* > Elks 2-1", "League, Week 3: Bees* < Elks 2-3"]),
        (
            json.dumps([{"team1": ["Ada", "Bo"], "team2": ["Cal", "Dee"], "score": [7, 10]}]),
            ["Ada/Bo < Cal/Dee 7-10"],
        ),
    ],
)
def test_json_records_wherever_they_are_nested(archive, file, text, expected):
    archive.import_file(file(text, name="results.json"))
    assert list(map(told, archive.matches())) == expected


@pytest.mark.parametrize(
    ("text", "said"),
    [('[{"winner": "Ada",\n"loser"', "damaged at row 2"), ('{"a": 1}', "no list of records")],
)
def test_json_without_records_is_refused(archive, file, text, said):
    with pytest.raises(SkillDeskError, match=said):
        archive.import_file(file(text, name="results.json"))


def test_entry_lines_are_imported_and_merged(archive, file):
    lines = [
        "@ 2024-05-20",
        "Ann Lee beat Bob Ray 10-7",
        "Cy/Di lost to Ann Lee/Bob Ray 4-10",
        "so it goes",
        "Cy v Di",
    ]
    report = archive.import_file(file(*lines, name="results.txt"))
    assert (report.added, [one.row for one in report.held_back]) == (3, [4])
    lines[-2:] = ["Cy beat Di 10-1"]
    assert archive.import_file(file(*lines, name="results.txt")).updated == 1
    assert list(map(told, archive.matches())) == [
        "2024-05-20 Ann Lee > Bob Ray 10-7",
        "2024-05-20 Cy/Di < Ann Lee/Bob Ray 4-10",
        "2024-05-20 Cy > Di 10-1",
    ]


def test_hidden_sheets_are_left_out_and_an_uncalculated_formula_is_held_back(archive, tmp_path):
    with xlsxwriter.Workbook(path := tmp_path / "club.xlsx") as book:
        old, games = book.add_worksheet("Old"), book.add_worksheet("Games")
        for sheet, row in ((old, ("Cy", "Di", 1, 0)), (games, ("Ann", "Bob", 2, 1))):
            sheet.write_row(0, 0, ("Home", "Away", "Home goals", "Away goals"))
            sheet.write_row(1, 0, row)
        games.write_row(2, 0, ("Bob", "Ann"))
        for column in (2, 3):
            games.write_formula(2, column, "=1+1", value="")
        games.activate()
        old.hide()
    report = archive.import_file(path, sheets="all")
    assert (report.added, "Hidden sheets are left out: Old" in report.warnings[0]) == (1, True)
    assert "formula in C3 has never been calculated" in report.held_back[0].reason
    assert archive.import_file(path, sheets="Old").added == 1


def test_a_pgn_in_latin_1_with_a_split_tag_and_a_day_without_a_month(archive, file):
    tags = [
        '[Event "Club\nOpen"]',
        '[Date "1992.??.15"]',
        '[White\n"Müllberg, Jörn"]',
        '[Black "Peñalba, José"]',
    ]
    archive.import_file(file(*tags, '[Result "1-0"]', "", "1-0", name="a.pgn", encoding="latin-1"))
    assert list(map(told, archive.matches())) == ["1992 Club Open: Müllberg, Jörn* > Peñalba, José"]


def test_half_a_point_to_none_in_a_trf(archive, file):
    assert archive.import_file(file(TRF.replace("2 w 1", "2 w ="), name="a.trf")).held_back == ()
    assert told(archive.matches()[0]).endswith("Lee, Ann* > Ray, Bob 0.5-0")


def test_a_log_in_each_sheet_is_settled_by_one_answer(archive, tmp_path):
    with xlsxwriter.Workbook(path := tmp_path / "results.xlsx") as book:
        for name in ("Firsts", "Seconds"):
            sheet = book.add_worksheet(name)
            sheet.write_row(0, 0, ("Opponent", "GF", "GA"))
            sheet.write_row(1, 0, ("Elks", 2, 1))
    with pytest.raises(SkillDeskError) as asked:
        archive.import_file(path)
    archive.import_file(path, **asked.value.offers[0].changes)
    assert [one.sides[0].players for one in archive.matches()] == [("Firsts",), ("Seconds",)]


def workbook(path, **sheets):
    with xlsxwriter.Workbook(path) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for at, row in enumerate(rows):
                sheet.write_row(at, 0, row.split(","))
    return path


def test_ids_become_the_names_that_another_sheet_gives(archive, tmp_path):
    games, players = ("Winner ID,Loser ID", "3,1", "2,3"), ("ID,Name", "1,Ann", "2,Bob", "3,Cy")
    archive.import_file(workbook(tmp_path / "results.xlsx", Games=games, Players=players))
    assert list(map(told, archive.matches())) == ["Cy > Ann", "Bob > Cy"]


def test_the_sheets_of_one_make_are_offered_without_the_standings(archive, tmp_path):
    week = ("Place,Player", "1,Ann", "2,Bob")
    path = workbook(
        tmp_path / "results.xlsx", Table=("Rank,Name,Total", "1,Ann,4", "2,Bob,2"), W1=week, W2=week
    )
    with pytest.raises(SkillDeskError) as asked:
        archive.import_file(path)
    assert asked.value.offers[1].changes == {"sheets": ["W1", "W2"]}
