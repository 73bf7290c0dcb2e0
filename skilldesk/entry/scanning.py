"""Tells the names in a line from everything else, so that no stray word or number becomes a player."""

import re
from collections.abc import Container, Sequence
from functools import cache

from skilldesk.domain.errors import InputError
from skilldesk.domain.names import spelling
from skilldesk.domain.patterns import regex
from skilldesk.domain.results import Rules
from skilldesk.entry.drafts import Draft, DraftSide, Name, Span
from skilldesk.entry.partners import is_bye, split_partners
from skilldesk.identity.index import Names
from skilldesk.sports import Sport, is_result, read_result

MASK = "\ue000"
_LONGEST = 2_000
"""A longer name is not looked into, since it is refused for its length."""

_QUOTED = regex(r'“[^“”]*”|"[^"]*"')
_TOKEN = regex(r"\S+")
_NUMBER = regex(r"(?<=\s)\d")
_SEED = r"(?:\d\d?|Q|WC|LL)"
_ORNAMENTS = regex(rf"(?:[-–—•*]\s+|\d+\)\s+|[(\[]{_SEED}[)\]]\s+)?(.+?)(?:\s+(?:[-–—=]|\[{_SEED}\]))?")
_DOUBTFUL_ORNAMENTS = regex(r"(?:\d+\.\s+|@)?(.+?)[.*!]?")
"""`1. FC Köln` and `Man Utd.` are names, so these go only from around a known one."""

_STRAY_VERB = regex(r"(?<!\S)(?:(?i:beats?|defeated|lost to|drew with|halved with|vs\.?)|v)(?!\S)")
_STRAY_SCORE = regex(
    r"(?<!\S)(?:[(\[]?\d+(?:[-–:&]| ?(?:[-–:&/]|and) ?\d| ?(?:up|down|runs?|wickets?)\b)|by \d|½|w/o\b)"
    r"|\d[\d,]*[-–:]\d[\d,]*$",
    re.IGNORECASE,
)
_SLASHED = regex(r"\d+(?:/\d+)+")
"""`India 250/7` is no pair of partners."""

_STRAY_WORDS = regex(
    r"(?<=\s)(?:(?:won|wins|lost|drew|bt|def|twice|retired|#)(?![^\s)])|d\.?(?=\s)|(?:was|is|has|ret\.?)$"
    r"|(?:on|in|at|by|after) (?:[a-z][^A-Z]*|T?KO)$|\((?:home|away|neutral|ret\.?)\))"
    r"|(?<!\S)(?:against|DN[FS]|DS?Q)(?=\s)|\([^)]*$|^[^(]*\)"
    r"|\S+:(?=\s)|\b\d\d? (?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)\b"
)
"""Left over from a sentence. Only lower case beside capitals tells, as `Stoke on Trent` is a name."""


class Line:
    """A line being read, with what it takes to tell names from results."""

    def __init__(
        self, text: str, sport: Sport, rules: Rules, names: Names, met: Container[str], attended: bool
    ) -> None:
        self.text, self.sport, self.rules, self._met = text, sport, rules, met
        self.attended = attended
        self.twins = cache(names.twins)
        self.masked = _QUOTED.sub(lambda quoted: MASK * len(quoted[0]), text)
        """The text with quoted names blanked, so that nothing in them is taken for syntax."""
        self.find = cache(names.find)
        self.is_result = cache(lambda span: is_result(sport, self.masked[slice(*span)], rules))

    def knows(self, name: str) -> bool:
        return name.strip(MASK) == "" or bool(self.find(name).players) or spelling(name) in self._met

    def is_whole(self, name: str) -> bool:
        found = self.find(name)
        return bool(found.players and found.whole) or spelling(name) in self._met

    def trim(self, start: int, end: int) -> Span:
        while start < end and (self.masked[start].isspace() or self.masked[start] in ",;"):
            start += 1
        while start < end and (self.masked[end - 1].isspace() or self.masked[end - 1] in ",;:"):
            end -= 1
        return start, end

    def tokens(self, start: int, end: int) -> list[Span]:
        return [token.span() for token in _TOKEN.finditer(self.masked, start, end)]

    def sides(self, spans: Sequence[Span]) -> list[DraftSide]:
        split = split_partners([self.masked[slice(*span)] for span in spans], self._knows_part)
        sides = []
        for (position, _), parts in zip(spans, split, strict=True):
            names = []
            for part in parts:
                start = self.masked.index(part, position)
                position = start + len(part)
                span = self._bare(start, position)
                text = self.text[slice(*span)]
                exact = bool(_QUOTED.fullmatch(text))
                # A name that an earlier line made new is that player, whoever else it may abbreviate.
                met = spelling(text) in self._met
                names.append(Name(text[1:-1].strip() if exact else text, exact or met, span))
            sides.append(DraftSide(tuple(names)))
        return sides

    def _bare(self, start: int, end: int) -> Span:
        """The name without a list's bullet, a seeding or a closing full stop."""
        for pattern in (_ORNAMENTS, _DOUBTFUL_ORNAMENTS):
            found = end - start <= _LONGEST and pattern.fullmatch(self.masked, start, end)
            if not found or found[1] == found[0] or self.is_whole(self.text[start:end]):
                continue
            if pattern is _ORNAMENTS or self.is_whole(found[1]):
                start, end = found.span(1)
        return start, end

    def _knows_part(self, name: str) -> bool:
        """Text that still holds `&`, `+` or a comma may match by its words, so only a whole name counts."""
        return self.knows(name) and (not re.search(r"[&+,]", name) or self.is_whole(name))

    def strangeness(self, side: DraftSide) -> int:
        """0 if all its names are whole, 1 if all match someone, else 2."""
        found = [self.find(name.text) for name in side.names if not name.exact and not is_bye(name.text)]
        return max((2 if not one.players else 0 if one.whole else 1 for one in found), default=0)

    def unknown(self, draft: Draft) -> int:
        """The strangeness of both sides together."""
        return sum(map(self.strangeness, draft.sides))

    def check_names(self, side: DraftSide, *, end: int | None = None, unscored: bool = False) -> None:
        """Refuse a new name that has swallowed a verb, or a mistyped result that runs to `end`."""
        has_words = not all(name.text.isdigit() for name in side.names)
        for name in side.names:
            start, stop = name.span or (0, 0)
            if name.exact or stop - start > _LONGEST or self.is_whole(name.text):
                continue
            if stray := _STRAY_VERB.search(self.masked, start, stop):
                raise _out_of_place(stray[0], stray.span())
            if stray := _STRAY_SCORE.search(self.masked, start, stop):
                raise self._unreadable(stray.start(), end or stop)
            if self.find(name.text).players:
                continue
            if not name.text.islower() and (stray := _STRAY_WORDS.search(self.masked[start:stop])):
                raise _out_of_place(stray[0], (start + stray.start(), start + stray.end()))
            if (
                name.text.isdigit()
                and has_words
                and (stray := _SLASHED.search(self.masked, max(start - 9, 0), stop + 9))
            ):
                raise self._unreadable(stray.start(), end or stray.end())
            # `Bob 10` is half a score if Bob is known, and otherwise a name like `Schalke 04`.
            number = _NUMBER.search(self.masked, start, stop) if unscored else None
            if number and self._is_one_player(self.text[start : number.start()]):
                raise self._unreadable(number.start(), end or stop)

    def _is_one_player(self, text: str) -> bool:
        players = self.find(text.strip()).players
        return bool(players) and not any(_NUMBER.search(player.name) for player in players)

    def _unreadable(self, start: int, end: int) -> InputError:
        text = self.text[start:end]
        try:
            read_result(self.sport, text, self.rules)
        except InputError as error:
            error.span = start, end
            return error
        return InputError(
            f"“{text}” is out of place. Write it like Ann beat Bob {self.sport.examples[0]}.",
            span=(start, end),
        )


def _out_of_place(text: str, span: Span) -> InputError:
    return InputError(
        f"“{text}” is out of place. Write one match a line, and put quotes around a name that holds such "
        "a word.",
        span=span,
    )
