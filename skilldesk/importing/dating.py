"""A column of dates, read in one order of day and month."""

import datetime
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import groupby, permutations
from operator import itemgetter

from skilldesk.domain.dates import (
    AmbiguousDateError,
    DateOrder,
    is_yearless,
    month_number,
    parse_date,
    parse_date_cell,
    parse_time,
    weekday_number,
)
from skilldesk.domain.errors import InputError
from skilldesk.importing.cells import is_blank, without_day_name
from skilldesk.importing.choices import Doubt, either

_DAY_AND_MONTH = re.compile(r"(?:[^\W\d]+\.?,? )?(\d\d?)[-/. ] ?(\d\d?)[-/. ] ?\d\d")
_IN_TWOS = re.compile(r"(\d\d)[-/.](\d\d?)[-/.](\d\d?)\.?")
_RUN_TOGETHER = re.compile(r"(\d\d)(\d\d)((?:19|20)?\d\d)")
_ORDERS: tuple[DateOrder, ...] = ("dmy", "mdy")
_FEWEST_IN_A_RUN = 3
_UNFIXED = ("TBA", "TBC", "TBD", "UNKNOWN")
_NEVER = ("0000-00-00", "00/00/0000", "00.00.0000", "0001-01-01", "1899-12-30", "1900-01-00", "30/12/1899")
"""What spreadsheets and databases show for an empty date."""
_YEARLESS = re.compile(r"([0-3]?\d)[-/.]([0-3]?\d)\.?")
_SHORT_MONTH = re.compile(r"([^\W\d]{3,})\.?[- ]'?(\d\d)")
_WITH_TIME = re.compile(
    r"(.*\d\.?|.*\b\d\d?\w{0,2}\.? (?:de |of )?[^\W\d]{3,10}?\.?)"
    r"(?:,? (?:at |- )?|T)(\d\d?:\d\d(?::\d\d)?(?: ?[ap]\.?m\.?)?)(?![\d:]).*"
    r"|(\d+[-/.]\d+[-/.]\d+)[ _T]([0-2]\d[-.h]?[0-5]\d)(?:[-.]?[0-5]\d)?",
    re.IGNORECASE,
)
_ROUGH = re.compile(r"(?:[?xX]{1,2}[-/. ]|(\d\d?) ?[-–&] ?(\d\d?)(?=[/.]\d\d?[/.]| [^\W\d]))(.+\d{4})")
"""A day that is not known leaves the month, and of several days the first is taken."""
_WEEKDAY = re.compile(r"^[^\W\d]{2,10}\.?,? "), re.compile(r",? \(?[^\W\d]{2,10}\.?\)?$")
_DAY = r"[0-3]?\d(?:st|nd|rd|th|er|\.)?"
_IN_WORDS = rf"{_DAY} (?:de |of )?[^\W\d]{{3,12}}\.?|[^\W\d]{{3,9}}\.?[ /]{_DAY}"
_WHOLE_DATES = (
    re.compile(r"(?<![\d./])(?:\d{4}([-/.])\d\d?\1\d\d?|\d\d?([-/.]) ?\d\d?\2 ?(?:19|20)?\d\d)(?!\d)"),
    re.compile(rf"\b(?:{_IN_WORDS}),? (?:de )?(?:19|20)\d\d\b"),
)
_LEADING_DAY = re.compile(
    rf"\W*(?:[^\W\d]{{2,9}}\.?,? )??(\d\d?\.\d\d?\.|\d\d?/\d\d?|{_IN_WORDS})(?![\w-]|:\d)"
)
_YEAR = re.compile(r"(?<!\d)(?:19|20)\d\d(?!\d)")


def without_time(text: str) -> str:
    """A date that has no year loses its weekday too, in whatever language."""
    if text.startswith(("1970-01-01 00:00", "1970-01-01T00:00")):
        return ""  # The start of a computer's clock.
    if (found := _ROUGH.fullmatch(text)) and int(found[1] or 0) < int(found[2] or 1):
        text = (found[1] or "") + found[3]
    text = without_day_name(text)
    if found := _WITH_TIME.fullmatch(text) if len(text) < 60 else None:
        text = found[1] or found[3]
    return _alone(text)


@lru_cache(1 << 12)
def _alone(text: str) -> str:
    """A day recurs with many times, so this is remembered."""
    if len(text) <= len("2024-05-20") and not text.strip("0123456789-/."):
        return text
    if (within := date_within(text)) not in ("", text) and not _days([text], "dmy"):
        return within
    return next(
        (bare for form in _WEEKDAY if (bare := form.sub("", text)) != text and lacks_year(bare)), text
    )


def date_within(text: str, yearless: bool = False) -> str:
    """The first date among other words. One without a year must begin the text."""
    dates = (found[0] for form in _WHOLE_DATES for found in form.finditer(text[:200]))
    if date := next((one for one in dates if _days([one], None) or _days([one], "dmy")), ""):
        return date
    found = _LEADING_DAY.match(text) if yearless else None
    # `Jan 3` and `May 11` may be a player and a score.
    alone = found and (found[1][0].isdecimal() or not re.search(r"\d", text[found.end() :]) or ":" in text)
    return found[1] if found and alone and lacks_year(found[1]) else ""


def is_a_date_twice(text: str) -> bool:
    """Whether it gives one date in two forms, of which one is understood."""
    date = date_within(text)
    rest = re.findall(r"\w+", text.replace(date, ""))
    again = {part.lstrip("0") for part in re.findall(r"\d+", date)}
    return bool(date) and any(word in again for word in rest) and len(rest) < 5


def is_day(text: str) -> bool:
    """Whether it can only be a date without a year. `5/10` needs a time beside it, or it may be a score."""
    return is_yearless(bare := without_time(text)) or (":" in text and lacks_year(bare))


def likely_years(first: str, order: DateOrder | None, titles: Iterable[str]) -> list[int]:
    """For the first date: the years in the titles and the latest two, or those that its weekday allows."""
    now = datetime.date.today().year
    named = [int(year) for title in titles for year in _YEAR.findall(title)]
    fitting = [
        year
        for year in (*named, *range(now, now - 18, -1))
        for day in _days(with_years([without_time(first)], year, order), order)
        if day.isoweekday() in map(weekday_number, re.findall("[a-z]{3,}", first.lower()))
    ]
    return list(dict.fromkeys(fitting or [*named[:2], now, now - 1]))[:4]


def time_in(text: str) -> str:
    """The time of day after a date. Spreadsheets write midnight where there is none."""
    text = without_day_name(text)
    found = _WITH_TIME.fullmatch(text) if len(text) < 60 else None
    try:
        time = parse_time(found[2] or found[4].replace("-", ":")) if found else None
    except InputError:
        return ""
    return "" if time in (None, "00:00") else str(time)


def date_order(texts: Iterable[str]) -> DateOrder | None:
    """The order that the dates themselves prove. None if it does not matter."""
    proofs: Counter[DateOrder] = Counter()
    doubtful = ""
    for text in map(_in_a_leap_year, texts):
        if found := _DAY_AND_MONTH.match(text):
            first, second = int(found[1]), int(found[2])
            if (first > 12) != (second > 12):
                proofs["dmy" if first > 12 else "mdy"] += 1
            elif first != second:
                doubtful = doubtful or text
    if proofs and min(proofs["dmy"], proofs["mdy"]) * 10 <= proofs.total():
        return proofs.most_common()[0][0]
    labels = {"dmy": "Day first", "mdy": "Month first"}
    if proofs:
        raise either(
            Doubt.DATES,
            "Some dates have the day first and others the month. Which is right?",
            "dates",
            labels,
        )
    try:
        parse_date(doubtful)
    except AmbiguousDateError as error:
        raise either(Doubt.DATES, f"The dates can be read in two ways: {error}", "dates", labels) from None
    except InputError:
        return "dmy"  # Impossible in either order, and held back later.
    return None


def evident_order(texts: Iterable[str]) -> DateOrder | None:
    """Where every date could be read both ways: the order in which they make a run, if only one does.

    A club meets on several days of a month, not on the 7th of several months. Only the 1st is used so.
    """
    texts = list(dict.fromkeys(_in_a_leap_year(text) for text in texts if not is_blank(text)))
    days = {order: _days(texts, order) for order in _ORDERS}
    if not all(days.values()) or len(texts) < _FEWEST_IN_A_RUN:
        return None
    for order, other in permutations(_ORDERS):
        own, theirs = days[order], days[other]
        tighter = _span(own) * 8 < _span(theirs) and any(day.day > 1 for day in theirs)
        ordered = len(own) > 5 and _in_order(own) and not _in_order(theirs) and _span(own) <= _span(theirs)
        if tighter or ordered:
            return order
    return None


def year_first(texts: Iterable[str]) -> dict[str, str]:
    """Each of `24-03-16` as `2024-03-16`. Empty unless they are then far closer together than otherwise."""
    parts = {text: _IN_TWOS.fullmatch(text) for text in texts if re.match(r"\d(?!\d{3}\D)", text)}
    written = {text: f"20{one[1]}-{one[2]}-{one[3]}" for text, one in parts.items() if one}
    if len(written) < max(2, len(parts)) or not (days := _days(written.values(), None)):
        return {}
    others = filter(None, (_days(written, order) for order in _ORDERS))
    recent = max(days).year <= datetime.date.today().year + 1
    return written if recent and all(_span(days) * 2 < _span(one) for one in others) else {}


def with_marks(texts: Iterable[str]) -> dict[str, str]:
    """Each of `160324` or `16032024` with points between its parts. Empty if they are dates as they stand."""
    parts = {text: _RUN_TOGETHER.fullmatch(text) for text in texts if not is_blank(text)}
    if not all(parts.values()) or all(
        re.fullmatch(r"(?:19|20)\d\d(?:0[1-9]|1[0-2]).*", text) for text in parts
    ):
        return {}
    return {text: ".".join(one.groups()) for text, one in parts.items() if one}


def _days(texts: Iterable[str], order: DateOrder | None) -> list[datetime.date]:
    """Empty unless all are whole dates."""
    try:
        return [datetime.date.fromisoformat(parse_date(text, order) or "") for text in texts]
    except (InputError, ValueError):
        return []


def _span(days: list[datetime.date]) -> int:
    return (max(days) - min(days)).days


def _in_order(days: list[datetime.date]) -> bool:
    return days in (sorted(days), sorted(days, reverse=True))


def _in_a_leap_year(text: str) -> str:
    """There every day and month is a date."""
    return f"{found[1]}.{found[2]}.2000" if (found := _YEARLESS.fullmatch(text)) else text


def date_in(text: str, order: DateOrder | None) -> str | None:
    unfixed = is_blank(text) or text.upper() in _UNFIXED or text in _NEVER
    return None if unfixed else parse_date_cell(text, order)


def lacks_year(text: str) -> bool:
    return is_yearless(text) or bool(_YEARLESS.fullmatch(text))


def with_years(texts: Sequence[str], year: int, order: DateOrder | None) -> list[str]:
    """Each date without a year takes the one that puts it nearest the date above. The first takes `year`."""
    above: datetime.date | None = None
    dated = []
    for text in texts:
        if lacks_year(text):
            with suppress(InputError, ValueError):
                leap = _in_a_leap_year(text) if _YEARLESS.fullmatch(text) else f"{text} 2000"
                month_and_day = (parse_date(leap, order) or "")[4:]
                month = int(month_and_day[1:3])
                year += round((above.month - month) / 12) if above else 0
                text = f"{year}{month_and_day}"
                above = datetime.date.fromisoformat(text)
        dated.append(text)
    return dated


def by_seasons(texts: Sequence[str], seasons: Sequence[str], year: int, order: DateOrder | None) -> list[str]:
    """As `with_years`, but each season starts as many years from the first as its name says."""
    starts = [int(found[0]) if (found := _YEAR.search(season)) else 0 for season in seasons]
    if not all(starts):
        return with_years(texts, year, order)
    runs = groupby(zip(starts, texts, strict=True), itemgetter(0))
    return [
        date
        for start, run in runs
        for date in with_years([text for _, text in run], year + start - starts[0], order)
    ]


def with_neighbours(texts: Sequence[str], order: DateOrder | None) -> list[str]:
    """Among whole dates, one without a year takes the year that puts it nearest the date above."""
    dated = list(texts)
    for at in (at for at, text in enumerate(texts) if at and lacks_year(text)):
        for above in _days([dated[at - 1]], order):
            years = (with_years([texts[at]], above.year + step, order) for step in (0, 1, -1))
            days = [day for one in years for day in _days(one, order)]
            dated[at] = str(min(days, key=lambda day: abs(day - above), default=texts[at]))
    return dated


def running_months(texts: Iterable[str]) -> dict[str, str]:
    """Each of `Jan-23`, `Feb-23`… as `1.2023`. Empty unless they follow one another, as days would not."""
    months = {}
    for text in filter(None, texts):
        if not (found := _SHORT_MONTH.fullmatch(text)) or not (month := month_number(found[1])):
            return {}
        months[text] = int((parse_date(f"1.1.{found[2]}") or "")[:4]) * 12 + month - 1
    if len(months) < 2 or max(months.values()) - min(months.values()) >= len(months):
        return {}
    return {text: f"{count % 12 + 1}.{count // 12}" for text, count in months.items()}
