"""Columns of two or three words that are not understood, which may tell who won."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import permutations

from skilldesk.importing.cells import is_blank
from skilldesk.importing.profile import Holds
from skilldesk.importing.recognition import Columns

Meanings = list[tuple[str, dict[str, str]]]
"""Each way to take the words: in a sentence, and as the choice `outcomes`."""

_MOST = 2


def unknown_outcomes(
    columns: Columns, among: Iterable[int], says: str = "the first side won"
) -> Iterator[tuple[int, Meanings]]:
    """The likeliest columns first. Of three words, any but the commonest may be a draw."""
    profile, found = columns.profile, []
    named = [at for side in columns.sides for at in side] + columns["player"]
    for at in profile.holding(among, Holds.TEXT, Holds.FLAGS):
        meaning, cells = columns.headings[at], [one for one in columns.table.samples[at] if not is_blank(one)]
        words = [word for word, _ in Counter(cells).most_common(4)]
        told = meaning.says("winner", "wins", "result")
        if not (told or not meaning.senses) or not 1 < len(words) <= min(3, len(cells) / 2):
            continue
        # A word that stays with a player, or with a run of rows, describes them.
        fixed = len(cells) > 10 and any(
            profile.follows(at, [one]) for one in named + columns["date"] if _recur(columns, one)
        )
        in_runs = len(cells) > 8 and sum(map(str.__ne__, cells, cells[1:])) < len(cells) / 8
        if profile.is_filled(at) and not profile.shares_names(at, named) and (told or not (fixed or in_runs)):
            found.append((not told, len(words), -at, words))
    for _, _, at, words in sorted(found)[:_MOST]:
        meanings: Meanings = []
        for drawn in words[:0:-1] if len(words) == 3 else [""]:
            for one, other in permutations(word for word in words if word != drawn):
                label = f"“{one[:30]}” means that {says}" + f", and “{drawn[:30]}” a draw" * bool(drawn)
                meanings.append((label, {one: "first", other: "second"} | ({drawn: "draw"} if drawn else {})))
        yield -at, meanings


def _recur(columns: Columns, at: int) -> bool:
    return len(set(columns.cells(at))) < 0.6 * len(columns.cells(at))
