"""One player's rank, rating and history in a few words, for the head of their page."""

from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np

from skilldesk.analysis.ratings.fitting import Ratings
from skilldesk.analysis.ratings.trends import trends
from skilldesk.domain.errors import TooFewMatchesError
from skilldesk.domain.games import Floats
from skilldesk.domain.progress import Tick, no_tick, stage
from skilldesk.domain.words import counted
from skilldesk.presentation.wording import ordinal

_MOMENTS = 120
_KNOWN: WeakKeyDictionary[Ratings, tuple[Ratings, Floats | None]] = WeakKeyDictionary()
"""What is worked out for all players at once, kept while the user goes from one to the next."""


@dataclass(frozen=True)
class Summary:
    rank: str
    among: str
    rating: str
    range: str
    when: str
    history: list[float]
    """On the common scale, at even steps."""


def summary(ratings: Ratings, player_id: int, tick: Tick = no_tick) -> Summary:
    index = np.flatnonzero(ratings.prepared.games.player_ids == player_id)
    if not len(row := np.flatnonzero(np.isin(ratings.shown, index))):
        raise TooFewMatchesError("This player has no rated match in this selection.")
    career = ratings.fit.history(int(index[0]))
    if ratings not in _KNOWN:
        whole = ratings.with_intervals(stage(tick, 0, 0.5))
        _KNOWN[ratings] = whole, None if career else trends(ratings, stage(tick, 0.5, 1))
    whole, refitted = _KNOWN[ratings]
    if career:
        days = np.linspace(career.day[0], career.day[-1], _MOMENTS)
        history = ratings.fit.scaled(np.interp(days, career.day, career.rating))
    else:
        assert refitted is not None
        history = refitted[index[0]]
    player, field = whole.board.players[int(row[0])], ratings.field
    rivals = np.count_nonzero(
        (ratings.unranked[ratings.shown] == 0) & (field.group[ratings.shown] == player.group - 1)
    )
    return Summary(
        ordinal(player.rank) if player.ranked else "–",
        f"of {counted(int(rivals), whole.board.noun)}"
        if player.ranked
        else f"Not ranked: {player.why_not_ranked}",
        str(player.scale),
        "Rating"
        + (f", probably {player.scale_low} to {player.scale_high}" if player.scale_low is not None else ""),
        f"Over time, with a best of {np.nanmax(history):.0f}",
        history.tolist(),
    )
