"""Altered copies of the whole corpus are read as the originals are, or else asked about.

`python -m tests.importing.test_alterations` [TITLES] tries every variant, where the test draws a sample.
"""

import csv
import io
import random
import re
import sys
from collections import Counter

import pytest

from skilldesk.archive import Archive
from skilldesk.formats.text import SEPARATORS
from skilldesk.importing.choices import Question
from skilldesk.importing.headers import heading as heading_of
from skilldesk.importing.source import Source
from tests.importing.reading import cases

UNKNOWN = ("zorb", "Quuxly", "blimf")
STRAYS = {
    "words": lambda chance: chance.choice(("sunny", "windy", "damp", "")),
    "people": lambda chance: chance.choice(("Quentin", "Xenia", "Yorick")),
    "numbers": lambda chance: str(chance.randrange(200, 900)),
    "small numbers": lambda chance: str(chance.randrange(4)),
    "flags": lambda chance: chance.choice(("yes", "no")),
}


def planned(archive, text, choices):
    names, choices = choices.get("names"), {name: one for name, one in choices.items() if name != "names"}
    return archive.plan_import([Source.pasted(text, **choices)], names=names).parts[0]


def results(part):
    """Each match's sides, places and status."""
    return Counter(
        (
            frozenset(
                zip(map(frozenset, one.sides), (end.place for end in one.result.finishes), strict=True)
            ),
            one.result.status,
        )
        for one in part.matches
    )


def written(rows):
    out = io.StringIO()
    csv.writer(out, lineterminator="\n").writerows(rows)
    return out.getvalue()


def alterations(part, text, chance):
    """Each is a title and a file. A heading that is a player's name is left alone."""
    table = part.table
    separator = SEPARATORS.get(table.separator, "")
    if table.header_row != 1 or len(separator) != 1 or separator == " " or text.startswith("|"):
        return
    rows = list(csv.reader(io.StringIO(text), delimiter=separator))
    header, width = rows[0], len(rows[0])
    if any(len(row) != width for row in rows):
        return
    players = {name for match in part.matches for side in match.sides for name in side}
    named = not players.isdisjoint(header)
    for at, heading in enumerate(header):
        if heading and heading not in players:
            word = chance.choice(UNKNOWN)
            for new in (f"{word} {heading}", f"{heading} {word}", word):
                yield f"{heading} → {new}", written([[*header[:at], new, *header[at + 1 :]], *rows[1:]])
    # Blank or repeated headings, and a score in one cell, get their meaning from where they stand.
    if all(header) and len(set(header)) == width and part.layout not in ("crosstable", "swiss"):
        sides = sorted(
            at for name in ("side1", "side2", "winner", "loser") for at in part.fields.get(name, ())
        )
        # So do sides under unknown headings, with their scores, and the parts of a name.
        scores = [*part.fields.get("score1", ()), *part.fields.get("score2", ())]
        if any(heading_of(table.header[at]).unknown for at in sides):
            sides = sorted(sides + scores)
        elif "result" not in part.fields:
            sides = []
        sides += part.fields["player"] if part.layout == "entrants" else []
        for _ in range(3):
            order = chance.sample(range(width), width)
            in_order = iter(sides)
            order = [next(in_order) if at in sides else at for at in order]
            yield f"order {order}", written([[row[at] for at in order] for row in rows])
    for kind, cell in STRAYS.items():
        # Under players' names, a further column of numbers is a further player.
        if not (named and "numbers" in kind):
            at = chance.choice((0, width))
            column = [chance.choice(UNKNOWN), *(cell(chance) for _ in rows[1:])]
            yield (
                f"stray {kind} at {at}",
                written([[*row[:at], one, *row[at:]] for row, one in zip(rows, column, strict=True)]),
            )


def misreadings(archive, share, titles=""):
    """How many variants were tried and asked about, and those that were misread in silence."""
    chance, tried, asked, wrong = random.Random(14), 0, 0, []
    for title, choices, text, expected in cases():
        if (
            not re.search(titles, title)
            or expected[0].startswith("?")
            or choices.keys() & {"columns", "leave_out", "layout"}
        ):
            continue
        original = planned(archive, text, choices)
        for change, altered in alterations(original, text, chance):
            if random.Random(title + change).random() >= share:
                continue
            part = planned(archive, altered, choices)
            tried, asked = tried + 1, asked + bool(part.problem)
            changed, lost = results(part) - results(original), results(original) - results(part)
            # A row that is held back is shown to the user, with the reason.
            unsaid = lost and len(part.held_back) <= len(original.held_back)
            was_held = original.held_back and changed.total() <= len(original.held_back) and not lost
            if not part.problem and (unsaid or (changed and not was_held)):
                wrong.append(f"{title}: {change}")
    return tried, asked, wrong


@pytest.fixture(scope="module")
def empty():
    with Archive.temporary() as archive:
        yield archive


def test_no_alteration_changes_sides_places_or_status_without_a_question(empty):
    tried, asked, wrong = misreadings(empty, 0.15)
    assert wrong == []
    assert tried > 700 and asked < tried / 4


def test_few_unaltered_files_are_asked_a_needless_question(empty):
    """A question is needless if the corpus gives the file's matches, or says so in its title."""
    every = list(cases())
    asked = [
        title
        for title, choices, text, _ in every
        if isinstance(planned(empty, text, choices).problem, Question)
    ]
    needed = {
        title for title, _, _, expected in every if expected[0].startswith("?") and "needless" not in title
    }
    assert len(set(asked) - needed) <= 0.03 * len(every)


if __name__ == "__main__":
    with Archive.temporary() as temporary:
        count, questions, misread = misreadings(temporary, 1, *sys.argv[1:])
    print(*misread, f"{count} variants, {questions} asked about, {len(misread)} misread", sep="\n")
