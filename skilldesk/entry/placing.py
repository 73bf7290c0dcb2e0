"""The places and scores of a draft's finishing order."""

import re
from dataclasses import replace
from itertools import pairwise

from skilldesk.domain.errors import InputError
from skilldesk.domain.patterns import regex
from skilldesk.domain.results import Finish
from skilldesk.entry.drafts import Draft, DraftSide, either
from skilldesk.sports.scores import Scores, read_score

_THOUSANDS = regex(r"[1-9]\d{0,2}(?:,\d{3})+")
_TIMED = regex("[:hms]", re.IGNORECASE)
_MOST_STROKES_GIVEN = 54


def scores_for(draft: Draft, own: Scores | None) -> Scores | None:
    """The event's way of ranking scores. Where it has none, times still go to the fastest."""
    typed = [side.score for side in draft.sides if side.score]
    timed = bool(typed) and all(_TIMED.search(text) for text in typed)
    return own or (Scores(low_wins=True, times=True) if timed else None)


def finishes_of(draft: Draft, scores: Scores | None) -> tuple[Finish, ...]:
    """Those who did not finish share the place after the last who did."""
    finishes = [_finish(side, scores) for side in draft.sides]
    if all(side.mark for side in draft.sides):
        raise InputError("A finishing order needs someone who finished.", field="sides")
    if scores and draft.is_scored and not draft.has_places:
        if lacking := next((side for side in draft.sides if not (side.score or side.mark)), None):
            raise InputError(f"Give {lacking.text} a score, or a mark such as DNF.", field="sides")
        return scores.placed(finishes)
    if not all(side.place or side.mark for side in draft.sides):
        raise InputError("Give every side a place, or a mark such as DNF.", field="sides")
    last = max(sum(not side.mark for side in draft.sides), *(side.place or 0 for side in draft.sides)) + 1
    return tuple(one._replace(place=one.place or last) for one in finishes)


def ranked(draft: Draft, scores: Scores) -> Draft:
    """The draft with the places that its scores earn."""
    ends = zip(draft.sides, finishes_of(draft, scores), strict=True)
    return replace(
        draft, sides=tuple(replace(side, place=None if end.mark else end.place) for side, end in ends)
    )


def both_ways(draft: Draft, own: Scores | None) -> Draft:
    """Where nothing says whether the highest or the lowest score wins, each is a reading."""
    if not draft.is_scored or draft.has_places or scores_for(draft, own):
        return draft
    return either([ranked(one, Scores(low)) for one in draft.readings for low in (False, True)])


def fault(draft: Draft, finishes: tuple[Finish, ...], scores: Scores | None) -> str:
    """Why the scores are probably a slip, if they are."""
    ends = [
        (side, end) for side, end in zip(draft.sides, finishes, strict=True) if side.score and not end.mark
    ]
    if not scores or not ends:
        return ""
    if not scores.times and any(_TIMED.search(side.score) for side, _ in ends):
        return "These look like times, but this event is not scored by time."
    bare = [end.score or 0 for side, end in ends if not _TIMED.search(side.score)]
    clocked = [end.score or 0 for side, end in ends if _TIMED.search(side.score)]
    if bare and clocked and min(clocked) > 5 * min(bare):
        return "Some times have minutes, and some are in seconds alone. Write 18:42 for minutes and seconds."
    for side, end in ends:
        given = end.handicap or 0
        if scores.low_wins and not scores.times and given > max(_MOST_STROKES_GIVEN, (end.score or 0) / 2):
            return f"The handicap of {side.text}, {side.handicap}, looks like a net score."
    ends.sort(key=lambda one: one[1].place or 0)
    for (side, end), (next_side, behind) in pairwise(ends):
        if scores.key(end.score or 0, end.handicap) > scores.key(behind.score or 0, behind.handicap):
            return f"{next_side.text} has a better score than {side.text}, but is not placed higher."
    return scores.fault([end.score or 0 for _, end in ends])


def _finish(side: DraftSide, scores: Scores | None) -> Finish:
    score, handicap = (_number(text, side, scores) for text in (side.score, side.handicap))
    # A golfer who is better than scratch has a "plus" handicap, and gives strokes back.
    if handicap and side.handicap.startswith("+") and scores and scores.low_wins and not scores.times:
        handicap = -handicap
    return Finish(side.place, score, mark=side.mark, handicap=handicap)


def _number(text: str, side: DraftSide, scores: Scores | None) -> float | None:
    if not text:
        return None
    thousands = _THOUSANDS.fullmatch(text) and not (scores and scores.times)
    number = read_score(text.replace(",", "" if thousands else "."))
    if number is None:
        raise InputError(f"“{text[:40]}”, for {side.text}, is not a number or a time.", field="sides")
    return number
