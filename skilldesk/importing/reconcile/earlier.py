"""The sources that were imported before, each with its rows as they were last read."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import count
from math import inf
from typing import Any

from skilldesk.domain.imported import ImportedRow, ImportRecord, expanded, shortened, sources_of
from skilldesk.domain.progress import Tick, stage
from skilldesk.importing.changes import Changes
from skilldesk.importing.known import Known
from skilldesk.importing.marks import FileRows, Marks, filled_in, marks_of
from skilldesk.importing.roster import players_of
from skilldesk.store.file.connection import cancellable, driver
from skilldesk.store.queries import source_rows

_EXCERPT = 20
"""A file is only an excerpt of a source that has over this many times its rows, and a thousand more."""


@dataclass(eq=False, slots=True)
class Row:
    import_id: int
    number: int
    line: int
    digest: str
    """Blank once the row has left its file and nothing more is to be asked about it."""
    marks: Marks
    match_id: int | None
    guessed: bool = False
    """Its import kept no rows, so the marks are those of its match as it now stands."""
    cells: Mapping[str, str | None] | None = None
    """By heading, once they are read. A purged cell is None, and a purged row has none."""


@dataclass(eq=False)
class Earlier:
    """One source: a file and its later versions."""

    imports: list[ImportRecord]
    rows: list[Row] = field(default_factory=list)
    whole: bool = True
    """Of a far larger source, only the rows that the file may repeat are read."""

    @cached_property
    def present(self) -> list[Marks]:
        """Of the rows that its latest version had."""
        return [row.marks for row in self.rows if row.digest]

    @cached_property
    def filled(self) -> set[str]:
        return filled_in(self.present)


class History:
    """What the plan knows of earlier rows, including those of the tables that it has planned so far."""

    def __init__(self, known: Known) -> None:
        self._known = known
        self._rows: dict[int, list[Row]] = {}
        self._planned: dict[int, Changes] = {}
        self._headings: dict[int, list[str]] = {}
        self._sources: dict[tuple[int, ...], Earlier] = {}

    def plan(self, record: ImportRecord, changes: Changes) -> None:
        self._planned[record.id] = changes

    def sources(self, file: FileRows, exported: bool, tick: Tick) -> list[Earlier]:
        """Those that may share rows with the file, the latest first. An export continues only an export."""
        past = [one for one in self._known.imports if not one.is_complete_copy]
        if not past or not file.matches:
            return []
        marked = file.marked(stage(tick, 0, 0.4))
        with self._known.database.read() as connection, cancellable(driver(connection), tick, 0.4):
            counts = source_rows.count_rows(connection, {side for marks in marked for side in marks[:2]})
        found = []
        for done, imports in enumerate(groups := sources_of(past)[::-1]):
            reading = stage(tick, 0.5 + 0.5 * done / len(groups), 0.5 + 0.5 * (done + 1) / len(groups))
            reading(0)
            total, hits = map(sum, zip(*(counts.get(one.id, (0, 0)) for one in imports), strict=True))
            unstored = any(one.id < 0 or "uses" not in one.mapping for one in imports)
            if (imports[-1].mapping.get("layout") == "export") == exported and (hits or unstored):
                found.append(self._source(imports, file, total, reading))
        return [one for one in found if one.rows]

    def _source(self, imports: list[ImportRecord], file: FileRows, total: int, tick: Tick) -> Earlier:
        most, key = _EXCERPT * len(file.matches) + 1_000, tuple(one.id for one in imports)
        if total > most and not self._rows.keys() & key:
            meetings = {".".join(pair) for marks in file.marks for pair in (marks[:2], marks[1::-1])}
            rows = [row for one in imports for row in self._stored(one, {}, meetings, tick)]
            return Earlier(imports, rows, False)
        own = dict(zip(file.marks, file.marks, strict=True))
        for one in imports:
            if one.id not in self._rows:
                self._rows[one.id] = self._stored(one, own, None, tick)
            if "uses" not in one.mapping and one.matches <= most:
                self._rows[one.id] += self._guessed(one, file)
        rows = [row for one in imports for row in self._rows[one.id]]
        if key not in self._sources or len(self._sources[key].rows) != len(rows):
            self._sources[key] = Earlier(imports, rows)
        return self._sources[key]

    def _stored(
        self, record: ImportRecord, own: Mapping[Marks, Marks], meetings: set[str] | None, tick: Tick
    ) -> list[Row]:
        """To spare memory, equal values are shared, and so are the file's `own` marks."""
        if record.id < 0:
            planned = self._planned[record.id]
            file, links = planned.file, planned.links | dict(zip(planned.added, count(planned.first_id, -1)))
            assert file is not None
            lines = {at: file.matches[at].row for at in sorted(links)}
            return [
                Row(record.id, at + 1, line, file.digest(line), file.marks[at], links[at])
                for at, line in lines.items()
            ]
        rows: list[Row] = []
        while True:
            tick(min(len(rows) / (record.matches or 1), 1))
            with self._known.database.read() as connection:
                page = source_rows.read_marks(
                    connection, record.id, rows[-1].number if rows else -inf, meetings
                )
            texts, numbers = dict[str, str](), dict[Any, Any]()
            for number, line, digest, reading, match_id in page:
                marks, three = Marks.read(reading, texts), (number, line, match_id)
                number, line, match_id = map(numbers.setdefault, three, three)
                rows.append(Row(record.id, number, line, digest, own.get(marks, marks), match_id))
            if len(page) < source_rows.MARKS_PER_READ:
                return rows if "uses" in record.mapping else sorted(rows, key=lambda one: one.line)

    def _guessed(self, record: ImportRecord, file: FileRows) -> list[Row]:
        with self._known.database.read() as connection:
            ids = source_rows.matches_without_rows(connection, record.id, set(players_of(file.matches)))
        have = {row.match_id for row in self._rows[record.id]}
        matches = self._known.matches([one for one in ids if one not in have])
        marks = marks_of(list(matches.values()))
        return [
            Row(record.id, match_id, match.row, "?", own, match_id, guessed=True, cells={})
            for (match_id, match), own in zip(matches.items(), marks, strict=True)
        ]

    def headings(self, import_id: int) -> list[str]:
        if import_id not in self._headings:
            self._headings |= {one.id: one.headings for one in self._known.imports if one.id == import_id}
        return self._headings[import_id]

    def read_cells(self, rows: Iterable[Row]) -> None:
        wanted: defaultdict[int, list[Row]] = defaultdict(list)
        for row in rows:
            if row.cells is None and row.import_id < 0:
                file = self._planned[row.import_id].file
                row.cells = file.cells(row.number - 1) if file else {}
            elif row.cells is None:
                wanted[row.import_id].append(row)
        for import_id, own in wanted.items():
            with self._known.database.read() as connection:
                found = source_rows.read_cells(connection, import_id, (row.number for row in own))
            for row in own:
                cells = expanded(found.get(row.number, []))
                row.cells = dict(zip(self.headings(import_id), cells, strict=False))

    def revise(self, row: Row, file: FileRows, index: int, changes: Changes) -> None:
        """The row now stands as the file has it. What has been purged stays so."""
        if row.cells or row.guessed:
            purged = {title: None for title, cell in (row.cells or {}).items() if cell is None}
            row.cells = file.cells(index) | purged
        headings = self.headings(row.import_id)
        if (
            row.cells
            and headings != file.headings
            and (new := [one for one in file.headings if one not in headings])
        ):
            self._headings[row.import_id] = changes.headings[row.import_id] = headings + new
        row.line, row.marks = file.matches[index].row, file.marks[index]
        row.digest, row.guessed = file.digest(row.line), False
        self._save(row, changes)

    def retire(self, row: Row, changes: Changes) -> None:
        """Nothing more is asked about it. It is still known if it comes back as it was."""
        self.read_cells([row])
        row.digest = ""
        self._save(row, changes)

    def _save(self, row: Row, changes: Changes) -> None:
        headings: Sequence[str] = self.headings(row.import_id) if row.cells else ()
        cells = shortened([(row.cells or {}).get(title, "") for title in headings])
        where = row.import_id, row.number, row.line
        changes.revised.append(ImportedRow(*where, cells, row.digest, row.marks.reading, row.match_id))
