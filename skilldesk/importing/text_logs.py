"""A log in free text whose lines, or runs of lines, keep one form. It is made into a table."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import count

from skilldesk.formats.sheet import Row, Sheet
from skilldesk.importing.cells import Kind, kind_of
from skilldesk.importing.choices import Choices
from skilldesk.importing.glossary import OUTCOME_WORDS, VERBS
from skilldesk.importing.header_row import header_index
from skilldesk.importing.headers import heading
from skilldesk.importing.line_forms import Form, common_words, form_of
from skilldesk.importing.loose_lines import PARTNERS
from skilldesk.importing.loose_logs import loose_log
from skilldesk.importing.reshaping import JOINTS, MOST_LINES, ROUND, with_one_separator
from skilldesk.importing.text_contests import (
    date_in,
    entrants_below_titles,
    lists_after_labels,
    names_in_blocks,
)
from skilldesk.sports import DRAW

_FIELD = re.compile(r"(?:- )?([^\W\d][\w ]{0,30}?) ?[:=] ?(.*)")
_SECTION = re.compile(r"\[+[\w .]+\]+|[-=*_]{3,}|#.*|(?:game|match) #?\d+:?", re.IGNORECASE)
_ASSIGNED = re.compile(r"(\w+)=(.*?)(?=[,;]? \w+=|$)")
_BEATS = re.compile(r">|beats?|bt|d(?:ef)?\.?|defeat(?:ed|s)|won (?:against|over|vs\.?)")
_MEETS = re.compile(r"(?:[-–—:,()] ?|vs?\.? ?)*")
_ASIAN_VERBS = [word for word in OUTCOME_WORDS if word >= "\u3040"]
_VERB = re.compile(f" ({'|'.join(map(re.escape, sorted([*VERBS, *_ASIAN_VERBS], key=len, reverse=True)))}) ")
_SIDE = r"[^\W\d][\w'. ]{0,30}(?:, [^\W\d][\w'. ]{0,30}){0,10}"
_PARTNERED = re.compile(rf"(?=[^<=>]*,){_SIDE} [<=>] (?=.*,){_SIDE}")
_SIGNS = {" > ": " beat ", " < ": " lost to ", " = ": " drew with "}
_MIXED = re.compile(r"[^\W\d]{2}.* [^\W\d]\S* \(?\d+ ?[-–:] ?\d|[^\W\d] \d+ ?[-–:] ?\d+ [^\W\d]{3}")
_PROSE = re.compile(r"^[^,]*[^\W\d] \d+, [^\d,]+ \d+$|, [^\d,]+ - [^\d,]+, [^\d,]+ \d")
"""As in `Ann 11, Bob 7` and `Lee, Ann - Ray, Bob 1-0`."""
_DATED = re.compile(r"(?:[^\W\d]+ )?\d+\W.*\d\d:? \D+ \D")
_TITLES = {"d": "Date", "t": "Time", "s": "Result"}
_LONGEST_RUN = 6
_MOST = 0.8


def as_table(sheet: Sheet) -> Sheet | None:
    """None for a sheet that is a table as it stands, or whose lines keep no form."""
    if sheet.header or not 3 < len(sheet.rows) <= MOST_LINES:
        return None
    joint = JOINTS.get(sheet.separator)
    lines = [joint.join(row).strip() for row in sheet.rows] if joint else []
    formed = _of_one_form(sheet, lines)
    if not lines or not (formed or _is_free_text(sheet) or _is_wordy(sheet)):
        return formed
    if not formed and _is_spaced_table(sheet):
        return None
    if not (made := loose_log(tuple(lines))):
        return formed
    loose = replace(
        _made(sheet, *made), doubt="The lines keep no one form, so names were picked out of them."
    )
    return loose if not formed or _improves(loose, formed) else formed


def _improves(loose: Sheet, formed: Sheet) -> bool:
    """Whether it finds the same sides, and reads more lines or sets remarks apart from the scores."""
    titles, others = loose.header or (), formed.header or ()
    unscored = "Result" in titles and set(others) - {"", "Date", "Time", "Round"} == {"Side 1", "Side 2"}
    if "Side 1" in others and ("Opponent" in titles or (unscored and len(others) < 6)):
        return True
    cells = {line: set(map(_name_words, row)) for line, row in zip(formed.lines, formed.rows, strict=True)}
    sides = [at for at, title in enumerate(titles) if title.startswith("Side")]
    same = sum(
        all(_name_words(row[at]) in cells.get(line, ()) for at in sides)
        for line, row in zip(loose.lines, loose.rows, strict=True)
    )
    remarks = (
        "Notes" in titles
        and "Result" in others
        and any(re.search(r"[^\W\d]{4}", row[others.index("Result")]) for row in formed.rows)
    )
    # What each played as, in brackets, or partners joined by a dash.
    chosen = "Side 1" not in others and all(row[-1].endswith(")") for row in loose.rows[:5])
    dashed = "Side 1" in others and all("-" in row[others.index("Side 1")] for row in formed.rows[:5])
    remarks |= chosen or (dashed and any("/" in loose.rows[0][at] for at in sides))
    agrees = same > _MOST * (len(formed.rows) - len(formed.faults))
    return agrees and (remarks or len(loose.faults) < len(formed.faults))


def _name_words(cell: str) -> frozenset[str]:
    return frozenset(re.findall(r"\w+", cell)) - PARTNERS


def _is_spaced_table(sheet: Sheet) -> bool:
    """Whether every line has a word for each column, and no marks or small words between them."""
    common = common_words([" ".join(row) for row in sheet.rows[:20]])
    plain = all(cell[:1].isalnum() and cell not in common for row in sheet.rows[:20] for cell in row)
    return sheet.separator == "space" and _is_even(sheet) and plain


def _is_wordy(sheet: Sheet) -> bool:
    """Whether it has no header, and its separator only happens to be in lines of words and figures."""
    sheet = with_one_separator(sheet)
    mixed = sum(
        any(_MIXED.search(cell) or _DATED.match(cell) for cell in row) or bool(_PROSE.search(", ".join(row)))
        for row in sheet.rows[:200]
    )
    whole = sum(len(row) == 1 for row in sheet.rows) * 3 > len(sheet.rows)
    ragged = whole or (sheet.separator == "aligned" and not _is_even(sheet))
    return (ragged or mixed * 2 > len(sheet.rows[:200])) and header_index(sheet, Choices()) is None


def _of_one_form(sheet: Sheet, lines: list[str]) -> Sheet | None:
    if sheet.separator in ("comma", "semicolon", "space") and (made := lists_after_labels(lines)):
        return _made(sheet, *made)
    if sheet.separator == "comma" and all(map(_PARTNERED.fullmatch, lines)):
        lines = [line.replace(", ", " / ") for line in lines]
    elif not _is_free_text(sheet):
        return _of_labelled_cells(sheet)
    if fields := _of_fields(sheet, lines):
        return fields
    if made := entrants_below_titles(lines, sheet.lines) or names_in_blocks(lines, sheet.lines):
        return _made(sheet, *made)
    lines, verbs = _without_verbs(lines)
    common = common_words(lines)
    ways = [[form_of(line, common, figures) for line in lines] for figures in (True, False)]
    forms = max(ways, key=lambda way: _commonest(way, "nn")[1])
    if _is_even(sheet) and not any(any(one.joints) for one in forms[:20]) and len(sheet.rows[0]) > 1:
        return None
    return _of_lists(sheet, ways[0]) or _of_runs(sheet, ways[0]) or _of_matches(sheet, lines, forms, verbs)


def _without_verbs(lines: list[str]) -> tuple[list[str], list[str]]:
    """Where some lines say `beat` and others `lost to`, all say `vs`, and the verbs become a column."""
    if any(" < " in line for line in lines) or (" > " in lines[0] and any(" = " in line for line in lines)):
        lines = [re.sub(" [<=>] ", lambda sign: _SIGNS[sign[0]], line, count=1) for line in lines]
    verbs = [found[1].lower() if (found := _VERB.search(line)) else "" for line in lines]
    if len(set(filter(None, verbs))) < 2 or verbs.count("") > len(verbs) / 2:
        return lines, []
    return [_VERB.sub(" vs ", line, count=1) for line in lines], verbs


def _is_even(sheet: Sheet) -> bool:
    return len(set(map(len, sheet.rows))) == 1


def _is_free_text(sheet: Sheet) -> bool:
    rows = sheet.rows[:200]
    if sheet.separator not in JOINTS:
        return False
    if sum(not any(row[1:]) for row in rows) > _MOST * len(rows):
        return True
    if sheet.separator == "comma":
        if sum(bool(_FIELD.fullmatch(row[0])) for row in rows) * 2 > len(rows) and not _is_even(sheet):
            return True
        # The commas of a sentence part no cells.
        return sum(map(_is_sentence, rows)) > _MOST * len(rows)
    labels = all(kind_of(cell) is Kind.TEXT and cell[-1] != ":" for cell in rows[0]) and len(rows[0]) > 1
    known = sum(bool(heading(cell).senses) and not re.search("=|^[#(]", cell) for cell in rows[0]) > 1
    return sheet.separator == "space" and not (labels and known)


def _is_sentence(row: Row) -> bool:
    kinds = form_of(row[0], {"vs"}).kinds
    return (
        bool(re.match("dt?n", kinds) or (" vs" in row[0] and ": " in row[-1]))
        and kind_of(row[0]) is not Kind.DATE
    )


def _made(sheet: Sheet, header: Iterable[str], rows: dict[int, Row], unread: Iterable[int] = ()) -> Sheet:
    """`rows` are by the index of their first line. A line that fits no form is held back."""
    titles, odd = tuple(header), set(unread)
    rows = dict(sorted((rows | dict.fromkeys(odd, ("?",) * len(titles))).items()))
    faults = {
        index: "The line is not written as the others are." for index, at in enumerate(rows) if at in odd
    }
    lines = [sheet.lines[at] for at in rows]
    return replace(sheet, header=titles, rows=list(rows.values()), lines=lines, faults=faults)


def _commonest(forms: Sequence[Form], names: str) -> tuple[str, int]:
    """The commonest form with at least so many names, and how many lines have it."""
    found = Counter(one.kinds for one in forms if one.kinds.count("n") >= len(names))
    return next(iter(found.most_common(1)), ("", 0))


def _of_fields(sheet: Sheet, lines: list[str]) -> Sheet | None:
    """`Winner: Ann` above `Loser: Bob`, or `winner=Ann loser=Bob`."""
    records = {at: dict(_ASSIGNED.findall(line)) for at, line in enumerate(lines)}
    if not all(len(one) > 1 for one in records.values()):
        fields = {
            at: _FIELD.fullmatch(f"Date: {line}" if kind_of(line) is Kind.DATE else line)
            for at, line in enumerate(lines)
            if not _SECTION.fullmatch(line) and (at or line[-1] != ":")
        }
        if not all(fields.values()):
            return None
        records, pairs = {}, [(at, one[1], one[2]) for at, one in fields.items() if one]
        for at, key, value in pairs:
            if key == pairs[0][1]:
                record = records[at] = {}
            if key in record:
                return None
            record[key] = value.strip("\"'")
    keys = Counter(key for record in records.values() for key in record)
    if min(len(records), len(keys)) < 2 or keys.total() < _MOST * len(keys) * len(records):
        return None
    return _made(sheet, keys, {at: tuple(one.get(key, "") for key in keys) for at, one in records.items()})


def _of_labelled_cells(sheet: Sheet) -> Sheet | None:
    """`Winner: Ann, Loser: Bob`: a label that every cell of a column has is its heading."""
    if not any(": " in cell for cell in sheet.rows[0]) or not _is_even(sheet):
        return None
    labels = [
        {one[1] if (one := _FIELD.fullmatch(cell)) and ": " in cell else "" for cell in cells}
        for cells in zip(*sheet.rows, strict=True)
    ]
    titles = [next(iter(found)) if len(found) == 1 else "" for found in labels]
    rows = [
        tuple(
            cell.partition(":")[2].strip() if title else cell for title, cell in zip(titles, row, strict=True)
        )
        for row in sheet.rows
    ]
    return replace(sheet, header=tuple(titles), rows=rows) if any(titles) else None


def _of_lists(sheet: Sheet, forms: list[Form]) -> Sheet | None:
    """`Ann 10 Bob 8 Cy 7`, perhaps after a date."""
    if not all(re.fullmatch(r"(?:dt?)?(?:nf){2,}", one.kinds) for one in forms):
        return None
    if max(one.kinds.count("n") for one in forms) < 3:
        return None
    rows: dict[int, Row] = {}
    for at, (kinds, cells, _) in enumerate(forms):
        start = kinds.index("n")
        entries = map(" ".join, zip(cells[start::2], cells[start + 1 :: 2], strict=True))
        rows[at] = (" ".join(cells[:start]), ", ".join(entries))
    return _made(sheet, ("Date", "Results"), rows)


def _of_runs(sheet: Sheet, forms: list[Form]) -> Sheet | None:
    """Every match takes the same few lines. Names alone are taken two by two."""
    kinds = [one.kinds for one in forms]
    lengths = (
        one
        for one in range(2, min(_LONGEST_RUN, len(kinds) // 2) + 1)
        if kinds == kinds[:one] * (len(kinds) // one)
    )
    length = next(lengths, 0)
    run = "".join(kinds[:length])
    alike = len(set(kinds)) == 1
    names = {one.cells for one in forms}
    if sum(one.count("n") > 1 for one in kinds[:length]) > 1 and len(set(kinds)) > 1:
        return None  # Each such line is a match of its own.
    if run.count("n") < 2 or (alike and (run != "nn" or len(names) > _MOST * len(forms))):
        return None
    starts = range(0, len(forms), length)
    rows = {at: tuple(cell for one in forms[at : at + length] for cell in one.cells) for at in starts}
    return _made(sheet, (_TITLES.get(kind, "") for kind in run), rows)


def _of_matches(sheet: Sheet, lines: list[str], forms: list[Form], verbs: list[str]) -> Sheet | None:
    """A line for each match, under lines that give a date or a round."""
    kinds, _ = _commonest(forms, "nn")
    wording = Counter(_wording(one) for one in forms if one.kinds == kinds)
    if not kinds:
        return None
    said = wording.most_common(1)[0][0]
    rows: dict[int, Row] = {}
    date, round_, unread = "", "", []
    names = {cell for one in forms if one.kinds == kinds for cell in one.cells if cell[0].isalpha()}
    for at, one in enumerate(forms):
        # A match that is still to be played lacks its score.
        if one.kinds in (kinds, kinds.removesuffix("s")) and _wording(one) == said:
            rows[at] = (*one.cells, *[""] * (one.kinds != kinds), date, round_, *verbs[at : at + 1])
        elif kinds.endswith("s") and one.kinds == f"{kinds}n" and _wording(one) == said:
            # A remark after the score is for the sport to read.
            result = lines[at][lines[at].rindex(one.cells[-2]) :]
            rows[at] = (*one.cells[:-2], result, date, round_, *verbs[at : at + 1])
        elif one.kinds == kinds and OUTCOME_WORDS.get(one.cells[-1].lower()) == DRAW:
            rows[at] = (*one.cells, date, round_, *verbs[at : at + 1])
        elif sum(word in names for word in lines[at].split()) > 1:
            unread.append(at)
        elif one.kinds.count("n") < 2 and "s" not in one.kinds and date_in(lines[at]):
            date = date_in(lines[at])
        elif ROUND.fullmatch(title := lines[at].strip("#*= ")):
            round_ = title
        elif not lines[at].startswith("#") and (rows or one.kinds.strip("n")):
            unread.append(at)
    if len(rows) < max(3, _MOST * (len(rows) + len(unread))):
        return None
    titles = _titles(next(one for one in forms if one.kinds == kinds and _wording(one) == said))
    titles += ["Date" * bool(date), "Round" * bool(round_), *["Outcome"] * bool(verbs)]
    return _made(sheet, titles, rows, unread)


def _wording(form: Form) -> tuple[str, ...]:
    """`beat` in one line and `lost to` in another are not the same form."""
    return tuple(re.findall(r"[^\W\d]+|[<>]", " ".join(form.joints).replace("vs", "v")))


def _titles(form: Form) -> list[str]:
    """Only words that are understood give headings. The rest is left to the columns' contents."""
    titles = [_TITLES.get(kind, "") for kind in form.kinds]
    first, second, *others = (at for at, kind in enumerate(form.kinds) if kind == "n")
    between = " ".join(filter(None, form.joints[first + 1 : second + 1]))
    figures = [at for at, kind in enumerate(form.kinds) if kind == "f" and at > first]
    if not others and _BEATS.fullmatch(between.strip("() ")):
        titles[first], titles[second] = "Winner", "Loser"
    elif _MEETS.fullmatch(between) and len(others) < 2:
        titles[first], titles[second] = "Side 1", "Side 2"
        if len(figures) == 2 and "s" not in form.kinds and not others and "(" not in between:
            for at, side in zip(figures, count(1)):
                titles[at] = f"Score {side}"
    return titles
