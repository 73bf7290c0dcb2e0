"""A table as people and programs get it: ordered rows, columns, notes and the team score."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from skilldesk.domain.dates import date_from_key
from skilldesk.domain.errors import AnalysisError, InputError
from skilldesk.domain.games import Games, Ints
from skilldesk.domain.names import fold
from skilldesk.domain.progress import Tick, no_tick
from skilldesk.domain.records import Event, Player
from skilldesk.domain.scorecards import CardReader, Scorecards
from skilldesk.domain.snapshot import Snapshot
from skilldesk.domain.stages import Entry, Stage, StageKind
from skilldesk.domain.words import counted, listed
from skilldesk.presentation.cells import Kind, link
from skilldesk.presentation.columns import Column, Lazy, Values, names, numbers
from skilldesk.presentation.notebook import Tabular
from skilldesk.presentation.tables import Table
from skilldesk.presentation.wording import partners
from skilldesk.sports import sport_named, sport_of
from skilldesk.sports.presets import amended
from skilldesk.sports.tie_breaks import in_words
from skilldesk.tournaments.standings.columns import figure_columns
from skilldesk.tournaments.standings.counting import FORM_LENGTH, Count
from skilldesk.tournaments.standings.notes import giving_walkovers, notes
from skilldesk.tournaments.standings.ranking import OF_TWO
from skilldesk.tournaments.standings.squads import TeamScore, team_scores
from skilldesk.tournaments.standings.units import Squads
from skilldesk.tournaments.tally import Tally, last_dates

VIEWS = {
    "": "All matches",
    "home": "Home",
    "away": "Away",
    "form": f"Form: the last {FORM_LENGTH}",
    "players": "Players singly",
}

_RANK = Column("rank", "#", "d", "Those whom no tie-break parts share a place")
_PARTED = Column("parted_by", "Tie-break", help="The rule that parted those who were level")


@dataclass(frozen=True, slots=True)
class Placing:
    rank: int | None
    """None for one who withdrew and was struck out. Such rows come last."""
    name: str
    played: int
    won: int
    drawn: int
    lost: int
    points: float
    scored: float
    conceded: float
    team: str
    id: int
    player_ids: tuple[int, ...] = ()
    """The player, both of a fixed pair, or a team's squad."""
    parted_by: str = ""
    """The tie-break that parted it from a neighbour."""
    level: bool = False
    """Whether it shares its rank, as no rule parts the tie."""
    struck: bool = False
    adjustment: float = 0.0
    """Added or docked, and included in `points`."""


@dataclass(frozen=True, eq=False)
class Standings(Tabular):
    name: str
    players: Sequence[Placing]
    teams: list[TeamScore]
    """Leaders first. Empty unless the selection is one event with squads."""
    notes: list[str]
    table: Table = field(repr=False)
    team_table: Table = field(repr=False)
    """The team score, with what each team earned in each round."""
    tally: Tally = field(repr=False)
    count: Count = field(repr=False)
    renamed: Sequence[Player] = field(default=(), repr=False)

    @property
    def team_score(self) -> str:
        """`United States 17 – 11 Europe`."""
        if len(self.teams) == 2:
            one, other = self.teams
            return f"{one.name} {one.points:g} – {other.points:g} {other.name}"
        return ", ".join(f"{team.name} {team.points:g}" for team in self.teams)

    @property
    def views(self) -> list[str]:
        """Those of `VIEWS` that say something about these matches."""
        games, grouped = self.tally.games, bool(self.count.units.members) or self.count.view == "players"
        long = not self.count.ledger.book.by_race and np.bincount(games.member).max(initial=0) > FORM_LENGTH
        useful = {"home": games.home.any(), "away": games.home.any(), "form": long, "players": grouped}
        return [view for view in VIEWS if useful.get(view, True)]

    @property
    def withdrawn(self) -> set[str]:
        gone = {*giving_walkovers(self.count), *np.flatnonzero(self.count.struck).tolist()}
        return {one.name for one in self.players if one.id in gone} if gone else set()

    def main_rows(self) -> Sequence[Placing]:
        return self.players

    def main_table(self) -> Table:
        return self.table


def group_table(
    snapshot: Snapshot,
    games: Games,
    event: Event,
    stage: Stage | None = None,
    entries: Sequence[Entry] = (),
    *,
    squads: Squads | None = None,
    renamed: Sequence[Player] = (),
    cards: CardReader = Scorecards,
    view: str = "",
    tick: Tick = no_tick,
) -> Standings:
    """The table of one group, from all its matches, played or not, and its own entries."""
    if stage:
        event, here = replace(event, rules=amended(event.rules, stage.rules)), ("", fold(stage.name))
        entries = [
            replace(entry, adjustments=tuple(one for one in entry.adjustments if fold(one.stage) in here))
            for entry in entries
        ]
    kind = stage.kind if stage else None
    own = {event.id: entries}
    return standings(
        snapshot, games, [event], squads or {}, renamed, tick, entries=own, kind=kind, cards=cards, view=view
    )


def standings(
    snapshot: Snapshot,
    games: Games,
    events: Sequence[Event],
    squads: Squads,
    renamed: Sequence[Player] = (),
    tick: Tick = no_tick,
    *,
    entries: Mapping[int, Sequence[Entry]] | None = None,
    kind: StageKind | None = None,
    cards: CardReader = Scorecards,
    view: str = "",
) -> Standings:
    """The table of `games`, which belong to `events`. `renamed` players show their name of the time."""
    if len(sports := sorted({event.sport for event in events})) > 1:
        raise AnalysisError(f"Standings need one sport, and the selection has {listed(sports)}.")
    sport = sport_of(events[0]) if events else sport_named("other")
    entries = {event.id: entries[event.id] for event in events if entries and event.id in entries}
    count = Count(games, sport, events, entries, squads, kind, cards, view)
    return _shown(snapshot, count, renamed, tick)


def in_view(snapshot: Snapshot, found: Standings, view: str, tick: Tick = no_tick) -> Standings:
    """The same matches as another of its `views`."""
    return _shown(snapshot, replace(found.count, view=view), found.renamed, tick)


def _shown(snapshot: Snapshot, count: Count, renamed: Sequence[Player], tick: Tick) -> Standings:
    if count.view not in VIEWS:
        choices = listed([*VIEWS][1:], last="or")
        raise InputError(f"There is no “{count.view}” table. Choose {choices}.", field="view")
    ledger, events = count.ledger, count.events
    tick(0.3)
    ranking = count.ranking
    tick(0.7)
    units = np.flatnonzero(count.listed)
    former = _names_of_the_time(count.games, renamed, events[0].start if len(events) == 1 else None)
    labels, named = _names(count, units, lambda player: former.get(player) or snapshot.names[player])
    struck, rank = count.struck[units], ranking.rank[units]
    order = np.lexsort((named.sort_keys, np.where(struck, len(units) + 1, rank)))
    shares = (np.bincount(rank[~struck], minlength=int(rank.max(initial=0)) + 1)[rank] > 1) & ~struck
    team_of = {player: team for team, members in count.squads.items() for player in members}
    scored, conceded = ledger.for_and_against()
    parted_by = np.where(struck, -1, ranking.parted_by[units])
    rules = [*ranking.rules, ""]

    def placing(row: int) -> Placing:
        unit = units.item(row)
        won, drawn, lost, _ = record = ledger.records[unit].tolist()
        return Placing(
            ranks[row],
            labels[row],
            sum(record),
            won,
            drawn,
            lost,
            ranking.points.item(unit),
            scored.item(unit),
            conceded.item(unit),
            team_of.get(unit, ""),
            unit,
            count.units.members.get(unit, (unit,)),
            rules[parted_by[row]],
            shares.item(row),
            struck.item(row),
            count.adjusted.item(unit),
        )

    ranks = Lazy(lambda row: None if struck[row] else rank.item(row), range(len(units)))
    columns = {_RANK: Values(ranks, lambda: np.where(struck, np.nan, rank)), Column("name", "Name"): named}
    if count.squads and not count.units.teams:
        columns[Column("team", "Team")] = Values([team_of.get(unit, "") for unit in units.tolist()])
    columns |= figure_columns(count, units)
    if (parted_by >= 0).any():
        # Beside a name, the condition of a rule is already met.
        used = ("head-to-head" if rule == OF_TWO else rule for rule in ranking.rules)
        words = [*(in_words(rule, count.sport, bool(count.units.teams)) for rule in used), ""]
        columns[_PARTED] = Values(Lazy(words.__getitem__, numbers(parted_by).cells))
    name = events[0].name if len(events) == 1 else counted(len(events), "event")
    said = notes(count, units[order], lambda unit: labels[int(np.searchsorted(units, unit))])
    teams, team_table = team_scores(snapshot, count)
    table = Table.by_column(columns, name, said, units).take(order)
    players = Lazy(placing, numbers(order).cells)
    return Standings(name, players, teams, said, table, team_table, ledger.tally, count, renamed)


def _names(count: Count, units: Ints, name_of: Callable[[int], str]) -> tuple[list[str], Values]:
    """As plain text, and as a column in which each player's name refers to them."""
    members, teams = count.units.members, count.units.teams
    if not members:
        labels = list(map(name_of, units.tolist()))
        return labels, names(Kind.PLAYER, units, labels)
    cells = [
        teams.get(unit) or partners(link(name_of(player), Kind.PLAYER, player) for player in members[unit])
        for unit in units.tolist()
    ]
    labels = list(map(str, cells))
    return labels, Values(cells, exact=labels, unlinked=labels)


def _names_of_the_time(games: Games, renamed: Sequence[Player], start: str | None) -> dict[int, str]:
    """As at each player's last match, or at the event's start if that has no date."""
    if not renamed:
        return {}
    last = last_dates(games.member, games.date[games.member_match], np.array([one.id for one in renamed]))
    return {
        player.id: player.label_on(date_from_key(day) or start)
        for player, day in zip(renamed, last.tolist(), strict=True)
    }
