"""What every layout reads with: whole columns, each distinct text parsed once, and rows held back."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache, cached_property
from itertools import filterfalse, pairwise
from typing import Any, TypeVar

from skilldesk.domain.dates import DateOrder
from skilldesk.domain.errors import ImplausibleError, InputError
from skilldesk.domain.imported import Catalogue
from skilldesk.domain.matches import NO_PARTICULARS, Lineups, NewMatch
from skilldesk.domain.messages import Message, Option, alternatives, aside
from skilldesk.domain.names import checked_name, tidy
from skilldesk.domain.progress import Tick
from skilldesk.domain.results import Result
from skilldesk.domain.words import counted, listed
from skilldesk.formats.sheet import ROWS_PER_TICK
from skilldesk.importing.cells import decimal_mark, is_blank
from skilldesk.importing.choices import FIELDS, Choices, Doubt, Fault, HeldBack, Offer, Question, Sample
from skilldesk.importing.dating import (
    by_seasons,
    date_in,
    date_order,
    evident_order,
    lacks_year,
    likely_years,
    running_months,
    with_marks,
    with_neighbours,
    without_time,
    year_first,
)
from skilldesk.importing.known import Known
from skilldesk.importing.profile import Holds
from skilldesk.importing.recognition import Columns
from skilldesk.importing.table import DITTOS, FileTable, filled_down

T = TypeVar("T")

_UNDATED = Offer("Go without dates", {"columns": {"date": []}})
_FEW = 20
"""One row in so many."""
_FILLED_DOWN = ("date", "event", "season", "round", "match")


class MangledError(InputError):
    """A cell that probably held one of `likely`."""

    def __init__(self, message: str, field: str, likely: Sequence[str]) -> None:
        super().__init__(message, field=field)
        self.likely = likely


class _DoubtfulError(InputError):
    def __init__(self, message: str, offers: Sequence[Offer]) -> None:
        super().__init__(message)
        self.offers = offers


def in_order(cells: Sequence[str]) -> str:
    """One column's cells in the rows of one match: once if they agree, or else listed."""
    distinct = set(cells) - {""}
    return ", ".join(cell or "-" for cell in cells) if len(distinct) > 1 else "".join(distinct)


class Rows:
    def __init__(
        self, columns: Columns, choices: Choices, known: Known, name: str, tick: Tick, exact: bool
    ) -> None:
        self.columns, self.table, self.choices, self.known = columns, columns.table, choices, known
        self.name = name
        """What the file's event would be called."""
        self.tick = tick
        self.exact = exact
        """Whether every cell means just what it says, as in an export."""
        self.remembered = known.remembered(self.table)
        self.catalogue = self.table.sheet.catalogue or Catalogue()
        self.date_order = choices.dates
        self.notes: list[str] = []
        self.held_back: list[HeldBack] = []
        self.faults = {index: InputError(reason) for index, reason in self.table.faults.items()}
        self.skipped = list(self.table.skipped)
        self.members: dict[int, list[int]] = {}
        """The indexes of the rows of each match that has several, by the first of them."""
        self.fleets: dict[int, list[int]] = {}
        """The same where several matches share their rows, as the races of a series do."""

    def gathered(self) -> FileTable:
        """The table with all the cells of a match of several rows in the first of them."""
        spans = self.members | self.fleets
        rows = list(self.table.rows) if spans else self.table.rows
        for first, members in spans.items():
            rows[first] = tuple(map(in_order, zip(*(self.table.rows[at] for at in members), strict=True)))
        return replace(self.table, rows=rows)

    def cells(self, name: str, joint: str = " ", once: bool = False) -> list[str]:
        """The field's text in each row, from all its columns. `once` drops a repeated name."""
        columns = [self.table.column(at) for at in self.columns[name]]
        if len(columns) > 1:

            @cache
            def join(*parts: str) -> str:
                return joint.join(filterfalse(is_blank, dict.fromkeys(parts) if once else parts))

            columns = [list(map(join, *columns))]
        if columns and name in _FILLED_DOWN and self._fills_down(name, columns[0]):
            return filled_down(columns[0])
        return columns[0] if columns else [""] * len(self.table.rows)

    def _fills_down(self, name: str, cells: list[str]) -> bool:
        if self.choices.fill_down is not None or self.table.sheet.header:
            return bool(self.choices.fill_down)
        filled = [cell for cell in cells if cell]
        if cells[0] not in DITTOS and len(filled) == len(cells) and not DITTOS.isdisjoint(filled):
            return not self.exact
        repeated = sum(one == other != "" for one, other in pairwise(cells))
        if not cells[0] or len(filled) > 0.8 * len(cells) or repeated > len(filled) / 5:
            return False
        raise Question(
            Doubt.FILL_DOWN,
            f"The {FIELDS[name].lower()} stands in only {len(filled):,} of {len(cells):,} rows. "
            "Does it also hold for the rows below it?",
            "fill_down",
            [Offer("Fill it down", {"fill_down": True}), Offer("Leave them blank", {"fill_down": False})],
        )

    def each(self, parse: Callable[..., T], *columns: Iterable[Any], cached: bool = True) -> list[T]:
        """`parse` for every row. Rows that it refuses are in `faults`, and their values must not be used."""
        refused = False

        def attempt(*cells: Any) -> Any:
            nonlocal refused
            try:
                return parse(*cells)
            except InputError as error:
                refused = True
                return error.with_traceback(None)

        values: list[Any] = []
        results = map(cache(attempt) if cached else attempt, *columns)
        while batch := [value for _, value in zip(range(ROWS_PER_TICK), results, strict=False)]:
            self.tick(0.5)
            values += batch
        for index, value in enumerate(values if refused else ()):
            if isinstance(value, InputError):
                self.faults.setdefault(index, value)
        return values

    def decimal(self, columns: Iterable[int]) -> str:
        return self.choices.decimal or decimal_mark(cell for at in columns for cell in self.table.samples[at])

    @cached_property
    def dates(self) -> list[str | None]:
        cells = list(map(cache(without_time), self.cells("date")))
        if len(self.columns["date"]) > 1:
            cells = list(map(cache(lambda text: re.sub(r"\.0\b", "", text)), cells))
        for rewrite in (running_months, with_marks, *(() if self.choices.dates else (year_first,))):
            if written := rewrite(dict.fromkeys(cells)):
                cells = [written.get(cell, cell) for cell in cells]
                if rewrite is year_first:
                    self._note_order("The year is read first, since that keeps the dates close together")
        distinct = list(dict.fromkeys(cells))
        if not self.choices.year and sum(map(lacks_year, distinct[:200])) * 2 > len(distinct[:200]) > 1:
            self._require_years(distinct)
        self.date_order = self.order_of(distinct)
        if self.choices.year:
            cells = by_seasons(cells, self._seasons(), self.choices.year, self.date_order)
        elif any(map(lacks_year, distinct)):
            cells = with_neighbours(cells, self.date_order)
        dates = self.each(lambda text: date_in(text, self.date_order), cells)
        unread = all(date is None or isinstance(date, InputError) for date in dates)
        if len(distinct) > 1 and unread and any(dates):
            raise Question(
                Doubt.DATES,
                f"No date in {self.columns.titles(self.columns['date'])} can be read. "
                f"{next(filter(None, dates))}",
                "columns",
                [_UNDATED],
                how=[Option("columns", {"date": []}), " to go without dates"],
            )
        return dates

    def order_of(self, distinct: list[str]) -> DateOrder | None:
        try:
            return self.choices.dates or date_order(distinct)
        except Question:
            order: DateOrder | None = self.remembered.get("dates")
            why = "as in an earlier file with these columns"
            if order not in ("dmy", "mdy"):
                order, why = evident_order(distinct), "since only then do the dates make a run"
            if not order:
                raise
        self._note_order(f"The {'day' if order == 'dmy' else 'month'} is read first, {why}")
        return order

    def _note_order(self, text: str) -> None:
        self.notes.append(Message(text, aside(Option("dates")), "."))

    def _seasons(self) -> list[str]:
        years = self.columns["season"] or self.columns.about("year")
        return filled_down(self.table.column(years[0])) if years else [""] * len(self.table.rows)

    def _require_years(self, distinct: list[str]) -> None:
        """The order of day and month, if that is in doubt too, is asked for in the same breath."""
        try:
            known = self.order_of(distinct)
            order: list[str | Option] = []
        except Question:
            known, order = None, [" with ", Option("dates", "dmy|mdy")]
        sheet = self.table.sheet
        above = (" ".join(row) for row in sheet.rows[: max(self.table.header_row - 1, 0)][:3])
        titles = [self.name, sheet.name, self.cells("event")[0], *above]
        titles.insert(0, self._seasons()[0])
        likely = likely_years(next(filter(None, self.cells("date"))), known, titles)
        years = [Offer(f"The first date is in {year}", {"year": year}) for year in likely]
        raise Question(
            Doubt.DATES,
            f"The dates in {self.columns.titles(self.columns['date'])} have no year. Which is it?",
            "year",
            [*years[:1], _UNDATED, *years[1:]] if str(likely[0]) in " ".join(titles) else [_UNDATED, *years],
            how=[
                *(Option("year", "YEAR"), " for the first date's year", *order, ", or "),
                *(Option("columns", {"date": []}), " to go without dates"),
            ],
        )

    def labels(self, name: str) -> list[str]:
        """An event, season or round for each row. A bare number needs its heading: `Division 2`."""
        if name not in self.columns:
            return self.cells(name)
        heading = self.columns.written[self.columns[name][0]] if name in ("event", "match") else ""

        def label(text: str) -> str:
            if not tidy(text) or (is_blank(text) and not self.table.sheet.header and not text.isalpha()):
                return ""
            return checked_name(f"{heading} {text}" if text.isdecimal() else text, name, field=name)

        return self.each(label, self.cells(name))

    @cached_property
    def context(self) -> tuple[Sequence[Any], ...]:
        """Each row's fields of `NewMatch`, from its date to its season."""
        event, season, round_name = map(self.labels, ("event", "season", "round"))
        particulars = [NO_PARTICULARS] * len(self.table.lines)
        return self.dates, event, round_name, self.cells("notes"), particulars, self.table.lines, season

    def as_written(self, index: int) -> Sample:
        """The cells of the row that are in use."""
        used = sorted({at for found in self.columns.fields.values() for at in found})[:10]
        cells = (self.table.rows[index][at][:40] for at in used)
        return Sample(self.table.lines[index], ", ".join(filter(None, cells)))

    def match(self, index: int, sides: Lineups, verdict: Result) -> NewMatch:
        return NewMatch(sides, verdict, *[column[index] for column in self.context])

    def matches(self, sides: Sequence[Lineups], verdicts: Sequence[Result]) -> Iterator[NewMatch]:
        """One for each sound row. A row without sides is no match."""
        every = map(NewMatch, sides, verdicts, *self.context)
        for index, match in enumerate(every):
            if not match.sides and index not in self.table.faults:
                self.skipped.append(match.row)
            elif index in self.faults:
                self.hold(index)
            else:
                yield match

    def sound(self, wanted: Iterable[bool]) -> Iterator[int]:
        """The indexes of the wanted rows, less those that are held back."""
        self.context  # noqa: B018  Reading it finds the faulty dates.
        return (index for index, want in enumerate(wanted) if want and not self.holds_any([index]))

    def holds_any(self, indexes: Iterable[int]) -> bool:
        """Hold back the match that these rows make, if one of them is at fault."""
        faulty = next((index for index in indexes if index in self.faults), None)
        if faulty is not None:
            self.hold(faulty)
        return faulty is not None

    def doubt(self, indexes: Sequence[int], question: Question, reason: str) -> None:
        """A doubt about a few rows holds those back, and does not keep the rest of the file waiting."""
        if len(indexes) * _FEW > len(self.table.rows):
            raise question
        hint = aside(*alternatives(offer.changes for offer in question.offers))
        for index in indexes:
            self.faults.setdefault(index, _DoubtfulError(Message(reason, hint, "."), question.offers))

    def hold(self, index: int, error: InputError | None = None, at: int | None = None) -> None:
        error = error or self.faults[index]
        line, sheet = self.table.lines[index], self.table.sheet.name
        at = next(iter(self.columns[error.field]), None) if at is None else at
        column = None if at is None else at + 1
        reason, kind, offers = Message(error), Fault.UNREADABLE, []
        if isinstance(error, MangledError) and column:
            kind = Fault.MANGLED
            offers = [Offer(text, {"mends": {(sheet, line, column): text}}) for text in error.likely]
        if isinstance(error, _DoubtfulError):
            offers = list(error.offers)
        if isinstance(error, ImplausibleError):
            kind, hint = Fault.IMPOSSIBLE, aside(Option("accept_scores", True))
            reason = Message(reason, " If it is right, accept impossible scores", hint, ".")
            offers = [Offer("Accept impossible scores", {"accept_scores": True})]
        self.held_back.append(HeldBack(line, reason, "", sheet, column, tuple(offers), kind))

    def remarks(self) -> list[str]:
        days = self.columns.profile.holding(self.columns.free(), Holds.DAYS)
        if days and "date" not in self.columns.fields:
            text = f"The matches are undated, since the dates in {self.columns.titles(days)} have no year"
            self.notes.append(Message(text, aside(Option("year", "YEAR"), " gives the first one's"), "."))
        if not self.skipped:
            return self.notes
        rows = listed([f"{line:,}" for line in sorted(self.skipped)])
        return [*self.notes, f"Passed over {counted(len(self.skipped), 'row')} without a match: {rows}."]
