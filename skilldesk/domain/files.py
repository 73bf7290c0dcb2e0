"""Where SkillDesk keeps its own files, and the one rule for every file that it writes.

A file is replaced only if it is empty, or if SkillDesk wrote it and nobody has changed it since, unless the
user says to replace it. An archive is never replaced.
"""

import errno
import hashlib
import logging
import os
import secrets
import sqlite3
import stat
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Self

import platformdirs

from skilldesk.domain.errors import ExistingFileError, InputError
from skilldesk.domain.messages import Hint, Message, Option

ARCHIVE_SUFFIX = ".skilldesk"
DRAFT_SUFFIX = ".partial"

_connected: list[os.stat_result] = []

_FLUSHED_AT_ONCE = 4
_LEDGER = "written files.sqlite"
_LEDGER_TABLE = (
    "CREATE TABLE IF NOT EXISTS written (path BLOB, digest BLOB, PRIMARY KEY (path, digest)) WITHOUT ROWID;"
    "CREATE INDEX IF NOT EXISTS by_digest ON written (digest)"
)
_NOTE = "INSERT OR IGNORE INTO written VALUES (?, ?)"


def data_folder() -> Path:
    """The folder for settings, the log and backups. `SKILLDESK_HOME` moves it."""
    return Path(os.environ.get("SKILLDESK_HOME") or platformdirs.user_data_dir("SkillDesk", appauthor=False))


@contextmanager
def connected(archive: Path) -> Iterator[None]:
    """Keep `read_bytes` from opening this file: on POSIX, closing it again would drop SQLite's locks."""
    _connected.append(status := archive.stat())
    try:
        yield
    finally:
        _connected.remove(status)


def _is_connected(path: Path) -> bool:
    return os.name == "posix" and any(os.path.samestat(path.stat(), one) for one in _connected.copy())


def read_bytes(path: Path, most: int = -1) -> bytes:
    """Read a file that the user chose, who may have chosen the open archive by mistake."""
    if _is_connected(path):
        raise OSError(errno.EBUSY, "it is an archive that is open")
    with path.open("rb") as file:
        return file.read(most)


def is_archive(path: Path) -> bool:
    """By its suffix or its first bytes. Looking into a pipe would use those up."""
    if path.suffix.lower() == ARCHIVE_SUFFIX:
        return True
    with suppress(OSError):
        if path.is_file():
            return _is_connected(path) or read_bytes(path, 15) == b"SQLite format 3"
    return False


def write_file(path: Path, content: bytes, *, replace: bool = False) -> bool:
    """Write by the rule, and return whether that changed the file. One that is the same is not touched."""
    return bool(write_files([(path, content)], replace=replace))


def write_files(files: Iterable[tuple[Path, bytes]], *, replace: bool = False) -> int:
    """As `write_file`, counting the files changed. None takes its place, in order, until all are whole."""
    with _Drafts(replace) as drafts:
        for path, content in files:
            if not _holds(path, content):
                with drafts.of(path) as draft:
                    draft.write_bytes(content)
            elif not _was_written(digest := hashlib.sha256(content).digest(), path):
                _record(_NOTE, [(path, digest)])
    return len(drafts.whole)


@contextmanager
def replacing(path: Path, *, replace: bool = False) -> Iterator[Path]:
    """A draft to write, which takes the place of `path` only once it is whole, and only by the rule.

    The file keeps its permissions, and a symbolic link stays a link to it.
    """
    with _Drafts(replace) as drafts, drafts.of(path) as draft:
        yield draft


class _Drafts:
    """Files that take their places together at the end of a `with` block, unless it fails."""

    def __init__(self, replace: bool) -> None:
        self._replace = replace
        self._begun: list[Path] = []
        # Each flush waits for the disk, and a site has thousands, so they go on behind the writing.
        self._flusher = ThreadPoolExecutor(_FLUSHED_AT_ONCE)
        self._flushes: list[Future[None]] = []
        self.whole: list[tuple[Path, Path, Path, bytes]] = []
        """The path as given, the file that it means, its draft, and the draft's digest."""

    def __enter__(self) -> Self:
        return self

    @contextmanager
    def of(self, path: Path) -> Iterator[Path]:
        target = Path(os.path.realpath(path))
        self._begun.append(draft := target.parent / f".{secrets.token_hex(8)}{DRAFT_SUFFIX}")
        with _explained(path):
            require_replaceable(path, replace=self._replace)
            _start_draft(draft, target)
            yield draft
            self._flushes.append(self._flusher.submit(flush, draft))
            self.whole.append((path, target, draft, _digest(draft)))

    def __exit__(self, failure: type[BaseException] | None, *_: object) -> None:
        try:
            if self.whole and not failure:
                self._put_in_place()
        finally:
            self._flusher.shutdown(cancel_futures=True)
            for draft in self._begun:
                with suppress(OSError):
                    draft.unlink()

    def _put_in_place(self) -> None:
        for (path, *_), flushing in zip(self.whole, self._flushes, strict=True):
            with _explained(path):
                flushing.result()
        for path, *_ in self.whole:  # Someone may have saved one while the drafts were written.
            require_replaceable(path, replace=self._replace)
        written = [(target, digest) for _, target, _, digest in self.whole]
        _record(_NOTE, written)  # First, so that after a crash both the old and the new contents are known.
        for path, target, draft, _ in self.whole:
            with _explained(path), _held_open(path):
                draft.replace(target)
        _record("DELETE FROM written WHERE path = ? AND digest != ?", written)


def require_replaceable(path: Path, *, replace: bool = False) -> None:
    """Refuse what `replacing` would refuse. Whoever writes several files asks this of all of them first."""
    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            raise _unwritable(path, "it is a folder" if path.is_dir() else "it is not an ordinary file")
        if status.st_size and (is_archive(path) or is_archive(path.resolve())):
            raise InputError(f"“{path}” is an archive, and is never replaced. Choose another name.")
        if not status.st_mode & 0o222:
            raise _unwritable(path, "it is read-only")
        if status.st_size and not replace and not is_untouched(path):
            raise ExistingFileError(
                Message(
                    f"“{path}” already exists, and SkillDesk did not write it or it has been changed since. "
                    "Choose another name",
                    Hint(", or give ", Option("replace", True)),
                    ".",
                )
            )
    except FileNotFoundError:
        pass
    except OSError as error:
        raise _unwritable(path, error.strerror or str(error)) from error


def is_untouched(path: Path, *, here: bool = False) -> bool:
    """Whether the file holds exactly what SkillDesk wrote: only `here`, or at any path."""
    with _held_open(path):
        return _was_written(_digest(path), path if here else None)


def flush(path: Path, mode: int = os.O_RDWR) -> None:
    descriptor = os.open(path, mode)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


def _start_draft(draft: Path, target: Path) -> None:
    """Permissions come before contents, so that a private file's draft is never open to others."""
    if not target.exists():
        draft.touch(exist_ok=False)
        return
    status = target.stat()
    draft.touch(0o600, exist_ok=False)
    if hasattr(os, "chown"):
        for owner in (-1, status.st_uid):
            with suppress(OSError):  # Only the administrator may give a file away.
                os.chown(draft, owner, status.st_gid)
    with suppress(OSError):  # A memory stick has no permissions.
        draft.chmod(stat.S_IMODE(status.st_mode))


@contextmanager
def _held_open(path: Path) -> Iterator[None]:
    """Of a file that another program has open, Windows says only that access is denied."""
    try:
        yield
    except PermissionError as error:
        cause = "it is open in another program, such as Excel, or is protected. Close it there and try again"
        raise _unwritable(path, cause) from error


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise _unwritable(path, error.strerror or str(error)) from error


def _holds(path: Path, content: bytes) -> bool:
    with suppress(OSError):
        return path.is_file() and not is_archive(path) and path.read_bytes() == content
    return False


def _unwritable(path: Path, cause: str) -> InputError:
    return InputError(f"“{path}” cannot be written: {cause}.")


def _digest(path: Path) -> bytes:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").digest()


def _was_written(digest: bytes, path: Path | None = None) -> bool:
    if path:
        return bool(_record("SELECT 1 FROM written WHERE path = ? AND digest = ?", [(path, digest)]))
    return bool(_ledger("SELECT 1 FROM written WHERE digest = ? LIMIT 1", [(digest,)]))


def _record(statement: str, files: Iterable[tuple[Path, bytes]]) -> list[object]:
    return _ledger(statement, [(os.fsencode(os.path.realpath(path)), digest) for path, digest in files])


def _ledger(statement: str, values: Sequence[tuple[bytes, ...]]) -> list[object]:
    """Run a statement on the list of files written. Losing that list costs only a `--replace`, so it is
    never flushed, and trouble with it stops no export."""
    file = data_folder() / _LEDGER
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        with closing(sqlite3.connect(file)) as connection, connection:
            connection.executescript(f"PRAGMA synchronous=OFF; {_LEDGER_TABLE}")
            return [row for one in values for row in connection.execute(statement, one)]
    except (OSError, sqlite3.Error) as error:
        logging.getLogger(__name__).info("“%s” cannot be used: %s", file, error)
        if getattr(error, "sqlite_errorcode", 0) in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
            with suppress(OSError):
                file.unlink()
        return []


def lone_archive(paths: Sequence[Path], sources: int) -> Path | None:
    """The archive among the paths of this many sources, if there is one. It must be the only source."""
    archive = next(filter(is_archive, paths), None)
    if archive and sources > 1:
        raise InputError(f"Give one archive, or only result files. “{archive.name}” is an archive.")
    return archive
