"""Keeping control codes in users' text from a terminal, which would obey them.

Both streams are filtered for the whole of a command, even into a pipe, whose other end may be a terminal.
"""

import io
import re
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, redirect_stderr, redirect_stdout
from typing import TextIO, cast

from skilldesk.cli.status import STATUS

CONTROLS = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]|\r(?!\n)")
"""All but tabs and line ends."""


def inert(text: str) -> str:
    return CONTROLS.sub("\N{REPLACEMENT CHARACTER}", text)


class _Guarded(io.TextIOBase):
    def __init__(self, stream: TextIO) -> None:
        self.stream = stream

    def write(self, text: str) -> int:
        with STATUS.making_way(self.stream, text):
            return self.stream.write(inert(text))

    def flush(self) -> None:
        with STATUS.making_way(self.stream):
            self.stream.flush()

    def close(self) -> None:
        """Python closes a discarded stream, and the real one is still in use."""

    def isatty(self) -> bool:
        return self.stream.isatty()


@contextmanager
def guarded_streams() -> Iterator[None]:
    with ExitStack() as stack:
        stack.enter_context(STATUS.shown_on(sys.stderr))
        for redirect, stream in ((redirect_stdout, sys.stdout), (redirect_stderr, sys.stderr)):
            if stream:  # A window started from a Windows shortcut has neither.
                stack.enter_context(redirect(cast(TextIO, _Guarded(stream))))
        yield
