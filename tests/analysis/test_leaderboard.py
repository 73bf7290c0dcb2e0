import csv
import dataclasses
import json

import numpy as np
import pytest

import skilldesk
from skilldesk import Selection
from skilldesk.analysis.ratings.field import rank_ranges, ranks
from skilldesk.analysis.ratings.fitting import RatingRequest
from skilldesk.analysis.ratings.leaderboard import leaderboard_table
from skilldesk.domain.errors import AnalysisError, InputError, TooFewMatchesError
from skilldesk.rating.core.engine import Z90, Intervals
from skilldesk.rating.registry import ENGINES
from tests.support import DATA, RYDER_CUP, shared

every_engine = pytest.mark.parametrize("engine", ENGINES)


def play(archive, *lines, date="2024-05-01", sport="football", event="League"):
    archive.add(*lines, event=event, sport=sport, date=date)


def by_name(board, field):
    return {player.name: getattr(player, field) for player in board.players}


def expected(column):
    rows = csv.DictReader((DATA / "ryder-cup-2016-expected.csv").read_text().splitlines())
    return pytest.approx({row["player"]: float(row[column]) for row in rows}, abs=1e-6)


def test_the_article_is_reproduced(archive):
    archive.import_file(DATA / "ryder-cup-2016-as-in-article.csv")
    assert by_name(archive.rate(penalty=0.86622073578595327), "rating") == expected("article_rating")
    settings = archive.rate().settings
    assert (settings["rank"], settings["penalty"]) == (23, pytest.approx(0.865133, abs=1e-6))
    free = archive.rate(penalty=0)
    found = free.players[0].rating, free.players[-1].rating, free.settings["largest_residual"]
    assert found == pytest.approx((0.67794105, -0.48459143, 0.33981092), abs=1e-8)
    assert not free.has_intervals


def test_the_true_ryder_cup_is_won_by_rory_mcilroy(archive):
    archive.import_file(RYDER_CUP)
    board = archive.rate()
    assert (board.engine, board.players[0].name, board.unit.title) == ("ridge", "Rory McIlroy", "Holes in 18")
    assert by_name(board, "rating") == expected("true_rating")
    assert [board.settings[name] for name in ("penalty", "error", "equal_error")] == pytest.approx(
        [1.545984, 0.037026, 0.038109], abs=1e-6
    )
    assert board.players[0].edge == pytest.approx(18 * board.players[0].rating)
    assert json.loads(json.dumps(dataclasses.asdict(board)))["players"][0]["won"] == 3


def test_published_values_come_through_the_importer(archive):
    archive.import_file(shared("reference/baseball.csv"))
    board = archive.rate("bradley-terry", penalty=0)
    rating = by_name(board, "rating")
    assert rating["Milwaukee"] - rating["Baltimore"] == pytest.approx(1.6196, abs=6e-5)
    assert board.settings["home_advantage"] == pytest.approx(0.3023, abs=6e-5)


@pytest.mark.parametrize(
    ("lines", "last_date", "sport", "engine"),
    [
        (["Ann beat Bob 2-1"] * 90 + ["Bob beat Ann"] * 10, "2022-12-31", "football", "ridge"),
        (["Ann beat Bob 2-1"] * 89 + ["Bob beat Ann"] * 11, "2022-12-31", "football", "bradley-terry"),
        (["Ann beat Bob 2-1"] * 10, "2022-12-31", "football", "ridge"),
        (["Ann beat Bob 2-1"] * 9 + ["Bob beat Ann"], "2022-12-31", "football", "bradley-terry"),
        (["Ann beat Bob 2-1"] * 2, "2023-01-02", "football", "through-time"),
        (["Ann beat Bob", "Ann drew with Bob"], "2020", "chess", "bradley-terry"),
        (["Ann > Bob > Cy"] * 2, "2030-01-01", "ranking", "bradley-terry"),
    ],
)
def test_the_engine_suits_the_matches(archive, lines, last_date, sport, engine):
    play(archive, *lines[:-1], date="2020-01-01", sport=sport)
    play(archive, lines[-1], date=last_date, sport=sport)
    assert archive.rate().engine == engine


def test_what_is_left_out_is_counted_and_much_of_it_is_a_warning(archive):
    play(archive, "Ann beat Bob 2-1", "Bob beat Cy 3-0", "Cy beat Di", "Ann beat Di w/o", "Ann v Cy")
    board = archive.rate("ridge")
    assert (board.matches_used, board.left_out) == (2, {"pending": 1, "walkover": 1, "no margin": 1})
    assert "Left out: 3 of 5 matches" in " ".join(board.warnings)
    assert set(by_name(board, "rank")) == {"Ann", "Bob", "Cy"}


@every_engine
def test_the_unbeaten_and_the_winless_have_finite_ratings(archive, engine):
    play(archive, *["Ann beat Bob 2-0", "Bob beat Cy 2-0", "Ann beat Cy 3-0"] * 2)
    board = archive.rate(engine)
    assert list(by_name(board, "rank").items()) == [("Ann", 1), ("Bob", 2), ("Cy", 3)]
    assert np.isfinite(board.column("rating")).all()
    assert board.has_intervals == (engine != "elo")


@pytest.mark.parametrize(
    ("engine", "options"), [("bradley-terry", {"penalty": 0}), ("rank-centrality", {"smoothing": "none"})]
)
def test_without_a_prior_they_are_refused_by_name(archive, engine, options):
    play(archive, "Ann beat Bob", "Bob beat Cy", "Cy beat Di", "Di beat Bob", "Di beat Ed")
    with pytest.raises(AnalysisError, match=r"Ann never lost to the rest\. Ed never beat"):
        archive.rate(engine, **options)


@every_engine
def test_groups_that_never_meet_are_labelled_and_ranked_apart(archive, engine):
    play(archive, *["Ann beat Bob 2-0", "Cy beat Di 5-0", "Di beat Ed 1-0"] * 2)
    board = archive.rate(engine)
    assert [(one.name, one.group, one.rank) for one in board.players if one.rank == 1] == [
        ("Cy", 1, 1),
        ("Ann", 2, 1),
    ]
    assert "2 groups that never met" in " ".join(board.warnings)
    assert leaderboard_table(board).columns[0].title == "Group"


@every_engine
def test_constant_partners_are_inseparable_and_share_a_rank(archive, engine):
    play(archive, "Zed/Ann beat Cy/Di 5-1", "Zed/Ann beat Cy/Ed 3-0", "Zed/Ann beat Di/Ed 4-2")
    board = archive.rate(engine)
    assert [(one.name, one.rank, one.inseparable_from) for one in board.players[:2]] == [
        ("Ann", 1, ("Zed",)),
        ("Zed", 1, ("Ann",)),
    ]
    assert board.players[2].rank == 3
    assert "never played without each other: Ann / Zed." in " ".join(board.notes)


def test_two_against_one_states_its_rule_which_can_be_chosen(archive):
    play(archive, "Ann/Bob beat Cy 3-1", "Ann beat Bob 2-0", "Cy beat Bob 1-0")
    added, averaged = archive.rate(penalty=1), archive.rate(penalty=1, sides="average")
    assert "the sum of its players" in " ".join(added.notes)
    assert "the average of its players" in " ".join(averaged.notes)
    assert by_name(added, "rating") != pytest.approx(by_name(averaged, "rating"))


def test_one_old_win_is_shrunk_and_provisional_and_filters_keep_its_game(archive):
    play(archive, "Old beat Ann 6-0", date="2021-06-01")
    play(archive, *["Ann beat Bob 3-0", "Bob beat Cy 2-0", "Ann beat Cy 1-0", "Cy beat Bob 1-0"] * 2)
    board = archive.rate("ridge")
    ann, *_, old = board.players
    assert (old.name, old.provisional, ann.provisional) == ("Old", True, False)
    assert old.rating - ann.rating < 6
    for filters in ({"min_games": 2}, {"active_since": "2024"}):
        fewer = archive.rate("ridge", **filters)
        assert (fewer.hidden, fewer.matches_used) == (1, 9)
        assert (fewer.players[0].name, fewer.players[0].rank, fewer.players[0].rating) == (
            "Ann",
            1,
            ann.rating,
        )
    nobody = archive.rate("ridge", min_games=99, moved_since="latest")
    assert nobody.players == ()
    assert "hide 4 teams" in leaderboard_table(nobody).text()


def test_the_table_of_an_earlier_date_and_the_movement_since(archive):
    play(archive, "Ann beat Bob 2-0", "Bob beat Cy 2-0", "Ann beat Cy 3-0")
    then = by_name(archive.rate(), "rating")
    play(archive, *["Bob beat Ann 5-0"] * 3, "Cy beat Di 9-0", date="2024-06-01")
    assert by_name(archive.rate(as_of="May 2024"), "rating") == then
    for since in ("2024-05-15", "latest"):
        moves = by_name(archive.rate(penalty=0.1, moved_since=since), "movement")
        assert moves == {"Bob": 1, "Ann": -1, "Cy": 0, "Di": None}
    assert archive.rate(moved_since="1999").moved_since is None


@every_engine
def test_corrections_and_the_order_of_typing_leave_no_trace(archive, tmp_path, engine):
    play(archive, "Cy beat Ann 1-0", "Bob beat Di 4-1", date="2024-07-01")
    play(archive, "Ann beat Bob 2-0", "Bob beat Cy 3-0", date="2024-06-01")
    archive.rate(engine)
    archive.correct_match(archive.matches()[0].id, "Bob beat Ann 2-0")
    with skilldesk.open(tmp_path / "fresh.skilldesk", create=True) as fresh:
        play(fresh, "Bob beat Ann 2-0", "Bob beat Cy 3-0", date="2024-06-01")
        play(fresh, "Cy beat Ann 1-0", "Bob beat Di 4-1", date="2024-07-01")
        wanted = by_name(fresh.rate(engine), "rating")
    assert by_name(archive.rate(engine), "rating") == pytest.approx(wanted, abs=1e-7)


def test_a_change_of_filter_needs_no_new_fit(archive):
    play(archive, "Ann beat Bob 2-0", "Bob beat Cy 2-0")
    first = archive.ratings(RatingRequest()).with_intervals()
    assert archive.ratings(RatingRequest(min_games=2)).with_intervals().intervals is first.intervals
    assert archive.ratings(RatingRequest(options={"penalty": 3})).fit is not first.fit


def test_rows_made_on_demand_equal_the_plain_ones(archive):
    archive.import_file(RYDER_CUP)
    plain = archive.rate(moved_since="latest")
    lazy = archive.ratings(RatingRequest(moved_since="latest")).with_movement().with_intervals().board
    assert (tuple(lazy.players[:]), lazy.players[-1]) == (plain.players, plain.players[-1])
    assert leaderboard_table(lazy).text() == leaderboard_table(plain).text()


def test_refusals_name_their_cause(archive):
    with pytest.raises(TooFewMatchesError, match="no matches yet"):
        archive.rate()
    play(archive, "Ann v Bob")
    with pytest.raises(TooFewMatchesError, match="pending: 1"):
        archive.rate()
    play(archive, "Cy beat Di 2-0")
    play(archive, "Ann > Bob > Cy", sport="ranking", event="Race")
    with pytest.raises(AnalysisError, match="football and ranking"):
        archive.rate()
    with pytest.raises(TooFewMatchesError, match="more than two sides"):
        archive.rate("ridge", selection=Selection(sport="ranking"))
    for given, cause in (
        ({"engine": "glicko"}, "no engine called “glicko”"),
        ({"penalty": -1}, "Penalty must be a number"),
        ({"penalty": float("nan")}, "Penalty must be a number"),
        ({"smoothing": "met"}, "Choose the engine rank-centrality"),
        ({"as_of": "2024-02-30"}, "2024-02-30"),
        ({"active_since": "soonish"}, "soonish"),
    ):
        with pytest.raises(InputError, match=cause):
            archive.rate(selection=Selection(sport="football"), **given)


def test_rank_ranges_hold_nine_in_ten_of_ranks_drawn_at_random():
    random, group = np.random.default_rng(0), np.arange(60) % 2
    rating, doubt = random.normal(size=60), random.uniform(0.2, 0.6, 60)
    best, worst = rank_ranges(rating, Intervals(rating - Z90 * doubt, rating + Z90 * doubt), group)
    drawn = np.array([ranks(random.normal(rating, doubt), group) for _ in range(300)])
    assert np.mean((best <= drawn) & (drawn <= worst)) == pytest.approx(0.92, abs=0.03)
    assert worst.max() == 30
