"""Which players a side's text names, on the entry line and in files alike."""

import re
from collections.abc import Callable, Sequence

from skilldesk.domain.patterns import regex

_JOINED = regex(r"[&+]")
_JOINED_IN_WORDS = regex(r"[&+,]| and ", re.IGNORECASE)
_BYE = regex(r"[\s(\[*-]*bye[\s)\]*-]*", re.IGNORECASE)


def is_bye(name: str) -> bool:
    """Whether the name stands for having no opponent."""
    return bool(_BYE.fullmatch(name))


def split_partners(sides: Sequence[str], known: Callable[[str], bool]) -> list[list[str]]:
    """The names on each side of one match. `known` tells whether a name is a player's.

    `/` always splits. `&` and `+` split when every part is a known player or another side splits too, but
    never within a known name, so `Brighton & Hove Albion` stays whole.
    `and` and commas split only known players.
    """
    pieces = [
        [name for piece in _split(side.split("/")) for name in _known_parts(piece, known)] for side in sides
    ]
    split = [[name for piece in side for name in _parts(piece, known)] for side in pieces]
    several = sum(len(side) > 1 for side in split) > 1
    return split if several else pieces


def _known_parts(piece: str, known: Callable[[str], bool]) -> list[str]:
    for joint in (_JOINED, _JOINED_IN_WORDS):
        parts = _split(joint.split(piece))
        if len(parts) > 1 and not known(piece) and all(map(known, parts)):
            return parts
    return [piece]


def _parts(piece: str, known: Callable[[str], bool]) -> list[str]:
    parts = _split(_JOINED.split(piece))
    return parts if len(parts) > 1 and not known(piece) else [piece]


def _split(parts: list[str]) -> list[str]:
    return [name for part in parts if (name := part.strip())]
