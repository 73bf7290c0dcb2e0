"""Words after a score that its sport does not know, such as another language's mark for overtime."""

import re
from collections import defaultdict

from skilldesk.domain.names import fold
from skilldesk.domain.words import counted, listed
from skilldesk.importing.choices import Doubt, Offer, Question
from skilldesk.importing.rows import Rows
from skilldesk.importing.verdicts import Judge

_REMARKED = re.compile(r"((\d{1,3}) ?[-–:] ?(\d{1,3}))[ ,(\[]*([^\W\d][^\d()\[\]]{0,30}?|\*+)[)\]]?")
_SHOOT_OUT = re.compile(r"(\d\d?) ?[-–:] ?\1(?!\d)(\D{1,16})(\d\d?)(\D{1,5})(\d\d?)(\D{0,12})")
_OF_PENALTIES = re.compile(r"\b(?:p|pso|pk|pen\w*|k|t\W?a\W?b|d\W?c\W?r|i\W{0,2}e|п|пен\w*)\b")
_BRACKETS = (["(", "-", ")"], ["(", ":", ")"])
_PADDING = re.compile(r"(?<=\d) (?:-|y|e|und|et|and) (?=\d+[-:/]\d)|(?<=\d) ?s?tb$|(?<=\d),? 0[-:]0$|^=")
_MARKS = {
    english: re.compile(rf"[ ,]*[(\[]?(?<![^\W\d])(?:{words})(?![^\W\d])\.?[)\]]?")
    for english, words in {
        "aet": r"p\.? ?d|po dogr\w*|a\.? ?p|prol\w*|prorr\w*|d\.?t\.?s|t\.?s|n\.? ?verl\w*|e\.? ?fl"
        r"|e\.?e\.?o|j\.?a|h\.?u|от|д\.? ?в|доп\w*",
        "ret": r"ab|abandono|aufg\w*|opg\w*|rit|ritiro|krecz|skrec|отказ",
        "awarded": r"kampflos|kontum\w*|walkower|v\.?o|forfait|a tavolino|тех\w*",
        "postponed": r"verlegt|verschoben|aplazado|reporte|rinviat[ao]|adiado|uitgesteld"
        r"|przelozony|utsatt|перенесен",
        "cancelled": r"abgesagt|ausgefallen|annule|anul\w+|annull\w+|cancelado|suspendido|afgelast"
        r"|installd|avlyst|odwolany|отменен",
    }.items()
}
_MEANINGS = {
    "played": "The scores stand",
    "void": "Those matches do not count",
    "walkover": "They were walkovers",
}
_LONGEST = 60
_MOST_WORDS = 20


def with_remarks_read(rows: Rows, judge: Judge, results: list[str]) -> list[str]:
    """A few such rows are held back. Where there are many, the user is asked once."""
    mended: dict[str, str] = {}
    remarked: defaultdict[str, list[re.Match[str]]] = defaultdict(list)
    for text in [text for text in dict.fromkeys(results) if len(text) < _LONGEST]:
        found, pens = _REMARKED.fullmatch(text), _SHOOT_OUT.fullmatch(text)
        kicks = pens and pens[3] != pens[5] and fold(" ".join(pens.group(2, 4, 6)))
        # A level score cannot have been higher at half time.
        if pens and kicks and kicks.split() in _BRACKETS and int(pens[1]) < max(map(int, pens.group(3, 5))):
            kicks = "pens"
        elif judge.status(text) is not None:
            continue
        if pens and kicks and _OF_PENALTIES.search(kicks):
            mended[text] = f"{pens[1]}-{pens[1]} ({pens[3]}-{pens[5]} pens)"
        elif (english := _in_english(text)) != text and judge.status(english) is not None:
            mended[text] = english
        elif found:
            remarked[found[4]].append(found)
    meanings = {fold(word): meaning for word, meaning in rows.choices.statuses.items()}
    unknown: dict[str, str] = {}
    for word, scores in remarked.items():
        if meaning := meanings.get(fold(word)):
            mended |= {one[0]: one[1] if meaning == "played" else f"{one[1]} {meaning}" for one in scores}
        elif len(word) < 5 and _follow_overtime(scores):
            mended |= {one[0]: f"{one[1]} OT" for one in scores}
        else:
            unknown |= dict.fromkeys((one[0] for one in scores), word)
    if unknown and "winner" not in rows.columns:
        _ask(rows, results, unknown)
    return [mended.get(text, text) for text in results] if mended else results


def _in_english(text: str) -> str:
    """With the usual marks of other languages, and without the padding that people put between sets."""
    words = _PADDING.sub(" ", fold(text))
    for english, marks in _MARKS.items():
        words = marks.sub(f" {english}", words)
    stopped = re.search("postponed|cancelled", words)
    return stopped[0] if stopped and not words[:1].isdecimal() else words.strip()


def _follow_overtime(scores: list[re.Match[str]]) -> bool:
    """A mark that never follows a draw, and mostly a lead of one, is for further play."""
    leads = [abs(int(one[2]) - int(one[3])) for one in scores]
    return len(leads) > 3 and set(leads) <= {1, 2} and leads.count(1) * 2 >= len(leads)


def _ask(rows: Rows, results: list[str], unknown: dict[str, str]) -> None:
    found, words = (
        [index for index, text in enumerate(results) if text in unknown],
        list(dict.fromkeys(unknown.values())),
    )
    if len(found) > max(2, len(results) / 50) and len(words) <= _MOST_WORDS:
        shown = listed([f"“{word}”" for word in words], 6, last="or")
        raise Question(
            Doubt.STATUS,
            f"{counted(len(found), 'score')} are followed by {shown}. What does that mean?",
            "statuses",
            [
                Offer(label, {"statuses": dict.fromkeys(words, meaning)})
                for meaning, label in _MEANINGS.items()
            ],
            samples=list(map(rows.as_written, found[:2])),
        )
