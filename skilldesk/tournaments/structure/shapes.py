"""Shapes that fixtures can show by themselves: all play all, a Swiss, and rounds that losers leave."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from math import ceil, log2

import numpy as np

from skilldesk.domain.games import Ints
from skilldesk.domain.results import Status
from skilldesk.tournaments.structure.bracket import Bracket
from skilldesk.tournaments.structure.model import Section
from skilldesk.tournaments.structure.record import NOBODY, Meeting, Record, distinct

SMALLEST_GROUP = 3
SEASON_SIZE = 8
"""So many clubs, each at its own ground, play a season rather than a group."""
Meetings = Sequence[Meeting]


def cast_of(meetings: Iterable[Meeting]) -> set[int]:
    return {who for one in meetings for who in one.sides} - {NOBODY}


def times_round(record: Record, rows: Ints) -> int:
    """How often each pair meets in these matches, or 0 unless all meet equally often."""
    if record.teams is None:
        first = record.games.side_start[rows[record.games.side_count[rows] == 2]]
        sides = np.column_stack([record.who[first], record.who[first + 1]])
    else:
        pairs = [one.sides for one in record.meetings(rows) if one.status is not Status.BYE]
        sides = np.array(pairs, dtype=np.int64).reshape(-1, 2)
    if not len(sides) or (sides == NOBODY).any():
        return 0
    cast, index = distinct(sides.ravel())
    possible = len(cast) * (len(cast) - 1) // 2
    if not possible or len(sides) % possible:
        return 0
    one, other = index[::2], index[1::2]
    counts = np.bincount(np.minimum(one, other) * len(cast) + np.maximum(one, other))
    return len(sides) // possible * bool(counts.max() == len(sides) // possible)


class _Circles:
    """Those who are joined by the meetings added so far."""

    def __init__(self) -> None:
        self.of: dict[int, tuple[set[int], list[int]]] = {}

    def add(self, at: int, meeting: Meeting) -> tuple[set[int], list[int]]:
        """Returns the members of the meeting's circle, and the indices of its meetings."""
        of, (one, other) = self.of, meeting.sides
        small = of.get(one) or of.setdefault(one, ({one}, []))
        large = of.get(other) or of.setdefault(other, ({other}, []))
        if small is not large:
            if len(small[0]) > len(large[0]):
                small, large = large, small
            large[0].update(small[0])
            large[1].extend(small[1])
            for who in small[0]:
                of[who] = large
        large[1].append(at)
        return large


def circles(meetings: Meetings) -> list[list[Meeting]]:
    """The meetings, parted into sets between which nobody plays."""
    found = _Circles()
    for at, meeting in enumerate(meetings):
        if NOBODY not in meeting.sides:
            found.add(at, meeting)
    indices = {id(own): sorted(own) for _, own in found.of.values()}
    return [[meetings[at] for at in own] for own in sorted(indices.values())]


def opening_groups(meetings: Meetings) -> tuple[list[list[Meeting]], list[Meeting]]:
    """The largest all-play-all groups with which the meetings begin, and the meetings that follow."""
    joined, met = _Circles(), Counter[tuple[int, int]]()
    complete: dict[int, list[int]] = {}
    for at, meeting in enumerate(meetings):
        if NOBODY in meeting.sides:
            continue
        members, own = joined.add(at, meeting)
        met[meeting.pair] += 1
        times, over = divmod(len(own), len(members) * (len(members) - 1) // 2 or 1)
        if len(members) >= SMALLEST_GROUP and not over and all(met[meetings[i].pair] == times for i in own):
            complete |= dict.fromkeys(members, sorted(own))
    groups = sorted({id(own): own for own in complete.values()}.values())
    taken = {at for own in groups for at in own}
    rest = [one for at, one in enumerate(meetings) if at not in taken]
    # A rest day belongs to no later stage.
    rest = [one for one in rest if one.status is not Status.BYE or one.sides[0] not in complete]
    return [[meetings[at] for at in own] for own in groups], rest


def merits(meetings: Iterable[Meeting], win: int = 3) -> dict[int, tuple[float, float]]:
    """Each competitor's points, at one for a draw, and score difference."""
    points, lead = Counter[int](), dict[int, float]()
    for one in meetings:
        for side, who in enumerate(one.sides):
            if one.status not in (Status.PENDING, Status.BYE):
                points[who] += 1 if one.winner is None else win * (one.winner == side)
            lead[who] = lead.get(who, 0) + (one.scores[side] - one.scores[1 - side] if one.scores else 0)
    return {who: (points[who], lead[who]) for who in lead if who != NOBODY}


def takes_the_best(groups: Sequence[Meetings], going_on: Collection[int], *, of_each: bool = True) -> bool:
    """Whether nobody stays behind with more points than a group mate who goes on, at 2 or 3 for a win."""

    def holds(group: Meetings, win: int) -> bool:
        table = merits(group, win)
        on = [points for who, (points, _) in table.items() if who in going_on]
        behind = [points for who, (points, _) in table.items() if who not in going_on]
        return min(on) >= max(behind, default=0) if on else not of_each

    return all(holds(group, 3) or holds(group, 2) for group in groups)


def is_season_under_way(meetings: Meetings) -> bool:
    """Many clubs who have played about equally often, and none twice at the same one's ground."""
    visits = {(one.sides[one.home], one.sides[1 - one.home]) for one in meetings if one.home is not None}
    played = Counter(who for visit in visits for who in visit).values()
    if len(visits) < len(meetings) or len(played) < SEASON_SIZE or len(circles(meetings)) != 1:
        return False
    return min(played) >= max(3, max(played) - 3)


def is_swiss(meetings: Meetings) -> bool:
    """Numbered rounds in which nobody plays twice, no pair meets again, and like scores meet."""
    rounds: dict[int, list[Meeting]] = {}
    for one in meetings:
        if not one.label.round.number:
            return False
        rounds.setdefault(one.label.round.number, []).append(one)
    pairs = [one.pair for one in meetings if NOBODY not in one.sides]
    if len(rounds) < 2 or len(set(pairs)) < 0.98 * len(pairs):
        return False
    scores, gaps, spread = dict.fromkeys(cast_of(meetings), 0.0), 0.0, 0.0
    for _, own in sorted(rounds.items()):
        if len(cast_of(own)) < sum(who != NOBODY for one in own for who in one.sides):
            return False
        paired = [one for one in own if NOBODY not in one.sides]
        before = np.array([scores[who] for one in paired for who in one.sides])
        if paired:
            gaps += np.square(before[::2] - before[1::2]).sum()
            spread += 2 * before.var() * len(paired)
        for one in own:
            for side, who in enumerate(one.sides):
                if who != NOBODY:
                    scores[who] += 0.5 if one.winner is None else one.winner == side
    # Pairing with no regard to scores would make the two about equal, and a few entrants leave little choice.
    return gaps <= spread * (0.5 if len(scores) > 3 * len(rounds) else 0.85)


def is_tidy(bracket: Bracket, *, spare_rounds: int = 1) -> bool:
    """Whether losers leave, in about as few rounds as a knockout needs. A ladder takes many more."""
    main = [one for one in bracket.contests if one.section is Section.MAIN]
    aside = len(bracket.contests) - len(main)
    cast = {who for one in main for who in one.sides} - {NOBODY}
    if bracket.strays or len(cast) < 2 or aside > len(main):
        return False
    fed = {feed.tie for one in bracket.contests for feed in one.feeds if feed}
    if any(bracket.contests[at].winner is None and not bracket.contests[at].to_play for at in fed):
        return False
    rounds = max(one.column for one in main) + 1
    return rounds <= ceil(log2(len(cast))) + spare_rounds * (len(cast) // 32 + (len(cast) > 4))


def is_double(bracket: Bracket) -> bool:
    """Whether all but one have lost twice, and played no more."""
    losses = Counter[int]()
    for one in bracket.contests:
        if one.winner is None or any(losses[who] > 1 for who in one.sides if who != NOBODY):
            return False
        losses[one.loser] += 1
    cast = {who for one in bracket.contests for who in one.sides} - {NOBODY}
    uneven = sum(
        len(
            {
                bracket.contests[feed.tie].section is Section.MAIN and feed.as_winner
                for feed in one.feeds
                if feed
            }
        )
        > 1
        for one in bracket.contests
    )
    return len(cast) > 3 and sum(losses[who] < 2 for who in cast) == 1 and uneven <= 2
