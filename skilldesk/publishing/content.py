"""A report as plain text, tables and charts. Nothing here is markup: each output escapes for itself."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from typing import NamedTuple, Self

from skilldesk.domain.dates import show_date
from skilldesk.presentation.cells import Cell, Stacked
from skilldesk.presentation.charts import Chart
from skilldesk.presentation.charts.bracket import Bracket
from skilldesk.presentation.columns import Column
from skilldesk.presentation.tables import Table
from skilldesk.tournaments.crosstable import ONESELF


class Moves(Column):
    """Places gained or lost, as arrows."""

    def show(self, cell: Cell) -> str:
        if isinstance(cell, int | float):
            return f"{'▲' if cell > 0 else '▼'}{abs(cell):,}"
        return cell or ""


class Highlight(NamedTuple):
    label: str
    value: str
    detail: str = ""


@dataclass(frozen=True)
class Section:
    heading: str = ""
    table: Table | None = None
    chart: Chart | None = None
    bracket: Bracket | None = None
    lines: Sequence[str] = ()
    """Each row in words, for a chat, where columns do not line up."""
    bands: Sequence[str] = ()
    """Each row's subheading, such as its round. It is shown where it changes."""
    strong: Collection[str] = ()
    """The keys of the columns to stress."""
    minor: Collection[str] = ()
    """The keys of the columns that a phone can do without."""
    grid: bool = False
    """Whether it is a crosstable, with centred cells between rules."""
    to_fill: bool = False
    """Whether it is filled in by hand, and so needs tall rows between rules."""
    total: int = 0
    """How many rows there were before any were cut."""
    keep_last: bool = False
    """Whether a table that is too long loses its first rows, and not its last."""

    @property
    def notes(self) -> list[str]:
        if self.table is None:
            return []
        shown, which = len(self.table.rows), "latest" if self.keep_last else "first"
        cut = [f"Only the {which} {shown:,} of {self.total:,} are shown."] if shown < self.total else []
        return [*cut, *self.table.notes]

    def texts(self) -> list[list[str]]:
        """The cells as shown. In a crosstable each meeting, or part of a record, has a line to itself."""
        if self.table is None:
            return []
        columns = self.table.columns
        return [[self.text(*one) for one in zip(columns, row, strict=True)] for row in self.table.rows]

    @staticmethod
    def text(column: Column, cell: Cell) -> str:
        return "\n".join(cell.lines) if isinstance(cell, Stacked) else column.show(cell)

    def band_at(self, row: int) -> str | None:
        """The subheading that starts at this row, if one does."""
        starts = self.bands and (row == 0 or self.bands[row] != self.bands[row - 1])
        return self.bands[row] if starts else None

    def tone(self, column: Column, cell: Cell) -> str:
        """`up`, `down`, `strong`, `self` on a crosstable's diagonal, or nothing."""
        if self.grid and cell == ONESELF and column.number_format is not None:
            return "self"
        if isinstance(column, Moves) and isinstance(cell, int | float):
            return "up" if cell > 0 else "down"
        return "strong" if column.key in self.strong else ""

    def shortened(self, most: int) -> Self:
        if self.table is None or len(self.table.rows) <= most:
            return self
        kept = slice(-most, None) if self.keep_last else slice(most)
        return replace(
            self,
            table=self.table.take(kept),
            lines=self.lines[kept],
            bands=self.bands[kept],
            total=max(self.total, len(self.table.rows)),
        )


@dataclass(frozen=True)
class Content:
    """What a report says. `Report` adds the ways to show and save it."""

    sections: Sequence[Section]
    method: Sequence[str]
    highlights: Sequence[Highlight] = ()
    lead: str = ""
    """The finding in a sentence."""
    warnings: Sequence[str] = ()
    title: str = ""
    kind: str = ""
    subtitle: str = ""
    last_day: str | None = None
    """The date of the latest result."""
    zoom: float = 1
    """How much larger than usual its type is."""
    made: str = field(default_factory=lambda: date.today().isoformat())

    @property
    def credit(self) -> str:
        return f"Made with SkillDesk on {show_date(self.made)}"

    def shortened(self, most: int) -> Self:
        """With no table longer than `most` rows."""
        return replace(self, sections=[section.shortened(most) for section in self.sections])
