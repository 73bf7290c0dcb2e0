"""A tournament as people know it: brackets, wall charts, lists of ties and places, and a roll of honour."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from skilldesk.domain.records import Match
from skilldesk.domain.results import STATUSES, Status
from skilldesk.domain.snapshot import Snapshot
from skilldesk.presentation import wording
from skilldesk.presentation.cells import Cell, Kind, joined, link
from skilldesk.presentation.charts.bracket import Box, Bracket, Entrant
from skilldesk.presentation.columns import Column, Lazy
from skilldesk.presentation.tables import Table
from skilldesk.sports import sport_of
from skilldesk.tournaments.structure import Group, PlayedStage, Section, Tie, Tournament
from skilldesk.tournaments.structure.places import group_title

MOST_ROUNDS = 40
MOST_ON_A_WALL = 2_000
FROM_FIXTURES = "The champion was worked out from the fixtures alone."
_SECTIONS = {Section.LOSERS: "Losers’ bracket", Section.CONSOLATION: "Consolation"}

Matches = Mapping[int, Match]


@dataclass(frozen=True, slots=True)
class Honour:
    event: str
    series: str
    year: int | None
    """Of its last match, or else of its own dates."""
    champion: list[str] | None
    """One name, or one for each of a pair."""
    runner_up: list[str] | None
    no_champion: str
    event_id: int
    from_fixtures: bool = False
    """Whether the champion was worked out from who played whom, with no named round or confirmed stage."""


def headline(tournament: Tournament) -> str:
    """`Champion: Elm · Runner-up: Damson`, or why there is none."""
    if not tournament.champion:
        return f"No champion. {tournament.no_champion}"
    named = (("Champion:", tournament.champion), ("Runner-up:", tournament.runner_up))
    return joined(" · ", (joined(" ", (title, one.name)) for title, one in named if one))


def provenance(tournament: Tournament) -> str:
    also = " and the champion" * tournament.from_fixtures
    said = {
        "names": "The stages were worked out from the names of the rounds.",
        "fixtures": f"The stages{also} were worked out from who played whom."
        + " Groups are lettered in the order that they began."
        * any(len(one.groups) > 1 for one in tournament.stages),
    }
    return " ".join(
        filter(None, (said.get(tournament.source), "Places were set by hand." * tournament.by_hand))
    )


def heading(tournament: Tournament, stage: PlayedStage, group: Group) -> str:
    """`Group A`, with its stage where several stages have groups."""
    grouped = sum(len(one.groups) > 1 for one in tournament.stages)
    title = group_title(group)
    return f"{stage.name}: {title}" if title and grouped > 1 else title or stage.name


def marking_withdrawn(table: Table, names: Collection[str]) -> Table:
    """For a table that is shown without its notes."""
    if not names or "name" not in table.keys:
        return table
    marked = [
        joined(" ", (one, "(withdrew)")) if isinstance(one, str) and one in names else one
        for one in table.cells("name")
    ]
    return table.with_column(table.column("name"), marked)


def brackets(stage: PlayedStage, matches: Matches) -> list[Bracket]:
    """One for each section. `matches` gives the scores as they were typed."""
    found: list[Bracket] = []
    for section in Section:
        own = {at: tie for at, tie in enumerate(stage.ties) if tie.section is section}
        columns = sorted({tie.column for tie in own.values()})
        headings = {tie.column: tie.round for tie in reversed(own.values())}
        index = {at: number for number, at in enumerate(own)}
        boxes, drawn = [], set[int]()
        for tie in own.values():
            feeds = [one.tie for one in tie.feeds if one and one.as_winner and one.tie in own]
            feeders = [at for at in feeds if own[at].column < tie.column and at not in drawn]
            drawn.update(feeders)
            sides = _entrant(tie, 0), _entrant(tie, 1)
            named = tie.round if tie.round != headings[tie.column] else ""
            note = " · ".join(filter(None, (named, _note(tie, matches))))
            boxes.append(
                Box(
                    columns.index(tie.column),
                    sides,
                    note,
                    tuple(map(index.__getitem__, feeders)),
                    tie.match_ids[0],
                )
            )
        if boxes:
            title = headings[columns[0]] if len(boxes) == 1 and found else _SECTIONS.get(section, stage.name)
            titles = [""] if len(boxes) == 1 and found else [headings[one] for one in columns]
            found.append(Bracket(title, titles, boxes))
    return found


def _entrant(tie: Tie, side: int) -> Entrant:
    if who := tie.sides[side]:
        name = joined(" ", (who.name, f"({who.seed})")) if who.seed else who.name
        return Entrant(name, tie.scores[side], tie.winner == side, unseeded=who.name if who.seed else "")
    slot = tie.slots[side]
    return Entrant(wording.awaited(slot) if slot else "Bye", waits=True)


def _note(tie: Tie, matches: Matches) -> str:
    """What the two scores leave out: the sets, the shoot-out, each leg, or the number of a fixture."""
    own = [matches[one] for one in tie.match_ids if one in matches]
    if tie.to_play and not any(tie.scores):
        return f"Match {tie.draw_number}" if tie.draw_number else ""
    if tie.form == "match" and own:
        typed = own[0].result
        return (
            tie.note
            if typed.replace(":", "-") in ("", "-".join(tie.scores), "-".join(tie.scores[::-1]))
            else typed
        )
    if tie.form in ("legs", "replay") and tie.sides[0] and not tie.sides[0].team:
        legs = []
        for match in own:
            sides = (
                match.sides
                if set(match.sides[0].player_ids) == set(tie.sides[0].player_ids)
                else match.sides[::-1]
            )
            legs += ["-".join(f"{side.score:g}" for side in sides if side.score is not None)]
        return f"{tie.note} ({', '.join(filter(None, legs))})" if any(legs) else tie.note
    return tie.note


def ties_table(stage: PlayedStage, matches: Matches) -> Table:
    """A bracket as a list. Sides keep their order, as the scores were typed from it."""
    rows: list[list[Cell]] = []
    sections = list(Section)
    for tie in sorted(stage.ties, key=lambda one: (-sections.index(one.section) % 2, one.column)):
        first, second = _entrant(tie, 0), _entrant(tie, 1)
        score = f"{first.score}-{second.score}" if first.score else ""
        verb = wording.VERSUS if tie.winner is None else (wording.BEAT, wording.LOST_TO)[tie.winner]
        sides = (f"had {wording.bye_words(None)}", "") if tie.form == "bye" else (verb, second.name)
        rows.append([tie.round, first.name, *sides, score, _note(tie, matches)])
    titles = {
        "round": "Round",
        "first": "Side",
        "verb": "",
        "second": "Opponent",
        "result": "Score",
        "note": "Note",
    }
    return Table([Column(*one) for one in titles.items()], rows, stage.name)


def places_table(tournament: Tournament) -> Table:
    places = tournament.places
    columns: dict[Column, Sequence[Cell]] = {
        Column("rank", "#", "d", "Those who went out together share a place"): Lazy(
            lambda one: one.place, places
        ),
        Column("name", "Name"): Lazy(lambda one: one.competitor.name, places),
        Column("reached", "Reached"): Lazy(lambda one: one.reached, places),
    }
    return Table.by_column(
        columns, "Final places" if tournament.champion or tournament.finished else "Places so far"
    )


def wall_chart(snapshot: Snapshot, tournament: Tournament, group: Group) -> Table:
    """A Swiss round by round: each cell has the opponent's number, any colour, and the result."""
    games, table = group.games, group.standings
    rows = table.players[:MOST_ON_A_WALL]
    number = {player: at for at, row in enumerate(rows) for player in row.player_ids or (row.id,)}
    present = set(np.flatnonzero(np.bincount(games.round)).tolist())
    rounds = [one for one in snapshot.rounds.values() if one.id in present][-MOST_ROUNDS:]
    column = {one.id: at for at, one in enumerate(rounds)}
    games = games.take(np.isin(games.round, list(column)) & (games.side_count <= 2))
    colours = sport_of(tournament.event).family == "chess"
    cells = [[""] * len(rounds) for _ in rows]
    first_member = np.append(games.member, -1)[games.member_start[:-1]].tolist()
    places, starts, scores = games.place.tolist(), games.side_start.tolist(), games.score.tolist()
    for at, (round_id, code) in enumerate(zip(games.round.tolist(), games.status.tolist(), strict=True)):
        sides, status = range(starts[at], starts[at + 1]), STATUSES[code]
        for own, other in zip(sides, reversed(sides), strict=True):
            if (row := number.get(first_member[own])) is None or status is Status.VOID:
                continue
            if own == other:
                text = {0.5: "bye ½", 0.0: "bye 0"}.get(scores[own], "bye")
            else:
                rival = number.get(first_member[other])
                colour = ("w" if games.home[own] else "b" if games.home[other] else "") * colours
                result = _result(places[own], places[other], status)
                text = f"{'?' if rival is None else rival + 1}{colour} {result}".strip()
            cells[row][column[round_id]] = f"{cells[row][column[round_id]]}, {text}".removeprefix(", ")
    columns = [
        Column("rank", "#", "d"),
        Column("name", "Name"),
        *(Column(f"round:{one.id}", f"R{at}", "", one.name) for at, one in enumerate(rounds, 1)),
        Column("points", "Points", ",.10g"),
    ]
    names = table.table.cells("name")
    note = (
        f"Each round gives the opponent's number{', the colour' * colours} and the result; + − is a forfeit."
    )
    return Table(
        columns, [[at + 1, names[at], *cells[at], row.points] for at, row in enumerate(rows)], notes=[note]
    )


def _result(place: int, other: int, status: Status) -> str:
    if not place:
        return ""
    if status is Status.WALKOVER:
        return "+" if place < other else "−"
    return "1" if place < other else "½" if place == other == 1 else "0"


def rubbers(matches: Iterable[Match], squads: Mapping[str, Sequence[int]]) -> list[Table]:
    """A table for each meeting of two teams, titled with its score."""
    team_of = {player: team for team, members in squads.items() for player in members}
    ties: dict[object, tuple[list[str], list[Match]]] = {}
    for match in matches:
        teams = [team_of.get(side.player_ids[0], "") if side.player_ids else "" for side in match.sides]
        if len(set(teams) - {""}) == len(teams) == 2:
            occasion = match.tie or match.round or match.date
            order, own = ties.setdefault((frozenset(teams), occasion), (teams, []))
            own.append(match if teams == order else replace(match, sides=match.sides[::-1]))
    return [_rubbers_of(teams, own) for teams, own in ties.values()]


def _rubbers_of(teams: Sequence[str], matches: Sequence[Match]) -> Table:
    won, rows = [0.0, 0.0], []
    for match in matches:
        one, other = (side.place for side in match.sides)
        if one and other and match.counted and match.status is not Status.VOID:
            for side, (own, rival) in enumerate(((one, other), (other, one))):
                won[side] += (own < rival) + 0.5 * (own == rival == 1)
        score = link(wording.score_of(match), Kind.MATCH, match.id)
        rows.append([*wording.contest(match, name=wording.linked_side), score])
    columns = [
        Column("first", teams[0]),
        Column("verb", ""),
        Column("second", teams[1]),
        Column("result", "Result"),
    ]
    score_line = f"{teams[0]} {won[0]:g} – {won[1]:g} {teams[1]}"
    return Table(columns, rows, f"{matches[0].round}: {score_line}" if matches[0].round else score_line)


def honour(tournament: Tournament) -> Honour:
    event = tournament.event
    last = max(int(stage.games.date.max(initial=0)) for stage in tournament.stages) // 10_000
    year = last or int((event.end or event.start or "0")[:4]) or None
    champion, runner_up = (
        list(one.names) if one else None for one in (tournament.champion, tournament.runner_up)
    )
    doubt, worked_out = tournament.no_champion, tournament.from_fixtures
    return Honour(event.name, event.series, year, champion, runner_up, doubt, event.id, worked_out)


def honours_table(honours: Sequence[Honour]) -> Table:
    rows: list[list[Cell]] = [
        [
            one.year,
            link(one.event, Kind.EVENT, one.event_id),
            wording.partners(one.champion or ()),
            wording.partners(one.runner_up or ()),
            one.no_champion or "From the fixtures alone" * one.from_fixtures,
        ]
        for one in honours
    ]
    titles = {"event": "Event", "champion": "Champion", "runner_up": "Runner-up", "no_champion": "Note"}
    table = Table([Column("year", "Year", "d"), *(Column(*one) for one in titles.items())], rows)
    return table if any(row[-1] for row in rows) else table.without("no_champion")
