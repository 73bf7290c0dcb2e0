"""A row for each entrant of each match, with a place or a score."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cache, partial
from itertools import chain
from typing import Any

from skilldesk.domain.errors import InputError
from skilldesk.domain.matches import MAX_SIDES, NewMatch
from skilldesk.domain.messages import Message, Option, aside
from skilldesk.domain.names import fold, qualified
from skilldesk.domain.records import Event
from skilldesk.domain.results import Finish, Result, Rules
from skilldesk.importing.cells import NO, YES, Kind, number_in
from skilldesk.importing.choices import Doubt, Offer, Question, either
from skilldesk.importing.layouts.entrant_groups import (
    groups_of,
    score_cells,
    team_scores,
    teams_of,
    winners_are_lowest,
)
from skilldesk.importing.layouts.layout import Layout
from skilldesk.importing.layouts.named_winners import (
    check_winners,
    games_played,
    names_a_low_game,
    with_tie_broken,
    won_from_the_other_end,
)
from skilldesk.importing.layouts.score_signs import are_places, may_be_low_wins, runs_downwards
from skilldesk.importing.layouts.showings import (
    FAULTS,
    LAPS,
    PLACE_WORDS,
    Showing,
    after_count,
    are_times,
    less_stake,
    place_shown,
    score_beside_place,
    showing,
    time_shown,
    win_shown,
    without_gaps,
)
from skilldesk.importing.layouts.unplaced import (
    hold_mixed_units,
    settle_blanks,
    settle_by_times,
    settle_retirements,
    settle_unscored,
    settle_zeros,
)
from skilldesk.importing.profile import Holds
from skilldesk.importing.recognition import Columns, is_league_table
from skilldesk.importing.rows import Rows
from skilldesk.importing.sides import Sides
from skilldesk.importing.verdicts import judge_for
from skilldesk.sports import Sport, sport_named, sport_of
from skilldesk.sports.scores import Scores, places_by, read_score

HIGH_OR_LOW = {"high-wins": "Scores: the highest wins", "low-wins": "Places or strokes: the lowest wins"}

_MOST_BUY_INS = 20
_HANDICAPPED = re.compile(r"\b(?:nett?|adjusted|corrected|handicap|hd?cp)\b", re.IGNORECASE)
_CATEGORY = re.compile(r"gender|sex|cat(?:egory)?|class|fleet|age group")


def _stored_event(rows: Rows) -> Event | None:
    named = next(filter(None, rows.cells("event")), "") or rows.choices.event or rows.name
    return next((event for event in rows.known.family(named) if sport_of(event).orders), None)


def ranking_sport(rows: Rows, likely: str = "ranking") -> Sport:
    """The sport of contests among many: as chosen, or that of their event in the archive."""
    event = None if rows.choices.sport else _stored_event(rows)
    return sport_of(event) if event else sport_named(rows.choices.sport or likely, rows.known.sports)


def lowest_wins(rows: Rows, evident: bool | None) -> bool:
    """By the user's word, the sport or what is `evident` from the table. Else it is a question."""
    if rows.choices.values in ("high-wins", "low-wins"):
        return rows.choices.values == "low-wins"
    sport, event = ranking_sport(rows), _stored_event(rows)
    if scores := sport.scores(event.rules if event and event.sport == sport.name else Rules()):
        return scores.low_wins
    columns = rows.columns
    unchecked = evident is False and "winner" not in columns and "stake" not in columns
    if evident is not None and not (unchecked and names_a_low_game(rows)):
        return evident
    titles = columns.titles(columns["score"] + columns["score1"] + columns["score2"] or columns["player"])
    labels = {"high-wins": "The highest wins", "low-wins": "The lowest wins"}
    raise either(Doubt.NUMBERS, f"Does the highest or the lowest number in {titles} win?", "values", labels)


def recognise_player(columns: Columns) -> None:
    headings = columns.headings
    named = columns.free(lambda one: one.is_name and not one.side)
    people = [at for at in named if not headings[at].says("team")] or named
    people = columns.holding([at for at in people if not headings[at].says("id")], Kind.TEXT) or people
    if len(parts := [at for at in people if headings[at].says("name part")]) > 1:
        people = parts
    elif parts and (rest := [at for at in people if _completes(columns, at, parts[0])]):
        columns.give("player", sorted([*parts, rest[0]]))
    alike = all(headings[at].says("name part") or headings[at].numbers for at in people)
    columns.give("player", people if alike else people[:1])


def _completes(columns: Columns, at: int, part: int) -> bool:
    """Beside `First name`, a bare `Name` is the surname, unless it holds the first name too."""
    samples = columns.table.samples
    within = sum(fold(piece) in fold(name) for piece, name in zip(samples[part], samples[at], strict=True))
    return columns.headings[at].senses == {"name"} and within * 2 < len(samples[at])


def are_name_parts(columns: Columns, found: Sequence[int]) -> bool:
    """Two columns of single words that are seldom the same words, under headings that number no partners."""
    if len(found) != 2 or any(
        columns.headings[at].numbers or columns.headings[at].senses - {"name"} for at in found
    ):
        return False
    cells = [columns.cells(at) for at in found]
    single = all(sum(" " not in cell and len(cell) > 1 for cell in own) > 0.7 * len(own) for own in cells)
    unknown = any(columns.headings[at].unknown or not columns.written[at] for at in found)
    return single and unknown and not columns.profile.shares_names(found[0], found[1:])


def entrants_named(rows: Rows) -> tuple[list[str], list[tuple[str, ...]]]:
    """Each row's entrant, as written and as players."""
    parts = any(rows.columns.headings[at].says("name part") for at in rows.columns["player"])
    parts = parts or are_name_parts(rows.columns, rows.columns["player"])
    texts = rows.cells("player", " " if parts else " / ")
    if "qualifier" in rows.columns:
        texts = _told_apart(texts, rows.cells("qualifier"))
    splitter = Sides(rows, texts, texts)
    return texts, rows.each(lambda text: splitter.one(text, "player") or splitter.one("", "player"), texts)


def _told_apart(names: list[str], qualifiers: list[str]) -> list[str]:
    """Only a name that several bear takes its qualifier."""
    folded = cache(fold)
    bearers = Counter(name for name, _ in set(zip(map(folded, names), qualifiers, strict=True)))
    return [
        qualified(name, qualifier) if bearers[folded(name)] > 1 else name
        for name, qualifier in zip(names, qualifiers, strict=True)
    ]


def _recognise(columns: Columns) -> bool:
    if is_league_table(columns) and not columns.is_settled:
        return False
    headings = columns.headings
    recognise_player(columns)
    columns.give("team", columns.free(lambda one: one.is_name and one.says("team"))[:1])
    if "score" not in columns:
        placed = columns.about("place", "result")
        columns.give("place", [at for at in placed if not _holds_roles(columns, at)][:1])
        worded = [
            at for at in columns.about("result") if set(map(fold, columns.cells(at))) & PLACE_WORDS.keys()
        ]
        columns.give("place", worded[:1])
        columns.give("place", win_flags(columns)[:1] if "team" in columns else [])
    scores = [
        at
        for topic in ("score", "goals", "low", "points", "sets", "units")
        for at in columns.about(topic, "score", "points")
    ]
    # Points beside a place are awarded for it.
    columns.give("score", [at for at in scores if "place" not in columns or headings[at].says("score")][:1])
    times = [at for at in columns.about("low") if are_times(columns, at)]
    columns.give("score", times if len(times) == 1 else [])
    columns.give("winner", win_flags(columns)[:1])
    if (
        "winner" in columns
        and "place" not in columns
        and "score" not in columns
        and "winner" not in columns.chosen
    ):
        columns.fields["place"] = columns.fields.pop("winner")
    columns.give("match", [at for at in columns.about("match") if not headings[at].numbers][:1])
    columns.give("match", _ranked_apart(columns)[:1])
    if any(headings[at].numbers for at in columns["score"] + columns["place"]) and len(columns["player"]) > 1:
        return False  # `Score 1` is that of `Team 1` alone.
    in_order = columns.fields.get("place") == columns.fields.get("score") == []
    # The runners of a relay share their place.
    crewed = "place" in columns and "score" in columns and not columns.profile.pools
    crewed = crewed and all(are_times(columns, at) for at in columns["score"])
    named = len(columns["player"]) in (1, 2) or (crewed and "player" in columns)
    return named and ("place" in columns or "score" in columns or in_order)


def _holds_roles(columns: Columns, at: int) -> bool:
    """A `Position` may be attack or defence."""
    words = columns.profile.names(at)
    return columns.profile.holds(at) is Holds.TEXT and all(one.isalpha() and len(one) > 5 for one in words)


def _ranked_apart(columns: Columns) -> list[int]:
    """The columns of categories, such as men and women, that each have a first place of their own."""
    table, found = columns.table, []
    for at in columns.free() if "place" in columns and "match" not in columns else ():
        if _CATEGORY.fullmatch(fold(table.header[at])) and len(set(columns.cells(at))) > 1:
            keys = list(zip(*map(table.column, (at, *columns["date"], *columns["event"])), strict=True))
            places = table.column(columns["place"][0])
            firsts = [key for key, place in zip(keys, places, strict=True) if place in ("1", "1.", "1st")]
            found += [at] * (len(firsts) == len(set(firsts)) == len(set(keys)))
    return found


def win_flags(columns: Columns) -> list[int]:
    """The columns that say yes for whoever won."""
    won = columns.free(lambda one: one.senses - {"player"} in ({"winner"}, {"wins"}))
    return [at for at in won if set(map(fold, columns.cells(at))) <= YES | NO]


def _showings(
    rows: Rows, texts: list[str], decimal: str, timed: bool, lapped: bool
) -> tuple[list[Any], list[Any]]:
    """What places each row, and its score."""
    columns = rows.columns
    cells = without_gaps(score_cells(rows)) if timed and not lapped else score_cells(rows)
    if "place" in columns:
        at = columns["place"][0]
        flagged = columns.headings[at].says("winner", "wins") or columns.profile.holds(at) is Holds.FLAGS
        place = win_shown if flagged and set(map(fold, columns.cells(at))) <= YES | NO else place_shown
        showings = rows.each(
            lambda text: (
                Showing(columns.outcomes[fold(text)] or 1) if fold(text) in columns.outcomes else place(text)
            ),
            _place_cells(rows, texts),
        )
        return showings, rows.each(partial(score_beside_place, decimal=decimal), cells)
    if "score" not in columns:
        return [Showing(index + 1) for index in range(len(texts))], [None] * len(texts)
    if lapped:
        title = columns.written[columns["score"][0]]
        fewest = bool(FAULTS.search(title)) or (rows.choices.values == "low-wins" and not LAPS.search(title))
        counts, times = map(rows.table.column, columns["score"])
        showings = rows.each(partial(time_shown, decimal=decimal), times)
        return rows.each(partial(after_count, fewest), showings, counts, cached=False), [None] * len(texts)
    read = partial(time_shown, decimal=decimal) if timed else partial(showing, decimal=decimal, field="score")
    showings = rows.each(read, cells)
    for at in columns["stake"]:
        less = partial(less_stake, decimal, 1 if timed else _stake_unit(rows, showings, at))
        showings = rows.each(less, showings, rows.table.column(at), cached=False)
    return showings, [getattr(one, "number", None) for one in showings]


def _read(rows: Rows) -> Iterator[NewMatch]:
    columns = rows.columns
    (texts, names), decimal = entrants_named(rows), rows.decimal(columns["score"])
    timed = any(are_times(columns, at) for at in columns["score"])
    lapped = len(columns["score"]) == 2 and "place" not in columns and "team" not in columns
    lapped = lapped and (timed or columns.headings[columns["score"][1]].says("low"))
    showings, scores = _showings(rows, texts, decimal, timed, lapped)
    handicaps: list[float | None] = [None] * len(texts)
    labels, flags = rows.labels("match"), rows.cells("winner")
    groups = groups_of(rows, labels, texts, [getattr(one, "number", None) for one in showings])
    if timed and "place" in columns:
        settle_by_times(rows, groups, showings, scores)
    settle_blanks(rows, groups, showings, timed)
    unscored = settle_unscored(rows, groups, showings, flags)
    if "place" in columns:
        settle_zeros(rows, groups, showings, flags)
        settle_retirements(rows, groups, showings)
        sign = 1
    elif "score" not in columns:
        sign = 1
    else:
        settle_retirements(rows, groups, showings)
        if timed and not lapped and "stake" not in columns:
            hold_mixed_units(rows, groups, showings)
        games = [[scores[at] for at in group] for group in groups]
        low = (
            lowest_wins(rows, True)
            if lapped or (timed and "stake" in columns) or winners_are_lowest(groups, scores, flags)
            else _lowest_wins(rows, games)
        )
        sign = 1 if low else -1
        handicaps = _handicaps(rows, decimal)
    if timed or "place" not in columns:
        scores = [
            None if getattr(one, "mark", "") else score for one, score in zip(showings, scores, strict=True)
        ]
    teams = teams_of(rows, groups, showings)
    if "team" in columns and "place" not in columns:
        scores = team_scores(groups, teams, scores)
        showings = [
            one if score is None else Showing(score) for one, score in zip(showings, scores, strict=True)
        ]
    if any(
        len({(teams[at], scores[at]) for at in group}) > len({teams[at] for at in group}) for group in groups
    ):
        scores = [None] * len(scores)  # They are the players' own, not their side's.
    many = any(len({teams[index] for index in group}) > 2 for group in groups)
    ranked = many or len(columns["match"]) > 1 or (sign > 0 and "place" not in columns)
    likely = "timed-race" if timed and not lapped else "ranking"
    sport = (ranking_sport(rows, likely) if ranked else judge_for(rows, []).sport).name
    net = Scores(low_wins=sign > 0).net
    titles, turned = games_played(rows), set[str]()
    if "winner" in columns and "place" not in columns:
        won = [fold(flag) in YES for flag in flags]
        told = ((titles[one[0]], [scores[at] for at in one], [won[at] for at in one]) for one in groups)
        turned = won_from_the_other_end(told, sign)
    for group in groups:
        way = 1 if group[0] in unscored else -sign if titles[group[0]] in turned else sign
        sides: defaultdict[object, list[int]] = defaultdict(list)
        for index in group:
            sides[teams[index]].append(index)
        if not 1 < len(sides) <= MAX_SIDES:
            rows.faults.setdefault(
                group[0], InputError(f"A match needs 2 to {MAX_SIDES:,} sides, not {len(sides):,}.")
            )
        if rows.holds_any(group):
            continue
        leads = [members[0] for members in sides.values()]
        keys = [(showings[at].number, handicaps[at]) for at in leads]
        places = places_by([None if key is None else way * net(key, handicap) for key, handicap in keys])
        try:
            check_winners([texts[at] for at in leads], places, [flags[at] for at in leads])
        except InputError as error:
            rows.hold(group[0], error)
            continue
        if "winner" in columns:
            places = with_tie_broken(places, [fold(flags[at]) in YES for at in leads])
        finishes = tuple(
            Finish(place, scores[at], mark=showings[at].mark, handicap=handicaps[at])
            for place, at in zip(places, leads, strict=True)
        )
        lineups = tuple(tuple(name for at in members for name in names[at]) for members in sides.values())
        match = rows.match(
            group[0], lineups, Result(sport, finishes, margin=None if many else _margin(finishes))
        )
        rows.members[group[0]] = group
        match.round = " ".join(
            filter(None, (match.round, labels[group[0]] if many or len(columns["match"]) > 1 else ""))
        )
        yield match


def _stake_unit(rows: Rows, showings: Sequence[object], at: int) -> float:
    """Buy-ins may be counted. What they cost then follows from all that was taken out."""
    counts = [read_score(cell) or 0 for cell in rows.table.column(at)]
    taken = sum(getattr(one, "number", None) or 0 for one in showings)
    if not 0 < 4 * sum(counts) < taken or max(counts) > _MOST_BUY_INS:
        return 1
    exact = taken / sum(counts)
    unit = next(one for digits in (1, 2, 3) if abs((one := float(f"{exact:.{digits}g}")) / exact - 1) < 0.03)
    rows.notes.append(f"Each of {rows.columns.titles([at])} is taken to cost {unit:g}, as the totals show.")
    return unit


def _place_cells(rows: Rows, names: list[str]) -> list[str]:
    """A column that names the winner, or the winning team, in every row of a match gives W and L."""
    columns, cells = rows.columns, rows.cells("place")
    (at, *_), named = columns["place"], columns["team"] + columns["player"]
    if (
        at in named
        or columns.profile.holds(at) is Holds.OUTCOMES
        or not columns.profile.shares_names(at, named)
    ):
        return cells
    if not columns.headings[at].says("winner") and not columns.holding([at], Kind.TEXT):
        return cells
    teams = rows.cells("team")
    known = set(map(fold, {*names, *teams})) - {""}
    return [
        cell if fold(cell) not in known else "W" if fold(cell) in map(fold, own) else "L"
        for cell, *own in zip(cells, names, teams, strict=True)
    ]


def _margin(finishes: tuple[Finish, ...]) -> float | None:
    first, second = finishes
    if first.score is None or second.score is None:
        return None
    return abs(first.score - second.score) * ((second.place or 0) - (first.place or 0))


def _lowest_wins(rows: Rows, games: list[list[float | None]]) -> bool:
    if "stake" in rows.columns:
        return lowest_wins(rows, False)
    at, scores = rows.columns["score"][0], list(chain.from_iterable(games))
    heading = rows.columns.headings[at]
    totals = [one for one in rows.columns.about("points", "score") if "total" in fold(rows.table.header[one])]
    others = sorted({*rows.columns.about("low", "score", "points"), *totals})
    if others and "score" not in rows.columns.chosen and any(map(_HANDICAPPED.search, rows.table.header)):
        raise Question(
            Doubt.WINNER,
            f"Does {rows.columns.titles((at, *others), 'or')} decide the places?",
            "columns",
            [Offer(rows.table.header[one], {"columns": {"score": [one + 1]}}) for one in (at, *others)],
            how=[Option("columns", {"score": "COLUMN"})],
        )
    total = fold(rows.table.header[at]) == "total"
    # Below nought, `Net` is more often money won than strokes.
    gained = heading.says("low") and any(score and score < 0 for score in scores)
    # In sailing, the points are the places.
    if heading.says("points") and len(games) > 1 and all(map(are_places, games)):
        return lowest_wins(rows, None)
    if heading.says("goals", "points", "low") and not total and not gained:
        return lowest_wins(rows, heading.says("low"))
    if rows.choices.sport == "golf" or rows.columns.holding([at], Kind.SCORE):
        return lowest_wins(rows, True)
    signed = any(cell == "E" or cell[0] in "+-" for cell in rows.columns.cells(at))
    of_two = max(map(len, games), default=0) < 3 or "team" in rows.columns
    high = "winner" in rows.columns or (not may_be_low_wins(scores) and (of_two or runs_downwards(games)))
    if total or signed or not heading.senses or not high:
        return lowest_wins(rows, None)
    if not (low := lowest_wins(rows, False)) and not rows.choices.values:
        hint = aside(Option("values", "low-wins"), " for the lowest")
        rows.notes.append(Message(f"The highest number in {rows.columns.titles([at])} wins", hint, "."))
    return low


def _handicaps(rows: Rows, decimal: str) -> list[float | None]:
    """Beside a single score, a handicap may or may not have been allowed for already."""
    columns = rows.columns
    found = columns.holding(columns.about("handicap"), Kind.NUMBER)
    if found and "handicap" not in columns.fields and "score" not in columns.chosen:
        score = {"score": [at + 1 for at in columns["score"]]}
        raise Question(
            Doubt.WINNER,
            f"Is {columns.titles(found[:1])} still to be applied to {columns.titles(columns['score'])}?",
            "columns",
            [
                Offer("Apply the handicaps", {"columns": score | {"handicap": [found[0] + 1]}}),
                Offer("The scores stand as they are", {"columns": score}),
            ],
        )
    return rows.each(lambda text: number_in(text, decimal, "handicap"), rows.cells("handicap"))


ENTRANTS = Layout(
    "entrants",
    "A row for each entrant",
    ("player", "qualifier", "team", "place", "score", "handicap", "stake", "match", "winner"),
    _recognise,
    _read,
)
