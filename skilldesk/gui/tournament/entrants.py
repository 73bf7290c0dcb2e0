"""Who takes part: ticked from the archive's players, or typed and pasted."""

from collections.abc import Sequence
from itertools import islice

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QCheckBox, QListWidget, QListWidgetItem, QWidget

from skilldesk.domain.names import fold, tidy
from skilldesk.gui.basics import button, caption, column, named, row
from skilldesk.gui.enter.fields import Field
from skilldesk.gui.keys import while_focused
from skilldesk.gui.widgets.forms import lines
from skilldesk.gui.workspace import Workspace

_MOST_LISTED = 500


class Entrants(QWidget):
    """The text is the list of entrants, and the ticks are a view of it."""

    changed = Signal()

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._offered: dict[str, str] = {}
        """Each label, folded for searching."""
        self._pressed: tuple[str, Qt.CheckState] | None = None
        self.search = Field("Find a player", "Find a name")
        self.members = named(QListWidget(), "Players")
        self.in_pairs = QCheckBox("Tick in pa&irs")
        self.in_pairs.setToolTip("Every second tick is the partner of the last")
        self.text = named(lines("", "One a line: a player, a team, or a pair as Ann/Bob"), "Entrants")
        everyone = button("Tick a&ll", self._tick_all, "All who are listed")
        everyone.setAutoDefault(False)
        layout = column(
            row(caption("&Players", self.members), self.search),
            self.members,
            row(self.in_pairs, None, everyone),
            caption("&Entrants: ticked, typed or pasted", self.text),
            self.text,
        )
        layout.setStretch(1, 5)
        layout.setStretch(4, 2)
        self.setLayout(layout)
        self.setFocusProxy(self.text)
        self.search.textChanged.connect(self._list)
        self.search.entered.connect(self._tick_found)
        self.members.itemChanged.connect(self._ticked)
        self.members.itemPressed.connect(self._note_press)
        self.members.itemClicked.connect(self._clicked)
        self.text.textChanged.connect(self._show_ticks)
        self.text.textChanged.connect(self.changed)
        for keys in ("Return", "Enter"):  # In the list, Enter must not make a draw of those ticked so far.
            while_focused(self.members, keys, self._tick_on)
        archive, self.lane = workspace.archive, workspace.lane()

        def read(_tick: object) -> dict[str, str]:
            labels = sorted((one.label for one in archive.players() if one.membership != "left"), key=fold)
            return {one: fold(one) for one in labels}

        self.lane.run("Reading names", read, self._offer, workspace.report)

    @property
    def names(self) -> list[str]:
        return list(filter(None, map(tidy, self.text.toPlainText().splitlines())))

    def show_names(self, names: Sequence[str]) -> None:
        self.text.setPlainText("".join(f"{name}\n" for name in names))

    def _offer(self, labels: dict[str, str]) -> None:
        self._offered = labels
        self._list()

    def _list(self) -> None:
        wanted = fold(self.search.text())
        found = (label for label, folded in self._offered.items() if f" {wanted}" in f" {folded}")
        self.members.clear()
        self.members.addItems(list(islice(found, _MOST_LISTED)))
        self.members.setCurrentRow(0)
        self._show_ticks()

    def _items(self) -> list[QListWidgetItem]:
        return [self.members.item(at) for at in range(self.members.count())]

    def _players(self, entrant: str) -> list[str]:
        return [entrant] if entrant in self._offered else [tidy(one) for one in entrant.split("/")]

    def _show_ticks(self) -> None:
        entered = {one.casefold() for name in self.names for one in self._players(name)}
        with QSignalBlocker(self.members):
            for item in self._items():
                ticked = item.text().casefold() in entered
                item.setCheckState(Qt.CheckState.Checked if ticked else Qt.CheckState.Unchecked)

    def _note_press(self, item: QListWidgetItem) -> None:
        self._pressed = item.text(), item.checkState()

    def _clicked(self, item: QListWidgetItem) -> None:
        """The name ticks as its box does. A click on the box has changed the tick already."""
        pressed, self._pressed = self._pressed, None
        if pressed == (item.text(), item.checkState()):
            ticked = item.checkState() == Qt.CheckState.Checked
            item.setCheckState(Qt.CheckState.Unchecked if ticked else Qt.CheckState.Checked)

    def _ticked(self, item: QListWidgetItem) -> None:
        if item.checkState() == Qt.CheckState.Checked:
            self._add([item.text()])
            return
        gone = item.text().casefold()
        kept = (
            " / ".join(one for one in self._players(name) if one.casefold() != gone) for name in self.names
        )
        self.show_names(list(filter(None, kept)))

    def _add(self, labels: Sequence[str]) -> None:
        names = self.names
        for label in labels:
            if self.in_pairs.isChecked() and names and len(self._players(names[-1])) == 1:
                names[-1] += f" / {label}"
            else:
                names.append(label)
        self.show_names(names)

    def _tick_all(self) -> None:
        self._add([one.text() for one in self._items() if one.checkState() == Qt.CheckState.Unchecked])

    def _tick_on(self) -> None:
        if self.members.count():
            self.members.currentItem().setCheckState(Qt.CheckState.Checked)
            self.members.setCurrentRow(min(self.members.currentRow() + 1, self.members.count() - 1))

    def _tick_found(self) -> None:
        """It never picks between two people."""
        if self.members.count() == 1:
            self._tick_on()
            self.search.clear()
        elif self.members.count():
            self.members.setFocus()
