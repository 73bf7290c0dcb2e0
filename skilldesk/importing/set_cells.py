"""A match's sets, written in a way of the keeper's own, put as `6-4 3-6`."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence

from skilldesk.formats.sheet import Row
from skilldesk.importing.cells import Kind, is_blank, share
from skilldesk.importing.headers import Heading, heading

Rewrite = tuple[str | None, Callable[..., str], list[int]]
"""A further column's heading, or none to replace cells; how a cell is made; and from which columns."""

_FIGURES = re.compile(r"[\[({ ]*\d\d?(?:[-–:/.,;_|x\[\](){} ]{1,6}\d\d?){1,13}[\])} ]*")
_USUAL = re.compile(r"\d+[-–:/]\d+(?:,? \d+[-–:/]\d+)*")
_LIST = re.compile(r"[\[(]?\d\d?(?:(?:, ?|; ?| ?/ ?|\|| |-)\d\d?){0,6}[\])]?")
_LETTERS = re.compile(r"[WLD](?:[-,/ ]{0,2}[WLD]){0,6}")
_SCORING = ("score", "result", "set", "sets", "units", "points", "match")
_MOST = 0.8


def rewritten_sets(header: Row, samples: Sequence[Row]) -> Iterator[Rewrite]:
    meanings = list(map(heading, header[:60]))
    filled = {
        at: cells
        for at, one in enumerate(meanings)
        if (one.says(*_SCORING) or not one.topics) and not one.says("half", "id")
        if (cells := [cell for cell in samples[at][:60] if not is_blank(cell)])
    }
    listed = [at for at, cells in filled.items() if _mostly(_LIST.fullmatch, cells)]
    listed = [at for at in listed if _mostly(re.compile(r"\d\D+\d").search, filled[at])]
    # With more such columns, or with one column of names and unknown headings, it may be a crosstable.
    named = sum(share(cells, Kind.TEXT) > _MOST for cells in samples[:60])
    sure = len(listed) == 2 and (named > 1 or all(meanings[at].topics for at in listed))
    for pair in [listed] if sure else ():
        one, other = (meanings[at] for at in pair)
        opposed = one.topics == other.topics and not one.says("set", "match")
        if opposed and _are_each_sides(*(samples[at][:60] for at in pair)):
            if not any(meaning.topics == {"result"} for meaning in meanings):
                # A result's cell follows the order of the sides' columns.
                sides = [own for own in meanings if not own.topics and (own.side or own.numbers)]
                seconds = [_is_second(own) for own in sides if not own.says("opponent")]
                turned = _is_second(one) != (len(set(seconds)) == 2 and seconds[0])
                yield "Result", _zipped, sorted(pair, reverse=turned)
                yield from emptied(pair)
            return
    for at, cells in filled.items():
        told = meanings[at].says(*_SCORING)
        several = [cell for cell in cells if " " in _as_sets(cell) != cell and (told or "." not in cell)]
        if _mostly(_as_sets, cells) and sum(not _USUAL.fullmatch(cell) for cell in several) * 2 > len(cells):
            yield None, lambda text: _as_sets(text) or text, [at]
        elif told and _mostly(_LETTERS.fullmatch, cells) and are_best_of(cells):
            yield None, tally, [at]


def emptied(columns: Iterable[int]) -> Iterator[Rewrite]:
    """For columns whose every word another now holds."""
    return ((None, lambda _: "", [at]) for at in columns)


def _is_second(meaning: Heading) -> bool:
    return meaning.side in ("second", "loser") or meaning.numbers[:1] == (2,)


def _mostly(test: Callable[[str], object], cells: Sequence[str]) -> bool:
    return sum(map(bool, map(test, cells))) > _MOST * len(cells)


def _as_sets(text: str) -> str:
    """Empty unless it is figures in twos, with one mark within each two and another between them."""
    if len(text) > 80 or text.count("1/2") > 1 or not _FIGURES.fullmatch(text):
        return ""
    figures, marks = (
        re.findall(r"\d+", text),
        [mark.strip() for mark in re.findall(r"(?<=\d)\D+(?=\d)", text)],
    )
    within, between = set(marks[::2]), set(marks[1::2])
    if len(figures) % 2 or len(within) > 1 or len(between) > 1 or within & (between | {""}):
        return ""
    # `2-1 (1-0)` has its half time in brackets, and `2.5-1.5` is one score.
    if between & set("([") or (within & set(".,") and between & set("-–:/x")):
        return ""
    return " ".join(map("-".join, zip(figures[::2], figures[1::2], strict=True)))


def _are_each_sides(first: Row, second: Row) -> bool:
    """Whether they list as many numbers as each other in every row, and more in some rows than in others."""
    rows = [[re.findall(r"\d+", cell) for cell in row] for row in zip(first, second, strict=True) if all(row)]
    sizes = {len(one) for one, _ in rows}
    spaced = any(re.search(r"\d \d", cell) for cell in first)
    even = sum(len(one) == len(other) > 1 and one != other for one, other in rows) > _MOST * len(rows)
    return even and (max(sizes) > 2 or spaced) and (len(sizes) > 1 or spaced)


def _zipped(first: str, second: str) -> str:
    """Cells of another form stay as they are, so that their row is held back."""
    one, other = re.findall(r"\d+", first), re.findall(r"\d+", second)
    if len(one) == len(other) and _LIST.fullmatch(first) and _LIST.fullmatch(second):
        return " ".join(map("-".join, zip(one, other, strict=True)))
    return " v ".join(cell for cell in (first, second) if not is_blank(cell))


def are_best_of(cells: Sequence[str]) -> bool:
    """Whether `WLW` ends with the winner's game, as a run of recent form would not."""
    games = [re.sub("[^WL]", "", cell) for cell in cells]
    return sum(len(one) > 1 and one.count(one[-1]) * 2 > len(one) for one in games) > _MOST * len(cells)


def tally(text: str) -> str:
    return f"{text.count('W')}-{text.count('L')}" if _LETTERS.fullmatch(text) else text
