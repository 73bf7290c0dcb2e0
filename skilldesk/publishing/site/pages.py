"""What the pages of a site say, beyond what the reports do."""

from collections.abc import Sequence
from dataclasses import replace

from skilldesk.analysis.history.book import RecordBook
from skilldesk.domain.details import Detail, Details, shown
from skilldesk.presentation.tables import Table
from skilldesk.publishing.content import Content, Section

_ESSENTIAL = {"name", "value", "event", "period", "against", "from", "played", "won", "matches"}


def listing(title: str, table: Table) -> Content:
    table = table.without_zeros("drawn")
    return Content(
        [Section(table=table, strong={table.keys[0]}, minor={*table.keys} - _ESSENTIAL)], [], title=title
    )


def records(title: str, book: RecordBook, most: int | None = None) -> Content:
    """With `most`, only the latest reigns are listed."""
    sections = [Section("Number ones through time", chart=book.timeline)] if book.timeline else []
    for chapter in book.chapters:
        table = chapter.table().without_empty().without_zeros("drawn")
        minor = {*table.keys} - _ESSENTIAL - ({"to"} if "from" not in table.keys else set())
        section = Section(chapter.title, replace(table, title=""), strong={"name"}, minor=minor)
        sections.append(section.shortened(most) if most and chapter.kind == "reign" else section)
    return Content(sections, [], title=title, lead="" if sections else "There are no records yet.")


def public_words(details: Details, public: Sequence[Detail]) -> list[str]:
    return [f"{one.name}: {shown(details[one.name])}" for one in public if one.name in details]
