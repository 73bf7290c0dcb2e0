"""What to publish. Light to import, and plain enough to be remembered as JSON."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal, Self

from skilldesk.domain.errors import InputError
from skilldesk.domain.records import Period, Selection
from skilldesk.domain.words import listed

DRAW_KINDS = {"draw": "Draw", "grids": "Group grids", "pairings": "Pairings", "slips": "Score slips"}
KINDS = {
    "leaderboard": "Leaderboard",
    "standings": "Standings",
    "crosstable": "Crosstable",
    "results": "Results",
    "player": "Player card",
    "comparison": "Comparison",
    "records": "Records",
    **DRAW_KINDS,
}
GROUPINGS = ("event", "series", "season", "year")
DENSITIES = ("corrected", "paper")
DEFAULT_ROWS = 1_000
MOST_ROWS = 100_000


@dataclass(frozen=True)
class ReportRequest:
    kind: str = "leaderboard"
    selection: Selection = field(default_factory=Selection)
    title: str = ""
    top: int = DEFAULT_ROWS
    """The most rows that a table may have."""
    engine: str | None = None
    options: Mapping[str, Any] = field(default_factory=dict)
    min_games: int = 0
    active_since: str | None = None
    moved_since: str | None = None
    player: int | str | None = None
    by: str = "event"
    periods: tuple[Period, ...] = ()
    """Named date ranges to compare, in place of `by`."""
    only: tuple[str, ...] = ()
    """The groups to compare, by name. By default, all."""
    density: str = "corrected"
    """Which density a comparison draws: with luck taken out, or as in the `paper`."""
    stacked: bool | None = None
    """Whether densities are drawn one above another. By default, only many are."""
    bandwidth: float | Literal["theorem"] | None = None
    order: int | None = None
    """With `bandwidth`, the kernel that smooths the paper's density."""
    records: tuple[str, ...] = ()
    """The kinds of record to list, such as `reign`. By default, all."""
    published: tuple[str, ...] = ()
    """The last days covered by earlier issues of this report. By default, movement counts from them."""

    def __post_init__(self) -> None:
        if self.kind not in KINDS:
            kinds = listed(list(KINDS), last="or")
            raise InputError(f"There is no report “{self.kind}”. Choose {kinds}.", field="kind")
        if self.density not in DENSITIES:
            densities = listed(DENSITIES, last="or")
            raise InputError(f"There is no density “{self.density}”. Choose {densities}.", field="density")
        if not 1 <= self.top <= MOST_ROWS:
            raise InputError(f"A table can have from 1 to {MOST_ROWS:,} rows.", field="top")

    @property
    def grouping(self) -> str | None:
        return None if self.periods else self.by

    @classmethod
    def from_json(cls, saved: Mapping[str, Any]) -> Self:
        """The reverse of `dataclasses.asdict`, once JSON has made lists of its tuples."""
        nested: dict[str, Any] = {
            "selection": Selection(**_with_tuples(saved["selection"])),
            "periods": tuple(Period(**period) for period in saved["periods"]),
        }
        return cls(**_with_tuples(saved) | nested)


@dataclass(frozen=True)
class Publication:
    """A report as it was last published. It names no file, since archives are passed between people."""

    request: ReportRequest
    outlet: str
    receipt: str = ""
    """A random text, by which the computer that saved the report finds its file again."""

    def issued(self, last_day: str | None) -> Self:
        """The day before the last is kept too, so that repeating after a correction shows the same moves."""
        days = sorted({*self.request.published, *filter(None, [last_day])})[-2:]
        return replace(self, request=replace(self.request, published=tuple(days)))


def _with_tuples(saved: Mapping[str, Any]) -> dict[str, Any]:
    return {name: tuple(value) if isinstance(value, list) else value for name, value in saved.items()}
