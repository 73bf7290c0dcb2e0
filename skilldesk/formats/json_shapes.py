"""JSON that holds a table, but not as a list of records. Numbers have been read as text."""

import re
from typing import Any

Record = dict[str, Any]

_DEPTH = 3
_HEADINGS = re.compile(r"columns|cols|headers?|fields|keys", re.I)
DATE = re.compile(r"\d{1,4}[-/.]\d\d?[-/.]\d{1,4}(?:[ T].*)?")
_NUMBER = re.compile(r"[-+]?[\d.]+")
_ENTRANTS = re.compile(r"players|scores|results|participants|entrants|standings|stats", re.I)


def as_records(value: Any, depth: int = _DEPTH) -> Any:
    """With a list of records in place of each such table."""
    if not isinstance(value, dict) or not depth:
        return value
    found = _under_headings(value) or _by_keys(value) or _by_columns(value)
    return found or {key: as_records(inner, depth - 1) for key, inner in value.items()}


def is_grid(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and all(isinstance(row, list) for row in value)


def _are_plain(values: Any) -> bool:
    return not any(isinstance(one, list | dict) for one in values)


def _under_headings(value: Record) -> list[Record]:
    """`{"columns": [...], "data": [[...], ...]}`."""
    titles = next((one for key, one in value.items() if _HEADINGS.fullmatch(key)), None)
    grids = list(filter(is_grid, value.values())) if isinstance(titles, list) else []
    if not titles or len(grids) != 1 or not _are_plain(titles) or len(set(titles)) < len(titles):
        return []
    if any(len(row) != len(titles) for row in grids[0]):
        return []
    return [dict(zip(map(str, titles), row, strict=True)) for row in grids[0]]


def _by_keys(value: Record) -> list[Record]:
    """Under each date or number, the players of a game or their scores."""
    label = "date" if all(map(DATE.fullmatch, value)) else "game"
    if len(value) < 3 or (label == "game" and len({re.sub(r"\d+", "0", key) for key in value}) > 1):
        return []
    if all(isinstance(one, list) and _are_plain(one) for one in value.values()):
        named = not any(_NUMBER.fullmatch(str(name)) for one in value.values() for name in one)
        return [{label: key, "players": one} for key, one in value.items()] if named else []
    scored = all(
        isinstance(one, dict) and all(_NUMBER.fullmatch(str(score)) for score in one.values())
        for one in value.values()
    )
    if not scored or label != "date":
        return []
    return [{label: key, "players": list(one), "scores": list(one.values())} for key, one in value.items()]


def _by_columns(value: Record) -> list[Record]:
    """A list for each column, or an object keyed by the rows' numbers, as data frames are saved."""
    columns = [
        list(one.values()) if isinstance(one, dict) and list(one) == list(map(str, range(len(one)))) else one
        for one in value.values()
    ]
    if len(columns) < 2 or not all(isinstance(one, list) and _are_plain(one) for one in columns):
        return []
    if len(set(map(len, columns))) > 1 or len(columns[0]) < 3:
        return []
    # Nobody is listed twice in one game, so lists of different names may be its teams.
    names = [cell for one in columns for cell in one]
    if len(set(names)) == len(names) and not any(re.search(r"\d", str(name)) for name in names):
        return []
    return [dict(zip(value, row, strict=True)) for row in zip(*columns, strict=True)]


def keyed_by_names(records: list[Record]) -> list[str]:
    """The keys under which each game has an object for each of its players, by name."""
    sample = records[:50]
    found = []
    for key in filter(_ENTRANTS.fullmatch, sample[0] if sample else ()):
        maps = [one.get(key) for one in sample]
        if all(isinstance(one, dict) and all(isinstance(own, dict) for own in one.values()) for one in maps):
            names = [frozenset(one) for one in maps if one]
            unnumbered = not any(re.search(r"\d", name) for one in names for name in one)
            found += [key] * (unnumbered and len(set(names)) > 1)
    return found


def with_entrants_listed(record: Record, keys: list[str]) -> Record:
    maps = {key: one for key in keys if isinstance(one := record.get(key), dict)}
    return record | {
        key: [{"player": name} | (own if isinstance(own, dict) else {}) for name, own in one.items()]
        for key, one in maps.items()
    }


def are_scores_by_name(records: list[Record]) -> bool:
    """Whether they hold only figures, under keys that are written as names are."""
    keys = {key for one in records for key in one}
    figures = all(re.fullmatch(r"[-+\d.:]*|None|DN[FS]", str(own)) for one in records for own in one.values())
    return (
        len(records) > 1
        and len(keys) > 2
        and figures
        and not any(key[:1].islower() or key[:1].isdigit() for key in keys)
    )


def are_entrants(games: list[list[Record]]) -> bool:
    """Whether one key names them, each once in a game, and another may say how they did."""
    every = [one for game in games for one in game]
    if len(games) < 2 or sum(len(game) > 1 for game in games) < 0.8 * len(games):
        return False

    def names_them(key: str) -> bool:
        names = [str(one.get(key)) for one in every]
        once = all(len({str(one.get(key)) for one in game}) == len(game) for game in games)
        named = all(name.lstrip("['")[:1].isalpha() for name in names) and "None" not in names
        # The same two words in every game label its halves or its ends.
        return once and named and 2 < len(set(names)) < len(names)

    def measures(key: str) -> bool:
        values = {str(one[key]) for one in every if key in one}
        told = all(_NUMBER.fullmatch(one) or one in ("True", "False", "None") for one in values)
        return told and len(values) > 1 and not key.lower().endswith("id")

    keys = list(every[0])[:40]
    return any(map(names_them, keys)) and any(map(measures, keys))
