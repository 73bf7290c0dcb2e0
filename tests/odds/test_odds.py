"""Odds through the archive and the command."""

import json
from datetime import date, timedelta

import numpy as np
import pytest

import skilldesk
from skilldesk.domain.errors import AnalysisError, InputError
from skilldesk.domain.records import Event
from skilldesk.rating.through_time.smoother import USUAL_PRIOR
from tests.structure.test_champions import GROUPS

CLUBS, HALF_WAY = "ABCDEFGH", "2020-10-15"


def season(later=None, rounds=14):
    """Eight clubs, home and away, a round a week. The earlier letter is the better. `later` is the score of
    every match after half-way."""
    random, lines = np.random.default_rng(1), []
    for week in range(rounds):
        day = date(2020, 9, 1) + timedelta(weeks=week)
        for one, other in [(7, week % 7), *(((week + gap) % 7, (week - gap) % 7) for gap in (1, 2, 3))]:
            one, other = (one, other) if week < 7 else (other, one)
            score = "-".join(map(str, random.poisson([2.4 - one / 4, 2.2 - other / 4])))
            lines.append(f"{day} {CLUBS[one]} v {CLUBS[other]} {later if later and week >= 7 else score}")
    return lines


def test_nothing_after_the_date_is_used(archive, tmp_path):
    archive.add(season(), event="League", sport="football")
    found = archive.odds(as_of=HALF_WAY, seasons=500)
    with skilldesk.open(tmp_path / "other.skilldesk", create=True) as other:
        other.add(season(later="0-7"), event="League", sport="football")
        other.add(
            "2020-12-24 H v A 9-0", "2020: H v B 9-0", "H v C 9-0", event="Friendlies", sport="football"
        )
        other.adjust("League", "A", -9, "Debts", date="2020-11-01")
        assert other.odds("League", as_of=HALF_WAY, seasons=500).entrants == found.entrants
    places = np.array([one.places for one in found.entrants])
    assert np.r_[places.sum(axis=0), places.sum(axis=1)] == pytest.approx(1)
    assert (found.played, found.to_play, len(found.next_matches)) == (28, 28, 4)
    leader = max(found.entrants, key=lambda one: one.points_now)
    assert leader is found.entrants[0]
    assert 0.5 < leader.title < 1


def test_history_is_the_odds_as_they_were(archive):
    archive.add(season(), event="League", sport="football")
    found = archive.odds(as_of="2020-09-16", seasons=500, history=True)
    assert [one.played for one in found.history] == [0, 4, 8, 12]
    then = archive.odds(as_of="2020-09-08", seasons=500)
    moment = {name: one.title for name, one in found.history[2].chances.items()}
    assert moment == pytest.approx({one.name: one.title for one in then.entrants}, abs=0.005)


@pytest.mark.parametrize(("rounds", "missing"), [(4, 40), (9, 20)])
def test_a_seasons_missing_fixtures_follow_from_its_shape(archive, rounds, missing):
    archive.add(season(rounds=rounds), event="League", sport="football")
    found = archive.odds(seasons=200)
    assert found.to_play == missing
    assert f"meet twice, which adds {missing} fixtures" in found.notes[0]


def test_a_season_under_way_is_a_league_with_no_champion(archive):
    archive.add(season(rounds=10), event="League", sport="football")
    found = archive.tournament("League")
    assert ([one.kind for one in found.stages], found.champion) == (["league"], None)


def test_a_league_meets_as_often_as_its_last_edition(archive):
    for year in ("2019", "2020"):
        archive.save_event(Event(0, year, "football", series="League", season=year))
    archive.add([line.replace("2020", "2019") for line in season() + season(rounds=7)], event="2019")
    archive.add(season(rounds=4), event="2020")
    assert archive.odds(seasons=200).to_play == 3 * 28 - 16


def test_an_unknown_shape_is_asked_for(archive):
    archive.add("A v B 1-0", "B v C 1-0", "C v D 1-0", event="Club", sport="other")
    with pytest.raises(InputError, match="do not show which are still to come"):
        archive.odds()
    assert archive.odds(meetings=2, seasons=200).to_play == 9


def test_meetings_make_a_league_of_what_looked_like_a_knockout(archive):
    archive.add("A v B 3-2", "C v D 2-1", "A v C 1-0", event="League", sport="hockey")
    assert archive.odds(meetings=2, seasons=200).to_play == 9


def test_a_finished_groups_place_stays_with_whoever_was_given_it(archive):
    archive.draw("Cup", list("ABCDEF"), sport="football", system="groups-knockout", groups=2, advance=1)
    archive.add("A v D 1-0", "A v E 1-0", event="Cup")
    archive.withdraw("Cup", "A")
    archive.add("D v E 1-0", event="Cup")
    qualify = {one.name: one.qualify for one in archive.odds(seasons=200).entrants}
    assert (qualify["A"], qualify["D"], sum(qualify.values())) == pytest.approx((0, 1, 2))


def test_no_title_is_given_where_the_way_on_from_the_groups_is_unknown(archive):
    archive.add([*GROUPS[:-1], GROUPS[-1][:5]], event="Cup", sport="football")
    found = archive.odds(seasons=200)
    assert {one.title for one in found.entrants} == {None}
    assert [len(one.places) for one in found.entrants] == [3] * 6
    assert "Nothing says how the groups lead on" in found.notes[0]


def test_pairs_start_equal_and_one_that_withdraws_wins_nothing(archive):
    archive.draw("Doubles", ["A/B", "C/D", "E/F", "G/H"], sport="tennis", system="knockout")
    assert [one.title for one in archive.odds().entrants] == pytest.approx([0.25] * 4, abs=0.02)
    archive.withdraw("Doubles", "A/B")
    titles = {one.name: one.title for one in archive.odds().entrants}
    # Whoever wins the other semi-final is likely to be better than average, by the orthant formula.
    variance = 2 * USUAL_PRIOR.newcomer_variance
    each = 0.25 + np.arcsin(variance / (1 + 2 * variance)) / (2 * np.pi)
    assert titles == pytest.approx(
        {"A / B": 0, "G / H": 1 - 2 * each, "C / D": each, "E / F": each}, abs=0.02
    )


def test_refusals(archive):
    archive.draw("Open", list(CLUBS), sport="chess", system="swiss")
    archive.add("A v B 1-0", event="Undated", sport="chess")
    with pytest.raises(AnalysisError, match="leagues, groups and knockouts"):
        archive.odds("Open")
    with pytest.raises(InputError, match="1 result with no date"):
        archive.odds("Undated", as_of="2020-01-01")
    with pytest.raises(InputError, match="from 100 to"):
        archive.odds("Open", seasons=10**9)


def test_the_command(archive, run):
    archive.add(season(), event="League", sport="football")
    options = ("odds", archive.path, "--as-of", HALF_WAY, "--seasons", 200)
    first = json.loads(run(*options, "--format", "json").stdout)["entrants"][0]
    assert first["title"] == pytest.approx(first["places"][0])
    assert first["points_now"] < first["points"] < first["points_now"] + 21
    assert {"Expected", "8th", "draw"} <= set(run(*options, "--places", "--next").stdout.split())


def test_a_final_that_ended_level_says_why_the_title_is_open(archive):
    archive.add("A v B 3-3", event="Cup", sport="football", round="Final")
    assert archive.odds(seasons=200).notes[-1].endswith("no shoot-out or replay recorded: Final.")
    archive.correct_match(1, result="3-2")
    assert archive.odds(seasons=200).notes[-1] == "Nothing is left to play."
