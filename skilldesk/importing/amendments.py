"""Further proposals, each of which explains one more column than a reading does."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import combinations, islice, pairwise, permutations
from statistics import median

from skilldesk.domain.names import fold
from skilldesk.domain.results import Status
from skilldesk.importing.bare_scores import scores_are_like_ratings
from skilldesk.importing.blocks import columns_of_sets, further_sets, further_winners
from skilldesk.importing.cells import YES, Kind, is_blank
from skilldesk.importing.checks import (
    are_uneven,
    first_always_wins,
    scores_are_crossed,
    spare_names,
)
from skilldesk.importing.contest_amendments import contest_amendments
from skilldesk.importing.guessing import may_hold, unheaded_columns
from skilldesk.importing.headers import heading
from skilldesk.importing.layouts.outcome_columns import is_second, names_winner
from skilldesk.importing.layouts.pair_columns import side_fields
from skilldesk.importing.layouts.set_rows import SET_ROWS, column_of_sets
from skilldesk.importing.oddities import crossed_by_headings, misreads_letters
from skilldesk.importing.outcome_words import unknown_outcomes
from skilldesk.importing.profile import Holds
from skilldesk.importing.readings import MARGIN, Penalty, Proposal, Reading
from skilldesk.importing.recognition import Columns
from skilldesk.sports.notation import places_of
from skilldesk.sports.scores import read_score

_MOST = 4
_BEYOND_CHANCE = 6
_UPHELD = re.compile(r"(?:is[ _]?)?(?:confirmed|valid|approved|verified|accepted|counts|counted)\??", re.I)
_COUNT = re.compile(r"[0-9]{1,4}(?:\.0)?")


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
        for at in (at for at in unheaded_columns(columns, Holds.NUMBERS) if min(wins) < at <= max(wins) + 1):
            yield reading.proposal.amended(may_hold(columns, at, "the draws"), {"draws": [at]})
    elif reading.layout.name == "pairs":
        yield from _winners(reading, columns)
        yield from _agreeing_scores(reading, columns)
        yield from _scores_after_sides(reading, columns)
        yield from _further_scores(reading, columns)
        yield from _flags(reading, columns)
        yield from _rival_columns(reading, columns)
        yield from _totals(reading, columns)
        yield from _other_results(reading, columns)
        if scores_are_crossed(columns) or crossed_by_headings(columns):
            in_order = {"score1": columns["score2"], "score2": columns["score1"]}
            yield reading.proposal.amended(Penalty("scores in order", 1), in_order)
    else:
        yield from contest_amendments(reading, columns)


def _are_series(columns: Columns) -> bool:
    """On a day or in a round, a few wins for each side are as often a best of three or five."""
    wins = columns["wins1"] + columns["wins2"]
    few = len(wins) == 2 and all(len(cell) == 1 for at in wins for cell in columns.cells(at))
    return few and "side1" in columns and ("date" in columns or "round" in columns)


def _partners(reading: Reading, columns: Columns) -> Iterator[Proposal]:
    proposal = reading.proposal
    names, (first, second), spare = side_fields(columns), columns.sides, spare_names(columns)
    if are_uneven(reading, columns):
        name, short = (names[0], first) if len(first) < len(second) else (names[1], second)
        for at in spare or unheaded_columns(columns, Holds.TEXT):
            penalty = Penalty("partner", 1) if spare == [at] else may_hold(columns, at, "a partner")
            yield proposal.amended(penalty, {names[0]: first, names[1]: second, name: sorted([*short, at])})
    elif len(spare) == 2:
        for rank, (one, other) in enumerate((spare, spare[::-1]) if first < second else (spare[::-1], spare)):
            if _is_of_other_side(columns, one, second[0]) or _is_of_other_side(columns, other, first[0]):
                continue
            penalty = Penalty("partners", 1 + rank, f"The names in {columns.titles(spare)} may be partners.")
            yield proposal.amended(
                penalty, {names[0]: sorted([*first, one]), names[1]: sorted([*second, other])}
            )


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
    rated = scores_are_like_ratings(columns)
    one_sided, unscored = rated or first_always_wins(reading), ("score1", "score2", "result") if rated else ()
    free = [at for at in columns.free(lambda one: not one.says("half")) if not profile.is_constant(at)]
    # One side's code or nickname always fits that side.
    free = [at for at in free if profile.holds(at) is not Holds.TEXT or not _is_sided(columns, at)]
    kinds = (Holds.OUTCOMES, Holds.TEXT, *((Holds.FLAGS, Holds.NUMBERS) if one_sided else ()))
    for at in [at for at in profile.holding(free, *kinds)[:40] if names_winner(columns, at)][:_MOST]:
        if profile.holds(at) is Holds.OUTCOMES:
            yield reading.proposal.amended(Penalty("winner", 1), {"winner": [at]})
        elif not one_sided and profile.holds(at) is Holds.TEXT and _names_unscored(reading, columns, at):
            yield reading.proposal.amended(may_hold(columns, at, "the winner"), {"winner": [at]})
        elif one_sided:
            # Where no row has a result, a yes or a 1 is no likelier to tell it than any other column.
            played = any(one.result.status is Status.PLAYED for one in reading.matches)
            weight = 2 if played or profile.holds(at) is Holds.TEXT else 2 * MARGIN + 1
            yield reading.proposal.amended(
                may_hold(columns, at, "the winner", weight),
                {"winner": [at]} | {name: [] for name in unscored},
            )
    # A side's own log is seldom without a loss, so fewer rows show it there.
    own = "side1" in columns and profile.is_constant(columns["side1"][0])
    if one_sided and not rated and "side1" in columns and len(reading.matches) > (2 - own) * _BEYOND_CHANCE:
        # The score is the winner's first, so words that are not understood may say whose it is.
        for at, meanings in islice(unknown_outcomes(columns, free if "result" in columns else ()), 1):
            for label, said in meanings:
                guess = may_hold(columns, at, "words for won and lost")
                yield reading.proposal.amended(
                    guess, {"winner": [at]}, label, outcomes=said, values="winner-first"
                )


def _names_unscored(reading: Reading, columns: Columns, at: int) -> bool:
    """Whether it names every winner, and also a side of some match that has no result."""
    cells = dict(zip(columns.table.lines[:400], (row[at] for row in columns.table.rows), strict=False))
    places = {
        end.place
        for match in reading.matches
        for side, end in zip(match.sides, match.result.finishes, strict=True)
        if cells.get(match.row) in side
    }
    return places == {1, None}


def _rival_columns(reading: Reading, columns: Columns) -> Iterator[Proposal]:
    """Another column that names a winner, or the games won beside the points scored in them."""
    proposal, sides = reading.proposal, columns["side1"] + columns["side2"]
    if proposal.given or not sides:
        return
    if any(columns.headings[at].senses - {"winner", "match", "player", "name"} for at in columns["winner"]):
        told = columns.free(
            lambda one: one.says("winner", "wins") and not one.unknown and not one.says("half", "set")
        )
        for at in [
            at for at in columns.profile.holding(told, Holds.TEXT) if columns.profile.repeats(at, sides)
        ][:1]:
            yield proposal.amended(may_hold(columns, at, "the winner"), {"winner": [at]})
    counted = columns.free(
        lambda one: one.topics in ({"units"}, {"sets"}, {"units", "wins"}, {"sets", "wins"})
    )
    few = [
        at for at in columns.profile.holding(counted, Holds.NUMBERS) if max(map(len, columns.cells(at))) < 2
    ]
    larger = len(columns["score1"]) == 1 and median(map(len, columns.cells(columns["score1"][0]) or [""])) > 1
    sided = [at for at in few if _is_sided(columns, at)]
    if larger and len(sided) == 2 and "winner" not in columns:
        one, other = sorted(sided, key=partial(is_second, columns))
        doubt = Penalty("guess", 2, f"It may be {columns.titles(sided)} that decide a match.")
        yield proposal.amended(doubt, {"score1": [one], "score2": [other]})


def _totals(reading: Reading, columns: Columns) -> Iterator[Proposal]:
    """Where goals are worth several points, a further column adds them up with the single points."""
    scores = columns["score1"] + columns["score2"]
    if len(scores) != 2 or "score1" in reading.proposal.given or len(columns.table.rows) < _BEYOND_CHANCE:
        return
    free = columns.profile.holding(columns.free(lambda one: not one.says("half", "id")), Holds.NUMBERS)[:12]
    numbers = {at: [read_score(cell) or 0 for cell in columns.table.samples[at][:40]] for at in scores + free}

    def total_of(goals: int) -> list[int]:
        for total, points in permutations(free, 2):
            rows = zip(numbers[goals], numbers[points], numbers[total], strict=True)
            worths = Counter((whole - single) / count for count, single, whole in rows if count)
            worth, often = next(iter(worths.most_common(1)), (0, 0))
            if (
                worth in (2, 3, 6)
                and often >= max(_BEYOND_CHANCE, 0.9 * worths.total())
                and any(numbers[points])
            ):
                return [total]
        return []

    if (first := total_of(scores[0])) and (second := total_of(scores[1])) and first != second:
        yield reading.proposal.amended(Penalty("totals", -MARGIN), {"score1": first, "score2": second})


def _other_results(reading: Reading, columns: Columns) -> Iterator[Proposal]:
    """The further games of a meeting, and ways round a result that most rows contradict."""
    proposal = reading.proposal
    if winners := further_winners(columns):
        games = {"side1": columns["side1"], "side2": columns["side2"], "winner": winners}
        doubt = Penalty("abreast", 1, "Each row may hold several matches.")
        yield replace(proposal, layout="abreast").amended(doubt, games)
    if "side1" in columns and (numbered := column_of_sets(columns)):
        given = {name: columns[name] for name in SET_ROWS.fields} | {"match": numbered}
        doubt = Penalty("set rows", -0.5, "Each row may be one set of a match.")
        yield replace(proposal, layout=SET_ROWS.name).amended(doubt, given)
    for sets in columns_of_sets(columns, further_sets(columns)):
        yield proposal.amended(Penalty("sets", 1, "Each pair of numbers may be a set."), sets)
    if len(columns["result"]) == 1 and "winner" not in columns and "result" not in proposal.given:
        others = columns.profile.holding(columns.about("result") + columns.about("score"), Holds.SCORES)
        titles = columns.written
        for at in [at for at in others if not _is_unsure(columns, at) and titles.count(titles[at]) == 1][:1]:
            yield proposal.amended(may_hold(columns, at, "the result"), {"result": [at]})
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
            guess = may_hold(columns, at, "words for won and lost")
            for label, said in meanings:
                yield proposal.amended(guess, {"winner": [at], "result": []}, label, outcomes=said)
        return
    if not reading.holds_many_back or "winner" not in columns or proposal.answers.keys() - {"mirrored"}:
        return
    if any(one.name == "contradiction" for one in proposal.penalties):
        return
    many = "Most" if reading.is_mostly_held_back else "Many"
    doubt = Penalty(
        "contradiction", 2, f"{many} rows cannot be read. {next(iter(reading.held_back.values()))}"
    )
    if "score1" in columns:
        yield proposal.amended(doubt, label="The lowest score wins", values="low-wins")
    if "score1" in columns or "result" in columns:
        yield proposal.amended(doubt, label="The winner's score stands first", values="winner-first")
        if "result" in columns:
            label = "The winner has the higher score, whichever stands first"
            yield proposal.amended(doubt, label=label, values="winner-higher")
        yield proposal.amended(doubt, {"score1": [], "score2": [], "result": []})
    if "side1" in columns:
        yield proposal.amended(doubt, {"winner": []})
        for _, meanings in unknown_outcomes(columns, columns["winner"]):
            yield from (proposal.amended(doubt, None, label, outcomes=said) for label, said in meanings)


def _is_sided(columns: Columns, at: int) -> bool:
    return bool(columns.headings[at].numbers) or columns.headings[at].side in ("home", "first", "second")


def _scores_after_sides(reading: Reading, columns: Columns) -> Iterator[Proposal]:
    """A number after the winner and one after the loser, of which only one is headed as a score."""
    if "loser" not in columns or any(name in columns for name in ("score1", "result", "margin")):
        return
    after = [side[-1] + 1 for side in columns.sides]
    free = columns.profile.holding(set(after).intersection(columns.free()), Holds.NUMBERS)
    if len(free) == 2 and any(columns.headings[at].score_rank is not None for at in free):
        doubt = Penalty("guess", 1, f"{columns.titles(after)} may hold the scores.")
        yield reading.proposal.amended(doubt, {"score1": after[:1], "score2": after[1:]})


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
    # Under any headings, they may stand together or each beside its side.
    apart = {1, abs(columns["side2"][0] - columns["side1"][0])} if "side1" in columns else set()
    beside += [pair for pair in combinations(free[:12], 2) if pair[1] - pair[0] in apart]
    for one, other in [
        *twins[:_MOST],
        *permutations(scored if len(scored) == 2 else (), 2),
        *beside[: 4 * _MOST],
    ]:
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
        # Too many to agree by chance, and too varied to be points for the table. Where the first side
        # always wins, any two columns in falling order would agree.
        leads = Counter(first > second for first, second in scores.values() if first != second)
        varied = len(set(scores.values())) > 3 and min(leads[True], leads[False]) >= _BEYOND_CHANCE
        headed |= len(agree) >= 3 * _BEYOND_CHANCE and varied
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
    blind = columns.holding(unheaded_columns(columns, Holds.SCORES, Holds.TEXT), Kind.SCORE)
    for at in blind if "result" in columns or "score1" in columns else ():
        cells = zip(table.lines[:400], table.rows, strict=False)
        deciding = decided.isdisjoint(line for line, row in cells if not is_blank(row[at]))
        of_sets = any(columns.headings[one].says("set") for one in columns["result"])
        if of_sets or len(columns["result"]) > 1 or ("result" in columns and deciding and not level):
            sets = {"result": sorted([*columns["result"], at])}
            mends = deciding and reading.held_back
            yield proposal.amended(Penalty("set", 0) if mends else may_hold(columns, at, "another set"), sets)
        elif deciding and level:
            for name, what in (("extra", "the score after extra time"), ("shootout1", "a shoot-out")):
                if name not in columns:
                    yield proposal.amended(may_hold(columns, at, what), {name: [at]})
        elif _is_unsure(columns, (columns["result"] or columns["score1"])[0]):
            given = {"result": [at], "score1": [], "score2": []}
            yield proposal.amended(may_hold(columns, at, "the result"), given)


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
            guess = may_hold(columns, at, "the side that gave a walkover")
            yield reading.proposal.amended(guess, {"status": [at]}, statuses=given_up)
    for at in [at for at in columns.free()[:60] if _UPHELD.fullmatch(columns.written[at])]:
        meanings = {cell: "played" if fold(cell) in YES else "void" for cell in columns.cells(at)}
        if "status" not in columns and len(set(meanings.values())) == 2 == len(meanings):
            guess = may_hold(columns, at, "a mark for the results that count")
            yield reading.proposal.amended(guess, {"status": [at]}, statuses=meanings)
    for at in unheaded_columns(columns, Holds.FLAGS):
        cells = {line: row[at] for line, row in zip(table.lines[:400], table.rows, strict=False)}
        yes = {line for line in played if fold(cells.get(line, "")) in YES}
        if not scored and "draws" not in columns and 0 < len(yes) <= len(played) / 2:
            yield reading.proposal.amended(may_hold(columns, at, "a mark for draws"), {"draws": [at]})
        elif nil and "status" not in columns and nil in (yes, played - yes):
            meanings = {cell: "void" if fold(cell) in YES else "played" for cell in columns.cells(at)}
            guess = may_hold(columns, at, "a mark for matches that were not played")
            yield reading.proposal.amended(guess, {"status": [at]}, statuses=meanings if nil == yes else {})
