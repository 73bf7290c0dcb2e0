"""A log of two-sided matches whose lines keep no one form. What is made of it is shown before it is used."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from skilldesk.domain.names import fold
from skilldesk.formats.sheet import Row
from skilldesk.importing.glossary import OUTCOME_WORDS, VERBS
from skilldesk.importing.headers import heading
from skilldesk.importing.loose_lines import Item, Line, picked_apart
from skilldesk.importing.reshaping import ROUND
from skilldesk.sports import DRAW, SPORTS, is_result

_MEETS = ("", "v", "vs", "versus", "x", "gegen", "contre", "contra", "tegen", "mot", "against", "at")
_VERBS = VERBS | {"over": 1}
_PAIR = re.compile(r"(\d+)(?: ?[-–:x] ?| \w{1,2} )(\d+)")
_NOTATIONS = ("other", "football", "tennis")
_TITLES = ("Date", "Round", "Side 1", "", "Side 2", "Winner", "Result", "Notes")
_ENOUGH = 0.7


@dataclass
class _Game:
    date: str
    round: str
    first: str
    verb: str
    """Words between the sides that are not understood."""
    second: str
    winner: int | None = None
    score: str = ""
    notes: str = ""

    @property
    def is_told(self) -> bool:
        return bool(self.score) or self.winner is not None

    def row(self, with_verb: bool) -> Row:
        winner = {1: self.first or "won", 2: self.second if self.first else "lost", DRAW: "draw", None: ""}[
            self.winner
        ]
        score = _PAIR.sub(r"\1-\2", self.score)
        leads = [int(one) > int(other) for one, other in _PAIR.findall(score)]
        # Whoever names the winner gives the winner's score first, or else the sides' in order.
        if self.winner == 2 and sum(leads) * 2 > len(leads):
            score = _PAIR.sub(r"\2-\1", score)
        return (
            self.date,
            self.round,
            self.first,
            self.verb * with_verb,
            self.second,
            winner,
            score,
            self.notes,
        )


class _UnreadError(Exception):
    """The line is about a match, but what it says is unclear."""


@lru_cache(1)
def loose_log(texts: tuple[str, ...]) -> tuple[list[str], dict[int, Row], list[int]] | None:
    """A header, rows by the index of their line, and the lines that may hold results but cannot be read."""
    lines = picked_apart(texts)
    games, unread = _Reader(lines).read(texts)
    verbs = Counter(game.verb for game in games.values())
    told = sum(game.is_told for game in games.values()) * 4 > len(games)
    known = {
        side for game in games.values() if game.is_told or not told for side in (game.first, game.second)
    }
    for at, game in list(games.items()):
        rare = verbs[game.verb] < 0.15 * len(games)
        if game.is_told and not (rare and game.winner is None and game.verb.endswith((" by", " to"))):
            continue
        if told and not known & {game.first, game.second}:
            del games[at]  # A title, most likely.
        elif (told and game.verb) or (not told and rare):
            del games[at]
            unread.add(at)
    if len(games) < max(3, _ENOUGH * (len(games) + len(unread))):
        return None
    with_verbs = not told and len({game.verb for game in games.values()}) > 1
    rows = {at: game.row(with_verbs) for at, game in games.items()}
    used = [at for at in range(len(_TITLES)) if any(row[at] for row in rows.values())]
    titles = [_TITLES[at] if told or "Side" not in _TITLES[at] else "" for at in used]
    if not any(game.first for game in games.values()):
        titles = [{"Side 2": "Opponent", "Winner": "Outcome"}.get(title, title) for title in titles]
    return titles, {key: tuple(row[at] for at in used) for key, row in rows.items()}, sorted(unread)


class _Reader:
    """A line with two sides is a match. Lines below it may tell its result, or those of several games."""

    def __init__(self, lines: list[Line]) -> None:
        self._lines = lines
        self._games: dict[int, _Game] = {}
        self._last: _Game | None = None
        self._open = False
        """Whether the last sides came without a result."""
        self._date = self._round = ""
        named = [(line, names) for line in lines if (names := line.of("name"))]
        self._own = sum(_is_told(line, names[0]) for line, names in named) > _ENOUGH * len(named)
        """Whether it is one side's own log, which names only the opponents."""
        counts = Counter(one.text for _, names in named for one in names)
        results = [line.of("name")[:2] for line in lines if len(line.of("name")) > 1]
        self._players = {
            name
            for sides in results
            for one in sides
            if counts[one.text] > 1 or " / " in one.text
            for name in one.text.split(" / ")
        }

    def read(self, texts: Sequence[str]) -> tuple[dict[int, _Game], set[int]]:
        unread = set()
        for at, line in enumerate(self._lines):
            try:
                if ROUND.fullmatch(title := texts[at].strip("#*=-: ")):
                    self._round = title
                elif len(sides := self._sides(line)) == 2:
                    self._last = None
                    self._games[at] = self._last = self._game(line, *sides)
                    self._open = not self._last.is_told
                else:
                    self._follow(at, line)
            except _UnreadError:
                unread.add(at)
        return self._games, unread

    def _plays(self, item: Item) -> bool:
        return item.kind == "name" and not self._players.isdisjoint(item.text.split(" / "))

    def _sides(self, line: Line) -> list[Item]:
        names = line.of("name")
        if self._own and names and _is_told(line, names[0]):
            return [Item("name", "", "", 0, 0), names[0]]
        if len(names) < 2 or names[0].text == names[1].text:
            return []
        numbers = [one for one in line.items if one.kind != "name"]
        said = _words(line.text[names[0].end : names[1].start])
        # Talk has names too, but neither a score nor so few words between them.
        plain = len(said.split()) < 4 and not _words(names[0].before) and names[1].before != ":"
        return names[:2] if (plain or numbers) and len(numbers) < 8 else []

    def _game(self, line: Line, first: Item, second: Item) -> _Game:
        game = _Game(line.date or self._date, self._round, first.text, "", second.text, notes=line.comment)
        scores, figures, end = line.of("score"), line.of("figure"), second.end
        if scores:
            game.score, end = scores[0].text, max(end, scores[0].end)
        elif len(figures := [one for one in figures if one.start > first.start]) == 2:
            game.score, end = "-".join(one.text for one in figures), max(end, figures[1].end)
        elif figures and figures[0].start < second.start:
            raise _UnreadError
        between = line.text[first.end : second.start]
        game.verb = _words(between.replace(game.score, " ") if game.score else between)
        game.winner = _verdict(game.verb or between.strip())
        if game.winner is not None or game.verb in _MEETS:
            game.verb = ""
        # After the opponent, W or `lost` is the first side's. After a name with a bracket, it is that side's.
        after = line.text[second.end : scores[0].start if scores and scores[0].start > second.end else None]
        unnamed = not any(second.end <= one.start < second.end + len(after) for one in line.of("name"))
        if game.winner is None and unnamed and (verdict := _verdict(_words(after))) in (1, 2):
            if first.text and not re.fullmatch(r" ?\(\w+\)\W*|\W+[WL]\W*", after):
                raise _UnreadError
            game.winner = 3 - verdict if first.text and "(" in after else verdict
            end = max(end, second.end + len(after))
        self._conclude(game, line, end)
        if figures and not game.is_told:
            raise _UnreadError
        return game

    def _conclude(self, game: _Game, line: Line, end: int) -> None:
        """What follows the sides and the score may name the winner, belong to the score, or be a remark."""
        later = [one for one in line.items if one.start >= end]
        rest = line.text[end:].strip(" ,.;:*-–").removeprefix(")").strip(" ,.;:*-–")
        own = [one for one in later if _side_named(game, one)]
        if any(self._plays(one) for one in later if one not in own) and (
            len(later) > 1 or not game.is_told or later[0].before in ("", ",")
        ):
            raise _UnreadError  # More players, or another match.
        said = _words(rest.replace(own[0].text, " ") if own else rest)
        verdict = _verdict(said)
        if own and game.winner is None and (verdict in (1, 2) or not (said or game.score)):
            side = _side_named(game, own[0])
            game.winner = 3 - side if verdict == 2 else side
        elif not own and verdict == DRAW and game.winner is None and not game.score:
            game.winner = DRAW
        elif own and not game.is_told:
            raise _UnreadError
        elif rest and game.score and _is_result(f"{game.score} {rest}"):
            game.score = f"{game.score} {rest}"
        elif re.search(r"\w", rest):
            game.notes = f"{rest.strip('()') if rest[0] == '(' else rest} {game.notes}".strip()

    def _follow(self, at: int, line: Line) -> None:
        game, scores = self._last, line.of("score")
        named = [one for one in line.of("name") if game and _side_named(game, one)]
        said = _words(line.text.replace(named[0].text, " ") if named else line.text)
        verdict = _verdict(said)
        if (
            game
            and self._open
            and len(said.split()) < 4
            and (scores or verdict == DRAW or (named and verdict))
        ):
            more = _Game(line.date or game.date, game.round, game.first, "", game.second)
            more.score = scores[0].text if scores else ""
            if named and (verdict in (1, 2) or not said):
                more.winner = _side_named(game, named[0]) if verdict != 2 else 3 - _side_named(game, named[0])
            elif verdict == DRAW:
                more.winner = DRAW
            elif line.of("name") and any(map(self._plays, line.items)):
                raise _UnreadError
            elif scores:
                self._conclude(more, line, scores[0].end)
            if game.score and more.score and heading(said).says("set"):
                game.score += f" {more.score}"
            elif (game.score and more.score) or None not in (game.winner, more.winner):
                self._games[at] = self._last = more
            else:
                game.winner = game.winner if more.winner is None else more.winner
                game.date, game.score, game.notes = (
                    more.date,
                    game.score or more.score,
                    game.notes or more.notes,
                )
        elif (scores or len(line.of("figure")) > 1) and (
            any(map(self._plays, line.items)) or (game and len(line.text.split()) < 3)
        ):
            raise _UnreadError
        elif line.date:
            self._date = line.date


def _is_told(line: Line, first: Item) -> bool:
    """Whether the line begins as `vs Ann` or `lost to Ann` does."""
    said = _words(line.text[: first.start])
    return bool(said) and (said in _MEETS or _verdict(said) is not None)


def _side_named(game: _Game, item: Item) -> int:
    """1 or 2, or else 0."""
    names = set(item.text.split(" / "))
    return next(
        (at for at, side in enumerate((game.first, game.second), 1) if names <= set(side.split(" / "))), 0
    )


def _words(text: str) -> str:
    return " ".join(re.findall(r"\b[^\W\d]+\b", text)).lower()


def _verdict(said: str) -> int | None:
    """For the side that the words follow. None if they say nothing, or both things."""
    if (whole := _VERBS.get(fold(said), _VERBS.get(f"{said}."))) is not None:
        return whole
    words = [word for word in fold(said).split() if word not in _MEETS]
    words = [word for word in words if len(words) == 1 or len(word) > 1 or not word.isascii()]
    found = {OUTCOME_WORDS.get(word, VERBS.get(word)) for word in words} - {None}
    return found.pop() if len(found) == 1 and not said.endswith(" by") else None


def _is_result(text: str) -> bool:
    return any(is_result(SPORTS[name], text) for name in _NOTATIONS)
