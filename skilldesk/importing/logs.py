"""Proposals for one side's own log, which names only its opponents or nobody at all."""

from collections.abc import Iterator

from skilldesk.domain.names import fold
from skilldesk.importing.by_content import with_outcomes
from skilldesk.importing.glossary import OUTCOME_WORDS
from skilldesk.importing.layouts.lists import names_in
from skilldesk.importing.profile import Holds
from skilldesk.importing.readings import BY_CONTENT, Proposal
from skilldesk.importing.recognition import Columns, is_league_table
from skilldesk.sports import DRAW

OWN, OPPONENT = "Me", "Opponents"


def may_be_a_log(columns: Columns) -> bool:
    """Whether a column tells results, and the headings do not name both sides."""
    profile = columns.profile
    sided = profile.holding(
        columns.free(lambda one: one.is_name and bool(one.side or one.numbers)), Holds.TEXT
    )
    headed = columns.free(lambda one: one.says("winner", "wins", "result", "opponent"))
    headed = list(filter(profile.is_filled, headed))
    headed = [
        at for at in headed if profile.holds(at) is not Holds.NUMBERS or profile.names(at) <= {"0", "1"}
    ]
    told = profile.holding(columns.free(), Holds.OUTCOMES, Holds.SCORES) or headed
    told = told or profile.holding(
        columns.free(lambda one: one.side == "first" and one.score_rank is not None), Holds.NUMBERS
    )
    if len(profile.holding(columns.free(lambda one: one.unknown and not one.numbers), Holds.OUTCOMES)) > 2:
        return False  # Each player has a column.
    marks = {columns.headings[at].side or columns.headings[at].numbers[0] for at in sided}
    return bool(told) and len(marks) < 2 and not columns.is_settled and not is_league_table(columns)


def sides_of_log(columns: Columns) -> dict[str, str]:
    """Two people who always play each other may only note who won."""
    scored = columns.profile.holding(columns.free(lambda one: one.unknown and not one.senses), Holds.NUMBERS)
    for at in columns.profile.holding(columns.free(lambda one: one.says("winner")), Holds.TEXT):
        names = [name for name in dict.fromkeys(columns.cells(at)) if OUTCOME_WORDS.get(fold(name)) != DRAW]
        # The winner may be given by the first letters of the name above a column of scores.
        whole = [title for one in scored if (title := columns.written[one]).startswith(tuple(names))]
        names = whole if len(whole) == len(names) else names
        if len(names) == 2:
            return {"own": names[0], "opponent": names[1]}
    return {"own": OWN, "opponent": OPPONENT}


def log_proposals(columns: Columns, width: int) -> Iterator[Proposal]:
    """The columns from `width` on were added: the log's own side and, if it is given a name, the other."""
    profile, added = columns.profile, list(range(width, len(columns.headings)))
    plain = [at for at in columns.free(lambda one: not one.topics and not one.says("id")) if at < width]
    texts = [at for at in profile.holding(plain, Holds.TEXT) if profile.is_filled(at)]
    if len(added) == 2:
        players = [at for at in texts if columns.headings[at].is_name and columns.headings[at].says("player")]
        opposed = any(one.says("opponent") and one.is_name for one in columns.headings[:width])
        sides = [] if opposed else [(players[:1] or added[:1], added[1:])]
    else:
        texts.sort(key=lambda at: (not columns.headings[at].says("opponent"), -len(profile.names(at))))
        few = {at for at in texts if len(profile.names(at)) < 4 and not columns.headings[at].says("opponent")}
        sides = [([*added, *_partner(columns, at, texts)], [at]) for at in texts[:1] if at not in few]
        named = [at for at in profile.holding(plain, Holds.TEXT) if columns.headings[at].is_name]
        opponents = [at for at in named if columns.headings[at].says("opponent")]
        partners = [at for at in named if at not in opponents and columns.headings[at].says("player")]
        if len(opponents) == len(partners) + 1 > 1:
            sides = [(added + partners, opponents)]
    for first, second in sides:
        sided = Proposal("pairs", (BY_CONTENT,), {"side1": first, "side2": second})
        for proposal in with_outcomes(columns, sided):
            if (
                proposal.layout != "counts"
                and "side1" in proposal.given
                and proposal.given.get("result") != []
            ):
                yield proposal


def _partner(columns: Columns, opponents: int, texts: list[int]) -> list[int]:
    """Where the opponents come in twos, a column of single names that are among theirs."""
    pairs = [names_in(cell.replace(" - ", "/")) for cell in columns.cells(opponents)]
    names = {name for pair in pairs for name in pair}
    if sum(len(pair) == 2 for pair in pairs) < 0.8 * len(pairs):
        return []
    return [at for at in texts if at != opponents and not names.isdisjoint(columns.cells(at))][:1]
