"""Golf match play. The margin is holes up over holes played."""

from skilldesk.domain.patterns import regex
from skilldesk.domain.results import Outcome, Rules
from skilldesk.sports.notation import Reading, places_of
from skilldesk.sports.sport import Sport

_HOLES = r"(?: ?holes?)?"
_NTH = rf"(?:(?:at|on|in|after|thru|through) )?(?:the )?(?P<played>\d\d?)(?P<nth> ?(?:st|nd|rd|th))?{_HOLES}"
_WAY = r"(?: ?(?P<way>up|u|down|dn))"
_FORMS = [
    regex(rf"(?:by )?(?:{form})")
    for form in (
        rf"(?P<up>\d\d?) ?(?:&|and|[-/:+n]) ?(?P<left>\d\d?){_WAY}?",
        rf"(?P<up>\d\d?){_HOLES}(?: |-)?{_WAY},? (?:with |and |& )?(?P<left>\d\d?) (?:to (?:play|go)|left)",
        rf"(?P<up>\d\d?){_HOLES}-?{_WAY}(?:,? ?\(?{_NTH}\)?)?",
        rf"(?P<up>\d) ?holes?{_WAY}?",
        rf"\(?{_NTH}\)?(?<=[a-z)])",
    )
]
_HALVED = regex(
    r"(?:match )?(?:halved?|a[/.]?s|all[ -]square|square|0?\.5(?: ?- ?0?\.5)?|1/2)(?: \(\d\d?\))?"
)
_EXTRA_HOLE = regex(
    r"(?:(?:at|on) )?(?:the )?(?:(\d)(?:st|nd|rd|th)|(first|second|third)) (?:extra|play-?off) hole"
)


def _read(text: str, rules: Rules) -> Reading | None:
    if _HALVED.fullmatch(text):
        return Reading(Outcome(places=(1, 1), margin=0.0))
    holes = rules.holes or 18
    if extra := _EXTRA_HOLE.fullmatch(text):
        text = f"{holes + int(extra[1] or ('first', 'second', 'third').index(extra[2]) + 1)}th"
    found = next(filter(None, (form.fullmatch(text) for form in _FORMS)), None)
    if not found:
        return None
    parts = found.groupdict()
    up = int(parts.get("up") or 1)
    played = int(parts.get("played") or holes - int(parts.get("left") or 0))
    if not up or played < 1:
        return None
    lead = -up if parts.get("way") in ("down", "dn") else up
    warning = _fault(up, played, holes)
    outcome = Outcome(
        places=places_of(lead), margin=lead / played, words=f"{up} up after {played}", warning=warning
    )
    return Reading(outcome, sided=lead < 0)


def _fault(up: int, played: int, holes: int) -> str:
    left = holes - played
    if up > played:
        return f"Nobody can be {up} up after {played} holes of {holes}."
    if left < 0:
        return "" if up == 1 else "A match that goes to extra holes is won by 1 hole."
    if up <= left:
        return f"A match is not over at {up} up with {left} to play."
    if up > left + 2:
        return f"A match ends before anyone is {up} up with {left} to play: the lead is at most {left + 2}."
    return ""


GOLF = Sport(
    "golf",
    "Golf",
    _read,
    ("3&2", "1 up", "2 down", "19th", "halved", "w/o"),
    margin_unit="holes",
    margin_out_of=18,
    telltale=r"\d ?(?:&|and) ?\d|\d ?(?:up|down)\b|^halved$|^a/s$|all square",
)
