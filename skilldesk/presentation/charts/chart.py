"""A chart, what it opens on, and what the pointer is over."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np

from skilldesk.domain.games import Floats
from skilldesk.presentation.cells import Kind
from skilldesk.presentation.charts.axes import Axis
from skilldesk.presentation.charts.marks import Bars, Dots, Mark
from skilldesk.presentation.tables import Table

Span = tuple[float, float]
"""From low to high, in the units of `Axis.placed`."""


class Hit(NamedTuple):
    """What the pointer is over, and the record that a click there leads to."""

    text: str
    kind: Kind | None = None
    id: int | None = None


@dataclass(frozen=True, eq=False)
class Chart:
    title: str
    x: Axis = field(default_factory=Axis)
    y: Axis = field(default_factory=Axis)
    marks: Sequence[Mark] = ()
    """Later marks are drawn over earlier ones."""
    pointing: Literal["x", "y", "xy"] = "xy"
    """Which distance finds the nearest point. By `x`, every mark tells of its own nearest point."""
    numbers: Callable[[], Table] | None = None
    """What to copy for a spreadsheet, where the marks' own positions would not say it."""

    @cached_property
    def placed(self) -> list[Mark]:
        """The marks in the evenly spaced units of the axes, less any dots that have no position."""
        marks = [mark.mapped(self.x.placed, self.y.placed) for mark in self.marks]
        return [
            mark.take(np.flatnonzero(np.isfinite(mark.x + mark.y))) if isinstance(mark, Dots) else mark
            for mark in marks
        ]

    @property
    def legend(self) -> list[Mark]:
        return [mark for mark in self.marks if mark.name]

    def y_span(self) -> Span:
        if self.y.rows is not None and not self.y.span:
            return -0.6, max(len(self.y.rows), 1) - 0.4
        return _span(self.y, (y for mark in self.placed for y in mark.positions(mark.UP).values()), 0.04)

    def x_span(self, marks: Iterable[Mark]) -> Span:
        """What the axis asks for, or else enough for these placed marks."""
        return _span(self.x, (x for mark in marks for x in mark.positions(mark.ACROSS).values()), 0.03)

    def hit(self, x: float, y: float, x_span: Span, y_span: Span) -> Hit | None:
        """The nearest point as it looks on a plot that shows these spans."""
        found = []
        for mark in self.placed:
            if mark.tip and len(mark.x):
                x2, y2 = (mark.x2, mark.y2) if isinstance(mark, Bars) else (mark.x, mark.y)
                across = _gap(x, mark.x, x2) / (x_span[1] - x_span[0]) * ("x" in self.pointing)
                up = _gap(y, mark.y, y2) / (y_span[1] - y_span[0]) * ("y" in self.pointing)
                at = int((distances := np.hypot(across, up)).argmin())
                record = None if mark.ids is None else int(mark.ids[at])
                found.append((distances[at], Hit(mark.tip(at), mark.kind, record)))
        if not found:
            return None
        nearest = min(found, key=lambda one: one[0])[1]
        if self.pointing == "x":
            return nearest._replace(text="\n".join(hit.text for _, hit in found))
        return nearest


def _gap(point: float, one_end: Floats, other_end: Floats) -> Floats:
    return np.asarray(point - np.clip(point, np.minimum(one_end, other_end), np.maximum(one_end, other_end)))


def _span(axis: Axis, positions: Iterable[Floats], padding: float) -> Span:
    values = axis.placed(np.array(axis.span)) if axis.span else np.concatenate([np.zeros(0), *positions])
    if not len(values := values[np.isfinite(values)]):
        return 0, 1
    low, high = float(values.min()), float(values.max())
    margin = 1 if high - low < 1e-9 else 0 if axis.span else (high - low) * padding
    return low - margin, high + margin
