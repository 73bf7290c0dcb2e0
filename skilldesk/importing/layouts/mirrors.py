"""Tables that list a match more than once: from the view of each side, or for each of its players."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable
from itertools import chain, groupby, islice
from operator import attrgetter, itemgetter

from skilldesk.domain.errors import InputError
from skilldesk.domain.matches import NewMatch
from skilldesk.domain.words import counted
from skilldesk.importing.choices import Doubt, Offer, Question
from skilldesk.importing.profile import Holds
from skilldesk.importing.rows import Rows


def once_each(rows: Rows, found: Iterable[NewMatch]) -> Iterable[NewMatch]:
    """Only a table of opponents can be such a one, and surely so only if nearly all its rows pair off."""
    columns, found = rows.columns, _once_per_run(rows, _once_of_two(rows, _once_per_id(rows, found)))
    logged = any(columns.headings[at].says("opponent") for at in columns["side2"])
    if not (logged if rows.choices.mirrored is None else rows.choices.mirrored):
        return found
    matches, kept = list(found), []
    waiting: defaultdict[Hashable, list[int]] = defaultdict(list)
    twins: list[tuple[int, int]] = []
    for match in matches:
        sides = tuple(zip(map(frozenset, match.sides), match.result.finishes, strict=True))
        when = match.date, match.event, match.season
        if waiting[when, sides[::-1]]:
            twins.append((waiting[when, sides[::-1]].pop(), match.row))
        else:
            waiting[when, sides].append(match.row)
            kept.append(match)
    if not twins:
        return matches
    if not rows.choices.mirrored and not _nearly_all(len(twins), matches):
        raise Question(
            Doubt.MIRRORED,
            f"Rows {twins[0][0]:,} and {twins[0][1]:,} tell the same result, one from each side. "
            f"The table has {counted(len(twins), 'such pair')} of rows. Is each pair one match?",
            "mirrored",
            [Offer("One match", {"mirrored": True}), Offer("Two matches", {"mirrored": False})],
        )
    rows.notes.append(f"{counted(len(twins), 'match')} stood in the rows of both sides. Each is read once.")
    return _without_disputes(rows, kept, {line for lines in waiting.values() for line in lines})


def _once_per_id(rows: Rows, found: Iterable[NewMatch]) -> Iterable[NewMatch]:
    """The games of a series share an id too, but do not all end alike."""
    columns = rows.columns
    numbered = columns.free(lambda one: one.senses - {"id"} == {"match"} and not one.unknown)
    used = itemgetter(*(at for found in columns.fields.values() for at in found))
    top = list(map(used, rows.table.rows[:20]))
    # In doubles, each of the four players tells it in another order.
    top = list(map(frozenset, top)) if len(columns.sides[0]) > 1 else top
    # Where rows repeat one another, a column under any heading may be the id.
    guessed = columns.free(lambda one: one.unknown)[:20] if len(set(top)) <= len(top) / 2 else []
    ids = [at for at in numbered + guessed if 1 < len(set(cells := rows.table.column(at))) <= len(cells) / 2]
    if not ids or rows.choices.mirrored is False:
        return found
    matches, id_of = list(found), dict(zip(rows.table.lines, rows.table.column(ids[0]), strict=True))
    firsts: dict[Hashable, NewMatch] = {}
    for match in matches:
        first = firsts.setdefault((id_of[match.row], match.event, match.season), match)
        scored = first.result == match.result and match.result.finishes[0].score is not None
        # Without a score, only its being told from another player's view shows that a game is the same.
        again = first is match or (scored if first.sides == match.sides else _ending(first) == _ending(match))
        if not (again and first.date == match.date and id_of[match.row]):
            return matches
    if len(firsts) < len(matches):
        if ids[0] not in numbered and not rows.choices.mirrored:
            raise Question(
                Doubt.MIRRORED,
                f"Rows with the same {columns.titles(ids[:1])} tell the same result. Are they one match?",
                "mirrored",
                [Offer("One match", {"mirrored": True}), Offer("A match each", {"mirrored": False})],
            )
        rows.notes.append(f"Rows with the same {columns.titles(ids[:1])} tell one match, which is read once.")
    return firsts.values()


def _ending(match: NewMatch) -> Hashable:
    ends = (end[:2] for end in match.result.finishes)
    return frozenset(zip(map(frozenset, match.sides), ends, strict=True))


def _once_of_two(rows: Rows, found: Iterable[NewMatch]) -> Iterable[NewMatch]:
    """Nearly every scored match stands in two rows alike, of which each tells more of one side."""
    columns, profile = rows.columns, rows.columns.profile
    sides = [at for side in columns.sides for at in side]
    used = sides + columns["result"] + columns["score1"] + columns["score2"]
    if used == sides or rows.choices.mirrored is False:
        return found
    runs = [len(list(run)) for _, run in groupby(map(itemgetter(*used), rows.table.rows[:200]))]
    running = len(runs) > 5 and sum(size % 2 == 0 for size in runs) > 0.9 * len(runs)
    # Far apart, only their date and a column that says whose row it is can show that.
    texts = profile.holding(columns.free()[:60], Holds.TEXT) if "date" in columns else []
    if not running and not any(profile.repeats(at, sides) for at in texts):
        return found
    matches, kept = list(found), []
    seen: Counter[Hashable] = Counter()
    for match in matches:
        seen[key := (match.date, match.sides, match.result)] += 1
        if seen[key] % 2:
            kept.append(match)
    if len(kept) > 0.55 * len(matches) or len(kept) < 6:
        return matches
    rows.notes.append("Each match stands in two rows, and is read once.")
    return kept


def _once_per_run(rows: Rows, found: Iterable[NewMatch]) -> Iterable[NewMatch]:
    """A table of goals or of players repeats its match in every row, for longer or shorter."""
    if rows.choices.mirrored is False or rows.exact:
        return found
    rest = iter(found)
    top = list(islice(rest, 200))
    told = attrgetter("date", "sides", "result")
    runs = [next(run) for _, run in groupby(top, told)]
    varied = len({one.result.finishes for one in runs if one.result.finishes[0].score is not None}) > 4
    if not varied or len(runs) * 2 > len(top):
        return chain(top, rest)
    if not rows.choices.mirrored:
        raise Question(
            Doubt.MIRRORED,
            "Most rows repeat the sides and the score of the row above. Are such rows one match?",
            "mirrored",
            [Offer("One match", {"mirrored": True}), Offer("A match each", {"mirrored": False})],
        )
    return (next(run) for _, run in groupby(chain(top, rest), told))


def _without_disputes(rows: Rows, kept: list[NewMatch], unpaired: set[int]) -> list[NewMatch]:
    """Two opponents' rows of one day that found no twin are one match, of which one row is wrong."""
    earlier: dict[Hashable, NewMatch] = {}
    disputed: dict[int, int] = {}
    for match in (one for one in kept if one.row in unpaired and one.date):
        when, sides = (match.date, match.event), tuple(map(frozenset, match.sides))
        if other := earlier.pop((when, sides[::-1]), None):
            disputed[match.row] = other.row
        else:
            earlier[when, sides] = match
    for index, line in enumerate(rows.table.lines if disputed else ()):
        if line in disputed:
            reason = f"Row {disputed[line]:,} tells this match from the other side, and disagrees."
            rows.hold(index, InputError(reason, field="result"))
    dropped = {*disputed, *disputed.values()}
    return [match for match in kept if match.row not in dropped]


def _nearly_all(twice: int, matches: list[NewMatch]) -> bool:
    # Without dates or scores, a long series between the same players nearly pairs off by chance.
    telling = all(match.date or match.result.finishes[0].score is not None for match in matches)
    # Opponents from outside the league have no rows of their own.
    listed = {match.sides[0] for match in matches}
    among = sum(match.sides[-1] in listed for match in matches) if telling else len(matches)
    return twice * 2 >= max((0.9 if telling else 1) * among, len(matches) / 2)
