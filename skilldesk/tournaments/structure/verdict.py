"""Who won. Where the results leave any doubt, nobody is named, and the reason is given."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from skilldesk.domain.games import Ints
from skilldesk.domain.names import fold
from skilldesk.domain.results import Rules
from skilldesk.domain.stages import StageKind
from skilldesk.domain.words import counted, listed
from skilldesk.sports import sport_of
from skilldesk.tournaments.structure import shapes
from skilldesk.tournaments.structure.model import Competitor, Group, PlayedStage
from skilldesk.tournaments.structure.places import table_order
from skilldesk.tournaments.structure.record import Record
from skilldesk.tournaments.structure.stages import MOST_EXAMINED, Part

_NO_TITLE = re.compile(
    r"\b(?:friendl(?:y|ies)|qualif\w+|eliminatorias|exhibitions?|amistosos?|amicaux|freundschafts\w+|practice)\b"
)
_CONFIRM = "Confirm the stages if the table decides it."
_MODERN = 1980_00_00
"""Until about then, a tie on points was as often shared, played off or settled on goal average."""
_THREE_FOR_A_WIN = 1996_00_00


class Verdict(NamedTuple):
    champion: Competitor | None = None
    runner_up: Competitor | None = None
    doubt: str = ""


def is_finished(record: Record, part: Part, rows: Ints) -> bool:
    """Whether a table has had all of its matches."""
    stage = part.stage
    if not len(rows) or record.pending[rows].any():
        return False
    if stage.plan.get("finished"):
        return True
    if (planned := stage.plan.get("rounds")) and stage.kind is not StageKind.LEAGUE:
        rounds = len(set(record.games.round[rows].tolist()))
        return bool(max(rounds, len(rows) * (stage.kind is StageKind.RACES)) >= planned)
    if stage.plan.get("system") not in (None, "club-night"):
        return True
    if stage.kind is StageKind.LEAGUE and not _is_team_match(record):
        whole = shapes.times_round(record, rows[record.in_play[rows]]) or shapes.times_round(record, rows)
        return bool(whole) or (part.stored and record.has_ended)
    return record.is_over or (stage.kind is StageKind.RACES and len(rows) == 1)


def _is_team_match(record: Record) -> bool:
    return record.teams is not None and len(record.squads) == 2


def verdict(record: Record, parts: Sequence[Part], played: Sequence[PlayedStage]) -> Verdict:
    if not len(record.games):
        return Verdict(doubt="No matches have been played.")
    confirmed = any(part.stored for part in parts)
    if not confirmed and _NO_TITLE.search(fold(record.event.name)):
        return Verdict(doubt="Friendlies and qualifiers have no champion.")
    last = max((at for at, part in enumerate(parts) if not _is_plate(part)), default=0)
    part, stage = parts[last], played[last]
    if stage.kind is None:
        return Verdict(doubt="The matches so far make no whole league, groups or knockout.")
    if part.bracket:
        return _of_knockout(record, parts[: last + 1], confirmed)
    if len(stage.groups) > 1:
        return Verdict(doubt=f"There are {len(stage.groups)} groups, and no final between them.")
    group = stage.groups[0]
    if not group.finished:
        return Verdict(doubt=_unfinished(record, part))
    order = table_order(record, group)
    if len(leaders := [one.competitor.name for one in order[:7] if one.place == 1]) != 1:
        return Verdict(
            doubt=f"No rule parts {listed(leaders)} at the top." if leaders else "Nobody finished."
        )
    if not part.stored and (doubt := _doubt_of_table(record, parts[: last + 1], group)):
        return Verdict(doubt=f"{doubt} {_CONFIRM}")
    second = [one.competitor for one in order[:3] if one.place == 2]
    return Verdict(order[0].competitor, second[0] if len(second) == 1 else None)


def _is_plate(part: Part) -> bool:
    return bool(part.bracket and part.bracket.contests and not part.bracket.ends)


def _unfinished(record: Record, part: Part) -> str:
    if to_play := int(record.pending[part.rows].sum()):
        return f"{counted(to_play, 'fixture')} still to be played."
    if part.stage.kind is StageKind.LEAGUE and not _is_team_match(record):
        return "Not everyone has played everyone equally often."
    if part.stage.plan.get("rounds"):
        return "There are rounds still to be played."
    return "There may be more to play. Give the event an end date, or mark its last stage as finished."


def _of_knockout(record: Record, parts: Sequence[Part], confirmed: bool) -> Verdict:
    bracket = parts[-1].bracket
    assert bracket
    final, doubt = bracket.final()
    if final is None or final.winner is None:
        return Verdict(doubt=doubt)
    if not confirmed:
        last_day = max(record.games.date[row] for one in final.meetings for row in one.rows)
        if last_day and (record.games.date[record.in_play] > last_day).sum() > len(final.meetings):
            return Verdict(doubt="Matches were played after the final, so this may be several tournaments.")
        before = parts[-2] if len(parts) > 1 else None
        if before and len(before.groups) == 1 and len(before.rows) <= MOST_EXAMINED:
            table = shapes.merits(record.meetings(before.rows))
            cast = {who for one in bracket.contests for who in one.sides}
            if table and before.stage.kind and max(table, key=table.__getitem__) not in cast:
                return Verdict(
                    doubt="The leader of the table is not in the play-offs. Set the places by hand."
                )
    loser = record.competitor(final.loser) if final.loser >= 0 else None
    return Verdict(record.competitor(final.sides[final.winner]), loser)


def _doubt_of_table(record: Record, parts: Sequence[Part], group: Group) -> str:
    """Why the leader of a finished table, whose rules nobody has confirmed, may not be the champion."""
    part, games, rules = parts[-1], group.games, record.event.rules
    own_rules = rules != Rules(holes=rules.holes, home_ground=rules.home_ground)
    sport, rows = sport_of(record.event), part.rows[record.in_play[part.rows]]
    if _is_team_match(record):
        return ""
    if part.stage.kind is StageKind.RACES:
        return "" if own_rules or len(rows) == 1 else "The event does not say how its races are scored."
    if len(parts) > 1 and len(parts[-2].groups) == 1:
        return "Points may have been carried over from the stage before."
    size = len(group.standings.players)
    if part.stage.kind is StageKind.SWISS and 2 ** len(set(games.round.tolist())) < size / 4:
        return "There are too few rounds for so many."
    if size < shapes.SMALLEST_GROUP:
        return "Two may go on playing each other."
    at_home = sport.home_label == "at home" and games.home.sum() > 0.9 * len(games) and games.date.all()
    once = part.stage.kind is StageKind.LEAGUE and shapes.times_round(record, rows) == 1
    if at_home and once and size >= shapes.SEASON_SIZE and np.ptp(games.day) > 45 and not record.has_ended:
        return "All have met once, which may be half of a season."
    if own_rules:
        return ""
    leader, second = table_order(record, group)[:2]
    if len(rows) > MOST_EXAMINED:
        first_two = group.standings.players[:2]
        return "" if first_two[0].points > first_two[1].points else "The leaders are level on points."
    meetings = record.meetings(rows)
    last_day = int(games.date.max())
    top = next(who for who in shapes.cast_of(meetings) if record.competitor(who) == leader.competitor)
    if sport.name == "football" and 0 < last_day < _THREE_FOR_A_WIN:
        table = shapes.merits(meetings, 2)
        if any(points >= table[top][0] for who, (points, _) in table.items() if who != top):
            return f"{leader.competitor.name} is not clear at two points for a win, the custom of the time."
    rivals = group.standings.teams if record.teams is not None else group.standings.players[:2]
    if rivals[0].points > rivals[1].points:
        return ""
    # Rule books differ on which comes first, so the leader must be ahead on both.
    table = shapes.merits(meetings, 3 if sport.name == "football" else 2)
    level = {who for who, (points, _) in table.items() if points >= table[top][0]}
    between = shapes.merits(one for one in meetings if set(one.sides) <= level)
    ahead = all(
        table[top][1] > table[who][1] and between.get(top, (0, 0)) >= between.get(who, (0, 0))
        for who in level - {top}
    )
    if ahead and len(level) > 1 and not 0 < last_day < _MODERN:
        return ""
    return f"{leader.competitor.name} and {second.competitor.name} are level on points."
