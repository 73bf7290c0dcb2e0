"""A row for each match of two sides."""

import re
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import cache, partial

from skilldesk.domain.errors import InputError
from skilldesk.domain.matches import Lineups, NewMatch
from skilldesk.domain.names import fold
from skilldesk.domain.results import Outcome, Result, Rules, Status
from skilldesk.importing.cells import NO, YES, Kind, is_blank, kind_of, number_in
from skilldesk.importing.choices import Doubt, either
from skilldesk.importing.layouts.layout import Layout
from skilldesk.importing.layouts.mirrors import once_each
from skilldesk.importing.layouts.outcome_columns import recognise_outcome
from skilldesk.importing.layouts.pair_columns import (
    VERSUS,
    recognise_sides,
    side_fields,
)
from skilldesk.importing.layouts.pair_results import judged_results
from skilldesk.importing.layouts.pair_statuses import (
    in_plain_words,
    is_to_come,
    statuses_of,
    with_draws,
    with_no_winner,
    with_placeholders,
    with_status,
    with_unscored,
)
from skilldesk.importing.layouts.pair_winners import (
    Told,
    check_told,
    first_always_wins,
    score_views,
    winners_told,
)
from skilldesk.importing.profile import Holds
from skilldesk.importing.recognition import COLOURS, Columns, ground_in
from skilldesk.importing.rows import Rows
from skilldesk.importing.sides import Sides, is_undecided
from skilldesk.importing.verdicts import Judge
from skilldesk.sports import DRAW, SPORTS, read_bye
from skilldesk.sports.catalogue import find_sport
from skilldesk.sports.notation import places_of

_WINNER_FIRST = "The winner is named first"
"""Results are read once for all rows, so a row's own winner is put in the message afterwards."""
_CHESS_SCORE = re.compile(r"[01] ?[-–:] ?[01]")
_NO_PARTNER = re.compile(
    r" / (?:0|x|no ?one|nobody|empty|blank|solo|niemand|nadie|ingen)(?= / |$)", re.IGNORECASE
)
_GROUND_MARK = re.compile(r"^(?:@ ?|at |vs?\.? )| \([HANhan]\)$")
_GROUND_MARKS = {"h": 1, "v": 1, "vs": 1, "a": 2, "at": 2, "@": 2}
_BEYOND_CHANCE = 4
_ORDERS = {"own-first": "That of the side whose log it is", "hosts-first": "That of the hosts"}
_OUTCOME_FIELDS = ("winner", "result", "score1", "margin")


def _recognise(columns: Columns) -> bool:
    if not recognise_sides(columns):
        return False
    recognise_outcome(columns)
    if ("score1" in columns) != ("score2" in columns) or len(columns["score1"]) != len(columns["score2"]):
        raise InputError("Both sides need as many score columns: map score1 and score2.", field="columns")
    if any(name in columns for name in _OUTCOME_FIELDS):
        return True
    # A list of fixtures, provided that nothing in it may be a result.
    sure = "side1" in columns.chosen or all(columns.headings[at].senses for at in columns["side1"])
    doubtful = [
        at
        for at in columns.free(
            lambda one: not one.says("id", "low", "ground", "match", "clock") or one.numbers
        )
        if columns.cells(at)
    ]
    doubtful += columns.profile.holding(columns.free(), Holds.SCORES, Holds.OUTCOMES)
    awaited = [at for at in columns.free(lambda one: one.score_rank is not None) if not columns.cells(at)]
    unplayed = len(awaited) > 1 and not columns.profile.holding(columns.free(), Holds.SCORES, Holds.OUTCOMES)
    return "result" in columns.fields or (sure and (unplayed or not doubtful))


def _read(rows: Rows) -> Iterable[NewMatch]:
    texts = _side_texts(rows)
    marked = _take_ground_marks(rows, texts[1])
    judge, results = judged_results(rows)
    fields, splitter = side_fields(rows.columns), Sides(rows, *texts)

    def lineups(first: str, second: str, has_result: bool) -> Lineups:
        if not has_result and (is_undecided(first) or is_undecided(second)):
            return ()
        return splitter.both(first, second, fields)

    sides = rows.each(lineups, *texts, _tell_results(rows, judge, results), cached=False)
    if len(sides) > 5 and not (texts[0][-1] or texts[1][-1]):
        sides[-1] = ()  # Totals, under no label.
    _hold_short_rows(rows, sides)
    told = winners_told(rows, judge, *texts)
    statuses = with_draws(rows, statuses_of(rows, judge, results), results)
    for settled in (with_unscored, with_no_winner, with_placeholders):
        statuses = settled(rows, statuses, results, sides)
    extras = statuses, rows.cells("sport"), rows.cells("rated")
    homes = _homes(rows, judge)
    for index, home in marked.items():
        homes[index] = home
    if "neutral" not in rows.columns and not marked:
        homes = _grounds_by_scores(rows, judge, results, told) or homes
    by_ground = _hosts_first(rows, judge, results[:400], told, homes)
    views = score_views(rows, judge, results, told)
    read = _reader(rows, judge, views, first_always_wins(judge, results), by_ground)
    verdicts = rows.each(read, results, told, homes, *extras)
    for index, lineup in enumerate(sides):
        if isinstance(lineup, tuple) and not all(lineup):
            sides[index] = (lineup[0] or lineup[1],)
            verdicts[index] = Result.of(
                judge.sport.name, read_bye(judge.sport, results[index], 1 if lineup[0] else 2)
            )
            if index in rows.faults and rows.faults[index].field in _OUTCOME_FIELDS:
                del rows.faults[index]
    for index, fault in rows.faults.items():
        if (text := str(fault)).startswith(_WINNER_FIRST):
            rows.faults[index] = InputError(
                text.replace(_WINNER_FIRST, f"The winner is given as “{texts[0][index]}”"), field="result"
            )
    return once_each(rows, rows.matches(sides, verdicts))


def _tell_results(rows: Rows, judge: Judge, results: list[str]) -> Iterable[bool]:
    """False for a fixture, which is no match until both its sides are known."""

    @cache
    def tells(text: str) -> bool:
        return bool(text.strip("0-")) and judge.status(text) is not Status.PENDING

    if "winner" not in rows.columns:
        return map(tells, results)
    told = (rows.cells("winner"), rows.cells("loser"))
    return map(any, zip(map(tells, results), *told, strict=True))


def _hold_short_rows(rows: Rows, sides: list[Lineups]) -> None:
    """In lines of names alone, a rare one that ends early does not show which side lacks a player."""
    first, second = rows.columns.sides
    if any(rows.table.header) or len(first) < 2 or len(first + second) != len(rows.table.header):
        return
    short = [index for index, row in enumerate(rows.table.rows) if not row[-1] and sides[index]]
    for index in short if len(short) * 10 < len(sides) else ():
        rows.faults.setdefault(
            index, InputError("The row has fewer names than the others, so its sides are unclear.")
        )


def _side_texts(rows: Rows) -> tuple[list[str], list[str]]:
    fields = side_fields(rows.columns)
    parts = any(rows.columns.headings[at].says("name part") for at in rows.columns[fields[0]])
    first, second = (rows.cells(name, " " if parts else " / ", once=not parts) for name in fields)
    if _has_stand_ins(rows):
        first, second = (list(map(cache(partial(_NO_PARTNER.sub, "")), side)) for side in (first, second))
    if rows.columns[fields[0]] != rows.columns[fields[1]]:
        return first, second
    halves = [found if len(found := VERSUS.split(text)) == 2 else [text, ""] for text in first]
    return [half[0] for half in halves], [half[1] for half in halves]


def _has_stand_ins(rows: Rows) -> bool:
    """Whether both sides fill the column of a partner whom they lack with a word or a nought."""
    profile = rows.columns.profile
    leading = (cell for side in rows.columns.sides for cell in set(profile.cells(side[0])))
    if any(cell in ("x", "X") for cell in leading):
        return False  # It is someone's initial.
    return all(
        any(
            _NO_PARTNER.search(f" / {cell}")
            for at in profile.holding(side[1:], Holds.TEXT)
            for cell in profile.cells(at)
        )
        for side in rows.columns.sides
    )


def _take_ground_marks(rows: Rows, opponents: list[str]) -> dict[int, int | None]:
    """`@ Town` and `Town (A)` become `Town`. Gives the home side of each such row."""
    homes: dict[int, int | None] = {}
    logged = any(rows.columns.headings[at].says("opponent") for at in rows.columns["side2"])
    # Where no other row is marked otherwise, `Town (A)` is the club's A team.
    if logged and any(found[0] != " (A)" for found in map(_GROUND_MARK.search, set(opponents)) if found):
        for index, found in enumerate(map(_GROUND_MARK.search, opponents)):
            if found:
                homes[index] = _GROUND_MARKS.get(found[0].strip(" ().").lower())
                opponents[index] = _GROUND_MARK.sub("", opponents[index])
    return homes


def _homes(rows: Rows, judge: Judge) -> list[int | None]:
    """The side, 1 or 2, that was at home in each row."""
    columns = rows.columns
    headings = [columns.headings[columns[name][0]] for name in side_fields(columns)]
    said = next((side for side, one in enumerate(headings, 1) if one.says("home")), None)
    if "neutral" not in columns:
        by_custom = "side1" in columns and judge.sport.rules(judge.rules).home_ground
        # A club's own log names it first, wherever it played.
        own = len(rows.table.rows) > 5 and columns.profile.is_constant(columns.sides[0][0])
        unnamed = not own and not any(one.side for one in headings)
        return [said or (1 if by_custom and unnamed else None)] * len(rows.table.rows)
    cells = rows.cells("neutral")
    usual = said or (1 if "side1" in columns else None)
    meanings = (
        dict.fromkeys((*YES, "neutral")) | dict.fromkeys(NO, usual) | {"h": 1, "home": 1, "a": 2, "away": 2}
    )
    if set(cells) & {"H", "A", "h", "a"}:
        meanings["n"] = None
    meanings |= {fold(word): side for word in set(cells) if (side := ground_in(word))} | COLOURS
    if "@" in cells:
        usual, meanings = 1, {"@": 2, "n": None}

    def home(text: str) -> int | None:
        if not is_blank(text) and fold(text).removesuffix(".0") not in meanings:
            raise InputError(f"“{text}” does not say whether the ground was neutral.", field="neutral")
        return meanings.get(fold(text).removesuffix(".0"), usual)

    return [side if isinstance(side, int) else None for side in rows.each(home, cells)]


def _grounds_by_scores(rows: Rows, judge: Judge, results: list[str], told: list[Told]) -> list[int | None]:
    """Two words mean home and away, in any language, if the score is turned round under just one of them."""
    columns = rows.columns
    if "result" not in columns or "side1" not in columns or "winner" not in columns:
        return []
    first = {
        index: 1 if leader == winner else 2
        for index, (text, (winner, _, _)) in enumerate(zip(results[:200], told, strict=False))
        if winner in (1, 2) and (leader := judge.winner(text)) in (1, 2)
    }
    if min(map(list(first.values()).count, (1, 2))) < _BEYOND_CHANCE:
        return []
    for at in columns.free(lambda one: not one.says("winner", "result", "wins"))[:40]:
        seen = Counter((rows.table.rows[index][at], side) for index, side in first.items())
        meanings = dict(pair for pair, _ in seen.most_common(2))
        explained = sum(seen[pair] for pair in meanings.items()) > 0.95 * len(first)
        if explained and set(meanings.values()) == {1, 2}:
            return list(map(meanings.get, rows.table.column(at)))
    return []


def _hosts_first(
    rows: Rows, judge: Judge, results: list[str], told: list[Told], homes: list[int | None]
) -> bool:
    """Whether a club's own log gives the hosts' score first, as its wins and losses show."""
    if "result" not in rows.columns or "side1" not in rows.columns or 2 not in homes[:400]:
        return False
    if rows.choices.values in _ORDERS:
        return rows.choices.values == "hosts-first"
    if _may_be_either_way(rows, results, told):
        text = f"Whose score stands first in {rows.columns.titles(rows.columns['result'])}?"
        raise either(Doubt.WINNER, text, "values", _ORDERS)
    seen = [
        (home, (leader == 1) == (winner == home))
        for text, (winner, _, _), home in zip(results, told, homes, strict=False)
        if home and winner in (1, 2) and (leader := judge.winner(text)) in (1, 2)
    ]
    return sum(home == 2 for home, _ in seen) > 1 and sum(agrees for _, agrees in seen) > 0.9 * len(seen)


def _may_be_either_way(rows: Rows, results: list[str], told: list[Told]) -> bool:
    """Whether a club's log has bare scores, and no wins and losses that show whose stands first."""
    columns = rows.columns
    own = columns.profile.is_constant(columns["side1"][0]) and len(rows.table.rows) > 1
    coloured = any(columns.profile.names(at) <= COLOURS.keys() for at in columns["neutral"])
    bare = all(text[:1].isdecimal() and text[-1:].isdecimal() for text in results if text) and any(results)
    return own and bare and not coloured and not any(winner for winner, _, _ in told)


def _reader(
    rows: Rows, usual: Judge, views: dict[int | None, int], first_wins: bool, by_ground: bool
) -> Callable[..., Result]:
    winner_first = "side1" not in rows.columns
    coloured = any(set(map(fold, rows.columns.cells(at))) <= COLOURS.keys() for at in rows.columns["neutral"])
    decimal = rows.decimal(rows.columns["margin"])

    def read(text: str, told: Told, home: int | None, status: str, sport: str, rated: str) -> Result:
        other = (find_sport(sport, rows.known.sports) or SPORTS["other"]) if sport else usual.sport
        judge = usual if other is usual.sport else Judge(other, Rules(), usual.accept)
        winner, named, also = told
        if winner == DRAW and text == "0-0" and status == Status.PENDING:
            winner = None
        if status and not text and fold(named).removesuffix(".0") in NO and is_to_come(judge, status):
            winner = None  # Nobody has won yet.
        text = in_plain_words(judge, text)
        if fold(named).removesuffix(".0") in NO and text and judge.winner(text) == DRAW:
            winner = DRAW  # The flag says only that its side did not win.
        if text == "0-0" and winner in (1, 2) and named and judge.sport.name == "other":
            text = ""  # The winner is known, but no score was kept.
        own_view = winner == 2 and also and not (text and "score1" in rows.columns)
        text, status = text or also, status or (also if text and not named else "")
        if status and not text and (winner is None or winner_first) and judge.winner(status) == DRAW:
            text = status
        elif winner is None and len(status) > 2 and judge.winner(status) == DRAW:
            winner, named = DRAW, status
        by_number = "margin" in rows.columns and kind_of(text) is Kind.NUMBER
        if by_number and named and winner in (1, 2) and not number_in(text, decimal, "margin"):
            by_number, text = False, ""  # A margin of nought does not undo a win.
        if by_number:
            verdict = judge.of(by_margin(text, number_in(text, decimal, "margin") or 0, winner), home=home)
        else:
            text = as_walkover(judge, with_status(judge, text, status) if status else text)
            if winner_first and (names_no_winner(judge, text) if text else is_to_come(judge, status)):
                winner = None
            view = 2 if own_view else views.get(winner, 1)
            if home and (by_ground or (coloured and _CHESS_SCORE.fullmatch(text))):
                view = home
            if rows.choices.values == "winner-higher" and winner in (1, 2):
                view = 3 - winner if judge.winner(text) == 2 else winner
            if winner is None and not winner_first and not first_wins:
                check_told(judge, text, in_one_cell=len(rows.columns["result"]) == 1 and not status)
            verdict = judge.verdict(
                text, winner, home, view, "named first" if winner_first else named and f"given as “{named}”"
            )
        return replace(verdict, rated=False) if fold(rated) in NO else verdict

    return read


def as_walkover(judge: Judge, text: str) -> str:
    """A bye against a named opponent is a walkover."""
    return "w/o" if judge.status(text) is Status.BYE else text


def names_no_winner(judge: Judge, text: str) -> bool:
    """Under `Winner` and `Loser`, the order of a drawn or unplayed match means nothing."""
    if judge.status(text) is Status.PENDING or judge.winner(text) in (1, 2):
        return judge.status(text) is Status.PENDING
    try:
        judge.verdict(text, 1)
    except InputError:
        return True
    return False


def by_margin(text: str, margin: float, winner: int | None) -> Outcome:
    lead = -abs(margin) if winner == 2 else margin
    if winner is not None and places_of(lead) != places_of({1: 1, 2: -1, DRAW: 0}[winner]) and lead:
        raise InputError(f"The margin “{text}” does not agree with the winner.", field="margin")
    return Outcome(places=places_of(lead), margin=lead)


_FIELDS = (
    "side1 side2 winner loser score1 score2 result extra shootout1 shootout2 overtime margin draws"
    " neutral status sport rated"
)
PAIRS = Layout("pairs", "A row for each match", tuple(_FIELDS.split()), _recognise, _read)
