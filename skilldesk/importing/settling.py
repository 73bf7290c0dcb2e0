"""From the matches read in one table to what the archive needs: their events, and which are new."""

from dataclasses import replace

from skilldesk.domain.matches import NewMatch
from skilldesk.domain.messages import Message, OneOf, Option, aside
from skilldesk.domain.names import checked_name
from skilldesk.domain.progress import Tick, stage
from skilldesk.domain.words import counted, listed
from skilldesk.importing.cup_ties import TIE, gather_ties
from skilldesk.importing.editions import Editions
from skilldesk.importing.known import Known
from skilldesk.importing.layouts.layout import Layout
from skilldesk.importing.ledger import column_titles
from skilldesk.importing.marks import FileRows
from skilldesk.importing.naming import file_event, settled_name
from skilldesk.importing.plan import Part
from skilldesk.importing.reconcile.earlier import History
from skilldesk.importing.reconcile.reconciler import Reconciler
from skilldesk.importing.roster import players_of
from skilldesk.importing.table import FileTable


def settle(
    part: Part,
    matches: list[NewMatch],
    table: FileTable,
    known: Known,
    history: History,
    layout: Layout | None,
    tick: Tick,
) -> None:
    """`table` has the cells to store with each match. Entry lines have no layout."""
    if part.source.is_beginning:  # Which of its rows are new shows only in the whole file.
        part.matches = matches
        return
    exact, distinct = (layout.exact, layout.distinct) if layout else (False, False)
    assert part.record is not None
    titles, changes = column_titles(table.header), part.changes
    changes.file = file = FileRows(table, titles, set(part.left_out), matches)
    uses = {one.name: one.use for one in part.ledger.uses.values()}
    part.record.mapping.update(header=titles, uses=uses)
    _name_the_event(part, known)
    reconciler = Reconciler(part, file, part.source.choices, known, history, exact, distinct)
    reconciler.recognise(stage(tick, 0, 0.5))
    if not part.source.choices.event:
        part.event = part.record.mapping["name"] = reconciler.continued_event() or part.event
    _give_events(part, reconciler.needing_events(), known, exact)
    changes.added = reconciler.decide(stage(tick, 0.5, 1))
    part.matches = [matches[at] for at in changes.added]
    offered = changes.held_back(part.sheet)
    part.duplicates = len(matches) - len(part.matches) - len(offered)
    held = sorted([*part.held_back, *offered], key=lambda one: one.row)
    part.held_back = [replace(one, file=part.source.path.name) for one in held]
    part.notes += _gone_note(part)
    if reconciler.continued:
        _keep_to_what_changed(part, matches)
    earlier = [pairing.source.imports[-1].id for pairing in reconciler.continued]
    part.record.mapping["blocks"] = earlier[1:]
    part.record = replace(part.record, continues=next(iter(earlier), None), headings=file.headings)
    changes.first_id = -1 - len(known.planned)
    known.planned += part.matches
    if part.is_recorded:
        known.imports.append(part.record)
        history.plan(part.record, changes)


def _name_the_event(part: Part, known: Known) -> None:
    """Of the rows that name none."""
    assert part.record is not None
    mapping, path = part.record.mapping, part.source.path
    mapping["plain"] = file_event(path, (), part.sheet if len(part.sheets) > 1 else "")
    if given := part.source.choices.event:
        part.event, mapping["given"] = checked_name(given, "event", field="event"), True
    else:
        part.event = settled_name(part.event, part.record, known.imports)
    mapping["name"] = part.event


def _give_events(part: Part, matches: list[NewMatch], known: Known, exact: bool) -> None:
    editions = Editions(known, part.event, exact)
    for event in part.catalogue.events:
        editions.ensure(event)
    if not exact and gather_ties(matches, known.family):
        part.catalogue.details = [*part.catalogue.details, TIE]
    editions.assign(matches)
    part.events = editions.changed


def _keep_to_what_changed(part: Part, matches: list[NewMatch]) -> None:
    """An unchanged row does not give a player again a detail that the user has cleared."""
    lines = {row.row for row in part.changes.revised}
    news = set(players_of([*part.matches, *(one for one in matches if one.row in lines)]))
    part.ledger.players = {at: said for at, said in part.ledger.players.items() if at in news}


def _gone_note(part: Part) -> list[str]:
    if not (gone := part.changes.gone):
        return []
    shown = listed([f"“{one.was}”" for one in gone], 3)
    text = (
        f"It no longer has {counted(len(gone), 'match')} that the archive still has: {shown}. Say what to do"
    )
    return [Message(text, aside(Option("removals", OneOf(("apply", "skip")))), ".")]
