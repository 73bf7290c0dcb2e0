"""What each column holds, going by its cells alone."""

import re
from collections.abc import Callable, Iterable, Sequence
from enum import Enum, auto
from functools import cache, cached_property, lru_cache
from itertools import combinations

from skilldesk.domain.names import fold
from skilldesk.domain.results import Status
from skilldesk.importing.cells import NO, YES, Kind, is_blank, share
from skilldesk.importing.dating import is_day
from skilldesk.importing.glossary import OUTCOME_WORDS, VERBS
from skilldesk.importing.table import FileTable
from skilldesk.sports import DRAW, SPORTS, is_result, read_result

HALVES = frozenset(("0.5", ".5", "0,5", "½"))
"""Among ones and noughts, these show that the numbers are a side's points."""
OVERTIME = re.compile(r"(?:f(?:inal)? ?/ ?)?(\d?ot\d?|so|aet|a\.e\.t\.?|n\.? ?[vp]\.?|pens?)")

PLAYED = re.compile(
    r"(?:match |game )?(?:played|final(?:.ot|.so)?|finished|complete|completed|done|ft|aet|pen|ok"
    r"|normal|ended|closed|confirmed|approved|official|result|full.?time|beendet|termine|finalizado)"
)
_CLOCK = re.compile(r"(\d\d?)[:h]([0-5]\d)(:[0-5]\d)? ?([ap]\.?m?\.?|uhr)?", re.IGNORECASE)
_MEASURE = re.compile(r"[-+]?[\d.,]+ ?[^\s\d.]|https?://")
"""As in `157bpm` or a link, which is no name."""
_PARTNERS = re.compile(r" ?[/&+;|、，\\\n] ?")
_KEY = re.compile(r"[-\da-f]{16,}", re.IGNORECASE)
_MOST_COMPARED = 60
_FEW_VALUES = 40


class Holds(Enum):
    NOTHING = auto()
    DATES = auto()
    DAYS = auto()
    """Dates without a year."""
    TIMES = auto()
    SCORES = auto()
    NUMBERS = auto()
    FLAGS = auto()
    """Yes and no, in words."""
    OUTCOMES = auto()
    OVERTIME = auto()
    STATUSES = auto()
    TEXT = auto()


@lru_cache(1 << 12)
def status_named(text: str) -> Status | None:
    """What a cell of words alone says of a match that was not simply played."""
    if len(text) < 2 or not any(map(str.isalpha, text)) or any(map(str.isdigit, text)):
        return None
    said = read_result(SPORTS["other"], text).status if is_result(SPORTS["other"], text) else None
    return None if said is Status.PLAYED or fold(text).rstrip(".") in ("v", "vs") else said


class Profile:
    """Each finding is made when it is first needed, from cells all over the table."""

    def __init__(self, table: FileTable) -> None:
        self.table = table
        self.cells = cache(self._cells)
        self.holds = cache(self._holds)
        self.names = cache(self._names)

    def _cells(self, at: int) -> list[str]:
        """A sample of the filled cells. A rare value may matter most, so a column of few has them all."""
        cells = [cell for cell in self.table.samples[at] if not is_blank(cell)]
        if len(self.table.samples[at]) < len(self.table.rows) and len(seen := set(cells)) < _FEW_VALUES:
            unseen = sorted(set(self.table.column(at)) - seen)[:_FEW_VALUES]
            cells += [cell for cell in unseen if not is_blank(cell)]
        return cells

    def _holds(self, at: int) -> Holds:
        if not (cells := self.cells(at)):
            return Holds.NOTHING
        if share(cells, Kind.DATE) >= 0.7:
            return Holds.DATES
        if _are_clock_times(cells):
            return Holds.TIMES
        for kind, holds in ((Kind.SCORE, Holds.SCORES), (Kind.NUMBER, Holds.NUMBERS)):
            if share(cells, kind) >= 0.6:
                return holds
        words = list(map(fold, cells))
        distinct = set(words)
        if distinct <= YES | NO and distinct != {"f"}:
            return Holds.FLAGS
        if _most(words, _tells_outcome) and distinct not in ({"l"}, {"d"}, {"t"}):
            return Holds.OUTCOMES
        if len(distinct) < 12 and any(map(OVERTIME.fullmatch, distinct)):
            return Holds.OVERTIME
        if _most(cells, is_day):
            return Holds.DAYS
        # A walkover may stand among words for played, but two letters among many are someone's initials.
        statuses = [word for word in distinct if status_named(word) and word != "bye"]
        if statuses and (len(distinct) == len(statuses) or any(len(word) > 2 for word in statuses)):
            return Holds.STATUSES if len(distinct) < 12 else Holds.TEXT
        return Holds.TEXT

    def holding(self, columns: Iterable[int], *kinds: Holds) -> list[int]:
        return [at for at in columns if self.holds(at) in kinds]

    def _names(self, at: int) -> frozenset[str]:
        # One name has no room for two commas.
        cells = (cell.replace(",", "/") if cell.count(",") > 1 else cell for cell in set(self.cells(at)))
        return frozenset(name for cell in cells for name in _PARTNERS.split(fold(cell)))

    def is_constant(self, at: int) -> bool:
        return len(set(self.table.samples[at])) == 1 and len(set(self.cells(at))) < 2

    def is_years(self, at: int) -> bool:
        return all(re.fullmatch(r"(?:19|20)\d\d", cell) for cell in self.cells(at))

    def says_played(self, at: int) -> bool:
        """Whether it has a few words, and mostly one such as `finished`."""
        cells = self.cells(at)
        played = sum(len(cell) > 3 and bool(PLAYED.fullmatch(fold(cell))) for cell in cells[:400])
        return 1 < len(set(cells)) < 8 and played * 2 > len(self.table.samples[at][:400])

    def is_opaque(self, at: int) -> bool:
        """Whether it holds a program's keys, which nobody would know a player by."""
        return all(map(_KEY.fullmatch, self.cells(at)[:20]))

    def is_serial(self, at: int) -> bool:
        """Row numbers, ids and years are no scores."""
        cells = [int(cell) for cell in self.table.samples[at][:20] if cell.isdecimal() and len(cell) < 12]
        return (len(cells) > 3 and cells == list(range(cells[0], cells[0] + len(cells)))) or self.is_years(at)

    def is_filled(self, at: int) -> bool:
        return len(self.cells(at)) >= 0.8 * len(self.table.samples[at])

    def differ(self, one: int, other: int, most: float = 0.05) -> bool:
        """Whether the columns seldom say the same in one row, as two players of a match never do."""
        pairs = zip(self.table.samples[one], self.table.samples[other], strict=True)
        return sum(first == second != "" for first, second in pairs) <= most * len(self.table.samples[one])

    def shares_names(self, at: int, others: Iterable[int]) -> bool:
        own, theirs = self.names(at), frozenset[str]().union(*map(self.names, others))
        return len(own & theirs) * 4 >= min(len(own), len(theirs)) > 0

    def repeats(self, at: int, others: Sequence[int]) -> bool:
        """Whether each cell equals one of the others in its row, now this one and now that: a winner."""
        rows = [
            [fold(cell) == fold(other) for other in rest]
            for cell, *rest in zip(*(self.table.samples[one] for one in (at, *others)), strict=True)
            if not is_blank(cell) and OUTCOME_WORDS.get(fold(cell)) != DRAW
        ]
        return len(others) > 1 and sum(map(any, rows)) > 0.7 * len(rows)

    def lists_only(self, at: int, others: Sequence[int]) -> bool:
        """Whether it lists names that its row has already, as the winners of a match's legs are."""
        rows = zip(*(self.table.samples[one] for one in (at, *others)), strict=True)
        return all(set(_PARTNERS.split(cell)) <= {"", *rest} for cell, *rest in rows)

    def follows(self, at: int, keys: Sequence[int]) -> bool:
        """Whether the other columns settle this one, as a player's name does their country."""
        rows = set(zip(*(self.table.samples[one] for one in (at, *keys)), strict=True))
        return len(rows) <= 1.05 * len({row[1:] for row in rows})

    @cached_property
    def pools(self) -> list[list[int]]:
        """Groups of columns that draw on the same names, but for any that only repeats the others."""
        texts = self.holding(range(len(self.table.header)), Holds.TEXT)[:_MOST_COMPARED]
        pools = {
            at: [at] for at in texts if len(self.names(at)) > 1 and not _most(self.cells(at), _MEASURE.match)
        }
        for one, other in combinations(pools, 2):
            if pools[one] is not pools[other] and self.shares_names(one, [other]):
                merged = sorted(pools[one] + pools[other])
                pools |= dict.fromkeys(merged, merged)
        found = []
        for pool in {tuple(pool): list(pool) for pool in pools.values()}.values():
            for at in reversed(pool.copy()):
                if self.repeats(at, [one for one in pool if one != at]):
                    pool.remove(at)
            if len(pool) > 1 and any(self.differ(*pair) for pair in combinations(pool, 2)):
                found.append(pool)
        return found


def _most(cells: Sequence[str], test: Callable[[str], object]) -> bool:
    return sum(map(bool, map(cache(test), cells))) >= 0.8 * len(cells)


def _tells_outcome(word: str) -> bool:
    return word in OUTCOME_WORDS or word in VERBS or " won by " in word or word.startswith("match ")


def _are_clock_times(cells: Sequence[str]) -> bool:
    """`21:15` may be a score too, but not in a column where all are on the five minutes."""
    found = [one for cell in cells if (one := _CLOCK.fullmatch(cell)) and int(one[1]) < 24]
    marked = any(one[3] or one[4] or one[2][0] == "0" for one in found)
    varied = len({one[1] for one in found}) > 3 and any(int(one[2]) > 30 for one in found)
    on_the_five = all(one[2][1] in "05" for one in found) and any(one[2] in ("30", "45") for one in found)
    return len(found) >= 0.9 * len(cells) and (marked or varied or on_the_five)
