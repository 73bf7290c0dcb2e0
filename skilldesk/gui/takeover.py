"""Moving into an archive the facts that SkillDesk 0.1.0 kept about it in settings.ini."""

import re
import secrets
from collections.abc import Iterator
from typing import Any

from skilldesk.archive import Archive, uses
from skilldesk.domain.dates import show_date
from skilldesk.domain.errors import ArchiveError
from skilldesk.domain.findings import finding_key
from skilldesk.domain.names import fold
from skilldesk.domain.records import Period
from skilldesk.gui import settings
from skilldesk.gui.workspace import Workspace


def take_over(workspace: Workspace) -> None:
    """Each value leaves settings.ini once the archive has it. What the archive already holds is kept."""
    for key, move in (("accepted findings", _findings), ("periods", _periods), ("report", _report)):
        if old := workspace.recall(key):
            try:
                move(workspace.archive, old)
            except ArchiveError:
                return  # It is read-only or busy. The next opening tries again.
            workspace.remember(key, None)


def _findings(archive: Archive, texts: list[str]) -> None:
    uses.facts.accept_findings(archive, *(key for text in texts for key in _keys(archive, text)))


def _keys(archive: Archive, text: str) -> Iterator[str]:
    """0.1.0 knew a finding by its sentence. One whose date or score has changed since is not taken over."""
    if found := re.fullmatch(r"players \[(\d+), (\d+)\]", text):
        yield finding_key("duplicate-player", *found.groups())
    elif found := re.fullmatch(r"No\. (\d+), .* repeats No\. (\d+)\.", text):
        yield finding_key("duplicate-match", found[2], found[1])
    elif found := re.fullmatch(r"No\. (\d+), (.*)", text):
        for match in archive.matches_by_id([int(found[1])]):
            if text.endswith(f"{show_date(match.date)})."):
                yield finding_key("future-date", match.id, match.date)
            elif set(re.findall(r"\d+", match.result)) <= set(re.findall(r"\d+", found[2])):
                yield finding_key("impossible-score", match.id, match.result)


def _periods(archive: Archive, old: list[list[Any]]) -> None:
    kept = uses.facts.periods(archive)
    names = {fold(period.name) for period in kept}
    uses.facts.save_periods(archive, [*kept, *(Period(*one) for one in old if fold(one[0]) not in names)])


def _report(archive: Archive, old: dict[str, Any]) -> None:
    from skilldesk.publishing.request import Publication, ReportRequest

    if uses.facts.last_publication(archive) is None:
        last = Publication(ReportRequest.from_json(old["request"]), old["outlet"], secrets.token_hex())
        uses.facts.save_publication(archive, last)
        settings.remember_report_file(archive.path, last.receipt, old["path"])
