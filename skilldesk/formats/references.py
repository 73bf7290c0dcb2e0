"""Records or rows that give their players by id, beside a list or a sheet that names each id."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import zip_longest
from typing import Any

from skilldesk.formats.sheet import Sheet

Cells = dict[str, str]

_OF_PLAYERS = re.compile(r"player|team|side|winner|loser|home|away|white|black|opponent|^p_?\d", re.I)
_OF_RESULTS = re.compile(r"score|goal|point|set|game|elo|rating|rank|wins|count", re.I)
_ROSTER = re.compile(r"player|team|user|participant|member|club", re.I)
NAME = re.compile(r"(?:full|display|user|nick|player|team)?[ _]?(?:name|nom|nome|nombre|naam|navn)", re.I)
_ID_WORD = re.compile(r"(?:[ _](?i:ids?)|(?<=[a-z\d])(?:Id|ID)s?)$")
_POSITIONS = re.compile(r"(?:\d{1,6}(?:(?:-|, )\d{1,6})*)?")
_JOINT = re.compile(r" / |, ")


def with_names(
    tables: Mapping[tuple[str, ...], list[Cells]], objects: Mapping[tuple[str, ...], dict[str, Any]]
) -> None:
    """Puts names in place of ids. A column changes only if a single list or object has its ids."""
    listed = {
        path: [{"id": key, "name": name} for key, name in one.items()]
        for path, one in objects.items()
        if _ROSTER.search(path[-1]) and one and all(isinstance(name, str) for name in one.values())
        if not any(map(str.isdecimal, one.values()))
    }
    listed |= {
        path: [{"id": key, "name": own["name"]} for key, own in one.items()]
        for path, one in objects.items()
        if _ROSTER.search(path[-1]) and one and all(map(_has_name, one.values()))
    }
    rosters = {path: names for path, rows in {**listed, **tables}.items() if (names := _names_by_id(rows))}
    for path, rows in tables.items():
        others = {key: names for key, names in rosters.items() if key != path}
        for title in {title: None for row in rows for title in row} if others else ():
            cells = {row.get(title, "") for row in rows} - {""}
            fitting = [names for key, names in others.items() if _refers(title, cells, key, names)]
            if len(fitting) == 1:
                named = {
                    cell: " / ".join(fitting[0].get(one, one) for one in _ids(cell, fitting[0]))
                    for cell in cells
                }
                bare = _ID_WORD.sub("", title)
                bare = title if any(bare in row for row in rows) else bare
                rows[:] = [_renamed(row, title, bare, named) for row in rows]


def with_indexed_names(tables: Mapping[tuple[str, ...], list[Cells]], top: Mapping[str, Any]) -> None:
    """Puts names in place of positions in the one plain list of names, if its first or its last position
    is used and so shows whether they count from 0 or from 1."""
    lists = [one for key, one in top.items() if _ROSTER.search(key) and isinstance(one, list)]
    names = lists[0] if len(lists) == 1 and all(isinstance(one, str) for one in lists[0]) else []
    if len(set(map(str.casefold, names))) < max(len(names), 3) or any(map(str.isdecimal, names)):
        return
    for rows in tables.values():
        titles = {title: None for row in rows for title in row}
        headed = [
            title
            for title in titles
            if _OF_PLAYERS.search(title) and not _OF_RESULTS.search(title)
            if all(_POSITIONS.fullmatch(row.get(title, "")) for row in rows)
        ]
        lost = any("loser" in title.lower() for title in headed)
        winners = [title for title in headed if "winner" in title.lower() and not lost]
        sides = [title for title in headed if title not in winners]
        games = [[one for title in sides for one in re.findall(r"\d+", row.get(title, ""))] for row in rows]
        used = {int(one) for game in games for one in game}
        starts = [start for start in (0, 1) if used <= set(range(start, start + len(names)))]
        # Scores may be level, and there may be one for each name.
        apart = all(1 < len(set(game)) == len(game) for game in games) and min(map(len, games)) < len(names)
        if len(starts) != 1 or not apart or not set(names).isdisjoint(rows[0].values()):
            continue
        by_position = {str(at): name for at, name in enumerate(names, starts[0])}
        # A winner that is not always one of the row's players tells which side won.
        sides += [
            title
            for title in winners
            if all(row.get(title, "") in ("", *game) for row, game in zip(rows, games, strict=True))
        ]
        for row in rows:
            for title in row.keys() & sides:
                row[title] = " / ".join(by_position[str(int(one))] for one in re.findall(r"\d+", row[title]))


def sheets_with_names(sheets: list[Sheet]) -> list[Sheet]:
    """The same for a workbook whose sheets have their headings at the top."""
    headed = [one for one in sheets if len(one.rows) > 1 and len(set(one.rows[0])) == len(one.rows[0])]
    rosters = {
        (one.name,): [dict(zip(map(_as_key, one.rows[0]), row, strict=False)) for row in one.rows[1:]]
        for one in headed
        if "id" in map(_as_key, one.rows[0]) and any(map(NAME.fullmatch, one.rows[0]))
    }
    changed = {}
    for sheet in (one for one in headed if rosters and (one.name,) not in rosters):
        top = sheet.rows[0]
        records = [dict(zip_longest(top, row[: len(top)], fillvalue="")) for row in sheet.rows[1:]]
        with_names(rosters | {(sheet.name,): records}, {})
        rows = [(*one.values(), *row[len(top) :]) for one, row in zip(records, sheet.rows[1:], strict=True)]
        changed[sheet.name] = replace(sheet, rows=[tuple(records[0]), *rows])
    return [changed.get(one.name, one) for one in sheets]


def _as_key(title: str) -> str:
    return "id" if re.fullmatch(r"(?:player|team|member)?[ _]?id", title, re.I) else title


def _has_name(record: object) -> bool:
    return isinstance(record, dict) and isinstance(record.get("name"), str)


def _renamed(row: Cells, title: str, bare: str, named: Cells) -> Cells:
    return dict((bare, named.get(cell, "")) if key == title else (key, cell) for key, cell in row.items())


def _names_by_id(rows: Sequence[Cells]) -> Cells:
    """Empty unless every record has an id and a name of its own, since namesakes must stay apart."""
    title = next(filter(NAME.fullmatch, rows[0]), "")
    names = {row.get("id", ""): row.get(title, "") for row in rows}
    distinct = len(set(map(str.casefold, names.values()))) == len(rows) > 1
    return names if distinct and all(names) and all(names.values()) else {}


def _ids(cell: str, names: Cells) -> list[str]:
    """Two numbers in a list were joined by a dash."""
    return (
        [cell] if cell in names else cell.split("-") if re.fullmatch(r"\d+-\d+", cell) else _JOINT.split(cell)
    )


def _refers(title: str, cells: set[str], path: tuple[str, ...], names: Cells) -> bool:
    ids = {one for cell in cells for one in _ids(cell, names)}
    if not ids or title == "id":
        return False
    if not all(map(str.isdecimal, ids)):
        # Someone who was deleted from the list keeps their id.
        return len(ids & names.keys()) * 3 >= len(ids) * 2
    if not ids <= names.keys():
        return False
    # Small numbers are also scores, and a winner of 1 or 2 may be the first or the second side.
    headed = _OF_PLAYERS.search(title) and not _OF_RESULTS.search(title)
    return bool(
        headed and _ROSTER.search(path[-1]) and (_ID_WORD.search(title) or not ids <= {"0", "1", "2"})
    )
