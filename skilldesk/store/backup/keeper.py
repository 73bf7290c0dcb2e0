"""When an open archive is backed up."""

import logging
import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path
from sqlite3 import Connection

from skilldesk.domain.backups import BEFORE_CHANGES, Backup, Reason
from skilldesk.domain.errors import ArchiveError, CancelledError, FlawedArchiveError
from skilldesk.domain.progress import Tick, stage
from skilldesk.store.backup import folders, shelf
from skilldesk.store.file.connection import pragma

INTERVAL_SECONDS = 30 * 60
VERIFIED_AT_ONCE = 2_000_000
"""Bytes, about 10,000 matches. Verifying a larger copy would be felt, so a thread does it afterwards."""
LARGE_BYTES = 12_000_000
"""About 60,000 matches. A command does not wait for a larger archive's backup each time that it runs."""


class Keeper:
    def __init__(self, path: Path, source: Callable[[], AbstractContextManager[Connection]]) -> None:
        self._path, self._source = path, source
        self._folder = folders.folder_of(path)
        folders.note_arrival(self._folder, path)
        self._thread: threading.Thread | None = None
        self.changed = self._closing = False
        self._wake = threading.Event()
        self.failure: ArchiveError | None = None
        """What is wrong with the last backup, or why none could be made."""

    def note_change(self) -> None:
        self.changed = True
        if self._thread is None:
            self._thread = threading.Thread(target=self._work, name="Backups", daemon=True)
            self._thread.start()

    def back_up(self, reason: Reason, tick: Tick) -> None:
        """Unless the archive is empty, or its last backup is of this very state."""
        with self._source() as source:
            last = shelf.latest(self._folder)
            if _is_empty(source):
                self.failure = None
            elif last and self._is_current(last, source):
                if reason in BEFORE_CHANGES:
                    shelf.pin(last)
                self._note(last, reason)
            elif _size(source) < VERIFIED_AT_ONCE or shelf.is_in_doubt(self._folder):
                self._note(shelf.make(source, self._path, reason, tick), reason)
            else:
                shelf.make_unverified(source, self._path, reason, tick)
                self._wake.set()

    def close(self, tick: Tick, *, hurry: bool) -> None:
        """A command or a script is in a `hurry`: it backs a large archive up only once in each interval.

        A window leaves its last copy for the next sitting to verify. Commands may never run for long enough
        to do that in a thread, so they verify here: always if it is quick, and otherwise every few copies.
        """
        self._closing = True
        self._wake.set()
        thread, self._thread = self._thread, None
        if thread is None:
            return
        thread.join()
        if self.changed and not (hurry and is_large(self._path) and self._is_recent()):
            self._unattended("close", stage(tick, 0, 0.3 if hurry else 1))
        if hurry and (not is_large(self._path) or shelf.is_behind(self._folder)):
            self._verify(shelf.unverified(self._folder)[:1], stage(tick, 0.3, 1))

    def _work(self) -> None:
        while not self._closing:
            self._verify(shelf.unverified(self._folder), self._stop_if_closing)
            if self._wake.wait(INTERVAL_SECONDS):
                self._wake.clear()
            elif self.changed:
                self._unattended("timer", self._stop_if_closing)

    def _verify(self, copies: list[Path], tick: Tick) -> None:
        with suppress(CancelledError), self._telling_failure():
            for copy in copies:
                if (backup := shelf.verify(copy, tick)) and copy == copies[0]:
                    self._note(backup, backup.reason)

    def _unattended(self, reason: Reason, tick: Tick) -> None:
        self.changed = False
        with suppress(CancelledError), self._telling_failure():
            try:
                self.back_up(reason, tick)
            except (ArchiveError, CancelledError):
                self.changed = True
                raise

    @contextmanager
    def _telling_failure(self) -> Iterator[None]:
        """The changes themselves are saved, so a failure here is told but not raised."""
        try:
            yield
        except ArchiveError as error:
            self.failure = error
            logging.getLogger(__name__).warning("“%s” was not backed up. %s", self._path.name, error)

    def _note(self, backup: Backup, reason: str) -> None:
        """Whoever is mending the archive knows that it is flawed."""
        self.failure = FlawedArchiveError(self._path.name) if backup.flawed and reason != "repair" else None

    def _stop_if_closing(self, _share: float) -> None:
        if self._closing:
            raise CancelledError

    def _is_current(self, backup: Backup, source: Connection) -> bool:
        """Other tools leave the stamp alone, but not the file's time."""
        with suppress(OSError):
            untouched = self._path.stat().st_mtime <= backup.made.timestamp()
            return untouched and backup.stamp == pragma(source, "user_version")
        return False

    def _is_recent(self) -> bool:
        last = shelf.latest(self._folder)
        return last is not None and 0 <= (datetime.now(UTC) - last.made).total_seconds() < INTERVAL_SECONDS


def is_large(path: Path) -> bool:
    with suppress(OSError):
        return path.stat().st_size >= LARGE_BYTES
    return False


def _size(source: Connection) -> int:
    return pragma(source, "page_count") * pragma(source, "page_size")


def _is_empty(source: Connection) -> bool:
    return not source.execute("SELECT 1 FROM players UNION ALL SELECT 1 FROM events LIMIT 1").fetchall()
