"""Proposals for a list of entrants whose headings say too little: who, in which match, and by what."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise, permutations

from skilldesk.importing.cells import Kind, is_blank, ordinal_in
from skilldesk.importing.layouts.entrants import are_name_parts, recognise_player
from skilldesk.importing.layouts.races import are_scattered, holds_places
from skilldesk.importing.layouts.showings import PLACE_WORDS, are_times, seconds_in
from skilldesk.importing.outcome_words import unknown_outcomes
from skilldesk.importing.profile import Holds
from skilldesk.importing.readings import BY_CONTENT, MARGIN, Penalty, Proposal
from skilldesk.importing.recognition import Columns
from skilldesk.importing.team_sheets import FIRST_ROWS, Games, games_in, in_teams
from skilldesk.sports.scores import read_score

_PAID_IN = re.compile(r"buy[ _-]?in|re-?buy|stake", re.IGNORECASE)


def entrants_by_content(columns: Columns) -> Iterator[Proposal]:
    profile = columns.profile
    numbers = columns.holding(columns.free(lambda one: not one.says("half")), Kind.NUMBER)[:200]
    placed = [at for at in numbers if holds_places(columns, at)]
    for rank, player in enumerate(_players(columns)):
        doubt = f"The entrants seem to be in {columns.titles(player)}, but what decides their places?"
        names = list(filter(any, zip(*(columns.table.samples[at] for at in player), strict=True)))
        once = len(set(names)) == len(names)
        timed = [at for at in columns.free()[:60] if are_times(columns, at)]
        # Different names beside places or times are the results of a race.
        raced = len(set(names)) > 0.8 * len(names) and not profile.pools and bool(timed or placed)
        raced &= bool(timed) or (len(placed) < 3 and not columns.headings[player[0]].is_name)
        weight = MARGIN + rank + 2 * bool(profile.pools) - 2.5 * raced
        penalties = (BY_CONTENT, Penalty("entrants", weight, doubt))
        for found in (timed, numbers) if once and not _are_codes(columns, player[0]) else ():
            if sum(any(map(is_blank, columns.table.samples[at])) for at in found) > 2:
                # People miss some of a series.
                own = [at for at in found if not columns.headings[at].says("place", "points", "id")]
                own = [at for at in own if at not in _totals(columns, numbers)]
                yield Proposal("races", penalties, {"player": player, "score": own})
        if once and len(placed) > 2 and not (timed or are_scattered(placed)):
            # Several columns that each rank everyone are too orderly to be anything else.
            ranked = len(placed) > len(numbers) - 3 and any(
                not cell[0].isdigit() for at in placed for cell in columns.cells(at)
            )
            yield Proposal("races", penalties[: 1 if ranked else 2], {"player": player, "score": placed})
        classes = _classes(columns, player, timed) if raced else []
        key = classes or ([] if once else _match_key(columns, player))
        listed = Proposal("entrants", penalties, {"player": player, **({"match": key} if key else {})})
        yield listed
        yield from _measures(columns, listed, [at for at in numbers if at not in key], once)


def _players(columns: Columns) -> list[Sequence[int]]:
    headed, profile = columns.with_fields(columns.fields), columns.profile
    recognise_player(headed)
    texts = [at for at in profile.holding(columns.free(), Holds.TEXT)[:20] if profile.is_filled(at)]
    texts.sort(key=lambda at: (_are_codes(columns, at), -len(set(columns.cells(at)))))
    # The name of a match stands in the rows of all its entrants.
    texts = [at for at in texts if _changes(columns, [at]) > 0.6]
    texts = [
        at for at in texts if columns.headings[at].unknown or not columns.headings[at].says("match", "round")
    ]
    # A few teams that keep recurring only label the sides.
    few = max(4, len(columns.table.rows[:FIRST_ROWS]) / 15)
    if all(columns.headings[at].says("team") and len(profile.names(at)) < few for at in headed["player"]):
        named = [
            at for at in texts if columns.headings[at].says("name", "player") and at not in headed["player"]
        ]
        if named and headed["player"]:
            return [named[:1], headed["player"]]
    # A figure in a heading, as in `5m`, does not make names of what stands under it.
    if any(columns.headings[at].senses or not _are_codes(columns, at) for at in headed["player"]):
        return [headed["player"]]
    pairs = [(at, at + 1) for at in sorted(texts) if at + 1 in texts and texts[0] in (at, at + 1)]
    whole = [pair for pair in pairs if are_name_parts(columns, pair) and _are_varied(columns, pair)]
    return [*whole[:1], *([at] for at in texts[:2])][:2]


def _are_varied(columns: Columns, pair: Sequence[int]) -> bool:
    """Given names and surnames are about as many, where clubs and countries are far fewer than people."""
    few, many = sorted(len(set(columns.cells(at))) for at in pair)
    return few > max(2, many / 2.5) and not any(_are_codes(columns, at) for at in pair)


def _classes(columns: Columns, player: Sequence[int], timed: list[int]) -> list[int]:
    """A column in whose runs the times rise, and then start again."""
    rows = columns.table.rows[:FIRST_ROWS]
    for clock in timed[:3]:
        times = [(row, seconds) for row in rows if (seconds := seconds_in(row[clock]))]
        falls = [(one, other) for (one, before), (other, after) in pairwise(times) if after < before]
        fitting = [
            at
            for at in columns.free()[:30]
            if falls and at not in player and _changes(columns, [at]) < 0.4
            if all(one[at] != other[at] for one, other in falls)
        ]
        if fitting:
            return sorted(fitting, key=lambda at: columns.profile.holds(at) is not Holds.TEXT)[:1]
    return []


def _are_codes(columns: Columns, at: int) -> bool:
    cells = columns.cells(at)[:40]
    coded = sum(any(map(str.isdigit, cell)) or (len(cell) < 4 and cell.isupper()) for cell in cells)
    return columns.headings[at].says("id") or coded * 2 > len(cells)


def _changes(columns: Columns, key: Sequence[int]) -> float:
    """The share of rows that differ from the one above."""
    cells = [[row[at] for at in key] for row in columns.table.rows[:FIRST_ROWS]]
    return sum(one != other for one, other in pairwise(cells)) / (len(cells) - 1 or 1)


def _match_key(columns: Columns, player: Sequence[int]) -> list[int]:
    """The fewest further columns that cut the rows into runs in which nobody is listed twice."""

    def parts(key: list[int]) -> bool:
        games = games_in(columns, key)
        sound = sum(1 < len(game) == len({tuple(row[at] for at in player) for row in game}) for game in games)
        return sound >= 0.8 * len(games)

    free = [at for at in columns.free()[:30] if at not in player and columns.profile.is_filled(at)]
    runs = sorted(
        (at for at in free if 0 < _changes(columns, [at]) < 0.55), key=lambda at: -_changes(columns, [at])
    )
    runs.sort(
        key=lambda at: (columns.headings[at].says("score", "team"), not columns.headings[at].says("match"))
    )
    keys = [[], *([at] for at in runs), *map(sorted, permutations(runs[:4], 2))]
    return next(filter(parts, keys), [])


def _measures(columns: Columns, listed: Proposal, numbers: list[int], once: bool) -> Iterator[Proposal]:
    profile, player, key = columns.profile, listed.given["player"], listed.given.get("match", [])
    games = games_in(columns, key)
    told = columns.with_fields({**columns.fields, **listed.given})
    yield from in_teams(told, listed, games)

    def varies(at: int) -> bool:
        own = not once and len(columns.table.rows) > 20 and profile.follows(at, player)
        differing = sum(len({row[at] for row in game}) > 1 for game in games) * 2 > len(games)
        return differing and not own and not columns.headings[at].says("id") and at not in (*player, *key)

    numbers = list(filter(varies, numbers))
    placed = [at for at in numbers if holds_places(columns, at)]
    for at in placed[:2]:
        yield listed.amended(Penalty("places", 0.5 - (not once and _ranks_each(games, at))), {"place": [at]})
    for at in profile.holding(told.free(lambda one: one.says("winner")), Holds.TEXT)[:1]:
        if profile.shares_names(at, player) and not varies(at):
            yield listed.amended(Penalty("winners", -MARGIN), {"place": [at], "score": []})
    worded = [at for at in profile.holding(told.free()[:40], Holds.TEXT) if ordinal_in(columns.cells(at)[0])]
    for at in list(filter(varies, worded))[:1]:
        yield listed.amended(Penalty("places", -1), {"place": [at]})
    for at in [at for at in told.about("result") if _are_remarked_outcomes(columns.cells(at))][:1]:
        teams = told.free(lambda one: one.is_name and one.says("team"))[:1]
        yield listed.amended(Penalty("winners", -MARGIN), {"place": [at], "team": teams, "score": []})
    for at in _totals(columns, numbers)[:1]:
        yield listed.amended(Penalty("total", -MARGIN), {"score": [at], "place": []})
    yield from (listed.amended(Penalty("gains", -MARGIN), given) for given in _gains(columns, games, numbers))
    for at in filter(varies, profile.holding(columns.free(), Holds.OUTCOMES)[:1]):
        yield listed.amended(Penalty("winners", -0.5), {"place": [at]})
    numbers = [at for at in numbers if not _PAID_IN.search(columns.written[at])]
    if any(columns.headings[at].says("money") for at in numbers):
        numbers = []
    measured = profile.holding(columns.free(), Holds.TIMES, Holds.SCORES)
    measured += [at for at in columns.free()[:60] if at not in measured and are_times(columns, at)]
    # In a plain list of people, one number among several is their result only if it orders them.
    measured += [at for at in numbers if not once or len(numbers) == 1 or _orders_each(games, at)]
    measured = [at for at in measured if varies(at) and not profile.is_serial(at)]
    measured = [at for at in measured if not (at in placed and _ranks_each(games, at))]
    for rank, at in enumerate(sorted(measured, key=lambda at: not _orders_each(games, at))[:3]):
        yield listed.amended(Penalty("scores", 1 + rank / 4), {"score": [at]})
    if not once and not numbers and not measured and not profile.pools and len(games) > 2:
        in_order = "Each match is listed in finishing order"
        yield listed.amended(Penalty("in order", MARGIN), {"place": [], "score": []}, in_order)
    for at, meanings in (
        unknown_outcomes(told, filter(varies, told.free()[:30]), "they won") if not once else ()
    ):
        for label, outcomes in meanings:
            yield listed.amended(Penalty("winners", 1.9), {"place": [at]}, label, outcomes=outcomes)


def _are_remarked_outcomes(cells: list[str]) -> bool:
    """As `Win (9-7)` and `Loss (7-9)` are."""
    remarked = [cell.partition(" (")[0].lower() for cell in cells if " (" in cell]
    return len(remarked) * 2 > len(cells) and PLACE_WORDS.keys() >= set(remarked)


def _totals(columns: Columns, numbers: list[int]) -> list[int]:
    """The first or last of a run of numbers, if it is the sum or the best of the others."""
    rows = [[read_score(row[at]) or 0 for at in numbers] for row in columns.table.rows[:40]]
    ends = range(min(len(numbers), 30))
    runs = [(total, start, total) for total in reversed(ends) for start in range(total - 2)]
    runs += [(total, total + 1, end + 1) for total in ends for end in ends[total + 3 :]]
    return [
        numbers[total]
        for total, start, end in runs
        if any(
            sum(abs(row[total] - of(row[start:end])) < 1e-6 < abs(row[total]) for row in rows) >= least
            for of, least in ((sum, max(3, 0.8 * len(rows))), (max, max(4, len(rows))))
        )
    ]


def _numbers(games: Games, at: int) -> list[list[float]]:
    return [[one for row in game if (one := read_score(row[at])) is not None] for game in games]


def _ranks_each(games: Games, at: int) -> bool:
    found = [
        min(one, default=0) == 1 and max(one) <= len(game)
        for one, game in zip(_numbers(games, at), games, strict=True)
    ]
    return sum(found) >= 0.8 * len(games)


def _orders_each(games: Games, at: int) -> bool:
    numbers = _numbers(games, at)
    steps = [one > other for game in numbers for one, other in pairwise(game) if one != other]
    return len(steps) > 3 and min(steps.count(True), steps.count(False)) <= len(steps) / 20


def _gains(columns: Columns, games: Games, numbers: list[int]) -> Iterator[dict[str, list[int]]]:
    """What a player took out less what they paid in, as the headings or equal sums in each game show."""
    free = columns.holding(columns.free()[:30], Kind.NUMBER)
    paid = [at for at in free if _PAID_IN.search(columns.written[at])]
    sums = {at: [round(sum(game), 2) for game in _numbers(games, at)] for at in free}
    for score, stake in permutations(free, 2):
        balanced = sum(one == other != 0 for one, other in zip(sums[score], sums[stake], strict=True))
        spread = len(set(columns.cells(score))) > len(set(columns.cells(stake)))
        if score in numbers and score not in paid and spread and balanced > max(1, len(games) / 2):
            yield {"score": [score], "stake": [stake]}
    for score in [at for at in numbers if at > min(paid, default=at) and at not in paid][:1]:
        yield {"score": [score], "stake": paid[:1]}
