"""JSON that is not a flat list of records."""

import json

import pytest

from skilldesk import SkillDeskError
from tests.importing.reading import told

ROWS = [["Ada", "Bo", "2-1"], ["Bo", "Cal", "0-1"], ["Cal", "Ada", "3-3"]]
TITLES = ["player1", "player2", "score"]
MEETINGS = ["Ada > Bo 2-1", "Bo < Cal 0-1", "Cal = Ada 3-3"]
GAMES = [{"Ada": 9, "Bo": 8, "Cal": 4}, {"Dee": 7, "Eve": 6, "Flo": 2}, {"Eve": 9, "Ada": 5}]
GAMES += [{"Bo": 8, "Flo": 7, "Dee": 1}, {"Cal": 6, "Ada": 3, "Eve": 2}]
ORDERS = ["Ada > Bo > Cal", "Dee > Eve > Flo", "Eve > Ada", "Bo > Flo > Dee", "Cal > Ada > Eve"]
DAYS = [f"2024-03-{day}" for day in range(14, 19)]


def imported(archive, path):
    """With the first answer, if there is a question."""
    try:
        archive.import_file(path)
    except SkillDeskError as asked:
        archive.import_file(path, **asked.offers[0].changes)
    return list(map(told, archive.matches()))


@pytest.mark.parametrize(
    "value",
    [
        {"columns": TITLES, "data": ROWS},
        dict(zip(TITLES, zip(*ROWS, strict=False), strict=False)),
        {
            title: dict(enumerate(cells))
            for title, cells in zip(TITLES, zip(*ROWS, strict=False), strict=False)
        },
        {"version": 1, "matches": [TITLES, *ROWS]},
        {
            "players": {"p1": {"name": "Ada"}, "p2": {"name": "Bo"}, "p3": {"name": "Cal"}},
            "games": [
                dict(zip(TITLES, (f"p{n}", f"p{n % 3 + 1}", row[2]), strict=False))
                for n, row in enumerate(ROWS, 1)
            ],
        },
    ],
)
def test_tables_in_other_shapes(archive, file, value):
    archive.import_file(file(json.dumps(value), name="results.json"))
    assert list(map(told, archive.matches())) == MEETINGS


@pytest.mark.parametrize(
    "value",
    [
        dict(zip(DAYS, GAMES, strict=False)),
        dict(zip(DAYS, map(list, GAMES), strict=False)),
        [{"players": list(one), "scores": list(one.values())} for one in GAMES],
        [{"players": {name: {"points": n, "deck": f"D{n}"} for name, n in one.items()}} for one in GAMES],
        [{"xa": [{"name": name, "place": at} for at, name in enumerate(one, 1)]} for one in GAMES],
        [
            {"id": f"g{at}", "game": "Catan", "date": DAYS[at // 2]}
            | {"players": [{"name": name, "points": n} for name, n in one.items()]}
            for at, one in enumerate(GAMES)
        ],
    ],
)
def test_games_of_many(archive, file, value):
    found = imported(archive, file(json.dumps(value), name="results.json"))
    assert all(order in one for order, one in zip(ORDERS, found, strict=True))


def test_scores_in_the_order_of_one_list_of_players(archive, file):
    value = {"players": ["Ada", "Bo", "Cal"], "games": [{"scores": [9, 8, 4]}, {"scores": [2, 7, 5]}]}
    found = imported(archive, file(json.dumps(value), name="results.json"))
    assert found == ["Ada > Bo > Cal 9-8-4", "Ada < Bo > Cal 2-7-5"]


def test_a_list_under_each_players_name(archive, file):
    def games(*own):
        return [{"date": DAYS[day], "opponent": name, "result": word} for day, name, word in own]

    value = {
        "Ada": games((0, "Bo", "W"), (1, "Cal", "L")),
        "Bo": games((0, "Ada", "L")),
        "Cal": games((1, "Ada", "W")),
    }
    archive.import_file(file(json.dumps(value), name="results.json"))
    assert list(map(told, archive.matches())) == ["2024-03-14 Ada > Bo", "2024-03-15 Ada < Cal"]


def test_sides_and_their_figures_in_two_lists_above_a_list_of_heats(archive, file):
    value = [
        {"teamsInvolved": [one, other], "results": [[1, 60 + 2 * at, 0], [2, 61, 0]]}
        | {"detailedResults": [{"track": "Beach", "1": [1, 3]}, {"track": "Mine", "1": [2, 4]}]}
        for at, (one, other, _) in enumerate(ROWS)
    ]
    path = file(json.dumps(value), name="results.json")
    with pytest.raises(SkillDeskError) as asked:
        archive.import_file(path)
    archive.import_file(
        path, **next(one for one in asked.value.offers if one.label.endswith("in “figure 2 of each”")).changes
    )
    assert told(archive.matches()[0]) == "Ada < Bo 60-61"


def test_times_by_name_under_each_venue_of_a_season(archive, file):
    times = {
        venue: {name: f"00:{50 - n}.125" for name, n in one.items()}
        for venue, one in zip("VWXYZ", GAMES, strict=True)
    }
    times = {
        venue: dict.fromkeys(("Ada", "Bo", "Cal", "Dee", "Eve", "Flo")) | one for venue, one in times.items()
    }
    found = imported(archive, file(json.dumps([{"year": 2024, "times": times}]), name="results.json"))
    assert len(found) == 5 and ORDERS[0] in found[0]


def test_an_id_that_the_list_of_players_lacks_leaves_the_others_their_names(archive, file):
    players = [{"id": name[0].lower(), "name": name} for name in ("Ada", "Bo", "Cal")]
    games = [{"winner": one, "loser": other} for one, other in ("ab", "cx", "bc")]
    archive.import_file(file(json.dumps({"players": players, "games": games}), name="results.json"))
    assert list(map(told, archive.matches())) == ["Ada > Bo", "Cal > x", "Bo > Cal"]
