"""One day's movers: each player's record that day, and how far those matches raised or lowered them.

The change is in points of the common scale, and also in the chance of beating an average player.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace

import numpy as np

from skilldesk.analysis.ratings.field import Field
from skilldesk.analysis.ratings.fitting import LATEST
from skilldesk.analysis.ratings.preparation import Prepared, prepare, rated_games
from skilldesk.analysis.ratings.units import whole
from skilldesk.domain.dates import date_from_key, date_key, parse_date, show_date
from skilldesk.domain.errors import TooFewMatchesError
from skilldesk.domain.games import Bools, Floats, Games
from skilldesk.domain.progress import Tick, no_tick, stage
from skilldesk.domain.records import Selection
from skilldesk.domain.snapshot import Snapshot
from skilldesk.domain.words import counted
from skilldesk.presentation.cells import Kind, link
from skilldesk.presentation.columns import Column
from skilldesk.presentation.notebook import Tabular
from skilldesk.presentation.tables import Table
from skilldesk.rating.core.engine import AVERAGE, Fit
from skilldesk.rating.through_time.engine import ThroughTimeFit

_FAINT = 1e-6


@dataclass(frozen=True, slots=True)
class Mover:
    name: str
    player_id: int
    won: int
    drawn: int
    lost: int
    before: float
    after: float
    """The chance of beating an average player, without and with the day. A newcomer starts at 0.5."""
    change: float
    scale_before: int
    scale: int
    scale_change: int
    """The same three in points of the common scale."""


@dataclass(frozen=True, eq=False)
class Movers(Tabular):
    date: str | None
    """None for matches that have no date."""
    sport: str
    engine: str
    matches: int
    players: tuple[Mover, ...]
    """The biggest rise first."""
    fit: Fit = field(repr=False)

    @property
    def anyone_moved(self) -> bool:
        """False while no result tells the players apart, as when all are drawn."""
        return any(player.scale_change for player in self.players)

    def main_rows(self) -> Iterable[object]:
        return self.players

    def main_table(self) -> Table:
        return movers_table(self)


def movers(
    snapshot: Snapshot,
    selection: Selection,
    date: str | None = LATEST,
    tick: Tick = no_tick,
    earlier: Movers | None = None,
) -> Movers:
    """The movers in the selection's matches of one `date`: by default its latest, and with None its undated
    ones. Ratings come from all the sport's matches up to that day. An `earlier` answer only saves time."""
    day, sport = _matches_of_the_day(snapshot, selection, date)
    date = date_from_key(int(day.date[0]))
    prepared = prepare(snapshot, Selection(sport=sport))
    games = prepared.games
    if not (on_the_day := np.isin(games.match_id, day.match_id)).any():
        raise TooFewMatchesError(f"{prepared.engine.label} ratings can use none of the day’s matches.")
    if date:
        games = games.take(
            games.date <= date_key(date_from_key(int(games.date[on_the_day].max())), end=True)
        ).compact()
    prepared = replace(prepared, games=games)
    start = earlier.fit if earlier and earlier.engine == prepared.engine.name else None
    fit = prepared.fit(None, stage(tick, 0, 0.5), start)
    on_the_day = np.isin(games.match_id, day.match_id)
    before, scale_before = _without(on_the_day, prepared, fit, stage(tick, 0.5, 1))

    # A match that the engine cannot use is still a win and a loss.
    day = day.compact()
    record, rated = Field.of(day), np.isin(day.player_ids, games.player_ids)
    ids = day.player_ids[rated]
    index = np.searchsorted(games.player_ids, ids)
    then, now = before[index], fit.chance()[index]
    scale_then, scale_now = scale_before[index], fit.scaled(fit.rating)[index]
    columns = (
        [snapshot.names[player_id] for player_id in ids.tolist()],
        *(
            one.tolist()
            for one in (
                ids,
                record.won[rated],
                record.drawn[rated],
                record.lost[rated],
                then,
                now,
                now - then,
            )
        ),
        *map(whole, (scale_then, scale_now, np.rint(scale_now) - np.rint(scale_then))),
    )
    players = list(map(Mover, *columns))
    players.sort(key=lambda one: (-one.scale_change, -round(one.change, 6), one.lost - one.won, one.name))
    return Movers(date, sport, prepared.engine.name, len(day), tuple(players), fit)


def _matches_of_the_day(snapshot: Snapshot, selection: Selection, date: str | None) -> tuple[Games, str]:
    """The selection's rated, played matches of that date, and their sport."""
    games, sport, _ = rated_games(snapshot, selection)
    key = int(games.date.max()) if date == LATEST else date_key(parse_date(date))
    if not (games.date == key).any():
        which = f"dated {show_date(date_from_key(key))}" if key else "without a date"
        raise TooFewMatchesError(f"No match {which} counts for ratings yet.")
    return games.take(games.date == key), sport


def _without(left_out: Bools, prepared: Prepared, fit: Fit, tick: Tick) -> tuple[Floats, Floats]:
    """Each player's chance against an average one, and their rating on the common scale, had the matches
    `left_out` not been played.

    Only the skills are worked out afresh. The penalty and the steps to chances and to the scale stay as in
    `fit`, since changing any would move every player, whatever they did that day."""
    games, starts = prepared.games, prepared.starting_points
    scale = AVERAGE + (np.zeros(games.n_players) if starts is None else starts)
    chances = 1 / (1 + 10 ** ((AVERAGE - scale) / 400))
    if left_out.all():
        return chances, scale
    held = prepared.chosen_numbers(fit)
    before = games.take(~left_out).compact()
    earlier = replace(prepared, games=before)
    if isinstance(fit, ThroughTimeFit):
        # Ratings fade with time. The day is kept, with no weight to speak of, so that both are as of it.
        faint = replace(games.givens, weight=games.weight * np.where(left_out, _FAINT, 1))
        earlier = replace(prepared, games=replace(games, givens=faint))
    without = earlier.fit(held, tick, fit, like=fit)
    if without.in_margins != fit.in_margins:  # The day brought the first margins, so the units differ.
        fit = without = earlier.fit(held, tick)
    known = np.searchsorted(games.player_ids, before.player_ids)
    rating = fit.rating.copy()
    rating[known] = then = without.rating[np.searchsorted(without.games.player_ids, before.player_ids)]
    chances[known], scale[known] = fit.chance_at(rating)[known], without.scaled(then)
    return chances, scale


def movers_table(found: Movers) -> Table:
    """A row per player. The ratings are left out while nobody moves."""
    columns = (
        Column("name", "Player"),
        *(Column(key, key[0].upper(), "d", key.capitalize()) for key in ("won", "drawn", "lost")),
        Column("scale_before", "Before", "d", "The rating without these matches."),
        Column("scale", "After", "d", "The rating with these matches."),
        Column("scale_change", "Change", "+d", "The rating points that these matches won or lost."),
    )
    rows = [
        (link(one.name, Kind.PLAYER, one.player_id), *(getattr(one, column.key) for column in columns[1:]))
        for one in found.players
    ]
    when = f"dated {show_date(found.date)}" if found.date else "without a date"
    table = Table(columns, rows, f"Movers in {counted(found.matches, 'match')} {when}")
    if found.anyone_moved:
        return table
    unmoved = "The results do not yet tell these players apart, so nobody moved."
    return replace(table.without("scale_before", "scale", "scale_change"), notes=[unmoved])
