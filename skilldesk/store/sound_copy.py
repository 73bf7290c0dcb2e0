"""A private copy of an archive to check, which is searched for damage while it is read."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager

from skilldesk.domain.progress import Tick, stage
from skilldesk.store.database import Database
from skilldesk.store.file.copies import copied, scratch_file
from skilldesk.store.file.searching import searched_meanwhile


@contextmanager
def sound_copy(database: Database, tick: Tick) -> Iterator[tuple[sqlite3.Connection, Tick]]:
    """A private copy, on which long queries hold up no save, and the tick for those queries."""
    with (
        scratch_file("check") as draft,
        database.source() as source,
        copied(source, database.path, draft, stage(tick, 0, 0.15)) as copy,
        searched_meanwhile(draft, database.path, stage(tick, 0.15, 1)) as reading,
    ):
        yield copy, reading
