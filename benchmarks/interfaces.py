"""Each feature through the Python API and as a whole command, on archives of every size."""

import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks import archives
from benchmarks.harness import ROOT, Row, duration, in_memory, timed
from skilldesk.archive import Archive

LONG_SECONDS = 0.7
"""A call that took this long on the last archive is left out on the largest, whose command tells the same."""
_COMMAND = """
import atexit, sys
from benchmarks.harness import peak_gigabytes
from skilldesk.cli import main
atexit.register(lambda: print(peak_gigabytes(), file=sys.stderr))
main()"""


def _features(snapshot, folder):
    """By name: the call, and the command with its arguments after the archive."""
    busiest = np.argsort(-np.bincount(snapshot.games.member))[:8].tolist()
    present = [snapshot.names[player] for player in busiest]
    one, other = present[:2]
    event = snapshot.events[snapshot.games.event[-1]].name
    line, fixture = f"{one} beat {other}", f"{one} v {other}"
    report, export = folder / "report.html", folder / "export.csv"
    return {
        "Add a result": (lambda archive: archive.add(line, event=event), ["add", line, "--event", event]),
        "Edit a match": (lambda archive: archive.change_matches([1], notes="?"), ["edit", 1, "--notes", "!"]),
        "Search matches": (lambda archive: archive.find_matches(other), ["matches", "--search", other]),
        "List every match": (lambda archive: archive.matches(), ["matches"]),
        "List players": (lambda archive: archive.list_players(), ["players"]),
        "The busiest player": (lambda archive: archive.profile(one), ["player", "--player", one]),
        "Standings": (lambda archive: archive.standings(event), ["standings", "--event", event]),
        "Find duplicate players": (lambda archive: archive.duplicate_players(), ["players", "--duplicates"]),
        "Honours": (lambda archive: archive.honours(), ["honours"]),
        "Records": (lambda archive: archive.records(), ["records"]),
        "Rate": (lambda archive: archive.rate(intervals=False), ["rate", "--no-intervals"]),
        "Rate with intervals": (lambda archive: archive.rate(), ["rate"]),
        "Explain a rating": (lambda archive: archive.explain(one), ["explain", "--player", one]),
        "Rating history": (lambda archive: archive.history(one), ["history", "--player", one]),
        "Predict": (lambda archive: archive.predict(fixture), ["predict", "--match", fixture]),
        "Fairest teams": (
            lambda archive: archive.fairest_teams(present),
            ["teams", "--present", "/".join(present)],
        ),
        "Evaluate every engine": (lambda archive: archive.evaluate(), ["evaluate"]),
        "Distribution": (lambda archive: archive.distribution(), ["distribution"]),
        "Report as HTML": (lambda archive: archive.report().html(), ["report", "--out", report]),
        "Export as CSV": (lambda archive: archive.export(export), ["export", export]),
        "Check": (lambda archive: archive.check(), ["check"]),
        "Back up": (lambda archive: archive.backup(), ["backup"]),
    }


def _through_the_api(path, call):
    """A fresh archive each time, so that no fit is reused."""
    with Archive(path, backups=False) as archive:
        archive.snapshot()
        return timed(lambda: call(archive), 1)[0]


def _as_a_command(path, name, *arguments):
    """Its time, and its peak of memory."""
    command = [sys.executable, "-c", _COMMAND, name, *map(str, (path, *arguments))]
    seconds, done = timed(
        lambda: subprocess.run(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, cwd=ROOT), 1
    )
    assert done.returncode == 0, done.stderr
    return seconds, float(done.stderr.split()[-1])


def run():
    sizes, figures = archives.by_size(), {}
    peaks = {}
    with TemporaryDirectory() as name:
        folder = Path(name)
        os.environ["SKILLDESK_HOME"] = str(folder / "home")
        for original in sizes.values():
            path = archives.copy_of(original, folder)
            with Archive(path, read_only=True) as archive:
                load, snapshot = timed(archive.snapshot, 1)
            figures.setdefault("Load every match, API", []).append(load)
            for feature, (call, command) in _features(snapshot, folder).items():
                if len(snapshot.games) < 100:
                    _through_the_api(path, call)  # The first call imports its libraries.
                calls = figures.setdefault(f"{feature}, API", [])
                spared = original == sizes["a million"] and calls[-1] > LONG_SECONDS
                calls.append(None if spared else _through_the_api(path, call))
                seconds, peaks[feature] = _as_a_command(path, *command)
                figures.setdefault(f"{feature}, command", []).append(seconds)
    yield Row("Archive", " · ".join(sizes))
    for what, times in figures.items():
        yield Row(what, " · ".join("–" if one is None else duration(one) for one in times))
    most = max(peaks, key=peaks.get)
    yield in_memory(f"The most memory at a million matches: {most}", peaks[most])
