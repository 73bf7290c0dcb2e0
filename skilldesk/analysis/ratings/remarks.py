"""What a leaderboard says in words: its heading, its warnings and its notes."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from skilldesk.analysis.ratings.bridges import weakest_bridge
from skilldesk.analysis.ratings.field import Field
from skilldesk.analysis.ratings.givens import weighed_by
from skilldesk.analysis.ratings.preparation import Prepared, left_out_in_words, undated_notes
from skilldesk.analysis.ratings.ranking import REASONS, least_matches
from skilldesk.analysis.ratings.units import margin_in_words
from skilldesk.domain.dates import date_from_key, show_date
from skilldesk.domain.games import Ints
from skilldesk.domain.records import Selection
from skilldesk.domain.words import counted, listed
from skilldesk.rating.core.effects import EXTRA_PLAYER, HOME_ADVANTAGE
from skilldesk.rating.core.engine import Fit

_MUCH_LEFT_OUT = 0.1


@dataclass(frozen=True, eq=False)
class Remarks:
    prepared: Prepared
    fit: Fit
    field: Field
    selection: Selection
    shown: Ints
    unranked: Ints

    @property
    def _noun(self) -> str:
        return self.prepared.declared.noun

    def summary(self, as_of: str | None, over_period: bool) -> str:
        games = self.prepared.games
        when = f", as of {show_date(as_of)}" if as_of else ", over the whole period" * over_period
        return (
            f"{self.prepared.engine.label} ratings of {counted(games.n_players, self._noun)} "
            f"from {counted(len(games), 'match')}{when}"
        )

    def warnings(self) -> Iterator[str]:
        prepared = self.prepared
        yield from self.fit.warnings
        yield from undated_notes(prepared.snapshot, self.selection)
        if self._much_left_out:
            yield self._left_out
        if dates := [show_date(date_from_key(date)) for date in prepared.stray_dates]:
            yield (
                f"{counted(len(dates), 'match')} dated {listed(list(dict.fromkeys(dates)))}, "
                f"far from the rest, {'is' if len(dates) == 1 else 'are'} rated as if played with them. "
                "Check the year."
            )
        if (groups := int(self.field.group.max())) and self.field.group[self.unranked == 0].any():
            yield (
                f"The {self._noun}s fall into {groups + 1:,} groups that never met, even through others. "
                "Each group is ranked apart, and ratings cannot be compared between groups."
            )
        if bridge := weakest_bridge(prepared.games, self.field.group == 0, self.unranked == 0):
            best = bridge.smaller[np.argsort(-self.fit.rating[bridge.smaller])]
            yield (
                f"Only {counted(bridge.matches, 'match')} {'joins' if bridge.matches == 1 else 'join'} "
                f"{listed([prepared.names[one] for one in best], most=3)} to the rest, so their places among "
                f"the rest hang on {'it' if bridge.matches == 1 else 'those'}."
            )
        for weight in prepared.snapshot.weights:
            if weighed_by(prepared.snapshot, weight) is None:
                yield f"The weight for {weight.subject} is not used, as the archive no longer has that name."

    def notes(self) -> Iterator[str]:
        prepared, facts = self.prepared, self.field
        if prepared.left_out and not self._much_left_out:
            yield self._left_out
        yield from self._who_is_ranked()
        if self.field.group.any() and not self.field.group[self.unranked == 0].any():
            yield "Some of those not ranked never met the rest, so their ratings cannot be compared."
        yield from self._effects()
        yield from self._givens()
        if facts.inseparable:
            sets = sorted(
                " / ".join(sorted(prepared.names[one] for one in both)) for both in facts.inseparable
            )
            yield f"Inseparable, as they never played without each other: {listed(sets, most=3)}."
        if hidden := prepared.games.n_players - len(self.shown):
            yield f"The filters hide {counted(hidden, self._noun)}, whose matches still count."

    def _who_is_ranked(self) -> Iterator[str]:
        facts, reasons = self.field, self.unranked[self.shown]
        words = {
            "few matches": f"with fewer than {counted(least_matches(facts), 'match')}",
            "seldom plays": "seldom seen lately",
            "inactive": "long inactive",
            "guest": "marked as a guest",
            "left": "who left",
        }
        counts = zip(REASONS[1:], np.bincount(reasons, minlength=len(REASONS))[1:].tolist(), strict=True)
        if parts := [f"{count:,} {words[reason]}" for reason, count in counts if count]:
            yield f"Listed last, and not ranked: {listed(parts)}."
        if np.any((facts.played[self.shown] < facts.established_from) & (reasons == 0)):
            yield f"A rating is provisional with fewer than {facts.established_from} matches."

    def _effects(self) -> Iterator[str]:
        fit = self.fit
        if (home := fit.effects.get(HOME_ADVANTAGE.name)) is not None:
            held = ", a figure that these matches alone cannot give" * (
                HOME_ADVANTAGE.name in fit.games.givens.effects
            )
            yield f"Playing at home {self._worth(home)}{held}."
        if "sides" in fit.settings and not fit.games.has_even_sides:
            rule = fit.settings["sides"]
            yield f"Some sides differ in size. A side is as strong as the {rule} of its players."
        if (extra := fit.effects.get(EXTRA_PLAYER.name)) is not None:
            yield f"An extra player {self._worth(extra)}."
        if (limit := fit.settings.get("margin_limit")) and np.any(np.abs(fit.games.margin) > limit):
            yield f"A win by more than {margin_in_words(limit, self.prepared.declared)} earns nothing extra."

    def _worth(self, effect: float) -> str:
        size = f"{abs(effect) * self.fit.points_per_unit:.0f} rating points"
        if self.fit.in_margins:
            size = margin_in_words(effect, self.prepared.declared)
        return f"{'is worth' if effect >= 0 else 'costs'} {size}"

    def _givens(self) -> Iterator[str]:
        prepared = self.prepared
        if prepared.games.givens.weight is not None:
            weights = [f"{one.subject} × {one.weight:g}" for one in prepared.snapshot.weights]
            yield f"Some matches are weighted: {listed(weights, most=4)}."
        if prepared.past_points is not None:
            yield "Some circles seldom meet, so the years before also count a little."
        if prepared.starting_points is not None:
            count = int(np.count_nonzero(prepared.starting_points))
            yield f"{counted(count, self._noun)} had a starting rating. Any others started from 1500."

    @property
    def _much_left_out(self) -> bool:
        """Whether enough matches were left out to warn of it. Those that nobody expects to count do not."""
        expected = ("pending", "bye", "walkover", "weight of 0")
        lost = sum(count for reason, count in self.prepared.left_out.items() if reason not in expected)
        return lost >= _MUCH_LEFT_OUT * (lost + len(self.prepared.games))

    @property
    def _left_out(self) -> str:
        count = sum(self.prepared.left_out.values())
        total = counted(count + len(self.prepared.games), "match")
        return f"Left out: {count:,} of {total} ({left_out_in_words(self.prepared.left_out)})."
