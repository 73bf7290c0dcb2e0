"""From matches, rules and entries to a ranked count: which matches count, for whom, and by which rules."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from skilldesk.domain.games import Bools, Floats, Games, Ints
from skilldesk.domain.records import Event
from skilldesk.domain.results import STATUSES, Rules, Status
from skilldesk.domain.scorecards import CardReader, Scorecards
from skilldesk.domain.stages import Adjustment, Entry, StageKind
from skilldesk.sports import Sport
from skilldesk.sports.presets import CASUAL, has_own_points
from skilldesk.sports.tie_breaks import SWISS
from skilldesk.tournaments.standings.ledger import Ledger
from skilldesk.tournaments.standings.points import Earnings
from skilldesk.tournaments.standings.ranking import Ranking, among_the_tied, ranked
from skilldesk.tournaments.standings.units import Squads, Units, all_play_all, as_pairs, as_teams
from skilldesk.tournaments.tally import Tally, decided

FORM_LENGTH = 6
_MOST_SETS = 7
_PENDING, _VOID, _WALKOVER = map(STATUSES.index, (Status.PENDING, Status.VOID, Status.WALKOVER))


@dataclass(frozen=True, eq=False)
class Count:
    games: Games
    """All of them, whatever their status."""
    sport: Sport
    events: Sequence[Event]
    entries: Mapping[int, Sequence[Entry]] = field(default_factory=dict)
    """By event id."""
    squads: Squads = field(default_factory=dict)
    kind: StageKind | None = None
    cards: CardReader = Scorecards
    view: str = ""

    @cached_property
    def every_entry(self) -> list[Entry]:
        return [entry for event in self.events for entry in self.entries.get(event.id, ())]

    @cached_property
    def units(self) -> Units:
        if len(self.events) != 1:
            return Units(self._after_withdrawals)
        games, wanted = self._after_withdrawals, self.sport.rules(self.events[0].rules).units
        if self.view == "players" or wanted == "players" or self.kind is StageKind.ROTATION:
            return Units(games)
        if self.squads:
            return as_teams(self.cards(games), self.squads, insist=wanted == "teams") or Units(games)
        return as_pairs(games, self.every_entry) or Units(games)

    @cached_property
    def books(self) -> dict[Rules, list[int]]:
        """Each set of rules in full, with the ids of its events. The latest event's comes last."""
        own: dict[Rules, list[int]] = {} if self.events else {Rules(): []}
        for event in self.events:
            own[event.rules] = own.pop(event.rules, [])
            own[event.rules].append(event.id)
        books: dict[Rules, list[int]] = {}
        for rules, ids in own.items():
            full = self._in_full(rules)
            books[full] = books.pop(full, []) + ids
        return books

    def _in_full(self, own: Rules) -> Rules:
        if own.preset is None and own.win_points is None and own.races_by is None:
            if self.units.teams:
                own = replace(own, preset="team-matches")
            elif self._is_americano(own):
                own = replace(own, preset="americano")
            elif self.sport.family in CASUAL and not has_own_points(own) and self._is_casual:
                own = replace(own, preset=CASUAL[self.sport.family])
            elif self.sport.rules(own).races_by == "totals" and np.isnan(self.games.score).all():
                own = replace(own, preset="rivals")
        return replace(self.sport.rules(own), holes=None, home_ground=None)

    @cached_property
    def _is_casual(self) -> bool:
        """Whether people play as often as they happen to, so that a point for a loss would reward losing."""
        if self.kind is not None:
            return self.kind is StageKind.ROTATION
        games = self.units.games
        return not (games.round.any() or (games.status == _PENDING).any() or self._all_play_all.any())

    def _is_americano(self, own: Rules) -> bool:
        """Padel that is scored in points rather than sets."""
        if self.sport.family != "padel" or own.scoring:
            return own.scoring == "americano"
        scores = self.games.score[~np.isnan(self.games.score)]
        return bool(scores.size and scores.mean() * 2 > _MOST_SETS)

    def _withdrawn(self, games: Games, how: str) -> Bools:
        """Per side."""
        size, found = games.n_players, np.zeros(len(games.place), dtype=np.bool_)
        keys = [
            event * size + player
            for event, entries in self.entries.items()
            for entry in entries
            if entry.withdrawn == how
            for player in entry.player_ids or self.squads.get(entry.team, ())
        ]
        if keys:
            own = games.event[games.member_match].astype(np.int64) * size + games.member
            found[games.member_side[np.isin(own, keys)]] = True
        return found

    @cached_property
    def _after_withdrawals(self) -> Games:
        """Fixtures that someone has left are walkovers. A side that waits for a player is in no table."""
        games = self.games
        filled = np.ones(len(games), dtype=np.bool_)
        filled[games.side_match[games.side_size == 0]] = False
        games = games.take(filled)
        gone = self._withdrawn(games, "walkovers")
        if not gone.any():
            return games
        given_up = (np.bincount(games.side_match, gone) > 0) & (games.status == _PENDING)
        given_up &= games.side_count == 2
        place = np.where(given_up[games.side_match], 1 + gone, games.place)
        return replace(games, place=place, status=np.where(given_up, _WALKOVER, games.status))

    @cached_property
    def struck(self) -> Bools:
        """By unit."""
        found = np.zeros(self.games.n_players, dtype=np.bool_)
        for entry in self.every_entry if len(self.events) == 1 else ():
            found[self.units.of_entry(entry)] |= entry.withdrawn == "struck"
        return found

    @cached_property
    def standing(self) -> Bools:
        """Per match of the units, whether it is not struck out. A race stands for the others in it."""
        games = self.units.games
        standing = np.ones(len(games), dtype=np.bool_)
        standing[games.side_match[self._withdrawn(games, "struck")]] = False
        return standing | (games.side_count > 2)

    @cached_property
    def _all_play_all(self) -> Bools:
        """By event id."""
        if self.kind is None:
            return all_play_all(self.units.games)
        return np.full(int(self.games.event.max(initial=0)) + 1, self.kind is StageKind.LEAGUE)

    def _governed_by(self, games: Games, ids: Sequence[int]) -> Bools:
        chosen = np.zeros(max(int(games.event.max(initial=0)), *ids, 0) + 1, dtype=np.bool_)
        chosen[ids] = True
        return chosen[games.event]

    @cached_property
    def rests(self) -> Bools:
        """Per match, whether it is a mere rest. Unless the rules say so, a bye scores only in a Swiss."""
        games = self.units.games
        plain = (games.side_count == 1) & ~(games.score[games.side_start[:-1]] <= 1)
        rests = np.zeros(len(plain), dtype=np.bool_)
        for rules, ids in self.books.items() if plain.any() else ():
            if rules.bye_points is not None or self.kind is StageKind.SWISS:
                continue
            may_be_swiss = not self.sport.home_ground or not SWISS.keys().isdisjoint(rules.tie_breaks or ())
            own = plain & self._governed_by(games, ids)
            rests |= own & self._all_play_all[games.event] if may_be_swiss and not self.kind else own
        return rests

    @cached_property
    def counts(self) -> Bools:
        """Per match of the units."""
        games = self.units.games
        has_result = decided(games)
        for rules, ids in self.books.items():
            if rules.no_result_points is not None:
                has_result |= (
                    (games.status == _VOID) & (games.side_count == 2) & self._governed_by(games, ids)
                )
        return has_result & games.counted & self.standing & ~self.rests

    @cached_property
    def awaited(self) -> Games:
        games = self.units.games
        return games.take((games.status == _PENDING) & self.standing)

    @cached_property
    def ledger(self) -> Ledger:
        games, cards = self.units.games.take(self.counts), self.cards
        if self.units.games_won is not None:
            won = self.units.games_won[self.counts[self.units.games.side_match]]
            cards = lambda ties: Scorecards(ties, won)  # noqa: E731
        tally = Tally(games)
        if len(self.books) == 1:
            ledger = Ledger.of(Earnings(tally, self.sport, next(iter(self.books)), cards))
        else:
            shares = {rules: self._governed_by(games, ids) for rules, ids in self.books.items()}
            parts = [
                (own[games.side_match], Earnings(Tally(games.take(own)), self.sport, rules, cards))
                for rules, own in shares.items()
            ]
            ledger = Ledger(tally, parts)
        if self.struck.any():
            ledger = ledger.only(np.flatnonzero(~self.struck[ledger.unit]))
        if self.view == "form":
            return ledger.only(np.flatnonzero(ledger.turn(-ledger.side) < FORM_LENGTH))
        if self.view in ("home", "away"):
            there = games.home if self.view == "home" else ledger.away
            return ledger.only(np.flatnonzero(there[ledger.side]))
        return ledger

    @property
    def is_partial(self) -> bool:
        """Whether it counts only some of everyone's matches."""
        return self.view in ("home", "away", "form")

    @cached_property
    def adjustments(self) -> list[tuple[int, Adjustment]]:
        """Each with its unit."""
        entries = () if self.is_partial else self.every_entry
        found = [
            (unit, one)
            for entry in entries
            for one in entry.adjustments
            for unit in self.units.of_entry(entry)
        ]
        return [(unit, one) for unit, one in found if self.listed[unit]]

    @cached_property
    def adjusted(self) -> Floats:
        """By unit."""
        points = np.zeros(self.games.n_players)
        for unit, adjustment in self.adjustments:
            points[unit] += adjustment.points
        return points

    @cached_property
    def listed(self) -> Bools:
        """By unit, whether it has a row. A team has one only where it plays or is entered."""
        listed = np.bincount(self.units.games.member, minlength=self.games.n_players) > 0
        if len(self.events) == 1:
            listed[[unit for entry in self.every_entry for unit in self.units.of_entry(entry)]] = True
        if not self.units.members:
            listed[[one for squad in self.squads.values() for one in squad if one < len(listed)]] = True
        return listed

    @cached_property
    def seeds(self) -> Floats:
        """By unit."""
        seeds = np.full(self.games.n_players, np.inf)
        for entry in self.every_entry if "seed" in (self.ledger.rules.tie_breaks or ()) else ():
            seeds[self.units.of_entry(entry)] = entry.seed or np.inf
        return seeds

    @property
    def is_all_play_all(self) -> bool:
        """Worked out only for the tie-breaks to which it matters."""
        rules = self.ledger.rules
        matters = rules.unmet == "fide" or not SWISS.keys().isdisjoint(rules.tie_breaks or ())
        return matters and len(self.events) == 1 and bool(self._all_play_all.any())

    @cached_property
    def ranking(self) -> Ranking:
        order = self.ledger.rules.tie_breaks or ()
        if self.is_partial:
            order = tuple(rule for rule in order if not among_the_tied(rule) and rule not in SWISS)
        pools: Ints = np.where(self.listed & ~self.struck, 0, -1)
        return ranked(
            self.ledger,
            pools,
            adjustments=self.adjusted,
            seeds=self.seeds,
            all_play_all=self.is_all_play_all,
            awaited=self.awaited,
            tie_breaks=order,
        )
