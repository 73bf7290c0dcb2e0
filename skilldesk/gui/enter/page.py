"""The start page: results go in here, one line at a time."""

import datetime
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QHideEvent, QKeySequence, QShortcut
from PySide6.QtWidgets import QSizePolicy, QStackedWidget

from skilldesk.archive import entering
from skilldesk.domain.errors import InputError, SkillDeskError
from skilldesk.domain.progress import Tick, no_tick
from skilldesk.domain.records import Change, Event, Match, Round, Selection
from skilldesk.domain.results import Rules
from skilldesk.entry.blocks import likely_sport
from skilldesk.entry.drafts import Draft, Heading
from skilldesk.entry.line import heading_parts
from skilldesk.entry.review import Review, Setting
from skilldesk.gui.basics import button, caption, choice_box, column, label, row
from skilldesk.gui.enter.beside import Beside
from skilldesk.gui.enter.chooser import Answer
from skilldesk.gui.enter.editor import PROMPT, Context, DraftEditor
from skilldesk.gui.enter.guide import Guide, example_line
from skilldesk.gui.enter.parked import Parked, ParkedLines
from skilldesk.gui.enter.recent import MOST_SHOWN, RecentMatches
from skilldesk.gui.enter.roster import Roster
from skilldesk.gui.enter.settling import Settling
from skilldesk.gui.enter.when import WhenFields, resumed
from skilldesk.gui.later import asking
from skilldesk.gui.page import Page
from skilldesk.gui.shell import Shell
from skilldesk.gui.workspace import Workspace
from skilldesk.identity.index import NameIndex
from skilldesk.sports import SPORTS, sport_of

_MOST_PATCHED = 30


def new_event(shell: Shell) -> None:
    shell.workspace.show_page("Enter")
    page = shell.page
    assert isinstance(page, EnterPage)
    page.new_event()


class EnterPage(Page):
    uses_filter = False

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.chosen_event: Event | None = None
        self._events: list[Event] = []
        self._regulars: NameIndex | None = None
        """The event's players, unless they are still to be read."""
        self._just_saved: int | None = None
        self._needs_events = self._needs_matches = True
        self._events_lane, self._matches_lane = workspace.lane(), workspace.lane()
        self._remembered: dict[str, Any] = workspace.recall("entry", {})
        self._roster = Roster.of(workspace)
        self._lay_out()
        self._settling = Settling(self)
        self.events.activated.connect(lambda index: self.choose_event(self._events[index]))
        self.when.edited.connect(self._setting_changed)
        self.when.entered.connect(self.editor.setFocus)
        self.editor.submitted.connect(self._take)
        back = QShortcut(QKeySequence("Esc"), self.recent, self.editor.setFocus)
        back.setContext(Qt.ShortcutContext.WidgetShortcut)
        self.editor.line.left_downwards.connect(lambda: self.recent.isVisible() and self.recent.setFocus())
        self.editor.stopped.connect(self._remember)
        self.parked.changed.connect(self._remember)
        self.parked.left.connect(self.editor.setFocus)
        QShortcut(QKeySequence("F4"), self, self.parked.choose)
        workspace.changed.connect(self._note)
        self._restore()

    def _lay_out(self) -> None:
        self.events = choice_box("Event", 8)
        self.events.setPlaceholderText("No event yet")
        self.when = WhenFields()
        context = Context(
            self.setting, self.archive, self._event_players, self._has_event, True, self._aimed, self._prompt
        )
        self.editor = DraftEditor(self._roster, context)
        self.editor.reading.connect(self.workspace.jobs.give_way)
        self.recent, self.guide, self._below = RecentMatches(self.workspace), Guide(), QStackedWidget()
        # A question and the lines to settle take their room from here, and never from the screen.
        self._below.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Ignored)
        self._below.addWidget(self.recent)
        self._below.addWidget(self.guide)
        self.parked = ParkedLines(self._remembered.get("parked", []))
        self.beside = Beside(self.workspace)
        self._bar = bar = row(
            caption("Eve&nt", self.events),
            self.events,
            button("New event…", self.new_event, "Ctrl+E"),
            self.when,
        )
        bar.setStretch(1, 1)
        self._how_to_correct = label(
            "Double-click a result to correct it. Right-click to delete it.", "muted"
        )
        self._main = main = column(bar, self.editor, self.parked, self._below, self._how_to_correct)
        main.setStretch(3, 1)
        layout = row(main, self.beside)
        layout.setSpacing(16)
        self.setLayout(layout)

    def setFocus(self, *_reason: object) -> None:
        """Not by a focus proxy, which would make Tab skip the fields above the line."""
        self.editor.setFocus()

    def publishes(self) -> dict[str, Any]:
        return (
            {"kind": "standings", "selection": Selection(events=(self.chosen_event.name,))}
            if self.chosen_event
            else {}
        )

    def setting(self) -> Setting:
        """Before there is an event, a line is previewed in the sport that it seems to be of."""
        self.when.keep_up(datetime.datetime.now())
        return self.when.setting(self.chosen_event or self._blank_event([self.editor.line.text()]))

    def reveal(self, subject: object) -> None:
        if isinstance(subject, int) and (event := self.archive.find_event(subject)):
            self.choose_event(event)

    def new_event(self, lines: Sequence[str] = (), then: Callable[[], object] = lambda: None) -> None:
        from skilldesk.gui.enter.event_dialog import edit_event

        def created(event: Event) -> None:
            self.choose_event(event)
            then()

        edit_event(self, self.workspace, self._blank_event(lines or [self.editor.line.text()]), created)

    def choose_event(self, event: Event) -> None:
        if self.chosen_event is None or event.id != self.chosen_event.id:
            latest = self.archive.latest_matches(event.id, 1)
            # The first event takes any round and date that were typed for it.
            if self.chosen_event or latest or event.start:
                self.when.show_when(*resumed(event, next(iter(latest), None), datetime.date.today()))
            self._matches_lane.drop()
            self._regulars = None
            self.recent.show_matches(latest)
        self._show_event(event)
        self._remember()
        self.editor.setFocus()

    def refresh(self) -> None:
        if self._needs_events:
            self._events_lane.run(
                "Reading events", lambda _tick: self.archive.events(), self._show_events, self._failed
            )
        if self._needs_matches and self.chosen_event:
            work = partial(self._read_matches, self.chosen_event.id)
            self._matches_lane.run("Reading the event", work, self._show_matches, self._failed)
        else:
            self._update_beside()

    def hideEvent(self, event: QHideEvent) -> None:
        super().hideEvent(event)
        self.beside.rest()
        self.stale = True
        self._remember()

    def _aimed(self, text: str) -> tuple[Draft, str] | None:
        return None

    def _prompt(self) -> str:
        return PROMPT

    def _has_table(self) -> bool:
        return bool(self.recent.matches)

    def _example(self, event: Event | None) -> str:
        return example_line(sport_of(event), event.rules) if event else example_line(SPORTS["other"], Rules())

    def _latest(self, event_id: int, _tick: Tick) -> list[Match]:
        return self.archive.latest_matches(event_id, MOST_SHOWN)

    def whole_line(self) -> str:
        return self.editor.line.text()

    def _blank_event(self, lines: Sequence[str]) -> Event:
        return Event(
            0,
            "",
            likely_sport(
                lines, self._roster.names(), [sport_of(self.chosen_event)] if self.chosen_event else []
            ).name,
        )

    def _has_event(self) -> bool:
        """The dialog opens only when asked for, since it would take the keys of the next line."""
        text = self.editor.line.text()
        if self.chosen_event or not text.strip() or heading_parts(text):
            return True
        create = Answer("Create an event for it…", partial(self.new_event, then=self.editor.submit))
        self.editor.offer("A result belongs to an event, and there is none yet.", create)
        return False

    def _event_players(self) -> NameIndex:
        self._regulars = self._regulars or self._read_players(
            self.chosen_event.id if self.chosen_event else 0, no_tick
        )
        return self._regulars

    def _note(self, change: Change) -> None:
        """A few matches are patched in at once. Anything else is read again."""
        own = self._just_saved in (change.match_ids or ())
        ids = change.match_ids and change.match_ids - {self._just_saved}  # A draw may have moved others on.
        self._just_saved = None
        self._needs_events |= "events" in change.tables
        if not own and (change.player_ids != frozenset() or change.tables & {"squads", "rounds"}):
            self._needs_matches, self._regulars = True, None
        if ids is None or len(ids) > _MOST_PATCHED or not self.isVisible():
            self._needs_matches = True
        elif ids and self.chosen_event:
            fresh = [
                match
                for match in self.archive.matches_by_id(list(ids))
                if match.event_id == self.chosen_event.id
            ]
            self.recent.patch(ids, fresh)
            self._meet(fresh)
        if not own:
            self.editor.catch_up(change.label if self.isVisible() else "")

    def _failed(self, error: SkillDeskError) -> None:
        self.workspace.say(str(error))

    def _show_events(self, events: list[Event]) -> None:
        self._needs_events = False
        self._events = events[::-1]
        self.events.clear()
        self.events.addItems([event.name for event in self._events])
        kept = next(
            (event for event in events if self.chosen_event and event.id == self.chosen_event.id), None
        )
        if kept or not events:
            self._show_event(kept)
        else:
            self.choose_event(events[-1])

    def _show_event(self, event: Event | None) -> None:
        changed, self.chosen_event = event != self.chosen_event, event
        ids = [one.id for one in self._events]
        if event and event.id not in ids:
            self._events.insert(0, event)
            self.events.insertItem(0, event.name)
            ids.insert(0, event.id)
        self.events.setCurrentIndex(ids.index(event.id) if event else -1)
        self.editor.line.setPlaceholderText(self._example(event))
        if changed or event is None:
            sport = sport_of(event) if event else SPORTS["other"]
            rules = event.rules if event else Rules()
            self.editor.form.show_sport(sport, rules)
            self.guide.show_sport(sport, rules)
        if changed:
            self.editor.reread()
        if event is None:
            self._matches_lane.drop()
            self._show_matches((NameIndex(), [], []))
        elif changed:
            self._needs_matches = True
            self.invalidate()

    def _read_players(self, event_id: int, tick: Tick) -> NameIndex:
        return NameIndex(self.archive.players(entering.event_player_ids(self.archive, event_id)), tick)

    def _read_matches(self, event_id: int, tick: Tick) -> tuple[NameIndex, list[Round], list[Match]]:
        rounds, matches = self.archive.rounds(event_id), self._latest(event_id, tick)
        return self._read_players(event_id, tick), rounds, matches

    def _show_matches(self, answer: tuple[NameIndex, list[Round], list[Match]]) -> None:
        if self.chosen_event and (self.stale or self._just_saved):
            return  # It may lack a change that came meanwhile, and is about to be read again.
        self._needs_matches = False
        self._regulars, rounds, matches = answer
        self.when.offer_rounds(rounds)
        self.recent.show_matches(matches)
        self.editor.catch_up()
        self._update_beside()

    def _update_beside(self) -> None:
        matches = self.recent.matches
        if not matches and self.recent.hasFocus():
            self.editor.setFocus()
        self._below.setCurrentWidget(self.recent if matches else self.guide)
        # Until there is a result, a draw's list has all the room.
        self._main.setStretchFactor(self._below, int(bool(matches) or not self._has_table()))
        self._how_to_correct.setVisible(bool(matches))
        try:
            setting = self.setting() if self.chosen_event else None
        except InputError:
            return
        that_day = any(setting and match.date == setting.date for match in matches)
        self.beside.follow(setting, any_match=self._has_table(), any_that_day=that_day)

    def _setting_changed(self) -> None:
        self.editor.reread()
        self._update_beside()

    def _take(self, reading: Review | Heading) -> None:
        if isinstance(reading, Heading):
            self._settling.end_detour(settled=True)
            self.when.follow(reading)
            self._update_beside()
            self.editor.clear(reading.words)
            return
        ids: list[int] = []
        try:
            ids = asking(lambda: self.archive.save_reviews([reading]))
        except SkillDeskError as error:
            self.editor.refuse(error)
        finally:
            if not ids:
                self._remember()
        if ids:
            self._show_saved(self.archive.match(ids[0]))
            self._settling.end_detour(settled=True)
            self.editor.clear(f"Saved: {reading.dated_words}")
            self._remember()

    def _show_saved(self, match: Match) -> None:
        self._just_saved = match.id
        if match.round and self.when.round.findText(match.round) < 0:
            self.when.offer_rounds(self.archive.rounds(match.event_id))
        self._meet([match])
        self._below.setCurrentWidget(self.recent)
        self.recent.put_first(match)

    def _meet(self, matches: list[Match]) -> None:
        """Their players are now the event's."""
        players = {player for match in matches for side in match.sides for player in side.player_ids}
        if self._regulars and (newcomers := players - self._regulars.players.keys()):
            self._regulars.update((), self.archive.players(newcomers))

    def show_setting(self, setting: Setting) -> None:
        self.when.show_when(setting.round, setting.date)
        self._update_beside()

    def as_parked(self, text: str, why: str, *, pasted: bool = False) -> Parked:
        round_name, date, _today = self.when.state()
        return Parked(
            text, why, self.chosen_event.id if self.chosen_event else None, round_name, date, pasted
        )

    def line_parked(self) -> None:
        """A line has been set aside."""

    def _remember(self) -> None:
        detour = self._settling.detour
        event = detour.event if detour else self.chosen_event
        state = {
            "event": event and event.id,
            "when": detour.when if detour else self.when.state(),
            "line": "" if detour else self.whole_line(),
            "held": self.editor.held,
            "parked": self.parked.state(),
        }
        if state != self._remembered:
            self._remembered = state
            self.workspace.remember("entry", state)

    def _restore(self) -> None:
        state = self._remembered
        self.editor.line.setText(state.get("line", ""))
        self.when.show_when("", datetime.date.today().isoformat())
        if event := state.get("event") and self.archive.find_event(state["event"]):
            self.when.restore(*state["when"])
            self._show_event(event)
        elif event := entering.latest_event(self.archive):
            self.choose_event(event)
        else:
            self._show_event(None)
        self.editor.show_line(state.get("line", ""))
        if state.get("line") and state.get("held"):
            self.editor.hold(state["held"])
