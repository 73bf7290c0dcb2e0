"""The margin of a player's list of matches, with a chip for each win, draw and loss."""

from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QHeaderView

from skilldesk.analysis.records.profile import Profile
from skilldesk.gui import theme
from skilldesk.gui.matches.table import MatchTable
from skilldesk.gui.widgets.marks import draw_form

_CHIP, _MARGIN = 16, 6


class Outcomes(QHeaderView):
    def __init__(self, table: MatchTable) -> None:
        super().__init__(Qt.Orientation.Vertical, table)
        self._table = table
        self._profile: Profile | None = None
        self.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.setDefaultSectionSize(table.verticalHeader().defaultSectionSize())
        self.setFixedWidth(_CHIP + 2 * _MARGIN)
        table.setVerticalHeader(self)
        table.setCornerButtonEnabled(False)
        self.show()

    def show_profile(self, profile: Profile) -> None:
        self._profile = profile
        self.viewport().update()

    def letter(self, row: int) -> str:
        ids = self._table.ids
        return self._profile.outcome_of(ids.item(row)) if self._profile and row < len(ids) else ""

    def paintSection(self, painter: QPainter, rect: QRect, logicalIndex: int) -> None:
        painter.fillRect(rect, theme.colour("base"))
        draw_form(painter, QRectF(rect).adjusted(_MARGIN, 0, 0, 0), self.letter(logicalIndex), _CHIP, 0)
