"""Opening an archive for a command, which may mean an upgrade, and closing it, which may mean a backup."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from skilldesk.archive import Archive
from skilldesk.cli.output import progress


@contextmanager
def opened(path: Path, *, read_only: bool = False, create: bool = False) -> Iterator[Archive]:
    """With `create`, a new archive is removed again if the block fails."""
    with progress("Opening") as tick:
        opening = Archive.for_writing(path) if create else Archive(path, read_only=read_only, tick=tick)
    with opening as archive:
        yield archive
        # The change is saved, so Ctrl+C must not make it look undone: it only skips the backup.
        with suppress(KeyboardInterrupt), progress("Backing up") as tick:
            archive.database.back_up_to_close(tick, hurry=True)
