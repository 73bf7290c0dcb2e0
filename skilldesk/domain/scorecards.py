"""What some rule books ask of a match beyond `Games`. Each part is read only if a table needs it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np

from skilldesk.domain.games import Bools, Floats, Games, Ints
from skilldesk.domain.progress import Tick, no_tick


@dataclass(frozen=True, eq=False)
class Scorecards:
    """These say nothing more than `games`. An archive's subclass reads what it has stored."""

    games: Games
    games_won: Floats | None = None
    """Per side, what is counted inside its score, for matches that have no text to read it from."""
    overtime: Bools | None = None
    """Per side, likewise."""
    tick: Tick = field(default=no_tick, kw_only=True)

    def texts(self) -> tuple[Sequence[tuple[str, int]], Ints]:
        """Each distinct result with the side, 1 or 2, that it was typed for; and per match, which it has."""
        return [("", 1)], np.zeros(len(self.games), dtype=np.int64)

    def ties(self) -> Ints:
        """Per match, the number of its tie, or 0."""
        return np.zeros(len(self.games), dtype=np.int64)

    def finishes(self) -> tuple[Bools, Floats]:
        """Per side, whether it has a mark such as DNF, and its handicap or 0."""
        sides = len(self.games.place)
        return np.zeros(sides, dtype=np.bool_), np.zeros(sides)


CardReader = Callable[[Games], Scorecards]
