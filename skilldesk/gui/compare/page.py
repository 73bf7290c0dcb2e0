"""The archive's competitions on one tab, and the simulator on the other."""

from typing import Any

from skilldesk.analysis.distributions.groups import PERIOD
from skilldesk.gui.basics import Tabs, column, panel
from skilldesk.gui.compare.competitions import Competitions
from skilldesk.gui.compare.simulator import Simulator
from skilldesk.gui.page import Page
from skilldesk.gui.workspace import Workspace


class ComparePage(Page):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.competitions = Competitions(workspace)
        self.simulator: Simulator | None = None
        """Built when its tab is first shown."""
        self._simulator_tab = column()
        self.tabs = Tabs("Competitions or simulator")
        self.tabs.addTab(self.competitions, "Co&mpetitions")
        self.tabs.addTab(panel(self._simulator_tab), "Sim&ulator")
        self.setLayout(column(self.tabs))
        self.setFocusProxy(self.competitions)
        self.tabs.currentChanged.connect(self._on_tab)

    def _on_tab(self, index: int) -> None:
        if not self.simulator:
            self.simulator = Simulator(self.workspace)
            self._simulator_tab.addWidget(self.simulator)
        self.setFocusProxy(self.simulator if index else self.competitions)

    def refresh(self) -> None:
        self.competitions.refresh()

    def publishes(self) -> dict[str, Any]:
        shown = self.competitions
        by, ticked = (
            shown.by.currentData(),
            [name for name in shown.chooser.names if name in shown.chooser.ticked],
        )
        grouping = {"periods": tuple(shown.periods)} if by == PERIOD else {"by": by}
        return {"kind": "comparison", "only": tuple(ticked), **grouping, **shown.drawing()}
