"""Results go to standard output; progress and warnings go to standard error."""

import json
from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager

import click

from skilldesk.cli.status import STATUS
from skilldesk.cli.terminal import CONTROLS
from skilldesk.domain.progress import Tick
from skilldesk.presentation.notebook import plain
from skilldesk.presentation.tables import Table

HELD_BACK = 3
"""The exit status when the work was done but rows were held back."""

format_option = click.option(
    "--format",
    "output_format",
    type=click.Choice(["table", "csv", "json"], case_sensitive=False),
    default="table",
    show_default=True,
    help="How to print the result.",
)
replace_option = click.option(
    "--replace", is_flag=True, help="Replace a file that SkillDesk did not write, or that was changed since."
)


def emit(output_format: str, result: object, tables: Callable[[], Table | Sequence[Table]]) -> None:
    """Print `result` as JSON, or its tables as text. CSV is the first table; its notes become warnings."""
    if output_format == "json":
        click.echo(as_json(result))
        return
    made = tables()
    shown = [made] if isinstance(made, Table) else made
    if output_format == "csv":
        click.echo(shown[0].delimited(), nl=False)
        for note in shown[0].notes:
            warn(note)
    else:
        with progress("Laying out") as tick:
            text = "\n\n".join(table.text(tick) for table in shown)
        click.echo(text)


def as_json(result: object) -> str:
    text = json.dumps(result, default=plain, ensure_ascii=False, allow_nan=False)
    return CONTROLS.sub(lambda found: f"\\u{ord(found[0]):04x}", text)


def warn(message: str) -> None:
    click.echo(message, err=True)


def progress(label: str) -> AbstractContextManager[Tick]:
    """A tick whose label and share a terminal shows, once the command has taken a second."""
    return STATUS.task(label)
