"""The list of players, and the profile of the one chosen."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any

from skilldesk.analysis.records.profile import Profile
from skilldesk.archive import uses
from skilldesk.domain.errors import SkillDeskError
from skilldesk.domain.progress import Tick
from skilldesk.domain.records import Player
from skilldesk.gui.basics import ContentOrMessage, button, column, label, panel, row
from skilldesk.gui.matches.dialogs import confirm_delete
from skilldesk.gui.matches.panel import MatchPanel
from skilldesk.gui.page import Page
from skilldesk.gui.players.card import RatingCard, RecordCard, about
from skilldesk.gui.players.dialog import PlayerDialog
from skilldesk.gui.players.identity import DuplicatesDialog, MergeDialog, SplitDialog
from skilldesk.gui.players.outcomes import Outcomes
from skilldesk.gui.widgets.browsing import DetailTabs, Title, command, refusal, side_by_side, tab
from skilldesk.gui.widgets.listing import ListingView, SearchedList
from skilldesk.gui.widgets.stacked import without_draws
from skilldesk.gui.workspace import Workspace
from skilldesk.presentation.columns import Column
from skilldesk.presentation.tables import Table
from skilldesk.sports import noun_for

if TYPE_CHECKING:
    from skilldesk.gui.predict.history import HistoryPanel

_TITLE = Column("title", "Title")


class PlayersPage(Page):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._lane, self._crowning = workspace.lane(), workspace.lane()
        self._naming = workspace.lane()
        self.profile: Profile | None = None
        empty = "No players yet. They appear as you type results on the Enter page."
        self.players = SearchedList(self, workspace, "players", self._find, empty)
        self.name, self.about, self.card = Title(), label(role="muted"), RecordCard()
        self.rating = RatingCard(workspace)
        self.matches = MatchPanel(workspace, "No matches yet.", hidden=("id", "round", "notes"))
        self.outcomes = Outcomes(self.matches.table)
        self.narrowed = button("", self._show_all_matches, "Show all of this player’s matches")
        self.opponents, self.partners = ListingView("Head to head"), ListingView("Partners")
        self.events = ListingView("The player’s events")
        self.history: HistoryPanel | None = None
        self.tabs = DetailTabs()
        self._lay_out()
        self.players.chosen.connect(self._load)
        self.players.view.opened.connect(self._edit)
        self.opponents.opened.connect(partial(self._show_pair, "against"))
        self.partners.opened.connect(partial(self._show_pair, "partner"))
        self.events.opened.connect(workspace.show_event)
        for view in (self.opponents, self.partners, self.events):
            view.follow_links(workspace.show_record)
        self.tabs.currentChanged.connect(self._follow_history)

    def _lay_out(self) -> None:
        view = self.players.view
        new = command(self, "New player…", "Ctrl+Shift+N", self._new, "Add a player before their first match")
        duplicates = command(
            self, "Find duplicates…", "Ctrl+D", self._find_duplicates, "Names that look alike"
        )
        left = column(self.players, row(new, duplicates, None))
        actions = (
            command(
                view, "Edit player…", "F2", self._edit, "Rename, or add another spelling or a former name"
            ),
            command(view, "Merge…", "Ctrl+M", self._merge, "One person was entered under two names"),
            command(view, "Split…", "Ctrl+Shift+M", self._split, "Two people were entered under one name"),
            command(view, "Delete player", "Del", self._delete, "Delete a player who is in no match"),
        )
        self._worded = {new: "New {}…", actions[0]: "Edit {}…", actions[-1]: "Delete {}"}
        view.addAction("Delete everyone who is in no match…").triggered.connect(self._delete_unused)
        self.matches.tools.insertWidget(1, self.narrowed)
        self.matches.leave_out(self.matches.up, self.matches.down)
        self.narrowed.hide()
        hint = "Enter or a double click shows those matches."
        self._history_tab = tab()
        self._partners_tab = tab(self.partners, label(hint, "muted"))
        self.tabs.addTab(tab(self.matches), "&Matches")
        self.tabs.addTab(tab(self.opponents, label(hint, "muted")), "Head t&o head")
        self.tabs.addTab(self._partners_tab, "&Partners")
        self.tabs.addTab(tab(self.events), "Even&ts")
        self.tabs.addTab(self._history_tab, "&Rating history")
        right = column(row(self.name, *actions), self.about, self.rating, self.card, self.tabs)
        self.details = ContentOrMessage(panel(right))
        self.setLayout(side_by_side(panel(left), self.details))
        self.setFocusProxy(self.players)

    def refresh(self) -> None:
        self.players.refresh()
        archive, selection = self.archive, self.workspace.selection
        self._naming.run(
            "Listing players",
            lambda tick: noun_for(archive.snapshot(tick).events_of(selection)),
            self._call_them,
            lambda _error: None,
        )

    def _call_them(self, noun: str) -> None:
        self.players.search.setPlaceholderText(f"Search {noun}s")
        for worded, text in self._worded.items():
            worded.setText(text.format(noun.replace("&", "&&")))

    def publishes(self) -> dict[str, Any]:
        return {"kind": "player", "player": self.players.current_id} if self.players.current_id else {}

    def reveal(self, subject: object) -> None:
        """A player's id."""
        if isinstance(subject, int):
            self.players.choose(subject)

    def _find(self, search: str, tick: Tick) -> Table:
        found = self.archive.list_players(search, selection=self.workspace.selection, tick=tick)
        return found.without("drawn", "lost", "last_played")

    def _load(self) -> None:
        self.details.setHidden(self.players.has_nothing)
        player, archive, selection = self.players.current_id, self.archive, self.workspace.selection
        if player is None:
            self._lane.drop()
            self._clear("")
            return
        self._lane.run(
            "Reading the record",
            lambda tick: archive.profile(player, selection=selection, tick=tick),
            self._show,
            self._refuse,
        )

    def _show(self, found: Profile) -> None:
        is_another = self.profile is None or self.profile.player.id != found.player.id
        self.profile = found
        self.name.setText(found.player.label)
        self.about.setText(about(found))
        self.about.setVisible(bool(self.about.text()))
        self.card.show_profile(found)
        self.outcomes.show_profile(found)
        self.rating.show_player(found.player.id)
        for view, listing in (
            (self.opponents, found.opponents),
            (self.partners, found.partners),
            (self.events, found.by_event),
        ):
            if is_another:
                view.current_id = None
            view.show_listing(without_draws(listing), choose_first=True)
        self.tabs.setTabVisible(self.tabs.indexOf(self._partners_tab), len(found.partners) > 0)
        self.details.show_content()
        self._count_titles(found)
        if is_another:
            self.card.show_titles(None)
            self._show_all_matches()
            self._follow_history()

    def _count_titles(self, found: Profile) -> None:
        archive, events = self.archive, found.by_event
        ids: list[int] = events.ids.tolist()

        def show(won: list[int]) -> None:
            self.card.show_titles(
                [str(name) for name, one in zip(events.cells("event"), ids, strict=True) if one in won]
            )
            if won:
                titles = events.with_column(_TITLE, ["Champion" * (one in won) for one in ids])
                self.events.show_listing(without_draws(titles.only("event", "title", *events.keys[1:])))

        self._crowning.run(
            "Counting titles",
            lambda tick: uses.history.events_won(archive, found.player.id, ids, tick),
            show,
            lambda _error: None,
        )

    def _refuse(self, error: SkillDeskError) -> None:
        self._clear(refusal(error))

    def _clear(self, message: str) -> None:
        self.profile = None
        self.details.show_message(message)

    def _show_all_matches(self) -> None:
        if self.profile:
            self.matches.show_matches(player=self.profile.player.id)
        self.narrowed.hide()

    def _show_pair(self, how: str, other: int) -> None:
        if self.profile:
            self.matches.show_matches((), player=self.profile.player.id, **{how: other})
            name = self.archive.player(other).label.replace("&", "&&")
            self.narrowed.setText(f"{'Against' if how == 'against' else 'With'} {name[:24]}  ×")
            self.narrowed.show()
            self.tabs.setCurrentIndex(0)
            self.matches.setFocus()

    def _follow_history(self) -> None:
        if self.history is None and self.tabs.currentWidget() is self._history_tab:
            from skilldesk.gui.predict.history import HistoryPanel

            self.history = HistoryPanel(self.workspace)
            layout = self._history_tab.layout()
            assert layout is not None
            layout.addWidget(self.history)
        if self.history and self.profile:
            self.history.show_player(self.profile.player.id)

    def _with_player(self, act: Callable[[Player], object]) -> None:
        """Act on the chosen row, which the profile may not have caught up with."""
        if player := self.players.current_id:
            self.workspace.attempt(lambda: act(self.archive.player(player)))

    def _new(self) -> None:
        self._open_form(Player(0, ""))

    def _find_duplicates(self) -> None:
        DuplicatesDialog(self, self.workspace).open()

    def _edit(self) -> None:
        self._with_player(self._open_form)

    def _open_form(self, player: Player) -> None:
        dialog = PlayerDialog(self, self.workspace, player)
        dialog.start(lambda: self.players.choose(dialog.edited.id))

    def _merge(self) -> None:
        def start(player: Player) -> None:
            dialog = MergeDialog(self, self.workspace, player)
            dialog.start(lambda: self.players.choose(dialog.kept.id))

        self._with_player(start)

    def _split(self) -> None:
        self._with_player(lambda player: SplitDialog(self, self.workspace, player).start())

    def _delete_unused(self) -> None:
        what = "every player who is in no match and no squad"
        confirm_delete(self, self.workspace, what, self.archive.delete_unused_players)

    def _delete(self) -> None:
        if player := self.players.current_id:
            self.workspace.run_sweeping("Deleting", lambda: self.archive.delete_player(player))
