"""A report as one HTML page, with its styles, plots and sorting inside it."""

from collections.abc import Callable
from functools import cache, partial
from html import escape
from importlib import resources
from operator import call

from jinja2 import Environment, FunctionLoader, StrictUndefined

from skilldesk.presentation.cells import Cell, Linked, Part, Ref, Stacked
from skilldesk.presentation.charts.bracket import bracket_svg
from skilldesk.presentation.charts.svg import svg
from skilldesk.presentation.columns import Column
from skilldesk.publishing.content import Content, Moves, Section


def web_page(report: Content) -> str:
    return rendered("report.html", report, lambda _record: None)


def rendered(template: str, report: Content, href: Callable[[Ref], str | None], **more: object) -> str:
    """`href` gives the address of a record that a cell names, if it has a page."""

    @cache
    def anchor(part: Part) -> str:
        address = href(part.ref) if part.ref else None
        return f'<a href="{escape(address)}">{escape(part.text)}</a>' if address else escape(part.text)

    def linked(text: str) -> str:
        """As HTML."""
        return "".join(map(anchor, text.parts)) if isinstance(text, Linked) else escape(text)

    page = _environment().get_template(template)
    return page.render(report=report, linked=linked, rows=partial(_rows, linked), **more)


@cache
def resource(name: str) -> str:
    return (resources.files("skilldesk.resources") / name).read_text("utf-8")


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=FunctionLoader(resource),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
        undefined=StrictUndefined,
    )
    environment.globals |= {
        "style": _style,
        "svg": svg,
        "bracket_svg": bracket_svg,
        "resource": resource,
    }
    return environment


def _style(section: Section, column: Column) -> str:
    classes = {"n": column.number_format is not None, "minor": column.key in section.minor}
    classes["score"] = column.key == "result"
    return " ".join(name for name, applies in classes.items() if applies)


def _rows(linked: Callable[[str], str], section: Section) -> str:
    """A table's body. A template takes several times as long, and a site has a million cells."""
    assert section.table is not None
    makers, lines = [_cell_maker(linked, section, column) for column in section.table.columns], []
    for at, row in enumerate(section.table.rows):
        if band := section.band_at(at):
            lines.append(f'<tr class="band"><th colspan="{len(makers)}">{escape(band)}</th></tr>\n')
        lines.append(f"<tr>{''.join(map(call, makers, row))}</tr>\n")
    return "".join(lines)


def _cell_maker(linked: Callable[[str], str], section: Section, column: Column) -> Callable[[Cell], str]:
    style = _style(section, column)

    made: dict[object, str] = {}

    def html(cell: Cell) -> str:
        # Equal cells may differ: 1 and 1.0, or two players of one name.
        kind = type(cell)
        same = (kind, cell, *cell.parts) if type(cell) is Linked else (kind, cell)
        if kind is Stacked or same not in made:
            classes, key = f"{style} {section.tone(column, cell)}".strip(), _sort_key(column, cell)
            attributes = (classes and f' class="{classes}"') + (key and f' data-v="{key}"')
            text = cell if isinstance(cell, Linked) else section.text(column, cell)
            made[same] = f"<td{attributes}>{linked(text)}</td>"
        return made[same]

    return html


def _sort_key(column: Column, cell: Cell) -> str:
    if isinstance(column, Moves) and cell is None:
        return "0"
    return f"{cell:.9g}" if isinstance(cell, int | float) else ""
