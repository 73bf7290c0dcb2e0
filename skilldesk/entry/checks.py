"""Holds a match against the rest of its event: the fixture that it settles, and what looks like a slip."""

import datetime
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache, cached_property
from typing import Protocol

from skilldesk.domain.dates import show_date, years_from_the_rest
from skilldesk.domain.errors import InputError
from skilldesk.domain.matches import NewMatch
from skilldesk.domain.names import fold, spelling
from skilldesk.domain.records import Match
from skilldesk.domain.results import Status
from skilldesk.domain.stages import Stage, StageKind
from skilldesk.domain.words import listed
from skilldesk.entry.drafts import NO_TEAM, Name
from skilldesk.entry.fixtures import Fixtures, line_up, stored_line_up
from skilldesk.entry.questions import Choice, Kind, Question
from skilldesk.entry.review import Doubt, Review
from skilldesk.identity.index import MOST_CHOICES
from skilldesk.identity.twins import TwinIndex
from skilldesk.presentation.wording import match_words

_BRACKETS = (StageKind.KNOCKOUT, StageKind.DOUBLE_KNOCKOUT)
_DATES_COMPARED = 12


class EventRecords(Protocol):
    """The archive, as far as the checks need it."""

    def squads(self, event_id: int) -> dict[str, tuple[int, ...]]: ...

    def latest_matches(self, event_id: int, most: int) -> list[Match]: ...

    def match(self, match_id: int) -> Match: ...

    def has_fixtures(self, event_id: int) -> bool: ...

    def fixtures_between(self, event_id: int, first: int, second: int) -> list[Match]: ...

    def meetings(self, event_id: int, first: int, second: int) -> list[Match]: ...

    def stages(self, event_id: int) -> list[Stage]: ...

    def round_appearances(
        self, event_id: int, round_name: str, player_ids: Iterable[int]
    ) -> list[tuple[int, int]]: ...


class RecalledRecords:
    """Reads each fact of an event once, so that a preview need not ask the archive at every key."""

    def __init__(self, records: EventRecords) -> None:
        self.squads, self.stages = cache(records.squads), cache(records.stages)
        self.latest_matches, self.match = cache(records.latest_matches), cache(records.match)
        self.has_fixtures, self.meetings = cache(records.has_fixtures), cache(records.meetings)
        self.fixtures_between = cache(records.fixtures_between)
        self.round_appearances = records.round_appearances


class Checks:
    """For matches about to be saved together, which it must be shown in order."""

    def __init__(
        self, records: EventRecords, event_id: int, *, editing: int | None = None, redate: bool = False
    ) -> None:
        """`editing` is the match being replaced. With `redate`, a result's date overrides its fixture's."""
        self._records, self._event_id = records, event_id
        self._editing = editing
        self._fixtures = Fixtures(self._fixtures_between, redate=redate)
        self._replaced = {editing}
        self._in_round: set[tuple[str, int | str]] = set()
        self._previous: tuple[object, ...] | None = None
        self._new_names = TwinIndex()
        self._spelt: set[str] = set()
        self._met: set[frozenset[object]] = set()

    def __call__(self, review: Review) -> Review:
        if not self._editing:
            review = self._fixtures.settle(review)
        if self._drawn:
            review = self._against_the_draw(review)
        self._replaced.add(review.fills)
        review = self._with_teams(self._with_new_twins(review))
        doubts = (
            *self._team_doubts(review),
            *self._twice_in_round(review),
            *self._repeat(review.entry),
            *self._far_date(review),
        )
        return replace(review, doubts=(*review.doubts, *doubts))

    @cached_property
    def _has_fixtures(self) -> bool:
        return self._records.has_fixtures(self._event_id)

    def _fixtures_between(self, first: int, second: int) -> list[Match]:
        return self._records.fixtures_between(self._event_id, first, second) if self._has_fixtures else []

    @cached_property
    def _drawn(self) -> list[Stage]:
        return [stage for stage in self._records.stages(self._event_id) if stage.is_drawn]

    def _against_the_draw(self, review: Review) -> Review:
        entry, typed, doubts = review.entry, line_up(review.entry), list[str]()
        brackets = {one.name for one in self._drawn if one.kind in _BRACKETS}
        if not (review.fills or self._editing) and len(typed) == 2:
            first, second = (side[0] for side in entry.players)
            met = self._records.meetings(self._event_id, first, second)
            met = [one for one in met if set(stored_line_up(one)) == set(typed)]
            # With no return match to come, a result typed the other way round can only be this fixture's.
            if len(met) == 1 and met[0].draw_number:
                review = self._fixtures.settle(review, either_ground=True)
            if review.fills:
                doubts.append(f"The draw has them the other way round: {match_words(met[0])}.")
            elif not (brackets and self._met):  # After an earlier line, its fixture may be about to be ready.
                rounds = [one.round or "this event" for one in met if one.status is not Status.PENDING]
                rounds = rounds or ["an earlier line"] * (frozenset(typed) in self._met)
                rematch = f", and is a rematch: they met in {rounds[-1]}" if rounds else ""
                doubts.append(f"This match is not in the draw{rematch}.")
        self._met.add(frozenset(typed))
        ends = review.entry.result.finishes
        stage = self._records.match(self._editing).stage if self._editing else review.entry.particulars.stage
        if stage in brackets and all(end.place == 1 and not end.advanced for end in ends):
            doubts.append("A knockout match needs a winner, so nobody moves on until it has one.")
        return replace(review, doubts=(*review.doubts, *map(Doubt, doubts)))

    @cached_property
    def _squads(self) -> dict[str, tuple[int, ...]]:
        squads = self._records.squads(self._event_id)
        return squads if len(squads) > 1 else {}

    @cached_property
    def _teams(self) -> dict[int | str, str]:
        """By each player's id, or by the spelling of a new one."""
        return {player: team for team, squad in self._squads.items() for player in squad}

    def _with_teams(self, review: Review) -> Review:
        """A player in no squad joins the team that the line names, or is asked about."""
        questions, joins = [], []
        for name, who, label in review.cast:
            if name.team and fold(name.team) != NO_TEAM:
                team = self._team_named(name)
                if who not in self._teams:
                    self._teams[who] = team
                    joins.append((team, label))
                elif self._teams[who] != team:
                    raise InputError(f"{label} is in the squad of {self._teams[who]}.", span=name.span)
            elif self._squads and not name.team and who not in self._teams and not review.draft.is_order:
                questions.append(Question(Kind.TEAM, tuple(map(Choice, [*self._squads, NO_TEAM])), name))
        words = review.words + "".join(f". {label} joins {team}" for team, label in joins)
        return replace(review, questions=(*review.questions, *questions), joins=tuple(joins), words=words)

    def _team_named(self, name: Name) -> str:
        teams = [team for team in self._squads if fold(team).startswith(fold(name.team))]
        teams = [team for team in teams if fold(team) == fold(name.team)] or teams
        if len(teams) != 1:
            known = f"Its teams are {listed(list(self._squads))}." if self._squads else "It has no squads."
            raise InputError(f"The event has no team “{name.team}”. {known}", field="sides", span=name.span)
        return teams[0]

    def _team_doubts(self, review: Review) -> Iterator[Doubt]:
        if not self._teams:
            return
        entry = review.entry
        cast = {who: (label, name.span) for name, who, label in review.cast}
        sides = [{self._teams[one]: one for one in side if one in self._teams} for side in line_up(entry)]
        for teams in sides:
            if len(teams) > 1:
                who = " and ".join(f"{cast[player][0]} plays for {team}" for team, player in teams.items())
                yield Doubt(f"These partners are from opposite squads: {who}.")
        if len(sides) == 2 and len(sides[0]) == 1 and sides[0].keys() == sides[1].keys():
            yield Doubt(f"Both sides play for {next(iter(sides[0]))}.")

    def _twice_in_round(self, review: Review) -> Iterator[Doubt]:
        outside = self._drawn and not (review.fills or self._editing)
        if not (self._teams or outside):
            return
        cast = {who: (label, name.span) for name, who, label in review.cast}
        shown = review.entry.round
        if not shown and outside and self._drawn[0].kind is StageKind.SWISS:
            shown = next((last.round for last in self._last if last.round), "")
        if (round_name := fold(shown)) and not review.settles:
            known = [player for player in cast if isinstance(player, int)]
            stored = self._records.round_appearances(self._event_id, round_name, known)
            busy = {player for match_id, player in stored if match_id not in self._replaced}
            for player, (name, span) in cast.items():
                if player in busy or (round_name, player) in self._in_round:
                    yield Doubt(f"{name} already has a match in {shown}.", span)
                self._in_round.add((round_name, player))

    def _repeat(self, entry: NewMatch) -> Iterator[Doubt]:
        if self._editing:
            return
        if self._previous is None:
            for last in self._last:
                places = [side.place for side in last.sides]
                self._previous = (
                    stored_line_up(last),
                    places,
                    last.result,
                    fold(last.round or ""),
                    last.date,
                )
        places = [finish.place for finish in entry.result.finishes]
        this = (line_up(entry), places, entry.result.text, fold(entry.round), entry.date)
        if this == self._previous:
            yield Doubt("This repeats the last match entered.")
        self._previous = this

    def _far_date(self, review: Review) -> Iterator[Doubt]:
        """An event with no dates yet may be history, so only the future is far for it."""
        date, today = review.entry.date, datetime.date.today().isoformat()
        # The usual line has the last one's date, and then nothing more need be read at each key.
        if not date or review.fills or any(last.date == date for last in self._last) or date in self._dates:
            return
        if years := years_from_the_rest(date, self._dates or [min(date, today)]):
            rest = "the event’s other matches" if self._dates else "today"
            yield Doubt(f"The date, {show_date(date)}, is {years} years from {rest}.")
        self._dates = [*self._dates[-_DATES_COMPARED:], date]

    @cached_property
    def _last(self) -> list[Match]:
        return self._records.latest_matches(self._event_id, 1)

    @cached_property
    def _dates(self) -> list[str]:
        own = [self._records.match(self._editing)] if self._editing else []
        matches = [*self._records.latest_matches(self._event_id, _DATES_COMPARED), *own]
        return [match.date for match in matches if match.date]

    def _with_new_twins(self, review: Review) -> Review:
        """A new name may be a slip for a new name on an earlier line."""
        questions = []
        for question in review.questions:
            if question.kind is Kind.NEW_PLAYER and (twins := self._new_names.twins(question.subject)):
                choices = (*map(Choice, twins[:MOST_CHOICES]), question.choices[0])
                question = Question(Kind.LIKE_PLAYER, choices, question.name)
            questions.append(question)
        review = replace(review, questions=tuple(questions))
        for name in review.settled_new_players:
            if spelling(name) not in self._spelt:
                self._spelt.add(spelling(name))
                self._new_names.add(name)
        return review
