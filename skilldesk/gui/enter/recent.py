"""The event's latest matches, newest first."""

from collections.abc import Collection

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QFocusEvent

from skilldesk.domain.records import Match
from skilldesk.domain.results import Status
from skilldesk.gui.keys import bindings
from skilldesk.gui.widgets.tables import TableView
from skilldesk.gui.workspace import Workspace
from skilldesk.presentation.cells import Cell
from skilldesk.presentation.columns import Column
from skilldesk.presentation.match_table import match_cells
from skilldesk.presentation.tables import Table
from skilldesk.presentation.wording import remarks, winner_first

MOST_SHOWN = 500

_COLUMNS = (
    Column("first", "Match"),
    Column("verb", ""),
    Column("second", ""),
    Column("result", "Result"),
    Column("round", "Round"),
    Column("date", "Date"),
)


class RecentMatches(TableView):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__("The event’s matches", sortable=False)
        self._workspace = workspace
        self.matches: list[Match] = []
        self._rows: dict[int, tuple[Cell, ...]] = {}
        self.setSelectionMode(TableView.SelectionMode.SingleSelection)
        self.uncut = ("verb", "date")
        self.row_activated.connect(self._edit)
        edit, delete = QAction("Edit…", self), QAction("Delete", self)
        edit.triggered.connect(self._edit)
        delete.triggered.connect(self._delete)
        delete.setShortcuts(bindings("Del"))
        delete.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        self.addActions([edit, delete])
        self.follow_links(workspace.show_record)

    def show_matches(self, matches: list[Match]) -> None:
        self._rows = {}
        self._show(matches, matches)

    def put_first(self, match: Match) -> None:
        self._show([match, *(one for one in self.matches if one.id != match.id)], [match])
        self.scrollToTop()

    def patch(self, ids: Collection[int], fresh: list[Match]) -> None:
        """Of the matches with these ids, only `fresh` are now the event's."""
        by_id = {match.id: match for match in fresh}
        kept = [by_id.pop(one.id, None) if one.id in ids else one for one in self.matches]
        matches = [match for match in kept if match]
        for match in by_id.values():
            newer = [row for row, one in enumerate(matches, 1) if one.id > match.id]
            matches.insert(max(newer, default=0), match)
        self._show(matches, fresh)

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        if self.matches and event.reason() != Qt.FocusReason.MouseFocusReason:
            self.selectRow(self.current_row() or 0)

    def _show(self, matches: list[Match], fresh: list[Match]) -> None:
        current = self.current_row()
        self._rows |= {match.id: _row(match) for match in fresh}
        # A draw's fixtures have a list of their own.
        matches = [one for one in matches if not (one.draw_number and one.status is Status.PENDING)]
        self.matches = matches[:MOST_SHOWN]
        table = Table(_COLUMNS, [self._rows[match.id] for match in self.matches])
        self.show_table(table.without(*(key for key in ("round", "date") if not any(table.cells(key)))))
        if current is not None and self.matches and self.window().focusWidget() is self:
            self.choose_row(min(current, len(self.matches) - 1))

    def _edit(self) -> None:
        from skilldesk.gui.enter.dialog import edit_match

        if (row := self.current_row()) is not None:
            edit_match(self._workspace, self.matches[row].id)

    def _delete(self) -> None:
        if (row := self.current_row()) is not None:
            self._workspace.attempt(lambda: self._workspace.archive.delete_matches([self.matches[row].id]))


def _row(match: Match) -> tuple[Cell, ...]:
    cells = match_cells(winner_first(match), linked=True)
    result = cells.result or (cells.notes if match.status is Status.PLAYED else remarks(match))
    return cells.first, cells.verb, cells.second, result, cells.round, cells.date
