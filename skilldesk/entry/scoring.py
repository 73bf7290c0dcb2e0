"""A line that is only a score, for a match that the draw has ready."""

import re
from collections.abc import Mapping
from typing import TypeVar

from skilldesk.domain.errors import InputError
from skilldesk.domain.patterns import regex
from skilldesk.domain.records import Event
from skilldesk.sports import read_result, sport_of

T = TypeVar("T")

LETTERS = "abcefghjknqsuvxyz"
"""The keys of matches. Those that start a result, such as `w`, or look like a figure are left out."""
_KEYED = regex(rf"(m\d+(?=\s|$)|[{LETTERS}])(\s*)(.*)", re.IGNORECASE)


def aimed_score(text: str, event: Event, keyed: Mapping[str, T], chosen: T | None) -> tuple[T, str] | None:
    """The match and the score of `3-1`, `b3-1` or `m12 3-1`. None for a line that names its sides."""
    text = text.strip()
    parts, whole = _KEYED.fullmatch(text), _is_score(text, event)
    if parts and _is_score(parts[3], event):
        key = parts[1].lower()
        if whole and parts[1] in keyed and not parts[2] and _reads(parts[3], event):
            raise InputError(f"Is “{parts[1]}” a match’s key? Put a space after the key.")
        if not whole or (parts[2] and key in keyed):
            if key not in keyed:
                raise InputError(f"No match to play has the key {key}.")
            if not parts[3]:
                raise InputError(f"Type the score of match {key}, with side 1’s first.")
            return keyed[key], parts[3]
    if not whole:
        return None
    if chosen is None:
        raise InputError("Which match? Start with its key." if keyed else "No match is waiting for a score.")
    return chosen, text


def _is_score(text: str, event: Event) -> bool:
    """Figures alone are one, however wrong, so that the sport can say what is wrong with them."""
    return not any(map(str.isalpha, text)) or _reads(text, event)


def _reads(text: str, event: Event) -> bool:
    try:
        read_result(sport_of(event), text, event.rules)
    except InputError:
        return False
    return bool(text)
