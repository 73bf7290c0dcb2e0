"""Lines that say how the match ended for a side that they name: `Ann v Bob, Ann retired`."""

import re
from contextlib import suppress
from dataclasses import replace

from skilldesk.domain.errors import InputError
from skilldesk.domain.names import fold
from skilldesk.domain.patterns import regex
from skilldesk.entry.drafts import Draft, DraftSide, Span, either
from skilldesk.entry.scanning import Line
from skilldesk.entry.splitting import two_sides
from skilldesk.sports import is_result

_LONGEST = 300
_GAVE_UP = r"retire[ds]|ret\.?|rtd|withdr[ea]ws?|concede[ds]|forfeit(?:ed|s)|defaulted|(?:was )?disqualified"
_REMARK = regex(
    rf"\s(?:(?P<won>won|wins?)|(?P<lost>lost|loses|resign(?:ed|s))|(?P<gave_up>{_GAVE_UP}))"
    r"(?:\s+(?P<rest>[^()]*?))?\.?\)?\.?$",
    re.IGNORECASE,
)
_GAVE_UP_TO = regex(rf"\s({_GAVE_UP})\s+(?:against|to|vs?\.?)\s", re.IGNORECASE)
_BREAK = regex(r"[,;(]|\s[-–—]\s|(?<=[\d).])\s|\safter\s")
_PAIR = regex(r"(\d+)([-–:/])(\d+)")
_HURT = regex(r"hurt|injured|ill|with an? injury|")


def with_remark(line: Line, start: int, end: int) -> Draft | None:
    """The match, if the line ends in a remark about one of its sides."""
    if end - start > _LONGEST:
        return None
    if gave_up := _GAVE_UP_TO.search(line.masked, start, end):
        return _given_up(line, (start, gave_up.start()), gave_up[1], (gave_up.end(), end))
    remark = _REMARK.search(line.masked, start, end)
    for stop in reversed(list(_BREAK.finditer(line.masked, start, remark.start()))) if remark else ():
        assert remark
        who = line.text[slice(*line.trim(stop.end(), remark.start()))].strip('("“”')
        try:
            draft = two_sides(line, *line.trim(start, stop.start()))
        except InputError:
            continue
        named = [number for number, side in enumerate(draft.sides, 1) if who and _names(line, who, side)]
        readings = [one for side in named if (one := _remarked(line, draft.readings[0], side, remark))]
        if readings:
            return either(readings)
    return None


def _given_up(line: Line, first: Span, how: str, second: Span) -> Draft | None:
    """`Ann retired against Bob`."""
    with suppress(InputError):
        sides = line.sides([line.trim(*first), line.trim(*second)])
        for side in sides:
            line.check_names(side)
        if all(side.names for side in sides):
            return Draft(tuple(sides), _as_result(how), winner=2)
    return None


def _names(line: Line, who: str, side: DraftSide) -> bool:
    """Whether `who` is this side, by its words or by the player that both stand for."""
    words = set(re.findall(r"\w+", fold(who))) - {"and"}
    if words and words <= set(re.findall(r"\w+", fold(side.text))):
        return True
    return any(set(line.find(who).players) & set(line.find(name.text).players) for name in side.names)


def _remarked(line: Line, draft: Draft, side: int, remark: re.Match[str]) -> Draft | None:
    winner, rest = side if remark["won"] else 3 - side, remark["rest"] or ""
    if draft.winner not in (None, winner):
        raise InputError("The two halves of the line name different winners.", span=remark.span())
    if remark["gave_up"]:
        rest = f"{'' if _HURT.fullmatch(rest) else rest} {_as_result(remark['gave_up'])}"
    # What the remark adds is from the winner's view, so the score before it must be too.
    turn = rest and winner == 2 and draft.winner is None
    score = _PAIR.sub(r"\3\2\1", draft.result) if turn else draft.result
    result = " ".join(f"{score} {rest}".split())
    if not is_result(line.sport, result, line.rules):
        return None
    return replace(draft, result=result, winner=winner, result_span=draft.result_span or remark.span())


def _as_result(how: str) -> str:
    said = {"retires": "retired", "withdraws": "withdrew", "concedes": "conceded", "forfeits": "forfeited"}
    return said.get(how.lower(), how.removeprefix("was "))
