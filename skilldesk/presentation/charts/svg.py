"""A chart as SVG, for any width. It uses only what both browsers and Qt can show."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from html import escape

import numpy as np

from skilldesk.domain.games import Floats
from skilldesk.presentation.charts.axes import shortened
from skilldesk.presentation.charts.chart import Chart, Span
from skilldesk.presentation.charts.marks import Band, Bars, Dots, Line, Mark, Rules, Text
from skilldesk.presentation.colours import INK, MUTED, RULE, SERIES

_TONES = {"ink": INK, "muted": MUTED}
_CHARACTER = 6.9
"""The pixels allowed for a character. The reader's font is unknown, so this is generous."""
_LINE = 19
_MOST_POINTS = 400


@dataclass(frozen=True)
class _Scale:
    """From the units of an axis to pixels."""

    span: Span
    start: float
    end: float

    def __call__(self, values: Floats | float) -> Floats:
        low, high = self.span
        return np.asarray(self.start + (values - low) / (high - low) * (self.end - self.start))

    @property
    def limits(self) -> Span:
        return min(self.start, self.end), max(self.start, self.end)

    def inside(self, pixels: Floats) -> Floats:
        return np.clip(pixels, *self.limits)


def svg(chart: Chart, width: int) -> str:
    """The chart as it opens, with a tip on each dot and bar."""
    y_span, has_rows = chart.y_span(), chart.y.rows is not None
    top = 22 if chart.y.title else 2
    height = _LINE * (y_span[1] - y_span[0]) if has_rows else min(width * 0.6, 240)
    bottom = top + height
    y = _Scale(y_span, top, bottom) if has_rows else _Scale(y_span, bottom, top)
    most = int(width * 0.42 / _CHARACTER)
    y_ticks = [(float(y(at)), shortened(text, most)) for at, text in chart.y.ticks(*y_span, height, 40)]
    left = 14 + _CHARACTER * max((len(text) for _, text in y_ticks), default=0)
    marks = [_dots_between(mark, y_span) if has_rows else mark for mark in chart.placed]
    x = _Scale(chart.x_span(marks), left, width - 22)

    parts = [_text(0, 12, chart.y.title, "start"), _text((x.start + x.end) / 2, bottom + 35, chart.x.title)]
    if not chart.x.hidden:
        parts.append(_grid_line(f"M{left:.1f} {bottom:.1f}H{x.end}"))
    for at, text in chart.x.ticks(*x.span, x.end - x.start, 55):
        parts += [_grid_line(f"M{x(at):.1f} {top}V{bottom:.1f}"), _text(float(x(at)), bottom + 16, text)]
    for at, text in y_ticks:
        parts.append(_text(left - 8, at + 4, text, "end", "ink" if has_rows else "muted"))
        if not has_rows:
            parts.append(_grid_line(f"M{left:.1f} {at:.1f}H{x.end}"))
    for mark in marks:
        parts += _shapes(mark.thinned(_MOST_POINTS).mapped(x, y), x, y)
    legend, total = _legend(chart, width, bottom + (2 if chart.x.hidden else 42))
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {total:.0f}" font-size="12" '
        f'role="img" aria-label="{escape(chart.title)}">{"".join(parts + legend)}</svg>'
    )


def _dots_between(mark: Mark, span: Span) -> Mark:
    if isinstance(mark, Dots):
        return mark.take(np.flatnonzero((span[0] <= mark.y) & (mark.y <= span[1])))
    return mark


def _shapes(mark: Mark, x: _Scale, y: _Scale) -> Iterator[str]:
    """The mark is in pixels. It is cut to the axes here, because Qt ignores SVG's clip paths."""
    shown = np.flatnonzero((x.inside(mark.x) == mark.x) & (y.inside(mark.y) == mark.y)).tolist()
    fill = f'fill="{_colour(mark.colour)}" fill-opacity="{mark.opacity:g}"'
    match mark:
        case Line():
            segments = Rules(mark.x[:-1], mark.y[:-1], mark.x[1:], mark.y[1:])
            yield f'<path d="{_path(segments, x, y)}" {_pen(mark)}>{_title(mark.name)}</path>'
        case Rules() if len(mark.x):
            yield f'<path d="{_path(mark, x, y)}" {_pen(mark)}/>'
        case Band():
            across, up = x.inside(np.r_[mark.x, mark.x[::-1]]), y.inside(np.r_[mark.y, mark.y2[::-1]])
            outline = " ".join(f"{a:.1f},{b:.1f}" for a, b in zip(across.tolist(), up.tolist(), strict=True))
            yield f'<polygon points="{outline}" {fill}/>'
        case Bars():
            cut = mark.mapped(x.inside, y.inside)
            (left, right), (top, bottom) = np.sort([cut.x, cut.x2], axis=0), np.sort([cut.y, cut.y2], axis=0)
            for at in np.flatnonzero((left < right) & (top < bottom)).tolist():
                size = f'width="{right[at] - left[at]:.1f}" height="{bottom[at] - top[at]:.1f}"'
                yield f'<rect x="{left[at]:.1f}" y="{top[at]:.1f}" {size} {fill}>{_tip(mark, at)}</rect>'
        case Dots():
            yield from _shapes(mark.ranges, x, y)
            sizes = np.broadcast_to(mark.size, mark.x.shape)
            for at in shown:
                colour = _colour(mark.colour if mark.colours is None else int(mark.colours[at]))
                yield (
                    f'<circle cx="{mark.x[at]:.1f}" cy="{mark.y[at]:.1f}" r="{sizes[at] / 2:.3g}" '
                    f'fill="{colour}" fill-opacity="{mark.opacity:g}">{_tip(mark, at)}</circle>'
                )
        case Text():
            anchor = ("start", "middle", "end")[round(2 * mark.anchor[0])]
            for at in shown:
                place = f'x="{mark.x[at]:.1f}" y="{mark.y[at] + 14 - 20 * mark.anchor[1]:.1f}"'
                yield f'<text {place} text-anchor="{anchor}" {fill}>{escape(mark.texts[at])}</text>'


def _path(rules: Rules, x: _Scale, y: _Scale) -> str:
    """The part of each rule that is inside the axes (Liang and Barsky's method)."""
    enters, leaves = np.zeros(len(rules.x)), np.ones(len(rules.x))
    across, up = rules.x2 - rules.x, rules.y2 - rules.y
    for start, change, (low, high) in ((rules.x, across, x.limits), (rules.y, up, y.limits)):
        with np.errstate(divide="ignore", invalid="ignore"):
            crossings = np.sort([(low - 0.01 - start) / change, (high + 0.01 - start) / change], axis=0)
        enters, leaves = np.maximum(enters, crossings[0]), np.minimum(leaves, crossings[1])
    inside, steps, pen_at = enters <= leaves, [], ""
    starts, ends = (
        map(
            "{:.1f} {:.1f}".format,
            (rules.x[inside] + share[inside] * across[inside]).tolist(),
            (rules.y[inside] + share[inside] * up[inside]).tolist(),
        )
        for share in (enters, leaves)
    )
    for first, last in zip(starts, ends, strict=True):
        steps.append(f"L{last}" if first == pen_at else f"M{first}L{last}")
        pen_at = last
    return "".join(steps)


def _legend(chart: Chart, width: int, top: float) -> tuple[list[str], float]:
    """Its shapes, and where the drawing ends."""
    parts, x, y = [], 0.0, top + 14
    for mark in chart.legend:
        name = shortened(mark.name, int((width - 30) / _CHARACTER))
        if x and x + 26 + len(name) * _CHARACTER > width:
            x, y = 0, y + _LINE
        sample = mark if isinstance(mark, Line | Rules) else Line(mark.x, mark.y, width=8)
        pen = _pen(replace(sample, colour=mark.colour, opacity=mark.opacity))
        parts += [f'<path d="M{x:.1f} {y - 4:.1f}h20" {pen}/>', _text(x + 26, y, name, "start", "ink")]
        x += 42 + len(name) * _CHARACTER
    return parts, y + 8 if parts else top


def _colour(index: int) -> str:
    return SERIES[index % len(SERIES)]


def _pen(mark: Line | Rules) -> str:
    dashes = ' stroke-dasharray="7 4"' * mark.dashed
    return (
        f'fill="none" stroke="{_colour(mark.colour)}" stroke-opacity="{mark.opacity:g}" '
        f'stroke-width="{mark.width:g}" stroke-linejoin="round"{dashes}'
    )


def _tip(mark: Mark, at: int) -> str:
    return _title(mark.tip(at) if mark.tip else "")


def _title(text: str) -> str:
    return text and f"<title>{escape(text)}</title>"


def _grid_line(path: str) -> str:
    return f'<path class="rule" d="{path}" fill="none" stroke="{RULE}"/>'


def _text(x: float, y: float, text: str, anchor: str = "middle", tone: str = "muted") -> str:
    place = f'x="{x:.1f}" y="{y:.1f}" text-anchor="{anchor}"'
    return text and f'<text class="{tone}" {place} fill="{_TONES[tone]}">{escape(text)}</text>'
