"""A row and a column for each player. A cell is the result from the view of its row."""

import re
from collections.abc import Iterator
from itertools import combinations, filterfalse, groupby, permutations, zip_longest
from typing import NamedTuple

from skilldesk.domain.errors import InputError
from skilldesk.domain.matches import NewMatch
from skilldesk.domain.names import fold
from skilldesk.domain.results import Result
from skilldesk.formats.sheet import Row, check_cells
from skilldesk.importing.cells import Kind, is_blank, kind_of
from skilldesk.importing.choices import Doubt, either
from skilldesk.importing.layouts.counts import check_total, count_in
from skilldesk.importing.layouts.layout import Layout
from skilldesk.importing.recognition import Columns
from skilldesk.importing.rows import Rows
from skilldesk.importing.sides import Sides
from skilldesk.importing.table import filled_down
from skilldesk.importing.verdicts import Judge, judge_for
from skilldesk.sports import DRAW

_POINT = r"1/2|0?[.,]5|[10](?:[.,]0)?|[½=+]"
_POINTS = re.compile(rf"(?:(?:{_POINT}) ?){{1,8}}")
_CROSSED_OUT = re.compile(r"[x×*#•■\\/ ]*", re.IGNORECASE)
_SPACED = re.compile(r"\b(\d{1,3}) +(\d{1,3})\b")
_TWO_SETS = re.compile(r"(?:(?:[67][0-6]|[0-6][67]) ?){2}")
_FURTHER = " | "
"""It stands between the meetings of two players that several rows hold."""
_OTHER_WAY = {1: 2, 2: 1, DRAW: DRAW}

Grid = list[list[str]]
Games = dict[tuple[int, int], list[tuple[str, int | None]]]
"""For each cell, its games as a result and a winner."""


class _Seat(NamedTuple):
    """Where one player's row and column are."""

    row: int
    column: int
    box: int
    further: tuple[int, ...] = ()
    """The rows below that hold further meetings."""


def _seats(columns: Columns, at: int) -> list[_Seat]:
    """Those of one crosstable, or of several boxes below one another, each headed by its players' names."""
    table = columns.table
    if opponents := _opponents(columns, at):
        return [_Seat(index, column, 0) for index, column in enumerate(opponents)]
    if continued := _continued_seats(columns, at):
        return continued
    seats: list[_Seat] = []
    heads, box = table.header, 0
    for index, row in enumerate(table.rows):
        if row[at] and row[at] in heads[at + 1 :]:
            seats.append(_Seat(index, heads.index(row[at], at + 1), box))
        elif not seats or (
            row[at]
            and any(row[at + 1 :])
            and not _heads_a_box(row[at + 1 :], table.rows[index + 1 : index + 3], at)
        ):
            return []
        elif _heads_a_box(row[at + 1 :], table.rows[index + 1 : index + 3], at):
            heads, box = row, box + 1
    return seats if box else []


def _continued_seats(columns: Columns, at: int) -> list[_Seat]:
    """A player's row may go on below, under the same name or none."""
    table = columns.table
    if not len(table.rows) < 4 * len(table.header) or not table.rows[0][at]:
        return []
    header = {fold(text): index for index, text in enumerate(table.header) if index != at}
    names = list(map(fold, filled_down(table.column(at))))
    runs = [list(run) for _, run in groupby(range(len(names)), names.__getitem__)]
    if not (2 < len(runs) == len(set(names)) and set(names) <= header.keys()):
        return []
    return [_Seat(run[0], header[names[run[0]]], 0, tuple(run[1:])) for run in runs]


def _heads_a_box(cells: Row, below: list[Row], at: int) -> bool:
    return len(below) == 2 and all(row[at] and row[at] in cells for row in below)


def _opponents(columns: Columns, at: int) -> list[int]:
    """Each row's own column: by name, by number, or by a short name in the same order."""
    table = columns.table
    if not 2 < len(table.rows) < len(table.header):
        return []
    header = {fold(text): index for index, text in enumerate(table.header) if index != at}
    for labels in (map(fold, table.column(at)), map(str, range(1, len(table.rows) + 1))):
        if len(set(found := [header.get(label, -1) for label in labels]) - {-1}) == len(table.rows):
            return found
    for first in range(at + 1, min(at + 4, len(table.header) - len(table.rows) + 1)):
        if all(_is_empty(row[first + index]) for index, row in enumerate(table.rows)):
            return list(range(first, first + len(table.rows)))
    return []


def _is_empty(cell: str) -> bool:
    return is_blank(cell) or bool(_CROSSED_OUT.fullmatch(cell))


def _heads_names(columns: Columns, at: int) -> bool:
    return bool(columns.headings[at].senses) or not columns.headings[at].unknown


def _recognise(columns: Columns) -> bool:
    texts = columns.holding(columns.free(), Kind.TEXT, least=0.9)
    for at in columns["player"] or sorted(texts, key=lambda at: not _heads_names(columns, at)):
        seats = _seats(columns, at)
        diagonal = [columns.table.rows[seat.row][seat.column] for seat in seats]
        distinct = len({(columns.table.rows[seat.row][at], seat.box) for seat in seats}) == len(seats)
        played = any(columns.cells(seat.column) for seat in seats)
        if played and distinct and all(_is_empty(cell) or cell in ("0", "0.0") for cell in diagonal):
            columns.give("player", [at])
            columns.fields["result"] = sorted({seat.column for seat in seats})
            return True
    return False


def _read(rows: Rows) -> Iterator[NewMatch]:
    table, named = rows.table, rows.columns["player"][0]
    seats = _seats(rows.columns, named)
    check_cells(len(seats) ** 2, len(table.rows) * len(table.header))
    grid = _with_dashes([[_cell(table.rows, seat, other) for other in seats] for seat in seats])
    texts = [table.rows[seat.row][named] for seat in seats]
    splitter = Sides(rows, texts, texts)
    names = [splitter.one(text, "player") for text in texts]
    cells = [grid[row][column] for row, column in permutations(range(len(grid)), 2) if grid[row][column]]
    meaning = _meaning(rows, grid, cells)
    judge = judge_for(
        rows,
        _FURTHER.join(cells).split(_FURTHER) if meaning == "results" else [],
        likely="chess" if meaning == "points" and "½" in "".join(cells) else None,
    )
    games, faults = _games(grid, meaning)
    mirrored = meaning != "wins" and _is_mirrored(judge, games)
    hosts = judge.sport.home_ground or table.header[named].lower().startswith("home")
    home = 1 if meaning == "results" and not mirrored and hosts else None
    for (row, column), played in games.items():
        if mirrored and row > column and (column, row) in games:
            continue
        try:
            if fault := faults.get((row, column)) or rows.faults.get(seats[row].row):
                raise fault
            verdicts = [judge.verdict(text, winner, home) for text, winner in played]
            if mirrored and (column, row) in games and not _agree(judge, played, games[column, row]):
                raise InputError(
                    f"The row of {texts[row]} has “{grid[row][column]}”, but that of {texts[column]} has "
                    f"“{grid[column][row]}”."
                )
        except InputError as error:
            rows.hold(seats[row].row, error, seats[column].column)
        else:
            yield from (
                rows.match(seats[row].row, (names[row], names[column]), verdict) for verdict in verdicts
            )


def _cell(rows: list[Row], seat: _Seat, other: _Seat) -> str:
    cells = (rows[index][other.column] for index in (seat.row, *seat.further))
    return _FURTHER.join(filterfalse(_is_empty, cells)) if other.box == seat.box else ""


def _with_dashes(grid: Grid) -> Grid:
    """`40 12` is one score, unless all could be sets, as `64 63` is, or two games' points."""
    cells = [cell for row in grid for text in row for cell in text.split(_FURTHER) if cell]
    spaced = [cell for cell in cells if _SPACED.fullmatch(cell)]
    others = sum(bool(_TWO_SETS.fullmatch(cell) or _points(cell)) for cell in spaced)
    if len(spaced) - others <= len(cells) / 2:
        return grid
    return [[_SPACED.sub(r"\1-\2", text) for text in row] for row in grid]


def _meaning(rows: Rows, grid: Grid, cells: list[str]) -> str:
    if rows.choices.values in ("wins", "scores"):
        return str(rows.choices.values)
    both = [
        (grid[a][b], grid[b][a]) for a, b in combinations(range(len(grid)), 2) if grid[a][b] and grid[b][a]
    ]
    opposite = sum(_points(one) == [_OTHER_WAY[side] for side in _points(other)] != [] for one, other in both)
    if sum(bool(_points(cell)) for cell in cells) > 0.9 * len(cells) and opposite >= 0.7 * len(both):
        return "points"
    if sum(kind_of(cell.partition(_FURTHER)[0]) is Kind.NUMBER for cell in cells) <= len(cells) / 2:
        return "results"
    labels = {"wins": "How often the row beat the column", "scores": "The row's score in their one match"}
    raise either(Doubt.NUMBERS, "What do the numbers in the crosstable mean?", "values", labels)


def _points(cell: str) -> list[int]:
    """The winner of each game in a cell such as `1 ½`."""
    games = re.findall(_POINT, cell) if _POINTS.fullmatch(cell.replace(_FURTHER, " ")) else []
    return [DRAW if re.search("[25½=]", game) else 2 if game[0] == "0" else 1 for game in games]


def _games(grid: Grid, meaning: str) -> tuple[Games, dict[tuple[int, int], InputError]]:
    games: Games = {}
    faults: dict[tuple[int, int], InputError] = {}
    total = 0
    for row, column in permutations(range(len(grid)), 2):
        if not (cell := grid[row][column]):
            continue
        if meaning == "wins":
            try:
                count = count_in(cell)
            except InputError as error:
                count, faults[row, column] = 0, error
            check_total(total := total + count)
            games[row, column] = [("", 1)] * count
        elif meaning == "scores":
            both = zip_longest(cell.split(_FURTHER), grid[column][row].split(_FURTHER), fillvalue="")
            games[row, column] = [(f"{own}-{theirs}", None) for own, theirs in both]
        elif meaning == "points" and _points(cell):
            games[row, column] = [("", winner) for winner in _points(cell)]
        else:
            games[row, column] = [(text, None) for text in cell.split(_FURTHER)]
    return games, faults


def _is_mirrored(judge: Judge, games: Games) -> bool:
    """Whether each match stands in both its players' rows, rather than home and away."""
    both = [(games[row, column], games[column, row]) for row, column in games if (column, row) in games]
    return sum(_agree(judge, one, other) for one, other in both) >= 0.6 * len(both)


def _agree(judge: Judge, one: list[tuple[str, int | None]], other: list[tuple[str, int | None]]) -> bool:
    def ends(verdict: Result) -> list[tuple[int | None, float | None]]:
        return [(finish.place, finish.score) for finish in verdict.finishes]

    try:
        return [ends(judge.verdict(*game)) for game in one] == [
            ends(judge.verdict(*game))[::-1] for game in other
        ]
    except InputError:
        return False


CROSSTABLE = Layout(
    "crosstable", "A crosstable", ("player",), _recognise, _read, distinct=True, proves_itself=True
)
