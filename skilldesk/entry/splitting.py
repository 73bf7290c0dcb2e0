"""Finds where the sides and the result lie in a line. Names may hold numbers and short words, so every
possible split is tried, and the one that names known players wins."""

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import combinations, islice

from skilldesk.domain.errors import InputError
from skilldesk.domain.patterns import regex
from skilldesk.entry.drafts import Draft, Span, either
from skilldesk.entry.endings import Belongs, clock_time, first_word_belongs, said_of_second
from skilldesk.entry.scanning import MASK, Line
from skilldesk.presentation.wording import BYES
from skilldesk.sports import DRAW, is_result
from skilldesk.sports.reading import bye_worth

_MAX_LENGTH = 2_000
_SHORT_LINE = 200
_MOST_TRIED = 6
_MOST_RESULT_WORDS = 24

_GAP = regex(r"(?<=[^\s/&+])\s+(?=[^\s/&+])")
_BEATEN = r"beaten|beat|defeated|def\.?|d\.|knocked out|edged(?: out)?|thrashed|upset"
_CLEAR_VERBS = {
    # `defeated by` must be tried before `defeated`.
    "second": r"(?:lost|loses|lose)(?: out)? (?:to|against|vs?\.?)|(?:fell|falls?|went down|bowed) to|lt"
    rf"|(?:(?:was|were|is|are|got) )?(?:{_BEATEN}) by",
    "first": r"beats?|bea?t\.|bt\.?|def\.?|defeat(?:ed|s)?|ha(?:s|ve) (?:beaten|defeated)|knock(?:ed|s) out"
    r"|(?:had|who) (?:beat|beaten|defeated)|accounted for|won (?:his|her|their|the) (?:match|game) against"
    r"|(?:won|wins?) (?:against|over|vs?\.?)",
    "draw": r"(?:halve[ds]|drew|(?:(?:earned|got|had) a )?draws?|tie[ds]?) (?:with|against|vs?\.?)",
    "open": r"vs\.?|versus|against",
}
_DOUBTFUL_VERBS = {
    "first": r"d\.?|b|over|edge[ds](?: out| past)?|thrashe[ds]|hammered|crushe[ds]|overcame|upsets?|downed"
    r"|outlast(?:ed|s)|saw off|eliminated",
    "second": r"lost",
    "draw": r"halved|drew|tied|=",
    "open": r"vs?\.?|v/s|plays|played|[-–—]",
}
_WINNERS = {"first": 1, "second": 2, "draw": DRAW, "open": None}
_VERBS = [
    regex(
        r"(?<=\s)(?:{})(?=\s|$)".format(
            "|".join(f"(?P<{kind}>{form})" for kind, form in verbs.items())
        ).replace(" ", r"\s+"),
        flags,
    )
    # In lower case `d` and `v` are verbs sooner than initials.
    for verbs, flags in (
        (_CLEAR_VERBS, re.IGNORECASE),
        (_DOUBTFUL_VERBS, 0),
        (_DOUBTFUL_VERBS, re.IGNORECASE),
    )
]
_SCORE_START = regex(r"[\d½.]+(?:[-–—:&/]|$)|[-+]/[-+]$|w/o$|p-p$|a/s$", re.IGNORECASE)
_TOTAL = r"(\d{1,3}(?:\.5|½)?|½)"
_ONE_TOTAL = regex(r"(?<=\s)((?:0|[1-9]\d{0,2})(?:\.5|½)?|½)(?:,?(?=\s)|\.?$)")
_KICKED = r"\d\d?(?:[.-]\d\d?(?:[.-]\d{1,3}| ?\(\d{1,3}\))|\.\d\d?)"
_EACH_KICKED = regex(rf"(.+?)\s({_KICKED}),?(?!\s(?:to|-)\s\d)(\s.*?[^\W\d].*?)\s({_KICKED})\.?")
_PARTED_VERB = regex(
    r"\s(?:(?P<first>won|wins?)|(?P<second>lost|loses?)|(?P<draw>drew|draws?|tied|halved))\s", re.IGNORECASE
)
_PREPOSITION = regex(r"\s(?:against|over|vs?\.?|to|with)\s", re.IGNORECASE)
_NAMED_WINNER = regex(
    r"(.+?)\s(?:vs?\.?|-)\s(.+?)[\s,;:–-]+(\()?(?:(\1)|\2)\s(?:won|wins?)(?:\s+(.+?))?(?(3)\))", re.IGNORECASE
)
_SURNAME_THEN_V = regex(r"(?:Won|Drew)\s+vs?\.?")
_BY = regex(r"\sby\s+$")
_HAS_BYE = regex(
    r"\s(?:(?:has|had|gets|got|takes|took|requested) an? )?\(?"
    r"(?P<words>(?:(?:half|zero|full|no|½|1/2|0?\.5|0|1)[ -](?:a )?(?:point|pt)[ -]|(?:half|zero)[ -])?"
    r"(?P<bye>bye)(?: \((?:half|½|1/2|0?\.5|0|1)\))?)\)?$",
    re.IGNORECASE,
)


@dataclass(frozen=True, slots=True)
class _Split:
    first: Span
    second: Span
    result: str = ""
    result_span: Span | None = None
    winner: int | None = None
    time: str | None = None
    rivals: tuple["_Split", ...] = ()


def two_sides(line: Line, start: int, end: int) -> Draft:
    if end - start > _MAX_LENGTH:
        raise InputError(f"A match of two sides can take at most {_MAX_LENGTH:,} characters.")
    errors: list[InputError] = []
    clear_verb = _VERBS[0].search(line.masked, start, end)
    worded = [
        (_by_named_winner, _by_bye_with_worth, _by_goals_and_behinds),
        (_by_parted_verb, _by_verb, _by_middle_score),
    ]
    for ways in worded if clear_verb else [*worded, (_by_two_totals, _by_bye), (_by_gap,)]:
        drafts: list[Draft] = []
        for split in (split for way in ways for split in way(line, start, end)):
            try:
                draft = _draft(line, split)
            except InputError as error:
                errors.append(error)
            else:
                drafts.append(either([draft, *_drafts(line, split.rivals)]))
        if drafts:
            return min(drafts, key=lambda draft: _rank(line, draft))
    example = line.sport.examples[0]
    forms = "Ann > Bob = Cy > Di" if line.sport.orders else f"Ann beat Bob {example}, or Ann v Bob {example}"
    raise errors[0] if errors else InputError(f"Name both sides. Write it like {forms}.", span=(start, end))


def _rank(line: Line, draft: Draft) -> tuple[int, int]:
    """Known names are best and, among whole ones, the longest. Otherwise the split found first wins."""
    strangeness = line.unknown(draft)
    return strangeness, 0 if strangeness else -sum(len(name.text) for name in draft.names)


def _drafts(line: Line, splits: Iterable[_Split]) -> Iterator[Draft]:
    for split in splits:
        with suppress(InputError):
            yield _draft(line, split)


def _one_of(splits: Sequence[_Split]) -> Iterator[_Split]:
    """Splits that have an equal claim, as one."""
    if splits:
        yield replace(splits[0], rivals=tuple(splits[1:]))


def _draft(line: Line, split: _Split) -> Draft:
    spans = [line.trim(*split.first), line.trim(*split.second)]
    sides = line.sides(spans)
    for span, side in zip(spans, sides, strict=True):
        text = line.masked[slice(*span)]
        if not side.names or text[0] in "/&" or text[-1] in "/&":
            raise InputError("A name is missing.", span=(span[0], span[1] + 1))
    line.check_names(sides[0], unscored=not split.result and split.winner is None)
    line.check_names(sides[1], end=max(spans[1][1], *split.result_span or (0, 0)), unscored=not split.result)
    return Draft(tuple(sides), split.result, split.winner, result_span=split.result_span, time=split.time)


def _results_at_end(line: Line, start: int, end: int) -> Iterator[tuple[int, Span]]:
    """Each way to end the text with a result, longest first: where the names stop, and the result."""
    for token in line.tokens(start, end)[1:][-_MOST_RESULT_WORDS:]:
        if line.is_result((token[0], end)):
            yield token[0], (token[0], end)


def _by_verb(line: Line, start: int, end: int) -> Iterator[_Split]:
    verbs = {
        verb.span(): verb for pattern in _VERBS for verb in pattern.finditer(line.masked, start + 1, end)
    }
    for verb in islice(verbs.values(), _MOST_TRIED):
        first, winner = (start, verb.start()), _WINNERS[verb.lastgroup or ""]
        before, after = line.masked[slice(*first)].split(), line.masked[verb.end() : end].split()
        if verb[0] in "-–—" and "".join(before[-1:] + after[:1]).isdigit():
            continue
        if _SURNAME_THEN_V.fullmatch(verb[0]) and not line.knows(" ".join(before)):
            continue
        for stop, result in _results_at_end(line, verb.end(), end):
            by = _BY.search(line.masked, verb.end(), stop)
            split = _Split(
                first, (verb.end(), by.start() if by else stop), line.text[slice(*result)], result, winner
            )
            yield from _one_of(_ways_to_end(line, split))
        yield _Split(first, (verb.end(), end), winner=winner)


def _ways_to_end(line: Line, split: _Split) -> list[_Split]:
    """The readings of a line whose result follows the second name, and may be part of it or be about it."""
    assert split.result_span
    start, end = split.result_span
    if split.winner is None and (clock := clock_time(line, split.result)):
        fixture = _Split(split.first, split.second, time=clock.time)
        return [fixture, replace(split, result=split.result.replace(":", "-"))][: 1 + clock.may_be_score]
    belongs = first_word_belongs(line, split.first, split.second, split.result_span, split.winner)
    if belongs is Belongs.TO_NAME:
        return []
    ways = [split]
    beside_name = line.attended and line.masked[:start].rstrip()[-1:] not in (MASK, *",;:-–")
    if split.winner is None and (said := said_of_second(split.result, letters=beside_name)):
        ways = [replace(split, result=said.score, winner=winner) for winner in (3 - said.winner, said.winner)]
    if belongs is Belongs.TO_EITHER:
        word_end = line.tokens(start, end)[0][1]
        rest = line.trim(word_end, end)
        if rest[0] == end or line.is_result(rest):
            second = (split.second[0], word_end)
            ways.append(_Split(split.first, second, line.text[slice(*rest)], rest, split.winner))
    return ways


def _by_parted_verb(line: Line, start: int, end: int) -> Iterator[_Split]:
    """`Ann lost 2-1 to Bob`."""
    for verb in islice(_PARTED_VERB.finditer(line.masked, start, end), _MOST_TRIED):
        for word in islice(_PREPOSITION.finditer(line.masked, verb.end(), end), _MOST_TRIED):
            result = line.trim(verb.end(), word.start())
            if result[0] < result[1] and line.is_result(result):
                winner = _WINNERS[verb.lastgroup or ""]
                yield _Split(
                    (start, verb.start()), (word.end(), end), line.text[slice(*result)], result, winner
                )


def _by_named_winner(line: Line, start: int, end: int) -> Iterator[_Split]:
    """`India v Kenya, Kenya won by 5 wickets`."""
    found = _NAMED_WINNER.fullmatch(line.text, start, end) if end - start < _SHORT_LINE else None
    if found and (not found[5] or line.is_result(found.span(5))):
        result = found.span(5) if found[5] else None
        yield _Split(found.span(1), found.span(2), found[5] or "", result, 1 if found[4] else 2)


def _by_middle_score(line: Line, start: int, end: int) -> Iterator[_Split]:
    """`Ann 2-1 Bob`, perhaps with more of the result after the second side."""
    tokens = line.tokens(start, end)
    openings = [
        index for index, token in enumerate(tokens[1:-1], 1) if _SCORE_START.match(line.masked, *token)
    ]
    # In `Ann ½ Bob ½` each side has a total of its own.
    ends_in_total = re.search(rf"\s{_TOTAL}$", line.masked[start:end])
    for index in openings[:_MOST_TRIED]:
        for last in reversed(tokens[index:-1][:_MOST_RESULT_WORDS]):
            span = line.trim(tokens[index][0], last[1])
            score = line.text[slice(*span)]
            is_total = score.replace(" ", "").isdigit() or (ends_in_total and score == ends_in_total[1])
            if not is_total and line.is_result(span):
                yield from _with_tail(line, (start, span[0]), (span[1], end), score, span)
                break


def _with_tail(line: Line, first: Span, second: Span, score: str, span: Span) -> Iterator[_Split]:
    for stop, _ in line.tokens(*second)[1:][-_MOST_RESULT_WORDS:]:
        result = f"{score} {line.text[stop : second[1]]}"
        if not line.text[stop].isdigit() and is_result(line.sport, result, line.rules):
            yield _Split(first, (second[0], stop), result, span)
    yield _Split(first, second, score, span)


def _by_two_totals(line: Line, start: int, end: int) -> Iterator[_Split]:
    """`Arsenal 2 Chelsea 1`. In `Schalke 04 2 Hannover 96 1`, known names tell which numbers they are."""
    if end - start >= _SHORT_LINE or (line.sport.margin_unit and not line.sport.score_unit):
        return
    splits = []
    for one, other in combinations(islice(_ONE_TOTAL.finditer(line.masked, start, end), _MOST_TRIED), 2):
        tail = line.masked[other.end() : end]
        result = f"{one[1]}-{other[1]}{tail}"
        second = line.masked[one.end() : other.start()].split()
        # A name may end in a number far sooner than start with a short one.
        numbered = not second or (len(second) > 1 and second[0].isdigit() and len(second[0]) < 3)
        numbered = numbered or (tail.strip()[:1].isdigit() and "inn" not in tail.lower())
        if not numbered and is_result(line.sport, result, line.rules):
            splits.append(_Split((start, one.start()), (one.end(), other.start()), result, other.span(1)))
    yield from _best_known(line, splits)


def _by_goals_and_behinds(line: Line, start: int, end: int) -> Iterator[_Split]:
    """`Brighton 17.7 (109) d New Norfolk 11.11 (77)`."""
    applies = line.sport.family == "australian-football" and end - start < _SHORT_LINE
    if applies and (found := _EACH_KICKED.fullmatch(line.masked, start, end)):
        verbs = (pattern.match(line.masked, found.start(3) + 1, found.end(3)) for pattern in _VERBS[:2])
        verb = next(filter(None, verbs), None)
        second = (verb.end() if verb else found.start(3), found.end(3))
        if is_result(line.sport, result := f"{found[2]} - {found[4]}", line.rules) and second[0] < second[1]:
            winner = _WINNERS[verb.lastgroup or ""] if verb else None
            yield _Split(found.span(1), second, result, found.span(4), winner)


def _best_known(line: Line, splits: list[_Split]) -> Iterator[_Split]:
    ranks = [min(map(line.unknown, _drafts(line, [split])), default=math.inf) for split in splits]
    yield from _one_of([split for split, rank in zip(splits, ranks, strict=True) if rank == min(ranks)])


def _by_bye(line: Line, start: int, end: int) -> Iterator[_Split]:
    if (found := _HAS_BYE.search(line.masked, start, end)) and not line.is_whole(line.text[start:end]):
        worth = BYES.get(bye_worth(found["words"]), "")
        yield _Split((start, found.start()), found.span("bye"), worth)


def _by_bye_with_worth(line: Line, start: int, end: int) -> Iterator[_Split]:
    """`Ann ½ point bye` is no match against Point."""
    return (split for split in _by_bye(line, start, end) if split.result)


def _by_gap(line: Line, start: int, end: int) -> Iterator[_Split]:
    """`an/bo ca/da 10-7`: the sides meet at the only space, or the only one that leaves known names."""
    for stop, result in islice(_results_at_end(line, start, end), _MOST_TRIED):
        _, stop = line.trim(start, stop)
        gaps = [gap.span() for gap in _GAP.finditer(line.masked, start, stop)]
        # Cells pasted from a spreadsheet are parted by tabs.
        gaps = [gap for gap in gaps if "\t" in line.masked[slice(*gap)]] or gaps
        splits = [_Split((start, gap[0]), (gap[1], stop), line.text[slice(*result)], result) for gap in gaps]
        if len(splits) > 1:
            splits = [
                split
                for split in splits[:_MOST_RESULT_WORDS]
                if max(map(line.strangeness, line.sides([split.first, split.second]))) < 2
            ]
        whole = line.find(line.text[start:stop])
        if not (whole.players and whole.whole):
            best = [one for split in _best_known(line, splits) for one in (split, *split.rivals)]
            yield from _one_of([way for one in best for way in _ways_to_end(line, replace(one, rivals=()))])
