"""Columns that a reading of games of many leaves unused, though they tell another result."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import permutations

from skilldesk.domain.matches import NewMatch
from skilldesk.domain.names import fold
from skilldesk.formats.sheet import Row
from skilldesk.importing.cells import ordinal_in
from skilldesk.importing.oddities import spare_scores
from skilldesk.importing.profile import Holds
from skilldesk.importing.readings import MARGIN, Penalty, Proposal, Reading
from skilldesk.importing.recognition import Columns
from skilldesk.sports.scores import read_score

_FIRST_ROWS = 400
_LAP = re.compile(r"(?:lap|vuelta|giro|volta)(?:[ _]?(?:#|no\.?|nr\.?|num|number))?", re.IGNORECASE)


def contradictions(reading: Reading, columns: Columns) -> Iterator[Penalty]:
    for at in _other_winners(reading, columns) + _other_places(reading, columns)[:1]:
        yield Penalty("contradicted", 1, f"{columns.titles([at])} tells another result.")
    for at in _laps(reading, columns):
        doubt = f"{columns.titles([at])} may number the laps of one race, yet each would count as a race."
        yield Penalty("laps", 0, doubt)


def by_contradictions(reading: Reading, columns: Columns) -> Iterator[Proposal]:
    proposal = reading.proposal
    for at in _other_winners(reading, columns):
        doubt = Penalty("winner", 0.5, f"{columns.titles([at])} tells another result.")
        given = {"player": columns["player"], "score": columns["score"], "winner": [at]}
        # Beside scores, it only holds back the rows that it contradicts.
        yield proposal.amended(Penalty("winner", -MARGIN) if "score" in columns else doubt, given)
        if "score" in columns and "values" not in proposal.answers:
            yield proposal.amended(doubt, given, "The lowest wins", values="low-wins")
    if places := _other_places(reading, columns):
        doubt = Penalty("places", 0.5, f"{columns.titles(places)} may hold the places.")
        plain = replace(proposal, answers={}, label="", asked=None)
        yield plain.amended(doubt, {"player": columns["player"], "score": places})
    if _are_standings(reading, columns):
        doubt = Penalty("standings", 1, f"{columns.titles(columns['place'])} may be the standing so far.")
        yield proposal.amended(doubt, {"place": [], "score": spare_scores(columns)})


def _with_rows(reading: Reading, columns: Columns) -> Iterator[tuple[NewMatch, Row]]:
    rows = dict(zip(columns.table.lines[:_FIRST_ROWS], columns.table.rows, strict=False))
    return ((match, rows[match.row]) for match in reading.matches if match.row in rows)


def _other_winners(reading: Reading, columns: Columns) -> list[int]:
    """A column of winners that names someone who is not placed first."""
    if reading.layout.name != "orders" or "player" not in columns or "winner" in columns:
        return []
    return [
        at
        for at in columns.free(lambda one: one.senses == {"winner"} and not one.unknown)[:1]
        if any(
            fold(row[at]) in map(fold, side) and end.place != 1
            for match, row in _with_rows(reading, columns)
            for side, end in zip(match.sides, match.result.finishes, strict=True)
        )
    ]


def _other_places(reading: Reading, columns: Columns) -> list[int]:
    """A column of places for each seat, if they put someone ahead whom the scores put behind."""
    seats = columns["player"] if reading.layout.name == "orders" and "score" in columns else []
    ranks = columns.free(lambda one: one.topics == {"place"} and bool(one.numbers) and not one.unknown)
    ranks.sort(key=lambda at: columns.headings[at].numbers)
    if not seats or len(ranks) != len(seats):
        return []
    contradicted = False
    for match, row in _with_rows(reading, columns):
        said = [_number(row[at]) for at, seat in zip(ranks, seats, strict=True) if row[seat]]
        if max(said, default=0) > len(seats):
            return []  # They are ratings or seedings.
        if len(said) == len(match.sides):
            contradicted |= _disagree(said, [end.place or len(seats) for end in match.result.finishes])
    return ranks if contradicted else []


def _are_standings(reading: Reading, columns: Columns) -> bool:
    """Whether the places always follow the players' running totals, but not the scores of each game."""
    scores = spare_scores(columns) if reading.layout.name == "entrants" and "place" in columns else []
    if not scores or len(reading.matches) < 2:
        return False
    index = {line: at for at, line in enumerate(columns.table.lines[:_FIRST_ROWS])}
    totals: defaultdict[object, float] = defaultdict(float)
    strays = False
    for match in (one for one in reading.matches if one.row in index and len(one.sides) < 60):
        rows = columns.table.rows[index[match.row] :][: len(match.sides)]
        names = [tuple(row[at] for at in columns["player"]) for row in rows]
        places = [_number(row[columns["place"][0]]) for row in rows]
        own = [-_number(row[scores[0]]) for row in rows]
        for name, score in zip(names, own, strict=True):
            totals[name] += score
        if _disagree(places, [totals[name] for name in names]):
            return False
        strays |= _disagree(places, own)
    return strays


def _laps(reading: Reading, columns: Columns) -> list[int]:
    if reading.layout.name != "entrants" or len(reading.matches) < 2:
        return []
    headed = [at for at, text in enumerate(columns.written[:60]) if _LAP.fullmatch(text)]
    return [
        at
        for at in columns.profile.holding(headed, Holds.NUMBERS)
        if {"1", "2"} <= {row[at] for _, row in _with_rows(reading, columns)}
        # The lap on which each set their best time differs within a race.
        and len({row[at] for row in columns.table.rows[: len(reading.matches[0].sides)]}) == 1
    ]


def _number(text: str) -> float:
    return read_score(text) or ordinal_in(text) or 0


def _disagree(places: list[float], figures: list[float]) -> bool:
    """Whether someone is placed ahead of another whose figure is lower."""
    known = [(place, figure) for place, figure in zip(places, figures, strict=True) if place]
    return any(one[0] < other[0] and one[1] > other[1] for one, other in permutations(known, 2))
