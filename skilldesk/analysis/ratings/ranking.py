"""Who is ranked, and who is listed after those: the long idle, the barely seen, and guests."""

import numpy as np

from skilldesk.analysis.ratings.dating import years_spanned
from skilldesk.analysis.ratings.field import Field
from skilldesk.domain.details import MEMBERSHIP
from skilldesk.domain.games import Bools, Games, Ints
from skilldesk.domain.snapshot import Snapshot

REASONS = ("", "seldom plays", "few matches", "inactive", "guest", "left")
"""Why a player is not ranked. Where several hold, the last is given."""

_LEAST_IDLE_DAYS = 400
"""More than a year, so that a yearly event whose date moves a little keeps its players."""
_RECENT = 20_000
_SELDOM = 5
"""A typical player has played over this many times as often, lately, as one who seldom plays."""


def unranked(snapshot: Snapshot, games: Games, field: Field, *, few: bool, idle: bool) -> Ints:
    """Per player, an index into `REASONS`. `few` and `idle` say whether those two rules apply."""
    reason = np.zeros(games.n_players, dtype=np.intp)
    # An event that runs for years is a log of play rather than a contest with a field.
    if games.event.min() == games.event.max() and years_spanned(games) <= 1:
        return reason
    membership = snapshot.details.column("players", MEMBERSHIP.name).at(games.player_ids)
    away = _long_break(games) if idle and games.date[-1] else 0
    if few and away:
        reason[_seldom_plays(games, field, 2 * away)] = REASONS.index("seldom plays")
    if few:
        reason[field.played < least_matches(field)] = REASONS.index("few matches")
    if away:
        reason[(field.last_date > 0) & _is_before(field.last_date, games, away)] = REASONS.index("inactive")
    for kind in ("guest", "left") if idle else ("guest",):
        reason[membership.among({kind})] = REASONS.index(kind)
    return reason


def least_matches(field: Field) -> int:
    """Half of what the player in a typical match has played, and never more than makes one established."""
    return min(-(-_typical(field.played) // 2), field.established_from)


def _typical(played: Ints) -> int:
    """How many matches the player in a typical match has."""
    played = np.sort(played)
    return int(played[np.searchsorted(np.cumsum(played), played.sum() / 2)])


def _seldom_plays(games: Games, field: Field, days: float) -> Bools:
    """Too few matches in the last so many days for a rating to be of now. Undated ones may be among them."""
    lately = (games.date == 0) | ~_is_before(games.date, games, days)
    played = np.bincount(games.member[lately[games.member_match]], minlength=games.n_players)
    return played < min(_typical(played) / _SELDOM, field.established_from)


def _long_break(games: Games) -> float:
    """In days: over a year, and half as long again as a typical player's longest recent break."""
    dated = np.flatnonzero(games.date)
    recent = games.take(dated[-min(max(len(dated) // 4, 200), _RECENT) :])
    order = np.argsort(recent.member, kind="stable")
    player, longest = recent.member[order], np.zeros(games.n_players)
    np.maximum.at(
        longest, player[1:], np.diff(recent.day[recent.member_match[order]]) * (np.diff(player) == 0)
    )
    usual = np.median(longest[longest > 0]) if longest.any() else 0
    return float(max(_LEAST_IDLE_DAYS, 1.5 * usual))


def _is_before(dates: Ints, games: Games, days: float) -> Bools:
    """Whether each date is over so many days before the last match. A year or a month stands for its end."""
    cutoff = np.datetime64(int(games.take(np.array([len(games) - 1])).day[0] - days), "D")
    ends = dates + np.where(dates % 10_000, np.where(dates % 100, 0, 31), 1231)
    return np.asarray(ends < int(str(cutoff).replace("-", "")))
