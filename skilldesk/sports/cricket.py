"""Cricket. Runs and wickets do not compare, so there is no margin."""

from skilldesk.domain.patterns import regex
from skilldesk.domain.results import Outcome, Rules
from skilldesk.domain.words import counted
from skilldesk.sports.notation import Reading
from skilldesk.sports.sport import Sport

_ASIDE = regex(
    r",? ?\(?(?:(?:on|by|via) )?\b(?:d[/-]?l[/-]?s?|vjd|duckworth[ /-]lewis(?:[ /-]stern)?)(?: method)?\)?"
    r"|,? ?\(?(?:with )?\b\d+ (?:balls?|overs?) (?:remaining|left|to spare)\)?"
)
_WIN = regex(
    r"(?:by )?(?P<innings>(?:an )?(?:innings|inns?\.?) ?(?:and|&|\+) ?)?"
    r"(?P<count>\d{1,4}) ?(?:(?P<runs>runs?|r)|wickets?|wkts?|wks?|w)"
)
_SUPER_OVER = regex(
    r"(?:(?:match )?tied?,? )?\(?(?:won |(?P<lost>lost ))?(?:(?:in|on|by|after) )?(?:the |a )?"
    r"(?:super[ -]over|bowl[ -]?out)\)?"
)


def _read(text: str, _rules: Rules) -> Reading | None:
    text = _ASIDE.sub("", text)
    if found := _SUPER_OVER.fullmatch(text):
        tie = Outcome(places=(1, 1), advanced=2 if found["lost"] else 1, words="super over")
        return Reading(tie, sided=bool(found["lost"]))
    if text in ("tie", "tied", "match tied"):
        return Reading(Outcome(places=(1, 1), words="a tie"))
    if not (found := _WIN.fullmatch(text)):
        return None
    count = int(found["count"])
    lead = counted(count, "run" if found["runs"] else "wicket")
    possible = count > 0 and (found["runs"] or (count <= 10 and not found["innings"]))
    words = f"by an innings and {lead}" if found["innings"] else f"by {lead}"
    warning = "" if possible else f"A match cannot be won {words}."
    return Reading(Outcome(places=(1, 2), words=words, warning=warning), sided=False)


CRICKET = Sport(
    "cricket",
    "Cricket",
    _read,
    ("by 5 wickets", "by 12 runs (DLS)", "by an innings and 12 runs", "tied", "no result"),
    noun="team",
    telltale=r"\d ?(?:runs?|wickets?|wkts?)\b",
)
