"""The two jobs that entry is measured by."""

import csv
import datetime
import random

import pytest

import skilldesk
from skilldesk.gui.app import start
from tests.gui.driver import press, settle, type_text
from tests.gui.entering import CLUB, enter, front, line_ups, open_event, paste, said
from tests.support import DATA, RYDER_CUP

RYDER_CUP_LINES = """\
# Friday foursomes
sp/re d ro/st 3&2
mi/fo d mc/su 1up
wa/zj d ga/ka 4&2
dj/ku d we/pi 5&4
# Friday four-balls
ro/st d sp/re 5&4
ga/ca d ho/mo 3&2
sn/ko d ka/wi 5&4
mc/pi d dj/ku 3&2
# Saturday foursomes @ 1 Oct 2016
mc/pi d fo/mi 4&2
sn/ko d st/fi 3&2
ro/wo d wa/zj 1up
re/sp v ga/ca halved
# Saturday four-balls
mc/pi d ko/dj 3&1
ho/mo d wi/we 1up
mi/ku d ka/ga 2&1
re/sp d ro/st 2&1
# Singles @ 2 Oct 2016
re d mc 1up
st d sp 3&2
pi d ho 3&2
fo d ro 1up
ca d wa 3&2
mi v ga halved
mo d we 1up
sn d su 3&1
dj d wo 1up
ko d wi 5&4
ka d ku 1up
zj d fi 4&3
""".splitlines()


def rows(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


GOLFERS = rows(DATA / "ryder-cup-2016-expected.csv")
SQUADS = {
    team: [one["player"] for one in GOLFERS if one["team"] == team] for team in ("Europe", "United States")
}


def test_the_ryder_cup_from_the_newspaper_with_no_mouse(window, archive, qtbot):
    window.show_archive(archive)
    settle(window)
    press("Ctrl+E")
    dialog = front(window)
    type_text("Ryder Cup 2016")
    press("Tab", "G", "O", "L", "Tab")
    paste("\n".join(f"{team}: {', '.join(names)}" for team, names in SQUADS.items()))
    assert dialog.sport.currentText() == "Golf"
    press("Ctrl+Return")
    front(window)
    page = window.show_page("Enter")

    keys = 1 + sum(map(enter, ["@30 Sep 2016", *RYDER_CUP_LINES]))
    qtbot.waitUntil(lambda: page.beside.team_score.text == "United States 17, Europe 11", timeout=60_000)
    press("Ctrl+5")
    keys += 1
    print(keys, "keys")

    assert keys <= 600
    assert window.desk.entry.title == "Ratings"
    printed = rows(RYDER_CUP)
    assert line_ups(archive) == [f"{one['Winner']} v {one['Loser']}".replace(" / ", "/") for one in printed]
    assert [(one.date, one.round) for one in archive.matches()] == [
        (one["Date"], one["Round"]) for one in printed
    ]
    board = archive.rate("ridge")
    assert board.players[0].name == "Rory McIlroy"
    assert {one.name: one.rating for one in board.players} == pytest.approx(
        {one["player"]: float(one["true_rating"]) for one in GOLFERS}, abs=2e-6
    )


def test_johnson_makes_the_user_choose(window, archive):
    page = open_event(window, archive, "golf", [], SQUADS)
    enter("johnson d wood 1 up")
    assert "Dustin Johnson" in said(page.editor) and "Zach Johnson" in said(page.editor)
    press("Return", "Return")
    assert archive.match_count() == 0
    press("Esc")
    assert page.editor.line.hasFocus() and page.editor.line.text() == "johnson d wood 1 up"
    press("Return")
    number = next(at for at, title in enumerate(page.editor.chooser.titles, 1) if "Dustin" in title)
    press(f"Alt+{number}")
    assert line_ups(archive) == ["Dustin Johnson v Chris Wood"]
    assert page.editor.line.hasFocus() and "Saved" in said(page.editor)


def test_thirty_doubles_games_at_club_night(window, archive, qtbot):
    last_week = (datetime.date.today() - datetime.timedelta(days=7)).isoformat()
    teams = ["/".join(CLUB[first : first + 2]) for first in range(0, 8, 2)]
    lines = [f"{teams[0]} beat {teams[1]} 10-3", f"{teams[2]} beat {teams[3]} 10-8"]
    archive.add(lines, event="Club night", sport="foosball", date=last_week)
    window.show_archive(archive)
    window.close()
    window = start([])
    qtbot.addWidget(window)
    front(window)

    chance, games, keys = random.Random(1), [], []
    for _ in range(30):
        four = sorted(chance.sample(CLUB, 4), key=lambda name: CLUB.index(name) + chance.gauss(0, 2))
        games.append("{}/{} v {}/{}".format(*four))
        typed = "{}/{} {}/{}".format(*(name[:2].lower() for name in four))
        keys.append(enter(f"{typed} 10-{chance.randrange(10)}"))
    print(max(keys), "keys a game")

    assert max(keys) <= 20
    assert line_ups(window.workspace.archive)[2:] == games
    movers = window.show_page("Enter").beside.movers
    qtbot.waitUntil(lambda: sum(row[1] for row in movers.table.rows) == 60, timeout=60_000)
    assert sum(movers.table.cells("lost")) == 60
    changes = movers.table.cells("scale_change")
    assert changes[0] > 0 > changes[-1]
    window.close()
    with skilldesk.open(archive.path) as reopened:
        assert {match.date for match in reopened.matches()[2:]} == {datetime.date.today().isoformat()}
