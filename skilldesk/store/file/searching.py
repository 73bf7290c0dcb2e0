"""Searching a copy for damage on another thread, while this one reads it."""

from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import closing, contextmanager
from pathlib import Path
from threading import Event

from skilldesk.domain.errors import CancelledError
from skilldesk.domain.progress import Tick
from skilldesk.store.file.connection import connect, explained
from skilldesk.store.file.soundness import require_sound


@contextmanager
def searched_meanwhile(copy: Path, name: Path, tick: Tick) -> Iterator[Tick]:
    """Gives the tick for the block. Damage to the archive `name` is raised in place of what that comes to."""
    stopping = Event()

    def unless_stopped(_share: float) -> None:
        if stopping.is_set():
            raise CancelledError

    def search() -> None:
        with explained(name), closing(connect(copy, "query_only=ON", "cache_size=-64000")) as own:
            require_sound(own, name, unless_stopped)

    def until_damage(share: float) -> None:
        if searched.done():
            searched.result()
        tick(0.9 * share)

    with ThreadPoolExecutor(1) as pool:
        searched = pool.submit(search)
        try:
            try:
                yield until_damage
            except Exception as error:
                if isinstance(error, CancelledError) and not searched.done():
                    raise
                _wait_for(searched, tick)
                raise
            _wait_for(searched, tick)
        finally:
            stopping.set()


def _wait_for(work: Future[None], tick: Tick) -> None:
    while wait([work], 0.05).not_done:
        tick(0.9)
    work.result()
