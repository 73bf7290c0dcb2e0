"""The window's drawing of a chart."""

import numpy as np
import pytest
from PySide6.QtCore import QPointF, QSize, Qt
from PySide6.QtGui import QImage
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from skilldesk.gui.widgets import plot_saving
from skilldesk.gui.widgets.plot import Plot
from skilldesk.presentation.charts import Axis, Band, Bars, Chart, Dots, Line, Rules, Text
from skilldesk.presentation.colours import SERIES
from skilldesk.presentation.tables import delimited
from tests.gui.driver import click_plot, press, type_text


@pytest.fixture
def plot(qtbot):
    plot = Plot("Trial")
    qtbot.addWidget(plot)
    plot.resize(500, 400)
    with qtbot.waitExposed(plot):
        plot.show()
    return plot


def values(*numbers):
    return np.array(numbers, dtype=float)


def labels(plot, side):
    return [text for _, text in plot.item.getAxis(side)._tickLevels[0]]


def colour_at(plot, x, y):
    QApplication.processEvents()
    place = plot.view.mapFromScene(plot.item.vb.mapViewToScene(QPointF(x, y)))
    return plot.view.grab().toImage().pixelColor(place).name()


def long_table(count):
    rows = np.arange(count, dtype=float)
    dots = Dots(-rows, rows, left=-rows - 1, right=1 - rows, tip=str, ids=np.arange(count) + 100)
    return Chart("", y=Axis(rows=[f"Row {at}" for at in range(count)], span=(-0.6, 9.6)), marks=[dots])


def choose(plot, text):
    next(action for action in plot.view.actions() if action.text() == text).trigger()
    QApplication.processEvents()


def test_a_plot_saves_at_a_chosen_size_under_a_title(plot, tmp_path, monkeypatch):
    plot.show_chart(Chart("Line", marks=[Line(values(1, 2), values(3, 4), name="<i>Ann")]))
    for name, typed in (("plot.png", ("Club", "900", "700")), ("plot.svg", ("<b>Club",))):
        monkeypatch.setattr(plot_saving, "ask_new_file", lambda *_, name=name: tmp_path / name)
        choose(plot, "Save as a picture…")
        for text in typed:
            press("Ctrl+A")
            type_text(text)
            press("Tab")
        press("Ctrl+Return")
    assert QImage(str(tmp_path / "plot.png")).size() == QSize(900, 700)
    drawing = (tmp_path / "plot.svg").read_text()
    assert 'viewBox="0 0 450 350"' in drawing
    assert ">&lt;i&gt;Ann</text>" in drawing and ">&lt;b&gt;Club</text>" in drawing


def test_a_line_is_as_thick_in_a_fine_picture_as_on_the_screen(plot):
    line = Line(values(0, 2), values(1, 1), width=6)
    plot.show_chart(Chart("", Axis(hidden=True), Axis(hidden=True), [line]))
    choose(plot, "Copy the picture")
    image = QApplication.clipboard().image()
    down = [image.pixelColor(500, y).name() for y in range(image.height())]
    assert (image.width(), down.count(SERIES[0])) in ((1000, 11), (1000, 12))


def test_the_numbers_are_copied_with_names_dates_and_ranges(plot):
    days = values(0, 365)
    marks = [Band(days, values(1, 2), values(5, 6)), Line(days, values(3, 4.5), name="=Ann")]
    for chart, copied in (
        (long_table(2), [["Name", "", "From", "To"], ["Row 0", 0, -1, 1], ["Row 1", -1, -2, 0]]),
        (
            Chart("", Axis("Date", "date"), Axis("Rating"), marks),
            [
                ["Name", "Date", "Rating", "From", "To"],
                ["=Ann", "1970-01-01", 3, 1, 5],
                ["=Ann", "1971-01-01", 4.5, 2, 6],
            ],
        ),
    ):
        plot.show_chart(chart)
        choose(plot, "Copy the numbers")
        floats = [[float(cell) if isinstance(cell, int) else cell for cell in row] for row in copied]
        assert QApplication.clipboard().text() == delimited(floats, "\t")


def test_an_axis_title_is_shortened_to_the_room_that_it_has(plot):
    plot.show_chart(Chart("", y=Axis("A very long title " * 9)))
    QApplication.processEvents()
    assert 300 < plot.item.getAxis("left").label.boundingRect().width() < plot.height()


def test_an_axis_shows_small_numbers_as_they_are(plot):
    plot.show_chart(Chart("", Axis("Rating", span=(-0.2, 0.2))))
    assert {"-0.1", "0", "0.1"} <= set(labels(plot, "bottom"))
    assert "x0" not in plot.item.getAxis("bottom").labelString()


def test_every_kind_of_mark_is_drawn_where_it_belongs(plot):
    marks = [
        Line(values(0, 2), values(1.5, 1.5), width=6),
        Band(values(2, 4), values(1, 1), values(2, 2), colour=1, opacity=1),
        Bars(values(5), values(1), values(6), values(2), colour=2),
        Rules(values(7), values(1.5), values(8), values(1.5), colour=3, width=6),
        Dots(values(9.5), values(1.5), colour=4, size=12),
        Text(values(5), values(3), ["<b>Final"]),
    ]
    plot.show_chart(Chart("", Axis(span=(0, 10), hidden=True), Axis(span=(0, 4), hidden=True), marks))
    assert [colour_at(plot, x, 1.5) for x in (1, 3, 5.5, 7.5, 9.5)] == list(SERIES[:5])
    assert b"&lt;b&gt;Final" in plot.picture("svg")


def test_a_long_table_opens_on_its_top_and_draws_only_what_fits(plot):
    plot.show_chart(long_table(50_000))
    assert labels(plot, "left") == [f"Row {at}" for at in range(10)]
    choose(plot, "Show every row")
    assert 50 < len(plot.drawn[0].x) < 140
    assert plot.item.viewRange()[0][0] < -49_999
    plot.reset_zoom()
    plot.highlight(40_100)
    assert "Row 40000" in labels(plot, "left")
    assert colour_at(plot, -40_000, 40_000) == SERIES[1]


def test_a_click_gives_the_record_of_the_nearest_dot(plot, qtbot):
    plot.show_chart(long_table(20))
    with qtbot.waitSignal(plot.record_clicked) as clicked:
        click_plot(plot, -4.1, 3.9)
    assert clicked.args == [104]


def test_zooming_in_on_a_long_line_brings_out_every_point(plot):
    x = np.arange(100_000.0)
    plot.show_chart(Chart("", marks=[Line(x, (x == 777) * 1.0)]))
    assert (len(plot.drawn[0].x) < 700, plot.drawn[0].y.max()) == (True, 1)
    plot.item.setXRange(700, 800, padding=0)
    assert set(range(700, 801)) <= set(plot.drawn[0].x)


def test_a_click_in_the_legend_hides_that_line(plot):
    lines = [Line(values(0, 1), values(at, 1), name=name) for at, name in enumerate(["Ann", "Bob"])]
    plot.show_chart(Chart("", marks=lines))
    QApplication.processEvents()
    place = plot.view.mapFromScene(plot.legend.items[0][0].sceneBoundingRect().center())
    QTest.mouseClick(plot.view.viewport(), Qt.MouseButton.LeftButton, pos=place)
    assert [mark.name for mark in plot.drawn] == ["Bob"]
