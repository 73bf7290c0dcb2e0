"""The Enter page as it is shown: for an event with a draw, it lists the matches to play."""

from contextlib import suppress
from typing import TYPE_CHECKING, Any

from skilldesk.domain.errors import InputError
from skilldesk.domain.progress import Tick
from skilldesk.domain.records import Event, Match
from skilldesk.domain.results import Status
from skilldesk.entry.drafts import Draft
from skilldesk.gui.basics import button
from skilldesk.gui.enter.page import EnterPage
from skilldesk.gui.enter.parked import Parked
from skilldesk.gui.enter.recent import MOST_SHOWN
from skilldesk.gui.shell import Shell

if TYPE_CHECKING:
    from skilldesk.gui.tournament.running import Running


def new_tournament(shell: Shell) -> None:
    shell.workspace.show_page("Enter")
    page = shell.page
    assert isinstance(page, RunningPage)
    page.new_tournament()


class RunningPage(EnterPage):
    running: "Running | None" = None

    def _lay_out(self) -> None:
        super()._lay_out()
        self._loading = self.workspace.lane()
        self._bar.insertWidget(
            3, button("New draw…", self.new_tournament, "A new tournament, with a draw. Ctrl+T")
        )

    def new_tournament(self) -> None:
        from skilldesk.gui.tournament.new import NewTournament

        NewTournament(self.workspace, self.choose_event).start()

    def publishes(self) -> dict[str, Any]:
        shown = super().publishes()
        if not self.running or (progress := self.running.standing.progress).finished:
            return shown
        by_round = progress.system.by_round and progress.ready
        return shown | {"kind": "pairings" if by_round else "standings" if progress.played else "draw"}

    def refresh(self) -> None:
        super().refresh()
        self._follow_draw(self.chosen_event)
        if self.running and self.chosen_event:
            self.running.catch_up(self.chosen_event)

    def _show_event(self, event: Event | None) -> None:
        self._follow_draw(event)
        super()._show_event(event)

    def _is_drawn(self, event_id: int) -> bool:
        return any(stage.is_drawn for stage in self.archive.stages(event_id))

    def _follow_draw(self, event: Event | None) -> None:
        drawn = event if event and self._is_drawn(event.id) else None
        if (self.running and self.running.standing.event.id) == (drawn and drawn.id):
            return
        if self.running:
            self.running.rest()
            self.running.hide()
            self.running.deleteLater()
            self.running = None
        if drawn and self.archive.snapshot_is_long:  # Its tables need every match, and are made at once.
            drawn = None
            if not self._loading.busy:
                self._loading.run(
                    "Loading the draw", self.archive.snapshot, lambda _: self.refresh(), self._failed
                )
        if drawn:
            from skilldesk.gui.tournament.running import Running

            self.running = Running(self.workspace, self.editor.line, drawn)
            self.running.aimed.connect(self.editor.catch_up_with_draw)
            self.running.picked.connect(self.editor.reread)
            self.running.proposed.connect(self.editor.show_draft)
            self.running.left_downwards.connect(self.editor.line.left_downwards)
            self._main.insertWidget(self._main.indexOf(self._below), self.running, 2)
        self.editor.show_form(not drawn)
        self.guide.show_examples(not drawn)
        self._needs_matches = True
        self.editor.reread()

    def _has_table(self) -> bool:
        return bool(self.running) or super()._has_table()

    def _example(self, event: Event | None) -> str:
        return self.running.example() if self.running else super()._example(event)

    def _prompt(self) -> str:
        return self.running.prompt() if self.running else super()._prompt()

    def _aimed(self, text: str) -> tuple[Draft, str] | None:
        return self.running.draft(text) if self.running else None

    def _latest(self, event_id: int, tick: Tick) -> list[Match]:
        if not self._is_drawn(event_id):
            return super()._latest(event_id, tick)
        games = self.archive.snapshot(tick).games
        matches = self.archive.matches_by_id(games.match_id[games.event == event_id][::-1].tolist())
        return [one for one in matches if not (one.draw_number and one.status is Status.PENDING)][:MOST_SHOWN]

    def _show_saved(self, match: Match) -> None:
        super()._show_saved(match)
        if self.running:
            self.running.move_on(match.id)

    def whole_line(self) -> str:
        """A bare score is kept with its sides' names, since another match may be chosen by then."""
        with suppress(InputError):
            if found := self._aimed(self.editor.line.text()):
                return found[0].line()
        return super().whole_line()

    def line_parked(self) -> None:
        if self.running:
            self.running.choose_none()

    def as_parked(self, text: str, why: str, *, pasted: bool = False) -> Parked:
        line = super().as_parked(text, why, pasted=pasted)
        with suppress(InputError):
            if not pasted and (found := self._aimed(self.editor.line.text())):
                line.round = found[1]
        return line
