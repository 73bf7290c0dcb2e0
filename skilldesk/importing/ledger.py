"""What becomes of every filled column: it is used, kept as a detail, or left out."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from itertools import repeat
from typing import Literal

from skilldesk.domain.dates import parse_time
from skilldesk.domain.details import Detail, Details
from skilldesk.domain.errors import InputError
from skilldesk.domain.matches import NO_PARTICULARS, NewMatch, Particulars
from skilldesk.domain.names import fold, tidy
from skilldesk.importing.cells import is_blank
from skilldesk.importing.dating import time_in
from skilldesk.importing.headers import words_of
from skilldesk.importing.profile import Holds
from skilldesk.importing.rows import Rows, in_order

MATCH_DETAIL, PLAYER_DETAIL, LEFT_OUT = "detail", "player detail", "left out"

_PLAIN_NUMBER = re.compile(r"-?(?:0|[1-9]\d{0,7})(?:\.\d{1,8})?")
"""With a nought or a plus before it, or many figures, it may be a telephone number, and stays text."""
_GROUP = re.compile(r"(?:group|pool|gruppe|groupe|grupo|girone|poule) (\w{1,2})\b", re.IGNORECASE)
_LONGEST_NAME = 60


@dataclass(frozen=True, slots=True)
class ColumnUse:
    name: str
    """Its heading or, without one, `Column 3`."""
    use: str
    """A field, `detail`, `player detail` or `left out`."""


@dataclass
class Ledger:
    uses: dict[int, ColumnUse] = field(default_factory=dict)
    """By the column's index."""
    details: list[Detail] = field(default_factory=list)
    players: dict[int, Details] = field(default_factory=dict)
    """What the file says of each player, by their id in the plan."""


def keep_the_rest(rows: Rows, matches: Sequence[NewMatch]) -> Ledger:
    """Give the matches their particulars, and account for every column. The players must have their ids."""
    columns, ledger = rows.columns, Ledger()
    titles = column_titles(columns.written)
    uses = {at: name for name, found in columns.fields.items() for at in found}
    rest = [at for at in columns.free() if columns.cells(at)]
    if rows.exact:
        uses |= dict.fromkeys(rest, "export")
    else:
        kept = _Keeper(rows, matches, titles, ledger)
        personal = kept.of_players(rest)
        kept.of_matches([at for at in rest if at not in personal])
        uses |= {at: PLAYER_DETAIL if at in personal else MATCH_DETAIL for at in rest}
    uses |= dict.fromkeys(columns.left_out, LEFT_OUT)
    ledger.uses = {at: ColumnUse(titles[at], uses[at]) for at in sorted(uses)}
    return ledger


def column_titles(header: Sequence[str]) -> list[str]:
    """A name for each column, no two alike."""
    counts: Counter[str] = Counter()
    titles = []
    for at, text in enumerate(header):
        title = tidy(" ".join(filter(None, re.split(r"[\x00-\x1f\x7f-\x9f]", text))))[:_LONGEST_NAME]
        title = title if re.search(r"\w", title) else f"Column {at + 1}"
        counts[fold(title)] += 1
        titles.append(title if counts[fold(title)] == 1 else f"{title} ({counts[fold(title)]})")
    return titles


def detail_values(name: str, cells: list[str], ledger: Ledger) -> list[str | float]:
    """Numbers, if nearly all are. A blank is empty."""
    filled = [cell for cell in set(cells) if not is_blank(cell) or cell.isalpha()]
    numbers = [cell for cell in filled if _PLAIN_NUMBER.fullmatch(cell)]
    kind: Literal["text", "number"] = "text"
    values: dict[str, str | float] = {cell: cell for cell in filled}
    if numbers and all(is_blank(cell) for cell in values.keys() - numbers):
        kind, values = "number", {cell: float(cell) if "." in cell else int(cell) for cell in numbers}
    ledger.details.append(Detail(name, kind))
    return list(map(values.get, cells, repeat("")))


class _Keeper:
    def __init__(self, rows: Rows, matches: Sequence[NewMatch], titles: list[str], ledger: Ledger) -> None:
        self._rows, self._matches, self._titles, self._ledger = rows, matches, titles, ledger
        self._columns, self._table = rows.columns, rows.table

    def of_players(self, rest: list[int]) -> set[int]:
        """Keep the columns that say the same of a player wherever they appear, and return them."""
        kept: set[int] = set()
        for name, sources in self._personal(rest):
            pairs = {
                pair
                for at, player in sources
                for pair in set(zip(self._table.column(player), self._table.column(at), strict=True))
                if not is_blank(pair[1])
            }
            said = dict(pairs)
            if len(said) < len(pairs) or len(said.keys() & self._ids.keys()) <= len(said) / 2:
                continue
            for player, value in zip(
                said, detail_values(name, list(said.values()), self._ledger), strict=True
            ):
                if at := self._ids.get(player):
                    self._ledger.players[at] = {**self._ledger.players.get(at, {}), name: value}
            kept.update(at for at, _ in sources)
        return kept

    @cached_property
    def _ids(self) -> dict[str, int]:
        lineups = {pair for one in self._matches for pair in zip(one.sides, one.players, strict=True)}
        return {name: at for names, ids in lineups for name, at in zip(names, ids, strict=True)}

    def _personal(self, rest: list[int]) -> Iterable[tuple[str, list[tuple[int, int]]]]:
        """Each detail that may be a player's, with its columns and the columns that name their players."""
        columns, header = self._columns, self._columns.written
        if len(columns["player"]) == 1:
            # Where each is listed once, a number or a time is how they did rather than who they are.
            names = columns.cells(columns["player"][0])
            once = bool(self._rows.members) and len(set(names)) == len(names)
            for at in rest:
                measured = columns.profile.holds(at) in (Holds.NUMBERS, Holds.SCORES, Holds.TIMES)
                if not columns.profile.is_constant(at) and not (
                    once and measured and not columns.profile.is_years(at)
                ):
                    yield self._titles[at], [(at, columns["player"][0])]
        first, second = columns.sides
        twins: defaultdict[str, list[tuple[int, int]]] = defaultdict(list)
        for one, other in zip(first, second, strict=False):
            words = [set(map(str.lower, words_of(header[at]))) for at in (one, other)]
            for player, marks in ((one, words[0] - words[1]), (other, words[1] - words[0])):
                for at in rest if marks and len(first) == len(second) == 1 else ():
                    own = words_of(header[at])
                    left = [word for word in own if word.lower() not in words[0] | words[1]]
                    if left and marks <= set(map(str.lower, own)):
                        twins[" ".join(left)[:_LONGEST_NAME]].append((at, player))
        for name, sources in twins.items():
            if len(sources) == 2 and self._describes(sources):
                yield name, sources

    def _describes(self, sources: list[tuple[int, int]]) -> bool:
        """Numbers describe a player only if players recur, and so show that they stay the same."""
        names = [name for _, player in sources for name in self._columns.cells(player)]
        worded = self._columns.profile.holds(sources[0][0]) in (Holds.TEXT, Holds.DATES, Holds.OUTCOMES)
        return worded or len(names) > 1.5 * len(set(names))

    def _per_match(self, at: int) -> list[str]:
        """Where a match has a row for each entrant and they differ, their cells are listed in order."""
        cells = self._table.column(at)
        for first, members in self._rows.members.items():
            cells[first] = in_order([cells[index] for index in members])
        return cells

    def of_matches(self, rest: list[int]) -> None:
        rows, names = self._rows, [self._titles[at] for at in rest]
        typed = [self._times(), rows.cells("court"), rows.cells("stage"), self._groups()]
        if not rest and not any(map(any, typed)):
            return

        label = cache(lambda text: "" if is_blank(text) else tidy(text))

        @cache
        def particulars(time: str, court: str, stage: str, group: str, *cells: str | float) -> Particulars:
            details = {name: cell for name, cell in zip(names, cells, strict=True) if cell != ""}
            court, stage, group = label(court), label(stage), label(group)
            made = Particulars(time=time or None, court=court, stage=stage, group=group, details=details)
            return NO_PARTICULARS if not details and made == NO_PARTICULARS else made

        values = []
        for at in rest:
            rows.tick(1)
            values.append(detail_values(self._titles[at], self._per_match(at), self._ledger))
        by_line = dict(zip(self._table.lines, map(particulars, *typed, *values), strict=True))
        for match in self._matches:
            match.particulars = by_line[match.row]

    def _times(self) -> list[str]:
        if "time" not in self._columns:
            return list(map(cache(time_in), self._rows.cells("date")))

        def time(text: str) -> str:
            try:
                return parse_time(re.sub(r"(?<=\d[ap])$", "m", text)) or ""
            except InputError:
                return ""

        return list(map(cache(time), self._rows.cells("time")))

    def _groups(self) -> list[str]:
        """`Group A` is the group `A`, in a column of its own or among the rounds."""
        own = "group" in self._columns
        group = cache(lambda text: found[1] if (found := _GROUP.match(text)) else text if own else "")
        return list(map(group, self._rows.cells("group" if own else "round")))
