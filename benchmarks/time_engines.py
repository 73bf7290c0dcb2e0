"""Through-time, with its tuning, and Elo beside one fit of their peers."""

from functools import partial

from benchmarks.engines import fit
from benchmarks.forecast_data import internationals
from benchmarks.forecast_peers import Kickscore, TrueSkillThroughTime, draw_share
from benchmarks.forecasts import matches_of
from benchmarks.harness import DATA, duration, faster, timed
from skilldesk.rating.simulator import simulate

SWEEPS = 3
"""The peers stop after so many, far short of their own defaults (100 and 30), which favours them."""


def _kickscore(matches):
    Kickscore(Kickscore.start(matches)[0], matches).fit(matches, max_iter=SWEEPS)


def _true_skill(matches):
    history = TrueSkillThroughTime.history(
        {"sigma": 0.8, "gamma": 0.2, "p_draw": draw_share(matches)}, matches
    )
    history.convergence(iterations=SWEEPS, verbose=False)


PEERS = {"kickscore": _kickscore, "TrueSkill Through Time": _true_skill}


def through_time(name, games, peers, target, calibrated_target):
    ours, found = timed(lambda: fit("through-time", games))
    intervals, _ = timed(found.intervals, 1)
    matches, times = matches_of(games), {}
    for peer in peers:
        PEERS[peer](matches[:200])  # Compiling is not counted.
        times[peer], _ = timed(partial(PEERS[peer], matches), 1)
    best = min(times, key=times.get)
    what = f"Through time with its tuning, {name} (intervals {duration(intervals)} more)"
    peer = f"{SWEEPS} sweeps of {best}"
    yield faster(what, ours, times[best], peer, target)
    calibrated, _ = timed(lambda: fit("through-time", games).forecaster())
    yield faster(f"The same with its back-tests, {name}", calibrated, times[best], peer, calibrated_target)


def elo(games):
    import evalica

    first, second = games.member[::2].tolist(), games.member[1::2].tolist()
    winners = [evalica.Winner.X if place == 1 else evalica.Winner.Y for place in games.place[::2]]
    theirs, _ = timed(lambda: evalica.elo(first, second, winners, initial=1500, k=32), 30)
    ours, _ = timed(lambda: fit("elo", games, k=32.0), 30)
    tuned, _ = timed(lambda: fit("elo", games))
    return faster(f"Elo at K = 32, 200 x 5,000 ({duration(tuned)} with K tuned)", ours, theirs, "evalica", 1)


def run():
    small = simulate(200, 5000, years=5, drift=0.2).games
    yield elo(small)
    yield from through_time("200 x 5,000", small, PEERS, 1, 1)
    if DATA.exists():
        yield from through_time("the internationals", internationals(), ["kickscore"], 50, 20)
