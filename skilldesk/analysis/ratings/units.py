"""Ratings and margins in terms that a player knows. A sport given by name is a shipped one."""

import numpy as np

from skilldesk.analysis.ratings.leaderboard import Unit
from skilldesk.domain.games import Floats
from skilldesk.rating.core.engine import Fit
from skilldesk.sports import SPORTS
from skilldesk.sports.sport import Sport

_CHANCE = Unit("v average", "The chance of beating an average player, a draw counting half.", ".0%")


def margin_scale(sport: Sport | str) -> tuple[int, str]:
    """What to multiply a margin by, and what it then counts: `goals`, `holes in 18`."""
    known = sport if isinstance(sport, Sport) else SPORTS[sport]
    unit, out_of = known.margin_unit or "points", known.margin_out_of
    return (out_of, f"{unit} in {out_of}") if out_of else (1, unit)


def margin_in_words(margin: float, sport: Sport | str) -> str:
    """The size of a margin: `2.5 goals`, `3 holes in 18`."""
    scale, unit = margin_scale(sport)
    size = f"{abs(margin) * scale:.1f}".removesuffix(".0")
    noun, space, rest = unit.partition(" ")
    return f"{size} {noun.removesuffix('s') if size == '1' else noun}{space}{rest}"


def lead_in_words(margin: float, sport: Sport | str) -> str:
    """What is expected of a side: `to lose by 2.5 goals`, `to win 58% of the games`, `an even match`."""
    scale, unit = margin_scale(sport)
    if scale == 100:  # The lead is a share of all that were played.
        return f"to win {np.clip((1 + margin) / 2, 0.01, 0.99):.0%} of the {unit.removesuffix(' in 100')}"
    size = margin_in_words(margin, sport)
    return "an even match" if size.startswith("0 ") else f"to {'win' if margin > 0 else 'lose'} by {size}"


def whole(scale: Floats) -> list[int]:
    """Ratings on the common scale, as they are shown."""
    return list(np.rint(scale).astype(np.int64).tolist())


def edges(fit: Fit, rating: Floats, sport: Sport) -> tuple[Unit, Floats]:
    """Each player's edge over an average one."""
    if not fit.in_margins:
        return _CHANCE, fit.chance_at(rating)
    scale, unit = margin_scale(sport)
    meaning = f"How many {unit} better than an average player."
    return Unit(unit.capitalize(), meaning, "+z.1f", is_rating=scale == 1), rating * scale
