"""The leaderboard's table on the Ratings page."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QFocusEvent, QPainter, QPalette, QResizeEvent
from PySide6.QtWidgets import QStyle, QStyledItemDelegate, QStyleOptionViewItem

from skilldesk.analysis.ratings.field import FORM_LENGTH
from skilldesk.analysis.ratings.fitting import Ratings
from skilldesk.analysis.ratings.leaderboard import leaderboard_table
from skilldesk.domain.games import Floats
from skilldesk.domain.names import fold
from skilldesk.gui import theme
from skilldesk.gui.widgets.marks import draw_form, draw_trend
from skilldesk.gui.widgets.tables import Index, TableView
from skilldesk.presentation.columns import Column, Lazy
from skilldesk.presentation.tables import Table
from skilldesk.publishing.content import Moves

_RANK = Column("rank", "#", ",d", "Rank")
_TREND = Column("trend", "Trend", None, "Which way the rating has been going.")
_MOVES = Moves("movement", "Move")
_ORDER = (
    *("group", "rank", "movement", "name", "scale", "range", "rating", "likely_rank"),
    *("trend", "form", "won", "drawn", "lost", "note"),
)
_CHIP, _GAP = 14, 2
_PICTURE_WIDTHS = {"trend": 64, "form": FORM_LENGTH * (_CHIP + _GAP) + 10}


@dataclass(frozen=True, eq=False)
class ShownRatings:
    """A fit with its table, made in a worker."""

    ratings: Ratings
    table: Table
    """With every column that can be shown."""
    widest: list[int]
    """The rows with the largest numbers."""

    @classmethod
    def of(cls, ratings: Ratings, *, searchable: bool = False) -> "ShownRatings":
        """`searchable` prepares the names now, which spares the window that work."""
        board = ratings.board
        table = replace(leaderboard_table(board, own_figure=True), notes=board.notes).with_column(_RANK)
        table = table.with_column(_TREND, Lazy(lambda _row: None, range(len(table))))
        table = table.only(*(key for key in _ORDER if key in table.keys))
        if (ratings.prepared.games.side_count > 2).mean() > 0.5:  # In a race nearly everyone loses.
            table = table.without("form", "lost")
        records = (ratings.field.won, ratings.field.drawn, ratings.field.lost)
        widest = [int(counts[ratings.shown].argmax()) for counts in records if board.players]
        view = cls(ratings, table, widest)
        if searchable:
            view._all_names  # noqa: B018
            table.order("name")
        return view

    def find(self, text: str) -> int | None:
        """Names with a word that starts so come before those that merely hold the text."""
        for wanted in (f" {fold(text)}", fold(text)):
            if wanted.strip() and (at := self._all_names.find(wanted)) >= 0:
                return self._all_names.count("\n", 0, at)
        return None

    @cached_property
    def _all_names(self) -> str:
        return "\n".join(f" {fold(name)}" for name in self.ratings.board.column("name"))


class _Pictures(QStyledItemDelegate):
    """Draws the trend and the form, and writes a player's note faintly after their name."""

    def __init__(self, view: "LeaderboardView") -> None:
        super().__init__(view)
        self._view = view

    def initStyleOption(self, option: QStyleOptionViewItem, index: Index) -> None:
        super().initStyleOption(option, index)
        key = self._view.table.columns[index.column()].key
        if key == "form":
            option.text = ""
        elif key == "movement" and isinstance(places := self._view.rows.cell(index), int) and places:
            option.text = _MOVES.show(places)
            option.palette.setColor(QPalette.ColorRole.Text, theme.colour("good" if places > 0 else "error"))

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        super().paint(painter, option, index)
        view, table = self._view, self._view.table
        key, row = table.columns[index.column()].key, view.rows.order[index.row()]
        chosen = bool(option.state & QStyle.StateFlag.State_Selected)
        room = QRectF(option.rect).adjusted(7, 5, -7, -5)
        if key == "form":
            draw_form(painter, room, str(table.cells(key)[row]), _CHIP, _GAP)
        elif key == "trend" and view.trends is not None:
            draw_trend(
                painter, room, view.trends[row].tolist(), theme.colour("on_accent" if chosen else "link")
            )
        elif key == "name" and "note" in table.keys and (note := str(table.cells("note")[row])):
            metrics = option.fontMetrics
            room.adjust(metrics.horizontalAdvance(f"{index.data()}  "), -5, 7, 5)
            painter.setPen(theme.colour("on_accent" if chosen else "muted"))
            note = metrics.elidedText(note, Qt.TextElideMode.ElideRight, int(room.width()))
            painter.drawText(room, Qt.AlignmentFlag.AlignVCenter, note)


class LeaderboardView(TableView):
    def __init__(self) -> None:
        super().__init__("Leaderboard")
        self.uncut = ("name",)
        self.trends: Floats | None = None
        """A row of ratings for each row of the table."""
        self.setItemDelegate(_Pictures(self))

    def show_view(self, view: ShownRatings, hidden: Sequence[str] = ()) -> None:
        table = view.table.without(*hidden)
        self.widest_rows = [table.rows[row] for row in view.widest]
        self.show_table(table)
        self._fill_width()

    def show_trends(self, trends: Floats | None) -> None:
        self.trends = trends
        self.viewport().update()

    def focusInEvent(self, event: QFocusEvent) -> None:
        """Qt would make the first row current without showing it as chosen."""
        if (
            self.current_row() is None
            and self.rows.order
            and event.reason() != Qt.FocusReason.MouseFocusReason
        ):
            self.choose_row(self.rows.order[0])
        super().focusInEvent(event)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fill_width()

    @property
    def is_by_name(self) -> bool:
        return self.sorted_key == "name"

    def _fill_width(self) -> None:
        """Pictures have a width of their own. Names are never cut, and take any room that is left."""
        for section, key in enumerate(self.table.keys):
            self.setColumnHidden(section, key == "note")
            if key in _PICTURE_WIDTHS:
                self.setColumnWidth(section, _PICTURE_WIDTHS[key])
        if "name" in self.table.keys:
            section = self.table.keys.index("name")
            spare = max(self.viewport().width() - self.horizontalHeader().length(), 0)
            self.setColumnWidth(section, self.columnWidth(section) + spare)
