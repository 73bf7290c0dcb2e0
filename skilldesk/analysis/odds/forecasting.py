"""One event's odds at a moment, and at earlier ones."""

from dataclasses import dataclass, replace

import numpy as np

from skilldesk.analysis.odds.counting import Counter
from skilldesk.analysis.odds.results import Chances, Moment, Odds
from skilldesk.analysis.odds.strengths import MOST_STEPS, Evidence
from skilldesk.domain.dates import date_from_key, date_key, parse_date, show_date
from skilldesk.domain.errors import InputError
from skilldesk.domain.games import Bools, Games, Ints
from skilldesk.domain.progress import Tick, no_tick, stage
from skilldesk.domain.scorecards import CardReader, Scorecards
from skilldesk.domain.words import counted, listed
from skilldesk.tournaments.simulation.league_shape import MOST_MEETINGS
from skilldesk.tournaments.simulation.model import Remainder
from skilldesk.tournaments.simulation.remainder import remainder
from skilldesk.tournaments.simulation.seasons import simulate
from skilldesk.tournaments.structure import Record, Tournament

SEASONS, MOST_SEASONS = 10_000, 1_000_000
_MOST_NUMBERS = 40_000_000
"""Seasons times the matches and skills of each, which is what takes memory."""
_MOMENTS, _SEASONS_A_MOMENT = 8, 3000
_LONG_TABLE = 10


@dataclass(frozen=True)
class OddsRequest:
    """None leaves a choice to the event."""

    as_of: str | None = None
    meetings: int | None = None
    top: int | None = None
    bottom: int | None = None
    seasons: int | None = None
    seed: int = 0

    def __post_init__(self) -> None:
        limits = {"meetings": (0, MOST_MEETINGS), "seasons": (100, MOST_SEASONS), "seed": (0, 2**32)}
        for name in ("meetings", "top", "bottom", "seasons", "seed"):
            value, (low, high) = getattr(self, name), limits.get(name, (0, 1000))
            if value is not None and not (isinstance(value, int) and low <= value <= high):
                raise InputError(f"“{name}” must be a whole number from {low} to {high:,}.", field=name)
        object.__setattr__(self, "as_of", parse_date(self.as_of))


@dataclass(frozen=True, eq=False)
class Outlook:
    """An event at one moment."""

    record: Record
    tournament: Tournament
    request: OddsRequest
    known: Bools
    """Per match of the whole archive."""
    rest: Remainder
    cards: CardReader = Scorecards

    @classmethod
    def of(
        cls, record: Record, tournament: Tournament, request: OddsRequest, cards: CardReader = Scorecards
    ) -> "Outlook":
        games, until = record.snapshot.games, date_key(request.as_of, end=True)
        known = np.ones(len(games), dtype=np.bool_)
        if request.as_of:
            if undated := int(
                (~record.pending & (record.games.date == 0) & (record.games.side_count > 1)).sum()
            ):
                raise InputError(
                    f"“{record.event.name}” has {counted(undated, 'result')} with no date, so it cannot be "
                    "taken back to a day.",
                    field="as_of",
                )
            known = _latest_dates(games) <= until
        rest = remainder(record, tournament, ~known[games.event == record.event.id], until, request.meetings)
        return cls(record, tournament, request, known, rest, cards)

    @property
    def results(self) -> Ints:
        """The archive's rows of the event's results that are known."""
        rows = np.flatnonzero(self.record.snapshot.games.event == self.record.event.id)
        return np.extract(self.known[rows] & ~self.record.pending & (self.record.games.side_count == 2), rows)

    def odds(self, evidence: Evidence, tick: Tick = no_tick) -> Odds:
        rest, request, name = self.rest, self.request, self.record.event.name
        most = _MOST_NUMBERS // (len(rest.days) + MOST_STEPS * len(rest.lineups))
        if (seasons := request.seasons or min(SEASONS, most)) > most:
            raise InputError(f"“{name}” can be simulated at most {most:,} times.", field="seasons")
        lines = evidence.scorelines(self.record, self.cards)
        strengths = evidence.strengths(self.record, rest, lines, seasons, request.seed, stage(tick, 0, 0.3))
        counter = Counter(
            rest, simulate(rest, strengths, lines, request.seed, stage(tick, 0.3, 1)), *self._zones()
        )
        as_of = f" as of {show_date(request.as_of)}" if request.as_of else ""
        to_play = len(rest.days) - sum(len(tie.legs) for tie in rest.ties if tie.only_if)
        return Odds(
            event=name,
            as_of=request.as_of,
            seasons=seasons,
            played=len(self.results),
            to_play=to_play,
            top=counter.top,
            bottom=counter.bottom,
            entrants=counter.entrants(),
            next_matches=counter.next_matches(),
            no_title=rest.no_title,
            notes=self._notes(evidence, seasons),
            summary=f"{name}: odds{as_of}, with {counted(to_play, 'match')} to play",
        )

    def history(self, now: Odds, tick: Tick = no_tick) -> Odds:
        """`now`, with the odds at earlier moments. Each has a fit of its own, to what was known then."""
        games, results, sport = self.record.snapshot.games, self.results, self.record.event.sport
        dates = games.date[results]
        by_day = dates.all() and len(set(dates.tolist())) > 2
        stops = np.flatnonzero(np.diff(dates, prepend=0) > 0) if by_day else np.arange(len(results))
        wanted = np.linspace(0, len(results), _MOMENTS, endpoint=False)
        stops = stops[np.searchsorted(stops, wanted, side="right") - 1] if len(results) else stops
        request = replace(
            self.request, top=now.top, bottom=now.bottom, seasons=min(now.seasons, _SEASONS_A_MOMENT)
        )
        moments, earlier, turns = [], None, sorted(set(stops.tolist()))
        for turn, stop in enumerate(turns):
            watch = stage(tick, turn / len(turns), (turn + 1) / len(turns))
            before = _latest_dates(games) < dates[stop] if by_day else np.arange(len(games)) < results[stop]
            known, until = self.known & before, int(dates[stop]) - 1 if by_day else date_key(None, end=True)
            later = ~known[games.event == self.record.event.id]
            rest = remainder(self.record, self.tournament, later, until, request.meetings)
            evidence = Evidence.of(self.record.snapshot, known, sport, stage(watch, 0, 0.7), earlier)
            then = replace(self, request=request, known=known, rest=rest).odds(evidence, stage(watch, 0.7, 1))
            moments.append(_moment(then, int(dates[stop - 1]) if stop else 0))
            earlier = evidence.basis
        return replace(now, history=[*moments, _moment(now, int(dates.max(initial=0)))])

    def _zones(self) -> tuple[int, int]:
        """The top and bottom places of a table that get a chance of their own."""
        rest, request = self.rest, self.request
        if not rest.groups:
            return 0, 0
        size = min(len(group.entrants) for group in rest.groups)
        for name, places in (("top", request.top), ("bottom", request.bottom)):
            if places and places >= size:
                raise InputError(f"A table of {size} has no {name} {places} to aim for or avoid.", field=name)
        top, bottom = (4, 3) if size >= _LONG_TABLE else (min(2, size - 1) * bool(rest.no_title), 0)
        if rest.ties:
            top = bottom = 0
        return (
            top if request.top is None else request.top,
            bottom if request.bottom is None else request.bottom,
        )

    def _notes(self, evidence: Evidence, seasons: int) -> list[str]:
        rest, fit = self.rest, evidence.fit
        notes = [f"No chance of the title is given. {rest.no_title}"] if rest.no_title else []
        notes += rest.notes
        if not rest.days:
            level = [tie.round for tie in rest.ties if tie.winner is None and not tie.lead]
            unsettled = f" Level, with no shoot-out or replay recorded: {listed(level)}."
            return [*notes, "Nothing is left to play." + unsettled * bool(level)]
        if not fit:
            notes.append("There is no result in this sport yet, so everyone starts equal.")
        else:
            rated = set(fit.games.player_ids.tolist())
            if new := [
                one.name for one in rest.entrants if one.player_ids and rated.isdisjoint(one.player_ids)
            ]:
                notes.append(f"With no rated match yet: {listed(new)}.")
        ratings = f", with ratings from {counted(len(fit.games), 'match')}" if fit else ""
        return [
            *notes,
            f"The rest was played out {seasons:,} times{ratings}. "
            "A blank or 100% is nearly certain, but may still be open on paper.",
        ]


def _latest_dates(games: Games) -> Ints:
    """The last day on which each match can have been played, as a key. An undated one can be on any."""
    date = games.date.astype(np.int64)
    whole = np.where(date % 10_000 == 0, date + 1231, np.where(date % 100 == 0, date + 31, date))
    return np.where(date == 0, date_key(None, end=True), whole)


def _moment(odds: Odds, date: int) -> Moment:
    chances = {str(one.name): Chances(one.title, one.qualify, one.top, one.bottom) for one in odds.entrants}
    return Moment(odds.played, date_from_key(date), chances)
