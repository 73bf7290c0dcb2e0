"""Ratings over time: some players' careers, and the all-time peaks."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from skilldesk.analysis.ratings.dating import years_spanned
from skilldesk.analysis.ratings.fitting import Ratings
from skilldesk.analysis.ratings.peaks import peak_points
from skilldesk.analysis.ratings.units import whole
from skilldesk.domain.dates import show_date
from skilldesk.domain.errors import AnalysisError, InputError, TooFewMatchesError
from skilldesk.domain.games import Floats, Games
from skilldesk.domain.records import Selection
from skilldesk.domain.snapshot import Snapshot
from skilldesk.presentation.cells import Kind, link
from skilldesk.presentation.columns import Column
from skilldesk.presentation.notebook import Tabular
from skilldesk.presentation.tables import Table
from skilldesk.rating.core.clock import match_days

DEFAULT_ENGINE = "through-time"
_YEARS_BY_MONTH = 3


@dataclass(frozen=True)
class Career:
    name: str
    id: int
    when: tuple[str, ...]
    """A date or, if no match has one, `match 12`."""
    rating: Floats
    low: Floats | None
    high: Floats | None
    scale: Floats
    scale_low: Floats | None
    scale_high: Floats | None
    """The same three on the common scale."""
    time: Floats = field(repr=False)
    """Days since 1970, or the match's number."""

    def points(self) -> list[dict[str, object]]:
        """A record for each moment."""
        figures = {
            key: getattr(self, key) for key in ("rating", "low", "high", "scale", "scale_low", "scale_high")
        }
        return [
            {"name": self.name, "id": self.id, "when": when}
            | {key: None if values is None else float(values[at]) for key, values in figures.items()}
            for at, when in enumerate(self.when)
        ]


@dataclass(frozen=True, slots=True)
class Peak:
    rank: int
    name: str
    id: int
    rating: float
    when: str
    """The year or, in a short archive, the month."""
    now: float
    scale: int
    scale_now: int
    lead: int
    """Points ahead of the leading rivals of the time, less the doubt. Peaks are ranked by it."""


@dataclass(frozen=True)
class RatingHistory(Tabular):
    engine: str
    dated: bool
    players: tuple[Career, ...]
    peaks: tuple[Peak, ...]
    label: str = field(repr=False)

    def main_rows(self) -> Iterable[object]:
        return [point for career in self.players for point in career.points()] or self.peaks

    def main_table(self) -> Table:
        return careers_table(self) if self.players else peaks_table(self)


def history(ratings: Ratings, player_ids: Sequence[int] = (), peaks: int = 0) -> RatingHistory:
    """The careers of these players, and the players with the highest `peaks`."""
    engine, games = ratings.prepared.engine, ratings.prepared.games
    if peaks < 0:
        raise InputError("The number of peaks must be 0 or more.", field="peaks")
    if ratings.fit.history(0) is None:
        raise AnalysisError(f"{engine.label} ratings do not change over time. Choose through-time or elo.")
    careers = tuple(_career(ratings, player) for player in dict.fromkeys(player_ids))
    label = ", ".join(filter(None, [engine.label, ratings.request.selection.sport]))
    return RatingHistory(engine.name, games.date_length > 0, careers, _peaks(ratings, peaks), label)


def in_own_sport(snapshot: Snapshot, selection: Selection, player_id: int) -> Selection:
    """A selection that mixes sports, narrowed to the sport of the player's latest match in it."""
    if len({event.sport for event in snapshot.events_of(selection)}) < 2:
        return selection
    games = snapshot.games
    matches = games.member_match[games.member == player_id]
    if not len(matches := matches[snapshot.mask(selection)[matches]]):
        return selection
    return replace(selection, sport=snapshot.events[int(games.event[matches[-1]])].sport)


def _career(ratings: Ratings, player_id: int) -> Career:
    games, name = ratings.prepared.games, ratings.prepared.snapshot.names.get(player_id, "This player")
    index = np.flatnonzero(games.player_ids == player_id)
    if not (found := len(index) and ratings.fit.history(int(index[0]))):
        raise TooFewMatchesError(f"{name} has no rated match between two sides in this selection.")
    time, when = _times(games, found.day)
    low, high = (found.band.low, found.band.high) if found.band else (None, None)
    least, most = (None if end is None else ratings.fit.scaled(end) for end in (low, high))
    return Career(
        name, player_id, when, found.rating, low, high, ratings.fit.scaled(found.rating), least, most, time
    )


def _peaks(ratings: Ratings, most: int) -> tuple[Peak, ...]:
    fit, games = ratings.fit, ratings.prepared.games
    if not (paths := most and fit.trajectories()):
        return ()
    point, lead = peak_points(paths, ratings.field)
    best = np.argsort(-lead, kind="stable")[: min(most, np.count_nonzero(np.isfinite(lead)))]
    rating, now = paths.rating[point[best]], fit.rating[best]
    length = None if not games.date.any() else 4 if years_spanned(games) > _YEARS_BY_MONTH else 7
    columns = (
        range(1, len(best) + 1),
        [ratings.prepared.names[one] for one in best],
        games.player_ids[best].tolist(),
        rating.tolist(),
        [when[:length] for when in _times(games, paths.day[point[best]])[1]],
        now.tolist(),
        whole(fit.scaled(rating)),
        whole(fit.scaled(now)),
        whole(fit.points_per_unit * lead[best]),
    )
    return tuple(map(Peak, *columns))


def _times(games: Games, days: Floats) -> tuple[Floats, tuple[str, ...]]:
    """Each day as a number to plot and in words. If the matches have only months or years, so do these."""
    if not (length := games.date_length):
        number = np.interp(days, match_days(games), np.arange(1, len(games) + 1))
        return number, tuple(f"match {one:.0f}" for one in number)
    return days, tuple(str(date)[:length] for date in days.round().astype(int).astype("datetime64[D]"))


def shown_time(found: RatingHistory, when: str) -> str:
    return show_date(when) if found.dated else when


def careers_table(found: RatingHistory) -> Table:
    banded = any(career.low is not None for career in found.players)
    titles = {"scale": "Rating"} | ({"scale_low": "Low", "scale_high": "High"} if banded else {})
    rows = [
        (career.name, shown_time(found, when), *numbers)
        for career in found.players
        for when, numbers in zip(
            career.when,
            np.column_stack(
                [one for one in (career.scale, career.scale_low, career.scale_high) if one is not None]
            ).tolist(),
            strict=True,
        )
    ]
    columns = (
        Column("name", "Player"),
        Column("when", "When"),
        *(Column(key, title, ".0f") for key, title in titles.items()),
    )
    return Table(columns, rows, f"Rating history ({found.label})")


def peaks_table(found: RatingHistory) -> Table:
    columns = (
        Column("rank", "#", "d"),
        Column("name", "Name"),
        Column("lead", "Lead", "+d", "Points ahead of the leading rivals of the time, allowing for doubt."),
        Column("when", "When"),
        Column("peak", "Then", "d", "The rating at that time."),
        Column("now", "Now", "d"),
    )
    rows = [
        (
            one.rank,
            link(one.name, Kind.PLAYER, one.id),
            one.lead,
            shown_time(found, one.when),
            one.scale,
            one.scale_now,
        )
        for one in found.peaks
    ]
    notes = [
        "A peak is measured against the leading rivals of its time, as eras cannot be compared directly."
    ]
    return Table(columns, rows, f"All-time peaks ({found.label})", notes)
