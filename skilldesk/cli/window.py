from pathlib import Path

import click

from skilldesk.cli.status import STATUS
from skilldesk.gui import launch


@click.command("open")
@click.argument("paths", metavar="[ARCHIVE] [FILE]...", nargs=-1, type=click.Path(path_type=Path))
def open_window(paths: tuple[Path, ...]) -> None:
    """Open the window, on ARCHIVE or on the last archive used. FILEs of results go to the import wizard."""
    with STATUS.hushed():
        launch(paths)
