"""Choosing the groups to compare, and fitting them in a worker."""

import time
from dataclasses import dataclass, field
from functools import partial
from itertools import pairwise
from typing import Any

import numpy as np
from PySide6.QtWidgets import QCheckBox, QComboBox, QLineEdit, QSizePolicy, QWidget

from skilldesk.analysis.distributions.charts import MOST_OVERLAID
from skilldesk.analysis.distributions.comparison import Comparison, compare, compared
from skilldesk.analysis.distributions.distribution import Distribution, net_of_luck
from skilldesk.analysis.distributions.groups import PERIOD, Part, split
from skilldesk.archive import Archive
from skilldesk.domain.errors import CancelledError, InputError, SkillDeskError
from skilldesk.domain.progress import Tick, stage
from skilldesk.domain.records import Period, Selection
from skilldesk.domain.snapshot import Snapshot
from skilldesk.gui.basics import ContentOrMessage, button, column, panel, row
from skilldesk.gui.compare.chooser import Chooser, PeriodDialog
from skilldesk.gui.compare.results import Results
from skilldesk.gui.ratings.engine_form import captioned
from skilldesk.gui.widgets.browsing import ways_to_start
from skilldesk.gui.workspace import Workspace
from skilldesk.publishing.request import DENSITIES
from skilldesk.rating.density import Kernel, Theorem
from skilldesk.sports import noun_for

_GROUPINGS = {
    "event": "Events",
    "series": "Series",
    "season": "Seasons",
    "year": "Years",
    PERIOD: "Date ranges",
}
_ALL_TICKED, _LATEST_TICKED = 24, 8
"""Up to so many groups all are ticked at first; of more, only the latest few."""
_TELLING = 30
"""Groups with fewer matches show little, so they are ticked last."""
_FEWEST_GAMES_EACH = 6
"""A knockout gives about two and a cup with groups about four, which say little about the spread."""
_SECONDS_BETWEEN_VIEWS = 1.0


@dataclass(frozen=True, eq=False)
class _Offer:
    snapshot: Snapshot
    by: str
    parts: list[Part]
    periods: list[Period] = field(default_factory=list)
    fitted: dict[tuple[str, Kernel], Distribution] = field(default_factory=dict)
    """Kept so that ticking one more group fits only that one."""

    @property
    def suggested(self) -> set[str]:
        if len(self.parts) <= _ALL_TICKED:
            return {part.name for part in self.parts}
        best = sorted(self.parts, key=lambda part: (len(part.rows) >= _TELLING, part.rows[-1:].tolist()))
        return {part.name for part in best[-_LATEST_TICKED:]}

    @property
    def games_each(self) -> float:
        """How many a player has in a typical one of the groups ticked at first."""
        ticked = self.suggested
        seats = [self.snapshot.games.take(part.rows).member for part in self.parts if part.name in ticked]
        each = [len(one) / max(int(np.count_nonzero(np.bincount(one))), 1) for one in seats]
        return float(np.median(each)) if each else np.inf


class Competitions(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.workspace = workspace
        self.lane = workspace.lane()
        self.periods = workspace.archive.periods()
        self._by: str | None = workspace.recall("compare by")
        self._offer: _Offer | None = None
        self._ticks: dict[str, set[str]] = {}
        """By grouping, once the user has changed them."""
        self._stack_chosen = False
        self.by, self.density, self.kernel = QComboBox(), QComboBox(), QComboBox()
        for name, title in _GROUPINGS.items():
            self.by.addItem(title, name)
        self.density.addItems(["With luck taken out", "With luck included"])
        self.kernel.addItem("Rounded", None)
        for order in (0, 2, 4, 6):
            self.kernel.addItem(f"Legendre {order}", order)
        self.bandwidth = QLineEdit(placeholderText="automatic")
        self.bandwidth.setMaximumWidth(90)
        self.stack = QCheckBox("Stac&k")
        self.stack.setToolTip("Draw the curves one above another.")
        self.add_period = button("Add &range…", self._ask_for_period)
        self.remove_period = button(
            "Remove", self._remove_period, "Remove the current range. No match is lost."
        )
        self.again = button("Compare again", self.refresh)
        self.chooser, self.results = Chooser(), Results(workspace)
        self.body = ContentOrMessage(self.results)
        self._lay_out()
        self.by.activated.connect(self._regroup)
        self.chooser.changed.connect(self._on_ticks)
        self.density.currentIndexChanged.connect(self._set_view)
        self.stack.clicked.connect(self._on_stack)
        self.kernel.activated.connect(self._compare)
        self.bandwidth.editingFinished.connect(self._compare)

    def _lay_out(self) -> None:
        width_help = (
            "The curve is a small bump for each player, added up. Wider bumps make it smoother. "
            "This is the bandwidth: a number, or “theorem”. By default 0.3 n^(-1/4)."
        )
        shape_help = "The shape of each bump (the kernel). Rounded is Epanechnikov’s."
        self._kernel_form = panel(
            row(
                captioned("Smoothing &width", self.bandwidth, width_help),
                captioned("&Shape", self.kernel, shape_help),
            )
        )
        self._period_buttons = panel(row(self.add_period, self.remove_period))
        for hidden in (self._kernel_form, self._period_buttons, self.again):
            hidden.hide()
        by = captioned("&Compare", self.by)
        self.by.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self._groups = left = panel(column(by, self._period_buttons, self.chooser))
        left.setFixedWidth(220)
        luck_help = (
            "Luck makes equal players look unequal. It can be taken out of the curves (the densities)."
        )
        self._drawing = panel(
            row(captioned("Curves &drawn", self.density, luck_help), self.stack, self._kernel_form)
        )
        right = column(row(self._drawing, None, self.again), self.body)
        right.setStretch(1, 1)
        self.setLayout(row(left, right))
        self.setContentsMargins(0, 8, 0, 0)
        self.setFocusProxy(self.by)
        chooser, results = self.chooser, self.results
        for before, after in pairwise(
            (
                *(self.by, self.add_period, self.remove_period, chooser.search, chooser.list, chooser.all),
                *(chooser.none, self.density, self.stack, self.bandwidth, self.kernel, self.again),
                *(results.table, results.tabs, results.rate, results.players),
            )
        ):
            self.setTabOrder(before, after)

    def refresh(self) -> None:
        self._busy()
        self._offer = None
        work = partial(_offer, self.workspace.archive, self.workspace.selection, self._by)
        self.lane.run("Listing groups", work, self._offered, self._failed)

    def drawing(self) -> dict[str, Any]:
        """How the densities on show are drawn, as fields of a `ReportRequest`."""
        groups = self.results.comparison.groups
        kernel = groups[0].kernel if groups else Kernel()
        return {
            "density": DENSITIES[self.density.currentIndex()],
            "stacked": self.stack.isChecked() if self._stack_chosen else None,
            "bandwidth": "theorem" if isinstance(kernel.bandwidth, Theorem) else kernel.bandwidth,
            "order": kernel.order,
        }

    def _offered(self, offer: _Offer) -> None:
        self._offer = offer
        for part in (self._groups, self._drawing):
            part.setVisible(len(offer.snapshot.games) > 0)
        self.by.setCurrentIndex(self.by.findData(offer.by))
        self.periods = offer.periods
        self._period_buttons.setVisible(offer.by == PERIOD)
        self.remove_period.setEnabled(bool(self.periods))
        names, ticks = [part.name for part in offer.parts], self._ticks.get(offer.by, set())
        self.chooser.offer(names, ticks.intersection(names) or offer.suggested)
        self._compare()

    def _compare(self) -> None:
        if not (offer := self._offer):
            return
        self.lane.drop()
        parts = [part for part in offer.parts if part.name in self.chooser.ticked]
        if not parts:
            is_empty = not (offer.parts or offer.by == PERIOD) and (
                self.workspace.selection != Selection() or not len(offer.snapshot.games)
            )
            self.body.show_message(self._why_nothing(offer), *ways_to_start(self.workspace) * is_empty)
            return
        try:
            kernel = Kernel(_bandwidth(self.bandwidth.text()), self.kernel.currentData())
        except InputError as error:
            self._failed(error)
            return
        self._busy()
        self.lane.run("Comparing", partial(_estimated, offer, parts, kernel), self._show, self._failed)

    def _why_nothing(self, offer: _Offer) -> str:
        if not len(offer.snapshot.games):
            return "There are no matches yet. Enter or import some results to compare, or try the Simulator."
        if offer.parts:
            return "Tick the groups to compare, on the left."
        if offer.by == PERIOD:
            return "Choose “Add range” to name a stretch of dates, such as one World Cup."
        if offer.by == "year":
            return "No dated matches are in this selection. Widen it, or compare events."
        return "No matches are in this selection. Widen it to compare."

    def _busy(self) -> None:
        self.again.hide()
        if self.body.currentWidget() is self.results:
            self.results.summary.setText("Out of date; comparing again…")
        else:
            self.body.show_message("Comparing…")

    def _show(self, comparison: Comparison) -> None:
        assert self._offer
        self._offer.fitted.update({(group.name, group.kernel): group for group in comparison.groups})
        if not self._stack_chosen:
            self.stack.setChecked(len(comparison.groups) > MOST_OVERLAID)
        self._set_view()
        snapshot = self._offer.snapshot
        self.results.show_comparison(comparison, noun_for(snapshot.events_of(self.workspace.selection)))
        self.body.show_content()
        if not comparison.summary:
            self.lane.run("Taking luck out", partial(_advanced, comparison), self._show, self._failed)

    def _failed(self, error: SkillDeskError) -> None:
        cancelled = isinstance(error, CancelledError)
        self.again.setVisible(cancelled)
        if cancelled and self.body.currentWidget() is self.results:
            self.results.summary.setText("Cancelled: these figures are unfinished or out of date.")
        else:
            self.body.show_message("Comparing was cancelled." if cancelled else str(error))

    def _set_view(self) -> None:
        corrected = self.density.currentIndex() == 0
        self._kernel_form.setVisible(
            not corrected or bool(self.bandwidth.text() or self.kernel.currentIndex())
        )
        self.results.set_view(corrected, self.stack.isChecked())

    def _on_stack(self) -> None:
        self._stack_chosen = True
        self._set_view()

    def _on_ticks(self) -> None:
        self._ticks[self.by.currentData()] = set(self.chooser.ticked)
        self._compare()

    def _regroup(self) -> None:
        self._by = self.by.currentData()
        self.workspace.remember("compare by", self._by)
        self.chooser.search.clear()
        self.refresh()

    def _ask_for_period(self) -> None:
        PeriodDialog(self, self.periods, lambda period: self._keep([*self.periods, period])).start()

    def _remove_period(self) -> None:
        index = max(self.chooser.list.currentRow(), 0)
        self._keep(self.periods[:index] + self.periods[index + 1 :])

    def _keep(self, periods: list[Period]) -> None:
        if self.workspace.attempt(partial(self.workspace.archive.save_periods, periods)):
            self.periods = periods
        self._ticks.pop(PERIOD, None)
        self.refresh()


def _bandwidth(text: str) -> float | Theorem | None:
    text = text.strip().lower()
    try:
        return Theorem() if text == "theorem" else float(text.replace(",", ".")) if text else None
    except ValueError:
        raise InputError(f"The smoothing width must be a number or “theorem”, not “{text}”.") from None


def _offer(archive: Archive, selection: Selection, by: str | None, tick: Tick) -> _Offer:
    """With no grouping chosen: events, or years for one long event or for many short ones."""
    snapshot = archive.snapshot(tick)
    if by == PERIOD:
        periods = archive.periods()
        return _Offer(snapshot, by, split(snapshot, selection, periods=periods) if periods else [], periods)
    offer = _Offer(snapshot, by or "event", split(snapshot, selection, by or "event"))
    if by is None and (len(offer.parts) == 1 or offer.games_each < _FEWEST_GAMES_EACH):
        years = _Offer(snapshot, "year", split(snapshot, selection, "year"))
        if len(years.parts) > 2 and (len(offer.parts) == 1 or years.games_each >= 1.5 * offer.games_each):
            return years
    return offer


def _estimated(offer: _Offer, parts: list[Part], kernel: Kernel, tick: Tick) -> Comparison:
    known = {part.name: offer.fitted[key] for part in parts if (key := (part.name, kernel)) in offer.fitted}
    return compare(offer.snapshot, parts, kernel, tick, known)


def _advanced(comparison: Comparison, tick: Tick) -> Comparison:
    """With luck taken out of a few more groups, so that the page fills as the work goes on."""
    groups, enough = list(comparison.groups), time.monotonic() + _SECONDS_BETWEEN_VIEWS
    for index, group in enumerate(groups):
        if not group.corrected:
            groups[index] = net_of_luck(group, stage(tick, index / len(groups), (index + 1) / len(groups)))
            if time.monotonic() > enough:
                break
    return compared(groups, comparison.skipped, comparison.undated)
