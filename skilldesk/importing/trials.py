"""Trying a proposal on some of a table's rows. Nothing that is shared changes."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property
from itertools import islice
from typing import Any

from skilldesk.domain.errors import InputError
from skilldesk.domain.messages import worded
from skilldesk.domain.names import fold
from skilldesk.domain.progress import Tick
from skilldesk.importing.cells import is_blank
from skilldesk.importing.choices import Choices, Doubt, Question
from skilldesk.importing.known import Known
from skilldesk.importing.layouts import LAYOUTS
from skilldesk.importing.profile import Holds, Profile
from skilldesk.importing.readings import Proposal, Reading
from skilldesk.importing.recognition import SHARED_FIELDS, Columns, recognised
from skilldesk.importing.rows import Rows
from skilldesk.importing.table import FileTable

OF_THE_READING = (Doubt.LAYOUT, Doubt.COLUMNS, Doubt.SIDES, Doubt.WINNER, Doubt.NUMBERS, Doubt.MIRRORED)
"""Each answer to such a question is a reading of its own. Other questions wait until one is chosen."""

_FIRST_ROWS = 200
_MOST_MATCHES = 2_000
_EXAMPLES = 3
_TELLING = (Holds.FLAGS, Holds.OUTCOMES, Holds.OVERTIME, Holds.STATUSES)


class Trials:
    def __init__(self, table: FileTable, known: Known | None, name: str, tick: Tick) -> None:
        """Without `known`, columns can be recognised but no row is read."""
        self.table, self.profile = table, Profile(table)
        self._known, self._name, self._tick = known, name, tick
        self._shared: dict[str, Columns] = {}

    def on(self, table: FileTable) -> "Trials":
        return Trials(table, self._known, self._name, self._tick)

    def shared(self, proposal: Proposal, choices: Choices) -> Columns:
        """The columns with the fields that all layouts have."""
        said = choices.columns, choices.layout, choices.year, choices.statuses, choices.outcomes
        key = repr((proposal.header, proposal.guesses, said))
        if key not in self._shared:
            columns = Columns(self.profile, choices, proposal.header, proposal.guesses)
            self._shared[key] = recognised(columns)
        return self._shared[key].with_fields(self._shared[key].fields)

    def columns(self, proposal: Proposal, choices: Choices) -> Columns | None:
        """None if the proposal's layout does not fit. It may ask a `Question`."""
        layout, columns = LAYOUTS[proposal.layout], self.shared(proposal, choices)
        if not {name for name, given in columns.chosen.items() if given} <= {*SHARED_FIELDS, *layout.fields}:
            return None
        taken = {at for given in proposal.given.values() for at in given}
        columns.fields = {
            name: found
            for name, found in columns.fields.items()
            if name in columns.chosen or taken.isdisjoint(found)
        } | {name: list(given) for name, given in proposal.given.items() if name not in columns.chosen}
        return columns if layout.recognise(columns) else None

    def read(self, proposal: Proposal, columns: Columns, choices: Choices) -> Reading:
        """Raises a `Question` that is `OF_THE_READING`, and assumes the first answer to any other."""
        layout = LAYOUTS[proposal.layout]
        assumed: list[Mapping[str, Any]] = []
        while self._known:
            tried = columns.with_fields(columns.fields, None if layout.distinct else self._excerpt)
            rows = Rows(tried, choices, self._known, self._name, lambda _: self._tick(0), layout.exact)
            try:
                matches = list(islice(layout.read(rows), _MOST_MATCHES))
            except Question as question:
                if question.offers and question.kind in OF_THE_READING:
                    raise
                if not question.offers or question.offers[0].changes in assumed:
                    return Reading(proposal, layout, columns.fields, problem=question)
                assumed.append(changes := question.offers[0].changes)
                choices = choices.changed(**changes)
                mapped = {
                    name: list(map(self.table.find, one)) for name, one in changes.get("columns", {}).items()
                }
                columns = columns.with_fields(columns.fields | mapped)
                continue
            except InputError as error:
                return Reading(proposal, layout, columns.fields, problem=error)
            held = {one.row: worded(one.reason) for one in rows.held_back}
            twice = {one.row: "A name appears twice." for one in matches if _has_a_name_twice(one.sides)}
            sound = [one for one in matches if one.row not in twice]
            if assumed and "qualifier" not in proposal.given:
                tried.fields.pop("qualifier", None)  # Its column may tell matches apart, and not namesakes.
            return Reading(proposal, layout, tried.fields, sound, held | twice)
        return Reading(proposal, layout, columns.fields)

    @cached_property
    def _excerpt(self) -> FileTable:
        """The first rows, and some with each rare word or score that could change a result."""
        table, profile = self.table, self.profile
        if len(table.rows) <= 2 * _FIRST_ROWS:
            return table
        wanted = set(range(_FIRST_ROWS))
        for at in range(len(table.header)):
            if profile.holds(at) in _TELLING:
                cells = table.column(at)
                wanted.update(map(cells.index, sorted(set(profile.cells(at)))[:20]))
            elif profile.holds(at) is Holds.SCORES and not profile.is_filled(at):
                filled = (index for index, row in enumerate(table.rows) if not is_blank(row[at]))
                wanted.update(islice(filled, _EXAMPLES))
        kept = sorted(wanted)
        return replace(
            table,
            rows=[table.rows[index] for index in kept],
            lines=[table.lines[index] for index in kept],
            faults={at: table.faults[index] for at, index in enumerate(kept) if index in table.faults},
        )


def _has_a_name_twice(sides: tuple[tuple[str, ...], ...]) -> bool:
    names = [fold(name) for side in sides for name in side]
    return len(set(names)) < len(names)
