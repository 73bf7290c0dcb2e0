"""Tables of players, events or rounds, which know their rows by id."""

from collections.abc import Callable

from PySide6.QtCore import QSignalBlocker, Signal
from PySide6.QtWidgets import QWidget

from skilldesk.archive.details import with_details
from skilldesk.domain.details import Owner
from skilldesk.domain.errors import SkillDeskError
from skilldesk.domain.progress import Tick
from skilldesk.gui.basics import ContentOrMessage, Offer, column, label, row
from skilldesk.gui.widgets.browsing import nothing_found, refusal, search_box, ways_to_start
from skilldesk.gui.widgets.details import ColumnMenu, SetDetailDialog
from skilldesk.gui.widgets.tables import TableView
from skilldesk.gui.workspace import Workspace
from skilldesk.presentation.tables import Table


class ListingView(TableView):
    """Stays on the same player, event or round while its table changes."""

    chosen = Signal()
    opened = Signal(int)
    """Enter or a double click, with the row's id."""

    def __init__(self, name: str, *, sortable: bool = True) -> None:
        super().__init__(name, sortable=sortable)
        self.current_id: int | None = None
        self.setSelectionMode(TableView.SelectionMode.SingleSelection)
        self.row_chosen.connect(self._on_row)
        self.row_activated.connect(lambda _row: self.opened.emit(self.current_id))

    def show_listing(self, listing: Table, *, choose_first: bool = False) -> None:
        was_at = self.currentIndex().row()
        self.show_table(listing)
        if (at := listing.row_of(self.current_id)) is not None:
            scrolled = self.verticalScrollBar().value()
            self.choose_row(at)
            if self.currentIndex().row() == was_at:
                self.verticalScrollBar().setValue(scrolled)
        elif choose_first and len(listing):
            self.choose_row(self.rows.order[0])
        else:
            self.current_id = None

    def _on_row(self, at: int) -> None:
        if (wanted := self.table.ids.item(at)) != self.current_id:
            self.current_id = wanted
            self.chosen.emit()


class SearchedList(QWidget):
    """A search box above a list that is worked out off the GUI thread."""

    chosen = Signal()
    """The current row has moved, or the list is new."""
    starts_on_first = True
    """If not, no row is current until the user picks one or the search leaves only one."""
    offers: tuple[Offer, ...] = ()
    """The buttons under an empty list, where the usual ones will not do."""

    def __init__(
        self,
        owner: QWidget,
        workspace: Workspace,
        name: Owner,
        find: Callable[[str, Tick], Table],
        empty: str,
    ) -> None:
        super().__init__()
        self._workspace, self._lane = workspace, workspace.lane()
        self._name, self._find, self._empty = name, find, empty
        self._wanted: int | None = None
        self.view = ListingView(name.capitalize())
        self.search = search_box(owner, f"Search {name}", self.view.setFocus)
        self.count = label(role="muted", wrap=False)
        self.body = ContentOrMessage(self.view)
        self.body.show_message("Reading…")
        self.search.setMaximumWidth(460)
        top = row(self.search, self.count, None)
        top.setStretch(0, 100)
        self.setLayout(column(top, self.body))
        self.setFocusProxy(self.search)
        self.search.textChanged.connect(lambda _text: self.refresh())
        self.view.chosen.connect(self.chosen)
        self.columns = ColumnMenu(self.view, workspace, name, self.refresh)
        self.view.addAction(f"Set a detail of all these {name}…").triggered.connect(self._set_detail)

    @property
    def current_id(self) -> int | None:
        return self.view.current_id

    @property
    def busy(self) -> bool:
        return self._lane.busy

    @property
    def has_nothing(self) -> bool:
        """Whether the list is empty even without a search."""
        return self.current_id is None and not self.search.text()

    def choose(self, wanted: int) -> None:
        """Go to this row, clearing any search that hides it."""
        self.view.current_id = self._wanted = wanted
        self.refresh()

    def refresh(self) -> None:
        text, find, archive = self.search.text(), self._find, self._workspace.archive
        shown = [detail.name for detail in self.columns.chosen]
        self._lane.run(
            f"Listing {self._name}",
            lambda tick: with_details(archive, find(text, tick), self._name, shown),
            self._show,
            self._refuse,
        )

    def _set_detail(self) -> None:
        if len(self.view.table):
            SetDetailDialog(self, self._workspace, self._name, self.view.table.ids).start()

    def stop(self) -> None:
        self._lane.drop()

    def _show(self, listing: Table) -> None:
        if self._wanted and listing.row_of(self._wanted) is None:
            if self.search.text():
                self.search.clear()
                return
            self._workspace.say(f"The filter hides some {self._name}, this one among them.")
        self._wanted = None
        with QSignalBlocker(self):
            self.view.show_listing(listing, choose_first=self.starts_on_first or len(listing) == 1)
        self.count.setText(f"{len(listing):,}" if len(listing) else "")
        if len(listing):
            self.body.show_content()
        else:
            why = nothing_found(self._workspace, self._name, self.search.text())
            offers = self.offers if self.offers and not why else ways_to_start(self._workspace)
            self.body.show_message(why or self._empty, *(() if self.search.text() else offers))
        self.chosen.emit()

    def _refuse(self, error: SkillDeskError) -> None:
        self.body.show_message(refusal(error))
