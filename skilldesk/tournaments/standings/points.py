"""What each side of each match is worth under a rule book."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import starmap

import numpy as np

from skilldesk.domain.errors import InputError
from skilldesk.domain.games import Bools, Floats, Ints
from skilldesk.domain.results import STATUSES, Rules, Status
from skilldesk.domain.scorecards import CardReader, Scorecards
from skilldesk.sports import Sport, read_result
from skilldesk.tournaments.tally import DRAWN, LOST, WON, Tally

NO_RESULT = 3
"""A fourth outcome, where a void match earns points."""
_TEXTS_PER_TICK = 2_000


def first_given(*points: float | None) -> float:
    return next((one for one in points if one is not None), 0)


@lru_cache(4)
def _reader(sport: Sport, rules: Rules) -> Callable[[str, int], tuple[float, float, float]]:
    """Gives overtime and each side's games. It remembers, since a table is counted again after every save."""

    @lru_cache(1 << 17)
    def read(text: str, view: int) -> tuple[float, float, float]:
        with suppress(InputError):  # A text that is no score tells nothing more than the places do.
            outcome = read_result(sport, text, rules, view=view)
            return outcome.overtime, *(outcome.games or (np.nan, np.nan))
        return False, np.nan, np.nan

    return read


@dataclass(frozen=True, eq=False)
class Earnings:
    """Every array is per side, and is made when a rule first asks for it."""

    tally: Tally
    sport: Sport
    rules: Rules
    """With the preset's filled in."""
    read_cards: CardReader = Scorecards

    @cached_property
    def cards(self) -> Scorecards:
        return self.read_cards(self.tally.games)

    def has_status(self, status: Status) -> Bools:
        games = self.tally.games
        found: Bools = (games.status == STATUSES.index(status))[games.side_match]
        return found

    @property
    def by_race(self) -> bool:
        return self.rules.races_by not in (None, "rivals")

    @property
    def low_wins(self) -> bool:
        scores = self.sport.scores(self.rules)
        totals = self.rules.races_by == "totals"
        return self.rules.races_by == "places" or (totals and scores is not None and scores.low_wins)

    @cached_property
    def shoot_out(self) -> Bools:
        """Whether one decided the match. Where the rules give it no points, the match is a draw."""
        tally, rules = self.tally, self.rules
        level = (tally.outcome == DRAWN) & (tally.field == 2)
        if (rules.shoot_out_win_points, rules.shoot_out_loss_points) == (None, None) or not level.any():
            return np.zeros(len(level), dtype=np.bool_)
        advanced = self.tally.games.advanced
        found: Bools = level & (advanced | advanced[tally.opponent])
        return found

    @cached_property
    def overtime(self) -> Bools:
        """Whether the match was won after regular time, but with no shoot-out."""
        late = self._as_typed[0] if self.cards.overtime is None else self.cards.overtime
        found: Bools = late & (self.tally.outcome != DRAWN)
        return found

    @cached_property
    def games_won(self) -> Floats:
        """What is counted inside the score, or NaN where the result does not say."""
        if self.cards.games_won is not None:
            return self.cards.games_won
        return self._as_typed[1]

    @cached_property
    def outcome(self) -> Ints:
        tally, rules = self.tally, self.rules
        outcome = tally.outcome
        if self.shoot_out.any():
            outcome = np.where(self.shoot_out, np.where(self.tally.games.advanced, WON, LOST), outcome)
        if rules.bye_points is not None and rules.bye_points < first_given(rules.win_points):
            outcome = np.where(self._plain_bye, DRAWN if rules.bye_points > 0 else LOST, outcome)
        if rules.no_result_points is not None:
            outcome = np.where(self.has_status(Status.VOID), NO_RESULT, outcome)
        return outcome

    @cached_property
    def scored(self) -> Floats:
        if self.rules.shoot_out_goal and self.shoot_out.any():
            return self.tally.scored + (self.shoot_out & self.tally.games.advanced)
        return self.tally.scored

    @cached_property
    def points(self) -> Floats:
        """NaN for an entrant with no score, where scores add up."""
        if self.rules.races_by == "totals":
            return self._scores()
        if self.by_race:
            return self._by_place()
        return self._by_outcome() + self.bonus

    @cached_property
    def bonus(self) -> Floats:
        tally, rules = self.tally, self.rules
        bonus = self.scored * first_given(rules.points_per_score)
        if rules.bonus_tries:
            bonus += self.games_won >= rules.bonus_tries
        if rules.bonus_try_lead:
            bonus += self.games_won - tally.of_opponent(self.games_won) >= rules.bonus_try_lead
        return bonus

    @cached_property
    def _plain_bye(self) -> Bools:
        """A bye's score, where it has one, is its share of a win."""
        found: Bools = (self.tally.field == 1) & ~(self.tally.games.score <= 1)
        return found

    def _by_outcome(self) -> Floats:
        tally, rules = self.tally, self.rules
        win, draw, loss = map(first_given, (rules.win_points, rules.draw_points, rules.loss_points))
        beaten, level, ahead = tally.rivals
        points: Floats = float(win) * beaten + float(draw) * level + float(loss) * ahead

        def award(among: Callable[[], Bools], outcome: int, worth: float | None) -> None:
            if worth is not None:
                points[among() & (self.outcome == outcome) & (tally.field == 2)] = worth

        for outcome, narrow, overtime, shoot_out, usual in (
            (WON, rules.narrow_win_points, rules.overtime_win_points, rules.shoot_out_win_points, win),
            (LOST, rules.narrow_loss_points, rules.overtime_loss_points, rules.shoot_out_loss_points, loss),
        ):
            award(self._narrow, outcome, narrow)
            award(lambda: self.overtime, outcome, overtime)
            if self.shoot_out.any():
                award(lambda: self.shoot_out, outcome, first_given(shoot_out, overtime, usual))
        award(lambda: self.has_status(Status.WALKOVER), LOST, rules.forfeit_points)
        award(lambda: self.has_status(Status.RETIRED), LOST, rules.retirement_points)
        award(lambda: self.has_status(Status.VOID), NO_RESULT, rules.no_result_points)
        if (bye := tally.field == 1).any():
            share = tally.games.score[bye]
            points[bye] = np.where(share == 0.5, first_given(rules.half_bye_points, draw), share * win)
            points[self._plain_bye] = first_given(rules.bye_points, win)
        return points

    def _narrow(self) -> Bools:
        score = self.tally.games.score
        margin = np.abs(score - self.tally.of_opponent(score))
        found: Bools = (margin <= first_given(self.rules.narrow_margin)) & self.has_status(Status.PLAYED)
        return found

    def _by_place(self) -> Floats:
        """Those who share a place share the points of the places that they fill."""
        _, level, ahead = self.tally.rivals
        scale = np.zeros(int(self.tally.field.max(initial=0)) + 1)
        if self.rules.races_by == "places":
            scale += np.arange(1, len(scale) + 1)
        else:
            given = (self.rules.place_points or ())[: len(scale)]
            scale[: len(given)] = given
        running = np.concatenate([[0], np.cumsum(scale)])
        first, sharing = ahead.astype(np.int64), level.astype(np.int64) + 1
        shared = (running[first + sharing] - running[first]) / sharing
        return np.where(self.cards.finishes()[0], np.nan, shared)

    def _scores(self) -> Floats:
        score, (marked, handicap) = self.tally.games.score, self.cards.finishes()
        scores = self.sport.scores(self.rules)
        if not self.rules.gross and (scores is None or scores.nets):
            score = score + handicap * (-1 if self.low_wins else 1)
        return np.where(marked, np.nan, score)

    @cached_property
    def _as_typed(self) -> tuple[Bools, Floats]:
        """Whether the match went to overtime, and the games won. Each distinct result is read once."""
        texts, text = self.cards.texts()
        # Lists of tie-breaks and of points have no say in a score, and might not hash.
        read = _reader(self.sport, replace(self.rules, tie_breaks=None, place_points=None))
        told: list[tuple[float, float, float]] = []
        for first in range(0, len(texts), _TEXTS_PER_TICK):
            self.cards.tick(first / len(texts))
            told += starmap(read, texts[first : first + _TEXTS_PER_TICK])
        figures = np.array(told)
        overtime, won = figures[:, 0] > 0, figures[:, 1:]
        games, paired = self.tally.games, self.tally.field == 2
        second = np.arange(len(games.place)) > games.side_start[games.side_match]
        text = text[games.side_match]
        return overtime[text] & paired, np.where(paired, won[text, second.astype(np.int8)], np.nan)
