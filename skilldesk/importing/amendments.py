"""Further proposals, each of which explains one more column than a reading does."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby, pairwise, permutations
from statistics import median

from skilldesk.domain.names import fold
from skilldesk.domain.results import Status
from skilldesk.importing.blocks import columns_of_sets, further_sets, further_winners
from skilldesk.importing.cells import YES, Kind, is_blank
from skilldesk.importing.checks import (
    are_uneven,
    first_always_wins,
    name_columns,
    scores_are_crossed,
    shares_first_places,
    spare_names,
)
from skilldesk.importing.headers import heading
from skilldesk.importing.layouts.outcome_columns import names_winner
from skilldesk.importing.layouts.pair_columns import side_fields
from skilldesk.importing.layouts.races import holds_places
from skilldesk.importing.oddities import crossed_by_headings, misreads_letters, places_are_seats, spare_scores
from skilldesk.importing.outcome_words import unknown_outcomes
from skilldesk.importing.profile import Holds
from skilldesk.importing.readings import MARGIN, Penalty, Proposal, Reading
from skilldesk.importing.recognition import Columns
from skilldesk.sports.notation import places_of
from skilldesk.sports.scores import read_score

_MOST = 4
_BEYOND_CHANCE = 6
_COUNT = re.compile(r"[0-9]{1,4}(?:\.0)?")
_LEADING = re.compile(r"\D*1(?:\.0*|\D*)|w|win|won|true|yes")


def amendments(reading: Reading, columns: Columns) -> Iterator[Proposal]:
    """`columns` has the reading's fields."""
    if reading.layout.name in ("pairs", "counts"):
        yield from _partners(reading, columns)
        yield from _told_twice(reading, columns)
    if reading.layout.name == "counts" and _are_series(columns):
        doubt = Penalty("series", -0.25, "The numbers may be the score of one match, or count several.")
        scores = {"score1": columns["wins1"], "score2": columns["wins2"]}
        yield replace(reading.proposal, layout="pairs").amended(doubt, scores, "Each row is one match")
    if reading.layout.name == "counts" and "draws" not in columns:
        wins = columns["wins1"] + columns["wins2"]
        for at in (at for at in _blind(columns, Holds.NUMBERS) if min(wins) < at <= max(wins) + 1):
            yield reading.proposal.amended(_guess(columns, at, "the draws"), {"draws": [at]})
    elif reading.layout.name == "pairs":
        yield from _winners(reading, columns)
        yield from _agreeing_scores(reading, columns)
        yield from _further_scores(reading, columns)
        yield from _flags(reading, columns)
        yield from _other_results(reading, columns)
        if scores_are_crossed(columns) or crossed_by_headings(columns):
            in_order = {"score1": columns["score2"], "score2": columns["score1"]}
            yield reading.proposal.amended(Penalty("scores in order", 1), in_order)
    elif reading.layout.name == "entrants":
        yield from _groupings(reading, columns)
        yield from _one_field(reading, columns)
        yield from _finer_matches(reading, columns)
        yield from _entrant_columns(reading.proposal, columns)
        if places_are_seats(reading, columns):
            yield reading.proposal.amended(
                Penalty("by scores", 1), {"place": [], "score": spare_scores(columns)}
            )
    elif reading.layout.name in ("orders", "races", "funds"):
        yield from _one_more(reading, columns)


def _are_series(columns: Columns) -> bool:
    """On a day or in a round, a few wins for each side are as often a best of three or five."""
    wins = columns["wins1"] + columns["wins2"]
    few = len(wins) == 2 and all(len(cell) == 1 for at in wins for cell in columns.cells(at))
    return few and "side1" in columns and ("date" in columns or "round" in columns)


def _blind(columns: Columns, *kinds: Holds) -> list[int]:
    """The unused columns of these kinds whose headings say nothing."""
    return columns.profile.holding(columns.free(lambda one: not one.senses), *kinds)[:_MOST]


def _guess(columns: Columns, at: int, what: str, weight: float = 2) -> Penalty:
    title = columns.titles([at])
    return Penalty("guess", weight, f"{title[0].upper()}{title[1:]} may hold {what}.")


def _partners(reading: Reading, columns: Columns) -> Iterator[Proposal]:
    proposal = reading.proposal
    names, (first, second), spare = side_fields(columns), columns.sides, spare_names(columns)
    if are_uneven(reading, columns):
        name, short = (names[0], first) if len(first) < len(second) else (names[1], second)
        for at in spare or _blind(columns, Holds.TEXT):
            penalty = Penalty("partner", 1) if spare == [at] else _guess(columns, at, "a partner")
            yield proposal.amended(penalty, {names[0]: first, names[1]: second, name: sorted([*short, at])})
    elif len(spare) == 2:
        for rank, (one, other) in enumerate((spare, spare[::-1]) if first < second else (spare[::-1], spare)):
            if _is_of_other_side(columns, one, second[0]) or _is_of_other_side(columns, other, first[0]):
                continue
            penalty = Penalty("partners", 1 + rank, f"The names in {columns.titles(spare)} may be partners.")
            yield proposal.amended(penalty, {names[0]: [*first, one], names[1]: [*second, other]})


def _is_of_other_side(columns: Columns, at: int, other: int) -> bool:
    return columns.headings[at].side == columns.headings[other].side is not None


def _told_twice(reading: Reading, columns: Columns) -> Iterator[Proposal]:
    """Every match may stand in the rows of both sides, though no heading says `Opponent`."""
    seen = {(one.date, one.sides, one.result.finishes[0][:2]) for one in reading.matches}
    turned = sum((one.date, one.sides[::-1], one.result.finishes[-1][:2]) in seen for one in reading.matches)
    telling = "date" in columns or "score1" in columns or "result" in columns or "wins1" in columns
    pairs = list(zip(reading.matches[::2], reading.matches[1::2], strict=False))
    telling |= sum(one.sides == other.sides[::-1] for one, other in pairs) > max(5, 0.9 * len(pairs))
    if (
        telling
        and turned > max(3, 0.75 * len(reading.matches))
        and "mirrored" not in reading.proposal.answers
    ):
        doubt = Penalty("mirrored", 1, "Each match may stand in the rows of both sides.")
        yield reading.proposal.amended(doubt, label="Two such rows are one match", mirrored=True)


def _winners(reading: Reading, columns: Columns) -> Iterator[Proposal]:
    profile = columns.profile
    if "winner" in columns:
        return
    one_sided = first_always_wins(reading)
    free = [at for at in columns.free(lambda one: not one.says("half")) if not profile.is_constant(at)]
    # One side's code or nickname always fits that side.
    free = [at for at in free if profile.holds(at) is not Holds.TEXT or not _is_sided(columns, at)]
    kinds = (Holds.OUTCOMES, Holds.TEXT, *((Holds.FLAGS, Holds.NUMBERS) if one_sided else ()))
    for at in [at for at in profile.holding(free, *kinds)[:40] if names_winner(columns, at)][:_MOST]:
        if profile.holds(at) is Holds.OUTCOMES:
            yield reading.proposal.amended(Penalty("winner", 1), {"winner": [at]})
        elif one_sided:
            # Where no row has a result, a yes or a 1 is no likelier to tell it than any other column.
            played = any(one.result.status is Status.PLAYED for one in reading.matches)
            weight = 2 if played or profile.holds(at) is Holds.TEXT else 2 * MARGIN + 1
            yield reading.proposal.amended(_guess(columns, at, "the winner", weight), {"winner": [at]})


def _other_results(reading: Reading, columns: Columns) -> Iterator[Proposal]:
    """The further games of a meeting, and ways round a result that most rows contradict."""
    proposal = reading.proposal
    if winners := further_winners(columns):
        games = {"side1": columns["side1"], "side2": columns["side2"], "winner": winners}
        doubt = Penalty("abreast", 1, "Each row may hold several matches.")
        yield replace(proposal, layout="abreast").amended(doubt, games)
    for sets in columns_of_sets(columns, further_sets(columns)):
        yield proposal.amended(Penalty("sets", 1, "Each pair of numbers may be a set."), sets)
    if len(columns["result"]) == 1 and "winner" not in columns and "result" not in proposal.given:
        others = columns.profile.holding(columns.about("result") + columns.about("score"), Holds.SCORES)
        titles = columns.written
        for at in [at for at in others if not _is_unsure(columns, at) and titles.count(titles[at]) == 1][:1]:
            yield proposal.amended(_guess(columns, at, "the result"), {"result": [at]})
    sided = columns.free(lambda one: one.score_rank is not None and bool(one.side or one.numbers))
    unread = reading.problem or not ("result" in columns or "score1" in columns)
    if unread and len(sided) > 1 and "result" not in proposal.given:
        # A cell of scores that cannot be read may stand beside a score for each side.
        yield proposal.amended(Penalty("scores", -0.25), {"result": []})
    elif "result" in columns and "winner" not in columns and "result" not in proposal.given:
        headed = columns.free(lambda one: one.topics in ({"score"}, {"goals"}, {"score", "goals"}))
        for one, other in columns.twins(columns.profile.holding(headed, Holds.NUMBERS))[:1]:
            doubt = Penalty(
                "guess",
                2,
                f"{columns.titles([one, other])} do not agree with {columns.titles(columns['result'])}.",
            )
            yield proposal.amended(doubt, {"score1": [one], "score2": [other], "result": []})
    scores = columns["result"] + columns["score1"]
    unheaded = scores and not any(heading(columns.written[at]).senses for at in scores)
    if unheaded and "winner" in columns and len(reading.held_back) > max(1, len(reading.outcomes) / 4):
        # Nothing but their looks made scores of them, as of a game's length.
        yield proposal.amended(Penalty("no scores", -2), {"score1": [], "score2": [], "result": []})
        return
    if "side1" in columns and not proposal.answers and misreads_letters(reading, columns):
        for at, meanings in unknown_outcomes(columns, columns["winner"] + columns["result"]):
            guess = _guess(columns, at, "words for won and lost")
            for label, said in meanings:
                yield proposal.amended(guess, {"winner": [at], "result": []}, label, outcomes=said)
        return
    if not reading.is_mostly_held_back or "winner" not in columns or proposal.answers:
        return
    doubt = Penalty("contradiction", 2, f"Most rows cannot be read. {next(iter(reading.held_back.values()))}")
    if "score1" in columns:
        yield proposal.amended(doubt, label="The lowest score wins", values="low-wins")
    if "score1" in columns or "result" in columns:
        yield proposal.amended(doubt, label="The winner's score stands first", values="winner-first")
        yield proposal.amended(doubt, {"score1": [], "score2": [], "result": []})
    if "side1" in columns:
        yield proposal.amended(doubt, {"winner": []})
        for _, meanings in unknown_outcomes(columns, columns["winner"]):
            yield from (proposal.amended(doubt, None, label, outcomes=said) for label, said in meanings)


def _one_field(reading: Reading, columns: Columns) -> Iterator[Proposal]:
    """A column taken for an event or a race may hold the classes of entrants who all raced together."""
    for name in ("event", "round", "match"):
        if len(columns[name]) != 1 or name in reading.proposal.given:
            continue
        at, others = (
            columns[name][0],
            [one for key in ("date", "event", "round", "match") for one in columns[key]],
        )
        fields = defaultdict(list)
        for row in columns.table.rows[:400]:
            fields[tuple(row[one] for one in others if one != at)].append(row)
        mixed = [rows for rows in fields.values() if len({row[at] for row in rows}) > 1]
        if not mixed or any(_distinct(rows, columns["player"]) < 0.95 * len(rows) for rows in mixed):
            continue
        doubt = _guess(columns, at, "the classes within one race")
        if "place" in columns:
            firsts = [[row[columns["place"][0]].rstrip(".") for row in rows].count("1") for rows in mixed]
            if all(_distinct(rows, columns["place"]) > 0.7 * len(rows) for rows in mixed) and max(firsts) < 2:
                yield reading.proposal.amended(Penalty("one first place", -MARGIN), {name: []})
        elif any(
            sum(one[at] != other[at] for one, other in pairwise(rows)) >= _distinct(rows, [at])
            for rows in mixed
        ):
            yield reading.proposal.amended(replace(doubt, weight=-0.5), {name: []}, "All raced together")


def _finer_matches(reading: Reading, columns: Columns) -> Iterator[Proposal]:
    """Where players recur within a day, a column that parts them into runs tells the day's matches apart."""
    keys = [at for name in ("date", "event", "round", "match") for at in columns[name]]
    rows = columns.table.rows[:400]

    def runs(by: list[int]) -> list[list[tuple[str, ...]]]:
        return [list(run) for _, run in groupby(rows, lambda row: [row[at] for at in by])]

    def repeating(by: list[int]) -> int:
        return sum(_distinct(run, columns["player"]) < len(run) for run in runs(by))

    if not keys or "match" in reading.proposal.given or (before := repeating(keys)) < 2:
        return
    for at in filter(columns.profile.is_filled, columns.free()[:30]):
        finer = runs([*keys, at])
        whole = len(finer) <= 1.05 * _distinct(rows, [*keys, at]) and sum(
            len(run) < 2 for run in finer
        ) * 20 <= len(finer)
        if whole and repeating([*keys, at]) * 10 <= before:
            yield reading.proposal.amended(
                Penalty("finer matches", -MARGIN), {"match": [*columns["match"], at]}
            )
            return


def _distinct(rows: list[tuple[str, ...]], columns: list[int]) -> int:
    return len({tuple(row[at] for at in columns) for row in rows})


def _is_sided(columns: Columns, at: int) -> bool:
    return bool(columns.headings[at].numbers) or columns.headings[at].side in ("home", "first", "second")


def _agreeing_scores(reading: Reading, columns: Columns) -> Iterator[Proposal]:
    """Two columns headed alike or side by side, of which the winner always has the higher, are the scores."""
    table = columns.table
    places = {one.row: [end.place for end in one.result.finishes] for one in reading.matches}
    waiting = {one.row for one in reading.matches if one.result.status is Status.PENDING}
    if "score1" in columns or "margin" in columns or ("result" in columns and not waiting):
        return
    numbers = columns.profile.holding(columns.free(lambda one: not one.says("half", "id")), Holds.NUMBERS)
    free = [at for at in numbers if not columns.headings[at].says("low")]
    twins = columns.twins(at for at in free if columns.headings[at].score_rank is None)
    scored = [at for at in free if columns.headings[at].says("score", "goals", "points")]
    beside = [
        (one, other)
        for one, other in pairwise(numbers if "side1" in columns else ())
        if one + 1 == other and any(columns.headings[at].says("score", "goals") for at in (one, other))
    ]
    for one, other in [*twins[:_MOST], *permutations(scored if len(scored) == 2 else (), 2), *beside[:_MOST]]:
        scores = {
            line: (float(row[one]), float(row[other]))
            for line, row in zip(table.lines[:400], table.rows, strict=False)
            if len(places.get(line, ())) == 2 and _COUNT.fullmatch(row[one]) and _COUNT.fullmatch(row[other])
        }
        agree = [
            list(places_of(first - second)) == places[line]
            for line, (first, second) in scores.items()
            if line not in waiting
        ]
        fills = not waiting.isdisjoint(scores)
        headed = any(
            columns.headings[at].says("score", "goals", "sets", "points", "units") for at in (one, other)
        )
        sound = len(agree) >= _BEYOND_CHANCE and sum(agree) > 0.97 * len(agree)
        if sound and (fills or (headed and "result" not in columns)):
            given = {"score1": [one], "score2": [other], "result": columns["result"]}
            yield reading.proposal.amended(Penalty("agreeing scores", -0.5), given)
            return


def _further_scores(reading: Reading, columns: Columns) -> Iterator[Proposal]:
    """Another set, a deciding tie-break, extra time or a shoot-out."""
    proposal, table = reading.proposal, columns.table
    level = {one.row for one in reading.matches if {end.place for end in one.result.finishes} == {1}}
    decided = reading.outcomes.keys() - level
    blind = columns.holding(_blind(columns, Holds.SCORES, Holds.TEXT), Kind.SCORE)
    for at in blind if "result" in columns or "score1" in columns else ():
        cells = zip(table.lines[:400], table.rows, strict=False)
        deciding = decided.isdisjoint(line for line, row in cells if not is_blank(row[at]))
        of_sets = any(columns.headings[one].says("set") for one in columns["result"])
        if of_sets or len(columns["result"]) > 1 or ("result" in columns and deciding and not level):
            sets = {"result": sorted([*columns["result"], at])}
            mends = deciding and reading.held_back
            yield proposal.amended(Penalty("set", 0) if mends else _guess(columns, at, "another set"), sets)
        elif deciding and level:
            for name, what in (("extra", "the score after extra time"), ("shootout1", "a shoot-out")):
                if name not in columns:
                    yield proposal.amended(_guess(columns, at, what), {name: [at]})
        elif _is_unsure(columns, (columns["result"] or columns["score1"])[0]):
            given = {"result": [at], "score1": [], "score2": []}
            yield proposal.amended(_guess(columns, at, "the result"), given)


def _is_unsure(columns: Columns, at: int) -> bool:
    """A heading that is only partly understood, or a bare `Points`, may be about an earlier match."""
    written = heading(columns.written[at])
    return bool(written.unknown) or written.says("name part") or written.senses == {"points"}


def _flags(reading: Reading, columns: Columns) -> Iterator[Proposal]:
    """Yes and no may mark draws where there are no scores, or unplayed matches where those are all 0-0."""
    table = columns.table
    scored = "result" in columns or "score1" in columns
    nil = {one.row for one in reading.matches if all(end.score == 0 for end in one.result.finishes)}
    played = {one.row for one in reading.matches if one.result.status is Status.PLAYED}
    titles = {fold(columns.written[at]) for side in columns.sides for at in side}
    for at in columns.profile.holding(columns.free(lambda one: one.unknown), Holds.TEXT)[:20]:
        # What is seldom said of one side or the other may be that it gave up.
        if (
            "status" not in columns
            and not columns.profile.is_filled(at)
            and columns.profile.names(at) <= titles
        ):
            given_up = dict.fromkeys(columns.cells(at), "walkover")
            guess = _guess(columns, at, "the side that gave a walkover")
            yield reading.proposal.amended(guess, {"status": [at]}, statuses=given_up)
    for at in _blind(columns, Holds.FLAGS):
        cells = {line: row[at] for line, row in zip(table.lines[:400], table.rows, strict=False)}
        yes = {line for line in played if fold(cells.get(line, "")) in YES}
        if not scored and "draws" not in columns and 0 < len(yes) <= len(played) / 2:
            yield reading.proposal.amended(_guess(columns, at, "a mark for draws"), {"draws": [at]})
        elif nil and "status" not in columns and nil in (yes, played - yes):
            meanings = {cell: "void" if fold(cell) in YES else "played" for cell in columns.cells(at)}
            guess = _guess(columns, at, "a mark for matches that were not played")
            yield reading.proposal.amended(guess, {"status": [at]}, statuses=meanings if nil == yes else {})


def _groupings(reading: Reading, columns: Columns) -> Iterator[Proposal]:
    """A column that tells the matches, the classes or the teams apart."""
    profile, proposal = columns.profile, reading.proposal
    tied = shares_first_places(reading)
    troubled = reading.problem or tied or len(reading.held_back) >= len(reading.outcomes)
    # Several with a W won together, rather than in matches of their own.
    worded = tied and bool(profile.holding(columns["place"], Holds.OUTCOMES, Holds.FLAGS))
    if tied and "team" not in columns:
        partners = Penalty(
            "partners", 1.5 if worded else MARGIN + 1, "Those who share a place may be partners."
        )
        yield proposal.amended(partners, {"team": columns["place"], "place": columns["place"]})
    if troubled and "date" in columns and "date" not in proposal.given:
        own = _guess(columns, columns["date"][0], "the entrants' own dates, such as birthdays", 0.5)
        if len(set(dates := columns.cells(columns["date"][0]))) > 0.8 * len(dates) > _BEYOND_CHANCE:
            yield proposal.amended(own, {"date": []})
    keys = [at for name in ("date", "event", "round", "match") for at in columns[name]]
    for at in profile.holding(columns.free(), Holds.TEXT, Holds.NUMBERS, Holds.TIMES, Holds.FLAGS)[:30]:
        cells = columns.cells(at)
        if not (profile.is_filled(at) and 1 < len(set(cells)) <= 0.6 * len(cells)):
            continue
        if keys and profile.follows(at, keys):
            continue
        if (
            "place" in columns
            and "winner" not in columns
            and not tied
            and not _has_a_winner_each(columns, [*keys, at])
        ):
            continue
        runs = 1 + sum(map(str.__ne__, cells[:20], cells[1:20]))
        in_runs = runs == len(set(cells[:20])) or (bool(keys) and not worded)
        if troubled:
            penalty = Penalty("matches", 1) if in_runs else _guess(columns, at, "the match")
            yield proposal.amended(penalty, {"match": [*columns["match"], at]})
            if tied and "team" not in columns:
                yield proposal.amended(_guess(columns, at, "the teams", 1), {"team": [at]})
        elif "match" in columns or columns.headings[at].senses or columns.headings[at].numbers:
            continue
        elif len(set(cells)) == len(reading.matches) if "place" in columns else runs == len(set(cells[:20])):
            yield proposal.amended(_guess(columns, at, "the match"), {"match": [at]})


def _has_a_winner_each(columns: Columns, keys: list[int]) -> bool:
    place, rows = columns["place"][0], columns.table.rows[:2_000]
    groups = {tuple(row[at] for at in keys) for row in rows}
    won = {tuple(row[at] for at in keys) for row in rows if _LEADING.fullmatch(fold(row[place]))}
    return len(won) >= 0.8 * len(groups)


def _entrant_columns(proposal: Proposal, columns: Columns) -> Iterator[Proposal]:
    headings = [columns.headings[at] for at in columns["player"]]
    for at in _blind(columns, Holds.NUMBERS) if "place" not in columns else ():
        if holds_places(columns, at) and columns.table.header[at] and not _follows_times(columns, at):
            yield proposal.amended(_guess(columns, at, "the places"), {"place": [at], "score": []})
    if "score" not in columns and any(columns.headings[at].says("winner", "wins") for at in columns["place"]):
        for at in _blind(columns, Holds.NUMBERS):
            given = {"score": [at], "place": [], "winner": columns["place"]}
            yield proposal.amended(_guess(columns, at, "the scores", 0.5), given)
    for at in _blind(columns, Holds.OUTCOMES) if "place" not in columns else ():
        yield proposal.amended(_guess(columns, at, "who won"), {"place": [at]})
    for at in _blind(columns, Holds.FLAGS) if "place" not in columns and "winner" not in columns else ():
        yield proposal.amended(_guess(columns, at, "who won"), {"place": [at], "score": []})
    for at in _blind(columns, Holds.TEXT) if len(headings) == 1 else ():
        if headings[0].says("name part"):
            whole = sorted([*columns["player"], at])
            yield proposal.amended(_guess(columns, at, "the rest of the name"), {"player": whole})
        elif headings[0].says("team") and not columns.profile.follows(at, columns["player"]):
            given = {"player": [at], "team": columns["player"]}
            yield proposal.amended(_guess(columns, at, "the players"), given)


def _follows_times(columns: Columns, at: int) -> bool:
    """Places in the order of the times would only part those who tie."""
    times = [columns.table.samples[one] for one in columns["score"] if columns.headings[one].says("low")]
    rows = zip(columns.table.samples[at], times[0] if times else (), strict=False)
    pairs = [(read_score(place), read_score(time)) for place, time in rows]
    ordered = [time for _, time in sorted((place, time) for place, time in pairs if place and time)]
    return len(ordered) > 1 and ordered == sorted(ordered)


def _one_more(reading: Reading, columns: Columns) -> Iterator[Proposal]:
    """Another place in a finishing order, or another race of a series."""
    proposal, scores = reading.proposal, columns["score"]
    if reading.layout.name == "orders" and "player" in columns and not scores:
        named = name_columns(columns)
        for at in spare_names(columns) or _blind(columns, Holds.TEXT):
            if not columns.profile.repeats(at, named) and (spare_names(columns) or at == max(named) + 1):
                players = [*columns["player"], at]
                yield proposal.amended(_guess(columns, at, "the next place"), {"player": players})
    elif reading.layout.name == "orders" and "player" in columns:
        for at in _blind(columns, Holds.TEXT):
            if at + 1 in columns.free() and columns.profile.holds(at + 1) is Holds.NUMBERS:
                given = {"player": [*columns["player"], at], "score": [*scores, at + 1]}
                yield proposal.amended(_guess(columns, at, "another player"), given)
    elif reading.layout.name == "races":
        longest = max(len(cell) for at in scores for cell in columns.cells(at)) + len("()")
        for at in _blind(columns, Holds.NUMBERS):
            near = min(scores) - 1 <= at <= max(scores) + 1
            if near and median(map(len, columns.cells(at))) <= longest:
                yield proposal.amended(_guess(columns, at, "another race"), {"score": sorted([*scores, at])})
    elif reading.layout.name == "funds" and scores:
        for at in (at for at in _blind(columns, Holds.NUMBERS) if at == scores[0] + 1):
            yield proposal.amended(
                _guess(columns, at, "the adjusted prices"), {"score": [at]}, values="prices"
            )
