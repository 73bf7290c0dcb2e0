"""What a row says beside its score: that the match was awarded, abandoned or is still to come."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cache, partial
from statistics import median

from skilldesk.domain.errors import InputError
from skilldesk.domain.names import fold
from skilldesk.domain.results import Rules, Status
from skilldesk.domain.words import counted, listed
from skilldesk.importing.cells import NO, YES, is_blank
from skilldesk.importing.choices import Doubt, Offer, Question
from skilldesk.importing.glossary import OUTCOME_WORDS
from skilldesk.importing.layouts.outcome_columns import winner_words
from skilldesk.importing.profile import HALVES, PLAYED, Holds, status_named
from skilldesk.importing.rows import Rows
from skilldesk.importing.verdicts import Judge, sample_of
from skilldesk.sports import DRAW, SPORTS

_TO_COME = re.compile(r"scheduled|not started|ns|upcoming|timed|fixture|live|in progress|open")
_MEANINGS = {
    "played": "The result stands",
    "void": "The match does not count",
    "walkover": "It was a walkover",
    "retired": "The loser retired",
}
_DRAWN = {word for word, side in OUTCOME_WORDS.items() if side == DRAW and len(word) > 2}
_SETS = re.compile(r"\d[-–:/]\d+\S* \d+[-–:/]\d")
_NEVER_GOALLESS = 10
_MOST_WORDS = 40
_FLAG = re.compile(r"walk ?over|forfeit(?:ed)?|retired|cancell?ed|abandoned|postponed|void(?:ed)?")
_STRUCK = re.compile(
    r"(?:is[ _]?)?(?:deleted|removed|undone|reverted|invalid|annulled)"
    r"|.*(?:deleted|removed)[ _]?(?:at|on)\b.*"
)


def statuses_of(rows: Rows, judge: Judge, results: list[str]) -> list[str]:
    """Without a column of their own, they may stand among the notes, or head a column of yes and no."""
    columns, header = rows.columns, rows.table.header
    flags = [
        at for at in columns.free() if _FLAG.fullmatch(title := fold(header[at])) or _STRUCK.fullmatch(title)
    ]
    if "status" in columns or not (flags or "notes" in columns):
        return _explained(rows, judge, results)
    texts = rows.cells("notes")
    for at in flags:
        cells = rows.table.column(at)
        marks = {
            cell for cell in set(cells) if not is_blank(cell) and fold(cell).removesuffix(".0") not in NO
        }
        word = Status.VOID.value if _STRUCK.fullmatch(fold(header[at])) else header[at]
        texts = [word if cell in marks else text for cell, text in zip(cells, texts, strict=True)]

    @cache
    def meaning(text: str) -> Status | None:
        if sum(map(str.isalpha, text)) < 2 or len(text) < 3 or any(map(str.isdigit, text)):
            return None
        said = judge.status(text)
        return said if said not in (Status.PLAYED, Status.BYE) or judge.winner(text) == DRAW else None

    # A postponed match that has a score was played later.
    return [
        text
        if text and (said := meaning(text)) and (said is not Status.PENDING or not result.strip("0-: "))
        else ""
        for text, result in zip(texts, results, strict=True)
    ]


def _explained(rows: Rows, judge: Judge, results: list[str]) -> list[str]:
    """A word under `Status` that is not understood may mean that the score does not count."""
    cells, columns = rows.cells("status"), rows.columns
    meanings: dict[str, str] = {fold(word): meaning for word, meaning in rows.choices.statuses.items()}
    if meanings:
        cells = [meanings.get(fold(text), text) for text in cells]
    if "loser" in columns:
        cells = list(map(cache(lambda text: "draw" if fold(text) in _DRAWN else text), cells))
    if not any(
        columns.headings[at].says("status") or columns.profile.says_played(at) for at in columns["status"]
    ):
        return cells
    counts = Counter(
        cell
        for cell, result, winner in zip(cells, results, rows.cells("winner"), strict=True)
        if result or winner
    )
    unknown = [
        word
        for word, count in counts.items()
        if count * 2 <= counts.total() and not _is_understood(judge, word)
    ]
    if unknown:
        word = unknown[0]
        offers = [Offer(label, {"statuses": {word: meaning}}) for meaning, label in _MEANINGS.items()]
        if 1 < len(unknown) <= _MOST_WORDS:
            words = listed([f"“{one[:40]}”" for one in unknown], 6)
            offers += [
                Offer(
                    f"For all of {words}: {_MEANINGS[meaning].lower()}",
                    {"statuses": dict.fromkeys(unknown, meaning)},
                )
                for meaning in ("played", "void")
            ]
        raise Question(
            Doubt.STATUS,
            f"What does the status “{word[:40]}” mean? It stands in {counted(counts[word], 'row')}.",
            "statuses",
            offers,
            samples=[rows.as_written(cells.index(word))],
        )
    return list(map(cache(partial(in_plain_words, judge)), cells))


def _is_understood(judge: Judge, word: str) -> bool:
    plain = is_blank(word) or PLAYED.fullmatch(fold(word)) or fold(word) in YES or is_to_come(judge, word)
    return bool(plain) or judge.status(in_plain_words(judge, word)) is not None


def in_plain_words(judge: Judge, text: str) -> str:
    """`Forfeit or no show` is a walkover, since all its words that name a status agree."""
    if not text.replace(" ", "").isalpha() or len(text) > 60 or " " not in text or judge.status(text):
        return text
    words = fold(text).split()
    said = {status_named(word) for word in words if len(word) > 5} - {None}
    denied = {"no", "not"} & set(words) and "no show" not in fold(text)
    return str(said.pop()) if len(said) == 1 and not denied else text


def with_unscored(rows: Rows, statuses: list[str], results: list[str], sides: Sequence[object]) -> list[str]:
    """Sites list the matches still to come under `Winner` and `Loser` too, and walkovers without a score."""
    sided, sample = "side1" in rows.columns, sample_of(results)
    if all(results) or rows.exact or not any(map(str.isdigit, "".join(sample))):
        return statuses
    if sided and (
        "winner" not in rows.columns or sum(map(bool, map(_SETS.search, sample))) * 2 < len(sample)
    ):
        return statuses
    winners = rows.cells("winner")
    # Sites mark a walkover as finished, just as they do any other match.
    usual = {
        "",
        Counter(status for status, result in zip(statuses, results, strict=True) if result).most_common(1)[0][
            0
        ],
    }
    bare = [
        index
        for index, (status, result, lineup) in enumerate(zip(statuses, results, sides, strict=True))
        if not result
        and _has_sides(lineup)
        and (_is_name(winners[index]) and status in usual if sided else not status)
    ]
    seldom_scored = len(bare) * 2 > len(results) and bare[0] != len(results) - len(bare)
    seldom_scored |= sided and len(bare) * 5 > len(results)
    if bare and not rows.choices.unscored and not seldom_scored:
        labels = {"fixtures": "They are still to be played", "played": "They were played, and won as listed"}
        labels = {name: label for name, label in labels.items() if not sided or name == "played"}
        labels["walkovers"] = "They were walkovers"
        raise Question(
            Doubt.STATUS,
            f"The table has {counted(len(bare), 'row')} with a winner but no score. Were they played?",
            "unscored",
            [Offer(label, {"unscored": value}) for value, label in labels.items()],
            samples=list(map(rows.as_written, bare[:2])),
        )
    if rows.choices.unscored == "walkovers" or (rows.choices.unscored == "fixtures" and not sided):
        for index in bare:
            statuses[index] = Status.PENDING if rows.choices.unscored == "fixtures" else Status.WALKOVER
    return statuses


def _is_name(text: str) -> bool:
    return not is_blank(text) and not status_named(text) and OUTCOME_WORDS.get(fold(text)) != DRAW


def with_draws(rows: Rows, statuses: list[str], results: list[str]) -> list[str]:
    """Under `Winner` and `Loser` with no score, any column may say that a match was drawn after all."""
    columns, profile = rows.columns, rows.columns.profile
    if "loser" not in columns or all(results):
        return statuses
    for at in profile.holding(columns.free(lambda one: not one.side)[:60], Holds.TEXT, Holds.NUMBERS):
        words = profile.names(at)
        marks = words & HALVES if "1" in words and words - HALVES == {"1"} else words & _DRAWN
        for index, cell in enumerate(rows.table.column(at) if marks and len(words) < 12 else ()):
            if not statuses[index] and not results[index] and fold(cell) in marks:
                statuses[index] = "draw"
    return statuses


def with_no_winner(rows: Rows, statuses: list[str], results: list[str], sides: Sequence[object]) -> list[str]:
    """Many programs leave the winner of a draw blank. Fixtures stand together, at one end of the table."""
    columns = rows.columns
    if "side1" not in columns or len(columns["winner"]) != 1 or rows.exact or any(results):
        return statuses
    cells, words = rows.cells("winner"), columns.profile.names(columns["winner"][0])
    blank = set(filter(is_blank, set(cells)))
    if not blank or len(words) < 2:
        return statuses
    bare = [
        at for at, cell in enumerate(cells) if cell in blank and not statuses[at] and _has_sides(sides[at])
    ]
    decided = [index for index, cell in enumerate(cells) if cell not in blank]
    among = [index for index in bare if decided and decided[0] < index < decided[-1]]
    says_draws = any(OUTCOME_WORDS.get(word) == DRAW for word in words)
    if rows.choices.unscored == "played":
        for index in bare:
            statuses[index] = "draw"
    elif among and len(among) * 2 >= len(bare) and not says_draws and not rows.choices.unscored:
        question = _were_they_drawn(rows, bare, "without a winner")
        rows.doubt(bare, question, "Without a winner, the match may be drawn or still to be played")
    return statuses


def _has_sides(lineup: object) -> bool:
    return isinstance(lineup, tuple) and bool(lineup) and all(lineup)


def _were_they_drawn(rows: Rows, found: list[int], what: str) -> Question:
    labels = {"fixtures": "They have not been played", "played": "They were drawn"}
    ask = "Were they" if len(found) > 1 else "Was it"
    return Question(
        Doubt.STATUS,
        f"The table has {counted(len(found), 'row')} {what}. {ask} played?",
        "unscored",
        [Offer(label, {"unscored": value}) for value, label in labels.items()],
        samples=list(map(rows.as_written, found[-2:])),
    )


def with_placeholders(
    rows: Rows, statuses: list[str], results: list[str], sides: Sequence[object]
) -> list[str]:
    """Programs fill in 0-0 for a match that has not been played, which would pass for a draw."""
    if rows.exact or "0-0" not in results or rows.choices.unscored == "played":
        return statuses
    nil = [index for index, text in enumerate(results) if text == "0-0" and _has_sides(sides[index])]
    if "winner" in rows.columns and "side1" in rows.columns:
        untold = _untold(rows, nil)
        nil = [index for index in nil if index in untold]
    judge = Judge(SPORTS["other"], Rules(), accept=False)
    explained = any(_is_understood(judge, word) for word in {statuses[index] for index in nil} - {""})
    later = _dated_later(rows, results, nil) if nil and not explained else []
    if not nil or explained or not (later or _are_odd(rows, results, nil)):
        return statuses
    marked = sorted({*_marked_alike(rows, nil), *_at_an_end(nil, len(results)), *later}) or nil
    if not rows.choices.unscored:
        question = _were_they_drawn(rows, nil, "with the score 0-0")
        rows.doubt(marked, question, "The score 0-0 may mean that the match was not played")
        return statuses
    for index in marked:
        statuses[index] = Status.PENDING.value
    return statuses


def _untold(rows: Rows, nil: list[int]) -> set[int]:
    """Those with a word for the winner that is not understood, and that no row with a score has."""
    cells = rows.cells("winner")
    counts, every = Counter(cells[index] for index in nil), Counter(cells)
    known = winner_words(rows.columns, rows.columns["winner"][0])
    own = {word for word, count in counts.items() if count == every[word] and fold(word) not in known}
    sided = {cell for side in rows.columns.sides for at in side for cell in rows.columns.cells(at)}
    return {index for index in nil if cells[index] in own - sided and not is_blank(cells[index])}


def _are_odd(rows: Rows, results: list[str], nil: list[int]) -> bool:
    totals = [sum(map(int, re.findall(r"\d{1,4}", text))) for text in sample_of(results) if text != "0-0"]
    high = bool(totals) and median(totals) >= _NEVER_GOALLESS
    return high or bool(_marked_alike(rows, nil) or _at_an_end(nil, len(results)))


def _dated_later(rows: Rows, results: list[str], nil: list[int]) -> list[int]:
    """Those after the last day that has any other score, if they are too many for chance."""
    dates = [date if isinstance(date, str) else "" for date in rows.dates] if len(nil) > 2 else []
    last = max(
        (date for date, text in zip(dates, results, strict=False) if text and text != "0-0"), default=""
    )
    later = [index for index in nil if last and dates[index] > last]
    return later if len(later) > 2 else []


def _at_an_end(nil: list[int], count: int) -> list[int]:
    """Those in a run at the top or the foot of the table, if it is too long for chance."""
    top = [index for at, index in enumerate(nil) if index == at]
    foot = [index for at, index in enumerate(nil) if index == count - len(nil) + at]
    return max(top, foot, key=len) if max(len(top), len(foot)) > 3 else []


def _marked_alike(rows: Rows, nil: list[int]) -> list[int]:
    """Those that have a word which no other row has, in a column of few words."""
    columns = rows.columns
    for at in columns.profile.holding(columns["status"] + columns.free()[:60], Holds.TEXT, Holds.FLAGS):
        if len(columns.profile.names(at)) < 6 and len(rows.table.rows) - len(nil) > 4:
            cells = rows.table.column(at)
            counts, every = Counter(cells[index] for index in nil), Counter(cells)
            own = {word for word, count in counts.items() if count == every[word] > 2}
            if own:
                return [index for index in nil if cells[index] in own]
    return []


def is_to_come(judge: Judge, status: str) -> bool:
    said = fold(status)
    return (
        said in NO
        or bool(_TO_COME.fullmatch(said))
        or (not is_blank(said) and judge.status(said) is Status.PENDING)
    )


def with_status(judge: Judge, text: str, status: str) -> str:
    """Sites show 0-0 for a match still to come."""
    said = Status.PENDING if is_to_come(judge, status) else None if is_blank(status) else judge.status(status)
    if said in (None, Status.PLAYED, judge.status(text)):
        return text
    if said is Status.PENDING and re.search("[1-9]", text):
        raise InputError(f"The status is “{status}”, but there is a result, “{text}”.", field="status")
    return "" if said is Status.PENDING else f"{text} {status}".strip()
