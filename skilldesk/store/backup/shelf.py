"""Backups: plain, verified archives, named by time and reason."""

import os
import re
import sqlite3
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path

from skilldesk.domain.backups import BEFORE_CHANGES, Backup, Reason, worth_keeping
from skilldesk.domain.errors import ArchiveError, DamagedArchiveError, ForeignFileError
from skilldesk.domain.files import ARCHIVE_SUFFIX, DRAFT_SUFFIX, flush
from skilldesk.domain.progress import Tick, no_tick, stage
from skilldesk.store import audit
from skilldesk.store.backup import folders
from skilldesk.store.file.connection import explained, pragma
from skilldesk.store.file.copies import copied, reading, save_copy
from skilldesk.store.file.searching import searched_meanwhile

_UNVERIFIED = ".unverified"
_PIN = ".kept"
"""An empty file beside a backup that was made for another reason, and then also served before a change."""
_FLAWED = " flawed"
_DOUBT = "last copy was damaged"
_NAME = re.compile(rf"(\S+Z) ([a-z]+)({_FLAWED})?")
_MOST_UNVERIFIED = 3
_ABANDONED_SECONDS = 3600


def find(archive: Path | None = None, tick: Tick = no_tick) -> list[Backup]:
    """Newest first: those of every archive, or of the one that is or was at this path."""
    wanted = folders.folders_of(archive) if archive else folders.every_folder()
    for copy in [copy for folder in wanted for copy in unverified(folder)]:
        with suppress(ArchiveError):
            verify(copy, tick)
    found = [backup for folder in wanted for backup in _read(folder.glob(f"*{ARCHIVE_SUFFIX}"))]
    return sorted(found, key=lambda backup: backup.made, reverse=True)


def latest(folder: Path) -> Backup | None:
    """The newest copy, even one that is still to be verified."""
    return next(_read(sorted(folder.glob("*Z *"), reverse=True)), None)


def make(source: sqlite3.Connection, archive: Path, reason: Reason, tick: Tick) -> Backup:
    copy = make_unverified(source, archive, reason, stage(tick, 0, 0.3))
    try:
        with _refusals_explained():
            return _backup_at(_verified(copy, stage(tick, 0.3, 1)))
    finally:
        copy.unlink(missing_ok=True)


def copy_to(
    source: sqlite3.Connection, archive: Path, target: Path | None, tick: Tick, *, replace: bool = False
) -> Path:
    """A copy that was asked for: among the backups, in a folder under a dated name, or as a new file."""
    if target is None:
        return make(source, archive, "request", tick).path
    if os.path.isdir(target):  # noqa: PTH112 (pathlib raises on a forbidden folder or too long a name)
        target /= f"{archive.stem} {datetime.now():%Y-%m-%d %H%M%S}{ARCHIVE_SUFFIX}"
    save_copy(source, archive, target, tick, replace=replace)
    return target.absolute()


def make_unverified(source: sqlite3.Connection, archive: Path, reason: Reason, tick: Tick) -> Path:
    """A small part of the work of `make`. The copy is no backup until it has passed `verify`."""
    with _refusals_explained(), explained(archive):
        folders.prepare(folder := folders.folder_of(archive, source), archive)
        path = folder / f"{datetime.now(UTC):{folders.TIME}} {reason}{_UNVERIFIED}"
        draft = path.with_name(f".{path.stem}{DRAFT_SUFFIX}")
        try:
            with copied(source, archive, draft, tick):
                pass
            if reason in BEFORE_CHANGES:  # Others wait for `verify`, so that closing is quick.
                flush(draft)
            return draft.rename(path)
        finally:
            draft.unlink(missing_ok=True)


def unverified(folder: Path) -> list[Path]:
    """Newest first."""
    return sorted(folder.glob(f"*{_UNVERIFIED}"), reverse=True)


def is_in_doubt(folder: Path) -> bool:
    """Whether the last copy to be verified was damaged."""
    return (folder / _DOUBT).exists()


def is_behind(folder: Path) -> bool:
    """Whether several copies have been made since the last that was verified."""
    last = max(folder.glob(f"*{ARCHIVE_SUFFIX}"), default=folder)
    return sum(copy > last for copy in unverified(folder)) >= _MOST_UNVERIFIED


def verify(copy: Path, tick: Tick = no_tick) -> Backup | None:
    """Make an unverified copy a backup, or else discard it. None if it has gone meanwhile."""
    with suppress(OSError):
        try:
            return _backup_at(_verified(copy, tick))
        except (DamagedArchiveError, ForeignFileError):
            (copy.parent / _DOUBT).touch()
            copy.unlink()
            raise
    return None


def pin(backup: Backup) -> None:
    """Keep it for as long as one that was made before a change."""
    if not backup.before_change:
        with _refusals_explained():
            _pin_of(backup.path).touch()


def _verified(copy: Path, tick: Tick) -> Path:
    """Older backups are thinned only after a new one has been read through."""
    sound = copy.with_suffix(ARCHIVE_SUFFIX)
    flawed = sound.with_stem(sound.stem + _FLAWED)
    try:
        origin = folders.origin(copy.parent)
        with reading(copy) as connection, searched_meanwhile(copy, origin, tick) as auditing:
            path = sound if audit.reads_as_records(connection, auditing) else flawed
        flush(copy)
        copy.replace(path)
    except (ArchiveError, OSError):
        if done := next(filter(Path.exists, (sound, flawed)), None):  # By another thread or program.
            return done
        raise
    _thin(path)
    return path


@contextmanager
def _refusals_explained() -> Iterator[None]:
    try:
        yield
    except DamagedArchiveError:
        raise
    except (ArchiveError, OSError) as error:
        cause = f"{error.strerror}." if isinstance(error, OSError) else error
        raise ArchiveError(f"No backup could be made in “{folders.backups_folder()}”. {cause}") from error


def _thin(newest: Path) -> None:
    """Only sound backups push out sound ones. Flawed and unverified copies make way for any."""
    folder = newest.parent
    with suppress(OSError):  # The next backup will try again.
        (folder / _DOUBT).unlink(missing_ok=True)
        copies = [
            one for one in _read(folder.iterdir()) if one.path.suffix == ARCHIVE_SUFFIX or one.path < newest
        ]
        sound = [one for one in copies if one.path.suffix == ARCHIVE_SUFFIX and not one.flawed]
        for backup in set(copies) - worth_keeping(copies) - worth_keeping(sound):
            if backup.path != newest:
                backup.path.unlink()
                _pin_of(backup.path).unlink(missing_ok=True)
        for left in folder.glob(f".*{DRAFT_SUFFIX}"):
            if left.stat().st_mtime < min(time.time(), newest.stat().st_mtime) - _ABANDONED_SECONDS:
                left.unlink()


def _pin_of(path: Path) -> Path:
    return path.with_name(path.stem.removesuffix(_FLAWED) + _PIN)


def _read(paths: Iterable[Path]) -> Iterator[Backup]:
    """A file that cannot be read is no backup, and is left alone."""
    for path in paths:
        if path.suffix in (ARCHIVE_SUFFIX, _UNVERIFIED) and _NAME.fullmatch(path.stem):
            with suppress(ArchiveError, OSError, ValueError, sqlite3.Error):
                yield _backup_at(path)


def _backup_at(path: Path) -> Backup:
    moment, reason, *flawed = path.stem.split()
    size = path.stat().st_size
    with reading(path) as connection:
        return Backup(
            path,
            folders.origin(path.parent),
            datetime.strptime(moment, folders.TIME).replace(tzinfo=UTC).astimezone(),
            reason,
            connection.execute("SELECT count(*) FROM matches").fetchone()[0],
            pragma(connection, "user_version"),
            flawed=bool(flawed),
            before_change=reason in BEFORE_CHANGES or _pin_of(path).exists(),
            size=size,
        )
