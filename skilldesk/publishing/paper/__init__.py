"""A report on pages, for PDF and print, or as one picture. Any thread may draw it."""

import sys
from collections.abc import Iterable
from dataclasses import dataclass

from PySide6.QtCore import QBuffer, QLocale, QMarginsF, QRectF, QSize
from PySide6.QtGui import QImage, QPagedPaintDevice, QPageLayout, QPageSize, QPainter, QPdfWriter
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QApplication

from skilldesk.domain.errors import SkillDeskError
from skilldesk.domain.progress import Tick, no_tick, stage
from skilldesk.presentation.colours import MUTED
from skilldesk.publishing.content import Content
from skilldesk.publishing.paper.strips import RIGHT, Inks, Strip, Style, natural_width, paragraph, strips

PICTURE_ROWS = 60
"""The most rows of a table in a picture. Chat programs shrink a taller one until it cannot be read."""
_WIDTH, _MARGIN, _FOOT = 680, 32, 30
_DPI = 96


def ensure_application() -> None:
    """Qt has no fonts until an application exists. On Linux it is offscreen, so that it needs no display."""
    if not QApplication.instance():
        QApplication(["skilldesk", *["-platform", "offscreen"] * (sys.platform not in ("win32", "darwin"))])


def page_layout(report: Content) -> QPageLayout:
    """The local paper, on its side for a wide crosstable."""
    imperial = QLocale.system().measurementSystem() == QLocale.MeasurementSystem.ImperialUSSystem
    size = QPageSize(QPageSize.PageSizeId.Letter if imperial else QPageSize.PageSizeId.A4)
    wide = natural_width(report) > _WIDTH * 1.15
    orientation = QPageLayout.Orientation.Landscape if wide else QPageLayout.Orientation.Portrait
    return QPageLayout(size, orientation, QMarginsF(15, 14, 15, 12), QPageLayout.Unit.Millimeter)


def pdf(report: Content, tick: Tick = no_tick) -> bytes:
    buffer = _buffer()
    writer = QPdfWriter(buffer)
    writer.setTitle(f"{report.title}: {report.kind.lower()}")
    writer.setCreator("SkillDesk")
    writer.setPageLayout(page_layout(report))
    print_on(writer, report, tick)
    return bytes(buffer.data().data())


def print_on(
    device: QPagedPaintDevice, report: Content, tick: Tick = no_tick, span: slice = slice(None)
) -> None:
    """Lay the report out for a printer or a PDF, and draw the pages that `span` chooses."""
    scale = device.logicalDpiX() / _DPI
    width, height = device.width() / scale, device.height() / scale
    pages = paginated(strips(report, width, stage(tick, 0, 0.4)), height - _FOOT)
    painter = QPainter()
    if not painter.begin(device):
        raise SkillDeskError("The printer could not be started.")
    with painter:
        painter.scale(scale, scale)
        for sent, (number, page) in enumerate(list(enumerate(pages, 1))[span]):
            tick(0.4 + 0.6 * (number - 1) / len(pages))
            if sent:
                device.newPage()
            stack(painter, page)
            foot = QRectF(0, height - 14, width, 14)
            name = report.title if len(report.title) <= 50 else f"{report.title[:49]}…"
            Style(9, colour=MUTED).draw(painter, {}, foot, f"{name} · {report.kind} · {report.credit}")
            Style(9, colour=MUTED, align=RIGHT).draw(painter, {}, foot, f"Page {number} of {len(pages)}")


def paginated(all_strips: Iterable[Strip], height: float) -> list[list[Strip]]:
    """No heading ends a page, and a table's headings start each page that it runs on to."""
    pages: list[list[Strip]] = [[]]
    together: list[Strip] = []
    used = 0.0
    for strip in all_strips:
        together.append(strip)
        if strip.keep_with_next:
            continue
        if pages[-1] and used + _height(together) > height:
            pages.append(list(together[0].repeated))
            used = _height(pages[-1])
        pages[-1] += together
        used, together = used + _height(together), []
    return pages


@dataclass(frozen=True)
class Poster:
    """The whole report on one sheet, as tall as it needs."""

    strips: list[Strip]
    size: QSize

    @classmethod
    def of(cls, report: Content, tick: Tick = no_tick) -> "Poster":
        report = report.shortened(PICTURE_ROWS)
        width = max(_WIDTH, natural_width(report))
        parts = [*strips(report, width, tick), paragraph(report.credit, Style(9, colour=MUTED), width, 14)]
        return cls(parts, QSize(round(width) + 2 * _MARGIN, round(_height(parts)) + 2 * _MARGIN))

    def image(self, scale: float = 2) -> QImage:
        image = QImage(self.size * scale, QImage.Format.Format_RGB32)
        with QPainter(image) as painter:
            painter.scale(scale, scale)
            self.paint(painter)
        return image

    def paint(self, painter: QPainter) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.fillRect(-1, -1, self.size.width() + 2, self.size.height() + 2, "white")
        painter.translate(_MARGIN, _MARGIN)
        stack(painter, self.strips)


def picture(report: Content, kind: str, tick: Tick = no_tick) -> bytes:
    """The report on one sheet, as a file of the kind `png` or `svg`."""
    poster, buffer = Poster.of(report, tick), _buffer()
    if kind == "png":
        poster.image().save(buffer, "PNG")  # type: ignore[call-overload]
    else:
        drawing = QSvgGenerator()
        drawing.setOutputDevice(buffer)
        drawing.setResolution(_DPI)
        drawing.setSize(poster.size)
        drawing.setViewBox(QRectF(0, 0, poster.size.width(), poster.size.height()))
        drawing.setTitle(report.title)
        drawing.setDescription(report.kind)
        with QPainter(drawing) as painter:
            poster.paint(painter)
    return bytes(buffer.data().data())


def _buffer() -> QBuffer:
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    return buffer


def _height(parts: Iterable[Strip]) -> float:
    return sum(strip.height for strip in parts)


def stack(painter: QPainter, parts: Iterable[Strip], inks: Inks | None = None) -> None:
    top = 0.0
    for strip in parts:
        strip.paint(painter, top, inks or {})
        top += strip.height
