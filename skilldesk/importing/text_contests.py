"""Races and games of many in free text: a line for each entrant, or a line that lists them all."""

import re
from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from skilldesk.domain.dates import is_yearless
from skilldesk.formats.sheet import Row
from skilldesk.importing.headers import heading
from skilldesk.importing.line_forms import form_of

Made = tuple[Row, dict[int, Row]]
"""A header, and rows by the index of their first line."""

_NAME = r"[^\W\d](?:[\w'’.&/+ ]|-(?=[^\W\d]))*?"
_FIGURE = r"(?:\d+:)?\d+:\d\d(?:[.,]\d+)?|[-+−]?[$€£]?\d+(?:[.,]\d+)?[$€£]?|DN[FS]|DS?Q"
_ENTRANT = re.compile(
    rf"(?:[-*•] )?(?:(?P<place>\d{{1,4}})(?:st|nd|rd|th|º)?[.):]?,? +(?:[-–] )?)?(?P<name>{_NAME})"
    rf"(?: ?\((?P<aside>[^\d()]+)\))?"
    rf"(?:(?: ?[:=] ?|,? +(?:[-–—] )?)\(?(?P<figure>{_FIGURE})(?: ?(?:pts?|points|vp)\.?)?\)?)?",
    re.IGNORECASE,
)
_LISTED = re.compile(rf"{_NAME}(?:(?:,| >|;) {_NAME})+")
_SCORED = re.compile(rf"(?:{_NAME}(?: ?[:=] ?| \(?)[-+]?\d+(?:\.\d+)?\)?(?:[,;] |$)){{2,}}")
_DATED = re.compile(r"(\d{1,4}[-/.]\d\d?[-/.]\d{1,4}),?(?: ?:| [-–])? (.*)")
_LONGEST = 200
_MOST = 0.8


class _Entrant(NamedTuple):
    place: str
    name: str
    aside: str
    figure: str


def date_in(line: str) -> str:
    form, bare = form_of(line, set()), line.strip("#*=-: ")
    return form.cells[form.kinds.index("d")] if "d" in form.kinds else bare * is_yearless(bare)


def _entrant(line: str) -> _Entrant | None:
    found = _ENTRANT.fullmatch(line) if len(line) < _LONGEST else None
    if (
        not found
        or not (found["place"] or found["figure"])
        or re.search(r" (?:vs?\.?|gegen) |\D \d+:\d\b", line)
    ):
        return None
    said = heading(found["name"])
    if (said.says("match", "round", "set", "day") and not said.unknown) or date_in(line):
        return None
    return _Entrant(*(found[name] or "" for name in _Entrant._fields))


def entrants_below_titles(lines: Sequence[str], numbers: Sequence[int]) -> Made | None:
    """`Ann: 10` or `1. Ann (Harriers) 18:01`. A title, an empty line or a first place starts another game."""
    found = list(map(_entrant, lines))
    entrants = list(filter(None, found))
    placed = sum(bool(one.place) for one in entrants) >= _MOST * len(entrants)
    if len(entrants) < max(3, len(lines) / 2) or (placed and entrants[0].place != "1"):
        return None
    rows: dict[int, Row] = {}
    date, title, games, starts, last = "", "", 0, True, ""
    for at, (line, one) in enumerate(zip(lines, found, strict=True)):
        apart = not at or numbers[at] > numbers[at - 1] + 1
        below = next(filter(None, found[at + 1 : at + 4]), None)
        if not one or (placed and not one.place and not one.figure[:1].isalpha()):
            heads = below.place == "1" if placed and below else apart or starts or _is_title(line)
            if heads:
                date, starts = date_in(line) or date, True
                title = "" if date_in(line) else line.strip("#*=-: ")
                continue
            # Whoever is listed without a result holds their game back.
            one = _Entrant("", line, "", "")
        elif starts or (one.place == "1" != last if placed else apart):
            games, title, starts = games + 1, title * starts, False
        rows[at], last = (date, str(games), title, *one), one.place
    timed = any(":" in one.figure for one in entrants)
    names = [one.name for one in entrants]
    # Several words on each line may be a table that is parted by spaces, or both sides of a match.
    if games < 2 and not (placed and len(set(names)) > _MOST * len(names) and _are_marked(lines, found)):
        return None
    header = ("Date", "Game", "Title", "Place", "Player", "Notes", "Time" if timed else "Score")
    kept = [at for at in range(len(header)) if any(row[at] for row in rows.values())]
    kept = [at for at in kept if header[at] != "Game" or games > 1]
    return tuple(header[at] for at in kept), {key: tuple(row[at] for at in kept) for key, row in rows.items()}


def _are_marked(lines: Sequence[str], found: Sequence[_Entrant | None]) -> bool:
    placed = [(line, one) for line, one in zip(lines, found, strict=True) if one and one.place]
    return all(":" in one.figure or re.match(r"\d+[^\d ]", line) for line, one in placed[:3])


def _is_title(line: str) -> bool:
    said = heading(line)
    return line[0] in "#=" or line[-1] == ":" or bool(date_in(line)) or said.says("match", "round", "day")


def names_in_blocks(lines: Sequence[str], numbers: Sequence[int]) -> Made | None:
    """A name on each line, and an empty line after each game. An even number may be pairs of opponents."""
    if len(set(lines)) > _MOST * len(lines) or not all(
        len(line) < 30 and re.fullmatch(_NAME, line) and line.count(" ") < 2 for line in lines
    ):
        return None
    blocks = [list(block) for _, block in groupby(range(len(lines)), lambda at: numbers[at] - at)]
    if len(blocks) < 3 or min(map(len, blocks)) < 2 or not any(len(block) % 2 for block in blocks):
        return None
    return ("Players",), {block[0]: ("; ".join(lines[at] for at in block),) for block in blocks}


def lists_after_labels(lines: Sequence[str]) -> Made | None:
    """`2024-03-01 Catan: Ann 10, Bob 8, Cy 6`, with the date or the game or both. Scores may be lacking."""
    rows: dict[int, Row] = {}
    for at, line in enumerate(lines):
        date, rest = dated.groups() if (dated := _DATED.fullmatch(line)) else ("", line)
        label, _, listed = ("", "", rest) if _is_list(rest) else rest.partition(": ")
        if not (date or label) or not _is_list(listed):
            return None
        rows[at] = (date, label, listed)
    sizes = {len(re.findall("[,;>]", row[-1])) + 1 for row in rows.values()}
    # Four names in every line are as likely to be two pairs, and their commas may part a table's cells.
    scored = all(_SCORED.fullmatch(row[-1]) for row in rows.values())
    plain = all(re.match(r"[\d./-]+,", line) for line in lines)
    if max(sizes) < 3 or (len(sizes) == 1 and (plain or not scored)):
        return None
    return ("Date", "Title", "Players"), rows


def _is_list(text: str) -> bool:
    return len(text) < _LONGEST and bool(_LISTED.fullmatch(text) or _SCORED.fullmatch(text))
