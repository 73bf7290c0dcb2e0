"""SkillDesk: keep tournament results for decades, and see who is best.

>>> with skilldesk.open("club.skilldesk", create=True) as archive:
...     archive.add("Ann beat Bob 10-7", event="Club night", sport="foosball")
...     board = archive.rate()
"""

from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from skilldesk.domain.errors import SkillDeskError
from skilldesk.domain.records import Alias, Event, Period, Player, Selection
from skilldesk.domain.results import Rules

if TYPE_CHECKING:
    from skilldesk.analysis.distributions.simulation import Simulation
    from skilldesk.archive import Archive
    from skilldesk.domain.backups import Backup, Rescued

__all__ = [
    "Alias",
    "Event",
    "Period",
    "Player",
    "Rules",
    "Selection",
    "SkillDeskError",
    "backups",
    "open",
    "read",
    "rescue",
    "restore",
    "simulate",
]


def open(path: str | PathLike[str], *, create: bool = False, read_only: bool = False) -> "Archive":
    """Open an archive. With `create`, a missing one is made; an existing one is never overwritten."""
    from skilldesk.archive import Archive

    return Archive(path, create=create, read_only=read_only)


def read(*sources: Any, **choices: Any) -> "Archive":
    """Data frames, paths or open text files, read into a temporary archive. An archive is opened read-only.

    The keywords are those of `Archive.import_file`. Rows that are held back raise a warning.
    """
    from skilldesk.archive import reading

    return reading.read(sources, **choices)


def simulate(players: int = 100, **settings: Any) -> "Simulation":
    """Play a seeded tournament among players of known skill, and estimate how their skill is spread.

    The settings are `shape`, `spread`, `share` (p), `meetings` (k), `draws`, `home`, `seed` and `smoothing`.
    """
    from skilldesk.analysis.distributions.simulation import simulation

    return simulation(players, **settings)


def backups(path: str | PathLike[str] | None = None) -> "list[Backup]":
    """The backups of the archive that is or was at `path`, or of every archive. Newest first."""
    from skilldesk.archive import safety

    return safety.backups(path)


def restore(backup: "Backup | str | PathLike[str]", to: str | PathLike[str]) -> Path:
    """Make a backup into a new archive. An existing file is never overwritten."""
    from skilldesk.archive import safety

    return safety.restore(backup, to)


def rescue(path: str | PathLike[str], to: str | PathLike[str]) -> "Rescued":
    """Copy what can still be read from a damaged archive into a new one."""
    from skilldesk.archive import safety

    return safety.rescue(path, to)
