"""Sports that count frames, racks or legs. The margin is the lead over the number played."""

import re
from dataclasses import dataclass

from skilldesk.domain.patterns import regex
from skilldesk.domain.results import Outcome, Rules
from skilldesk.sports.notation import Reading, dashed, number, places_of, switch
from skilldesk.sports.sport import Sport

# A break follows or precedes its maker's points, and an average follows a count of legs.
_BREAK = r"(?:[a-z]{1,3} )?\d{1,3}(?:\.\d\d?)?"
_BREAKS = regex(rf" ?\({_BREAK}(?:, ?{_BREAK})*\)")
_AVERAGES = regex(r" ?\(\d{2,3}\.\d\d?(?: ?[-/,] ?\d{2,3}\.\d\d?)?\)")
_PAIR = r"(\d{1,3}) ?[-:/] ?(\d{1,3})"
_COUNT = regex(rf"{_PAIR}(?: (?:in |on )?(frames|racks|legs|sets|games))?(?: ?[(\[](.+)[)\]]|: (.+))?")
_PARTS = regex(rf"(?:{_PAIR}(?:[,; ]+|$))+")
_LONGEST = 40
"""No match is won with more frames, so a higher number is a frame's points."""


@dataclass(frozen=True)
class Frames:
    unit: str = "frame"
    to: int | None = number(None, "A match is first to")
    draws: bool = switch(True, "A match can be drawn")
    points: bool = False
    """Whether a frame has a score of its own, so that `72-45` is one frame."""

    def __call__(self, text: str, _rules: Rules) -> Reading | None:
        text = _BREAKS.sub(" ", _AVERAGES.sub("", text)).strip()
        count = _COUNT.fullmatch(text)
        listed = (count[4] or count[5] or "").strip() if count else text
        if not (_PARTS.fullmatch(listed) or (count and not listed)):
            return None
        parts = [(int(first), int(second)) for first, second in re.findall(_PAIR, listed)]
        told = (int(count[1]), int(count[2])) if count else None
        if told and self.points and not parts and max(told) > _LONGEST:
            parts = [told]
            told = None
        added = sum(one > other for one, other in parts), sum(one < other for one, other in parts)
        first, second = told or added
        # The legs of each set of darts are listed, but not the points of each leg.
        unit = (count and count[3]) or ("sets" if parts and self.unit == "leg" else f"{self.unit}s")
        outcome = Outcome(
            places=places_of(first - second),
            margin=(first - second) / (first + second or 1),
            scores=(first, second),
            words=f"{dashed(max(first, second), min(first, second))} in {unit}",
            warning=self._fault((first, second), added if parts else None, unit),
        )
        return Reading(outcome)

    def _fault(self, won: tuple[int, int], added: tuple[int, int] | None, unit: str) -> str:
        if added not in (None, won):
            return f"The {unit} make {dashed(*added or won)}, not {dashed(*won)}."
        if won[0] == won[1]:
            return (
                "" if self.draws and won[0] else f"The {unit} are level at {dashed(*won)}, so nobody has won."
            )
        if self.to and max(won) != self.to:
            return f"A match cannot end {dashed(*won)}: it is first to {self.to}."
        return f"A match of {sum(won)} {unit} is far beyond the usual." if max(won) > 3 * _LONGEST else ""


def _sport(name: str, notation: Frames, examples: tuple[str, ...]) -> Sport:
    return Sport(
        name,
        name.capitalize(),
        notation,
        (*examples, "w/o"),
        margin_unit=f"{notation.unit}s",
        margin_out_of=100,
        score_unit=f"{notation.unit}s",
    )


DARTS = _sport("darts", Frames("leg"), ("6-4", "3-1 (3-2, 1-3, 3-0, 3-1)", "6-6"))
POOL = _sport("pool", Frames(), ("7-4", "1-0", "5-5"))
SNOOKER = _sport("snooker", Frames(points=True), ("4-2", "2-1 (72-45, 0-101 (101), 65-20)", "72-45"))
