"""The questions that the Predict page answers as you type."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QRectF, Signal
from PySide6.QtGui import QPainter, QPaintEvent, QShowEvent
from PySide6.QtWidgets import QComboBox, QFrame, QLayout, QSizePolicy, QSpinBox, QWidget

from skilldesk.analysis.forecasts.basis import Basis
from skilldesk.analysis.forecasts.lineups import near_misses
from skilldesk.analysis.forecasts.prediction import (
    MOST_PRESENT,
    Fixture,
    Forecast,
    Prediction,
    fairest_teams,
    latest_players,
    pending_fixtures,
    predict,
    prediction_table,
)
from skilldesk.analysis.ratings.units import lead_in_words, margin_scale
from skilldesk.archive import forecasting
from skilldesk.domain.details import Details
from skilldesk.domain.errors import InputError, SkillDeskError
from skilldesk.domain.messages import worded
from skilldesk.domain.progress import Tick
from skilldesk.gui import theme
from skilldesk.gui.basics import ContentOrMessage, Offer, button, column, label, named, panel, row
from skilldesk.gui.dialogs import ask_files
from skilldesk.gui.enter.roster import Roster
from skilldesk.gui.predict.lineup import Lineup
from skilldesk.gui.ratings.engine_form import captioned
from skilldesk.gui.widgets.tables import TableView
from skilldesk.gui.workspace import Workspace
from skilldesk.presentation.charts.axes import shortened
from skilldesk.presentation.tables import Table

Work = Callable[[Basis, Tick], Prediction]

_LONGEST_SIDE = 36
_NO_FIXTURES = (
    "There are no fixtures here. Type one like Ann v Bob on the Enter page, "
    "or open a table with the columns Date, Side 1 and Side 2."
)


class Card(QFrame):
    def fill(self, layout: QLayout) -> None:
        theme.set_role(self, "card")
        layout.setContentsMargins(*[theme.SPACING] * 4)
        self.setLayout(layout)


class _Question(Card):
    """Asks again whenever its inputs or the ratings change."""

    def __init__(self, workspace: Workspace, content: QWidget) -> None:
        super().__init__()
        self.basis: Basis | None = None
        self.prediction: Prediction | None = None
        self.warning = label(role="warning")
        self.answer = ContentOrMessage(panel(column(content, self.warning)))
        self.answer.message.setMargin(0)
        self._lane, self._roster = workspace.lane(), Roster.of(workspace)

    def work(self) -> Work:
        """Raises `InputError` to say what is still needed."""
        raise NotImplementedError

    def draw(self, prediction: Prediction) -> None:
        raise NotImplementedError

    def offers(self) -> list[Offer]:
        """Buttons to show while there is no answer."""
        return []

    def use(self, basis: Basis) -> None:
        self.basis = basis
        self.ask()

    def ask(self) -> None:
        self._lane.drop()
        try:
            work = self.work()
        except InputError as error:
            self._refuse(error)
            return
        if basis := self.basis:
            self._lane.run("Forecasting", lambda tick: work(basis, tick), self._show, self._refuse)

    def _show(self, prediction: Prediction) -> None:
        self.prediction = prediction
        hints = near_misses(prediction.newcomers, self._roster.names())
        self.warning.setText(" ".join([*prediction.warnings, *hints]))
        self.warning.setVisible(bool(prediction.warnings))
        self.draw(prediction)
        self.answer.show_content()

    def _refuse(self, error: SkillDeskError) -> None:
        self.prediction = None
        self.answer.show_message(worded(error), *self.offers())


class ChanceBar(QWidget):
    def __init__(self) -> None:
        super().__init__(accessibleName="Chances")
        self.setFixedHeight(14)
        self._shares = (0.0, 0.0, 0.0)

    def show_forecast(self, forecast: Forecast) -> None:
        self._shares = (forecast.win, forecast.draw, forecast.loss)
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        left, colours = 0.0, (theme.series_colour(0), theme.colour("line"), theme.series_colour(1))
        with QPainter(self) as painter:
            for share, colour in zip(self._shares, colours, strict=True):
                painter.fillRect(QRectF(left, 0, share * self.width(), self.height()), colour)
                left += share * self.width()


def _percent(chance: float) -> str:
    return "over 99%" if chance > 0.99 else "under 1%" if chance < 0.01 else f"{chance:.0%}"


class ChancesCard(_Question):
    details_changed = Signal(object)
    """The `Details` that are now chosen."""

    def __init__(self, workspace: Workspace) -> None:
        self.bar, self.sentence = ChanceBar(), label()
        self.figures = [label(role="heading", wrap=False) for _ in range(3)]
        win, draw, loss = self.figures
        super().__init__(
            workspace, panel(column(row(win, None, draw, None, loss), self.bar, self.sentence, None))
        )
        self.sides = [
            Lineup(workspace, f"Side {side}", f"Side {side}: a name, then Enter") for side in (1, 2)
        ]
        self.ground = QComboBox()
        self.ground.addItems(["Neutral", "Side 1 at home", "Side 2 at home"])
        self._ground_row = captioned("&Ground", self.ground)
        self.condition, self._caption = named(QComboBox(), "Condition"), label(wrap=False)
        self.condition.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.condition.setMaximumWidth(260)
        pair = row(self._caption, self.condition)
        pair.setSpacing(5)
        self._condition_row = panel(pair)
        self._condition_row.setToolTip("Your results show that skill depends on this.")
        self._condition_row.hide()
        heading = label("&Who would win?", "heading", wrap=False)
        heading.setBuddy(self.sides[0].field)
        self.answer.setMinimumHeight(4 * self.fontMetrics().height() + 3 * theme.SPACING)
        versus = label("v", wrap=False)
        versus.setFixedHeight(self.sides[0].field.sizeHint().height())
        sides = row(*(column(part, None) for part in (self.sides[0], versus, self.sides[1])))
        sides.setStretch(0, 1)
        sides.setStretch(2, 1)
        self.fill(column(row(heading, None, self._ground_row, self._condition_row), sides, self.answer))
        self.ground.currentIndexChanged.connect(self.ask)
        self.condition.activated.connect(self._on_condition)
        for side in self.sides:
            side.changed.connect(self.ask)

    def use(self, basis: Basis) -> None:
        has_grounds = basis.ratings.fit.settings.get("home_advantage") is not None
        self._ground_row.setEnabled(has_grounds)
        self._ground_row.setVisible(has_grounds)
        name, chosen = basis.forecaster.condition, self.condition.currentData()
        self._caption.setText(name[0].upper() + name[1:] if name else "")
        self.condition.setAccessibleName(name or "Condition")
        self.condition.clear()
        self.condition.addItem("Any", None)
        for value in basis.condition_values:
            self.condition.addItem(value, value)
        self.condition.setCurrentIndex(max(self.condition.findData(chosen), 0))
        self._condition_row.setVisible(name is not None)
        super().use(basis)
        self.details_changed.emit(self._details())

    def offers(self) -> list[Offer]:
        is_blank = not any(side.list.count() or side.field.text() for side in self.sides)
        return [("Try the top two", self._name_the_top_two)] if self.basis and is_blank else []

    def _name_the_top_two(self) -> None:
        assert self.basis
        self.sides[0].field.setFocus()
        for side, name in zip(self.sides, self.basis.ratings.board.column("name"), strict=False):
            side.show_names([str(name)])

    def _details(self) -> Details:
        name, value = self.basis and self.basis.forecaster.condition, self.condition.currentData()
        return {name: value} if name and value else {}

    def _on_condition(self) -> None:
        self.ask()
        self.details_changed.emit(self._details())

    def work(self) -> Work:
        first, second = (side.entrants() for side in self.sides)
        if not (first and second):
            raise InputError("Type a name on each side to see their chances. A side can have several.")
        home = self.ground.currentIndex() * self.ground.isEnabled() or None
        fixture = Fixture(first, second, home=home, details=self._details())
        return lambda basis, _tick: predict(basis, [fixture])

    def draw(self, prediction: Prediction) -> None:
        forecast = prediction.forecasts[0]
        win, draw, loss = self.figures
        sides = [shortened(" / ".join(side), _LONGEST_SIDE) for side in forecast.sides]
        win.setText(f"{sides[0]} {_percent(forecast.win)}")
        draw.setText(f"Draw {_percent(forecast.draw)}" if forecast.draw >= 0.005 else "")
        loss.setText(f"{sides[1]} {_percent(forecast.loss)}")
        self.bar.show_forecast(forecast)
        words = f"The chances of winning{f' ({forecast.condition})' if forecast.condition else ''}."
        if (margin := forecast.margin) is not None:
            lead = lead_in_words(abs(margin), prediction.family)
            favourite = f"{' / '.join(forecast.sides[margin < 0])} " * lead.startswith("to ")
            words += f" On average, expect {favourite}{lead}."
        self.sentence.setText(words)


def _chances_table(prediction: Prediction) -> Table:
    """Without draws where there are none, or a margin that is only a share of the games."""
    unwanted = {
        "draw": all(one.draw < 0.0005 for one in prediction.forecasts),
        "margin": margin_scale(prediction.family)[0] == 100,
    }
    return prediction_table(prediction).without(
        *(key for key, is_unwanted in unwanted.items() if is_unwanted)
    )


class TeamsCard(_Question):
    chosen = Signal(object)
    """A line-up's `Forecast`."""

    def __init__(self, workspace: Workspace) -> None:
        self.table = TableView("Fairest teams")
        self.table.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Ignored)
        super().__init__(workspace, self.table)
        self._details: Details = {}
        self.present = Lineup(workspace, "Players present", "Who is here? A name, then Enter")
        self.per_side = QSpinBox(maximum=MOST_PRESENT // 2)
        self.per_side.setSpecialValueText("All play")
        self.latest = button(
            "&Last time's players", self._fill_from_latest, "Those who played on the latest day."
        )
        heading = label("Fairest &teams", "heading", wrap=False)
        heading.setBuddy(self.present.field)
        tools = row(heading, None, self.latest, captioned("Per &side", self.per_side))
        self.fill(column(tools, self.present, self.answer))
        self.answer.setMinimumHeight(5 * self.table.verticalHeader().defaultSectionSize())
        self.present.changed.connect(self.ask)
        self.per_side.valueChanged.connect(self.ask)
        self.table.setToolTip("Enter or a double click shows that line-up above.")
        self.table.row_activated.connect(self._choose)

    def play_under(self, details: Details) -> None:
        if details != self._details:
            self._details = details
            self.ask()

    def work(self) -> Work:
        present, per_side, details = self.present.entrants(), self.per_side.value() or None, self._details
        if len(present) < 3:
            raise InputError("Name at least three players to see the most even line-ups.")
        return lambda basis, _tick: fairest_teams(basis, present, per_side, details=details)

    def draw(self, prediction: Prediction) -> None:
        self.table.show_table(_chances_table(prediction))

    def _choose(self, line: int) -> None:
        if self.prediction:
            self.chosen.emit(self.prediction.forecasts[line])

    def _fill_from_latest(self) -> None:
        if self.basis:
            self.present.show_names(latest_players(self.basis.ratings))


class FixturesCard(_Question):
    """The archive's pending fixtures, or those of a file."""

    def __init__(self, workspace: Workspace) -> None:
        self.table = TableView("Chances in the fixtures")
        super().__init__(workspace, self.table)
        self._archive = workspace.archive
        self._file: Path | None = None
        self.heading = label(role="heading", wrap=False)
        self.open = button(
            "&Open a file…", self._ask_file, "A table with the columns Date, Side 1 and Side 2."
        )
        self.back = button("&Back to the archive's", lambda: self.show_file(None))
        self.fill(column(row(self.heading, None, self.back, self.open), self.answer))
        self.show_file(None)

    def show_file(self, path: Path | None) -> None:
        self._file = path
        self.heading.setText(f"Fixtures in {path.name}" if path else "Fixtures still to be played")
        self.back.setVisible(path is not None)
        self.ask()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self.ask()

    def work(self) -> Work:
        if not self.isVisible():
            raise InputError("")
        archive, path = self._archive, self._file

        def forecast(basis: Basis, tick: Tick) -> Prediction:
            if (
                fixtures := forecasting.fixtures_in(archive, basis, path, tick=tick)
                if path
                else pending_fixtures(basis)
            ):
                return predict(basis, fixtures)
            raise InputError(_NO_FIXTURES)

        return forecast

    def draw(self, prediction: Prediction) -> None:
        self.table.show_table(_chances_table(prediction))

    def _ask_file(self) -> None:
        if paths := ask_files(self, "Open fixtures", "Tables (*.csv *.tsv *.txt *.xlsx *.xls *.ods)"):
            self.show_file(paths[0])
