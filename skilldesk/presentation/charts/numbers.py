"""The numbers that a chart draws, as a table."""

from collections.abc import Iterator

import numpy as np

from skilldesk.domain.games import Floats
from skilldesk.presentation.cells import Cell
from skilldesk.presentation.charts.axes import Axis
from skilldesk.presentation.charts.chart import Chart
from skilldesk.presentation.charts.marks import Band, Bars, Dots, Line, Mark
from skilldesk.presentation.columns import Column
from skilldesk.presentation.tables import Table


def numbers_of(chart: Chart) -> Table:
    """A row for each point. Marks with no tip and no name are only guides to the eye."""
    if chart.numbers:
        return chart.numbers()
    titles = ("Name", chart.x.title or "Date" * (chart.x.scale == "date"), chart.y.title, "From", "To")
    columns = [
        Column(key, title) for key, title in zip(("name", "x", "y", "from", "to"), titles, strict=True)
    ]
    marks = [one for one in chart.marks if isinstance(one, Line | Dots | Bars) and (one.tip or one.name)]
    return Table(columns, [row for mark in marks for row in _rows(chart, mark)]).without_empty()


def _rows(chart: Chart, mark: Mark) -> Iterator[tuple[Cell, ...]]:
    nothing: list[Cell] = [None] * len(mark.x)
    names: list[Cell] = [mark.name or None] * len(mark.x)
    across, up = _cells(chart.x, mark.x), _cells(chart.y, mark.y)
    if (rows := chart.y.rows) is not None:
        middles = (mark.y + mark.y2) / 2 if isinstance(mark, Bars) else mark.y
        names, up = [rows[round(row)] for row in middles.tolist()], nothing
    elif isinstance(mark, Dots) and mark.tip and mark.ids is not None:
        names = [mark.tip(at).partition("\n")[0] for at in range(len(mark.x))]
    axis, *ends = _range(chart, mark)
    low, high = (nothing if end is None else _cells(axis, end) for end in ends)
    return zip(names, nothing if isinstance(mark, Bars) else across, up, low, high, strict=True)


def _range(chart: Chart, mark: Mark) -> tuple[Axis, Floats | None, Floats | None]:
    if isinstance(mark, Bars):
        return chart.x, mark.x, mark.x2
    if isinstance(mark, Dots):
        return (chart.y, mark.low, mark.high) if mark.left is None else (chart.x, mark.left, mark.right)
    for band in chart.marks:
        if isinstance(band, Band) and band.x is mark.x and band.y is not mark.y:
            return chart.y, band.y, band.y2
    return chart.y, None, None


def _cells(axis: Axis, values: Floats) -> list[Cell]:
    if axis.scale == "date":
        return list(np.floor(values).astype("int64").astype("M8[D]").astype(str).tolist())
    return [float(f"{value:z.6g}") if np.isfinite(value) else None for value in values.tolist()]
