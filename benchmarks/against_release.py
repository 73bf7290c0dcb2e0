"""The window's start, keystroke and save beside the first release's. The two take turns."""

from benchmarks.harness import DATA, within
from benchmarks.release import side_by_side

TURNS = 3


def _work_the_window(size, data):
    """Each tree times itself with its own probe, on an archive of its own revision."""
    import os
    from pathlib import Path
    from statistics import median
    from tempfile import TemporaryDirectory

    os.environ["QT_QPA_PLATFORM"] = "offscreen"
    from PySide6.QtWidgets import QApplication

    from benchmarks import archives, probe, window
    from skilldesk.gui import app

    archives.DATA = Path(data)
    original = archives.simulated(size) if isinstance(size, int) else getattr(archives, size)()
    with TemporaryDirectory() as name:
        path = archives.copy_of(original, Path(name))
        start = min(window._until_ready(Path(name), window.START, path) for _ in range(5))
        app.prepare(QApplication([]))
        working = probe.Probe(path)
        working.settle(1.5)
        working.enter("")
        working.window.close()
    return {"Start to a usable entry line": start} | {
        action: median(times) for action, times in working.times.items()
    }


def run():
    sizes = {"Ryder Cup": "ryder_cup", "internationals": "internationals", "a million": 1_000_000}
    for name, size in sizes.items():
        if size == "internationals" and not DATA.exists():
            continue
        turns = [side_by_side(_work_the_window, size, DATA) for _ in range(TURNS)]
        for action in turns[0][0]:
            ours, theirs = (min(turn[tree][action] for turn in turns) for tree in (0, 1))
            yield within(f"{action}, {name}", ours, theirs, "the release", 1)
