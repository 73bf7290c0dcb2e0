"""A chart's axes and marks as pyqtgraph's items."""

import html
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QFontMetrics, QPen

from skilldesk.gui.theme import series_colour
from skilldesk.presentation.charts import Axis, Band, Bars, Dots, Line, Mark, Rules, Text
from skilldesk.presentation.charts.axes import ROW_PIXELS, shortened

pg.setConfigOptions(antialias=True)

_LONGEST_ROW = 26


class Ruler(pg.AxisItem):  # type: ignore[misc]
    """Takes its ticks from the chart's axis, so that they are the same as in a report."""

    def __init__(self, side: str) -> None:
        self.axis, self._title = Axis(), ""
        super().__init__(side)
        self.setStyle(hideOverlappingLabels=False, textFillLimits=[(0, 9)])

    def show_axis(self, axis: Axis) -> None:
        self.axis = axis
        self.setVisible(not axis.hidden)
        self._show_title(axis.title)
        self.setGrid(30 if axis.rows is None else False)
        self.setZValue(-1000)  # Keeps the grid behind the marks.

    def _show_title(self, title: str) -> None:
        self._title = title
        # Without empty ranges, pyqtgraph would show 0.1 as 100 and add "x0.001" to the title.
        self.setLabel(html.escape(title) or None, siPrefixEnableRanges=())
        self.resizeEvent()  # Centres the new title.

    def boundingRect(self) -> QRectF:
        """With a margin, because pyqtgraph drops a label at either end that sticks out of this."""
        return QRectF(super().boundingRect()).adjusted(-16, -8, 16, 8)

    def mark_out(self, span: tuple[float, float], pixels: float) -> None:
        upright = self.orientation == "left"
        ticks = self.axis.ticks(*span, pixels, 30 if upright else 55)
        ticks = [(at, shortened(text, _LONGEST_ROW)) for at, text in ticks]
        font = self.getViewWidget().font()
        title = QFontMetrics(font).elidedText(self.axis.title, Qt.TextElideMode.ElideRight, int(pixels) + 8)
        if title and title != self._title:
            self._show_title(title)
        if self.axis.rows is not None and pixels < 1.6 * ROW_PIXELS * (span[1] - span[0]):
            font.setPixelSize(ROW_PIXELS)
        self.setTickFont(font)
        self.setTicks([ticks])
        if upright:
            metrics = QFontMetrics(font)
            widest = max((metrics.horizontalAdvance(text) for _, text in ticks), default=0)
            self.setWidth(widest + (34 if self.axis.title else 12))


def items_of(mark: Mark, density: float) -> list[Any]:
    """Pens count the device's own pixels, of which `density` make one of the chart's."""
    colour = _colour(mark, mark.colour)
    match mark:
        case Line():
            return [pg.PlotCurveItem(mark.x, mark.y, pen=_pen(mark, density))]
        case Rules():
            across, up = np.c_[mark.x, mark.x2].ravel(), np.c_[mark.y, mark.y2].ravel()
            return [pg.PlotCurveItem(across, up, connect="pairs", pen=_pen(mark, density))]
        case Band():
            edges = (pg.PlotCurveItem(mark.x, edge) for edge in (mark.y, mark.y2))
            return [pg.FillBetweenItem(*edges, brush=colour)]
        case Bars():
            pen = QPen(Qt.PenStyle.NoPen)
            return [pg.BarGraphItem(x0=mark.x, y0=mark.y, x1=mark.x2, y1=mark.y2, brush=colour, pen=pen)]
        case Dots():
            brush = colour if mark.colours is None else [_colour(mark, at) for at in mark.colours.tolist()]
            dots = pg.ScatterPlotItem(mark.x, mark.y, size=mark.size, brush=brush, pen=None)
            return [*items_of(mark.ranges, density), *[dots] * bool(np.any(mark.size))]
        case Text():
            notes = [pg.TextItem(text, colour, anchor=mark.anchor) for text in mark.texts]
            for note, x, y in zip(notes, mark.x, mark.y, strict=True):
                note.setPos(x, y)
            return notes
    raise TypeError(f"A plot cannot draw {type(mark).__name__}.")


def legend_sample(mark: Mark, density: float) -> Any:
    """A stretch of line in the mark's style. A click on it in the legend makes it hidden or shown."""
    line = mark if isinstance(mark, Line | Rules) else Line(mark.x, mark.y, colour=mark.colour, width=8)
    return pg.PlotCurveItem(pen=_pen(line, density))


def _colour(mark: Mark, index: int) -> QColor:
    return series_colour(index, round(255 * mark.opacity))


def _pen(mark: Line | Rules, density: float) -> Any:
    style = Qt.PenStyle.DashLine if mark.dashed else Qt.PenStyle.SolidLine
    pen = pg.mkPen(_colour(mark, mark.colour), width=mark.width * density, style=style)
    pen.setCapStyle(Qt.PenCapStyle.FlatCap)
    return pen
