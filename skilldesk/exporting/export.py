"""An archive, or some of its matches, as a file that can be imported again."""

from pathlib import Path

from skilldesk.domain.errors import InputError
from skilldesk.domain.files import replacing
from skilldesk.domain.games import Games
from skilldesk.domain.memory import uncollected
from skilldesk.domain.progress import Tick, stage
from skilldesk.domain.words import listed
from skilldesk.exporting.contents import Contents
from skilldesk.formats import WRITERS
from skilldesk.formats.complete import write_complete
from skilldesk.formats.spreadsheet import write_xlsx
from skilldesk.store.database import Database


def export(
    database: Database,
    path: Path,
    games: Games,
    whole: bool,
    version: int,
    replace_file: bool,
    tick: Tick,
) -> None:
    """`games` were read at this `version` of the archive."""
    if not (write := WRITERS.get(path.suffix.lower())):
        raise InputError(
            f"The name of an export must end in {listed([*WRITERS, '.trf'], last='or')}.", field="path"
        )
    if path.exists() and path.samefile(database.path):
        raise InputError("An export cannot take the place of its archive.", field="path")
    # A workbook is compressed once its rows are all written.
    reading = 0.85 if write is write_xlsx else 1
    with replacing(path, replace=replace_file) as draft, uncollected():
        contents = Contents(
            database, games, version, stage(tick, 0, reading), whole=whole, complete=write is write_complete
        )
        write(draft, contents.catalogue, contents.matches(), stage(tick, reading, 1))
