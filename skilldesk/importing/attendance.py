"""A column for each player, holding their team or a tick. The names are gathered into further columns."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from skilldesk.formats.sheet import Row
from skilldesk.importing.cells import Kind, is_blank, share
from skilldesk.importing.headers import heading

_FEWEST = 4
_TICKS = {"x", "1", "y", "yes", "✓", "✔"}
_NO_TEAMS = {"w", "l", "+", "0", "-1", "d", "y", "n", "yes", "no", "true", "false"}


def marked_columns(header: Row, samples: Sequence[Row]) -> tuple[list[int], list[str]]:
    """The players' columns, and the one or two marks that they hold. People miss games, so some have gaps."""
    marks = {
        at: {cell.lower() for cell in cells if not is_blank(cell)}
        for at, cells in enumerate(samples[:500])
        if header[at] and not heading(header[at]).numbers and not heading(header[at]).says("winner", "result")
    }
    if present := _named_as_winners(header, samples, marks):
        return present, []
    found = [at for at, held in marks.items() if 0 < len(held) < 3 and heading(header[at]).unknown]
    said = max(
        (marks[at] for at in found), key=lambda one: sum(marks[at] <= one for at in found), default=set()
    )
    found = [at for at, held in marks.items() if held and held <= said]
    gapped = sum(any(map(is_blank, samples[at])) for at in found)
    worded = all(one.isalpha() or one in ("1", "2") for one in said) and _NO_TEAMS.isdisjoint(said)
    fits = worded if len(said) == 2 else said <= _TICKS and any(heading(one).says("winner") for one in header)
    enough = len(found) >= max(_FEWEST, len(header) / 2) and gapped * 2 > len(found)
    return (found, sorted(said)) if fits and enough else ([], [])


def _named_as_winners(header: Row, samples: Sequence[Row], marks: dict[int, set[str]]) -> list[int]:
    """Columns of words, such as the faction played, whose headings another column gives as winners."""
    told = [at for at, text in enumerate(header[:500]) if heading(text).senses == {"winner"}]
    winners = {cell for at in told[:1] for cell in samples[at] if cell}
    if len(winners) < 3 or len(winners.intersection(header)) < 0.8 * len(winners):
        return []
    worded = [at for at, held in marks.items() if share(held, Kind.TEXT) > 0.9]
    first, last = (end(at for at, text in enumerate(header) if text in winners) for end in (min, max))
    found = [at for at in worded if first <= at <= last or marks[at] & marks.get(first, set())]
    return (
        found if len(found) >= len(winners.intersection(header)) and marks.get(first, set()) - _TICKS else []
    )


def owners_of_winners(header: Row, samples: Sequence[Row]) -> tuple[int, list[int]] | None:
    """A winner's column that repeats what one of the players' columns holds, such as a deck, and those."""
    told = next((at for at, text in enumerate(header[:100]) if heading(text).senses == {"winner"}), None)
    worded = [
        at
        for at, text in enumerate(header[:100])
        if text
        and at != told
        and not heading(text).says("notes", "date")
        and share(samples[at], Kind.TEXT) > 0.9
    ]
    gapped = [at for at in worded if any(map(is_blank, samples[at]))]
    numbered = sum(bool(heading(header[at]).numbers or heading(header[at]).senses) for at in worded)
    if told is None or len(gapped) < max(_FEWEST, len(worded) - 2) or numbered * 2 > len(worded):
        return None
    rows = list(zip(samples[told], *(samples[at] for at in worded), strict=True))
    owners = [worded[rest.index(cell)] for cell, *rest in rows if cell and cell in rest]
    if len(owners) < 0.8 * len(rows) or len(set(owners)) < 3:
        return None
    chosen = {cell for at in owners for cell in samples[at] if cell}
    # Whoever has never won stands among or beside those who have.
    within = range(min(owners) - 1, max(owners) + 2)
    beside = [at for at in worded if at in within and (heading(header[at]).unknown or at in gapped)]
    return told, [at for at in worded if at in beside or not chosen.isdisjoint(samples[at])]


def winners_name(header: Row, told: int, found: list[int], row: Row) -> str:
    owners = [header[at] for at in found if row[at] == row[told] != ""]
    return owners[0] if len(owners) == 1 else row[told]


def gathered_names(
    header: Row, found: list[int], marks: list[str]
) -> Iterator[tuple[str, Callable[[Row], str]]]:
    """The heading of each further column, and how a row gives its cell."""

    def names(mark: str, joint: str, row: Row) -> str:
        return joint.join(
            header[at] for at in found if (row[at].lower() == mark if mark else not is_blank(row[at]))
        )

    told = any(heading(text).says("winner", "result", "score", "goals", "points") for text in header)
    if len(marks) < 2:
        yield "Players", partial(names, "".join(marks), "; ")
    elif not told:
        # The marks may be words for won and lost, so no heading says what they are.
        yield from zip(
            ("Former lot", "Latter lot"), (partial(names, mark, " / ") for mark in marks), strict=True
        )
    else:
        yield from (("Team " * (len(mark) < 2) + mark.title(), partial(names, mark, " / ")) for mark in marks)
