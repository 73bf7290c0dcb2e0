"""A report cut into strips of full width, which `paper` stacks on pages or in one picture."""

import re
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, partial
from itertools import accumulate

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontInfo, QFontMetricsF, QPainter
from PySide6.QtSvg import QSvgRenderer

from skilldesk.domain.progress import Tick
from skilldesk.presentation.charts.bracket import bracket_svg
from skilldesk.presentation.charts.svg import svg
from skilldesk.presentation.colours import ACCENT, INK, MUTED, RULE, STRIPE, WASH
from skilldesk.publishing.content import Content, Highlight, Section
from skilldesk.tournaments.crosstable import ONESELF

_TONES = {"up": "#1b7545", "down": "#b3261e"}
_FAMILIES = ["Segoe UI", "Helvetica Neue", "Noto Sans", "Liberation Sans", "Arial", "DejaVu Sans"]
LEFT, RIGHT, CENTRE = Qt.AlignmentFlag.AlignLeft, Qt.AlignmentFlag.AlignRight, Qt.AlignmentFlag.AlignHCenter
_COLOUR = re.compile('(?<==")#[0-9a-f]{6}')
_PAD = 6
_WIDEST_TEXT = 330
_TALLEST_BRACKET, _WRITTEN_ROW, _WRITTEN_CELL = 880, 34, 44
_ROWS_KEPT_WHOLE = 6
"""A table as short as a group's is not split between pages."""

Inks = Mapping[str, str]
"""The colours to use in place of those for paper, as on a dark screen."""


@dataclass(frozen=True)
class Style:
    size: int = 12
    bold: bool = False
    colour: str = INK
    align: Qt.AlignmentFlag = LEFT

    def width(self, text: str) -> float:
        return max(map(_fonts.metrics(self.size, self.bold).horizontalAdvance, text.split("\n")))

    def height(self, text: str, width: float) -> float:
        metrics = _fonts.metrics(self.size, self.bold)
        if "\n" not in text and metrics.horizontalAdvance(text) <= width:
            return metrics.height()
        return metrics.boundingRect(QRectF(0, 0, width, 1e6), self._flags(text, width), text).height()

    def draw(self, painter: QPainter, inks: Inks, area: QRectF, text: str) -> None:
        painter.setFont(_fonts.font(self.size, self.bold))
        painter.setPen(QColor(inks.get(self.colour, self.colour)))
        painter.drawText(area, self._flags(text, area.width()), text)

    def _flags(self, text: str, width: float) -> int:
        """Lines break between words, unless one word is itself too long."""
        too_long = self.width(max(text.split() or [""], key=len)) > width
        wrap = Qt.TextFlag.TextWrapAnywhere if too_long else Qt.TextFlag.TextWordWrap
        return int(self.align | Qt.AlignmentFlag.AlignVCenter) | int(Qt.TextFlag.TextDontClip) | int(wrap)


class _Fonts(threading.local):
    """Qt's fonts cannot be shared between threads."""

    def __init__(self) -> None:
        font = self.font = cache(self._font)
        self.metrics = cache(lambda size, bold: QFontMetricsF(font(size, bold)))

    @staticmethod
    def _font(size: int, bold: bool) -> QFont:
        font = QFont(_FAMILIES)
        font.setPixelSize(size)
        font.setBold(bold)
        # Hinting changes the width of text with its scale, so what fitted a cell might not fit in print.
        font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
        return font


_fonts = _Fonts()


@dataclass
class Strip:
    height: float
    marks: list[Callable[[QPainter, Inks], None]] = field(default_factory=list)
    """Each is called with a painter whose origin is the strip's top left corner."""
    keep_with_next: bool = False
    repeated: Sequence["Strip"] = ()
    """The headings to repeat above it, should it start a page."""
    scale: float = 1

    def write(self, style: Style, area: QRectF, text: str) -> None:
        if text:
            self.marks.append(partial(style.draw, area=area, text=text))

    def fill(self, area: QRectF, colour: str) -> None:
        self.marks.append(lambda painter, inks: painter.fillRect(area, QColor(inks.get(colour, colour))))

    def paint(self, painter: QPainter, top: float, inks: Inks) -> None:
        painter.save()
        painter.translate(0, top)
        painter.scale(self.scale, self.scale)
        for mark in self.marks:
            mark(painter, inks)
        painter.restore()


def strips(report: Content, width: float, tick: Tick) -> Iterator[Strip]:
    for strip in _strips(report, width / report.zoom, tick):
        strip.height *= report.zoom
        strip.scale *= report.zoom
        yield strip


def _strips(report: Content, width: float, tick: Tick) -> Iterator[Strip]:
    yield paragraph(report.kind.upper(), Style(11, True, ACCENT), width, 0)
    yield paragraph(report.title, Style(26, True), width, 2)
    yield paragraph(report.subtitle, Style(12, colour=MUTED), width, 3)
    if report.lead:
        yield paragraph(report.lead, Style(14), width, 14)
    for first in range(0, len(report.highlights), 3):
        yield _tiles(report.highlights[first : first + 3], width)
    for warning in report.warnings:
        yield paragraph(warning, Style(11, colour="#8a5a00"), width, 10)
    for section in report.sections:
        yield from section_strips(section, width, tick, _TALLEST_BRACKET / report.zoom)
    if report.method:
        method = paragraph("Method", Style(11, True, MUTED), width, 22)
        method.keep_with_next = True
        yield method
        yield paragraph(" ".join(report.method), Style(10, colour=MUTED), width, 3)


def section_strips(section: Section, width: float, tick: Tick, tallest_bracket: float) -> Iterator[Strip]:
    heading = paragraph(section.heading, Style(15, True), width, 22) if section.heading else Strip(10)
    heading.keep_with_next = bool(section.chart or section.bracket) or section.table is not None
    yield heading
    if section.chart:
        yield _drawing(svg(section.chart, round(width)), width)
    if section.bracket:
        wide, tall = section.bracket.size
        yield _drawing(bracket_svg(section.bracket), min(width, wide * tallest_bracket / tall))
    if section.table is not None:
        yield from _Grid(section, width).strips(tick)
    yield from (paragraph(note, Style(10, colour=MUTED), width, 6) for note in section.notes)


def natural_width(report: Content) -> float:
    """The width at which the widest crosstable need not be shrunk, or 0 if there is none."""
    return report.zoom * max((_Grid(one, 0).width for one in report.sections if one.grid), default=0)


def paragraph(text: str, style: Style, width: float, above: float) -> Strip:
    height = style.height(text, width)
    strip = Strip(above + height)
    strip.write(style, QRectF(0, above, width, height), text)
    return strip


def _tiles(highlights: Sequence[Highlight], width: float) -> Strip:
    styles = Style(10, colour=MUTED), Style(17, True), Style(10, colour=MUTED)
    each = (width + 10) / len(highlights) - 10
    heights = [
        max(style.height(one[line], each - 26) for one in highlights) + 2 for line, style in enumerate(styles)
    ]
    strip = Strip(sum(heights) + 32)
    for at, highlight in enumerate(highlights):
        left = at * (each + 10)
        strip.fill(QRectF(left, 14, each, strip.height - 14), WASH)
        strip.fill(QRectF(left, 14, 3, strip.height - 14), ACCENT)
        tops = accumulate(heights, initial=23.0)
        for style, text, height, top in zip(styles, highlight, heights, tops, strict=False):
            strip.write(style, QRectF(left + 14, top, each - 26, height), text)
    return strip


def _drawing(drawing: str, room: float) -> Strip:
    """An SVG, made smaller if it is too wide."""
    family = QFontInfo(_fonts.font(12, False)).family()
    drawing = drawing.replace("<svg ", f'<svg font-family="{family}" ', 1)
    size = QSvgRenderer(drawing.encode()).viewBoxF().size()
    size *= min(1, room / size.width())
    area, height = QRectF(0, 8, size.width(), size.height()), size.height()

    def paint(painter: QPainter, inks: Inks) -> None:
        inked = _COLOUR.sub(lambda found: inks.get(found[0], found[0]), drawing)
        QSvgRenderer(inked.encode()).render(painter, area)

    return Strip(height + 8, [paint])


class _Grid:
    """A table fitted to the width: long texts wrap, and what is still too wide is drawn smaller."""

    def __init__(self, section: Section, room: float) -> None:
        assert section.table is not None
        self.section, self.columns = section, section.table.columns
        self.rows = section.table.rows
        self.texts = section.texts()
        self.pad = 3 if section.grid else _PAD
        self.aligns = [
            LEFT if column.number_format is None else CENTRE if section.grid else RIGHT
            for column in self.columns
        ]
        wanted = [self._wanted(at) for at in range(len(self.columns))]
        self.widths = self._fitted(wanted, room)
        self.width = sum(self.widths)
        self.scale = min(1, room / self.width)

    def _wanted(self, at: int) -> float:
        column = self.columns[at]
        longest = sorted({row[at] for row in self.texts}, key=len)[-40:]
        style = Style(bold=column.key in self.section.strong)
        widest = max([Style(10, True).width(column.title), *map(style.width, longest)])
        to_fill = self.section.to_fill and not all(row[at] for row in self.texts)
        blank = _WRITTEN_CELL if self.section.grid else 4 * _WRITTEN_CELL
        return max(widest + 2 * self.pad + 1, blank if to_fill else 29)

    def _fitted(self, wanted: list[float], room: float) -> list[float]:
        wraps = [align == LEFT for align in self.aligns]
        for most in range(max(round(room), _WIDEST_TEXT), 120, -10):
            widths = [min(width, most) if wrap else width for width, wrap in zip(wanted, wraps, strict=True)]
            if sum(widths) <= room or (self.section.grid and most < 200):
                break
        spare = max(room - sum(widths), 0)
        return [width + spare * (0.5 * width / sum(widths) + 0.5 / len(widths)) for width in widths]

    def strips(self, tick: Tick) -> Iterator[Strip]:
        section = self.section
        styles = [Style(10, True, MUTED, align) for align in self.aligns]
        head = self._row([column.title for column in self.columns], styles, None, INK)
        head.keep_with_next = True
        if any(column.title for column in self.columns):
            yield head
        repeated = [head]
        for at, texts in enumerate(self.texts):
            tick(at / len(self.texts))
            if (title := section.band_at(at)) is not None:
                repeated = [head, self._band(title, head)]
                yield repeated[1]
            tones = [
                section.tone(column, cell) for column, cell in zip(self.columns, self.rows[at], strict=True)
            ]
            styles = [
                Style(12, tone == "strong", _TONES.get(tone, INK), align)
                for tone, align in zip(tones, self.aligns, strict=True)
            ]
            strip = self._row(texts, styles, STRIPE if at % 2 and not section.bands else None, RULE)
            strip.repeated = repeated
            strip.keep_with_next = at + 1 < len(self.texts) <= _ROWS_KEPT_WHOLE
            yield strip

    def _band(self, title: str, head: Strip) -> Strip:
        style = Style(11, True, ACCENT)
        height = style.height(title, self.width - 2 * _PAD) + 9
        strip = Strip(height * self.scale, keep_with_next=True, repeated=[head], scale=self.scale)
        strip.fill(QRectF(0, 0, self.width, height), WASH)
        strip.write(style, QRectF(_PAD, 0, self.width - 2 * _PAD, height), title)
        return strip

    def _row(self, texts: Sequence[str], styles: Sequence[Style], wash: str | None, rule: str) -> Strip:
        cells = list(zip(texts, styles, accumulate(self.widths, initial=0.0), self.widths, strict=False))
        height = max(style.height(text, width - 2 * self.pad) for text, style, _, width in cells)
        height += 3 if self.section.grid and any("\n" in text for text in texts) else 9
        to_fill = self.section.to_fill and rule == RULE
        height, edge = max(height, _WRITTEN_ROW * to_fill), MUTED if to_fill else RULE
        strip = Strip(height * self.scale, scale=self.scale)
        if wash and not to_fill:
            strip.fill(QRectF(0, 0, self.width, height), wash)
        for text, style, left, width in cells:
            if left and (style.align == CENTRE if self.section.grid else to_fill):
                strip.fill(
                    QRectF(left, 0, width if text == ONESELF else 0.6, height),
                    RULE if text == ONESELF else edge,
                )
            if not (self.section.grid and style.align == CENTRE and text == ONESELF):
                strip.write(style, QRectF(left + self.pad, 0, width - 2 * self.pad, height), text)
        strip.fill(QRectF(0, height - 0.7, self.width, 0.7), edge if to_fill else rule)
        return strip
