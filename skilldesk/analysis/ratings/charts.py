"""The charts of ratings, for the window and for reports."""

from functools import partial

import numpy as np

from skilldesk.analysis.ratings.history import Career, RatingHistory, shown_time
from skilldesk.analysis.ratings.leaderboard import Leaderboard, range_in_words
from skilldesk.analysis.ratings.scrutiny import Scrutiny
from skilldesk.analysis.ratings.units import margin_scale
from skilldesk.domain.games import Floats
from skilldesk.presentation.cells import Kind
from skilldesk.presentation.charts import Axis, Band, Chart, Dots, Line, Mark, Rules, Text
from skilldesk.presentation.colours import GREY, ORANGE
from skilldesk.presentation.columns import Lazy
from skilldesk.rating.core.engine import ErrorCurve
from skilldesk.sports.sport import Sport

LEADERS = 30
"""How many players the chart of ratings opens on."""
_FEW_POINTS, _MANY_POINTS = 30, 300


def ratings_chart(board: Leaderboard, count: int | None = None) -> Chart:
    """The first `count` players in the board's order, each a dot on their range."""
    ids = np.array(board.column("id")[:count], dtype=np.int64)
    ranks, names, ranked = board.column("rank"), board.column("name"), board.column("ranked")
    rows = Lazy(lambda row: f"{ranks[row]:,}. " * ranked[row] + names[row], range(len(ids)))

    def values(field: str) -> Floats:
        return np.array(board.column(field)[:count], dtype=np.float64)

    dots = Dots(
        values("scale"),
        np.arange(len(ids), dtype=np.float64),
        left=values("scale_low") if board.has_intervals else None,
        right=values("scale_high") if board.has_intervals else None,
        tip=lambda row: f"{rows[row]}: {range_in_words(board.players[row])}",
        kind=Kind.PLAYER,
        ids=ids,
    )
    across = Axis("Rating" + ", with its range" * board.has_intervals)
    down = Axis(rows=rows, span=(-0.6, min(len(ids), LEADERS) - 0.4))
    return Chart("Ratings with their ranges", across, down, [dots], pointing="y")


def history_chart(found: RatingHistory) -> Chart:
    marks: list[Mark] = []
    for colour, career in enumerate(found.players):
        time, count = career.time, len(career.time)
        if career.scale_low is not None and career.scale_high is not None:
            marks.append(Band(time, career.scale_low, career.scale_high, colour=colour))
        name = career.name if len(found.players) > 1 else ""
        width, tip = 2 if count < _MANY_POINTS else 1, partial(_moment, found, career)
        marks.append(Line(time, career.scale, colour=colour, width=width, name=name, tip=tip))
        if count == 1:  # A band of one point has no width, so its range is drawn as a line.
            marks.append(
                Dots(time, career.scale, colour=colour, low=career.scale_low, high=career.scale_high)
            )
        elif count < _FEW_POINTS:
            marks.append(Dots(time, career.scale, colour=colour, size=5))
    across = Axis("Date", "date") if found.dated else Axis("Match number")
    return Chart("Rating history", across, Axis("Rating"), marks, "x")


def _moment(found: RatingHistory, career: Career, at: int) -> str:
    words = f"{career.name}, {shown_time(found, career.when[at])}: {career.scale[at]:.0f}"
    if career.scale_low is None or career.scale_high is None:
        return words
    return f"{words} ({career.scale_low[at]:.0f} to {career.scale_high[at]:.0f})"


def error_chart(curve: ErrorCurve, penalty: float) -> Chart:
    """The leave-one-out error of each penalty, with the one in use marked."""
    first, last, equal = curve.penalty[:1], curve.penalty[-1:], np.array([curve.equal_error])
    marks: list[Mark] = [
        Line(
            curve.penalty,
            curve.error,
            tip=lambda at: f"Penalty {curve.penalty[at]:.3g}, error {curve.error[at]:.4g}",
        ),
        Rules(first, equal, last, equal, colour=GREY, dashed=True),
        Text(last, equal, ["all equal"], colour=GREY, anchor=(1, 1)),
    ]
    if penalty:
        used = np.array([penalty], dtype=np.float64)
        error = np.interp(np.log(used), np.log(curve.penalty), curve.error)
        marks.append(Dots(used, error, colour=ORANGE, size=10))
        marks.append(Text(used, error, ["in use"], colour=ORANGE, anchor=(-0.2, 0.3)))
    # The error can be huge at small penalties. Showing all of it would flatten the dip that matters.
    lowest = float(curve.error.min())
    room = max(curve.equal_error - lowest, 0.01 * lowest) or 1
    height = room * float(np.clip((curve.error.max() - lowest) / room, 1.2, 3))
    up = Axis("Error", span=(lowest - 0.2 * height, lowest + height))
    return Chart("Error on unseen matches", Axis("Penalty", "log"), up, marks, "x")


def residuals_chart(scrutiny: Scrutiny, sport: Sport) -> Chart:
    scale, unit = margin_scale(sport)
    expected, residual = scale * scrutiny.expected_margins, scale * scrutiny.residuals

    def tip(at: int) -> str:
        return f"Expected lead {expected[at]:z.3g}, actual {expected[at] + residual[at]:z.3g}"

    dots = Dots(expected, residual, size=5, opacity=0.5, tip=tip)
    return Chart(
        "Actual margins less those expected", Axis(f"Expected lead ({unit})"), Axis("Missed by"), [dots]
    )
