"""Tennis and padel. The margin is the lead in games over the games played."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from skilldesk.domain.patterns import regex
from skilldesk.domain.results import Outcome, Rules
from skilldesk.sports.notation import Reading, dashed, number, places_of
from skilldesk.sports.sets import PAIR, Set, reading_of, sets_won, split_tally
from skilldesk.sports.sport import Sport, System

_TOKEN = regex(
    rf"(?:[(\[] ?(?P<bracket>\d\d?(?: ?[-:/] ?\d\d?)?) ?[)\]]|(?:{PAIR}|(?P<run>\d{{2,4}}))(?!\d))"
    r"(?: / | and |[,; ]*)"
)
_POINTS_INSIDE = regex(r"(\d)\((\d\d?)\) ?- ?(\d)(?:\((\d\d?)\))?")
_LABELLED = regex(r"(?<=[ ,])(?:[ms]?tb:? ?(\d\d?[-:/]\d\d?)|(\d\d?[-:/]\d\d?) \(?[ms]?tb\)?)$")
# The number in `Court 64 6-4 6-2` is no set.
_MIXED = regex(r"^\d\d \d[-:/]\d\b")
_MATCH_TIE_BREAK = " (match tie-break)"
_AMERICANO_TOTALS = (21, 24, 32)


@dataclass(frozen=True)
class Sets:
    to: int = number(6, "Games that win a set", most=12)
    most: int = number(3, "Most sets needed to win", most=3)

    def __call__(self, text: str, _rules: Rules) -> Reading | None:
        return _read(text, self)

    def ends(self, one: Set) -> bool:
        lead = one.high - one.low
        if one.high == self.to:
            # Short sets and pro sets may have their tie-break a game early.
            return lead >= (2 if self.to == 6 else 1)
        late_tie_break = self.to == 6 and (one.high, one.low) in ((9, 8), (13, 12))
        long_set = one.high > self.to and lead == 2 and (self.to >= 6 or one.high == self.to + 1)
        return late_tie_break or long_set or (one.low == self.to and lead == 1)


@dataclass(frozen=True)
class SetsOrPoints(Sets):
    def __call__(self, text: str, rules: Rules) -> Reading | None:
        return _read_points(text, rules) or _read(text, self)


def _read_points(text: str, rules: Rules) -> Reading | None:
    """An Americano match, in which every rally is a point. Unless the event says so, its total must tell."""
    if not (found := re.fullmatch(PAIR, text)):
        return None
    first, second = int(found[1]), int(found[2])
    if "americano" not in (rules.scoring, rules.preset) and first + second not in _AMERICANO_TOTALS:
        return None
    margin, words = (first - second) / max(first + second, 1), dashed(max(first, second), min(first, second))
    places = places_of(first - second)
    return Reading(Outcome(places=places, margin=margin, scores=(first, second), words=f"{words} on points"))


def _read(text: str, system: Sets) -> Reading | None:
    # `6(5)-7(7)` is `6-7(5-7)`, and `TB 10-8` is `[10-8]`.
    text = _POINTS_INSIDE.sub(
        lambda one: f"{one[1]}-{one[3]}({'-'.join(filter(None, one.group(2, 4)))})", text
    )
    text = _LABELLED.sub(r"[\1\2]", text)
    tally, rest = split_tally(text, 3)
    if tally and max(tally) == 4:
        tally, rest = None, text
    if _MIXED.search(rest):
        return None
    sets: list[Set] = []
    fault, position = "", 0
    while position < len(rest):
        token = _TOKEN.match(rest, position)
        if not token:
            return None
        position = token.end()
        numbers = _numbers(token)
        deciding = position == len(rest) and bool(sets) and len(set(sets_won(sets))) == 1
        if len(numbers) == 2 and deciding and _is_match_tie_break(token, numbers, len(sets)):
            sets.append(Set(int(numbers[0] > numbers[1]), int(numbers[0] < numbers[1]), _MATCH_TIE_BREAK))
            fault = fault or _tie_break_fault(numbers)
        elif not token["bracket"]:
            sets.append(Set(numbers[0], numbers[1]))
        elif sets and not sets[-1].note:
            last = sets[-1]
            sets[-1] = Set(last.first, last.second, f"({min(numbers)})")
            if last.high != last.low + 1:
                fault = fault or f"There is no tie-break at {dashed(last.first, last.second)}."
            elif last.first > last.second and numbers[0] < numbers[-1]:
                fault = fault or f"Whoever lost the tie-break {dashed(*numbers)} cannot have won the set."
            elif last.high > 5:
                fault = fault or _tie_break_fault(numbers)
        else:
            return None
    if not sets and not tally:
        return None
    return reading_of(sets, tally, fault or _set_fault(sets, system), unit="set", most=system.most)


def _numbers(token: re.Match[str]) -> list[int]:
    if not (run := token["run"]):
        return [int(number) for number in re.findall(r"\d+", token[0])]
    # Digits run together: 64 is 6-4, 108 is 10-8, 810 is 8-10 and 1311 is 13-11.
    cut = 2 if len(run) == 4 or (len(run) == 3 and run[0] == "1") else 1
    return [int(run[:cut]), int(run[cut:])]


def _is_match_tie_break(token: re.Match[str], numbers: list[int], sets_before: int) -> bool:
    """Without brackets, a deciding `10-8` is a tie-break in the third set and a long set in the fifth."""
    if token["bracket"]:
        return True
    high, low = max(numbers), min(numbers)
    return (high == 10 and low < 8) or (high >= 10 and sets_before == 2 and not token["run"])


def _tie_break_fault(numbers: list[int]) -> str:
    high, low = max(numbers), min(numbers)
    if len(numbers) == 1 or (high in (7, 10) and high - low >= 2) or (high > 7 and high - low == 2):
        return ""
    return f"A tie-break cannot end {dashed(*numbers)}: it goes to 7 or 10, by two clear points."


def _set_fault(sets: Sequence[Set], system: Sets) -> str:
    for count, one in enumerate(sets, 1):
        match_tie_break = (one.high, one.low) == (1, 0) and count == len(sets) > 1
        if not (match_tie_break or system.ends(one)):
            return f"A set cannot end {dashed(one.first, one.second)}. If a player retired, add “ret.”"
    return ""


_SYSTEMS = (
    System("6", "Sets to 6", Sets()),
    System("4", "Short sets to 4", Sets(4)),
    *(System(str(to), f"One set to {to}", Sets(to, most=1)) for to in (8, 9, 10)),
)

TENNIS = Sport(
    "tennis",
    "Tennis",
    Sets(),
    ("6-4 6-2", "7-6(5) 6-4", "6-4 3-6 [10-8]", "2-6 1-2 ret.", "w/o"),
    systems=_SYSTEMS,
    margin_unit="games",
    margin_out_of=100,
    score_unit="sets",
    walkovers_count=False,
    telltale=r"^(?:[67][-:/]?[0-6]|[0-6][-:/]?[67])(?: ?\(\d+\))?[,; ]+\d",
)
PADEL = replace(
    TENNIS,
    name="padel",
    label="Padel",
    notation=SetsOrPoints(),
    systems=(*_SYSTEMS, System("americano", "Americano: points", _read_points)),
    telltale="",
)
