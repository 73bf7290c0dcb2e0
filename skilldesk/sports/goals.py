"""Sports decided by one total of goals or points. The margin is the difference."""

import re
from dataclasses import dataclass, replace

from skilldesk.domain.patterns import regex
from skilldesk.domain.results import Outcome, Rules
from skilldesk.sports.notation import Reading, dashed, number, places_of, switch
from skilldesk.sports.sport import Sport

_NUMBER = r"(?:\d{1,6}(?:\.\d{1,6})?|\.5)"
_PAIR = rf"(?<![\d.])({_NUMBER}) ?(?:[-:/x]|to) ?({_NUMBER})(?!\d)"
_PENALTIES = (
    r"(?:(?:on|after) )?(?:penalties|penalty shoot[ -]?out|shoot[ -]?out|pens?|pso?|pks?|p|s/?o[wl]?|gws|i\.e"
    r"|n\.p)(?![a-z])\.?"
)
_EXTRA_TIME = regex(
    r"(?:(?:after|in) )?(?:(?<= |\()\d ?ot|(?<![a-z])(?:a\.? ?e\.? ?t|e\.?t|o[./]?t[wl2-9]?|n\.v|asdet)"
    r"|extra[ -]time|(?:double |triple )?over[ -]?time|golden (?:goal|point)|sudden death)\b\.?"
)
_ASIDE = regex(
    rf"\(? ?(?:agg(?:regate)?\.?:? ?{_PAIR}|{_PAIR} (?:on )?agg(?:regate)?\.?) ?\)?|\bf[./]?t\b\.?"
    r"|\bf(?:inal)?/|\bfinal\b:?"
)
_SHOOT_OUT = [
    regex(rf"(?P<lost>lost )?(?:won )?{form}")
    for form in (rf"{_PAIR} ?{_PENALTIES}", rf"(?<![a-z]){_PENALTIES}:? ?{_PAIR}")
]
_BRACKETED_SHOOT_OUT = regex(r"(\d+) ?\((\d\d?)\) ?[-:] ?(?:(\d+) ?\((\d\d?)\)|\((\d\d?)\) ?(\d+))")
_BARE_SHOOT_OUT = regex(rf"(?P<lost>lost )?(?:won )?(?<![a-z]){_PENALTIES}")
_SHOOT_OUT_ALONE = regex(
    rf"{_PAIR} ?\(?(?:aet,? )?(?:on |after )?(?:penalties|penalty shoot[ -]?out|pens?|pks?|p|i\.e)\.?\)?"
    r"|on (?:penalties|pens)"
)
_TIME_OF_DAY = regex(r"(?:1\d|2[0-3]):[0-5][05]|\d\d?:(?:00|30|45)")
_TOTAL = regex(rf"{_PAIR}(?: goals| points| pts)?")
_PARTS = regex(rf"(?:[(\[] ?(?:h[./]?t\.?:? ?)?|h[./]?t\.?:? ?)(?:{_PAIR}[,; ]*)+(?:h[./]?t\.?)? ?[)\]]?")
_EMPTY = regex(r"[(\[][ ,;]*[)\]]")
_INNINGS = regex(
    r"(?<=\d)x|,? ?(?:\((?:f(?:inal)?/)?(\d\d?)(?: inn(?:ings|s?\.?))?\)|f(?:inal)?/(\d\d?)$"
    r"|(?<=[ ,])in (\d\d?)(?: innings)?$|(?<=[ ,])(\d\d?) inn(?:ings|s?\.?)$)"
)
_TRIES = regex(r",? \(?(?:tries:? ?|(?=\d\d?t? ?- ?\d\d? ?t))(\d\d?)t? ?- ?(\d\d?)(?: tries|t)?\)?")
_DASHED_KICKS = regex(r"(?<![\d.])(\d\d?)[.-](\d\d?)(?:-(\d{1,3})| ?\((\d{1,3})\))(?![\d.])")
_GOALS_AND_BEHINDS = regex(r"(?<![\d.])(\d\d?)\.(\d\d?)(?:\.(\d{1,3})| ?\((\d{1,3})\))?(?![\d.])")

Pair = tuple[float, float]


@dataclass(frozen=True)
class Goals:
    to: int | None = number(None, "A game is first to", most=9_999)
    most: int | None = number(None, "Warn of a score above", most=999_999)
    draws: bool = switch(True, "A game can be drawn")
    fractions: bool = switch(False, "Scores can have halves")
    innings: bool = False
    """Whether `5-4 (10)` gives the innings played."""
    tries: bool = False
    """Whether `(4-2 tries)` may follow."""
    behinds: bool = False
    """Whether `12.8` is 12 goals of six points and 8 behinds of one."""
    kicks_off: bool = False
    """Whether `19:45` is sooner the time of a fixture than its score."""

    def __call__(self, text: str, _rules: Rules) -> Reading | None:
        text, slip = _as_points(text) if self.behinds else (text, "")
        text = _INNINGS.sub(_extra_innings, text).strip() if self.innings else text
        if tries := _TRIES.search(text) if self.tries else None:
            text = text[: tries.start()] + text[tries.end() :]
        if decided := _by_shoot_out_alone(text):
            return decided
        is_time = self.kicks_off and _TIME_OF_DAY.fullmatch(text)
        text = "0-0" if text in ("goalless", "scoreless") else text
        if self.fractions:
            text = re.sub(r"(?<=\d),(?=5\b)", ".", text)
        text = re.sub(r"^(\d+)[ -]all\b", r"\1-\1", re.sub(r"^(0|[1-9]\d*) (0|[1-9]\d*)$", r"\1-\2", text))
        text, extra_time = _EXTRA_TIME.subn(" ", _ASIDE.sub(" ", text))
        text, shoot_out = _take_shoot_out(text)
        unscored = _BARE_SHOOT_OUT.search(text)
        found = _total_and_parts(_BARE_SHOOT_OUT.sub(" ", text))
        if not found or (not self.fractions and any(goals % 1 for goals in found[0])):
            return None
        (first, second), parts = found
        lead = shoot_out[0] - shoot_out[1] if shoot_out else 0
        sided = not unscored or first != second or bool(unscored["lost"])
        if unscored and not shoot_out and abs(first - second) <= 1:
            # In `3-2 SO` the winner's last goal stands for the shoot-out.
            lead = first - second or (-1 if unscored["lost"] else 1)
            first = second = min(first, second)
        if unscored and (shoot_out or not lead):
            return None
        words = _high_first((first, second)) + (
            " in extra innings" if self.innings else " after extra time"
        ) * bool(extra_time)
        if lead:
            words += f", {_high_first(shoot_out)} in a shoot-out" if shoot_out else ", then a shoot-out"
        warning = slip or self._fault((first, second), parts, bool(extra_time or lead))
        outcome = Outcome(
            places=places_of(first - second),
            margin=first - second,
            scores=(first, second),
            advanced=(1 if lead > 0 else 2) if lead else None,
            overtime=bool(extra_time or lead),
            games=(float(tries[1]), float(tries[2])) if tries else None,
            words=words,
            warning="This looks like a time of day. Write a score with a dash." if is_time else warning,
        )
        return Reading(outcome, sided)

    def _fault(self, total: Pair, parts: list[Pair], prolonged: bool) -> str:
        if self.most and max(total) > self.most:
            return f"A score of {max(total):g} is far beyond the usual."
        if self.to and max(total) != self.to and total[0] != total[1]:
            return f"A game cannot end {dashed(*total)}: it is first to {self.to}."
        if total[0] == total[1] and not self.draws:
            return "A game in this sport cannot end level."
        if any(part[0] > total[0] or part[1] > total[1] for part in parts):
            return "The score in brackets is above the final score. For a shoot-out, add “pens”."
        if len(parts) > 2 and not prolonged and tuple(map(sum, zip(*parts, strict=True))) != total:
            return f"The periods do not add up to {dashed(*total)}."
        return ""


def _extra_innings(found: re.Match[str]) -> str:
    return " ot" if found.lastindex and int(found[found.lastindex]) > 9 else ""


def _dotted(found: re.Match[str]) -> str:
    """`13.13-91` and `13-13 (91)` are one side's score, as only their adding up shows."""
    goals, behinds, total = (int(part) for part in found.groups() if part)
    return f"{goals}.{behinds}.{total}" if 6 * goals + behinds == total else found[0]


def _as_points(text: str) -> tuple[str, str]:
    """The text with `80` for each `12.8 (80)`, and any slip in the adding up."""
    slip, text = "", _DASHED_KICKS.sub(_dotted, text)
    for found in reversed(list(_GOALS_AND_BEHINDS.finditer(text))):
        points = 6 * int(found[1]) + int(found[2])
        if (told := int(found[3] or found[4] or points)) != points:
            slip = f"{found[1]}.{found[2]} makes {points}, not {told}."
        text = f"{text[: found.start()]}{told}{text[found.end() :]}"
    return text, slip


def _high_first(score: Pair) -> str:
    return dashed(max(score), min(score))


def _by_shoot_out_alone(text: str) -> Reading | None:
    """`4-3 on penalties` is a draw whose goals are not given."""
    if not (found := _SHOOT_OUT_ALONE.fullmatch(text)):
        return None
    kicks = (float(found[1]), float(found[2])) if found[1] else None
    if kicks and kicks[0] == kicks[1]:
        return None
    words = f"{_high_first(kicks)} in a shoot-out" if kicks else "then a shoot-out"
    through = 2 if kicks and kicks[0] < kicks[1] else 1
    return Reading(Outcome(places=(1, 1), margin=0.0, advanced=through, words=words), sided=bool(kicks))


def _take_shoot_out(text: str) -> tuple[str, Pair | None]:
    """The text without its shoot-out score, and that score."""
    if (found := _BRACKETED_SHOOT_OUT.fullmatch(text.strip())) and found[2] != (found[4] or found[5]):
        return f"{found[1]}-{found[3] or found[6]}", (float(found[2]), float(found[4] or found[5]))
    for form in _SHOOT_OUT:
        if found := form.search(text):
            rest = f"{text[: found.start()]} {text[found.end() :]}"
            first, second = float(found[2]), float(found[3])
            # In `1-1 pens 4-3` the level score is the match's, and in `3-2 SO` the only score is.
            if first != second and _TOTAL.search(rest):
                return rest, (min(first, second), max(first, second)) if found["lost"] else (first, second)
    return text, None


def _total_and_parts(text: str) -> tuple[Pair, list[Pair]] | None:
    """The final score, and the half-time or period scores after it."""
    text = " ".join(_EMPTY.sub(" ", text).split()).strip(" ,;")
    if not (total := _TOTAL.match(text)):
        return None
    rest = text[total.end() :].strip(" ,;")
    if rest and not _PARTS.fullmatch(rest):
        return None
    return (float(total[1]), float(total[2])), [(float(a), float(b)) for a, b in re.findall(_PAIR, rest)]


FOOTBALL = Sport(
    "football",
    "Football",
    Goals(most=50, kicks_off=True),
    ("2-1", "0-0", "2-1 aet", "1-1 (4-3 pens)", "3-0 awarded", "P-P"),
    margin_unit="goals",
    score_unit="goals",
    noun="team",
    home_ground=True,
    telltale=r"a\.?e\.?t|pens?\b",
)
HOCKEY = Sport(
    "hockey",
    "Hockey",
    Goals(most=99, kicks_off=True),
    ("3-2", "2-2", "3-2 OT", "3-2 SO", "5-0 awarded"),
    margin_unit="goals",
    score_unit="goals",
    noun="team",
    home_ground=True,
)
BASKETBALL = Sport(
    "basketball",
    "Basketball",
    Goals(most=299, draws=False),
    ("98-91", "104-101 OT", "20-0 forfeit"),
    margin_unit="points",
    score_unit="points",
    noun="team",
    home_ground=True,
)


def _team_sport(label: str, notation: Goals, unit: str, examples: tuple[str, ...]) -> Sport:
    return Sport(
        label.lower().replace(" ", "-"),
        label,
        notation,
        examples,
        noun="team",
        margin_unit=unit,
        score_unit=unit,
        home_ground=True,
    )


RUGBY = _team_sport(
    "Rugby",
    Goals(most=200, tries=True),
    "points",
    ("27-20", "27-20 (13-10)", "27-20 (4-2 tries)", "28-0 awarded"),
)
RUGBY_LEAGUE = _team_sport("Rugby league", Goals(most=200), "points", ("24-12", "19-18 golden point"))
HANDBALL = _team_sport(
    "Handball", Goals(most=99), "goals", ("30-28", "30:28 (15:14)", "34-33 ET", "10-0 awarded")
)
BASEBALL = _team_sport("Baseball", Goals(most=60, innings=True), "runs", ("5-3", "5-4 (10)", "9-0 forfeit"))
AMERICAN_FOOTBALL = _team_sport(
    "American football", Goals(most=150), "points", ("24-17", "27-24 OT", "20-20 OT")
)
AUSTRALIAN_FOOTBALL = replace(
    _team_sport(
        "Australian football",
        Goals(most=400, behinds=True),
        "points",
        ("12.8 (80) - 10.15 (75)", "12.8-10.15", "80-75"),
    ),
    telltale=r"\d\.\d\d?(?: ?\(\d+\)|\.\d+) ?(?:-|to) ?\d\d?\.\d",
)
FOOSBALL = Sport(
    "foosball",
    "Foosball",
    Goals(most=50),
    ("10-7", "4-10", "w/o"),
    margin_unit="goals",
    score_unit="goals",
)
OTHER = Sport(
    "other",
    "Any other sport",
    Goals(fractions=True),
    ("21-15", "W", "L", "draw", "w/o"),
    margin_unit="points",
    score_unit="points",
)
