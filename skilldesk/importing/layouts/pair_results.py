"""The text of each match's result, from however many columns hold it."""

import re
from functools import cache

from skilldesk.domain.errors import InputError
from skilldesk.domain.names import fold
from skilldesk.domain.results import Rules, Status
from skilldesk.importing.cells import Kind, flag_in, is_blank, kind_of, number_in
from skilldesk.importing.layouts.entrants import lowest_wins
from skilldesk.importing.layouts.pair_remarks import with_remarks_read
from skilldesk.importing.layouts.showings import showing
from skilldesk.importing.profile import OVERTIME, status_named
from skilldesk.importing.rows import Rows
from skilldesk.importing.verdicts import Judge, judge_for, readable, sample_of
from skilldesk.sports import SPORTS
from skilldesk.sports.scores import places_by

_WON_BY = re.compile(r" (won by .*)", re.IGNORECASE)
_GOALS = re.compile(r"(\d{1,4}) ?[-–:] ?(\d{1,4})")
_WITH_PENS = re.compile(r"(\d+) ?\((\d+)\)")
_DASH = re.compile(r"(?<=\d)(?: ?[x×] ?| (?:a|à|zu|vs?) |\s{2,4}[-–]\s{0,4}|\s?[-–]\s{2,4})(?=\d)")
_LISTED = re.compile(r"^[(\[](\d{1,3}), ?(\d{1,3})[)\]]$")
_GOALS_AND_WORDS = re.compile(r"(\d{0,3}) ?\(?(\D{0,30}?)\)?")
_FORFEITED = re.compile(r"forfeit|forfait|default|no[ -]?show", re.IGNORECASE)
_LETTER_AFTER = re.compile(r"^(\d{1,3} ?[-–:] ?\d{1,3}) ?[( ]([WLDT])\)?$")
_MARKED = re.compile(r"(\d{1,3}) ?\(?([^\W\d]{1,3})\)?")
"""One side's score with a mark for overtime."""
_KICK_OFF = re.compile(r"(?:1\d|2[0-3]):[0-5][05]")
_AROUND, _AFTER = re.compile(r"^\((\d+)\) (\d+ ?[-–:] ?\d+) \((\d+)\)$"), r"\2 (\1-\3 pens)"
"""A shoot-out written around the score: `(4) 1-1 (2)`."""


def judged_results(rows: Rows) -> tuple[Judge, list[str]]:
    """Each row's result as one text, and the judge of their sport."""
    results = _with_overtime(rows, _results(rows))
    in_words = [found[1] for cell in sample_of(rows.cells("winner")) if (found := _WON_BY.search(cell))]
    fallback = "other" if "winner" in rows.columns or "margin" in rows.columns else None
    by_margin = "margin" in rows.columns and "result" not in rows.columns and "score1" not in rows.columns
    scores = (
        [text for text in sample_of(results) if kind_of(text) is not Kind.NUMBER] if by_margin else results
    )
    judge = judge_for(rows, scores if any(scores) else in_words, fallback)
    results = with_remarks_read(rows, judge, results)
    results = _with_shoot_outs(rows, _with_extra_time(rows, _without_unreadable(rows, judge, results)))
    if "draws" in rows.columns:
        drawn = rows.each(lambda text: flag_in(text, "draws"), rows.cells("draws"))
        results = [text or "draw" * (flag is True) for text, flag in zip(results, drawn, strict=True)]
    return judge, results


def _results(rows: Rows) -> list[str]:
    columns = rows.columns
    if "score1" not in columns:
        cells = rows.cells("result" if "result" in columns else "margin")
        starts = _kick_offs(cells)
        return list(map(cache(lambda text: "" if is_blank(text) or text in starts else _plain(text)), cells))
    decimal = rows.decimal(columns["score1"] + columns["score2"])
    if _lower_wins(rows):
        return _by_lowest(rows, decimal)

    plain = Judge(SPORTS["other"], Rules(), accept=False)
    figures = [cell for at in columns["score1"] + columns["score2"] for cell in columns.cells(at)]
    few_goals = (
        sum(len(cell) == 1 for cell in figures) > max(0.95 * len(figures), 40)
        and not rows.choices.accept_scores
    )
    below = {cell for cell in figures if cell[0] in "-−" and kind_of(cell) is Kind.NUMBER}
    if signed := len(columns["score1"]) == 1 and len(below) > 1:
        rows.notes.append("Where a score is below nought, only who won is kept.")

    def score(first: str, second: str) -> str:
        if (
            (one := _WITH_PENS.fullmatch(first))
            and (other := _WITH_PENS.fullmatch(second))
            and one[1] == other[1]
        ):
            return f"{one[1]}-{other[1]} ({one[2]}-{other[2]} pens)"
        if {first.upper(), second.upper()} in ({"W", "L"}, {"D"}):
            return first
        words = [text for text in (first, second) if kind_of(text) is Kind.TEXT]
        if len(words) == 2 and words.count("W") == 1 and Status.WALKOVER in map(status_named, words):
            return f"{'WL'[first != 'W']} w/o"
        if len(words) == 1 and (mark := _MARKED.fullmatch(words[0])) and OVERTIME.fullmatch(mark[2].lower()):
            return f"{score(*(mark[1] if text in words else text for text in (first, second)))} {mark[2]}"
        if words and Kind.NUMBER not in (kind_of(first), kind_of(second)):
            said = words[0] if len(words) == 1 or len(first) > 1 else f"{first}-{second}"
            if len(words) == 2 and all(_FORFEITED.match(text) for text in words):
                return "double forfeit"
            if "winner" not in columns and plain.status(said) in (Status.WALKOVER, Status.RETIRED):
                raise InputError(
                    f"“{said}” does not say who won. Write W and L, or add a Winner column.", field="score1"
                )
            return said
        if words and (awarded := _awarded(first, second)):
            return awarded
        if first == second == "-1":
            return ""  # Programs mark a match that is still to come so.
        if few_goals and _KICK_OFF.fullmatch(f"{first}:{second}"):
            raise InputError(f"“{first}” and “{second}” seem to be a time, not a score.", field="score1")
        numbers = [number_in(first, decimal, "score1"), number_in(second, decimal, "score2")]
        if numbers.count(None) == 1:
            raise InputError("Only one side has a score.", field="score2" if numbers[1] is None else "score1")
        if numbers[0] is not None and numbers[1] is not None and min(numbers[0], numbers[1]) < 0 and signed:
            # No sport of two sides has scores below nought, as games of cards do.
            return "W" if numbers[0] > numbers[1] else "L" if numbers[0] < numbers[1] else "draw"
        return "-".join(f"{number:.12g}" for number in numbers if number is not None)

    def scores(*cells: str) -> str:
        sets = list(map(score, cells[: len(cells) // 2], cells[len(cells) // 2 :]))
        while len(sets) > 1 and sets[-1] in ("", "0-0"):
            sets.pop()  # It was not needed.
        return " ".join(sets).strip()

    texts = rows.each(scores, *map(rows.table.column, columns["score1"] + columns["score2"]))
    # A log may have begun with the score in one cell, and gone on with a column for each side.
    return [
        (text or whole) if isinstance(text, str) else "?"
        for text, whole in zip(texts, rows.cells("result"), strict=True)
    ]


def _awarded(first: str, second: str) -> str:
    """A walkover beside the goals, as in `5 FF` to `0`, or in place of those of the side that has none."""
    parts = [found for text in (first, second) if (found := _GOALS_AND_WORDS.fullmatch(text))]
    said = {Status.WALKOVER if _FORFEITED.match(one[2]) else status_named(one[2]) for one in parts if one[2]}
    if len(parts) < 2 or said != {Status.WALKOVER}:
        return ""
    one, other = (int(found[1] or 0) for found in parts)
    if one == other:
        return ""
    return f"{one}-{other} awarded" if all(found[1] for found in parts) else f"{'WL'[one < other]} w/o"


def _plain(text: str) -> str:
    text = _AROUND.sub(_AFTER, _DASH.sub("-", _LISTED.sub(r"\1-\2", text)))
    return _LETTER_AFTER.sub(r"\2 \1", text)


def _lower_wins(rows: Rows) -> bool:
    """Two players' scores that are all of the size of a round of golf may be strokes."""
    columns = rows.columns
    scores = columns["score1"] + columns["score2"]
    headings = [columns.headings[at] for at in scores]
    if rows.choices.values in ("low-wins", "high-wins"):
        return rows.choices.values == "low-wins"
    if any(one.says("low", "place") for one in headings):
        return True
    cells = [cell for at in scores for cell in columns.cells(at)]
    like_strokes = bool(cells) and all(
        cell.isdecimal() and len(cell) < 4 and 54 < int(cell) < 130 for cell in cells
    )
    of_teams = any(columns.headings[at].says("team", "home") for at in columns["side1"])
    counted = any(one.says("points", "goals", "units", "sets", "set") for one in headings)
    if like_strokes and not (of_teams or counted or "winner" in columns or rows.choices.sport):
        return lowest_wins(rows, None)
    return False


def _with_overtime(rows: Rows, results: list[str]) -> list[str]:
    """`SO` beside `3-2` makes it a draw that a shoot-out settled."""
    if "overtime" not in rows.columns:
        return results

    @cache
    def marked(text: str, mark: str) -> str:
        goals, found = _GOALS.fullmatch(text), OVERTIME.fullmatch(fold(mark))
        return f"{text} {found[1].upper()}" if goals and found and goals[1] != goals[2] else text

    return list(map(marked, results, rows.cells("overtime")))


def _kick_offs(cells: list[str]) -> set[str]:
    """Among scores of a few goals, `15:00` is when a match will start."""
    times = set(filter(_KICK_OFF.fullmatch, distinct := set(cells)))
    others = [found for text in distinct - times if (found := _GOALS.match(text))]
    small = all(len(found[1] + found[2]) == 2 for found in others)
    return times if others and (small or not any(":" in found[0] for found in others)) else set()


def _by_lowest(rows: Rows, decimal: str) -> list[str]:
    """Strokes or times, which no sport of two sides keeps as its score."""

    def result(*cells: str) -> str:
        if all(map(is_blank, cells)):
            return ""
        shown = [showing(text, decimal, "score").number for text in cells]
        first, second = places_by(shown)
        return "W" if first < second else "L" if first > second else "void" if None in shown else "draw"

    rows.notes.append("The lower number wins. Only who won is kept.")
    texts = rows.each(result, rows.cells("score1"), rows.cells("score2"))
    return [text if isinstance(text, str) else "?" for text in texts]


def _with_extra_time(rows: Rows, results: list[str]) -> list[str]:
    """Its column may hold the whole score, or only the further goals."""
    if "extra" not in rows.columns:
        return results

    @cache
    def extended(text: str, extra: str) -> str:
        before, after = _GOALS.fullmatch(text), _GOALS.fullmatch(extra.replace(".0", ""))
        if not before or not after or before[1] != before[2]:
            return text
        level, goals = int(before[1]), [int(after[1]), int(after[2])]
        return "-".join(str(one + level * (min(goals) < level)) for one in goals) + " aet"

    return list(map(extended, results, rows.cells("extra", "-")))


def _with_shoot_outs(rows: Rows, results: list[str]) -> list[str]:
    if "shootout1" not in rows.columns:
        return results

    @cache
    def extended(text: str, first: str, second: str) -> str:
        goals = _GOALS.fullmatch(f"{first}-{second}".replace(".0", "").removesuffix("-"))
        return f"{text} ({goals[1]}-{goals[2]} pens)" if text and goals and goals[1] != goals[2] else text

    found = list(map(extended, results, rows.cells("shootout1"), rows.cells("shootout2")))
    decided = [
        text != longer
        for text, longer in zip(results, found, strict=True)
        if (goals := _GOALS.match(text)) and goals[1] != goals[2]
    ]
    if sum(decided) * 2 > len(decided) > 1 and "shootout1" not in rows.columns.chosen:
        # Penalties kicked or conceded in play.
        for name in ("shootout1", "shootout2"):
            rows.columns.fields.pop(name, None)
        return results
    return found


def _without_unreadable(rows: Rows, judge: Judge, results: list[str]) -> list[str]:
    """Winners and losers are still worth having when a score column that nobody asked for is not."""
    columns = rows.columns
    optional = (
        "winner" in columns and "margin" not in columns and not columns.chosen.keys() & {"result", "score1"}
    )
    sample = sample_of(results)
    enough = 0.2 if re.search(r"\d", "".join(sample)) else 0.5
    understood = sum(judge.status(text) is not None for text in sample)
    if not optional or understood >= enough * len(sample) or readable(judge.sport, sample) >= enough:
        return results
    ignored = [at for name in ("result", "score1", "score2") for at in columns.fields.pop(name, [])]
    if not re.search(r"\d", "".join(sample)):
        columns.give("status", ignored[:1])
    rows.faults = {
        index: error for index, error in rows.faults.items() if not error.field.startswith("score")
    }
    rows.notes.append(
        f"Ignored {columns.titles(ignored)}: “{sample[0]}” is not a result in {judge.sport.label.lower()}. "
        "Only who won is kept."
    )
    return [""] * len(results)
