"""How long work reports progress and learns that it was cancelled."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

T = TypeVar("T")

Tick = Callable[[float], None]
"""Called often with the share done, from 0 to 1. Raises `CancelledError` to stop the work."""

_WATCHER: ContextVar[Callable[[], None]] = ContextVar("watcher", default=lambda: None)


def no_tick(_share: float) -> None:
    """The tick of work that nobody watches."""


@contextmanager
def watching(watcher: Callable[[], None]) -> Iterator[None]:
    """Let `watcher` stop any write that this thread makes, by raising, even one that takes no tick."""
    token = _WATCHER.set(watcher)
    try:
        yield
    finally:
        _WATCHER.reset(token)


def watched(tick: Tick = no_tick) -> Tick:
    """The tick, which also asks whoever is `watching`. Only for work that leaves no trace if it stops."""
    watcher = _WATCHER.get()

    def both(share: float) -> None:
        watcher()
        tick(share)

    return both


def stage(tick: Tick, start: float, end: float) -> Tick:
    """A tick for one stage of the work, which fills `start` to `end` of the whole."""
    return lambda share: tick(start + (end - start) * share)


def ticking(items: Sequence[T], tick: Tick, every: int = 5_000) -> Iterator[T]:
    """The items, with a tick before each run of them."""
    for first in range(0, len(items), every):
        tick(first / len(items))
        yield from items[first : first + every]


@contextmanager
def lent(tick: Tick) -> Iterator[Tick]:
    """A tick for a result that goes on working when it is read. After the block it can stop nothing."""
    current = [tick]
    try:
        yield lambda share: current[0](share)
    finally:
        current[0] = no_tick
