"""What the ratings expected of some matches, beside what happened, in numbers and in words."""

from dataclasses import dataclass, field

import numpy as np

from skilldesk.analysis.ratings.fitting import Ratings
from skilldesk.analysis.ratings.units import lead_in_words, margin_in_words
from skilldesk.domain.dates import date_from_key
from skilldesk.domain.games import Floats, Ints
from skilldesk.domain.words import listed
from skilldesk.presentation.wording import finished, ordinal, partners, verb
from skilldesk.rating.core.design import outcome_sign, side_matrix
from skilldesk.sports.notation import dashed


@dataclass(frozen=True, slots=True)
class Happening:
    """One match from the view of one side."""

    match_id: int
    date: str | None
    event: str
    result: str
    """`Ann beat Bob 3–1`."""
    expectation: str
    """`to win by 3.1 goals`, `a 62% chance`."""
    expected: float
    actual: float
    """`expected` and `actual` are margins if those are known, and places in a finishing order. Otherwise a
    win is 1, a draw a half and a loss 0."""
    won: bool
    unscored: str = field(default="", repr=False)
    """`Ann beat Bob`, where `result` lacks the real score, which only the archive has."""


class Expectations:
    """Forecasts and outcomes of `matches`, by default all. Match and side indices count only those."""

    def __init__(self, ratings: Ratings, matches: Ints | None = None) -> None:
        self._prepared, games = ratings.prepared, ratings.prepared.games
        self.games = games = games if matches is None else games.take(matches)
        self.two_sided = games.side_count == 2
        self.margin, self.win, self.draw, self.loss, self.outcome = np.full((5, len(games)), np.nan)
        if self.two_sided.any():
            pairs, at = games.take(self.two_sided), self.two_sided
            forecasts = ratings.fit.forecast(pairs)
            self.win[at], self.draw[at], self.loss[at] = forecasts.win, forecasts.draw, forecasts.loss
            self.margin[at], self.outcome[at] = forecasts.margin, outcome_sign(pairs)
        self.by_margin = ~np.isnan(self.margin + games.margin)
        self.rated_place = np.zeros(len(games.place), dtype=np.int64)
        """Per side of a finishing order, where its rating would put it."""
        if not self.two_sided.all():
            strength = side_matrix(games, ratings.fit.settings.get("sides") != "sum") @ ratings.fit.rating
            places = np.arange(len(strength)) - games.side_start[games.side_match] + 1
            self.rated_place[np.lexsort((-strength, games.side_match))] = places

    def upsets(self) -> tuple[Floats, Ints]:
        """How much of an upset each match was, from 0 to 1, and the side that did best against its
        expectation. For two sides it is the chance that this side would have done worse, and 0 if it was
        the favourite."""
        games = self.games
        second = np.where(self.outcome == 0, self.win > self.loss, self.outcome < 0)
        own, other = np.where(second, (self.loss, self.win), (self.win, self.loss))
        upset = np.where(own < other, other + self.draw * (self.outcome != 0), 0)
        side = games.side_start[:-1] + second
        if not self.two_sided.all():
            off = np.abs(self.rated_place - games.place) / games.side_count[games.side_match]
            farthest = np.lexsort((-off, games.side_match))[games.side_start[:-1]]
            side = np.where(self.two_sided, side, farthest)
            upset = np.where(self.two_sided, upset, off[farthest])
        return upset, side

    def happening(self, match: int, side: int, *, as_chance: bool = False) -> Happening:
        """With `as_chance`, the expectation is a chance even where margins are known."""
        games = self.games
        result, unscored = self._result(match, side)
        told = self._pair(match, side, as_chance) if self.two_sided[match] else self._order(side)
        event = self._prepared.snapshot.events[int(games.event[match])].name
        won = bool(games.place[side] == 1 and self.outcome[match] != 0)
        date = date_from_key(int(games.date[match]))
        return Happening(int(games.match_id[match]), date, event, result, *told, won, unscored)

    def _result(self, match: int, side: int) -> tuple[str, str]:
        games, sport = self.games, self._prepared.declared
        if not self.two_sided[match]:
            return finished(self._names(side), int(games.place[side]), int(games.side_count[match])), ""
        view = 1 if side == games.side_start[match] else -1
        outcome, margin = view * self.outcome[match], view * games.margin[match]
        did = verb(1 + int(outcome < 0), 1 + int(outcome > 0))
        result = f"{self._names(side)} {did} {self._names(side + view)}"
        own, other = games.score[[side, side + view]]
        if not sport.margin_out_of and own - other == margin:
            return f"{result} {dashed(own, other)}", ""
        return f"{result} by {margin_in_words(margin, sport)}" if outcome * margin > 0 else result, result

    def _pair(self, match: int, side: int, as_chance: bool) -> tuple[str, float, float]:
        view = 1 if side == self.games.side_start[match] else -1
        outcome, margin = view * self.outcome[match], view * self.games.margin[match]
        if self.by_margin[match] and not as_chance:
            expected = float(view * self.margin[match])
            return lead_in_words(expected, self._prepared.declared), expected, float(margin)
        win, draw = (self.win if view > 0 else self.loss)[match], self.draw[match]
        words = f"{_percent(win)} to win" + (f", {_percent(draw)} to draw" if draw >= 0.005 else "")
        return words, float(win + draw / 2), float(outcome + 1) / 2

    def _order(self, side: int) -> tuple[str, float, float]:
        place, rated = int(self.games.place[side]), int(self.rated_place[side])
        return f"to finish {ordinal(rated)}", rated, place

    def _names(self, side: int) -> str:
        start, end = self.games.member_start[side : side + 2]
        names = [self._prepared.names[player] for player in self.games.member[start:end]]
        return partners(names) if len(names) <= 6 else listed(names, most=4)


def _percent(chance: float) -> str:
    return "under 1%" if chance < 0.005 else "over 99%" if chance > 0.995 else f"{chance:.0%}"
