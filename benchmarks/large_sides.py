"""`evaluate` on matches between large sides, whose time should grow with the appearances and no faster."""

from functools import partial

from benchmarks.harness import timed, within
from skilldesk.analysis.forecasts.evaluation import evaluate
from skilldesk.domain.records import Event, Selection
from skilldesk.domain.snapshot import Snapshot
from skilldesk.rating.simulator import simulate

MATCHES, SIDE, PLAYERS = 2000, 11, 550


def _seconds(matches, side_size):
    games = simulate(PLAYERS, matches, side_size=side_size, margins=True, years=5).games
    events = {number: Event(number, str(number), "other") for number in set(games.event.tolist())}
    return timed(partial(evaluate, Snapshot(games, {}, events, {}), Selection()), 2)[0]


def run():
    what, seconds = f"Evaluate {MATCHES:,} matches between sides of {SIDE}", _seconds(MATCHES, SIDE)
    yield within(what, seconds, _seconds(MATCHES, 1), "as many singles", SIDE)
    yield within(
        "The same with 4 times the matches", _seconds(4 * MATCHES, SIDE), seconds, f"{MATCHES:,} matches", 4
    )
