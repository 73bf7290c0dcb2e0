"""Results that are kept as ticks, signs or a letter for each game, put as W, L and D or as a score."""

import re
from collections.abc import Iterator, Sequence
from functools import partial

from skilldesk.formats.sheet import Row
from skilldesk.importing.cells import is_blank
from skilldesk.importing.headers import heading
from skilldesk.importing.set_cells import Rewrite, are_best_of, emptied, tally

_SIGNS = {"+": "W", "-": "L", "−": "L", "=": "D", "0": "D"}
_TICKED = {"W": ("winner", "wins"), "L": ("loser", "losses"), "D": ("draws",)}
_WITH_UNIT = re.compile(r"(\d{1,4}) ?([^\W\d]{1,8})\.?")


def rewritten_outcomes(header: Row, samples: Sequence[Row]) -> Iterator[Rewrite]:
    meanings = list(map(heading, header[:60]))
    said = [set(cells) - {""} for cells in samples[:60]]
    for at, one in enumerate(meanings):
        if one.senses == {"result"} and {"+"} < said[at] <= _SIGNS.keys():
            yield None, _signed, [at]
        elif one.score_rank is not None and (one.side or one.numbers) and (unit := _unit(said[at])):
            yield None, partial(re.compile(rf"(?<=\d) ?{unit}\.?$").sub, ""), [at]
    ticks = {
        letter: at
        for at, one in enumerate(meanings)
        for letter, senses in _TICKED.items()
        if len(one.senses) == 1 and one.says(*senses) and not one.numbers and _is_tick(said[at])
    }
    spare = [at for at, one in enumerate(meanings) if not one.senses and _is_tick(said[at])]
    # A third column that is ticked in just the other rows is for the third outcome.
    for at in spare if len(ticks) == 2 else ():
        marks = zip(*(samples[one] for one in (at, *ticks.values())), strict=True)
        if all(row.count("") == 2 for row in marks):
            ticks = dict.fromkeys(_TICKED, at) | ticks
    if {"W", "L"} <= ticks.keys():
        ticks = {letter: ticks[letter] for letter in _TICKED if letter in ticks}
        first, *others = ticks.values()
        yield None, partial(_ticked, "".join(ticks)), [first, *others]
        yield from emptied(others)
    games = [
        at for at, cells in enumerate(said) if cells and cells <= set("WLD-") and re.search(r"\d", header[at])
    ]
    rows = ["".join(row) for row in zip(*(samples[at] for at in games), strict=True)]
    # A third game only after one each shows a best of three.
    games = games if any(len(row.replace("-", "")) < len(games) for row in rows) else []
    decisive = len(games) in (3, 5) and not any(one.topics == {"result"} for one in meanings)
    if (
        decisive
        and are_best_of(rows)
        and all(max(map(row.count, "WL")) <= len(games) // 2 + 1 for row in rows)
    ):
        yield "Result", lambda *cells: tally("".join(cells).replace("-", "")), games
        yield None, lambda *cells: ", ".join(filter(None, cells)), games
        yield from emptied(games[1:])


def _signed(text: str) -> str:
    return _SIGNS.get(text, text)


def _unit(cells: set[str]) -> str:
    """The word that follows every number, as `pts` may."""
    units = {
        found[2] if (found := _WITH_UNIT.fullmatch(cell)) else "" for cell in cells if not is_blank(cell)
    }
    return units.pop() if len(units) == 1 and len(cells) > 2 else ""


def _is_tick(cells: set[str]) -> bool:
    return len(cells) == 1 and len(min(cells)) < 3


def _ticked(letters: str, *cells: str) -> str:
    return "".join(letter for letter, cell in zip(letters, cells, strict=True) if cell)
