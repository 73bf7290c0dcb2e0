"""A million doubles in and out: each job's memory, and the longest that it goes without heeding Cancel."""

import os
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.archives import results_file
from benchmarks.harness import Row, duration, in_memory, peak_gigabytes
from skilldesk.archive import Archive
from skilldesk.domain.errors import CancelledError
from skilldesk.domain.progress import watching

MATCHES = 1_000_000
_SITE_SHARE = 0.335
"""Its ratings and records take 0.3. A twentieth of the pages fills its store of matches."""


def _begin_site(archive, folder, tick):
    def until_enough(share):
        tick(share)
        if share > _SITE_SHARE:
            raise CancelledError

    with suppress(CancelledError):
        archive.site(folder / "site", tick=until_enough)


JOBS = {
    "Import": lambda archive, _, tick: archive.import_file(
        results_file(MATCHES), sport="foosball", tick=tick
    ),
    "Import a changed file again": lambda archive, folder, tick: archive.import_file(
        folder / results_file(MATCHES).name, sport="foosball", corrections="apply", tick=tick
    ),
    "Export as CSV": lambda archive, folder, tick: archive.export(folder / "all.csv", tick=tick),
    "Export as JSON": lambda archive, folder, tick: archive.export(folder / "all.json", tick=tick),
    "Back up": lambda archive, _, tick: archive.backup(tick=tick),
    "Import the JSON": lambda archive, folder, tick: archive.import_file(folder / "all.json", tick=tick),
    "The site, up to a twentieth of its pages": _begin_site,
}


def _write_changed(folder):
    """With 50 rows corrected and 100 added."""
    rows = (file := results_file(MATCHES)).read_text("utf-8").splitlines(keepends=True)
    rows[1 :: MATCHES // 50] = [row.replace("Umpire", "Referee") for row in rows[1 :: MATCHES // 50]]
    rows += [row.replace("2005-", "2025-") for row in rows[1:101]]
    (folder / file.name).write_text("".join(rows), "utf-8")


def _measure(name, folder):
    """Processor time, its longest stretch without a tick, and the peak of memory."""
    moments = [time.process_time()]

    def tick(_share=0):
        moments.append(time.process_time())

    path = folder / ("copy.skilldesk" if name == "Import the JSON" else "own.skilldesk")
    with Archive(path, create=True, backups=name.startswith("Import a")) as archive:
        with watching(tick):
            JOBS[name](archive, folder, tick)
        tick()
        return moments[-1] - moments[0], max(map(float.__sub__, moments[1:], moments)), peak_gigabytes()


def run():
    with TemporaryDirectory() as scratch:
        folder = Path(scratch)
        os.environ["SKILLDESK_HOME"] = str(folder / "home")
        _write_changed(folder)
        for name in JOBS:
            # A fresh process, so that the peak of memory is its own.
            with ProcessPoolExecutor(1, get_context("spawn")) as pool:
                seconds, gap, gigabytes = pool.submit(_measure, name, folder).result()
            yield Row(name, f"{duration(seconds)}; at most {duration(gap)} between ticks")
            yield in_memory("Its peak of memory", gigabytes)
