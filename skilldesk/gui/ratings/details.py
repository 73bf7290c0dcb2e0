"""The tabs beside the leaderboard. Each does its work, and makes its plots, only while it is showing."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property, partial
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from skilldesk.analysis.distributions.distribution import Distribution
from skilldesk.analysis.ratings.charts import error_chart, residuals_chart
from skilldesk.analysis.ratings.expectations import Happening
from skilldesk.analysis.ratings.explanation import explain, explanation_table
from skilldesk.analysis.ratings.fitting import Ratings
from skilldesk.analysis.ratings.scrutiny import (
    Scrutiny,
    fit_in_words,
    hinges_table,
    odd_margins_table,
    scrutinise,
    surprises_table,
)
from skilldesk.domain.errors import AnalysisError, SkillDeskError
from skilldesk.domain.progress import Tick, stage
from skilldesk.gui.basics import ContentOrMessage, button, column, label, panel, row
from skilldesk.gui.enter.dialog import edit_match
from skilldesk.gui.ratings.stories import StoryTable
from skilldesk.gui.widgets.density import DensityView
from skilldesk.gui.widgets.plot import Plot
from skilldesk.gui.workspace import Workspace
from skilldesk.presentation.cells import Kind, link
from skilldesk.presentation.tables import Table
from skilldesk.presentation.wording import score_of, winner_first
from skilldesk.rating.core.engine import ErrorCurve

Listing = tuple[Table, Sequence[Happening]]
"""A table, and the match that each row tells of."""


class Detail(ContentOrMessage):
    doing = ""

    def __init__(self, workspace: Workspace, content: QWidget) -> None:
        super().__init__(content)
        content.setContentsMargins(0, 8, 0, 0)
        self.workspace = workspace
        self.lane = workspace.lane()
        self.ratings: Ratings | None = None
        self._stale = False

    def work(self, ratings: Ratings, tick: Tick) -> Any:
        """Runs in a worker."""
        raise NotImplementedError

    def present(self, answer: Any) -> None:
        raise NotImplementedError

    def follow(self, ratings: Ratings | None) -> None:
        self.ratings, self._stale = ratings, True
        self.lane.drop()
        self._start()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._start()

    def _start(self) -> None:
        if self._stale and self.ratings and self.isVisible() and not self.workspace.closed:
            self._stale = False
            self.content.setEnabled(self.content.isAncestorOf(self.window().focusWidget() or self))
            if self.currentWidget() is not self.content:
                self.show_message(f"{self.doing}…")
            self.lane.run(self.doing, partial(self.work, self.ratings), self._done, self._failed)

    def _done(self, answer: Any) -> None:
        self.present(answer)
        self.content.setEnabled(True)
        self.show_content()

    def _failed(self, error: SkillDeskError) -> None:
        self._stale = True
        self.show_message(str(error))


class MatchList(Detail):
    """Words above a table of matches, each one click or Enter from being edited."""

    def __init__(self, workspace: Workspace, name: str) -> None:
        self.words, self.table = label(), StoryTable(name)
        self.footnote = label(role="muted")
        self.edit = button("Edit match…", lambda: self._edit(self.table.current_row() or 0))
        footer = row(self.footnote, self.edit)
        footer.setStretch(0, 1)
        layout = column(self.words, self.table, footer)
        layout.setSpacing(4)
        super().__init__(workspace, panel(layout))
        self._match_ids: Sequence[int] = ()
        self.table.row_activated.connect(self._edit)

    def listing(self, ratings: Ratings, tick: Tick) -> Listing:
        """Runs in a worker."""
        raise NotImplementedError

    def work(self, ratings: Ratings, tick: Tick) -> Listing:
        """Each result gets its score as it was typed, such as 6-1 6-0 in place of a share of the games."""
        table, told = self.listing(ratings, stage(tick, 0, 0.9))
        ids = [one.match_id for one in told if one.unscored]
        scores = {
            one.id: score_of(winner_first(one))
            for one in self.workspace.archive.matches_by_id(ids, stage(tick, 0.9, 1))
        }
        results = [
            link(f"{one.unscored} {score}", Kind.MATCH, one.match_id)
            if (score := scores.get(one.match_id))
            else cell
            for one, cell in zip(told, table.cells("result"), strict=True)
        ]
        return table.with_column(table.column("result"), results), told

    def present(self, answer: Listing) -> None:
        table, told = answer
        match_ids = [one.match_id for one in told]
        self._match_ids = match_ids
        self.words.setText(table.title)
        self.footnote.setText(" ".join(table.notes))
        self.table.show_table(table)
        self.edit.setEnabled(bool(match_ids))
        if match_ids:
            self.table.choose_row(self.table.rows.order[0])

    def _edit(self, index: int) -> None:
        edit_match(self.workspace, self._match_ids[index])


class Why(MatchList):
    doing = "Explaining"

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace, "The player's matches")
        self.player_id: int | None = None

    def listing(self, ratings: Ratings, tick: Tick) -> Listing:
        """Until a player is chosen, the leader."""
        if not (ids := ratings.board.column("id")):
            raise AnalysisError("The filters hide every player.")
        answer = explain(ratings, self.player_id or ids[0], tick)
        # The matches that helped and cost most lead the table, so their sentences are left out.
        words = answer.sentences[0]
        if ratings.fit.in_margins and any(one.match.won and (one.effect or 0) < 0 for one in answer.matches):
            words += " A narrow win can lower a rating."
        table = replace(explanation_table(answer), title=words)
        if "share" in table.keys and not ratings.board.shows_own_figure:
            table = replace(table.without("share"), notes=table.notes[:-1])
        return table, [one.match for one in answer.matches]


class Surprises(MatchList):
    doing = "Looking for surprises"

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace, "The most surprising results")

    def listing(self, ratings: Ratings, tick: Tick) -> Listing:
        found = scrutinise(ratings, tick=tick, hinges=False)
        return surprises_table(found), found.surprises


class OddScores(Surprises):
    doing = "Looking for odd scores"

    def listing(self, ratings: Ratings, tick: Tick) -> Listing:
        found = scrutinise(ratings, tick=tick, hinges=False)
        return odd_margins_table(found), found.odd_margins


class Hinges(MatchList):
    doing = "Looking for key matches"

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace, "The matches that the ranking hinges on")

    def listing(self, ratings: Ratings, tick: Tick) -> Listing:
        found = scrutinise(ratings, tick=tick)
        return hinges_table(found), [one.match for one in found.hinges or ()]


class Density(Detail):
    doing = "Working out the spread"
    player_clicked = Signal(int)

    def __init__(self, workspace: Workspace) -> None:
        self._layout = column()
        super().__init__(workspace, panel(self._layout))
        self.view: DensityView | None = None
        self._player_id: int | None = None

    def highlight(self, player_id: int | None) -> None:
        self._player_id = player_id
        if self.view:
            self.view.plot.highlight(player_id)

    def work(self, ratings: Ratings, tick: Tick) -> Distribution:
        selection = ratings.request.selection_as_of
        return self.workspace.archive.distribution(selection=selection, paper_only=True, tick=tick).groups[0]

    def present(self, answer: Distribution) -> None:
        if self.view is None:
            self.view = DensityView()
            self.view.plot.record_clicked.connect(self.player_clicked)
            self._layout.addWidget(self.view)
        self.view.show_group(answer)
        self.view.plot.highlight(self._player_id)


class Diagnostics(Detail):
    doing = "Checking the fit"

    def __init__(self, workspace: Workspace) -> None:
        self.words, self._plots = label(), column()
        layout = column(self.words, self._plots)
        layout.setStretch(1, 1)
        super().__init__(workspace, panel(layout))

    @cached_property
    def curve(self) -> Plot:
        self._plots.insertWidget(0, plot := Plot("Leave-one-out error"))
        return plot

    @cached_property
    def residuals(self) -> Plot:
        self._plots.addWidget(plot := Plot("Residuals"))
        return plot

    def work(self, ratings: Ratings, tick: Tick) -> tuple[Ratings, ErrorCurve | None, Scrutiny]:
        curve = ratings.fit.curve(stage(tick, 0, 0.6))
        return ratings, curve, scrutinise(ratings, tick=stage(tick, 0.6, 1), hinges=False)

    def present(self, answer: tuple[Ratings, ErrorCurve | None, Scrutiny]) -> None:
        ratings, curve, scrutiny = answer
        self.words.setText(fit_in_words(ratings, curve))
        self.words.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.curve.setVisible(curve is not None)
        self.residuals.setVisible(len(scrutiny.residuals) > 0)
        if curve:
            self.curve.show_chart(error_chart(curve, ratings.fit.settings["penalty"]))
        self.residuals.show_chart(residuals_chart(scrutiny, ratings.prepared.declared))
