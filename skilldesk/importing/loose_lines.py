"""The names, scores and dates that can be picked out of a line, however it is worded."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import NamedTuple

from skilldesk.domain.names import fold
from skilldesk.importing.dating import date_within
from skilldesk.importing.glossary import OUTCOME_WORDS, VERBS
from skilldesk.importing.headers import heading
from skilldesk.sports import DRAW

_PAIR = r"(?:\d{1,3}|½|1/2)(?: ?[-–:x] ?| (?:a|à|to|zu) )(?:1/2|\d{1,3}|½)(?:\(\d\d?\))?"
_TOKEN = re.compile(
    rf"(?P<score>(?<![\w.]){_PAIR}(?:[,;]? {_PAIR})*(?!\d|[\w.]\w))"
    r"|(?P<figure>(?<![\w.])\d+(?:\.\d+)?(?!\w))"
    r"|(?P<word>\w(?:[\w#]|['’.-](?=[^\W\d]))*(?:(?<=\b[A-Z])\.)?)"
)
_STAMP = re.compile(r"^\W*[0-2]?\d[:.][0-5]\d(?!\W*$)(?::\d\d(?:[.,] ?\d+)?)?(?: ?[apAP][mM])?\b")
_NUMBERING = re.compile(r"^\W*\d{1,4}[.)] ")
_ASIDE = re.compile(r" ?\((?:[-+]?\d{3,4}|[-+]\d+|\d+ [^\W\d]+)\)")
"""A rating, or points in the table."""
_HALVES = re.compile(r"(?<!\S)(Ѕ|˝|Â½) ?[-:] ?\1")
"""What a wrong code page makes of ½."""
_BRACKETED = re.compile(r"\b([^\W\d]\w*) \(([^\W\d][^()\d]{2,30})\)")
_COMMENT = re.compile(r"\s(?:#|//)\s")
PARTNERS = frozenset(("&", "+", "/", "and", "y", "e", "et", "und", "en", "och", "og", "i", "и", "、"))
_PARTICLES = re.compile(r"(?:van|von|de|der|den|del|da|di|dos|la|le|ten|ter|al|bin|of)(?: (?:de[nr]?|la))?")
_NO_NAMES = {"v", "vs", "versus", "over", *OUTCOME_WORDS, *VERBS}
_LONGEST = 200


class Item(NamedTuple):
    kind: str
    """`name`, `score` or `figure`."""
    text: str
    before: str
    """The words and marks since the item before."""
    start: int
    end: int


@dataclass
class Line:
    text: str
    """Without its date."""
    date: str = ""
    comment: str = ""
    items: list[Item] = field(default_factory=list)

    def of(self, kind: str) -> list[Item]:
        return [one for one in self.items if one.kind == kind]


def picked_apart(texts: Sequence[str]) -> list[Line]:
    lines = list(map(_undated, texts))
    own = _settle_brackets(lines)
    words = [[found[0] for found in _TOKEN.finditer(one.text) if found["word"]] for one in lines]
    scored = {own[0] for own, line in zip(words, lines, strict=True) if own and re.search(_PAIR, line.text)}
    names = _name_words(words, scored)
    for line in lines:
        line.items = _with_partners(_with_brackets(line.text, _items(line.text, names), own))
    _split_runs(lines)
    return lines


def _undated(text: str) -> Line:
    """A game's moves are passed over, and the end of a long line is a remark."""
    text = _HALVES.sub("½-½", unicodedata.normalize("NFKC", text).replace("1⁄2", "½"))
    text, *comment = _COMMENT.split(text, maxsplit=1)
    text, comment = text[:_LONGEST], [text[_LONGEST:], *comment]
    if len(re.findall(r"\b\d+\. ", text)) > 3:
        return Line("")
    if date := date_within(text, yearless=True):
        before, _, after = text.partition(date)
        weekday = re.fullmatch(r"\W*[^\W\d]+\.?,? ", before)
        text = f"{'' if weekday else before} {_STAMP.sub('', after.removeprefix('T'))}"
    elif re.match(r"\W*\d\d[.:]\d[05] +\D+\d", text):
        text = _STAMP.sub("", text)
    return Line(_ASIDE.sub("", _NUMBERING.sub("", text)).strip(), date, "".join(comment))


def _settle_brackets(lines: list[Line]) -> set[str]:
    """The names that keep their brackets, as namesakes do. A deck or a club that changes is a remark."""
    found = [one for line in lines for one in _BRACKETED.finditer(line.text)]
    words = Counter(word for line in lines for word in re.findall(r"\w+", line.text))
    forms: defaultdict[str, list[str]] = defaultdict(list)
    for one in found:
        forms[one[1]].append(one[2])
    own = {name for name, said in forms.items() if len(said) == words[name] and len(set(said)) < 3}
    for line in lines:
        for one in [one for one in _BRACKETED.finditer(line.text) if one[1] not in own]:
            if len(found) > len(lines) / 2 and fold(one[2]) not in OUTCOME_WORDS:
                line.text, line.comment = (
                    line.text.replace(one[0], one[1], 1),
                    f"{line.comment} {one[0]}".strip(),
                )
    return own


def _with_brackets(text: str, items: list[Item], own: set[str]) -> list[Item]:
    kept: list[Item] = []
    for item in items:
        found = item.kind == "name" and _BRACKETED.match(text, item.end - len(item.text.split()[-1]))
        if kept and item.start < kept[-1].end:
            continue
        item = item._replace(before=text[kept[-1].end : item.start].strip()) if kept else item
        whole = found and found[1] in own and fold(found[2]) not in OUTCOME_WORDS
        kept.append(
            item._replace(text=text[item.start : found.end()], end=found.end()) if found and whole else item
        )
    return kept


def _name_words(lines: list[list[str]], scored: set[str]) -> set[str]:
    """Where names have capitals, a word without is one if it is often seen with them, or begins results."""
    counts = Counter(word for line in lines for word in line)
    words = set(filter(_may_be_a_name, counts))
    wordy = [line for line in lines if len(line) > 1]
    # A verb stands in most lines and begins none.
    inner = Counter(
        word for line in wordy for word in {one.lower() for one in line[1:-1] if not one.istitle()}
    )
    ends = {word.lower() for line in wordy for word in (line[0], line[-1])}
    words = {word for word in words if inner[word.lower()] < max(3, 0.7 * len(wordy)) or word.lower() in ends}
    if sum(not word[0].islower() for line in lines for word in line if word in words) > len(wordy) / 2:
        first = Counter(line[0] for line in wordy)
        handles = {word for word in first if 1 < first[word] < counts[word] and word not in PARTNERS}
        often = {word for word in words if counts[word.title()] > max(2, counts[word])}
        return {word for word in words if not word.islower() or word in often or word in handles & scored}
    return {word for word in words if counts[word] > 1 and word not in PARTNERS} & _first_words(wordy)


def _may_be_a_name(word: str) -> bool:
    """`Victoria` and the initial `T` are names, though they tell a result in some language."""
    if len(word) == 1:
        return word not in "vWLd" and not (word >= "\u3040" and word in OUTCOME_WORDS)
    plain = (
        re.match("w[io]n|los|beat|def|v[se]|over", word, re.IGNORECASE)
        or OUTCOME_WORDS.get(fold(word)) == DRAW
    )
    return fold(word) not in _NO_NAMES or (word.istitle() and not plain)


def _first_words(lines: list[list[str]]) -> set[str]:
    """Without capitals to go by: all but the words that only ever end a line, as remarks do."""
    return {word for line in lines for word in line[: max(2, len(line) - 1)]}


def _items(text: str, names: set[str]) -> list[Item]:
    items: list[Item] = []
    scored = re.search(_PAIR, text)
    for token in _TOKEN.finditer(text):
        kind, last = str(token.lastgroup).replace("word", "name"), items[-1] if items else None
        if kind == "name" and token[0] not in names:
            continue
        before = text[last.end if last else 0 : token.start()]
        if last and last.kind == kind == "name" and (before == " " or _PARTICLES.fullmatch(before.strip())):
            items[-1] = last._replace(text=text[last.start : token.end()], end=token.end())
        elif last and last.kind == "name" and kind == "figure" and _is_label(last.text):
            items[-1] = last._replace(kind="label", end=token.end())
        elif (
            last
            and scored
            and before == " "
            and {last.kind, kind} == {"name", "figure"}
            and last.start + (kind != "name")
        ):
            # Beside a score, a number is part of a name.
            items[-1] = last._replace(kind="name", text=text[last.start : token.end()], end=token.end())
        else:
            items.append(Item(kind, token[0], before.strip(), *token.span()))
    # A chat puts the sender before a colon.
    while len(items) > 1 and items[0].kind == items[1].kind == "name" and _is_heralded(items):
        items = [items[1]._replace(before=""), *items[2:]]
    return [one for one in items if one.kind != "label" and not (one.kind == "name" and _is_label(one.text))]


def _is_heralded(items: list[Item]) -> bool:
    return items[1].before.endswith(":") and sum(one.kind == "name" for one in items) > 2


def _is_label(text: str) -> bool:
    said = heading(text)
    return not said.unknown and said.says(
        "match", "round", "set", "court", "result", "score", "winner", "date"
    )


def _with_partners(items: list[Item]) -> list[Item]:
    """Commas join partners only if that leaves two sides."""
    plain, listed = (_joined(items, joints) for joints in (PARTNERS, PARTNERS | {","}))
    sides = [re.split(" / |, ", one.text) for one in listed if one.kind == "name"]
    return listed if len(sides) == 2 and len(set(sides[1])) > 1 < len(set(sides[0])) else plain


def _joined(items: list[Item], joints: frozenset[str]) -> list[Item]:
    joined: list[Item] = []
    for item in items:
        if joined and joined[-1].kind == item.kind == "name" and item.before in joints:
            joint = ", " if item.before == "," else " / "
            joined[-1] = joined[-1]._replace(text=joined[-1].text + joint + item.text, end=item.end)
        else:
            joined.append(item)
    return joined


def _split_runs(lines: list[Line]) -> None:
    """`Ann-Bob` is two sides. `Ann Bob` and `AB` are partners if the same few keep pairing up anew."""
    for line in lines:
        if len(names := line.of("name")) == 1 and names[0].text.count("-") == 1:
            (one, other), at = names[0].text.split("-"), line.items.index(names[0])
            halves = names[0]._replace(text=one), names[0]._replace(text=other, before="-")
            line.items[at : at + 1] = halves
    meetings = [[one.text for one in names] for line in lines if len(names := line.of("name")) == 2]
    listed = [side.split(", ") for sides in meetings for side in sides if ", " in side]
    # In `Lee, Ann` no name is now before the comma and now after it.
    if {parts[0] for parts in listed} & {name for parts in listed for name in parts[1:]}:
        _rename(lines, lambda text: text.replace(", ", " / "))
        return
    for parts_of in (str.split, _initials, lambda text: text.split("-")):
        split = [[parts_of(side) for side in sides] for sides in meetings if "/" not in "".join(sides)]
        runs = {frozenset(parts) for sides in split for parts in sides if len(parts) > 1}
        twice = sum(len({*one, *other}) < len(one + other) for one, other in split)
        if len(runs) > len(frozenset[str]().union(*runs)) and twice * 20 <= len(split):
            _rename(lines, lambda text: " / ".join(chain(*map(parts_of, text.split(" / ")))))  # noqa: B023
            return


def _rename(lines: list[Line], written: Callable[[str], str]) -> None:
    for line in lines:
        line.items = [
            one._replace(text=written(one.text)) if one.kind == "name" else one for one in line.items
        ]


def _initials(text: str) -> list[str]:
    return list(text) if text.isalpha() and text.isupper() and len(text) < 6 else [text]
