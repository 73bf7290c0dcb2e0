"""The whole archive at one moment, for analysis away from the file."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import get_args

import numpy as np

from skilldesk.domain.dates import checked_period
from skilldesk.domain.detail_columns import DetailColumn, DetailSource, Value, sort_key
from skilldesk.domain.details import MEMBERSHIP, Condition, Detail, Owner, shown
from skilldesk.domain.errors import InputError
from skilldesk.domain.games import Bools, Games, Ints, dated_between
from skilldesk.domain.names import fold, require_known
from skilldesk.domain.records import Event, Round, Selection
from skilldesk.domain.weights import Weight


@dataclass(frozen=True, eq=False)
class Snapshot:
    games: Games
    """Every match, whatever its status. Here a player's index is their id."""
    names: Mapping[int, str]
    """Each player's label, by id."""
    events: Mapping[int, Event]
    rounds: Mapping[int, Round]
    """In playing order."""
    details: DetailSource = field(default_factory=DetailSource, kw_only=True)
    starting_ratings: Mapping[int, Mapping[str, float]] = field(default_factory=dict, kw_only=True)
    """By player id and then by sport, for the players who have any."""
    weights: Sequence[Weight] = field(default=(), kw_only=True)

    def select(self, selection: Selection) -> Games:
        return self.games.take(self.mask(selection))

    def mask(self, selection: Selection) -> Bools:
        games = self.games
        chosen = np.zeros(max(self.events, default=0) + 1, dtype=np.bool_)
        chosen[[event.id for event in self.events_of(selection)]] = True
        keep: Bools = chosen[games.event]
        since, until = checked_period(selection.since, selection.until)
        if since or until:
            keep &= dated_between(games.date, since, until)
        if selection.rounds:
            own = [one for one in self.rounds.values() if chosen[one.event_id]]
            names = require_known(selection.rounds, (one.name for one in own), "round")
            wanted_rounds = np.zeros(max(self.rounds) + 1, dtype=np.bool_)
            wanted_rounds[[one.id for one in own if fold(one.name) in names]] = True
            keep &= wanted_rounds[games.round]
        if selection.side_size:
            keep[games.side_match[games.side_size != selection.side_size]] = False
        for name, wanted, negated in self._tests(selection.where):
            keep &= self._having(name, wanted) != negated
        return keep

    def detail_named(self, name: str) -> Detail:
        known = [MEMBERSHIP, *self.details.declared]
        require_known([name], (one.name for one in known), "detail")
        return [one for one in known if fold(one.name) == fold(name)][-1]

    def match_detail(self, name: str, games: Games) -> DetailColumn:
        """Each match's value, or else its event's. `name` is spelt as it was declared."""
        own = self.details.column("matches", name).at(games.match_id)
        return own.or_else(self.details.column("events", name).at(games.event))

    def detail_values(self, name: str) -> list[Value]:
        """Every value that a match, a player or an event has, in order."""
        held = {value for owner in get_args(Owner) for value in self.details.column(owner, name).held()}
        return sorted(held, key=sort_key)

    def fitting_players(self, selection: Selection, ids: Ints) -> Bools:
        """Which of these players meet the conditions that are about players."""
        fits = np.ones(len(ids), dtype=np.bool_)
        for name, wanted, negated in self._tests(selection.where):
            if self._is_of_players(name):
                fits &= self.details.column("players", name).at(ids).among(wanted) != negated
        return fits

    def _tests(self, where: Sequence[Condition]) -> list[tuple[str, set[str], bool]]:
        """The folded values for each detail, wanted or negated. A misspelt one is refused."""
        tests: dict[tuple[str, bool], set[str]] = {}
        for condition in where:
            detail = self.detail_named(condition.detail)
            value = condition.value
            with suppress(InputError):
                value = shown(detail.typed(value))
            held = ("guest", "left") if detail is MEMBERSHIP else map(shown, self.detail_values(detail.name))
            wanted = require_known([value], held, detail.name.lower()) if value else {""}
            tests.setdefault((detail.name, condition.negated), set()).update(wanted)
        return [(name, wanted, negated) for (name, negated), wanted in tests.items()]

    def _having(self, name: str, wanted: set[str]) -> Bools:
        """A detail of players holds of the matches in which any of them plays."""
        games = self.games
        if not self._is_of_players(name):
            return self.match_detail(name, games).among(wanted)
        found = np.zeros(len(games), dtype=np.bool_)
        found[games.member_match[self.details.column("players", name).at(games.member).among(wanted)]] = True
        return found

    def _is_of_players(self, name: str) -> bool:
        """A detail that matches or events have too, such as a country, is taken to be theirs."""
        return not any(self.details.column(owner, name).codes.any() for owner in ("events", "matches"))

    def events_of(self, selection: Selection) -> list[Event]:
        """A name that is no event's may be a series', and then stands for all its editions."""
        events = list(self.events.values())
        if not (selection.events or selection.series):
            return [event for event in events if selection.sport in (None, event.sport)]
        every_series = [event.series for event in events if event.series]
        names = require_known(selection.events, [*every_series, *(event.name for event in events)], "event")
        editions_of = names and names - {fold(event.name) for event in events}
        series = require_known(selection.series, every_series, "series")
        return [
            event
            for event in events
            if selection.sport in (None, event.sport)
            and (not names or fold(event.name) in names or fold(event.series) in editions_of)
            and (not series or fold(event.series) in series)
        ]

    def sports_of(self, games: Games) -> list[str]:
        return sorted({event.sport for event in self.events_in(games)})

    def events_in(self, games: Games) -> list[Event]:
        return [self.events[event] for event in np.flatnonzero(np.bincount(games.event)).tolist()]
