"""The reports of one event: its champion, then each stage as people know it."""

from collections.abc import Sequence
from dataclasses import replace

from skilldesk.presentation.cells import Cell
from skilldesk.presentation.charts.bracket import Bracket
from skilldesk.presentation.columns import Lazy
from skilldesk.presentation.tables import Table
from skilldesk.publishing.content import Highlight, Section
from skilldesk.publishing.model import Report
from skilldesk.tournaments import sheets
from skilldesk.tournaments.structure import Tournament

_ESSENTIAL = {"rank", "name", "played", "difference", "points", "reached"}


def crowned(report: Report, tournament: Tournament) -> Report:
    """With the champion at the top."""
    named = (("Champion", tournament.champion), ("Runner-up", tournament.runner_up))
    # The score of a match between two teams already names the loser.
    tiles = [Highlight(title, one.name) for title, one in named[: 2 - bool(report.highlights)] if one]
    told = (sheets.provenance(tournament), "" if tournament.champion else sheets.headline(tournament))
    is_record = tournament.source == "none" and not tournament.champion
    return replace(
        report,
        highlights=[*tiles, *report.highlights],
        method=[*report.method, *filter(None, told)],
        lead="This is a record of matches, and not a result." if is_record else report.lead,
    )


def table_section(table: Table) -> Section:
    minor = {*table.keys} - _ESSENTIAL if "points" in table.keys else set()
    return Section(
        table.title,
        replace(table, title="", notes=()),
        lines=place_lines(table),
        strong={"name", "points"},
        minor=minor,
        total=len(table),
    )


def place_lines(table: Table) -> Sequence[str]:
    """`1. Ann 6 pts (3–0)`, or `1. Ann: Champion`. Nothing for a table that is not of places."""
    if not {"rank", "name"} <= {*table.keys} or {"points", "reached"}.isdisjoint(table.keys):
        return ()
    counts = [key for key in ("won", "drawn", "lost") if key in table.keys]
    counts = [key for key in counts if key != "drawn" or any(table.cells(key))]

    def line(row: Sequence[Cell]) -> str:
        cells = dict(zip(table.keys, table.shown(row), strict=True))
        place = f"{cells['rank'] or '–'}. {cells['name']}"
        if "points" not in cells:
            return f"{place}: {cells['reached']}".removesuffix(": ")
        record = f" ({'–'.join(cells[key] for key in counts)})" * ("lost" in counts)
        return f"{place} {cells['points']} {'pt' if cells['points'] == '1' else 'pts'}{record}"

    return Lazy(line, table.rows)


def bracket_sections(brackets: Sequence[Bracket]) -> list[Section]:
    return [
        Section(
            sheet.title,
            bracket=sheet,
            lines=[
                f"{sheet.headings[box.column]}: {box.words}".removeprefix(": ")
                for box in sorted(sheet.boxes, key=lambda one: one.column)
            ],
        )
        for bracket in brackets
        for sheet in bracket.sheets()
    ]


def stages(
    tournament: Tournament,
    parts: Sequence[tuple[Sequence[Table], Sequence[Bracket]]],
    rubbers: Sequence[Table],
) -> Report:
    """`parts` holds each stage's tables and brackets."""
    sections: list[Section] = []
    method: dict[str, None] = {}
    draws = any("drawn" in one.keys and any(one.cells("drawn")) for tables, _ in parts for one in tables)
    for tables, brackets in parts:
        shown = tables if draws else [one.without_zeros("drawn") for one in tables]
        sections += bracket_sections(brackets) if brackets else map(table_section, shown)
        method |= dict.fromkeys(note for table in tables for note in table.notes)
        if any(side.unseeded for one in brackets for box in one.boxes for side in box.sides):
            method["In the knockout, the number after a name is its seed."] = None
    sections += map(table_section, rubbers)
    # A league's own table already gives its places.
    if tournament.champion and (tournament.by_hand or len(sections) > 1 or any(one for _, one in parts)):
        sections.append(table_section(sheets.places_table(tournament).without_empty()))
    return crowned(Report(sections, list(method)), tournament)


def grids(tournament: Tournament, tables: Sequence[Table]) -> Report:
    """A crosstable, a wall chart or a grid of races for each group."""
    sections = [
        Section(table.title, replace(table, title="", notes=()), strong={"name", "points"}, grid=True)
        for table in tables
    ]
    return crowned(
        Report(sections, list(dict.fromkeys(n for table in tables for n in table.notes))), tournament
    )
