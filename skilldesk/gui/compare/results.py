"""A comparison on show: the sentence, the plots, the table and the chosen group's players."""

from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSplitter, QStackedWidget, QTabBar, QWidget

from skilldesk.analysis.distributions.charts import MOST_CURVES, SCORE, SPREAD, densities_chart, figures_chart
from skilldesk.analysis.distributions.comparison import Comparison, comparison_table, players_table
from skilldesk.analysis.distributions.distribution import Distribution
from skilldesk.gui import theme
from skilldesk.gui.basics import button, column, label, named, panel, row
from skilldesk.gui.widgets.plot import Plot
from skilldesk.gui.widgets.tables import TableView
from skilldesk.gui.workspace import Workspace

_SCORE_TAB, _PLAYERS_TAB = 1, 2
_OF_THE_SCORE = ("negative_entropy", "score_range", "equal_range")


class Results(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self.comparison = Comparison(())
        self.chosen: int | None = None
        self._noun = "Player"
        self._corrected, self._stacked = True, False
        self.summary, self.notes = label(role="heading"), label(role="muted")
        self.densities, self.table = Plot("Skill densities"), TableView("Groups compared")
        self.figures = Plot("Each group's figure and its interval")
        self.whose, self.players = label(), TableView("The group's players", sortable=False)
        self.rate = button("Show ratings", self._rate, "Narrow the filter to this group, and open Ratings.")
        self.tabs = named(QTabBar(expanding=False, drawBase=False), "Details")
        theme.set_role(self.tabs, "tabs")
        self._details = QStackedWidget()
        self._lay_out()
        self.table.row_chosen.connect(self._choose)
        self.table.row_activated.connect(self._to_players)
        self.tabs.currentChanged.connect(self._draw_details)
        self.tabs.currentChanged.connect(self._fill_table)
        self.players.follow_links(workspace.show_record, at_once=True)
        self.players.row_activated.connect(self._open_player)
        for plot in (self.densities, self.figures):
            plot.record_clicked.connect(self.table.choose_row)

    def _lay_out(self) -> None:
        heading = row(self.whose, self.rate)
        heading.setStretch(0, 1)
        self._details.addWidget(self.figures)
        self._details.addWidget(panel(column(heading, self.players)))
        for title in ("Spread", "Bunching score", "Players"):
            self.tabs.addTab(title)
        details = column(self.tabs, self._details)
        details.setSpacing(2)
        plots = QSplitter(handleWidth=10, childrenCollapsible=False)
        plots.addWidget(self.densities)
        plots.addWidget(panel(details))
        plots.setSizes([5600, 4400])
        both = QSplitter(Qt.Orientation.Vertical, handleWidth=8, childrenCollapsible=False)
        both.addWidget(plots)
        both.addWidget(self.table)
        both.setSizes([6500, 3500])
        layout = column(self.summary, both, self.notes)
        layout.setSpacing(6)
        layout.setStretch(1, 1)
        self.setLayout(layout)

    @property
    def group(self) -> Distribution:
        """The chosen group, or else the first."""
        return self.comparison.groups[self.chosen or 0]

    def show_comparison(self, comparison: Comparison, noun: str) -> None:
        self._noun = noun.capitalize()
        self.tabs.setTabText(_PLAYERS_TAB, f"{self._noun}s")
        name = None if self.chosen is None else self.group.name
        names = [group.name for group in comparison.groups]
        self.comparison, self.chosen = comparison, names.index(name) if name in names else None
        self.summary.setText(comparison.summary or "Taking luck out…")
        notes = list(comparison.notes)
        if len(names) > MOST_CURVES:
            notes.append(f"{MOST_CURVES} of the curves are drawn. Choose a row to add its own.")
        self.notes.setText(" ".join(notes))
        self.notes.setVisible(bool(notes))
        self._fill_table()
        self._draw()

    def _fill_table(self) -> None:
        """The bunching score's columns come with its tab."""
        table = comparison_table(self.comparison)
        table = table.with_column(replace(table.column("players"), title=f"{self._noun}s"))
        self.table.show_table(
            table if self.tabs.currentIndex() == _SCORE_TAB else table.without(*_OF_THE_SCORE)
        )
        if self.chosen is not None:
            self.table.choose_row(self.chosen)

    def set_view(self, corrected: bool, stacked: bool) -> None:
        if (corrected, stacked) != (self._corrected, self._stacked):
            self._corrected, self._stacked = corrected, stacked
            self._draw_densities()

    def _draw(self) -> None:
        self._draw_densities()
        self._draw_details()

    def _draw_densities(self) -> None:
        groups = self.comparison.groups
        self.densities.show_chart(densities_chart(groups, self._corrected, self._stacked, self.chosen))

    def _draw_details(self) -> None:
        tab = self.tabs.currentIndex()
        self._details.setCurrentIndex(int(tab == _PLAYERS_TAB))
        if tab == _PLAYERS_TAB:
            self.whose.setText(self.group.name)
            table = players_table(self.group)
            self.players.show_table(table.with_column(replace(table.column("name"), title=self._noun)))
        elif self.comparison.groups:
            self.figures.show_chart(
                figures_chart(self.comparison.groups, SCORE if tab else SPREAD, self.chosen)
            )

    def _choose(self, index: int) -> None:
        if index != self.chosen:
            self.chosen = index
            self._draw()

    def _to_players(self) -> None:
        self.tabs.setCurrentIndex(_PLAYERS_TAB)
        self.players.choose_row(0)
        self.players.setFocus()

    def _open_player(self, index: int) -> None:
        self._workspace.show_player(int(self.group.player_ids[index]))

    def _rate(self) -> None:
        self._workspace.select(self.group.selection)
        self._workspace.show_page("Ratings")
