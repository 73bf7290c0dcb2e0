"""Published result files, with the counts and scores that their sources give."""

from collections import Counter

import pytest

from skilldesk import Period, Selection
from tests.support import DATA, RYDER_CUP, shared

FACTORS = ["MktRF", "SMB", "HML", "Mom", "RF"]
LEAGUES = {
    "premier-league": 1.0928,
    "la-liga": 0.7864,
    "bundesliga": 0.6224,
    "ligue-1": 0.5698,
    "serie-a": 0.5477,
}
CRICKET_CUPS = {
    ("2003-02-09", "2003-03-23"): 0.6937,
    ("2007-03-13", "2007-04-28"): 0.8047,
    ("2011-02-19", "2011-04-02"): 0.2924,
    ("2015-02-14", "2015-03-29"): 0.4855,
}


def scores(archive, **request):
    return [
        round(group.negative_entropy, 4) for group in archive.distribution(paper_only=True, **request).groups
    ]


@pytest.mark.parametrize(
    ("name", "matches", "players", "sport", "choices"),
    [
        *(
            (f"soccer/premier-league/season-{year:02}{year + 1}.csv", 380, 20, "football", {})
            for year in range(9, 19)
        ),
        ("soccer/footballcsv/eng.1-2018-19.csv", 380, 20, "football", {}),
        (
            "tennis/match_scores_2017_UNINDEXED.csv",
            3830,
            528,
            "tennis",
            {"columns": {"winner": 8, "loser": 11}},
        ),
        ("chess/TCEC_Season_1_-_Division_1.pgn", 56, 8, "chess", {}),
        ("chess/FWWRC.pgn", 605, 110, "chess", {}),
        ("chess/uzchesscup.pgn", 45, 10, "chess", {}),
        ("chess/wchcand22.pgn", 56, 8, "chess", {}),
        ("funds/stock_prices.csv", 340, 20, "returns", {}),
        ("racing/nascar2002.txt", 36, 83, "ranking", {}),
        ("racing/Formula1_2023season_raceResults.csv", 22, 22, "timed-race", {}),
        ("teams/volleyball.txt", 52, 9, "other", {}),
        ("reference/baseball.csv", 273, 7, "other", {}),
        ("reference/citations.txt", 3727, 4, "other", {}),
    ],
)
def test_counts(archive, name, matches, players, sport, choices):
    report = archive.import_file(shared(name), **choices)
    assert (report.held_back, report.added, report.new_players, report.sports) == (
        (),
        matches,
        players,
        (sport,),
    )
    assert archive.import_file(shared(name), dry_run=True).duplicates == matches


@pytest.mark.parametrize(
    ("name", "played", "unplayed", "players"), [("javafo_example", 89, 4, 52), ("2020_06", 56, 0, 13)]
)
def test_tournament_reports(archive, name, played, unplayed, players):
    report = archive.import_file(shared(f"chess/{name}.trf"))
    statuses = Counter(match.status for match in archive.matches())
    assert (statuses["played"], statuses["walkover"] + statuses["pending"], report.new_players) == (
        played,
        unplayed,
        players,
    )


def test_both_layouts_of_the_ryder_cup_differ_only_by_the_articles_slip(archive):
    archive.import_file(RYDER_CUP, DATA / "ryder-cup-2016-as-in-article.csv")
    cups = [
        {
            (frozenset(frozenset(side.players) for side in one.sides), one.margin)
            for one in archive.matches(Selection(events=(event.name,)))
        }
        for event in archive.events()
    ]
    assert len(cups[0] - cups[1]) == 1


def test_five_leagues(archive):
    archive.import_file(*(shared(f"soccer/{league}/season-1819.csv") for league in LEAGUES))
    for league, score in LEAGUES.items():
        assert scores(archive, selection=Selection(events=(f"{league} season-1819",))) == [score]


def test_world_cups_are_editions_of_a_series_on_neutral_ground(archive):
    report = archive.import_file(shared("soccer/international/results.csv"))
    assert (report.added, report.new_players) == (49_520, 337)
    cups = Selection(series=("FIFA World Cup",), since="2002", until="2018")
    assert scores(archive, by="event", selection=cups) == [1.1184, 0.9747, 1.1173, 1.0258, 1.1183]
    sides = [
        side for match in archive.matches(Selection(events=("FIFA World Cup 2018",))) for side in match.sides
    ]
    assert {side.players for side in sides if side.home} == {("Russia",)}


def test_cricket_world_cups(archive):
    report = archive.import_file(shared("cricket/odi_match_results.csv"))
    assert (report.added, report.new_players, report.sports) == (4010, 28, ("cricket",))
    periods = [Period(since[:4], since, until) for since, until in CRICKET_CUPS]
    assert scores(archive, periods=periods) == list(CRICKET_CUPS.values())


def test_fund_years(archive):
    report = archive.import_file(shared("funds/french.csv"), leave_out=FACTORS)
    assert (report.added, report.new_players) == (819, 30)
    assert scores(archive, by="event", selection=Selection(since="2005", until="2008")) == [
        0.2582,
        0.6624,
        0.3355,
        0.5257,
    ]


def test_ten_winter_seasons_in_one_file_stay_whole(archive, file):
    seasons = [shared(f"soccer/premier-league/season-{year:02}{year + 1}.csv") for year in range(9, 19)]
    rows = [
        ",".join(["League", *row.split(",")[:5]])
        for path in seasons
        for row in path.read_text().splitlines()[1:]
    ]
    archive.import_file(file("Competition,Date,Home,Away,Home goals,Away goals", *rows))
    assert Counter(match.event for match in archive.matches()) == {
        f"League 20{year:02}-{year + 1}": 380 for year in range(9, 19)
    }
