"""The charts of how skill is spread, for the window and for reports."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from operator import attrgetter
from typing import TYPE_CHECKING, Any

import numpy as np

from skilldesk.analysis.distributions.distribution import Curve, Distribution
from skilldesk.presentation.cells import Kind
from skilldesk.presentation.charts import Axis, Band, Chart, Dots, Line, Mark, Rules, Text
from skilldesk.presentation.charts.marks import evenly
from skilldesk.presentation.colours import BLUE, GREY, ORANGE, SERIES
from skilldesk.presentation.columns import Column
from skilldesk.presentation.tables import Table

if TYPE_CHECKING:
    from skilldesk.analysis.distributions.simulation import Simulation

MOST_CURVES = 24
MOST_OVERLAID = 6
"""More densities than this are stacked, unless the user says otherwise."""
_PAPER_AXIS = "Skill, with the best at 1, luck included"
_CORRECTED_AXIS = "True skill (a lead of 1 wins 73%)"
_TITLE, _HEIGHT = "How skill is spread", "How common"
_MOST_NAMED = 12
_STACKED_HEIGHT = 1.7
"""How many rows the tallest of the stacked densities covers."""

Range = tuple[float | None, float | None]


def density_chart(group: Distribution) -> Chart:
    """The paper's density, with a tick below it for each player."""
    curve, skills = group.density, group.skills

    def tip(at: int) -> str:
        height = np.interp(skills[at], curve.x, curve.y)
        return f"{group.names[at]}, {skills[at]:.4f}\nDensity {height:.2f}"

    foot = np.full(len(skills), -0.07 * curve.y.max())
    ticks = Dots(
        skills,
        foot,
        size=0,
        low=foot,
        high=np.zeros(len(skills)),
        range_width=1,
        range_opacity=0.8,
        tip=tip,
        kind=Kind.PLAYER,
        ids=group.player_ids,
    )
    return Chart(_TITLE, Axis(_PAPER_AXIS), Axis(_HEIGHT), [*_filled(curve, BLUE), ticks], "x")


def densities_chart(
    groups: Sequence[Distribution], corrected: bool, stacked: bool, chosen: int | None = None
) -> Chart:
    """Past `MOST_CURVES` groups, an even sample and the chosen one. Marks refer to groups by index."""
    sample = {*evenly(len(groups), MOST_CURVES).tolist(), chosen}
    curves = {
        index: curve
        for index, group in enumerate(groups)
        if index in sample and (curve := group.corrected if corrected else group.density)
    }
    title = _CORRECTED_AXIS if corrected else _PAPER_AXIS
    if not curves:
        return Chart(_TITLE, Axis(title), Axis(_HEIGHT))
    peaks = [float(curve.y.max()) for curve in curves.values()]
    # A group of nearly equal players has a very tall peak. It is cut off, so that the others stay readable.
    top = min(max(peaks), 2.5 * float(np.median(peaks)))
    marks: list[Mark] = []
    for row, (index, curve) in enumerate(curves.items()):
        name, few = groups[index].name, len(curves) <= _MOST_NAMED
        heights = row - curve.y * _STACKED_HEIGHT / max(top, curve.y.max()) if stacked else curve.y
        marks += _filled(
            Curve(curve.x, heights),
            index,
            fill=0.5 if index == chosen else 0.22 if stacked else 0,
            base=row if stacked else 0,
            width=3 if index == chosen else 2 if few else 1,
            dashed=not stacked and few and index >= len(SERIES),
            name=name if few and not stacked else "",
            tip=partial(_density_at, name, curve),
            ids=np.full(len(curve.x), index),
        )
    seen = np.concatenate([curve.x[curve.y > 0.005 * curve.y.max()] for curve in curves.values()])
    if stacked:
        up = Axis(rows=[groups[index].name for index in curves], span=(-_STACKED_HEIGHT - 0.1, row + 0.4))
    else:
        up = Axis(_HEIGHT, span=(0, 1.04 * top))
    named = [(groups[index].name, curve) for index, curve in curves.items()]
    across = Axis(title, span=(seen.min(), seen.max()))
    return Chart(_TITLE, across, up, marks, numbers=partial(_curves_table, title, named))


def _curves_table(across: str, curves: Sequence[tuple[str, Curve]]) -> Table:
    columns = (Column("group", "Group"), Column("skill", across), Column("density", "Density"))
    rows = [(name, *point) for name, curve in curves for point in np.c_[curve.x, curve.y].round(6).tolist()]
    return Table(columns, rows)


def _density_at(name: str, curve: Curve, at: int) -> str:
    return f"{name}\nDensity {curve.y[at]:.2f} at {curve.x[at]:z.2f}"


def _filled(curve: Curve, colour: int, fill: float = 0.16, base: float = 0, **line: Any) -> list[Mark]:
    area = Band(curve.x, curve.y, np.full(len(curve.x), float(base)), colour=colour, opacity=fill)
    outline = Line(curve.x, curve.y, colour=colour, **line)
    return [area, outline] if fill else [outline]


@dataclass(frozen=True)
class Figure:
    """One number that sums up a group."""

    title: str
    value: Callable[[Distribution], float | None]
    interval: Callable[[Distribution], Range]
    if_equal: Callable[[Distribution], Range] | None = None
    """The range in which it would fall if the group's players were all equal."""


SPREAD = Figure("Spread of true skill", attrgetter("spread"), attrgetter("spread_low", "spread_high"))
SCORE = Figure(
    "Bunching score",
    attrgetter("negative_entropy"),
    attrgetter("score_low", "score_high"),
    attrgetter("equal_low", "equal_high"),
)


def figures_chart(groups: Sequence[Distribution], figure: Figure, chosen: int | None = None) -> Chart:
    """Over time where the groups follow one another, and otherwise in rows. Dots refer to groups by index."""
    years = np.array([group.year for group in groups], dtype=np.float64)
    over_time = bool(np.ptp(years) > (1.5 if len(groups) <= MOST_CURVES else 0))
    indices, few = np.arange(len(groups)), len(groups) <= 2 * MOST_CURVES
    rows = indices.astype(np.float64)
    value = np.array(list(map(figure.value, groups)), dtype=np.float64)
    low, high = np.array(list(map(figure.interval, groups)), dtype=np.float64).T

    def tip(at: int) -> str:
        within = "" if np.isnan(low[at]) else f" ({low[at]:z.2f} to {high[at]:z.2f})"
        return f"{groups[at].name}\n{value[at]:z.2f}{within}"

    marks: list[Mark] = []
    if figure.if_equal:
        least, most = np.array(list(map(figure.if_equal, groups)), dtype=np.float64).T
        ends = (years, least, years, most) if over_time else (least, rows, most, rows)
        equal = Rules(*ends, colour=GREY, opacity=0.3, width=10 if few else 1, name="Equal players")
        marks.append(equal.take(np.flatnonzero(~np.isnan(least))))
    dots = partial(
        Dots,
        colour=GREY if few else BLUE,
        colours=indices if few else None,
        size=np.where(indices == chosen, 16.0, 10 if few else 4),
        range_width=2 if few else 1,
        range_opacity=1 if few else 0.5,
        tip=tip,
        ids=indices,
    )
    if over_time:
        marks.append(dots(years, value, low=low, high=high))
        axes = Axis("Year"), Axis(figure.title)
    else:
        marks.append(dots(value, rows, left=low, right=high))
        axes = Axis(figure.title), Axis(rows=[group.name for group in groups])
    return Chart(figure.title, *axes, marks)


def simulation_charts(found: "Simulation") -> tuple[Chart, Chart]:
    """The true density beside its estimates: in log-odds, and on the paper's scale."""

    def drawn(name: str, curve: Curve, colour: int, fill: float = 0, **line: Any) -> list[Mark]:
        return _filled(curve, colour, fill, name=name, tip=partial(_density_at, name, curve), **line)

    truth = partial(drawn, "The truth", colour=GREY, fill=0.27, width=1)
    paper = partial(drawn, "Luck included", colour=ORANGE, dashed=True)
    corrected = found.group.corrected
    assert corrected
    in_log_odds = [*truth(found.truth), *paper(found.paper), *drawn("Luck taken out", corrected, BLUE)]
    # On a sparse schedule the paper's estimate is a spike that would flatten the others, so it is cut off.
    others, peak = max(found.truth.y.max(), corrected.y.max()), found.paper.y.max()
    top = 1.05 * max(others, peak) if peak < 2 * others else 1.4 * others
    if peak > top:
        edge = found.paper.x[found.paper.y > top][-1:]
        words = [f" rises to {peak:.1f}"]
        in_log_odds.append(Text(edge, np.array([0.99 * top]), words, colour=ORANGE, anchor=(0, 0)))
    as_in_paper = [*truth(found.paper_truth), *paper(found.group.density)]
    title = "True skills and their estimates"
    return (
        Chart(title, Axis(_CORRECTED_AXIS), Axis(_HEIGHT, span=(0, top)), in_log_odds, "x"),
        Chart(f"{title}, with the best at 1", Axis(_PAPER_AXIS), Axis(_HEIGHT), as_in_paper, "x"),
    )
