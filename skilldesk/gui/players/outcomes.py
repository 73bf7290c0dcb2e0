"""The margin of a player's list of matches, with a chip for each win, draw, loss or place."""

import numpy as np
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

    def marks(self, row: int) -> list[str]:
        """One, or none for a match that is not on the record."""
        if not self._profile or row >= len(self._table.ids):
            return []
        return self._profile.marks(np.flatnonzero(self._profile.match_ids == self._table.ids[row]))

    def paintSection(self, painter: QPainter, rect: QRect, logicalIndex: int) -> None:
        painter.fillRect(rect, theme.colour("base"))
        draw_form(painter, QRectF(rect).adjusted(_MARGIN, 0, 0, 0), self.marks(logicalIndex), _CHIP, 0)
