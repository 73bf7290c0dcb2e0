"""The list in which groups are ticked, and the form for a named range of dates."""

from collections.abc import Callable, Collection, Sequence

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QLineEdit, QListWidget, QListWidgetItem, QWidget

from skilldesk.analysis.distributions.groups import checked
from skilldesk.domain.errors import InputError
from skilldesk.domain.names import fold
from skilldesk.domain.records import Period
from skilldesk.gui.basics import button, column, label, named, row
from skilldesk.gui.widgets.forms import DATE_HINT, FormDialog, line

_TICKED, _UNTICKED = Qt.CheckState.Checked, Qt.CheckState.Unchecked


class Chooser(QWidget):
    changed = Signal()
    """The user has changed the ticks."""

    def __init__(self) -> None:
        super().__init__()
        self.names: list[str] = []
        self.ticked: set[str] = set()
        self.search = named(QLineEdit(placeholderText="Find; Enter ticks those found"), "Find groups")
        self.list = named(QListWidget(), "Groups to compare")
        self.list.setUniformItemSizes(True)
        self.list.setSpacing(2)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.all = button("All", self._tick_found, "Tick exactly those in the list.")
        self.none = button("None", lambda: self._tick(set()))
        self.count = label(role="muted", wrap=False)
        layout = column(self.search, self.list, self.count, row(self.all, self.none))
        layout.setSpacing(6)
        self.setLayout(layout)
        self.search.textChanged.connect(self._narrow)
        self.search.returnPressed.connect(self._tick_found)
        self.list.itemChanged.connect(self._on_item)

    def offer(self, names: list[str], ticked: Collection[str]) -> None:
        self.ticked = set(ticked)
        if names != self.names:
            self.names = names
            self.list.clear()
            self.list.addItems(names)
            self._narrow()
            if ticked:
                self.list.scrollToItem(
                    self.list.item(max(at for at, name in enumerate(names) if name in ticked))
                )
        self._show_ticks()

    def _found(self) -> list[bool]:
        wanted = fold(self.search.text())
        return [not wanted or wanted in fold(name) for name in self.names]

    def _narrow(self) -> None:
        for index, found in enumerate(self._found()):
            self.list.setRowHidden(index, not found)

    def _tick_found(self) -> None:
        self._tick({name for name, found in zip(self.names, self._found(), strict=True) if found})

    def _tick(self, names: set[str]) -> None:
        self.ticked = names
        self._show_ticks()
        self.changed.emit()

    def _show_ticks(self) -> None:
        self.list.model().blockSignals(True)
        for index, name in enumerate(self.names):
            self.list.item(index).setCheckState(_TICKED if name in self.ticked else _UNTICKED)
        self.list.model().blockSignals(False)
        self.list.doItemsLayout()
        self._show_count()

    def _show_count(self) -> None:
        self.count.setText(f"{len(self.ticked):,} of {len(self.names):,} ticked")

    def _on_item(self, item: QListWidgetItem) -> None:
        (self.ticked.add if item.checkState() == _TICKED else self.ticked.discard)(item.text())
        self._show_count()
        self.changed.emit()


class PeriodDialog(FormDialog):
    manual = "guide/compare"

    def __init__(self, parent: QWidget, others: Sequence[Period], added: Callable[[Period], None]) -> None:
        super().__init__(parent, "Add a date range", "Add")
        self._others, self._added = others, added
        self.name, self.since, self.until = line(), line(hint=DATE_HINT), line(hint=DATE_HINT)
        self.add("&Name", "name", self.name)
        self.add("&From", "date", self.since)
        self.add("&To", "until", self.until)

    def save(self) -> None:
        period = checked(Period(self.name.text(), self.since.text(), self.until.text()))
        if any(fold(other.name) == fold(period.name) for other in self._others):
            raise InputError(f"There is already a date range called “{period.name}”.", field="name")
        self._added(period)
        self.accept()
