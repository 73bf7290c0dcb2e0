"""Games of many that name or mark their winners as well as giving scores."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence

from skilldesk.domain.errors import InputError
from skilldesk.domain.messages import Message, Option, aside
from skilldesk.domain.names import fold
from skilldesk.importing.cells import YES
from skilldesk.importing.profile import Holds
from skilldesk.importing.rows import Rows

Game = tuple[str, Sequence[float | None], Sequence[bool]]
"""What was played, the scores, and who won."""

_LOW_GAMES = re.compile(
    r"(?<![a-z])(?:hearts|skyjo|cabo|yaniv|6.?nimmt|no.thanks|five.crowns|phase.?10|mexican.train"
    r"|(?:mini|crazy).?golf)(?![a-z])"
)


def games_played(rows: Rows) -> list[str]:
    """For each row, the name of its game, in a log of several."""
    columns = rows.columns
    named = (at for at, one in enumerate(columns.headings[:60]) if one.says("match", "event", "sport"))
    for at in columns.profile.holding(named, Holds.TEXT):
        if len(columns.profile.names(at)) > 1 and not any(
            cell[-1].isdigit() for cell in columns.cells(at)[:3]
        ):
            return rows.table.column(at)
    return [""] * len(rows.table.rows)


def names_a_low_game(rows: Rows) -> bool:
    """Whether the file or its rows are named for a game whose points are penalties."""
    columns = rows.columns
    named = [at for at, one in enumerate(columns.headings[:60]) if one.says("match", "event", "sport")]
    titles = {rows.name, *(cell for at in named for cell in columns.cells(at))}
    return any(_LOW_GAMES.search(title.lower()) for title in titles)


def won_from_the_other_end(games: Iterable[Game], sign: int) -> set[str]:
    """The games whose winners always have what would be the worst score. `sign` is 1 if the lowest wins."""
    ends: defaultdict[str, list[bool]] = defaultdict(list)
    for title, scores, won in games:
        known = [(sign * score, said) for score, said in zip(scores, won, strict=True) if score is not None]
        if title and len({score for score, _ in known}) > 1:
            ends[title] += [score == max(known)[0] for score, said in known if said]
    return {title for title, worst in ends.items() if worst and all(worst)}


def check_winners(names: Sequence[str], places: Sequence[int], flags: Sequence[str]) -> None:
    if not any(flags):
        return
    for name, place, flag in zip(names, places, flags, strict=True):
        if place > 1 and fold(flag) in YES:
            raise InputError(
                Message(
                    f"{name} is marked as the winner, but {names[places.index(1)]} has the best score",
                    aside(Option("values", "low-wins"), " if the lowest is best"),
                    ".",
                ),
                field="winner",
            )


def with_tie_broken(places: Sequence[int], won: Sequence[bool]) -> list[int]:
    """Of those level at the top, any who are not said to have won come after those who are."""
    ahead = sum(said and place == 1 for place, said in zip(places, won, strict=True))
    return [place + ahead * (place == 1 and not said) for place, said in zip(places, won, strict=True)]
