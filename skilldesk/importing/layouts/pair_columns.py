"""Which columns hold the two sides of a match."""

import re
from itertools import count, permutations, takewhile
from statistics import median

from skilldesk.domain.names import fold
from skilldesk.importing.cells import Kind
from skilldesk.importing.headers import heading, words_of
from skilldesk.importing.recognition import Columns
from skilldesk.importing.table import OWN_TITLE

VERSUS = re.compile(r"\s+(?:vs?\.?|v[./]s\.?|versus|gegen|(?-i:x)|×|[-–—])\s+", re.IGNORECASE)

_SEVERAL = re.compile(r"pair|paar|pareja|couple|coppia|dupla|doppel|players|winners")
_FEW_ROWS = 30
"""In more rows than this, true sides share some names."""
SIDE_ORDER = {"home": -1, "winner": -1, "second": 1, "loser": 1}


def side_fields(columns: Columns) -> tuple[str, str]:
    return ("side1", "side2") if "side1" in columns else ("winner", "loser")


def reversed_sides(columns: Columns) -> bool:
    """Whether the visitors stand before the home side, so that a score without a side is theirs first."""
    first, second = (columns[name][0] for name in side_fields(columns))
    added = columns.written[first] == OWN_TITLE
    return second < first and not added and "side1" not in columns.chosen and "winner" not in columns.chosen


def recognise_sides(columns: Columns) -> bool:
    named = _name_columns(columns)
    by_word = {
        side: [at for at in named if columns.headings[at].side == side] for side in ("winner", "loser")
    }
    if "loser" not in columns and "side1" not in columns:
        first, second = _opposed(
            columns, [at for at in named if not columns.headings[at].says("winner", "loser")]
        )
        if first and second:
            columns.give("side1", first)
            columns.give("side2", second)
    elif "side1" in columns:
        columns.give("side2", _best(columns, [at for at in named if columns.headings[at].side == "second"]))
    if "side1" not in columns and (by_word["loser"] or "loser" in columns):
        columns.give("winner", _best(columns, by_word["winner"]))
        columns.give("loser", _best(columns, by_word["loser"]))
    if "side1" not in columns and "loser" not in columns:
        _recognise_unheaded(columns)
    if not all(name in columns for name in side_fields(columns)):
        return False
    fields = side_fields(columns)
    kept = [_without_copies(columns, columns[name]) for name in fields]
    if len(kept[0]) != len(kept[1]) and len(columns[fields[0]]) == len(columns[fields[1]]):
        # Sides of one make have their copies in the same seats.
        fewer = min(kept, key=len)
        pairs = [pair for pair in zip(*columns.sides, strict=True) if not set(pair).isdisjoint(fewer)]
        kept = [list(side) for side in zip(*pairs, strict=True)]
    if len(kept[0]) == len(kept[1]) and columns.chosen.keys().isdisjoint(fields):
        columns.fields |= dict(zip(fields, kept, strict=True))
    _add_unheaded_partners(columns)
    return True


def _add_unheaded_partners(columns: Columns) -> None:
    """A heading merged over two columns stands only in the first."""
    fields, header = side_fields(columns), columns.table.header
    sides = [columns[name][-1] for name in fields]
    blank = columns.holding([at for at in columns.free() if not header[at]], Kind.TEXT, least=0.9)
    beside = [list(takewhile(blank.__contains__, count(at + 1))) for at in sides]
    if not columns.table.header_row or not all(beside) or columns.chosen.keys() & set(fields):
        return
    names = {cell for at in sides for cell in columns.cells(at)}
    others = {cell for side in beside for at in side for cell in columns.cells(at)}
    fixed_pairs = len(others) >= len(names) and _SEVERAL.search(fold(header[sides[0]]))
    if fixed_pairs or not names.isdisjoint(others):
        for name, partners in zip(fields, beside, strict=True):
            columns.fields[name] = columns[name] + partners


def _name_columns(columns: Columns) -> list[int]:
    headed = [at for at in columns.free(lambda one: one.is_name) if columns.cells(at)]
    numbered = [at for at in headed if columns.headings[at].says("id", "player", "team", "winner", "loser")]
    # `Red 1` to `Blue 3` over long numbers are teams known by number. Short ones may be a period's goals.
    seats = [at for at in headed if columns.headings[at].side and columns.headings[at].numbers]
    coded = seats and median(len(cell) for at in seats for cell in columns.cells(at)) > 3
    return columns.holding(headed, Kind.TEXT) or numbered or (seats if coded else [])


def _best(columns: Columns, found: list[int]) -> list[int]:
    """Names rather than ids, and players rather than their team."""
    named = [at for at in found if not columns.headings[at].says("id")] or found
    coded = [at for at in named if not columns.headings[at].says("player")][:8]
    named = [at for at in named if not any(_is_short_for(columns, at, other) for other in coded)]
    teams = [
        at for at in named if columns.headings[at].says("team") and not columns.headings[at].says("player")
    ]
    return [at for at in named if at not in teams] or named


def _without_copies(columns: Columns, side: list[int]) -> list[int]:
    """A code, a nickname or a faction beside a name is no partner."""
    if len(side) > 8 or any(columns.headings[at].says("name part") for at in side):
        return side
    kept = list(side)
    for test in (_is_short_for, _is_about):
        for one, other in permutations(side, 2):
            if one in kept and len(kept) > 1 and test(columns, one, other):
                kept.remove(one)
    return kept


def _is_short_for(columns: Columns, short: int, full: int) -> bool:
    profile, samples = columns.profile, columns.table.samples
    rows = [row for row in zip(samples[short], samples[full], strict=True) if all(row)]
    if sum(len(other) - len(one) for one, other in rows) <= 0:
        return False
    within = sum(
        abbreviates(one, other) or set(fold(one).split()) <= set(fold(other).split()) for one, other in rows
    )
    alike = _words(columns, short) == _words(columns, full) and columns.headings[full].senses == {"team"}
    fixed = profile.follows(short, [full]) and profile.follows(full, [short])
    return fixed and (within > 0.7 * len(rows) > 1 or (alike and len(rows) > 8))


def _is_about(columns: Columns, at: int, other: int) -> bool:
    """`Player 1` yields to `Player 1 name`, and `Player 1 side` to `Player 1`."""
    own, theirs = _words(columns, at), _words(columns, other)
    further = heading(" ".join(own ^ theirs))
    if own < theirs:
        return further == heading("name") and columns.profile.follows(at, [other])
    return theirs < own and further == heading("team") and not columns.profile.shares_names(at, [other])


def _words(columns: Columns, at: int) -> set[str]:
    return set(map(fold, words_of(columns.table.header[at])))


def abbreviates(one: str, other: str) -> bool:
    """Whether either is a code for the name that the other starts with, as `MAR` or `MS` for `Marsh Side`."""
    code, name = (one, other) if len(one) < len(other) else (other, one)
    if not (1 < len(code) < 5 and code.isupper() and code.isalpha()):
        return False
    return bool(re.match(".*?".join(fold(code)), fold(name[:80]).partition(" won")[0]))


def _opposed(columns: Columns, named: list[int]) -> tuple[list[int], list[int]]:
    headings = columns.headings
    second = [at for at in named if headings[at].side == "second"]
    # A table of each side's own rows may name the hosts and the visitors as well.
    if any(headings[at].side == "home" for at in named):
        second = [at for at in second if not headings[at].says("opponent")] or second
    if second:
        first = [at for at in named if headings[at].side in ("home", "first")]
        return _best(columns, first or [at for at in named if at not in second]), _best(columns, second)
    first = [at for at in named if headings[at].side in ("home", "first")]
    if first and len(first) * 2 == len(named):
        return first, [at for at in named if at not in first]
    numbers = {at: headings[at].numbers[0] for at in named if headings[at].numbers}
    seats = sorted(numbers, key=numbers.__getitem__)
    if sorted(numbers.values()) == [1, 2, 3, 4] and not _each_for_themselves(columns, seats):
        return seats[:2], seats[2:]
    # Beside `Score A`, the letter in `A1` and `B1` is the side's.
    lettered = any("a" in _words(columns, at) for at in columns.free(lambda one: one.score_rank is not None))
    lettered = lettered and all(words_of(columns.table.header[at])[0] in "ABab" for at in numbers)
    if list(numbers.values()) == [1, 2, 1, 2] and not (
        lettered or any(headings[at].says("team") for at in numbers)
    ):
        last = [headings[at].numbers[1:] for at in numbers]
        # `Score 1` and `Score 2` show that the figure in `Player 1A` is the side's.
        if all(columns.written[at][-1].isalpha() for at in numbers) and any(
            headings[at].says("score") and columns.written[at][-1].isdigit() for at in columns.free()
        ):
            last = [(1,), (2,)]
        if last == [(1,), (1,), (2,), (2,)] or len({headings[at].senses for at in numbers}) == 1 == len(
            set(last)
        ):
            return list(numbers)[:2], list(numbers)[2:]
    if set(numbers.values()) == {1, 2}:
        first, second = ([at for at in numbers if numbers[at] == side] for side in (1, 2))
        return _best(columns, first), _best(columns, second)
    alike = len(named) == 2 and headings[named[0]] == headings[named[1]]
    return (named[:1], named[1:]) if alike else ([], [])


def _each_for_themselves(columns: Columns, seats: list[int]) -> bool:
    """Four players are two pairs, unless each has a place or a score, or one of them is the winner."""
    names = {cell for at in seats for cell in columns.cells(at)}
    winners = [at for at in columns.free(lambda one: one.says("winner")) if names & set(columns.cells(at))]
    ranked = columns.free(
        lambda one: one.numbers == (3,) and (bool(one.topics - {"half"}) or one.senses == {"ordinal"})
    )
    ranked += [at for at in columns.free(lambda one: one.senses == {"winner"}) if are_seats(columns, at)]
    return bool(ranked) or len(winners) not in (0, 2)


def are_seats(columns: Columns, at: int) -> bool:
    """Whether it numbers a winner among more than two."""
    return "3" in columns.profile.names(at) and columns.profile.names(at) <= set("12345678")


def _recognise_unheaded(columns: Columns) -> None:
    """Both sides in one cell, or two columns of the same names."""
    for at in columns.holding(columns.free(lambda one: one.topics <= {"match"}), Kind.TEXT):
        cells = columns.cells(at)
        if sum(len(VERSUS.split(cell)) == 2 for cell in cells) > 0.8 * len(cells):
            columns.give("side1", [at])
            columns.give("side2", [at])
            return
    if len(rivals := columns.rivals()) != 1 or len(_name_columns(columns)) > 2:
        return
    one, other = (set(columns.cells(at)) for at in rivals[0])
    if one.isdisjoint(other) and len(columns.table.rows) > _FEW_ROWS:
        return
    unknown = [set(columns.cells(at)) for at in rivals[0] if columns.headings[at].unknown]
    rows = len(columns.table.samples[0])
    logged = any(columns.headings[at].says("opponent") for at in rivals[0])
    if logged and one.isdisjoint(other) and any(len(names) < rows for names in unknown):
        return  # A side's own log, with its scorers, its captain or its league.
    first, second = sorted(rivals[0], key=lambda at: SIDE_ORDER.get(columns.headings[at].side or "", 0))
    sides = [columns.headings[at].side for at in (first, second)]
    if not any(sides) and any(columns.headings[at].senses for at in (first, second)):
        return  # A team beside its player, perhaps.
    if sides == ["winner", "loser"] or {"winner", "loser"}.isdisjoint(sides):
        fields = ("winner", "loser") if sides[0] == "winner" else ("side1", "side2")
        columns.give(fields[0], [first])
        columns.give(fields[1], [second])
