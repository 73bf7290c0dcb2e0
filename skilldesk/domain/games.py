"""Matches as read-only arrays, the form in which every engine and large table sees them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from skilldesk.domain.dates import date_key

Ints = NDArray[np.integer[Any]]
Floats = NDArray[np.float64]
Bools = NDArray[np.bool_]

_PER_MATCH = (
    "match_id",
    "event",
    "round",
    "position",
    "date",
    "time",
    "status",
    "rated",
    "counted",
    "arranged",
    "margin",
)
_PER_SIDE = ("place", "score", "home", "advanced")


@dataclass(frozen=True, eq=False)
class Givens:
    """What an engine is told beside the results. Skills and effects are in that engine's own unit."""

    weight: Floats | None = None
    """Per match, how much it counts. None if all count 1."""
    head_start: Floats | None = None
    """Per player, their lead over a newcomer before any match. None if nobody has one."""
    effects: Mapping[str, float] = field(default_factory=dict)
    """Effects that these matches cannot show, by name, which are held at these values."""
    points_per_unit: float | None = None
    """The rate at which those were turned from points of the common scale."""
    one_of_many: bool = False
    """Whether this is one fit of a walk-forward test. It may then start from the fit before, however small,
    and approximate any algebra whose cost grows faster than the matches."""
    keep_apart: bool = False
    """Whether a penalty chosen from the data must leave players apart, however like luck the results are."""

    def of_matches(self, matches: Ints | Bools) -> Self:
        return self if self.weight is None else replace(self, weight=self.weight[matches])

    def of_players(self, players: Ints | Bools) -> Self:
        return self if self.head_start is None else replace(self, head_start=self.head_start[players])


@dataclass(frozen=True, eq=False)
class Games:
    """Matches in playing order. Match i owns the sides from `side_start[i]` up to `side_start[i + 1]`,
    and side s likewise owns a run of `member`."""

    player_ids: Ints
    """The archive's id, ascending, for each player index that `member` may hold."""
    match_id: Ints
    event: Ints
    round: Ints
    """0 for none."""
    position: Ints
    date: Ints
    """As `date_key` gives it."""
    time: Ints
    """Of day, as 1945 for a quarter to eight. 0 when unknown."""
    status: Ints
    """Indices into `STATUSES`."""
    rated: Bools
    counted: Bools
    arranged: Bools
    """Whether it has a stage, a group, a tie or a number in a draw."""
    margin: Floats
    """From the first side's view. NaN when unknown."""
    side_start: Ints
    place: Ints
    """Lower is better and equal places are a draw. 0 when undecided."""
    score: Floats
    home: Bools
    advanced: Bools
    """Whether the side went through on a shoot-out."""
    member_start: Ints
    member: Ints
    givens: Givens = field(default_factory=Givens)

    def __post_init__(self) -> None:
        for column in fields(self):
            if isinstance(values := getattr(self, column.name), np.ndarray):
                values.flags.writeable = False

    def __len__(self) -> int:
        return len(self.match_id)

    @property
    def n_players(self) -> int:
        return len(self.player_ids)

    @property
    def weight(self) -> Floats:
        """Per match."""
        return np.ones(len(self)) if self.givens.weight is None else self.givens.weight

    @property
    def head_start(self) -> Floats:
        """Per player."""
        return np.zeros(self.n_players) if self.givens.head_start is None else self.givens.head_start

    @cached_property
    def side_count(self) -> Ints:
        """Per match."""
        return np.diff(self.side_start)

    @cached_property
    def side_size(self) -> Ints:
        """Per side."""
        return np.diff(self.member_start)

    @cached_property
    def side_match(self) -> Ints:
        """Per side, the index of its match."""
        return np.repeat(np.arange(len(self)), self.side_count)

    @cached_property
    def member_side(self) -> Ints:
        """Per appearance, the index of its side."""
        return np.repeat(np.arange(len(self.place)), self.side_size)

    @cached_property
    def member_match(self) -> Ints:
        """Per appearance, the index of its match."""
        return self.side_match[self.member_side]

    @cached_property
    def has_even_sides(self) -> bool:
        """Whether the sides of each match are of one size."""
        changes = np.flatnonzero(self.side_size[1:] != self.side_size[:-1]) + 1
        return bool(np.isin(changes, self.side_start).all())

    @cached_property
    def date_length(self) -> int:
        """How many characters the fullest date has in ISO form: 10, 7, 4, or 0 if there is none."""
        finest = ((10, self.date % 100), (7, self.date % 10_000), (4, self.date))
        return next((length for length, part in finest if part.any()), 0)

    @cached_property
    def day(self) -> Floats:
        """Per match, days since 1970, taking the middle of a partial date. NaN when undated."""
        year, month, day = self.date // 10_000, self.date // 100 % 100, self.date % 100
        months = ((year - 1970) * 12 + np.where(month > 0, month - 1, 6)).astype("datetime64[M]")
        days = months.astype("datetime64[D]").astype(np.float64) + np.where(
            day > 0, day - 1, 14 * (month > 0)
        )
        return np.where(self.date > 0, days, np.nan)

    def take(self, matches: Ints | Bools) -> Self:
        """The matches that a mask keeps or that indices list. Player indices keep their meaning."""
        if matches.dtype == np.bool_ and matches.all():
            return self
        sides, side_start = runs(self.side_start, matches)
        members, member_start = runs(self.member_start, sides)
        return replace(
            self,
            side_start=side_start,
            member_start=member_start,
            member=self.member[members],
            givens=self.givens.of_matches(matches),
            **{name: getattr(self, name)[matches] for name in _PER_MATCH},
            **{name: getattr(self, name)[sides] for name in _PER_SIDE},
        )

    def compact(self) -> Self:
        """The same matches, with only the players who appear in them."""
        present = np.zeros(self.n_players, dtype=np.bool_)
        present[self.member] = True
        if present.all():
            return self
        index = np.cumsum(present, dtype=self.member.dtype) - 1
        givens = self.givens.of_players(present)
        return replace(self, player_ids=self.player_ids[present], member=index[self.member], givens=givens)

    @classmethod
    def join(cls, parts: Sequence[Self]) -> Self:
        """One part after another. Player indices are those of the part with the most players."""
        return cls(
            player_ids=max((part.player_ids for part in parts), key=len),
            givens=Givens(),
            side_start=starts(np.concatenate([part.side_count for part in parts])),
            member_start=starts(np.concatenate([part.side_size for part in parts])),
            **{
                name: np.concatenate([getattr(part, name) for part in parts])
                for name in (*_PER_MATCH, *_PER_SIDE, "member")
            },
        )

    @classmethod
    def of(cls, n_players: int, side_count: ArrayLike, side_size: ArrayLike, **given: ArrayLike) -> Self:
        """Games that no archive holds. Columns but `member` default to rated, played and unknown."""
        side_start, member_start = starts(np.asarray(side_count)), starts(np.asarray(side_size))
        matches, sides = len(side_start) - 1, len(member_start) - 1
        columns: dict[str, Any] = {
            "match_id": np.arange(1, matches + 1),
            "position": np.arange(1, matches + 1),
            **{
                name: np.zeros(matches, dtype=np.int32)
                for name in ("event", "round", "date", "time", "status")
            },
            **{name: np.ones(matches, dtype=np.bool_) for name in ("rated", "counted")},
            "arranged": np.zeros(matches, dtype=np.bool_),
            "margin": np.full(matches, np.nan),
            "place": np.zeros(sides, dtype=np.int32),
            "score": np.full(sides, np.nan),
            "home": np.zeros(sides, dtype=np.bool_),
            "advanced": np.zeros(sides, dtype=np.bool_),
            "member": np.zeros(0, dtype=np.int32),
        }
        columns |= {name: np.array(values, dtype=columns[name].dtype) for name, values in given.items()}
        return cls(np.arange(n_players), side_start=side_start, member_start=member_start, **columns)

    @classmethod
    def head_to_head(
        cls,
        n_players: int,
        first: ArrayLike,
        second: ArrayLike,
        outcome: ArrayLike | None = None,
        first_at_home: ArrayLike = False,
        **given: ArrayLike,
    ) -> Self:
        """Two-sided games from a row of players per side. The sign of `outcome` says who won."""
        one, other = np.column_stack([np.asarray(first)]), np.column_stack([np.asarray(second)])
        matches = len(one)
        home = np.zeros((matches, 2), dtype=np.bool_)
        home[:, 0] = first_at_home
        if outcome is not None:
            lead = np.broadcast_to(outcome, matches)
            given["place"] = np.column_stack([1 + (lead < 0), 1 + (lead > 0)]).ravel()
        return cls.of(
            n_players,
            np.full(matches, 2),
            np.tile([one.shape[1], other.shape[1]], matches),
            member=np.hstack([one, other]).ravel(),
            home=home.ravel(),
            **given,
        )


def dated_between(dates: Ints, since: str | None, until: str | None) -> Bools:
    """Both ends are included, and either may be open. A missing date is in no period."""
    return (dates >= max(date_key(since), 1)) & (dates <= date_key(until, end=True))


def starts(lengths: NDArray[Any]) -> Ints:
    """Where each run of these lengths starts, and where the last one ends."""
    offsets = np.zeros(len(lengths) + 1, dtype=np.int64)
    np.cumsum(lengths, out=offsets[1:])
    return offsets


def runs(start: Ints, chosen: NDArray[Any]) -> tuple[Ints | Bools, Ints]:
    """The items of the chosen runs, and the runs' new starts."""
    if chosen.dtype == np.bool_:
        if 8 * np.count_nonzero(chosen) > len(chosen):
            lengths = np.diff(start)
            return np.repeat(chosen, lengths), starts(lengths[chosen])
        chosen = np.flatnonzero(chosen)
    first = start[chosen]
    lengths = start[chosen + 1] - first
    new_start = starts(lengths)
    return np.repeat(first - new_start[:-1], lengths) + np.arange(new_start[-1]), new_start
