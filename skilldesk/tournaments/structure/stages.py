"""Parting an event's matches into stages: as stored, else by the names of rounds, else by the fixtures."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import chain, count
from typing import Literal

import numpy as np

from skilldesk.domain.games import Ints
from skilldesk.domain.names import fold
from skilldesk.domain.round_names import Role, round_name
from skilldesk.domain.stages import Stage, StageKind
from skilldesk.tournaments.structure import shapes
from skilldesk.tournaments.structure.bracket import Bracket
from skilldesk.tournaments.structure.model import KNOCKOUTS, Section
from skilldesk.tournaments.structure.record import NOBODY, Record
from skilldesk.tournaments.structure.shapes import Meetings, cast_of

MOST_EXAMINED = 20_000
"""Beyond this many matches, only named groups and one all-play-all league are looked for."""
RECORD = "Record of matches"
_TITLES = {
    StageKind.LEAGUE: "League",
    StageKind.KNOCKOUT: "Knockout",
    StageKind.DOUBLE_KNOCKOUT: "Double knockout",
    StageKind.SWISS: "Swiss",
    StageKind.ROTATION: "Changing partners",
    StageKind.RACES: "Results",
}
_GROUP_STAGES = ("Groups", "Second group stage", "Third group stage")

Source = Literal["stored", "names", "fixtures", "none"]


@dataclass(eq=False)
class Part:
    """A stage with the rows of its matches."""

    stage: Stage
    groups: dict[str, Ints] = field(default_factory=dict)
    bracket: Bracket | None = None
    stored: bool = False

    @property
    def rows(self) -> Ints:
        if self.bracket:
            return rows_of([one for contest in self.bracket.contests for one in contest.meetings])
        return np.sort(np.concatenate(list(self.groups.values())))


def rows_of(meetings: Meetings) -> Ints:
    return np.array(sorted(row for one in meetings for row in one.rows), dtype=np.int64)


def parts_of(record: Record) -> tuple[list[Part], Source]:
    if any(stage.kind for stage in record.stages):
        return _stored(record), "stored"
    rows = np.flatnonzero(record.in_play)
    if parts := _worked_out(record, rows):
        named = record.where(lambda one: one.group or one.round.role is not Role.OPEN).any()
        if len(parts) == 1 and len(parts[0].groups) == 1:
            parts[0].groups = dict.fromkeys(parts[0].groups, np.arange(len(record.games)))
        return _distinctly_named(parts), "names" if named else "fixtures"
    return [Part(Stage(RECORD), {"": np.arange(len(record.games))})], "none"


def _stored(record: Record) -> list[Part]:
    stages = record.stages
    labels, label_of = record.labelling
    turns = {fold(stage.name): at for at, stage in enumerate(stages)}
    owner = np.array([turns.get(fold(one.stage), -1) for one in labels], dtype=np.int64)
    by_round = {one.round: at for one, at in zip(labels, owner.tolist(), strict=True) if at >= 0}
    knockouts = [at for at, stage in enumerate(stages) if stage.kind in KNOCKOUTS]
    tables = [at for at in range(len(stages)) if at not in knockouts]
    # A match that was added with no stage joins others of its round, or the last stage of its sort.
    for at, label in enumerate(labels):
        if owner[at] >= 0:
            continue
        if label.round.title and label.round in by_round:
            owner[at] = by_round[label.round]
        elif label.round.is_knockout:
            owner[at] = knockouts[-1] if knockouts else len(stages)
        else:
            in_table = label.group or label.round.role is Role.TABLE
            owner[at] = tables[-1] if tables and in_table else len(stages) - 1
    parts = []
    for at, stage in enumerate([*stages, Stage("Knockout", StageKind.KNOCKOUT)]):
        rows = np.flatnonzero(owner[label_of] == at)
        if at == len(stages):
            parts += [_knockout(record, record.meetings(rows[:MOST_EXAMINED]))] if len(rows) else []
        elif stage.kind in KNOCKOUTS and len(rows) <= MOST_EXAMINED:
            meetings = [one for one in record.meetings(rows) if one.number or record.in_play[one.rows[0]]]
            parts.append(Part(stage, bracket=Bracket.of(record, stage, meetings), stored=True))
        elif stage.kind is None and len(found := _worked_out(record, rows[record.in_play[rows]])) == 1:
            parts.append(replace(found[0], stage=replace(stage, kind=found[0].stage.kind)))
        else:
            kept = replace(stage, kind=None) if stage.kind in KNOCKOUTS else stage
            parts.append(Part(kept, _stored_groups(record, rows), stored=True))
    return _distinctly_named(parts)


def _stored_groups(record: Record, rows: Ints) -> dict[str, Ints]:
    """A match with no group of its own is in that of its first side."""
    groups = _named_groups(record, rows)
    if len(groups) > 1 and "" in groups:
        first = record.who[record.games.side_start[:-1]]
        loose = groups.pop("")
        for name, own in groups.items():
            sides = record.games.side_start[own]
            cast = np.concatenate([record.who[sides], record.who[sides + record.games.side_count[own] - 1]])
            belongs = np.isin(first[loose], cast)
            groups[name], loose = np.sort(np.concatenate([own, loose[belongs]])), loose[~belongs]
        groups |= {"": loose} if len(loose) else {}
    return groups or {"": rows}


def _named_groups(record: Record, rows: Ints) -> dict[str, Ints]:
    labels, label_of = record.labelling
    names = {fold(one.group): one.group for one in reversed(labels)}
    order = {key: at for at, key in enumerate(sorted(names, key=_naturally))}
    group = np.array([order[fold(one.group)] for one in labels], dtype=np.int64)[label_of[rows]]
    ordered = np.argsort(group, kind="stable")
    runs = np.split(rows[ordered], np.searchsorted(group[ordered], np.arange(1, len(order))))
    return {names[key]: own for key, own in zip(order, runs, strict=False) if len(own)}


def _naturally(name: str) -> list[str]:
    return [part.zfill(9) if part.isdecimal() else part for part in re.split(r"(\d+)", name)]


def _worked_out(record: Record, rows: Ints) -> list[Part]:
    """Nothing, unless one shape explains every match."""
    games = record.games
    if not len(rows):
        return []
    if (games.side_count[rows] > 2).any():
        return _races(record, rows)
    if record.teams is not None and len(record.squads) == 2:
        return [_table(StageKind.LEAGUE, {"": rows}, "Match")]
    knocks = record.where(lambda one: one.round.is_knockout)[rows]
    grouped = record.where(lambda one: one.group)[rows] & ~knocks
    if not knocks.any() and record.rotates(rows):
        return []
    parts = _group_stages(record, rows[grouped])
    loose = rows[~grouped & ~knocks]
    if len(loose) + knocks.sum() > MOST_EXAMINED:
        whole = len(loose) == len(rows) and shapes.times_round(record, rows)
        return [_table(StageKind.LEAGUE, {"": rows})] if whole else []
    named, unnamed = record.meetings(rows[knocks]), record.meetings(loose)
    if named:
        parts += _around_named_rounds(record, unnamed, named)
        return _in_turn(record, parts)
    if not unnamed:
        return parts
    earlier = [record.meetings(own) for own in parts[-1].groups.values()] if parts else []
    found = _by_fixtures(record, unnamed, earlier)
    if not found and len({one.date for one in unnamed}) == 1:
        found = _by_fixtures(record, unnamed[::-1], earlier)
    if not found and shapes.is_swiss(unnamed):
        found = [_table(StageKind.SWISS, {"": loose})]
    if not found and (
        parts
        or all(one.label.round.role is Role.TABLE for one in unnamed)
        or shapes.is_season_under_way(unnamed)
    ):
        found = [_table(None if parts else StageKind.LEAGUE, {"": loose}, "Other matches" if parts else "")]
    return parts + found


def _table(kind: StageKind | None, groups: dict[str, Ints], name: str = "") -> Part:
    name = name or (_GROUP_STAGES[0] if len(groups) > 1 else _TITLES[kind] if kind else RECORD)
    return Part(Stage(name, kind), groups)


def lettered(groups: Sequence[Meetings]) -> Part:
    names = [f"Group {chr(ord('A') + at) if len(groups) <= 26 else at + 1}" for at in range(len(groups))]
    found = dict(zip(names if len(groups) != 1 else [""], map(rows_of, groups), strict=True))
    return _table(StageKind.LEAGUE, found)


def _knockout(record: Record, meetings: Meetings, name: str = "", *, double: bool = False) -> Part:
    double |= any(one.label.round.role is Role.LOWER for one in meetings)
    kind = StageKind.DOUBLE_KNOCKOUT if double else StageKind.KNOCKOUT
    stage = Stage(name or _TITLES[kind], kind)
    return Part(stage, bracket=Bracket.of(record, stage, meetings))


def _races(record: Record, rows: Ints) -> list[Part]:
    final = record.where(lambda one: one.round.is_final)[rows]
    if final.sum() == 1 and len(rows) > 1:
        heats, last = {"": rows[~final]}, {"": rows[final]}
        return [_table(StageKind.RACES, heats, "Heats"), _table(StageKind.RACES, last, "Final")]
    return [_table(StageKind.RACES, _stored_groups(record, rows))]


def _group_stages(record: Record, rows: Ints) -> list[Part]:
    """A group with members of an earlier one, all of whose matches it follows, is of a later stage."""
    labels, label_of = record.labelling
    found: list[tuple[str, str, Ints]] = []
    for stage in dict.fromkeys(one.stage for one in labels) if len(rows) else ():
        own = rows[np.array([one.stage == stage for one in labels])[label_of[rows]]]
        found += [(stage, name, group) for name, group in _named_groups(record, own).items()]
    stages: list[dict[str, Ints]] = []
    titles: list[str] = []
    reached = np.zeros(int(record.who.max(initial=0)) + 2, dtype=np.int64)
    last_row = np.full(len(reached), -1)
    for stage, name, own in sorted(found, key=lambda one: one[2][0]):
        first = record.games.side_start[own]
        cast = record.who[np.concatenate([first, first + record.games.side_count[own] - 1])]
        cast = cast[cast != NOBODY]
        at = int(reached[cast].max(initial=0))
        if at and last_row[cast].max() > own[len(own) // 2] and name not in stages[at - 1]:
            at -= 1
        while at < len(stages) and name in stages[at]:
            at += 1
        if at == len(stages):
            stages.append({})
            titles.append("" if round_name(stage).group else stage)
        stages[at][name] = own
        reached[cast], last_row[cast] = at + 1, own[-1]
    parts = []
    for title, groups in zip(titles, stages, strict=True):
        swiss = sum(map(len, groups.values())) <= MOST_EXAMINED and all(
            not shapes.times_round(record, own) and shapes.is_swiss(record.meetings(own))
            for own in groups.values()
        )
        ordered = {name: groups[name] for name in sorted(groups, key=_naturally)}
        parts.append(_table(StageKind.SWISS if swiss else StageKind.LEAGUE, ordered, title))
    return parts


def _around_named_rounds(record: Record, unnamed: Meetings, named: Meetings) -> list[Part]:
    """Matches whose rounds say little are the knockout's own early rounds, or a table before it."""
    early = [one for one in named if one.label.round.role is Role.QUALIFYING]
    later = [one for one in named if one.label.round.role is not Role.QUALIFYING]
    qualifying = []
    # Play-offs after a league may be called qualifiers too.
    if early and not (unnamed and early[0].date > unnamed[0].date) and (unnamed or later):
        qualifying, named = [_knockout(record, early, "Qualifying")], later
    if not named:
        return [*qualifying, *(_by_fixtures(record, unnamed, []) or [_table(None, {"": rows_of(unnamed)})])]
    if not unnamed:
        return [*qualifying, _knockout(record, named)]
    if not any(one.label.round.role is Role.TABLE for one in unnamed):
        whole = _knockout(record, sorted([*unnamed, *named], key=lambda one: one.rows[0]))
        assert whole.bracket
        contests = whole.bracket.contests
        beaten = sum(one.section is Section.CONSOLATION and not one.name.is_knockout for one in contests)
        # A lucky loser or a reinstated club is no reason to doubt the rest.
        if whole.bracket.is_double or (whole.bracket.strays + beaten) * 10 <= len(contests):
            return [*qualifying, whole]
    groups, rest = shapes.opening_groups(unnamed)
    if groups and len(cast_of(rest)) < len(cast_of(unnamed)) and len(rest) < len(cast_of(rest)) + (not rest):
        tables, named = [lettered(groups)], sorted([*rest, *named], key=lambda one: one.rows[0])
    elif shapes.is_swiss(unnamed):
        tables = [_table(StageKind.SWISS, {"": rows_of(unnamed)})]
    elif min(map(len, apart := shapes.circles(unnamed)), default=0) >= shapes.SMALLEST_GROUP:
        tables = [lettered(apart)]
    else:
        tables = [_table(None, {"": rows_of(unnamed)}, "Other matches")]
    return [*qualifying, *tables, _knockout(record, named)]


def _in_turn(record: Record, parts: list[Part]) -> list[Part]:
    """By their middle dates, which one slip does not move. Else qualifying, tables, and then the knockout."""

    def turn(part: Part) -> tuple[int, int]:
        rank = 0 if part.stage.name == "Qualifying" else 2 if part.bracket else 1
        return int(np.median(record.games.date[part.rows])) * bool(record.games.date.all()), rank

    return sorted(parts, key=turn)


def _by_fixtures(record: Record, meetings: Meetings, earlier: Sequence[Meetings]) -> list[Part]:
    """Stages of all-play-all groups and then a knockout, each of which takes the best of the one before."""
    if not meetings:
        return []
    groups, rest = shapes.opening_groups(meetings)
    cast = cast_of(one for group in groups for one in group)
    if groups and _may_follow(earlier, cast):
        later = _by_fixtures(record, rest, groups)
        if later or not rest:
            return [lettered(groups), *later]
    # Three who all play one another can also be read as two rounds and a consolation.
    if groups or any(one.label.round.role is Role.TABLE for one in meetings):
        return []
    knockout = _closing_knockout(record, meetings, earlier)
    return [knockout] if knockout else []


def _may_follow(groups: Sequence[Meetings], going_on: set[int]) -> bool:
    """Hosts or holders may join late, but no more than one for every two groups."""
    before = cast_of(one for group in groups for one in group)
    few_join = len(going_on - before) <= len(groups) // 2
    return not groups or (few_join and shapes.takes_the_best(groups, going_on))


def _closing_knockout(record: Record, meetings: Meetings, groups: Sequence[Meetings]) -> Part | None:
    cast = cast_of(meetings)
    if len(meetings) > 7 * len(cast) or (not groups and len(cast) < 4):
        return None
    is_numbered = all(one.label.round.number for one in meetings)
    if not groups and not is_numbered and len(meetings) < len(cast) - 1:
        return None  # Too few to lead to one final, and building a bracket to see that takes a while.
    part = _knockout(record, meetings)
    bracket = part.bracket
    assert bracket
    if not shapes.is_tidy(bracket):
        part = _knockout(record, meetings, double=True)
        return part if part.bracket and shapes.is_double(part.bracket) and _may_follow(groups, cast) else None
    if not groups:
        final = bracket.contests[bracket.ends[-1]]
        numbered = is_numbered and final.column > 0
        return part if (len(bracket.ends) == 1 and all(final.feeds)) or numbered else None
    trees = {end: {who for one in bracket.tree(end) for who in one.sides} for end in bracket.ends}
    leaders = {max(table, key=table.__getitem__) for table in map(shapes.merits, groups)}
    top = [end for end, own in trees.items() if leaders <= own] if len(trees) > 1 else list(trees)
    if len(top) == 1 and _may_follow(groups, trees[top[0]]) and _are_for_places(groups, trees, top[0]):
        for end in trees.keys() - set(top):
            for contest in bracket.tree(end):
                contest.section = Section.CONSOLATION
        bracket.ends = top
        return part
    return part if len(trees) > 1 and len(groups) > 1 and _may_follow(groups, cast) else None


def _are_for_places(groups: Sequence[Meetings], trees: dict[int, set[int]], top: int) -> bool:
    """Whether the other trees follow the top one down the tables, as matches for third and fifth do."""
    taken = set(trees[top])
    others = [own for end, own in trees.items() if end != top]
    while others:
        following = [own for own in others if shapes.takes_the_best(groups, taken | own)]
        if not following:
            return False
        taken |= following[0]
        others.remove(following[0])
    return True


def _distinctly_named(parts: list[Part]) -> list[Part]:
    seen: set[str] = set()
    for part in parts:
        name = part.stage.name
        others = chain(
            _GROUP_STAGES[1:] * (name == _GROUP_STAGES[0]), map(partial("{} {}".format, name), count(2))
        )
        if len(part.groups) == 1 and name == _TITLES[StageKind.LEAGUE] and seen and part is parts[-1]:
            name = name if part.stored else "Final group"
        name = next(one for one in chain([name], others) if fold(one) not in seen)
        seen.add(fold(name))
        part.stage = replace(part.stage, name=name)
    return parts
