"""Lines with a score for each entrant: `Lucy 72, Tom 75, Sam 81`, or in order, `Lucy 72 > Tom 72`."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from skilldesk.domain.errors import InputError
from skilldesk.domain.names import fold
from skilldesk.domain.patterns import regex
from skilldesk.entry.drafts import MARKS, Draft, DraftSide, Span
from skilldesk.entry.placing import ranked
from skilldesk.entry.scanning import MASK, Line
from skilldesk.sports.scores import places_by

_LONGEST = 400
_MARK = "|".join(MARKS)
_NUMBER = r"\d{1,9}(?:[.,]\d{1,6})?"
_TIME = (
    r"\d{1,4}:[0-5]\d(?::[0-5]\d)?(?:[.,]\d{1,6})?"
    r"|\d\d?h ?\d\d?m(?: ?\d\d?(?:\.\d+)?s)?|\d{1,3}m ?\d\d?(?:\.\d+)?s|\d{1,5}(?:\.\d{1,6})?s"
)
_ALLOWANCE = rf"(?:{_TIME}|[-+]?{_NUMBER})"
_HANDICAP = r"(?:h/?c|hd?cp|h'?cap|handicap|off|less)"
_UNITS = r"pts?|points?|strokes|secs?|vp"
_COUNTBACK = r"(?:on |o)?(?:c/?b|count ?back)"
_ENTRY = regex(
    rf"(?P<name>.+?)(?:\s+\((?P<before>{_NUMBER})\)(?:\s+[-–—])?)?(?:(?P<colon>:)\s+|\s+)(?:\(?(?P<only_mark>{_MARK})\)?|"
    rf"(?:(?P<sum>\d{{1,3}}(?: ?[-+] ?{_NUMBER})+(?= ?=)|\d{{2,3}}/{_NUMBER}(?=/)) ?[=/] ?)?"
    rf"(?P<open>\()?(?P<score>{_TIME}|\d{{1,3}}(?:,\d{{3}})+|[-+−]?{_NUMBER}|(?-i:E))(?: ?(?:{_UNITS}))?"
    rf"(?(open)(?: (?P<countback_inside>{_COUNTBACK}))?\))"
    rf"(?:\s+\(?{_HANDICAP}:? ?(?P<named>{_ALLOWANCE})\)?|\s*\((?P<bracket>{_ALLOWANCE}|E)\))?"
    rf"(?:\s+(?P<mark>{_MARK})|\s+\(?(?P<countback>{_COUNTBACK})\)?)?)\.?",
    re.IGNORECASE,
)
_JOINT = r"(?P<above>>)|(?P<level>\s=\s(?!\d))|;|,(?!\d)"
_JOINTS = regex(_JOINT)
_WORDED_JOINTS = regex(
    rf"{_JOINT}|(?:(?<=[\d)])|(?<=\spts)|(?<=\spoints))\s+(?:(?P<beat>beat)|and|vs?\.?)\s"
    r"|(?<=[^\W\d_] \d\d)\.\s",
    re.IGNORECASE,
)
_GAPS = regex(
    rf"(?<=[\d)])\s+(?=[^\W\d_]|{MASK})(?!(?:{_MARK}|{_HANDICAP}|{_UNITS}|{_COUNTBACK})\b)|(?:(?<=\sDN[FS])|(?<=\sDSQ))\s+"
)
_RANK = regex(r"(?:[T=]\d{1,4}\.?|\d{1,4}(?:[.)=]|(?:st|nd|rd|th)\.?))\s+")
_INNER_NUMBER = regex(r"\s\d[\d.:]*\s+\D")
_ROUND_OF_GOLF = range(55, 126)


@dataclass(frozen=True, slots=True)
class _Entry:
    span: Span
    found: re.Match[str] | None
    joint: str
    """What stands before it: `>`, `=` or a comma."""

    @property
    def score(self) -> str:
        return (self.found and self.found["score"]) or ""


def scored(line: Line, start: int, end: int) -> Draft | None:
    """The match, if the line gives its entrants' scores. Two totals in a sport of totals are not that."""
    ranks_scores = line.sport.scores(line.rules) is not None
    entries = _entries(line, start, end, _WORDED_JOINTS if ranks_scores else _JOINTS)
    if len(entries) == 1 and ranks_scores:
        entries = _entries(line, start, end, _GAPS)
    names = [fold(line.text[slice(*one.found.span("name"))]) for one in entries if one.found]
    # `Car 1 > Car 2` are names.
    if len(entries) < 2 or not any(one.score for one in entries) or len(set(names)) == 1 < len(names):
        return None
    lacking = next((one for one in entries if not one.found), None)
    if any(one.joint != "," for one in entries):
        sure = ranks_scores or all(_is_plainly_scored(line, one) for one in entries)
        return _draft(line, entries, ordered=True) if sure and not lacking else None
    if line.sport.orders:
        if lacking:
            name = line.text[slice(*lacking.span)][:40]
            raise InputError(
                f"“{name}” has no score. Write it like Ann 72, Bob 75, Cy DNF.", span=lacking.span
            )
        return _draft(line, entries, ordered=False)
    if lacking or (len(entries) == 2 and not _may_be_strokes(line, entries)):
        return None
    try:
        return _draft(line, entries, ordered=False)
    except InputError:
        return None


def _entries(line: Line, start: int, end: int, joints: re.Pattern[str]) -> list[_Entry]:
    entries: list[_Entry] = []
    before = ","
    for joint in (*joints.finditer(line.masked, start, end), None):
        span = line.trim(start, joint.start() if joint else end)
        entry = _entry(line, span, before)
        # `Woods, Tiger 72` is one entrant only if he is known.
        if entries and not entries[-1].found and before == ",":
            longer = _entry(line, (entries[-1].span[0], span[1]), entries[-1].joint)
            if longer.found and line.is_whole(longer.found["name"]):
                entry = longer
                entries.pop()
        if span[0] < span[1] or before != ",":
            entries.append(entry)
        if joint:
            start, before = (
                joint.end(),
                {"above": ">", "beat": ">", "level": "="}.get(joint.lastgroup or "", ","),
            )
    # A bracket beside a name is a seed or a handicap, unless everyone has nothing else.
    bracketed = [one for one in entries if one.found and one.found["open"]]
    if joints is _JOINTS or len(bracketed) < sum(bool(one.score) for one in entries):
        entries = [replace(one, found=None) if one.found and one.found["open"] else one for one in entries]
    to_par = any(one.score.startswith(("+", "-", "−")) for one in entries)
    return [replace(one, found=None) if one.score == "E" and not to_par else one for one in entries]


def _entry(line: Line, span: Span, joint: str) -> _Entry:
    found = _ENTRY.fullmatch(line.masked, *span) if span[1] - span[0] < _LONGEST else None
    # `Schalke 04` has no score yet.
    return _Entry(span, None if found and line.is_whole(line.text[slice(*span)]) else found, joint)


def _is_plainly_scored(line: Line, entry: _Entry) -> bool:
    """Whether the number cannot be the end of a new name."""
    found = entry.found
    if not found or found["only_mark"] or found["colon"] or ":" in entry.score:
        return bool(found)
    return not found["name"].strip(MASK) or line.is_whole(found["name"])


def _may_be_strokes(line: Line, entries: list[_Entry]) -> bool:
    """For two entrants, in a sport whose scores could be anything or are never totals."""
    golfing = all(one.score.isdecimal() and int(one.score) in _ROUND_OF_GOLF for one in entries)
    timed = all(":" in one.score and len(one.score) > 3 for one in entries)
    return line.sport.name in ("golf", "other") and (golfing or timed)


def _draft(line: Line, entries: list[_Entry], *, ordered: bool) -> Draft:
    matches = [one.found for one in entries if one.found]
    spans = [line.trim(*found.span("name")) for found in matches]
    ranks = [_RANK.match(line.masked, *span) for span in spans]
    numbered = all(rank or found["only_mark"] for rank, found in zip(ranks, matches, strict=True))
    if numbered:
        spans = [(rank.end() if rank else span[0], span[1]) for rank, span in zip(ranks, spans, strict=True)]
    sides: list[DraftSide] = []
    place = 0
    for entry, found, side in zip(entries, matches, line.sides(spans), strict=True):
        line.check_names(side)
        for name in side.names:
            if not name.exact and _INNER_NUMBER.search(name.text) and not line.is_whole(name.text):
                raise InputError(
                    f"Put a comma after each score, or quotes around “{name.text}”.", span=name.span
                )
        mark = (found["only_mark"] or found["mark"] or "").upper()
        place = place if entry.joint == "=" else len(sides) + 1
        sides.append(DraftSide(side.names, place if ordered and not mark else None, mark, *_numbers(found)))
    if numbered and not ordered:
        return _in_order(sides, [int(re.sub(r"\D", "", rank[0])) if rank else None for rank in ranks])
    ahead = [bool(found["countback"] or found["countback_inside"]) for found in matches]
    return (
        _counted_back(line, Draft(tuple(sides)), ahead) if any(ahead) and not ordered else Draft(tuple(sides))
    )


def _counted_back(line: Line, draft: Draft, ahead: list[bool]) -> Draft:
    """Among equal scores, those marked `(C/B)` come first, in the order typed."""
    if not (scores := line.sport.scores(line.rules)):
        raise InputError("Give the order after a countback like Ann: 72 > Bob: 72.")
    sides = ranked(draft, scores).sides
    count = len(sides)
    keys = [
        side.place and side.place * (count + 1) + (at if ahead[at] else count)
        for at, side in enumerate(sides)
    ]
    return _in_order(sides, keys)


def _in_order(sides: Sequence[DraftSide], keys: Sequence[int | None]) -> Draft:
    """The lowest key is first, and those with a mark are last."""
    places = places_by([None if side.mark else key for side, key in zip(sides, keys, strict=True)])
    order = sorted(zip(places, sides, strict=True), key=lambda one: one[0])
    return Draft(tuple(replace(side, place=None if side.mark else place) for place, side in order))


def _numbers(found: re.Match[str]) -> tuple[str, str]:
    """The score before any handicap, and the handicap."""
    score, bracket = found["score"] or "", found["bracket"] or ""
    if bracket.startswith(("+", "-", "E", "e")):
        raise InputError(
            f"“({bracket})” could be a handicap or a score to par. Write hcp {bracket}, or leave it out.",
            span=(found.start("bracket") - 1, found.end("bracket") + 1),
        )
    if found["sum"]:
        parts = [part.strip().replace(",", ".") for part in re.split("[-+/]", found["sum"])]
        first, *others = map(float, parts)
        total = float(score.replace(",", ".")) if re.fullmatch(_NUMBER, score) else None
        if total == round(first - sum(others), 6) and len(others) == 1 and "+" not in found["sum"]:
            return parts[0], parts[1]
        if total != round(first + sum(others), 6):
            raise InputError(
                f"{found['sum']} does not make {score}.", span=(found.start("sum"), found.end("score"))
            )
    return score, found["named"] or bracket or found["before"] or ""
