"""The date and the time of day at either end of a line."""

import datetime
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import get_args

from skilldesk.domain.dates import AmbiguousDateError, DateOrder, parse_time, parse_typed_date
from skilldesk.domain.errors import InputError
from skilldesk.domain.patterns import regex
from skilldesk.entry.drafts import Draft, Span, either
from skilldesk.entry.scanning import Line

_EARLIEST_YEAR = 1800
_LONGEST_ENDING = 60

_MONTH = (
    r"(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?"
    r"|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\b\.?"
)
_WEEKDAY = r"(?:mon|tue|tues|wed|wednes|thu|thurs?|fri|sat|satur|sun)(?:day)?\b\.?"
_NTH = r"(?:3[01]|[0-2]?\d)(?:st|nd|rd|th)?"
_DAY_MONTH = rf"(?:{_WEEKDAY},? )?{_NTH} (?:of )?{_MONTH}"
_MONTH_DAY = rf"(?:{_WEEKDAY},? )?{_MONTH} {_NTH}"
_DAY = (
    rf"\d{{4}}[-/.]\d\d?[-/.]\d\d?|(?:{_WEEKDAY},? )?\d\d?[./-]\d\d?[./-]\d{{4}}"
    rf"|(?:{_DAY_MONTH}|{_MONTH_DAY}),? \d{{4}}"
)
_SPOKEN = rf"(?:last|next) {_WEEKDAY}"
_CLOCK = r"(?:[01]?\d|2[0-3]):[0-5]\d(?::[0-5]\d)?"
_AM_PM = r"\d\d?(?:[:.]\d\d)? ?[ap]\.?m\b\.?"
_VERB = r"\s+(?:vs?\.?|d|beat)\b"


def _pattern(form: str) -> re.Pattern[str]:
    return regex(form, re.IGNORECASE)


_BULLET = _pattern(r"\s*(?:[-–—•*]|(?-i:FT):?)\s")
_DATE_FIRST = _pattern(
    rf"[\[(]?(?:on )?(?:({_DAY}|{_SPOKEN}|\d{{4}}-\d\d|\d\d?[./]\d\d?[./]\d\d(?!{_VERB}))[\])]?[:,]?"
    rf"|(\d{{4}}|[\w ./-]{{0,14}}[ ./-]\d{{4}}|today|yesterday|{_WEEKDAY}|\d\d?[./]\d\d?\.?):)\s"
)
_DATE_LAST = _pattern(rf"\s(?:on |@ ?)?(?:({_DAY}|{_SPOKEN}|(?-i:today|yesterday))|\(({_DAY})\))\.?$")
_DATE_AFTER_AT = _pattern(rf"\s@ ?(\d{{4}}|{_WEEKDAY}|\d\d?[./]\d\d?(?:[./]\d\d)?|{_MONTH} \d{{4}})$")
_TIME_FIRST = _pattern(rf"[\[(]?({_AM_PM}|{_CLOCK})[\])]?[:,]?\s")
_TIME_LAST = _pattern(rf"\s(?:(?:at |@ ?)({_AM_PM}|{_CLOCK})|\(?({_AM_PM})\)?)$")

# These may be names or scores instead: `Jan 4 Lucy 2`, `Sheffield Wednesday`, `1860 Munich`.
_LIKELY_FIRST = _pattern(
    rf"(?:on )?({_DAY_MONTH}|{_MONTH_DAY}|{_MONTH} \d{{4}}|today|yesterday|(?<=on ){_WEEKDAY})[:,]?\s"
)
_AFTER_CUE = r"(?:(?<=on )|(?<=[@(])|(?<=[@\d)] )|(?<=, ))"
_LIKELY_LAST = _pattern(rf"\s(?:on |@ ?|\()?({_DAY_MONTH}|{_AFTER_CUE}(?:{_MONTH_DAY}|{_WEEKDAY}))\)?\.?$")
_POSSIBLE_FIRST = _pattern(rf"(\d{{4}}|{_WEEKDAY}),?\s")
_POSSIBLE_LAST = _pattern(r"\s(?:in |\()?(\d{4})\)?\.?$")


@dataclass(frozen=True, slots=True)
class Calendar:
    """What a typed date leaves unsaid."""

    order: DateOrder | None = None
    """Whether the user's locale puts the day or the month first."""
    near: str | None = None
    """The date in use, which gives `11 jan` its year."""

    def date(self, text: str, span: Span) -> str | None:
        try:
            return parse_typed_date(text[slice(*span)], self.order, near=self.near)
        except InputError as error:
            error.span = span
            raise


ANY_DAY = Calendar()


def with_when(line: Line, calendar: Calendar, read: Callable[[int, int], Draft]) -> Draft:
    """The match that `read` finds between two positions, with the date and time around it."""
    try:
        return _with_when(line, calendar, read)
    except AmbiguousDateError:
        return either(
            [_with_when(line, replace(calendar, order=order), read) for order in get_args(DateOrder)]
        )


def _with_when(line: Line, calendar: Calendar, read: Callable[[int, int], Draft]) -> Draft:
    bullet = _BULLET.match(line.masked)
    span, date, time = line.trim(bullet.end() if bullet else 0, len(line.text)), None, None
    # A time may stand on either side of the date.
    for _ in range(2):
        if not date and (found := next(_edges(line, span, _DATE_FIRST, _DATE_LAST, _DATE_AFTER_AT), None)):
            date, span = calendar.date(line.text, found[0]), found[1]
        if not time and (found := next(_edges(line, span, _TIME_FIRST, _TIME_LAST), None)):
            time, span = parse_time(line.text[slice(*found[0])]), found[1]
    draft = read(*span) if date else _perhaps_dated(line, span, calendar, read)
    return either([replace(one, date=date or one.date, time=time or one.time) for one in draft.readings])


def _edges(
    line: Line, span: Span, first: re.Pattern[str], *lasts: re.Pattern[str]
) -> Iterator[tuple[Span, Span]]:
    """What the patterns find at the start and at the end, each with the rest of the line."""
    start, end = span
    if found := first.match(line.masked, start, end):
        yield found.span(found.lastindex or 0), line.trim(found.end(), end)
    for last in lasts:
        if found := last.search(line.masked, max(start, end - _LONGEST_ENDING), end):
            yield found.span(found.lastindex or 0), line.trim(start, found.start())


def _perhaps_dated(line: Line, span: Span, calendar: Calendar, read: Callable[[int, int], Draft]) -> Draft:
    def dated(first: re.Pattern[str], last: re.Pattern[str]) -> Iterator[Draft]:
        for when, rest in _edges(line, span, first, last):
            with suppress(InputError):
                date = calendar.date(line.text, when) or ""
                if _EARLIEST_YEAR <= int(date[:4]) <= datetime.date.today().year + 1:
                    yield either([replace(one, date=date) for one in read(*rest).readings])

    likely = next(dated(_LIKELY_FIRST, _LIKELY_LAST), None)
    other = likely or next(dated(_POSSIBLE_FIRST, _POSSIBLE_LAST), None)
    try:
        plain = read(*span)
    except InputError:
        if other:
            return other
        raise
    if not other or _same_names(plain, other) or _knows_the_difference(line, plain, other):
        return plain
    return likely or either([plain, other])


def _same_names(one: Draft, other: Draft) -> bool:
    return [name.span for name in one.names] == [name.span for name in other.names]


def _knows_the_difference(line: Line, plain: Draft, dated: Draft) -> bool:
    """Whether the names that hold the supposed date are known players."""
    shared = {name.span for name in dated.names}
    return all(name.exact or line.knows(name.text) for name in plain.names if name.span not in shared)
