"""A bracket: boxes in columns, laid out once in pixels for the window, the web page and paper."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from html import escape
from typing import NamedTuple
from unicodedata import east_asian_width

from skilldesk.presentation.cells import Linked, Part, links_in, parts_of
from skilldesk.presentation.charts.axes import shortened
from skilldesk.presentation.colours import INK, MUTED
from skilldesk.presentation.wording import BEAT, LOST_TO, VERSUS

LINE, HEADINGS, GAP, PAD = 19, 26, 22, 6
"""The height of a name and of the headings, the room between columns, and the margin within a box."""
_STEP = 2 * LINE + 17
_CHARACTER = 7.5
"""The pixels allowed for a bold character. The reader's font is unknown, so this is generous."""
_WIDTHS = (130, 240)
_COLUMNS_ON_A_SHEET, _ROWS_ON_A_SHEET = 5, 16

Point = tuple[float, float]


class Entrant(NamedTuple):
    name: str
    """It may hold links."""
    score: str = ""
    won: bool = False
    waits: bool = False
    """Whether the name only says where the side will come from."""
    unseeded: str = ""
    """The name alone, if `name` ends in a seed."""


@dataclass(frozen=True, slots=True)
class Box:
    column: int
    sides: tuple[Entrant, Entrant]
    note: str = ""
    """Written under the box."""
    feeders: tuple[int, ...] = ()
    """The earlier boxes whose winners come here, the upper one first."""
    match_id: int | None = None

    @property
    def words(self) -> str:
        """`Ann beat Bob 2-0 (21-10 21-12)`. The sides keep their order, as the note is written from it."""
        one, other = self.sides
        said = VERSUS if one.waits or other.waits else BEAT if one.won else LOST_TO if other.won else VERSUS
        score = "-".join(filter(None, (one.score, other.score)))
        sides = f"{one.unseeded or one.name} {said} {other.unseeded or other.name} {score}".strip()
        return f"{sides} ({self.note})" if self.note else sides


@dataclass(frozen=True, eq=False)
class Bracket:
    title: str
    headings: Sequence[str]
    """One for each column."""
    boxes: Sequence[Box]
    """Each comes after those that feed it."""

    @cached_property
    def box_width(self) -> float:
        longest = max((len(one.name) + len(one.score) for box in self.boxes for one in box.sides), default=0)
        return min(max((longest + 1) * _CHARACTER + 2 * PAD, _WIDTHS[0]), _WIDTHS[1])

    @cached_property
    def ends(self) -> list[int]:
        """The boxes that feed no other, the latest rounds first."""
        fed = {at for box in self.boxes for at in box.feeders}
        ends = (at for at in range(len(self.boxes)) if at not in fed)
        return sorted(ends, key=lambda at: -self.boxes[at].column)

    def tree(self, end: int) -> list[int]:
        """The box and all that lead to it, with upper branches first."""
        found, waiting = [], [end]
        while waiting:
            found.append(waiting.pop())
            waiting += reversed(self.boxes[found[-1]].feeders)
        return found

    @cached_property
    def rows(self) -> list[float]:
        """Boxes that nothing feeds take a row each, and the others stand level with their feeders."""
        rows = [0.0] * len(self.boxes)
        leaves = [at for end in self.ends for at in self.tree(end) if not self.boxes[at].feeders]
        for row, at in enumerate(leaves):
            rows[at] = row
        for at, box in enumerate(self.boxes):
            if box.feeders:
                rows[at] = sum(rows[one] for one in box.feeders) / len(box.feeders)
        return rows

    def left(self, column: int) -> float:
        return 1 + column * (self.box_width + GAP)

    def corner(self, at: int) -> Point:
        """A box's top left."""
        return self.left(self.boxes[at].column), HEADINGS + self.rows[at] * _STEP

    @property
    def size(self) -> Point:
        return self.left(len(self.headings)) - GAP + 1, HEADINGS + (max(self.rows, default=0) + 1) * _STEP

    def joins(self) -> Iterator[list[Point]]:
        """The corners of the line from each box to the one that its winner goes to."""
        for at, box in enumerate(self.boxes):
            left, top = self.corner(at)
            for feeder in box.feeders:
                x, y = self.corner(feeder)
                bend = left - GAP / 2
                yield [
                    (x + self.box_width, y + LINE),
                    (bend, y + LINE),
                    (bend, top + LINE),
                    (left, top + LINE),
                ]

    def sheets(self) -> list["Bracket"]:
        """Pieces that each fit a page: a large draw's sections, and then its closing rounds."""
        if len(self.headings) <= _COLUMNS_ON_A_SHEET and max(self.rows, default=0) < _ROWS_ON_A_SHEET:
            return [self]
        cut = min(_COLUMNS_ON_A_SHEET - 1, len(self.headings))
        early = self._only([at for at, box in enumerate(self.boxes) if box.column < cut])
        sections: list[list[int]] = [[]]
        for end in sorted(early.ends, key=self._order_of(cut).__getitem__):
            tree = early.tree(end)
            if sum(not early.boxes[at].feeders for at in (*sections[-1], *tree)) > _ROWS_ON_A_SHEET // 2:
                sections.append([])
            sections[-1] += tree
        pieces = [early._only(sorted(one)) for one in sections if one]
        if len(pieces) > 1:
            pieces = [
                replace(one, title=f"{self.title}, section {number}") for number, one in enumerate(pieces, 1)
            ]
        if late := [at for at, box in enumerate(self.boxes) if box.column >= cut]:
            title = self.title.removesuffix(", later rounds") + ", later rounds"
            pieces += replace(self._only(late), title=title).sheets()
        return pieces

    def for_a_screen(self) -> list["Bracket"]:
        """A large draw is mostly empty space around its final, so its closing rounds come first."""
        if len(self.headings) <= _COLUMNS_ON_A_SHEET:
            return [self]
        *sections, last = self.sheets()
        return [last, *sections]

    def _order_of(self, cut: int) -> list[float]:
        return [row for row, box in zip(self.rows, self.boxes, strict=True) if box.column < cut]

    def _only(self, kept: Sequence[int]) -> "Bracket":
        index = {old: new for new, old in enumerate(kept)}
        columns = [self.boxes[at].column for at in kept]
        first, last = min(columns, default=0), max(columns, default=0)
        boxes = [
            replace(
                box,
                column=box.column - first,
                feeders=tuple(index[one] for one in box.feeders if one in index),
            )
            for box in map(self.boxes.__getitem__, kept)
        ]
        return Bracket(self.title, self.headings[first : last + 1], boxes)


def bracket_svg(bracket: Bracket, linked: Callable[[str], str] = escape) -> str:
    """At its natural size. It uses only what both browsers and Qt can show. `linked` marks up a name."""
    width, height = bracket.size
    box_width, letters = bracket.box_width, round((bracket.box_width - 2 * PAD) / _CHARACTER)
    pen = f'class="edge" fill="none" stroke="{MUTED}" stroke-opacity="0.55"'
    parts = [
        _text(bracket.left(column), 14, shortened(heading, letters), muted=True, bold=True)
        for column, heading in enumerate(bracket.headings)
    ]
    for line in bracket.joins():
        parts.append(f'<path d="M{"L".join(f"{x:.1f} {y:.1f}" for x, y in line)}" {pen}/>')
    for at, box in enumerate(bracket.boxes):
        x, y = bracket.corner(at)
        outline = f"M{x:.1f} {y:.1f}h{box_width:.1f}v{2 * LINE}h-{box_width:.1f}zm0 {LINE}h{box_width:.1f}"
        parts.append(f'<g><title>{escape(box.words)}</title><path d="{outline}" {pen}/>')
        for line_number, one in enumerate(box.sides):
            base = y + line_number * LINE + 14
            name = _cut(one.name, letters - len(one.score) - 1)
            text = _text(x + PAD, base, name, muted=one.waits, bold=one.won, markup=linked)
            room = box_width - 2 * PAD - len(one.score) * _CHARACTER
            if _likely_width(name) > room:
                fitted = f'textLength="{room:.0f}" lengthAdjust="spacingAndGlyphs"'
                text = text.replace("<text ", f"<text {fitted} ", 1)
            parts.append(text)
            parts.append(_text(x + box_width - PAD, base, one.score, bold=one.won, anchor="end"))
        note = shortened(box.note, int(letters * 1.3))
        parts += [_text(x + PAD, y + 2 * LINE + 11, note, muted=True, size=10), "</g>"]
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width:.0f} {height:.0f}" '
        f'role="img" aria-label="{escape(bracket.title)}">{"".join(parts)}</svg>'
    )


def _likely_width(name: str) -> float:
    """Capitals and East Asian letters are wider than the room allowed for a character."""
    return sum(12 if east_asian_width(one) == "W" else 9.5 if one.isupper() else 6.5 for one in name)


def _cut(name: str, letters: int) -> str:
    """Partners share the room, and keep their links if that leaves a few letters of each."""
    parts, links = parts_of(name), len(links_in(name))
    share = links and (letters - sum(len(text) for text, ref in parts if not ref)) // links
    if len(name) <= letters or share < 5:
        return shortened(name, letters)
    return Linked.of([Part(shortened(text, share) if ref else text, ref) for text, ref in parts])


def _text(
    x: float,
    y: float,
    text: str,
    *,
    muted: bool = False,
    bold: bool = False,
    anchor: str = "start",
    size: int = 12,
    markup: Callable[[str], str] = escape,
) -> str:
    tone = f'class="muted" fill="{MUTED}"' if muted else f'class="ink" fill="{INK}"'
    font = f'font-size="{size}" font-weight="{700 if bold else 400}" text-anchor="{anchor}"'
    return text and f'<text x="{x:.1f}" y="{y:.1f}" {tone} {font}>{markup(text)}</text>'
