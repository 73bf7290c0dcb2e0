"""A row for each game of many, with everyone in one cell: `Ann 10, Bob 8, Cy 7`, or names alone."""

import re
from collections.abc import Iterator

from skilldesk.domain.errors import InputError
from skilldesk.domain.matches import Lineups, NewMatch
from skilldesk.domain.names import fold
from skilldesk.domain.results import Finish, Result
from skilldesk.importing.layouts.entrants import lowest_wins, ranking_sport
from skilldesk.importing.layouts.layout import Layout
from skilldesk.importing.recognition import Columns
from skilldesk.importing.rows import Rows
from skilldesk.importing.sides import checked_player
from skilldesk.sports.scores import Scores, places_by

_ASIDE = re.compile(r"(?<=\d) ?(?:\*|\([^\W\d]{1,4}\))")
_BETWEEN = re.compile(r"[,;>|/&+\n]")
_ENTRY = re.compile(r"([^\W\d].{0,60}?)(?: ?[:=] ?| \(?)([-+]?\d{1,9}(?:\.\d{1,6})?)\)?")


def _entries(cell: str) -> list[tuple[str, float]]:
    found = [_ENTRY.fullmatch(part.strip()) for part in re.split("[,;]", _ASIDE.sub("", cell))]
    return [(one[1], float(one[2])) for one in found if one] if all(found) and len(found) > 1 else []


def names_in(cell: str) -> list[str]:
    return [name for part in _BETWEEN.split(cell) if (name := part.strip(" '\"[]"))]


def _recognise(columns: Columns) -> bool:
    if len(columns["player"]) == 1 and (columns.layout_chosen or not columns.is_settled):
        return True
    for at in columns.free(lambda one: not one.side)[:60]:
        cells = columns.cells(at)[:40]
        if columns.profile.is_filled(at) and sum(bool(_entries(one)) for one in cells) > 0.8 * len(cells):
            columns.give("player", [at])
    return len(columns["player"]) == 1 and any(map(_entries, columns.cells(columns["player"][0])))


def _read(rows: Rows) -> Iterator[NewMatch]:
    cells = rows.cells("player")
    if not any(map(_entries, cells[:200])):
        yield from _of_names(rows, cells)
        return
    numbers = [[score for _, score in _entries(cell)] for cell in cells[:200]]
    # People list the winner first, so an order that all rows keep shows which end is best.
    orders = [low for low in (False, True) if all(row == sorted(row, reverse=not low) for row in numbers)]
    scores = Scores(low_wins=lowest_wins(rows, orders[0] if len(orders) == 1 else None))
    sport = ranking_sport(rows).name

    def contest(cell: str) -> tuple[Lineups, Result]:
        if not (entries := _entries(cell)):
            raise InputError(f"“{cell[:40]}” is not a list of names, each with a score.", field="player")
        sides = tuple((checked_player(name, "player"),) for name, _ in entries)
        return sides, Result(sport, scores.placed([Finish(None, score) for _, score in entries]))

    contests = rows.each(contest, cells)
    for index in rows.sound(True for _ in cells):
        yield rows.match(index, *contests[index])


def _of_names(rows: Rows, cells: list[str]) -> Iterator[NewMatch]:
    """In finishing order, unless another column names the winners."""
    sport = ranking_sport(rows).name

    def contest(cell: str, told: str) -> tuple[Lineups, Result]:
        names = names_in(cell)
        if len(names) < 2:
            raise InputError("A match needs two sides, each with a player.", field="player")
        places = places_by(
            winners_first(names, names_in(told)) if "winner" in rows.columns else range(len(names))
        )
        sides = tuple((checked_player(name, "player"),) for name in names)
        return sides, Result(sport, tuple(map(Finish, places)))

    contests = rows.each(contest, cells, rows.cells("winner", ", "))
    for index in rows.sound(True for _ in cells):
        yield rows.match(index, *contests[index])


def winners_first(names: list[str], winners: list[str]) -> list[int]:
    """All but the winners share the second place."""
    for winner in winners or [""]:
        if not winner or fold(winner) not in map(fold, names):
            raise InputError(f"The winner, “{winner}”, is not among the players.", field="winner")
    return [1 if fold(name) in map(fold, winners) else 2 for name in names]


LISTS = Layout("lists", "Names listed in a cell", ("player", "winner"), _recognise, _read)
