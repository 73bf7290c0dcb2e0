import json
from dataclasses import replace

import numpy as np
import pytest

from skilldesk import Event, Period, Selection, SkillDeskError
from skilldesk.analysis.distributions.differences import summary
from skilldesk.domain.errors import CancelledError
from skilldesk.rating.spread.population import SPREADS
from tests.comparing import CRICKET_CUPS, FACTORS, LEAGUE_SCORES, add_league, league_files
from tests.support import RYDER_CUP, shared, win


def scores(comparison):
    return [round(group.negative_entropy, 4) for group in comparison.groups]


def names(archive, by=None, **request):
    return [group.name for group in archive.distribution(by, paper_only=True, **request).groups]


def test_the_five_leagues(run):
    printed = json.loads(run("distribution", *league_files(), "--by", "event", "--format", "json").stdout)
    groups = printed["groups"]
    assert [round(group["negative_entropy"], 4) for group in groups] == list(LEAGUE_SCORES.values())
    premier = groups[3]
    assert (premier["players"], premier["matches"]) == (20, 380)
    assert premier["names"][:3] == ["Liverpool", "Man City", "Chelsea"]
    assert premier["skills"][:3] == pytest.approx([1, 0.9146, 0.1908], abs=5e-5)
    assert premier["spread"] == max(group["spread"] for group in groups)
    assert premier["spread_low"] < premier["spread"] < premier["spread_high"]
    assert premier["equal_low"] < premier["equal_high"] < premier["negative_entropy"] < premier["score_high"]
    for curve in (premier["density"], premier["corrected"]):
        assert np.trapezoid(curve["y"], curve["x"]) == pytest.approx(1, abs=0.002)
    assert printed["summary"].startswith("The results cannot show")


def test_cricket_world_cups_by_date_range(run):
    periods = [f"--period={cup.name}={cup.since}..{cup.until}" for cup in CRICKET_CUPS]
    printed = run("distribution", shared("cricket/odi_match_results.csv"), *periods, "--paper-only").stdout
    assert [line.split()[-1] for line in printed.splitlines()[3:7]] == [
        "0.6937",
        "0.8047",
        "0.2924",
        "0.4855",
    ]


def test_fund_years(archive):
    archive.import_file(shared("funds/french.csv"), leave_out=FACTORS)
    found = archive.distribution("year", selection=Selection(since="2005", until="2008"), paper_only=True)
    assert scores(found) == [0.2582, 0.6624, 0.3355, 0.5257]


@pytest.fixture
def club(archive):
    for number, series, season in ((9, "Open", "2019"), (10, "Open", "2020"), (11, "Cup", "2020")):
        archive.save_event(Event(0, f"Night {number}", "other", series, season))
        add_league(archive, f"Night {number}", players=6, date=f"{season}-{number:02}-01", seed=number)
    add_league(archive, "Friendly", players=4)
    return archive


def test_groups_by_event_series_season_year_and_date_range(club):
    assert names(club) == ["All matches"]
    assert names(club, "event") == ["Friendly", "Night 9", "Night 10", "Night 11"]
    assert names(club, "series") == ["Cup", "Friendly", "Open"]
    assert names(club, "season") == ["2019", "2020", "Friendly"]
    assert names(club, "event", only=["night 11", "Friendly"]) == ["Night 11", "Friendly"]
    assert names(club, "year", selection=Selection(series=("Cup",))) == ["2020"]
    assert names(club, periods=[Period("Late", "2020-11"), Period("Early", until="2019")]) == [
        "Late",
        "Early",
    ]


def test_undated_matches_are_counted_when_they_fit_no_year(club):
    found = club.distribution("year", paper_only=True)
    assert [(group.name, group.matches) for group in found.groups] == [("2019", 30), ("2020", 60)]
    assert found.notes == ("12 matches with no date are in no group.",)


@pytest.mark.parametrize("by", ["event", "series", "season", "year"])
def test_each_group_is_fitted_on_its_own(club, by):
    together = club.distribution(by, paper_only=True)
    alone = [club.distribution(selection=group.selection, paper_only=True) for group in together.groups]
    assert [scores(one)[0] for one in alone] == scores(together)


def test_what_is_left_out_is_said(club):
    club.save_matches([win("Ann", "Bob", "Tiny"), win("Ann", "Bob", "Friendly", rated=False)])
    found = club.distribution("event", paper_only=True)
    assert list(found.skipped) == ["Tiny"]
    assert found.notes == ("Too few rated matches to show: Tiny.", "Matches left out (set aside: 1).")


@pytest.mark.parametrize(
    ("request_", "cause"),
    [
        ({"by": "colour"}, "not by “colour”"),
        ({"by": "event", "only": ["Night 8"]}, "no group called “Night 8”"),
        ({"by": "year", "periods": [Period("A", "2019")]}, "not both"),
        ({"periods": [Period("A", "2020", "2019")]}, "before the start"),
        ({"periods": [Period("A", "2019"), Period("a", "2020")]}, "Two date ranges"),
        ({"periods": [Period("A")]}, "a first date"),
        ({"selection": Selection(since="2030")}, "No matches"),
        ({"bandwidth": -1}, "bandwidth must be"),
    ],
)
def test_refusals_name_the_cause(club, request_, cause):
    with pytest.raises(SkillDeskError, match=cause):
        club.distribution(**request_)


def test_sports_may_be_compared_but_not_mixed(club):
    club.save_matches([win("Ann", "Bob", "Chess night", "chess")] * 2)
    assert "Chess night" in names(club, "event")
    with pytest.raises(SkillDeskError, match="mix sports"):
        club.distribution()


def test_a_real_difference_is_named_and_the_answer_repeats(archive):
    add_league(archive, "Close", spread=0.1)
    add_league(archive, "Lopsided", spread=2)
    shares = []
    found, again = archive.distribution("event", tick=shares.append), archive.distribution("event")
    assert found.summary.startswith("Opponents really differ more in Lopsided than in Close")
    assert [group.score_low for group in found.groups] == [group.score_low for group in again.groups]
    assert 0 <= min(shares) <= max(shares) <= 1

    def cancel_late(share):
        if share > 0.5:
            raise CancelledError

    with pytest.raises(CancelledError):
        archive.distribution(tick=cancel_late)


@pytest.mark.parametrize(
    ("spreads", "sentence"),
    [
        ((1.0, 1.2), "cannot show which is the more evenly matched: luck could explain any difference."),
        ((1.0, 1.3), "more in B than in A: the gap is too large to be luck."),
        # The same gap, once it is the largest of many.
        ((1.0, 1.3, *[1.15] * 6), "among 8 groups luck alone can part one pair."),
        (
            (1.0, 1.1, 2.0, 2.1),
            "more in D and C than in A and B; the results cannot show any other difference.",
        ),
        ((1, 2, 3), "more in C and B than in A; 1 more pair differs too."),
    ],
)
def test_the_sentence_claims_only_what_the_results_show(club, spreads, sentence):
    group, error = club.distribution(paper_only=True).groups[0], 0.085
    groups = [
        replace(
            group,
            name=name,
            spread=spread,
            spread_low=spread - 1.645 * error,
            spread_high=spread + 1.645 * error,
            deviance=((SPREADS - spread) / error) ** 2,
        )
        for name, spread in zip("ABCDEFGH", spreads, strict=False)
    ]
    assert summary(groups).endswith(sentence)


def test_the_command_takes_every_setting(run):
    def bandwidth(*settings):
        result = run("distribution", RYDER_CUP, "--paper-only", "--format", "json", *settings)
        return json.loads(result.stdout)["groups"][0]["bandwidth"]

    assert bandwidth() == pytest.approx(0.3 * 24**-0.25)
    assert bandwidth("--bandwidth", 0.2, "--order", 4) == 0.2
    assert bandwidth("--bandwidth", "theorem", "--gamma", 0.6) == pytest.approx(
        2 * bandwidth("--bandwidth", "theorem")
    )
    for wrong in (("--gamma", 1), ("--bandwidth", "wide"), ("--period", "Spring")):
        assert run("distribution", RYDER_CUP, *wrong).exit_code == 2
    header, row = (
        line.split(",") for line in run("distribution", RYDER_CUP, "--format", "csv").stdout.splitlines()
    )
    assert float(row[header.index("Spread low")]) == 0
