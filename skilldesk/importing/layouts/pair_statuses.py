"""What a row says beside its score: that the match was awarded, abandoned or is still to come."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cache, partial
from statistics import median

from skilldesk.domain.errors import InputError
from skilldesk.domain.names import fold
from skilldesk.domain.results import Status
from skilldesk.domain.words import counted, listed
from skilldesk.importing.cells import NO, YES, is_blank
from skilldesk.importing.choices import Doubt, Offer, Question
from skilldesk.importing.profile import Holds, status_named
from skilldesk.importing.rows import Rows
from skilldesk.importing.verdicts import Judge, sample_of
from skilldesk.sports import DRAW

_TO_COME = re.compile(r"scheduled|not started|ns|upcoming|timed|fixture|live|in progress|open")
_PLAYED = re.compile(
    r"(?:match |game )?(?:played|final(?:.ot|.so)?|finished|complete|completed|done|ft|aet|pen|ok"
    r"|normal|ended|closed|confirmed|approved|official|result|full.?time|beendet|termine|finalizado)"
)
_MEANINGS = {
    "played": "The result stands",
    "void": "The match does not count",
    "walkover": "It was a walkover",
    "retired": "The loser retired",
}
_NEVER_GOALLESS = 10
_MOST_WORDS = 40
_FLAG = re.compile(r"walk ?over|forfeit(?:ed)?|retired|cancell?ed|abandoned|postponed|void(?:ed)?")


def statuses_of(rows: Rows, judge: Judge, results: list[str]) -> list[str]:
    """Without a column of their own, they may stand among the notes, or head a column of yes and no."""
    columns, header = rows.columns, rows.table.header
    flags = [at for at in columns.free() if _FLAG.fullmatch(fold(header[at]))]
    if "status" in columns or not (flags or "notes" in columns):
        return _explained(rows, judge, results)
    texts = rows.cells("notes")
    for at in flags:
        cells = rows.table.column(at)
        marks = {cell for cell in set(cells) if fold(cell) in YES}
        texts = [header[at] if cell in marks else text for cell, text in zip(cells, texts, strict=True)]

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
    if not any(columns.headings[at].says("status") for at in columns["status"]):
        return cells
    counts = Counter(
        cell for cell, result in zip(cells, results, strict=True) if result or "winner" in columns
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
    plain = is_blank(word) or _PLAYED.fullmatch(fold(word)) or fold(word) in YES or is_to_come(judge, word)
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
    """Sites list the matches still to come under `Winner` and `Loser` too."""
    if "side1" in rows.columns or all(results) or not any(map(str.isdigit, "".join(sample_of(results)))):
        return statuses
    bare = [
        index
        for index, (status, result, lineup) in enumerate(zip(statuses, results, sides, strict=True))
        if not status and not result and isinstance(lineup, tuple) and lineup and all(lineup)
    ]
    seldom_scored = len(bare) * 2 > len(results) and bare[0] != len(results) - len(bare)
    if bare and not rows.choices.unscored and not seldom_scored:
        labels = {"fixtures": "They are still to be played", "played": "They were played, and won as listed"}
        raise Question(
            Doubt.STATUS,
            f"The table has {counted(len(bare), 'row')} with a winner but no score. Were they played?",
            "unscored",
            [Offer(label, {"unscored": value}) for value, label in labels.items()],
            samples=list(map(rows.as_written, bare[:2])),
        )
    for index in bare if rows.choices.unscored == "fixtures" else ():
        statuses[index] = Status.PENDING.value
    return statuses


def with_placeholders(rows: Rows, statuses: list[str], results: list[str]) -> list[str]:
    """Programs fill in 0-0 for a match that has not been played, which would pass for a draw."""
    if (
        rows.exact
        or "winner" in rows.columns
        or results.count("0-0") < 2
        or rows.choices.unscored == "played"
    ):
        return statuses
    nil = [index for index, text in enumerate(results) if text == "0-0"]
    if any(statuses[index] for index in nil) or not (rows.choices.unscored or _are_odd(rows, results, nil)):
        return statuses
    marked = _marked_alike(rows, nil) or _at_an_end(nil, len(results)) or nil
    if not rows.choices.unscored:
        labels = {"fixtures": "They have not been played", "played": "They were drawn"}
        question = Question(
            Doubt.STATUS,
            f"The table has {counted(len(nil), 'row')} with the score 0-0. Were they played?",
            "unscored",
            [Offer(label, {"unscored": value}) for value, label in labels.items()],
            samples=list(map(rows.as_written, nil[-2:])),
        )
        rows.doubt(marked, question, "The score 0-0 may mean that the match was not played")
        return statuses
    for index in marked:
        statuses[index] = Status.PENDING.value
    return statuses


def _are_odd(rows: Rows, results: list[str], nil: list[int]) -> bool:
    totals = [sum(map(int, re.findall(r"\d{1,4}", text))) for text in sample_of(results) if text != "0-0"]
    high = bool(totals) and median(totals) >= _NEVER_GOALLESS
    return high or bool(_marked_alike(rows, nil) or _at_an_end(nil, len(results)))


def _at_an_end(nil: list[int], count: int) -> list[int]:
    """Those in a run at the top or the foot of the table, if it is too long for chance."""
    top = [index for at, index in enumerate(nil) if index == at]
    foot = [index for at, index in enumerate(nil) if index == count - len(nil) + at]
    return max(top, foot, key=len) if max(len(top), len(foot)) > 3 else []


def _marked_alike(rows: Rows, nil: list[int]) -> list[int]:
    """Those that have a word which no other row has, in a column of few words."""
    columns = rows.columns
    for at in columns.profile.holding(columns.free()[:60], Holds.TEXT, Holds.FLAGS):
        if len(columns.profile.names(at)) < 6:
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
