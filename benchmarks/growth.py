"""Records, honours, the site, standings, a filter and `check`, with ten times the matches."""

import random
from datetime import date, timedelta
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp

import skilldesk
from benchmarks import archives
from benchmarks.harness import in_turns, within
from skilldesk.analysis.history.book import KINDS

ROUNDS = ("R32", "R16", "QF", "SF", "F")
SURFACES = ("Hard", "Clay", "Grass")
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


def run():
    with TemporaryDirectory() as scratch:
        tours = {}
        for count in (3_100, 31_000, 12_400, 124_000):
            write_tour(file := Path(scratch) / f"tour-{count}.csv", count)
            tours[count] = archives.imported(file.stem, file)
        others = [kind for kind in KINDS if kind not in HONOURS]
        for what, count, work in (
            ("Records", 12_400, lambda archive: archive.records(*others).records),
            ("Honours", 12_400, lambda archive: archive.records(*HONOURS).records),
            ("The site", 3_100, lambda archive: archive.site(mkdtemp(dir=scratch)).written),
            (
                "A filter by a detail",
                12_400,
                lambda archive: len(archive.find_matches(where={"Surface": "Clay"})),
            ),
            ("Standings of all events", 12_400, lambda archive: archive.standings().players),
            ("Check", 12_400, lambda archive: archive.check().sound),
        ):
            _afresh(work, tours[3_100])  # The first call imports its libraries.
            large, small = (partial(_afresh, work, tours[size]) for size in (10 * count, count))
            yield within(
                f"{what}, {10 * count:,} matches", *in_turns(large, small, repeats=2), f"{count:,}", 12
            )
