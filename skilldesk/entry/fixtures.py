"""Finds the fixture that a typed result belongs to."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, replace

from skilldesk.domain.dates import show_date
from skilldesk.domain.matches import NewMatch
from skilldesk.domain.names import fold, spelling
from skilldesk.domain.records import Match
from skilldesk.domain.results import Status
from skilldesk.entry.review import Review

LineUp = list[frozenset[int | str]]
"""Each side's players: an id, or the spelling of one who is new."""


def line_up(entry: NewMatch) -> LineUp:
    return [frozenset(player_id or spelling(name) for name, player_id in side) for side in entry.cast]


def stored_line_up(match: Match) -> LineUp:
    return [frozenset(side.player_ids) for side in match.sides]


@dataclass(frozen=True, eq=False)
class _Fixture:
    sides: LineUp
    source: Match | NewMatch

    @property
    def at_home(self) -> list[bool]:
        source = self.source
        return [side.home for side in (source.sides if isinstance(source, Match) else source.result.finishes)]

    @property
    def draw_number(self) -> int:
        """A draw's matches are played in turn, whichever side is typed first."""
        return (self.source.draw_number or 0) if isinstance(self.source, Match) else 0

    def suits(self, typed: LineUp, entry: NewMatch) -> bool:
        """Where the line says who was at home, the return match is another fixture."""
        hosts = {side for side, one in zip(typed, entry.result.finishes, strict=True) if one.home}
        hosts |= {side for side, home in zip(self.sides, self.at_home, strict=True) if home}
        return set(self.sides) == set(typed) and len(hosts) < 2


class Fixtures:
    """For matches about to be saved together, which it must be shown in order."""

    def __init__(self, between: Callable[[int, int], list[Match]], *, redate: bool) -> None:
        """With `redate`, a result's date overrides its fixture's."""
        self._between, self._redate = between, redate
        self._filled: set[int] = set()
        self._unsaved: defaultdict[frozenset[object], list[_Fixture]] = defaultdict(list)

    def settle(self, review: Review, *, either_ground: bool = False) -> Review:
        """The review as the result of its fixture, if it has one."""
        entry, typed = review.entry, line_up(review.entry)
        if len(typed) != 2:
            return review
        unsaved = self._unsaved[frozenset(typed)]
        has_result = review.draft.result or review.draft.winner is not None
        waiting = [*self._stored(review), *unsaved] if has_result else []
        fixture = min(
            (
                one
                for one in waiting
                if one.suits(typed, entry) or (either_ground and set(one.sides) == set(typed))
            ),
            key=lambda one: (
                fold(one.source.round or "") != fold(entry.round),
                one.source.date != entry.date,
                one.source.date or "",
                one.draw_number,
                one.sides != typed,
            ),
            default=None,
        )
        if fixture is None:
            if entry.result.status is Status.PENDING:
                unsaved.append(_Fixture(typed, entry))
            return review
        review, source = self._filling(review, fixture), fixture.source
        if isinstance(source, NewMatch):
            unsaved.remove(fixture)
            particulars = source.particulars.updated_by(review.entry.particulars)
            return replace(review, entry=replace(review.entry, particulars=particulars), settles=source)
        self._filled.add(source.id)
        return replace(review, entry=source.replaced_by(review.entry), fills=source.id)

    def _stored(self, review: Review) -> list[_Fixture]:
        first, second = (side[0] for side in review.entry.players)
        matches = sorted(self._between(first, second), key=lambda one: one.id) if first and second else []
        return [_Fixture(stored_line_up(one), one) for one in matches if one.id not in self._filled]

    def _filling(self, review: Review, fixture: _Fixture) -> Review:
        """The result, in the fixture's own round, date, order of sides and ground."""
        entry, source = review.entry, fixture.source
        if line_up(entry) != fixture.sides:
            entry = entry.turned()
        if review.draft.home is None:
            pairs = zip(entry.result.finishes, fixture.at_home, strict=True)
            finishes = tuple(finish._replace(home=home) for finish, home in pairs)
            entry = replace(entry, result=replace(entry.result, finishes=finishes))
        entry = replace(
            entry,
            round=source.round or entry.round,
            date=(entry.date if self._redate else review.draft.date) or source.date or entry.date,
        )
        when = ", ".join(filter(None, (entry.round, show_date(entry.date))))
        words = f"{review.words}. Fills the fixture{f' ({when})' if when else ''}"
        return replace(review, entry=entry, words=words)
