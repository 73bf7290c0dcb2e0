"""What every benchmark shares. A benchmark module has `run()`, which yields `Row`s."""

import gc
import time
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).parent.parent
CACHE = ROOT / "benchmarks" / ".cache"
DATA = ROOT.parent / "shared" / "data"


@dataclass(frozen=True)
class Row:
    what: str
    measured: str
    target: str = ""
    met: bool | None = None


def timed(work, repeats=3):
    """The shortest wall-clock time of `repeats` runs, in seconds, and the last result."""
    times = []
    for _ in range(repeats):
        gc.collect()
        start = time.perf_counter()
        result = work()
        times.append(time.perf_counter() - start)
    return min(times), result


def in_turns(*works, repeats=3):
    """The shortest time of each. They take turns, so that a slow spell of the machine falls on all alike."""
    rounds = [[timed(work, 1)[0] for work in works] for _ in range(repeats)]
    return [min(times) for times in zip(*rounds, strict=True)]


def peak_gigabytes():
    """Of this process, on Linux. `getrusage` would include the peak of the one that started it."""
    return int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]) / 2**20


def in_memory(what, gigabytes):
    return Row(what, f"{gigabytes:.2f} GB", "< 2 GB", gigabytes < 2)


def duration(seconds):
    return f"{seconds:.2f} s" if seconds >= 1 else f"{seconds * 1000:.3g} ms"


def faster(what, ours, theirs, peer, at_least):
    measured = f"{theirs / ours:.1f}× ({duration(ours)}; {peer} {duration(theirs)})"
    return Row(what, measured, f"≥ {at_least:g}× as fast", theirs / ours >= at_least)


def within(what, ours, baseline, name, at_most):
    measured = f"{ours / baseline:.2f}× ({duration(ours)}; {name} {duration(baseline)})"
    return Row(what, measured, f"≤ {at_most:.2g}× as long", ours / baseline <= at_most)
