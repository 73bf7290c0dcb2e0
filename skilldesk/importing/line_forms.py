"""Lines of free text, each cut into its dates, times, scores, numbers and names."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from skilldesk.importing.cells import Kind, kind_of

_MONTH = r"[^\W\d]{3,9}\.?"
_TOKEN = re.compile(
    r"(?P<d>\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d\d(?:\d\d)?(?!\d)|\d\d?\.\d\d?\.(?!\d)|^\d\d?/\d\d?\b)"
    r"(?:[ T,]{1,2}(?P<t>[0-2]?\d:[0-5]\d)(?::\d\d)?\b)?"
    r"|(?P<s>(?<![\w.])\d{1,3} ?[-–:x] ?\d{1,3}(?:\(\d\d?\))?"
    r"(?:[,;]? \d{1,3}[-–:]\d{1,3}(?:\(\d\d?\))?)*(?!\d|[\w.]\w))"
    r"|(?P<f>(?<![\w.])[-+]?\d+(?:\.\d+)?(?!\w))"
    r"|(?P<n>\w(?:[\w.#]|['’]\b|-(?=[^\W\d]))*|[&+/])"
    r"|(?P<j>\S)"
)
_WORDED_DATE = re.compile(rf"(?:\d\d?\w{{0,2}} {_MONTH}|{_MONTH} \d\d?\w{{0,2}},?) \d{{4}}")
_LEADING_TIME = re.compile(r"([0-2]?\d:[0-5]\d) \D+\d")
"""With a score after the names, the first figures are a time."""
_LONGEST = 300


class Form(NamedTuple):
    kinds: str
    """A letter for each cell: `d`ate, `t`ime, `s`core, `f`igure or `n`ame."""
    cells: tuple[str, ...]
    joints: tuple[str, ...]
    """The words and marks before each cell, and after the last."""


def common_words(lines: Sequence[str]) -> set[str]:
    """Small words that most lines have after their start, such as `vs` and `wins`, are no names."""
    counts = Counter(word for line in lines for word in set(re.findall(r"(?<=\s)[^\W\d]+\b", line)))
    starts = {line.split()[0] for line in lines}
    often = {word for word, count in counts.items() if count >= max(3, 0.45 * len(lines)) and word.islower()}
    return (often - starts - {"and", "y", "e", "und", "et", "en"}) | {"vs", "v"}


def form_of(line: str, common: set[str], figures: bool = True) -> Form:
    """Without `figures`, a number after a name is part of it, as in `Schalke 04`."""
    kinds, cells, joints = "", list[str](), [""]
    if (worded := _WORDED_DATE.search(line[:_LONGEST])) and kind_of(worded[0]) is Kind.DATE:
        kinds, cells, joints, line = "d", [worded[0]], ["", ""], line.replace(worded[0], " ", 1)
    if (timed := _LEADING_TIME.match(line)) and not kinds:
        kinds, cells, joints, line = "t", [timed[1]], ["", ""], line[timed.end(1) :]
    start = 0
    for token in _TOKEN.finditer(line[:_LONGEST]):
        kind = "d" if token["d"] else str(token.lastgroup)
        text, joined = token[kind], kinds.endswith("n") and not joints[-1]
        if kind == "j" or text.rstrip(".") in common:
            joints[-1] = f"{joints[-1]} {text.lower()}".strip()
        elif joined and (kind == "n" or (kind == "f" and not figures)):
            cells[-1] = line[start : token.end()]
        else:
            found = {name: token[name] for name in (kind, "t") if token[name]}
            kinds, start = kinds + "".join(found), token.start()
            cells += found.values()
            joints += [""] * len(found)
    return Form(kinds if len(line) <= _LONGEST else "?", tuple(cells), tuple(joints))
