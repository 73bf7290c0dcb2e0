"""Two rows for each match: a side and its score, above its opponent's. Several may stand abreast."""

from collections.abc import Iterator

from skilldesk.domain.errors import InputError
from skilldesk.domain.matches import NewMatch
from skilldesk.formats.sheet import Row
from skilldesk.importing.cells import is_blank
from skilldesk.importing.layouts.layout import Layout
from skilldesk.importing.recognition import Columns
from skilldesk.importing.rows import Rows
from skilldesk.importing.sides import Sides
from skilldesk.importing.verdicts import judge_for
from skilldesk.sports.scores import read_score

_MOST_POINTS = 40


def _recognise(columns: Columns) -> bool:
    """No heading shows this layout, so its columns must be given."""
    given = columns.layout_chosen or not columns.is_settled
    return given and "score" in columns and len(columns["player"]) in (1, len(columns["score"]))


def columns_of_each_set(columns: Columns, opposed: bool) -> list[int]:
    """Those headed as sets, if each two rows stop when one has won most of them. Unless the rows are known
    to be `opposed` in twos, some matches must be shorter than others."""
    sets = [at for at, one in enumerate(columns.headings[:40]) if one.topics == {"set"} and not one.side]
    rows = columns.table.rows[:200]
    if len(sets) < 2 or len(columns.table.rows) % 2 or columns.left_out.intersection(sets):
        return []
    lengths, decided = set(), 0
    for upper, lower in zip(rows[::2], rows[1::2], strict=True):
        scores = [(read_score(upper[at]), read_score(lower[at])) for at in sets]
        won = [one > other for one, other in scores if one is not None and other is not None]
        small = all((one is None) == (other is None) and (one or 0) < _MOST_POINTS for one, other in scores)
        decided += small and len(won) > 1 and won.count(won[-1]) * 2 > len(won)
        lengths.add(len(won))
    return sets if decided * 2 >= 0.8 * len(rows) and (opposed or len(lengths) > 1) else []


def _score(upper: Row, lower: Row, found: list[int]) -> str:
    played = [at for at in found if not (is_blank(upper[at]) and (len(found) == 1 or is_blank(lower[at])))]
    return " ".join(f"{upper[at]}-{lower[at]}" for at in played)


def _read(rows: Rows) -> Iterator[NewMatch]:
    table, columns = rows.table, rows.columns
    if len(table.rows) % 2:
        raise InputError(f"Each match needs two rows, but row {table.lines[-1]:,} is left over.")
    # Beside one column of names, several of scores are the sets.
    scores = [columns["score"]] if len(columns["player"]) == 1 else [[at] for at in columns["score"]]
    games = [
        (index, upper[name], lower[name], _score(upper, lower, score))
        for index, upper, lower in zip(
            range(0, len(table.rows), 2), table.rows[::2], table.rows[1::2], strict=True
        )
        for name, score in zip(columns["player"], scores, strict=True)
        if upper[name] or lower[name]
    ]
    splitter = Sides(rows, [game[1] for game in games], [game[2] for game in games])
    judge, _ = judge_for(rows, [game[3] for game in games]), rows.context
    for index, first, second, score in games:
        if rows.holds_any([index, index + 1]):
            continue
        try:
            sides, result = splitter.both(first, second, ("player", "player")), judge.verdict(score, None)
            match = rows.match(index, sides, result).checked()
        except InputError as error:
            rows.hold(index, error)
        else:
            rows.members[index] = [index, index + 1]
            yield match


TWO_ROWS = Layout("two-rows", "Two rows for each match", ("player", "score"), _recognise, _read)
