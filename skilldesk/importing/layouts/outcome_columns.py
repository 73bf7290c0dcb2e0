"""Which columns tell how a match of two sides ended."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import combinations, filterfalse

from skilldesk.domain.names import fold
from skilldesk.importing.cells import NO, YES, Kind, share
from skilldesk.importing.choices import Doubt, Offer, Question
from skilldesk.importing.glossary import OUTCOME_WORDS, VERBS, in_english
from skilldesk.importing.headers import words_of
from skilldesk.importing.layouts.pair_columns import SIDE_ORDER, VERSUS, abbreviates, reversed_sides
from skilldesk.importing.profile import HALVES, OVERTIME, Holds, status_named
from skilldesk.importing.recognition import Columns
from skilldesk.sports import DRAW

_CLOCK = re.compile(r"\d\d?:[0-5]\d(?::\d\d)?\D*")
_WINNER_WORDS = {
    1: "1 h w win won home white first true yes",
    2: "2 -1 l loss lost lose away black second false no",
    DRAW: "d x t = ½ .5 0.5 0,5 draw drawn tie tied halved remis unentschieden empate nul pareggio gelijk",
}
_NO_WINNER = re.compile(r"abandon|cancel|postpon|no result|drawn|tied")
_BESIDE_SCORE = re.compile(
    r"(?:([^\W\d].*?)[ ,:]+)?\(?(\d{1,3}) ?(?:[-–:]|to) ?(\d{1,3})\)?(?:[ ,]+\(?([^\W\d].*?)\)?)?"
)
_WINS = re.compile(r" (?:wins?|won)(?: by)?$|^(?:for|to) ", re.IGNORECASE)
_WICKETS = re.compile(r"wicket|wkt", re.IGNORECASE)
_ADJUSTED = re.compile(r"total|adjusted|corrected|nett?\b", re.IGNORECASE)
_OF_ONE_SIDE = "1 0 w l win won loss lost lose true false yes no"


def winner_words(columns: Columns, at: int) -> dict[str, int]:
    """What the words in a column that names the winner mean, names apart."""
    words = {word: side for side, listing in _WINNER_WORDS.items() for word in listing.split()}
    words |= VERBS | OUTCOME_WORDS
    found = {fold(cell).removesuffix(".0") for cell in columns.cells(at)}
    if found & {"2", "-1"}:
        words["0"] = DRAW
    else:
        words["0"] = 2
    words |= {
        f"{word}{space}{mark}": side
        for word in ("team", "side", "pair", "player", "p", "t")
        for space in ("", " ", "_")
        for mark, side in zip("12ab", (1, 2, 1, 2), strict=True)
        if len(word) > 1 or mark.isdecimal()
        if word in ("team", "side", "pair", "t") or len(columns["side1"]) == 1
    }
    if {"v", "d"} <= found <= set("vden"):
        words |= {"v": 1, "d": 2, "e": DRAW, "n": DRAW}  # Victory and defeat in the Romance languages.
    if {"g", "p"} <= found <= set("gpen"):
        words |= {"g": 1, "p": 2, "e": DRAW, "n": DRAW}
    heading = columns.headings[at]
    if heading.says("second") or heading.numbers == (2,):
        words |= {word: 3 - words[word] for word in _OF_ONE_SIDE.split() if words[word]}
    words |= {"red": 1, "blue": 2} if columns.table.header[(columns["side1"] or [at])[0]][:1] in "Rr" else {}
    lettered = "b" in found or fold(columns.table.header[(columns["side1"] or [at])[0]]).endswith(" a")
    if "c" not in found:  # With a third letter, they are the sides' own names.
        words |= {"a": 1, "b": 2} if lettered else {"a": 2}
    for side, name in enumerate(("side1", "side2"), 1):
        for title in (fold(columns.written[one]) for one in columns[name]):
            first_word = re.split("[ _]", title)[0]
            other = fold(columns.written[(columns[f"side{3 - side}"] or [at])[0]])
            forms = [
                title,
                title.replace(" ", ""),
                *([] if other.startswith(first_word) else [first_word]),
            ]
            words |= {form: side for form in forms if form}
    # `Boxer B` under `boxer_b_name`.
    titles = [set(map(fold, words_of(columns.written[side[0]]))) for side in columns.sides if side]
    for text in found - words.keys() if len(found) < 8 else ():
        if (within := [set() < set(words_of(text)) <= title for title in titles]).count(True) == 1:
            words[text] = within.index(True) + 1
    # `Allied` for `Allies`, or `Weißer` for `Weiß`.
    stems = [fold(columns.written[side[0]])[:4] for side in columns.sides if side]
    if len(found) < 4 and len(set(stems)) == 2 and all(len(stem) == 4 for stem in stems):
        words = {
            word: stems.index(word[:4]) + 1 for word in found if word[:4] in stems and word.isalpha()
        } | words
    initials = [fold(columns.written[side[0]])[:1] for side in columns.sides if side]
    if len(set(initials)) == 2 and set(initials) <= found and all(map(str.isalpha, initials)):
        words |= {initial: side for side, initial in enumerate(initials, 1)}
    return words | _sentences(found, words) | columns.outcomes


def _sentences(found: set[str], words: dict[str, int]) -> dict[str, int]:
    """A side's heading with a word for won or lost: `home_win`, `Challenger lost`."""
    labels = {label: side for label, side in words.items() if label not in OUTCOME_WORDS and side != DRAW}
    labels |= {in_english(label): side for label, side in labels.items() if in_english(label)}
    meanings = {}
    for text in found - words.keys() if len(found) < 12 else ():
        spaced = " ".join(re.findall(r"[^\W_]+", in_english(text)))
        ends = {OUTCOME_WORDS.get(word) for word in spaced.split() if len(word) > 2} - {None}
        named = max(
            (one for one in labels if spaced.startswith(f"{one} ".replace("_", " "))), key=len, default=""
        )
        if named and ends in ({1}, {2}):
            meanings[text] = labels[named] if ends == {1} else 3 - labels[named]
    return meanings


def gives_initials(columns: Columns, at: int) -> bool:
    """Whether nearly every cell is how the name of one of its row's sides begins, as `Yu` for `Yusuf`."""
    rows = zip(
        *(columns.table.samples[one] for one in (at, *columns["side1"], *columns["side2"])), strict=True
    )
    fitting = [
        any(fold(side).startswith(fold(cell)) and len(side) > len(cell) for side in sides)
        for cell, *sides in rows
        if cell.isalpha() and OUTCOME_WORDS.get(fold(cell)) != DRAW
    ]
    return sum(fitting) > max(4, 0.9 * len(fitting)) and columns.profile.holds(at) is not Holds.OUTCOMES


def columns_of_endings(columns: Columns, among: Iterable[int]) -> Iterator[tuple[int, int]]:
    """Two sides' columns of words, in which a win faces a way to lose, such as `resigned`."""
    profile, samples = columns.profile, columns.table.samples
    for at in profile.holding(among, Holds.TEXT, Holds.STATUSES, Holds.OUTCOMES):
        own = columns.headings[at]
        alike = columns.free(lambda one: one.topics == own.topics and bool(one.side or one.numbers))  # noqa: B023
        for other in alike if own.says("result") and (own.side or own.numbers) else ():
            rows = zip(samples[at], samples[other], strict=True)
            wins = [sum(OUTCOME_WORDS.get(fold(cell)) == 1 for cell in row) for row in rows]
            if other != at and 2 not in wins and sum(wins) * 2 > len(wins):
                yield at, other


def beside_score(text: str) -> tuple[str, str]:
    """`Neg` and `2-1` from `2-1 Neg`, or `Ann` and `3-0` from `Ann wins 0:3`. The winner's score is first."""
    found = _BESIDE_SCORE.fullmatch(spaced) if len(spaced := " ".join(text.split())) < 100 else None
    if not found or bool(found[1]) == bool(found[4]):
        return text, ""
    name = _WINS.sub("", found[1] or found[4])
    if fold(name) in OUTCOME_WORDS or status_named(name) or OVERTIME.fullmatch(fold(name)) or not name:
        return text, ""
    return name, "-".join(sorted(found.group(2, 3), key=int, reverse=True))


def recognise_outcome(columns: Columns) -> None:
    if "side1" in columns:
        explained = columns.free() if columns.outcomes else []
        columns.give(
            "winner",
            [at for at in explained if columns.outcomes.keys() & set(map(fold, columns.cells(at)))][:1],
        )
        told = columns.free(
            lambda one: one.says("winner", "result", "wins") and not one.says("half", "loser")
        )
        partners = [at for at in told if columns.headings[at].is_name and columns.headings[at].numbers]
        if len(partners := columns.profile.holding(partners, Holds.TEXT)) == len(columns["side1"]) > 1:
            columns.give("winner", partners)
        columns.give(
            "winner",
            [at for at in told if not columns.headings[at].unknown and names_winner(columns, at)][:1],
        )
        columns.give("winner", [at for at, _ in columns_of_endings(columns, told)][:1])
        unheaded = [at for at in columns.free(lambda one: not one.senses) if columns.cells(at)]
        columns.give("winner", [at for at in unheaded if _holds_verbs(columns.cells(at))][:1])
    drawn = [at for at in columns.about("draws") if set(map(fold, columns.cells(at))) <= YES | NO]
    columns.give("draws", drawn[:1])
    if len(pens := _sided(columns, "shoot-out")) == 2:
        columns.give("shootout1", pens[:1])
        columns.give("shootout2", pens[1:])
    if not any(name in columns for name in ("result", "score1", "margin")):
        _recognise_result(columns)
    _recognise_extra_time(columns)
    profile = columns.profile
    if "result" in columns or "score1" in columns:
        columns.give("overtime", profile.holding(columns.free(lambda one: not one.side), Holds.OVERTIME)[:1])
    # Words beside the score, such as `Abandoned`.
    columns.give("status", columns.holding(columns.about("result"), Kind.TEXT, least=0.9)[:1])
    worded = profile.holding(columns.free(lambda one: not one.side and not one.numbers), Holds.STATUSES)
    if "loser" in columns:
        told = profile.holding(columns.free(lambda one: not one.senses), Holds.OUTCOMES)
        worded += [
            at
            for at in told
            if any(OUTCOME_WORDS.get(word) == DRAW and word[1:] for word in profile.names(at))
        ]
    plain = columns.free(lambda one: not one.senses)[:60]
    worded += filter(profile.says_played, profile.holding(plain, Holds.TEXT))
    columns.give("status", [at for at in worded if not profile.is_constant(at)][:1])


def _recognise_extra_time(columns: Columns) -> None:
    """Extra time, or a shoot-out, with both sides' goals in one cell."""
    shoot_outs = columns.about("shoot-out", "score") + columns.free(lambda one: one.senses == {"player"})
    short = [at for at in shoot_outs if columns.headings[at].topics or columns.table.header[at] == "P"]
    columns.give("shootout1", columns.holding(short, Kind.SCORE)[:1])
    extra = columns.holding(columns.about("extra", "score", "result"), Kind.SCORE)
    columns.give("extra", _without_clocks(columns, extra)[:1])
    if len(sided := _sided(columns, "extra")) == 2:
        columns.give("extra", sided)


def _sided(columns: Columns, topic: str) -> list[int]:
    """The columns about this for each side, the first side's first."""
    found = columns.free(
        lambda one: one.topics - {"score", "goals"} == {topic} and bool(one.side or one.numbers)
    )
    return sorted(found, key=lambda at: is_second(columns, at))


def _holds_verbs(cells: list[str]) -> bool:
    return sum(fold(cell) in VERBS for cell in cells) * 2 > len(cells)


def _recognise_result(columns: Columns) -> None:
    headed = [
        at
        for topic in ("score", "result", "margin", "goals", "sets", "points", "units")
        for at in columns.about(topic, "result", "score")
    ]
    single = [at for at in headed if not columns.headings[at].numbers]
    loose = columns.free(
        lambda one: (
            one.says("score", "result") and not one.says("half", "shoot-out", "extra") and not one.side
        )
    )
    # `Score` beside `Opponent's score` is one side's alone, though it be written `120/5`.
    opposite = columns.free(lambda one: one.side == "second" and one.topics == {"score"})
    if columns.holding(opposite, Kind.SCORE, least=0.3):
        loose = [at for at in loose if columns.headings[at].topics != {"score"}]
        single = [at for at in single if columns.headings[at].topics != {"score"}]
    columns.give("result", columns.holding(single, Kind.SCORE, least=0.3)[:1])
    if len(loose := columns.holding(loose, Kind.SCORE, least=0.3)) == 1:
        columns.give("result", loose)
    columns.give("result", columns.holding(sorted(columns.about("set", "score", "result")), Kind.SCORE))
    if "result" not in columns:
        _recognise_scores(columns, columns.holding(single, Kind.NUMBER))
    if "result" not in columns and "score1" not in columns:
        # A lone number of points is what the match was worth, not its score.
        awarded = columns.holding(
            [at for at in single if columns.headings[at].says("points")], Kind.NUMBER
        ) * ("winner" in columns)
        # Beside a winner, `Diff 1` and `Diff 2` are each side's own, such as changes of rating.
        margins = [
            at for at in columns.about("margin") if not (columns.headings[at].numbers and "winner" in columns)
        ]
        columns.give("margin", columns.holding(margins, Kind.NUMBER)[:1])
        twice = [at for at in single if columns.table.header.count(columns.table.header[at]) > 1]
        columns.give("result", [at for at in single if at not in columns["margin"] + awarded + twice][:1])
    if not any(name in columns for name in ("result", "score1", "margin")):
        unheaded = [
            at
            for at in columns.free(lambda one: one.senses <= {"match"})
            if share(filterfalse(status_named, columns.table.samples[at]), Kind.SCORE) >= 0.6
        ]
        unheaded = _without_clocks(columns, unheaded)
        columns.give("result", unheaded if len(unheaded) == 1 else _like_sets(columns, unheaded))


def _without_clocks(columns: Columns, found: list[int]) -> list[int]:
    return [at for at in found if not all(map(_CLOCK.fullmatch, columns.cells(at)))]


def _like_sets(columns: Columns, found: list[int]) -> list[int]:
    spaced = [
        at for at in found if sum(" " in cell for cell in columns.cells(at)) > len(columns.cells(at)) / 2
    ]
    return spaced if len(spaced) == 1 else []


def names_winner(columns: Columns, at: int) -> bool:
    words, samples = winner_words(columns, at), columns.table.samples
    if (
        columns.copies_side(at)
        or _is_idle_tally(columns, at)
        or (
            columns.profile.holds(at) is Holds.NUMBERS
            and columns.headings[at].score_rank is not None
            and not columns.headings[at].says("result")
        )
    ):
        return False
    if gives_initials(columns, at) or (columns.headings[at].says("winner") and side_codes(columns, at)):
        return True
    sides = columns["side1"] + columns["side2"]
    if _counts_goals(columns, at, words) and not columns.profile.repeats(at, sides):
        return False
    hits = 0
    for cell, *names in zip(*(samples[one] for one in (at, *sides)), strict=True):
        said = fold(beside_score(cell)[0]).removesuffix(".0")
        names = VERSUS.split(names[0]) if len(set(sides)) == 1 else names
        hits += said in words or any(
            said and side and (_overlap(said, fold(side)) or abbreviates(side, cell)) for side in names
        )
    heading = columns.headings[at]
    decided = [
        cell
        for cell in columns.cells(at)
        if fold(cell) in words or not (_NO_WINNER.search(fold(cell)) or status_named(cell))
    ]
    return (heading.is_name and not heading.says("id")) or hits > 0.6 * len(decided)


def _counts_goals(columns: Columns, at: int, words: dict[str, int]) -> bool:
    """Goals are mostly 0, 1 and 2 too. But some are more, and the two sides' do not add up alike."""
    profile, samples = columns.profile, columns.table.samples
    if profile.holds(at) is not Holds.NUMBERS:
        return False
    marks = Counter(cell.removesuffix(".0") for cell in samples[at] if cell)
    own = columns.headings[at]
    others = columns.free(lambda one: one.topics == own.topics and bool(one.side or one.numbers))
    for other in profile.holding(others if own.topics and (own.side or own.numbers) else (), Holds.NUMBERS):
        pairs = {frozenset(pair) for pair in zip(samples[at], samples[other], strict=True) if all(pair)}
        if other != at and len(pairs) > 3 and not marks.keys() <= {"0", "1", *HALVES}:
            return True
    return (
        len(marks) > 3
        and sum(count for mark, count in marks.items() if mark not in words) * 20 > marks.total()
    )


def side_codes(columns: Columns, at: int) -> list[int]:
    """The columns of the sides' numbers or codes, the first side's first, if this one repeats either."""
    profile = columns.profile
    ids = columns.free(lambda one: bool(one.side or one.numbers) and one.score_rank is None)[:20]
    for pair in combinations(profile.holding((one for one in ids if one != at), profile.holds(at)), 2):
        if is_second(columns, pair[0]) != is_second(columns, pair[1]) and profile.repeats(at, pair):
            return sorted(pair, key=partial(is_second, columns))
    return []


def _is_idle_tally(columns: Columns, at: int) -> bool:
    """Where wins and losses are both mostly 0, a 0 under wins is no defeat."""
    samples = columns.table.samples
    return columns.headings[at].says("wins") and any(
        sum(row == ("0", "0") for row in zip(samples[at], samples[lost], strict=True)) * 2 > len(samples[at])
        for lost in columns.free(lambda one: one.says("losses", "loser"))
    )


def _overlap(one: str, other: str) -> bool:
    """A letter is found in many names by chance."""
    return one == other or (min(len(one), len(other)) > 1 and (one in other or other in one))


def _recognise_scores(columns: Columns, unsided: list[int]) -> None:
    headings = columns.headings
    scored = [
        at
        for at in columns.free(lambda one: one.score_rank is not None and bool(one.side or one.numbers))
        if not columns.holding([at], Kind.TEXT, Kind.SCORE, least=0.9)
    ]
    if "winner" in columns and "side1" in columns:
        if columns.holding(scored, Kind.SCORE, least=0.2) or any(map(_WICKETS.search, columns.table.header)):
            return  # Runs and wickets, which do not tell who won.
        by_outcome = [[at for at in scored if headings[at].side == side] for side in ("winner", "loser")]
        if len(by_outcome[0]) == len(by_outcome[1]) == 1:
            columns.give("score1", by_outcome[0])
            columns.give("score2", by_outcome[1])
            return
    if len(scored) == 3 or columns.holding(columns.free(lambda one: one.unknown), Kind.NUMBER):
        scored = [at for at in scored if fold(columns.written[at]) != "own goals"]
    # League matches may be kept in points, and cup ties in a score of their own.
    sides = [[at for at in scored if is_second(columns, at) == second] for second in (False, True)]
    if all(len(side) == 2 and _take_turns(columns, *side) for side in sides):
        for name, side in zip(("score1", "score2"), sides, strict=True):
            columns.give(name, sorted(side, key=lambda at: headings[at].score_rank or 0))
        return
    # Where goals are worth several points, the points decide. Points for the table are few.
    points = [at for at in scored if headings[at].says("points", "score") and not headings[at].says("units")]
    if any(len(cell) > 1 and cell.isdecimal() for at in points for cell in columns.cells(at)):
        scored = [at for at in scored if at in points or not headings[at].says("goals")]
    # Bare `Home` and `Away` over numbers, `Score` twice, or no heading at all.
    bare = columns.free(lambda one: not one.unknown and not one.topics and not one.says("id", "player"))
    bare = [at for at in columns.holding(bare, Kind.NUMBER) if not columns.profile.is_serial(at)]
    counts = [at for at in bare if headings[at].side and all(map(str.isdecimal, columns.cells(at)))]
    if len(counts) == 2 and scored and all(headings[at].topics == {"units"} for at in scored):
        return  # Shots beside goals, or beside the points won.
    own = columns.free(lambda one: one.score_rank is not None and one.says("team", "player"))
    lone = [at for at in own if at not in scored] or unsided
    for rank in sorted({headings[at].score_rank or 0 for at in scored}):
        found = [at for at in scored if headings[at].score_rank == rank]
        first = [at for at in found if not is_second(columns, at)]
        second = [at for at in found if at not in first]
        if not first and len(lone) == 1:
            first = lone
        if len(first) == len(second) and (len(first) == 1 or rank == 0) and _same_sides(columns, first):
            columns.give("score1", first)
            columns.give("score2", second)
            _check_totals(columns)
            return
    found = sorted({*unsided, *bare})
    low = columns.holding(_sided(columns, "low"), Kind.NUMBER, Kind.SCORE)
    places = [at for at in _sided(columns, "place") if columns.profile.names(at) == {"1", "2"}]
    low = low or places
    # Home and away times are those of two time zones, or of two chess clocks.
    if len(low) == 2 and not scored and "winner" not in columns and headings[low[0]].side != "home":
        columns.give("score1", low[:1])
        columns.give("score2", low[1:])
    elif len(found) == 2 and not scored:
        if any(headings[at].side for at in found):
            found.sort(
                key=lambda at: SIDE_ORDER.get(headings[at].side or "", 0) - (headings[at].side == "first")
            )
        elif reversed_sides(columns):
            found.reverse()
        columns.give("score1", found[:1])
        columns.give("score2", found[1:])


def _take_turns(columns: Columns, one: int, other: int) -> bool:
    """Whether both are used, but never in the same row."""
    rows = zip(columns.table.samples[one], columns.table.samples[other], strict=True)
    return bool(columns.cells(one) and columns.cells(other)) and not any(map(all, rows))


def _check_totals(columns: Columns) -> None:
    """A total beside the score may add a handicap, or may only run on from earlier matches."""
    scores, table = columns["score1"] + columns["score2"], columns.table
    sided = {*_sided(columns, "points"), *_sided(columns, "low")}
    totals = columns.holding([at for at in sided if _ADJUSTED.search(table.header[at])], Kind.NUMBER)
    totals.sort(key=lambda at: is_second(columns, at))
    if len(totals) != 2 or len(scores) != 2 or columns.headings[scores[0]].says("sets", "set"):
        return
    longest = [max(map(len, columns.cells(at)), default=0) for at in (scores[0], totals[0])]
    if longest[1] > longest[0] + 3:
        return  # A total of something else.
    if [table.samples[at] for at in scores] != [table.samples[at] for at in totals]:
        pairs = [(scores[0] + 1, scores[1] + 1), (totals[0] + 1, totals[1] + 1)]
        raise Question(
            Doubt.WINNER,
            f"Do {columns.titles(scores)} decide a match, or {columns.titles(totals)}?",
            "columns",
            [
                Offer(columns.titles((one - 1, other - 1)), {"columns": {"score1": [one], "score2": [other]}})
                for one, other in pairs
            ],
        )


def is_second(columns: Columns, at: int) -> bool:
    heading = columns.headings[at]
    if heading.side:
        return heading.side not in (("winner",) if "loser" in columns else ("home", "first"))
    numbered = any(columns.headings[one].numbers for one in columns["side1"])
    return (heading.numbers[0] == 1) == (reversed_sides(columns) and not numbered)


def _same_sides(columns: Columns, scores: Iterable[int]) -> bool:
    """Home and away scores say nothing of a winner and a loser."""
    return "loser" not in columns or not any(columns.headings[at].side == "home" for at in scores)
