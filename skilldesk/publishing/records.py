"""The record book as a report."""

from dataclasses import replace

from skilldesk.analysis.history.book import RecordBook
from skilldesk.domain.errors import TooFewMatchesError
from skilldesk.domain.words import counted
from skilldesk.publishing.content import Highlight
from skilldesk.publishing.model import Report
from skilldesk.publishing.site import pages

_HEADLINES = {
    "number-one": ("Longest at number one", "day"),
    "winning-run": ("Longest winning run", "win"),
    "titles": ("Most titles", "title"),
}


def record_report(book: RecordBook, most: int) -> Report:
    """A lone chapter gives the report its name. With several, only the `most` latest reigns are listed."""
    if not (chapters := book.chapters):
        raise TooFewMatchesError("There are no such records in this selection yet.")
    has_reigns, is_lone = any(one.kind in ("number-one", "reign") for one in chapters), len(chapters) == 1
    book = replace(book, timeline=book.timeline if has_reigns else None)
    sections = [
        replace(one, table=replace(one.table, notes=()), heading=one.heading * (not is_lone))
        if one.table
        else one
        for one in pages.records("", book, None if is_lone else most).sections
    ]
    highlights = []
    for chapter in chapters:
        best, *rest = chapter.feats
        if chapter.kind in _HEADLINES and all(one.value < best.value for one in rest):
            label, unit = _HEADLINES[chapter.kind]
            highlights.append(Highlight(label, best.name, counted(int(best.value), unit)))
    method = [f"{one.title}: " * (not is_lone) + one.about for one in chapters]
    return Report(sections, method, highlights, kind=chapters[0].title * is_lone)
