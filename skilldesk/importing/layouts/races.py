"""The table of a series: a row for each player and a column for each race, holding places or scores."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import pairwise, starmap
from operator import ne
from statistics import StatisticsError, correlation
from string import ascii_uppercase

from skilldesk.domain.errors import InputError
from skilldesk.domain.matches import NewMatch
from skilldesk.domain.messages import Message, Option, aside
from skilldesk.domain.names import fold
from skilldesk.domain.results import Finish, Result, Rules
from skilldesk.importing.cells import Kind, is_blank, kind_of, ordinal_in, share
from skilldesk.importing.choices import Doubt, either
from skilldesk.importing.dating import date_in
from skilldesk.importing.layouts.entrants import (
    HIGH_OR_LOW,
    entrants_named,
    lowest_wins,
    ranking_sport,
    recognise_player,
)
from skilldesk.importing.layouts.layout import Layout
from skilldesk.importing.layouts.showings import Showing, are_times, showing
from skilldesk.importing.profile import Holds
from skilldesk.importing.recognition import Columns
from skilldesk.importing.rows import Rows
from skilldesk.sports.scores import places_by, read_score

_RACE = re.compile(r"(?:race|heat|game|match|week|event|rennen|wettfahrt|course) ?\d+", re.IGNORECASE)
_ROUND = re.compile(r"(?:r|rd|round) ?\d+", re.IGNORECASE)
_NO_PLACE = re.compile(r"0|[-+]\d")
_PENALISED = re.compile(r"[\d.,]+[ /]*([A-Za-z]+)|([A-Za-z]+)[ /]*[\d.,]+")
"""Sailing gives the points with the mark: `12 DNF`."""
_ABSENT = ("DNC", "OOD")
_ADJUSTED = ("RDG", "SCP", "ZFP", "DPI")
"""Redress and penalties, after which a boat still has a place."""
_CREW = re.compile(r"crew(?: ?name)?", re.IGNORECASE)


def _recognise(columns: Columns) -> bool:
    recognise_player(columns)
    players, header = columns["player"], columns.table.header
    # Two numbered players are opponents.
    if len(players) not in (1, 2) or sum(bool(columns.headings[at].numbers) for at in players) > 1:
        return False
    numbers = [at for at in columns.free() if share(map(_points, columns.cells(at)), Kind.NUMBER) >= 0.3]
    races = [at for at in numbers if heads_a_race(header[at])]
    # Rounds may hold strokes, which only count together.
    rounds = [
        at
        for at in numbers
        if _ROUND.fullmatch(header[at]) and (columns.layout_chosen or _placed(columns, at))
    ]
    found = columns["score"] or races or rounds or _named_races(columns, numbers)
    if columns.layout_chosen or not _are_game_points(columns, found):
        columns.give("score", found)
    if "player" not in columns.chosen and fold(header[players[0]]).startswith("helm"):
        columns.fields["player"] = players + [at for at in columns.free() if _CREW.fullmatch(header[at])]
    if len(columns["score"]) > 1:
        columns.give("match", _fleets(columns)[:1])
    return len(columns["score"]) > 1


def heads_a_race(title: str) -> bool:
    return bool(_RACE.fullmatch(title)) or kind_of(title) is Kind.DATE


def holds_race_points(columns: Columns, at: int) -> bool:
    """Places, perhaps discarded or with a mark."""
    points = [read_score(_points(cell)) for cell in columns.cells(at)]
    return 1 in points and all(one and 1 <= one <= 1.5 * len(columns.table.rows) + 1 for one in points)


def _fleets(columns: Columns) -> list[int]:
    """Columns whose word changes just where the overall ranks start again."""
    for at in columns.about("place")[:1]:
        firsts = [ordinal_in(cell) == 1 or cell == "1" for cell in columns.table.column(at)]
        starts = [first and not above for above, first in pairwise(firsts)]
        return [
            one
            for one in columns.profile.holding(columns.free()[:30] if any(starts) else (), Holds.TEXT)
            if list(starmap(ne, pairwise(columns.table.column(one)))) == starts
        ]
    return []


def _placed(columns: Columns, at: int) -> bool:
    cells = {_bare(cell) for cell in set(columns.table.column(at))}
    return not cells.isdisjoint(("1", "1.0", "1,0")) and not any(map(_NO_PLACE.match, cells))


def holds_places(columns: Columns, at: int) -> bool:
    """Whole numbers from 1, with none far beyond the number of rows."""
    numbers = [cell for cell in map(_bare, columns.cells(at)) if cell[:1].isdecimal()]
    whole = [int(found[1]) for cell in numbers if (found := re.fullmatch(r"(\d{1,6})(?:\.0?|=)?", cell))]
    sound = len(whole) == len(numbers) > 1 and min(whole) == 1 < max(whole)
    sound = sound and not any(re.match(r"[-+]\d", cell) for cell in columns.cells(at))
    return sound and max(whole) <= 1.5 * len(columns.table.rows) + 1


def _are_game_points(columns: Columns, found: list[int]) -> bool:
    """Such as 1, ½ and 0, which were won against someone whom the table does not name."""
    cells = {cell for at in found for cell in columns.cells(at)}
    return "0" in cells and cells <= {"0", "½", "0.5", "0,5", "1", "2", "3"}


def _named_races(columns: Columns, numbers: list[int]) -> list[int]:
    """Places under words of no known meaning may be those of races, or of stages or judges."""
    unknown = [at for at in numbers if columns.headings[at].unknown and not columns.headings[at].senses]
    if columns.is_settled:
        return unknown * columns.layout_chosen
    names = list(zip(*(columns.table.samples[at] for at in columns["player"]), strict=True))
    placed = [at for at in unknown if _placed(columns, at)]
    # Beside times, or each beside its class, they are the ranks of one race.
    apart = any(are_times(columns, at) for at in columns.free()[:60]) or are_scattered(placed)
    totalled = columns.about("place") or columns.about("points", "score")
    if len(set(names)) == len(names) and len(placed) > 2 and not apart and totalled:
        labels = {"races": "Each is a race", "entrants": "Only the overall order counts"}
        raise either(
            Doubt.LAYOUT, f"Is each of {columns.titles(placed)} a race of its own?", "layout", labels
        )
    return []


def are_scattered(found: Sequence[int]) -> bool:
    return sum(one + 1 == other for one, other in pairwise(found)) * 2 < len(found) - 1


def _bare(text: str) -> str:
    """A discarded result stands in brackets."""
    return text.strip("()[] ")


def _points(text: str) -> str:
    return _bare(text).strip(ascii_uppercase + " /") or text


def _shown(text: str, decimal: str) -> Showing | None:
    """None for someone who stayed away or was on duty, whatever points that earned."""
    marked = _PENALISED.fullmatch(_bare(text))
    code = marked[1] or marked[2] if marked else _bare(text)
    if is_blank(text) or code.upper() in _ABSENT:
        return None
    if marked and code in _ADJUSTED:
        return showing(_points(text), decimal, "score")
    return (
        Showing(None, code)
        if marked and code.isupper() and len(code) == 3
        else showing(code, decimal, "score")
    )


def _is_finishing_order(race: list[Showing | InputError | None]) -> bool:
    numbers = sorted(one.number for one in race if isinstance(one, Showing) and one.number is not None)
    return numbers == places_by(numbers)


def _sign(rows: Rows, races: list[list[Showing | InputError | None]]) -> int:
    """1 if the lowest wins, which the overall ranks may show."""
    if rows.choices.values in ("high-wins", "low-wins") or ranking_sport(rows).scores(Rules()):
        return 1 if lowest_wins(rows, None) else -1
    if all(are_times(rows.columns, at) for at in rows.columns["score"]):
        return 1
    for at in rows.columns.about("place")[:1]:
        pairs = [
            (int(rank[0]), one.number)
            for race in races
            for text, one in zip(rows.table.column(at), race, strict=True)
            if isinstance(one, Showing) and one.number is not None and (rank := re.match(r"\d{1,6}", text))
        ]
        with suppress(StatisticsError):
            agreement = correlation([rank for rank, _ in pairs], [number for _, number in pairs])
            if abs(agreement) > 0.5:
                return 1 if agreement > 0 else -1
    if all(map(_is_finishing_order, races)) and any(
        isinstance(one, Showing) and one.mark for race in races for one in race
    ):
        return 1
    raise either(
        Doubt.NUMBERS, "Does the highest or the lowest number win each race or game?", "values", HIGH_OR_LOW
    )


def _days(rows: Rows) -> dict[int, str | None]:
    """The dates that head the races."""
    header = rows.table.header
    dated = [at for at in rows.columns["score"] if kind_of(header[at]) is Kind.DATE]
    order = rows.order_of([header[at] for at in dated]) if dated else None
    return {at: date_in(header[at], order) for at in dated}


def _read(rows: Rows) -> Iterator[NewMatch]:
    table, columns = rows.table, rows.columns["score"]
    names, decimal = entrants_named(rows)[1], rows.decimal(columns)
    timed = all(are_times(rows.columns, at) for at in columns)
    sport = ranking_sport(rows, "timed-race" if timed else "ranking").name

    def attempt(text: str) -> Showing | InputError | None:
        try:
            return _shown(text, decimal)
        except InputError as error:
            return error

    races = [list(map(attempt, table.column(at))) for at in columns]
    sign = _sign(rows, races)
    rows.notes.append(
        Message(
            "Each column is one match",
            aside(Option("layout", "entrants"), " for the overall order alone"),
            ".",
        )
    )
    fleets: defaultdict[object, list[int]] = defaultdict(list)
    labels, days = rows.labels("match"), _days(rows)
    for index, key in enumerate(zip(labels, *rows.context[:4], strict=True)):
        fleets[key].append(index)
    for fleet in fleets.values():
        for at, race in zip(columns, races, strict=True):
            starters = [index for index in fleet if race[index] is not None]
            if not starters or rows.holds_any(starters):
                continue
            shown = [one for index in starters if isinstance(one := race[index], Showing)]
            faults = [(index, one) for index in starters if isinstance(one := race[index], InputError)]
            if faults or len(starters) == 1:
                rows.hold(*(faults or [(starters[0], InputError("A match needs two sides."))])[0], at)
                continue
            places = places_by([None if one.number is None else sign * one.number for one in shown])
            finishes = tuple(
                Finish(place, one.number if sign < 0 or timed else None, mark=one.mark)
                for place, one in zip(places, shown, strict=True)
            )
            match = rows.match(
                starters[0], tuple(names[index] for index in starters), Result(sport, finishes)
            )
            rows.fleets[starters[0]] = fleet
            match.round = " ".join(filter(None, (match.round, labels[fleet[0]], rows.columns.written[at])))
            match.date = days.get(at, match.date)
            yield match


RACES = Layout(
    "races", "A column for each race", ("player", "score", "match"), _recognise, _read, distinct=True
)
