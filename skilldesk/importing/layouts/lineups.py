"""A column for each player: +1 and -1 for the two sides, or 1, 0 and blank."""

from collections.abc import Iterator
from itertools import permutations

from skilldesk.domain.errors import InputError
from skilldesk.domain.matches import Lineups, NewMatch
from skilldesk.domain.results import Result
from skilldesk.importing.cells import Kind, is_blank, kind_of, number_in
from skilldesk.importing.layouts.layout import Layout
from skilldesk.importing.layouts.pairs import as_walkover, by_margin, names_no_winner
from skilldesk.importing.recognition import Columns
from skilldesk.importing.rows import Rows
from skilldesk.importing.sides import checked_player
from skilldesk.importing.verdicts import judge_for, sample_of

_LETTERS = {"w": 1, "l": -1, "+": 1, "x": 1, "✓": 1, "✔": 1}


def _mark(text: str) -> float | None:
    """1, 0 or -1; None for a blank."""
    mark = _LETTERS.get(text.lower()) or number_in(text)
    if mark not in (None, 1, 0, -1):
        raise InputError(f"“{text}” is not 1, 0, -1 or blank.", field="player")
    return mark


def _holds_marks(cells: list[str]) -> bool:
    marks = 0
    for cell in cells:
        try:
            _mark(cell)
        except InputError:
            continue
        marks += 1
    return marks >= min(0.9 * len(cells), max(len(cells) - 1, min(len(cells), 3)))


def ticked_rivals(columns: Columns) -> list[list[int]]:
    """Two who always play each other have a column each, and a mark in one of them in nearly every row."""
    headed = columns.free(lambda one: one.unknown and not one.senses)[:20]
    marked = [at for at in headed if len(columns.profile.names(at)) == 1 and _holds_marks(columns.cells(at))]
    rows = list(zip(*(columns.table.samples[at] for at in marked), strict=True))
    alone = sum(sum(map(is_blank, row)) == 1 for row in rows) > 0.9 * len(rows)
    return [marked] if len(marked) == 2 and alone and not columns.profile.pools else []


def _recognise(columns: Columns) -> bool:
    told = [at for topic in ("result", "score", "margin") for at in columns.about(topic)]
    columns.give("result", told[:1])
    # A player's name may happen to be a word, as Di and Tore are.
    personal = columns.free(lambda one: one.unknown or (one.topics <= {"goals"} and one.senses != {"id"}))
    headed = [at for at in personal if columns.table.header[at]]
    players = [at for at in headed if columns.cells(at) and _holds_marks(columns.cells(at))]
    columns.give("player", players if len(players) > max(2, len(headed) / 2) else [])
    columns.give("result", columns.holding(columns.free(), Kind.SCORE)[:1])
    return len(columns["player"]) > 1 and bool(columns.table.header_row)


def _read(rows: Rows) -> Iterator[NewMatch]:
    players = rows.columns["player"]
    names = [checked_player(rows.table.header[at], "player") for at in players]
    marks = [rows.each(_mark, rows.table.column(at)) for at in players]
    if len(marks) == 2 and not any({0, -1}.intersection(column) for column in marks):
        marks = [
            [mark or (0 if other else None) for mark, other in zip(*both, strict=True)]
            for both in permutations(marks)
        ]
    losing = -1 if sum(-1 in column for column in marks) > len(marks) / 10 else 0

    def lineups(*row: float | None) -> Lineups:
        sides = tuple(
            tuple(name for name, mark in zip(names, row, strict=True) if mark == side) for side in (1, losing)
        )
        if losing == 0 and -1 in row:
            raise InputError("The row has a -1, but the others mark the losers with 0.")
        if not all(sides) and any(sides):
            raise InputError(f"A match needs players marked 1 and players marked {losing}.")
        return sides if any(sides) else ()

    results = ["" if is_blank(text) else text for text in rows.cells("result")]
    judge = judge_for(rows, [text for text in results if kind_of(text) is not Kind.NUMBER])
    winners = [judge.winner(text) for text in sample_of(results)]
    # Where the first side often loses, the marks tell only the sides apart.
    winner = None if winners.count(2) > max(1, len(winners) / 10) else 1

    def verdict(text: str) -> Result:
        if kind_of(text) is Kind.NUMBER:
            return judge.of(by_margin(text, number_in(text, rows.decimal(rows.columns["result"])) or 0, None))
        level = text and names_no_winner(judge, text)
        return judge.verdict(as_walkover(judge, text), None if level else winner, named="the side marked 1")

    return rows.matches(rows.each(lineups, *marks, cached=False), rows.each(verdict, results))


LINEUPS = Layout("lineups", "A column for each player", ("player", "result"), _recognise, _read)
