"""Go. The first side is Black, unless a winner is named. A resignation and a count do not compare."""

from skilldesk.domain.patterns import regex
from skilldesk.domain.results import Outcome, Rules, Status
from skilldesk.sports.notation import Reading, places_of
from skilldesk.sports.sport import Sport

_HOW = (
    r"(?:by |on )?(?:(?P<resignation>r|res(?:ign(?:ed|s|ation)?)?)|(?P<time>t|time(?: ?out)?)|(?P<forfeit>f)"
    r"|(?P<count>\d{1,3}(?:[.,]\d\d?)?|\.5)(?: ?(?:points?|pts?|moku))?)"
)
_COLOUR = regex(rf"(?P<colour>b|w|black|white)(?: ?\+ ?| w[io]ns?\b ?| (?=by |on ))(?:{_HOW})?")
_UNCOLOURED = regex(rf"(?:\+ ?|(?=by |on |res))(?:{_HOW})")
_POINTS = {"1-0": 1, "0-1": -1, "jigo": 0, ".5-.5": 0, "0.5-0.5": 0, "1/2-1/2": 0}


def _read(text: str, _rules: Rules) -> Reading | None:
    if (lead := _POINTS.get(text.replace(" ", "").replace(":", "-"))) is not None:
        return Reading(Outcome(places=places_of(lead)))
    if not (found := _COLOUR.fullmatch(text) or _UNCOLOURED.fullmatch(text)):
        return None
    places = places_of(-1 if (found.groupdict().get("colour") or "b").startswith("w") else 1)
    if found["forfeit"]:
        return Reading(Outcome(Status.WALKOVER, places, words="walkover"), sided=False)
    words = "by resignation" if found["resignation"] else "on time" if found["time"] else ""
    warning = ""
    if found["count"]:
        count = float(found["count"].replace(",", "."))
        words = f"by {count:g} point{'s' * (count != 1)}"
        warning = "" if 0 < count < 500 else f"A game cannot be won {words}."
    return Reading(Outcome(places=places, words=words, warning=warning), sided=False)


GO = Sport(
    "go",
    "Go",
    _read,
    ("B+R", "W+3.5", "B+T", "jigo", "1-0", "W+F"),
    home_label="Black",
    scored_byes=True,
    telltale=r"^[bw]\+(?:r|res|resign|t|time|\d+(?:\.\d+)?)$",
)
