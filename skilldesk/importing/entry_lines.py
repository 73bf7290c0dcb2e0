"""A text file of results in words, read as the entry line reads them."""

import re
from collections.abc import Iterator
from dataclasses import replace

from skilldesk.domain.dates import system_order
from skilldesk.domain.errors import ImplausibleError, InputError
from skilldesk.domain.matches import NewMatch
from skilldesk.domain.messages import Message, Option, aside
from skilldesk.domain.names import spelling
from skilldesk.domain.progress import Tick, no_tick
from skilldesk.domain.records import Event
from skilldesk.entry.adding import require_sound
from skilldesk.entry.blocks import likely_sport
from skilldesk.entry.drafts import Heading
from skilldesk.entry.line import read_line
from skilldesk.entry.review import Setting, review
from skilldesk.formats.sheet import Sheet
from skilldesk.identity.index import WholeNames
from skilldesk.importing.choices import Fault, HeldBack, Offer
from skilldesk.importing.headers import heading
from skilldesk.importing.known import Known
from skilldesk.importing.plan import Part
from skilldesk.importing.table import FileTable
from skilldesk.importing.text_logs import as_table
from skilldesk.sports import sport_named, sport_of

_VERB = r"\w\S* (?:beats?|bt|def\.?|defeated|lost to|drew(?: with)?|halved(?: with)?|vs?\.?|>) \w"
_SAYS_A_RESULT = re.compile(rf"{_VERB}|[^\W\d]\S* \d+ ?[-–:] ?\d+ [^\W\d]", re.IGNORECASE)
_SAMPLE = 60


def lines_in(part: Part, sheet: Sheet, known: Known) -> FileTable | None:
    """The sheet as a table of one column, if its lines are results in words and it has no header."""
    choices = part.source.choices
    if not sheet.separator or choices.separator or choices.layout or choices.columns or choices.header_row:
        return None
    spaced = sheet.separator in ("space", "aligned")
    starts = [" ".join(row) if spaced else row[0] for row in sheet.rows[:_SAMPLE]]
    # In `Ann beat Bob 6-4, 6-3` a comma parts no cells, but in `Ann v Bob,2-1` it does.
    said = [
        _SAYS_A_RESULT.search(start)
        and (spaced or len(row) == 1 or (sheet.separator == "comma" and start[-1].isdigit()))
        for start, row in zip(starts, sheet.rows, strict=False)
        if start[:1] not in ("#", "@")
    ]
    headed = not _SAYS_A_RESULT.search(starts[0]) and sum(heading(one).is_name for one in sheet.rows[0]) > 1
    if headed or sum(map(bool, said)) <= len(said) / 2:
        return None
    text = part.source.lines(sheet.encoding)
    texts = {line: choices.mends.get((sheet.name, line, 1), one.strip()) for line, one in enumerate(text, 1)}
    lines = [line for line, one in texts.items() if one]
    table = FileTable(("Line",), 0, [(texts[line],) for line in lines], lines, sheet)
    if formed := as_table(sheet):
        # Lines that keep a form of their own are read by that, if the entry line makes little of them.
        first = replace(table, rows=table.rows[:_SAMPLE], lines=lines[:_SAMPLE])
        tried = Part(part.source, part.sheet)
        read = list(_matches(tried, first, known, no_tick))
        unread = sum(formed.lines[at] in first.lines for at in formed.faults)
        loosely = formed.doubt and len(tried.held_back) > unread + 2
        loosely = loosely or (unread <= len(tried.held_back) and _have_more_than_names(read, formed))
        if loosely or len(read) < len(tried.held_back) * (1 if formed.faults else 4):
            return None
    return table


def _have_more_than_names(matches: list[NewMatch], formed: Sheet) -> bool:
    """Whether a remark has become part of a name, which the other lines show."""
    sides = [at for at, title in enumerate(formed.header or ()) if heading(title).is_name]
    names = {name.strip() for row in formed.rows for at in sides for name in re.split("[/&+]", row[at])}
    others = {name for match in matches for side in match.sides for name in side} - names
    return any(not names.isdisjoint(re.findall(r"\w+", name)) for name in others)


def read_lines(part: Part, table: FileTable, known: Known, tick: Tick) -> list[NewMatch]:
    """With their players identified. Lines that cannot be read are held back in the part."""
    matches = []
    for match in _matches(part, table, known, tick):
        try:
            known.roster.identify(match)
            matches.append(match)
        except InputError as error:
            part.held_back.append(HeldBack(match.row, Message(error), "", part.sheet, 1))
    return matches


def _matches(part: Part, table: FileTable, known: Known, tick: Tick) -> Iterator[NewMatch]:
    choices, texts = part.source.choices, table.column(0)
    names = WholeNames.among(known.roster.players.values())
    setting = Setting(
        _event(part, texts, names, known), order=choices.dates or system_order(), attended=False
    )
    met = set[str]()
    for done, (line, text) in enumerate(zip(table.lines, texts, strict=True)):
        tick(done / len(texts))
        try:
            draft = read_line(
                text, setting.sport, setting.event.rules, names, met, setting.calendar, attended=False
            )
            if isinstance(draft, Heading):
                setting = setting.under(draft)
                continue
            reviewed = review(draft, setting, names)
            require_sound(reviewed, accept=choices.accept_scores)
            met.update(map(spelling, reviewed.settled_new_players))
            yield replace(reviewed.entry, event="", row=line)
        except ImplausibleError as error:
            reason = Message(
                str(error).partition(" To keep it")[0], " If it is right, accept impossible scores"
            )
            offer = Offer("Accept impossible scores", {"accept_scores": True})
            reason = Message(reason, aside(Option("accept_scores", True)), ".")
            part.held_back.append(HeldBack(line, reason, "", part.sheet, 1, (offer,), Fault.IMPOSSIBLE))
        except InputError as error:
            part.held_back.append(HeldBack(line, Message(error), "", part.sheet, 1))


def _event(part: Part, texts: list[str], names: WholeNames, known: Known) -> Event:
    choices = part.source.choices
    found = known.event(choices.event or part.event)
    if found and choices.sport in (None, found.sport):
        return found
    in_use = map(sport_of, known.events.values())
    sport = sport_named(choices.sport, known.sports) if choices.sport else likely_sport(texts, names, in_use)
    return Event(0, choices.event or part.event, sport.name)
