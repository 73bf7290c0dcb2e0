"""The archives and files that benchmarks time, made once and kept in the cache folder."""

import random
import shutil
import sqlite3
from contextlib import closing
from datetime import date, timedelta
from itertools import repeat

import numpy as np

import skilldesk
from benchmarks.harness import CACHE, DATA, ROOT
from skilldesk.domain.files import replacing
from skilldesk.domain.names import fold
from skilldesk.rating.simulator import simulate
from skilldesk.store.schema import REVISIONS

SYLLABLES = (
    "ba be bo ca da de do fa fe ga ha jo ka ki la le li lo ma mi mo na ni no pa ra ri ro sa se ta to va vi"
)
MATCHES_PER_PLAYER = 20
MATCHES_PER_EVENT = 500
YEARS = 20


def ryder_cup():
    return imported("ryder-cup", ROOT / "resources" / "samples" / "ryder-cup-2016.csv")


def internationals_file():
    """None if it is not beside the checkout."""
    return min(DATA.glob("soccer/international*/results.csv"), default=None)


def internationals():
    file = internationals_file()
    return file and imported("internationals", file)


def simulated(matches, schedule="busy", side_size=1, per_event=MATCHES_PER_EVENT, players=None):
    """Games to ten among simulated players, whose skills drift over twenty years."""
    path = _path(f"{schedule}-{matches}-{side_size}-{per_event}" + (f"-{players}" if players else ""))
    if not path.exists():
        players = players or matches // MATCHES_PER_PLAYER
        tournament = simulate(
            players, matches, schedule=schedule, side_size=side_size, margins=True, years=YEARS, drift=0.15
        )
        with replacing(path) as draft:
            draft.unlink(missing_ok=True)
            skilldesk.open(draft, create=True).close()
            with closing(sqlite3.connect(draft)) as connection, connection:
                connection.execute("PRAGMA cache_size=-500000")
                _fill(connection, tournament.games, per_event)
    return path


def write_results(path, count):
    """Twenty years of doubles to ten, a player for every twenty games. The referee is a detail."""
    chance = random.Random(count)
    names = [f"Player {number:x}{chance.randrange(999)} {number}" for number in range(count // 20)]
    with path.open("w", encoding="utf-8") as out:
        out.write("Date,Event,Round,Side 1,Side 2,Score 1,Score 2,Referee\n")
        for at in range(count):
            players, scores = chance.sample(names, 4), chance.sample((10, chance.randrange(10)), 2)
            day = date(2005, 1, 1) + timedelta(at * 7300 // count)
            sides = f"{' / '.join(players[:2])},{' / '.join(players[2:])}"
            out.write(
                f"{day},League {at % 5},Table {at % 3},{sides},{scores[0]},{scores[1]},Umpire {at % 7}\n"
            )


def results_file(count):
    if not (path := CACHE / f"doubles-{count}.csv").exists():
        CACHE.mkdir(exist_ok=True)
        write_results(draft := path.with_suffix(".partial"), count)
        draft.replace(path)
    return path


def by_size():
    """The archives that every interface is timed on, smallest first."""
    paths = {
        "Ryder Cup": ryder_cup(),
        "internationals": internationals(),
        "100,000": simulated(100_000),
        "a million": simulated(1_000_000),
    }
    return {name: path for name, path in paths.items() if path}


def copy_of(path, folder):
    """To write in."""
    return shutil.copyfile(path, folder / path.name)


def _path(name):
    CACHE.mkdir(exist_ok=True)
    return CACHE / f"{name}-{REVISIONS[-1]}.skilldesk"


def imported(name, file):
    path = _path(name)
    if not path.exists():
        with skilldesk.open(path, create=True) as archive:
            archive.import_file(file)
    return path


def names(count):
    rng, syllables, names = np.random.default_rng(0), SYLLABLES.split(), {}
    while len(names) < count:
        for parts in rng.choice(syllables, (count, 5)).tolist():
            names[f"{''.join(parts[:2])} {''.join(parts[2:])}".title()] = None
    return list(names)[:count]


def _fill(connection, games, per_event):
    def insert(table, **columns):
        values = [
            column.tolist() if isinstance(column, np.ndarray) else column for column in columns.values()
        ]
        marks = ", ".join("?" * len(columns))
        connection.executemany(
            f"INSERT INTO {table} ({', '.join(columns)}) VALUES ({marks})", zip(*values, strict=False)
        )

    labels, ids = names(games.n_players), games.match_id
    insert(
        "players", id=games.player_ids + 1, name=labels, folded=map(fold, labels), spelling=map(fold, labels)
    )
    dates = [f"{key // 10_000}-{key // 100 % 100:02}-{key % 100:02}" for key in games.date.tolist()]
    firsts = dates[::per_event]
    events = [f"Simulated open {number}" for number in range(1, len(firsts) + 1)]
    insert("series", id=[1], name=["Simulated open"], folded=[fold("Simulated open")])
    insert(
        "events",
        name=events,
        folded=map(fold, events),
        sport=repeat("foosball"),
        series_id=repeat(1),
        season=[first[:4] for first in firsts],
        start_date=firsts,
    )
    margin = np.sign(games.margin) * np.clip(np.ceil(1.5 * np.abs(games.margin)), 1, 10)
    scores = (10 - np.maximum(np.column_stack([-margin, margin]), 0)).astype(int)
    insert(
        "matches",
        id=ids,
        position=ids,
        event_id=(ids - 1) // per_event + 1,
        date=dates,
        status=repeat("played"),
        rated=repeat(True),
        counted=repeat(True),
        margin=margin,
        result=[f"{one}-{other}" for one, other in scores.tolist()],
        result_side=repeat(1),
    )
    side_number = np.arange(len(games.place)) % 2 + 1
    insert(
        "sides",
        match_id=ids[games.side_match],
        number=side_number,
        place=games.place,
        score=scores.ravel(),
        home=games.home,
    )
    insert(
        "appearances",
        match_id=ids[games.member_match],
        side=side_number[games.member_side],
        slot=np.arange(len(games.member)) - games.member_start[games.member_side] + 1,
        player_id=games.member + 1,
        entered_name=[labels[player] for player in games.member.tolist()],
    )
