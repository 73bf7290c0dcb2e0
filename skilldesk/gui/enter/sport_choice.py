"""An event's sport and scoring system, as one row of a form."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from skilldesk.domain.records import Event
from skilldesk.domain.results import Rules
from skilldesk.gui import theme
from skilldesk.gui.basics import button, choice_box, row
from skilldesk.gui.enter.sport_dialog import SportDialog
from skilldesk.gui.workspace import Workspace
from skilldesk.sports import Sport

_MOST_LISTED = 32


class SportChoice(QWidget):
    def __init__(self, workspace: Workspace, event: Event) -> None:
        super().__init__()
        self._workspace = workspace
        self.box, self.systems = choice_box("Sport", 16), choice_box("Scoring", 30)
        self.box.setMaxVisibleItems(_MOST_LISTED)
        self.own = button("Your o&wn…", self._make_own, "Make a sport of your own, with its own ratings")
        self.own.setAutoDefault(False)
        self.own.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # It is rarely wanted, and has its Alt key.
        self.setLayout(layout := row(self.box, self.systems, self.own))
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setStretch(0, 1)
        self.systems.setMinimumWidth(
            self.fontMetrics().horizontalAdvance("Games to 15, by two clear points up to 21") + 48
        )
        self.setFocusProxy(self.box)
        self.box.currentIndexChanged.connect(self._show_systems)
        self._offer(event.sport)
        self.systems.setCurrentIndex(max(self.systems.findData(event.rules.scoring), 0))

    @property
    def full_width(self) -> int:
        """With the scoring systems, which only some sports show."""
        boxes = self.box.sizeHint().width() + self.systems.minimumWidth()
        return boxes + self.own.sizeHint().width() + 2 * theme.SPACING

    @property
    def sport(self) -> Sport:
        return self._sports[self.box.currentData()]

    @property
    def scoring(self) -> str | None:
        name: str | None = self.systems.currentData()
        return name

    def _offer(self, chosen: str) -> None:
        """By their labels, with `other` last."""
        self._sports = self._workspace.archive.sports()
        self.box.blockSignals(True)
        self.box.clear()
        for sport in sorted(
            self._sports.values(), key=lambda one: (one.name == "other", one.label.casefold())
        ):
            self.box.addItem(sport.label, sport.name)
        self.box.setCurrentIndex(-1)
        self.box.blockSignals(False)
        self.box.setCurrentIndex(self.box.findData(chosen if chosen in self._sports else "other"))

    def _show_systems(self) -> None:
        sport = self.sport
        self.systems.clear()
        # Where scores are ranked, the first system is the sport's own and no other is tried.
        ranked = bool(sport.systems and sport.scores(Rules()))
        usual = "Scores: ask which way wins" if sport.orders else "Any scoring"
        self.systems.addItem(sport.systems[0].label if ranked else usual, None)
        for system in sport.systems[ranked:]:
            self.systems.addItem(system.label, system.name)
        self.systems.setVisible(bool(sport.systems))

    def _make_own(self) -> None:
        dialog = SportDialog(self.window(), self._workspace, self.sport.name)
        dialog.start(lambda: self._offer(dialog.saved.name if dialog.saved else self.box.currentData()))
