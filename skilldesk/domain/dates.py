"""Partial dates. A date is ISO text of as much as is known: `1987`, `1987-06` or `1987-06-05`."""

import calendar
import datetime
import locale
import re
from collections.abc import Iterable
from functools import lru_cache
from typing import Literal

from skilldesk.domain.errors import InputError
from skilldesk.domain.names import fold
from skilldesk.domain.patterns import regex

DateOrder = Literal["dmy", "mdy"]

_ISO = regex(r"(\d{4})(?:[-/. ](\d\d?|\?\?)(?:[-/. ](\d\d?|\?\?)\.?(?:[T ]\s*\d\d?:\d\d.*)?)?)?", re.ASCII)
_COMPACT = regex(r"(\d{4})(\d\d)(\d\d)", re.ASCII)
_NUMERIC = regex(r"(\d\d?)[-/. ] ?(\d\d?)[-/. ] ?(\d{4}|\d\d)\.?(?:,? +\d\d?:\d\d.*)?", re.ASCII)
_MONTH_YEAR = regex(r"(\d\d?)[-/.](\d{4})", re.ASCII)
_ZONE = regex(r" GMT[-+]\d{4}(?: \([^()]{,60}\))?$")
"""As web pages write it after a time."""
_MAX_LENGTH = 60

MONTHS = ("", "Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")
_MONTH_NAMES = (
    "january januar janner janvier enero gennaio januari janeiro stycznia января январь",
    "february februar fevrier febrero febbraio februari fevereiro lutego февраля февраль",
    "march marz maerz mrz mars marzo maart mrt marco marts marca марта",
    "april avril abril aprile kwietnia апреля апрель",
    "may mai mayo maggio mei maio maj maja мая май",
    "june juni juin junio giugno junho czerwca июня июнь",
    "july juli juillet julio luglio julho lipca июля июль",
    "august aout agosto augustus augusti sierpnia августа",
    "september septembre septiembre settembre setembro wrzesnia сентября сентябрь",
    "october oktober octobre octubre ottobre outubro pazdziernika октября октябрь",
    "november novembre noviembre novembro listopada ноября ноябрь",
    "december dezember decembre diciembre dicembre dezembro desember grudnia декабря декабрь",
)
_MONTH_NUMBERS = {
    fold(name): number for number, names in enumerate(_MONTH_NAMES, 1) for name in names.split()
}
_DAY_FIRST = regex(
    r"(?:[^\W\d][^\d\s,]*,? (?=\d\d?\D))?(?:(\d\d?)(?:er|st|nd|rd|th|o)?\W+(?:de |of )?)?"
    r"([^\W\d]{3,})\W+(?:de |del )?"
    r"(\d{4}|\d\d(?!:))(?: ?[гr]\.?)?(?:,? .*\d[:h]\d.*)?"
)
_BESIDE_FIGURES = regex(r"^[^\W\d]{2,10}\.?,? (?=\d+[-/.] ?\d+[-/.] ?\d)|(?<=\d\d),? \(?[^\W\d]{3,10}\.?\)?$")

_SERIAL = regex(r"[1-7]\d{4}(?:[.,]\d+)?")
_SERIAL_ZERO = datetime.date(1899, 12, 30)

_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_DAYS_FROM_TODAY = {"today": 0, "tonight": 0, "yesterday": -1, "last night": -1, "tomorrow": 1}
_NAMED_DAY = regex(r"(?:(last|next) )?([a-z]{3,9})")
_AGO = regex(r"(\d{1,3}) (day|week)s? ago", re.ASCII)
_YEARLESS_FIGURES = regex(r"(\d\d?)[/.](\d\d?)\.?", re.ASCII)
_YEARLESS_WORDS = regex(
    r"(?:(?P<weekday>[a-z]{3,9})\.?,? )??(?:(?P<day>\d\d?)(?:er|st|nd|rd|th)?[-. ]*(?:de |of )?"
    r"(?P<month>[^\W\d]{3,})\.?|(?P<month_first>[^\W\d]{3,})\.? ?(?P<day_last>\d\d?)(?:st|nd|rd|th)?)"
)
_LOOK_BACK = datetime.timedelta(days=120)
_LOOK_AHEAD = datetime.timedelta(days=92)
_FAR_YEARS = 2
_TIME = regex(
    r"(?P<hour>\d\d?)(?:(?:[:.h]|(?=\d\d$))(?P<minute>\d\d)(?::(?P<second>\d\d)(?:\.\d+)?)?)?"
    r" ?(?:(?P<half>[ap])\.?m\.?|(?P<unit>h|uhr))?",
    re.ASCII,
)


class AmbiguousDateError(InputError):
    """The text is one date if the day comes first, and another if the month does."""


def parse_date(given: str | datetime.date | None, order: DateOrder | None = None) -> str | None:
    """The partial ISO date that is spelt, or None for a blank. Nothing is guessed or filled in."""
    text = _ZONE.sub("", " ".join(str(given or "").split()))
    if not text.strip("?.-/ "):
        return None
    if text.lower() in ("today", "yesterday"):
        return (datetime.date.today() - datetime.timedelta(days=text.lower() == "yesterday")).isoformat()
    if len(text) > _MAX_LENGTH:
        raise _unreadable(text)
    text = without_weekday(text)
    if found := _ISO.fullmatch(text) or _COMPACT.fullmatch(text):
        year, month, day = (int(part) if part and part != "??" else 0 for part in found.groups())
        return _checked(text, year, month, day)
    if found := _MONTH_YEAR.fullmatch(text):
        return _checked(text, int(found[2]), int(found[1]), 0)
    if found := _NUMERIC.fullmatch(text):
        first, second, year = int(found[1]), int(found[2]), _full_year(int(found[3]))
        if order is None and first != second and 0 < first <= 12 and 0 < second <= 12:
            raise AmbiguousDateError(
                f"“{text}” could be {show_date(_checked(text, year, second, first))} or "
                f"{show_date(_checked(text, year, first, second))}.",
                field="date",
            )
        month_first = order == "mdy" or (order is None and second > 12)
        return _checked(text, year, first, second) if month_first else _checked(text, year, second, first)
    if parts := day_first_parts(text):
        return _checked(text, *parts)
    return _parse_with_month_name(text)


def parse_typed_date(
    text: str, order: DateOrder | None = None, *, near: str | None = None, today: datetime.date | None = None
) -> str | None:
    """As `parse_date`, and also `11 jan`, `4/1` and `last monday`, for a person who is shown the outcome.

    `order` is that of the user's locale. It settles only what could be read in both ways. A date without
    a year takes it from `near`, the date that was in use, or else from today.
    """
    today = today or datetime.date.today()
    said = fold(text[: _MAX_LENGTH + 1])
    if (days := _days_from_today(said, today)) is not None:
        return (today + datetime.timedelta(days=days)).isoformat()
    if found := _YEARLESS_FIGURES.fullmatch(said):
        first, second = int(found[1]), int(found[2])
        if order is None and first != second and 0 < first <= 12 and 0 < second <= 12:
            raise AmbiguousDateError(
                f"“{text}” could be {first} {MONTHS[second]} or {second} {MONTHS[first]}.", field="date"
            )
        month_first = second > 12 or (order == "mdy" and first <= 12)
        return _with_year(text, *((first, second) if month_first else (second, first)), near, today)
    if (found := _YEARLESS_WORDS.fullmatch(said)) and (
        not found["weekday"] or weekday_number(found["weekday"])
    ):
        month = month_number(found["month"] or found["month_first"])
        if month and (day := int(found["day"] or found["day_last"])) <= 31:
            return _with_year(text, month, day, near, today)
    try:
        return parse_date(text)
    except AmbiguousDateError:
        return parse_date(text, order)


def is_yearless(text: str) -> bool:
    """Whether it is a day and a month's name alone, such as `14 Oct`."""
    found = _YEARLESS_WORDS.fullmatch(fold(text[: _MAX_LENGTH + 1]))
    return bool(found and month_number(found["month"] or found["month_first"]))


def parse_date_cell(text: str, order: DateOrder | None = None) -> str | None:
    """As `parse_date`, and also the numbers that spreadsheets and programs keep dates as."""
    if _SERIAL.fullmatch(text):
        return str(_SERIAL_ZERO + datetime.timedelta(days=int(text[:5])))
    if re.fullmatch(r"1\d{9}(?:\d{3}|\.\d+)?", text):
        return str(datetime.datetime.fromtimestamp(int(text[:10]), datetime.UTC).date())
    if re.fullmatch(r"(?:19|20)\d\d(?:0[1-9]|1[0-2])", text):
        return f"{text[:4]}-{text[4:]}"
    return parse_date(text.removesuffix(".0"), order)


def parse_time(given: str | datetime.time | None) -> str | None:
    """`19:45` from `19:45`, `19.45`, `19h45`, `1945` or `7:45 pm`, with any seconds. None for a blank."""
    text = " ".join(str(given or "").split())
    if not text:
        return None
    found = _TIME.fullmatch(text.lower())
    if found and (found["minute"] or found["half"] or found["unit"]):
        hour, minute, second = (int(found[part] or 0) for part in ("hour", "minute", "second"))
        if (1 <= hour <= 12 if found["half"] else hour < 24) and minute < 60 and second < 60:
            hour = hour % 12 + 12 * (found["half"] == "p") if found["half"] else hour
            return f"{hour:02}:{minute:02}" + (f":{second:02}" if second else "")
    raise InputError(
        f"“{text[:_MAX_LENGTH]}” is not a time of day. Write it like 19:45 or 7:45 pm.", field="time"
    )


def order_of_pattern(pattern: str) -> DateOrder | None:
    """The order in a locale's short date pattern, such as `M/d/yy`. None if it does not show one."""
    if "MMM" in pattern:
        return None
    order = "".join(dict.fromkeys(re.findall("[dmy]", pattern.lower())))
    return "dmy" if order == "dmy" else "mdy" if order == "mdy" else None


def system_order() -> DateOrder | None:
    """The order in which the user's locale writes a date. The C locale is nobody's choice, and has none."""
    before = locale.setlocale(locale.LC_TIME)
    try:
        name = locale.setlocale(locale.LC_TIME, "")
        written = datetime.date(2033, 11, 22).strftime("%x")
    except locale.Error:
        return None
    finally:
        locale.setlocale(locale.LC_TIME, before)
    if name.partition(".")[0] in ("C", "POSIX"):
        return None
    return "dmy" if written.startswith("22") else "mdy" if written.startswith("11") else None


def years_from_the_rest(date: str | None, others: Iterable[str | None]) -> int:
    """The years between `date` and the nearest of `others` if that is two or more, else 0.

    The gap is rounded to whole years, since a slip in the year leaves the day and month near the rest.
    """
    gaps = [abs(_in_years(date) - _in_years(other)) for other in others if date and other]
    years = round(min(gaps, default=0))
    return years if years >= _FAR_YEARS else 0


def _in_years(date: str) -> float:
    year, month = (*map(int, date.split("-")), 6.5)[:2]
    return year + month / 12


@lru_cache(1 << 10)
def month_number(word: str) -> int | None:
    """From its name, or from three or more of its first letters if they fit only one month."""
    word = fold(word)
    found = {number for name, number in _MONTH_NUMBERS.items() if len(word) > 2 and name.startswith(word)}
    return found.pop() if len(found) == 1 else None


def without_weekday(text: str) -> str:
    """`Sa. 12.08.2023` and `12/08/2023 (Sat)` as their figures alone."""
    return _BESIDE_FIGURES.sub("", text) if re.search(r"\d[-/.] ?\d+[-/.] ?\d", text) else text


def day_first_parts(text: str) -> tuple[int, int, int] | None:
    """The year, month and day (or 0) of `3. März 2024` or `março 2024`. None for any other text."""
    found = _DAY_FIRST.fullmatch(fold(text))
    if not found or not (month := month_number(found[2])) or not (found[1] or len(found[3]) == 4):
        return None
    return _full_year(int(found[3])), month, int(found[1] or 0)


def weekday_number(word: str) -> int | None:
    """Monday is 1."""
    return next((number for number, name in enumerate(_WEEKDAYS, 1) if name.startswith(word)), None)


def _days_from_today(said: str, today: datetime.date) -> int | None:
    """`monday` is the latest Monday, which may be today; `last monday` is never today."""
    if found := _AGO.fullmatch(said):
        return -int(found[1]) * (7 if found[2] == "week" else 1)
    if (found := _NAMED_DAY.fullmatch(said)) and (weekday := weekday_number(found[2])):
        back = (today.isoweekday() - weekday) % 7
        return 7 - back if found[1] == "next" else -(back or 7) if found[1] else -back
    return _DAYS_FROM_TODAY.get(said)


def _with_year(text: str, month: int, day: int, near: str | None, today: datetime.date) -> str:
    """Old results are mostly typed forwards in time, and few are dated far ahead of today."""
    if not day:
        raise _unreadable(text)
    year, *known = map(int, (near or today.isoformat()).split("-"))
    if known:
        anchor = datetime.date(year, *(*known, 1)[:2])
        first = anchor - _LOOK_BACK
        year = first.year + ((month, day) < (first.month, first.day))
        if anchor <= today and (year, month, day) > (today + _LOOK_AHEAD).timetuple()[:3]:
            year -= 1
    return _checked(text, year, month, day)


def _unreadable(text: str) -> InputError:
    return InputError(
        f"“{text[:_MAX_LENGTH]}” is not a date. Write it like 2016-09-30, 30 Sep 2016, 2016-09 or 2016.",
        field="date",
    )


def _parse_with_month_name(text: str) -> str:
    from dateutil import parser

    if not any(name.lower() in text.lower() for name in MONTHS[1:]):
        raise _unreadable(text)
    try:
        # Parts that differ between two defaults are parts that the text does not give.
        one, other = (
            parser.parse(text, default=default, dayfirst=True, ignoretz=True)
            for default in (datetime.datetime(2000, 1, 1), datetime.datetime(2004, 3, 15))
        )
    except (ValueError, ArithmeticError):
        raise _unreadable(text) from None
    if one.year != other.year or one.month != other.month:
        raise _unreadable(text)
    year = one.year if str(one.year) in text else _full_year(one.year % 100)
    return _checked(
        text, year, one.month, one.day if re.search(r"\d\D+\d", text) and one.day == other.day else 0
    )


def _full_year(year: int) -> int:
    """A two-digit year is the latest one no more than a year ahead."""
    latest = datetime.date.today().year + 1
    return year if year >= 100 else latest - (latest - year) % 100


def _checked(text: str, year: int, month: int, day: int) -> str:
    if not 1000 <= year <= 2999:
        problem = "the year must be from 1000 to 2999"
    elif month > 12 or (day and not month):
        problem = f"there is no month {month}"
    elif day and day > (days := calendar.monthrange(year, month)[1]):
        problem = f"{MONTHS[month]} {year} has {days} days"
    else:
        return "-".join(f"{part:02}" for part in (year, month, day) if part)
    raise InputError(f"“{text}” is an impossible date: {problem}.", field="date")


def show_date(date: str | None) -> str:
    """`30 Sep 2016`, `Sep 2016`, `2016`, or nothing."""
    if not date:
        return ""
    year, month, day = (*map(int, date.split("-")), 0, 0)[:3]
    return " ".join(str(part) for part in (day, MONTHS[month], year) if part)


def date_key(date: str | None, *, end: bool = False) -> int:
    """The date as the number yyyymmdd, 0 if missing. Unknown parts are 00, or 99 for the `end` of a range."""
    return int((date or "").replace("-", "").ljust(8, "9" if end else "0"))


def date_from_key(key: int) -> str | None:
    parts = (key // 10_000, key // 100 % 100, key % 100)
    return "-".join(f"{part:02}" for part in parts if part) or None


def within(date: str, since: str | None, until: str | None) -> bool:
    return date_key(since) <= date_key(date) <= date_key(until, end=True)


def checked_period(since: str | None, until: str | None) -> tuple[str | None, str | None]:
    """Both dates in ISO form, or an `InputError` if they run backwards."""
    since, until = parse_date(since), parse_date(until)
    if date_key(since) > date_key(until, end=True):
        raise InputError(
            f"The end, {show_date(until)}, is before the start, {show_date(since)}.", field="date"
        )
    return since, until
