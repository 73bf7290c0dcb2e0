"""The options that a message names, as they are typed on the command line."""

import re
import shlex
from collections.abc import Mapping

from skilldesk.domain.messages import OneOf, Option, worded
from skilldesk.domain.words import listed

_FLAGS = {
    "accept_scores": "accept",
    "columns": "map",
    "names": "name",
    "outcomes": "outcome",
    "sheets": "sheet",
    "statuses": "status",
}
"""Those that differ from their Python keyword."""


def with_flags(message: str | Exception) -> str:
    return worded(message, flag)


def flag(option: Option) -> str:
    name, value = _FLAGS.get(option.name, option.name.replace("_", "-")), option.value
    if value is ... or value is True:
        return f"--{name}"
    if value is False:
        return f"--no-{name}"
    if isinstance(value, Mapping):
        return " ".join(f"--{name} {_quoted(f'{key}={_typed(one)}')}" for key, one in value.items())
    return f"--{name} {_typed(value)}"


def _quoted(argument: str) -> str:
    """A file's own words may hold spaces, or marks that a shell would act on."""
    return argument if re.fullmatch(r"[\w=,.-]*", argument) else shlex.quote(argument)


def _typed(value: object) -> str:
    if isinstance(value, OneOf):
        return listed(value.values, len(value.values), last="or")
    return ",".join(map(str, value)) if isinstance(value, list | tuple) else str(value)
