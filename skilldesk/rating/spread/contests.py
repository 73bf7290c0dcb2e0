"""What a match says about the strength of each side, when those strengths are themselves in doubt.

The models are those of the Bradley-Terry engine: Davidson's for two sides, and Plackett-Luce for more.
All arrays are per side. `strength` is its expected log-skill given every match, and `doubt` the variance
that the other matches leave.
"""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from skilldesk.domain.games import Floats, Games
from skilldesk.rating.bradley_terry.plackett_luce import Orders
from skilldesk.rating.core.design import outcome_sign

Curve = Callable[[Floats], Floats]
"""Per appearance, the log-likelihood, up to a constant, if the side's strength were as given."""

_MOST_DOUBT = np.array([0.2, 1.0, 3.0, 9.0])
_RULES = [
    (nodes[:, None] / 2, weights / weights.sum() * nodes ** [[0], [1], [2]])
    for nodes, weights in map(np.polynomial.hermite_e.hermegauss, (3, 5, 9, 19, 61))
]
"""Gauss-Hermite rules, each fine enough for the doubt up to its `_MOST_DOUBT`: half of each node, and the
weights that give the first three moments."""
_NODES, _NODE_WEIGHTS = np.polynomial.hermite_e.hermegauss(13)
_BLOCK = 8192


def flattening(variance: float) -> float:
    """The k for which a variance v in a lead divides its log-odds by sqrt(1 + kv). It is 1/2 in an even
    match, and falls as the `variance` of the sides' strengths grows, at a rate set by simulation."""
    return float(max(0.5 * (1 + variance / 3) ** -0.4, 0.35))


class Duels:
    """Matches between two sides."""

    def __init__(self, games: Games) -> None:
        self._games = games
        self._outcome = outcome_sign(games)
        self._drawn, self._winner = self._outcome == 0, np.where(self._outcome < 0, -1.0, 1.0)
        self._draws = np.count_nonzero(self._drawn)
        self._decisive = 1 - self._draws / len(games)
        self._draw_odds = 2 * self._draws / (len(games) - self._draws + 1)

    def derivatives(
        self, strength: Floats, doubt: Floats, slope: Floats, _flatten: float
    ) -> tuple[Floats, Floats]:
        """The slope and curvature of the log-likelihood, with the doubt averaged out by quadrature."""
        doubt, before = doubt[::2] + doubt[1::2], slope[::2]
        lead, deviation = strength[::2] - strength[1::2] - doubt * before, np.sqrt(doubt)
        moments, rule, draws = np.empty((3, len(lead))), _MOST_DOUBT.searchsorted(doubt), 0.0
        # Seen from the winner's side, every result has the odds `up`, or 1 for a draw.
        lead, reach = self._winner * lead / 2, self._winner * deviation
        for index in np.bincount(rule).nonzero()[0].tolist():
            nodes, weights = _RULES[index]
            chosen = (rule == index).nonzero()[0]
            for first in range(0, len(chosen), _BLOCK):
                rows = chosen[first : first + _BLOCK]
                half = reach[rows] * nodes
                half += lead[rows]
                up = np.exp(half.clip(-300, 300, out=half), out=half)
                each = 1 / (up + 1 / up + self._draw_odds)
                if self._draws:
                    draws += self._draw_odds * (weights[0] @ each).sum()
                    up[:, self._drawn[rows]] = 1
                moments[:, rows] = weights @ (each * up)
        self._draw_odds *= self._draws / (draws + self._draw_odds / 10 + 1e-300)
        shift = moments[1] / moments[0]
        kept = (moments[2] / moments[0] - shift**2).clip(0.05, 1 - 1e-12)
        # The slope at the present strengths, which already lean towards this result.
        slope = (before + (shift / deviation - before) / kept).repeat(2)
        slope[1::2] *= -1
        return slope, ((1 - kept) / doubt).repeat(2)

    def curve(self, strength: Floats, doubt: Floats, slope: Floats, flatten: float, own: Floats) -> Curve:
        """Each appearance's log-likelihood. `own` is the player's part of the side's doubt."""
        side = self._games.member_side
        rival = (strength - doubt * slope)[side ^ 1]
        flat = 1 / np.sqrt(1 + flatten * self._decisive * (doubt[side] + doubt[side ^ 1] - own))
        outcome = self._outcome[side >> 1] * (1 - 2 * (side & 1))

        def log_likelihood(given: Floats) -> Floats:
            half = (flat * (given - rival) / 2).clip(-300, 300)
            return np.asarray(outcome * half - np.log(2 * np.cosh(half) + self._draw_odds))

        return log_likelihood


class Races:
    """Finishing orders of more than two sides."""

    def __init__(self, games: Games) -> None:
        self._games = games
        sides = np.arange(len(games.place))
        # Each side gets a player of its own, so that the likelihood's derivatives come out per side.
        self._orders = Orders(
            replace(games, player_ids=sides, member=sides, member_start=np.r_[0, sides + 1])
        )
        last = np.maximum.reduceat(games.place, games.side_start[:-1])
        self._won = (games.place < last[games.side_match]).astype(np.float64)
        self._lift = np.zeros(len(sides))
        """Per side, the log of its expected exp(strength), less its expected strength."""

    def derivatives(
        self, strength: Floats, doubt: Floats, slope: Floats, flatten: float
    ) -> tuple[Floats, Floats]:
        """The slope and curvature of each side's log-likelihood, by quadrature around its posterior."""
        flat, odds, stages = (part[:, None] for part in self._stages(strength, doubt, slope, flatten))
        width = np.sqrt(doubt / (1 + doubt / 2))[:, None]
        given = strength[:, None] + width * _NODES
        odds = odds + flat * given
        beaten = np.logaddexp(0, odds)
        weight = self._won[:, None] * odds - stages * beaten + _NODES**2 / 2
        weight -= (given - (strength - doubt * slope)[:, None]) ** 2 / doubt[:, None] / 2
        weight = _NODE_WEIGHTS * np.exp(weight - weight.max(axis=1, keepdims=True))
        weight /= weight.sum(axis=1, keepdims=True)
        offset = given - (weight * given).sum(axis=1, keepdims=True)
        self._lift = np.log((weight * np.exp(offset)).sum(axis=1))
        chance = np.exp(odds - beaten)
        slopes = flat * (self._won[:, None] - stages * chance)
        heard = (weight * slopes).sum(axis=1)
        bend = (weight * (flat**2 * stages * chance * (1 - chance) - slopes**2)).sum(axis=1) + heard**2
        # One race among strangers says nothing of their spread, so there the squared slopes must add up to
        # the curvatures. Merging the stages makes them fall short, by this much.
        short = np.minimum(0.245, 0.64 / np.sqrt(self._games.side_count))[self._games.side_match]
        return heard, np.maximum(bend * (1 - short * doubt / (1 + doubt)), 1e-9)

    def curve(self, strength: Floats, doubt: Floats, slope: Floats, flatten: float, own: Floats) -> Curve:
        side = self._games.member_side
        flat, odds, stages = (part[side] for part in self._stages(strength, doubt, slope, flatten))
        won, centre = self._won[side], strength[side]
        partners = 1 / np.sqrt(1 + 2 * flatten * np.maximum(doubt[side] - own, 0))

        def log_likelihood(given: Floats) -> Floats:
            now = odds + flat * (centre + partners * (given - centre))
            return np.asarray(won * now - stages * np.logaddexp(0, now))

        return log_likelihood

    def _stages(
        self, strength: Floats, doubt: Floats, slope: Floats, flatten: float
    ) -> tuple[Floats, Floats, Floats]:
        """The stages that a side takes part in, merged into several alike: a side of strength s wins each
        with log-odds `odds + flat * s`. In a small field rivals count as in a duel. In a large one the doubts
        about them average out, and each counts at its expected exp(strength)."""
        games = self._games
        small = 1 / (games.side_count - 1)
        typical = np.add.reduceat(doubt, games.side_start[:-1]) / games.side_count
        flat, small = (1 / np.sqrt(1 + flatten * typical * small))[games.side_match], small[games.side_match]
        rival = flat * (strength - small * doubt * slope + (1 - small) * self._lift)
        _, gradient, curvature = self._orders.at(rival)
        expected = np.maximum(self._won - gradient, 1e-12)
        chance = np.clip(1 - curvature.diagonal() / expected, 1e-9, 1 - 1e-9)
        return flat, np.log(chance / (1 - chance)) - rival, expected / chance
