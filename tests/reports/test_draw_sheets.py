"""The sheets of a drawn event."""

import pytest

from skilldesk import Selection
from skilldesk.domain.errors import InputError
from skilldesk.tournaments.draws.plans import System

NAMES = ["Ann", "Bob", "Cy", "Di", "Ed", "Flo", "Gus"]


@pytest.mark.parametrize("system", System)
def test_every_system_has_its_sheets_before_any_result(archive, system):
    first = archive.draw("Cup", NAMES, system=system, sport="squash").fixtures[0]
    for kind in ("draw", "pairings", "slips", "results"):
        report = archive.report(kind)
        text = report.text()
        assert all(side in text and side in report.html() for side in first.sides)
        assert "0 matches" not in text.replace("10 m", "") and "no result yet" not in text
    assert report.kind == ("Results" if system is System.SWISS else "Fixtures")


def test_pairings_are_of_the_round_under_way_or_the_one_asked_for(archive):
    archive.draw("Cup", NAMES[:3], sport="squash")
    archive.add("Bob beat Cy 3-0", event="Cup")
    assert "Round 2\n2. Ann v Bob\n\nResting: Cy." in archive.report("pairings").text()
    assert "1. Bob v Cy 3-0" in archive.report("pairings", selection=Selection(rounds=("1",))).text()
    with pytest.raises(InputError, match="Choose Round 1, Round 2 or Round 3"):
        archive.report("slips", selection=Selection(rounds=("Final",)))


def test_grids_are_blank_until_there_are_results(archive):
    archive.draw("Cup", NAMES, groups=2, sport="squash")
    sections = archive.report("grids").sections
    assert [(one.heading, len(one.table.rows)) for one in sections] == [("Group A", 3), ("Group B", 4)]
    archive.add("Di beat Ed 3-2", event="Cup")
    assert "3-2" in archive.report("grids").text()


def test_an_event_with_no_draw_says_so(archive):
    archive.add("Ann beat Bob", event="Friendly")
    with pytest.raises(InputError, match="has no draw"):
        archive.report("draw")


def test_groups_and_places_fit_a_phone_as_text_and_a_withdrawal_is_named(archive):
    names = ["Ann", "Bob", "Cy", "Di", "Eve", "Flo"]
    archive.draw("Cup", names, system="groups-knockout", sport="table-tennis", groups=2)
    archive.withdraw("Cup", "Flo")
    while ready := archive.progress("Cup").ready:
        archive.add(f"{' beat '.join(sorted(ready[0].sides))} 3-0", event="Cup")
    report = archive.report("standings", event="Cup")
    assert {"1. Ann 4 pts (2–0)", "3. Flo 0 pts (0–2)", "1. Ann: Champion"} <= {*report.text().splitlines()}
    assert "```" not in report.text()
    assert "Withdrawn: Flo." in report.method
