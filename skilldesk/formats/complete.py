"""The complete copy: JSON that holds everything in an archive. docs/reference/export.md describes it.

Its reader and its writer are imported when they are needed, which keeps msgspec out of start-up.
"""

import hashlib
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from skilldesk.domain.errors import InputError
from skilldesk.domain.files import read_bytes
from skilldesk.domain.imported import Catalogue
from skilldesk.domain.matches import NewMatch
from skilldesk.domain.progress import Tick
from skilldesk.formats.records import read_records
from skilldesk.formats.sheet import MAX_BYTES, Content, Format, Row, Sheet, check_shape, decoded

VERSION = 2
_OURS = re.compile(r'"format"\s*:\s*"skilldesk"|"result_side"\s*:')
"""An export whose heading is damaged is refused, rather than read as another program's records."""
_FIRST_LINE = b'{"format": "skilldesk", "version": %d,\n' % VERSION
_MOST_BYTES, _BYTES_PER_TICK = 10 * MAX_BYTES, 2_000_000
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
    return _sheets(read(text, VERSION, tick))


def read_streaming(path: Path, tick: Tick) -> tuple[list[Sheet], str] | None:
    """The sheet and the SHA-256 of a copy that is laid out as it was written. Any other file gives None.

    A million matches can fill more than the limit of a file's size, so only a few lines are held at a time.
    """
    size, digest = path.stat().st_size, hashlib.sha256(_FIRST_LINE)
    if not path.is_file() or size > _MOST_BYTES or read_bytes(path, len(_FIRST_LINE)) != _FIRST_LINE:
        return None
    from skilldesk.formats.complete_reader import read_as_written

    def lines() -> Iterator[bytes]:
        while some := file.readlines(_BYTES_PER_TICK):
            tick(min(file.tell() / size, 1))
            digest.update(b"".join(some))
            yield from some

    with path.open("rb") as file:
        file.seek(len(_FIRST_LINE))
        try:
            return _sheets(read_as_written(lines())), digest.hexdigest()
        except InputError:
            if size > MAX_BYTES:
                raise
    return None  # Read whole, it may still be sound, or else shows better where it is not.


def _sheets(catalogue: Catalogue) -> list[Sheet]:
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
