"""The end of a line, where a word may be the result, the end of a name, or the time of a fixture."""

import re
from enum import Enum, auto
from typing import NamedTuple

from skilldesk.domain.dates import parse_time
from skilldesk.domain.patterns import regex
from skilldesk.entry.drafts import Span
from skilldesk.entry.scanning import MASK, Line
from skilldesk.sports import read_result

_SOONER_SURNAMES = {"Won", "Drew"}
_ALSO_SURNAMES = {"Win", "Wins", "Tie", "Wo", "Love", "White", "Black", "Aban", "Final", "Half"}
_LETTER = regex(r"[^\W\d_]\.?")
_TAG = regex(r"\([^\W\d_]\)")
_CLOCK = regex(r"(?:1\d|2[0-3]):[0-5][05]|0\d:[0-5]\d|\d:(?:00|15|30|45)")
_VERDICT = regex(r"(?:(?P<won>won|wins?|\(w\))|lost|loses?|\(l\))(?![^\s,:.])[\s,:.]*", re.IGNORECASE)
_LETTER_VERDICT = regex(r"(?:(?P<won>w)|l)(?:[\s,:]+|\.?$)", re.IGNORECASE)


class Belongs(Enum):
    TO_RESULT = auto()
    TO_NAME = auto()
    TO_EITHER = auto()


class Clock(NamedTuple):
    time: str | None
    may_be_score: bool


class Said(NamedTuple):
    winner: int
    score: str


def clock_time(line: Line, result: str) -> Clock | None:
    """`19:45` is the time of a fixture, and perhaps also a score that the sport allows."""
    if not _CLOCK.fullmatch(result):
        return None
    sound = not read_result(line.sport, result, line.rules).warning
    return Clock(parse_time(result), sound and not result.endswith(":00") and not result.startswith("0"))


def said_of_second(result: str, *, letters: bool) -> Said | None:
    """The winner if, in `Bob v Ann won 10-7`, the verdict is about the name beside it.

    With `letters`, `W` and `L` are such verdicts too.
    """
    verdict = _VERDICT.match(result) or (_LETTER_VERDICT.match(result) if letters else None)
    return Said(2 if verdict["won"] else 1, result[verdict.end() :]) if verdict else None


def first_word_belongs(line: Line, first: Span, second: Span, result: Span, winner: int | None) -> Belongs:
    """Whether the result's first word is really the end of the second side, as in `Team C v Team D`."""
    before, name = line.masked[slice(*first)].split(), line.masked[second[0] : result[0]].strip()
    word, *rest = line.text[slice(*result)].split()
    if not before or not name or name.endswith((MASK, ",", ";", ":", "-", "–")):
        return Belongs.TO_RESULT
    partner = re.split(r"[/&+]", name)[-1].strip()
    longer = f"{partner} {word}"
    # Nobody who has an opponent has a bye.
    if word.lower() == "bye" or line.is_whole(longer):
        return Belongs.TO_NAME
    if word.isdigit():
        numbered = before[-1].rstrip(".").isdigit() and before[-2:-1] == name.split()[-1:]
        return Belongs.TO_NAME if numbered else Belongs.TO_RESULT
    if _TAG.fullmatch(word):
        return Belongs.TO_NAME if before[-1].lower() == word.lower() else Belongs.TO_EITHER
    if _LETTER.fullmatch(word):
        if rest and winner is None and line.is_whole(partner) and not _is_initialled(line, partner, longer):
            return Belongs.TO_EITHER
        if rest or winner is not None or (_LETTER.fullmatch(before[-1]) and len(before) > 1):
            return Belongs.TO_NAME
        return Belongs.TO_EITHER if _is_initialled(line, partner, longer) else Belongs.TO_RESULT
    if word in _SOONER_SURNAMES and not line.knows(partner):
        as_long = len(name.split()) >= len(before)
        return Belongs.TO_EITHER if rest and winner is None and as_long else Belongs.TO_NAME
    if word in _ALSO_SURNAMES | _SOONER_SURNAMES and len(before) > len(name.split()):
        return Belongs.TO_EITHER if line.knows(partner) else Belongs.TO_NAME
    return Belongs.TO_EITHER if word.isalpha() and line.knows(longer) else Belongs.TO_RESULT


def _is_initialled(line: Line, name: str, with_letter: str) -> bool:
    """Whether `Ann L` may be Ann Lee. Being one letter from a player called Ann is not enough."""
    return line.knows(with_letter) or any(
        player not in line.find(name).players for player in line.twins(with_letter)
    )
