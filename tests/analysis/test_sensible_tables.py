"""Default tables that a follower of the sport would accept. Each test is one kind of fault."""

from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest

from skilldesk.analysis.distributions.comparison import compared, comparison_table
from skilldesk.analysis.ratings.history import history
from skilldesk.analysis.ratings.scrutiny import scrutinise
from skilldesk.domain.games import Games
from skilldesk.rating.registry import ENGINES
from tests.analysis.simulated import by_name, league, matches, rated, snapshot_of

SKILL = np.linspace(1.5, -1.5, 8)


def cup(home=True):
    """P0 hosts, and beats everyone by three."""
    first, second = np.array(list(combinations(range(6), 2))).T
    return matches(
        first, second, np.where(first == 0, 3, (second - first + 1) // 3), 400, 2, home & (first == 0)
    )


@pytest.mark.parametrize("engine", [None, "ridge", "bradley-terry", "through-time"])
def test_a_host_keeps_the_skill_that_the_ground_does_not_explain(engine):
    hosted, neutral = (by_name(rated(snapshot_of(cup(home)), engine)) for home in (True, False))
    assert next(iter(hosted)) == "P0"
    assert 0.7 < (hosted["P0"] - 1500) / (neutral["P0"] - 1500) < 1


@pytest.mark.parametrize("advantage", [0.1, 1.2])
def test_the_hosts_advantage_comes_from_the_sports_other_matches(advantage):
    ratings = rated(snapshot_of(league(SKILL, 900, home=advantage), cup()), events="E2")
    points = ratings.fit.effects["home_advantage"] * ratings.fit.points_per_unit
    assert points == pytest.approx(advantage * 1.7 / 1.25 * 400 / np.log(10), abs=35)


def test_one_rout_does_not_make_the_best_of_a_year():
    snapshot = snapshot_of(league(SKILL, 80), matches([5], [7], [60], 200))
    assert list(by_name(rated(snapshot)))[:2] == ["P0", "P1"]
    assert by_name(rated(snapshot, "ridge", {"penalty": 1}), "rank")["P5"] == 1


def test_a_rout_never_costs_the_winner_more_than_a_win_at_the_limit():
    skill = [4, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, -4]
    rest = league(skill, 200)
    ratings = [
        rated(snapshot_of(rest, matches([0], [11], [margin], 200)), None, {"penalty": 1})
        for margin in (5, 30)
    ]
    assert ratings[0].fit.settings["margin_limit"] == 5
    assert ratings[1].rating[0] > ratings[0].rating[0]


@pytest.mark.parametrize("engine", ["ridge", "bradley-terry", "through-time"])
@pytest.mark.parametrize("uneven", [1, 3])
def test_an_extra_player_is_worth_something_of_its_own(engine, uneven):
    plain = league(SKILL / 2, 120)
    two_on_one = matches([[2, 3], [4, 5], [6, 7]], [0, 1, 2], [9, 8, 10], 100).take(np.arange(uneven))
    before, after = (rated(snapshot_of(*parts), engine).fit for parts in ([plain], [plain, two_on_one]))
    against_a_newcomer = Games.head_to_head(9, [7], [8])
    assert after.forecast(against_a_newcomer).win == pytest.approx(
        before.forecast(against_a_newcomer).win, abs=0.05
    )
    assert after.effects["extra_player"] > 0


@pytest.mark.parametrize("options", [{}, {"penalty": 1e-4}])
@pytest.mark.parametrize("margin", [0, 2])
def test_equal_results_leave_a_range(options, margin):
    ratings = rated(snapshot_of(matches([0] * 9, [1] * 9, [margin] * 9)), "ridge", options).with_intervals()
    leader = ratings.board.players[0]
    assert leader.scale_high - leader.scale_low > 30


@pytest.mark.parametrize("years", [2, 6])
@pytest.mark.parametrize("wrong_day", [8100, -7000])
def test_a_far_date_changes_neither_the_engine_nor_the_table(years, wrong_day):
    rest = league(SKILL, 150, (0, 365 * years))
    right, wrong = (rated(snapshot_of(rest, matches([3], [4], [1], day))) for day in (365 * years, wrong_day))
    assert wrong.board.engine == right.board.engine == ("ridge" if years == 2 else "through-time")
    assert by_name(wrong) == by_name(right)
    assert "Check the year" in " ".join(wrong.board.warnings)
    assert not right.board.warnings


def test_the_first_night_of_a_new_season_is_no_stray():
    ratings = rated(snapshot_of(league(SKILL, 100), league(SKILL, 4, (700, 700))))
    assert ratings.prepared.stray_dates == ()


def test_the_long_idle_and_the_barely_seen_come_after_the_ranked():
    early, late = (
        league([3, *SKILL], 200, (0, 600), players=[8, *range(8)]),
        league(SKILL, 200, (601, 1600), event=2),
    )
    snapshot = snapshot_of(early, late, matches([9], [0], [3], 1590, event=2))
    players = rated(snapshot).with_intervals().board.players
    assert [(one.name, one.rank, one.ranked, one.why_not_ranked) for one in players[-2:]] == [
        ("P8", 9, False, "inactive"),
        ("P9", 10, False, "few matches"),
    ]
    assert players[-2].scale > players[0].scale
    assert (players[0].name, players[0].best_rank, players[-1].best_rank) == ("P0", 1, None)
    assert by_name(rated(snapshot, as_of="2021-09-01"), "rank")["P8"] == 1
    assert by_name(rated(snapshot, since="2020", until="2024"), "ranked")["P8"]


def test_one_who_seldom_plays_now_is_not_ranked_on_their_past():
    early = league([3, *SKILL], 200, (0, 600), players=[8, *range(8)])
    late, visits = league(SKILL, 300, (601, 1600), event=2), matches([8, 8], [0, 1], [1, 1], 1500, event=2)
    snapshot = snapshot_of(early, late, visits)
    assert by_name(rated(snapshot), "why_not_ranked") == {f"P{at}": "" for at in range(8)} | {
        "P8": "seldom plays"
    }
    assert "1 seldom seen lately" in " ".join(rated(snapshot).board.notes)
    assert by_name(rated(snapshot, since="2020", until="2024"), "rank")["P8"] == 1


def test_a_faded_champion_is_not_drawn_back_up_to_their_best_years():
    """Everyone has streaks of two months. P0 led for eight years, and has been average for two."""
    random = np.random.default_rng(0)
    spells = []
    for at in range(60):
        skill = np.r_[2.5 * (at < 48), np.linspace(0.8, -0.8, 11)] + random.normal(0, 0.7, 12)
        spell = league(skill, 80, (60 * at, 60 * at + 59), at, at + 1)
        has_champion = (spell.member.reshape(-1, 2) == 0).any(axis=1)
        spells.append(spell.take(~has_champion | (at < 48) | (np.arange(80) % 3 == 0)))
    assert by_name(rated(snapshot_of(*spells)), "rank")["P0"] > 2


def test_results_like_luck_still_give_a_table_and_a_warning():
    snapshot = snapshot_of(league(np.zeros(8), 30, seed=1))
    automatic, named = (rated(snapshot, engine).board for engine in (None, "ridge"))
    assert set(named.column("scale")) == {1500}
    assert automatic.settings["penalty"] == 60 / 8
    assert np.ptp(automatic.column("scale")) > 40
    assert "cannot tell the players apart" in automatic.warnings[0]


def test_within_one_event_everyone_is_ranked():
    ratings = rated(snapshot_of(league(SKILL, 100), matches([9], [0], [3], 5)))
    assert all(ratings.board.column("ranked"))


def test_a_cup_every_four_years_keeps_those_who_missed_one():
    cups = [league(SKILL, 60, (1461 * at, 1461 * at + 30), at, at + 1) for at in range(4)]
    last = league(SKILL[1:], 60, (5844, 5874), event=5, players=range(1, 8))
    assert all(rated(snapshot_of(*cups, last)).board.column("ranked"))


def test_guests_and_those_who_left_are_not_ranked(archive):
    for event in ("Spring", "Autumn"):
        archive.add("Ann beat Bob 3-0", "Bob beat Cy 2-0", "Cy beat Di 2-0", event=event, sport="football")
    for name, membership in (("Ann", "guest"), ("Bob", "left")):
        archive.save_player(replace(archive.player(name), membership=membership))
    found = [(one.name, one.why_not_ranked) for one in archive.rate().players]
    assert found == [("Cy", ""), ("Di", ""), ("Ann", "guest"), ("Bob", "left")]


def test_a_period_rates_the_period_and_as_of_rates_a_day():
    fading, rising = np.zeros((2, 8))
    fading[:2], rising[:2] = (2.5, 0), (0, 2.5)
    snapshot = snapshot_of(league(fading, 400, (0, 2900)), league(rising, 150, (2901, 3650), event=2))
    period, day = rated(snapshot, since="2020", until="2029"), rated(snapshot, as_of="2029")
    assert [one.board.players[0].name for one in (period, day)] == ["P0", "P1"]
    leader = period.with_intervals().board.players[0]
    assert leader.scale_low < leader.scale < leader.scale_high


def test_a_year_compares_circles_that_seldom_meet_by_the_years_before():
    skill = np.r_[SKILL / 2 + 2, SKILL - 2]
    strong = league(skill[:8], 60, (1100, 1400), event=2)
    weak = league(skill[8:], 60, (1100, 1400), event=3, players=range(8, 16))
    year = strong, weak, matches([7], [8], [0], 1200, event=2)
    alone, with_past = (
        by_name(rated(snapshot_of(*past, *year), since="2023", until="2023"), "rank")
        for past in ([], [league(skill, 400, (0, 1000))])
    )
    assert alone["P8"] < with_past["P8"] >= 7


def test_among_circles_a_player_starts_nearer_their_recent_past_than_their_distant_one():
    """P0 and P1 have level results this year. P0 was strong long ago, and P1 lately."""
    skill = np.repeat([1.0, -1.0], 8)
    long_ago, lately = (skill + 1.5 * (np.arange(16) == star) for star in (0, 1))
    past = league(long_ago, 600, (-2500, -2000)), league(lately, 400, (500, 1000), 1)
    strong = matches(*np.array(list(combinations(range(8), 2))).T, [0] * 28, 1100, event=2)
    weak = league(skill[8:], 40, (1100, 1400), event=3, players=range(8, 16))
    year = by_name(rated(snapshot_of(*past, strong, weak), since="2023", until="2023"))
    assert year["P1"] > year["P0"] + 20


def test_a_leagues_season_owes_nothing_to_the_years_before():
    season = league(SKILL, 60, (1100, 1200), event=2), league(SKILL, 60, (1201, 1400), 1, event=3)
    alone, with_past = (
        by_name(rated(snapshot_of(*past, *season), since="2023"))
        for past in ([], [league(-SKILL, 400, (0, 1000))])
    )
    assert alone == with_past


@pytest.mark.parametrize("engine", ["through-time", "elo"])
def test_peaks_are_against_the_leaders_of_the_time_and_give_a_year(engine):
    """P0 and P1 stood far above a few early players. P10 later stood above a large field."""
    early = league([3.2, 3, 0, 0, 0], 300, (0, 2000))
    modern = league(np.r_[2.5, np.zeros(29)], 900, (4000, 6000), event=2, players=range(10, 40))
    between = league([0] * 6, 100, (2001, 3999), players=[2, 3, 4, 11, 12, 13])
    peaks = history(rated(snapshot_of(early, between, modern), engine), peaks=3).peaks
    assert peaks[0].name == "P10"
    assert peaks[0].when in map(str, range(2030, 2037))
    assert peaks[0].lead > peaks[1].lead >= peaks[2].lead


@pytest.mark.parametrize("engine", ENGINES)
def test_upsets_are_unlikely_outcomes_and_routs_are_listed_apart(engine):
    found = scrutinise(rated(snapshot_of(league(SKILL, 200), matches([0, 7], [7, 0], [14, 1], 100)), engine))
    assert found.surprises[0].result == "P7 beat P0 by 1 goal"
    assert all(one.expected < 0.5 for one in found.surprises)
    odd = [one.result for one in found.odd_margins[:1]]
    assert odd == ["P0 beat P7 by 14 goals"] * (engine in ("ridge", "through-time"))


def test_funds_are_rated_by_pairs(archive):
    """Bold beats every other fund in two months of three, and is last in the third."""
    others = [f"Fund {letter}" for letter in "ABCDEFGHIJK"]
    random = np.random.default_rng(0)
    for month in range(1, 13):
        order = [*random.permutation(others)]
        order.insert(3, "Steady")
        order.insert(0 if month % 4 else 12, "Bold")
        archive.add(" > ".join(order), event="Funds", sport="returns", date=f"2020-{month:02}", accept=True)
    assert archive.rate(intervals=False).players[0].name == "Bold"
    assert archive.rate("bradley-terry", intervals=False).players[0].name != "Bold"


@pytest.mark.parametrize(
    ("links", "said"), [(1, "Only 1 match joins"), (2, "Only 2 matches join"), (8, None)]
)
def test_a_ranking_that_hangs_on_a_few_matches_says_so(links, said):
    other = league(SKILL[:5], 50, players=range(8, 13))
    joining = matches(range(links), [8] * links, [1] * links, 100)
    warnings = rated(snapshot_of(league(SKILL, 80), other, joining)).board.warnings
    assert [one[: len(said or "")] for one in warnings] == [said] * bool(said)
    assert all("P8" in one for one in warnings)


def test_a_knockout_is_not_said_to_hang_on_its_final():
    first, second = np.array([(at, at + step) for step in (1, 2, 4, 8) for at in range(0, 16, 2 * step)]).T
    assert "join" not in " ".join(rated(snapshot_of(matches(first, second, [1] * 15))).board.warnings)


def test_a_spread_at_its_bound_is_not_shown_as_an_estimate(archive):
    for _ in range(3):
        archive.add("Ann beat Bob", "Bob beat Cy", "Cy beat Ann", event="Level", sport="chess")
    (group,) = archive.distribution().groups
    table = comparison_table(compared([group], {}, 0))
    assert (group.spread, table.cells("spread")[0]) == (0, f"under {group.spread_high:.2f}")
    assert "only a bound" in " ".join(table.notes)
