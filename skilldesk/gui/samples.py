"""Sample archives. Each is made once in SkillDesk's own folder, and keeps whatever is tried in it."""

import random
from collections.abc import Callable
from functools import partial
from importlib import resources
from pathlib import Path

from skilldesk.archive import Archive, entering
from skilldesk.domain.files import ARCHIVE_SUFFIX, data_folder
from skilldesk.domain.progress import Tick
from skilldesk.gui.shell import Shell

FOLDER = Path(str(resources.files("skilldesk.resources"))) / "samples"
RYDER_CUP_SQUADS = {
    "United States": "Rickie Fowler, J.B. Holmes, Dustin Johnson, Zach Johnson, Brooks Koepka, Matt Kuchar, "
    "Phil Mickelson, Ryan Moore, Patrick Reed, Brandt Snedeker, Jordan Spieth, Jimmy Walker",
    "Europe": "Rafa Cabrera Bello, Matt Fitzpatrick, Sergio Garcia, Martin Kaymer, Rory McIlroy, "
    "Thomas Pieters, Justin Rose, Henrik Stenson, Andy Sullivan, Lee Westwood, Danny Willett, Chris Wood",
}


def open_ryder_cup(shell: Shell) -> None:
    _open(shell, "Ryder Cup 2016", _add_ryder_cup)


def open_club(shell: Shell) -> None:
    _open(shell, "Simulated club", _add_club)


def open_tournament(shell: Shell) -> None:
    _open(shell, "Simulated championship", _add_tournament, "Enter")


def _add_tournament(archive: Archive, tick: Tick) -> None:
    """Twelve of the simulated club's players, seeded by its results, half-way through their groups."""
    event, chance = "Simulated club championship", random.Random(1)
    with archive.step("Start the simulated championship"):
        _add_club(archive, tick)
        entrants = [one.name for one in archive.rate(intervals=False).players[:12]]
        archive.draw(
            event,
            *entrants,
            system="groups-knockout",
            groups=3,
            advance=2,
            courts=3,
            sport="foosball",
            date="today",
        )
        for _ in range(9):
            first = min(archive.progress(event).ready, key=lambda one: one.number)
            seeded = sorted(first.sides, key=entrants.index)
            winner, loser = seeded if chance.random() < 0.7 else seeded[::-1]
            archive.add(f"{winner} beat {loser} 10-{chance.randrange(3, 9)}", event=event)


def _add_ryder_cup(archive: Archive, tick: Tick) -> None:
    with archive.step("Add the 2016 Ryder Cup"):
        archive.import_file(FOLDER / "ryder-cup-2016.csv", tick=tick)
        squads = {team: names.split(", ") for team, names in RYDER_CUP_SQUADS.items()}
        archive.save_event(archive.events()[-1], squads)


def _add_club(archive: Archive, tick: Tick) -> None:
    archive.import_file(FOLDER / "simulated-club.csv", tick=tick)


def _open(shell: Shell, name: str, add: Callable[[Archive, Tick], None], page: str = "Ratings") -> None:
    folder = data_folder() / "samples"
    folder.mkdir(parents=True, exist_ok=True)
    if not shell.open_path(folder / f"{name}{ARCHIVE_SUFFIX}", create=True):
        return
    workspace = shell.workspace

    def show(_nothing: object = None) -> None:
        latest = entering.latest_event(workspace.archive)
        workspace.show_page(page, latest.id if latest and page == "Enter" else None)

    if workspace.archive.match_count():
        show()
    else:
        workspace.run_long("Opening the sample", partial(add, workspace.archive), show)
