"""Which fixtures can be played now, and where."""

from collections.abc import Collection, Mapping

from skilldesk.domain.matches import NewMatch
from skilldesk.tournaments.draws.drawn import players_in


def playable(pending: Mapping[int, NewMatch], courts: int | None) -> dict[int, str]:
    """The court of each match that is on, by id. Nobody is in two of them.

    A match keeps its court, and a free court takes the first match whose players are free. With no number
    of courts, a match is on when each of its players has finished their earlier ones.
    """
    on: dict[int, str] = {}
    busy: set[int] = set()
    if courts is None:
        for match_id, match in pending.items():
            if all(match.players) and busy.isdisjoint(players_in([match])):
                on[match_id] = match.particulars.court
            busy |= players_in([match])
        return on
    free = [str(number) for number in range(1, courts + 1)]
    for match_id, match in sorted(pending.items(), key=lambda item: not item[1].particulars.court):
        if len(on) == courts:
            break
        own = match.particulars.court
        if all(match.players) and busy.isdisjoint(players_in([match])):
            if not own or own in on.values():
                own = next(court for court in free if court not in on.values())
            on[match_id] = own
            busy |= players_in([match])
    return on


def following(pending: Mapping[int, NewMatch], on: Collection[int], courts: int | None) -> list[int]:
    """Whose players should get ready: first those that go on when any one match ends, then when all have."""
    rest = {at: match for at, match in pending.items() if at not in on}
    playing = {player: at for at in on for player in players_in([pending[at]])}
    first: list[int] = []
    unclaimed = set(on if courts else ())
    for at, match in rest.items():
        if not unclaimed:
            break
        awaited = {playing[player] for player in players_in([match]) if player in playing}
        if all(match.players) and len(awaited) <= 1 and awaited <= unclaimed:
            first.append(at)
            unclaimed -= awaited or set(on)
    return list(dict.fromkeys([*first, *playable(rest, courts)]))
