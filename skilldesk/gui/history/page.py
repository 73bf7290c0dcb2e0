"""The record book: a list of chapters, the one chosen, and the matches behind the line chosen."""

from typing import Any

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QListWidget, QSplitter

from skilldesk.analysis.history.book import QUICK_KINDS, SLOW_KINDS, RecordBook
from skilldesk.analysis.history.feats import Chapter
from skilldesk.analysis.ratings.preparation import in_latest_sport
from skilldesk.domain.errors import SkillDeskError
from skilldesk.domain.progress import Tick
from skilldesk.domain.records import Selection
from skilldesk.gui import theme
from skilldesk.gui.basics import ContentOrMessage, column, label, named, panel, row
from skilldesk.gui.matches.panel import MatchPanel
from skilldesk.gui.page import Page
from skilldesk.gui.widgets.browsing import nothing_found, ways_to_start
from skilldesk.gui.widgets.plot import Plot
from skilldesk.gui.widgets.tables import TableView
from skilldesk.gui.workspace import Workspace
from skilldesk.sports import sports_of

_MOST = 100
_NOTHING_YET = "No records yet. Champions, number ones, winning runs and upsets will appear here."
_WITH_TIMELINE = ("number-one", "reign")


class HistoryPage(Page):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self._lane, self._finding = workspace.lane(), workspace.lane()
        self.book: RecordBook | None = None
        self._sport, self._selection = "", workspace.selection
        self._kind = workspace.recall("chapter", "")
        self.chapters = named(QListWidget(), "Records")
        self.chapters.setFixedWidth(self.fontMetrics().horizontalAdvance("Best of each decade") + 50)
        theme.set_role(self.chapters, "sidebar")
        self.title, self.about = label(role="title", wrap=False), label(role="muted")
        self.table, self.timeline = TableView("Records"), Plot("Number ones through time")
        self.matches = MatchPanel(workspace, "No match stands behind this line.", hidden=("id", "notes"))
        self.matches.leave_out(self.matches.up, self.matches.down, self.matches.change, self.matches.delete)
        self.parts = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False, handleWidth=theme.SPACING)
        for part in (self.timeline, self.table, self.matches):
            self.parts.addWidget(part)
        self.parts.setSizes([5_000, 6_000, 4_000])
        self.matches.hide()
        self.body = ContentOrMessage(panel(row(self.chapters, column(self.title, self.about, self.parts))))
        self.body.show_message("Reading the records…")
        self.setLayout(column(self.body))
        self.setFocusProxy(self.chapters)
        self.chapters.currentRowChanged.connect(self._choose)
        self.table.row_chosen.connect(self._show_matches)
        self.table.row_activated.connect(self.matches.setFocus)
        self.table.follow_links(workspace.show_record)
        self.timeline.record_clicked.connect(workspace.show_player)

    @property
    def chapter(self) -> Chapter | None:
        at = self.chapters.currentRow()
        return self.book.chapters[at] if self.book and at >= 0 else None

    def refresh(self) -> None:
        archive, selection = self.archive, self.workspace.selection
        self._selection = selection

        def read(tick: Tick) -> tuple[RecordBook, Selection, str]:
            """Of several sports, the one last played is shown, and named."""
            snapshot = archive.snapshot(tick)
            narrowed = in_latest_sport(snapshot, selection)
            shown = (
                ""
                if narrowed == selection
                else sports_of(snapshot.events.values())[narrowed.sport or "other"].label
            )
            return archive.records(*QUICK_KINDS, selection=narrowed, most=_MOST, tick=tick), narrowed, shown

        self._lane.run("Reading the records", read, self._show_first, self._refuse)

    def publishes(self) -> dict[str, Any]:
        shown = (self.chapter.kind,) if self.chapter else ()
        return {"kind": "records", "records": shown, "selection": self._selection}

    def _show_first(self, found: tuple[RecordBook, Selection, str]) -> None:
        quick, selection, self._sport = found
        self._selection = selection
        self._show(quick)

        def read_rest(tick: Tick) -> RecordBook:
            rest = self.archive.records(*SLOW_KINDS, selection=selection, most=_MOST, tick=tick)
            return RecordBook.of(quick.sport, [*quick.chapters, *rest.chapters], quick.timeline)

        self._lane.run("Finding champions", read_rest, self._show_whole, self.workspace.report)

    def _show_whole(self, book: RecordBook) -> None:
        self._show(book)
        if not book.chapters:
            nothing = nothing_found(self.workspace, "records", "") or _NOTHING_YET
            self.body.show_message(nothing, *ways_to_start(self.workspace))

    def _show(self, book: RecordBook) -> None:
        """The chapter that was last chosen is shown as soon as it is there."""
        before, self.book = self.chapter, book
        kinds = [one.kind for one in book.chapters]
        with QSignalBlocker(self.chapters):
            self.chapters.clear()
            self.chapters.addItems([one.title for one in book.chapters])
            self.chapters.setCurrentRow(kinds.index(self._kind) if self._kind in kinds else 0)
        if not kinds:
            self.body.show_message("Reading the records…")
        elif self.chapter is not before:
            self.body.show_content()
            self._show_chapter()

    def _choose(self) -> None:
        if chapter := self.chapter:
            self._kind = chapter.kind
            self.workspace.remember("chapter", chapter.kind)
            self.table.horizontalHeader().setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
            self.table.scrollToTop()
            self._show_chapter()

    def _refuse(self, error: SkillDeskError) -> None:
        self.book = None
        self.body.show_message(str(error))

    def _show_chapter(self) -> None:
        if not (self.book and (chapter := self.chapter)):
            return
        self.title.setText(": ".join(filter(None, (self._sport, chapter.title))))
        self.about.setText(f"{chapter.about} Choose a line to see its matches.")
        self._finding.drop()
        self.matches.hide()
        self.table.show_table(chapter.table())
        chart = self.book.timeline if chapter.kind in _WITH_TIMELINE else None
        self.timeline.setVisible(chart is not None)
        if chart:
            self.timeline.show_chart(chart)

    def _show_matches(self, at: int) -> None:
        def show(ids: list[int]) -> None:
            self.timeline.hide()
            self.matches.show_matches(among=ids)
            self.matches.show()

        if chapter := self.chapter:
            feat = chapter.feats[at]
            self._finding.run(
                "Finding matches", lambda _tick: feat.matches().tolist(), show, self.workspace.report
            )
