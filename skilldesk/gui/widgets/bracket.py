"""Brackets drawn one under another. A click or the keyboard leads to a player or a match."""

from collections.abc import Sequence
from functools import partial
from itertools import accumulate
from typing import Any

from PySide6.QtCore import QPoint, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QContextMenuEvent, QFont, QFontMetrics, QKeyEvent, QMouseEvent, QPainter, QPen
from PySide6.QtWidgets import QAbstractScrollArea, QMenu

from skilldesk.gui import theme
from skilldesk.gui.basics import tooltip
from skilldesk.presentation.cells import Kind, Ref, links_in, parts_of
from skilldesk.presentation.charts.bracket import HEADINGS, LINE, PAD, Box, Bracket

_MARGIN, _TITLE = 10, 28
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
_STEPS = {Qt.Key.Key_Left: (-1, 0), Qt.Key.Key_Right: (1, 0), Qt.Key.Key_Up: (0, -1), Qt.Key.Key_Down: (0, 1)}


class BracketView(QAbstractScrollArea):
    record_requested = Signal(object)
    """The `Ref` of a player or a match."""

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Bracket")
        theme.set_role(self, "table")
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.viewport().setMouseTracking(True)
        self.brackets: Sequence[Bracket] = ()
        self.boxes: list[tuple[QRectF, Box]] = []
        self.current = 0
        self._wants_final = False
        self._tops: list[float] = [0]
        self._joins: list[list[QPointF]] = []

    def show_brackets(self, brackets: Sequence[Bracket], *, afresh: bool = True) -> None:
        """`afresh` goes to the first tie still to play, or else to the final."""
        self.brackets, self.boxes, self._joins = brackets, [], []
        titled = _TITLE * (len(brackets) > 1)
        self._tops = list(accumulate((one.size[1] + _TITLE for one in brackets), initial=float(titled)))
        for bracket, top in zip(brackets, self._tops, strict=False):
            for at, box in enumerate(bracket.boxes):
                x, y = bracket.corner(at)
                self.boxes.append((QRectF(x + _MARGIN, y + top, bracket.box_width, 2 * LINE), box))
            self._joins += ([QPointF(x + _MARGIN, y + top) for x, y in line] for line in bracket.joins())
        self._fit_bars()
        if afresh or self.current >= len(self.boxes):
            self.current = 0
            self.horizontalScrollBar().setValue(0)
            self.verticalScrollBar().setValue(0)
            self._wants_final = True
            self._open_on_final()
        self.viewport().update()

    def _open_on_final(self) -> None:
        if self._wants_final and self.boxes and self.isVisible():
            self._wants_final = False
            waiting = (
                at
                for at, (_, box) in enumerate(self.boxes)
                if not any(side.won or side.waits or side.score for side in box.sides)
            )
            self.choose(next(waiting, len(self.brackets[0].boxes) - 1), centred=True)

    def choose(self, at: int, *, centred: bool = False) -> None:
        self.current = at
        area, box = self.boxes[at]
        self.setAccessibleDescription(box.words)
        view = self.viewport().rect()
        spare = (view.height() - area.height()) / 2 if centred else HEADINGS + 4
        for bar, low, high, room in (
            (self.horizontalScrollBar(), area.left() - _MARGIN, area.right() + _MARGIN, view.width()),
            (self.verticalScrollBar(), area.top() - spare, area.bottom() + spare, view.height()),
        ):
            bar.setValue(round(min(max(bar.value(), high - room), low)))
        self.viewport().update()

    def _fit_bars(self) -> None:
        width = max((one.size[0] for one in self.brackets), default=0) + 2 * _MARGIN
        view = self.viewport().size()
        for bar, whole, room in (
            (self.horizontalScrollBar(), width, view.width()),
            (self.verticalScrollBar(), self._tops[-1] - _TITLE, view.height()),
        ):
            bar.setRange(0, max(round(whole) - room, 0))
            bar.setPageStep(room)
            bar.setSingleStep(LINE)

    def resizeEvent(self, event: Any) -> None:
        self._fit_bars()
        self._open_on_final()

    def showEvent(self, event: Any) -> None:
        self._fit_bars()
        self._open_on_final()

    @property
    def _offset(self) -> QPointF:
        return QPointF(self.horizontalScrollBar().value(), self.verticalScrollBar().value())

    def _font(self, size: int = 12, *, bold: bool = False) -> QFont:
        font = QFont(self.font())
        font.setPixelSize(size)
        font.setBold(bold)
        return font

    def paintEvent(self, event: Any) -> None:
        seen = QRectF(self.viewport().rect()).translated(self._offset)
        with QPainter(self.viewport()) as painter:
            painter.translate(-self._offset)
            painter.fillRect(seen, theme.colour("base"))
            painter.setPen(theme.colour("grip"))
            for line in self._joins:
                if (
                    min(line[0].y(), line[-1].y()) <= seen.bottom()
                    and max(line[0].y(), line[-1].y()) >= seen.top()
                ):
                    painter.drawPolyline(line)
            for at, (area, box) in enumerate(self.boxes):
                if area.adjusted(0, 0, 0, LINE).intersects(seen):
                    self._paint_box(painter, area, box, at == self.current and self.hasFocus())
            for bracket, top in zip(self.brackets, self._tops, strict=False):
                self._paint_headings(painter, bracket, top, seen)

    def _paint_headings(self, painter: QPainter, bracket: Bracket, top: float, seen: QRectF) -> None:
        """The names of the rounds stay in sight while their bracket scrolls."""
        if len(self.brackets) > 1:
            area = QRectF(_MARGIN, top - _TITLE + 4, seen.width(), _TITLE)
            self._write(painter, area, bracket.title, self._font(15, bold=True), "text")
        y = min(max(top, seen.top()), top + bracket.size[1] - HEADINGS)
        painter.fillRect(QRectF(seen.left(), y, seen.width(), HEADINGS - 3), theme.colour("base"))
        for column, heading in enumerate(bracket.headings):
            area = QRectF(bracket.left(column) + _MARGIN, y, bracket.box_width, HEADINGS - 3)
            self._write(painter, area, heading, self._font(bold=True), "muted")

    def _paint_box(self, painter: QPainter, area: QRectF, box: Box, is_current: bool) -> None:
        painter.setPen(QPen(theme.colour("link"), 2) if is_current else QPen(theme.colour("grip")))
        painter.fillRect(area, theme.colour("stripe"))
        for number, side in enumerate(box.sides):
            if side.won:
                painter.fillRect(
                    area.adjusted(0, number * LINE, 0, (number - 1) * LINE), theme.colour("wash")
                )
        painter.drawRect(area)
        for number, side in enumerate(box.sides):
            line = QRectF(area.left() + PAD, area.top() + number * LINE, area.width() - 2 * PAD, LINE)
            font = self._font(bold=side.won)
            self._write(painter, line, side.score, font, "text", _RIGHT)
            line.setWidth(line.width() - painter.fontMetrics().horizontalAdvance(side.score) - PAD)
            self._write(painter, line, side.name, font, "muted" if side.waits else "link")
        below = QRectF(area.left() + PAD, area.bottom(), area.width() - PAD, 15)
        self._write(painter, below, box.note, self._font(10), "muted")

    def _write(
        self, painter: QPainter, area: QRectF, text: str, font: QFont, colour: str, align: Any = _LEFT
    ) -> None:
        painter.setFont(font)
        painter.setPen(theme.colour(colour))
        fitted = painter.fontMetrics().elidedText(str(text), Qt.TextElideMode.ElideRight, int(area.width()))
        painter.drawText(area, int(align), fitted)

    def _under(self, point: QPointF) -> tuple[int, Ref | None] | None:
        """The box at a point of the viewport, and the player whose name is there."""
        point = point + self._offset
        for at, (area, box) in enumerate(self.boxes):
            if area.contains(point):
                side, x = box.sides[point.y() > area.center().y()], area.left() + PAD
                metrics = QFontMetrics(self._font(bold=side.won))
                for text, ref in parts_of(side.name):
                    if (x := x + metrics.horizontalAdvance(text)) >= point.x():
                        return at, ref
                return at, None
        return None

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        found = self._under(event.position())
        hand = found and found[1]
        self.viewport().setCursor(Qt.CursorShape.PointingHandCursor if hand else Qt.CursorShape.ArrowCursor)
        self.viewport().setToolTip(tooltip(self.boxes[found[0]][1].words) if found else "")

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if found := self._under(event.position()):
            self.current = found[0]
            self.viewport().update()
            if found[1] and event.button() == Qt.MouseButton.LeftButton:
                self.record_requested.emit(found[1])

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if self._under(event.position()):
            self._open_match()

    def _open_match(self) -> None:
        if match_id := self.boxes[self.current][1].match_id:
            self.record_requested.emit(Ref(Kind.MATCH, match_id))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = Qt.Key(event.key())
        if self.boxes and key in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._open_match()
        elif self.boxes and key in _STEPS:
            self._step(*_STEPS[key])
        else:
            super().keyPressEvent(event)

    def _step(self, across: int, down: int) -> None:
        """To the nearest box that way, keeping to the column when going up or down."""
        here = self.boxes[self.current][0].topLeft()
        moves = [(area.topLeft() - here, at) for at, (area, _) in enumerate(self.boxes)]
        ahead = [(move, at) for move, at in moves if move.x() * across + move.y() * down > 1]
        if ahead:
            self.choose(min(ahead, key=lambda one: 50 * abs(one[0].x()) + abs(one[0].y()))[1])

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if not self.boxes:
            return
        area, box = self.boxes[self.current]
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.addAction("Go to the match", self._open_match)
        for text, ref in (one for side in box.sides for one in links_in(side.name)):
            menu.addAction(f"Go to {text}".replace("&", "&&"), partial(self.record_requested.emit, ref))
        corner: QPoint = (area.bottomLeft() - self._offset).toPoint()
        menu.popup(self.viewport().mapToGlobal(corner))
