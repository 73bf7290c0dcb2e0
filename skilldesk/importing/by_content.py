"""Proposals from what the columns hold, for tables whose headings say too little."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations, pairwise, product
from statistics import median, mode

from skilldesk.domain.names import fold
from skilldesk.importing.blocks import columns_of_sets, games_abreast, like_runs
from skilldesk.importing.cells import Kind, kind_of
from skilldesk.importing.entrant_guesses import entrants_by_content
from skilldesk.importing.headers import words_of
from skilldesk.importing.layouts.lineups import ticked_rivals
from skilldesk.importing.layouts.outcome_columns import beside_score, names_winner
from skilldesk.importing.layouts.pair_columns import SIDE_ORDER, recognise_sides
from skilldesk.importing.layouts.showings import are_times
from skilldesk.importing.list_guesses import lists_by_content
from skilldesk.importing.outcome_words import unknown_outcomes
from skilldesk.importing.profile import HALVES, Holds
from skilldesk.importing.readings import BY_CONTENT, MARGIN, Fields, Penalty, Proposal
from skilldesk.importing.recognition import Columns, is_league_table
from skilldesk.importing.table import OWN_TITLE

_MOST = 3
_SCORING = {"score", "points", "place", "goals", "result"}


def by_content(columns: Columns) -> Iterator[Proposal]:
    for sided in _sides(columns):
        yield from with_outcomes(columns, sided)
    if not columns.is_settled:
        yield from _orders(columns)
        yield from _under_names(columns)
        yield from _two_rows(columns)
        for pair in ticked_rivals(columns):
            ticks = Penalty("ticks", 1, f"A mark under {columns.titles(pair, 'or')} may tell who won.")
            yield Proposal("lineups", (BY_CONTENT, ticks), {"player": pair})
        yield from lists_by_content(columns)
        yield from games_abreast(columns)
        if not is_league_table(columns):
            yield from entrants_by_content(columns)


def _pools(columns: Columns) -> list[list[int]]:
    """Columns of the same names or, in a table too short to show that, all that may hold names."""
    profile, free = columns.profile, columns.free()
    pools = [own for pool in profile.pools if len(own := [at for at in pool if at in free]) > 1]
    plain = columns.free(lambda one: not one.topics and not one.says("id"))
    texts = profile.holding(plain, Holds.TEXT)
    texts = [at for at in texts if not profile.repeats(at, [one for one in texts if one != at])]
    short = len(columns.table.rows) < 30 and len(texts) > 1
    found = pools[:3] + [texts] * (short and texts not in pools)
    # One more column of the same names may be a scorer's, or a list beside the table.
    found += filter(None, (_without_the_odd_one(columns, pool) for pool in pools[:1] if len(pool) in (3, 5)))
    twins = columns.twins(profile.holding(free, Holds.TEXT))
    found += [list(pair) for pair in twins[:1] if not pools and list(pair) not in found]
    # Sides that never change ends, as a club and its opponents, stand beside each other and their result.
    numbers = profile.holding(free, Holds.NUMBERS)
    results = profile.holding(free, Holds.SCORES, Holds.OUTCOMES) or [
        at for at in numbers if at + 1 in numbers and at > min(texts, default=0)
    ]
    results = results or [at for at in numbers if at - 1 in texts and at + 1 in texts and at + 2 in numbers]
    filled = [at for at in texts if profile.is_filled(at)]
    # A club's code and its opponents' names may stand further apart, around words such as home and away.
    many = [at for at in filled if len(profile.names(at)) > 3 and not _is_prose(columns, at)]
    if results and not pools and len(many) == 2 and many not in found:
        found.append(many)
    for one, other in pairwise(filled if not pools else ()):
        beside = other - one <= 3 and any(one < at <= other + 1 for at in results)
        if beside and [one, other] not in found and len(found) < _MOST:
            found.append([one, other])
    return found


def _is_prose(columns: Columns, at: int) -> bool:
    return median(map(len, columns.cells(at))) > 45


def _without_the_odd_one(columns: Columns, pool: list[int]) -> list[int]:
    """The first or the last, whichever stands further from the rest or is seldom filled."""
    first, last = (
        (abs(end - near), len(columns.cells(end)) * 2 < len(columns.cells(near)))
        for end, near in (pool[:2], pool[:-3:-1])
    )
    return [] if first == last else pool[1:] if first > last else pool[:-1]


def _sides(columns: Columns) -> Iterator[Proposal]:
    headed = columns.with_fields(columns.fields)
    found = []
    if recognise_sides(headed):
        found.append(headed.sides)
        yield Proposal("pairs", (BY_CONTENT,), dict(zip(("side1", "side2"), headed.sides, strict=True)))
    if not found and (told := _named_by_winner(columns)):
        yield Proposal("pairs", (BY_CONTENT,), {"side1": told[:1], "side2": told[1:]})
    for seats in _numbered_sides(columns) if not found else ():
        doubt = Penalty("numbered sides", 1, f"The numbers in {columns.titles(seats)} may be the sides.")
        half = len(seats) // 2
        yield Proposal("pairs", (BY_CONTENT, doubt), {"side1": seats[:half], "side2": seats[half:]})
    for pool in _pools(columns) if not columns.chosen.keys() & {"side1", "winner", "loser"} else ():
        half, penalties = len(pool) // 2, [BY_CONTENT]
        partial = any(set(pool) < set(other) for other in _pools(columns)) and len(columns.table.rows) < 6
        if (
            partial
            or pool not in columns.profile.pools
            or any(columns.headings[at].says("court") for at in pool)
        ):
            penalties.append(Penalty("unlikely sides", 1, "The headings do not say which are the sides."))
        if len(pool) == 2:
            pool = sorted(pool, key=lambda at: SIDE_ORDER.get(columns.headings[at].side or "", 0))
        splits = [(pool[:half], pool[half:]), (pool[::2], pool[1::2])][: min(half, 2)]
        for rank, (first, second) in enumerate(splits if len(pool) % 2 == 0 else ()):
            if (first, second) not in found:
                order = Penalty("partners apart", rank)
                yield Proposal("pairs", (*penalties, order), {"side1": first, "side2": second})


def _numbered_sides(columns: Columns) -> list[list[int]]:
    """Where no names recur: whole numbers that some columns share, though never in the same row."""
    profile = columns.profile
    if profile.pools or columns.is_settled:
        return []
    groups: list[list[int]] = []
    for at in profile.holding(columns.free(lambda one: not one.topics)[:20], Holds.NUMBERS):
        if (
            profile.is_filled(at)
            and all(map(str.isdecimal, columns.cells(at)))
            and len(profile.names(at)) > 2
        ):
            fitting = (
                group
                for group in groups
                if at - group[-1] < 4
                and profile.shares_names(at, group)
                and all(profile.differ(at, one, 0.01) for one in group)
            )
            if group := next(fitting, None):
                group.append(at)
            else:
                groups.append([at])
    even = [group[: len(group) // 2 * 2] for group in groups if len(group) > 1]
    # Scores that are never level may pass for two more sides.
    return [*even, *(group[:2] for group in even if len(group) == 4 and len(groups) == 1)][:2]


def _named_by_winner(columns: Columns) -> list[int]:
    """The two columns whose headings another gives as the winner, as `Aff` and `Neg` in a debate."""
    texts = columns.profile.holding(columns.free(), Holds.TEXT)
    for at in columns.free(lambda one: one.says("winner", "wins", "result")):
        said = {fold(beside_score(cell)[0]) for cell in columns.cells(at)}
        named = [one for one in texts if fold(columns.written[one]) in said]
        if len(named) == len(said) == 2:
            return named
    return []


def with_outcomes(columns: Columns, sided: Proposal) -> Iterator[Proposal]:
    profile, first, second = columns.profile, sided.given["side1"], sided.given["side2"]
    columns = columns.with_fields({**columns.fields, **sided.given})
    free = [at for at in columns.free(lambda one: not one.says("half", "id")) if columns.cells(at)]
    doubt = f"The sides seem to be in {columns.titles([*first, *second])}, but what tells who won?"
    guess = Penalty("guessed result", MARGIN, doubt)
    by_outcome = any(columns.headings[at].says("winner", "loser") for at in (*first, *second))
    yield sided.amended(Penalty("one side won", 1, doubt)) if by_outcome else sided
    yield replace(sided, layout="counts").amended(Penalty("counts", 0, doubt))
    for at in [at for at in free[:60] if not profile.is_constant(at) and names_winner(columns, at)][:_MOST]:
        worded = profile.holds(at) is Holds.OUTCOMES or profile.repeats(at, [*first, *second])
        worded |= all(beside_score(cell)[1] for cell in columns.cells(at))
        halved = not HALVES.isdisjoint(columns.cells(at))
        unlikely = profile.holds(at) is Holds.FLAGS and not columns.headings[at].says(
            "winner", "wins", "result"
        )
        penalty = Penalty("winner", 0) if worded or halved else replace(guess, weight=MARGIN + 0.7 * unlikely)
        meaning = columns.headings[at]
        if (
            meaning.says("loser", "losses")
            and profile.holds(at) is not Holds.TEXT
            and not meaning.says("winner", "wins")
        ):
            yield sided.amended(penalty, {"winner": [at]}, "It marks the loser", values="loser-named")
        elif not profile.repeats(at, [*first, *second]) or meaning.says("winner", "wins", "result"):
            yield sided.amended(penalty, {"winner": [at]})
        else:
            yield from _winner_or_loser(columns, sided, at)
    scores = [at for at in profile.holding(free, Holds.SCORES) if not columns.headings[at].side]
    # `Score 1` and `Score 2` are a side's each, though they may hold goals and points.
    if len(scores) > 2 or (
        len(scores) == 2
        and not all(columns.headings[at].numbers and columns.headings[at].senses for at in scores)
    ):
        yield sided.amended(replace(guess, weight=MARGIN - 0.2 * (len(scores) > 2)), {"result": scores})
        yield replace(sided, layout="abreast").amended(
            replace(guess, weight=MARGIN - 0.1 * (len(scores) > 2)), {"result": scores}
        )
    for at in scores[:_MOST]:
        yield sided.amended(guess, {"result": [at]})
    numbers = profile.holding(free[:60], Holds.NUMBERS)
    # Changes of rating tell the winner too, where nothing else does.
    rated = profile.holding(columns.free(lambda one: one.says("half") and one.unknown), Holds.NUMBERS)
    for at in [at for at in numbers + rated if _is_margin(columns.cells(at))][:1]:
        yield sided.amended(replace(guess, weight=MARGIN + 0.5), {"margin": [at]})
    for at in [at for at in numbers if profile.names(at) == {"0", "1", "3"}][:1]:
        points = {"3": "first", "1": "draw", "0": "second"}
        yield sided.amended(guess, {"winner": [at]}, "The first side's points", outcomes=points)
    for sets in columns_of_sets(columns, numbers):
        yield sided.amended(replace(guess, weight=MARGIN - 0.25), sets)
    pairs = _score_pairs(columns, free, first[-1], second[-1])
    for rank, pair in enumerate(pairs[:_MOST]):
        headed = all(columns.headings[at].says("score", "result", "goals") for at in pair)
        # A side's own log gives its own score first, wherever the opponent stands.
        headed &= first[0] < second[0] or not columns.headings[second[0]].says("opponent")
        penalty = Penalty("scores", 0) if headed and not rank else replace(guess, weight=MARGIN + rank / 4)
        yield sided.amended(penalty, {"score1": pair[:1], "score2": pair[1:]})
        if not rank and not headed and _one_goes_out(columns, pair):
            lowest = replace(guess, weight=MARGIN + 0.4)
            given: Fields = {"score1": pair[:1], "score2": pair[1:]}
            yield sided.amended(lowest, given, "The lowest score wins", values="low-wins")
        few = all(len(cell) < 3 for at in pair for cell in columns.cells(at))
        if not rank and few and "date" not in columns and _meet_once(columns):
            counts = replace(sided, layout="counts", label="The numbers count each side's wins")
            yield counts.amended(replace(guess, weight=MARGIN + 1), {"wins1": pair[:1], "wins2": pair[1:]})
    for rank, (at, meanings) in enumerate(unknown_outcomes(columns, free)):
        for label, outcomes in meanings:
            penalty = replace(guess, weight=MARGIN + 0.6 + rank)
            yield sided.amended(penalty, {"winner": [at]}, label, outcomes=outcomes)
    if not profile.holding(free, Holds.SCORES, Holds.OUTCOMES) and ("date" in columns or "round" in columns):
        unplayed: Fields = {"result": [], "score1": [], "score2": [], "margin": []}
        penalty = replace(guess, weight=MARGIN + 1 + 2 * bool(pairs))
        yield sided.amended(penalty, unplayed, "None has been played yet")
    always = Penalty("one side always wins", MARGIN + 2, doubt)
    for winner, loser in ((first, second), (second, first)):
        lost = any(columns.headings[at].says("loser") for at in winner)
        given = {"winner": winner, "loser": loser}
        if not any(columns.written) and not profile.holding(free, Holds.SCORES):
            given |= {"score1": [], "score2": []}  # Were they scores, they would tell who won.
        yield Proposal("pairs", (*sided.penalties, always, Penalty("headed loser", MARGIN * lost)), given)


def _winner_or_loser(columns: Columns, sided: Proposal, at: int) -> Iterator[Proposal]:
    """A column that names one of its row's sides. Without any heading, that is the winner."""
    lost = columns.headings[at].says("loser", "losses")
    doubt = f"Does {columns.titles([at])} name the winner?" if columns.written[at] and not lost else ""
    if not lost:
        yield sided.amended(Penalty("winner", 0, doubt), {"winner": [at]})
    if lost or doubt:
        penalty = Penalty("loser", 0 if lost else 1, doubt)
        yield sided.amended(penalty, {"winner": [at]}, "It names the loser", values="loser-named")


def _is_margin(cells: list[str]) -> bool:
    """Small numbers of either sign."""
    return (
        all(re.fullmatch(r"[-+]?\d\d?(?:\.\d+)?", cell) for cell in cells)
        and len({cell[0] == "-" for cell in cells}) == 2
    )


def _one_goes_out(columns: Columns, pair: Sequence[int]) -> bool:
    """Whether one of two numbers is always nought, as what is left to the winner in darts or cards is."""
    rows = list(zip(*(columns.table.samples[at] for at in pair), strict=True))
    return all(row.count("0") == 1 for row in rows) and len(set(rows)) > 4


def _played_to_a_target(columns: Columns, pair: Sequence[int]) -> bool:
    """Whether the higher of two numbers is mostly the same, now in this column and now in that."""
    rows = zip(*(columns.table.samples[at][:40] for at in pair), strict=True)
    scores = [tuple(map(int, row)) for row in rows if all(one.isdecimal() and len(one) < 4 for one in row)]
    target = mode(map(max, scores)) if len(scores) > 5 else 0
    reached = [row.index(target) for row in scores if target == max(row) > max(min(row), 1)]
    return len(reached) > 0.7 * len(scores) and len(set(reached)) == 2


def _meet_once(columns: Columns) -> bool:
    rows = list(zip(*(columns.table.samples[at] for side in columns.sides for at in side), strict=True))
    return len(set(map(frozenset, rows))) == len(rows) > 3


def _score_pairs(columns: Columns, free: list[int], first: int, second: int) -> list[tuple[int, int]]:
    """Columns of like numbers, the likeliest first: headed alike, and beside each other or their sides."""
    profile, header = columns.profile, columns.table.header
    numbers = [at for at in profile.holding(free, Holds.NUMBERS)[:30] if not profile.is_serial(at)]
    numbers = [at for at in numbers if not _runs_on(columns, at)]

    def unlikeness(pair: tuple[int, int]) -> tuple[int, int]:
        one, other = pair
        words = [{word.lower() for word in words_of(header[at]) if len(word) > 1} for at in pair]
        placed = other == one + 1 or other - one == abs(second - first)
        scored = all(columns.headings[at].says("score", "result", "goals", "points") for at in pair)
        sided = {columns.headings[at].side for at in pair}
        crossed = len(sided) == 1 and sided != {None}
        likeness = placed + 2 * bool(words[0] & words[1]) + scored + _played_to_a_target(columns, pair)
        return 2 * crossed - likeness, min(abs(one - first), abs(one - second))

    def digits(at: int) -> int:
        figures = (cell for cell in columns.cells(at) if kind_of(cell) is Kind.NUMBER)
        return max(len(cell.removesuffix(".0")) for cell in figures)

    pairs = [pair for pair in combinations(numbers, 2) if abs(digits(pair[0]) - digits(pair[1])) < 2]
    pairs = sorted((pair for pair in pairs if unlikeness(pair)[0] < 0 or len(numbers) < 4), key=unlikeness)
    apart: list[tuple[int, int]] = []
    for pair in pairs:
        if all(set(pair).isdisjoint(other) for other in apart):
            apart.append(pair)
    # Of three columns in a row, the other two may be the scores.
    apart += [pair for pair in pairs[1:2] if len(numbers) == 3 and unlikeness(pair)[0] < 0]
    # A side's own log gives its own score first, though its name is added last.
    return [pair if first < second or header[first] == OWN_TITLE else (pair[1], pair[0]) for pair in apart]


def _runs_on(columns: Columns, at: int) -> bool:
    """Whether its numbers only ever rise, as those of rounds do."""
    numbers = [int(cell) for cell in columns.table.samples[at] if cell.isdecimal() and len(cell) < 6]
    return len(numbers) > 12 and len(set(numbers)) > 2 and numbers == sorted(numbers)


def _orders(columns: Columns) -> Iterator[Proposal]:
    profile = columns.profile
    numbers = profile.holding(columns.free(), Holds.NUMBERS, Holds.TIMES)
    doubt = Penalty("each for themselves", MARGIN, "Each row seems to be a contest among several.")
    for pool in (pool for pool in _pools(columns) if len(pool) > 2):
        seats = Proposal("orders", (BY_CONTENT, doubt), {"player": pool})
        scores = [at for at in numbers if not profile.is_serial(at)]
        beside = [at + 1 for at in pool if at + 1 in scores]
        families = _headed_after(columns, pool, scores)[:_MOST]
        for rank, family in enumerate(families):
            placed = all(profile.names(at) <= set(map(str, range(1, len(pool) + 1))) for at in family)
            penalty = Penalty("a score each", -1.5 if placed else rank / 4 - 1)
            yield seats.amended(penalty, {"score": family}, **({"values": "low-wins"} if placed else {}))
        if not families and len(scores := beside if len(beside) == len(pool) else scores) == len(pool):
            yield seats.amended(Penalty("a score each", -1), {"score": scores})
        for at in (at for at in profile.holding(columns.free(), Holds.TEXT) if at not in pool):
            if profile.repeats(at, pool):
                yield seats.amended(Penalty("winner", 0), {"winner": [at]})
        if len(won := [at for at in pool if columns.headings[at].senses == {"winner"}]) == 1 and not (
            columns.headings[won[0]].numbers or columns.headings[won[0]].unknown
        ):
            yield seats.amended(Penalty("winner", -1), {"winner": won})
        yield seats.amended(Penalty("in order", MARGIN - 0.5), label="Each row is in finishing order")


def _headed_after(columns: Columns, seats: list[int], among: list[int]) -> list[list[int]]:
    """Sets of columns with one for each seat, as `East points` and `South points` are."""
    words = {at: set(map(fold, words_of(columns.written[at]))) for at in (*seats, *among)}
    common = set.intersection(*(words[at] for at in seats))
    families: defaultdict[frozenset[str], dict[int, int]] = defaultdict(dict)
    for seat, at in product(seats, among[:100]):
        if set() < (own := words[seat] - common) <= words[at]:
            families[frozenset(words[at] - own)].setdefault(seat, at)
    return [list(family.values()) for family in families.values() if len(family) == len(seats)]


def _under_names(columns: Columns) -> Iterator[Proposal]:
    """Numbers under headings such as `Ann score, Bob score`, or under words of no known meaning."""
    profile, headings = columns.profile, columns.headings
    doubt = "The players may be named in the headings."
    numbers = profile.holding(columns.free()[:1_000], Holds.NUMBERS)
    timed = [at for at in columns.free()[:1_000] if headings[at].unknown and are_times(columns, at)]
    people = [columns.cells(at) for at in columns.free(lambda one: one.is_name)]
    if len(timed) > 2 and not profile.pools and all(len(set(one)) < len(one) for one in people):
        penalty = Penalty("players in headings", 3, doubt)
        yield Proposal("orders", (BY_CONTENT, penalty), {"score": timed, "player": []})
    unknown = {at for at in numbers if headings[at].unknown and not headings[at].side}
    # People miss games, where a table of other figures has no gaps. A name may happen to be a word.
    gapped = {at for at in numbers if not profile.is_filled(at)}
    alike: defaultdict[frozenset[str], list[int]] = defaultdict(list)
    for at in numbers:
        if headings[at].topics and len(words_of(columns.written[at])) > 1:
            alike[headings[at].topics].append(at)
        elif at in gapped or (at in unknown and not profile.is_serial(at)):
            alike[frozenset()].append(at)
    for topics, found in alike.items():
        named = [at for at in found if at in unknown and not headings[at].numbers]
        # Where no column could hold names, even initials in the headings are the players.
        named = found if topics and not profile.pools and not columns.free(lambda one: one.is_name) else named
        if len(named) * 2 <= max(len(found), 2) or not topics <= _SCORING or (profile.pools and not topics):
            continue
        likely = bool(topics) or len(gapped.intersection(found)) > 1
        if likely or not profile.holding(columns.free(), Holds.TEXT)[1:]:
            penalty = Penalty("players in headings", 2 if likely else 4, doubt)
            yield Proposal("orders", (BY_CONTENT, penalty), {"score": found, "player": []})
            # A figure that every game has, such as its length, may stand beside those who miss some.
            if len(found) > len(missing := [at for at in found if at in gapped]) > 2:
                penalty = replace(penalty, weight=penalty.weight + 0.5)
                yield Proposal("orders", (BY_CONTENT, penalty), {"score": missing, "player": []})
        elif not columns.free(lambda one: one.is_name):
            # The words beside them may be the game, the course or the place.
            for run in [run for run in like_runs(columns, found) if len(run) > 1][-1:]:
                penalty = Penalty("players in headings", 5, doubt)
                yield Proposal("orders", (BY_CONTENT, penalty), {"score": run, "player": []})


def _two_rows(columns: Columns) -> Iterator[Proposal]:
    """Opponents one above the other, perhaps on several courts abreast."""
    profile = columns.profile
    numbers = profile.holding(columns.free(), Holds.NUMBERS)
    named = [at for at in profile.holding(columns.free(), Holds.TEXT) if at + 1 in numbers]
    courts = len(named) > 1 and all(columns.headings[at].says("court") for at in named)
    recurring = len(named) == 1 and len(set(columns.cells(named[0]))) < 0.8 * len(columns.cells(named[0]))
    if len(columns.table.rows) % 2 == 0 and (
        courts or (recurring and not profile.pools and _pair_off(columns))
    ):
        doubt = Penalty("two rows", 0 if courts else MARGIN + 1, "Opponents may stand one above the other.")
        yield Proposal("two-rows", (BY_CONTENT, doubt), {"player": named, "score": [at + 1 for at in named]})
    # The total may follow the score of each end or period.
    totals = [at for at in numbers if columns.headings[at].senses in ({"result"}, {"score"}, {"points"})]
    texts = [at for at in profile.holding(columns.free(), Holds.TEXT) if columns.headings[at].is_name]
    if len(columns.table.rows) % 2 == 0 and len(texts) == 1 and not profile.pools and _pair_off(columns):
        for at in (
            totals[-1:] if len(set(columns.cells(texts[0]))) < 0.8 * len(columns.cells(texts[0])) else ()
        ):
            doubt = Penalty("two rows", MARGIN + 0.5, "Opponents may stand one above the other.")
            yield Proposal("two-rows", (BY_CONTENT, doubt), {"player": texts, "score": [at]})


def _pair_off(columns: Columns) -> bool:
    """False if a date or a label that holds for several rows changes within pairs of them."""
    rows = columns.table.rows[:200]
    for cells in list(zip(*rows, strict=True))[:30]:
        changes = [at for at in range(1, len(rows)) if cells[at] not in ("", cells[at - 1])]
        in_runs = len(changes) + 1 == len(set(cells) - {""}) <= len(rows) / 2
        if in_runs and sum(at % 2 for at in changes) * 4 > len(changes):
            return False
    return True
