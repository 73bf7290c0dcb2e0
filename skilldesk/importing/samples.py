"""A file's own rows in words, which show how it was read."""

from collections.abc import Sequence
from functools import partial
from itertools import combinations, islice

from skilldesk.domain.matches import NewMatch
from skilldesk.domain.results import Status
from skilldesk.domain.words import listed
from skilldesk.importing.choices import Sample
from skilldesk.importing.readings import Reading
from skilldesk.importing.table import FileTable
from skilldesk.presentation import wording
from skilldesk.sports.notation import dashed
from skilldesk.sports.scores import Scores

SHOWN = 3
_FINISHERS = 5
_TOLD = {
    ("player",): "names in",
    ("team",): "teams in",
    ("match",): "matches by",
    ("winner",): "winner in",
    ("place",): "places in",
    ("score1", "score2", "result", "score"): "scores in",
    ("margin",): "margin in",
    ("stake",): "less",
    ("wins1", "wins2"): "wins in",
    ("extra",): "extra time in",
    ("shootout1", "shootout2"): "shoot-out in",
    ("draws",): "draws in",
    ("status",): "status in",
}


def samples_of(matches: Sequence[NewMatch]) -> list[Sample]:
    return [Sample(match.row, row_in_words(match)) for match in matches[:SHOWN]]


def telling_rows(readings: Sequence[Reading]) -> list[list[Sample]]:
    """The same few rows as each reading has them, chosen to tell the readings apart."""
    disputes = [set(one.disputes(other)) for one, other in combinations(readings, 2)]
    rows = sorted({row for one in readings for row in one.outcomes})
    chosen: list[int] = []
    for _ in range(min(SHOWN if len(readings) < 4 else SHOWN - 1, len(rows))):
        open_ = [one for one in disputes if one.isdisjoint(chosen)] or disputes
        chosen.append(max((row for row in rows if row not in chosen), key=partial(_settles, open_)))
    return [_shown(one, sorted(chosen)) for one in readings]


def _settles(disputes: Sequence[set[int]], row: int) -> int:
    return sum(row in one for one in disputes)


def _shown(reading: Reading, rows: Sequence[int]) -> list[Sample]:
    """A reading that makes no match of those rows shows its first instead."""
    by_row = {one.row: one for one in reversed(reading.matches)}
    shown = [by_row[row] for row in rows if row in by_row]
    others = [one for one in reading.matches[:SHOWN] if all(one is not other for other in shown)]
    matches = sorted((shown + others)[: max(len(rows), 2)], key=lambda one: one.row)
    held = [Sample(row, f"held back. {reason}") for row, reason in islice(reading.held_back.items(), 2)]
    return samples_of(matches) or held


def label_of(reading: Reading, table: FileTable) -> str:
    """`“Red” against “Blue”, by the scores in “R” and “B”`."""

    def titles(*names: str) -> str:
        return listed([table.title(at) for name in names for at in reading.fields.get(name, ())], 4)

    if reading.fields.get("loser") and reading.fields["loser"] == reading.fields["winner"]:
        start = f"The side named first in {titles('winner')} won"
    elif reading.fields.get("side1") and reading.fields["side1"] == reading.fields["side2"]:
        start = f"Both sides in {titles('side1')}"
    elif reading.fields.get("loser"):
        start = f"{titles('winner')} beat {titles('loser')}"
    elif reading.fields.get("side1"):
        start = f"{titles('side1')} against {titles('side2')}"
    else:
        start = reading.layout.title
    if reading.layout.name == "abreast":
        start = f"{reading.layout.title}: {start}"
    told = [
        f"{words} {titles(*names)}"
        for names, words in _TOLD.items()
        if titles(*names) and not (names == ("winner",) and reading.fields.get("loser"))
    ]
    said = reading.proposal.label
    label = ", ".join((start, *told)) + f"; {said[:1].lower()}{said[1:]}" * bool(said)
    return label[0].upper() + label[1:]


def row_in_words(match: NewMatch) -> str:
    """`Ann / Bob beat Cy / Di 10-7`, with the winner and the winner's score first."""
    result, sides = match.result, list(map(wording.partners, match.sides))
    if len(sides) == 1:
        return f"{sides[0]} had {wording.bye_words(result.finishes[0].score)}"
    order = sorted(zip(sides, result.finishes, strict=True), key=lambda one: one[1].place or len(sides) + 1)
    if len(sides) > 2:
        return wording.order_in_words([(side, one.place, one.mark) for side, one in order], _FINISHERS)
    (first, one), (second, other) = order
    from_first = (result.side == 1) == (one is result.finishes[0])
    if result.sport == "returns" and one.score is not None and other.score is not None:
        score = f"{one.score:+.1%} to {other.score:+.1%}"
    elif one.score is not None and other.score is not None and not (from_first and result.text):
        score = (
            dashed(one.score, other.score)
            if result.sport != "timed-race"
            else " to ".join(map(Scores(times=True).shown, (one.score, other.score)))
        )
    else:
        score = result.text if any(map(str.isdigit, result.text)) and result.sport != "chess" else ""
    said = {Status.PLAYED: "", Status.PENDING: wording.NO_RESULT_YET}.get(result.status, result.status.value)
    through = [f"{side} {wording.WENT_THROUGH}" for side, end in order if end.advanced]
    words = f"{first} {wording.verb(one.place, other.place, result.sport)} {second} {score}".strip()
    return ", ".join(filter(None, (words, said, *through)))
