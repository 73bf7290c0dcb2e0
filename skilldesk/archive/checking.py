"""Looking for broken rules and likely slips, and mending them."""

from collections import defaultdict
from collections.abc import Iterable

from skilldesk.analysis.records.checking import misread_results, slips
from skilldesk.archive import facts
from skilldesk.archive.base import OpenArchive
from skilldesk.domain.errors import InputError
from skilldesk.domain.findings import Checkup, Finding, finding_key
from skilldesk.domain.progress import Tick, no_tick, stage
from skilldesk.sports import SPORTS
from skilldesk.store import audit
from skilldesk.store.file.connection import cancellable, driver
from skilldesk.store.queries.results import save_outcome, stored_results
from skilldesk.store.sound_copy import sound_copy


def check(archive: OpenArchive, tick: Tick = no_tick, *, accepted: bool = False) -> Checkup:
    """Look for broken rules and likely slips. A damaged file raises `DamagedArchiveError`.

    Findings that have been marked right are listed only with `accepted`.
    """
    with sound_copy(archive.database, stage(tick, 0, 0.6)) as (copy, reading):
        broken = tuple(audit.broken_rules(copy, list(SPORTS), stage(reading, 0, 0.7)))
        with cancellable(copy, reading, 0.7):
            results = [] if broken else stored_results(copy)
    if broken:  # The rest relies on the rules.
        return Checkup(False, archive.match_count(), {"broken-rule": len(broken)}, broken)
    snapshot = archive.snapshot(stage(tick, 0.6, 0.7))
    right = facts.accepted_findings(archive)
    return slips(
        snapshot, archive.players(), results, archive.matches_by_id, stage(tick, 0.7, 1), right, accepted
    )


def mend(archive: OpenArchive, *findings: Finding, tick: Tick = no_tick) -> None:
    """Apply the remedies of these broken rules, after a backup."""
    rules = {finding.rule for finding in findings}
    if not rules <= audit.RULES.keys():
        raise InputError(
            "Only a broken rule can be mended. Read again, edit, merge or delete to put a slip right."
        )
    with archive.database.write("Mend broken rules") as session:
        archive.database.back_up_first("repair", tick)
        for rule in filter(rules.__contains__, audit.RULES):
            tick(0.9)
            audit.mend(driver(session.connection()), rule, list(SPORTS))


def reread_results(archive: OpenArchive, ids: Iterable[int] | None = None, tick: Tick = no_tick) -> int:
    """Store misread results as today's rules read them, in one step, and return how many they were.

    Without `ids`, that is every one that has not been marked right. The typed text never changes.
    """
    with archive.database.write("Read results again", stage(tick, 0.8, 1)) as session:
        connection = driver(session.connection())
        with cancellable(connection, tick, 0):
            results = stored_results(connection, None if ids is None else map(int, ids))
        events = {event.id: event for event in archive.events()}
        right = facts.accepted_findings(archive) if ids is None else ()
        chosen = defaultdict(list)
        for match_id, (stored, today) in misread_results(events, results, stage(tick, 0.4, 0.8)).items():
            if finding_key("misread-result", match_id, stored.text) not in right:
                chosen[today].append(match_id)
        for today, match_ids in chosen.items():
            save_outcome(connection, match_ids, today)
    return sum(map(len, chosen.values()))
