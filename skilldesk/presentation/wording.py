"""Results in words, the same in the entry preview, the import wizard, lists, reports and analysis."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import lru_cache

from skilldesk.domain.records import Match, Side
from skilldesk.domain.results import Outcome, Slot, Status
from skilldesk.presentation.cells import Kind, joined, link
from skilldesk.sports import winner_of
from skilldesk.sports.notation import dashed

BEAT, LOST_TO, DREW_WITH, HALVED_WITH = "beat", "lost to", "drew with", "halved with"
BOTH_LOST, TIED_WITH, VERSUS = "both lost", "tied with", "v"
NO_RESULT_YET, WENT_THROUGH = "no result yet", "went through"
MOST_FINISHERS = 12
BYES: dict[float | None, str] = {0: "zero-point bye", 0.5: "half-point bye", 1: "full-point bye"}
"""By their share of a win."""
_SET = re.compile(r"([0-9]{1,4})-([0-9]{1,4})(\([0-9]+\))?")
_PLACES = {1: "First", 2: "Second", 3: "Third", 4: "Fourth"}

Finisher = tuple[str, int | None, str]
"""A side's name, its place, and any mark such as `DNF`."""


def verb(place: int | None, other_place: int | None, sport: str = "") -> str:
    """What one of two sides did to the other. A fixture has no places."""
    if not place or not other_place:
        return VERSUS
    if place != other_place:
        return BEAT if place < other_place else LOST_TO
    if place > 1:
        return BOTH_LOST
    return HALVED_WITH if sport == "golf" else DREW_WITH


def bye_words(worth: float | None) -> str:
    """`a half-point bye`, from its share of a win."""
    return f"a {BYES.get(worth, 'bye')}"


def partners(names: Iterable[str]) -> str:
    """`Ann / Bob`."""
    return joined(" / ", names)


def versus(sides: Iterable[str]) -> str:
    """`Ann v Bob`."""
    return joined(f" {VERSUS} ", sides)


def awaited(slot: Slot) -> str:
    """`Winner of match 12`, `Second in group A`."""
    if slot.source != "place":
        return f"{slot.source.capitalize()} of match {slot.number}"
    place = _PLACES.get(slot.number) or ordinal(slot.number)
    if not slot.group:
        return f"{place} in {slot.stage or 'the table'}"
    return f"{place} in {'' if 'group' in slot.group.lower() else 'group '}{slot.group}"


def side_name(side: Side) -> str:
    return awaited(side.waits_for) if side.waits_for and not side.players else partners(side.players)


def linked_side(side: Side) -> str:
    """As `side_name`, with each name referring to its player."""
    return linked_partners(side.players, side.player_ids) if side.player_ids else side_name(side)


@lru_cache(1 << 14)
def linked_partners(names: tuple[str, ...], player_ids: tuple[int, ...]) -> str:
    players = zip(names, player_ids, strict=True)
    return partners(link(name, Kind.PLAYER, player_id) for name, player_id in players)


def in_words(sides: Sequence[str], outcome: Outcome, sport: str = "") -> str:
    """`Ann beat Bob, 3 up after 16`: a result as it is being entered, with its winner first."""
    if len(sides) == 1:
        return f"{sides[0]} has {bye_words(outcome.scores[0] if outcome.scores else None)}"
    winner = winner_of(outcome)
    if winner:
        words = f"{sides[winner - 1]} {BEAT} {sides[2 - winner]}"
    elif winner is None:
        words = versus(sides)
    else:
        words = f"{sides[0]} {verb(1, 1, sport)} {sides[1]}"
    details = NO_RESULT_YET if outcome.status is Status.PENDING else outcome.words
    through = f"; {sides[outcome.advanced - 1]} {WENT_THROUGH}" if outcome.advanced else ""
    return ", ".join(filter(None, (words, details))) + through


def order_in_words(sides: Sequence[Finisher], most: int = MOST_FINISHERS) -> str:
    """`1 Ann, =2 Bob, =2 Cy, DNF Di`."""
    places = [place for _, place, _ in sides[: most + 1]]
    shown = joined(
        ", ",
        (
            joined(" ", (mark or "=" * (places.count(place) > 1) + str(place), name))
            for name, place, mark in sides[:most]
        ),
    )
    return joined(" ", (shown, f"and {len(sides) - most:,} more")) if len(sides) > most else shown


def finishers(match: Match, name: Callable[[Side], str] = side_name) -> list[Finisher]:
    """The winner first, and those with no place last."""
    sides = sorted(match.sides, key=lambda side: side.place or len(match.sides) + 1)
    return [
        (joined(" ", filter(None, (name(side), side.score_text))), side.place, side.mark) for side in sides
    ]


def finished(name: str, place: int, field: int) -> str:
    """`Ann finished 2nd of 14`."""
    return f"{name} finished {ordinal(place)} of {field:,}"


def ordinal(number: int) -> str:
    ending = "th" if number % 100 in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}.get(number % 10, "th")
    return f"{number:,}{ending}"


def contest(match: Match, unread: int = 0, name: Callable[[Side], str] = side_name) -> tuple[str, str, str]:
    """The first side, a verb and the second side. A finishing order gives its winner and then the rest.

    `unread` counts the sides at the back of a finishing order that `match` leaves out.
    """
    if len(match.sides) == 1:
        return name(match.sides[0]), f"had {bye_words(match.sides[0].score)}", ""
    if len(match.sides) == 2:
        one, other = match.sides
        return name(one), verb(one.place, other.place, match.sport), name(other)
    (winner, best, _), *rest = finishers(match, name)
    if not best:
        return winner, VERSUS, joined(", ", (side for side, _, _ in rest[:MOST_FINISHERS]))
    return winner, TIED_WITH if rest[0][1] == best else BEAT, order_in_words(rest + [("", 0, "")] * unread)


def score_of(match: Match) -> str:
    """The result as it was typed, or else the two scores."""
    if len(match.sides) == 2 and not match.result and all(side.score_text for side in match.sides):
        return " to ".join(side.score_text for side in match.sides)
    scores = [side.score for side in match.sides if side.score is not None]
    return match.result or (dashed(*scores) if len(scores) == len(match.sides) == 2 else "")


def winner_first(match: Match) -> Match:
    """For a list that is only read. The order stays if one was at home, or the score cannot be turned."""
    unscored = match.status is Status.WALKOVER and match.result in ("", "w/o")
    if len(match.sides) != 2 or any(side.home for side in match.sides):
        return match
    if match.status is not Status.PLAYED and not unscored:
        return match
    loser, winner = match.sides
    sets = [] if unscored else [_SET.fullmatch(one) for one in match.result.replace(",", " ").split()]
    if verb(loser.place, winner.place) != LOST_TO or not all(sets):
        return match
    pairs = [(int(one[1]), int(one[2]), one[3] or "") for one in sets if one]
    if len(pairs) == 1 and {*pairs[0][:2]} == {loser.score, winner.score}:
        turn = pairs[0][0] == loser.score
    else:
        # A score is typed from either side's view, and the winner took the last set.
        turn = bool(pairs) and pairs[-1][0] < pairs[-1][1]
    result = " ".join(f"{b}-{a}{points}" for a, b, points in pairs) if turn else match.result
    return replace(match, sides=(winner, loser), result=result, margin=match.margin and -match.margin)


def match_words(match: Match) -> str:
    """`Ann / Bob beat Cy / Di 3&2`."""
    return " ".join(filter(None, (*contest(match), score_of(match))))


def remarks(match: Match) -> str:
    """What sets the match apart from one that was played, rated and counted, such as a walkover."""
    if match.status is Status.PENDING:
        return NO_RESULT_YET
    if match.status is Status.VOID:
        return "void"
    parts = [f"{side_name(side)} {WENT_THROUGH}" for side in match.sides if side.advanced]
    if match.status is not Status.PLAYED:
        parts.append(match.status.value)
    if not match.rated:
        parts.append("not rated")
    if not match.counted:
        parts.append("not in the standings")
    return ", ".join(parts)
