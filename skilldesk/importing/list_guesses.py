"""Proposals for a column that lists the players of each game."""

from collections.abc import Iterator

from skilldesk.importing.layouts.lists import entries_in, names_in, scores_for, with_commas
from skilldesk.importing.profile import Holds
from skilldesk.importing.readings import BY_CONTENT, Penalty, Proposal
from skilldesk.importing.recognition import Columns


def lists_by_content(columns: Columns) -> Iterator[Proposal]:
    """Names that recur, several to a cell. The fewer such columns there are, the likelier each is."""
    profile, free = columns.profile, columns.free()[:60]
    texts = profile.holding(free, Holds.TEXT)
    # Two names in a cell are partners or a surname and a given name, unless one of them won.
    fewest = (
        1.9 if any(columns.headings[at].senses == {"winner"} for at in texts) and not profile.pools else 2
    )
    lists = {at: list(map(_listed, with_commas(columns.cells(at)))) for at in texts if profile.is_filled(at)}
    lists = {at: found for at, found in lists.items() if sum(map(len, found)) > fewest * len(found)}
    scored = {at: [other for other in free if other != at and _scores(columns, at, other)] for at in lists}
    lists = {at: found for at, found in lists.items() if not any(at in one for one in scored.values())}
    for at, found in lists.items():
        names = {name for one in found for name in one}
        if len(names) > 0.7 * sum(map(len, found)) and not scored[at]:
            continue
        doubt = f"{columns.titles([at])} may list the players of each game."
        listed = Proposal("lists", (BY_CONTENT, Penalty("listed", 1 + len(lists), doubt)), {"player": [at]})
        if scored[at]:
            listed = listed.amended(Penalty("scores", -2), {"score": scored[at][:1]})
        for other in texts:
            named = sum(names.issuperset(names_in(one)) for one in columns.cells(other))
            if other != at and named * 2 > len(found):
                yield listed.amended(Penalty("winner", 0), {"winner": [other]})
        if scored[at] or entries_in(columns.cells(at)[0]):
            yield listed.amended(Penalty("by scores", 0.5))
        else:
            yield listed.amended(Penalty("in order", 2), label="Each list is in finishing order")


def _listed(cell: str) -> list[str]:
    return [name for name, _ in entries_in(cell)] or names_in(cell)


def _scores(columns: Columns, names: int, at: int) -> bool:
    rows = columns.table.rows[:60]
    lists = map(names_in, with_commas([row[names] for row in rows]))
    return sum(map(bool, map(scores_for, lists, (row[at] for row in rows)))) * 2 > len(rows)
