"""Named effects: what decides a match beside the players' own skills, such as playing at home.

An engine fits one value for each of `EFFECTS` and reports it by name in `Fit.effects`. To add an effect to
every engine that fits them, declare it here and list it there.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from skilldesk.domain.games import Bools, Floats, Games

Columns = Mapping[str, Floats]
"""By the name of an effect: per match, how much more of it the first side has than the second."""


@dataclass(frozen=True)
class Effect:
    """Adds to a side's strength: its fitted value times the amount of it that the side has."""

    name: str
    amount: Callable[[Games], Floats | Bools]
    """Gives a number per side."""
    option: str | None = None
    """The engine option that turns it off, if there is one."""


def _extra_players(games: Games) -> Floats | Bools:
    return np.zeros_like(games.home) if games.has_even_sides else (games.side_size - 1).astype(np.float64)


HOME_ADVANTAGE = Effect("home_advantage", lambda games: games.home, option="home")
EXTRA_PLAYER = Effect("extra_player", _extra_players)

EFFECTS = (HOME_ADVANTAGE, EXTRA_PLAYER)

DRAW_ODDS = "draw_odds"
"""The name of Bradley-Terry's odds of a draw between equals, which favour neither side."""


def effect_columns(games: Games, options: Mapping[str, Any]) -> dict[str, Floats]:
    """A column for each of `EFFECTS`, for two-sided games. It is all 0 if `options` turns the effect off."""
    columns = dict.fromkeys((effect.name for effect in EFFECTS), np.zeros(len(games)))
    for effect in EFFECTS:
        is_on = effect.option is None or options.get(effect.option, True)
        if is_on and (amount := effect.amount(games)).any():
            columns[effect.name] = np.subtract(amount[::2], amount[1::2], dtype=np.float64)
    return columns


def effects_lead(values: Mapping[str, float], columns: Columns) -> Floats | float:
    """What the effects add to the first side's lead in each match. One that has no value adds nothing."""
    return sum((values.get(name, 0.0) * column for name, column in columns.items()), 0.0)


def effect_settings(values: Mapping[str, float]) -> dict[str, float | None]:
    """Each of `EFFECTS` as `Fit.settings` reports it: its value, or None if it was not fitted."""
    return {effect.name: values.get(effect.name) for effect in EFFECTS}


@dataclass(frozen=True)
class Layout:
    """The order of an engine's vector of unknowns: the skills, then one value for each named effect."""

    n_skills: int
    names: tuple[str, ...]

    @property
    def size(self) -> int:
        return self.n_skills + len(self.names)

    @property
    def skills(self) -> slice:
        return slice(self.n_skills)

    @property
    def effects(self) -> slice:
        return slice(self.n_skills, None)

    def index(self, name: str) -> int:
        return self.n_skills + self.names.index(name)

    def named(self, unknowns: Floats) -> dict[str, float]:
        """The effects' values by name."""
        return dict(zip(self.names, unknowns[self.effects].tolist(), strict=True))
