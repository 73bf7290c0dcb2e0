"""A row for each game of many, with everyone in one cell: `Ann 10, Bob 8, Cy 7`, or names alone."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from skilldesk.domain.errors import InputError
from skilldesk.domain.matches import Lineups, NewMatch
from skilldesk.domain.names import fold
from skilldesk.domain.results import Finish, Result
from skilldesk.importing.glossary import OUTCOME_WORDS
from skilldesk.importing.layouts.entrants import lowest_wins, ranking_sport
from skilldesk.importing.layouts.layout import Layout
from skilldesk.importing.layouts.named_winners import with_tie_broken
from skilldesk.importing.recognition import Columns
from skilldesk.importing.rows import Rows
from skilldesk.importing.sides import checked_player
from skilldesk.sports import DRAW
from skilldesk.sports.scores import places_by

Entries = list[tuple[str, float]]

_ASIDE = re.compile(r"(?<=\d) ?(?:\*|\([^\W\d]{1,4}\))")
_BETWEEN = re.compile(r"[,;>|/&+\n]")
_LAST_AND = re.compile(r",? (?:and|und|et|y|e|en|og|och|i|и) (?=[^,;]+$)")
_AND = re.compile(f"(.+?){_LAST_AND.pattern}(.+)")
_NESTED = re.compile("[;>|]")
_MATES = "\x1f"
_PLACED = re.compile(r"^\d\d?[.)] ")
_NUMBER = r"[-+]?\d{1,9}(?:\.\d{1,6})?"
_ENTRY = re.compile(rf"([^\W\d].{{0,60}}?)(?: ?[:=] ?| \(?)({_NUMBER})\)?")
_LOOSE_ENTRY = re.compile(rf"([^\W\d][^\d,;>|/&+:=()\n]{{0,60}}?) ?[:=(]? ?({_NUMBER})\)?[,;>|/&+\s]*")
_NUMBERS = re.compile(rf"\[?{_NUMBER}(?:(?: ?[,;|/+] ?|[- ]){_NUMBER})+\]?")
_LONGEST = 2_000


def _plain_entries(cell: str) -> Entries:
    found = [_ENTRY.fullmatch(part.strip()) for part in re.split("[,;]", _ASIDE.sub("", cell))]
    return [(one[1], float(one[2])) for one in found if one] if all(found) and len(found) > 1 else []


def entries_in(cell: str) -> Entries:
    """Also from `Ann:10 Bob:8` and `A10+B8`."""
    if (plain := _plain_entries(cell)) or len(cell) > _LONGEST:
        return plain
    cell = re.sub(r"['\"]", "", cell[1:-1]) if cell.startswith("{") else cell
    found = [] if _LOOSE_ENTRY.sub("", cell) else _LOOSE_ENTRY.findall(cell)
    return [(name, float(score)) for name, score in found] if len(found) > 1 else []


def names_in(cell: str) -> list[str]:
    """A link or a path lists nobody."""
    if "://" in cell or cell.startswith("/"):
        return [cell]
    return [name for part in _BETWEEN.split(cell) if (name := _PLACED.sub("", part.strip(" '\"[]")))]


def with_commas(cells: list[str]) -> list[str]:
    """Spaces or dashes part the names if nothing else does, and the same few turn up in many line-ups.

    In `Ann,Bob;Cy,Di` the commas part teammates, who are kept together.
    """
    known = {name for cell in cells[:400] for name in names_in(cell)}
    # The last of a list may follow an `and`, if it stands between people who are listed elsewhere.
    if any(known.intersection(found.groups()) for found in map(_AND.fullmatch, known) if found):
        cells = [_LAST_AND.sub(", ", cell) for cell in cells]
    sample = cells[:400]
    if any(_NESTED.search(cell) and re.search("[,+&]", cell) and not entries_in(cell) for cell in sample):
        return [re.sub(" ?[,+&] ?", _MATES, cell) for cell in cells]
    for joint in (
        (" - ", " ") if not any(_BETWEEN.search(cell) or entries_in(cell) for cell in sample) else ()
    ):
        lists = [cell.split(joint) for cell in sample]
        firsts, later = {one[0] for one in lists}, {name for one in lists for name in one[1:]}
        if len(set(sample)) > len(firsts | later) and len(firsts & later) * 2 > len(firsts):
            return [cell.replace(joint, ",") for cell in cells]
    return cells


def scores_for(names: list[str], cell: str) -> list[float]:
    """From a list of as many numbers, or of the same names with theirs. Else none."""
    if len(cell) < _LONGEST and _NUMBERS.fullmatch(cell):
        numbers = list(map(float, re.findall(r"(?:(?<!\d)-)?[\d.]+", cell)))
        return numbers if len(numbers) == len(names) else []
    scores = dict(entries_in(cell))
    return [scores[name] for name in names] if scores.keys() == set(names) else []


def _recognise(columns: Columns) -> bool:
    if len(columns["player"]) == 1 and (columns.layout_chosen or not columns.is_settled):
        return True
    for at in columns.free(lambda one: not one.side)[:60]:
        cells = columns.cells(at)[:40]
        if columns.profile.is_filled(at) and sum(map(bool, map(_plain_entries, cells))) > 0.8 * len(cells):
            columns.give("player", [at])
    return len(columns["player"]) == 1 and any(map(_plain_entries, columns.cells(columns["player"][0])))


def _read(rows: Rows) -> Iterator[NewMatch]:
    cells, scored, told = with_commas(rows.cells("player")), rows.cells("score"), rows.cells("winner", ", ")
    sport, has_winner = ranking_sport(rows).name, "winner" in rows.columns
    inline = sum(map(bool, map(entries_in, cells[:200]))) * 2 > len(cells[:200])
    inline |= any(map(_plain_entries, cells[:200]))
    # `Winner, Other players` leaves the winner out of the list.
    apart = has_winner and not any(
        fold(name) in fold(cell)
        for one, cell in zip(told[:200], cells, strict=False)
        for name in names_in(one)
    )

    def entrants(cell: str, scores: str) -> tuple[list[str], list[float]]:
        if inline:
            return [name for name, _ in entries_in(cell)], [score for _, score in entries_in(cell)]
        return names_in(cell), scores_for(names_in(cell), scores)

    by_scores = (inline or "score" in rows.columns) and not has_winner
    numbers = [entrants(*row)[1] for row in zip(cells[:200], scored, strict=False)]
    # People list the winner first, so an order that all rows keep shows which end is best.
    orders = [low for low in (False, True) if all(row == sorted(row, reverse=not low) for row in numbers)]
    placed = any(rows.columns.headings[at].says("place") for at in rows.columns["score"])
    low_wins = by_scores and (placed or lowest_wins(rows, orders[0] if len(orders) == 1 else None))

    def contest(cell: str, written: str, winners: str) -> tuple[Lineups, Result]:
        names, scores = entrants(cell, written)
        if (by_scores or inline) and not scores:
            raise InputError(f"“{cell[:40]}” is not a list of names, each with a score.", field="player")
        if apart and not scores:
            names = [*names_in(winners), *names]
        if len(names) < 2:
            raise InputError("A match needs two sides, each with a player.", field="player")
        if by_scores:
            starred = ["*" in part for part in re.split("[,;]", cell)]
            finishes = _by_scores(scores, low_wins, starred if len(starred) == len(scores) else ())
        elif has_winner:
            finishes = _by_winners(names, scores, names_in(winners))
        else:
            names, places = _in_order(cell, names)
            finishes = tuple(map(Finish, places_by(places)))
        if by_scores and placed:
            finishes = tuple(Finish(end.place) for end in finishes)
        sides = (tuple(checked_player(one, "player") for one in name.split(_MATES)) for name in names)
        return contest_of(rows, tuple(sides), Result(sport, finishes))

    contests = rows.each(contest, cells, scored, told)
    for index in rows.sound(True for _ in cells):
        yield rows.match(index, *contests[index])


def contest_of(rows: Rows, sides: Lineups, result: Result) -> tuple[Lineups, Result]:
    """Those who finished alike are one side, if they are said to be partners."""
    if not rows.choices.partners or not sides:
        return sides, result
    teams: dict[Finish, tuple[str, ...]] = {}
    for side, finish in zip(sides, result.finishes, strict=True):
        teams[finish] = teams.get(finish, ()) + side
    if len(teams) < 2:
        raise InputError("All have the same result, so the teams cannot be told apart.")
    places = places_by([finish.place for finish in teams])
    finishes = (finish._replace(place=place) for finish, place in zip(teams, places, strict=True))
    return tuple(teams.values()), replace(result, finishes=tuple(finishes))


def _in_order(cell: str, names: list[str]) -> tuple[list[str], list[int]]:
    """With the ties of `Ann > Bob = Cy`, or of `1. Ann, 2. Bob, 2. Cy`."""
    given = [int(one) for one in re.findall(r"(?:^|[,;>|] ?)(\d\d?)[.)] ", cell)]
    places = given if len(given) == len(names) else range(len(names))
    level = [
        (one.strip(), place) for name, place in zip(names, places, strict=True) for one in name.split("=")
    ]
    return [name for name, _ in level], [place for _, place in level]


def _by_scores(scores: list[float], low_wins: bool, won: Sequence[bool]) -> tuple[Finish, ...]:
    places = places_by([score if low_wins else -score for score in scores])
    return tuple(map(Finish, with_tie_broken(places, won) if won else places, scores))


def _by_winners(names: list[str], scores: list[float], winners: list[str]) -> tuple[Finish, ...]:
    """The scores place the rest if they agree with the winners. Games differ in which end is best."""
    ranks = winners_first(names, winners)
    if set(ranks) == {1} and len(winners) > 1 and len(set(scores)) != 1:
        raise InputError(
            "Everyone is named as a winner, as in a co-operative game. If it was a draw, write draw.",
            field="winner",
        )
    won = [rank == 1 for rank in ranks]
    for finishes in (_by_scores(scores, low_wins, won) for low_wins in (False, True) if scores):
        if [end.place == 1 for end in finishes] == won:
            return finishes
    return tuple(map(Finish, places_by(ranks)))


def winners_first(names: list[str], winners: list[str]) -> list[int]:
    """All but the winners share the second place."""
    if not winners:
        raise InputError("No winner is named.", field="winner")
    strangers = [winner for winner in winners if fold(winner) not in map(fold, names)]
    if strangers and (len(winners) > 1 or len(winners[0]) < 2 or OUTCOME_WORDS.get(fold(winners[0])) != DRAW):
        raise InputError(f"The winner, “{strangers[0]}”, is not among the players.", field="winner")
    return [1 if strangers or fold(name) in map(fold, winners) else 2 for name in names]


LISTS = Layout("lists", "Names listed in a cell", ("player", "score", "winner"), _recognise, _read)
