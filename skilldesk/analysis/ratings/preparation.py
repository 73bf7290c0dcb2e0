"""From a selection to an engine and the games that it can use."""

import math
from collections import Counter
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from skilldesk.analysis.ratings.dating import redated, strays, years_spanned
from skilldesk.analysis.ratings.givens import (
    hides_home_advantage,
    home_points,
    past_points,
    starting_points,
    weighted,
)
from skilldesk.domain.errors import AnalysisError, InputError, TooFewMatchesError
from skilldesk.domain.games import Floats, Games, Givens, Ints
from skilldesk.domain.progress import Tick, no_tick
from skilldesk.domain.records import Selection
from skilldesk.domain.results import STATUSES, Status
from skilldesk.domain.snapshot import Snapshot
from skilldesk.domain.words import counted, listed
from skilldesk.presentation.wording import BEAT, LOST_TO
from skilldesk.rating.core.effects import HOME_ADVANTAGE
from skilldesk.rating.core.engine import HOME, Engine, Fit, Option, Options, UnboundedError
from skilldesk.rating.core.solve import threads_for
from skilldesk.rating.registry import ENGINES
from skilldesk.sports import sport_named, sport_of, sports_of
from skilldesk.sports.sport import Sport

_LONG_YEARS = 3
_YEARS_BEFORE, _MOST_BEFORE = 12, 20_000
_ENOUGH_FOR_A_RATE = 5000
_ENOUGH_TO_SPARE = 100
"""Ridge leaves out a match with no margin. Among fewer, it may be most of what is known of someone."""

_WORTH_A_START = 20_000
"""Fewer matches are fitted from scratch, so that not even the last digit depends on earlier fits."""


@dataclass(frozen=True, eq=False)
class Prepared:
    snapshot: Snapshot
    sport: str
    engine: Engine
    games: Games
    """The matches that the engine can use, with only the players who are in them."""
    left_out: dict[str, int]
    automatic: bool = False
    """Whether the engine was chosen to suit the matches."""
    stray_dates: tuple[int, ...] = ()
    """Dates so far from the rest that `games` has their matches on other days."""
    earlier: Games | None = None
    """For the automatic engine on matches since a date, the like matches of the years before."""

    @cached_property
    def names(self) -> list[str]:
        """Each player's name, by their index in `games`."""
        return self._named(self.games.player_ids)

    @cached_property
    def declared(self) -> Sport:
        return sport_of(self.snapshot.events[int(self.games.event[0])])

    @cached_property
    def starting_points(self) -> Floats | None:
        return starting_points(self.snapshot, self.sport, self.games)

    @cached_property
    def past_points(self) -> Floats | None:
        return past_points(self.earlier, self.games) if self.earlier else None

    def fit(
        self,
        options: Options | None = None,
        tick: Tick = no_tick,
        start: Fit | None = None,
        *,
        like: Fit | None = None,
    ) -> Fit:
        """Run the engine. `start` is an earlier fit by the same engine, which only saves time. With `like`,
        the answer shares that fit's scale and held effects, so that the two can be subtracted."""
        given = {name: value for name, value in (options or {}).items() if value is not None}
        if self.automatic and "bound" in self.engine.defaults():
            given.setdefault("bound", True)
        checked = checked_options(self.engine, given)
        start = start if len(self.games) >= _WORTH_A_START or self.games.givens.one_of_many else None
        givens = replace(self._givens(checked, tick, like), keep_apart=self.automatic)
        return self._run(replace(self.games, givens=givens), checked, tick, start)

    def chosen_numbers(self, fit: Fit) -> Options:
        """The options that `fit` may have chosen from the data, such as the penalty, to hold in a refit."""
        return {one.name: fit.settings.get(one.name) for one in self.engine.options if one.kind is float}

    def _givens(self, options: Options, tick: Tick, like: Fit | None) -> Givens:
        """Starting ratings and a held effect are in points, so a first fit finds what a point is worth."""
        games, starts = self.games, self.starting_points
        if (past := self.past_points) is not None:
            starts = past if starts is None else np.where(starts != 0, starts, past)
        if like:
            rate, effects = like.points_per_unit, like.games.givens.effects
        else:
            holds_home = (
                options.get(HOME.name) and options.get("penalty") != 0 and hides_home_advantage(games)
            )
            if starts is None and not holds_home:
                return games.givens
            recent = games.take(np.arange(len(games))[-_ENOUGH_FOR_A_RATE:]).compact()
            plain = {**options, HOME.name: False} if holds_home else options
            rate, effects = self._run(recent, plain, lambda _: tick(0), None).points_per_unit, {}
            if holds_home:
                sport_games = rated_games(self.snapshot, Selection(sport=self.sport))[0]
                effects = {HOME_ADVANTAGE.name: home_points(sport_games, games) / rate}
        head_start = None if starts is None else starts / rate
        return replace(games.givens, head_start=head_start, effects=effects, points_per_unit=rate)

    def _run(self, games: Games, options: Options, tick: Tick, start: Fit | None) -> Fit:
        try:
            with threads_for(games.n_players):
                return self.engine.fit(games, options, tick, start)
        except UnboundedError as error:
            causes = [
                f"{listed(sorted(self._named(ids)))} never {what} the rest."
                for ids, what in ((error.unbeaten, LOST_TO), (error.winless, f"{BEAT} any of"))
                if len(ids)
            ]
            raise AnalysisError(" ".join([*causes, error.remedy])) from None

    def _named(self, ids: Ints) -> list[str]:
        return list(map(self.snapshot.names.__getitem__, ids.tolist()))


def prepare(snapshot: Snapshot, selection: Selection, engine: str | None = None) -> Prepared:
    """The selection's matches that the engine can use. With none named, one that suits them is chosen."""
    chosen = engine_named(engine) if engine else None
    games, sport, left_out = rated_games(weighted(snapshot), selection)
    if (games.weight == 1).all():
        games = replace(games, givens=Givens())
    stray = strays(games)
    stray_dates, games = tuple(games.date[stray].tolist()), redated(games, stray)
    chosen = chosen or choose_engine(games, sport_of(snapshot.events[int(games.event[0])]))
    usable = np.ones(len(games), dtype=np.bool_)
    for reason, unusable in chosen.unusable(games).items():
        if count := int(np.count_nonzero(unusable & usable)):
            left_out[reason] = left_out.get(reason, 0) + count
            usable &= ~unusable
    if not usable.any():
        raise TooFewMatchesError(
            f"{chosen.label} can use none of these matches ({left_out_in_words(left_out)}). "
            "Try another engine."
        )
    games = games.take(usable).compact()
    earlier = None if engine else _years_before(snapshot, replace(selection, sport=sport), games)
    return Prepared(snapshot, sport, chosen, games, left_out, not engine, stray_dates, earlier)


def _years_before(snapshot: Snapshot, selection: Selection, games: Games) -> Games | None:
    """None if the selection has no first date, or is one event, which is rated by itself."""
    if not selection.since or games.event.min() == games.event.max():
        return None
    first = int(games.date.min())
    earlier = rated_games(weighted(snapshot), replace(selection, since=None))[0]
    kept = (earlier.date < first) & (earlier.date > first - _YEARS_BEFORE * 10_000)
    return earlier.take(np.flatnonzero(kept)[-_MOST_BEFORE:]) if kept.any() else None


def in_latest_sport(snapshot: Snapshot, selection: Selection) -> Selection:
    """A selection that mixes sports, narrowed to the sport of its latest match."""
    if len({event.sport for event in snapshot.events_of(selection)}) < 2:
        return selection
    games = snapshot.games
    events = games.event[snapshot.mask(selection) & (games.status == STATUSES.index(Status.PLAYED))]
    return replace(selection, sport=snapshot.events[int(events[-1])].sport) if len(events) else selection


def rated_games(snapshot: Snapshot, selection: Selection) -> tuple[Games, str, dict[str, int]]:
    """The selection's rated, played matches, their one sport, and how many others there are, by reason."""
    if selection.sport:
        selection = replace(
            selection, sport=sport_named(selection.sport, sports_of(snapshot.events.values())).name
        )
    games = snapshot.select(selection)
    if not len(games):
        raise TooFewMatchesError(
            " ".join(
                [
                    "No matches are in this selection. Widen it to see ratings.",
                    *undated_notes(snapshot, selection),
                ]
            )
            if len(snapshot.games)
            else "There are no matches yet. Enter or import some results to see ratings."
        )
    played = games.status == STATUSES.index(Status.PLAYED)
    counts = np.bincount(games.status[~played]).tolist()
    left_out = Counter({status.value: count for status, count in zip(STATUSES, counts, strict=False)})
    usable = played & games.rated
    left_out["set aside"] = int(np.count_nonzero(played & ~usable))
    left_out["weight of 0"] = int(np.count_nonzero(usable & (games.weight == 0)))
    usable &= games.weight > 0
    decided = _decided(games)
    left_out["no result"] = int(np.count_nonzero(usable & ~decided))
    games, reasons = games.take(usable & decided), dict(+left_out)
    if not len(games):
        raise TooFewMatchesError(f"None of these matches counts for ratings ({left_out_in_words(reasons)}).")
    sports = snapshot.sports_of(games)
    if len(sports) > 1:
        raise AnalysisError(
            f"These matches mix sports: {listed(sports, most=len(sports))}. Choose one sport to rate."
        )
    return games, sports[0], reasons


def undated_notes(snapshot: Snapshot, selection: Selection) -> list[str]:
    """A note on how many undated matches the selection's dates leave out, if any."""
    if not (selection.since or selection.until) or snapshot.games.date.all():
        return []
    whenever = snapshot.mask(replace(selection, since=None, until=None))
    count = int(np.count_nonzero(whenever & (snapshot.games.date == 0)))
    return [f"Choosing by date leaves out {counted(count, 'match')} with no date."] if count else []


def _decided(games: Games) -> Any:
    """Whether a match has two sides or more, each with a place, and they did not both lose."""
    if len(games.place) == 2 * len(games) and games.side_count.min() == 2:
        return np.minimum(games.place[::2], games.place[1::2]) == 1
    best = np.minimum.reduceat(games.place, games.side_start[:-1])
    return np.where(games.side_count == 2, best == 1, (games.side_count > 2) & (best > 0))


def choose_engine(games: Games, sport: Sport | None = None) -> Engine:
    if sport and sport.noun == "fund":
        from skilldesk.rating.rank_centrality.markov_chain import is_within_reach

        # Funds are compared by pairs. A model of finishing orders would favour one that is never last.
        if is_within_reach(games.compact()):
            return ENGINES["rank-centrality"]
    if games.side_count.max() > 2 or (sport and sport.orders):
        return ENGINES["bradley-terry"]
    if years_spanned(games) > _LONG_YEARS:
        return ENGINES["through-time"]
    spare = len(games) // 10 if len(games) >= _ENOUGH_TO_SPARE else 0
    return ENGINES["ridge" if np.count_nonzero(np.isnan(games.margin)) <= spare else "bradley-terry"]


def engine_named(name: str) -> Engine:
    if name not in ENGINES:
        raise InputError(
            f"There is no engine called “{name}”. Choose {listed(list(ENGINES), last='or')}.", field="engine"
        )
    return ENGINES[name]


def checked_options(engine: Engine, given: Options) -> dict[str, Any]:
    """A value for every option of the engine. None stands for the default."""
    declared = {option.name: option for option in engine.options}
    checked = engine.defaults()
    for name, value in given.items():
        # Turning home advantage off is accepted even by an engine that has none.
        if value is None or (name == HOME.name and value is False and name not in declared):
            continue
        if name not in declared:
            others = [other.name for other in ENGINES.values() if name in other.defaults()]
            advice = (
                f" Choose the engine {listed(others, last='or')}."
                if others
                else f" It has {listed(list(declared))}."
            )
            raise InputError(f"{engine.label} has no option “{name}”.{advice}", field=name)
        checked[name] = _checked_value(declared[name], value)
    return checked


def _checked_value(option: Option, value: Any) -> Any:
    if option.kind is float:
        if isinstance(value, int | float | np.number) and math.isfinite(value) and 0 <= value <= 1e12:
            return float(value)
        wanted = "a number from 0 to 1e12"
    elif option.kind is bool:
        if isinstance(value, bool):
            return value
        wanted = "True or False"
    elif value in option.choices:
        return value
    else:
        wanted = listed(option.choices, last="or")
    raise InputError(f"{option.label} must be {wanted}, not “{value}”.", field=option.name)


def left_out_in_words(left_out: dict[str, int]) -> str:
    """`pending: 3, won by an unknown margin: 1`."""
    plain = {"no margin": "won by an unknown margin"}
    return ", ".join(f"{plain.get(reason, reason)}: {count:,}" for reason, count in left_out.items())
