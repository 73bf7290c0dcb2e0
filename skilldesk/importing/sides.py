"""From the text of two sides to their players' names."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cache, cached_property, lru_cache

from skilldesk.domain.errors import InputError
from skilldesk.domain.matches import Lineups
from skilldesk.domain.names import checked_name, fold
from skilldesk.entry.partners import is_bye, split_partners
from skilldesk.importing.cells import Kind, kind_of, share
from skilldesk.importing.rows import Rows

_JOINED = re.compile(r"[&+]")
_MAY_SPLIT = re.compile(r"[&+,/]| and ", re.IGNORECASE)
_IN_DOUBT = re.compile(r"[&+,]| and ", re.IGNORECASE)
_SEEDING = re.compile(
    r"^(?:\[(?:\d\d?|Q|WC|LL)\]|\(\d\d?\)|(?:#|No\. ?)\d\d?|[🏆👑🥇]) "
    r"| (?:\[(?:\d\d?|Q|WC|LL)\]|\((?:Q|WC|LL|\d\d?-\d\d?(?:-\d\d?)?)\)|[🏆👑🥇])$"
)
"""Or a ranking, a record of wins and losses, or a prize."""
_PLAYING_AS = re.compile(r"(.+?) \(([^()\d]{3,})\)")
_CHOSEN = re.compile(r"(.+?) (?:\(|\[|[-–] |as )([^][()\d]{3,})[)\]]?")
_NUMBERED = re.compile(r"(.+?) ?[(\[]([-+]?\d{1,4}(?:\.\d*)?(?:[-+>→, ]{1,5}\d{1,4})?)[)\]]")
_RATED = re.compile(r"(\D+) (\d{3,4})")
_FOOTNOTE = re.compile(r" ?(?:\*+|[?!？！]+|\([c?]\))$")
"""Or the mark of a captain or a champion, of doubt or of surprise."""
_CAPITAL = re.compile(r"(?<=[^\W\d_])(?=[A-Z])")
_WITH_ID = re.compile(r"(.+?) \(#?\d{5,12}\)")
_ANDS = (" y ", " und ", " et ", " e ", " en ", " og ", " och ", " и ", ";", "|", " - ", " – ", "、", "，")
_BETWEEN_NAMES = re.compile(r"(?<=\w)(?: ?<br ?/?> ?| ?[^\w ./&+,'’()-] ?| [^\W\dA-Z]{1,4} )(?=\w)")
_TIGHT = ("-", "_", " ", ".")
_MANY = re.compile(r"[^,/&+\[]{2,}(?:, [^,/&+.]{2,}){3,}")
"""One name has no room for three commas."""
_LISTED = re.compile(r"""(?:^[(\[{]|, ?)(["'])(.+?)\1(?=,|[)\]}]$)""")
_BRACKETED = re.compile(r"""[(\[{](["'].*["'],?|[^][(){}]+)[)\]}]""")
_RESTING = re.compile(
    r"\W*(?:bye(?: week| allocated| awarded| round| ?\d\d?)?|no opponent|libre|frei|"
    r"spielfrei|freilos|descansa|descanso|exempte?|ripos[ao]|folga|vrij|pauza|volno|oversidder|frirond)\W*",
    re.IGNORECASE,
)
"""A bye in other languages."""
_NO_NAME = re.compile(
    r"(?![:;=]-?[()/|]$)\W*|#?N/A|(?-i:NaN|nan|NAN)|NULL|TB[ACD]|to be (?:announced|confirmed|decided)"
    r"|#(?:REF|VALUE|NAME|DIV/0)[!?]",
    re.IGNORECASE,
)


@lru_cache(1 << 12)
def is_undecided(text: str) -> bool:
    return text.isascii() and bool(_NO_NAME.fullmatch(text))


def checked_player(text: str, field: str) -> str:
    if "\n" in text:
        raise InputError(f"The name “{text.split()[0]}…” runs over several lines.", field=field)
    if is_undecided(text):
        raise InputError(f"“{text}” is not a name." if text else "A name is missing.", field=field)
    return checked_name(text, "player", field=field)


class Sides:
    """Splits partners, knowing the archive's players and those who stand alone in the file."""

    def __init__(self, rows: Rows, first: Sequence[str], second: Sequence[str]) -> None:
        self._roster = rows.known.roster
        self._first, self._second = first, second
        self._whole: set[str] | None = None
        self._numbered = share([*first[:200], *second[:200]], Kind.TEXT) < 0.8
        sample = set() if rows.exact or rows.table.sheet.sport else {*first[:200], *second[:200]} - {""}
        # One side may have a column for each partner, and the other both in one cell.
        unsplit = {side for side in sample if "/" not in side} or sample
        partners = {name.strip() for side in sample - unsplit for name in side.split("/")}
        self._and = next((word for word in _ANDS if _joins_partners(unsplit, word, partners)), None)
        self._and = self._and or next((word for word in _ANDS if _joins_known(sample, word)), None)
        self._and = self._and or _own_joint(unsplit)
        self._and = self._and or next((mark for mark in _TIGHT if _pairs_off(unsplit, mark)), None)
        of_teams = any(rows.columns.headings[at].says("team") for side in rows.columns.sides for at in side)
        uncased = all(side.upper() == side.lower() for side in sample)
        if (of_teams or uncased) and sample and all("," in side and side[0] != "[" for side in sample):
            self._and = ","  # Neither a team nor a Korean or Chinese name is turned round at a comma.
        self._slashed = _slashed_names(first[:2_000], second[:2_000]) if sample else set()
        self._slashed |= _rarely_joined(first) if sample and first is second else set()
        self._seeded, self._rated = _are_seeded(sample), _are_rated(sample)
        self._run_together = not self._and and _pairs_off({_CAPITAL.sub("/", side) for side in unsplit}, "/")
        self._playing_as = bool(sample) and _change_brackets(first[:200], second[:200])
        self._without_clubs = _without_clubs({*first[:2_000], *second[:2_000]}) if sample else {}
        self._without_clubs |= _without_ids(first, second) if any(map(_WITH_ID.fullmatch, sample)) else {}
        self._player = cache(self._checked)
        self._unpaired = cache(self._split)

    def both(self, first: str, second: str, fields: tuple[str, str]) -> Lineups:
        """A bye has an empty side."""
        one, other = self.one(first, fields[0]), self.one(second, fields[1])
        if ("&" in first or "+" in first or "&" in second or "+" in second) and one and other:
            split = split_partners([first, second], self._knows)
            return tuple(tuple(map(self._player, side)) for side in split)
        if not one and not other:
            raise InputError("Both sides are byes.", field=fields[0])
        return one, other

    def one(self, text: str, field: str) -> tuple[str, ...]:
        if text in self._slashed:
            return (self._player(text),)
        if text[:1] in "([{" and (listed := _BRACKETED.fullmatch(text)) and not self._roster.knows(text):
            quoted = [name for _, name in _LISTED.findall(text)]
            if quoted or "," in text:
                return tuple(self._player(name.strip()) for name in quoted or listed[1].split(","))
        if self._and and not self._roster.knows(text):
            text = text.replace(self._and, "/")
        elif self._run_together and not self._roster.knows(text):
            text = _CAPITAL.sub("/", text)
        elif _MANY.fullmatch(text) and not self._roster.knows(text):
            text = text.replace(",", "/")
        try:
            if "/" not in text:
                return self._unpaired(text)
            # Partnerships are too many to be worth remembering.
            names = [name.strip() for name in text.split("/")]
            plain = all(names) and not (_IN_DOUBT.search(text) or _NO_NAME.fullmatch(text))
            return tuple(map(self._player, names)) if plain else self._split(text)
        except InputError as error:
            raise InputError(str(error), field=field) from None

    def _split(self, text: str) -> tuple[str, ...]:
        if is_bye(text) or (_RESTING.fullmatch(text) and not self._roster.knows(text)):
            return ()
        if not _MAY_SPLIT.search(text) or _NO_NAME.fullmatch(text):
            return (self._player(text),)
        return tuple(map(self._player, split_partners([text], self._knows)[0] or [text]))

    def _checked(self, text: str) -> str:
        numbered = _NUMBERED.fullmatch(text) if self._seeded else None
        numbered = numbered or (_CHOSEN.fullmatch(text) if self._playing_as else None)
        numbered = numbered or (_RATED.fullmatch(text) if self._rated else None)
        bare = numbered[1] if numbered else _SEEDING.sub("", text).replace(" ,", ",")
        bare = self._without_clubs.get(bare, bare)
        if (noted := _FOOTNOTE.search(bare)) and any(bare[: noted.start()] in end for end in self._ends):
            bare = bare[: noted.start()]
        if bare not in ("", text) and not self._roster.knows(text):
            text = bare
        numeric = (
            not any(map(str.isalpha, text))
            and text[-1:] != "%"
            and kind_of(text) not in (Kind.TEXT, Kind.BLANK)
        )
        if numeric and not self._numbered and not self._plays_both_ends(text):
            raise InputError(f"“{text}” is not a name. The row's cells may have slipped.")
        return checked_player(text, "player")

    def _plays_both_ends(self, text: str) -> bool:
        """A team may be called `100`. A number that slipped stays on one side."""
        first, second = self._ends
        return self._first is not self._second and text.isdecimal() and text in first and text in second

    @cached_property
    def _ends(self) -> tuple[set[str], set[str]]:
        return set(self._first), set(self._second)

    def _knows(self, name: str) -> bool:
        if self._whole is None:
            self._whole = self._whole_names()
        return fold(name) in self._whole or self._roster.knows(name)

    def _whole_names(self) -> set[str]:
        """Names with nothing to split at, and those like `Brighton & Hove` that face a lone name."""
        pieces = {piece for text in {*self._first, *self._second} for piece in text.split("/")}
        whole = {fold(piece) for piece in pieces if not _MAY_SPLIT.search(piece)}
        whole |= _partners_in_words(pieces)
        worded = {piece for piece in pieces if " and " in piece}
        if len(worded) * 20 < len(pieces) and not any("/" in text for text in {*self._first, *self._second}):
            whole |= set(map(fold, worded))  # Among many who stand alone, `Serbia and Montenegro` does too.
        joined = {piece for piece in pieces if _JOINED.search(piece)}
        for texts, others in ((self._first, self._second), (self._second, self._first)) if joined else ():
            whole |= {
                fold(text)
                for text, other in set(zip(texts, others, strict=True))
                if text in joined
                and other not in joined
                and "/" not in other
                and not is_bye(other)
                and not all(fold(part) in whole or self._roster.knows(part) for part in _JOINED.split(text))
            }
        return whole


def _slashed_names(first: Sequence[str], second: Sequence[str]) -> set[str]:
    """Clubs such as `Ash/Elm`: they keep meeting sides of one name, and their halves are never seen apart."""
    facing: defaultdict[str, list[bool]] = defaultdict(list)
    for text, other in (*zip(first, second, strict=True), *zip(second, first, strict=True)):
        if "/" in text and other:
            facing[text].append("/" not in other and not is_bye(other) and not _JOINED.search(other))
    # Among singles alone, one meeting is enough to show it.
    singles = len(first) > 20 and all(map(all, facing.values())) and len(facing) * 5 < len({*first, *second})
    lone = {text for text, found in facing.items() if singles or sum(found) > max(2, len(found) / 3)}
    halves = Counter(half.strip() for text in {*first, *second} for half in text.split("/")) if lone else {}
    # A club's second team shares a half with its first, but no half is a side by itself.
    sides = {*first, *second}
    rare = sum("/" in text for text in sides) * 4 < len(sides)
    return {
        text
        for text in lone
        if all(halves[half] == 1 or (rare and half not in sides) for half in map(str.strip, text.split("/")))
    }


def _rarely_joined(entrants: Sequence[str]) -> set[str]:
    """Among many who start alone, a stroke or an ampersand is part of a name."""
    texts = set(entrants)
    joined = {text for text in texts if "/" in text or "&" in text}
    if len(joined) * 30 > len(texts):
        return set()
    return {text for text in joined if texts.isdisjoint(map(str.strip, re.split("[/&]", text)))}


def _joins_partners(sides: set[str], word: str, partners: set[str]) -> bool:
    """If most sides have it. A dash may also stand before a club, so names must be seen at both its ends."""
    split = [side.split(word) for side in sides if word in side]
    known = any(not partners.isdisjoint(names[1:]) for names in split)
    return len(split) >= max(3, 0.8 * len(sides)) and (word.strip() not in "-–" or _mixing(split) or known)


def _joins_known(sides: set[str], word: str) -> bool:
    """However few sides have it, it joins names that also stand alone."""
    names = [name.strip() for side in sides if word in side for name in side.split(word)]
    return len(names) > 3 and sum(name in sides for name in names) > 0.7 * len(names)


def _own_joint(sides: set[str]) -> str | None:
    """Any other mark or small word joins partners if the same names are seen at both its ends."""
    for joint, _ in Counter(joint for side in sides for joint in _BETWEEN_NAMES.findall(side)).most_common(1):
        split = [side.split(joint) for side in sides if joint in side]
        if (len(split) >= max(3, 0.8 * len(sides)) and _mixing(split)) or _joins_known(sides, joint):
            return str(joint)
    return None


def _pairs_off(sides: set[str], mark: str) -> bool:
    """A mark that names have too joins partners only if there are more pairings than words."""
    split = [side.split(mark) for side in sides]
    names = {name for parts in split for name in parts}
    paired = sum(len(parts) > 1 for parts in split) > 0.9 * len(split)
    return (
        paired
        and len(set(map(frozenset, split))) > len(names) > 3
        and all(map(str.isalpha, names))
        and _mixing(split)
    )


def _mixing(split: list[list[str]]) -> bool:
    first, later = {names[0] for names in split}, {name for names in split for name in names[1:]}
    return len(first & later) >= max(2, 0.4 * len(first | later))


def _are_seeded(sides: set[str]) -> bool:
    """Whether numbers in brackets are seedings or handicaps. Namesakes are few, or share their numbers."""
    found = [one for side in sides for name in side.split("/") if (one := _NUMBERED.fullmatch(name.strip()))]
    return min(len({one[1] for one in found}), len({one[2] for one in found})) > 2 and len(found) * 4 >= len(
        sides
    )


def _are_rated(sides: set[str]) -> bool:
    """Whether nearly every name has a long number after it, which changes from match to match."""
    found = [one.groups() for side in sides if (one := _RATED.fullmatch(side))]
    names, numbers = {name for name, _ in found}, {number for _, number in found}
    return len(found) > 0.8 * len(sides) and len(numbers) > 2 * len(names) > 4 and len(found) > 2 * len(names)


def _change_brackets(first: Sequence[str], second: Sequence[str]) -> bool:
    """Whether brackets hold what the players chose each time, as a deck or a club in a video game."""
    rows = [list(map(_CHOSEN.fullmatch, row)) for row in zip(first, second, strict=True)]
    pairs = [(one, other) for one, other in rows if one and other and one[2] != other[2]]
    found = {one.groups() for pair in pairs for one in pair}
    names, chosen = {name for name, _ in found}, {one for _, one in found}
    return (
        len(pairs) > 0.7 * len(rows)
        and names.isdisjoint(chosen)
        and len(found) > max(3 * len(names), 1.3 * len(chosen))
    )


def _without_clubs(sides: set[str]) -> dict[str, str]:
    """Partners of one club name it once, as in `Ann / Bob (Ash)`, so each is seen with it and without."""
    names = [[name.strip() for name in side.split("/")] for side in sides]
    leading = {side[0] for side in names if len(side) == 2 and _PLAYING_AS.fullmatch(side[1])}
    forms = defaultdict(set)
    for found in (_PLAYING_AS.fullmatch(name) for side in names for name in side):
        if found:
            forms[found[1]].add(found[0])
    # Namesakes keep their clubs.
    alone = {form: name for name, own in forms.items() if len(own) == 1 for form in own}
    return alone if len(leading & forms.keys()) > 2 else {}


def _without_ids(first: Sequence[str], second: Sequence[str]) -> dict[str, str]:
    """Where most names have a member's number in brackets, only namesakes keep it."""
    sides = {*first, *second}
    found = list(filter(None, map(_WITH_ID.fullmatch, sides)))
    counts = Counter(one[1] for one in found)
    whole = len(found) > 0.6 * len(sides)
    return {one[0]: one[1] for one in found if counts[one[1]] == 1 and whole}


def _partners_in_words(pieces: set[str]) -> set[str]:
    """The names in `Ann and Bob` or `Ann, Bob`, if most sides are written so. Unlike the parts of
    `Lee, Ann`, partners turn up now before the comma and now after it."""
    for joint in (" and ", ","):
        split = [
            [name.strip() for name in fold(piece).split(joint)] for piece in pieces if joint in piece.lower()
        ]
        if len(split) > 1 and (_mixing(split) or (joint != "," and len(split) >= 0.8 * len(pieces))):
            return {name for names in split for name in names}
    return set()
