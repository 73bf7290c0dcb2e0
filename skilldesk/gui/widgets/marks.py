"""Small pictures that stand in a cell or on a card: a trend line, and chips for wins and losses."""

import math
from collections.abc import Sequence

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from skilldesk.gui import theme

_COLOURS = {"W": "good", "D": "muted", "L": "error", "1": "good"}
_LEAST_HEIGHT = 100
"""In rating points, so that a wobble does not look like a rise."""


def draw_form(painter: QPainter, room: QRectF, letters: Sequence[str], chip: int, gap: int) -> None:
    """Each is W, D, L or a place."""
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    font = painter.font()
    font.setBold(True)
    for at, letter in enumerate(letters):
        font.setPixelSize(chip * 3 // max(5, 2 * len(letter) + 1))
        painter.setFont(font)
        square = QRectF(room.left() + at * (chip + gap), room.center().y() - chip / 2, chip, chip)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(theme.colour(_COLOURS.get(letter, "muted")))
        painter.drawRoundedRect(square, chip / 5, chip / 5)
        painter.setPen(theme.colour("base"))
        painter.drawText(square, Qt.AlignmentFlag.AlignCenter, letter)
    painter.restore()


def draw_trend(painter: QPainter, room: QRectF, ratings: Sequence[float], colour: QColor) -> None:
    """Evenly spaced ratings, of which some may be NaN, with a dot on the last."""
    known = [(at, rating) for at, rating in enumerate(ratings) if not math.isnan(rating)]
    if not known:
        return
    low, high = min(rating for _, rating in known), max(rating for _, rating in known)
    across, up = room.width() / max(len(ratings) - 1, 1), room.height() / max(high - low, _LEAST_HEIGHT)
    middle = (low + high) / 2
    points = [
        QPointF(room.left() + at * across, room.center().y() - (one - middle) * up) for at, one in known
    ]
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(QPen(colour, 1.4))
    painter.drawPolyline(points)
    painter.setBrush(colour)
    painter.drawEllipse(points[-1], 1.5, 1.5)
    painter.restore()
