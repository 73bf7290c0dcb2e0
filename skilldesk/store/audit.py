"""The rules that an archive's rows obey, and how each is mended. Only other tools or damage break them."""

import json
import sqlite3
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any, get_args

from sqlalchemy import JSON

from skilldesk.domain.dates import parse_date
from skilldesk.domain.details import DetailKind
from skilldesk.domain.errors import InputError
from skilldesk.domain.findings import MOST_LISTED, Finding
from skilldesk.domain.names import fold, qualified, spelling
from skilldesk.domain.progress import Tick
from skilldesk.domain.results import Rules, Slot
from skilldesk.domain.stages import Adjustment, StageKind
from skilldesk.domain.words import listed
from skilldesk.sports import SPORTS
from skilldesk.sports.catalogue import declared
from skilldesk.store.file.connection import cancellable
from skilldesk.store.file.soundness import has_every_column
from skilldesk.store.models import Base

_IDS = "(SELECT value FROM json_each(:ids))"


@dataclass(frozen=True)
class _Rule:
    problem: str
    remedy: str
    table: str
    key: str
    """The column whose values name the rows at fault, and reach each statement as `:ids`."""
    broken: str
    mending: tuple[str, ...]
    hinders_reading: bool = True


def _updated(problem: str, remedy: str, table: str, broken: str, setting: str) -> _Rule:
    return _Rule(problem, remedy, table, "id", broken, (f"UPDATE {table} SET {setting} WHERE id IN {_IDS}",))


def _unlinked(table: str, column: str, parent: str) -> _Rule:
    problem = f"Some {table} refer to missing {parent}"
    return _updated(problem, "Remove the link", table, _missing(column, parent), f"{column} = NULL")


def _left_over(table: str, column: str, parent: str) -> _Rule:
    mending = (f"DELETE FROM {table} WHERE {column} IN {_IDS}",)
    problem = f"Some {table} are left over from missing {parent}"
    return _Rule(problem, "Delete them", table, column, _missing(column, parent), mending)


def _missing(column: str, parent: str) -> str:
    return f"{column} IS NOT NULL AND {column} NOT IN (SELECT id FROM {parent})"


def _bad_date(column: str) -> str:
    day = f"substr({column} || '-01-01', 1, 10)"
    wrong = f"length({column}) NOT IN (4, 7, 10) OR date({day}, '+0 days') IS NOT {day}"
    return f"{column} IS NOT NULL AND ({wrong})"


def _dated(table: str, first: str, last: str) -> _Rule:
    setting = f"{first} = iso_date({first}), {last} = iso_date({last})"
    broken = f"{_bad_date(first)} OR {_bad_date(last)}"
    return _updated(f"Some {table} have unreadable dates", "Rewrite or clear them", table, broken, setting)


def _one_of(table: str, column: str, allowed: Sequence[str]) -> _Rule:
    """Any other value becomes the first that is allowed."""
    broken = f"{column} NOT IN ({', '.join(map(repr, allowed))})"
    return _updated(
        f"Some {table} have an unknown “{column}”", "Reset it", table, broken, f"{column} = {allowed[0]!r}"
    )


def _folded(table: str, qualifier: str = "''", within: str = "true", key: str = "folded") -> _Rule:
    """`key` names both a column and the function that fills it. Where the right form is taken, the row's id
    tells the two apart, and they can then be merged."""
    right = f"{key}(renamed.name, {qualifier})"
    taken = f"SELECT 1 FROM {table} AS other WHERE other.{key} = {right} AND {within}"
    update = f"UPDATE {table} AS renamed SET {{}} WHERE id IN {_IDS} AND {key} != {right}"
    refold = update.format(f"{key} = {right}").replace("UPDATE", "UPDATE OR IGNORE")
    mending = (refold, f"""{update.format("name = name || ' ' || id")} AND EXISTS ({taken})""", refold)
    problem = f"Some {table} cannot be found by name"
    return _Rule(
        problem, "Index the names", table, "id", f"{key} != {key}(name, {qualifier})", mending, False
    )


def _player_names() -> _Rule:
    spelt, folded = (_folded("players", "qualifier", key=key) for key in ("spelling", "folded"))
    return replace(
        spelt, broken=f"{spelt.broken} OR {folded.broken}", mending=(*spelt.mending, folded.mending[0])
    )


def _json_rules() -> Iterator[tuple[str, _Rule]]:
    """For each JSON column that has no rule of its own."""
    for table in Base.metadata.tables.values():
        key = next(iter(table.primary_key)).name
        for column in table.columns:
            name = f"{table.name}.{column.name}"
            if isinstance(column.type, JSON) and name not in _OWN_JSON_RULES:
                is_list = column.name in _JSON_LISTS
                kind, empty = ("array", "'[]'") if is_list else ("object", "'{}'")
                value = f'"{column.name}"'
                # Most are empty, and comparing is quicker than parsing.
                broken = (
                    f"{value} != {empty} AND iif(json_valid({value}), json_type({value}), '') != '{kind}'"
                )
                if name in _SHAPES:
                    broken = f"{value} != {empty} AND NOT fits({value}, '{name}')"
                cleared = "NULL" if column.nullable else empty
                mending = f"UPDATE {table.name} SET {value} = {cleared} WHERE {key} IN {_IDS} AND {broken}"
                problem = f"Some {table.name} have unreadable {column.name}".replace("_", " ")
                yield name, _Rule(problem, "Clear them", table.name, key, broken, (mending,))


_OWN_JSON_RULES = ("events.rules", "imports.mapping", "imports.held_back")
_SHAPES: dict[str, Any] = {
    "events.rules": Rules,
    "stages.rules": Rules,
    "entries.adjustments": list[Adjustment],
    "sides.waits_for": Slot,
    "players.starting_ratings": dict[str, float],
}
"""The JSON columns that are read as records."""
_JSON_LISTS = ("adjustments", "headings", "cells")
_USABLE = "BETWEEN 1 AND 100000000"
"""Ids index arrays."""
_FIRST_NAME = "SELECT entered_name FROM appearances WHERE player_id = value LIMIT 1"
_SIDES = "FROM sides WHERE match_id = matches.id"
_DELETE_SIDES = tuple(f"DELETE FROM {table} WHERE match_id IN {_IDS}" for table in ("appearances", "sides"))
_UNLINK_SOURCE_ROWS = f"UPDATE source_rows SET match_id = NULL WHERE match_id IN {_IDS}"

RULES = {
    **dict(_json_rules()),
    "lost-events": _Rule(
        "Some matches belong to missing events",
        "Create the events",
        "matches",
        "event_id",
        f"{_missing('event_id', 'events')} AND event_id {_USABLE}",
        (
            "INSERT INTO events (id, name, folded, sport) SELECT value, 'Recovered event ' || value,"
            " 'recovered event ' || value, 'other' FROM json_each(:ids)",
        ),
    ),
    "lost-players": _Rule(
        "Some matches name missing players",
        "Create the players",
        "appearances",
        "player_id",
        f"{_missing('player_id', 'players')} AND player_id {_USABLE}",
        (
            "INSERT INTO players (id, name, qualifier, folded, spelling) SELECT value, name, note,"
            f" folded(name, note), spelling(name, note) FROM (SELECT value, ({_FIRST_NAME}) AS name,"
            " 'recovered ' || value AS note FROM json_each(:ids))",
        ),
    ),
    "stray-rounds": _updated(
        "Some matches are in a round that their event lacks",
        "Clear the round",
        "matches",
        "round_id IS NOT NULL AND event_id IS NOT (SELECT event_id FROM rounds WHERE id = round_id)",
        "round_id = NULL",
    ),
    "stray-stages": _updated(
        "Some matches are in a stage that their event lacks",
        "Clear the stage",
        "matches",
        "stage_id IS NOT NULL AND event_id IS NOT (SELECT event_id FROM stages WHERE id = stage_id)",
        "stage_id = NULL",
    ),
    "lost-imports": _unlinked("matches", "import_id", "imports"),
    "lost-series": _unlinked("events", "series_id", "series"),
    "spare-aliases": _left_over("aliases", "player_id", "players"),
    "spare-members": _left_over("squads", "player_id", "players"),
    "spare-squads": _left_over("squads", "event_id", "events"),
    "spare-rounds": _left_over("rounds", "event_id", "events"),
    "spare-stages": _left_over("stages", "event_id", "events"),
    "spare-entries": _Rule(
        "Some entries are left over from missing events",
        "Delete them",
        "entries",
        "id",
        _missing("event_id", "events"),
        (f"DELETE FROM entrants WHERE entry_id IN {_IDS}", f"DELETE FROM entries WHERE id IN {_IDS}"),
    ),
    "spare-entrants": _left_over("entrants", "entry_id", "entries"),
    "lost-entrants": _left_over("entrants", "player_id", "players"),
    "spare-source-rows": _left_over("source_rows", "import_id", "imports"),
    "spare-sides": _Rule(
        "Some sides are left over from missing matches",
        "Delete them",
        "sides",
        "match_id",
        _missing("match_id", "matches"),
        _DELETE_SIDES,
    ),
    "incomplete": _Rule(
        "Some matches lack a side, a player or an event",
        "Delete them",
        "(SELECT id AS match_id FROM matches"
        f" WHERE (SELECT count(*) {_SIDES}) < 2 - (status = 'bye') OR event_id NOT {_USABLE}"
        " UNION ALL SELECT match_id FROM sides WHERE waits_for IS NULL AND NOT EXISTS"
        " (SELECT 1 FROM appearances WHERE match_id = sides.match_id AND side = number)"
        f" UNION ALL SELECT match_id FROM appearances WHERE player_id NOT {_USABLE} OR NOT EXISTS"
        " (SELECT 1 FROM sides WHERE match_id = appearances.match_id AND number = side))",
        "match_id",
        "true",
        (*_DELETE_SIDES, _UNLINK_SOURCE_ROWS, f"DELETE FROM matches WHERE id IN {_IDS}"),
    ),
    "lost-matches": _Rule(
        "Some imported rows refer to missing matches",
        "Remove the link",
        "source_rows",
        "match_id",
        _missing("match_id", "matches"),
        (_UNLINK_SOURCE_ROWS,),
    ),
    "unplaced": _updated(
        "Some played matches have a side with no place",
        "Make them fixtures",
        "matches",
        "id IN (SELECT match_id FROM sides WHERE ifnull(place, 0) < 1) AND status = 'played'",
        "status = 'pending'",
    ),
    "match-dates": _updated(
        "Some matches have unreadable dates",
        "Rewrite them, or move them to the notes",
        "matches",
        _bad_date("date"),
        "date = iso_date(date), notes = iif(iso_date(date) IS NULL, trim(notes || ' ' || date), notes)",
    ),
    "match-times": _updated(
        "Some matches have unreadable times",
        "Move them to the notes",
        "matches",
        "time IS NOT NULL AND (length(time) NOT IN (5, 8) OR time(time) IS NOT substr(time || ':00', 1, 8))",
        "time = NULL, notes = trim(notes || ' ' || time)",
    ),
    "stage-kinds": _one_of("stages", "kind", ["", *(kind.value for kind in StageKind)]),
    "detail-kinds": _one_of("details", "kind", get_args(DetailKind)),
    "withdrawals": _one_of("entries", "withdrawn", ["", "walkovers", "struck"]),
    "memberships": _one_of("players", "membership", ["", "guest", "left"]),
    "event-dates": _dated("events", "start_date", "end_date"),
    "alias-dates": _dated("aliases", "since", "until"),
    "sports": _updated(
        "Some events have an unknown sport",
        "Make it “other”",
        "events",
        "sport NOT IN (SELECT value FROM json_each(:sports) UNION SELECT name FROM sports)",
        "sport = 'other'",
    ),
    "own-sports": _updated(
        "Some sports have unreadable declarations",
        "Score them like “other”",
        "sports",
        "NOT is_declaration(declaration)",
        "declaration = json_object('like', 'other')",
    ),
    "event-rules": _updated(
        "Some events have unreadable rules",
        "Use the sport’s own",
        "events",
        "NOT fits(rules, 'events.rules')",
        "rules = '{}'",
    ),
    "import-notes": _updated(
        "Some imports have an unreadable record of how they were read",
        "Clear it",
        "imports",
        "NOT (json_valid(mapping) AND json_valid(held_back))",
        "mapping = '{}', held_back = '[]'",
    ),
    "settings": _Rule(
        "Some settings are unreadable",
        "Delete them",
        "settings",
        "id",
        "NOT json_valid(value)",
        (f"DELETE FROM settings WHERE id IN {_IDS}",),
    ),
    "player-names": _player_names(),
    "alias-names": _folded("aliases"),
    "event-names": _folded("events"),
    "stage-names": _folded("stages", within="other.event_id = renamed.event_id"),
    "detail-names": _folded("details"),
    "sport-names": _folded("sports"),
    "series-names": _folded("series"),
    "round-names": _folded("rounds", within="other.event_id = renamed.event_id"),
}
"""In the order of mending."""


def broken_rules(connection: sqlite3.Connection, sports: list[str], tick: Tick) -> Iterator[Finding]:
    for done, (name, rule) in enumerate(RULES.items()):
        with cancellable(connection, tick, done / len(RULES)):
            ids = _at_fault(connection, rule, sports)
        if ids:
            are_matches = rule.key == "match_id" or (rule.table, rule.key) == ("matches", "id")
            problem = f"{rule.problem} (No. {listed([str(one) for one in ids])})."
            yield Finding(
                "broken-rule", problem, rule.remedy, tuple(ids[:MOST_LISTED]) * are_matches, rule=name
            )


def reads_as_records(connection: sqlite3.Connection, tick: Tick) -> bool:
    """Whether a file without damage obeys the rules that reading it relies on.

    The rules are those of the current revision, so an older archive passes.
    """
    if not has_every_column(connection):
        return True
    for done, rule in enumerate(RULES.values()):
        tick(share := done / len(RULES))
        with cancellable(connection, tick, share):
            if rule.hinders_reading and _at_fault(connection, rule, list(SPORTS)):
                return False
    return True


def mend(connection: sqlite3.Connection, name: str, sports: list[str]) -> None:
    if ids := _at_fault(connection, RULES[name], sports):
        for statement in RULES[name].mending:
            connection.execute(statement, {"ids": json.dumps(ids)})


def _at_fault(connection: sqlite3.Connection, rule: _Rule, sports: list[str]) -> list[int]:
    connection.create_function("folded", 2, _fold, deterministic=True)
    connection.create_function("spelling", 2, _spelling, deterministic=True)
    connection.create_function("iso_date", 1, _iso_date)
    connection.create_function("fits", 2, _fits)
    connection.create_function("is_declaration", 1, _is_declaration)
    query = f"SELECT DISTINCT {rule.key} FROM {rule.table} WHERE {rule.broken}"
    return sorted(key for (key,) in connection.execute(query, {"sports": json.dumps(sports)}))


def _fold(name: object, qualifier: object) -> str:
    return fold(qualified(str(name), str(qualifier)))


def _spelling(name: object, qualifier: object) -> str:
    return spelling(qualified(str(name), str(qualifier)))


def _iso_date(text: object) -> str | None:
    try:
        return parse_date(str(text or ""))
    except InputError:
        return None


def _is_declaration(text: object) -> bool:
    try:
        stored = json.loads(str(text))
        return not isinstance(stored, dict) or bool(declared("own", stored))
    except InputError:
        return False
    except ValueError:
        return True  # Another rule finds whatever is no JSON object.


@lru_cache(1 << 10)
def _fits(text: object, column: str) -> bool:
    import msgspec

    try:
        stored = json.loads(str(text))
        read = msgspec.to_builtins(msgspec.convert(stored, _SHAPES[column]))
    except (ValueError, msgspec.ValidationError, InputError):
        return False
    # msgspec passes over keys that a record does not have.
    pairs = zip(stored, read, strict=True) if isinstance(stored, list) else [(stored, read)]
    return all(one.keys() <= other.keys() for one, other in pairs)
