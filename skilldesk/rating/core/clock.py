"""What the engines that follow skill over time share."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from skilldesk.domain.games import Bools, Floats, Games

YEAR = 365.25
WEEK = 7.0


def match_days(games: Games) -> Floats:
    """A day for every match, counted from 1970. An undated match is placed between its dated neighbours in
    playing order. Before the first date and after the last, each player is taken to play once a week."""
    if games.date.all():
        return games.day
    index = np.arange(len(games))
    # The undated matches of a short event share one day, because many files list the final first.
    opens = np.flatnonzero(np.diff(games.event, prepend=-1) | np.diff(games.date, prepend=-1))
    length = np.diff(opens, append=len(games))
    index = np.where(np.repeat(length < len(games) / 8, length), np.repeat(opens, length), index)
    pace = WEEK * len(games.member) / len(games) / games.n_players
    dated = np.flatnonzero(games.date)
    if not len(dated):
        return np.asarray(pace * index)
    beyond = index - np.clip(index, dated[0], dated[-1])
    return np.where(games.date > 0, games.day, np.interp(index, dated, games.day[dated]) + pace * beyond)


def finishing_orders(games: Games) -> dict[str, Bools]:
    """An `Engine.unusable` for engines that rate only two-sided matches."""
    return {"more than two sides": games.side_count != 2}


def continues(games: Games, earlier: Games) -> bool:
    """Whether `games` is `earlier` with matches added at its end. They may bring new players."""

    def columns(one: Games) -> Iterator[NDArray[Any]]:
        yield from (one.member_start, one.player_ids[one.member], one.place, one.home, one.date)
        yield from (one.margin, one.weight, one.head_start[one.member])

    return all(
        np.array_equal(now[: len(before)], before, equal_nan=True)
        for now, before in zip(columns(games), columns(earlier), strict=True)
    )
