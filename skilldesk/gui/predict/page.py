"""The Predict page: chances for any line-up, the fairest teams, fixtures, and which engine fits the data."""

from itertools import pairwise

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QScrollArea

from skilldesk.analysis.forecasts.basis import Basis
from skilldesk.analysis.forecasts.prediction import Forecast
from skilldesk.analysis.ratings.fitting import RatingRequest
from skilldesk.archive import forecasting
from skilldesk.domain.errors import CancelledError, InputError, SkillDeskError, TooFewMatchesError
from skilldesk.domain.words import counted
from skilldesk.gui import theme
from skilldesk.gui.basics import ContentOrMessage, Tabs, button, column, label, panel, row
from skilldesk.gui.page import Page
from skilldesk.gui.predict.cards import Card, ChancesCard, FixturesCard, TeamsCard
from skilldesk.gui.predict.scores import ScoresCard
from skilldesk.gui.ratings.engine_form import EngineForm
from skilldesk.gui.widgets.browsing import tab, ways_to_start
from skilldesk.gui.widgets.fold import FoldButton
from skilldesk.gui.workspace import Workspace


class PredictPage(Page):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._lane = workspace.lane()
        self.form, self.basis = EngineForm(), label(role="heading", wrap=False)
        self.again = button("&Rate again", self._fit)
        self.again.hide()
        self.options = Card()
        self.options.fill(row(self.form))
        self.fold = FoldButton(workspace, "predict_options_open", self.options, "The engine and its options")
        self.chances, self.teams = ChancesCard(workspace), TeamsCard(workspace)
        self._scores_layout = column()
        self._scores_layout.setContentsMargins(0, theme.SPACING, 0, 0)
        self.fixtures, self._scores_tab = FixturesCard(workspace), panel(self._scores_layout)
        self.scores: ScoresCard | None = None
        lineups = column(self.chances, self.teams, None)
        lineups.setStretch(1, 1000)
        scrolled = QScrollArea(widgetResizable=True)  # The two cards are higher than a small screen.
        scrolled.setFrameShape(QScrollArea.Shape.NoFrame)
        scrolled.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        scrolled.setWidget(panel(lineups))
        self.tabs = Tabs("Questions")
        for title, content, first in (
            ("L&ine-ups", tab(scrolled), self.chances.sides[0].field),
            ("Fi&xtures", tab(self.fixtures), self.fixtures.open),
            ("Which engine fits &my data?", self._scores_tab, None),
        ):
            if first:
                content.setFocusProxy(first)
            self.tabs.addTab(content, title)
        self.body = ContentOrMessage(self.tabs)
        self.body.show_content()
        self.setLayout(column(row(self.basis, None, self.again, self.fold), self.options, self.body))
        self.fold.restore()
        self._follow_tab()
        self.tabs.currentChanged.connect(self._follow_tab)
        teams = self.teams
        order = (
            *(side.field for side in self.chances.sides),
            self.chances.ground,
            self.chances.condition,
            teams.present.field,
            teams.latest,
            teams.per_side,
            teams.table,
        )
        for one, following in pairwise(order):
            self.setTabOrder(one, following)
        self.form.choose(workspace.recall("predict_engine"))
        self.form.changed.connect(self._fit)
        self.chances.details_changed.connect(self.teams.play_under)
        self.teams.chosen.connect(self._show_lineup)
        self.form.box.currentIndexChanged.connect(
            lambda: workspace.remember("predict_engine", self.form.engine)
        )

    def setFocus(self, *_reason: object) -> None:
        """Not by a focus proxy, which would make Tab skip the engine and the tabs."""
        self.tabs.currentWidget().setFocus()

    def refresh(self) -> None:
        if self.scores:
            self.scores.reset()
        self._fit()

    def _follow_tab(self) -> None:
        if self.tabs.currentWidget() is self._scores_tab and not self.scores:
            self.scores = ScoresCard(self.workspace)  # Only now, as its plot is slow to build.
            self.scores.engine_chosen.connect(self.form.choose)
            self.scores.engine_chosen.connect(lambda _engine: self.fold.unfold())
            self._scores_tab.setFocusProxy(self.scores.table)
            self._scores_layout.addWidget(self.scores)
            self.scores.show()
            if not self.tabs.tabBar().hasFocus():
                self.scores.table.setFocus()

    def _fit(self) -> None:
        self.again.hide()
        try:
            request = RatingRequest(self.workspace.selection, self.form.engine, self.form.options)
        except InputError as error:
            self._lane.drop()
            self._refuse(error)
            return
        self.basis.setText("Forecasts (updating…)")
        self._lane.run(
            "Rating", lambda tick: forecasting.basis(self.archive, request, tick), self._show, self._refuse
        )

    def _show(self, basis: Basis) -> None:
        ratings = basis.ratings
        self.form.show_choice(ratings.prepared.engine.name, ratings.fit.settings)
        self.form.show_only_what_suits(ratings.prepared.games)
        games = ratings.prepared.games
        has_partners = len(games.member) > len(games.place)
        sport = ratings.prepared.declared
        self.teams.setVisible(has_partners or (sport.noun != "team" and not sport.orders))
        self.basis.setText(f"Forecasts from {counted(len(ratings.prepared.games), 'match')}")
        self.body.show_content()
        for card in (self.chances, self.teams, self.fixtures):
            card.use(basis)

    def _refuse(self, error: SkillDeskError) -> None:
        self.basis.setText("Forecasts")
        if isinstance(error, InputError) or self.form.engine:
            self.fold.unfold()
        self.again.setVisible(isinstance(error, CancelledError))
        self.body.show_message(
            str(error), *ways_to_start(self.workspace) * isinstance(error, TooFewMatchesError)
        )

    def _show_lineup(self, forecast: Forecast) -> None:
        for side, names in zip(self.chances.sides, forecast.sides, strict=True):
            side.show_names(names)
