"""Further proposals for races and games of many."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby, pairwise
from operator import itemgetter
from statistics import median

from skilldesk.domain.names import fold
from skilldesk.importing.blocks import like_runs
from skilldesk.importing.checks import (
    name_columns,
    shares_first_places,
    spare_names,
)
from skilldesk.importing.contradictions import by_contradictions
from skilldesk.importing.guessing import may_hold, unheaded_columns
from skilldesk.importing.layouts.races import heads_a_race, holds_places, holds_race_points
from skilldesk.importing.layouts.showings import are_times
from skilldesk.importing.layouts.two_rows import columns_of_each_set
from skilldesk.importing.oddities import places_are_seats, spare_scores
from skilldesk.importing.overall import (
    beside_the_time,
    faults_first,
    other_measures,
    overall_orders,
    places_against_times,
    times_beside_places,
)
from skilldesk.importing.profile import Holds
from skilldesk.importing.readings import MARGIN, Penalty, Proposal, Reading
from skilldesk.importing.recognition import Columns
from skilldesk.sports.scores import read_score

_BEYOND_CHANCE = 6
_PARTNERS = "Those who share a place may be partners."
_TABLE = re.compile(r"\b(?:table|tisch|tafel|mesa|tavolo|pod|lobby|room)\b|卓", re.IGNORECASE)
_LEADING = re.compile(r"\D*1(?:\.0*|\D*)|w|win|won|true|yes")


def contest_amendments(reading: Reading, columns: Columns) -> Iterator[Proposal]:
    yield from by_contradictions(reading, columns)
    yield from _sets_in_two_rows(reading, columns)
    if reading.layout.name == "entrants":
        yield from _groupings(reading, columns)
        yield from _one_field(reading, columns)
        yield from overall_orders(reading, columns)
        yield from other_measures(reading, columns)
        yield from faults_first(reading, columns)
        yield from beside_the_time(reading, columns)
        yield from places_against_times(reading, columns)
        yield from _tables(reading, columns)
        yield from times_beside_places(reading, columns)
        yield from _finer_matches(reading, columns)
        yield from _second_race(reading, columns)
        yield from _entrant_columns(reading.proposal, columns)
        if places_are_seats(reading, columns):
            yield reading.proposal.amended(
                Penalty("by scores", 1), {"place": [], "score": spare_scores(columns)}
            )
    elif reading.layout.name in ("orders", "races", "funds"):
        yield from _one_more(reading, columns)
    if reading.layout.name == "lineups":
        yield from _each_alone(reading, columns)
    if reading.layout.name == "races":
        yield from _crew(reading, columns)
    if reading.layout.name in ("orders", "lists"):
        yield from _teams(reading)
        yield from _without_figures(reading, columns)
        yield from _like_columns(reading, columns)
        yield from _without_sum(reading, columns)


def _sets_in_two_rows(reading: Reading, columns: Columns) -> Iterator[Proposal]:
    """Sets are counted, not added up."""
    if len(columns["player"]) != 1 or "place" in columns or "winner" in columns:
        return
    sets = columns_of_each_set(columns, all(len(one.sides) == 2 for one in reading.matches))
    if sets and not (reading.layout.name == "two-rows" and columns["score"] == sets):
        weight = -0.5 if reading.proposal.asked else 1
        doubt = Penalty("sets", weight, f"Two rows may make a match, with sets in {columns.titles(sets)}.")
        yield Proposal("two-rows", (doubt,), {"player": columns["player"], "score": sets})


def _teams(reading: Reading) -> Iterator[Proposal]:
    """Where nobody ever has a place alone, those who share one played together."""
    games = [Counter(end.place for end in one.result.finishes) for one in reading.matches]
    shared = sum(len(game) > 1 and min(game.values()) > 1 for game in games)
    if "partners" not in reading.proposal.answers and shared * 3 > len(games):
        doubt = Penalty("partners", -0.5 if shared > 0.8 * len(games) else 1, _PARTNERS)
        yield reading.proposal.amended(doubt, label="Those who share a place are partners", partners=True)


def _without_figures(reading: Reading, columns: Columns) -> Iterator[Proposal]:
    """A figure that every game has, such as its length, may stand beside players who all miss some."""
    whole = [at for at in columns["score"] if len(columns.cells(at)) >= len(columns.table.samples[at])]
    rest = [at for at in columns["score"] if at not in whole]
    if "player" not in columns and whole and len(rest) > len(whole) and not min(rest) < whole[0] < max(rest):
        doubt = Penalty("figures", 1, f"{columns.titles(whole)} may not be a player.")
        yield reading.proposal.amended(doubt, {"score": rest, "player": []})


def _each_alone(reading: Reading, columns: Columns) -> Iterator[Proposal]:
    """One W among several Ls is more often the winner of a game of many than one against a team."""
    alone = sum(len(one.sides[0]) == 1 < len(one.sides[-1]) for one in reading.matches)
    if alone > 0.7 * len(reading.matches):
        doubt = Penalty("each alone", -0.5, "The losers may have played each for themselves.")
        numbers = columns.profile.holding(columns["player"], Holds.NUMBERS)
        yield replace(reading.proposal, layout="orders").amended(
            doubt, {"score": columns["player"], "player": []}, values="high-wins" if numbers else "low-wins"
        )


def _without_sum(reading: Reading, columns: Columns) -> Iterator[Proposal]:
    if "player" in columns or len(columns["score"]) < 3:
        return
    *rest, last = columns["score"]
    rows = [[read_score(row[at]) or 0 for at in columns["score"]] for row in columns.table.rows[:40]]
    if any(map(any, rows)) and all(abs(sum(row[:-1]) - row[-1]) < 1e-6 for row in rows):
        doubt = may_hold(columns, last, "the sum of the others", -0.5)
        yield reading.proposal.amended(doubt, {"score": rest, "player": []})


def _second_race(reading: Reading, columns: Columns) -> Iterator[Proposal]:
    """One column is headed as a race is, and its neighbour holds the like."""
    free = [at for at in columns.free()[:40] if holds_race_points(columns, at)]
    for pair in pairwise(free):
        if pair[0] + 1 == pair[1] and sum(heads_a_race(columns.written[at]) for at in pair) == 1:
            doubt = Penalty("guess", 2, f"{columns.titles(pair)} may hold a race each.")
            yield replace(reading.proposal, layout="races").amended(doubt, {"score": pair})


def _crew(reading: Reading, columns: Columns) -> Iterator[Proposal]:
    """Names that follow a helm's, each seen once."""
    helm, *crew = columns["player"]
    if not crew and fold(columns.written[helm]).startswith("helm"):
        after = columns.profile.holding({helm + 1}.intersection(columns.free()), Holds.TEXT)
        for at in (at for at in after if len(set(columns.cells(at))) == len(columns.cells(at)) > 1):
            yield reading.proposal.amended(may_hold(columns, at, "the crew"), {"player": [helm, at]})


def _like_columns(reading: Reading, columns: Columns) -> Iterator[Proposal]:
    """Players' scores are of one size, unlike a year, a fee or the class of a kart beside them."""
    if "player" not in columns and all(one.name != "like columns" for one in reading.proposal.penalties):
        runs = [run for run in like_runs(columns, columns["score"]) if 1 < len(run) < len(columns["score"])]
        for run in sorted(runs, key=len, reverse=True)[:2]:
            others = columns.titles(at for at in columns["score"] if at not in run)
            doubt = Penalty("like columns", 0.5, f"{others} may not be of players.")
            yield reading.proposal.amended(doubt, {"score": run, "player": []})


def _one_field(reading: Reading, columns: Columns) -> Iterator[Proposal]:
    """What is taken for an event, a race or a date may be the classes or ages of those who raced together."""
    for name in ("event", "round", "match", "date", "season"):
        if len(columns[name]) != 1 or name in reading.proposal.given:
            continue
        dated = name in ("date", "season")
        if dated and (
            len(columns.profile.names(columns[name][0])) < 4
            or not ("place" in columns or columns.profile.is_years(columns[name][0]))
        ):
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
        doubt = may_hold(columns, at, "the years of birth" if dated else "the classes within one race")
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
    for at in filter(columns.profile.is_filled, columns["qualifier"] + columns.free()[:30]):
        finer = runs([*keys, at])
        whole = len(finer) <= 1.05 * _distinct(rows, [*keys, at]) and sum(
            len(run) < 2 for run in finer
        ) * 20 <= len(finer)
        if whole and repeating([*keys, at]) * 10 <= before:
            yield reading.proposal.amended(
                Penalty("finer matches", -MARGIN), {"match": [*columns["match"], at]}
            )
            return


def _tables(reading: Reading, columns: Columns) -> Iterator[Proposal]:
    """The players of a round sit at several tables, and only those of one table played each other."""
    if "match" in reading.proposal.given:
        return
    keys = [at for name in ("date", "event", "round", "match") for at in columns[name]]
    rows = columns.table.rows[:400]
    for at in columns.free(lambda one: not one.senses or one.says("court", "group"))[:30]:
        sizes = Counter(tuple(row[one] for one in (*keys, at)) for row in rows)
        if len(sizes) < 1.5 * _distinct(rows, keys) or not all(row[at] for row in rows):
            continue
        runs = sum(1 for _ in groupby(rows, itemgetter(*keys, at)))
        even = sum(2 < size < 9 for size in sizes.values()) > 0.8 * len(sizes)
        if _TABLE.search(columns.written[at]) and sum(size < 2 for size in sizes.values()) * 10 < len(sizes):
            penalty = Penalty("tables", -MARGIN)
        elif even and runs == len(sizes) and "place" not in columns and keys:
            penalty = may_hold(columns, at, "the tables of a round")
        else:
            continue
        yield reading.proposal.amended(penalty, {"match": [*columns["match"], at]})


def _distinct(rows: list[tuple[str, ...]], columns: list[int]) -> int:
    return len({tuple(row[at] for at in columns) for row in rows})


def _groupings(reading: Reading, columns: Columns) -> Iterator[Proposal]:
    """A column that tells the matches, the classes or the teams apart."""
    profile, proposal = columns.profile, reading.proposal
    tied = shares_first_places(reading)
    troubled = reading.problem or tied or len(reading.held_back) >= len(reading.outcomes)
    # Several with a W won together, rather than in matches of their own.
    worded = tied and bool(profile.holding(columns["place"], Holds.OUTCOMES, Holds.FLAGS))
    if tied and "team" not in columns:
        partners = Penalty("partners", 1.5 if worded else MARGIN + 1, _PARTNERS)
        yield proposal.amended(partners, {"team": columns["place"], "place": columns["place"]})
    if troubled and "date" in columns and "date" not in proposal.given:
        own = may_hold(columns, columns["date"][0], "the entrants' own dates, such as birthdays", 0.5)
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
            penalty = Penalty("matches", 1) if in_runs else may_hold(columns, at, "the match")
            yield proposal.amended(penalty, {"match": [*columns["match"], at]})
            if tied and "team" not in columns:
                yield proposal.amended(
                    may_hold(columns, at, "the teams", 1 if worded else 1.25), {"team": [at]}
                )
        elif "match" in columns or columns.headings[at].senses or columns.headings[at].numbers:
            continue
        elif len(set(cells)) == len(reading.matches) if "place" in columns else runs == len(set(cells[:20])):
            yield proposal.amended(may_hold(columns, at, "the match"), {"match": [at]})


def _has_a_winner_each(columns: Columns, keys: list[int]) -> bool:
    place, rows = columns["place"][0], columns.table.rows[:2_000]
    groups = {tuple(row[at] for at in keys) for row in rows}
    won = {tuple(row[at] for at in keys) for row in rows if _LEADING.fullmatch(fold(row[place]))}
    return len(won) >= 0.8 * len(groups)


def _entrant_columns(proposal: Proposal, columns: Columns) -> Iterator[Proposal]:
    headings = [columns.headings[at] for at in columns["player"]]
    for at in unheaded_columns(columns, Holds.NUMBERS) if "place" not in columns else ():
        if holds_places(columns, at) and columns.table.header[at] and not _follows_times(columns, at):
            timed = [one for one in columns["score"] if are_times(columns, one)]
            yield proposal.amended(may_hold(columns, at, "the places"), {"place": [at], "score": timed})
    if len(headings) > 1 and all(one.numbers for one in headings):
        for at in {max(columns["player"]) + 1}.intersection(unheaded_columns(columns, Holds.TEXT)):
            yield proposal.amended(may_hold(columns, at, "a partner"), {"player": [*columns["player"], at]})
    if "score" not in columns and any(columns.headings[at].says("winner", "wins") for at in columns["place"]):
        for at in unheaded_columns(columns, Holds.NUMBERS):
            given = {"score": [at], "place": [], "winner": columns["place"]}
            yield proposal.amended(may_hold(columns, at, "the scores", 0.5), given)
    for at in unheaded_columns(columns, Holds.OUTCOMES) if "place" not in columns else ():
        yield proposal.amended(may_hold(columns, at, "who won"), {"place": [at]})
    for at in (
        unheaded_columns(columns, Holds.FLAGS) if "place" not in columns and "winner" not in columns else ()
    ):
        yield proposal.amended(may_hold(columns, at, "who won"), {"place": [at], "score": []})
    for at in unheaded_columns(columns, Holds.TEXT) if len(headings) > 1 and headings[-1].numbers else ():
        if at == columns["player"][-1] + 1:
            yield proposal.amended(may_hold(columns, at, "a partner"), {"player": [*columns["player"], at]})
    named = columns.profile.holding(columns.free(lambda one: one.senses == {"name"}), Holds.TEXT)[:2]
    for at in unheaded_columns(columns, Holds.TEXT) + named if len(headings) == 1 else ():
        if headings[0].says("name part"):
            whole = sorted([*columns["player"], at])
            yield proposal.amended(may_hold(columns, at, "the rest of the name"), {"player": whole})
        elif headings[0].says("team") and not columns.profile.follows(at, columns["player"]):
            given = {"player": [at], "team": columns["player"]}
            yield proposal.amended(may_hold(columns, at, "the players"), given)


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
        after = columns.profile.holding({at + 1 for at in named}.intersection(columns.free()), Holds.NUMBERS)
        if len(after) == len(columns["player"]) and "winner" in columns:
            yield proposal.amended(
                may_hold(columns, min(after), "a player's score"), {"score": sorted(after)}
            )
        for at in spare_names(columns) or unheaded_columns(columns, Holds.TEXT):
            if not columns.profile.repeats(at, named) and (spare_names(columns) or at == max(named) + 1):
                players = [*columns["player"], at]
                yield proposal.amended(may_hold(columns, at, "the next place"), {"player": players})
    elif reading.layout.name == "orders" and "player" in columns:
        for at in unheaded_columns(columns, Holds.TEXT):
            if at + 1 in columns.free() and columns.profile.holds(at + 1) is Holds.NUMBERS:
                given = {"player": [*columns["player"], at], "score": [*scores, at + 1]}
                yield proposal.amended(may_hold(columns, at, "another player"), given)
    elif reading.layout.name == "races":
        longest = max(len(cell) for at in scores for cell in columns.cells(at)) + len("()")
        placed = all(holds_places(columns, at) for at in scores)
        numbers = unheaded_columns(columns, Holds.NUMBERS)
        for at in columns.free(lambda one: one.unknown and one.topics <= {"round", "match"}):
            near = min(scores) - 1 <= at <= max(scores) + 1
            short = at in numbers and median(map(len, columns.cells(at))) <= longest
            if near and (holds_race_points(columns, at) or (short and not placed)):
                yield proposal.amended(
                    may_hold(columns, at, "another race"), {"score": sorted([*scores, at])}
                )
    elif reading.layout.name == "funds" and scores:
        for at in (at for at in unheaded_columns(columns, Holds.NUMBERS) if at == scores[0] + 1):
            yield proposal.amended(
                may_hold(columns, at, "the adjusted prices"), {"score": [at]}, values="prices"
            )
