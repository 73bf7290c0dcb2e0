"""A private copy of an archive to check, which is searched for damage while it is read."""

import sqlite3
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import closing, contextmanager
from threading import Event

from skilldesk.domain.errors import CancelledError
from skilldesk.domain.progress import Tick, stage
from skilldesk.store.database import Database
from skilldesk.store.file.connection import connect
from skilldesk.store.file.copies import copied, scratch_file
from skilldesk.store.file.soundness import require_sound


@contextmanager
def sound_copy(database: Database, tick: Tick) -> Iterator[tuple[sqlite3.Connection, Tick]]:
    """A private copy, on which long queries hold up no save, and the tick for those queries.

    Another thread searches it for damage meanwhile. Damage is raised in place of whatever they come to.
    """
    stopping = Event()

    def unless_stopped(_share: float) -> None:
        if stopping.is_set():
            raise CancelledError

    def search() -> None:
        with closing(connect(draft, "query_only=ON", "cache_size=-64000")) as own:
            require_sound(own, database.path, unless_stopped)

    def watched(share: float) -> None:
        if searched.done():
            searched.result()
        tick(0.15 + 0.8 * share)

    with (
        scratch_file("check") as draft,
        database.source() as source,
        copied(source, database.path, draft, stage(tick, 0, 0.15)) as copy,
        ThreadPoolExecutor(1) as pool,
    ):
        searched = pool.submit(search)
        try:
            try:
                yield copy, watched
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
        tick(1)
    work.result()
