"""A chart in the window, with tips, clicks, zooming, the current look, copying and saving."""

import dataclasses
import html
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QBuffer, QEvent, QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QAction, QCursor, QImage, QPainter, QResizeEvent
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QApplication, QSizePolicy, QToolTip, QWidget

from skilldesk.gui import theme
from skilldesk.gui.basics import column, tooltip
from skilldesk.gui.widgets.plot_items import Ruler, items_of, legend_sample
from skilldesk.gui.widgets.plot_saving import SavePlotDialog
from skilldesk.presentation.charts import Band, Chart, Dots, Hit, Line, Mark
from skilldesk.presentation.charts.axes import ROW_PIXELS, shortened
from skilldesk.presentation.charts.marks import evenly
from skilldesk.presentation.charts.numbers import numbers_of
from skilldesk.presentation.colours import ORANGE
from skilldesk.presentation.tables import delimited

_MOST_POINTS = 600
"""Of a mark, in view. Smooth lines two pixels wide are slow to draw, so longer ones are thinned."""
_LEAST_ROW_PIXELS, _FEWEST_ROWS = 3, 4
_LONGEST_NAME, _LEGEND_SAMPLE_PIXELS = 28, 46
_PICTURE_DENSITY, _TITLE_PIXELS = 2, 36


class Plot(QWidget):
    """Shows a `Chart`. Only as much is drawn as there is room for, and zooming in brings out the rest."""

    record_clicked = Signal(int)
    """The id of the record nearest to a click."""

    def __init__(self, name: str, density: float | None = None) -> None:
        """`density` is the pixel ratio to draw for, if not the screen's."""
        super().__init__(accessibleName=name)
        self._density = density
        self.chart = Chart(name)
        self.drawn: list[Mark] = []
        """The chart's marks as they are on screen, and then the highlighted dot."""
        self._highlighted: list[Mark] = []
        self._samples: dict[str, Any] = {}
        self._rulers = {side: Ruler(side) for side in ("bottom", "left")}
        self.view = pg.PlotWidget(enableMenu=False, axisItems=self._rulers)
        self.view.setAccessibleName(name)
        self.item: Any = self.view.getPlotItem()
        self.item.hideButtons()
        self.item.disableAutoRange()
        self.item.setContentsMargins(4, 8, 16, 4)
        self._add_legend()
        self.setLayout(column(self.view))
        self.setMinimumSize(200, 140)
        self.setFocusProxy(self.view)
        self._follow_look()
        self.view.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        for text, act in (
            ("Save as a picture…", lambda: SavePlotDialog(self, self.chart.title, self.picture).start()),
            ("Copy the picture", self._copy_picture),
            ("Copy the numbers", self._copy_numbers),
            ("Reset zoom", self.reset_zoom),
        ):
            action = QAction(text, self)
            action.triggered.connect(act)
            self.view.addAction(action)
        self.every_row = QAction("Show every row", self, visible=False)
        self.every_row.triggered.connect(lambda: self.item.setYRange(-1, len(self.chart.y.rows or ())))
        self.view.addAction(self.every_row)
        self._drawing = False
        self._opened_on: list[float] = []
        self.item.vb.sigRangeChanged.connect(self._follow_view)
        self.item.vb.sigResized.connect(self._follow_size)
        self.view.scene().sigMouseMoved.connect(self._hover)
        self.view.scene().sigMouseClicked.connect(self._click)

    def _add_legend(self) -> None:
        """In a row of its own above the plot, where it hides nothing."""
        self.legend = pg.LegendItem(horSpacing=8)
        self.legend.layout.setContentsMargins(0, 0, 0, 0)
        self.legend.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Fixed)
        self.item.layout.removeItem(self.item.titleLabel)
        self.item.layout.addItem(self.legend, 0, 1, Qt.AlignmentFlag.AlignLeft)

    def show_chart(self, chart: Chart, *, keep_zoom: bool = False) -> None:
        self.chart, self._highlighted, self._drawing = chart, [], True
        self._rulers["bottom"].show_axis(chart.x)
        self._rulers["left"].show_axis(chart.y)
        self._samples = {mark.name: legend_sample(mark, self.density) for mark in chart.legend}
        for sample in self._samples.values():
            sample.visibleChanged.connect(self._draw)
        self._fill_legend()
        self.every_row.setVisible(self._x_follows_rows and chart.y.span is not None)
        self.item.invertY(chart.y.rows is not None)
        self.item.setMouseEnabled(x=not self._x_follows_rows, y=True)
        if chart.y.rows is None:
            self.item.setLimits(yMin=None, yMax=None, minYRange=None)
        else:
            (top, bottom), count = chart.y_span(), len(chart.y.rows)
            self.item.setLimits(yMin=top, yMax=max(bottom, count - 0.4), minYRange=min(count, _FEWEST_ROWS))
        if not keep_zoom:
            self.reset_zoom()
        self._draw()

    def reset_zoom(self) -> None:
        across = None if self._x_follows_rows else self.chart.x_span(self.chart.placed)
        first, last = self.chart.y_span()
        if self._x_follows_rows and self.chart.y.span:  # A short plot opens on as many rows as it can name.
            last = min(last, first + max(self.item.vb.height() / ROW_PIXELS, _FEWEST_ROWS))
        self.item.setRange(xRange=across, yRange=(first, last), padding=0)
        self._opened_on = self.item.viewRange()[1]

    def highlight(self, record_id: int | None) -> None:
        """Picks out the dot of one record, and scrolls to its row."""
        self._highlighted = [
            dataclasses.replace(
                mark.take(at), colour=ORANGE, colours=None, size=11, range_width=3, range_opacity=1
            )
            for mark in self.chart.placed
            if isinstance(mark, Dots) and mark.ids is not None
            if len(at := np.flatnonzero(mark.ids == record_id))
        ]
        top, bottom = self.item.viewRange()[1]
        for mark in self._highlighted:
            if self.chart.y.rows is not None and not top <= (row := mark.y[0]) <= bottom:
                self._drawing = True
                self.item.setYRange(row - (bottom - top) / 2, row + (bottom - top) / 2, padding=0)
        self._draw()

    def hit(self, x: float, y: float) -> Hit | None:
        """What is nearest to a point, given in the units of the axes."""
        return self.chart.hit(x, y, *self.item.viewRange())

    @property
    def density(self) -> float:
        return self._density or self.devicePixelRatioF()

    @property
    def _x_follows_rows(self) -> bool:
        return self.chart.y.rows is not None and self.chart.x.span is None

    @property
    def _hidden(self) -> set[str]:
        return {name for name, sample in self._samples.items() if not sample.isVisible()}

    def _follow_size(self) -> None:
        if self._x_follows_rows and self.item.viewRange()[1] == self._opened_on:
            self.reset_zoom()
        self._follow_view()

    def _follow_view(self) -> None:
        if self._drawing:
            return
        if self._x_follows_rows or any(len(mark.x) > _MOST_POINTS for mark in self.chart.marks):
            self._draw()
        else:
            self._mark_out_axes()

    def _draw(self) -> None:
        self._drawing = True  # Drawing can move the axes, which must not start another drawing.
        self.drawn = [self._in_view(mark) for mark in self.chart.placed if mark.name not in self._hidden]
        if self._x_follows_rows:
            self.item.setXRange(*self.chart.x_span(self.drawn), padding=0)
        self.drawn += self._highlighted
        self.item.clear()
        for mark in self.drawn:
            for item in items_of(mark, self.density):
                self.item.addItem(item, ignoreBounds=True)
        self._mark_out_axes()
        self._drawing = False

    def _in_view(self, mark: Mark) -> Mark:
        (left, right), (low, high) = self.item.viewRange()
        if self._x_follows_rows and isinstance(mark, Dots):
            rows, pixels = np.flatnonzero((low <= mark.y) & (mark.y <= high)), self.item.vb.height()
            dots = mark.take(rows[evenly(len(rows), max(int(pixels / _LEAST_ROW_PIXELS), 2))])
            largest = max(0.75 * pixels / (high - low), _LEAST_ROW_PIXELS)
            return dataclasses.replace(
                dots, size=dots.size * min(largest / float(np.min(mark.size, initial=10)), 1)
            )
        if len(mark.x) <= _MOST_POINTS:
            return mark
        if isinstance(mark, Line | Band):
            first, last = np.searchsorted(mark.x, [left, right])
            mark = mark.take(np.arange(max(first - 1, 0), min(last + 1, len(mark.x))))
        elif isinstance(mark, Dots):
            mark = mark.take(np.flatnonzero((left <= mark.x) & (mark.x <= right)))
        return mark.thinned(_MOST_POINTS)

    def _mark_out_axes(self) -> None:
        across, up = self.item.viewRange()
        self._rulers["left"].mark_out(up, self.item.vb.height())
        self._rulers["bottom"].mark_out(across, self.item.vb.width())

    def _fill_legend(self) -> None:
        names = [shortened(name, _LONGEST_NAME) for name in self._samples]
        widest = max(map(self.fontMetrics().horizontalAdvance, names), default=0) + _LEGEND_SAMPLE_PIXELS
        self.legend.clear()
        self.legend.setColumnCount(max(min((self.width() - 70) // widest, len(names)), 1))
        for name, sample in zip(names, self._samples.values(), strict=True):
            self.legend.addItem(sample, html.escape(name))  # The legend reads HTML.

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fill_legend()

    def picture(self, kind: str, size: QSize | None = None, title: str = "") -> bytes:
        """The part in view, as `png` or `svg`. pyqtgraph's own SVG exporter fails on current PySide6."""
        size = size or self.size() * _PICTURE_DENSITY
        whole = QRectF(0, 0, size.width() / _PICTURE_DENSITY, size.height() / _PICTURE_DENSITY)
        area = whole.adjusted(0, _TITLE_PIXELS * bool(title), 0, 0)
        twin = self._twin(area.size().toSize(), 1 if kind == "svg" else _PICTURE_DENSITY)
        buffer = QBuffer()
        buffer.open(QBuffer.OpenModeFlag.WriteOnly)
        if kind == "svg":
            drawing = QSvgGenerator()
            drawing.setOutputDevice(buffer)
            drawing.setResolution(self.logicalDpiX())
            drawing.setSize(whole.size().toSize())
            drawing.setViewBox(whole)
            drawing.setTitle(title or self.accessibleName())
            twin._paint(QPainter(drawing), whole, area, title)
        else:
            image = QImage(size, QImage.Format.Format_RGB32)
            image.setDevicePixelRatio(_PICTURE_DENSITY)
            twin._paint(QPainter(image), whole, area, title)
            image.save(buffer, "PNG")  # type: ignore[call-overload]
        twin.close()
        twin.deleteLater()
        return bytes(buffer.data().data())

    def _twin(self, size: QSize, density: float) -> "Plot":
        """The same view, laid out afresh at another size and never shown."""
        twin = Plot(self.accessibleName(), density)
        twin.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
        twin.resize(size)
        twin.show()
        marks = [mark for mark in self.chart.marks if mark.name not in self._hidden]
        twin.show_chart(dataclasses.replace(self.chart, marks=marks))
        across, up = self.item.viewRange()
        # A plot of rows that has not been moved opens on as many as the new size can name.
        if not (self._x_follows_rows and up == self._opened_on):
            twin.item.setRange(xRange=across, yRange=up, padding=0)
        twin._highlighted = self._highlighted
        for _ in range(2):  # The names' width and the room for ticks depend on each other.
            twin.view.scene().prepareForPaint()
            twin.item.layout.activate()
            twin._draw()
        return twin

    def _copy_picture(self) -> None:
        QApplication.clipboard().setImage(QImage.fromData(self.picture("png", title=self.chart.title)))

    def _copy_numbers(self) -> None:
        table = numbers_of(self.chart)
        QApplication.clipboard().setText(delimited([[one.title for one in table.columns], *table.rows], "\t"))

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.DevicePixelRatioChange and self.layout():
            self.show_chart(self.chart, keep_zoom=True)
        return super().event(event)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() in (QEvent.Type.PaletteChange, QEvent.Type.StyleChange) and self.layout():
            self._follow_look()
        super().changeEvent(event)

    def _paint(self, painter: QPainter, whole: QRectF, area: QRectF, title: str) -> None:
        """In export mode markers are drawn as shapes, not from pyqtgraph's cache of pixels."""
        exporting = [item for item in self.view.scene().items() if hasattr(item, "setExportMode")]
        for item in exporting:
            item.setExportMode(True, {"antialias": True, "painter": painter})
        with painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.fillRect(whole, self.view.backgroundBrush())
            self.view.scene().prepareForPaint()
            self.view.scene().render(painter, area, QRectF(self.view.rect()))
            font, room = self.font(), QRectF(14, 6, whole.width() - 28, _TITLE_PIXELS - 6)
            font.setPixelSize(_TITLE_PIXELS // 2)
            font.setBold(True)
            painter.setFont(font)
            painter.setPen(theme.colour("text"))
            fitted = painter.fontMetrics().elidedText(title, Qt.TextElideMode.ElideRight, int(room.width()))
            painter.drawText(room, Qt.AlignmentFlag.AlignVCenter, fitted)
        for item in exporting:
            item.setExportMode(False)

    def _follow_look(self) -> None:
        self.view.setBackground(theme.colour("base"))
        self.legend.setLabelTextColor(theme.colour("text"))
        for _sample, entry in self.legend.items:
            entry.setText(entry.text)
        for ruler in self._rulers.values():
            ruler.setPen(theme.colour("muted"))
            ruler.setTextPen(theme.colour("muted"))

    def _hit_at(self, position: QPointF) -> Hit | None:
        if not self.item.vb.sceneBoundingRect().contains(position):
            return None
        point = self.item.vb.mapSceneToView(position)
        return self.hit(point.x(), point.y())

    def _hover(self, position: QPointF) -> None:
        if hit := self._hit_at(position):
            QToolTip.showText(QCursor.pos(), tooltip(hit.text), self)

    def _click(self, event: Any) -> None:
        if event.button() != Qt.MouseButton.LeftButton:
            return
        position = event.scenePos()
        if self.chart.y.rows is not None:  # A click on a row's name counts as one on the row.
            position.setX(max(position.x(), self.item.vb.sceneBoundingRect().left() + 1))
        if (hit := self._hit_at(position)) and hit.id is not None:
            self.record_clicked.emit(hit.id)
