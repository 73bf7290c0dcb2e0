"""The scale that all engines share, starting ratings on it, and weights."""

import json
from dataclasses import replace

import numpy as np
import pytest

import skilldesk
from skilldesk.analysis.ratings.fitting import RatingRequest
from skilldesk.analysis.ratings.trends import trends
from skilldesk.domain.errors import InputError
from skilldesk.domain.games import Games, Givens
from skilldesk.domain.progress import no_tick
from skilldesk.domain.weights import Weight
from skilldesk.rating.registry import ENGINES
from skilldesk.rating.simulator import simulate, simulate_orders
from tests.analysis.simulated import by_name, league, matches, rated, snapshot_of

every_engine = pytest.mark.parametrize("engine", ENGINES)
SKILL = np.linspace(1, -1, 6)


@every_engine
def test_four_hundred_points_are_odds_of_ten_to_one(engine):
    skill = np.log(10) * np.linspace(0.5, -0.5, 6)
    games = simulate(6, 3000, shape=skill, margins=True).games
    scale = by_name(rated(snapshot_of(replace(games, event=np.ones(3000, int))), engine))
    assert scale["P0"] - scale["P5"] == pytest.approx(400, abs=45)
    assert np.mean(list(scale.values())) == pytest.approx(1500, abs=1)


@every_engine
def test_a_starting_rating_counts_at_first_and_then_gives_way(engine):
    starts = {5: {"football": 1900}, 0: {"chess": 2800}}
    few, many = (
        by_name(rated(snapshot_of(*parts, starting_ratings=starts), engine))
        for parts in ([league(SKILL[:5], 60), matches([5], [2], [1], 300)], [league(SKILL, 900)])
    )
    assert few["P5"] == pytest.approx(1900, abs=90)
    assert few["P0"] < 1900
    assert many["P5"] < many["P3"]


@every_engine
def test_starting_ratings_set_the_level_and_inform_forecasts(engine):
    starts = {one: {"football": rating} for one, rating in enumerate((2300, 2000, 2000, 2100))}
    ratings = rated(snapshot_of(matches([0, 1, 2], [3, 2, 3], [1, 0, -1]), starting_ratings=starts), engine)
    assert np.mean(ratings.scale) == pytest.approx(2100, abs=15)
    chances = ratings.fit.forecast(Games.head_to_head(4, [0], [1]))
    assert chances.win > 2 * chances.loss


def fitted(engine, games, **options):
    return ENGINES[engine].fit(games, ENGINES[engine].defaults() | options, no_tick, None)


@pytest.mark.parametrize(
    ("engine", "options", "games"),
    [
        ("ridge", {"penalty": 1.0}, simulate(8, 60, margins=True, home=0.4).games),
        ("bradley-terry", {"penalty": 1.0}, simulate(8, 60, draws=0.2, home=0.4).games),
        ("bradley-terry", {"penalty": 1.0}, simulate_orders(8, 12, field=4).games),
        ("rank-centrality", {}, simulate(60, 200, side_size=2).games),
        ("rank-centrality", {}, simulate(300, 900).games.compact()),
        ("rank-centrality", {}, simulate_orders(8, 12).games),
    ],
)
def test_a_weight_of_two_is_the_match_played_twice(engine, options, games):
    weight = 1 + (np.arange(len(games)) % 3 == 0)
    twice = games.take(np.repeat(np.arange(len(games)), weight))
    weighted = fitted(engine, replace(games, givens=Givens(1.0 * weight)), **options)
    assert weighted.rating == pytest.approx(fitted(engine, twice, **options).rating, abs=1e-4)


@every_engine
def test_friendlies_can_count_for_less(engine):
    parts = league(SKILL, 100), league(-SKILL, 150, (301, 350), event=2)
    plain, weighted = (
        by_name(rated(snapshot_of(*parts, weights=weights), engine)) for weights in ([], [Weight(0.05, "E2")])
    )
    assert plain["P0"] < plain["P5"]
    assert weighted["P0"] > weighted["P5"]


@every_engine
def test_a_trend_shows_a_rise_and_starts_at_the_first_match(engine):
    late = league([2, *SKILL], 150, (301, 600), players=[5, 0, 1, 2, 3, 4, 6])
    ratings = rated(snapshot_of(league(SKILL, 150), late), engine)
    lines = trends(ratings)
    assert lines[5, -1] > lines[5, 4] + 100
    assert lines[:, -1] == pytest.approx(ratings.scale)
    assert np.isnan(lines[6, :4]).all()


@pytest.fixture
def club(archive):
    archive.add("Ann beat Bob 2-0", "Bob beat Cy 2-0", event="League", sport="football", date="2024-05-01")
    archive.add("Cy beat Ann 2-0", "Cy beat Bob 2-0", event="Friendly", sport="football", date="2024-05-02")
    return archive


def test_weights_are_kept_in_the_archive_and_apply_at_once(club, run):
    assert club.rate(penalty=1).players[0].name == "Cy"
    assert "Friendly     0.1" in run("weight", club.path, 0.1, "--event", "Friendly").stdout
    assert club.rate(penalty=1).players[0].name == "Ann"
    club.set_weight(0, event="friendly")
    with skilldesk.open(club.path) as again:
        assert again.weights() == [Weight(0, "friendly")]
        assert again.rate().left_out == {"weight of 0": 2}
    club.set_weight(1, event="Friendly")
    assert json.loads(run("weight", club.path, "--format", "json").stdout) == {"weights": []}
    assert club.rate(penalty=1).players[0].name == "Cy"


def test_a_weight_by_detail_and_one_whose_name_is_gone(club):
    friendly = club.save_event(replace(club.event("Friendly"), details={"Kind": "Practice"}))
    club.set_weight(0.1, where="kind=practice")
    club.set_weight(0.5, event="Friendly")
    assert club.ratings(RatingRequest()).fit.games.weight.tolist() == [1, 1, 0.05, 0.05]
    club.delete_event(friendly.id)
    assert "The weight for Friendly is not used" in " ".join(club.rate().warnings)


def match_weights(archive):
    return archive.ratings(RatingRequest()).fit.games.weight.tolist()


def test_a_weight_is_undone_and_other_settings_are_not(club):
    club.set_weight(0.5, event="Friendly")
    club.set_weight(1, event="Friendly")
    club.remember("periods", [["Spring", None, "2024-05-01"]])
    assert club.undo() == "Change the weight of Friendly"
    assert match_weights(club) == [1, 1, 0.5, 0.5]
    club.undo()
    assert (club.weights(), match_weights(club)) == ([], [1, 1, 1, 1])
    club.redo()
    assert club.weights() == [Weight(0.5, "Friendly")]
    assert club.setting("periods") == [["Spring", None, "2024-05-01"]]


def test_weights_follow_a_rename_and_its_undoing(club):
    friendly = club.save_event(replace(club.event("Friendly"), series="Extras", details={"Kind": "Practice"}))
    for subject in ({"event": "friendly"}, {"event": "Extras"}, {"where": "kind!=practice"}):
        club.set_weight(0.5, **subject)
    before = club.weights()
    club.save_event(replace(friendly, name="Kickabout"))
    club.rename_series("extras", "Others")
    club.change_detail("Kind", name="Occasion")
    assert {one.event or one.where for one in club.weights()} == {"Kickabout", "Others", "Occasion!=practice"}
    assert match_weights(club) == [0.5, 0.5, 0.25, 0.25]
    for _ in range(3):
        club.undo()
    assert club.weights() == before


@pytest.mark.parametrize("series_of", ["Friendly", "League"])
@pytest.mark.parametrize("renamed", ["event", "series"])
def test_a_weight_for_an_event_and_a_series_of_one_name_outlasts_the_rename_of_either(
    club, series_of, renamed
):
    club.save_event(replace(club.event(series_of), series="Friendly"))
    club.set_weight(0.5, event="Friendly")
    before = match_weights(club)
    if renamed == "event":
        club.save_event(replace(club.event("Friendly"), name="Kickabout"))
    else:
        club.rename_series("Friendly", "Kickabout")
    assert match_weights(club) == before
    assert "not used" not in " ".join(club.rate().warnings)


def test_a_series_that_another_joins_keeps_its_weight(club):
    for name, weight in (("League", 2), ("Friendly", 0.5)):
        club.save_event(replace(club.event(name), series=f"{name} series"))
        club.set_weight(weight, event=f"{name} series")
    club.rename_series("Friendly series", "League series")
    assert club.weights() == [Weight(2, "League series")]


def test_a_starting_rating_is_set_by_command_and_undone(club, run):
    assert run("starting-rating", club.path, "Bob", 2000).exit_code == 0
    players = json.loads(run("rate", club.path, "--format", "json").stdout)["players"]
    assert [players[0][key] for key in ("name", "ranked")] == ["Bob", True]
    assert isinstance(players[0]["scale"], int)
    assert club.rate().players[0].scale == players[0]["scale"] > 1700
    assert club.set_starting_rating("Bob", None).starting_ratings == {}
    assert club.rate().players[0].name == "Cy"
    club.undo()
    assert club.rate().players[0].name == "Bob"


def test_bad_weights_and_starting_ratings_are_refused(club):
    for weight, given, cause in (
        (-1, {"event": "Friendly"}, "A weight must be"),
        (float("nan"), {"event": "Friendly"}, "A weight must be"),
        (0.5, {}, "either an event or a detail"),
        (0.5, {"event": "Frendly"}, "Frendly"),
        (0.5, {"where": "surface=clay"}, "surface"),
    ):
        with pytest.raises(InputError, match=cause):
            club.set_weight(weight, **given)
    for rating in (15000, float("nan")):
        with pytest.raises(InputError, match="from 0 to 4000"):
            club.set_starting_rating("Ann", rating)
    club.add("Ann beat Bob", event="Blitz", sport="chess")
    with pytest.raises(InputError, match="chess or football"):
        club.set_starting_rating("Ann", 1700)
    assert (club.weights(), club.player("Ann").starting_ratings) == ([], {})
