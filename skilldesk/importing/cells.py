"""What a cell's text looks like, and the number that it holds."""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from enum import Enum, auto
from functools import lru_cache

from skilldesk.domain.dates import MONTHS, day_first_parts, without_weekday
from skilldesk.domain.errors import InputError
from skilldesk.domain.names import fold
from skilldesk.importing.choices import Doubt, either

_BLANKS = {
    "",
    "-",
    "--",
    "---",
    "–",
    "—",
    ".",
    "?",
    "na",
    "n/a",
    "n.a.",
    "#n/a",
    "nan",
    "null",
    "none",
    "\\n",
}
_FLAGS = (
    "true yes y 1 x t ja j oui si sim wahr vrai verdadero vero waar",
    "false no n 0 f nein nee non nao falsch faux falso onwaar",
)
YES, NO = (set(words.split()) for words in _FLAGS)
_NUMBER = re.compile(
    r"[-+−(]? ?[$€£]? ?(?:[\d.,．' \xa0\u202f]*\d\.?(?:e[-+]?\d+)?½?|½) ?[%$€£]?[-)*]?", re.I
)
_MONTH = r"\b(?:jan|feb|m[aä]r|apr|ma[iy]|jun|jul|aug|sep|o[ck]t|nov|de[cz])[a-z]*"
_DATE = re.compile(
    r"(?:\d{4}[-/.](?:\d\d?|\?\?)[-/.](?:\d\d?|\?\?)|\d\d?[-/.] ?\d\d?[-/.] ?\d\d(?:\d\d)?)"
    r"\.?(?:,?[T ].*:.*|[ _T][0-2]\d[-.h]?[0-5]\d(?:[-.]?[0-5]\d)?)?"
    r"|(?:1[89]|20)\d\d(?:[-/]?[01]\d[0-3]\d|[-/][01]\d)|[01]?\d/\d{4}"
    rf"|(?:\w+,? )?(?:\d\d?\w{{0,2}}\W+{_MONTH}\W+\d\d(?:\d\d)?"
    rf"|{_MONTH}\W+(?:\d\d?\w{{0,2}}\W+)?\d{{4}})\b.*",
    re.IGNORECASE,
)
_SCORE = re.compile(
    r"(?:(?:w|l|d|won|lost|by) )*(?:[\d½.,/]+\s{0,4}(?:[-–—:/&x×]|and)\s{0,4}[\d½.]"
    r"|\d+ ?(?:up|down|holes?|runs?|wickets?|wkts?)\b"
    r"|\d{1,3} (?:a|à|to|zu|vs?) \d{1,3}$|[(\[]\d{1,3}, ?\d{1,3}[)\]]$"
    r"|[0-7]{2}(?:\(\d+\))? [0-7]{2}\b|-?\d+(?:, ?-?\d+){2})",
    re.IGNORECASE,
)
_DAY_AND_TIME = re.compile(r"\d\d?[/.]\d\d?\.? [0-2]?\d:[0-5]\d\b")
_DAY_NAME = re.compile(r"(?<=[\d日일]) ?[(（][^\W\d]{1,3}[)）](?= \d\d?:|$)")
_CTIME = re.compile(r"^\w{3} (\w{3}) +(\d\d?) (\d\d:\d\d:\d\d) (?:[-+\w]{3,5} )?(\d{4})$")
_EASTERN_DATE = re.compile(r"^(\d{4}) ?[年년.] ?(\d\d?) ?[月월.] ?(\d\d?)(?: ?[日일]|\.?(?= |$))")
_DRESSED = re.compile(r"\(|\. | [a-zA-Z]{3}")
_HALF_DAY = re.compile(r"(?:(오전|午前|上午)|오후|午後|下午) ?(\d\d?:[\d:]+)")
_BUDDHIST_YEAR = re.compile(r"^25\d\d(?=[-/.]\d\d?[-/.])|(?<=\d[-/.])25\d\d\b")
_NAMED_MONTH = re.compile(r"(?<=\d )[^\W\d]+(?= \d{4})")
_FURTHER_MONTHS = {
    name: month_abbr
    for names in (
        "ocak subat mart nisan mayis haziran temmuz agustos eylul ekim kasim aralik",
        "januari februari maret april mei juni juli agustus september oktober november desember",
        "січня лютого березня квітня травня червня липня серпня вересня жовтня листопада грудня",
    )
    for name, month_abbr in zip(fold(names).split(), MONTHS[1:], strict=True)
}
"""Known only between a day and a year, since some begin as people's names do."""
_ORDINAL = re.compile(r"#(\d{1,4})|(\d{1,4}) ?(?:st|nd|rd|th|[ºª°位着名위등]|(?:/|of )\d{1,4})")
_PLACE_WORDS = {
    word: place
    for words in ("🥇 🥈 🥉", "gold silver bronze", "first second third fourth fifth sixth seventh eighth")
    for place, word in enumerate(words.split(), 1)
}
DUMMY_DATE = re.compile(r"^(?:3[01].12.1899|12/3[01]/1899|1899-12-3[01])[ T]")
"""Spreadsheets and databases put their day nought before a length of time."""
_GROUPED = re.compile(r"-?[1-9]\d{0,2}(?:[.,]\d{3})+")
_SIGNS = str.maketrans({"−": "-"} | dict.fromkeys(" '%$€£()+*"))


class Kind(Enum):
    BLANK = auto()
    DATE = auto()
    SCORE = auto()
    NUMBER = auto()
    TEXT = auto()


def is_blank(text: str) -> bool:
    return text.lower() in _BLANKS


def without_day_name(text: str) -> str:
    """A plainer form of `2024年1月5日(金)`, `2024. 1. 5`, `5/1/2567` or `Fri Jan 5 12:30:00 2024`."""
    if text[-4:].isdecimal() and text[:1].isalpha():
        return _CTIME.sub(r"\2 \1 \4 \3", text)
    if len(text) < 8 or not text[0].isdecimal():
        return text
    text = _BUDDHIST_YEAR.sub(lambda year: str(int(year[0]) - 543), text) if "25" in text else text
    if text.isascii() and not _DRESSED.search(text):
        return text
    text = re.sub(r"(?![0-9])\d", lambda figure: str(int(figure[0])), text)
    text = _NAMED_MONTH.sub(lambda month: _FURTHER_MONTHS.get(fold(month[0]), month[0]), text)
    text = _HALF_DAY.sub(lambda time: f"{time[2]} {'am' if time[1] else 'pm'}", text)
    return _EASTERN_DATE.sub(r"\1-\2-\3", _DAY_NAME.sub("", text))


@lru_cache(1 << 14)
def kind_of(text: str) -> Kind:
    if is_blank(text):
        return Kind.BLANK
    if len(text) > 80 or DUMMY_DATE.match(text):
        return Kind.TEXT
    if _DATE.fullmatch(without_weekday(without_day_name(text))) or (
        any(map(str.isdigit, text[-8:])) and day_first_parts(text)
    ):
        return Kind.DATE
    if _SCORE.match(text) and not _DAY_AND_TIME.match(text):
        return Kind.SCORE
    return Kind.NUMBER if _NUMBER.fullmatch(text) else Kind.TEXT


def share(cells: Iterable[str], *kinds: Kind) -> float:
    """The share of the filled cells that are of these kinds."""
    counts = Counter(map(kind_of, cells))
    return sum(counts[kind] for kind in kinds) / (counts.total() - counts[Kind.BLANK] or 1)


def ordinal_in(text: str) -> int | None:
    """The place in `2nd`, `#2`, `2位`, `2/5`, `second` or a silver medal."""
    found = _ORDINAL.fullmatch(text.lower())
    return int(found[1] or found[2]) if found else _PLACE_WORDS.get(text.lower())


def flag_in(text: str, field: str = "") -> bool | None:
    """None for a blank."""
    said = fold(text).removesuffix(".0")
    if not is_blank(text) and said not in YES | NO:
        raise InputError(f"“{text[:40]}” is neither yes nor no.", field=field)
    return None if is_blank(text) else said in YES


def decimal_mark(cells: Iterable[str]) -> str:
    """`point` or `comma`, from the numbers that can be read in only one way."""
    numbers = [cell.strip("%$€£()+ ") for cell in cells if kind_of(cell) is Kind.NUMBER]
    doubtful = [number for number in numbers if _GROUPED.fullmatch(number)]
    marks = Counter(re.sub(r"[^.,]", "", number)[-1:] for number in numbers if not _GROUPED.fullmatch(number))
    if marks[","] or marks["."]:
        return "comma" if marks[","] > marks["."] else "point"
    if any(number.count(".") > 1 for number in doubtful):
        return "comma"
    if doubtful and "." in doubtful[0] and any(len(number) == 3 and number.isdigit() for number in numbers):
        labels = {"point": "A fraction", "comma": "Thousands"}
        raise either(
            Doubt.DECIMAL,
            f"Is the point in “{doubtful[0]}” a decimal point, or does it mark thousands?",
            "decimal",
            labels,
        )
    return "point"


def number_in(text: str, decimal: str = "point", field: str = "") -> float | None:
    """The number that `text` spells, as people write them, or None for a blank."""
    if is_blank(text):
        return None
    text = text if text.isascii() else text.replace("．", ".").replace("，", ",").replace("－", "-")
    point, group = ".," if decimal == "point" else ",."
    try:
        if group in text or "_" in text:
            raise ValueError
        number = float(text.replace(point, "."))
    except ValueError:
        number = _dressed_number(text, point, group)
    if not math.isfinite(number):
        raise InputError(f"“{text[:40]}” is not a number.", field=field)
    return number


def _dressed_number(text: str, point: str, group: str) -> float:
    if not _NUMBER.fullmatch(text):
        return math.nan
    digits = unicodedata.normalize("NFKC", text.replace("½", f"{point}5")).translate(_SIGNS)
    if re.search(rf"[{group}](?!\d{{3}}(?!\d))", digits):
        return math.nan
    try:
        number = float(digits.removesuffix("-").replace(group, "").replace(point, "."))
    except ValueError:
        return math.nan
    return -number if text[0] == "(" or text[-1] == "-" else number
