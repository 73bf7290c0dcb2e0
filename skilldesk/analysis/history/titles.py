"""The roll of honour, and who has won most."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from functools import partial

import numpy as np

from skilldesk.analysis.history.feats import FROM, NAME, TO, Chapter, Feat
from skilldesk.domain.dates import date_key
from skilldesk.domain.games import Games, Ints
from skilldesk.domain.memory import uncollected
from skilldesk.presentation.cells import Kind, link
from skilldesk.presentation.columns import Column
from skilldesk.tournaments.structure import Competitor, Tournament
from skilldesk.tournaments.tally import last_dates


@uncollected()
def title_chapters(games: Games, tournaments: Iterable[Tournament], most: int) -> list[Chapter]:
    """`games` are all of the archive's. A pair's title counts for each of its players."""
    decided = [one for one in tournaments if one.champion]
    ends = last_dates(games.event, games.date, np.array([one.event.id for one in decided], dtype=np.int64))
    days = {
        one.event.id: end or date_key(one.event.end or one.event.start)
        for one, end in zip(decided, ends.tolist(), strict=True)
    }
    decided.sort(key=lambda one: (days[one.event.id], one.event.id))
    won: defaultdict[object, list[tuple[Competitor, int]]] = defaultdict(list)
    roll = []
    for one in decided:
        assert one.champion
        event, champion = one.event, one.champion
        extra = {
            "event": link(event.name, Kind.EVENT, event.id),
            "second": one.runner_up.name if one.runner_up else "",
        }
        own = partial(_matches, games, [event.id], champion)
        roll.append(Feat(champion.name, 1, days[event.id], days[event.id], own, extra))
        for each in _singly(champion):
            won[each].append((each, event.id))
    titles = []
    for wins in sorted(won.values(), key=lambda wins: -len(wins))[:most]:
        latest, events = wins[-1][0], [event for _, event in wins]
        own = partial(_matches, games, events, latest)
        titles.append(Feat(latest.name, len(wins), days[events[0]], days[events[-1]], own))
    about = "Only events whose champion is certain."
    honours = (
        Column("event", "Event"),
        Column("name", "Champion"),
        Column("second", "Runner-up"),
        Column("to", "Date", ""),
    )
    return [
        Chapter("champion", "Roll of honour", about, honours, roll[::-1]),
        Chapter("titles", "Titles", about, (NAME, Column("value", "Titles", ",d"), FROM, TO), titles),
    ]


def has_won(player_id: int, champion: Competitor | None, squads: Mapping[str, Collection[int]]) -> bool:
    """Alone, in a pair, or in the winning team's squad."""
    return champion is not None and player_id in squads.get(champion.team, champion.player_ids)


def _singly(champion: Competitor) -> list[Competitor]:
    if champion.team:
        return [champion]
    return [
        Competitor((name,), (player,))
        for name, player in zip(champion.names, champion.player_ids, strict=True)
    ]


def _matches(games: Games, event_ids: list[int], champion: Competitor) -> Ints:
    """The champion's matches in these events, or for a team all of them."""
    own = games.take(np.isin(games.event, event_ids))
    if champion.team:
        return own.match_id
    return own.match_id[np.unique(own.member_match[np.isin(own.member, champion.player_ids)])]
