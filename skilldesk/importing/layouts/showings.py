"""How an entrant did, from one cell: a place, a score, a time, or why there is none."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from skilldesk.domain.errors import InputError
from skilldesk.domain.names import fold
from skilldesk.importing.cells import (
    DUMMY_DATE,
    Kind,
    decimal_mark,
    flag_in,
    is_blank,
    kind_of,
    number_in,
    ordinal_in,
)
from skilldesk.importing.recognition import Columns
from skilldesk.sports.scores import read_score

_PLACE = re.compile(r"[t=p]? ?(\d{1,6})(?:\.0*|st|nd|rd|th|e|er|ere|eme|o|°)? ?[=t]?")
PLACE_WORDS = dict.fromkeys(("w", "win", "won", "winner", "d", "draw", "tie"), 1) | dict.fromkeys(
    ("l", "loss", "lost"), 2
)
_MARK = re.compile(r"dn[fscq]|ds?q|nc|ret(?:ired)?|rtd|wd|mc|cut|ocs|otl|ex|dnpq|nr|pu|ur|f|r")
_INITIALS = re.compile(r"(?![IVX]+$)[A-Z]{2,3}")
"""Among places, any language's mark for someone without one. Roman numerals are not."""
_CLOCK = re.compile(r"(?:(\d+):)?(\d+):(\d\d(?:[.,]\d+)?)")
_SPELT_TIME = re.compile(
    r"(?:(\d+) ?(?:h|時間|小时|시간) ?)?(\d+) ?(?:m(?:in|n)?|['’′分분]|(?<=h\d\d)[:.]) ?"
    r"(\d\d?(?:[.,]\d+)?) ?(?:s(?:ec)?|''|[\"”″秒초])?"
)
_DOTTED_TIME = re.compile(r"(\d)\.([0-5]\d)\.([0-5]\d(?:,\d+)?)")
_LONGER_THAN_A_RACE = 10**7
_THOUSANDTHS = re.compile(r"(?<=\d:\d\d):(\d{3})$")
_NO_TIME = re.compile(
    r"(?:\S*1899\S* )?(?:0+:)+0+(?:[.,]0+)?|(?:9+|23):59:59(?:[.,]9+)?|(?:99:)+[59]9(?:[.,]9+)?"
)
_GAP = re.compile(r"(\+)? ?([\d:]{1,9}(?:[.,]\d+)?) ?s?")
_SAME_TIME = re.compile(r"[smz]\.t\.?|,,|\"|''", re.IGNORECASE)
_BEHIND = re.compile(rf"\+|(?:{_SAME_TIME.pattern})$", re.IGNORECASE)
_SAMPLE, _LONGEST_TIME = 400, 40
LAPS = re.compile(r"\b(?:laps|runden|tours|vueltas|giri|voltas|rondes)\b", re.IGNORECASE)
FAULTS = re.compile(r"faults|fehler|fautes|faltas|strafpun[kt]|errors|mistakes", re.IGNORECASE)
_WORD = re.compile(r"[^\W\d](?:[^\W\d]|[ ./]){0,19}")


@dataclass(frozen=True, slots=True)
class Showing:
    """A place, a score, or why there is neither."""

    number: float | None
    mark: str = ""


def seconds_in(text: str) -> float | None:
    text = _THOUSANDTHS.sub(r".\1", DUMMY_DATE.sub("", text)) if ":" in text else text
    found = _CLOCK.fullmatch(text) or _SPELT_TIME.fullmatch(text) or _DOTTED_TIME.fullmatch(text)
    if not found or len(text) > _LONGEST_TIME:
        return None
    return int(found[1] or 0) * 3600 + int(found[2]) * 60 + float(found[3].replace(",", "."))


def are_times(columns: Columns, at: int) -> bool:
    """Gaps to the winner, as in `+11.9`, are times only below the winner's own."""
    cells = columns.cells(at)
    figures = [cell for cell in cells if not _WORD.fullmatch(cell)]
    led = bool(figures) and seconds_in(figures[0]) is not None and columns.table.rows[0][at] == figures[0]
    timed = sum(seconds_in(cell) is not None or (led and cell[0] == "+") for cell in figures)
    return timed > 0.9 * len(figures) and timed * 2 > len(cells)


def time_shown(text: str, decimal: str) -> Showing:
    """A word in place of a time says, in whatever language, that the entrant did not finish. So do the
    noughts and nines of timing programs."""
    if _WORD.fullmatch(text) and not is_blank(text):
        return Showing(None, text.upper() if len(text) < 5 else "DNF")
    return Showing(None, "DNF") if _NO_TIME.fullmatch(text) else showing(text, decimal, "score")


def without_gaps(cells: Sequence[str]) -> list[str]:
    """Full times for those that are given as behind the winner's. Without plus signs, gaps are far shorter
    than the winner's time, and rise to the end of the list."""
    times, leader = list(cells), None
    known = [one for one in map(seconds_in, cells[:_SAMPLE]) if one]
    unsigned = len(known) > 3 and known[1] < known[0] / 4 and known[1:] == sorted(known[1:])
    for at, cell in enumerate(cells if unsigned or any(map(_BEHIND.match, cells)) else ()):
        gap = _GAP.fullmatch(cell)
        if leader and _SAME_TIME.fullmatch(cell):
            times[at] = times[at - 1]
        elif leader and gap and (gap[1] or unsigned):
            behind = seconds_in(gap[2]) or read_score(gap[2].replace(",", ".")) or 0
            minutes, seconds = divmod(round(leader + behind, 3), 60)
            times[at] = f"{minutes:.0f}:{seconds:06.3f}"
        else:
            leader = seconds_in(cell) or leader
    return times


def score_beside_place(text: str, decimal: str) -> float | None:
    if kind_of(text) is Kind.NUMBER:
        return number_in(text, decimal)
    return None if _NO_TIME.fullmatch(text) or text[:1] == "+" else seconds_in(text) or read_score(text)


def after_count(fewest: bool, shown: Showing | InputError, count: str) -> Showing:
    """A number that orders them by the most laps or the `fewest` faults, and then by the least time."""
    if isinstance(shown, InputError):
        raise shown
    if shown.number is None:
        return shown
    counted = time_shown(count, decimal_mark([count])) if fewest else showing(count, "point", "score")
    if fewest and counted.number is None:
        return counted
    return Showing(shown.number + (1 if fewest else -1) * _LONGER_THAN_A_RACE * (counted.number or 0))


def place_shown(text: str) -> Showing:
    said = fold(text)
    said = lead if (lead := said.partition(" (")[0]) in PLACE_WORDS else said
    if (found := _PLACE.fullmatch(said)) or said in PLACE_WORDS:
        return Showing(int(found[1]) if found else PLACE_WORDS[said])
    if place := ordinal_in(text):
        return Showing(place)
    return Showing(None, text) if _INITIALS.fullmatch(text) else showing(text, "point", "place")


def win_shown(text: str) -> Showing:
    return Showing(1 if flag_in(text, "place") else 2)


def showing(text: str, decimal: str, field: str) -> Showing:
    if _MARK.fullmatch(fold(text)):
        return Showing(None, text.upper())
    if is_blank(text):
        raise InputError(f"The {field} is missing. For someone who did not finish, write DNF.", field=field)
    if (seconds := seconds_in(text)) is not None:
        return Showing(seconds)
    return Showing(0 if text == "E" else number_in(text, decimal, field))


def less_stake(decimal: str, unit: float, shown: Showing | InputError, stake: str) -> Showing:
    if isinstance(shown, InputError):
        raise shown
    paid = seconds_in(stake) or number_in(stake, decimal, "stake") or 0
    return shown if shown.number is None else Showing(round(shown.number - unit * paid, 6))
