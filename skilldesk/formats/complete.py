"""The complete copy: JSON that holds everything in an archive. docs/reference/export.md describes it.

Its reader and its writer are imported when they are needed, which keeps msgspec out of start-up.
"""

import re
from collections.abc import Iterable
from pathlib import Path

from skilldesk.domain.imported import Catalogue
from skilldesk.domain.matches import NewMatch
from skilldesk.domain.progress import Tick
from skilldesk.formats.records import read_records
from skilldesk.formats.sheet import Content, Format, Row, Sheet, check_shape, decoded

VERSION = 2
_OURS = re.compile(r'"format"\s*:\s*"skilldesk"|"result_side"\s*:')
"""An export whose heading is damaged is refused, rather than read as another program's records."""
_PREVIEW = ("Date", "Event", "Round", "Sides", "Result")


def write_complete(path: Path, catalogue: Catalogue, matches: Iterable[NewMatch], _finishing: Tick) -> None:
    from skilldesk.formats.complete_writer import write

    write(path, VERSION, catalogue, matches)


def _read(content: Content, tick: Tick) -> list[Sheet]:
    from skilldesk.formats.complete_reader import read

    check_shape(content.data.count(b'"sides"'))
    text = decoded(Content(content.data, content.encoding or "utf-8"))[0]
    if not _OURS.search(text):
        return read_records(text, tick)
    catalogue = read(text, VERSION, tick)
    rows: list[Row] = [
        (one.date or "", one.event, one.round, " v ".join(map(" / ".join, one.sides[:4])), one.result.text)
        for one in catalogue.matches
    ]
    return [Sheet(rows, list(range(1, len(rows) + 1)), header=_PREVIEW, catalogue=catalogue, complete=True)]


COMPLETE = Format(
    "JSON and SkillDesk exports",
    (".json", ".jsonl", ".ndjson"),
    rb'(?:\xef\xbb\xbf)?\s*(?:\[\s*)?\{\s*"',
    _read,
)
