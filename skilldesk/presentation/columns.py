"""A table's columns: their headings, and cells that are made only when they are read.

The Enter page has tables, and is ready before numpy is loaded, so numpy is imported where it is used.
"""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from typing import TYPE_CHECKING, Any, TypeVar, overload

from skilldesk.domain.dates import date_from_key, show_date
from skilldesk.domain.names import fold
from skilldesk.presentation.cells import Cell, Kind, link

if TYPE_CHECKING:
    from numpy.typing import NDArray

    from skilldesk.domain.games import Floats, Ints

T = TypeVar("T")
_KEY = re.compile(r"[a-z][a-z0-9_]*(:.+)?", re.DOTALL)


@dataclass(frozen=True, slots=True)
class Column:
    key: str
    """How code and JSON know the column. One of a family has a suffix, as in `team:Europe`."""
    title: str
    """For people only, so it can be reworded freely."""
    number_format: str | None = None
    """How to show a number, such as `.2f`. Columns that have one are aligned right."""
    help: str = ""

    def __post_init__(self) -> None:
        if not _KEY.fullmatch(self.key):
            raise ValueError(f"A column's key is in lower case and comes before its title: {self.key!r}")

    def show(self, cell: Cell) -> str:
        if cell is None:
            return ""
        if isinstance(cell, str):
            return str(cell)
        text = format(cell, self.number_format or "")
        # What rounds to nothing has no sign.
        return text[1:] if text.startswith(("+0", "-0")) and not text.strip("+-0.%") else text


class Lazy(Sequence[T]):
    """Like `map`, but a sequence: each item is made from those of the sources when it is read."""

    def __init__(self, make: Callable[..., T], *sources: Sequence[Any] | NDArray[Any]) -> None:
        self.make, self.sources = make, sources

    def __len__(self) -> int:
        return len(self.sources[0])

    def __iter__(self) -> Iterator[T]:
        return map(self.make, *self.sources)

    @overload
    def __getitem__(self, index: int) -> T: ...
    @overload
    def __getitem__(self, index: slice) -> list[T]: ...
    def __getitem__(self, index: int | slice) -> T | list[T]:
        if isinstance(index, slice):
            return list(map(self.make, *(source[index] for source in self.sources)))
        return self.make(*(source[index] for source in self.sources))


@dataclass(frozen=True, eq=False)
class Values:
    """The cells of one column."""

    cells: Sequence[Cell]
    sort_by: Callable[[], Any] | None = None
    """Gives a number for each cell, where reading the cells would be slow or give the wrong order."""
    exact: Sequence[Cell] | None = None
    """The form for programs, where it differs from the one for people."""
    unlinked: Sequence[Cell] | None = None
    """The cells as plain text, where they are links, which cost more to make than to write."""

    @cached_property
    def sort_keys(self) -> Floats:
        """NaN for a cell that comes last whichever way the column is sorted."""
        import numpy as np

        return np.asarray(self.sort_by() if self.sort_by else _ranks(self.cells), dtype=np.float64)

    def take(self, rows: Ints) -> Values:
        exact, unlinked = (None if one is None else _taken(one, rows) for one in (self.exact, self.unlinked))
        return Values(_taken(self.cells, rows), lambda: self.sort_keys[rows], exact, unlinked)


def _taken(source: Any, rows: Ints) -> Any:
    """These items of a sequence or array. A lazy one takes from its sources, so that reading stays direct."""
    if isinstance(source, Lazy):
        return Lazy(source.make, *(_taken(one, rows) for one in source.sources))
    if isinstance(source, range):
        return source.start + source.step * rows
    return Lazy(source.__getitem__, rows) if isinstance(source, Sequence) else source[rows]


def _ranks(cells: Sequence[Cell]) -> list[float]:
    """Numbers come before text, which is ordered without regard to case or accents."""
    cells = list(cells)
    distinct = dict.fromkeys(cells)
    figures = sorted(cell for cell in distinct if isinstance(cell, int | float))
    words = sorted((cell for cell in distinct if isinstance(cell, str)), key=fold)
    rank: dict[Cell, int] = {cell: at for at, cell in enumerate([*figures, *words])}
    return [rank.get(cell, math.nan) for cell in cells]


def numbers(array: NDArray[Any]) -> Values:
    return Values(Lazy(array.item, range(len(array))), lambda: array)


def names(kind: Kind, ids: Sequence[int] | Ints, texts: Sequence[str]) -> Values:
    """Each refers to the record with its id."""
    cells = Lazy(lambda text, record: link(text, kind, int(record)), texts, ids)
    return Values(cells, lambda: _ranks(texts), exact=texts, unlinked=texts)


def dates(keys: Ints) -> Values:
    """From date keys. People see `3 May 2024`, and programs `2024-05-03`."""
    iso = Lazy(cache(date_from_key), numbers(keys).cells)
    return Values(Lazy(cache(show_date), iso), lambda: keys, iso)
