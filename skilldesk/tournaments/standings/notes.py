"""What stands under a table: its rules in words, points added or docked, and what was left out."""

from collections.abc import Callable

import numpy as np

from skilldesk.domain.dates import show_date
from skilldesk.domain.games import Ints
from skilldesk.domain.results import STATUSES, Rules, Status
from skilldesk.domain.stages import Adjustment
from skilldesk.domain.words import counted, listed
from skilldesk.sports.summary import points_in_words, tie_breaks_in_words
from skilldesk.sports.tie_breaks import games_unit
from skilldesk.tournaments.standings.counting import FORM_LENGTH, Count

_NOUNS = {Status.WALKOVER: "walkover", Status.RETIRED: "retirement", Status.BYE: "bye"}
_VIEWS = {
    "home": "Only home matches count.",
    "away": "Only away matches count.",
    "form": f"Only everyone's last {FORM_LENGTH} matches count.",
}
_MOST_NAMED = 3
_MOST_ADJUSTMENTS = 30


def notes(count: Count, units: Ints, name_of: Callable[[int], str]) -> list[str]:
    """`units` are in the table's order."""
    found = [_rules(count), _VIEWS.get(count.view, ""), *_adjustments(count, name_of)]
    found += [_unparted(count, units, name_of), _unscored(count)]
    if struck := [name_of(unit) for unit in np.flatnonzero(count.struck & count.listed).tolist()]:
        found.append(f"Withdrawn, with all results struck out: {listed(struck)}.")
    if gone := list(map(name_of, giving_walkovers(count))):
        found.append(f"Withdrawn: {listed(gone)}.")
    return [note for note in (*found, *_statuses(count)) if note]


def giving_walkovers(count: Count) -> list[int]:
    """The units that withdrew, and whose results stand."""
    left = [entry for entry in count.every_entry if entry.withdrawn == "walkovers" and len(count.events) == 1]
    return [unit for entry in left for unit in count.units.of_entry(entry) if count.listed[unit]]


def _rules(count: Count) -> str:
    ledger, teams = count.ledger, bool(count.units.teams)
    systems = {points_in_words(count.sport, rules, teams) for rules in count.books}
    words = systems.pop() if len(systems) == 1 else "Points follow each event's own rules."
    if (ledger.tally.field > 2).any() and not ledger.book.by_race:
        words += " In a finishing order, each rival counts as a match."
    order = Rules(tie_breaks=count.ranking.rules).over(ledger.rules)
    return f"{words} {tie_breaks_in_words(count.sport, order, teams)}".strip()


def adjustment_in_words(name: str, one: Adjustment) -> str:
    points = f"{abs(one.points):g} point{'s' * (abs(one.points) != 1)}"
    when = f" on {show_date(one.date)}" if one.date else ""
    return f"{name}: {points} {'docked' if one.points < 0 else 'added'}{when} ({one.reason})."


def _adjustments(count: Count, name_of: Callable[[int], str]) -> list[str]:
    found = [adjustment_in_words(name_of(unit), one) for unit, one in count.adjustments[:_MOST_ADJUSTMENTS]]
    if (more := len(count.adjustments) - _MOST_ADJUSTMENTS) > 0:
        found.append(f"Points were added or docked {counted(more, 'more time')}.")
    return found


def _unparted(count: Count, units: Ints, name_of: Callable[[int], str]) -> str:
    units = units[~count.struck[units] & (count.ledger.sum()[units] > 0)]
    ranks = count.ranking.rank[units]
    shared = np.flatnonzero(np.bincount(ranks) > 1)
    if len(shared) > _MOST_NAMED:
        return "The rules cannot part those who share a place."
    ties = [listed([name_of(unit) for unit in units[ranks == rank].tolist()], 4) for rank in shared]
    return f"The rules cannot part {', or '.join(ties)}." if ties else ""


def _unscored(count: Count) -> str:
    """Matches that lack a figure which the points depend on."""
    ledger, rules = count.ledger, count.ledger.rules
    if (rules.bonus_tries or rules.bonus_try_lead) and games_unit(count.sport):
        played = ledger.per_side(lambda one: one.has_status(Status.PLAYED))
        if missing := int((np.isnan(ledger.games_won) & played).sum()) // 2:
            lacking = counted(missing, "match")
            return f"No try bonus is counted for {lacking} typed without tries. Write 27-20 (4-2 tries)."
    return ""


def _statuses(count: Count) -> list[str]:
    found = []
    statuses = np.bincount(count.ledger.games.status, minlength=len(STATUSES)).tolist()
    counts = {noun: statuses[STATUSES.index(status)] for status, noun in _NOUNS.items()}
    if unrated := [counted(number, noun) for noun, number in counts.items() if number]:
        found.append(f"Counted here but not for ratings: {listed(unrated)}.")
    if rests := int(count.rests.sum()):
        found.append(f"A bye is a rest here, and earns nothing: {counted(rests, 'bye')}.")
    if len(count.awaited):
        found.append(f"{counted(len(count.awaited), 'fixture')} still to be played.")
    if left_out := int((count.standing & ~count.counts & ~count.rests).sum()) - len(count.awaited):
        found.append(f"Left out as void or not counted: {counted(left_out, 'match')}.")
    return found
