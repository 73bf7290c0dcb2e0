"""How long work reports progress and learns that it was cancelled."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

Tick = Callable[[float], None]
"""Called often with the share done, from 0 to 1. Raises `CancelledError` to stop the work."""


def no_tick(_share: float) -> None:
    """The tick of work that nobody watches."""


def stage(tick: Tick, start: float, end: float) -> Tick:
    """A tick for one stage of the work, which fills `start` to `end` of the whole."""
    return lambda share: tick(start + (end - start) * share)


@contextmanager
def lent(tick: Tick) -> Iterator[Tick]:
    """A tick for a result that goes on working when it is read. After the block it can stop nothing."""
    current = [tick]
    try:
        yield lambda share: current[0](share)
    finally:
        current[0] = no_tick
