"""Test data, and ways to make and compare archives."""

import sqlite3
import sys
from contextlib import closing
from itertools import combinations
from pathlib import Path

import pytest

import skilldesk
from skilldesk.domain.matches import NewMatch
from skilldesk.domain.results import Finish, Result

ROOT = Path(__file__).parent.parent
SOURCE = Path(skilldesk.__file__).parent
DATA = ROOT / "tests" / "data"
RYDER_CUP = ROOT / "resources" / "samples" / "ryder-cup-2016.csv"

WINDOWS = sys.platform == "win32"
moves_an_open_file = pytest.mark.skipif(WINDOWS, reason="only POSIX can move or delete an open file")
makes_links = pytest.mark.skipif(WINDOWS, reason="Wine has no symbolic links; Windows needs a privilege")


def shared(name):
    """A third-party file kept beside the checkout. The test is skipped when it is absent."""
    path = ROOT.parent / "shared" / "data" / name
    if not path.exists():
        pytest.skip(f"{name} is not available")
    return path


def win(winners, losers, event="Club night", sport="other", *, result="", **given):
    """A match in which the first side, such as `Ann/Bob`, beats the second."""
    told = {name: given.pop(name) for name in ("status", "margin", "rated", "counted") if name in given}
    sides = tuple(tuple(names.split("/")) for names in (winners, losers))
    return NewMatch(sides, Result(sport, (Finish(1), Finish(2)), text=result, **told), event=event, **given)


def race(event, places):
    """A finishing order, from each name's place."""
    result = Result("ranking", tuple(map(Finish, places.values())))
    return NewMatch(tuple((name,) for name in places), result, event=event)


def contents(archive):
    """Every row of the archive's file."""
    with closing(sqlite3.connect(archive.path)) as connection:
        return list(connection.iterdump())


def awkward_club(archive):
    """Two events whose names, like their players', look like markup or formulas."""
    players = ("<i>Ann", "=1+1", "Bo & <b>", 'Zoë "Z"')
    archive.save_matches(
        [
            win(winner, loser, event, date=f"2024-{month:02}-{day:02}", round="<u>Final")
            for month, event in ((3, "<u>Spring"), (9, "=Autumn"))
            for day, (winner, loser) in enumerate(combinations(players, 2), 1)
        ]
    )


def awkward_draw(archive):
    """An event with such names that is drawn and not yet played."""
    archive.draw("<u>Cup", "<i>Ann", "=1+1", "Bo & <b>", "Cy", system="round-robin", sport="other")
