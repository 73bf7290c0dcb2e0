"""A score for each entrant: strokes, points or a time, where the lowest or the highest wins."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from skilldesk.domain.patterns import regex
from skilldesk.domain.results import Finish, Outcome, Rules
from skilldesk.sports.notation import Reading, number, places_of, switch

SCORE = r"(?:\d{1,4}:[0-5]\d(?::[0-5]\d)?(?:\.\d{1,6})?|[-+−]?\d{1,9}(?:\.\d{1,6})?)"
"""A number, or a time with colons."""

_CLOCK = regex(r"(?:(\d{1,4}):(?=[0-5]?\d:))?(\d{1,4}):([0-5]\d(?:[.,]\d{1,6})?)")
_UNITS = regex(
    r"(?:(\d{1,3}) ?h ?)?(?:(\d{1,4}) ?(?:min|m|['′’]) ?)?(?:(\d{1,5}(?:[.,]\d{1,6})?) ?(?:s|\"|″|''))?"
)
_NUMBER = regex(r"[-+]?\d{1,9}(?:\.\d{1,6})?")
_TWO = regex(rf"({SCORE}) ?(?:-|to) ?({SCORE})")


def read_score(text: str) -> float | None:
    """`72`, `-3`, `E` for level par, or the seconds in `1:02:33.4` or `1h 2m 33s`. Else None."""
    text = text.strip().lower().replace("−", "-")
    if _NUMBER.fullmatch(text):
        return float(text)
    if text and (found := _CLOCK.fullmatch(text) or _UNITS.fullmatch(text)):
        hours, minutes, seconds = (float(part.replace(",", ".")) for part in found.groups("0"))
        return round(hours * 3600 + minutes * 60 + seconds, 6)
    return 0.0 if text == "e" else None


def places_by(keys: Sequence[float | None]) -> list[int]:
    """The lowest key is first. Equal keys share a place, and those without one share the last."""
    ranked = sorted(key for key in keys if key is not None)
    place = {key: index + 1 for index, key in reversed(list(enumerate(ranked)))}
    return [len(ranked) + 1 if key is None else place[key] for key in keys]


@dataclass(frozen=True)
class Scores:
    low_wins: bool = switch(False, "The lowest score wins")
    times: bool = switch(False, "Scores are times")
    """They are stored as seconds."""
    most: int | None = number(None, "Warn of a score above", most=999_999)
    nets: bool = True
    """Whether a handicap is still to be applied. Stableford points allow for it already."""

    def __call__(self, text: str, _rules: Rules) -> Reading | None:
        """Two entrants' scores side by side: `72-75`."""
        found = _TWO.fullmatch(text)
        first, second = map(read_score, found.groups()) if found else (None, None)
        if first is None or second is None or (":" in text and not self.times):
            return None
        words = " to ".join(map(self.shown, sorted((first, second), reverse=not self.low_wins)))
        places = places_of(second - first if self.low_wins else first - second)
        warning = self.fault((first, second))
        return Reading(Outcome(places=places, scores=(first, second), words=words, warning=warning))

    def net(self, score: float, handicap: float | None) -> float:
        """A handicap always helps: it comes off where the lowest wins, and is added elsewhere."""
        return round(score + (handicap or 0) * self.nets * (-1 if self.low_wins else 1), 6)

    def key(self, score: float, handicap: float | None) -> float:
        """The lowest is the best."""
        return self.net(score, handicap) * (1 if self.low_wins else -1)

    @property
    def reversed(self) -> "Scores":
        return replace(self, low_wins=not self.low_wins)

    def placed(self, finishes: Sequence[Finish]) -> tuple[Finish, ...]:
        """With the places that their net scores earn. Those with a mark or no score share the last."""
        keys = [
            None if one.score is None or one.mark else self.key(one.score, one.handicap) for one in finishes
        ]
        return tuple(one._replace(place=place) for one, place in zip(finishes, places_by(keys), strict=True))

    def shown(self, score: float) -> str:
        """As `read_score` reads it back."""
        whole, _, fraction = f"{abs(score):.6f}".rstrip("0").partition(".")
        minutes, seconds = divmod(int(whole), 60)
        if self.times and minutes and score > 0:
            hours, minutes = divmod(minutes, 60)
            whole = f"{hours}:{minutes:02}:{seconds:02}" if hours else f"{minutes}:{seconds:02}"
        return "-" * (score < 0) + whole + f".{fraction}" * bool(fraction)

    def fault(self, scores: Sequence[float]) -> str:
        if self.most and max(scores, default=0) > self.most:
            return f"A score of {self.shown(max(scores))} is far beyond the usual."
        return "A time must be above zero." if self.times and min(scores, default=1) <= 0 else ""


def score_text(score: float | None, handicap: float | None, scores: Scores | None) -> str:
    """`72`, `1:02:33.4`, `84 (net 72)`."""
    if score is None:
        return ""
    shown = (scores or Scores()).shown
    if not handicap:
        return shown(score)
    if scores and scores.nets:
        return f"{shown(score)} (net {shown(scores.net(score, handicap))})"
    return f"{shown(score)} (handicap {shown(handicap)})"
