"""Connections with the settings that keep an archive safe, and SQLite's faults in plain words."""

import os
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from json import JSONDecodeError
from pathlib import Path
from urllib.parse import quote

from sqlalchemy import Connection, Engine, QueuePool, create_engine, event
from sqlalchemy.exc import DBAPIError

from skilldesk.domain import errors
from skilldesk.domain.errors import ArchiveError, FlawedArchiveError
from skilldesk.domain.progress import Tick

BUSY_SECONDS = 10
_STEPS_PER_TICK = 500_000
_handlers: dict[sqlite3.Connection, Callable[[], None]] = {}


def address(path: Path) -> str:
    # Never mode=ro: after a crash even a reader must be able to roll the journal back.
    return f"file:{quote(os.fsencode(path.absolute()), safe='')}?mode=rw"


def connect(path: Path, *pragmas: str, durable: bool = True) -> sqlite3.Connection:
    if sqlite3.sqlite_version_info < (3, 35):  # For RETURNING.
        raise ArchiveError(
            f"SkillDesk needs SQLite 3.35 or later, and this Python has {sqlite3.sqlite_version}."
        )
    connection = sqlite3.connect(
        address(path), uri=True, timeout=BUSY_SECONDS, isolation_level=None, check_same_thread=False
    )
    try:
        # With secure_delete, what is deleted or purged does not linger in the file's free pages.
        for setting in (
            *pragmas,
            "secure_delete=ON",
            f"synchronous={'EXTRA' if durable else 'OFF'}",
            "fullfsync=ON",
        ):
            connection.execute(f"PRAGMA {setting}")
    except BaseException as error:
        connection.close()
        if isinstance(error, UnicodeDecodeError):  # SQLite's complaint quotes a damaged schema.
            raise fault("SQLITE_CORRUPT", path) from error
        raise
    return connection


def reading_engine(path: Path, before_connecting: Callable[[], object]) -> Engine:
    def reader() -> sqlite3.Connection:
        before_connecting()
        return connect(path, "query_only=ON")

    return _engine(reader, "BEGIN")


def writing_engine(path: Path, *, foreign_keys: bool = True) -> Engine:
    """The rollback journal keeps every commit in the one file, so a copy made while it is open is whole.

    With the cache never spilt, a write leaves the file alone until it commits: others can read it meanwhile,
    and so can the backup that must precede that write.
    """
    pragmas = (
        "journal_mode=DELETE",
        f"foreign_keys={foreign_keys:d}",
        "cache_spill=OFF",
        "cache_size=-32000",
    )
    return _engine(lambda: connect(path, *pragmas), "BEGIN IMMEDIATE")


def _engine(creator: Callable[[], sqlite3.Connection], begin: str) -> Engine:
    engine = create_engine("sqlite://", creator=creator, poolclass=QueuePool, max_overflow=-1)
    event.listen(engine, "begin", lambda connection: connection.exec_driver_sql(begin))
    return engine


def driver(connection: Connection) -> sqlite3.Connection:
    """The bare connection, for work where SQLAlchemy's cost per row or statement would show."""
    bare = connection.connection.driver_connection
    assert isinstance(bare, sqlite3.Connection)
    return bare


def pragma(connection: sqlite3.Connection, name: str) -> int:
    value: int = connection.execute(f"PRAGMA {name}").fetchone()[0]
    return value


@contextmanager
def patience(connection: sqlite3.Connection, wait: bool) -> Iterator[None]:
    """Unless told to `wait`, find another program's lock at once."""
    usual = pragma(connection, "busy_timeout")
    connection.execute(f"PRAGMA busy_timeout={usual * wait}")
    try:
        yield
    finally:
        connection.execute(f"PRAGMA busy_timeout={usual}")


@contextmanager
def cancellable(connection: sqlite3.Connection, tick: Tick, share: float) -> Iterator[None]:
    """Let `tick`, or Ctrl+C, stop a long statement. Such blocks may be nested."""
    outer = _handlers.get(connection)
    _handlers[connection] = lambda: tick(share)
    connection.set_progress_handler(_handlers[connection], _STEPS_PER_TICK)
    try:
        yield
    except (DBAPIError, sqlite3.OperationalError) as error:
        if getattr(getattr(error, "orig", error), "sqlite_errorname", None) != "SQLITE_INTERRUPT":
            raise
        raise errors.CancelledError from None
    finally:
        del _handlers[connection]
        if outer:
            _handlers[connection] = outer
        connection.set_progress_handler(outer, _STEPS_PER_TICK)


_FAULTS: dict[str, tuple[type[errors.ArchiveError], str]] = {
    "SQLITE_NOTADB": (errors.ForeignFileError, "is not a SkillDesk archive, or its start is damaged."),
    "SQLITE_CORRUPT": (
        errors.DamagedArchiveError,
        "is damaged. Restore a backup, or rescue what can still be read.",
    ),
    "SQLITE_READONLY_DBMOVED": (
        errors.MovedArchiveError,
        "was moved, deleted or replaced while it was open. Open it again.",
    ),
    "SQLITE_READONLY": (
        errors.ReadOnlyArchiveError,
        "or its folder is read-only, so nothing can be saved in it. Work on a copy, or allow writing.",
    ),
    "SQLITE_FULL": (errors.DiskFullError, "could not be saved: the disk is full. Free some space."),
    # A quota, or a file system's limit on size.
    "SQLITE_IOERR_WRITE": (
        errors.DiskFullError,
        "could not be saved: the disk is full, unplugged or failing. Free some space, or use another disk.",
    ),
    "SQLITE_BUSY": (errors.BusyArchiveError, "is busy in another program. Try again when that has finished."),
    "SQLITE_CANTOPEN": (errors.ArchiveError, "cannot be opened. Check that you may read and write it."),
    "SQLITE_IOERR": (
        errors.ArchiveError,
        "could not be read or written: the disk may be full, unplugged or failing.",
    ),
}
# The first two mean text that is not UTF-8, which SkillDesk never writes.
_SIGNS_OF_DAMAGE = ("Could not decode to UTF-8", "user-defined function raised", "unsupported file format")
_COMPLAINTS = (b"malformed database schema", b"no such ", b"unknown function")
"""SQLite's messages that quote the schema, and so cannot be decoded if that is garbled."""


def fault(code: str, path: Path) -> errors.ArchiveError:
    kind, problem = _FAULTS[code]
    return kind(f"“{path.name}” {problem}")


@contextmanager
def explained(path: Path) -> Iterator[None]:
    """Turn faults of the file or the disk into `ArchiveError`s. Other SQL errors are bugs, and pass."""
    try:
        yield
    except UnicodeDecodeError as error:
        if not error.object.startswith(_COMPLAINTS):
            raise
        raise fault("SQLITE_CORRUPT", path) from error
    except JSONDecodeError as error:
        raise FlawedArchiveError(path.name) from error
    except (DBAPIError, sqlite3.Error) as error:
        cause = getattr(error, "orig", error)
        damaged = any(sign in str(cause) for sign in _SIGNS_OF_DAMAGE)
        code = "SQLITE_CORRUPT" if damaged else getattr(cause, "sqlite_errorname", None) or ""
        for known in _FAULTS:
            if code.startswith(known):
                raise fault(known, path) from error
        raise
