"""SkillDesk's own exports, whose results are taken as they were stored."""

import json
from collections import defaultdict
from collections.abc import Iterator
from copy import copy
from dataclasses import replace
from functools import cache
from typing import Any, get_args, get_type_hints

from skilldesk.domain.dates import parse_time
from skilldesk.domain.details import Detail
from skilldesk.domain.errors import InputError
from skilldesk.domain.matches import NO_PARTICULARS, NewMatch, Particulars
from skilldesk.domain.names import checked_name, fold, tidy
from skilldesk.domain.progress import stage, ticking
from skilldesk.domain.records import Event
from skilldesk.domain.results import Finish, Result, Rules, Status
from skilldesk.formats.spreadsheet import (
    HEADER,
    OWN_SPORT,
    PARTICULAR_TITLES,
    RARE_SIDE_TITLES,
    SIDE_COLUMNS,
    check_of,
    detail_titled,
    side_names,
    slot_in,
)
from skilldesk.importing.cells import flag_in, number_in
from skilldesk.importing.layouts.layout import Layout
from skilldesk.importing.mappings import require_usable
from skilldesk.importing.recognition import Columns
from skilldesk.importing.rows import Rows
from skilldesk.importing.verdicts import Judge
from skilldesk.sports import sport_named
from skilldesk.sports.catalogue import declared, find_sport, with_own
from skilldesk.sports.own import key_of
from skilldesk.sports.rules import checked_rules

_TITLES = {fold(title) for title in HEADER}
_NUMBERS = ("Margin", "Score 1", "Score 2", "Handicap 1", "Handicap 2")
_WHOLE_PARTICULARS = {name for name, kind in get_type_hints(Particulars).items() if int in get_args(kind)}
_FINISH_TITLES = (*SIDE_COLUMNS[1:], *RARE_SIDE_TITLES.values())


def _recognise(columns: Columns) -> bool:
    table = columns.table
    if not table.sheet.complete and not set(map(fold, table.header)) >= _TITLES:
        return False
    titles = {"date": "Date", "event": "Event", "round": "Round", "result": "Result"}
    columns.fields = {name: [table.find(title)] for name, title in titles.items()}
    return True


def _read(rows: Rows) -> Iterator[NewMatch]:
    if not rows.table.sheet.complete:
        return _Table(rows).matches()
    rows.catalogue = catalogue = copy(rows.catalogue)
    catalogue.events = [replace(one, rules=checked_rules(one.rules)) for one in catalogue.events]
    catalogue.stages = {
        event: [replace(one, rules=checked_rules(one.rules)) for one in stages]
        for event, stages in catalogue.stages.items()
    }
    for number, record in enumerate(catalogue.imports, 1):
        require_usable(record.mapping, number)
    sports = {**rows.known.sports, **with_own(catalogue.sports)}
    for event in catalogue.events:
        if (name := sport_named(event.sport, sports).name) != event.sport:
            raise InputError(f"The sport of “{event.name}” must be written {name}.")
    return map(copy, ticking(catalogue.matches, rows.tick))


class _Table:
    def __init__(self, rows: Rows) -> None:
        self._rows = rows
        header = rows.table.header
        self._columns = {fold(title): at for at, title in reversed(list(enumerate(header)))}
        self._details = {title: detail for title in header if (detail := detail_titled(title))}
        numbers = [*_NUMBERS, *(title for title, one in self._details.items() if one.kind == "number")]
        self._decimal = rows.decimal(
            [self._columns[key] for key in map(fold, numbers) if key in self._columns]
        )
        self._verdict = cache(self._checked)
        self._sports = dict(rows.known.sports)

    def _each(self, parse: Any, *titles: str) -> list[Any]:
        """A column that the file lacks is blank."""
        table, places = self._rows.table, [self._columns.get(fold(title)) for title in titles]
        blank = [""] * len(table.rows)
        return self._rows.each(parse, *(blank if at is None else table.column(at) for at in places))

    def matches(self) -> Iterator[NewMatch]:
        rows = self._rows
        self._each(self._declare, "Sport", OWN_SPORT)
        events = self._each(self._event, "Event", "Sport", "Series", "Season")
        rounds = self._each(lambda name, at: (tidy(name), _whole(at) or 2**31), "Round", "Round order")
        sides = [self._each(side_names, f"Side {side}") for side in (1, 2)]
        ends = [self._each(self._finish, *(f"{one} {side}" for one in _FINISH_TITLES)) for side in (1, 2)]
        told = self._each(
            self._told, "Status", "Result", "Result side", "Margin", "Rated", "Counted", "Check"
        )
        dates, notes = rows.dates, self._each(str, "Notes")
        particulars = self._each(self._particulars, *PARTICULAR_TITLES.values(), *self._details)
        groups: defaultdict[object, list[int]] = defaultdict(list)
        for index, number in enumerate(self._each(fold, "Match")):
            groups[(number, str(events[index])) if number and not sides[1][index] else index].append(index)
        listed: dict[Event, None] = {}
        for group in ticking(list(groups.values()), stage(rows.tick, 0.5, 1)):
            if rows.holds_any(group):
                continue
            first = group[0]
            taking_part = [
                (sides[one][at], ends[one][at])
                for at in group
                for one in (0, 1)
                if sides[one][at] or ends[one][at].waits_for or not one
            ]
            event, (round_name, position) = events[first], rounds[first]
            try:
                verdict = self._verdict(event, tuple(end for _, end in taking_part), *told[first])
                names = tuple(side for side, _ in taking_part)
                line = rows.table.lines[first]
                yield NewMatch(
                    names,
                    verdict,
                    dates[first],
                    event.name,
                    round_name,
                    notes[first],
                    particulars[first],
                    row=line,
                ).checked()
            except InputError as error:
                rows.hold(first, error)
                continue
            listed[event] = None
            if round_name:
                rows.catalogue.rounds.setdefault((event.name, round_name), position)
        rows.catalogue.events = list(listed)
        rows.catalogue.details = [one for one in self._details.values() if fold(one.name)]

    def _declare(self, sport: str, declaration: str) -> None:
        """A sport that the archive already has stays as it is there."""
        if not (sport and declaration) or find_sport(sport, self._sports):
            return
        try:
            read = json.loads(declaration)
        except (ValueError, RecursionError):
            raise InputError(f"The column “{OWN_SPORT}” cannot be read.", field="sport") from None
        name = key_of(checked_name(sport, "sport"))
        self._sports[name] = declared(name, read)
        self._rows.catalogue.sports[name] = read

    def _event(self, name: str, sport: str, series: str, season: str) -> Event:
        return Event(
            0,
            checked_name(name, "event", "event"),
            sport_named(sport or self._rows.choices.sport or "", self._sports).name,
            tidy(series),
            tidy(season),
        )

    def _finish(
        self, place: str, score: str, home: str, advanced: str, mark: str, handicap: str, waits_for: str
    ) -> Finish:
        flags = bool(flag_in(home)), bool(flag_in(advanced))
        rare = number_in(handicap, self._decimal), slot_in(waits_for)
        return Finish(_whole(place), number_in(score, self._decimal), *flags, mark, *rare)

    def _particulars(self, *cells: str) -> Particulars:
        if not any(cells):
            return NO_PARTICULARS
        typed = {
            name: _particular(name, cell)
            for name, cell in zip(PARTICULAR_TITLES, cells, strict=False)
            if cell
        }
        named = zip(self._details.values(), cells[len(PARTICULAR_TITLES) :], strict=True)
        details = {checked_name(one.name, "detail"): self._detail(one, cell) for one, cell in named if cell}
        return Particulars(**typed, details=details)

    def _detail(self, detail: Detail, cell: str) -> str | float:
        """A detail of numbers may hold a word as well, such as `unknown`."""
        try:
            number = number_in(cell, self._decimal) if detail.kind == "number" else None
        except InputError:
            return cell
        return cell if number is None else number

    def _told(
        self, status: str, result: str, view: str, margin: str, rated: str, counted: str, check: str
    ) -> tuple[Any, ...]:
        if fold(status) not in ("", *Status):
            raise InputError(f"“{status}” is no status. Choose from {', '.join(Status)}.")
        flags = flag_in(rated) is not False, flag_in(counted) is not False
        view_number = 2 if _whole(view) == 2 else 1
        return (
            check,
            Status(fold(status) or "played"),
            result,
            view_number,
            number_in(margin, self._decimal),
            *flags,
        )

    def _checked(self, event: Event, finishes: tuple[Finish, ...], check: str, *told: Any) -> Result:
        """A row that was edited or added in the spreadsheet is read by its result."""
        given = Result(event.sport, finishes, *told)
        if check == check_of(given) or len(finishes) != 2 or not given.text:
            return given
        stored = self._rows.known.event(event.name)
        judge = Judge(
            sport_named(event.sport, self._sports),
            stored.rules if stored else Rules(),
            self._rows.choices.accept_scores,
        )
        home = next((side for side, one in enumerate(finishes, 1) if one.home), None)
        read = judge.verdict(given.text, None, home, given.side)
        places = [one.place for one in finishes]
        # `3&2` does not say who won, so there the places do.
        if places in ([1, 2], [2, 1]) and judge.agrees(given.text, places.index(1) + 1, given.side):
            read = judge.verdict(given.text, places.index(1) + 1, home, given.side)
        for ours, theirs in zip(finishes, read.finishes, strict=True):
            if ours.place not in (None, theirs.place) or ours.score not in (None, theirs.score):
                raise InputError(
                    f"The result “{given.text}” does not agree with the row's places and scores. Correct "
                    "them, or leave them blank.",
                    field="result",
                )
        if check and given.status not in (Status.PLAYED, Status.PENDING, read.status):
            raise InputError(f"The result “{given.text}” does not agree with the status.", field="result")
        kept = zip(read.finishes, finishes, strict=True)
        ends = tuple(end._replace(handicap=old.handicap, waits_for=old.waits_for) for end, old in kept)
        return replace(read, finishes=ends, rated=given.rated, counted=given.counted)


def _particular(name: str, cell: str) -> Any:
    if name == "time":
        return parse_time(cell)
    if name == "stage":
        return checked_name(cell, "stage")
    return _whole(cell) if name in _WHOLE_PARTICULARS else cell


def _whole(text: str) -> int | None:
    number = number_in(text.replace(",", "."))
    if number is not None and (number % 1 or not 0 < number < 2**31):
        raise InputError(f"“{text}” is not a whole number from 1 up.")
    return None if number is None else int(number)


EXPORTED = Layout(
    "export", "An export of SkillDesk", (), _recognise, _read, exact=True, distinct=True, proves_itself=True
)
