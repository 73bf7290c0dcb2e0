"""A column of dates, read in one order of day and month."""

import datetime
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress

from skilldesk.domain.dates import (
    AmbiguousDateError,
    DateOrder,
    is_yearless,
    month_number,
    parse_date,
    parse_date_cell,
    parse_time,
)
from skilldesk.domain.errors import InputError
from skilldesk.importing.cells import is_blank, without_day_name
from skilldesk.importing.choices import Doubt, either

_DAY_AND_MONTH = re.compile(r"(?:[^\W\d]+\.?,? )?(\d\d?)[-/. ] ?(\d\d?)[-/. ] ?\d\d")
_YEARLESS = re.compile(r"([0-3]?\d)[-/.]([0-3]?\d)\.?")
_SHORT_MONTH = re.compile(r"([^\W\d]{3,})\.?[- ]'?(\d\d)")
_WITH_TIME = re.compile(
    r"(.*\d\.?)(?:,? (?:at |- )?|T)(\d\d?:\d\d(?::\d\d)?(?: ?[ap]\.?m\.?)?)(?![\d:]).*"
    r"|(\d+[-/.]\d+[-/.]\d+)[ _T]([0-2]\d[-.h]?[0-5]\d)(?:[-.]?[0-5]\d)?",
    re.IGNORECASE,
)


def without_time(text: str) -> str:
    text = without_day_name(text)
    found = _WITH_TIME.fullmatch(text) if len(text) < 60 else None
    return found[1] or found[3] if found else text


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
    for text in texts:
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


def date_in(text: str, order: DateOrder | None) -> str | None:
    return None if is_blank(text) else parse_date_cell(text, order)


def lacks_year(text: str) -> bool:
    return is_yearless(text) or bool(_YEARLESS.fullmatch(text))


def with_years(texts: Sequence[str], year: int, order: DateOrder | None) -> list[str]:
    """Each date without a year takes the one that puts it nearest the date above. The first takes `year`."""
    # In a leap year, every day and month is a date.
    leap = {
        text: f"{found[1]}.{found[2]}.2000" for text in set(texts) if (found := _YEARLESS.fullmatch(text))
    }
    order = order or date_order(sorted(leap.values()))
    above: datetime.date | None = None
    dated = []
    for text in texts:
        if lacks_year(text):
            with suppress(InputError, ValueError):
                month_and_day = (parse_date(leap.get(text, f"{text} 2000"), order) or "")[4:]
                month = int(month_and_day[1:3])
                year += round((above.month - month) / 12) if above else 0
                text = f"{year}{month_and_day}"
                above = datetime.date.fromisoformat(text)
        dated.append(text)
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
