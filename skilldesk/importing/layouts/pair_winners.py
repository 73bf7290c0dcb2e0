"""Whom each row names as the winner, and from whose view its score is written."""

import re
from collections.abc import Sequence
from functools import cache, partial
from itertools import permutations, starmap

from skilldesk.domain.errors import InputError
from skilldesk.domain.names import fold
from skilldesk.domain.results import Status
from skilldesk.domain.words import listed
from skilldesk.identity.twins import differ_by_a_slip
from skilldesk.importing.cells import Kind, is_blank, kind_of
from skilldesk.importing.choices import Doubt, Offer, Question, either
from skilldesk.importing.glossary import OUTCOME_WORDS, VERBS
from skilldesk.importing.layouts.lists import names_in
from skilldesk.importing.layouts.outcome_columns import (
    beside_score,
    columns_of_endings,
    gives_initials,
    is_second,
    side_codes,
    winner_words,
)
from skilldesk.importing.layouts.pair_columns import (
    abbreviates,
    reversed_sides,
)
from skilldesk.importing.recognition import Columns
from skilldesk.importing.rows import MangledError, Rows
from skilldesk.importing.verdicts import Judge, sample_of
from skilldesk.sports import DRAW

_WORD = re.compile(r"\w+")
_REMARKED = re.compile(r"(.{1,80}?) ?\(([^()]{1,60})\)")
_ENDINGS = {word: side for word, side in OUTCOME_WORDS.items() if len(word) > 2} | VERBS
_VERB = re.compile(rf"({'|'.join(map(re.escape, sorted(_ENDINGS, key=len, reverse=True)))})(?!\w)")
_BEYOND_CHANCE = 8
_OUT_OF_TWO = {
    "The side that won, or 0 for a draw": "1 2 0",
    "The first side's points: 2 for a win": "2 0 1",
    "0 if the first side won, or 2 for a draw": "0 1 2",
}
_SIGNED = {
    "1 if the first side won, or 0 for a draw": "1 -1 0",
    "0 if the first side won, or -1 for a draw": "0 1 -1",
}
"""The marks for the first side's win, for the second's and for a draw."""

Told = tuple[int | None, str, str]
"""The winning side, how the file names it, and any result that the same cell gives."""


def winners_told(rows: Rows, judge: Judge, first: list[str], second: list[str]) -> list[Told]:
    if "side1" not in rows.columns:
        return [(1, "", "")] * len(first)
    _check_colours(rows, judge)
    if "winner" not in rows.columns:
        return [(None, "", "")] * len(first)
    words, folded = winner_words(rows.columns, rows.columns["winner"][0]), cache(fold)
    status, meant = cache(judge.status), rows.known.roster.meant
    words |= _zero_and_one(rows)
    initials = gives_initials(rows.columns, rows.columns["winner"][0]) and not rows.columns.outcomes
    worded = {1, 2} <= set(map(OUTCOME_WORDS.get, rows.columns.profile.names(rows.columns["winner"][0])))
    worded &= len(rows.columns.profile.names(rows.columns["winner"][0])) < 6
    by_name = rows.columns.profile.repeats(
        rows.columns["winner"][0], rows.columns["side1"] + rows.columns["side2"]
    )
    players = cache(lambda: set(map(folded, {*first, *second})))
    _check_whose(rows)

    def told(text: str, *sides: str) -> Told:
        said = folded(text)
        if worded and len(said) > 2 and said in OUTCOME_WORDS:
            return words[said], text, ""  # Though a side be called `WIN`.
        for number, side in enumerate(map(folded, sides), 1):
            if said == side:
                return number, text, ""
            if said.startswith((f"{side} won", f"{side} by ")):
                return number, side, said.removeprefix(side).strip()
        if said and (own := [said in re.split(r" ?/ ?", folded(side)) for side in sides]).count(True) == 1:
            return own.index(True) + 1, text, ""
        if initials and said and (own := [folded(side).startswith(said) for side in sides]).count(True) == 1:
            return own.index(True) + 1, text, ""
        if by_name and len(said) == 1 and any(folded(side)[:1] == said for side in sides) and said.isalpha():
            raise InputError(
                f"The winner, “{text}”, may be an initial or a code. Write the name.", field="winner"
            )
        if (word := said.removesuffix(".0")) in words:
            return words[word], text, ""
        if (parts := beside_score(text))[1]:
            return (*told(parts[0], *sides)[:2], parts[1])
        if (side_won := _by_sentence(said, *map(folded, sides))) is not None:
            return side_won, text, ""
        if sorted(map(fold, names_in(text))) == sorted(map(folded, sides)) or (
            initials and sorted(said) == sorted(folded(side)[:1] for side in sides)
        ):
            return DRAW, text, ""  # Both are named.
        # A surname, or the partners in another order.
        within = [set(_WORD.findall(said)) <= set(_WORD.findall(folded(side))) for side in sides]
        if within.count(True) == 1:
            return within.index(True) + 1, text, ""
        # Partners joined by another word.
        joined = [
            "/" in side and set(_WORD.findall(folded(side))) < set(_WORD.findall(said)) for side in sides
        ]
        if joined.count(True) == 1 and not any(OUTCOME_WORDS.get(word) == 2 for word in said.split()):
            return joined.index(True) + 1, text, ""
        name, won, rest = text.partition(" won")
        for same in (
            lambda side: meant(side) == meant(name),
            lambda side: not worded and abbreviates(side, name),
        ):
            if (alike := list(map(same, sides))).count(True) == 1:
                return alike.index(True) + 1, name, fold(won + rest)
        if len(opening := said.partition(" ")[0]) > 2 and words.get(opening) == DRAW:
            return DRAW, text, ""  # The rest may tell how the tie was broken.
        text = text.replace("_", " ") if status(text.replace("_", " ")) else text
        if is_blank(text) or (status(text) is not None and kind_of(text) is Kind.TEXT):
            return None, "", "" if is_blank(text) else text
        if (remarked := _REMARKED.fullmatch(text)) and folded(remarked[1]) in map(folded, sides):
            return *told(remarked[1], *sides)[:2], remarked[2] if status(remarked[2]) else ""
        slips = [differ_by_a_slip(text, side) for side in sides] if by_name and said not in players() else []
        if slips.count(True) == 1:
            return slips.index(True) + 1, text, ""
        raise InputError(f"The winner, “{text}”, is neither {sides[0]} nor {sides[1]}.", field="winner")

    found = rows.each(told, _winner_cells(rows, first, second), first, second, cached=False)
    found = [one if isinstance(one, tuple) else (None, "", "") for one in found]
    if rows.choices.values == "loser-named":
        return [
            (side and 3 - side, named and f"the opponent of {named}", rest) for side, named, rest in found
        ]
    return found


def _by_sentence(said: str, *sides: str) -> int | None:
    """Who won, by `Ann beat Bob by 3 points` or `Bob lost`."""
    for number, side in sorted(enumerate(sides, 1), key=lambda one: -len(one[1])) if " " in said else ():
        if side and said.startswith(f"{side} ") and (verb := _VERB.match(said, len(side) + 1)):
            ending = _ENDINGS[verb[1]]
            return DRAW if ending == DRAW else number if ending == 1 else 3 - number
    return None


def _winner_cells(rows: Rows, first: list[str], second: list[str]) -> list[str]:
    """A winner may be given by the number or code that another column gives their side."""
    columns, cells = rows.columns, rows.cells("winner", " / ")
    profile, at = columns.profile, columns["winner"][0]
    if (twin := _other_ticks(columns, at)) is not None:
        alike = columns.written[at] == columns.written[twin]
        ordered = sorted((at, twin), key=None if alike else partial(is_second, columns))
        ticks = zip(*map(rows.table.column, ordered), strict=True)
        return [
            "draw" if own and other else "side 1" if own else "side 2" if other else ""
            for own, other in ticks
        ]
    if (twin := _other_endings(columns, at)) is not None:
        endings = zip(
            *map(rows.table.column, sorted((at, twin), key=partial(is_second, columns))), strict=True
        )
        return list(starmap(cache(_by_endings), endings))
    few = len(set(columns.cells(at))) < 4 and not columns.headings[at].says("id")
    if (
        few
        or profile.repeats(at, columns["side1"] + columns["side2"])
        or not (ids := side_codes(columns, at))
    ):
        return cells
    codes = zip(*map(rows.table.column, ids), strict=True)
    return [
        sides[both.index(cell)] if cell and both.count(cell) == 1 else cell
        for cell, both, sides in zip(cells, codes, zip(first, second, strict=True), strict=True)
    ]


def _other_ticks(columns: Columns, at: int) -> int | None:
    """Where each side has a column that is ticked when it won, and else blank: the other side's."""
    if len(columns.profile.names(at)) != 1:
        return None
    if twins := [one for one in columns.free() if columns.written[one] == columns.written[at] != ""]:
        return None if reversed_sides(columns) else twins[0]
    if not (columns.headings[at].side or columns.headings[at].numbers):
        return None
    alike = columns.free(
        lambda one: one.topics == columns.headings[at].topics and bool(one.side or one.numbers)
    )
    ticked = [one for one in alike if columns.profile.names(one) == columns.profile.names(at)]
    return next((one for one in ticked if is_second(columns, one) != is_second(columns, at)), None)


def _other_endings(columns: Columns, at: int) -> int | None:
    """Where each side has a column for how its game ended, such as `win` or `resigned`: the other side's."""
    return next((other for one, other in columns_of_endings(columns, [at]) if one == at), None)


def _by_endings(first: str, second: str) -> str:
    won = [OUTCOME_WORDS.get(fold(text)) == 1 for text in (first, second)]
    if won.count(True) == 1:
        return f"side {won.index(True) + 1}"
    return "draw" if first and first == second and OUTCOME_WORDS.get(fold(first), DRAW) == DRAW else first


def first_always_wins(judge: Judge, results: Sequence[str]) -> bool:
    """Whether the scores show that the table puts its winners first, whatever its headings say."""
    played = [text for text in sample_of(results) if judge.status(text) is Status.PLAYED]
    return len(played) >= _BEYOND_CHANCE and all(judge.winner(text) == 1 for text in set(played))


def check_told(judge: Judge, text: str, in_one_cell: bool) -> None:
    """A walkover or a retirement may be either side's."""
    if judge.status(text) in (Status.WALKOVER, Status.RETIRED) and all(
        judge.agrees(text, side) for side in (1, 2)
    ):
        raise MangledError(
            f"“{text}” does not say who won. Put W or L before it for the side named first, "
            "or add a Winner column.",
            "result",
            [one if judge.status(one := f"{mark} {text}") else f"{mark} ret" for mark in "WL" if in_one_cell],
        )


def _visitors_first(columns: Columns) -> bool:
    if "side1" not in columns or not reversed_sides(columns):
        return False
    home, away = (columns.headings[side[0]] for side in columns.sides)
    return home.says("home") or (away.says("second") and not away.says("opponent") and not home.numbers)


def _check_whose(rows: Rows) -> None:
    """With the visitors first, a bare `L` or `1` may be theirs or the home side's."""
    columns, at = rows.columns, rows.columns["winner"][0]
    lost = {"l", "loss", "lost"} & set(map(fold, columns.cells(at)))
    numbered = "1" in columns.profile.names(at) and not ("result" in columns or "score1" in columns)
    if (lost or numbered) and _visitors_first(columns) and columns.headings[at].side in (None, "winner"):
        raise _whose(
            rows, f"Whose wins and losses are in {rows.table.title(at)}? That side must be the first."
        )


def _check_colours(rows: Rows, judge: Judge) -> None:
    """Black stands first in go, shogi and othello, where `1-0` is Black's win."""
    columns, told = rows.columns, rows.columns["winner"] or rows.columns["result"]
    if not told or judge.sport.family != "chess" or rows.choices.sport or not _visitors_first(columns):
        return
    drawless = len(rows.table.rows) > 4 and columns.profile.names(told[0]) <= {"1", "0", "1-0", "0-1"}
    if drawless and not columns.headings[told[0]].side:
        raise _whose(
            rows, f"Whose points come first in {rows.table.title(told[0])}? That side must be the first."
        )


def _whose(rows: Rows, text: str) -> Question:
    sides = [[one + 1 for one in side] for side in rows.columns.sides]
    offers = [
        Offer(rows.table.header[one[0] - 1], {"columns": {"side1": one, "side2": other}})
        for one, other in permutations(sides)
    ]
    return Question(Doubt.SIDES, text, "columns", offers)


def _zero_and_one(rows: Rows) -> dict[str, int]:
    """Under a bare `Winner`, some programs write 1 for the first side and others 0."""
    at = rows.columns["winner"][0]
    marks = {cell.removesuffix(".0") for cell in rows.columns.cells(at)}
    if rows.choices.values in ("0-first", "1-first"):
        return {"0": 1, "1": 2} if rows.choices.values == "0-first" else {"0": 2, "1": 1}
    alone = not any(name in rows.columns for name in ("result", "score1")) and not rows.columns.outcomes
    named = rows.columns.headings[at].says("winner")
    meanings = (
        {"The side that won, or 3 for a draw": "1 2 3"}
        if "3" in marks and named
        else _SIGNED
        if named
        else _OUT_OF_TWO
    )
    if alone and marks == set(next(iter(meanings.values())).split()):
        offers = [
            Offer(label, {"outcomes": dict(zip(words.split(), ("first", "second", "draw"), strict=True))})
            for label, words in meanings.items()
        ]
        raise Question(
            Doubt.WINNER,
            f"What do {listed(sorted(marks))} in {rows.table.title(at)} mean?",
            "outcomes",
            offers,
        )
    if (
        "0" in marks
        and marks <= {"0", "1"}
        and rows.columns.headings[at].senses <= {"winner"}
        and not rows.columns.headings[at].numbers
        and fold(rows.table.header[at]) != "won"
    ):
        labels = {"1-first": "1: the first side won", "0-first": "0: the first side won"}
        raise either(
            Doubt.WINNER,
            f"Does 1 or 0 in {rows.table.title(at)} mean that the first side won?",
            "values",
            labels,
        )
    return {}


def score_views(
    rows: Rows, judge: Judge, results: Sequence[str], told: Sequence[Told]
) -> dict[int | None, int]:
    """For each side named as the winner, or none, the side whose score stands first in a result's cell."""
    columns = rows.columns
    if "result" not in columns:
        by_outcome = any(columns.headings[at].side == "winner" for at in columns["score1"])
        return {2: 2} if by_outcome and "side1" in columns else {}
    usual = 2 if _visitors_first(columns) and columns.holding(columns["result"], Kind.SCORE) else 1
    if (
        usual == 2
        and judge.sport.family == "chess"
        and "home" not in fold(rows.table.header[columns["side1"][0]])
    ):
        usual = 1  # 1-0 is White's win wherever White stands.
    if judge.sport.family == "go" and "white" in fold(rows.table.header[columns.sides[0][0]]):
        usual = 2  # Go's notation puts Black first.
    views = dict.fromkeys((None, DRAW, 1, 2), usual)
    # Tennis puts the winner first whichever side won, and a `Loser` column may come before the `Winner`.
    named = 1 if "side1" not in columns or usual == 2 else 2
    sample = sample_of([text for text, (winner, _, _) in zip(results, told, strict=True) if winner == named])
    leaders = [judge.winner(text) for text in sample if re.search(r"\d\d|\d ?[-:/–] ?\d", text)]
    if "side1" not in columns:
        views[1] = 2 if reversed_sides(columns) and leaders.count(2) > 4 * leaders.count(1) else 1
    elif rows.choices.values == "winner-first" or "winner first" in fold(columns.titles(columns["result"])):
        views |= {1: 1, 2: 2}
    elif leaders.count(1) >= 2 and leaders.count(1) > 9 * leaders.count(2):
        views[named] = named
    return views
