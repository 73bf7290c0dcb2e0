"""Regular expressions that are compiled when they are first used.

The notations have some two hundred, and to compile them all would take an eighth of every start.
"""

import re
from typing import Any, cast


class _Deferred:
    def __init__(self, form: str, flags: int) -> None:
        self._arguments = form, flags

    def __getattr__(self, name: str) -> Any:
        found = getattr(re.compile(*self._arguments), name)
        setattr(self, name, found)
        return found


def regex(form: str, flags: int = 0) -> re.Pattern[str]:
    """As `re.compile`. Call its methods: the functions of `re` do not take it."""
    return cast("re.Pattern[str]", _Deferred(form, flags))
