"""Whether a file is a later version of an earlier source, going by their rows.

Equal rows with a full date are the same matches. Without dates, a few players repeat their results by chance,
so what the two share is weighed against what chance would give them.
"""

import math
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence
from enum import Enum, auto
from operator import attrgetter

from skilldesk.importing.marks import FileRows, Marks
from skilldesk.importing.reconcile.earlier import Earlier

CONTEXT = ("date", "event", "round")
FULL_DATE = len("2024-05-20")

# Natural logarithms of how much likelier the shared rows are in a later version than in a stranger.
_DOUBTFUL, _CLEAR, _OVERWHELMING = 1.5, 3.5, 12
_IN_STEP = 4.5
_SURVIVING = (0.75, 0.98)
"""The share of rows that a later version leaves alone, after much editing and after little."""
_RESCORED = (0.35,)
"""Likewise where most scores were corrected, and every meeting stayed in its place."""


class Likeness(Enum):
    NONE = auto()
    PERHAPS = auto()
    SAME = auto()


def likeness(source: Earlier, file: FileRows, same_name: bool, other_event: bool) -> Likeness:
    """`other_event` says that the file is meant for another event, as next season's fixtures are."""
    old: Sequence[Marks] = source.present
    new: Sequence[Marks] = file.marks
    fewer = min(len(old), len(new)) if source.whole else len(new)
    context = [name for name in CONTEXT if name in source.filled & file.filled]
    strict = attrgetter("first", "second", "result", *context)
    if not old:
        return Likeness.NONE
    if "date" in context:
        dated = [one for one in new if len(one.date) == FULL_DATE]
        shared = _shared(map(strict, old), map(strict, dated))
        if 2 * shared >= fewer and shared > (other_event or not same_name):
            return Likeness.SAME
    if not source.whole:
        return Likeness.NONE
    if not other_event:
        if "date" in context and _same_cells(source, file, fewer):
            return Likeness.SAME
        new = _as_fixtures(old, new, context)
    else:
        new = [one for one in new if one.result]
    if _one_name_corrected(old, new, context) or (
        not other_event and _on_the_same_lines(source, file, strict)
    ):
        return Likeness.SAME
    found = _by_chance_or_not(old, new, strict, same_name and not other_event)
    if found is Likeness.SAME or not context:
        return found
    # A whole column of dates, events or rounds may have been corrected.
    played = [[one for one in marks if one.result] for marks in (old, new)]
    if "date" in context and _weight(old, new, attrgetter("first", "second", "result", "date")) >= _CLEAR:
        return Likeness.SAME
    core = attrgetter("first", "second", "result")
    return Likeness.SAME if _weight(played[0], played[1], core) >= max(_OVERWHELMING, fewer / 2) else found


def _shared(one: Iterable[Hashable], other: Iterable[Hashable]) -> int:
    """Only one side's keys are held, since a million of them crowd memory."""
    left = Counter(one)
    total = left.total()
    for key in other:
        if left.get(key):
            left[key] -= 1
    return total - left.total()


def _same_cells(source: Earlier, file: FileRows, fewer: int) -> bool:
    """The same rows may be read in another way, as when the day and the month change places."""
    digests = {row.digest for row in source.rows}
    lines = {match.row for match in file.matches}
    return (
        len(lines) == len(file.matches) and 2 * sum(file.digest(one) in digests for one in lines) > fewer > 1
    )


def _on_the_same_lines(source: Earlier, file: FileRows, key: Callable[[Marks], Hashable]) -> bool:
    """Every row is where it was, though there may be rows between them that were held back."""
    if not 2 <= len(source.rows) <= len(file.marks):
        return False
    lines = {match.row: marks for match, marks in zip(file.matches, file.marks, strict=True)}
    return all(row.line in lines and key(lines[row.line]) == key(row.marks) for row in source.rows)


def _as_fixtures(old: Sequence[Marks], new: Sequence[Marks], context: list[str]) -> Sequence[Marks]:
    """The file, with each row that plays one of the source's fixtures turned back into that fixture."""
    key = attrgetter("meeting", *(name for name in context if name != "date"))
    waiting: dict[Hashable, list[Marks]] = {}
    for one in reversed(old):
        if not one.result:
            waiting.setdefault(key(one), []).append(one)
    if not waiting:
        return new
    return [found.pop() if one.result and (found := waiting.get(key(one))) else one for one in new]


def _one_name_corrected(old: Sequence[Marks], new: Sequence[Marks], context: list[str]) -> bool:
    """Row for row the same, but for a spelling that stood in most of them."""
    fewest = 2 if "date" in context else 3 if len({one.result for one in old}) > 1 else 4
    if not fewest <= len(old) <= len(new):
        return False
    rest, renamed = attrgetter("result", *context), dict[str, str]()
    for was, now in zip(old, new, strict=False):
        differing = [pair for pair in zip(was[:2], now[:2], strict=True) if pair[0] != pair[1]]
        if rest(was) != rest(now) or len(differing) > 1:
            return False
        if any(renamed.setdefault(before, after) != after for before, after in differing):
            return False
    return 0 < len(renamed) <= max(len(old) / 3, 1) and not any(
        side in renamed for one in new for side in one[:2]
    )


def _by_chance_or_not(
    old: Sequence[Marks], new: Sequence[Marks], key: Callable[[Marks], Hashable], same_name: bool
) -> Likeness:
    was, now = list(map(key, old)), list(map(key, new))
    shared = _shared(was, now)
    same_meetings = len(old) <= len(new) and all(
        one.meeting == other.meeting for one, other in zip(old, new, strict=False)
    )
    if same_meetings and _weight(old, new[: len(old)], key, _RESCORED) >= _CLEAR:
        return Likeness.SAME
    # Too short for chance to be ruled out, but the same file by name, with most of its rows.
    kept = sum(one == other for one, other in zip(was, now, strict=False))
    short = same_name and len(was) < 6 and len(now) <= len(was) + 2 and shared * 2 > len(was) > 1
    if short and same_meetings and kept > 1:
        return Likeness.SAME
    if not shared or 2 * shared < min(len(was), len(now)):
        return Likeness.NONE
    if len(was) == 1:
        return Likeness.SAME if same_name and was[0] in (now[0], now[-1]) else Likeness.NONE
    at_an_end = was in (now[: len(was)], now[-len(was) :])
    if at_an_end or shared == len(was) == len(now) or _in_the_same_order(was, now):
        return Likeness.SAME
    if _in_step(old, new, was, now) >= (_IN_STEP if same_name else 2 * _IN_STEP):
        return Likeness.SAME
    weight = _weight(old, new, key)
    if weight >= _CLEAR:
        return Likeness.SAME
    nearly_all = shared >= 0.9 * len(was) and shared > 2 and (same_name or 2 * len(was) > len(now))
    return Likeness.PERHAPS if (nearly_all or short) and (weight >= _DOUBTFUL or same_name) else Likeness.NONE


def _in_step(old: Sequence[Marks], new: Sequence[Marks], was: list[Hashable], now: list[Hashable]) -> float:
    """The evidence of rows that agree place for place, but for a few that were changed or one taken out."""
    if len(was) == len(now) + 1:
        cut = next((at for at, key in enumerate(now) if key != was[at]), len(now))
        now = [*now[:cut], None, *now[cut:]]
    ends = (zip(was, now, strict=False), zip(reversed(was), reversed(now), strict=False))
    equal = max(sum(one == other for one, other in end) for end in ends)
    if equal < 2 or len(was) - equal > max(len(was) // 4, 1):
        return -math.inf
    sides = len({side for one in (*old, *new) for side in one[:2]})
    return equal * math.log(max(sides * (sides - 1), 2)) - (len(was) - equal) * math.log(len(was))


def _in_the_same_order(was: Sequence[Hashable], now: Sequence[Hashable]) -> bool:
    """Where the same few rows recur, it is their order that tells. A fixed schedule has one by design."""
    kinds = len({*was, *now})
    length = max(3, math.ceil(math.log(50 * len(now), max(kinds, 2))))
    if len(was) < length or len(now) < length:
        return False
    runs = set(zip(*(now[at:] for at in range(length)), strict=False))
    found = [run in runs for run in zip(*(was[at:] for at in range(length)), strict=False)]
    recurring = len(set(was)) < len(was) / 1.5
    return all(found) or (recurring and 2 * sum(found) >= min(len(was), len(now)) and sum(found) > 3)


def _weight(
    old: Sequence[Marks],
    new: Sequence[Marks],
    key: Callable[[Marks], Hashable],
    surviving: Sequence[float] = _SURVIVING,
) -> float:
    """The evidence that the two share their results, given who met, since a schedule may fix that."""
    few, many = sorted((old, new), key=len)
    others = Counter(map(key, many))
    if len(few) < 2 or sum(key(one) in others for one in few) < len(few) * min(surviving) * 2 / 3:
        return -math.inf
    meetings = Counter(one.meeting for one in many)
    results = Counter(one.result for marks in (few, many) for one in marks)
    seen: Counter[Hashable] = Counter()
    chances = []
    for one in few:
        seen[own := key(one)] += 1
        if seen[own] <= others[own]:
            # Either side may come first, and the row itself is no evidence that its result is common.
            usual = 0.5 * (results[one.result] - 1.5) / (len(few) + len(many) - 1.5)
            chances.append(_at_least(seen[own], meetings[one.meeting], usual))
    if len(chances) < 2:
        return -math.inf
    lost = len(few) - len(chances)
    return max(
        sum(math.log(share / chance + 1 - share) for chance in chances) + lost * math.log(1 - share)
        for share in surviving
    )


def _at_least(wanted: int, tries: int, chance: float) -> float:
    """Chernoff's bound on so many successes, or the exact chance of one."""
    if wanted == 1:
        return 1 - (1 - chance) ** tries
    share = wanted / tries
    if share <= chance:
        return 1.0
    rest = (1 - share) * math.log((1 - share) / (1 - chance)) if share < 1 else 0
    return max(math.exp(-tries * (share * math.log(share / chance) + rest)), 1e-12)
