"""A drawn event on the Enter page: the matches that are on, and which of them a bare score is for."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import QEvent, QObject, QSignalBlocker, Qt, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence, QShortcut
from PySide6.QtWidgets import QLineEdit, QMenu, QPushButton, QSizePolicy, QWidget

from skilldesk.archive import Archive
from skilldesk.domain.errors import SkillDeskError
from skilldesk.domain.messages import worded
from skilldesk.domain.records import Event
from skilldesk.entry.drafts import Draft, DraftSide, Name
from skilldesk.entry.scoring import LETTERS, aimed_score
from skilldesk.gui.basics import button, column, label, make_main, row
from skilldesk.gui.keys import native
from skilldesk.gui.widgets.tables import TableView
from skilldesk.gui.workspace import Workspace
from skilldesk.presentation.columns import Column
from skilldesk.presentation.tables import Table
from skilldesk.publishing.request import DRAW_KINDS
from skilldesk.sports import sport_of
from skilldesk.tournaments.draws.plans import System
from skilldesk.tournaments.draws.views import DrawSheet, Fixture, Progress

_TALL = QSizePolicy.Policy.Ignored
"""A question takes its room from the list, and never from the screen."""
_STEPS = {Qt.Key.Key_Up.value: -1, Qt.Key.Key_Down.value: 1}


@dataclass(frozen=True)
class Standing:
    event: Event
    progress: Progress
    labels: dict[int, str]
    champion: str

    @classmethod
    def of(cls, archive: Archive, event: Event) -> "Standing":
        progress = archive.progress(event.id)
        ids = {at for one in (*progress.ready, *progress.next_up) for side in one.player_ids for at in side}
        champion = archive.tournament(event.id).champion if progress.finished else None
        labels = {one.id: one.label for one in archive.players(ids)}
        return cls(event, progress, labels, champion.name if champion else "")


class Running(QWidget):
    aimed = Signal()
    """A bare score would now be for another match."""
    picked = Signal()
    """The user has chosen another."""
    left_downwards = Signal()
    proposed = Signal(Draft)
    """A result chosen from a menu, for the user to check and save."""

    def __init__(self, workspace: Workspace, line: QLineEdit, event: Event) -> None:
        super().__init__()
        self._workspace, self._line = workspace, line
        self._lane, self._pairing = workspace.lane(), workspace.lane()
        self.open: list[Fixture] = []
        """Those whose sides are known: the matches that are on, then the rest."""
        self.chosen: Fixture | None = None
        self._letters: dict[str, int] = {}
        """A match keeps its letter until it is over, so the list may change under a typist."""
        self._spare = list(LETTERS)
        self.state, self.notes = label(role="heading"), label(role="warning")
        self.table = TableView("Matches to play", sortable=False)
        self.table.setSelectionMode(TableView.SelectionMode.SingleSelection)
        self.table.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.table.uncut = ("key", "court", "state")
        self.pair = button("", self._pair, native("Ctrl+Enter"))
        make_main(self.pair)
        room = button("R&oom view", self.show_room, "Fills this screen, or a second one. F11")
        menus = self._menu("&Change", self._offer_changes), self._menu("&Print", self._offer_paper)
        bar = row(self.state, self.pair, *menus, room)
        bar.setStretch(0, 1)
        layout = column(bar, self.notes, self.table)
        layout.setSpacing(6)
        layout.setStretch(2, 1)
        self.setLayout(layout)
        self.table.insertAction(self.table.actions()[0], menus[0].menu().menuAction())
        self.table.row_chosen.connect(self._choose)
        self.table.pressed.connect(lambda _index: line.setFocus())
        for keys, run in (("Ctrl+Return", self._pair), ("Ctrl+Enter", self._pair), ("F11", self.show_room)):
            QShortcut(QKeySequence(keys), self, run)
        line.installEventFilter(self)
        self.standing = Standing.of(workspace.archive, event)
        self._show(self.standing, place=0)

    def catch_up(self, event: Event) -> None:
        work = partial(Standing.of, self._workspace.archive, event)
        self._lane.run("Reading the draw", lambda _tick: work(), self._show, self._failed)

    def move_on(self, saved: int) -> None:
        """After a save. It is done at once, since the next score may be on its way."""
        self._lane.drop()
        on = [one.id for one in self.standing.progress.ready]
        place = on.index(saved) if saved in on else 0
        self._show(Standing.of(self._workspace.archive, self.standing.event), place)

    def rest(self) -> None:
        self._lane.drop()
        self._pairing.drop()
        self._line.removeEventFilter(self)

    def choose_none(self) -> None:
        self.chosen = None
        self._mark()

    def draft(self, text: str) -> tuple[Draft, str] | None:
        """The draft and the round, if the line is only a score."""
        by_id = {one.id: one for one in self.open}
        keyed = {f"m{one.number}": one for one in self.open}
        keyed |= {letter: by_id[at] for letter, at in self._letters.items()}
        if not (found := aimed_score(text, self.standing.event, keyed, self.chosen)):
            return None
        fixture, score = found
        return Draft(self._sides(fixture), score), fixture.round

    def _sides(self, fixture: Fixture) -> tuple[DraftSide, ...]:
        labels = self.standing.labels
        return tuple(
            DraftSide(tuple(Name(labels[at], exact=True) for at in side)) for side in fixture.player_ids
        )

    def example(self) -> str:
        score = sport_of(self.standing.event).examples[0]
        return "Every match is played" if self.standing.progress.finished else f"A score, such as {score}"

    def prompt(self) -> str:
        progress = self.standing.progress
        if self.chosen:
            return f"Type the score of {self.chosen.title}. For another, click it or start with its key."
        if self.open:
            return "Click a match and type its score, or start with its key."
        return native(f"Press Ctrl+Enter to pair {progress.next_round}.") if progress.next_round else ""

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not (event.type() == QEvent.Type.KeyPress and isinstance(event, QKeyEvent)):
            return False
        if not (step := _STEPS.get(event.key())) or not self.open:
            return False
        at = self.open.index(self.chosen) + step if self.chosen else 0
        if at < len(self.open):
            self.table.choose_row(max(at, 0))
        else:
            self.left_downwards.emit()
        return True

    def show_room(self) -> None:
        from skilldesk.gui.tournament.room import show_room

        show_room(self._workspace, self.standing.event.id)

    def _choose(self, at: int) -> None:
        self.chosen = self.open[at]
        self.picked.emit()

    def _show(self, standing: Standing, place: int | None = None) -> None:
        progress, was, had_none = standing.progress, self.chosen, not self.open
        was_on = {one.id for one in self.standing.progress.ready}
        self.standing, before = standing, {one.id: one.player_ids for one in self.open}
        self.open = [*progress.ready, *progress.next_up]
        same = {one.id: one for one in self.open if before.get(one.id) == one.player_ids}
        self.chosen = same.get(was.id) if was else None
        # A score that is half typed must never pass to another match.
        if (
            not self.chosen
            and progress.ready
            and (place is not None or ((was or had_none) and not self._line.text()))
        ):
            # A match that has only just been called will be the last to have a score.
            at = (place or 0) % len(progress.ready)
            self.chosen = min(progress.ready[at:] + progress.ready[:at], key=lambda one: one.id not in was_on)
        self._spare += [letter for letter, at in self._letters.items() if at not in same]
        self._letters = {letter: at for letter, at in self._letters.items() if at in same}
        if not self._letters and not self._line.text():
            self._spare.sort()
        for one in progress.ready:
            if self._spare and one.id not in self._letters.values():
                self._letters[self._spare.pop(0)] = one.id
        with QSignalBlocker(self.table):
            self.table.show_table(self._listing())
        self._mark()
        self.table.setVisible(bool(self.open))
        self.setSizePolicy(QSizePolicy.Policy.Preferred, _TALL if self.open else QSizePolicy.Policy.Maximum)
        self.state.setText(_state(standing))
        self._line.setPlaceholderText(self.example())
        self._note(" ".join(progress.notes[:2]))
        self.pair.setText(f"Pair {progress.next_round}")
        self.pair.setVisible(bool(progress.next_round))
        self.aimed.emit()

    def _mark(self) -> None:
        with QSignalBlocker(self.table):
            if self.chosen:
                self.table.choose_row(self.open.index(self.chosen))
            else:
                self.table.selectionModel().clear()

    def _listing(self) -> Table:
        progress, letters = self.standing.progress, {at: letter for letter, at in self._letters.items()}
        states = ["On now"] * len(progress.ready) + ["Next"] * progress.standing_by
        columns = {
            Column("key", "Key"): [letters.get(one.id, f"m{one.number}") for one in self.open],
            Column("state", ""): states + ["Later"] * (len(self.open) - len(states)),
            Column("court", progress.court_word): [one.court for one in self.open],
            Column("first", "Side 1"): [one.sides[0] for one in self.open],
            Column("second", "Side 2"): [one.sides[1] for one in self.open],
            Column("round", "Round"): [
                " · ".join(filter(None, (one.group_title, one.round))) for one in self.open
            ],
            Column("number", "Match", "d"): [one.number for one in self.open],
        }
        return Table(list(columns), list(zip(*columns.values(), strict=True))).without_empty()

    def _note(self, text: str) -> None:
        self.notes.setText(text)
        self.notes.setVisible(bool(text))

    def _failed(self, error: SkillDeskError) -> None:
        self._note(worded(error))

    def _pair(self, *, again: bool = False) -> None:
        if not self._pairing.busy and (again or self.standing.progress.next_round):
            pair = partial(self._workspace.archive.pair, self.standing.event.id, again=again)
            self._pairing.run("Pairing", lambda tick: pair(tick=tick), self._changed, self._failed)
        self._line.setFocus()

    def _changed(self, sheet: DrawSheet) -> None:
        self._workspace.say(" ".join([f"{sheet.summary}." * bool(sheet.summary), *sheet.notes]))
        self._line.setFocus()

    def _menu(self, title: str, offer: Callable[[QMenu], None]) -> QPushButton:
        made = QPushButton(title)
        made.setMenu(menu := QMenu(title, made))
        menu.aboutToShow.connect(menu.clear)
        menu.aboutToShow.connect(partial(offer, menu))
        return made

    def _offer_changes(self, menu: QMenu) -> None:
        from skilldesk.gui.tournament import changes

        def offer(text: str, form: type[changes.ChangeForm]) -> None:
            menu.addAction(text, lambda: form(self._workspace, self.standing.progress, self._changed).start())

        if self.chosen:
            for winner, name in enumerate(self.chosen.sides, 1):
                draft = Draft(self._sides(self.chosen), "w/o", winner)
                menu.addAction(f"Walkover for {name.replace('&', '&&')}", partial(self.proposed.emit, draft))
            menu.addSeparator()
        offer("&Withdraw an entrant…", changes.Withdrawal)
        offer("&Late entry…", changes.LateEntry)
        offer("&Swap two entrants…", changes.Swap)
        if by_round := self.standing.progress.system.by_round:
            offer("Requested &bye…", changes.RequestedBye)
            menu.addAction("Pair this round &again", lambda: self._pair(again=True))
        offer("&Courts and rounds…" if by_round else "&Courts…", changes.Replan)

    def _offer_paper(self, menu: QMenu) -> None:
        from skilldesk.gui.tournament.commands import export_trf, print_sheet

        event, system = self.standing.event, self.standing.progress.system
        for kind, title in DRAW_KINDS.items():
            if kind != "grids" or system in (System.ROUND_ROBIN, System.GROUPS_KNOCKOUT, System.SWISS):
                menu.addAction(f"&{title}…", partial(print_sheet, self._workspace, event, kind))
        if system in (System.SWISS, System.ROUND_ROBIN):
            menu.addAction("Export for FIDE (&TRF)…", partial(export_trf, self._workspace, event))


def _state(standing: Standing) -> str:
    progress = standing.progress
    if progress.finished:
        return f"Finished. Champion: {standing.champion}" if standing.champion else "Finished"
    left = len(progress.ready) + len(progress.next_up) + len(progress.waiting)
    return f"{progress.played:,} played, {left:,} to play" if left else f"{progress.played:,} played"
