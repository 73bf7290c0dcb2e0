"""What a table's cell can hold. Text that knows more than its characters still prints as plain text."""

from collections.abc import Iterable, Sequence
from enum import StrEnum
from functools import lru_cache
from typing import NamedTuple, Self

Cell = str | int | float | None


class Kind(StrEnum):
    PLAYER = "player"
    MATCH = "match"
    EVENT = "event"


class Ref(NamedTuple):
    """A record in the archive."""

    kind: Kind
    id: int


class Part(NamedTuple):
    text: str
    ref: Ref | None = None


class Linked(str):
    """Text whose parts refer to records, as each name in `Ann / Bob` does."""

    parts: Sequence[Part]

    @classmethod
    def of(cls, parts: Sequence[Part]) -> Self:
        made = cls("".join([part.text for part in parts]))
        made.parts = parts
        return made


class Stacked(str):
    """Several short items, such as the meetings in a crosstable, which paper puts on a line each."""

    lines: Sequence[str]

    @classmethod
    def of(cls, lines: Sequence[str], between: str) -> Self:
        made = cls(between.join(lines))
        made.lines = lines
        return made


@lru_cache(1 << 14, typed=True)
def link(text: str, kind: Kind, record_id: int) -> Linked:
    return Linked.of([Part(text, Ref(kind, record_id))])


def joined(between: str, texts: Iterable[str]) -> str:
    """As `between.join(texts)`, keeping any links."""
    texts = list(texts)
    if len(texts) == 1 and isinstance(texts[0], Linked):
        return texts[0]
    if Linked not in map(type, texts):
        return between.join(texts)
    parts = [part for text in texts for part in (Part(between), *parts_of(text))]
    return Linked.of(parts[1:])


def parts_of(text: str) -> Sequence[Part]:
    return text.parts if isinstance(text, Linked) else [Part(text)]


def links_in(cell: Cell) -> list[tuple[str, Ref]]:
    """Each record that the cell refers to, with the text that names it."""
    return [(text, ref) for text, ref in cell.parts if ref] if isinstance(cell, Linked) else []
