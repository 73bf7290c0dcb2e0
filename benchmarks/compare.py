"""Comparing the internationals by year, beside the first release."""

import numpy as np

from benchmarks import archives, release
from benchmarks.harness import Row, faster


def _by_year(file):
    """The time from loaded matches to the whole comparison, and each year's paper score."""
    from tempfile import TemporaryDirectory

    import skilldesk
    from benchmarks.harness import timed

    with TemporaryDirectory() as folder, skilldesk.open(f"{folder}/all.skilldesk", create=True) as archive:
        archive.import_file(file)
        archive.snapshot()
        seconds, found = timed(lambda: archive.distribution("year"), 2)
    return seconds, [group.negative_entropy for group in found.groups]


def run():
    if file := archives.internationals_file():
        (ours, scores), (theirs, their_scores) = release.side_by_side(_by_year, file)
        yield faster(f"Comparing the internationals in {len(scores)} years", ours, theirs, "the release", 5)
        gap = np.abs(np.subtract(scores, their_scores)).max()
        yield Row("Largest gap from the release's scores", f"{gap:.1e}", "< 1e-6", gap < 1e-6)
