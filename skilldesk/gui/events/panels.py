"""What the tabs of the Events page hold."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from PySide6.QtWidgets import QLayout, QWidget

from skilldesk.gui import theme
from skilldesk.gui.basics import ContentOrMessage, button, choice_box, column, label, row
from skilldesk.gui.events.adjust import adjust_points
from skilldesk.gui.events.merit import MeritDialog
from skilldesk.gui.events.rounds import Rounds
from skilldesk.gui.events.stage_rules import StageRulesDialog
from skilldesk.gui.events.view import EventView
from skilldesk.gui.matches.panel import MatchPanel
from skilldesk.gui.widgets.bracket import BracketView
from skilldesk.gui.widgets.listing import ListingView
from skilldesk.gui.widgets.stacked import TitledRows, without_draws
from skilldesk.gui.widgets.tables import TableView
from skilldesk.gui.workspace import Workspace
from skilldesk.presentation.tables import Table
from skilldesk.tournaments.standings import VIEWS, Standings, in_view

_NO_MATCHES = "No matches yet. Start with Enter results."
_MOST_IN_FULL = 11
_SHORT_TITLES = {
    "played": "P",
    "won": "W",
    "drawn": "D",
    "lost": "L",
    "overtime_won": "OTW",
    "overtime_lost": "OTL",
    "scored": "F",
    "conceded": "A",
    "difference": "+/−",
}


class Panel(QWidget):
    def fill(self, *parts: QWidget | QLayout) -> None:
        layout = column(*parts)
        layout.setContentsMargins(0, theme.SPACING, 0, 0)
        self.setLayout(layout)

    def show_view(self, view: EventView, *, afresh: bool) -> None:
        """`afresh` is whether it shows another event than before."""
        raise NotImplementedError


def linked(view: TableView, workspace: Workspace) -> TableView:
    """Enter or a double click opens the record that the cell names, or else the row's first."""

    def follow() -> None:
        for _, ref in view.links()[:1]:
            workspace.show_record(ref)

    view.follow_links(workspace.show_record, at_once=True)
    view.row_activated.connect(follow)
    return view


def _narrowed(table: Table) -> Table:
    """Many columns fit a small window only under short headings, which tooltips spell out."""
    for one in table.columns if len(table.columns) > _MOST_IN_FULL else ():
        if short := _SHORT_TITLES.get(one.key):
            table = table.with_column(replace(one, title=short, help=f"{one.title}. {one.help}".strip(". ")))
    return without_draws(table)


class StandingsPanel(Panel):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace, self._lane = workspace, workspace.lane()
        self.table, self.notes = ListingView("Standings"), label(role="muted")
        self.body = ContentOrMessage(linked(self.table, workspace))
        self.views = choice_box("Which table", 16)
        self.views.activated.connect(self._count)
        self.adjust = button("Add or doc&k points…", self._adjust)
        self.merit = button("Order of merit…", self._merit, "Points for the final places across the series")
        self.stage_rules = button("A stage’s ru&les…", self._stage_rules)
        self.fill(self.body, self.notes, row(self.views, None, self.merit, self.stage_rules, self.adjust))
        self.setFocusProxy(self.table)

    def show_view(self, view: EventView, *, afresh: bool) -> None:
        if afresh:
            self.table.current_id = None
        self._view, chosen = view, "" if afresh else self.views.currentData()
        self.views.clear()
        for key in view.standings.views:
            self.views.addItem(VIEWS[key], key)
        self.views.setCurrentIndex(max(self.views.findData(chosen), 0))
        self.views.setVisible(self.views.count() > 1)
        self.adjust.setVisible(len(view.events) == 1 and bool(view.standings.players))
        self.merit.setVisible(bool(view.event.series))
        self.stage_rules.setVisible(view.tournament is not None and len(view.tournament.stages) > 1)
        self._count()

    def _count(self) -> None:
        whole, key, archive = self._view.standings, self.views.currentData(), self._workspace.archive
        if key:
            self._lane.run(
                "Counting points",
                lambda tick: in_view(archive.snapshot(), whole, key, tick),
                self._show,
                lambda error: self.body.show_message(str(error)),
            )
        else:
            self._lane.drop()
            self._show(whole)

    def _show(self, standings: Standings) -> None:
        self.table.show_listing(_narrowed(standings.table))
        self.notes.setText(" ".join(standings.notes))
        if standings.players:
            self.body.show_content()
        else:
            self.body.show_message(_NO_MATCHES)

    def _adjust(self) -> None:
        table = self._view.standings.table
        at = table.row_of(self.table.current_id)
        name = "" if at is None else str(table.cells("name")[at])
        adjust_points(self, self._workspace, self._view.event, name)

    def _merit(self) -> None:
        MeritDialog(self, self._workspace, self._view.event.series).start()

    def _stage_rules(self) -> None:
        if self._view.tournament:
            StageRulesDialog(self, self._workspace, self._view.tournament).start()


class BracketPanel(Panel):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.bracket = BracketView()
        self.bracket.record_requested.connect(workspace.show_record)
        self.setFocusProxy(self.bracket)
        self.fill(self.bracket)

    def show_view(self, view: EventView, *, afresh: bool) -> None:
        pieces = [piece for one in view.sheets.brackets for piece in one.for_a_screen()]
        self.bracket.show_brackets(pieces, afresh=afresh)


class TablesPanel(Panel):
    """Tables with like columns, one under another, each below its title."""

    def __init__(
        self, workspace: Workspace, name: str, tables: Callable[[EventView], Sequence[Table]]
    ) -> None:
        super().__init__()
        self._tables, self._rows = tables, TitledRows()
        self.table, self.notes = TableView(name, self._rows, sortable=False), label(role="muted")
        self.fill(linked(self.table, workspace), self.notes)

    def show_view(self, view: EventView, *, afresh: bool) -> None:
        tables = self._tables(view)
        self._rows.titles = frozenset()
        if len(tables) == 1 and "first" not in tables[0].keys:
            self.table.show_table(_narrowed(tables[0]))
        else:
            self.table.show_table(_narrowed(self._rows.stacked(tables)))
        self.table.clearSpans()
        for at in self._rows.titles:
            first = next(number for number, cell in enumerate(self._rows.cells(at)) if cell is not None)
            self.table.setSpan(at, first, 1, self._rows.columnCount() - first)
        if afresh:
            self.table.scrollToTop()
        self.notes.setText(" ".join(_notes(tables)[:3]))


def _notes(tables: Sequence[Table]) -> list[str]:
    """A note that holds for only some of the tables names its own."""
    shared = [note for note in tables[0].notes if all(note in one.notes for one in tables)]
    return shared + [f"{one.title}: {note}" for one in tables for note in one.notes if note not in shared]


class GridPanel(Panel):
    """One group's crosstable, wall chart or grid of races."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._grids: Sequence[Table] = ()
        self.group = choice_box("Group", 20)
        self.table, self.key = TableView("Crosstable", sortable=False), label(role="muted")
        self.table.setShowGrid(True)
        self.group.activated.connect(self._show_grid)
        self.fill(row(self.group, None), linked(self.table, workspace), self.key)

    def show_view(self, view: EventView, *, afresh: bool) -> None:
        self._grids, chosen = view.sheets.grids, 0 if afresh else self.group.currentIndex()
        self.group.clear()
        self.group.addItems([one.title for one in self._grids])
        self.group.setCurrentIndex(chosen if 0 <= chosen < len(self._grids) else 0)
        self.group.setVisible(len(self._grids) > 1)
        self._show_grid()

    def _show_grid(self) -> None:
        grid = self._grids[self.group.currentIndex()]
        self.table.show_table(grid)
        self.key.setText(" ".join(grid.notes))


class RoundsPanel(Panel):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.rounds = Rounds(workspace)
        self.fill(self.rounds)

    def show_view(self, view: EventView, *, afresh: bool) -> None:
        self.rounds.show_rounds(view.event.id, view.rounds)


class MatchesPanel(Panel):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.matches = MatchPanel(workspace, _NO_MATCHES, hidden=("id", "event"))
        self.fill(self.matches)

    def show_view(self, view: EventView, *, afresh: bool) -> None:
        self.matches.show_matches(view.events)
