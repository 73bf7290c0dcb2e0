"""The record book."""

from collections.abc import Sequence
from functools import partial

from skilldesk.analysis.history.book import KINDS, MOST, RecordBook, record_book
from skilldesk.analysis.history.titles import has_won
from skilldesk.archive import structure
from skilldesk.archive.base import OpenArchive
from skilldesk.domain.errors import InputError
from skilldesk.domain.progress import Tick, no_tick, stage
from skilldesk.domain.records import Selection
from skilldesk.tournaments.structure import tournament


def records(
    archive: OpenArchive,
    *kinds: str,
    selection: Selection | None = None,
    most: int = MOST,
    tick: Tick = no_tick,
) -> RecordBook:
    """Number ones, runs, upsets, biggest wins, rivalries, titles and the best of each year and decade.

    Name `kinds` to get only those. `most` cuts each list that is not of every year, reign or champion.
    """
    if unknown := [kind for kind in kinds if kind not in KINDS]:
        raise InputError(f"There is no record “{unknown[0]}”. Choose from {', '.join(KINDS)}.", field="kinds")
    if most < 1:
        raise InputError("List at least one of each record.", field="most")
    selection, snapshot = selection or Selection(), archive.snapshot(stage(tick, 0, 0.2))
    events = partial(structure.tournaments, archive, selection)
    return record_book(snapshot, selection, events, kinds or KINDS, most, stage(tick, 0.2, 1))


def events_won(archive: OpenArchive, player_id: int, among: Sequence[int], tick: Tick = no_tick) -> list[int]:
    """Of the events with these ids, those whose champion is the player, their pair or their team."""
    known = archive.snapshot(stage(tick, 0, 0.1)).events
    found = structure.records(archive, [known[one] for one in among if one in known], stage(tick, 0.1, 1))
    return [one.event.id for one in found if has_won(player_id, tournament(one).champion, one.squads)]
