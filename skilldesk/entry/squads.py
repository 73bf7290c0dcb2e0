"""Squads as text that people type or paste."""

from collections.abc import Callable, Mapping, Sequence
from itertools import zip_longest

from skilldesk.domain.errors import InputError
from skilldesk.domain.names import fold, tidy
from skilldesk.domain.patterns import regex

_SURNAME_FIRST = regex(r"[^\s,;]+, [^,;]+")
_BULLET = regex(r"^(?:[-*•]|\d+[.)])\s+")
_LISTED = regex(r'(?:"[^"]*"|“[^“”]*”|[^,;])+')
_QUOTED = regex(r'"[^"]*"|“[^“”]*”')
_AND = regex(r"(?:^| )(?:and|&) ")
_HEADINGS = {"player", "players", "name", "team", "squad"}


def read_squads(text: str, known: Callable[[str], object]) -> dict[str, list[str]]:
    """Each team's names. `known` tells whether a name is a player's, which is then never split.

    A team starts with `Europe:`, or with its name alone after a blank line. Its players follow, a line each
    or parted by commas, with `and` before the last. A name in quotes stays whole.
    Cells from a spreadsheet are a column per team, or a player and a team in each row.
    """
    lines = text.splitlines()
    if ":" not in text and "\t" in text.strip():
        return _from_cells([[tidy(cell) for cell in line.split("\t")] for line in lines if line.strip()])
    squads: dict[str, list[str]] = {}
    team = ""
    for line in map(tidy, (line.strip().replace("\t", ";") for line in lines)):
        heading, colon, rest = line.partition(":")
        if not line:
            team = team if ":" in text or not squads.get(team) else ""
        elif not team and not colon and (":" in text or "," in line):
            raise InputError(f"Name the team before “{line[:40]}”, like “Europe:”.", field="squads")
        elif not team or (colon and not known(line)):
            team = next((name for name in squads if fold(name) == fold(heading)), heading.strip())
            squads.setdefault(team, []).extend(_names(rest, known))
        else:
            line = _BULLET.sub("", line)
            is_one = _SURNAME_FIRST.fullmatch(line) and not (_AND.search(line) or _QUOTED.search(line))
            squads[team] += [line] if is_one else _names(line, known)
    if empty := [team for team, names in squads.items() if not names]:
        raise InputError(f"The team “{empty[0]}” has no players.", field="squads")
    return squads


def _names(text: str, known: Callable[[str], object]) -> list[str]:
    parts = [part for part in map(tidy, _LISTED.findall(text)) if part]
    if len(parts) > 1 and known(text):
        return [tidy(text)]
    return [name for part in parts for name in _parted_at_and(part, known)]


def _parted_at_and(text: str, known: Callable[[str], object]) -> list[str]:
    """`Ann Lee and Bo Ray` is two, but an unknown `Bosnia and Herzegovina` could be either."""
    masked = _QUOTED.sub(lambda quoted: "_" * len(quoted[0]), text)
    joints = list(_AND.finditer(masked))
    if not joints or known(text):
        return [tidy(text[1:-1]) if _QUOTED.fullmatch(text) else text]
    if joints[0].start() == 0:
        return _parted_at_and(text[joints[0].end() :], known)
    for joint in joints:
        halves = text[: joint.start()], text[joint.end() :]
        settled = [bool(known(half) or _QUOTED.fullmatch(half)) for half in halves]
        in_full = all(" " in half and not half.startswith("the ") for half in halves)
        if all(settled) or (len(joints) == 1 and (in_full or any(map(_QUOTED.fullmatch, halves)))):
            return [name for half in halves for name in _parted_at_and(half, known)]
    raise InputError(
        f"“{text[:60]}” could be one name or two. For two, put a comma between them. For one, put it in "
        "quotes.",
        field="squads",
    )


def _from_cells(rows: list[list[str]]) -> dict[str, list[str]]:
    if all(fold(cell) in _HEADINGS for cell in rows[0]):
        rows = rows[1:]
    columns = [[cell for cell in column if cell] for column in zip_longest(*rows)]
    columns = [column for column in columns if column]
    repeating = [column for column in columns if len(set(column)) < len(column) == len(rows)]
    if len(columns) != 2 or len(repeating) != 1 or len(columns[0]) != len(columns[1]):
        return {team: names for team, *names in columns}
    squads: dict[str, list[str]] = {}
    for team, name in zip(repeating[0], columns[columns[0] is repeating[0]], strict=True):
        squads.setdefault(team, []).append(name)
    return squads


def squads_text(squads: Mapping[str, Sequence[str]]) -> str:
    return "\n\n".join("\n".join([f"{team}:", *names]) for team, names in squads.items())
