"""Questions and held-back reasons are data, which each interface words for itself."""

import datetime
import re
from dataclasses import fields

import pytest

from skilldesk.cli.flags import flag, with_flags
from skilldesk.cli.transfer import import_
from skilldesk.domain.messages import Option, worded
from skilldesk.importing.choices import Choices, Doubt, Fault, Offer, Question, Sample
from tests.support import SOURCE

DOUBTFUL_DATES = "Date,Winner,Loser\n07.01.2018,Ann,Bob\n08.01.2018,Bob,Cy\n"


def test_a_question_is_worded_for_each_interface_and_its_offers_settle_it(archive, run, tmp_path):
    (path := tmp_path / "club.csv").write_text(DOUBTFUL_DATES)
    with pytest.raises(Question) as raised:
        archive.import_file(path)
    question = raised.value
    assert (question.kind, question.field) == (Doubt.DATES, "dates")
    asked = "club.csv: The dates can be read in two ways: “07.01.2018” could be 7 Jan 2018 or 1 Jul 2018."
    assert worded(question) == asked
    assert str(question) == f"{asked} Pass dates='dmy' or dates='mdy'."
    assert f"{asked} Pass --dates dmy or --dates mdy." in run("matches", path).stderr
    archive.import_file(path, **question.offers[1].changes)
    assert archive.matches()[0].date == "2018-07-01"


def test_a_held_back_row_says_why_and_what_would_let_it_in(archive, run, tmp_path):
    (path := tmp_path / "cup.csv").write_text("Winner,Loser,Result\nAnn,Bob,3&2\nCy,Di,9&2\n")
    (held,) = archive.import_file(path, sport="golf").held_back
    assert (held.kind, held.offers[0].changes) == (Fault.IMPOSSIBLE, {"accept_scores": True})
    assert held.reason.endswith("accept impossible scores (accept_scores=True).")
    assert worded(held.reason).endswith("accept impossible scores.")
    assert archive.imports()[0].held_back[0]["reason"] == worded(held.reason)
    for output in ("csv", "json"):
        result = run("import", tmp_path / f"{output}.skilldesk", path, "--sport", "golf", "--format", output)
        assert "scores (--accept)." in result.stdout and "scores (--accept)." in result.stderr


def test_text_from_the_file_that_looks_like_a_flag_is_kept(archive, tmp_path):
    (path := tmp_path / "cup.csv").write_text("Winner,Loser,Result\nAnn,Bob,3&2\nCy,Di,rain (--later)\n")
    (held,) = archive.import_file(path, sport="golf").held_back
    assert "rain (--later)" in worded(held.reason)


def test_sample_rows_are_shown_by_every_interface():
    offers = [Offer("Lowest", {"values": "low-wins"}, [Sample(2, "Ann beat Bob")])]
    question = Question(Doubt.NUMBERS, "Who wins?", "values", offers, samples=[Sample(2, "Ann 70, Bob 72")])
    shown = "Who wins?\nRow 2: Ann 70, Bob 72\nLowest{}\n    Row 2: Ann beat Bob"
    assert worded(question) == shown.format("")
    assert with_flags(question) == shown.format(". Pass --values low-wins")


def test_every_option_that_a_message_can_name_has_its_flag():
    flags = {one for parameter in import_.params for one in parameter.opts}
    only_in_python = {"row_corrections", "row_removals", "mends"}
    names = {one.name for one in fields(Choices)} - only_in_python | {"names"}
    assert {flag(Option(name)) for name in names} <= flags


def test_the_importer_spells_no_flag_itself():
    paths = [path for name in ("importing", "formats") for path in (SOURCE / name).rglob("*.py")]
    assert [path.name for path in paths if re.search(r"[ (\"]--[a-z]{3}", path.read_text("utf-8"))] == []


def test_rows_scored_in_later_columns_are_not_left_as_fixtures(archive, file):
    both = [f"Ann,Bob,{one}-{other},{one},{other}" for one, other in ((6, 1), (2, 6), (6, 4)) * 2]
    path = file("Player 1,Player 2,Result,Zork A,Zork B", "Cy,Ann,6-0,,", *both, "Bob,Cy,,3,6")
    with pytest.raises(Question) as asked:
        archive.import_file(path)
    archive.import_file(path, **asked.value.offers[0].changes)
    first, *_, last = archive.matches()
    assert [[side.score for side in one.sides] for one in (first, last)] == [[6, 0], [3, 6]]


def test_birthdays_under_a_half_known_heading_do_not_part_a_race(archive, file):
    rows = [f"{name},{13 + at}/3/198{at},0:32:1{at}" for at, name in enumerate(["Al", "Bo", "Cy", "Di"] * 2)]
    path = file("Name,Date zorb,Time", *(f"{'XY'[at // 4]} {row}" for at, row in enumerate(rows)))
    with pytest.raises(Question) as asked:
        archive.import_file(path)
    archive.import_file(path, **asked.value.offers[0].changes)
    assert [(len(one.sides), one.date) for one in archive.matches()] == [(8, None)]


def test_numbered_scores_beside_visitors_first_are_offered_both_ways(archive, file):
    with pytest.raises(Question) as asked:
        archive.import_file(file("Gol1x,Gol2x,Deplasman,Ev", "2,1,Ada,Bo", "0,3,Cy,Ada", "1,1,Bo,Cy"))
    assert {offer.samples[0].words for offer in asked.value.offers} >= {"Ada beat Bo 2-1", "Bo beat Ada 2-1"}


def test_a_few_doubtful_noughts_are_held_back_and_not_asked_about(archive, file):
    rows = [f"Club {number},Club {number + 1},15,{number % 14}" for number in range(40)]
    path = file("Home,Away,Home score,Away score", "Club 3,Club 9,0,0", *rows, "Club 1,Club 9,0,0")
    report = archive.import_file(path)
    assert (report.added, [one.row for one in report.held_back]) == (40, [2, 43])
    archive.import_file(path, **report.held_back[0].offers[0].changes)
    assert [one.status for one in archive.matches()].count("pending") == 2


def test_one_answer_settles_a_doubt_and_those_that_follow_from_it(archive, file):
    rows = ["07.01.2018,Ann,Bob,3-1", ",Cy,Bob,2-0", "08.01.2018,Bob,Cy,", ",Ann,Cy,1-0"]
    path = file("Date,Winner,Loser,Score", *rows)
    with pytest.raises(Question) as asked:
        archive.import_file(path)
    assert archive.import_file(path, **asked.value.offers[0].changes).added == 4
    assert asked.value.offers[0].changes.keys() == {"unscored", "fill_down", "dates"}


def test_the_years_on_offer_fit_the_weekday_and_begin_with_the_one_in_the_name(archive, tmp_path):
    path = tmp_path / "league 1999-2000.csv"
    path.write_text("Date,Winner,Loser\nSat 18 March 14:20,Ann,Bob\nSun 19 March,Bob,Cy\n", "utf-8")
    with pytest.raises(Question, match="have no year") as raised:
        archive.import_file(path)
    years = [offer.changes["year"] for offer in raised.value.offers if "year" in offer.changes]
    assert years[0] == 2000
    assert {datetime.date(year, 3, 18).isoweekday() for year in years} == {6}
