"""SOURCE: an archive opened only for reading, or result files read into a temporary one."""

from functools import wraps
from pathlib import Path
from typing import Any

import click

from skilldesk.archive import Archive
from skilldesk.cli.file_options import read_files, reading_files
from skilldesk.cli.opening import opened
from skilldesk.cli.options import Callback, files_argument, selecting, stacked
from skilldesk.cli.output import HELD_BACK, progress
from skilldesk.domain.files import lone_archive
from skilldesk.domain.records import Selection


def reads_source(callback: Callback) -> Callback:
    """Adds SOURCE... with the selecting and file-reading options, and passes `archive` and `selection`."""

    @wraps(callback)
    def with_archive(
        sources: tuple[Path, ...], selection: Selection, reading: dict[str, Any], **others: Any
    ) -> None:
        if lone_archive(sources, len(sources)):
            with opened(sources[0], read_only=True) as archive:
                with progress("Loading") as tick:
                    archive.snapshot(tick)
                callback(archive=archive, selection=selection, **others)
            return
        with Archive.temporary(sources[0].stem[:50] if len(sources) == 1 else "Results") as archive:
            report = read_files(archive, sources, sport=selection.sport, **reading)
            callback(archive=archive, selection=selection, **others)
        if report.held_back:
            raise click.exceptions.Exit(HELD_BACK)

    return stacked(
        with_archive,
        files_argument("sources", "SOURCE..."),
        selecting,
        reading_files,
    )
