"""JSON that another program wrote: a list of records, wherever it is nested, becomes a table."""

import json
import re
from collections.abc import Iterator, Mapping
from itertools import combinations
from typing import Any

from skilldesk.domain.errors import InputError
from skilldesk.domain.progress import Tick
from skilldesk.formats.json_shapes import (
    DATE,
    Record,
    are_entrants,
    are_scores_by_name,
    as_records,
    is_grid,
    keyed_by_names,
    with_entrants_listed,
)
from skilldesk.formats.references import NAME, Cells, with_indexed_names, with_names
from skilldesk.formats.sheet import ROWS_PER_TICK, Row, Sheet, check_cells, check_shape, trimmed

_HOLDER = re.compile(r"match|game|result|fixture|round|event|race|week|season|group|stage|session", re.I)
"""Keys under which the records of matches, or their rounds, are listed."""
_SIDE = re.compile(
    r"home|away|winner|loser|white|black|red|blue|opponent|(?:team|player|side|p)_?[12ab]$", re.I
)
_OF_ALL = re.compile(r"dat[aeo]|datum|fecha|(?:player|team)_?[12ab]?", re.I)
_NAMING = ("name", "title", "label")
_SPREAD = re.compile(
    r"team|side|player|entrant|participant|competitor|opponent|winner|loser|set|score|game", re.I
)
_LONGEST_SPREAD = 8
"""Only a short list of sides or scores within a record is spread over columns."""
_PLAYER_ID = re.compile(r"(?:player|user)_?(?:ref)?_?id", re.I)
_INCIDENT = re.compile(r"goa?l|scorer|marcator|card|event|sub", re.I)
_MOMENT = re.compile(r"min|type", re.I)
_WRAPPER = re.compile(r"match|game|participant|player|team|node|fields|data", re.I)
_PLAYERS = re.compile(r"jugadores|jogadores|joueurs|giocatori|spieler|spelers|spelare|gracze", re.I)
_SIDES = re.compile(r"(team|side|player)(?:s|_?names)(?:_?(?:involved|playing|list))?$", re.I)
_SHORT_KEYS = {"p": "penalties", "et": "extra time"}
_SCORE = re.compile(r"\d{1,3} ?[-–] ?\d{1,3}|\d{1,3} ?: ?\d")
_OF_THE_FILE = re.compile(
    r"updat|generat|export|creat|modif|scrap|fetch|retriev|sav|publi|stamp|last|version|actualiz|as.?of", re.I
)
"""Such a date tells when the file was made."""
_SPACE = re.compile(r"\s*")


def read_records(text: str, tick: Tick) -> list[Sheet]:
    """A sheet for each list, named by the keys that lead to it."""
    tables: dict[tuple[str, ...], list[Cells]] = {}
    try:
        values = list(_values(text))
        whole = as_records(values[0]) if len(values) == 1 else values
        for count, (path, cells) in enumerate(_rows(whole, (), {})):
            if not count % ROWS_PER_TICK:
                tick(0.5)
                check_shape(count)
            tables.setdefault(path, []).append(cells)
    except json.JSONDecodeError as error:
        raise InputError(f"The JSON is cut short or damaged at row {error.lineno:,}.") from None
    except RecursionError:
        raise InputError("The JSON is nested too deeply.") from None
    top = whole if isinstance(whole, dict) else {}
    grids = {
        key: grid
        for key, one in (top or {"": whole}).items()
        if (not tables or _HOLDER.search(key)) and not _records_in(one) and (grid := _grid(one))
    }
    if not tables and not grids:
        raise InputError("This JSON is not an export of SkillDesk, and has no list of records.")
    with_names(tables, {(key,): one for key, one in top.items() if isinstance(one, dict)})
    with_indexed_names(tables, top)
    for rows in tables.values() if (dated := _date_at(top)) else ():
        if not any(DATE.match(cell) or title in dated for one in rows[:50] for title, cell in one.items()):
            rows[:] = [dated | cells for cells in rows]
    several = len(tables) + len(grids) > 1
    return [
        *(_sheet((" ".join(path) or "records") * several, rows) for path, rows in tables.items()),
        *(Sheet(grid, list(range(1, len(grid) + 1)), key * several) for key, grid in grids.items()),
    ]


def _values(text: str) -> Iterator[Any]:
    """There may be one on each line. Numbers stay as they were written."""
    decode, at = json.JSONDecoder(parse_float=str, parse_int=str, parse_constant=str).raw_decode, 0
    text = text.rstrip()
    while at < len(text):
        value, at = decode(text, _SPACE.match(text, at).end())  # type: ignore[union-attr]
        yield value


def _sheet(name: str, records: list[Cells]) -> Sheet:
    header = tuple({title: None for cells in records for title in cells})
    for title in filter(_SIDES.match, header):
        # Among longer lists, one of two names stays a list too.
        both = _both(title)
        for cells in (one for one in records if title not in one and one.keys() >= set(both)):
            cells[title] = " / ".join(map(cells.pop, both))
        header = tuple({title: None for cells in records for title in cells})
    check_shape(len(records), len(header))
    check_cells(len(records) * len(header), sum(map(len, records)))
    rows = [tuple([cells.get(title, "") for title in header]) for cells in records]
    return Sheet(rows, list(range(1, len(rows) + 1)), name, header=header)


def _grid(value: Any) -> list[Row]:
    """A list of lists is a table as it stands."""
    rows = value if is_grid(value) else []
    check_shape(len(rows), max(map(len, rows), default=0))
    return [tuple(map(_text, row)) for row in rows if row]


def _records_in(value: Any) -> list[tuple[str, Record]]:
    """Those of a list or, each with its key, of an object that holds only like records or lists of them."""
    if isinstance(value, list):
        inner = (item if isinstance(item, list) else [item] for item in value)
        return [("", _unwrapped(one)) for items in inner for one in items if isinstance(one, dict)]
    if not isinstance(value, dict) or len(value) < 2 or any(map(_SIDE.match, value)):
        return []
    found = [
        [(key, one) for one in (item if isinstance(item, list) else [item]) if isinstance(one, dict)]
        for key, item in value.items()
    ]
    shapes = [own[0][1].keys() for own in found if own]
    alike = len(shapes) > 1 and all(2 * len(one & shapes[0]) > len(one | shapes[0]) for one in shapes)
    # Games keyed by their players differ in shape, but the same few names recur.
    alike |= len(shapes) > 5 and sum(map(len, shapes)) > 3 * len(set().union(*shapes)) > 0
    whole = all(isinstance(item, list | dict) for item in value.values())
    return [one for own in found for one in own] if alike and whole else []


def _unwrapped(record: Record) -> Record:
    """Some programs put each record under its kind: `{"match": {…}}`."""
    key = next(iter(record)) if len(record) == 1 else ""
    return record[key] if _WRAPPER.fullmatch(key) and isinstance(record[key], dict) else record


def _rows(value: Any, path: tuple[str, ...], above: Cells) -> Iterator[tuple[tuple[str, ...], Cells]]:
    """Each innermost record, after what the records that hold it say of themselves."""
    records = _records_in(value)
    if not records and isinstance(value, dict):
        names = (value[key] for key in (*_NAMING, "tournament") if isinstance(value.get(key), str))
        named = {"event": _text(name)} if (name := next(names, "")) else {}
        named |= _of_all(value, path)
        for key, inner in value.items():
            yield from _rows(inner, (*path, key), above | named)
    label = re.sub(r"(?:(?<=ch)e)?s$", "", path[-1]) if path else "event"
    if keyed := keyed_by_names([record for _, record in records[:50]]):
        records = [(key, with_entrants_listed(record, keyed)) for key, record in records]
    holders = _holders([record for _, record in records])
    keys_are = _meaning_of_keys(records)
    alike = _lack_keys([record for _, record in records], holders)
    for number, (key, record) in enumerate(records, 1):
        cells = {keys_are: key} if key and key not in record.values() else {}
        cells |= {"game" if "match" in record else "match": str(number)} if alike else {}
        for name, inner in record.items():
            if name not in holders:
                cells |= _cells(label if holders and name in _NAMING else name, inner)
        for name in holders:
            yield from _rows(record.get(name), (*path, name), above | cells)
        if not holders:
            own = {title: cell for title, cell in above.items() if title not in cells}
            yield path, own | cells


def _meaning_of_keys(records: list[tuple[str, Record]]) -> str:
    """A list is one player's own if its key is an opponent in the others."""
    keys = {key for key, _ in records}
    if all(map(DATE.fullmatch, keys)):
        return "date"
    if len(keys) == len(records):
        return "id"
    named = {one for _, record in records[:400] for one in record.values() if isinstance(one, str)}
    shared = {key for key in keys & named if key[:1].isalpha()}
    owned = len(shared) > 1 and not any(key in record.values() for key, record in records[:400])
    return "player" if owned else "round"


def _lack_keys(records: list[Record], holders: list[str]) -> bool:
    """Whether games that list their entrants are told apart neither by their days nor by their names."""
    inner = [one for record in records[:50] for name in holders for _, one in _records_in(record.get(name))]
    if not inner or _names_sides(inner) or _share_names(inner):
        return False
    told = [
        [one for key, one in record.items() if isinstance(one, str) and not key.lower().endswith("id")]
        for record in records
    ]
    days = [[one[:10] for one in own if DATE.fullmatch(one)][:1] for own in told]
    return len(set(map(tuple, days if any(days) else told))) < len(records)


def _of_all(holder: Record, path: tuple[str, ...]) -> Cells:
    """The date, or the one player, that the top of a file gives for all its matches."""
    told = (key for key, one in holder.items() if isinstance(one, str) and _OF_ALL.fullmatch(key))
    cells = {key: _text(holder[key]) for key in told}
    # The games may give only a list of scores, in the order of the one list of players.
    names = holder.get("players")
    if isinstance(names, list) and len(names) > 1 and all(isinstance(one, str) for one in names):
        games = [one for inner in holder.values() for _, one in _records_in(inner)[:20]]
        if games and all(_scores_all(one, len(names)) for one in games):
            cells |= _cells("players", names)
    return {} if len(path) > 1 else cells


def _scores_all(game: Record, count: int) -> bool:
    lists = [one for one in game.values() if isinstance(one, list)]
    return len(lists) == 1 and len(lists[0]) == count and not re.search(r"[^\W\d]", _text(lists[0]))


def _date_at(top: Record) -> Cells:
    """The first date that the top of a file gives, under any key, for records that have none."""
    inner = [(key, one) for key, one in top.items() if isinstance(one, dict) and not _records_in(one)][:20]
    fields = [*top.items(), *((f"{key} {name}", text) for key, one in inner for name, text in one.items())]
    dates = ((key, text) for key, text in fields if isinstance(text, str) and DATE.match(text))
    return next(({key: _text(text)} for key, text in dates if not _OF_THE_FILE.search(key)), {})


def _holders(records: list[Record]) -> list[str]:
    """The keys under which these records list others. A match has its sides, and its lists are its own."""
    sample = records[:: len(records) // 200 + 1]
    if _names_sides(sample):
        return []
    lists: dict[str, list[list[Record]]] = {}
    for one in sample:
        for key, inner in one.items():
            if listed := _records_in(inner):
                lists.setdefault(key, []).append([record for _, record in listed[:50]])
    scored = bool(lists) and _have_scores(sample)

    def holds(key: str) -> bool:
        inner = [record for listed in lists[key] for record in listed][:400]
        if scored and _share_names(sample) and not (_names_sides(inner) or _share_names(inner)):
            return False  # The rounds or legs of a match.
        if _lists_own_sides(sample, inner):
            return False
        if not scored and are_scores_by_name(inner):
            return True
        if _HOLDER.search(key) or (not scored and max(map(len, lists[key])) > _LONGEST_SPREAD):
            return True
        # Two sides stay in one row, where their keys say what they are.
        in_one_row = _SPREAD.search(key) and max(map(len, lists[key])) < 3
        if not (scored or in_one_row or _share_names(sample)) and _lists_entrants(key, lists):
            return True
        opposed = not _SPREAD.search(key) and (_names_sides(inner) or _share_names(inner))
        return opposed and (_have_scores(inner) or not (scored or _share_names(sample)))

    return list(filter(holds, lists))


def _lists_own_sides(records: list[Record], inner: list[Record]) -> bool:
    """Whether they list their sides by name, and the records within them name none of those."""
    names = {
        name
        for one in records
        for key, listed in one.items()
        if _SIDES.match(key) and isinstance(listed, list) and len(listed) > 1
        for name in listed
        if isinstance(name, str) and name[:1].isalpha()
    }
    said = str(inner)
    return bool(names) and not any(repr(name) in said for name in names) and not _names_sides(inner)


def _lists_entrants(key: str, lists: Mapping[str, list[list[Record]]]) -> bool:
    """Two lists of players in a record are its teams."""
    found = [name for name, games in lists.items() if not _INCIDENT.search(name) and are_entrants(games)]
    return found == [key]


def _names_sides(records: list[Record]) -> bool:
    return sum(bool(_SIDE.match(key)) for key in {key for one in records for key in one}) > 1


def _columns(records: list[Record]) -> dict[str, list[str]]:
    keys = [key for key, value in records[0].items() if not isinstance(value, list | dict)][:40]
    return {key: [str(one.get(key) or "").strip() for one in records] for key in keys}


def _share_names(records: list[Record]) -> bool:
    """Whether two keys have the same words, though never in one record, as the sides of matches do."""
    texts = [cells for cells in _columns(records).values() if all(cell[:1].isalpha() for cell in cells[:3])]
    return any(
        len(set(one) & set(other)) > 1 and not any(a == b != "" for a, b in zip(one, other, strict=True))
        for one, other in combinations(texts, 2)
    )


def _have_scores(records: list[Record]) -> bool:
    """Whether they have a score in one text, or small numbers under two keys that begin or end alike."""
    columns = {key: list(filter(None, cells)) for key, cells in _columns(records).items() if any(cells)}
    counts = [
        key.lower()
        for key, cells in columns.items()
        if all(cell.isdecimal() and len(cell) < 6 for cell in cells) and not key.lower().endswith("id")
    ]
    alike = (one[:4] == other[:4] or one[-4:] == other[-4:] for one, other in combinations(counts, 2))
    whole = (sum(map(bool, map(_SCORE.fullmatch, cells))) * 2 > len(cells) for cells in columns.values())
    return any(alike) or any(whole)


def _cells(title: str, value: Any) -> Cells:
    """`home: {name, goals}` gives `home` and `home goals`."""
    if isinstance(value, list) and any(isinstance(one, dict) for one in value):
        if len(value) > _LONGEST_SPREAD or not (_SPREAD.search(title) or _PLAYERS.fullmatch(title)):
            return _line_up(title, value) or {title: "; ".join(map(_in_words, value))}
        value = {str(number): one for number, one in enumerate(value, 1)}
        title = re.sub(r"(?<=player)_?(?:score|result|stat)$", "", title.removesuffix("s"), flags=re.I)
    if isinstance(value, Mapping):
        return {
            name: cell
            for key, one in value.items()
            for name, cell in _cells(_joined(title, key), one).items()
        }
    if isinstance(value, list) and len(value) == 2 and _SIDES.match(title):
        return dict(zip(_both(title), map(_text, value), strict=True))
    if is_grid(value) and len(value) == 2 and 2 < len(value[0]) == len(value[1]) < _LONGEST_SPREAD:
        # Each side's figures may be its sets, or an id, a score and more. Only a question can tell.
        pairs = list(map(_text, map(list, zip(*value, strict=True))))
        if all(re.fullmatch(r"\d+-\d+", pair) for pair in pairs):
            return {f"figure {number} of each": pair for number, pair in enumerate(pairs, 1)}
    return {trimmed(title): _text(value)}


def _both(title: str) -> list[str]:
    return [_SIDES.sub(rf"\1 {number}", title) for number in (1, 2)]


def _joined(title: str, key: str) -> str:
    """A thing's name is the thing itself: `team: {name}` is headed `team`."""
    if title[-1:].isdecimal() and _PLAYER_ID.fullmatch(key):
        return f"{title} id"
    return title if key == "name" and title else f"{title} {_SHORT_KEYS.get(key, key)}"


def _line_up(title: str, value: list[Any]) -> Cells:
    """A side's players by name, and apart from that all that is said of them. Empty for any other list."""
    key = next(filter(NAME.fullmatch, value[0]), "") if isinstance(value[0], dict) else ""
    named = all(isinstance(one, dict) and isinstance(one.get(key), str) for one in value)
    if not named or _INCIDENT.search(title) or any(map(_MOMENT.match, value[0])):
        return {}
    whole = {f"{title} notes": "; ".join(map(_in_words, value))} if len(value[0]) > 1 else {}
    return {title: " / ".join(_text(one[key]) for one in value)} | whole


def _in_words(value: Any) -> str:
    """For a list that says more of a match, such as its goals."""
    return " ".join(filter(None, _cells("", value).values()))


def _text(value: Any) -> str:
    """A pair of numbers is a score, a year and two more a date, a list of pairs sets, and names partners."""
    if isinstance(value, list):
        texts = list(map(_text, value))
        if any(isinstance(one, list) for one in value):
            scored = all(re.fullmatch(r".+ / -?[\d.]+", text) for text in texts)
            return ", ".join(text.replace(" / ", " ") for text in texts) if scored else " ".join(texts)
        if re.fullmatch(r"(?:19|20)\d\d-\d\d?-\d\d?", date := "-".join(texts)):
            return date
        if all(re.fullmatch(r"[\d.]*", text) for text in texts):
            return ("-" if len(texts) == 2 else ", ").join(filter(None, texts))
        return (" " if all(re.match(r"\d+[-:]\d", text) for text in texts) else " / ").join(texts)
    text = "" if value is None else str(value).lower() if isinstance(value, bool) else str(value)
    return trimmed(text).encode(errors="replace").decode()
