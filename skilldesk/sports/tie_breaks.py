"""The tie-breaks by name, and in each sport's words."""

from collections.abc import Iterable

from skilldesk.domain.errors import InputError
from skilldesk.domain.names import fold
from skilldesk.sports.sport import Sport

AMONG = "head-to-head-"
"""Before a measure's name, it counts only the matches among the tied."""

MEASURES = {
    "points": "points",
    "points-per-match": "points per match",
    "wins": "wins",
    "difference": "{score} difference",
    "scored": "{scores} scored",
    "conceded": "fewest {scores} conceded",
    "ratio": "{score} ratio",
    "away-scored": "away {scores}",
    "away-wins": "away wins",
    "games-difference": "{game} difference",
    "games-scored": "{games} scored",
    "games-ratio": "{game} ratio",
}
SWISS = {
    "buchholz": "Buchholz",
    "buchholz-cut-1": "Buchholz cut 1",
    "median-buchholz": "median Buchholz",
    "sonneborn-berger": "Sonneborn-Berger",
    "progressive": "progressive score",
    "koya": "Koya",
}
RACES = {"countback": "countback", "last": "the latest result"}
TIE_BREAKS = {
    **MEASURES,
    "head-to-head": "head to head",
    "head-to-head-of-two": "head to head if two are level",
    **{AMONG + name: f"{words} among the tied" for name, words in MEASURES.items() if name != "points"},
    "regulation-wins": "wins in regular time",
    "wins-without-shoot-out": "wins without a shoot-out",
    "fewest-played": "fewest matches played",
    "most-played": "most matches played",
    "away-played": "{away}",
    **SWISS,
    **RACES,
    "seed": "seeding",
}
"""Each rule's stored name, and the pattern of its name in words."""

_INSIDE = {"tennis": "games", "padel": "games", "rugby": "tries", "rugby-league": "tries"}
_INSIDE |= dict.fromkeys(("badminton", "table-tennis", "squash", "volleyball", "pickleball"), "rally points")


def games_unit(sport: Sport) -> str:
    """What `Outcome.games` counts, if anything."""
    return _INSIDE.get(sport.family, "")


def in_words(rule: str, sport: Sport, teams: bool = False) -> str:
    """Between `teams`, the score is in rubbers, and the sport's own score is counted inside it."""
    scores, games = ("rubbers", sport.score_unit) if teams else (sport.score_unit, games_unit(sport))
    scores, games = scores or "points", games or "games"
    return TIE_BREAKS[rule].format(
        scores=scores,
        score="score" if scores == "points" else scores.removesuffix("s"),
        games=games,
        game="try" if games == "tries" else games.removesuffix("s"),
        away="games with Black" if sport.home_label == "White" else "away matches played",
    )


def offered(sport: Sport) -> list[str]:
    """Those that can part anyone in this sport."""
    if sport.orders:
        return ["wins", *RACES, "fewest-played", "most-played", "seed"]
    useless = list(RACES)
    if not games_unit(sport):
        useless.append("games-")
    if not sport.score_unit:
        useless += ["difference", "scored", "conceded", "ratio"]
    if not sport.home_ground:
        useless.append("away")
    if sport.score_unit not in ("goals", "points", "runs"):
        useless += ["regulation", "shoot-out"]
    return [rule for rule in TIE_BREAKS if not any(word in rule for word in useless)]


def _spelling(text: str) -> str:
    return fold(text).replace("-", " ")


_SPELLINGS = {_spelling(rule): rule for rule in TIE_BREAKS}
_SPELLINGS |= {"score difference": "difference", "total scored": "scored", "direct encounter": "head-to-head"}


def tie_breaks_named(texts: Iterable[str]) -> tuple[str, ...]:
    """The rules' stored names. Blanks and `none` are skipped."""
    rules = []
    for text in texts:
        if rule := _SPELLINGS.get(_spelling(text)):
            rules.append(rule)
        elif fold(text) not in ("", "none"):
            from rapidfuzz import process  # Too slow to import at every start.

            nearest = ", ".join(found[0] for found in process.extract(fold(text), list(TIE_BREAKS), limit=4))
            raise InputError(
                f"“{text.strip()}” is not a tie-break. The nearest are {nearest}.", field="tie_breaks"
            )
    return tuple(dict.fromkeys(rules))
