"""The list of events, and the champion and tabs of the one chosen."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from html import escape
from typing import Any, cast

from PySide6.QtCore import QEvent, QSignalBlocker, Qt
from PySide6.QtWidgets import QCheckBox

from skilldesk.domain.dates import show_date
from skilldesk.domain.progress import Tick
from skilldesk.domain.records import Event
from skilldesk.domain.words import counted
from skilldesk.gui import theme
from skilldesk.gui.basics import ContentOrMessage, button, column, label, panel, row
from skilldesk.gui.enter.event_dialog import edit_event
from skilldesk.gui.events.rounds import NameDialog
from skilldesk.gui.events.stages import PlacesDialog, StagesDialog
from skilldesk.gui.events.tabs import TABS, opening_tab
from skilldesk.gui.events.view import EventView
from skilldesk.gui.matches.dialogs import confirm_delete
from skilldesk.gui.page import Page
from skilldesk.gui.shell import Shell
from skilldesk.gui.widgets.browsing import DetailTabs, Title, command, refusal, side_by_side
from skilldesk.gui.widgets.listing import SearchedList
from skilldesk.gui.workspace import Workspace
from skilldesk.presentation.cells import parts_of
from skilldesk.presentation.tables import Table
from skilldesk.sports import sport_of
from skilldesk.tournaments.sheets import FROM_FIXTURES, headline

_STAYING = ("rounds", "matches")
"""The tabs that stay open when another event is chosen."""


class EventsPage(Page):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._lane = workspace.lane()
        self.view: EventView | None = None
        self._entered: int | None = None
        empty = "No events yet. An event is a tournament, a league season or a club’s year."
        self.events = SearchedList(self, workspace, "events", self._find, empty)
        self.name, self.about, self.score = Title(), label(role="muted"), label(role="heading")
        self.whole_series = QCheckBox("Add up the whole ser&ies")
        self.rename_series = button("Rename series…", self._rename_series)
        self.result = label()
        self.result.setTextFormat(Qt.TextFormat.RichText)
        self.result.setTextInteractionFlags(Qt.TextInteractionFlag.TextBrowserInteraction)
        self.stages = button("Stages…", partial(self._open, StagesDialog), "Confirm or change the stages")
        self.places = button(
            "Places…", partial(self._open, PlacesDialog), "Set the champion and places by hand"
        )
        self.panels = {one.key: one.make(workspace) for one in TABS}
        self._shown: dict[str, EventView] = {}
        """What each panel shows. A hidden one catches up when its tab is chosen."""
        self.tabs = DetailTabs()
        self._lay_out()
        self.events.chosen.connect(self._load)
        self.events.view.opened.connect(self._edit)
        self.whole_series.toggled.connect(self._load)
        self.result.linkActivated.connect(lambda player_id: workspace.show_player(int(player_id)))
        self.tabs.currentChanged.connect(self._fill_tab)

    def _lay_out(self) -> None:
        view = self.events.view
        view.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        view.setTextElideMode(Qt.TextElideMode.ElideMiddle)  # Editions differ in their last word.
        new = command(
            self, "New event…", "Ctrl+Shift+N", self._new, "A tournament, a season or a club’s year"
        )
        draw = button("New tournament…", self._draw, "An event with a draw")
        self.events.offers = (("New event…", self._new), ("New tournament…", self._draw))
        self._makers = panel(row(new, draw, None))
        left = column(self.events, self._makers)
        actions = (
            command(
                view, "Enter results", "Ctrl+Return", self._enter, "Type results or fixtures for this event"
            ),
            command(
                view, "Edit event…", "F2", self._edit, "Name, series, dates, squads, points and tie-breaks"
            ),
            command(view, "Delete event", "Del", self._delete, "Delete the event and its matches"),
        )
        theme.set_role(actions[0], "main")
        for one in self.panels.values():
            self.tabs.addTab(one, "")
        outcome = row(self.result, self.stages, self.places)
        outcome.setStretch(0, 1)
        below = row(self.about, self.whole_series, self.rename_series)
        below.setStretch(0, 1)
        self.details = ContentOrMessage(
            panel(column(row(self.name, *actions), below, outcome, self.score, self.tabs))
        )
        # Its share of the width must not follow whichever tab is showing.
        self.details.setMinimumWidth(760)
        self.setLayout(side_by_side(panel(left), self.details))
        self.setFocusProxy(self.events)

    def refresh(self) -> None:
        if entered := self._newly_entered():
            self.events.view.current_id = entered
        self.events.refresh()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.PaletteChange and self.view:
            self.result.setText(_result(self.view))  # It has a colour written into it.

    def publishes(self) -> dict[str, Any]:
        if not self.view:
            return {}
        return {"kind": "standings", "selection": replace(self.workspace.selection, events=self.view.events)}

    def reveal(self, subject: object) -> None:
        """An event's id."""
        if isinstance(subject, int):
            self._newly_entered()
            self.events.choose(subject)

    def _newly_entered(self) -> int | None:
        """The Enter page's event, the first time that it is asked for after that page has moved to it."""
        before, self._entered = self._entered, self.workspace.recall("entry", {}).get("event")
        return self._entered if self._entered != before else None

    def _find(self, search: str, tick: Tick) -> Table:
        found = self.archive.list_events(search, selection=self.workspace.selection, tick=tick)
        return found.without("series", "season", "sport", "to_play", "to", "matches")

    def _load(self) -> None:
        self.details.setHidden(self.events.has_nothing)
        self._makers.setHidden("New event…" in self.events.body.buttons and self.events.has_nothing)
        if (event_id := self.events.current_id) is None:
            self._lane.drop()
            self._clear("")
            return
        work = partial(
            EventView.of, self.archive, event_id, self.workspace.selection, self.whole_series.isChecked()
        )
        self._lane.run("Counting points", work, self._show, lambda error: self._clear(refusal(error)))

    def _clear(self, message: str) -> None:
        self.view = None
        self.details.show_message(message)

    def _show(self, view: EventView) -> None:
        event, standings = view.event, view.standings
        afresh = self.view is None or self.view.events != view.events
        self.view = view
        several = len(view.events) > 1
        self.name.setText(event.series if several else event.name)
        self.about.setText(
            f"All {counted(len(view.events), 'event')} of the series" if several else _about(event)
        )
        for one in (self.whole_series, self.rename_series):
            one.setVisible(bool(event.series))
        self.score.setText(standings.team_score)
        self.score.setVisible(bool(standings.teams))
        self.result.setText(_result(view))
        for shown in (self.result, self.stages, self.places):
            shown.setVisible(view.tournament is not None)
        current = TABS[self.tabs.currentIndex()]
        with QSignalBlocker(self.tabs):
            for at, tab in enumerate(TABS):
                self.tabs.setTabVisible(at, bool(tab.applies(view)))
                self.tabs.setTabText(at, tab.title if isinstance(tab.title, str) else tab.title(view))
            stays = self._shown and current.applies(view) and (not afresh or current.key in _STAYING)
            self.tabs.setCurrentWidget(self.panels[current.key if stays else opening_tab(view)])
        self.details.show_content()
        self._fill_tab()

    def _fill_tab(self) -> None:
        key = TABS[self.tabs.currentIndex()].key
        if self.view and (before := self._shown.get(key)) is not self.view:
            self._shown[key] = self.view
            self.panels[key].show_view(self.view, afresh=before is None or before.events != self.view.events)

    def _open(self, dialog: type[StagesDialog | PlacesDialog]) -> None:
        if self.view and self.view.tournament:
            dialog(self, self.workspace, self.view.tournament).start()

    def _with_event(self, act: Callable[[Event], object]) -> None:
        if event_id := self.events.current_id:
            self.workspace.attempt(lambda: act(self.archive.event(event_id)))

    def _new(self) -> None:
        self._open_form(Event(0, "", self.view.event.sport if self.view else "other"))

    def _draw(self) -> None:
        cast(Shell, self.workspace.window).perform("tournament.page:new_tournament")

    def _edit(self) -> None:
        self._with_event(self._open_form)

    def _open_form(self, event: Event) -> None:
        edit_event(self, self.workspace, event, lambda saved: self.events.choose(saved.id))

    def _enter(self) -> None:
        self._with_event(lambda event: self.workspace.show_page("Enter", event.id))

    def _delete(self) -> None:
        def ask(event: Event) -> None:
            delete = partial(self.archive.delete_event, event.id)
            confirm_delete(self, self.workspace, f"“{event.name}” and all of its matches", delete)

        self._with_event(ask)

    def _rename_series(self) -> None:
        def ask(event: Event) -> None:
            NameDialog(
                self, "Rename series", event.series, partial(self.archive.rename_series, event.series)
            ).start()

        self._with_event(ask)


def _about(event: Event) -> str:
    days = " to ".join(dict.fromkeys(show_date(day) for day in (event.start, event.end) if day))
    edition = f"{event.series} {event.season}".strip()
    parts = (
        sport_of(event).label,
        edition * (edition != event.name),
        days,
        event.notes[:160],
    )
    return " · ".join(filter(None, parts))


def _result(view: EventView) -> str:
    """As rich text, in which only the links are markup."""
    if not view.tournament:
        return ""
    text = "".join(
        f'<a href="{ref.id}" style="text-decoration: none">{escape(part)}</a>' if ref else escape(part)
        for part, ref in parts_of(headline(view.tournament))
    )
    muted = f'<span style="color: {theme.colour("muted").name()}">'
    if not view.tournament.champion:
        return f"{muted}{text}</span>"
    basis = f"<br>{muted}{FROM_FIXTURES} Confirm it with Stages.</span>" * view.tournament.from_fixtures
    return f'<span style="font-size: 15px; font-weight: 600">{text}</span>{basis}'
