"""How events came out: standings in final order, rolls of honour, and the sheets that show them."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from functools import partial
from typing import Any

import numpy as np

from skilldesk.archive import browsing, structure
from skilldesk.archive.base import OpenArchive
from skilldesk.domain.memory import uncollected
from skilldesk.domain.progress import Tick, lent, no_tick, stage
from skilldesk.domain.records import Match, Selection
from skilldesk.domain.stages import StageKind
from skilldesk.presentation.charts.bracket import Bracket
from skilldesk.presentation.columns import Column, Lazy, numbers
from skilldesk.presentation.notebook import Records
from skilldesk.presentation.tables import Table
from skilldesk.tournaments import sheets
from skilldesk.tournaments.sheets import Honour
from skilldesk.tournaments.standings import Placing, Standings, in_view
from skilldesk.tournaments.structure import Group, PlayedStage, Tie, Tournament, tournament
from skilldesk.tournaments.structure.places import group_title

MOST_READ = 3_000
"""Of the matches that are read for their scores as typed."""


@dataclass(frozen=True, slots=True)
class GroupStandings:
    name: str
    players: Sequence[Placing]


@dataclass(frozen=True, slots=True)
class TieResult:
    round: str
    sides: list[list[str]]
    scores: tuple[str, str]
    winner: list[str] | None
    matches: tuple[int, ...]

    @classmethod
    def of(cls, tie: Tie) -> "TieResult":
        sides = [list(side.names) if side else [] for side in tie.sides]
        return cls(
            tie.round, sides, tie.scores, None if tie.winner is None else sides[tie.winner], tie.match_ids
        )


@dataclass(frozen=True, slots=True)
class StageStandings:
    name: str
    kind: StageKind | None
    groups: Sequence[GroupStandings]
    ties: Sequence[TieResult]


@dataclass(frozen=True, eq=False, kw_only=True)
class EventStandings(Standings):
    """For one whole event, `players` are in final order, with their totals over all its stages."""

    champion: list[str] | None = None
    runner_up: list[str] | None = None
    no_champion: str = ""
    stages: Sequence[StageStandings] = ()
    tournament: Tournament | None = field(default=None, repr=False)
    """None for several events, or for part of one."""

    @property
    def is_one_table(self) -> bool:
        return self.tournament is None or _only_group(self.tournament) is not None


def standings(
    archive: OpenArchive,
    event: int | str | None = None,
    *,
    selection: Selection | None = None,
    view: str = "",
    tick: Tick = no_tick,
) -> EventStandings:
    """One event's champion, final order and stages. Several events, or part of one, add up to one table."""
    snapshot, selection = archive.snapshot(stage(tick, 0, 0.4)), selection or Selection()
    keep, of_event = snapshot.mask(selection), snapshot.games.event
    if event is None:
        played = np.flatnonzero(np.bincount(of_event[keep])).tolist()
        chosen = played or [one.id for one in snapshot.events_of(selection)]
    else:
        chosen = [archive.event(event).id]
    with lent(stage(tick, 0.5, 1)) as counting:
        totals = partial(browsing.standings, archive, event, selection=selection, tick=counting)
        if view:
            return _extended(
                in_view(snapshot, totals(), view), no_champion="This table is only a view of the event."
            )
        if len(chosen) != 1 or not keep[of_event == chosen[0]].all():
            return _extended(totals(), no_champion="A champion is named only for one whole event.")
        records = structure.records(archive, [archive.event(chosen[0])], stage(tick, 0.4, 0.5), counting)
        found = tournament(next(records))
        group = _only_group(found)
        table = group.standings if group else totals()
    if found.by_hand or not group:
        table = _in_final_order(table, found)
    is_record = found.source == "none" and not found.by_hand
    title = f"{found.event.name}: record of matches" if is_record else found.event.name
    won = sheets.honour(found)
    return _extended(
        replace(table, name=found.event.name, table=replace(table.table, title=title)),
        champion=won.champion,
        runner_up=won.runner_up,
        no_champion=won.no_champion,
        stages=Lazy(_stage_standings, found.stages),
        tournament=found,
    )


def _only_group(found: Tournament) -> Group | None:
    return found.stages[0].groups[0] if len(found.stages) == 1 and len(found.stages[0].groups) == 1 else None


def _extended(table: Standings, **more: Any) -> EventStandings:
    return EventStandings(**{one.name: getattr(table, one.name) for one in fields(Standings)} | more)


def _stage_standings(played: PlayedStage) -> StageStandings:
    groups = [GroupStandings(group_title(one), one.standings.players) for one in played.groups]
    return StageStandings(played.name, played.kind, groups, [TieResult.of(tie) for tie in played.ties])


def _in_final_order(totals: Standings, found: Tournament) -> Standings:
    """A player stands where their pair or team does, if the table has no row for it."""
    turns: dict[object, int] = {}
    for turn, one in reversed(list(enumerate(found.places))):
        who = one.competitor
        turns |= dict.fromkeys((who.team,) if who.team else (*who.player_ids, who.player_ids), turn)
    rows, last = list(totals.players), len(found.places)
    own = [
        next((turns[key] for key in (tuple(sorted(row.player_ids)), row.team, row.id) if key in turns), last)
        for row in rows
    ]
    order = np.argsort(own, kind="stable")
    places = [found.places[own[at]] if own[at] < last else None for at in order.tolist()]
    ranks = np.array([one.place if one else last + 1 for one in places], dtype=np.int64)
    shared = np.bincount(ranks)[ranks] > 1
    players = [
        replace(rows[at], rank=rank, parted_by="", level=level)
        for at, rank, level in zip(order.tolist(), ranks.tolist(), shared.tolist(), strict=True)
    ]
    table = totals.table.take(order).without("parted_by")
    table = table.with_column(table.column("rank"), numbers(ranks))
    table = table.with_column(Column("reached", "Reached"), [one.reached if one else "" for one in places])
    notes = ["The order is by how far each went. The figures are totals over the whole event."]
    return replace(totals, players=players, table=replace(table, notes=notes), notes=notes)


def honours(
    archive: OpenArchive, *, selection: Selection | None = None, tick: Tick = no_tick
) -> Records[Honour]:
    """Each event's champion and runner-up, the earliest first. One with no champion says why."""
    with uncollected():
        dated = [
            (max(int(stage.games.date.max(initial=0)) for stage in one.stages), sheets.honour(one))
            for one in structure.tournaments(archive, selection, tick)
        ]
    dated.sort(key=lambda one: (one[1].year or 0, one[0]))
    return Records((one for _, one in dated), sheets.honours_table)


@dataclass(frozen=True, eq=False)
class Sheets:
    """All that shows one tournament. Each table and bracket has its own title."""

    stages: Sequence[tuple[PlayedStage, Sequence[Table], Sequence[Bracket]]]
    """Each stage with the tables of its groups, or with the list of its ties and its brackets."""
    grids: Sequence[Table]
    """For each group: a crosstable, a wall chart or a grid of races."""
    rubbers: Sequence[Table]

    @property
    def tables(self) -> list[Table]:
        return [table for played, tables, _ in self.stages if played.groups for table in tables]

    @property
    def brackets(self) -> list[Bracket]:
        """The last stage's first."""
        return [one for _, _, brackets in reversed(self.stages) for one in brackets]


def sheets_of(
    archive: OpenArchive,
    found: Tournament,
    tick: Tick = no_tick,
    read: Callable[[Sequence[int]], Iterable[Match]] | None = None,
) -> Sheets:
    """`read` gives matches by their ids, for a caller that has them at hand."""
    in_ties = [one for tie in found.ties for one in tie.match_ids][-MOST_READ:]
    matches = {one.id: one for one in (read or archive.matches_by_id)(in_ties)}
    stages, grids = [], []
    for turn, played in enumerate(found.stages):
        tables = [sheets.ties_table(played, matches)] if played.ties else []
        for group in played.groups:
            tick(turn / len(found.stages))
            title = sheets.heading(found, played, group)
            tables.append(replace(group.standings.table, title=title))
            grids.append(replace(_grid(archive, found, played, group), title=title))
        stages.append((played, tables, sheets.brackets(played, matches)))
    squads = archive.squads(found.event.id)
    return Sheets(stages, grids, sheets.rubbers(_latest(archive, found, squads), squads))


def _grid(archive: OpenArchive, found: Tournament, played: PlayedStage, group: Group) -> Table:
    if played.kind is StageKind.SWISS and group.games.round.any() and not group.standings.teams:
        return sheets.wall_chart(archive.snapshot(), found, group)
    return browsing.crosstable(archive, group.standings)


def _latest(archive: OpenArchive, found: Tournament, squads: Mapping[str, Sequence[int]]) -> list[Match]:
    if not squads:
        return []
    ids = np.concatenate([one.games.match_id for one in found.stages])[-MOST_READ:]
    return list(archive.matches_by_id(ids.tolist()))
