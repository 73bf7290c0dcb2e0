"""What all sports played in sets share: the running total, and who may win how."""

from collections.abc import Sequence
from dataclasses import dataclass

from skilldesk.domain.patterns import regex
from skilldesk.domain.results import Outcome
from skilldesk.sports.notation import Reading, dashed, places_of

PAIR = r"(\d\d?) ?[-:/] ?(\d\d?)"
_TALLY = r"([0-4]) ?[-:/] ?([0-4])"
_TALLY_FIRST = regex(rf"{_TALLY}(?: sets| games)?(?: ?[(\[]((?:\D*\d){{3}}.*)[)\]]|: (.+))?")
_TALLY_BARE = regex(rf"{_TALLY},? (.*\d[,; ]+[-+]?\d.*)")
_TALLY_LAST = regex(rf"(.+\d\)?) [(\[]{_TALLY}[)\]]")


@dataclass(frozen=True, slots=True)
class Set:
    first: int
    second: int
    note: str = ""
    """Shown after the score: a tie-break."""

    @property
    def high(self) -> int:
        return max(self.first, self.second)

    @property
    def low(self) -> int:
        return min(self.first, self.second)


def split_tally(text: str, most: int) -> tuple[tuple[int, int] | None, str]:
    """The count of sets won, if the text gives one as in `3-1 (25-20, ...)`, and the sets themselves."""
    if found := _TALLY_FIRST.fullmatch(text):
        return (int(found[1]), int(found[2])), found[3] or found[4] or ""
    if (found := _TALLY_BARE.fullmatch(text)) and 1 < int(max(found[1], found[2])) <= most:
        return (int(found[1]), int(found[2])), found[3]
    if found := _TALLY_LAST.fullmatch(text):
        return (int(found[2]), int(found[3])), found[1]
    return None, text


def sets_won(sets: Sequence[Set]) -> tuple[int, int]:
    return sum(one.first > one.second for one in sets), sum(one.first < one.second for one in sets)


def reading_of(
    sets: Sequence[Set], tally: tuple[int, int] | None, fault: str, *, unit: str, most: int
) -> Reading:
    """The match that `sets` add up to. `unit` is the sport's word for a set, and `most` win any match."""
    won = sets_won(sets) if sets or not tally else tally
    lead = won[0] - won[1]
    first, second = sum(one.first for one in sets), sum(one.second for one in sets)
    if tally and tally != won:
        fault = fault or f"The {unit}s make {dashed(*won)}, not {dashed(*tally)}."
    elif not lead:
        fault = fault or f"The {unit}s are level at {dashed(*won)}, so nobody has won."
    elif max(won) > most:
        fault = fault or f"A match ends when one side has won {most} {unit}s at most."
    elif sets and (sets[-1].first > sets[-1].second) != (lead > 0):
        fault = fault or f"The match was already won before its last {unit}."
    shown = [dashed(*((one.first, one.second)[:: -1 if lead < 0 else 1])) + one.note for one in sets]
    outcome = Outcome(
        places=places_of(lead),
        margin=(first - second) / (first + second) if first + second else None,
        scores=won,
        games=(first, second) if sets else None,
        words=" ".join(shown) or f"{dashed(max(won), min(won))} in {unit}s",
        warning=fault,
    )
    return Reading(outcome)
