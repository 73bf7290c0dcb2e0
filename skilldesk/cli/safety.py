"""Commands that back up, restore, rescue and check."""

from pathlib import Path

import click

from skilldesk.archive import safety
from skilldesk.cli.opening import opened
from skilldesk.cli.options import archive_argument
from skilldesk.cli.output import emit, format_option, progress, replace_option, warn
from skilldesk.domain.errors import InputError
from skilldesk.domain.files import ARCHIVE_SUFFIX
from skilldesk.domain.words import counted
from skilldesk.presentation.safety import backups_table, findings_table

_PATH = click.Path(path_type=Path)


@click.command()
@archive_argument
@click.option("--to", "target", type=_PATH, help="A new file or a folder, such as one on another disk.")
@replace_option
@format_option
def backup(path: Path, target: Path | None, replace: bool, output_format: str) -> None:
    """Make a verified copy of an archive, and print where it is."""
    with progress("Backing up") as tick:
        made = safety.back_up(path, target, tick, replace=replace)
    if output_format == "json":
        emit(output_format, {"path": str(made)}, list)
    else:
        click.echo(made)


@click.command()
@click.argument("path", metavar="[ARCHIVE]", required=False, type=_PATH)
@format_option
def backups(path: Path | None, output_format: str) -> None:
    """List the backups of an archive, even a lost one, or of every archive."""
    with progress("Verifying") as tick:
        found = safety.backups(path, tick)
    listed = [
        {
            "number": number,
            "made": one.made.isoformat(timespec="seconds"),
            "reason": one.reason,
            "matches": one.matches,
            "flawed": one.flawed,
            "archive": str(one.archive),
            "path": str(one.path),
        }
        for number, one in enumerate(found, 1)
    ]
    if found or output_format != "table":
        emit(output_format, {"backups": listed}, lambda: backups_table(found))
    else:
        warn("There are no backups yet.")


@click.command()
@archive_argument
@click.argument("target", metavar="NEW", type=_PATH)
@click.option("--number", type=click.IntRange(1), help="Which of those that `backups` lists.")
def restore(path: Path, target: Path, number: int | None) -> None:
    """Copy the newest sound backup of ARCHIVE to the file NEW. No archive is ever overwritten."""
    with progress("Restoring") as tick:
        found = safety.backups(path, tick)
        number = number or next((at for at, one in enumerate(found, 1) if not one.flawed), 1)
        if number > len(found):
            raise InputError(f"“{path}” has {counted(len(found), 'backup')}. `skilldesk backups` lists all.")
        chosen = found[number - 1]
        restored = safety.restore(chosen, _as_archive(target), tick)
    click.echo(
        f"Restored {counted(chosen.matches, 'match')} to “{restored.name}”, "
        f"from the backup of “{chosen.archive}” made on {chosen.moment}."
    )


@click.command()
@archive_argument
@click.argument("target", metavar="NEW", type=_PATH)
def rescue(path: Path, target: Path) -> None:
    """Copy what can still be read from a damaged ARCHIVE to the file NEW."""
    with progress("Rescuing") as tick:
        rescued = safety.rescue(path, _as_archive(target), tick)
    click.echo(rescued.words)


@click.command()
@archive_argument
@click.option("--mend", is_flag=True, help="Mend any broken rules first, after a backup.")
@click.option("--reread", is_flag=True, help="Store misread results as they read today.")
@click.option("--all", "everything", is_flag=True, help="Also list the findings that are marked right.")
@format_option
def check(path: Path, mend: bool, reread: bool, everything: bool, output_format: str) -> None:
    """Look for damage, broken rules, misread results, impossible scores and duplicates.

    The exit status is 1 for damage or a broken rule. The other findings are only doubts, and leave it 0.
    """
    with opened(path, read_only=not (mend or reread)) as archive, progress("Checking") as tick:
        checkup = archive.check(tick, accepted=everything)
        if mend and not checkup.sound:
            archive.mend(*checkup.findings, tick=tick)
            for finding in checkup.findings:
                warn(f"Mended: {finding.problem}")
            checkup = archive.check(tick, accepted=everything)
        if reread and checkup.counts.get("misread-result"):
            warn(f"Stored {counted(archive.reread_results(tick=tick), 'result')} as read today.")
            checkup = archive.check(tick, accepted=everything)
    if checkup.findings or output_format != "table":
        emit(output_format, checkup, lambda: findings_table(checkup.findings, checkup.summary))
    else:
        click.echo(checkup.summary)
    if checkup.counts.get("misread-result") and output_format == "table":
        warn("Add --reread to store the misread results as they read today.")
    if not checkup.sound:
        raise click.ClickException(f"“{path.name}” breaks rules. Add --mend to apply the fixes listed.")


def _as_archive(path: Path) -> Path:
    """Other commands know an archive by its suffix."""
    return path if path.suffix.lower() == ARCHIVE_SUFFIX else Path(f"{path}{ARCHIVE_SUFFIX}")
