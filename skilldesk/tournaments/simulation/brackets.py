"""What is left of a knockout: where each side comes from, and the matches that each tie still needs."""

from collections.abc import Container, Mapping, Sequence
from dataclasses import replace

import numpy as np

from skilldesk.domain.names import fold
from skilldesk.domain.round_names import Role, round_name
from skilldesk.domain.stages import StageKind
from skilldesk.rating.core.design import home_sign
from skilldesk.sports import sport_of
from skilldesk.sports.presets import amended
from skilldesk.tournaments.draws.knockout import DECIDER, knockout_round
from skilldesk.tournaments.simulation.cast import Cast
from skilldesk.tournaments.simulation.model import Leg, Lot, OpenTie, Qualifier, Source
from skilldesk.tournaments.structure import Feed, PlayedStage, Section, Tie

_AWAY_BONUS = 2.0**-12
_INCOMPLETE = "The bracket is not complete, so the way to the title is not known. Enter its other fixtures."


def open_ties(
    cast: Cast, stage: PlayedStage, groups: Mapping[str, int], playing: Container[int] = ()
) -> tuple[list[OpenTie], str]:
    """The ties, and why they do not lead to a title, if they do not.
    `groups` numbers those that fill it, of which some are still `playing`."""
    ties: list[OpenTie] = []
    for tie in stage.ties:
        one, other = (_source(cast, tie, side, ties, groups, playing) for side in (0, 1))
        found = OpenTie((one, other), tie.round, tie.section, tie.column)
        meetings = [cast.occasions[match_id] for match_id in tie.match_ids]
        is_open = tie.to_play or tie.winner is None or any(cast.waiting[one.rows].any() for one in meetings)
        if None in found.sides:
            found = replace(found, winner=int(one is None))
        elif is_open or not (isinstance(one, int) and isinstance(other, int)) or _lacks_a_leg(cast, tie):
            found = _with_legs(cast, stage, tie, found)
        else:
            found = replace(found, winner=tie.winner)
        ties.append(found)
    fed = {
        feed.tie for tie in stage.ties if tie.section is not Section.CONSOLATION for feed in tie.feeds if feed
    }
    ends = [
        at for at, tie in enumerate(stage.ties) if tie.section is not Section.CONSOLATION and at not in fed
    ]
    waits = any(
        slot and not side and not feed and not groups
        for tie in stage.ties
        for slot, side, feed in zip(tie.slots, tie.sides, tie.feeds, strict=True)
    )
    if not ends or waits:
        return ties, _INCOMPLETE
    if stage.kind is StageKind.DOUBLE_KNOCKOUT:
        return _with_decider(cast, stage, ties, ends)
    return _to_the_final(cast, stage, ties, ends)


def _source(
    cast: Cast,
    tie: Tie,
    side: int,
    earlier: Sequence[OpenTie],
    groups: Mapping[str, int],
    playing: Container[int],
) -> Source:
    feed, slot, competitor = tie.feeds[side], tie.slots[side], tie.sides[side]
    if feed and (earlier[feed.tie].winner is None or not competitor):
        return feed
    group = groups.get(fold(slot.group)) if slot and slot.source == "place" else None
    # A place that is filled for good stays so, as it may have been changed by hand.
    if slot and group is not None and (not competitor or group in playing):
        return Qualifier(group, slot.number)
    if feed and not all(isinstance(one, int | None) for one in earlier[feed.tie].sides):
        return feed
    return cast.number[competitor] if competitor else None


def _lacks_a_leg(cast: Cast, tie: Tie) -> bool:
    return tie.form == "match" and cast.occasions[tie.match_ids[0]].label.round.leg == 1


def _wins_needed(stage: PlayedStage, tie: Tie) -> int:
    """As the stage says, or as this series took, or those that led to it. 0 if it is no such series."""
    if best_of := int(stage.stage.plan.get("best_of", 0)):
        return (best_of + 1) // 2
    if tie.form != "series":
        return 0
    for one in (tie, *(stage.ties[feed.tie] for feed in tie.feeds if feed)):
        if one.form == "series" and one.winner is not None and all(one.scores):
            return int(max(map(float, one.scores)))
    return 0


def _with_legs(cast: Cast, stage: PlayedStage, tie: Tie, found: OpenTie) -> OpenTie:
    record, (first, second) = cast.record, found.sides
    meetings = list({id(one): one for one in map(cast.occasions.__getitem__, tie.match_ids)}.values())
    if tie.form == "replay":
        meetings = [next((one for one in meetings if cast.waiting[one.rows].any()), meetings[-1])]
    needed, is_set = _wins_needed(stage, tie), isinstance(first, int) and isinstance(second, int)
    sport = sport_of(record.event)
    adds_up = sport.score_unit in ("goals", "points") and record.teams is None
    by_aggregate = adds_up and not needed and (len(meetings) == 2 or _lacks_a_leg(cast, tie))
    away_goals = sport.rules(amended(record.event.rules, stage.stage.rules)).away_goals
    away_bonus = _AWAY_BONUS if by_aggregate and away_goals else 0.0
    legs: list[Leg] = []
    lead, rubbers, home, day = 0.0, range(cast.usual.shape[1]), 0, np.nan
    for meeting in meetings:
        match = record.games.take(np.array(meeting.rows[:1]))
        home, day = (
            int(home_sign(match)[0]) * (1 if meeting.sides == meetings[0].sides else -1),
            cast.days_of(match)[0],
        )
        if is_set and isinstance(first, int):
            lineups, won, scored = cast.rubbers(meeting, first)
            legs += [Leg(home, day, lineups=pair) for pair in lineups]
            lead += float(np.subtract(*(scored if by_aggregate and scored.any() else won)))
            lead -= away_bonus * home * scored[int(home > 0)]
        else:
            # The ground of a match that was played later went with those who got there.
            home *= len(meetings) > 1 or not cast.later[meeting.rows].any()
            legs += [Leg(home, day, rubber) for rubber in rubbers]
    # To play a series to its full length changes no winner.
    lacking = 2 * needed - 1 - len(meetings) if needed else _lacks_a_leg(cast, tie)
    legs += [Leg(0 if needed else -home, day, rubber) for _ in range(lacking) for rubber in rubbers]
    return replace(found, legs=legs, lead=lead, by_aggregate=by_aggregate, away_bonus=away_bonus)


def _to_the_final(
    cast: Cast, stage: PlayedStage, ties: list[OpenTie], ends: list[int]
) -> tuple[list[OpenTie], str]:
    """Rounds that are not entered yet follow from a whole round, though not who meets whom in them."""
    last, left = ties[ends[0]], len(ends)
    name = round_name(last.round)
    is_whole = name.left in (0, 2 * left) and name.role is not Role.QUALIFYING and not left & (left - 1)
    if stage.stage.is_drawn:
        return ties, ""
    if not is_whole or any(ties[at].column != last.column for at in ends):
        return ties, _INCOMPLETE
    if left > 2:
        cast.notes.append("The later rounds are not entered, so every way of pairing them counts equally.")
    field: list[Source] = [
        Lot(tuple(ends), at) if left > 2 else Feed(end, True) for at, end in enumerate(ends)
    ]
    column, day = last.column, last.legs[-1].day if last.legs else np.nan
    legs = [Leg(0, day, rubber) for rubber in range(cast.usual.shape[1])]
    if left > 1:
        cast.notes.append("A tie that is not entered is taken to be one match, on neutral ground.")
    while len(field) > 1:
        column, start, title = column + 1, len(ties), knockout_round(len(field))
        pairs = zip(field[::2], field[1::2], strict=True)
        ties += [OpenTie(sides, title, Section.MAIN, column, legs=legs) for sides in pairs]
        field = [Feed(at, True) for at in range(start, len(ties))]
    return ties, ""


def _with_decider(
    cast: Cast, stage: PlayedStage, ties: list[OpenTie], ends: list[int]
) -> tuple[list[OpenTie], str]:
    """The side that comes through unbeaten must be beaten twice."""
    at, last = ends[-1], stage.ties[ends[-1]]
    one, other = last.feeds
    if len(ends) > 1 or not (one and other):
        return ties, _INCOMPLETE
    if one.tie == other.tie and all(stage.ties[one.tie].feeds):
        if ties[one.tie].winner is not None:
            return ties, ""
        ties, at = ties[:at], one.tie
    elif not stage.stage.plan.get("reset", bool(last.draw_number) or not round_name(last.round).is_final):
        return ties, ""
    final = stage.ties[at]
    beaten = [
        side
        for side, feed in enumerate(final.feeds)
        if feed and (not feed.as_winner or stage.ties[feed.tie].section is Section.LOSERS)
    ]
    if len(beaten) != 1:
        return ties, _INCOMPLETE
    legs = [Leg(0, np.nan, rubber) for rubber in range(cast.usual.shape[1])]
    sides = (Feed(at, False), Feed(at, True))
    decider = OpenTie(sides, DECIDER, Section.MAIN, final.column + 1, legs=legs, only_if=(at, beaten[0]))
    return [*ties, decider], ""
