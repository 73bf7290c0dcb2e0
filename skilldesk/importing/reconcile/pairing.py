"""Which row of a file is which row of its earlier version, however they were moved or corrected."""

from bisect import bisect_right
from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from enum import Enum, auto
from itertools import groupby
from operator import attrgetter, itemgetter
from typing import NamedTuple

from skilldesk.importing.marks import FileRows, Marks
from skilldesk.importing.reconcile.earlier import Earlier, Row
from skilldesk.importing.reconcile.likeness import CONTEXT, FULL_DATE

_BLOCK = 5
"""So many rows gone in a row were cut off together, rather than corrected and moved."""


class Reach(Enum):
    """How far a changed row may stand from where it stood."""

    ANYWHERE = auto()
    LIKELY = auto()
    """Anywhere too, unless it was in a block of rows that has gone and no date ties the two together."""
    IN_PLACE = auto()


class Test(NamedTuple):
    """What two rows must share, in so far as both versions of the file have it."""

    fields: str
    reach: Reach
    fixture: bool = False
    """The earlier row must be a fixture."""


_TESTS = (
    Test("first second result date event round", Reach.ANYWHERE),
    Test("first second date event round", Reach.ANYWHERE, fixture=True),
    Test("first second result date event", Reach.LIKELY),
    Test("first second date event round", Reach.LIKELY),
    Test("first second result date", Reach.LIKELY),
    Test("first second event round", Reach.ANYWHERE, fixture=True),
    Test("first second event", Reach.LIKELY, fixture=True),
    Test("digest", Reach.ANYWHERE),
    Test("first second result event round", Reach.LIKELY),
    Test("first result date event round", Reach.LIKELY),
    Test("second result date event round", Reach.LIKELY),
    Test("race date event round", Reach.LIKELY),
    Test("first second", Reach.IN_PLACE),
    Test("first date", Reach.IN_PLACE),
    Test("second date", Reach.IN_PLACE),
    Test("result date event round", Reach.IN_PLACE),
)
"""The surest first."""


class Pairing:
    def __init__(self, source: Earlier, file: FileRows, free: Iterable[int], claimed: set[int]) -> None:
        """`free` are the file's rows that no source has yet, and `claimed` the matches that others have."""
        self.source, self._file = source, file
        self._rows = [row for row in source.rows if row.match_id not in claimed]
        self._free = dict.fromkeys(free)
        self._left = {at: None for at, row in enumerate(self._rows) if row.digest}
        self._places: dict[int, int] = {}
        self._absent = set(CONTEXT) - (source.filled & file.filled)

    @property
    def pairs(self) -> Iterator[tuple[int, Row]]:
        """Each earlier row, after the index of the file's."""
        return ((index, self._rows[at]) for at, index in self._places.items())

    @property
    def missing(self) -> list[Row]:
        return [self._rows[at] for at in self._left]

    @property
    def covers_source(self) -> bool:
        """An excerpt leaves out most rows without meaning that they are gone."""
        return self.source.whole and len(self._places) >= len(self._left)

    def keep_to(self, free: Iterable[int], claimed: set[int]) -> None:
        """Give up what other sources have taken meanwhile."""
        self._free = dict.fromkeys(free)
        self._left = {at: None for at in self._left if self._rows[at].match_id not in claimed}

    def _join(self, old: Iterable[tuple[int, Hashable]], new: Iterable[tuple[int, Hashable]]) -> None:
        """Pair those with equal keys, in order."""
        first: dict[Hashable, int] = {}
        later: defaultdict[Hashable, deque[int]] = defaultdict(deque)  # Too large to give every key one.
        for at, key in old:
            if first.setdefault(key, at) != at:
                later[key].append(at)
        taken = []
        for index, key in new if first else ():
            if key in first:
                self._places[at := first.pop(key)] = index
                self._left.pop(at, None)
                taken.append(index)
                if queue := later.get(key):
                    first[key] = queue.popleft()
        for index in taken:
            del self._free[index]

    def pair_dated(self) -> None:
        """Of a source that the file only overlaps: equal rows on one day are the same match."""
        key = attrgetter("first", "second", "result", "date", "event", "round")
        marks = self._file.marks
        self._join(
            ((at, key(self._rows[at].marks)) for at in self._left),
            ((index, key(marks[index])) for index in self._free if len(marks[index].date) == FULL_DATE),
        )

    def pair_unchanged(self) -> None:
        """Equal rows are told apart by their neighbours, so that each keeps its own match."""
        old, new = [row.marks for row in self._rows], self._file.marks
        if len(set(old)) < len(old) or len(set(new)) < len(new):
            before, after = [None, *old, None], [None, *new, None]
            for start, end in ((0, 3), (0, 2), (1, 3)):
                self._join(
                    ((at, tuple(before[at + start : at + end])) for at in self._left),
                    ((index, tuple(after[index + start : index + end])) for index in self._free),
                )
        self._join(((at, old[at]) for at in self._left), ((index, new[index]) for index in self._free))
        returned = ((at, row.marks) for at, row in enumerate(self._rows) if not row.digest)
        self._join(returned, ((index, new[index]) for index in self._free))
        self._left, self._free = dict(self._left), dict(self._free)  # An emptied dict keeps its memory.

    def pair_by_line(self, import_ids: set[int]) -> None:
        """These imports read the very same file."""
        self._join(
            ((at, row.line) for at in self._left if (row := self._rows[at]).import_id in import_ids),
            ((index, self._file.matches[index].row) for index in self._free),
        )

    def pair_changed(self, held_back: Sequence[int], tick: Callable[[], object]) -> None:
        """`held_back` are the sorted lines of the file that could not be read."""
        for test in _TESTS:
            if not (self._left and self._free):
                return
            tick()
            self._try(test, held_back)

    def _try(self, test: Test, held_back: Sequence[int]) -> None:
        file, names = self._file, [name for name in test.fields.split() if name not in self._absent]
        own = [name for name in names if name in Marks._fields]
        key: Callable[[Marks], Hashable] = attrgetter(*own) if own else len
        rows = [at for at in self._left if not (test.fixture and self._rows[at].marks.result)]
        old = {at: self._rows[at].digest if "digest" in names else key(self._rows[at].marks) for at in rows}
        indexes = [at for at in self._free if "race" not in names or len(file.matches[at].sides) > 2]
        if "digest" in names:
            views: list[dict[int, Hashable]] = [{at: file.digest(file.matches[at].row) for at in indexes}]
        else:
            views = [
                {at: key(marks(at)) for at in indexes} for marks in (file.marks.__getitem__, file.turned)
            ]
        if not any(set(old.values()).intersection(view.values()) for view in views):
            return
        was, now = self._gaps()
        nearness = [itemgetter(0, 1)] if test.reach is Reach.IN_PLACE else map(itemgetter, (slice(2), 0, 1))
        # A tail that was cut off and new rows in its place also stand between the same neighbours.
        cut = self._in_blocks() if test.reach is not Reach.ANYWHERE and "date" not in names else set()
        cut -= self._replaced_in_full(was, now, old, views[0]) if cut else set()
        for near in nearness:
            for view in views:
                self._join(
                    ((at, (old[at], near(was[at]))) for at in old if at in self._left and at not in cut),
                    ((at, (view[at], near(now[at]))) for at in view if at in self._free),
                )
        if test.reach is Reach.LIKELY and held_back:
            cut |= {at for at in self._left if self._holds_any(was[at], held_back)}
        dated = "date" in names and "second" in names and "first" in names
        if test.reach is Reach.ANYWHERE or (test.reach is Reach.LIKELY and (dated or self.covers_source)):
            for view in views:
                self._join(
                    ((at, old[at]) for at in old if at in self._left and at not in cut),
                    ((at, view[at]) for at in view if at in self._free),
                )

    def _gaps(self) -> tuple[dict[int, tuple[int, int]], dict[int, tuple[int, int]]]:
        """For each unpaired row of either version, the file's paired rows before and after it."""
        taken = {index: index for index in self._places.values()}
        return _between(len(self._rows), self._places), _between(len(self._file.matches), taken)

    def _holds_any(self, gap: tuple[int, int], lines: Sequence[int]) -> bool:
        """A row with an unreadable line in its place has most likely become that line, and has not moved."""
        start, end = (self._file.matches[index].row if index >= 0 else None for index in gap)
        following = bisect_right(lines, start or 0)
        return following < len(lines) and (end is None or lines[following] < end)

    def _in_blocks(self) -> set[int]:
        runs = groupby(enumerate(self._left), lambda one: one[1] - one[0])
        blocks = ([at for _, at in run] for _, run in runs)
        return {at for block in blocks if len(block) >= _BLOCK for at in block}

    def _replaced_in_full(
        self,
        was: dict[int, tuple[int, int]],
        now: dict[int, tuple[int, int]],
        old: dict[int, Hashable],
        new: dict[int, Hashable],
    ) -> set[int]:
        """The blocks of which most rows have a likeness in the same place: they were corrected together."""
        there = {(new[at], now[at]) for at in new}
        blocks: defaultdict[tuple[int, int], list[int]] = defaultdict(list)
        for at in self._left:
            blocks[was[at]].append(at)
        return {
            at
            for gap, block in blocks.items()
            if 2 * sum((old.get(one), gap) in there for one in block) >= len(block)
            for at in block
        }

    def holes(self) -> list[int]:
        """The file's rows that stand just where an import that kept no rows has lost a match."""
        pairs, matches = dict(self.pairs), self._file.matches
        gaps = _between(len(matches), {index: index for index in pairs})
        found = []
        for index in self._free:
            before, after = gaps[index]
            if after >= 0 and (late := pairs[after]).guessed:
                shift = matches[after].row - late.line
                early = pairs.get(before)
                in_step = matches[before].row - early.line == shift if early else not shift
                if in_step and (not early or early.import_id == late.import_id):
                    found.append(index)
        return found


def _between(count: int, places: dict[int, int]) -> dict[int, tuple[int, int]]:
    """-1 stands for either end."""
    gaps: dict[int, tuple[int, int]] = {}
    waiting: list[int] = []
    before = -1
    for at in range(count + 1):
        if at < count and at not in places:
            waiting.append(at)
            continue
        after = places.get(at, -1)
        if waiting:
            gaps |= dict.fromkeys(waiting, (before, after))
            waiting = []
        before = after
    return gaps
