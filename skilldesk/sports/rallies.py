"""Sports whose games go to a number of points. The margin is the lead in points over the points played."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from skilldesk.domain.patterns import regex
from skilldesk.domain.results import Rules
from skilldesk.sports.notation import Reading, dashed, number
from skilldesk.sports.sets import PAIR, Set, reading_of, split_tally
from skilldesk.sports.sport import Sport, System

_GAMES = regex(rf"(?:{PAIR}(?:[,;/ ]+|$))+")
_DURATION = regex(r",? \(\d+ ?m(?:ins?)?\)$")
_LOSERS_POINTS = regex(r"[-+]?\d\d?(?:(?:[,;] ?[-+]?\d\d?)+|(?: [-+]?\d\d?){2,})")


@dataclass(frozen=True)
class Rallies:
    to: int = number(11, "Points that win a game")
    cap: int | None = number(None, "Cap on a close game")
    decider: int | None = number(None, "Points in a deciding game")
    most: int = number(3, "Most games needed to win", most=4)
    unit: str = "game"
    also: tuple[tuple[int, int], ...] = ()
    """Other scores that end a game."""
    shorthand: bool = False
    """Whether a game may be written as the loser's points, negative if the first side lost it."""

    def __call__(self, text: str, _rules: Rules) -> Reading | None:
        tally, rest = split_tally(_DURATION.sub("", text), self.most)
        if self.shorthand and _LOSERS_POINTS.fullmatch(rest):
            games = [self._from_losers_points(points) for points in re.findall(r"-?\d+", rest)]
        elif _GAMES.fullmatch(rest) or (tally and not rest):
            games = [Set(int(first), int(second)) for first, second in re.findall(PAIR, rest)]
        else:
            return None
        return reading_of(games, tally, self._fault(games), unit=self.unit, most=self.most)

    @property
    def rule(self) -> str:
        if self.cap == self.to:
            return f"to {self.to}, with no need of two clear points"
        return f"to {self.to}, by two clear points" + f" up to {self.cap}" * bool(self.cap)

    def _from_losers_points(self, points: str) -> Set:
        low = abs(int(points))
        high = max(self.to, low + 1 if self.cap and low + 2 > self.cap else low + 2)
        return Set(low, high) if points.startswith("-") else Set(high, low)

    def _fault(self, games: Sequence[Set]) -> str:
        for count, game in enumerate(games, 1):
            deciding = self.decider and count == len(games) in (3, 5, 7) and self._ends(game, self.decider)
            if not (deciding or self._ends(game, self.to)):
                return f"A {self.unit} cannot end {dashed(game.first, game.second)}: it goes {self.rule}."
        return ""

    def _ends(self, game: Set, target: int) -> bool:
        if (game.high, game.low) in self.also or game.high == self.cap == game.low + 1:
            return True
        if game.high == target:
            return game.low <= target - 2
        return target < game.high <= (self.cap or game.high) and game.high - game.low == 2


def _system(notation: Rallies, name: str = "", label: str = "") -> System:
    return System(
        name or str(notation.to), label or f"{notation.unit.capitalize()}s {notation.rule}", notation
    )


def _sport(name: str, systems: tuple[System, ...], examples: tuple[str, ...], telltale: str = "") -> Sport:
    return Sport(
        name,
        name.replace("-", " ").capitalize(),
        systems[0].notation,
        (*examples, "w/o"),
        systems=systems,
        margin_unit="points",
        margin_out_of=100,
        score_unit="games",
        telltale=telltale,
    )


BADMINTON = _sport(
    "badminton",
    tuple(_system(Rallies(to, cap, shorthand=True)) for to, cap in ((21, 30), (15, 21), (11, 15))),
    ("21-19 21-15", "21-19 18-21 30-29", "2-1"),
    telltale=r"^(?:21[-:/]1?\d|1?\d[-:/]21)[,; ]+\d+[-:/]",
)
TABLE_TENNIS = _sport(
    "table-tennis",
    tuple(_system(Rallies(to, most=4, shorthand=True)) for to in (11, 21)),
    ("11-8 9-11 14-12 11-5", "8, -9, 12, 5", "3-1"),
    telltale=r"^-?\d+(?:, ?-?\d+){2,}$",
)
SQUASH = _sport(
    "squash",
    (
        _system(Rallies(11)),
        _system(Rallies(11, cap=11), "doubles", "Doubles: games to 11, decided at 10-all"),
        _system(Rallies(9, cap=10, also=((9, 8),)), label="Games to 9, or to 10 from 8-all"),
        _system(Rallies(15)),
    ),
    ("11-8 9-11 11-5 12-10", "3-1"),
)
PICKLEBALL = _sport(
    "pickleball", tuple(_system(Rallies(to)) for to in (11, 15, 21)), ("11-7 9-11 11-4", "15-12", "2-1")
)
VOLLEYBALL = replace(
    _sport(
        "volleyball",
        (
            _system(Rallies(25, decider=15, unit="set"), label="Sets to 25, and a decider to 15"),
            _system(Rallies(21, decider=15, unit="set"), "beach", "Beach: sets to 21, and a decider to 15"),
        ),
        ("25-20 23-25 25-18 25-22", "3-1 (25-20, 23-25, 25-18, 25-22)", "3-1"),
        telltale=r"\b(?:25[-:/](?:1?\d|2[0-2])|(?:1?\d|2[0-2])[-:/]25)[,; ]+\d+[-:/]"
        r"|^(?:(?:2\d[-:/]\d\d?|\d\d?[-:/]2\d)[,; ]+){2}(?:15[-:/]1?\d|1?\d[-:/]15)(?<!2\d[-:/]15)$",
    ),
    score_unit="sets",
    noun="team",
)
