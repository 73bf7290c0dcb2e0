from importlib import import_module

import click

SUITES = [
    "imports",
    "exports",
    "growth",
    "long_jobs",
    "window",
    "against_release",
    "interfaces",
    "engines",
    "large_ridge",
    "compare",
    "scaling",
    "leaderboard",
    "coverage",
    "time_engines",
    "large_sides",
    "forecasts",
    "against_elo",
    "distributions",
    "draws",
    "odds",
    "spread_coverage",
    "page_layout",
]


@click.command()
@click.argument("suites", nargs=-1, type=click.Choice(SUITES))
def main(suites):
    """Run the named suites, or all of them, and print Markdown tables. Keep the machine otherwise idle."""
    for suite in suites or SUITES:
        click.echo(f"\n## {suite}\n\n| What | Measured | Target | Met |\n| --- | --- | --- | --- |")
        for row in import_module(f"benchmarks.{suite}").run():
            met = {True: "yes", False: "**no**", None: ""}[row.met if row.met is None else bool(row.met)]
            click.echo(f"| {row.what} | {row.measured} | {row.target} | {met} |")


if __name__ == "__main__":
    main()
