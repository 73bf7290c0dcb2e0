"""An event as it was played. All of it is derived from the results, and none of it is stored."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property
from typing import Literal, NamedTuple

from skilldesk.domain.games import Games
from skilldesk.domain.records import Event
from skilldesk.domain.results import Slot
from skilldesk.domain.stages import Stage, StageKind
from skilldesk.presentation.wording import linked_partners
from skilldesk.tournaments.standings import Standings

KNOCKOUTS = (StageKind.KNOCKOUT, StageKind.DOUBLE_KNOCKOUT)


@dataclass(frozen=True, slots=True)
class Competitor:
    """A player, a fixed pair or a team."""

    names: tuple[str, ...] = field(compare=False)
    """Those of the time: one for each player, or the team's."""
    player_ids: tuple[int, ...]
    """Ascending. A team has none."""
    team: str = ""
    seed: int | None = field(default=None, compare=False)

    @property
    def name(self) -> str:
        """`Ann / Bob`, with each name referring to its player."""
        return self.team or linked_partners(self.names, self.player_ids)


class Section(StrEnum):
    MAIN = "main"
    """In a double knockout, the winners' bracket and the grand final."""
    LOSERS = "losers"
    CONSOLATION = "consolation"
    """A third-place match, a plate, or any other tie that cannot lead to the title."""


class Feed(NamedTuple):
    """The earlier tie that a side comes from, as an index into its stage's `ties`."""

    tie: int
    as_winner: bool


@dataclass(frozen=True, slots=True)
class Tie:
    """Matches that decide one thing together. Each pair of values is for its first and second side."""

    sides: tuple[Competitor | None, Competitor | None]
    """None for a side that waits, or for the empty half of a bye."""
    slots: tuple[Slot | None, Slot | None]
    feeds: tuple[Feed | None, Feed | None]
    match_ids: tuple[int, ...]
    winner: int | None
    """0 or 1. None until it is decided."""
    form: Literal["match", "bye", "legs", "replay", "series", "rubbers"]
    scores: tuple[str, str]
    """Goals, sets, an aggregate or matches won, as a bracket shows them."""
    note: str
    """How it was decided, where the scores do not say: `agg.`, `shoot-out`, `w/o`."""
    section: Section
    round: str
    column: int
    """The round's turn within its section, from 0."""
    draw_number: int | None
    to_play: bool
    """Whether it waits for a result."""

    @property
    def won_by(self) -> Competitor | None:
        return None if self.winner is None else self.sides[self.winner]

    @property
    def lost_by(self) -> Competitor | None:
        return None if self.winner is None else self.sides[1 - self.winner]


@dataclass(frozen=True, eq=False)
class Group:
    name: str
    """Empty for the only table of a stage."""
    games: Games
    """Its matches, fixtures included."""
    finished: bool
    tabulate: Callable[[], Standings] = field(repr=False)

    @cached_property
    def standings(self) -> Standings:
        """Counted when first asked for, as a roll of honour needs few of them."""
        return self.tabulate()


@dataclass(frozen=True, eq=False)
class PlayedStage:
    stage: Stage
    """As stored, or as worked out. It has no kind if its matches fit no shape."""
    games: Games
    groups: Sequence[Group]
    """Empty for a knockout."""
    ties: Sequence[Tie]
    """Of a knockout. Each comes after those that feed it."""
    finished: bool

    @property
    def name(self) -> str:
        return self.stage.name

    @property
    def kind(self) -> StageKind | None:
        return self.stage.kind


class Place(NamedTuple):
    place: int
    """Shared by those whom nothing parts, such as beaten semi-finalists who play no more."""
    competitor: Competitor
    reached: str
    """`Champion`, `Semi-finals`, `3rd in Group A`."""


@dataclass(frozen=True, eq=False)
class Tournament:
    event: Event
    stages: Sequence[PlayedStage]
    source: Literal["stored", "names", "fixtures", "none"]
    """Where the stages come from. With `none`, the one table is a record of matches and no result."""
    champion: Competitor | None
    runner_up: Competitor | None
    no_champion: str
    """Why there is none, as a sentence."""
    by_hand: bool
    """Whether any place was set by hand."""
    order: Callable[[], Sequence[Place]] = field(repr=False)

    @cached_property
    def places(self) -> Sequence[Place]:
        """Everyone, in final order or, while it is being played, as things stand."""
        return self.order()

    @property
    def from_fixtures(self) -> bool:
        """Whether its champion rests on nothing but who played whom, which missing matches would upset."""
        return bool(self.champion) and self.source == "fixtures" and not self.by_hand

    @property
    def finished(self) -> bool:
        return all(stage.finished for stage in self.stages)

    @property
    def ties(self) -> Iterator[Tie]:
        return (tie for stage in self.stages for tie in stage.ties)
