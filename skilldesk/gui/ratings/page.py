"""The leaderboard beside its plot, with the details of the fit below that."""

from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QSplitter

from skilldesk.analysis.ratings.charts import ratings_chart
from skilldesk.analysis.ratings.fitting import LATEST, Ratings
from skilldesk.analysis.ratings.preparation import in_latest_sport
from skilldesk.analysis.ratings.trends import trends
from skilldesk.domain.errors import CancelledError, InputError, SkillDeskError, TooFewMatchesError
from skilldesk.domain.games import Floats
from skilldesk.domain.progress import Tick, stage
from skilldesk.gui.basics import ContentOrMessage, Tabs, button, column, label, panel, row
from skilldesk.gui.page import Page
from skilldesk.gui.ratings.details import Density, Diagnostics, Hinges, OddScores, Surprises, Why
from skilldesk.gui.ratings.options import RatingOptions
from skilldesk.gui.ratings.table import LeaderboardView, ShownRatings
from skilldesk.gui.widgets.browsing import search_box, ways_to_start
from skilldesk.gui.widgets.fold import FoldButton
from skilldesk.gui.widgets.plot import Plot
from skilldesk.gui.workspace import Workspace

_WAIT_FOR_INTERVALS_MS = 100
"""A table already on show is replaced once, not twice, if the intervals come this soon."""


class RatingsPage(Page):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.lane = workspace.lane()
        self.view: ShownRatings | None = None
        self._next_view: ShownRatings | None = None
        self._player_id: int | None = None
        self._show_soon = QTimer(self, singleShot=True)
        self._show_soon.timeout.connect(self._show_next)
        self.options = RatingOptions(workspace)
        self.form = self.options.form
        self.fold = FoldButton(
            workspace, "rating_options_open", self.options, "The engine, dates and columns"
        )
        self.search = search_box(self, "Find a name", lambda: self.table.setFocus())
        self.search.setMaximumWidth(130)
        self.summary, self.warnings, self.notes = (
            label(role="heading"),
            label(role="warning"),
            label(role="muted"),
        )
        self.again = button("Rate again", self.invalidate)
        self.table, self.dots, self.tabs = (
            LeaderboardView(),
            Plot("Ratings with their ranges"),
            Tabs("Details"),
        )
        self.why, self.density = Why(workspace), Density(workspace)
        self.details = {
            "Why": self.why,
            "Upsets": Surprises(workspace),
            "Slips": OddScores(workspace),
            "Key matches": Hinges(workspace),
            "Spread": self.density,
            "Fit": Diagnostics(workspace),
        }
        self._lay_out()
        self._connect()

    def _lay_out(self) -> None:
        for title, detail in self.details.items():
            self.tabs.addTab(detail, title)
        self.warnings.hide()
        self.again.hide()
        heading = row(self.summary, self.search, self.fold)
        heading.setStretch(0, 1)
        results = column(self.warnings, self.table, self.notes)
        results.setSpacing(6)
        results.setStretch(1, 1)
        self.body = ContentOrMessage(panel(results))
        left = column(self.body, row(None, self.again, None))
        left.setStretch(0, 1)
        left.setSpacing(0)
        self._beside = QSplitter(Qt.Orientation.Vertical, handleWidth=8, childrenCollapsible=False)
        self._beside.addWidget(self.dots)
        self._beside.addWidget(self.tabs)
        self._beside.setSizes([3000, 3100])
        both = QSplitter(handleWidth=10, childrenCollapsible=False)
        both.addWidget(panel(left))
        both.addWidget(self._beside)
        both.setSizes([6200, 3800])
        whole = column(heading, self.options, both)
        whole.setStretch(2, 1)
        self.setLayout(whole)
        self.fold.restore()
        self._show_message("Rating…")
        self.setFocusProxy(self.fold)

    def _connect(self) -> None:
        self.options.changed.connect(self.invalidate)
        self.options.columns_changed.connect(self._show_columns)
        self.search.textEdited.connect(self._find)
        self.table.follow_links(self.workspace.show_record)
        self.table.row_chosen.connect(self._on_row)
        self.table.row_activated.connect(lambda _row: self.workspace.show_player(self._player_id))
        # Its two plots need the whole height.
        self.tabs.currentChanged.connect(
            lambda: self.dots.setHidden(self.tabs.currentWidget() is self.details["Fit"])
        )
        self.dots.record_clicked.connect(self._show_player)
        self.density.player_clicked.connect(self._show_player)

    def refresh(self) -> None:
        self.again.hide()
        self._show_soon.stop()
        try:
            request = self.options.request
        except InputError as error:
            self.lane.drop()
            self._failed(error)
            return
        for detail in self.details.values():
            detail.follow(None)
        if self.view:
            self.summary.setText(f"{self.view.table.title} (out of date)")
        else:
            self._show_message("Rating…")
        archive, by_name = self.archive, self.table.is_by_name

        def first_view(tick: Tick) -> ShownRatings:
            selection = in_latest_sport(archive.snapshot(stage(tick, 0, 0.3)), request.selection)
            ratings = archive.ratings(replace(request, selection=selection), stage(tick, 0.3, 1))
            return ShownRatings.of(ratings, searchable=by_name)

        self.lane.run("Rating", first_view, self._rated, self._failed)

    def publishes(self) -> dict[str, Any]:
        if self.view is None:
            return {}
        request = self.view.ratings.request
        return {
            "selection": request.selection_as_of,
            "moved_since": None if request.moved_since == LATEST else request.moved_since,
            **{name: getattr(request, name) for name in ("engine", "options", "min_games", "active_since")},
        }

    def reveal(self, subject: object) -> None:
        """A player's id."""
        if isinstance(subject, int):
            self._player_id = subject
            self._choose_player()
            self.tabs.setCurrentWidget(self.why)

    def _rated(self, view: ShownRatings) -> None:
        self._next_view = view
        self.lane.run("Working out ranges", partial(_completed, view.ratings), self._completed, self._stopped)
        if self.view:
            self._show_soon.start(_WAIT_FOR_INTERVALS_MS)
        else:
            self._show_next()

    def _completed(self, view: ShownRatings) -> None:
        self._next_view = view
        self._show_next()
        self.lane.run(
            "Drawing trends", partial(_trends, view.ratings), self.table.show_trends, lambda _error: None
        )

    def _stopped(self, error: SkillDeskError) -> None:
        self._show_next()
        self.again.show()
        self.workspace.say(
            "The ranges were not worked out." if isinstance(error, CancelledError) else str(error)
        )

    def _failed(self, error: SkillDeskError) -> None:
        cancelled = isinstance(error, CancelledError)
        self.again.setVisible(cancelled)
        if not (cancelled and self.view):
            self.view = None
            self._show_message("Rating was cancelled." if cancelled else str(error))
            if isinstance(error, TooFewMatchesError):
                self.body.show_message(str(error), *ways_to_start(self.workspace))
            if isinstance(error, InputError) or self.form.engine:
                self.fold.unfold()

    def _show_message(self, text: str) -> None:
        self.body.show_message(text)
        self.summary.setText("Ratings")
        self.search.hide()
        self._beside.hide()

    def _show_next(self) -> None:
        self._show_soon.stop()
        view, self._next_view = self._next_view, None
        if view is None:
            return
        self.view, board = view, view.ratings.board
        self.options.suit(view.ratings)
        sport = view.ratings.request.selection.sport != self.workspace.selection.sport
        # The engine is named only to those who chose it.
        summary = board.summary if self.form.engine else f"Ratings{board.summary.partition(' ratings')[2]}"
        self.summary.setText(f"{view.ratings.prepared.declared.label}: " * sport + summary)
        self.search.show()
        has_margins = view.ratings.fit.in_margins or board.engine == "through-time"
        self.tabs.setTabVisible(self.tabs.indexOf(self.details["Slips"]), has_margins)
        for place, lines in ((self.warnings, board.warnings), (self.notes, view.table.notes)):
            place.setText(" ".join(lines))
            place.setVisible(bool(lines))
        self.table.show_trends(None)
        self.table.show_view(view, self.options.hidden_columns)
        same_rows = len(board.players) == len(self.dots.chart.y.rows or ())
        self.dots.show_chart(ratings_chart(board), keep_zoom=same_rows)
        self.body.show_content()
        self._beside.show()
        self._choose_player()
        for detail in self.details.values():
            detail.follow(view.ratings)

    def _choose_player(self) -> None:
        """Keep the same player chosen while the table changes."""
        index = self.view.table.row_of(self._player_id) if self.view else None
        self.why.player_id = None if index is None else self._player_id
        if index is not None:
            self.table.choose_row(index)
        self.dots.highlight(self.why.player_id)
        self.density.highlight(self.why.player_id)

    def _on_row(self, index: int) -> None:
        if self.view and (player_id := self.view.ratings.board.players[index].id) != self.why.player_id:
            self._player_id = self.why.player_id = player_id
            self.dots.highlight(player_id)
            self.density.highlight(player_id)
            self.why.follow(self.view.ratings)

    def _show_player(self, player_id: int) -> None:
        if self.view and (index := self.view.table.row_of(player_id)) is not None:
            self.table.choose_row(index)

    def _find(self, text: str) -> None:
        if self.view and (index := self.view.find(text)) is not None:
            self.table.choose_row(index)

    def _show_columns(self) -> None:
        if self.view:
            self.table.show_view(self.view, self.options.hidden_columns)
            self._choose_player()


def _trends(ratings: Ratings, tick: Tick) -> Floats:
    return trends(ratings, tick)[ratings.shown]


def _completed(ratings: Ratings, tick: Tick) -> ShownRatings:
    completed = ratings.with_movement(stage(tick, 0, 0.4)).with_intervals(stage(tick, 0.4, 1))
    return ShownRatings.of(completed, searchable=True)
