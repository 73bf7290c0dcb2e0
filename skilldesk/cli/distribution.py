"""`distribution` and `simulate`."""

from typing import Any

import click

from skilldesk.analysis.distributions.comparison import comparison_table
from skilldesk.analysis.distributions.groups import GROUPINGS
from skilldesk.analysis.distributions.simulation import simulation, simulation_table
from skilldesk.archive import Archive
from skilldesk.cli.output import emit, format_option, progress, warn
from skilldesk.cli.source import reads_source
from skilldesk.domain.records import Period
from skilldesk.rating.density import MAX_ORDER, Theorem
from skilldesk.rating.simulator import SHAPES

THEOREM = "theorem"


def _periods(_context: click.Context, _option: click.Parameter, texts: tuple[str, ...]) -> list[Period]:
    periods = []
    for text in texts:
        name, _, dates = text.rpartition("=")
        since, dots, until = dates.partition("..")
        if not dots:
            raise click.BadParameter(f"Write “{text}” like “Spring=2024-03-01..2024-05-31”.")
        periods.append(Period(name or dates, since, until))
    return periods


def _bandwidth(_context: click.Context, _option: click.Parameter, text: str | None) -> float | Theorem | None:
    if text is None:
        return None
    try:
        return Theorem() if text.lower() == THEOREM else float(text)
    except ValueError:
        raise click.BadParameter(f"“{text}” is neither a number nor “{THEOREM}”.") from None


@click.command()
@reads_source
@click.option(
    "--by",
    type=click.Choice([*GROUPINGS, "period"], case_sensitive=False),
    help="Fit each of these on its own. The periods are those named in the archive.",
)
@click.option(
    "--period",
    "periods",
    multiple=True,
    callback=_periods,
    metavar="NAME=FROM..TO",
    help="Fit this range of dates on its own. Repeatable.",
)
@click.option("--only", multiple=True, metavar="NAME", help="Only this group. Repeatable.")
@click.option(
    "--bandwidth",
    callback=_bandwidth,
    metavar=f"NUMBER|{THEOREM}",
    help="Of the paper's density. Default: 0.3 n^(-1/4) for n players.",
)
@click.option("--gamma", type=float, help="The theorem's constant. Default: 0.3.")
@click.option("--eta", type=float, help="The theorem's smoothness. Default: 1.")
@click.option("--delta", type=float, help="The theorem's least skill. Default: the least estimated.")
@click.option(
    "--order",
    type=click.IntRange(0, MAX_ORDER),
    help="Use a Legendre kernel of this order instead of Epanechnikov's.",
)
@click.option("--paper-only", is_flag=True, help="Only the paper's density and score, which is far quicker.")
@format_option
def distribution(archive: Archive, output_format: str, **request: Any) -> None:
    """Show how skill is spread, in one group or several, with and without luck."""
    constants = {
        name: value for name in ("gamma", "eta", "delta") if (value := request.pop(name)) is not None
    }
    if constants:
        if not isinstance(request["bandwidth"], Theorem):
            raise click.UsageError(f"--{next(iter(constants))} needs --bandwidth {THEOREM}.")
        request["bandwidth"] = Theorem(**constants)
    with progress("Comparing") as tick:
        found = archive.distribution(**request, tick=tick)
    if output_format == "json":
        for note in found.notes:
            warn(note)
    emit(output_format, found, lambda: comparison_table(found, ends_apart=output_format == "csv"))


@click.command()
@click.option("--players", "-n", default=100, show_default=True, help="How many players.")
@click.option("--share", "-p", default=0.2, show_default=True, help="The chance that a pair meets.")
@click.option("--meetings", "-k", default=1, show_default=True, help="The games of each pair that meets.")
@click.option(
    "--shape",
    type=click.Choice(list(SHAPES), case_sensitive=False),
    default="normal",
    show_default=True,
    help="The distribution of true log-skill.",
)
@click.option("--spread", default=1.0, show_default=True, help="Its standard deviation.")
@click.option("--draws", default=0.0, show_default=True, help="The chance that equal players draw.")
@click.option("--home", default=0.0, show_default=True, help="Home advantage, in log-skill.")
@click.option("--seed", default=0, show_default=True, help="The same seed plays the same tournament.")
@click.option(
    "--smoothing",
    type=click.Choice(["paper", "met"], case_sensitive=False),
    default="paper",
    show_default=True,
    help="Whether every pair gets a tenth of a shared game, or only those that met.",
)
@format_option
def simulate(output_format: str, **settings: Any) -> None:
    """Play a tournament among players of known skill, and see how near each estimate comes."""
    with progress("Simulating") as tick:
        found = simulation(**settings, tick=tick)
    emit(output_format, found, lambda: simulation_table(found))
