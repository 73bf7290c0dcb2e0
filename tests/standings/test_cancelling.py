"""Long counts can be stopped, and a table that is read later cannot."""

import pytest

from skilldesk.domain.errors import CancelledError
from skilldesk.tournaments.standings import points


@pytest.fixture
def league(archive):
    lines = ("Ann beat Bob 21-3 21-4", "Bob beat Cy 21-5 21-6", "Cy beat Ann 21-7 21-8")
    archive.add(*lines, event="League", sport="badminton", date="2020-01-01")
    return archive


@pytest.mark.parametrize("work", ["standings", "honours"])
def test_reading_the_scores_for_a_tie_break_can_be_cancelled(league, monkeypatch, work):
    read = []

    def cancel(_share):
        if read:
            raise CancelledError

    monkeypatch.setattr(points, "_TEXTS_PER_TICK", 1)
    monkeypatch.setattr(points, "_reader", lambda *_: lambda text, _view: read.append(text) or (0, 1, 1))
    with pytest.raises(CancelledError):
        getattr(league, work)(tick=cancel)
    assert len(read) == 1


def test_a_table_outlives_the_tick_of_the_work_that_made_it(league):
    def cancel_afterwards(_share):
        if found:
            raise CancelledError

    found = None
    found = league.standings(tick=cancel_afterwards)
    assert [one.name for one in found.tournament.stages[0].groups[0].tabulate().players] == [
        "Ann",
        "Bob",
        "Cy",
    ]
