"""Ridge at 2,000 players, apart from the other engines since RidgeCV takes a minute and a half."""

from benchmarks.engines import ridge


def run():
    yield from ridge(2000, 100_000, 40)
