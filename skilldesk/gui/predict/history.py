"""A player's rating over time with its band, others laid over it, and the all-time peaks."""

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QComboBox, QWidget

from skilldesk.analysis.ratings.charts import history_chart
from skilldesk.analysis.ratings.fitting import RatingRequest, Ratings
from skilldesk.analysis.ratings.history import RatingHistory, history, in_own_sport, peaks_table
from skilldesk.domain.errors import InputError, SkillDeskError
from skilldesk.domain.progress import Tick, stage
from skilldesk.gui.basics import ContentOrMessage, column, label, row
from skilldesk.gui.predict.lineup import Lineup
from skilldesk.gui.ratings.engine_form import captioned
from skilldesk.gui.widgets.plot import Plot
from skilldesk.gui.widgets.tables import TableView
from skilldesk.gui.workspace import Workspace
from skilldesk.rating.registry import ENGINES

PEAKS = 50


class HistoryPanel(QWidget):
    """Follows the archive and the filter by itself, and fits only while it can be seen."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace, self._fitting, self._drawing = workspace, workspace.lane(), workspace.lane()
        self._ratings: Ratings | None = None
        self.found: RatingHistory | None = None
        self._player: int | None = None
        self._fitted_for: int | None = None
        self.engine = QComboBox()
        for name in ("through-time", "elo"):
            self.engine.addItem(ENGINES[name].label, name)
        self.others = Lineup(workspace, "Compare with", "Compare with: a name, then Enter")
        self.plot, self.peaks, self.problem = (
            Plot("Rating history"),
            TableView("All-time peaks"),
            label(role="warning"),
        )
        self.body = ContentOrMessage(self.plot)
        self.heading = label("All-time peaks", "muted")
        self.problem.hide()
        choices = row(self.others, column(captioned("Engine", self.engine), None))
        choices.setStretch(0, 1)
        left, peaks = column(choices, self.problem, self.body), column(self.heading, self.peaks)
        left.setStretch(2, 1)
        whole = row(left, peaks)
        whole.setStretch(0, 4)
        whole.setStretch(1, 3)
        self.setLayout(whole)
        self.peaks.setToolTip("Enter or a double click lays that player over the plot.")
        self.peaks.uncut = ("when",)
        self.peaks.follow_links(workspace.show_record)
        self.peaks.row_activated.connect(self._overlay_peak)
        self.others.changed.connect(self._draw)
        for signal in (workspace.changed, workspace.selection_changed, self.engine.currentIndexChanged):
            signal.connect(self._invalidate)

    def show_player(self, player_id: int) -> None:
        self._player = player_id
        self._draw()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._draw()

    def _invalidate(self) -> None:
        self._ratings = None
        self._fitting.drop()
        self._draw()

    def _draw(self) -> None:
        self._drawing.drop()
        if not self.isVisible() or self._player is None or self._workspace.closed:
            return
        if not (ratings := self._ratings):
            self._fit(self._player)
            return
        if self._fitted_for != self._player and ratings.request.selection != self._workspace.selection:
            self._invalidate()  # The fit is of the last player's sport.
            return
        ids = [self._player, *self._overlaid(ratings)]
        self.problem.setVisible(bool(self.problem.text()))
        self._drawing.run("Plotting", lambda _tick: history(ratings, ids, PEAKS), self._show, self._refuse)

    def _fit(self, player_id: int) -> None:
        if self._fitting.busy:
            return
        archive, selection, engine = (
            self._workspace.archive,
            self._workspace.selection,
            self.engine.currentData(),
        )

        def rate(tick: Tick) -> Ratings:
            narrowed = in_own_sport(archive.snapshot(stage(tick, 0, 0.3)), selection, player_id)
            return archive.ratings(RatingRequest(narrowed, engine), stage(tick, 0.3, 1))

        self._fitted_for = player_id
        self.body.show_message("Working out ratings over time…")
        self._fitting.run("Rating", rate, self._adopt, self._refuse)

    def _adopt(self, ratings: Ratings) -> None:
        self._ratings = ratings
        self._draw()

    def _overlaid(self, ratings: Ratings) -> list[int]:
        try:
            entrants = self.others.entrants()
        except InputError as error:
            self.problem.setText(str(error))
            return []
        ids = [
            one.player_id
            for one in entrants
            if one.player_id and one.player_id in ratings.prepared.games.player_ids
        ]
        self.problem.setText(
            " ".join(f"{one.name} has no rated match here." for one in entrants if one.player_id not in ids)
        )
        return ids

    def _show(self, found: RatingHistory) -> None:
        self.found = found
        self.plot.show_chart(history_chart(found))
        # With few matches nobody is surely ahead, and a column of negative leads would only puzzle.
        unled = ["lead"] * all(one.lead <= 0 for one in found.peaks[:1])
        if (table := peaks_table(found).without("rank", "now", *unled)) != self.peaks.table:
            self.peaks.show_table(table)
            self.heading.setText(table.title)
        self.body.show_content()

    def _refuse(self, error: SkillDeskError) -> None:
        self.body.show_message(str(error))

    def _overlay_peak(self, line: int) -> None:
        if found := self.found:
            names = [career.name for career in found.players[1:]] + [found.peaks[line].name]
            self.others.show_names(list(dict.fromkeys(names)))
