"""Plays the groups and then the bracket, and gives everyone a final place in every season."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from skilldesk.domain.games import Bools, Floats, Ints
from skilldesk.domain.progress import Tick, no_tick, stage
from skilldesk.tournaments.simulation.matches import Pitch, Strengths
from skilldesk.tournaments.simulation.model import Leg, Lot, OpenGroup, OpenTie, Qualifier, Remainder, Source
from skilldesk.tournaments.simulation.scorelines import Scorelines
from skilldesk.tournaments.simulation.tables import FinalTables, final_tables, ranks
from skilldesk.tournaments.structure import Feed, Section

NOBODY = -1


@dataclass(frozen=True, eq=False)
class Seasons:
    """Each array has a row per season."""

    rank: Ints
    """A column per entrant. Those who go out together, or whom no rule parts, share one."""
    tables: Sequence[FinalTables]
    sides: Sequence[Ints]
    """Per tie, a column for each side's entrant."""
    second_won: Sequence[Bools]
    """Per tie."""


def simulate(
    rest: Remainder, strengths: Strengths, scorelines: Scorelines, seed: int = 0, tick: Tick = no_tick
) -> Seasons:
    # A stream of its own, as the errors of the strengths may have come from the same seed.
    pitch = Pitch(strengths, scorelines, rest.gone, np.random.default_rng([seed, 1]))
    parts = len(rest.groups) + bool(rest.ties)
    tables = [
        final_tables(group, pitch, stage(tick, at / parts, (at + 1) / parts))
        for at, group in enumerate(rest.groups)
    ]
    # Lower is better. Those who are out already come after all who play on.
    standing = np.tile(len(rest.entrants) + rest.settled.astype(np.float64), (pitch.seasons, 1))
    for group, table in zip(rest.groups, tables, strict=True):
        standing[:, group.entrants] = table.rank
    bracket = _Bracket(rest, pitch, tables)
    for at, tie in enumerate(rest.ties):
        tick((parts - 1 + at / len(rest.ties)) / parts)
        bracket.play(tie)
    bracket.place(standing)
    return Seasons(ranks([standing]), tables, bracket.sides, bracket.second_won)


def sharing(rank: Ints) -> Ints:
    """How many have each rank in its season."""
    slot = rank - 1 + rank.shape[1] * np.arange(len(rank))[:, None]
    return np.asarray(np.bincount(slot.ravel())[slot])


def place_chances(rank: Ints) -> Floats:
    """A row per column of `rank`, of its share of each place. Two equal thirds share fourth too."""
    (seasons, size), widths = rank.shape, sharing(rank)
    start, chances = rank - 1 + size * np.arange(size), np.zeros((size, size))
    for width in np.flatnonzero(np.bincount(widths.ravel())).tolist():
        begun = np.bincount(start[widths == width], minlength=size * size).reshape(size, size).cumsum(axis=1)
        chances += (begun - np.pad(begun, ((0, 0), (width, 0)))[:, :size]) / width
    return np.asarray(chances / seasons)


class _Bracket:
    def __init__(self, rest: Remainder, pitch: Pitch, tables: Sequence[FinalTables]) -> None:
        self._rest, self._pitch, self._seasons = rest, pitch, np.arange(pitch.seasons)
        self._gone = np.append(rest.gone[rest.usual[:, 0]], True)
        """By entrant. The last is `NOBODY`, the other side of a bye."""
        self._through: list[Ints] = list(map(self._in_order, rest.groups, tables)) if rest.ties else []
        self._lots: dict[tuple[int, ...], Ints] = {}
        self.sides: list[Ints] = []
        self.second_won: list[Bools] = []

    def _in_order(self, group: OpenGroup, table: FinalTables) -> Ints:
        """A group's entrants as they go on. One who has withdrawn gives their place to the next."""
        lots = self._pitch.random.random(table.rank.shape) if group.seeding is None else group.seeding
        keys = np.broadcast_arrays(lots, table.rank, self._gone[group.entrants])
        order: Ints = np.lexsort(keys)
        return group.entrants[order]

    def _from(self, source: Source) -> Ints:
        match source:
            case Feed(tie, as_winner):
                first, second = self.sides[tie].T
                return np.asarray(np.where(self.second_won[tie] == as_winner, second, first))
            case Qualifier(group, place) if place <= self._through[group].shape[1]:
                return np.asarray(self._through[group][:, place - 1])
            case Lot(ties, turn):
                if ties not in self._lots:
                    winners = np.column_stack([self._from(Feed(tie, True)) for tie in ties])
                    self._lots[ties] = self._pitch.random.permuted(winners, axis=1)
                return self._lots[ties][:, turn]
        return np.full(len(self._seasons), source if isinstance(source, int) else NOBODY)

    def play(self, tie: OpenTie) -> None:
        first, second = map(self._from, tie.sides)
        if tie.winner is not None:
            second_won = np.full(len(first), bool(tie.winner))
        else:
            second_won = self._second_wins(tie, first, second) | self._gone[first]
            second_won &= ~self._gone[second] | (first == NOBODY)
        if tie.only_if:
            second_won |= self.second_won[tie.only_if[0]] != tie.only_if[1]
        self.sides.append(np.column_stack([first, second]).astype(np.int16))
        self.second_won.append(second_won)

    def _second_wins(self, tie: OpenTie, first: Ints, second: Ints) -> Bools:
        """A tie that ends level is a toss, as a shoot-out nearly is."""
        lines, usual = self._pitch.scorelines, self._rest.usual
        worth = lines.outcome.astype(np.float64)
        if tie.by_aggregate:
            worth *= np.nan_to_num(np.abs(lines.score[:, 0] - lines.score[:, 1]), nan=1)
        lead = np.full(len(first), float(tie.lead))
        for leg in tie.legs or [Leg(0, np.nan)]:
            one, other = usual[first, leg.rubber], usual[second, leg.rubber]
            if leg.lineups:
                one[:], other[:] = leg.lineups
            rows = self._pitch.one_in_each_season(one, other, leg.home, leg.day)
            lead += worth[rows] - tie.away_bonus * leg.home * np.nan_to_num(
                lines.score[rows, int(leg.home > 0)]
            )
        return np.where(lead == 0, self._pitch.random.random(len(lead)) < 0.5, lead < 0)

    def place(self, standing: Floats) -> None:
        """The later that someone goes out, the higher they stand. Consolation ties part equals."""
        ties, played = self._rest.ties, list(zip(self._rest.ties, self.sides, self.second_won, strict=True))
        last_losers = max((one.column for one in ties if one.section is Section.LOSERS), default=-1)
        aside = sorted({one.column for one in ties if one.section is Section.CONSOLATION})
        for tie, sides, second_won in sorted(played, key=lambda one: one[0].section is Section.CONSOLATION):
            for side in (0, 1):
                there = np.flatnonzero(sides[:, side] != NOBODY)
                won, cells = second_won[there] == side, (there, sides[there, side])
                if tie.section is Section.CONSOLATION:
                    standing[cells] -= (1 + won) / 3 ** (1 + aside.index(tie.column))
                else:
                    turn = tie.column + (last_losers + 1) * (tie.section is Section.MAIN)
                    standing[cells] = -2.0 * (turn + 1) - won
