"""Which engine fits my data: walk-forward scores beside a calibration plot."""

from dataclasses import replace

from PySide6.QtCore import Signal
from PySide6.QtGui import QShowEvent

from skilldesk.analysis.forecasts.charts import calibration_chart
from skilldesk.analysis.forecasts.evaluation import Evaluation, evaluation_table
from skilldesk.domain.errors import CancelledError, SkillDeskError
from skilldesk.gui import theme
from skilldesk.gui.basics import ContentOrMessage, button, column, label, panel, row
from skilldesk.gui.predict.cards import Card
from skilldesk.gui.widgets.plot import Plot
from skilldesk.gui.widgets.tables import TableView
from skilldesk.gui.workspace import Workspace

_PLAIN_TITLES = {"log_loss": "Surprise", "brier": "Error"}
_READING = (
    "Of the sides given a 70% chance, 70% should win: an engine whose line follows the diagonal gave honest "
    "chances. Larger dots stand for more matches."
)


class ScoresCard(Card):
    """Compares the engines whenever it is seen with no answer."""

    engine_chosen = Signal(str)

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace, self._lane = workspace, workspace.lane()
        self.evaluation: Evaluation | None = None
        self.verdict, self.notes, self.table = (
            label(role="heading"),
            label(role="muted"),
            TableView("Scores of the engines"),
        )
        self.plot = Plot("Calibration")
        self.adopt = button(
            "&Use this engine", lambda: self._adopt(self._row()), "Forecast with the marked engine."
        )
        scores = column(self.verdict, self.table, row(self.adopt, None), self.notes, None)
        both = row(panel(scores), panel(column(self.plot, label(_READING, "muted"))))
        both.setStretch(0, 4)
        both.setStretch(1, 5)
        self.answer = ContentOrMessage(panel(both))
        self.again = button("&Try again", self.reset)
        self.fill(column(self.answer, row(None, self.again, None)))
        self.table.row_chosen.connect(self._draw)
        self.table.row_activated.connect(self._adopt)
        self.reset()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        if not (self.evaluation or self._lane.busy):
            self.reset()

    def reset(self) -> None:
        self._lane.drop()
        self.evaluation = None
        self.again.hide()
        self.answer.show_message("Each engine is forecasting your later matches from the earlier ones…")
        if not self.isVisible():
            return
        archive, selection = self._workspace.archive, self._workspace.selection
        self._lane.run(
            "Comparing engines",
            lambda tick: archive.evaluate(selection=selection, tick=tick),
            self._show,
            self._refuse,
        )

    def _refuse(self, error: SkillDeskError) -> None:
        self.answer.show_message(str(error))
        self.again.setVisible(isinstance(error, CancelledError))

    def _show(self, evaluation: Evaluation) -> None:
        self.evaluation, table = evaluation, evaluation_table(evaluation)
        for key, title in _PLAIN_TITLES.items():
            term = table.column(key)
            table = table.with_column(replace(term, title=title, help=f"{term.title}. {term.help}"))
        self.verdict.setText(table.title)
        self.notes.setText("\n\n".join(table.notes))
        self.table.show_table(table)
        lines = len(table.rows) + 1
        self.table.setFixedHeight(lines * self.table.verticalHeader().defaultSectionSize() + theme.SPACING)
        self.table.choose_row(0)
        self.answer.show_content()

    def _row(self) -> int:
        return self.table.current_row() or 0

    def _adopt(self, line: int) -> None:
        if self.evaluation and line < len(self.evaluation.engines):
            self.engine_chosen.emit(self.evaluation.engines[line].engine)

    def _draw(self, chosen: int) -> None:
        if self.evaluation:
            self.adopt.setEnabled(chosen < len(self.evaluation.engines))
            self.plot.show_chart(calibration_chart(self.evaluation, chosen))
