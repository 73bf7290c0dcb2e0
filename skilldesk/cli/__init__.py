"""The `skilldesk` command. Each command's module is imported only when it runs."""

import io
import sys
from importlib import import_module
from pathlib import Path

import click

from skilldesk.cli.flags import with_flags
from skilldesk.cli.terminal import guarded_streams, inert
from skilldesk.domain.errors import SkillDeskError

COMMANDS = {
    "add": "add:add",
    "draw": "draws:draw",
    "pair": "draws:pair",
    "withdraw": "draws:withdraw",
    "enter": "draws:enter",
    "bye": "draws:bye",
    "swap": "draws:swap",
    "replan": "draws:replan",
    "progress": "draws:progress_",
    "import": "transfer:import_",
    "imports": "transfer:imports",
    "export": "transfer:export",
    "matches": "browsing:matches",
    "players": "browsing:players",
    "player": "browsing:player",
    "events": "browsing:events",
    "edit": "editing:edit",
    "reorder": "editing:reorder",
    "delete": "editing:delete",
    "event": "editing:event",
    "sport": "sports:sport",
    "sports": "sports:sports",
    "rules": "rules:rules",
    "merit": "rules:merit",
    "odds": "odds:odds",
    "adjust": "rules:adjust",
    "round": "editing:round_",
    "details": "details:details",
    "detail": "details:detail",
    "set": "details:set_",
    "rename": "identities:rename",
    "alias": "identities:alias",
    "merge": "identities:merge",
    "split": "identities:split",
    "standings": "outcomes:standings",
    "honours": "outcomes:honours",
    "stage": "outcomes:stage",
    "places": "outcomes:places",
    "predict": "predict:predict",
    "teams": "predict:teams",
    "evaluate": "predict:evaluate",
    "history": "predict:history",
    "records": "records:records",
    "rate": "rate:rate",
    "explain": "rate:explain",
    "movers": "rate:movers",
    "starting-rating": "weighting:starting_rating",
    "weight": "weighting:weight",
    "distribution": "distribution:distribution",
    "simulate": "distribution:simulate",
    "report": "report:report",
    "site": "site:site",
    "backup": "safety:backup",
    "backups": "safety:backups",
    "restore": "safety:restore",
    "rescue": "safety:rescue",
    "check": "safety:check",
    "desktop": "desktop:desktop",
    "open": "window:open_window",
}
"""Each command's module and function in this package."""


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        module, function = COMMANDS[cmd_name].split(":")
        command: click.Command = getattr(import_module(f"{__name__}.{module}"), function)
        return command

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        opens_window = not args or (args[0] not in COMMANDS and _is_path(args[0]))
        return super().parse_args(ctx, ["open", *args] if opens_window else args)

    def invoke(self, ctx: click.Context) -> object:
        try:
            with guarded_streams():
                return super().invoke(ctx)
        except SkillDeskError as error:
            raise click.ClickException(inert(with_flags(error))) from error
        except click.ClickException as error:
            error.message = inert(error.message)  # type: ignore[misc]
            raise


def _is_path(argument: str) -> bool:
    """Anything else is a misspelt command."""
    return not argument.startswith("-") and (bool(Path(argument).suffix) or Path(argument).is_file())


@click.group(cls=_Commands, name="skilldesk", context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="skilldesk")
def commands() -> None:
    """Keep tournament results, and see who is best.

    With no command, or only an archive's path, the window opens. A SOURCE is an archive (*.skilldesk), or
    result files, which are read without being kept.

    Exit status: 0 done, 1 refused, 2 wrong usage, 3 done but rows were held back.
    """


def main() -> None:
    for stream, errors in ((sys.stdout, "strict"), (sys.stderr, "backslashreplace")):
        if isinstance(stream, io.TextIOWrapper):  # Windows would pipe names in its code page, and fail.
            stream.reconfigure(encoding="utf-8", errors=errors)
    commands(windows_expand_args=False)  # Else a name with `*`, `$` or `%` in it would be changed.
