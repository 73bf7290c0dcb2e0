"""Cells that hold several things, such as `Ann 3-1 Bob`. Each part becomes a further column."""

import html
import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial

from skilldesk.formats.sheet import Row
from skilldesk.importing.cells import Kind, is_blank, share
from skilldesk.importing.glossary import VERBS
from skilldesk.importing.headers import Heading, heading

Part = tuple[str | None, Callable[[str], str], int]
"""A heading, how its cells are made, and the column that they are made from. Without a heading, they
replace its cells."""

_NAME = r"(.*?[^\W\d].*?)"
_VISIT = re.compile(r"(.*?) @ (.*)")
_MEETING = re.compile(rf"{_NAME} \(?(\d{{1,3}} ?[-–:x] ?\d{{1,3}})\)? ([^\W\d].*)")
_UNDASHED = r"[^\W\d][^-–]*?"
_DASHED = re.compile(rf"({_UNDASHED})(?<! )-({_UNDASHED})")
_PAIRED = re.compile(
    rf"({_UNDASHED})(?: vs?\.? | ?[-–] ?)({_UNDASHED}):? \(?(\d{{1,3}} ?[-–:] ?\d{{1,3}})\)?"
)
_VERB = "|".join(sorted((re.escape(verb) for verb in VERBS if verb[0].isalpha()), key=len, reverse=True))
_TOLD = re.compile(
    rf"(.*?[^\W\d].*?)( (?:{_VERB}) | ?d\. ?(?=[(\[A-Z]))(.*?[^\W\d].*?)(?:,? (\d+[-–:]\d.*))?"
)
"""`Ann beat Bob`, perhaps with the score. Pasted from a web page, `d.` may have lost its spaces."""
_SEED_OR_LAND = re.compile(r"^\((?:\d\d?|[A-Z]{1,3}|Alt)\)|\[[A-Z]{3}\]$")
_EACH_SCORED = re.compile(r"([^\W\d].*?) (\d{1,3})(?: [-–] |, | vs?\.? )([^\W\d].*?) (\d{1,3})")
"""`Owls 2 - Elks 3`."""
_SCORED = re.compile(r"([^\W\d][^\d,;]*?)(?: ?[:=] ?| ?\(| - | )(\d{1,3})\)?")
_MARKUP = re.compile(
    r"\*\*([^*\n]{1,80})\*\*|\[([^][\n]{1,80})\]\([^()\s]*[./#][^()\s]*\)"
    r"|</?(?:b|i|em|strong|span|a|br|sup|small)\b[^<>]{0,200}>|&#?\w{2,8};"
)
"""Markdown's bold type and links, and the HTML that it allows."""
_STAR = re.compile(
    r"^[*✓✔✅🏆👑⭐★○\ufe0f]{1,3} ?| ?(?:[*✓✔✅🏆👑⭐★○\ufe0f]{1,3}|[(\[](?:w|win|won|winner)[)\]])$",
    re.IGNORECASE,
)
"""Marks that people put on the winner's name."""
_DRESSED = re.compile(r"(?:[VDWL] ?|(?=\d{2,3}(?:/\d\b|/10\b| \(| all out)))(\d{1,3})(?:/\d\d?)?(?: .*)?")
"""One side's score with more about it: `V5` in fencing, or `120/5 (20)` in cricket."""
_WITH_TOTAL = re.compile(r"\d\d?[.-]\d\d? ?\((\d{1,3})\)")
"""Goals and behinds, or goals and points, before their total."""
_WITH_PARTS = re.compile(r"(\d{1,3}) ?\([\d ,.-]{1,30}\)")
_GAELIC = re.compile(r"(\d)-(\d\d?)")
_TWO_FIGURES = re.compile(r"^(\d{1,3}) ?([;_|, ]) ?(\d\d?)$")
_FIGURES = ("Former figure", "Latter figure")
_MOST_COLUMNS = 60
_LONGEST = 200


def parts_of_cells(header: Row, samples: Sequence[Row], markdown: bool) -> Iterator[Part]:
    starred = [at for at, cells in enumerate(samples[:_MOST_COLUMNS]) if _are_starred(cells)]
    if len(starred) == 2:
        if _lacks_results(header[:_MOST_COLUMNS], samples[:_MOST_COLUMNS]):
            yield "Starred", lambda text: "yes" if _STAR.search(text) else "no", starred[0]
        yield from ((None, partial(_STAR.sub, ""), at) for at in starred)
    samples = list(samples[:_MOST_COLUMNS])
    for at in [at for at, cells in enumerate(samples) if markdown and _MARKUP.search("\n".join(cells))]:
        yield None, _without_markup, at
        samples[at] = tuple(map(_without_markup, samples[at]))
    meanings = list(map(heading, header[:_MOST_COLUMNS]))
    named = {at for at, one in enumerate(meanings) if one.is_name and not one.says("winner", "loser", "id")}
    worded = {at for at in named if share(samples[at], Kind.TEXT) > 0.5}
    for at, meaning in enumerate(meanings):
        if named <= {at} and meaning.topics <= {"match"} and _fit(_VISIT, samples[at]):
            yield from _parts(_VISIT, at, "Away", "Home")
            return
        if worded <= {at} and meaning.topics <= {"match", "result"} and _fit(_TOLD, samples[at]):
            yield from _parts_of_sentence(samples[at], at)
            return
        if named <= {at} and meaning.topics <= {"match", "result", "score"} and _fit(_MEETING, samples[at]):
            yield from _parts(_MEETING, at, "Side 1", "Result", "Side 2")
            return
        if named <= {at} and meaning.topics <= {"match", "result", "score"} and _fit(_PAIRED, samples[at]):
            yield from _parts(_PAIRED, at, "Side 1", "Side 2", "Result")
            return
        if named <= {at} and meaning.topics <= {"match", "result", "score"} and _is_score_line(samples[at]):
            titles = _titles_of_ends(meanings, samples, at)
            yield from zip(
                titles, (partial(_part, _EACH_SCORED, group) for group in (1, 3)), (at, at), strict=True
            )
            yield "Result", lambda text: _EACH_SCORED.sub(r"\2-\4", text[:_LONGEST]), at
            return
    dashed = [at for at, cells in enumerate(samples) if _fit(_DASHED, cells) and _change_ends(cells)]
    if len(dashed) == 1 and meanings and named <= set(dashed) and meanings[dashed[0]].topics <= {"match"}:
        yield None, lambda text: text.replace("-", " - ") if _match(_DASHED, text) else text, dashed[0]
    yield from _parts_of_scores(meanings, samples)
    scored = [at for at, one in enumerate(meanings) if not one.topics and _are_scored(samples[at])]
    if len(scored) > 2 and _lacks_results(header[:_MOST_COLUMNS], samples):
        for seat, at in enumerate(scored, 1):
            yield f"Score {seat}", partial(_part, _SCORED, 2), at
            yield None, partial(_part, _SCORED, 1), at
    elif len(scored) == 2 and _lacks_results(header[:_MOST_COLUMNS], samples[:_MOST_COLUMNS]):
        # The numbers may as well be seedings, so their headings leave it to a question.
        for at, title in zip(scored, _FIGURES, strict=True):
            yield title, partial(_part, _SCORED, 2), at
            yield None, partial(_part, _SCORED, 1), at


def _parts_of_sentence(cells: Row, at: int) -> Iterator[Part]:
    """Where nobody `lost to` anyone, the score beside it is the winner's first."""
    found = [one for cell in cells if (one := _match(_TOLD, cell))]
    won = all(VERBS[one[2].strip()] == 1 for one in found)
    titles = ("Winner", "Loser") if won else ("Side 1", "Side 2")
    for title, group in zip(titles, (1, 3), strict=True):
        yield title, partial(_undressed, group), at
    if not won:
        yield "Outcome", lambda text: _part(_TOLD, 2, text).strip(), at
    if any(one[4] for one in found):
        yield "Score", lambda text: _part(_TOLD, 4, text) or "", at


def _undressed(group: int, text: str) -> str:
    return _SEED_OR_LAND.sub("", _part(_TOLD, group, text)).strip()


def _parts_of_scores(meanings: list[Heading], samples: Sequence[Row]) -> Iterator[Part]:
    """A side's score with more about it, and two scores with an unusual mark between them."""
    opposed = sum(one.is_name for one in meanings) > 1
    for at, one in enumerate(meanings):
        whole = one.says("result", "score") and not (one.side or one.numbers or one.says("half"))
        if opposed and whole and _are_two_figures(samples[at]):
            yield None, lambda text: _TWO_FIGURES.sub(r"\1-\3", text), at
    if any(one.says("winner", "result", "set") for one in meanings):
        return
    sided = [at for at, one in enumerate(meanings) if one.score_rank is not None]
    unknown = [at for at, one in enumerate(meanings) if not one.topics]
    for form, among, figure in (
        (_WITH_TOTAL, sided + unknown, partial(_part, _WITH_TOTAL, 1)),
        (_DRESSED, sided, partial(_part, _DRESSED, 1)),
        (_WITH_PARTS, sided + unknown, partial(_part, _WITH_PARTS, 1)),
        (
            _GAELIC,
            [
                at
                for at in sided
                if meanings[at].side
                or (
                    at and meanings[at - 1].is_name and meanings[at - 1].numbers == meanings[at].numbers != ()
                )
            ],
            _gaelic_total,
        ),
    ):
        if len(found := [at for at in among if _fit(form, samples[at])]) == 2:
            yield from zip(_FIGURES, (figure, figure), found, strict=True)
            return


def _are_two_figures(cells: Row) -> bool:
    """`64 63` is two sets. In `12,5` the comma is a decimal one, unless long numbers stand at both ends."""
    found = list(filter(None, map(_TWO_FIGURES.fullmatch, cells)))
    if len(found) <= 0.9 * len(list(filter(None, cells))) or share(cells, Kind.SCORE) > 0.5:
        return False
    first, last = ({one[group] for one in found if len(one[group]) > 1} for group in (1, 3))
    return found[0][2] != "," or not first.isdisjoint(last)


def _gaelic_total(text: str) -> str:
    return str(3 * int(found[1]) + int(found[2])) if (found := _GAELIC.fullmatch(text)) else text


def _without_markup(text: str) -> str:
    def plain(found: re.Match[str]) -> str:
        if inner := found[1] or found[2]:
            return _without_markup(inner)
        return html.unescape(found[0]) if found[0][0] == "&" else " " * found[0].startswith("<br")

    return " ".join(_MARKUP.sub(plain, text).split())


def _lacks_results(header: Row, samples: Sequence[Row]) -> bool:
    told = any(heading(text).says("score", "result", "winner", "goals", "points", "sets") for text in header)
    numbers = sum(share(cells, Kind.NUMBER) > 0.6 for cells in samples)
    return not told and numbers < 2 and not any(share(cells, Kind.SCORE) > 0.3 for cells in samples)


def _match(form: re.Pattern[str], text: str) -> re.Match[str] | None:
    return form.fullmatch(text) if len(text) < _LONGEST else None


def _fit(form: re.Pattern[str], cells: Row) -> bool:
    return sum(bool(_match(form, cell)) for cell in cells[:50]) > 0.8 * len(cells[:50])


def _is_score_line(cells: Row) -> bool:
    """Unlike `Owls 2 - Elks 1` between numbered teams, the numbers vary, and no third name has one."""
    found = [one for cell in cells if (one := _match(_EACH_SCORED, cell))]
    teams, names = ({one.group(*groups) for one in found} for groups in ((1, 2), (1,)))
    scored = any(one[2] == "0" or int(one[2]) > 4 for one in found) and len(teams) > len(names)
    return scored and _fit(_EACH_SCORED, cells) and not any(re.search(r"\d[,;] ", one[3]) for one in found)


def _titles_of_ends(meanings: list[Heading], samples: Sequence[Row], at: int) -> tuple[str, str]:
    """A column of the hosts' scores shows if they are named last."""
    last = tuple(_part(_EACH_SCORED, 4, cell) for cell in samples[at])
    hosts = (cells for one, cells in zip(meanings, samples, strict=True) if one.side == "home")
    return ("Away", "Home") if last in hosts else ("Side 1", "Side 2")


def _change_ends(cells: Row) -> bool:
    """Whether the same names stand before and after the dash, as they do not in double-barrelled names."""
    first, second = ({cell.partition("-")[end] for cell in cells} for end in (0, 2))
    return len(first & second) * 2 > len(first) > 2


def _are_starred(cells: Row) -> bool:
    if any(map(_STAR.fullmatch, cells[:20])):
        return False  # The marks have a column of their own.
    return share(cells, Kind.TEXT) > 0.9 and 0.2 < sum(map(bool, map(_STAR.search, cells))) / len(cells) < 0.8


def _are_scored(cells: Row) -> bool:
    """Several names, each with a number after it, unlike `Team 1`, or a club's `Owls 1` and `Owls 2`."""
    if not _fit(_SCORED, tuple(filter(None, cells))) or share(cells, Kind.TEXT) < 0.9:
        return False
    found = {one.groups() for cell in cells if not is_blank(cell) and (one := _match(_SCORED, cell))}
    marked = all(re.search(r"[(:=]| - ", cell) for cell in cells[:20] if cell)
    return len({name for name, _ in found}) > 1 and (marked or len({number for _, number in found}) > 5)


def _parts(form: re.Pattern[str], at: int, *titles: str) -> Iterator[Part]:
    return ((title, partial(_part, form, group), at) for group, title in enumerate(titles, 1))


def _part(form: re.Pattern[str], group: int, text: str) -> str:
    """A cell of another form stays whole in the first part, so that its row is held back."""
    return found[group] if (found := _match(form, text)) else text * (group == 1)
