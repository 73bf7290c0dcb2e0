"""A row for each contest among many: a column for each place, a name and a score for each seat, or a score
under each player's name."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import count
from statistics import median

from skilldesk.domain.errors import InputError
from skilldesk.domain.matches import NewMatch
from skilldesk.domain.names import fold
from skilldesk.domain.results import Finish, Result
from skilldesk.formats.sheet import Row
from skilldesk.importing.cells import YES, Kind, is_blank, ordinal_in, share
from skilldesk.importing.choices import Doubt, either
from skilldesk.importing.headers import Heading, heading, words_of
from skilldesk.importing.layouts.entrants import HIGH_OR_LOW, lowest_wins, ranking_sport, win_flags
from skilldesk.importing.layouts.layout import Layout
from skilldesk.importing.layouts.lists import contest_of, names_in, winners_first
from skilldesk.importing.layouts.named_winners import (
    check_winners,
    games_played,
    with_tie_broken,
    won_from_the_other_end,
)
from skilldesk.importing.layouts.pair_columns import are_seats
from skilldesk.importing.layouts.score_signs import may_be_low_wins, runs_downwards
from skilldesk.importing.layouts.showings import PLACE_WORDS, are_times, showing
from skilldesk.importing.profile import Holds
from skilldesk.importing.recognition import Columns
from skilldesk.importing.rows import Rows
from skilldesk.importing.sides import Sides
from skilldesk.importing.table import TOTAL
from skilldesk.sports.scores import places_by, read_score

_WON = re.compile(r"(?<=\d) ?(?:\*|\(w\w{0,5}\)|[👑🏆])$", re.IGNORECASE)
"""A mark on the winner's score, which breaks a tie."""


def _in_sequence(columns: Columns, found: list[int]) -> list[int]:
    found = sorted(found, key=lambda at: columns.headings[at].numbers)
    numbers = [columns.headings[at].numbers for at in found]
    return found if len(found) > 2 and numbers == [(at + 1,) for at in range(len(found))] else []


def _is_winner(one: Heading) -> bool:
    return one.senses == {"winner"}


def _scores_after(columns: Columns, named: list[int]) -> list[int]:
    """A bare `Score` follows each name, in a table that names its winners."""
    bare = columns.free(lambda one: one.score_rank is not None and not one.numbers and not one.side)
    after = [at + 1 for at in named]
    numbers = columns.profile.holding(set(after).intersection(columns.free()), Holds.NUMBERS)
    scored = set(after) <= {*bare, *numbers} and len(set(after).intersection(bare)) * 2 > len(after)
    return after if scored and columns.free(_is_winner) else []


def _recognise(columns: Columns) -> bool:
    columns.give("match", columns.about("match")[:1])
    if columns.fields.get("player") == []:
        return len(columns["score"]) > 1 and bool(columns.table.header_row or columns.table.sheet.header)
    numbered = columns.free(lambda one: bool(one.numbers) and not one.unknown and not one.side)
    named = _in_sequence(
        columns,
        [
            at
            for at in numbered
            if columns.headings[at].topics <= {"place", "ordinal"} and not columns.holding([at], Kind.NUMBER)
        ],
    )
    scored = _in_sequence(columns, [at for at in numbered if columns.headings[at].score_rank is not None])
    if named and (
        len(scored) == len(named) or all(columns.headings[at].says("place", "ordinal") for at in named)
    ):
        columns.give("player", named)
        columns.give("score", scored if len(scored) == len(named) else [])
        flags = _in_sequence(columns, win_flags(columns))
        columns.give("winner", flags if len(flags) == len(named) else [])
    elif named and (after := _scores_after(columns, named)):
        columns.give("player", named)
        columns.give("score", after)
        columns.give(
            "winner", [at for at in columns.free(_is_winner) if columns.profile.repeats(at, named)][:1]
        )
    elif named and (
        won := [
            at
            for at in columns.free(_is_winner)
            if columns.profile.repeats(at, named) or are_seats(columns, at)
        ]
    ):
        columns.give("player", named)
        columns.give("winner", won[:1])
    elif (
        "player" not in columns
        and not columns.is_reworded
        and columns.table.header_row
        and (columns.layout_chosen or "match" in columns or "date" in columns)
    ):
        columns.give("winner", columns.free(_is_winner)[:1])
        headed = [
            at for at in columns.free(lambda one: not one.says("id", "points")) if columns.table.header[at]
        ]
        headed = [at for at in headed if not TOTAL.fullmatch(columns.table.header[at])]
        measured = [
            at
            for at in headed
            if share(map(_figures, filter(_played, columns.cells(at))), Kind.NUMBER) >= 0.5
        ]
        numbers = [at for at in measured if not columns.headings[at].topics]
        columns.give(
            "score",
            numbers if len(numbers) == len(measured) > len(headed) / 2 or columns.layout_chosen else [],
        )
        return len(columns["score"]) > 1
    return len(columns["player"]) > 1 and len(columns["score"]) in (0, len(columns["player"]))


def _played(cell: str) -> bool:
    """Under a player's name, a cross marks a game that they missed."""
    return not is_blank(cell) and cell not in ("x", "X", "/")


def _figures(cell: str) -> str:
    cell = _WON.sub("", cell)
    return str(ordinal_in(cell) or PLACE_WORDS.get(cell.lower()) or cell)


def _noughts_are_absences(rows: Rows) -> bool:
    """In a game of penalty points one player goes out with none. Several, far below the rest, were away."""
    games = [[read_score(row[at]) for at in rows.columns["score"]] for row in rows.table.rows[:200]]
    others = [abs(score) for game in games for score in game if score]
    gapless = all(None not in game for game in games)
    far_below = min(others, default=0) > 10 or sum(game.count(0) for game in games) > len(others)
    return (
        gapless
        and far_below
        and median(others or [0]) > 10
        and sum(game.count(0) > 1 for game in games) * 4 > len(games)
    )


def _sign(rows: Rows) -> int:
    """1 if the lowest wins."""
    if rows.choices.values in ("high-wins", "low-wins"):
        return 1 if rows.choices.values == "low-wins" else -1
    columns = rows.columns
    scores = [read_score(cell) for at in columns["score"] for cell in columns.cells(at)]
    headed = all(columns.headings[at].senses for at in columns["score"])
    games = [[read_score(row[at]) for at in columns["score"]] for row in rows.table.rows[:200]]
    if all(
        ordinal_in(cell) or cell.lower() in PLACE_WORDS
        for at in columns["score"]
        for cell in columns.cells(at)
    ):
        return 1
    if all(are_times(columns, at) for at in columns["score"]) and not columns.holding(
        columns["score"], Kind.NUMBER
    ):
        return 1
    if "player" in columns and all(columns.headings[at].says("place") for at in columns["score"]):
        return 1
    if "player" in columns:
        counted = all(columns.headings[at].says("points", "goals") for at in columns["score"])
        high = "winner" in columns or (not may_be_low_wins(scores) and (counted or runs_downwards(games)))
        return 1 if lowest_wins(rows, False if headed and high else None) else -1
    raise either(
        Doubt.NUMBERS,
        "If each column is a player's, does the highest or the lowest number win?",
        "values",
        HIGH_OR_LOW,
    )


def _names_in_headings(titles: list[str]) -> list[str]:
    """`Ann` and `Bob` from `Ann score` and `Bob score`. A surname that all share stays."""
    words = [words_of(re.sub(r"['’]s\b", "", title)) for title in titles]
    shared = {
        word for word in next(iter(words), ()) if heading(word).topics and all(word in one for one in words)
    }
    if shared and len({one[0] for one in words}) == 1:
        shared.add(words[0][0])
    names = [" ".join(word for word in one if word not in shared) for one in words]
    return names if shared and all(names) else titles


def _read(rows: Rows) -> Iterator[NewMatch]:
    table, players, scores = rows.table, rows.columns["player"], rows.columns["score"]
    sport = ranking_sport(rows).name
    headed = _names_in_headings([table.header[at] for at in scores])
    texts = [cell for at in players for cell in table.column(at)] or headed
    splitter, decimal, sign = Sides(rows, texts, texts), rows.decimal(scores), _sign(rows) if scores else 1
    winners = rows.columns["winner"]
    flagged = len(winners) == len(players) > 0
    shown = cache(lambda text: showing(_figures(text), decimal, "score"))

    away = {"0"} if not players and sign < 0 and _noughts_are_absences(rows) else set()
    if away:
        rows.notes.append("A score of 0 is taken to mean that the player was not in that game.")

    def entrants(row: Row) -> tuple[list[str], list[str], list[bool]]:
        """The names, the scores as written, and who is said to have won."""
        row = tuple("" if cell in away else cell for cell in row) if away else row
        names = [row[at] for at in players] or [
            name * _played(row[at]) for name, at in zip(headed, scores, strict=True)
        ]
        marked = [name for name, at in zip(names, winners, strict=False) if fold(row[at]) in YES]
        told = marked if flagged or not winners else [row[winners[0]], *names_in(row[winners[0]])]
        won = [bool(name) and fold(name) in map(fold, told) for name in names]
        numbers = [row[at] for at in scores]
        if not winners and scores:
            won = [bool(_WON.search(text)) for text in numbers]
        return names, [_WON.sub("", text) for text in numbers], won

    titles = games_played(rows)
    games = (entrants(row)[1:] for row in (table.rows if scores and winners and titles[0] else ()))
    turned = won_from_the_other_end(
        ((title, list(map(read_score, one)), won) for title, (one, won) in zip(titles, games, strict=False)),
        sign,
    )

    def contest(row: Row, title: str) -> tuple[tuple[tuple[str, ...], ...], Result]:
        names, numbers, won = entrants(row)
        scored = any(map(_played, numbers)) or (bool(scores) and not any(won))
        if not scored:
            ranks: Sequence[int] = range(1, len(names) + 1)
            if flagged and scores:
                ranks = [1 if said else 2 for said in won]
            elif len(winners) == 1 and any(names):
                told = dict(zip(map(str, count(1)), names, strict=False)).get(
                    row[winners[0]], row[winners[0]]
                )
                ranks = winners_first(names, [told] if fold(told) in map(fold, names) else names_in(told))
            numbers = [str(rank) * bool(name) for rank, name in zip(ranks, names, strict=True)]
        seats = [at for at, name in enumerate(names) if name or _played(numbers[at])]
        if len(seats) == 1:
            raise InputError("A match needs two sides, each with a player.")
        names, ends = [names[at] for at in seats], [shown(numbers[at]) for at in seats]
        way = 1 if not scored else -sign if title in turned else sign
        places = places_by([None if one.number is None else way * one.number for one in ends])
        if scored and any(won):
            places = with_tie_broken(places, [won[at] for at in seats])
        kept = scored and not any(text.lower() in PLACE_WORDS for text in numbers)
        finishes = tuple(
            Finish(place, one.number if kept else None, mark=one.mark)
            for place, one in zip(places, ends, strict=True)
        )
        leaders = [name for place, name in zip(places, names, strict=True) if place == 1]
        if flagged:
            check_winners(names, places, [row[winners[at]] for at in seats])
        for at in winners if scored and not flagged else ():
            if len(leaders) == 1 and not is_blank(row[at]) and fold(row[at]) != fold(leaders[0]):
                raise InputError(
                    f"The winner is given as “{row[at]}”, but {leaders[0]} has the best score.",
                    field="winner",
                )
        sides = tuple(splitter.one(name, "player") or splitter.one("", "player") for name in names)
        return contest_of(rows, sides, Result(sport, finishes))

    contests, labels = rows.each(contest, table.rows, titles, cached=False), rows.labels("match")
    empty = [isinstance(one, tuple) and not one[0] for one in contests]
    rows.skipped += [line for line, blank in zip(table.lines, empty, strict=True) if blank]
    for index in rows.sound(not blank for blank in empty):
        match = rows.match(index, *contests[index])
        match.round = " ".join(filter(None, (match.round, labels[index])))
        yield match


ORDERS = Layout(
    "orders", "A row for each race or game of many", ("player", "score", "match", "winner"), _recognise, _read
)
