"""Records, honours, merit, the site, standings, a filter and `check`, with ten times the matches."""

import os
import random
from datetime import date, timedelta
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp

import skilldesk
from benchmarks import archives
from benchmarks.harness import DATA, in_turns, within
from skilldesk.analysis.history.book import KINDS

ROUNDS = ("R32", "R16", "QF", "SF", "F")
SURFACES = ("Hard", "Clay", "Grass")
WTA = DATA / "forecast" / "wta-2008-2019.csv"
HONOURS = ("champion", "titles")


def write_tour(path, count):
    """Twenty years of yearly knockouts of 32, with a player for every twenty matches."""
    chance, events = random.Random(count), count // 31
    names, a_year = archives.names(count // archives.MATCHES_PER_PLAYER), events // archives.YEARS
    skills = {name: chance.gauss(0, 1) for name in names}
    with path.open("w", encoding="utf-8") as out:
        out.write("Date,Tournament,Surface,Round,Winner,Loser,Score\n")
        for year, at in (divmod(number, a_year) for number in range(events)):
            field, start = chance.sample(names, 32), date(2005 + year, 1, 5) + timedelta(at * 340 // a_year)
            for day, name in enumerate(ROUNDS):
                pairs = [
                    sorted(field[one : one + 2], key=lambda player: chance.gauss(-skills[player], 1))
                    for one in range(0, len(field), 2)
                ]
                for winner, loser in pairs:
                    where = f"{start + timedelta(day)},{names[at]} Open,{SURFACES[at % 3]},{name}"
                    out.write(f"{where},{winner},{loser},6-{chance.randrange(5)} 6-{chance.randrange(5)}\n")
                field = [winner for winner, _ in pairs]


def _afresh(work, path):
    """From opening the archive, so that nothing is reused. The work must come up with something."""
    with skilldesk.open(path, read_only=True) as archive:
        assert work(archive)


def _tours(folder, count):
    for size in (count // 10, count):
        write_tour(file := folder / f"tour-{size}.csv", size)
        yield archives.imported(file.stem, file)


def _wta(folder):
    """The first tenth of the real tour's results by date, and all of them."""
    header, *rows = WTA.read_text("utf-8").splitlines()
    (tenth := folder / "wta-tenth.csv").write_text(
        "\n".join([header, *sorted(rows)[: len(rows) // 10]]), "utf-8"
    )
    return archives.imported(tenth.stem, tenth), archives.imported(WTA.stem, WTA)


def run():
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        os.environ["SKILLDESK_HOME"] = str(folder / "home")
        works = {
            "Records": lambda archive: archive.records(*(one for one in KINDS if one not in HONOURS)).records,
            "Honours": lambda archive: archive.records(*HONOURS).records,
            "An order of merit": lambda archive: archive.merit().players,
            "The site": lambda archive: archive.site(mkdtemp(dir=scratch)).written,
            "A filter by a detail": lambda archive: len(archive.find_matches(where={"Surface": "Clay"})),
            "Standings": lambda archive: archive.standings().players,
            "Check": lambda archive: archive.check().sound,
        }
        pairs = {"the WTA's 32,234": _wta(folder)} if WTA.exists() else {}
        pairs["31,000 simulated"] = tuple(_tours(folder, 31_000))
        for what, work in works.items():
            _afresh(work, pairs["31,000 simulated"][0])  # The first call imports its libraries.
            for name, paths in pairs.items():
                repeats = 1 if what in ("Records", "The site") else 3
                small, large = in_turns(*(partial(_afresh, work, path) for path in paths), repeats=repeats)
                yield within(f"{what}, {name}", large, small, "a tenth", 12)
