"""The rows of imported files as they were read, and purging private cells from them."""

import json
import re
from collections.abc import Collection, Iterable, Sequence
from typing import Any

from sqlalchemy import Connection, select, update

from skilldesk.domain.imported import ImportedRow, expanded, shortened
from skilldesk.domain.names import fold
from skilldesk.store.file.connection import driver
from skilldesk.store.models import ImportRow, SourceRow
from skilldesk.store.queries.bulk import insert_rows, packed

MARKS_PER_READ = 20_000
_GIVEN = "(SELECT value FROM json_each(?))"
_FIRST_SIDE, _SECOND_SIDE, _BOTH_SIDES = (f"substr(reading, {span})" for span in ("1, 8", "10, 8", "1, 17"))
_WORD = re.compile(r"\w+")
_json = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode


def add_rows(connection: Connection, rows: Iterable[Sequence[Any]]) -> None:
    """Each has the fields of `ImportedRow`, with its cells as JSON text."""
    insert_rows(connection, SourceRow, " ".join(ImportedRow._fields), rows)


def save_rows(connection: Connection, rows: Sequence[ImportedRow]) -> None:
    """In place of any with the same keys."""
    removal = "DELETE FROM source_rows WHERE import_id = ? AND number = ?"
    driver(connection).executemany(removal, (row[:2] for row in rows))
    add_rows(connection, ((*row[:3], _json(row.cells), *row[4:]) for row in rows))


def save_headings(connection: Connection, import_id: int, headings: list[str]) -> None:
    connection.execute(update(ImportRow).where(ImportRow.id == import_id).values(headings=headings))


def forget_matches(connection: Connection, ids: Iterable[int]) -> None:
    """Their rows will be new if a file has them again."""
    driver(connection).execute(f"DELETE FROM source_rows WHERE match_id IN {_GIVEN}", (packed(ids),))


def count_rows(connection: Connection, sides: Collection[str]) -> dict[int, tuple[int, int]]:
    """For each import, how many rows it has, and how many of them have one of these sides."""
    query = f"""
        SELECT import_id, count(*), sum({_FIRST_SIDE} IN {_GIVEN} OR {_SECOND_SIDE} IN {_GIVEN})
        FROM source_rows GROUP BY import_id"""
    return {row[0]: row[1:] for row in driver(connection).execute(query, (packed(sides),) * 2)}


def read_marks(
    connection: Connection, import_id: int, after: float, meetings: Collection[str] | None
) -> list[tuple[int, int, str, str, int | None]]:
    """The number, row, digest, reading and match of an import's next rows, or of those with these sides."""
    between, given = ("", ()) if meetings is None else (f"AND {_BOTH_SIDES} IN {_GIVEN}", (packed(meetings),))
    query = f"""
        SELECT number, row, digest, reading, match_id FROM source_rows
        WHERE import_id = ? AND number > ? {between} ORDER BY number LIMIT {MARKS_PER_READ}"""
    return driver(connection).execute(query, (import_id, after, *given)).fetchall()


def read_cells(connection: Connection, import_id: int, numbers: Iterable[int]) -> dict[int, list[Any]]:
    query = f"SELECT number, cells FROM source_rows WHERE import_id = ? AND number IN {_GIVEN}"
    found = driver(connection).execute(query, (import_id, packed(numbers)))
    return {number: json.loads(cells) for number, cells in found}


def matches_without_rows(connection: Connection, import_id: int, player_ids: Collection[int]) -> list[int]:
    """Those of an import from before rows were kept, provided that any of these players is in them."""
    run = driver(connection).execute
    playing = f"""
        SELECT 1 FROM matches CROSS JOIN appearances ON match_id = id
        WHERE import_id = ? AND +player_id IN {_GIVEN} LIMIT 1"""
    if not run(playing, (import_id, packed(player_ids))).fetchone():
        return []
    query = """
        SELECT id FROM matches WHERE import_id = ?1
        AND NOT EXISTS (SELECT 1 FROM source_rows WHERE match_id = id AND +source_rows.import_id = ?1)
        ORDER BY source_row, id"""
    return [match_id for (match_id,) in run(query, (import_id,))]


def purge_detail(connection: Connection, name: str) -> None:
    """Call this in the write that deletes a detail. Its cells go, and later imports leave its column out."""
    words = _words(name)
    past = connection.execute(select(ImportRow.id, ImportRow.headings, ImportRow.mapping)).all()
    uses = {title: use for _, _, mapping in past for title, use in mapping.get("uses", {}).items()}
    for import_id, headings, mapping in past:
        # A player's country may stand in two columns, such as `Winner country` and `Loser country`.
        titles = [
            title
            for title in headings
            if (fold(title) == fold(name) and uses.get(title, "detail") in ("detail", "player detail"))
            or (uses.get(title) == "player detail" and words <= _words(title))
        ]
        if titles:
            _purge_columns(connection, import_id, {headings.index(title) for title in titles})
            header, choices = list(mapping.get("header", ())), mapping.get("choices", {})
            left_out = [header.index(title) + 1 for title in titles if title in header]
            choices = choices | {"leave_out": list(dict.fromkeys([*choices.get("leave_out", ()), *left_out]))}
            changed = {key: value for key, value in mapping.items() if key != "again"} | {"choices": choices}
            connection.execute(update(ImportRow).where(ImportRow.id == import_id).values(mapping=changed))


def _purge_columns(connection: Connection, import_id: int, columns: Collection[int]) -> None:
    bare = driver(connection)
    stored = bare.execute(
        "SELECT number, cells FROM source_rows WHERE import_id = ?", (import_id,)
    ).fetchall()
    purged = (
        ([None if at in columns else cell for at, cell in enumerate(expanded(json.loads(cells)))], number)
        for number, cells in stored
    )
    statement = "UPDATE source_rows SET cells = ? WHERE import_id = ? AND number = ?"
    bare.executemany(statement, ((_json(shortened(cells)), import_id, number) for cells, number in purged))


def purge_players(connection: Connection, names: Iterable[str]) -> None:
    """Empty the rows that name these players, who are in no match. Any other cell may be theirs too."""
    wanted = {words for name in names if (words := _words(name))}
    if not wanted:
        return
    bare, found, has_any = driver(connection), [], _Mentions(frozenset[str]().union(*wanted))
    rows = bare.execute("SELECT import_id, number, cells, match_id FROM source_rows")
    for import_id, number, cells, match_id in rows:
        if said := frozenset[str]().union(*map(has_any.__getitem__, cells.split('"'))):
            named = [words for words in wanted if words <= said]
            # `Ann` may only be part of the name of `Ann Lee`, who is still in the match.
            query = "SELECT entered_name FROM appearances WHERE match_id = ?"
            staying = [_words(name) for (name,) in bare.execute(query, (match_id,))] if named else []
            if any(not any(words <= other for other in staying) for words in named):
                found.append((import_id, number))
    bare.executemany("UPDATE source_rows SET cells = '[]' WHERE import_id = ? AND number = ?", found)
    past = connection.execute(
        select(ImportRow.id, ImportRow.held_back, ImportRow.headings, ImportRow.mapping)
    )
    for import_id, held_back, headings, mapping in past.all():
        _purge_import(connection, import_id, wanted, held_back, headings, mapping)


def _purge_import(
    connection: Connection,
    import_id: int,
    wanted: Collection[frozenset[str]],
    held_back: list[Any],
    headings: list[str],
    mapping: dict[str, Any],
) -> None:
    """Names also stand in the reasons for holding rows back, and head the columns of a crosstable."""
    reasons = [
        one | {"reason": "It named a player who has been deleted."}
        if any(words <= _words(one["reason"]) for words in wanted)
        else one
        for one in held_back
    ]
    gone = {title for title in (*headings, *mapping.get("header", ())) if _words(title) in wanted}
    if reasons == held_back and not gone:
        return
    if gone and "uses" in mapping:
        mapping = mapping | {
            "header": ["" if title in gone else title for title in mapping.get("header", ())],
            "uses": {title: use for title, use in mapping["uses"].items() if title not in gone},
        }
    headings = ["" if title in gone else title for title in headings]
    values = {"held_back": reasons, "headings": headings, "mapping": mapping}
    connection.execute(update(ImportRow).where(ImportRow.id == import_id).values(values))


class _Mentions(dict[str, frozenset[str]]):
    """Which of some words each text has. Cells repeat, so each is looked into once."""

    def __init__(self, words: frozenset[str]) -> None:
        self._wanted = words

    def __missing__(self, text: str) -> frozenset[str]:
        self[text] = found = _words(text) & self._wanted
        return found


def _words(text: str) -> frozenset[str]:
    return frozenset(_WORD.findall(fold(text.replace("_", " "))))
