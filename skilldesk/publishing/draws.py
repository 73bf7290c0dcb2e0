"""The sheets of a drawn event, for the wall and for the room's screen."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from skilldesk.domain.errors import InputError
from skilldesk.domain.names import fold
from skilldesk.domain.results import Status
from skilldesk.domain.words import counted, listed
from skilldesk.presentation.charts.bracket import Bracket
from skilldesk.presentation.columns import Column
from skilldesk.presentation.tables import Table
from skilldesk.publishing.content import Section
from skilldesk.publishing.events import bracket_sections
from skilldesk.publishing.model import Report
from skilldesk.tournaments.crosstable import ONESELF
from skilldesk.tournaments.draws.plans import System
from skilldesk.tournaments.draws.views import DrawSheet, Fixture, Progress
from skilldesk.tournaments.sheets import marking_withdrawn

_WALL = 1.4
"""How much larger than a report's the type is."""
_MOST_NEXT = 4
_ON_THE_SCREEN = ("rank", "name", "played", "points")
_TO_WRITE_ON = "_" * 12
_SLIP = (Column("name", "Side"), Column("score", "Score"), Column("signed", "Signed"))


def whole_draw(sheet: DrawSheet, brackets: Sequence[Bracket]) -> Report:
    bands = [one.group_title or one.round for one in sheet.fixtures]
    order = {band: at for at, band in enumerate(dict.fromkeys(bands))}
    rows = sorted(zip(bands, sheet.fixtures, strict=True), key=lambda one: order[one[0]])
    matches = _matches("Matches", [one for _, one in rows], sheet, by_group=True)
    sections = [*bracket_sections(brackets), replace(matches, bands=[band for band, _ in rows])]
    sections.insert(0 if sheet.entrants[0].group or not brackets else len(sections), _entrants(sheet))
    return Report(sections, [], subtitle=sheet.summary.removeprefix(f"{sheet.event}: "), zoom=_WALL)


def _entrants(sheet: DrawSheet) -> Section:
    groups: dict[str, list[str]] = {}
    for one in sheet.entrants:
        groups.setdefault(one.group, []).append(one.name + " (withdrew)" * bool(one.withdrawn))
    if "" in groups:
        rows = [(one.seed, name) for one, name in zip(sheet.entrants, groups[""], strict=False)]
        table = Table(
            (Column("seed", "Seed"), Column("name", "Name")), [(str(at), name) for at, name in rows]
        )
        return Section("Entrants", table, lines=[f"{at}. {name}" for at, name in rows])
    members = [(group, ", ".join(names)) for group, names in sorted(groups.items())]
    table = Table((Column("group", "Group"), Column("names", "Entrants")), members)
    return Section("Groups", table, lines=list(map(": ".join, members)), strong={"group"})


def grids(sheet: DrawSheet, tables: Sequence[Table]) -> Report:
    if not tables:
        raise InputError(f"“{sheet.event}” has no groups, so it has no grid. Choose the draw.", field="kind")
    sections = [
        Section(one.title, replace(one, title="", notes=()), strong={"name"}, grid=True, to_fill=True)
        for one in tables
    ]
    return Report(sections, [], subtitle="Each row has that entrant’s results.", zoom=_WALL)


def blank_grids(sheet: DrawSheet) -> list[Table]:
    """In seed order with empty cells, for a league that has no result to show."""
    blank = []
    for group in sorted({one.group for one in sheet.entrants}):
        names = [one.name for one in sheet.entrants if one.group == group]
        columns = [Column(f"against_{at}", str(at), "d") for at in range(1, len(names) + 1)]
        rows = [
            (at, name, *(ONESELF if at == other else None for other in range(1, len(names) + 1)), None, None)
            for at, name in enumerate(names, 1)
        ]
        ends = (Column("points", "Points", "d"), Column("rank", "Place", "d"))
        blank.append(
            Table(
                (Column("number", "#", "d"), Column("name", "Name"), *columns, *ends),
                rows,
                group and f"Group {group}",
            )
        )
    return blank


def in_rounds(sheet: DrawSheet, progress: Progress, rounds: Sequence[str]) -> list[Fixture]:
    """Of these rounds. By default, of those under way, or else of the last."""
    known = list(dict.fromkeys(one.round for one in sheet.fixtures))
    wanted = {fold(name) for one in rounds for name in (one, f"Round {one}")}
    if rounds and wanted.isdisjoint(map(fold, known)):
        raise InputError(
            f"“{sheet.event}” has no such round. Choose {listed(known, 12, last='or')}.", field="round"
        )
    on = {one.round for one in progress.ready}
    current = [one for one in known if one in on][: None if sheet.system.by_round else 1] or known[-1:]
    return [one for one in sheet.fixtures if fold(one.round) in (wanted or set(map(fold, current)))]


def pairings(sheet: DrawSheet, fixtures: Sequence[Fixture]) -> Report:
    rounds = list(dict.fromkeys(one.round for one in fixtures))
    sections = []
    for name in rounds:
        own = [one for one in fixtures if one.round == name]
        playing = {at for one in own for side in one.player_ids for at in side}
        resting = [
            one.name for one in sheet.entrants if not one.withdrawn and playing.isdisjoint(one.player_ids)
        ]
        is_whole_field = (
            sheet.system.rotates
            or sheet.system.by_round
            or own[0].group
            or sheet.system is System.ROUND_ROBIN
        )
        notes = [f"Resting: {listed(resting, len(resting))}."] if resting and is_whole_field else []
        section = _matches(name, own, sheet)
        assert section.table is not None
        sections.append(replace(section, table=replace(section.table, notes=notes)))
    size = counted(sum(len(one.sides) > 1 for one in fixtures), "match")
    return Report(sections, [], subtitle=f"{sheet.system.label} · {size}", zoom=_WALL)


def slips(sheet: DrawSheet, fixtures: Sequence[Fixture]) -> Report:
    if not (to_play := [one for one in fixtures if one.status is Status.PENDING]):
        raise InputError("Every match of this round has its result, so it needs no slips.", field="round")
    sections = [
        Section(
            " · ".join(
                filter(
                    None,
                    (
                        f"Match {one.number}",
                        one.group_title,
                        one.round,
                        one.court and f"{sheet.court_word} {one.court}",
                    ),
                )
            ),
            Table(_SLIP, [(side, "", "") for side in one.sides]),
            lines=[f"{side}: ________" for side in one.sides],
            strong={"name"},
            to_fill=True,
        )
        for one in to_play
    ]
    return Report(sections, [], subtitle=counted(len(to_play), "slip"), zoom=1.1)


def _matches(
    heading: str, fixtures: Sequence[Fixture], sheet: DrawSheet, *, by_group: bool = False
) -> Section:
    first, second = ("White", "Black") if sheet.sport == "chess" else ("Side 1", "Side 2")
    results = [
        "" if one.status in (Status.PENDING, Status.BYE) else one.result or str(one.status)
        for one in fixtures
    ]
    columns = {
        Column("number", "Match"): [str(one.number) for one in fixtures],
        Column("court", sheet.court_word): [one.court * (not by_group) for one in fixtures],
        Column("group", "Round" if by_group else "Group"): [
            one.round * bool(one.group) if by_group else one.group for one in fixtures
        ],
        Column("first", first): [one.sides[0] for one in fixtures],
        Column("second", second): [one.sides[1] if one.sides[1:] else "Bye" for one in fixtures],
        Column("result", "Result"): results,
    }
    lines = [
        " ".join(
            filter(
                None,
                (f"{sheet.court_word} {one.court}:" if one.court else f"{one.number}.", one.title, result),
            )
        )
        for one, result in zip(fixtures, results, strict=True)
    ]
    table = Table(list(columns), list(zip(*columns.values(), strict=True))).without_empty()
    if "result" not in table.keys:
        table = table.with_column(
            Column("result", "Result"), [_TO_WRITE_ON * (one.status is Status.PENDING) for one in fixtures]
        )
    return Section(heading, table, lines=lines, strong={"first", "second"}, total=len(fixtures))


@dataclass(frozen=True)
class Room:
    title: str
    state: str
    play: Sequence[Section]
    tables: Sequence[Section]
    brackets: Sequence[Section]
    bracket_first: bool


def room(progress: Progress, champion: str, tables: Sequence[Table], brackets: Sequence[Bracket]) -> Room:
    def playing(heading: str, fixtures: Sequence[Fixture], strong: set[str]) -> Section:
        columns = (
            Column("court", progress.court_word),
            Column("first", ""),
            Column("verb", ""),
            Column("second", ""),
        )
        table = Table(
            columns, [(one.court, one.sides[0], "v", one.sides[1]) for one in fixtures]
        ).without_empty()
        return Section(heading, table, lines=[one.title for one in fixtures], strong=strong)

    play = [playing("Now playing", progress.ready, {"court", "first", "second"})] if progress.ready else []
    if following := [*progress.next_up, *progress.waiting][:_MOST_NEXT]:
        play.append(playing("Next up", following, set()))
    if progress.finished:
        play.append(Section(f"Champion: {champion}" if champion else "Every match is played"))
    elif progress.next_round and not play:
        play.append(Section(f"{progress.next_round} is about to be paired"))
    gone = {one.name for one in progress.entrants if one.withdrawn}
    short = [
        marking_withdrawn(one.only(*(key for key in _ON_THE_SCREEN if key in one.keys)), gone)
        for one in tables
    ]
    return Room(
        progress.event,
        f"{progress.system.label} · {counted(progress.played, 'match')} played",
        play,
        [
            Section(one.title or "Standings", replace(one, title="", notes=()), strong={"points"})
            for one in short
        ],
        bracket_sections(brackets),
        not any(one.group for one in progress.ready),
    )
