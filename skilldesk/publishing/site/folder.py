"""Bringing a site's folder up to date."""

import re
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from skilldesk.domain.errors import InputError
from skilldesk.domain.files import DRAFT_SUFFIX, is_untouched, require_replaceable, write_files
from skilldesk.domain.progress import Tick
from skilldesk.domain.words import counted

HOME = "index.html"
_COME_AND_GO = re.compile(r"(?:(?:players|events)/\d+|(?:ratings|records|honours)(?:-\d+)?)\.html|logo\.\w+")
_DRAFT = re.compile(rf"\.[0-9a-f]{{16}}{re.escape(DRAFT_SUFFIX)}")
_ABANDONED_SECONDS = 3600
"""A draft of this age was left by a run that was killed."""

Files = Mapping[str, Callable[[], bytes]]
"""How to make each file, by its address. One is made at a time, since a site can be larger than memory."""


@dataclass(frozen=True, slots=True)
class Site:
    home: str
    """The path of the page to open."""
    files: int
    written: int
    """How many of them were new or had changed."""
    removed: int
    """Pages of players and events that are gone."""

    @property
    def summary(self) -> str:
        removed = f", and {counted(self.removed, 'old one')} removed" * bool(self.removed)
        changed = f"{self.written:,} of {counted(self.files, 'file')} new or changed"
        return f"The site’s folder is up to date: {changed}{removed}."


def refresh(folder: Path, files: Files, replace: bool, tick: Tick) -> Site:
    """No page changes until all are ready. The home page comes last, after all that it links to."""
    for address in files:
        tick(0)
        require_replaceable(folder / address, replace=replace)

    def made() -> Iterator[tuple[Path, bytes]]:
        for done, address in enumerate(sorted(files, key=lambda one: ("/" not in one, one == HOME))):
            tick(done / len(files))
            yield folder / address, files[address]()

    removed = 0
    try:
        with _folders({(folder / address).parent for address in files}):
            written = write_files(made(), replace=replace)
        for path in (*folder.glob("*.*"), *folder.glob("players/*"), *folder.glob("events/*")):
            address = path.relative_to(folder).as_posix()
            if (
                address not in files
                and _COME_AND_GO.fullmatch(address)
                and path.is_file()
                and is_untouched(path, here=True)
            ):
                path.unlink()
                removed += 1
            elif _DRAFT.fullmatch(path.name) and path.stat().st_mtime < time.time() - _ABANDONED_SECONDS:
                path.unlink()
    except OSError as error:
        raise InputError(
            f"“{error.filename}” cannot be written: {error.strerror}.", field="folder"
        ) from error
    return Site(str(folder.absolute() / HOME), len(files), written, removed)


@contextmanager
def _folders(wanted: Iterable[Path]) -> Iterator[None]:
    """Makes them, and takes away those that it made if they stay empty."""
    new = sorted({one for folder in wanted for one in (folder, *folder.parents) if not one.exists()})
    try:
        for folder in new:
            folder.mkdir(exist_ok=True)
        yield
    finally:
        for folder in reversed(new):
            with suppress(OSError):
                folder.rmdir()
