"""What reports say, as text and HTML, from Python and the command line."""

import json
import os
import re
import subprocess
import sys
from dataclasses import asdict
from html.parser import HTMLParser
from xml.etree import ElementTree

import pytest

import skilldesk
from skilldesk import Selection, SkillDeskError
from skilldesk.archive import facts
from skilldesk.domain.records import Period
from skilldesk.presentation.charts.svg import svg
from skilldesk.publishing.request import DRAW_KINDS, KINDS, Publication, ReportRequest
from tests.support import RYDER_CUP, awkward_club, awkward_draw, win


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.texts, self.links = [], [], []
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.links += [value for name, value in attributes if name in ("src", "href")]

    def handle_data(self, text):
        self.texts.append(text)


@pytest.fixture
def cup(archive):
    archive.import_file(RYDER_CUP)
    return archive


def test_the_leaderboard_has_the_ratings_records_and_movement(cup):
    text, board = cup.report().text(), cup.rate(moved_since="latest")
    assert text.startswith("Ryder Cup 2016: leaderboard\nGolf · 30 Sep 2016 to 2 Oct 2016 · 28 matches")
    assert "\n1. Rory McIlroy 1638 (3–0–2)\n" in text
    for one in board.players:
        line = next(line for line in text.splitlines() if line.startswith(f"{one.rank}. {one.name} "))
        assert f"({one.won}–{one.drawn}–{one.lost})" in line
        assert (
            re.findall("[▲▼]\\d+", line)
            == [f"{'▼▲'[one.movement > 0]}{abs(one.movement)}"][: abs(one.movement)]
        )


def test_standings_give_the_team_score_round_by_round(cup):
    from skilldesk.gui.samples import RYDER_CUP_SQUADS

    cup.save_event(cup.events()[0], {team: names.split(", ") for team, names in RYDER_CUP_SQUADS.items()})
    text = cup.report("standings").text()
    for line in (
        "United States v Europe",
        "Singles: 7.5 – 4.5",
        "Total: 17 – 11",
        "1. Thomas Pieters 4 pts (4–0–1)",
    ):
        assert line in text.splitlines()


def test_results_keep_their_notation_and_say_what_was_cut(cup):
    assert "Friday foursomes\nJordan Spieth / Patrick Reed beat Justin Rose / Henrik Stenson 3 and 2\n" in (
        cup.report("results").text()
    )
    latest = cup.report("results", top=5)
    assert latest.sections[0].lines == cup.report("results").sections[0].lines[-5:]
    assert "Only the latest 5 of 28 are shown." in latest.html()
    assert "Only the latest 2 of 28 are shown." in latest.shortened(2).text()


def test_private_notes_are_never_published(archive):
    archive.save_matches([win("Ann", "Bob", notes="owes the club £20"), win("Bob", "Ann")])
    for kind in ("results", "player"):
        report = archive.report(kind, player="Ann")
        assert "Bob" in report.text()
        assert "owes" not in report.text() + report.html()


def test_a_player_who_cannot_be_rated_still_has_a_card(archive):
    archive.save_matches([win("Ann", "Bob", "Darts"), win("Cy", "Ann", "Open", "chess")])
    text = archive.report("player", player="ann").text()
    assert "No rating is shown." in text
    assert "Won–lost: 1–1" in text
    assert "Rank: 1 of 2" in archive.report("player", player="Cy").text()


def test_a_finishing_order_is_given_in_full_and_a_card_shows_places(archive):
    runners = [f"Runner {letter}" for letter in "ABCDEFGHIJKLMNOPQRST"]
    archive.add(" > ".join(runners), " > ".join(runners[::-1]), event="Parkrun", sport="ranking")
    assert (
        ", ".join(f"{place} {name}" for place, name in enumerate(runners, 1))
        in archive.report("results").text()
    )
    card = archive.report("player", player="Runner C").text()
    assert "Form: 3 18 " in card
    assert "Parkrun: 18 of 20" in card


def test_groups_that_never_met_are_ranked_apart(archive):
    archive.save_matches([win("Ann", "Bob"), win("Ann", "Eve"), win("Cy", "Di")])
    assert re.search(r"Group 1\n1\. Ann .*Group 2\n1\. Cy ", archive.report().text(), re.DOTALL)


def test_movement_counts_from_the_last_issue_that_lacked_todays_results(cup):
    def note(*published):
        return next(line for line in cup.report(published=published).method if line.startswith("Arrows"))

    assert note().endswith("before 2 Oct 2016.")
    assert note("2016-09-30").endswith("since 30 Sep 2016.")
    assert note("2016-09-30", "2016-10-02").endswith("since 30 Sep 2016.")


@pytest.mark.parametrize("kind", DRAW_KINDS)
def test_names_stay_text_on_the_sheets_of_a_draw(archive, kind):
    awkward_draw(archive)
    page = Page(archive.report(kind, title="</title><b>Week & 1").html())
    assert not {"i", "b", "u"} & set(page.tags)
    assert (page.tags.count("script"), page.links) == (1, ["data:,"])
    for text in ("</title><b>Week & 1", "<i>Ann", "=1+1"):
        assert text in "".join(page.texts)


@pytest.mark.parametrize("kind", [kind for kind in KINDS if kind not in DRAW_KINDS])
def test_every_kind_is_one_page_in_which_names_stay_text(archive, kind):
    awkward_club(archive)
    report = archive.report(kind, player="<i>Ann", title="</title><b>Week & 1")
    page = Page(report.html())
    assert not {"i", "b", "u"} & set(page.tags)
    assert (page.tags.count("script"), page.links) == (1, ["data:,"])
    assert "</title><b>Week & 1" in page.texts
    for name in ("<u>Spring",) if kind == "comparison" else ("<i>Ann", "=1+1"):
        assert name in page.texts
        assert name in report.text()
    assert report.method[0] not in report.text()
    for section in report.sections:
        if section.chart:
            ElementTree.fromstring(svg(section.chart, 350))


def test_a_request_survives_json():
    request = ReportRequest(
        "comparison", Selection(events=("A",)), only=("x",), periods=(Period("x", "2020", None),)
    )
    assert ReportRequest.from_json(json.loads(json.dumps(asdict(request)))) == request


@pytest.mark.parametrize(
    ("details", "cause"),
    [
        ({"kind": "poster"}, "no report “poster”"),
        ({"kind": "player"}, "needs a player"),
        ({"kind": "player", "player": "Nobody"}, "no player “Nobody”"),
        ({"density": "smooth"}, "no density “smooth”"),
        ({"top": 0}, "from 1 to"),
        ({"min_games": 99}, "Nobody has played enough"),
        ({"selection": Selection(since="2020")}, "no matches"),
    ],
)
def test_refusals_name_the_cause(cup, details, cause):
    with pytest.raises(SkillDeskError, match=cause):
        cup.report(**details)


def test_the_command_prints_text_and_refuses_a_bad_name_without_writing(run, tmp_path):
    assert "Rory McIlroy: player card" in run("report", RYDER_CUP, "--player", "Rory McIlroy").stdout
    for name, cause in (
        ("table.doc", ".html, .pdf, .png, .svg or .txt"),
        ("no/table.html", "cannot be written"),
    ):
        result = run("report", RYDER_CUP, "--out", tmp_path / name)
        assert (result.exit_code, cause in result.stderr) == (1, True)
    assert list(tmp_path.iterdir()) == []


def test_a_report_never_replaces_its_own_source(run, tmp_path):
    source = tmp_path / "results.txt"
    source.write_bytes(RYDER_CUP.read_bytes())
    assert run("report", source, "--out", source).exit_code == 1
    assert run("report", source, "--out", source, "--replace").exit_code == 1
    assert source.read_bytes() == RYDER_CUP.read_bytes()


def test_the_command_replaces_its_own_reports_and_other_files_only_when_told(run, tmp_path):
    (notes := tmp_path / "notes.txt").write_text("My notes")
    refused = run("report", RYDER_CUP, "--out", notes)
    assert (refused.exit_code, "--replace" in refused.stderr, notes.read_text()) == (1, True, "My notes")
    assert run("report", RYDER_CUP, "--out", notes, "--replace").exit_code == 0
    assert run("report", RYDER_CUP, "--out", notes, "--title", "Week 2").exit_code == 0
    assert notes.read_text("utf-8").startswith("Week 2: leaderboard")


def test_saving_keeps_a_report_that_was_edited_since(cup, tmp_path):
    report, page = cup.report(), tmp_path / "table.html"
    report.save(str(page))
    page.write_text("Edited")
    with pytest.raises(SkillDeskError, match="replace=True"):
        report.save(page)
    assert page.read_text() == "Edited"
    report.save(page, replace=True)
    assert page.read_bytes() == report.html().encode()


def test_a_report_never_replaces_an_archive(run, tmp_path):
    skilldesk.open(tmp_path / "old.skilldesk", create=True).close()
    renamed = (tmp_path / "old.skilldesk").rename(tmp_path / "old.txt")
    before = renamed.read_bytes()
    refused = run("report", RYDER_CUP, "--out", renamed, "--replace")
    assert (refused.exit_code, "is an archive" in refused.stderr) == (1, True)
    assert renamed.read_bytes() == before


def test_the_command_draws_the_density_asked_for(run, tmp_path):
    run("report", RYDER_CUP, "--by", "event", "--density", "paper", "--out", tmp_path / "paper.html")
    texts = Page((tmp_path / "paper.html").read_text("utf-8")).texts
    assert "Skill, with the best at 1, luck included" in texts


def test_only_pdf_and_pictures_import_qt_and_they_need_no_display(tmp_path):
    script = """
import sys
from skilldesk.cli import commands
for suffix in "html", "txt", "pdf", "png", "svg":
    commands(["report", sys.argv[1], "--out", f"table.{suffix}"], standalone_mode=False)
    print("PySide6" in sys.modules)
"""
    bare = {name: value for name, value in os.environ.items() if not re.search("DISPLAY|^QT_", name)}
    done = subprocess.run(
        [sys.executable, "-c", script, RYDER_CUP], cwd=tmp_path, env=bare, capture_output=True, text=True
    )
    assert (done.returncode, done.stdout.split()) == (0, ["False", "False", "True", "True", "True"]), (
        done.stderr
    )
    assert (tmp_path / "table.pdf").read_bytes().startswith(b"%PDF")
    assert (tmp_path / "table.png").read_bytes().startswith(b"\x89PNG")
    assert "Rory McIlroy" in (tmp_path / "table.svg").read_text("utf-8")


def test_the_last_report_keeps_to_its_sport_when_another_is_added(archive):
    archive.add("Ann beat Bob 2-1", event="League", sport="football")
    facts.save_publication(archive, Publication(ReportRequest("leaderboard"), "html"))
    archive.add("Cy beat Di 1-0", event="Board night", sport="chess")
    text = archive.make_report(archive.last_publication().request).text()
    assert ("Ann" in text, "Cy" in text) == (True, False)
