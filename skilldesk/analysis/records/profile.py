"""One player's record: in all, by event, with each partner and against each opponent."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace

import numpy as np

from skilldesk.analysis.records.listings import LAST_PLAYED, on_record
from skilldesk.domain.dates import date_from_key, show_date
from skilldesk.domain.games import Games, Ints
from skilldesk.domain.records import Player
from skilldesk.domain.snapshot import Snapshot
from skilldesk.domain.words import counted
from skilldesk.presentation.cells import Kind
from skilldesk.presentation.columns import Column, dates, names, numbers
from skilldesk.presentation.notebook import Tabular
from skilldesk.presentation.tables import Table
from skilldesk.tournaments.tally import Tally, last_dates, outcome_counts, record_columns

FORM_LENGTH = 10
_EVENT = Column("event", "Event")
_PARTNER, _OPPONENT = Column("partner", "Partner"), Column("opponent", "Opponent")
_SHARE = Column("success", "Success", ".0%", "The share of matches won, with a draw as half a win")


@dataclass(frozen=True, eq=False)
class Profile(Tabular):
    player: Player
    played: int
    won: int
    drawn: int
    lost: int
    form: str
    """The latest results as W, D and L, oldest first."""
    longest_winning_run: int
    first_played: str | None
    last_played: str | None
    by_event: Table = field(repr=False)
    partners: Table = field(repr=False)
    opponents: Table = field(repr=False)
    match_ids: Ints = field(repr=False)
    outcomes: Ints = field(repr=False)
    """For each of `match_ids`: 0 for a win, 1 for a draw and 2 for a loss."""
    places: Ints = field(repr=False)
    """For each of `match_ids`: the place in a finishing order, or 0 for a match of two sides."""

    def marks(self, which: slice | Ints) -> list[str]:
        """For some of `match_ids`, by index: W, D or L, or the place in a finishing order."""
        pairs = zip(self.outcomes[which].tolist(), self.places[which].tolist(), strict=True)
        return [str(place) if place else "WDL"[outcome] for outcome, place in pairs]

    @property
    def summary(self) -> str:
        if not self.played:
            return "No results yet."
        first, last = show_date(self.first_played), show_date(self.last_played)
        when = "" if not first else f" ({first})" if first == last else f" from {first} to {last}"
        return (
            f"{counted(self.played, 'match')}{when}: won {self.won:,}, drew {self.drawn:,}, "
            f"lost {self.lost:,}. Longest winning run: {self.longest_winning_run:,}."
        )

    def main_rows(self) -> Iterable[object]:
        return self.by_event.records()

    def main_table(self) -> Table:
        return replace(self.by_event, title=f"{self.player.label}: {self.summary}")


def profile(snapshot: Snapshot, games: Games, player: Player) -> Profile:
    """`games` are the player's matches. In a finishing order, head to head is who finished ahead."""
    games = on_record(snapshot, games)
    tally = Tally(games)
    own_side = games.member_side[games.member == player.id]
    outcome = tally.outcome[own_side]
    others = games.member != player.id
    who, side, match = games.member[others], games.member_side[others], games.member_match[others]
    beside = side == own_side[match]
    ahead = np.sign(games.place[own_side[match]] - games.place[side]) + 1
    against = np.where(beside | (games.side_count[match] == 2), outcome[match], ahead)
    partners, opponents = (
        _records(
            column,
            Kind.PLAYER,
            who[which],
            against[which],
            games.date[match[which]],
            snapshot.names.__getitem__,
        )
        for column, which in ((_PARTNER, beside), (_OPPONENT, ~beside))
    )
    won, drawn, lost = np.bincount(outcome, minlength=3).tolist()
    days = games.date[games.date > 0]
    return Profile(
        player,
        len(games),
        won,
        drawn,
        lost,
        form="".join("WDL"[one] for one in outcome[-FORM_LENGTH:].tolist()),
        longest_winning_run=int(np.diff(np.flatnonzero(np.r_[1, outcome, 1])).max()) - 1,
        first_played=date_from_key(int(days[0])) if len(days) else None,
        last_played=date_from_key(int(days[-1])) if len(days) else None,
        by_event=_records(
            _EVENT, Kind.EVENT, games.event, outcome, games.date, lambda i: snapshot.events[i].name, True
        ),
        partners=partners,
        opponents=opponents,
        match_ids=games.match_id,
        outcomes=outcome,
        places=games.place[own_side] * (games.side_count > 2),
    )


def _records(
    column: Column,
    kind: Kind,
    who: Ints,
    outcome: Ints,
    days: Ints,
    name: Callable[[int], str],
    latest_first: bool = False,
) -> Table:
    """The most frequent first, unless the latest are asked for."""
    ids, from_end, group = np.unique(who[::-1], return_index=True, return_inverse=True)
    records = outcome_counts(group, outcome[::-1], len(ids))
    order = np.argsort(from_end if latest_first else -records.sum(1), kind="stable")
    ids, records = ids[order], records[order]
    columns = {
        column: names(kind, ids, list(map(name, ids.tolist()))),
        **record_columns(records),
        _SHARE: numbers(records @ np.array([1, 0.5, 0]) / records.sum(1)),
        LAST_PLAYED: dates(last_dates(who, days, ids)),
    }
    return Table.by_column(columns, ids=ids)
