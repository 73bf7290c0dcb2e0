"""The day's movers, in Python and on the command line."""

import json

import pytest
from click.testing import CliRunner

from skilldesk.analysis.ratings.fitting import RatingRequest
from skilldesk.archive import Archive
from skilldesk.cli import commands
from skilldesk.domain.errors import InputError, TooFewMatchesError
from tests.support import RYDER_CUP


@pytest.fixture
def cup():
    with Archive.temporary() as archive:
        archive.import_file(RYDER_CUP)
        yield archive


def test_the_days_losers_do_not_rise_because_the_penalty_moved(cup):
    found = cup.movers()
    assert (found.date, found.matches, len(found.players)) == ("2016-10-02", 12, 24)
    assert [one.won for one in found.players[:3]] == [1, 1, 1]
    assert [one.lost for one in found.players[-3:]] == [1, 1, 1]


def test_an_earlier_day_ignores_later_matches_and_starts_newcomers_level(cup):
    first = cup.movers(date="30 Sep 2016")
    assert {one.before for one in first.players} == {0.5}
    second = cup.movers(date="2016-10-01")
    cup.add("2016-10-03 Patrick Reed beat Rory McIlroy 9&8", event=cup.events()[0].name)
    assert cup.movers(date="2016-10-01").players == second.players


@pytest.mark.parametrize(
    ("score", "year", "engine"),
    [("30-2", 2024, "ridge"), ("", 2024, "bradley-terry"), ("30-2", 2019, "through-time")],
)
def test_the_change_is_in_the_forecast_against_an_average_player(score, year, engine):
    with Archive.temporary() as archive:
        for pair in ["Ann beat Bob", "Bob beat Cy", "Ann beat Cy"] * 3:
            archive.add(f"{year}-01-05 {pair} {score}", event="League", accept=True)
        archive.add(f"2024-02-01 Cy beat Ann {score}", event="Cup", accept=True)
        archive.add(f"2024-02-01 Ann beat Bob {score}", event="League", accept=True)
        found, chances = archive.movers("Cup"), archive.ratings(RatingRequest()).fit.chance()
        cy, ann = found.players
        assert (found.engine, found.matches, cy.name, cy.won, ann.lost) == (engine, 1, "Cy", 1, 1)
        assert [ann.after, cy.after] == pytest.approx(chances[[0, 2]])
        assert -0.3 < ann.after - ann.before == ann.change < -0.01 < 0.01 < cy.change < 0.3
        assert archive.movers().matches == 2


def test_a_day_without_matches_and_a_bad_date_are_refused(cup):
    with pytest.raises(TooFewMatchesError, match="without a date"):
        cup.movers(date=None)
    with pytest.raises(TooFewMatchesError, match="dated 5 Oct 2016"):
        cup.movers(date="2016-10-05")
    with pytest.raises(InputError):
        cup.movers(date="soon")


def test_the_command_gives_the_same_as_json_and_as_a_table(cup):
    def run(*options):
        return CliRunner().invoke(commands, ["movers", str(RYDER_CUP), *options]).stdout

    printed, found = json.loads(run("--format", "json")), cup.movers()
    assert list(printed) == ["date", "sport", "engine", "matches", "players"]
    assert [(one["name"], one["change"]) for one in printed["players"]] == [
        (one.name, pytest.approx(one.change)) for one in found.players
    ]
    assert f"{found.players[0].scale}    {found.players[0].scale_change:+4d}" in run()


def test_a_day_of_draws_moves_nobody(archive):
    archive.add(
        "Ann drew with Bob 1-1", "Bob drew with Cy 0-0", event="League", sport="football", date="2024-05-01"
    )
    assert "nobody moved" in archive.movers().main_table().notes[0]


def test_a_day_after_a_long_break_is_not_charged_with_the_fading_of_ratings(archive):
    archive.import_file(RYDER_CUP.with_name("simulated-club.csv"))
    best, second = (one.name for one in archive.rate(intervals=False).players[:2])
    archive.add(f"2030-01-05 {second} beat {best} 10-7", event="Reunion", sport="foosball", accept=True)
    found = archive.movers()
    winner, loser = found.players
    assert (found.engine, winner.name) == ("through-time", second)
    assert winner.scale_change > 0
    assert winner.scale_change == pytest.approx(-loser.scale_change, abs=2)


@pytest.mark.parametrize(("repeats", "engine"), [(4, "bradley-terry"), (34, "ridge")])
def test_a_win_typed_without_its_points_counts(archive, repeats, engine):
    scored = [f"2024-01-05 {pair} 11-5 11-7" for pair in ("Ann beat Bob", "Bob beat Cy", "Ann beat Cy")]
    lines = [*scored * repeats, "2024-01-05 Cy beat Ann 2-0"]
    archive.add(*lines, event="Night", sport="table-tennis", accept=True)
    found = archive.movers()
    assert found.engine == engine
    assert {one.name: one.won for one in found.players} == {"Ann": 2 * repeats, "Bob": repeats, "Cy": 1}
