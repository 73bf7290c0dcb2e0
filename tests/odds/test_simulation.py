"""Simulated seasons agree with every ending counted one by one, through the archive's own tables."""

from dataclasses import replace
from itertools import product

import numpy as np
import pytest
from scipy.special import ndtr

from skilldesk.analysis.odds.counting import Counter
from skilldesk.analysis.odds.forecasting import OddsRequest
from skilldesk.archive.odds import outlook
from skilldesk.domain.games import Games
from skilldesk.domain.records import Event
from skilldesk.domain.results import Rules
from skilldesk.sports import SPORTS
from skilldesk.tournaments.simulation.matches import Strengths
from skilldesk.tournaments.simulation.scorelines import Scorelines
from skilldesk.tournaments.simulation.seasons import simulate
from tests.standings.helpers import played

SEASONS, CLOSE = 20_000, 0.013
SKILL = {"A": 0.5, "B": 0.2, "C": 0.0, "D": -0.4, "E": 0.1, "F": -0.2} | dict.fromkeys("WXYZ", 0.0)


def beats(one, other, band=0.0):
    return ndtr(SKILL[one[0]] - SKILL[other[0]] - band)


def simulated(archive, event, band=0.0, doubt=0.0, drift=0.0, seasons=SEASONS, **request):
    """Every win is 1-0, and with a `band` of draws, every draw is 0-0."""
    rest = outlook(archive, event, OddsRequest(**request)).rest
    names = [archive.snapshot().names[one[0]] for one in rest.lineups]
    results = [1, 0 if band else 1] * 10
    seen = Games.head_to_head(2, [0] * 20, [1] * 20, results, score=np.outer(results, [1, 0]).ravel())

    def chances(matches):
        pairs = [(names[one], names[other]) for one, other in zip(matches.first, matches.second, strict=True)]
        return tuple(np.array([beats(*pair[::turn], band) for pair in pairs]) for turn in (1, -1))

    errors = np.random.default_rng(5).normal(0, doubt, (len(names), seasons))
    strengths = Strengths(chances, errors, np.zeros(1), np.full((1, len(names)), drift))
    return Counter(
        rest, simulate(rest, strengths, Scorelines.of(seen, SPORTS["football"], Rules(), 1.2)), 0, 0
    )


def by_name(counter):
    return {one.name: one for one in counter.entrants()}


def shared_out(places):
    """By name, each one's share of each place."""
    ranks, found = list(places.values()), {}
    for name, rank in places.items():
        found[name] = np.zeros(len(ranks))
        found[name][rank - 1 : rank - 1 + ranks.count(rank)] = 1 / ranks.count(rank)
    return found


def enumerated(archive, event):
    """Each one's chance of each place in a drawn event, by entering both results of every match in turn."""
    if not (ready := archive.progress(event).ready):
        return shared_out({one.competitor.name: one.place for one in archive.tournament(event).places})
    one, other = ready[0].title.split(" v ")
    found = {}
    for score, chance in (("1-0", beats(one, other)), ("0-1", beats(other, one))):
        archive.add(f"{one} v {other} {score}", event=event)
        for name, places in enumerated(archive, event).items():
            found[name] = found.get(name, 0) + chance * places
        archive.undo()
    return found


@pytest.mark.parametrize("preset", ["three-points", "uefa"])
def test_a_league_is_ranked_by_its_own_rules(archive, preset):
    played(archive, "A v B 0-1", "A v C 4-0", "C v D 0-0", "B v D 0-1", preset=preset)
    archive.adjust("League", "C", 1, "Appeal")
    found, left = by_name(simulated(archive, "League", band=0.3, meetings=1)), [("A", "D"), ("B", "C")]
    places, points = dict.fromkeys("ABCD", 0), dict.fromkeys("ABCD", 0)
    for scores in product(["1-0", "0-0", "0-1"], repeat=2):
        chance = 1
        for (one, other), score in zip(left, scores, strict=True):
            win, loss = beats(one, other, 0.3), beats(other, one, 0.3)
            chance *= {"1-0": win, "0-0": 1 - win - loss, "0-1": loss}[score]
        archive.add(
            [f"{a} v {b} {score}" for (a, b), score in zip(left, scores, strict=True)], event="League"
        )
        table = archive.standings("League").players
        for row, shares in zip(
            table, shared_out({row.name: row.rank for row in table}).values(), strict=True
        ):
            places[row.name] += chance * shares
            points[row.name] += chance * row.points
        archive.undo()
    for name, one in found.items():
        assert one.places == pytest.approx(places[name], abs=CLOSE)
        assert one.points == pytest.approx(points[name], abs=0.04)


@pytest.mark.parametrize(
    ("names", "options", "first"),
    [
        ("ABCDE", {"system": "knockout", "third_place": True}, 1),
        ("ABC", {"system": "double-knockout"}, 1),
        ("ABCDEF", {"system": "groups-knockout", "groups": 2, "advance": 1}, 4),
    ],
)
def test_a_draw_is_played_out_as_its_results_would_move_it_on(archive, names, options, first):
    archive.draw("Cup", list(names), sport="football", **options)
    for _ in range(first):
        archive.add(f"{archive.progress('Cup').ready[0].title} 0-1", event="Cup")
    found = by_name(simulated(archive, "Cup"))
    for name, places in enumerated(archive, "Cup").items():
        assert found[name].places == pytest.approx(places, abs=CLOSE)
        assert found[name].title == pytest.approx(places[0], abs=CLOSE)


def test_a_second_leg_starts_from_the_aggregate(archive):
    archive.add("A v D 0-1", event="Cup", sport="football", round="Final, first leg")
    found = by_name(simulated(archive, "Cup"))
    assert found["A"].title == pytest.approx(beats("A", "D") / 2, abs=CLOSE)  # A shoot-out follows.
    archive.add("A v D 0-2", event="Shield", sport="football", round="Final, first leg")
    assert by_name(simulated(archive, "Shield"))["D"].title == 1


@pytest.mark.parametrize("first_leg", ["2-1", "1-0", "0-1"])
def test_away_goals_part_a_level_tie(archive, first_leg):
    archive.save_event(Event(0, "Cup", "football", rules=Rules(preset="uefa-away-goals", home_ground=True)))
    archive.add(f"A v D {first_leg}", event="Cup", round="Final, first leg")
    win = beats("A", "D")
    exact = {"2-1": win, "1-0": win + (1 - win) / 2, "0-1": win / 2}[first_leg]
    assert by_name(simulated(archive, "Cup"))["A"].title == pytest.approx(exact, abs=CLOSE)


@pytest.mark.parametrize("preset", ["three-points", "la-liga", "uefa", "fifa"])
def test_ranking_by_sums_gives_what_the_whole_rule_book_does(archive, preset, monkeypatch):
    played(
        archive, "A v B 0-1", "A v C 4-0", "C v D 0-0", "E v F 2-2", "B v W 1-0", "F v A 1-0", preset=preset
    )
    quick = by_name(simulated(archive, "League", band=0.3, meetings=2, seasons=500))
    monkeypatch.setattr("skilldesk.tournaments.simulation.tables._quick_rules", lambda _group: [])
    assert by_name(simulated(archive, "League", band=0.3, meetings=2, seasons=500)) == quick


def test_a_series_is_played_until_it_is_won(archive):
    archive.add("A v D 0-1", event="Cup", sport="football", round="Final")
    archive.set_stages("Cup", [replace(one, best_of=3) for one in archive.stage_outlines("Cup")])
    assert by_name(simulated(archive, "Cup"))["A"].title == pytest.approx(beats("A", "D") ** 2, abs=CLOSE)


def test_rounds_that_are_not_entered_are_paired_in_every_way(archive):
    archive.add("A v W 1-0", "B v X 1-0", "C v Y 1-0", "D v Z 1-0", event="Cup", sport="football", round="QF")
    exact = sum(
        beats("A", first) * (beats(one, other) * beats("A", one) + beats(other, one) * beats("A", other)) / 3
        for first, one, other in ("BCD", "CBD", "DBC")
    )
    assert by_name(simulated(archive, "Cup"))["A"].title == pytest.approx(exact, abs=CLOSE)


def test_teams_play_the_rubbers_that_are_left(archive):
    squads = {name: [f"{name}1", f"{name}2", f"{name}3"] for name in "ABC"}
    lines = [f"A{at} v B{at} 1-0" for at in "123"] + ["C1 v B1 1-0", "C2 v B2", "B3 v C3"]
    played(archive, *lines, sport="other", squads=squads)
    found, rubber = by_name(simulated(archive, "League", meetings=1)), beats("A", "C")
    assert found["B"].points == pytest.approx(2 * beats("B", "C") ** 2, abs=0.03)
    assert found["A"].points == pytest.approx(2 + 2 * rubber**2 * (3 - 2 * rubber), abs=0.03)


@pytest.mark.parametrize("wander", [{"doubt": 0.7}, {"drift": 0.5}])
def test_doubt_and_drift_tie_results_together_and_leave_each_chance_alone(archive, wander):
    played(archive, "A v B", "A v C", "A v D")
    won = simulated(archive, "League", meetings=0, **wander).seasons.tables[0].outcome > 0
    assert won.mean(axis=0) == pytest.approx([beats("A", other) for other in "BCD"], abs=CLOSE)
    assert np.corrcoef(won.T)[0, 1] == pytest.approx(0.15, abs=0.03)


def test_with_no_fixtures_the_most_telling_match_comes_first(archive):
    played(archive, "A v C 1-0", "A v D 1-0", "B v C 1-0", "B v D 1-0")
    found = simulated(archive, "League", meetings=1).next_matches()
    assert [set(one.sides) for one in found] == [{"A", "B"}, {"C", "D"}]


def test_what_a_next_match_would_change(archive):
    archive.draw("Cup", list("ABCD"), sport="football", system="knockout")
    match = simulated(archive, "Cup").next_matches()[0]
    won, lost = match.results
    in_the_final = beats("B", "C") * beats("A", "B") + beats("C", "B") * beats("A", "C")
    assert (match.sides, lost.sides[0].title) == (("A", "D"), 0)
    assert (won.chance, won.sides[0].title) == pytest.approx((beats("A", "D"), in_the_final), abs=CLOSE)
