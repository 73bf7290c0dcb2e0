"""Dialogs that settle who is who: merge, split and the duplicate finder."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QRadioButton, QWidget

from skilldesk.analysis.records.duplicates import Duplicate, duplicates_table
from skilldesk.analysis.records.profile import Profile
from skilldesk.archive import identities
from skilldesk.domain.errors import InputError, SkillDeskError
from skilldesk.domain.progress import Tick
from skilldesk.domain.records import Player, Selection
from skilldesk.domain.words import counted
from skilldesk.gui import theme
from skilldesk.gui.basics import ContentOrMessage, button, choice_box, column, label, make_main, named, row
from skilldesk.gui.dialogs import offer_help
from skilldesk.gui.widgets.forms import DATE_HINT, FormDialog, line
from skilldesk.gui.widgets.listing import SearchedList
from skilldesk.gui.widgets.tables import TableView
from skilldesk.gui.workspace import Workspace
from skilldesk.presentation.tables import Table


def _literal(text: str) -> str:
    """A button reads `&` as the mark of a shortcut."""
    return text.replace("&", "&&")


class MergeDialog(FormDialog):
    manual = "guide/players"

    def __init__(self, parent: QWidget, workspace: Workspace, player: Player) -> None:
        super().__init__(parent, "Merge players", "Merge")
        self.resize(640, 460)
        self._workspace, self.player = workspace, player
        self.kept = player
        self._other: int | None = None
        self.others = SearchedList(
            self, workspace, "players", self._find, "There is nobody else to merge with."
        )
        self.others.starts_on_first = False
        self.keep_own, self.keep_other = QRadioButton(_literal(player.label)), QRadioButton()
        self.keep_own.setChecked(True)
        self.until = line("", "Only for a change of name: the old one shows on earlier matches")
        self.form.addRow(label(f"Who else is {player.label}?", "heading"))
        self.fields["player"] = self.others
        self.form.addRow(self.others)
        self.add("&Keep the name", "keep", self.keep_own, row(self.keep_own, self.keep_other, None))
        self.add("Other name used &until", "date", self.until)
        self.form.addRow(
            label("Their matches become one record, and the other name stays as an alias.", "muted")
        )
        self.others.chosen.connect(self._show_other)
        self.finished.connect(self.others.stop)
        self.others.refresh()

    def _find(self, search: str, tick: Tick) -> Table:
        found = self._workspace.archive.list_players(search, tick=tick)
        return found.take(found.ids != self.player.id)

    def _show_other(self) -> None:
        other = self.others.current_id
        self.keep_other.setText(_literal(self._workspace.archive.player(other).label) if other else "")
        self.keep_other.setVisible(other is not None)
        if other != self._other:
            self._other = other
            is_own = (
                not other
                or identities.established_player(self._workspace.archive, self.player.id, other).id != other
            )
            (self.keep_own if is_own else self.keep_other).setChecked(True)
        self.problem.clear()

    def save(self) -> None:
        other = self.others.current_id
        if other is None or self.others.busy:
            raise InputError("Choose the other player in the list.", field="player")
        gone, kept = (other, self.player.id) if self.keep_own.isChecked() else (self.player.id, other)
        archive, until = self._workspace.archive, self.until.text().strip() or None
        self._workspace.run_long(
            "Merging",
            lambda tick: archive.merge_players(gone, kept, until=until, tick=tick),
            self._merged,
            self.refuse,
        )

    def _merged(self, player: Player) -> None:
        self.kept = player
        self.accept()


class SplitDialog(FormDialog):
    manual = "guide/players"

    def __init__(self, parent: QWidget, workspace: Workspace, player: Player) -> None:
        super().__init__(parent, "Split player", "Split")
        self.setMinimumWidth(600)
        self._workspace, self._lane, self.player = workspace, workspace.lane(), player
        self._listing_events = workspace.lane()
        self.event_name = choice_box("Event")
        self.event_name.addItem("Any event")
        self.since, self.until = line("", DATE_HINT), named(line("", DATE_HINT), "To date")
        self.preview = label(role="muted")
        self.name, self.qualifier = line(player.name), line("", "Such as a town or a club")
        self.own_qualifier = line(player.qualifier, "Needed if the two share a name")
        self.form.addRow(label(f"Which matches of {player.label} were someone else’s?", "heading"))
        self.add("&Event", "event", self.event_name)
        self.add("&From", "date", self.since, row(self.since, label("to"), self.until))
        self.form.addRow("", self.preview)
        self.form.addRow(label("Who played those?", "heading"))
        self.add("&Name", "name", self.name)
        self.add("&Qualifier", "qualifier", self.qualifier)
        self.form.addRow(label("Who keeps the rest?", "heading"))
        self.add("Q&ualifier", "own_qualifier", self.own_qualifier)
        for signal in (self.event_name.currentIndexChanged, self.since.textChanged, self.until.textChanged):
            signal.connect(self._count)
        for lane in (self._lane, self._listing_events):
            self.finished.connect(lane.drop)
        self._listing_events.run(
            "Reading", lambda tick: workspace.archive.profile(player.id, tick=tick), self._offer, self.refuse
        )

    @property
    def selection(self) -> Selection:
        events = (self.event_name.currentText(),) if self.event_name.currentIndex() > 0 else ()
        return Selection(
            events=events, since=self.since.text().strip() or None, until=self.until.text().strip() or None
        )

    def _offer(self, profile: Profile) -> None:
        self.event_name.addItems(list(map(str, profile.by_event.cells("event"))))
        self._count()

    def _count(self) -> None:
        archive, player, selection = self._workspace.archive, self.player.id, self.selection

        def words(tick: Tick) -> str:
            moving, total = (
                len(archive.find_matches(player=player, selection=one, tick=tick))
                for one in (selection, None)
            )
            if moving == total:
                return f"Choose an event or dates that cover only some of the {counted(total, 'match')}."
            return f"{moving:,} of {counted(total, 'match')} will move."

        self._lane.run(
            "Counting", words, self.preview.setText, lambda error: self.preview.setText(str(error))
        )

    def save(self) -> None:
        archive, player, selection = self._workspace.archive, self.player.id, self.selection
        name, qualifier, own = self.name.text(), self.qualifier.text(), self.own_qualifier.text()

        def split(tick: Tick) -> Player:
            return archive.split_player(
                player, selection, name=name, qualifier=qualifier, own_qualifier=own, tick=tick
            )

        self._workspace.run_long("Splitting", split, lambda _other: self.accept(), self.refuse)


class DuplicatesDialog(QDialog):
    """Pairs of near-twin names, each merged with one key."""

    def __init__(self, parent: QWidget, workspace: Workspace) -> None:
        super().__init__(parent)
        self.setWindowTitle("Possible duplicates")
        offer_help(self, "guide/players")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.resize(680, 420)
        self._workspace, self._lane = workspace, workspace.lane()
        self.pairs: list[Duplicate] = []
        self.table = TableView("Possible duplicates", sortable=False)
        self.table.setSelectionMode(TableView.SelectionMode.SingleSelection)
        self.body = ContentOrMessage(self.table)
        self.body.show_message("Comparing names…")
        self.keep_usual = button("", lambda: self._merge(swap=False))
        self.keep_rare = button("", lambda: self._merge(swap=True))
        close = button("Close", self.reject)
        explanation = label(
            "These names may be one person’s, and the two never played in one match.", "muted"
        )
        layout = column(explanation, self.body, row(self.keep_usual, self.keep_rare, None, close))
        layout.setContentsMargins(*[theme.MARGIN] * 4)
        self.setLayout(layout)
        make_main(self.keep_usual)
        self.table.row_chosen.connect(self._show_choices)
        self.finished.connect(self._lane.drop)
        self._show_choices()
        self._lane.run("Comparing names", workspace.archive.duplicate_players, self._show, self._refuse)

    def _show(self, pairs: list[Duplicate]) -> None:
        row_was, self.pairs = self.table.current_row() or 0, pairs
        self.table.show_table(duplicates_table(pairs))
        if pairs:
            self.body.show_content()
            self.table.choose_row(min(row_was, len(pairs) - 1))
            self.table.setFocus()
        else:
            self.body.show_message("No names look like duplicates.")
        self._show_choices()

    def _refuse(self, error: SkillDeskError) -> None:
        self.body.show_message(str(error))

    def _show_choices(self) -> None:
        at = self.table.current_row()
        for one in (self.keep_usual, self.keep_rare):
            one.setVisible(at is not None)
        if at is not None:
            self.keep_usual.setText(f"Merge as {_literal(self.pairs[at].keep.label)}")
            self.keep_rare.setText(f"Merge as {_literal(self.pairs[at].other.label)}")

    def _merge(self, *, swap: bool) -> None:
        if (at := self.table.current_row()) is None:
            return
        pair, archive = self.pairs[at], self._workspace.archive
        gone, kept = (pair.keep.id, pair.other.id) if swap else (pair.other.id, pair.keep.id)
        self._workspace.run_long(
            "Merging",
            lambda tick: archive.merge_players(gone, kept, tick=tick),
            lambda _kept: self._show([one for one in self.pairs if gone not in (one.keep.id, one.other.id)]),
        )
