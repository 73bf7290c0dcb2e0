"""What is kept of a file's row: its cells, and a hash of each thing that was read from them.

The hashes tell which of those things has changed since, in the file or in the archive, even when the cells
have been purged.
"""

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import cache, cached_property, lru_cache
from operator import attrgetter, itemgetter
from typing import Any, NamedTuple
from zlib import crc32

from skilldesk.domain.imported import WIDE_ROW, shortened
from skilldesk.domain.matches import Lineups, NewMatch, Particulars
from skilldesk.domain.names import fold
from skilldesk.domain.progress import Tick, no_tick
from skilldesk.domain.results import Result, Status
from skilldesk.formats.sheet import ROWS_PER_TICK
from skilldesk.importing.table import FileTable

TYPED = ("time", "court", "stage", "group")
_SHARED = 200_000
"""So many texts are remembered. Sides of several players seldom recur."""
_NUMBER = re.compile(r"\d+")


class Marks(NamedTuple):
    """Each is blank where the row says nothing, so a fixture has no `result`. Only the date is not hashed."""

    first: str = ""
    second: str = ""
    result: str = ""
    date: str = ""
    event: str = ""
    round: str = ""
    notes: str = ""
    rated: str = ""
    time: str = ""
    court: str = ""
    stage: str = ""
    group: str = ""
    details: str = ""

    @classmethod
    def read(cls, reading: str, texts: dict[str, str]) -> "Marks":
        """Equal fields share their memory through `texts`."""
        fields = reading.split(".")[: len(cls._fields)]
        return cls(*map(texts.setdefault, fields, fields))

    @property
    def reading(self) -> str:
        return ".".join(self).rstrip(".")

    @property
    def meeting(self) -> tuple[str, str]:
        """The same whichever side is named first."""
        return (self.first, self.second) if self.first < self.second else (self.second, self.first)


def _hash(text: str) -> str:
    return f"{crc32(text.encode(errors='replace')):08x}" if text else ""


@lru_cache(1 << 16)
def _name(name: str) -> int:
    return crc32(fold(name).encode(errors="replace"))


def _side(names: Iterable[str]) -> str:
    """The same whichever partner is named first."""
    return f"{sum(map(_name, names)) & 0xFFFFFFFF:08x}"


def _sides(sides: Lineups) -> str:
    """Of a race, one entrant picked by their hash, who most likely survives an edit, and then all."""
    if len(sides) == 2:
        return f"{_side(sides[0])}.{_side(sides[1])}"
    return f"{min(map(_side, sides))}.{_side(name for side in sides for name in side)}"


@lru_cache(1 << 14)
def _ends(result: Result) -> list[str]:
    """Rounded, since a spreadsheet drops digits."""
    return [
        f"{one.place} {(one.score or 0) + 0.0:.6g} {one.home:d}{one.advanced:d} {one.mark} {one.handicap}"
        for one in result.finishes
    ]


@lru_cache(1 << 14)
def _result_of_two(result: Result) -> str:
    if result.status is Status.PENDING:
        return ""
    figures = sorted(_NUMBER.findall(result.text))
    return _hash(f"{result.status} {abs(result.margin or 0):.5f} {_ends(result)} {figures}")


def _result(sides: Lineups, result: Result) -> str:
    """A race's is the same in whatever order its entrants are listed."""
    if len(sides) < 3 or result.status is Status.PENDING:
        return _result_of_two(result)
    return _hash(f"{result.status} {sorted(zip(map(_side, sides), _ends(result), strict=True))}")


@lru_cache(1 << 14)
def _label(text: str) -> str:
    return _hash(fold(text))


def _particulars(particulars: Particulars) -> str:
    import msgspec

    details = particulars.details
    said = f"{crc32(msgspec.json.encode(details, order='sorted')):08x}" if details else ""
    typed = particulars.time or "", particulars.court, particulars.stage, particulars.group
    return f"{'.'.join(map(_label, typed))}.{said}" if any(typed) else f"....{said}"


def _readings(
    matches: Sequence[NewMatch], events: Iterable[tuple[str, str]], particulars: Sequence[Particulars]
) -> list[str]:
    # Particulars are shared by identity, and their own hash leaves out the details.
    told = {key: _particulars(one) for key, one in {id(one): one for one in particulars}.items()}
    event, notes = cache(lambda named: _label(" ".join(named).strip())), cache(_hash)
    return [
        f"{_sides(one.sides)}.{_result(one.sides, one.result)}.{one.date or ''}.{event(named)}"
        f".{_label(one.round)}.{notes(one.notes)}.{'' if one.result.rated else 'no'}"
        f".{told[id(own)]}".rstrip(".")
        for one, named, own in zip(matches, events, particulars, strict=True)
    ]


def marks_of(matches: Sequence[NewMatch]) -> list[Marks]:
    """Of stored matches. Their events are left blank, since the archive's names for them are its own."""
    readings = _readings(matches, [("", "")] * len(matches), [one.particulars for one in matches])
    return [Marks.read(reading, {}) for reading in readings]


class FileRows:
    """The matches of one table as they were read, before they had events. Hashing waits until needed."""

    def __init__(
        self, table: FileTable, titles: Sequence[str], left_out: Collection[int], matches: Sequence[NewMatch]
    ) -> None:
        self.matches, self._table = matches, table
        self._kept = [at for at in range(len(titles)) if at not in left_out]
        self.headings = [titles[at] for at in self._kept]
        self._events, self._seasons = (list(map(attrgetter(name), matches)) for name in ("event", "season"))
        self._particulars = list(map(attrgetter("particulars"), matches))

    def _readings(self, indexes: Sequence[int]) -> list[str]:
        """They are made afresh for a few rows at a time, since those of a whole file would crowd memory."""
        events = [(self._events[at], self._seasons[at]) for at in indexes]
        return _readings(
            [self.matches[at] for at in indexes], events, [self._particulars[at] for at in indexes]
        )

    @cached_property
    def marks(self) -> list[Marks]:
        return self.marked(no_tick)

    def marked(self, tick: Tick) -> list[Marks]:
        """Work out the `marks` now, where that can be watched."""
        every, texts, marks = range(len(self.matches)), dict[str, str](), list[Marks]()
        for first in every[::ROWS_PER_TICK]:
            tick(first / len(every))
            if len(texts) > _SHARED:
                texts.clear()
            marks += [Marks.read(one, texts) for one in self._readings(every[first : first + ROWS_PER_TICK])]
        self.marks = marks
        return marks

    @cached_property
    def filled(self) -> set[str]:
        """The fields of `Marks` that any row has."""
        return filled_in(self.marks)

    def turned(self, index: int) -> Marks:
        """The row's marks if it named its two sides the other way round."""
        match, marks = self.matches[index], self.marks[index]
        if len(match.sides) != 2:
            return marks
        return marks._replace(first=marks.second, second=marks.first, result=_turned_result(match.result))

    @cached_property
    def by_line(self) -> dict[int, Sequence[str]]:
        """The cells of every row of the table, without those that are left out."""
        rows: Iterable[Sequence[str]] = self._table.rows
        if len(self._kept) < len(self._table.header):
            rows = (
                map(itemgetter(*self._kept), rows) if len(self._kept) > 1 else [()] * len(self._table.lines)
            )
        return dict(zip(self._table.lines, rows, strict=True))

    def cells(self, index: int) -> dict[str, str | None]:
        """By heading."""
        return dict(zip(self.headings, self.by_line.get(self.matches[index].row, ()), strict=False))

    @cached_property
    def _encoded(self) -> Callable[[int], bytes]:
        """A line's cells as JSON. The last are remembered, since a crosstable's line has many matches."""
        import msgspec

        encode, cells, wide = msgspec.json.Encoder().encode, self.by_line.get, len(self._kept) > WIDE_ROW
        return lru_cache(1 << 10)(
            lambda line: encode(shortened(cells(line, ())) if wide else cells(line, ()))
        )

    def digest(self, line: int) -> str:
        return f"{crc32(self._encoded(line)):08x}"

    def stored(self, import_id: int, links: Sequence[tuple[int, int | None]]) -> Iterator[tuple[Any, ...]]:
        """Rows for `source_rows`, from the index and the id of each match. A row's cells are stored once."""
        encoded, matches, last = self._encoded, self.matches, 0
        for (index, match_id), reading in zip(links, self._readings([at for at, _ in links]), strict=True):
            line = matches[index].row
            cells = encoded(line)
            text, last = "[]" if line == last else cells.decode(), line
            yield import_id, index + 1, line, text, f"{crc32(cells):08x}", reading, match_id


@lru_cache(1 << 12)
def _turned_result(result: Result) -> str:
    return _result_of_two(result.turned())


def filled_in(marks: Sequence[Marks]) -> set[str]:
    return {name for at, name in enumerate(Marks._fields) if any(map(itemgetter(at), marks))}
