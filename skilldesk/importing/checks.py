"""Cross-checks that every reading must pass, whatever its layout."""

from collections.abc import Iterator

from skilldesk.domain.errors import InputError
from skilldesk.domain.names import fold
from skilldesk.domain.results import Status
from skilldesk.importing.bare_scores import unlike_scores
from skilldesk.importing.blocks import further_sets, further_winners, games_abreast
from skilldesk.importing.cells import decimal_mark, number_in
from skilldesk.importing.choices import Question
from skilldesk.importing.contradictions import contradictions
from skilldesk.importing.headers import heading, words_of
from skilldesk.importing.oddities import oddities
from skilldesk.importing.profile import HALVES, Holds
from skilldesk.importing.readings import FAR_FETCHED, HELD_BACK, MARGIN, NO_SCORES, Fields, Penalty, Reading
from skilldesk.importing.recognition import Columns
from skilldesk.importing.table import OWN_TITLE
from skilldesk.importing.team_sheets import games_in, team_columns

_ALL_HELD_BACK = 4
_UNEXPLAINED = 5
_TELLING = ("winner", "result", "score1", "score2", "place")


def cross_check(reading: Reading, columns: Columns, plain: Fields) -> Iterator[Penalty]:
    """`columns` has the reading's fields, and `plain` those that the headings give as they stand."""
    unheaded = any(one.name in ("by content", "later layout") for one in reading.proposal.penalties)
    if unheaded and any(not set(plain[name]) <= set(columns[name]) for name in _TELLING if name in plain):
        # To ignore a column that contradicts another does not make the table sound.
        yield Penalty("headings ignored", _UNEXPLAINED)
    if reading.problem:
        # A question that has no answers to offer yields to any reading that can be shown.
        unanswerable = isinstance(reading.problem, Question) and not reading.problem.offers
        yield Penalty("unreadable", _UNEXPLAINED * (1 + unanswerable))
        return
    read = len(reading.outcomes.keys() | reading.held_back.keys())
    if reading.held_back or not read:
        yield Penalty(HELD_BACK, _ALL_HELD_BACK * (len(reading.held_back) / read if read else 1))
    if columns.is_settled:
        return
    if columns.table.sheet.doubt:
        yield Penalty("loose", 0, columns.table.sheet.doubt)
    if reading.is_mostly_held_back and not reading.outcomes:
        doubt = f"No row can be read. {next(iter(reading.held_back.values()))}"
        yield Penalty("nothing read", 3, doubt)
    elif reading.holds_many_back and _is_partly_guessed(reading, columns):
        doubt = f"Many rows cannot be read. {next(iter(reading.held_back.values()))}"
        yield Penalty("many held back", 0, doubt)
    if "winner" in columns and "side1" in columns and len(reading.held_back) > max(2, read / 7):
        # The rows that a wrong column does not spoil are no better for that.
        yield Penalty(NO_SCORES, 1.5)
    yield from oddities(reading, columns, unheaded)
    yield from contradictions(reading, columns)
    yield from unlike_scores(reading, columns)
    if names := spare_names(columns):
        yield Penalty("names", _UNEXPLAINED, f"The names in {columns.titles(names)} are of players too.")
    elif all(map(columns.profile.is_opaque, name_columns(columns))) and (pools := _spare_pools(columns)):
        yield Penalty("names", _UNEXPLAINED, f"The players may be those in {columns.titles(pools[0])}.")
    if (
        len(columns["player"]) == 2
        and columns["player"] in columns.profile.pools
        and reading.layout.name == "entrants"
        and not ("place" in columns or "team" in columns)
    ):
        yield Penalty("opponents", _UNEXPLAINED, f"{columns.titles(columns['player'])} may be opponents.")
    set_aside = reading.proposal.given.get("winner") == []
    if not set_aside and (told := spare_outcomes(reading, columns)):
        yield Penalty("outcomes", _UNEXPLAINED, f"It may be {columns.titles(told)} that tells who won.")
    first, second = columns.sides
    if are_uneven(reading, columns):
        doubt = f"One side has {columns.titles(first)}, but the other has {columns.titles(second)}."
        yield Penalty("uneven sides", _UNEXPLAINED, doubt)
    thirds = columns.free(lambda one: one.numbers[:1] == (3,) and one.says("player", "team"))
    if len(first) == 1 and (
        thirds := [at for at in thirds if columns.profile.holds(at) not in (Holds.NOTHING, Holds.SCORES)]
    ):
        yield Penalty("third side", _UNEXPLAINED, f"{columns.titles(thirds)} may be about a third player.")
    players = columns.profile.holding(
        columns.free(lambda one: one.is_name and one.says("player")), Holds.TEXT
    )
    # A list of those who have a column each says nothing more.
    players = [at for at in players if not columns.profile.names(at) <= set(map(fold, columns.written))]
    if unheaded and players:
        yield Penalty("players", _UNEXPLAINED, f"The names in {columns.titles(players)} are of players too.")
    for at in columns.profile.holding(
        columns["winner"] if unheaded and "side1" in columns else (), Holds.NUMBERS
    ):
        if HALVES.isdisjoint(columns.cells(at)):
            yield Penalty("numbered winner", 1, f"The numbers in {columns.titles([at])} may tell who won.")
    if reading.layout.name == "pairs" and (further_winners(columns) or _leaves_blocks(columns)):
        yield Penalty("abreast", MARGIN, "Each row may hold several matches.")
    if reading.layout.name == "orders" and "player" not in columns:
        listed = columns.profile.holding(columns.free(lambda one: one.senses == {"name"}), Holds.TEXT)
        listed = [
            at
            for at in listed
            if not columns.profile.is_constant(at) and all(map(columns.profile.is_filled, columns["score"]))
        ]
        if players or listed or all(columns.headings[at].numbers for at in columns["score"]):
            yield Penalty(FAR_FETCHED, _UNEXPLAINED)
        for at in columns.profile.holding(columns.free(), Holds.TEXT)[:1]:
            yield Penalty("row names", 1, f"The players may be in {columns.titles([at])} or in the headings.")
    if len(first) > 1 and "winner" not in columns and (own := _scores_of_each(columns)):
        yield Penalty(
            "a score each",
            _UNEXPLAINED,
            f"Each player may have a score of their own in {columns.titles(own)}.",
        )
    if "margin" in columns and len(columns.free(lambda one: one.says("score", "goals"))) > 1:
        yield Penalty("margin for scores", 1.5)
    if others := _other_numbers(columns):
        yield Penalty("other numbers", 1, f"The scores may be in {columns.titles(others)} too.")
    if sets := further_sets(columns):
        yield Penalty("sets", MARGIN + 1, f"{columns.titles(sets)} may hold several sets.")
    if scores_are_crossed(columns):
        scores = columns.titles(columns["score2"])
        yield Penalty("crossed scores", 1, f"{scores} may be the score of {columns.titles(first)}.")
    if halves := _half_names(columns):
        yield Penalty("half names", _UNEXPLAINED, f"The names may go on in {columns.titles(halves)}.")
    if marks := _other_marks(columns):
        yield Penalty("marks", _UNEXPLAINED, f"{columns.titles(marks)} may be a result too.")
    if reading.layout.name == "entrants" and not ("team" in columns or "place" in columns):
        for at in team_columns(columns, games_in(columns, columns["match"]))[:1]:
            yield Penalty("teams", _UNEXPLAINED, f"{columns.titles([at])} may tell two teams apart.")
    if shares_first_places(reading):
        yield Penalty("first places", _UNEXPLAINED, "Several entrants of a match are placed first.")
    if reading.layout.name == "funds" and (doubt := _unlike_funds(columns)):
        yield Penalty("funds", 3, doubt)
    if reading.layout.name == "funds" and "score" not in columns and _add_up_to_nought(columns):
        yield Penalty("funds", _UNEXPLAINED, "Each row adds up to nought, as what players won and lost does.")


def _is_partly_guessed(reading: Reading, columns: Columns) -> bool:
    used = [*reading.named, *(at for name in _TELLING for at in columns[name])]
    unknown = any(heading(columns.written[at]).unknown for at in used)
    return unknown and reading.layout.name in ("pairs", "entrants") and not reading.doubts


def _leaves_blocks(columns: Columns) -> bool:
    """Whether sides and a result repeat across the row, and one of those results is unused."""
    free = set(columns.free())
    return any(
        free.intersection(one.given.get("result") or one.given.get("winner") or one.given["score1"])
        for one in games_abreast(columns)
    )


def are_uneven(reading: Reading, columns: Columns) -> bool:
    """Two partners may stand in one cell on one side, and in two columns on the other."""
    even = sum(len(set(map(len, one.sides))) == 1 and len(one.sides[0]) > 1 for one in reading.matches)
    return len(columns.sides[0]) != len(columns.sides[1]) and even <= 0.8 * len(reading.matches)


def name_columns(columns: Columns) -> list[int]:
    first, second = columns.sides
    return columns.profile.holding(first + second + columns["player"], Holds.TEXT)


def spare_names(columns: Columns) -> list[int]:
    """Unused columns that hold the players' names, though not those of their own row."""
    profile, named = columns.profile, name_columns(columns)
    sides = [named] if len(columns.sides[0]) < 2 else columns.sides
    return [
        at
        for at in profile.holding(columns.free() if named else (), Holds.TEXT)
        if not columns.headings[at].says("official", "ground", "notes", "event")
        and not (columns.headings[at].says("name part") and len(columns["player"]) < 3)
        and profile.shares_names(at, named)
        and not (profile.is_constant(at) and len(columns.table.rows) > 30)
        and not (profile.repeats(at, named) or profile.lists_only(at, named))
        and any(all(profile.differ(at, one) for one in side) for side in sides)
    ]


def _spare_pools(columns: Columns) -> list[list[int]]:
    free = set(columns.free())
    pools = [pool for pool in columns.profile.pools if free.issuperset(pool)]
    pools = [pool for pool in pools if not columns.profile.is_opaque(pool[0])]
    # `Ann deck` beside `Ann score` tells what she played with.
    owners = {word for at in columns["score"] for word in words_of(columns.written[at])}
    pools = [pool for pool in pools if any(owners.isdisjoint(words_of(columns.written[at])) for at in pool)]
    # Sides known by number are in doubt only beside names that could stand in for them, column for column.
    width = sum(map(len, columns.sides))
    return [pool for pool in pools if not width or len(pool) == width > 2 * (not name_columns(columns))]


def first_always_wins(reading: Reading) -> bool:
    played = [one.result.finishes for one in reading.matches if one.result.status is Status.PLAYED]
    return all(finishes[0].place == 1 for finishes in played)


def spare_outcomes(reading: Reading, columns: Columns) -> list[int]:
    """Unused columns of W and L and, where the first side never loses, those that name one of the sides."""
    profile = columns.profile
    free = [at for at in columns.free(lambda one: not one.says("half")) if not profile.is_constant(at)]
    if reading.layout.name != "pairs" or ("winner" in columns and "side1" in columns):
        return []
    worded = profile.holding(free, Holds.OUTCOMES)
    if "loser" in columns:
        # Under real headings, such words are about something else, as the hand that a player uses is.
        return worded if "winner" in reading.proposal.given else []
    named = name_columns(columns)
    echoes = [at for at in profile.holding(free, Holds.TEXT) if profile.repeats(at, named)]
    echoes = [at for at in echoes if not columns.copies_side(at)]
    return worded + (echoes if first_always_wins(reading) else [])


def shares_first_places(reading: Reading) -> bool:
    """Classes that ran together, or partners, have a first place each."""
    if reading.layout.name != "entrants" or "place" not in reading.fields:
        return False
    firsts = [[finish.place for finish in one.result.finishes].count(1) for one in reading.matches]
    shared = sum(count > 1 and len(one.sides) > 2 for count, one in zip(firsts, reading.matches, strict=True))
    return shared * 2 > len(firsts)


def scores_are_crossed(columns: Columns) -> bool:
    """With the visitors first, a score numbered 1 is taken as theirs, unless its heading says more."""
    written = [heading(columns.written[at]) for at in columns["score2"]]
    if "side1" in columns and columns.written[columns["side1"][0]] == OWN_TITLE and "winner" not in columns:
        # In a side's own log, nothing but their order says whose scores they are.
        both = [heading(columns.written[at]) for at in columns["score1"] + columns["score2"]]
        if len(both) == 2 and all(
            one.unknown and one.senses and not (one.side or one.numbers) for one in both
        ):
            return True
    return "side1" in columns and any(one.unknown and one.numbers == (1,) and not one.side for one in written)


def _other_numbers(columns: Columns) -> list[int]:
    """Beside scores headed only by letters and figures, as `A1` and `A2` are: more columns headed so."""
    scores = columns["score1"] + columns["score2"]
    if len(scores) != 2 or any(len(columns.headings[at].numbers) < 2 for at in scores):
        return []
    found = columns.profile.holding(
        columns.free(lambda one: bool(one.numbers) and not one.senses), Holds.NUMBERS
    )
    return found if len(found) > 1 else []


def _scores_of_each(columns: Columns) -> list[int]:
    """The numbers that follow every name, if a side's score is only one of them."""
    beside = sorted(at + 1 for side in columns.sides for at in side if at + 1 < len(columns.headings))
    own, scores = columns.profile.holding(beside, Holds.NUMBERS), columns["score1"] + columns["score2"]
    return own if len(own) == sum(map(len, columns.sides)) and set() < set(scores) < set(own) else []


def _half_names(columns: Columns) -> list[int]:
    named = name_columns(columns)
    if not named or len(columns.sides[0] or named) > 1 or not columns.headings[named[0]].says("name part"):
        return []
    return columns.free(lambda one: one.unknown and one.says("name") and not one.topics)


def _other_marks(columns: Columns) -> list[int]:
    """Where each side has a result of 1 or 0, one of them alone does not say whose it is."""
    numbers = columns.profile.holding(columns["winner"], Holds.NUMBERS)
    if not numbers or columns.headings[numbers[0]].side or columns.headings[numbers[0]].numbers:
        return []
    results = columns.free(lambda one: one.says("result") and not one.says("half"))
    return columns.profile.holding(results, Holds.NUMBERS)


def _unlike_funds(columns: Columns) -> str:
    """Numbers under names are as often a family's times or scores."""
    profile = columns.profile
    if "score" not in columns and profile.holding(columns.free(lambda one: one.says("player")), Holds.TEXT):
        return "The numbers may be returns, or else how the players did."
    if any(cell[0] in "-−(" and not set(cell).isdisjoint("$€£") for cell in _cells(columns, "player")):
        return "The sums of money may be what players won and lost."
    if "score" in columns or any(cell[0] in "-−(" or "%" in cell for cell in _cells(columns, "player")):
        return ""
    yearly = all(len(cell) == 4 for cell in _cells(columns, "date"))
    labelled = profile.holding(columns.free(), Holds.TEXT) or columns["event"] or columns["round"]
    return "The numbers may be prices, or else times or scores." if yearly or labelled else ""


def _add_up_to_nought(columns: Columns) -> bool:
    games = [[_amount(row[at]) for at in columns["player"]] for row in columns.table.rows[:40]]
    # A few chips go astray on most nights.
    level = [
        any(game) and abs(sum(game)) <= (len(game) > 3) * sum(map(abs, game)) / 8 + 1e-6 for game in games
    ]
    exact = sum(any(game) and abs(sum(game)) < 1e-6 for game in games)
    ruinous = any(amount <= -100 for game in games for amount in game)
    return exact * 2 > len(games) or ((ruinous or exact > 1) and sum(level) * 2 > len(games))


def _amount(text: str) -> float:
    try:
        return number_in(text, decimal_mark([text])) or 0
    except InputError:
        return 0


def _cells(columns: Columns, name: str) -> list[str]:
    return [cell for at in columns[name][:20] for cell in columns.cells(at)]
