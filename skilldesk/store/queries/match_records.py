"""Reading matches, a page at a time. Every match is read here."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache, lru_cache
from itertools import groupby, starmap
from operator import itemgetter
from typing import Any

from sqlalchemy import Connection, Text, bindparam, func, select

from skilldesk.domain.matches import NO_PARTICULARS, PARTICULARS, Lineups, NewMatch, Particulars, StoredMatch
from skilldesk.domain.records import Event, Match, Side
from skilldesk.domain.results import Finish, Result, Slot, Status
from skilldesk.sports import sport_of
from skilldesk.sports.scores import score_text
from skilldesk.store.file.connection import driver
from skilldesk.store.models import EventRow, ImportRow, MatchRow
from skilldesk.store.queries.bulk import among, packed
from skilldesk.store.queries.events import read_events
from skilldesk.store.queries.players import read_players

_PARTICULAR_COLUMNS = ", ".join(
    "ifnull(s.name, '')" if one == "stage" else f"m.[{one}]" for one in PARTICULARS
)
_PLAIN = "coalesce(time, stage_id, tie, draw_number) IS NULL AND court || [group] || m.details = '{{}}'"
# Every column costs time on its way to Python, so small and rare ones travel together. SQLite keeps the order
# of a CROSS JOIN's loops, which spares sorting: rows come as the ids do, and sides by their key.
_MATCHES = f"""
    SELECT m.id, (SELECT count(*) FROM sides WHERE match_id = m.id {{}}), import_id, source_row, date, e.name,
           ifnull(r.name, ''), m.notes, iif({_PLAIN}, NULL, json_array({_PARTICULAR_COLUMNS})),
           sport, status, result, margin, result_side * 4 + rated * 2 + counted
    FROM json_each(?) AS wanted CROSS JOIN matches AS m ON m.id = wanted.value
    CROSS JOIN events AS e ON e.id = m.event_id
    LEFT JOIN rounds AS r ON r.id = m.round_id LEFT JOIN stages AS s ON s.id = m.stage_id"""
_IN_PAGE = "match_id IN (SELECT value FROM json_each(?))"
_LEADING = "AND (place <= 14 OR number <= 14)"
_SIDES = """
    SELECT ifnull(place, 0) * 4 + advanced * 2 + home, score, handicap,
           iif(mark = '' AND waits_for IS NULL, NULL, json_array(mark, waits_for))
    FROM json_each(?) CROSS JOIN sides ON match_id = value {}"""
_PLAYERS = f"""
    SELECT s.match_id, number, player_id, entered_name
    FROM sides AS s LEFT JOIN appearances AS a ON a.match_id = s.match_id AND side = number
    WHERE s.{_IN_PAGE} {{}} ORDER BY s.match_id, number, slot"""
_OWNERS = (
    select(MatchRow.id, MatchRow.event_id, ImportRow.file_name)
    .outerjoin(ImportRow)
    .where(among(MatchRow.id, bindparam("ids", type_=Text)))
)
_LATEST = (
    select(MatchRow.id)
    .where(MatchRow.event_id == bindparam("event"))
    .order_by(MatchRow.id.desc())
    .limit(bindparam("most"))
)


def read_stored(
    connection: Connection, ids: Sequence[int], *, only_leaders: bool = False, with_players: bool = True
) -> list[StoredMatch]:
    """In the order of `ids`, skipping any that no longer exist. A race may be cut to its leaders.

    Without its players, which take as long to read as all the rest, a match has no `sides`.
    """
    run, which = driver(connection).execute, _LEADING * only_leaders
    rows = run(_MATCHES.format(which), (packed(ids),)).fetchall()
    page = (packed([row[0] for row in rows]),)
    ends, first, stored = tuple(run(_SIDES.format(which), page)), 0, []
    for (
        match_id,
        sides,
        import_id,
        line,
        date,
        event,
        round_,
        notes,
        more,
        sport,
        status,
        text,
        margin,
        flags,
    ) in rows:
        result = _result(ends[first : first + sides], sport, status, text, margin, flags)
        particulars = _particulars(more) if more else NO_PARTICULARS
        match = NewMatch((), result, date, event, round_, notes, particulars, line or 0)
        stored.append(StoredMatch(match_id, import_id, match))
        first += sides
    if with_players:
        casts = dict(_casts(run(_PLAYERS.format(which), page).fetchall()))
        for match_id, _, match in stored:
            match.sides, match.players = casts.get(match_id, ((), ()))
    return stored


def _casts(rows: Sequence[tuple[Any, ...]]) -> Iterator[tuple[int, tuple[Lineups, tuple[Any, ...]]]]:
    """Each match's names and ids. A side that waits for its players has one row, without any."""
    for match_id, appearances in groupby(rows, itemgetter(0)):
        players: list[list[int]] = []
        names: list[list[str]] = []
        last = None
        for _, side, player_id, name in appearances:
            if side != last:
                last = side
                players.append([])
                names.append([])
            if player_id is not None:
                players[-1].append(player_id)
                names[-1].append(name)
        yield match_id, (tuple(map(tuple, names)), tuple(map(tuple, players)))


@lru_cache(1 << 12)
def _result(
    ends: tuple[tuple[Any, ...], ...], sport: str, status: str, text: str, margin: float | None, flags: int
) -> Result:
    finishes = tuple(starmap(_finish, ends))
    return Result(sport, finishes, Status(status), text, flags >> 2, margin, bool(flags & 2), bool(flags & 1))


def _finish(standing: int, score: float | None, handicap: float | None, rare: str | None) -> Finish:
    mark, slot = json.loads(rare) if rare else ("", None)
    home, advanced = bool(standing & 1), bool(standing & 2)
    return Finish(
        standing >> 2 or None, score, home, advanced, mark, handicap, slot and Slot(**json.loads(slot))
    )


@lru_cache(1 << 12)
def _particulars(columns: str) -> Particulars:
    values = dict(zip(PARTICULARS, json.loads(columns), strict=True))
    found = Particulars(**values | {"details": json.loads(values["details"])})
    return NO_PARTICULARS if found == NO_PARTICULARS else found


def read_matches(connection: Connection, ids: Sequence[int], *, only_leaders: bool = False) -> list[Match]:
    """The same matches as people see them, with the names that the players had at the time."""
    stored = read_stored(connection, ids, only_leaders=only_leaders)
    appearing = {player_id for one in stored for side in one.match.players for player_id in side}
    players = {player.id: player for player in read_players(connection, appearing)}
    owners = {row[0]: row[1:] for row in connection.execute(_OWNERS, {"ids": packed(ids)}).all()}
    event = cache(lambda event_id: read_events(connection, EventRow.id == event_id)[0])
    matches = []
    for match_id, _, match in stored:
        event_id, file_name = owners[match_id]
        result = match.result
        sides = [
            Side(tuple([players[one].label_on(match.date) for one in side]), finish.place, side, *finish[1:])
            for side, finish in zip(match.players, result.finishes, strict=True)
        ]
        if not result.text and result.status is Status.PLAYED and any(one.score is not None for one in sides):
            sides = _with_score_texts(sides, event(event_id), result)
        particulars = () if match.particulars is NO_PARTICULARS else PARTICULARS
        matches.append(
            Match(
                id=match_id,
                date=match.date,
                event=match.event,
                round=match.round or None,
                status=result.status,
                rated=result.rated and result.status is Status.PLAYED,
                result=result.text,
                margin=result.margin,
                sides=tuple(sides),
                sport=result.sport,
                event_id=event_id,
                counted=result.counted,
                result_side=result.side,
                notes=match.notes,
                source_file=file_name,
                source_row=match.row or None,
                set_aside=not result.rated,
                **{name: getattr(match.particulars, name) for name in particulars},
            )
        )
    return matches


def _with_score_texts(sides: list[Side], event: Event, result: Result) -> list[Side]:
    """Not for the two totals of an ordinary match, nor for funds, whose returns are long fractions."""
    sport = sport_of(event)
    if sport.family == "returns" or (len(sides) == 2 and result.margin is not None and not sport.orders):
        return sides
    scores = sport.scores(event.rules)
    return [replace(side, score_text=score_text(side.score, side.handicap, scores)) for side in sides]


def latest_match_ids(connection: Connection, event_id: int, most: int) -> list[int]:
    """The event's most recently entered matches, newest first."""
    return list(connection.scalars(_LATEST, {"event": event_id, "most": most}))


def count_matches(connection: Connection) -> int:
    return connection.execute(select(func.count()).select_from(MatchRow)).scalar_one()
