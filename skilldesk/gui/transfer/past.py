"""Past imports: what each brought in and held back, and removing one."""

from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QShortcut
from PySide6.QtWidgets import QDialog, QMessageBox

from skilldesk.domain.dates import show_date
from skilldesk.domain.imported import ImportRecord
from skilldesk.domain.words import counted
from skilldesk.gui import theme
from skilldesk.gui.basics import ContentOrMessage, button, column, label, panel, row
from skilldesk.gui.dialogs import message_box, offer_help
from skilldesk.gui.keys import bindings
from skilldesk.gui.shell import Shell
from skilldesk.gui.transfer.commands import import_again
from skilldesk.gui.widgets.tables import TableView
from skilldesk.gui.workspace import Workspace
from skilldesk.presentation.columns import Column
from skilldesk.presentation.tables import Table

_COLUMNS = (
    Column("file", "File"),
    Column("imported", "Imported"),
    Column("matches", "Matches", ",", "Those still in the archive"),
    Column("held_back", "Held back", ","),
)


def show_imports(shell: Shell) -> None:
    dialog = PastImports(shell.workspace)
    dialog.again_wanted.connect(partial(import_again, shell))
    dialog.open()
    dialog.activateWindow()


class PastImports(QDialog):
    again_wanted = Signal(str)
    """The name of the file to import again."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace.window)
        self.setWindowTitle("Past imports")
        offer_help(self, "guide/import-wizard")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.resize(860, 520)
        self._workspace, self._lane = workspace, workspace.lane()
        self.records: list[ImportRecord] = []
        self.list, self.held_back = TableView("Imports", sortable=False), TableView("Rows held back")
        self.list.setSelectionMode(TableView.SelectionMode.SingleSelection)
        advice = label(
            "To bring these in, import the file again and mend them. Only what is new is added.", "muted"
        )
        self._held = panel(column(label("Held back", "heading"), self.held_back, advice))
        self.body = ContentOrMessage(panel(column(self.list, self._held)))
        self.remove, close = (
            button("&Remove this import…", self._remove, "Delete"),
            button("Close", self.reject),
        )
        self.again = button("Import &again…", self._import_again)
        self.setLayout(column(self.body, row(self.again, self.remove, None, close)))
        self.setContentsMargins(*[theme.MARGIN] * 4)
        close.setDefault(True)
        self.list.row_chosen.connect(self._show_held_back)
        for keys in bindings("Del"):
            QShortcut(keys, self, self.remove.click)
        self._load()

    def done(self, result: int) -> None:
        self._lane.drop()
        super().done(result)

    def _load(self) -> None:
        archive = self._workspace.archive
        self.remove.setEnabled(False)
        self.again.setEnabled(False)
        self._lane.run(
            "Listing imports",
            lambda _tick: archive.imports(),
            self._show,
            lambda error: self.body.show_message(str(error)),
        )

    def _show(self, records: list[ImportRecord]) -> None:
        self.records = records[::-1]
        if not records:
            self.body.show_message(
                "Nothing has been imported. Choose File, Import, or drop a file on the window."
            )
            return
        rows = [(_title(one), _when(one), one.matches, len(one.held_back) or None) for one in self.records]
        self.body.show_content()
        self.list.show_table(Table(_COLUMNS, rows))
        self.list.choose_row(0)
        self.list.setFocus()
        self.remove.setEnabled(True)
        self.again.setEnabled(True)

    def _import_again(self) -> None:
        name = self.records[self.list.current_row() or 0].file_name
        self.accept()
        self.again_wanted.emit(name)

    def _show_held_back(self, at: int) -> None:
        rows = [(held["row"], held["reason"]) for held in self.records[at].held_back]
        self.held_back.show_table(Table((Column("row", "Row", "d"), Column("why", "Why")), rows))
        self._held.setVisible(bool(rows))

    def _remove(self) -> None:
        record, workspace = self.records[self.list.current_row() or 0], self._workspace
        box = message_box(
            self,
            f"Remove the {counted(record.matches, 'match')} imported from “{_title(record)}”? "
            "Players and events that only they needed go too. Undo brings them all back.",
            QMessageBox.Icon.Question,
        )
        sure = box.addButton("&Remove", QMessageBox.ButtonRole.DestructiveRole)
        box.setDefaultButton(box.addButton(QMessageBox.StandardButton.Cancel))
        box.exec()

        def done(count: int) -> None:
            workspace.say(f"Removed {counted(count, 'match')}.")
            self._load()

        if box.clickedButton() is sure:
            workspace.run_long(
                "Removing", lambda tick: workspace.archive.remove_import(record.id, tick), done
            )


def _title(record: ImportRecord) -> str:
    return ", sheet ".join(filter(None, (record.file_name, record.mapping.get("sheet"))))


def _when(record: ImportRecord) -> str:
    return f"{show_date(record.imported_at[:10])}, {record.imported_at[11:16]}"
