"""An axis, and where its ticks go."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from skilldesk.domain.games import Floats

Ticks = list[tuple[float, str]]

_YEARS, _MONTHS, _DAYS = ("Y", 365, "%Y"), ("M", 30, "%b %Y"), ("D", 1, "%d %b")
_FIRST_DAY, _LAST_DAY = -719_162, 2_932_896
"""The years 1 to 9999, which are all that Python's dates can hold."""
_DATE_PIXELS = 75
ROW_PIXELS = 10
"""The least height in which a row can be named."""


@dataclass(frozen=True)
class Axis:
    title: str = ""
    scale: Literal["linear", "log", "date"] = "linear"
    """Dates are days since 1970."""
    span: tuple[float, float] | None = None
    """The values to open on. By default, enough to show every mark."""
    rows: Sequence[str] | None = None
    """Names that run down a y axis, with the first at 0, the second at 1 and so on."""
    hidden: bool = False
    """For a diagram, whose positions mean nothing in themselves."""

    def placed(self, values: Floats) -> Floats:
        """Where values fall along the axis, in evenly spaced units."""
        return np.log10(values) if self.scale == "log" else values

    def ticks(self, low: float, high: float, pixels: float, apart: int) -> Ticks:
        """Labels between two places on the axis. Numbers are at least `apart` pixels from each other."""
        per_pixel = (high - low) / max(pixels, 1)
        if self.hidden or not 0 < per_pixel < math.inf:
            return []
        if self.rows is not None:
            step = math.ceil(per_pixel * ROW_PIXELS - 1e-9) or 1
            rows = range(max(math.ceil(low), 0), min(math.floor(high) + 1, len(self.rows)))
            return [(row, self.rows[row]) for row in rows[:: step if step == 1 else math.ceil(1.3 * step)]]
        if self.scale == "date":
            return _dates(low, high, per_pixel * _DATE_PIXELS)
        if self.scale == "log":
            least = 0.9 * per_pixel * apart
            decades = math.ceil(least) if high - low > 2 else _round_step(least)
            powers = _multiples(decades, max(low, -300), min(high, 300))
            return [(power, f"{float(f'{10.0**power:.3g}'):,g}") for power in powers]
        return [(value, f"{value:z.10g}") for value in _multiples(_round_step(per_pixel * apart), low, high)]


def shortened(name: str, most: int) -> str:
    """Drops the middle of a long name, because similar names often differ only at one end."""
    tail = (most - 1) * 2 // 5
    return name if len(name) <= most else f"{name[: most - 1 - tail]}…{name[len(name) - tail :]}"


def _round_step(least: float) -> float:
    power = 10.0 ** math.floor(math.log10(least))
    return next(power * times for times in (1, 2, 5, 10) if power * times >= least)


def _multiples(step: float, low: float, high: float) -> list[float]:
    return [at * step for at in range(math.ceil(low / step), math.floor(high / step) + 1)]


def _dates(low: float, high: float, least: float) -> Ticks:
    unit, days, shown = _YEARS if least > 165 else _MONTHS if least > 14 else _DAYS
    ends = np.clip([low, high], _FIRST_DAY, _LAST_DAY)
    first, last = ends.astype("int64").astype("M8[D]").astype(f"M8[{unit}]").astype("int64")
    periods = np.arange(first, last + 1)
    # Counting from a fixed date keeps the ticks still while the plot is dragged.
    step = math.ceil(least / days)
    step, zero = (round(_round_step(step)), 1970) if unit == "Y" else (step, 0)
    starts = periods[(periods + zero) % step == 0].astype(f"M8[{unit}]").astype("M8[D]")
    starts = starts[starts.astype(float) >= low]
    return [(float(day.astype(float)), day.item().strftime(shown).lstrip("0")) for day in starts]
