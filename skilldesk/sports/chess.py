"""Chess: the players' points, White's first."""

import re

from skilldesk.domain.patterns import regex
from skilldesk.domain.results import Outcome, Rules, Status
from skilldesk.sports.notation import Reading, dashed, places_of
from skilldesk.sports.sport import Sport

_POINTS = r"(\d\d?(?:\.[05]0?)?|\.50?)(f?)"
_SCORE = regex(rf"{_POINTS}(?: ?[-:/ ] ?{_POINTS})?")
_HOW = regex(
    r",? \(?(?:(?:by|on) )?(?:time|resign(?:ed|s|ation)|(?:check)?mate|repetition|agreement|agreed"
    r"|\d+ moves)\)?$| \(\d+\)$"
)


def _read(text: str, _rules: Rules) -> Reading | None:
    # In other sports `-:-` is a match still to be played.
    text = "0-0" if text.replace(" ", "") == "-:-" else _HOW.sub("", text)
    found = _SCORE.fullmatch(re.sub(r"1/2|=|remis|stalemate|^drawn?$", ".5", text).replace(",", "."))
    if not found or (not found[3] and float(found[1]) > 1):
        return None
    first = float(found[1])
    second = float(found[3]) if found[3] else 1 - first
    if first == second == 0:
        return Reading(Outcome(Status.WALKOVER, (2, 2), words="both forfeit"))
    if found[2] or found[4]:
        return Reading(Outcome(Status.WALKOVER, places_of(first - second), words="walkover"))
    if first + second == 1:
        return Reading(Outcome(places=places_of(first - second)))
    words = dashed(max(first, second), min(first, second))
    if first + second == 0.5:  # An arbiter may award it, as when one player is penalised in a drawn position.
        return Reading(Outcome(places=places_of(first - second), scores=(first, second), words=words))
    warning = "One game of chess ends 1-0, 0-1 or ½-½."
    return Reading(Outcome(places=places_of(first - second), words=words, warning=warning))


CHESS = Sport(
    "chess",
    "Chess",
    _read,
    ("1-0", "0-1", "½-½", "1/2", "+/-", "*"),
    home_ground=True,
    home_label="White",
    scored_byes=True,
    telltale=r"^(?:1/2|0?[.,]5) ?[-:] ?(?:1/2|0?[.,]5)$",
)
