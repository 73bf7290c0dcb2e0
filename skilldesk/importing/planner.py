"""From sources to a plan: read, recognise, name the players and events, and find what is new."""

import datetime
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from statistics import mode
from typing import Any

from skilldesk.domain.errors import InputError
from skilldesk.domain.imported import ImportRecord
from skilldesk.domain.matches import NewMatch
from skilldesk.domain.memory import uncollected
from skilldesk.domain.messages import Message, Option, aside
from skilldesk.domain.names import fold
from skilldesk.domain.progress import Tick, stage
from skilldesk.domain.words import listed
from skilldesk.formats.sheet import ROWS_PER_TICK, Row, Sheet
from skilldesk.importing.additions import add_to_records, in_reading_order, with_its_header
from skilldesk.importing.changes import Changes
from skilldesk.importing.choices import Choices, Doubt, Fault, HeldBack, Offer, Question
from skilldesk.importing.deciding import decide, holds_results
from skilldesk.importing.entry_lines import lines_in, read_lines
from skilldesk.importing.follow_ups import about_odd_scores, with_follow_ups
from skilldesk.importing.headers import heading
from skilldesk.importing.known import Known
from skilldesk.importing.ledger import keep_the_rest
from skilldesk.importing.naming import file_event
from skilldesk.importing.plan import Part, Plan
from skilldesk.importing.reconcile.earlier import History
from skilldesk.importing.rows import Rows
from skilldesk.importing.samples import samples_of
from skilldesk.importing.settling import settle
from skilldesk.importing.source import Source
from skilldesk.importing.table import FileTable, table_in
from skilldesk.store.database import Database

_REMEMBERED = (
    "layout",
    "columns",
    "leave_out",
    "values",
    "fill_down",
    "mirrored",
    "partners",
    "decimal",
    "statuses",
    "outcomes",
)


@uncollected()
def make_plan(database: Database, sources: Sequence[Source], names: Mapping[str, str], tick: Tick) -> Plan:
    """A file that cannot be read gives a part with a `problem`."""
    known, paths = Known(database, names), [source.path for source in sources]
    parts: list[Part] = []
    history = History(known)
    for done, source in enumerate(in_reading_order(sources)):
        progress = stage(tick, done / len(sources), (done + 1) / len(sources))
        part, sheets = Part(source), list[Sheet]()
        try:
            sheets, digest = source.read(stage(progress, 0, 0.3))
            part.sheet, part.sheets = sheets[0].name, [sheet.name for sheet in sheets]
            part.hidden_sheets = [sheet.name for sheet in sheets if sheet.hidden]
            shown = [sheet for sheet in sheets if not sheet.hidden] or sheets
            with_results = [
                sheet for sheet in shown if len(shown) == 1 or _holds_results(sheet, source.choices)
            ]
            chosen = _chosen(sheets, with_results, source.choices)
        except InputError as error:
            part.problem = _in_one_question(error, part, sheets, known, progress)
            parts.append(part)
            continue
        for count, sheet in enumerate(chosen):
            parts.append(part := Part(source, sheet.name, part.sheets, part.hidden_sheets))
            part.event = file_event(
                source.path, paths, sheet.name if len(with_results) > 1 or sheet.hidden else ""
            )
            if not count:
                part.notes += _other_sheets(sheets, chosen, source.choices)
            try:
                share = stage(
                    progress, 0.3 + 0.7 * count / len(chosen), 0.3 + 0.7 * (count + 1) / len(chosen)
                )
                _plan(part, sheet, digest, known, history, share)
            except InputError as error:
                part.problem = _in_one_question(error, part, [sheet], known, progress)
                part.matches, part.held_back, part.changes = [], [], Changes()
    return Plan(tuple(sources), dict(names), parts, known.roster, known.version)


def _in_one_question(
    error: InputError, part: Part, sheets: list[Sheet], known: Known, tick: Tick
) -> InputError:
    if not isinstance(error, Question):
        return error

    def asked_after(changes: Mapping[str, Any]) -> Question | None:
        source = part.source.choosing(**changes)
        named = [one for one in sheets if one.name in changes.get("sheets", [one.name])]
        odd: list[HeldBack] = []
        try:
            tables = [with_its_header(table_in(one, source.choices), source.choices) for one in named]
            # An answer about columns holds for all the sheets that are read.
            for table in tables if len({one.signature for one in tables}) == 1 else ():
                choices = _with_remembered(Part(source), table, known)
                layout, columns, answered = decide(table, choices, known, part.event, stage(tick, 0, 0))
                rows = Rows(columns, answered, known, part.event, stage(tick, 0, 0), layout.exact)
                list(layout.read(rows))
                odd += [one for one in rows.held_back if one.kind is Fault.IMPOSSIBLE]
        except InputError as further:
            return further if isinstance(further, Question) else None
        return about_odd_scores(odd) if odd else None

    return with_follow_ups(error, asked_after, sum(len(one.rows) for one in sheets))


def _other_sheets(sheets: list[Sheet], chosen: list[Sheet], choices: Choices) -> list[str]:
    others, notes = [one for one in sheets if one not in chosen], list[str]()
    if not choices.sheets and (names := [one.name for one in others if not one.hidden]):
        notes.append(f"No results were recognised in the other sheets: {listed(names)}.")
    if names := [one.name for one in others if one.hidden]:
        text = f"Hidden sheets are left out: {listed(names)}. To read one, name it"
        notes.append(Message(text, aside(Option("sheets")), "."))
    return notes


def _holds_results(sheet: Sheet, choices: Choices) -> bool:
    try:
        return holds_results(table_in(sheet, choices), choices)
    except InputError as error:
        return isinstance(error, Question) and bool(error.offers) and len(sheet.rows) > 2


def _chosen(sheets: list[Sheet], with_results: list[Sheet], choices: Choices) -> list[Sheet]:
    by_name = {fold(sheet.name): sheet for sheet in sheets}
    shown = [sheet for sheet in sheets if not sheet.hidden] or sheets
    if len(sheets) == 1 and not sheets[0].name:
        return sheets
    if [fold(name) for name in choices.sheets] == ["all"] and "all" not in by_name:
        return with_results or shown
    if missing := [name for name in choices.sheets if fold(name) not in by_name]:
        names = listed([sheet.name for sheet in sheets], 30)
        raise InputError(
            f"There is no sheet “{missing[0]}” with anything in it. Choose from {names}.", field="sheets"
        )
    if choices.sheets or len(with_results) < 2:
        return list({by_name[fold(name)]: None for name in choices.sheets}) or with_results or shown[:1]
    found = [sheet.name for sheet in with_results]
    offers = [Offer("All of them", {"sheets": found}), *(Offer(name, {"sheets": [name]}) for name in found)]
    # Standings and summaries have other columns than the sheets of weeks or races.
    tops = list(map(_likely_header, with_results))
    alike = [name for name, top in zip(found, tops, strict=True) if top == mode(tops)]
    if 1 < len(alike) < len(found) and not with_results[0].header:
        offers.insert(1, Offer(f"Those with the same columns: {listed(alike)}", {"sheets": alike}))
    text = f"There are results in the sheets {listed(found, 30)}. Which should be read?"
    raise Question(
        Doubt.SHEET, text, "sheets", offers, how=[Option("sheets", "NAME"), ", or ", Option("sheets", "all")]
    )


def _likely_header(sheet: Sheet) -> Row:
    return max(
        sheet.rows[:5], key=lambda row: sum(bool(heading(cell).senses) for cell in row[:30]), default=()
    )


def _plan(part: Part, sheet: Sheet, digest: str, known: Known, history: History, tick: Tick) -> None:
    if lines := lines_in(part, sheet, known):
        _plan_lines(part, lines, digest, known, history, tick)
        return
    part.table = table = with_its_header(table_in(sheet, part.source.choices), part.source.choices)
    choices = _with_remembered(part, table, known)
    part.left_out = [table.find(one, "leave_out") for one in choices.leave_out]
    if add_to_records(part, table, choices, known):
        return
    layout, columns, answered = decide(table, choices, known, part.event, stage(tick, 0, 0.05))
    part.layout, part.fields = layout.name, columns.fields
    rows = Rows(columns, answered, known, part.event, stage(tick, 0.05, 0.6), layout.exact)
    matches = list(layout.read(rows))
    part.catalogue = rows.catalogue
    # All are looked up before any is introduced, since one's name may be another's alias.
    for player in [one for one in part.catalogue.players if not known.roster.knows(one.label)]:
        known.roster.introduce(player)
    matches = list(_identified(rows, matches, stage(tick, 0.6, 0.7)))
    part.ledger, part.left_out = keep_the_rest(rows, matches), sorted(columns.left_out)
    part.catalogue.details = [*part.catalogue.details, *part.ledger.details]
    part.first_rows = samples_of(matches)
    part.dates, part.held_back = rows.date_order, rows.held_back
    part.sport = matches[0].result.sport if matches else choices.sport or ""
    part.notes += [*_encoding_note(table, choices, matches), *rows.remarks()]
    part.record = _record(part, table, choices, digest, -1 - len(known.imports))
    settle(part, matches, rows.gathered(), known, history, layout, stage(tick, 0.7, 1))


def _plan_lines(
    part: Part, table: FileTable, digest: str, known: Known, history: History, tick: Tick
) -> None:
    part.table, part.layout = table, "lines"
    matches = read_lines(part, table, known, stage(tick, 0, 0.7))
    part.first_rows, part.sport = samples_of(matches), matches[0].result.sport if matches else ""
    part.record = _record(part, table, part.source.choices, digest, -1 - len(known.imports))
    settle(part, matches, table, known, history, None, stage(tick, 0.7, 1))


def _with_remembered(part: Part, table: FileTable, known: Known) -> Choices:
    """What the user says now outweighs what they said of an earlier file. A new mapping replaces the old."""
    choices, remembered = part.source.choices, known.remembered(table)
    unsaid = [name for name in _REMEMBERED if getattr(choices, name) in (None, (), {})]
    if choices.columns or choices.layout:
        unsaid = [name for name in unsaid if name not in ("columns", "layout")]
    taken = {name: remembered[name] for name in unsaid if name in remembered}
    if taken:
        part.notes.append("Read with the choices made for an earlier file with these columns.")
    return replace(choices, **taken)


def _record(part: Part, table: FileTable, choices: Choices, digest: str, number: int) -> ImportRecord:
    made: dict[str, Any] = {name: getattr(choices, name) for name in _REMEMBERED}
    made |= {"dates": part.dates, "sport": part.sport or None}
    mapping = {
        "signature": table.signature,
        "folder": part.source.path.parent.name,
        "sheet": part.sheet,
        "layout": part.layout,
        "complete": table.sheet.complete,
        "fields": {name: [at + 1 for at in columns] for name, columns in part.fields.items()},
        "choices": {name: choice for name, choice in made.items() if choice not in (None, (), {})},
    }
    now = datetime.datetime.now().astimezone().isoformat(timespec="seconds")
    return ImportRecord(number, part.source.path.name, now, 0, [], digest, mapping)


def _identified(rows: Rows, matches: list[NewMatch], tick: Tick) -> Iterator[NewMatch]:
    identify = rows.known.roster.identify
    for count, match in enumerate(matches):
        if not count % ROWS_PER_TICK:
            tick(count / len(matches))
        try:
            identify(match)
        except InputError as error:
            sheet = rows.table.sheet.name
            rows.held_back.append(HeldBack(match.row, Message(error), sheet=sheet, kind=Fault.NAME))
        else:
            yield match


def _encoding_note(table: FileTable, choices: Choices, matches: Sequence[NewMatch]) -> list[str]:
    """A short file can fit several code pages, and only someone who knows the names can tell."""
    if choices.encoding or not table.encoding or table.encoding.startswith(("utf", "ascii")):
        return []
    names = {name: None for match in matches for side in match.sides for name in side if not name.isascii()}
    shown = f", which gives {listed(list(names))}" if names else ""
    text = f"Read as {table.encoding}{shown}. If that is wrong, name the encoding"
    return [Message(text, aside(Option("encoding")), ".")]
