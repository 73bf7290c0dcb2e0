"""Reads the entry line into a draft."""

import re
from collections.abc import Callable, Container
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import islice

from skilldesk.domain.errors import InputError
from skilldesk.domain.names import tidy
from skilldesk.domain.patterns import regex
from skilldesk.domain.results import Rules
from skilldesk.entry.drafts import MARKS, NEUTRAL, Draft, DraftSide, Heading, Name, Span, either
from skilldesk.entry.placing import ranked
from skilldesk.entry.remarks import with_remark
from skilldesk.entry.scanning import Line
from skilldesk.entry.scored import scored
from skilldesk.entry.splitting import two_sides
from skilldesk.entry.when import ANY_DAY, Calendar, with_when
from skilldesk.identity.index import Names
from skilldesk.sports import Sport
from skilldesk.sports.scores import Scores

MAX_LINE_LENGTH = 200_000

_HEADING = regex(r"\s*(?:#+(?P<round>[^@]*))?(?:@(?P<date>.*))?", re.DOTALL)
_GROUNDS = {"neutral": NEUTRAL, "n": NEUTRAL, "home": 1, "h": 1, "white": 1, "away": 2, "a": 2, "black": 2}
_GROUND = regex(
    r"\s\((neutral|home|away)\)$|(?<=[\d½)\]]\s)(?:\(([nha]|white|black)\)|at (home)|(?-i:(away)))$",
    re.IGNORECASE | re.ASCII,
)
_FIRST_SIDES_GROUND = regex(
    r"\((home|away)\)(?=\s+(?:vs?\.?|beat|lost|drew|\d\S*)\s)", re.IGNORECASE | re.ASCII
)
_COLOUR = regex(r"\((w|b|white|black)\)", re.IGNORECASE)
_EMPHASIS = regex(r"(?<!\S)(\*\*|`)([^*`“”\"]{1,300})\1(?![^\s,.:])")
_AND = regex(r"\sand\s", re.IGNORECASE)
_TEAM = regex(r"\[for ([^\[\]]{1,200})\]", re.IGNORECASE)
_DETAIL = regex(r"\[([^\[\]=]{1,200})=([^\[\]]{0,2000})\]")
_STEP = regex(r">|=")
_MARK = "|".join(MARKS)
_MARKED = regex(rf"(?<=\s)\(?({_MARK})\)?(?=\s*(?:[,;]|$))", re.IGNORECASE)


def read_line(
    text: str,
    sport: Sport,
    rules: Rules,
    names: Names,
    met: Container[str] = (),
    calendar: Calendar = ANY_DAY,
    *,
    attended: bool = True,
) -> Draft | Heading:
    """`met` holds the spellings of earlier lines' new names. An `InputError` marks the part at fault.

    Unless someone is there to be asked, the `W` in `Ann v Bob W` is the first side's.
    """
    if len(text) > MAX_LINE_LENGTH:
        raise InputError(f"A line can hold at most {MAX_LINE_LENGTH:,} characters.")
    if heading := read_heading(text, calendar):
        return heading
    scan = partial(Line, sport=sport, rules=rules, names=names, met=met, attended=attended)
    # Blanks keep every position, so that a fault is marked in the right place.
    text = _EMPHASIS.sub(lambda found: found[2].center(len(found[0])), text)
    line = scan(text)
    details = []
    for tag in _DETAIL.finditer(line.masked):
        details.append((tidy(text[slice(*tag.span(1))]), tidy(text[slice(*tag.span(2))])))
        text = text[: tag.start()].ljust(tag.end()) + text[tag.end() :]
    if details:
        line = scan(text)
    tags = list(_TEAM.finditer(line.masked))
    if tags:
        line = scan(_TEAM.sub(lambda tag: " " * len(tag[0]), text))
    draft = with_when(line, calendar, partial(_match, line, scan))
    if details:
        draft = either([replace(reading, details=tuple(details)) for reading in draft.readings])
    return either([_with_teams(reading, tags) for reading in draft.readings]) if tags else draft


def read_heading(text: str, calendar: Calendar) -> Heading | None:
    if not (parts := heading_parts(text)):
        return None
    date = None if parts["date"] is None else calendar.date(text, parts.span("date")) or ""
    return Heading(None if parts["round"] is None else tidy(parts["round"]), date)


def heading_parts(text: str) -> re.Match[str] | None:
    """The `round` and `date` of a heading, as typed."""
    return _HEADING.fullmatch(text) if text.strip() else None


def _match(line: Line, scan: Callable[[str], Line], start: int, end: int) -> Draft:
    home = None
    if ground := _GROUND.search(line.masked, start, end) or _FIRST_SIDES_GROUND.search(
        line.masked, start, end
    ):
        home = _GROUNDS[ground[ground.lastindex or 0].lower()]
        line = scan(line.text[: ground.start()].ljust(ground.end()) + line.text[ground.end() :])
    colours = list(islice(_COLOUR.finditer(line.masked, start, end), 2))
    if colours and line.sport.home_label == "White" and not _are_alike(colours):
        line = scan(_COLOUR.sub(lambda found: " " * len(found[0]), line.text))
    else:
        colours = []
    start, end = line.trim(start, end)
    if by_scores := scored(line, start, end):
        return _beside_totals(line, start, end, by_scores)
    if _is_order(line.masked[start:end]):
        return Draft(_order(line, start, end))
    draft = with_remark(line, start, end) or two_sides(line, start, end)
    if colours:
        on_first = colours[0].start() < (draft.sides[1].names[0].span or (0, 0))[0]
        home = 1 if on_first == (colours[0][1][0].lower() == "w") else 2
    readings = [way for reading in draft.readings for way in _with_partners(line, reading)]
    return either([replace(reading, home=home) for reading in readings])


def _beside_totals(line: Line, start: int, end: int, draft: Draft) -> Draft:
    """`Ann 72, Bob 75` may be a match that Bob won 75-72, or a round of golf that Ann won."""
    if len(draft.sides) == 2 and not (line.sport.orders or draft.has_places):
        with suppress(InputError):
            totals = two_sides(line, start, end)
            if totals.result:
                return either([totals, ranked(draft, Scores(low_wins=True))])
    return draft


def _are_alike(colours: list[re.Match[str]]) -> bool:
    return len(colours) == 2 and colours[0][1].lower() == colours[1][1].lower()


def _with_partners(line: Line, draft: Draft) -> list[Draft]:
    """The new name `Ann and Bob` may be two, if one of them is known or the other side is several too."""
    parted = [[part for name in side.names for part in _parts(line, name)] for side in draft.sides]
    fresh = [name for side in parted for name in side if name not in draft.names]
    if not fresh or not (all(len(side) > 1 for side in parted) or any(line.knows(one.text) for one in fresh)):
        return [draft]
    return [draft, replace(draft, sides=tuple(DraftSide(tuple(side)) for side in parted))]


def _parts(line: Line, name: Name) -> list[Name]:
    joint = name.span and not name.exact and _AND.search(line.masked, *name.span)
    if not joint or not name.span or line.knows(name.text):
        return [name]
    spans = line.trim(name.span[0], joint.start()), line.trim(joint.end(), name.span[1])
    return [Name(line.text[slice(*span)], span=span) for span in spans]


def _with_teams(draft: Draft, tags: list[re.Match[str]]) -> Draft:
    teams = {}
    for tag in tags:
        before = [name for name in draft.names if name.span and name.span[1] <= tag.start()]
        if not before:
            raise InputError("Write the team after its player: Ann [for Europe].", span=tag.span())
        teams[before[-1]] = tidy(tag[1])
    return draft.renamed(lambda name: replace(name, team=teams.get(name, "")))


def _is_order(text: str) -> bool:
    # A name may hold markup, as `<i>Ann` does.
    return " > " in text or (">" in text and "<" not in text) or text.count(" = ") > 1


def _order(line: Line, start: int, end: int) -> tuple[DraftSide, ...]:
    spaced = "<" in line.masked
    steps = [
        step
        for step in _STEP.finditer(line.masked, start, end)
        if not spaced or line.masked[step.start() - 1].isspace()
    ]
    spans: list[Span] = []
    standings: list[tuple[int | None, str]] = []
    place = 0
    for step, stop in zip([None, *steps], [*(step.start() for step in steps), end], strict=True):
        for span, mark in _entrants(line, step.end() if step else start, stop):
            if not mark and standings and standings[-1][1]:
                raise InputError("List those who did not finish last: Ann > Bob > Cy DNF.", span=span)
            place = place if step and step[0] == "=" else len(spans) + 1
            spans.append(span)
            standings.append((None if mark else place, mark))
    sides = line.sides(spans)
    for span, side in zip(spans, sides, strict=True):
        if not side.names:
            raise InputError(
                "A name is missing. Write a finishing order like Ann > Bob = Cy > Di.", span=span
            )
        line.check_names(side)
    return tuple(DraftSide(side.names, *standing) for side, standing in zip(sides, standings, strict=True))


def _entrants(line: Line, start: int, end: int) -> list[tuple[Span, str]]:
    """The entrants between two steps of an order: one, or several in `Bob, Cy DNF, Di DQ`."""
    entrants: list[tuple[Span, str]] = []
    for mark in _MARKED.finditer(line.masked, start, end):
        span = line.trim(start, mark.start())
        if span[0] == span[1]:
            continue
        # The first of them may have finished.
        if (
            not entrants
            and (comma := line.masked.find(",", *span)) > 0
            and not line.knows(line.text[slice(*span)])
        ):
            entrants.append(((span[0], comma), ""))
            span = line.trim(comma, span[1])
        entrants.append((span, mark[1].upper()))
        start = mark.end()
    rest = line.trim(start, end)
    return entrants if entrants and rest[0] == rest[1] else [*entrants, (rest, "")]
