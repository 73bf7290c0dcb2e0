"""The filter above the pages, which sets the workspace's selection."""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QStringListModel
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QComboBox, QLineEdit, QWidget

from skilldesk.domain.dates import checked_period, show_date
from skilldesk.domain.errors import InputError
from skilldesk.domain.names import fold
from skilldesk.domain.progress import Tick
from skilldesk.domain.records import Change, Event, Selection
from skilldesk.gui.basics import button, choice_box, label, named, row
from skilldesk.gui.detail_filter import DetailFilter
from skilldesk.gui.workspace import Workspace
from skilldesk.sports import sport_of, sports_of


class FilterBar(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._lane, self._sizing = workspace.lane(), workspace.lane()
        self._has_both_sizes, self._sizes_are_stale = False, True
        self._events: list[Event] = []
        self.sport, self.series = choice_box("Sport", 10), choice_box("Series", 14)
        self.event_name, self.side_size = choice_box("Event", 22), choice_box("Singles or doubles", 15)
        self.side_size.addItems(["Singles and doubles", "Singles", "Doubles"])
        self.since = named(QLineEdit(placeholderText="From date"), "From date")
        self.until = named(QLineEdit(placeholderText="To date"), "To date")
        self.problem = label(role="error")
        self.clear = button("Clear", partial(workspace.select, Selection()), "Look at all the matches again")
        boxes = (self.sport, self.series, self.event_name)
        self.details = DetailFilter(workspace)
        layout = row(*boxes, self.since, self.until, self.side_size, self.details, self.clear)
        layout.addWidget(self.problem, 1)
        self.setLayout(layout)
        for box in (*boxes, self.side_size):
            box.activated.connect(self._read)
        for field in (self.since, self.until):
            field.setMaximumWidth(104)
            field.setToolTip("A day, a month or a year: 30 Sep 2016, 2016-09, 2016")
            field.editingFinished.connect(self._read)
        workspace.selection_changed.connect(self._show)
        workspace.changed.connect(self._on_change)
        self._show()
        self._load()

    def showEvent(self, event: QShowEvent) -> None:
        self.details.refresh()
        self._look_at_sizes()

    def _on_change(self, change: Change) -> None:
        if change.tables & {"events", "series"}:
            self._load()
        if "matches" in change.tables:
            self._sizes_are_stale = True
            self._look_at_sizes()

    def _look_at_sizes(self) -> None:
        """Only while the bar shows, so that typing results on a page without it costs nothing."""

        def has_both(tick: Tick) -> bool:
            games = self._workspace.archive.snapshot(tick).games
            sizes = games.member_start[1:] - games.member_start[:-1]
            return bool((sizes > 1).any() and (sizes == 1).any())

        def take(found: bool) -> None:
            self._has_both_sizes = found
            self._show_what_narrows()

        if self._sizes_are_stale and self.isVisible():
            self._sizes_are_stale = False
            # The page reads the same matches, and says why if it cannot.
            self._sizing.run("Reading matches", has_both, take, lambda _error: None)

    def _load(self) -> None:
        archive = self._workspace.archive
        self._lane.run("Listing events", lambda _tick: archive.events(), self._offer, self._workspace.report)

    def _offer(self, events: list[Event]) -> None:
        self._events = events
        self._workspace.select(self._consistent(self._workspace.selection))
        self._show()

    def _read(self) -> None:
        try:
            since, until = checked_period(self.since.text(), self.until.text())
        except InputError as error:
            self.problem.setText(str(error))
            return
        by_label = {sport.label: name for name, sport in sports_of(self._events).items()}
        sport = by_label.get(self.sport.currentText())
        events, series = _chosen(self.event_name), _chosen(self.series)
        selection = replace(
            self._workspace.selection,
            sport=sport,
            events=events,
            series=series,
            since=since,
            until=until,
            side_size=self.side_size.currentIndex() or None,
        )
        self._workspace.select(self._consistent(selection))
        self._show()

    def _consistent(self, wanted: Selection) -> Selection:
        """Let go of a series or event that is gone, or that a wider choice now rules out."""
        sport = wanted.sport if any(event.sport == wanted.sport for event in self._events) else None
        series = tuple(name for name in wanted.series if any(e.series == name for e in self._within(sport)))
        events = tuple(
            name for name in wanted.events if any(e.name == name for e in self._within(sport, series))
        )
        return replace(wanted, sport=sport, events=events, series=series)

    def _within(self, sport: str | None, series: tuple[str, ...] = ()) -> list[Event]:
        return [e for e in self._events if sport in (None, e.sport) and (not series or e.series in series)]

    def _show(self) -> None:
        selection = self._workspace.selection
        sports = [one.label for one in sports_of(self._events).values() if one.name == selection.sport]
        _fill(self.sport, "All sports", (sport_of(event).label for event in self._events), sports)
        series = (event.series for event in self._within(selection.sport) if event.series)
        _fill(self.series, "All series", series, selection.series)
        events = (event.name for event in self._within(selection.sport, selection.series))
        _fill(self.event_name, "All events", events, selection.events)
        self.since.setText(show_date(selection.since))
        self.until.setText(show_date(selection.until))
        self.side_size.setCurrentIndex(selection.side_size or 0)
        self.problem.clear()
        self._show_what_narrows()

    def _show_what_narrows(self) -> None:
        """A box is left out if no choice in it would change anything, unless it holds a choice already."""
        selection, events = self._workspace.selection, self._events
        for part, is_useful in (
            (self.sport, selection.sport or len({event.sport for event in events}) > 1),
            (self.series, selection.series or len({event.series for event in events}) > 1),
            (self.side_size, selection.side_size or self._has_both_sizes),
            (self.clear, selection != Selection()),
        ):
            if part.hasFocus() and not is_useful:
                self.event_name.setFocus()
            part.setVisible(bool(is_useful))

    def setFocus(self, *_reason: object) -> None:
        next(box for box in (self.sport, self.series, self.event_name) if not box.isHidden()).setFocus()


def _chosen(box: QComboBox) -> tuple[str, ...]:
    return (box.currentText(),) if box.currentIndex() > 0 else ()


def _fill(box: QComboBox, everything: str, names: Iterable[str], chosen: Iterable[str]) -> None:
    texts = [everything, *sorted(set(names), key=fold)]
    box.setModel(QStringListModel(texts, box))
    box.setCurrentIndex(next((texts.index(name) for name in chosen if name in texts), 0))
