"""A tournament among players of known skill, with the truth beside both estimates."""

from functools import partial
from typing import Any

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QComboBox, QDoubleSpinBox, QFormLayout, QSpinBox, QWidget

from skilldesk.analysis.distributions.charts import simulation_charts
from skilldesk.analysis.distributions.simulation import Simulation, simulation, simulation_table
from skilldesk.domain.errors import CancelledError, SkillDeskError
from skilldesk.gui.basics import ContentOrMessage, button, caption, column, label, named, panel, row, tooltip
from skilldesk.gui.widgets.plot import Plot
from skilldesk.gui.widgets.tables import TableView
from skilldesk.gui.workspace import Workspace
from skilldesk.rating.simulator import MAX_PLAYERS, SHAPES

_SHAPE_NAMES = {"normal": "Bell-shaped", "uniform": "Evenly spread", "skewed": "A few stars"}
_SMOOTHINGS = {
    "met": (
        "Pairs that met",
        "Smoothing gives each pair that met a tenth of a shared game, so that nobody’s record is perfect.",
    ),
    "paper": (
        "Every pair",
        "Smoothing every pair, as the published method does, adds shared games between those who never met. "
        "If few pairs meet, that makes everyone look alike, and the dashed curve is a spike.",
    ),
}
_PERCENTAGES = ("share", "draws")


def _decimal(value: float, least: float, most: float, step: float, decimals: int = 2) -> QDoubleSpinBox:
    box = QDoubleSpinBox(decimals=decimals, singleStep=step)
    box.setRange(least, most)
    box.setValue(value)
    return box


def _whole(value: int, least: int, most: int, step: int = 1) -> QSpinBox:
    box = QSpinBox(minimum=least, maximum=most, singleStep=step)
    box.setValue(value)
    return box


class Simulator(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.lane = workspace.lane()
        self.found: Simulation | None = None
        self.shape, self.smoothing = QComboBox(), QComboBox()
        for name in SHAPES:
            self.shape.addItem(_SHAPE_NAMES.get(name, name.capitalize()), name)
        for name, (title, _) in _SMOOTHINGS.items():
            self.smoothing.addItem(title, name)
        self.numbers: dict[str, QSpinBox | QDoubleSpinBox] = {
            "spread": _decimal(1, 0, 5, 0.25),
            "players": _whole(200, 2, MAX_PLAYERS, 50),
            "share": _decimal(10, 0.01, 100, 5),
            "meetings": _whole(1, 1, 1000),
            "draws": _decimal(0, 0, 90, 5, 0),
            "home": _decimal(0, -2, 2, 0.1),
            "seed": _whole(0, 0, 999_999),
        }
        fields: dict[str, QWidget] = {"shape": self.shape, **self.numbers, "smoothing": self.smoothing}
        form = QFormLayout()
        for name, title, tip in (
            ("shape", "&Skills", "The shape of the true curve."),
            ("spread", "Sp&read", "How far true skills differ. A lead of 1 wins 73% of games."),
            ("players", "E&ntrants", "How many play (n)."),
            ("share", "&Pairs that meet", "The chance that any two play each other (p)."),
            ("meetings", "&Games a pair", "How often those who meet play (k)."),
            ("draws", "&Draws", "The chance that two equals draw."),
            ("home", "H&ome advantage", "The skill that playing at home adds."),
            ("seed", "Tria&l", "The same number plays the same tournament (the seed)."),
            (
                "smoothing",
                "Smoo&thing",
                "Which pairs the curve with luck included gives a little extra play.",
            ),
        ):
            fields[name].setToolTip(tooltip(tip))
            form.addRow(caption(title, fields[name]), named(fields[name], title.replace("&", "")))
        for name, box in self.numbers.items():
            box.setSuffix("%" * (name in _PERCENTAGES))
            box.setKeyboardTracking(False)
            box.valueChanged.connect(self.play)
        for choice in (self.shape, self.smoothing):
            choice.currentIndexChanged.connect(self.play)
        self.again = button("Play &again", self.numbers["seed"].stepUp, "The same settings, with new luck.")
        self.summary, self.notes = label(role="heading"), label(role="muted")
        self.log_plot = Plot("True and estimated densities")
        self.paper_plot = Plot("True and estimated densities with the best at 1")
        self.table = TableView("How near each estimate comes", sortable=False)
        self._lay_out(form)

    def _lay_out(self, form: QFormLayout) -> None:
        about = label(
            "An invented tournament, to show how well results reveal true skill. Your own matches play no "
            "part, and nothing is saved.",
            "muted",
        )
        left = panel(column(form, self.again, about, None))
        left.setFixedWidth(250)
        self.table.setFixedHeight(4 * self.table.verticalHeader().defaultSectionSize() + 10)
        plots = row(self.log_plot, self.paper_plot)
        plots.setStretch(0, 3)
        plots.setStretch(1, 2)
        right = column(self.summary, plots, self.table, self.notes)
        right.setStretch(1, 1)
        self.body = ContentOrMessage(panel(right))
        self.setLayout(row(left, self.body))
        self.setContentsMargins(0, 8, 0, 0)
        self.setFocusProxy(self.shape)

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        if not (self.found or self.lane.busy):
            self.play()

    def play(self) -> None:
        settings: dict[str, Any] = {name: box.value() for name, box in self.numbers.items()}
        settings |= {name: settings[name] / 100 for name in _PERCENTAGES}
        work = partial(
            simulation, shape=self.shape.currentData(), smoothing=self.smoothing.currentData(), **settings
        )
        if self.found:
            self.summary.setText("Out of date; playing again…")
        else:
            self.body.show_message("Playing…")
        self.lane.run("Simulating", lambda tick: work(tick=tick), self._show, self._failed)

    def _show(self, found: Simulation) -> None:
        self.found, table = found, simulation_table(found)
        self.summary.setText(table.title)
        self.notes.setText(" ".join([*table.notes, _SMOOTHINGS[found.group.smoothing][1]]))
        self.table.show_table(table)
        for plot, chart in zip((self.log_plot, self.paper_plot), simulation_charts(found), strict=True):
            plot.show_chart(chart)
        self.body.show_content()

    def _failed(self, error: SkillDeskError) -> None:
        self.found = None
        cancelled = isinstance(error, CancelledError)
        self.body.show_message("Cancelled. Choose “Play again” to start afresh." if cancelled else str(error))
