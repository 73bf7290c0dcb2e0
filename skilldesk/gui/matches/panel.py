"""A list of matches with everything that can be done to them. Three pages show one."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QPushButton

from skilldesk.archive import browsing
from skilldesk.domain.errors import SkillDeskError
from skilldesk.domain.games import Ints
from skilldesk.domain.progress import Tick
from skilldesk.domain.words import counted
from skilldesk.gui.basics import ContentOrMessage, column, label, row
from skilldesk.gui.matches.cell import EDITABLE, CellEditor
from skilldesk.gui.matches.dialogs import ChangeDialog, confirm_delete
from skilldesk.gui.matches.table import MatchTable
from skilldesk.gui.page import Page
from skilldesk.gui.widgets.browsing import command, nothing_found, refusal, ways_to_start
from skilldesk.gui.widgets.details import ColumnMenu, SetDetailDialog
from skilldesk.gui.workspace import Workspace
from skilldesk.presentation.match_table import DETAIL_KEY, detail_column

_MOST_MOVED = 200


class MatchPanel(Page):
    def __init__(self, workspace: Workspace, empty: str, hidden: Sequence[str] = ()) -> None:
        super().__init__(workspace)
        self._lane, self._empty = workspace.lane(), empty
        self._query: dict[str, Any] = {}
        self._events: tuple[str, ...] = ()
        self._from_top = True
        self._wanted: int | None = None
        self.table = table = MatchTable(self.archive, hidden)
        self.cell = CellEditor(table, self.archive)
        self.count, self.problem = label(role="muted", wrap=False), label(role="error")
        self.count.setMinimumWidth(1)
        self.body = ContentOrMessage(table)
        self.body.show_message("Reading matches…")
        self.edit = command(table, "Edit…", "", self._edit, "Correct the players or the result (Enter)")
        retype = QAction("Retype this cell", table, shortcut=QKeySequence("F2"))
        retype.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        retype.triggered.connect(self._retype)
        table.addAction(retype)
        self.change = command(
            table,
            "Move or change…",
            "Ctrl+M",
            self._change,
            "Set the event, round or date of all those selected",
        )
        set_detail = QAction("Set a detail…", table, shortcut=QKeySequence("Ctrl+Shift+D"))
        set_detail.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        set_detail.triggered.connect(self._set_detail)
        table.addAction(set_detail)
        self.columns = ColumnMenu(table, workspace, "matches", self.invalidate)
        self.up = command(table, "Up", "Alt+Up", lambda: self._move(-1), "Change the order within a day")
        self.down = command(table, "Down", "Alt+Down", lambda: self._move(1), "Change the order within a day")
        self.delete = command(table, "Delete", "Del", self._delete, "Delete those selected")
        self.buttons: tuple[QPushButton, ...] = (self.edit, self.change, self.up, self.down, self.delete)
        self.tools = row(self.count, None, *self.buttons)
        self.parts = column(self.body, self.problem, self.tools)
        self.setLayout(self.parts)
        self.problem.hide()
        self.cell.problem.connect(self._say)
        table.sort_changed.connect(self._restart)
        table.entered.connect(self._edit)
        table.doubleClicked.connect(self._retype)
        table.follow_links(workspace.show_record)
        table.selectionModel().selectionChanged.connect(self._show_count)
        workspace.changed.connect(table.reread)
        workspace.selection_changed.connect(self._restart)
        self._show_count()

    def leave_out(self, *unwanted: QPushButton) -> None:
        """Their commands stay in the table's menu."""
        self.buttons = tuple(one for one in self.buttons if one not in unwanted)
        for one in unwanted:
            one.setEnabled(True)
            one.hide()

    def setFocus(self, *_reason: object) -> None:
        """Not by a focus proxy, which would make Tab skip the table."""
        self.table.setFocus()

    def show_matches(self, events: tuple[str, ...] = (), **query: Any) -> None:
        """Those that `Archive.find_matches` finds within the filter and, if any are named, these events."""
        if (events, query) != (self._events, self._query):
            self._events, self._query = events, query
            self._restart()

    def reveal(self, subject: object) -> None:
        """A match's id."""
        if isinstance(subject, int):
            self._wanted = subject
            self.invalidate()

    def refresh(self) -> None:
        archive, query, (sort, descending) = self.archive, self._query, self.table.sorting
        if sort.startswith(DETAIL_KEY) and sort not in [
            detail_column(one).key for one in self.columns.chosen
        ]:
            sort = "date"
        selection = self.workspace.selection
        selection = replace(selection, events=self._events or selection.events)

        def find(tick: Tick) -> tuple[Ints, bool]:
            ids = archive.find_matches(
                **query, selection=selection, sort=sort, descending=descending, tick=tick
            )
            return ids, browsing.has_times(archive)

        self._lane.run("Finding matches", find, self._show, self._refuse)

    def _restart(self) -> None:
        self._from_top = True
        self._lane.drop()
        self.invalidate()

    def _show(self, found: tuple[Ints, bool]) -> None:
        ids, timed = found
        self.table.show_columns(timed, self.columns.chosen)
        self.table.show_ids(ids, from_top=self._from_top)
        if len(ids):
            self.body.show_content()
        else:
            search = self._query.get("search", "")
            why = nothing_found(self.workspace, "matches", search)
            self.body.show_message(why or self._empty, *(() if search else ways_to_start(self.workspace)))
        if self._from_top:
            self.cell.finish()
        if self._wanted:
            self.table.choose_id(self._wanted)
        self._from_top, self._wanted = False, None
        self._show_count()

    def _refuse(self, error: SkillDeskError) -> None:
        self.table.show_ids(self.table.ids[:0])
        self.body.show_message(refusal(error))
        self._show_count()

    def _show_count(self) -> None:
        selected, total = sum(map(len, self.table.selected_ranges())), len(self.table.ids)
        self.count.setText(
            counted(total, "match") + f", {selected:,} selected" * (selected > 1) if total else ""
        )
        for one in self.buttons:
            one.setEnabled(selected > 0)
            one.setVisible(total > 0)
        if not self.cell.isVisible():
            self._say("")

    def _say(self, problem: str) -> None:
        self.problem.setText(problem)
        self.problem.setVisible(bool(problem))

    def _edit(self) -> None:
        from skilldesk.gui.enter.dialog import edit_match

        ids = self.table.selected_ids()
        if len(ids) == 1:
            edit_match(self.workspace, ids.item(0))
        else:
            self._change()

    def _retype(self) -> None:
        """Names are left to the full editor, which settles who is meant."""
        index, match_id = self.table.currentIndex(), self.table.current_id
        if match_id and (field := self.table.fields[index.column()]) in EDITABLE:
            self.table.scrollTo(index)
            self.workspace.attempt(lambda: self.cell.begin(match_id, field, self.table.visualRect(index)))
        else:
            self._edit()

    def _change(self) -> None:
        if len(ids := self.table.selected_ids()):
            self.workspace.attempt(lambda: ChangeDialog(self, self.workspace, ids).start())

    def _set_detail(self) -> None:
        if len(ids := self.table.selected_ids()):
            SetDetailDialog(self, self.workspace, "matches", ids).start()

    def _move(self, step: int) -> None:
        """The selected rows pass the one above or below them."""
        spans, (field, descending) = self.table.selected_ranges(), self.table.sorting
        if field != "date" or len(spans) != 1 or len(spans[0]) > _MOST_MOVED:
            self._say(
                f"To change the order, sort by date and select up to {_MOST_MOVED} neighbouring matches."
            )
            return
        first, end = spans[0].start + min(step, 0), spans[0].stop + max(step, 0)
        if first < 0 or end > len(self.table.ids):
            return
        ids = self.table.ids.copy()
        ids[first:end] = np.roll(ids[first:end], step)
        moved = ids[first:end][:: -1 if descending else 1].tolist()

        def show() -> None:
            # At once, since the next key may come before the refresh.
            self._lane.drop()
            self.table.show_ids(ids)

        self.workspace.run_sweeping(
            "Moving the matches",
            lambda: self.archive.reorder_matches(moved),
            show,
            lambda error: self._say(str(error)),
            quick=len(moved) <= 2,  # A swap needs no backup.
        )

    def _delete(self) -> None:
        ids, archive = self.table.selected_ids(), self.archive
        if len(ids) > 1:
            what = counted(len(ids), "match")
            confirm_delete(self, self.workspace, what, lambda tick: archive.delete_matches(ids, tick))
        elif len(ids) and self.workspace.attempt(lambda: archive.delete_matches(ids)):
            self._lane.drop()
            self.table.show_ids(self.table.ids[self.table.ids != ids[0]])
