"""An open archive file: short reads from any thread, and one gate for every write."""

import logging
import sqlite3
import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING

from sqlalchemy import Connection
from sqlalchemy.exc import IntegrityError, OperationalError
from sqlalchemy.orm import Session

from skilldesk.domain.backups import Reason
from skilldesk.domain.errors import (
    ArchiveError,
    BusyArchiveError,
    DamagedArchiveError,
    InputError,
    MovedArchiveError,
    ReadOnlyArchiveError,
)
from skilldesk.domain.files import connected
from skilldesk.domain.progress import Tick, no_tick, stage, watched
from skilldesk.domain.records import Change
from skilldesk.store.backup.keeper import LARGE_BYTES, Keeper, is_large
from skilldesk.store.backup.occasions import occasion
from skilldesk.store.file.connection import (
    cancellable,
    driver,
    explained,
    fault,
    patience,
    pragma,
    reading_engine,
    writing_engine,
)
from skilldesk.store.models import Base
from skilldesk.store.queries import draws
from skilldesk.store.undo import AFTER, BEFORE, History, Step, overtaken
from skilldesk.store.watch import Watch, bar_to_writing

if TYPE_CHECKING:
    from skilldesk.domain.snapshot import Snapshot

Listener = Callable[[Change], None]

_OUTSIDE_CHANGE = Change("Changed in another window", frozenset(Base.metadata.tables), None, None)

Transaction = Session
"""What `Database.write` gives. Other packages only pass it on to the store's queries."""


@dataclass
class OpenWrite:
    session: Session
    step: Step
    thread: int
    seen: "tuple[int, Snapshot] | None" = None
    """The last snapshot taken inside this write, after how many changed rows. It ends with the write."""
    remarks: list[str] = field(default_factory=list)
    """For the notice of the change."""

    def rows_changed(self) -> int:
        """A count that rises with every change, and is not lowered by a rollback."""
        self.session.flush()
        return driver(self.session.connection()).total_changes


class Database:
    """The file must be a current archive. One that cannot be written is still opened, for reading."""

    def __init__(self, path: Path, *, read_only: bool = False, backups: bool = True) -> None:
        self.path = path
        self.closed = False
        self.publishing = threading.RLock()
        """Held from a commit until its notice has gone out, so that no one sees the one without the other."""
        self.on_draw: Callable[[int], None] = lambda _event_id: None
        """Called at the end of a write, and inside it, for each drawn event that the write has touched."""
        self._gate = threading.RLock()
        self._listeners: list[Listener] = []
        self._open: OpenWrite | None = None
        self._fault: ArchiveError | None = None
        reading = ReadOnlyArchiveError(f"“{path.name}” is open for reading only.")
        self._barred = reading if read_only else bar_to_writing(path)
        self._keeper = Keeper(path, self.source) if backups and not self._barred else None
        # Every connection must be to the same file, whatever comes to be at its path.
        self._readers = reading_engine(path, lambda: self._watch.require_in_place())
        with explained(path), ExitStack() as on_failure:
            engine = reading_engine(path, lambda: None) if self._barred else writing_engine(path)
            on_failure.callback(engine.dispose)
            self._writer = on_failure.enter_context(engine.connect())
            self._watch = Watch(path, driver(self._writer))
            on_failure.enter_context(connected(path))
            self._readers.connect().close()
            self._release = on_failure.pop_all()
        self.history = History(driver(self._writer))

    def close(self, *, hurry: bool = True) -> None:
        with self._gate:
            try:
                if self._keeper and not self.closed:
                    self._keeper.close(no_tick, hurry=hurry)
            finally:
                self.closed = True
                self._release.close()
                self._readers.dispose()

    @property
    def is_large(self) -> bool:
        """Whether loading, copying or searching the whole file takes long enough to be felt."""
        return is_large(self.path)

    @property
    def needs_backup(self) -> bool:
        return bool(self._keeper and self._keeper.changed)

    def back_up_to_close(self, tick: Tick, *, hurry: bool) -> None:
        """The slow part of `close`, done ahead of it. If `tick` stops it, the archive closes without."""
        if self._keeper:
            self._keeper.close(tick, hurry=hurry)

    def remove_if_unused(self) -> None:
        """Delete the file if no program has ever saved in it."""
        with self._gate, suppress(ArchiveError, OSError):
            with self._transaction():
                if pragma(driver(self._writer), "user_version"):
                    return
                # Under the lock, so that nobody saves in between. Windows refuses while anyone has it open.
                with suppress(PermissionError):
                    self.path.unlink()
                    return
            self.close()
            self.path.unlink()

    @property
    def trouble(self) -> ArchiveError | None:
        """What last went wrong with the file or its backups, unless that has been put right."""
        return self._fault or self._barred or (self._keeper.failure if self._keeper else None)

    def subscribe(self, listener: Listener) -> Callable[[], None]:
        """The listener is called on the writing thread after each commit. Returns how to unsubscribe."""
        self._listeners.append(listener)
        return lambda: self._listeners.remove(listener)

    @property
    def own_write(self) -> OpenWrite | None:
        """The write that the calling thread is inside, if any. Only that thread reads its rows."""
        write = self._open
        return write if write and write.thread == threading.get_ident() else None

    @contextmanager
    def read(self) -> Iterator[Connection]:
        """One consistent read. Keep it short: a commit waits for it."""
        with self._guarded():
            if write := self.own_write:
                write.session.flush()
                yield self._writer
            else:
                with self._readers.begin() as connection:
                    yield connection

    @contextmanager
    def source(self) -> Iterator[sqlite3.Connection]:
        """To copy what has been committed. It outlasts the file's being moved or deleted."""
        with self._guarded(remember=False), self._readers.connect() as connection:
            if self._watch.overwritten:
                self._watch.require_in_place()
            yield driver(connection)

    def back_up_first(self, reason: Reason, tick: Tick = no_tick) -> None:
        """Anywhere inside a write: back the archive up as it was before, or else refuse the write.

        `write` does this by itself for any change to several matches. Call it to name a reason of your own.
        """
        assert self._open is not None
        self._back_up(self._open.step, reason, tick)

    @contextmanager
    def write(self, label: str, tick: Tick = no_tick) -> Iterator[Session]:
        """One transaction, one undo step and one notice. A write inside a write joins it.

        An import or a change to several matches commits only after a backup, whose progress goes to `tick`.
        Until it commits, whoever is `watching` can stop it.
        """
        with self._gate:
            if self._open:
                with self._joined(self._open):
                    yield self._open.session
                return
            with self._transaction():
                step, bare = self.history.begin(label), driver(self._writer)
                changes = bare.total_changes
                with cancellable(bare, watched(), 0):
                    with Session(self._writer, join_transaction_mode="rollback_only") as session:
                        self._open = opened = OpenWrite(session, step, threading.get_ident())
                        try:
                            yield session
                            self.move_draws_on()
                            session.commit()
                        finally:
                            self._open = None
                    self._require_transaction()
                    changed = bare.total_changes > changes
                    self.history.finish(step)
                    reason = occasion(bare, step)
                if reason:
                    self._back_up(step, reason, tick)
                if step.tables:
                    change = replace(self.history.change(step, label), remarks=tuple(opened.remarks))
                    self._commit(change, lambda: self.history.push(step))
                elif changed:  # Only settings that are no step to undo.
                    self._commit_settings()
                    with self.publishing:
                        self._publish(Change(label, frozenset({"settings"})))

    def move_draws_on(self) -> None:
        """Inside a write. It does this by itself before it commits."""
        assert self._open is not None
        self._require_transaction()
        self._open.session.flush()
        for event_id in draws.touched_events(driver(self._writer), self._open.step):
            self.on_draw(event_id)

    @contextmanager
    def write_settings(self) -> Iterator[Connection]:
        """A write that is no step to undo and sends no notice, since it changes no record."""
        with self._gate:
            if self._open:
                yield self._writer
                return
            with self._transaction():
                yield self._writer
                self._commit_settings()

    def importing(self, import_id: int, first_match: int = 0) -> AbstractContextManager[None]:
        """Inside a write: append this import's matches without recording each row for undo."""
        assert self._open is not None
        return self.history.unrecorded(self._open.step, import_id, first_match)

    def undo(self, tick: Tick) -> str:
        with self._gate:
            return self._restore("undo", self.history.done, self.history.undone, BEFORE, tick)

    def redo(self, tick: Tick) -> str:
        with self._gate:
            return self._restore("redo", self.history.undone, self.history.done, AFTER, tick)

    def poll(self, *, wait: bool = True) -> None:
        """Send a notice if another program has written since the last look. Never waits for our own write."""
        if not self._gate.acquire(blocking=False):
            return
        try:
            if not self._open:
                with self._guarded(), suppress(*() if wait else (BusyArchiveError,)):
                    self._look(wait)
        finally:
            self._gate.release()

    def _back_up(self, step: Step, reason: Reason, tick: Tick) -> None:
        if self._keeper and not step.backed_up:
            self._keeper.back_up(reason, watched(tick))
            step.backed_up = True
            step.large = self._watch.require_in_place().st_size >= LARGE_BYTES

    def _look(self, wait: bool) -> None:
        bare = driver(self._writer)
        with explained(self.path), patience(bare, wait):
            self._watch.before_transaction()
            bare.execute("BEGIN")
            try:
                self._notice_outside_change()
            finally:
                bare.rollback()
        if isinstance(self._fault, MovedArchiveError | BusyArchiveError):
            self._fault = None  # It has been put back, or let go.

    @contextmanager
    def _joined(self, write: OpenWrite) -> Iterator[None]:
        """A caller that catches this part's refusal and goes on must not commit half of it."""
        bare, imports = driver(self._writer), len(write.step.unrecorded)
        self._require_transaction()
        write.session.flush()
        bare.execute("SAVEPOINT joined")
        try:
            yield
            write.session.flush()
        except BaseException:
            write.session.expunge_all()
            write.seen = None
            del write.step.unrecorded[imports:]
            if bare.in_transaction:
                bare.execute("ROLLBACK TO joined")
            raise
        finally:
            if bare.in_transaction:
                bare.execute("RELEASE joined")
        write.session.expire_all()

    def _require_transaction(self) -> None:
        """A fault of the disk ends the whole transaction, after which each statement would commit alone."""
        if not driver(self._writer).in_transaction:
            raise fault("SQLITE_IOERR", self.path)

    def _restore(self, verb: str, source: list[Step], target: list[Step], image: int, tick: Tick) -> str:
        if not source:
            raise InputError(f"There is nothing to {verb}.")
        step = source[-1]
        try:
            with self._transaction():
                self.history.restore(step, image, stage(tick, 0, 0.9))
                if self._keeper and step.backed_up and image == BEFORE:
                    self._keeper.back_up("change", stage(tick, 0.9, 1))
                change = self.history.change(step, f"{verb.capitalize()}: {step.label}")
                self._commit(change, lambda: target.append(source.pop()))
        except (IntegrityError, sqlite3.IntegrityError):
            raise overtaken(step) from None
        return step.label

    @contextmanager
    def _transaction(self) -> Iterator[None]:
        """Whatever is not committed inside is rolled back."""
        with self._guarded():
            self._watch.before_transaction()
            if isinstance(self._fault, DamagedArchiveError):
                raise fault("SQLITE_CORRUPT", self.path)
            if barred := self._barred or bar_to_writing(self.path):
                raise barred
            self.history.install()
            try:
                self._writer.begin()
                self._notice_outside_change()
                yield
            finally:
                self._writer.rollback()
                # SQLite keeps a transaction open after a refused commit, which SQLAlchemy takes as ended.
                driver(self._writer).rollback()

    def _commit(self, change: Change, update_history: Callable[[], None]) -> None:
        with self.publishing:
            self._watch.commit(self._writer.commit)
            self._fault = None
            update_history()
            self._publish(change)

    def _commit_settings(self) -> None:
        self._watch.commit(self._writer.commit)
        if self._keeper:
            self._keeper.note_change()

    def _publish(self, change: Change) -> None:
        if self._keeper:
            self._keeper.note_change()
        for listener in list(self._listeners):
            try:
                listener(change)
            except Exception:  # The write stands, and its maker must not be told otherwise.
                logging.getLogger(__name__).exception("A listener failed")

    def _notice_outside_change(self) -> None:
        if self._watch.others_have_written():
            with self.publishing:
                self._publish(_OUTSIDE_CHANGE)

    @contextmanager
    def _guarded(self, *, remember: bool = True) -> Iterator[None]:
        """Once damage has been seen it is never forgotten, since a write could spread it."""
        if self.closed:
            raise ArchiveError(f"“{self.path.name}” is closed.")
        try:
            try:
                with explained(self.path):
                    yield
            except (OperationalError, sqlite3.OperationalError):
                self._watch.require_an_archive()
                raise
        except ArchiveError as error:
            if isinstance(error, DamagedArchiveError) or (
                remember and not isinstance(self._fault, DamagedArchiveError)
            ):
                self._fault = error
            raise
