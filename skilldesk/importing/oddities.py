"""What makes a reading unlikely, though each of its rows can be read."""

from collections.abc import Iterator
from itertools import pairwise
from math import inf

from skilldesk.domain.matches import NewMatch
from skilldesk.domain.names import fold
from skilldesk.domain.results import Status
from skilldesk.importing.headers import heading, words_of
from skilldesk.importing.layouts.lists import names_in
from skilldesk.importing.profile import HALVES, Holds
from skilldesk.importing.readings import FAR_FETCHED, MARGIN, STRANGERS, Penalty, Reading
from skilldesk.importing.recognition import Columns
from skilldesk.sports.scores import read_score


def oddities(reading: Reading, columns: Columns, guessed: bool) -> Iterator[Penalty]:
    """`guessed` says that the reading does not follow from the headings."""
    yield from _strangers(reading, columns)
    if len(columns.sides[0]) > 1 and sum(map(_names_twice, reading.matches[:20])) * 2 > len(
        reading.matches[:20]
    ):
        yield Penalty(FAR_FETCHED, MARGIN + 2, "Some columns may only repeat the sides.")
    keys = columns.profile.holding(columns["match"] + columns["team"], Holds.TEXT)
    if any(columns.profile.shares_names(at, columns["player"]) for at in keys if at not in columns["place"]):
        yield Penalty(FAR_FETCHED, MARGIN + 2, f"The names in {columns.titles(keys)} may be of opponents.")
    named = [at for side in columns.sides for at in side]
    if len({_is_worded(columns, at) for at in named if columns.cells(at)}) > 1:
        yield Penalty(FAR_FETCHED, MARGIN + 2, f"Not all of {columns.titles(named)} hold names.")
    if (
        "side1" in columns
        and "winner" not in columns
        and any(_counts(columns, at, 2, inf) for at in columns["result"])
    ):
        yield Penalty(FAR_FETCHED, MARGIN, f"One number in {columns.titles(columns['result'])} is no result.")
    if "side1" in columns and misreads_letters(reading, columns):
        told = columns.titles(columns["winner"] + columns["result"])
        yield Penalty(FAR_FETCHED, MARGIN + 2, f"The letters in {told} may mean something else.")
    if (
        len({columns.headings[at].side for at in named}) == 1 < len(set(named))
        and columns.headings[named[0]].side
    ):
        yield Penalty(FAR_FETCHED, MARGIN + 2, f"{columns.titles(named)} seem to be of one side.")
    if len(named) > 2 and len(columns["score1"]) == 1 and all(_has_own_score(columns, at) for at in named):
        yield Penalty("a score each", MARGIN + 2, f"Each of {columns.titles(named)} has a score.")
    played = [one.result.finishes for one in reading.matches if one.result.status is Status.PLAYED]
    if (
        len(played) > 1
        and reading.layout.name == "entrants"
        and all(end.place == 1 for one in played for end in one)
    ):
        yield Penalty(FAR_FETCHED, MARGIN + 2, "Every match would be a draw.")
    if (
        "side1" in columns
        and any(columns.profile.names(at) == {"x"} for at in columns["winner"])
        and all(end.place == 1 for one in played for end in one)
    ):
        yield Penalty(FAR_FETCHED, MARGIN, f"A cross in {columns.titles(columns['winner'])} may mark a win.")
    if _in_twos(columns):
        yield Penalty(FAR_FETCHED, MARGIN + 2, "Each match may have a row for each side.")
    if len(columns["loser"]) == 1 and _one_against_many(reading):
        doubt = f"Those in {columns.titles(columns['loser'])} may have played each for themselves."
        yield Penalty("one against many", MARGIN + 3, doubt)
    if crossed_by_headings(columns):
        yield Penalty(
            "crossed headings", MARGIN + 2, "Each side's score seems to stand under the other's heading."
        )
    alone = columns["player"] if reading.layout.name == "entrants" and len(columns["player"]) == 1 else []
    if (
        any(heading(columns.written[at]).numbers for at in alone)
        and len(columns.profile.holding(columns.free(), Holds.TEXT)) > 0
    ):
        yield Penalty("numbered entrant", MARGIN + 2, f"{columns.titles(alone)} may have a counterpart.")
    if places_are_seats(reading, columns):
        titles = columns.titles(columns["place"]), columns.titles(spare_scores(columns))
        yield Penalty("seats", 2, "{} may be the order of play, since {} does not follow it.".format(*titles))
    if not played and any(one.name == "contradiction" for one in reading.proposal.penalties):
        yield Penalty(FAR_FETCHED, MARGIN + 2)  # No result is left.
    yield from _unlike_players(reading, columns)
    if not guessed:
        return
    first, second = columns.sides
    unplayed = all(one.result.status is Status.PENDING for one in reading.matches)
    seats = columns["player"] if reading.layout.name == "orders" else []
    if (
        len(reading.held_back) * 4 > len(reading.outcomes) > 0
        or (unplayed and any(columns.headings[at].says("winner") for at in first + second))
        or ("loser" in columns and any(columns.headings[at].says("home", "second") for at in first + second))
        or ("side1" in columns and any(_counts(columns, at, 3, 12) for at in columns["winner"]))
        or ("loser" in columns and any(columns.headings[at].senses == {"loser"} for at in first))
        or ("loser" in columns and not any(columns.written) and _all_numbers(columns))
        or any(_stands_apart(columns, at, seats) for at in seats)
        or _is_a_list_of_people(columns)
        or _are_figures_beside_names(columns)
    ):
        yield Penalty(FAR_FETCHED, 2)


def _unlike_players(reading: Reading, columns: Columns) -> Iterator[Penalty]:
    headings = [columns.headings[at] for at in columns["player"]]
    named = columns.profile.holding(
        columns.free(lambda one: one.says("name", "opponent") and not one.topics), Holds.TEXT
    )
    numbered = reading.layout.name == "lineups" and all(one.numbers for one in headings)
    clubs = reading.layout.name == "entrants" and all(one.senses == {"team"} for one in headings)
    if named and (numbered or clubs):
        yield Penalty("players", MARGIN, f"The players may be in {columns.titles(named[:1])}.")
    if reading.layout.name == "entrants" and len(reading.matches) == 1 and "place" not in columns:
        blanks, rows = len(columns.headings) - 1, columns.table.rows[:400]
        if sum(row.count("") == blanks > 1 and not row[columns["player"][0]] for row in rows) > 1:
            yield Penalty("titles", 0, "The titles among the rows may each head a race of its own.")


def _is_a_list_of_people(columns: Columns) -> bool:
    """Whether one side never plays twice, and the other, such as their club, never stands in its place."""
    profile, (first, second) = columns.profile, columns.sides
    if (
        len(first) != 1
        or len(columns.table.rows) < 12
        or first == second
        or profile.shares_names(first[0], second)
    ):
        return False
    repeats = sorted(_repeats(columns, at) / (len(columns.cells(at)) or 1) for at in first + second)
    return repeats[0] < 0.03 and repeats[-1] > 0.3 and not any(map(profile.is_constant, first + second))


def _are_figures_beside_names(columns: Columns) -> bool:
    """Whether the sides would be a few small numbers, though a column has names."""
    profile, named = columns.profile, [at for side in columns.sides for at in side]
    small = bool(named) and all(
        len(cell) < 2 and cell.isdecimal() for at in named for cell in columns.cells(at)
    )
    return small and bool(profile.holding(columns.free(lambda one: one.is_name), Holds.TEXT))


def spare_scores(columns: Columns) -> list[int]:
    return columns.profile.holding(columns["score"] + columns.about("points", "score"), Holds.NUMBERS)[:1]


def places_are_seats(reading: Reading, columns: Columns) -> bool:
    """Whether, in most games of a few, the scores neither rise nor fall with the places."""
    scores = spare_scores(columns) if reading.layout.name == "entrants" and "place" in columns else []
    if not scores or len(reading.matches) < 2:
        return False
    index = {line: at for at, line in enumerate(columns.table.lines[:2_000])}
    mixed = 0
    for match in (one for one in reading.matches[:100] if one.row in index and len(one.sides) < 9):
        rows = columns.table.rows[index[match.row] :][: len(match.sides)]
        pairs = [(read_score(row[columns["place"][0]]), read_score(row[scores[0]])) for row in rows]
        ordered = [score for _, score in sorted((a, b) for a, b in pairs if a is not None and b)]
        mixed += ordered not in (sorted(ordered), sorted(ordered, reverse=True))
    return mixed * 2 > len(reading.matches[:100])


def misreads_letters(reading: Reading, columns: Columns) -> bool:
    """A column of single letters, of which one is taken for `versus`, or none for a win."""
    told = columns["winner"] + columns["result"]
    if len(told) != 1 or "score1" in columns or columns.outcomes or len(reading.matches) < 3:
        return False
    letters = columns.profile.names(told[0])
    if len(letters) < 2 or not all(len(one) == 1 and one.isalpha() for one in letters):
        return False
    won = any(len({end.place for end in one.result.finishes}) > 1 for one in reading.matches)
    # Without an L, a D as common as W may be a defeat.
    defeats = letters - {"t", "e", "n"} == {"w", "d"} and len(reading.matches) > 9
    defeats = defeats and sum(cell in "dD" for cell in columns.cells(told[0])) * 4 > len(
        columns.cells(told[0])
    )
    return not won or defeats or reading.holds_many_back or ("v" in letters and "d" not in letters)


def _has_own_score(columns: Columns, at: int) -> bool:
    """As `East` has in `East score`."""
    own, scores = set(words_of(columns.written[at])), columns["score1"] + columns["score2"]
    others = columns.free(lambda one: one.says("score", "points"))[:40]
    return bool(own) and any(own < set(words_of(columns.written[one])) for one in scores + others)


def _one_against_many(reading: Reading) -> bool:
    sizes = [
        (len(one.sides[0]), len(names_in("/".join(one.sides[-1]).replace(",", ""))))
        for one in reading.matches
    ]
    return sum(first == 1 < second for first, second in sizes) > 0.7 * len(sizes)


def _in_twos(columns: Columns) -> bool:
    """Whether a `Team` that is no side takes turns down the rows."""
    if "side1" not in columns or len(columns.table.rows) < 6:
        return False
    if (first := columns.table.samples[columns["side1"][0]][:20])[::2] == first[1::2]:
        return False  # Both rows name the same sides.
    teams = [at for at, one in enumerate(columns.headings[:40]) if one.senses == {"team"} and not one.numbers]
    turns = [columns.table.samples[at][:20] for at in teams if at not in columns["side1"] + columns["side2"]]
    return any(len(set(cells[::2])) == len(set(cells[1::2])) == len(set(cells)) - 1 for cells in turns)


def _all_numbers(columns: Columns) -> bool:
    """Whether the sides are numbers, beside two more that would be their scores."""
    numbers = columns.profile.holding([*columns["winner"], *columns.free()], Holds.NUMBERS)
    return columns["winner"][0] in numbers and len(numbers) == len(columns["winner"]) + 2


def _is_worded(columns: Columns, at: int) -> bool:
    cells = columns.cells(at)[:40]
    lettered = sum(any(map(str.isalpha, cell)) for cell in cells) * 4 > len(cells)
    return lettered and (columns.profile.holds(at) is not Holds.FLAGS or len(max(cells, key=len)) < 2)


def crossed_by_headings(columns: Columns) -> bool:
    """Whether a score is headed by a word that only the other side's heading has."""
    headed = [columns[name][:1] for name in ("side1", "side2", "score1", "score2")]
    if not all(headed):
        return False
    first, second, one, other = (set(map(fold, words_of(columns.written[at]))) for (at,) in headed)
    return bool((second - first) & (one - other) or (first - second) & (other - one))


def _names_twice(match: NewMatch) -> bool:
    """As `Ann Lee` and `Ann Lee (NZL)` do."""
    names = sorted(name for side in match.sides for name in side)
    return any(other.startswith(f"{one} (") for one, other in pairwise(names))


def _counts(columns: Columns, at: int, least: int, most: float) -> bool:
    """Whether it has too many different numbers to say who won."""
    profile, sides = columns.profile, columns["side1"] + columns["side2"]
    return (
        profile.holds(at) is Holds.NUMBERS
        and least < len(profile.names(at) - HALVES) < most
        and not profile.repeats(at, sides)
    )


def _repeats(columns: Columns, at: int) -> int:
    return len(columns.cells(at)) - len(set(columns.cells(at)))


def _stands_apart(columns: Columns, at: int, among: list[int]) -> bool:
    """Whether its words recur, but in none of the other columns."""
    names = columns.profile.names
    return _repeats(columns, at) > 1 and all(names(at).isdisjoint(names(one)) for one in among if one != at)


def _strangers(reading: Reading, columns: Columns) -> Iterator[Penalty]:
    """Words that recur, but never on the other side, are more often maps, colours or clubs than opponents."""
    profile, (first, second) = columns.profile, columns.sides
    if not first or first == second or not profile.holding(first + second, Holds.TEXT):
        return
    pair = [first[0], second[0]]
    written = [heading(columns.written[at]) for at in pair]
    headed = all(one.side or one.numbers for one in written) and bool(written[0].unknown) == bool(
        written[1].unknown
    )
    alike = columns.twins(pair) or columns.written[pair[0]] == columns.written[pair[1]] != ""
    shared = any(not profile.names(one).isdisjoint(profile.names(other)) for one in first for other in second)
    if headed or alike or shared or not any(_repeats(columns, at) for at in pair):
        return
    doubt = f"No name stands in both {columns.titles(pair)}, so they may not be opponents."
    opposed = any(columns.headings[at].says("second") for at in second)
    if opposed and "loser" not in columns:
        return
    if not reading.is_decisive or reading.layout.name == "counts" or _decided_by_a_label(columns):
        yield Penalty(FAR_FETCHED, MARGIN, doubt)
    else:
        yield Penalty(STRANGERS, 1 if _are_two_squads(columns, pair) else 2, doubt)


def _are_two_squads(columns: Columns, pair: list[int]) -> bool:
    """Like numbers of names, each of which meets several of the others."""
    fewer, more = sorted(len(columns.profile.names(at)) for at in pair)
    mixed = not any(columns.profile.follows(one, [other]) for one, other in (pair, pair[::-1]))
    return mixed and fewer > 3 and more < 2 * fewer and all(_repeats(columns, at) > more for at in pair)


def _decided_by_a_label(columns: Columns) -> bool:
    """Whether a side or a number of the result runs on for several rows, as the label of a game does."""
    telling = columns["winner"] + columns["score1"] + columns["score2"]
    for at in columns.profile.holding(telling, Holds.NUMBERS) + columns.sides[0]:
        cells = columns.table.samples[at][:20]
        if 1 < 1 + sum(map(str.__ne__, cells, cells[1:])) == len(set(cells)) <= len(cells) / 2:
            return True
    return False
