"""The line on a terminal that shows what a command is doing, once it has been silent for a second."""

import math
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TextIO

from skilldesk.domain.progress import Tick

SILENT_SECONDS = 1.0
_BEAT_SECONDS = 0.1


@dataclass
class _Task:
    label: str
    share: float = 0.0

    def tick(self, share: float) -> None:
        self.share = share


class _Status:
    """A thread draws it, so that work which reports no share is still seen to go on."""

    def __init__(self) -> None:
        self._terminal: TextIO | None = None
        self._lock = threading.RLock()
        self._tasks: list[_Task] = []
        self._due, self._width = math.inf, 0

    @contextmanager
    def shown_on(self, stream: TextIO | None) -> Iterator[None]:
        """For the whole of a command. Only a terminal gets it."""
        if not (stream and stream.isatty()):
            yield
            return
        self._terminal, self._due, over = stream, time.monotonic() + SILENT_SECONDS, threading.Event()
        (thread := threading.Thread(target=self._draw_until, args=(over,), daemon=True)).start()
        try:
            yield
        finally:
            over.set()
            thread.join()
            self._show("")
            self._terminal = None

    @contextmanager
    def task(self, label: str) -> Iterator[Tick]:
        self._tasks.append(task := _Task(label))
        try:
            yield task.tick
        finally:
            with self._lock:
                self._tasks.pop()
                self._show("")

    @contextmanager
    def making_way(self, stream: TextIO, text: str = "") -> Iterator[None]:
        """While the command writes. A file or a pipe that a task is filling leaves the line standing."""
        with self._lock:
            if text and self._terminal and (not self._tasks or stream.isatty()):
                self._show("")
                # Drawing would wipe a line that is not yet ended.
                self._due = time.monotonic() + SILENT_SECONDS if text.endswith("\n") else math.inf
            yield

    @contextmanager
    def hushed(self) -> Iterator[None]:
        """While the command waits for its user."""
        with self._lock:
            terminal = self._terminal
            self._show("")
            self._terminal = None
        try:
            yield
        finally:
            self._due, self._terminal = time.monotonic() + SILENT_SECONDS, terminal

    def _draw_until(self, over: threading.Event) -> None:
        start = time.monotonic()
        while not over.wait(_BEAT_SECONDS):
            with self._lock:
                if (now := time.monotonic()) > self._due:
                    task = self._tasks[-1] if self._tasks else _Task("Working")
                    share = f" {task.share:.0%}" * bool(task.share)
                    self._show(f"{task.label}{share} ({now - start:.0f} s)")

    def _show(self, text: str) -> None:
        if self._terminal and (text or self._width):
            self._terminal.write(f"\r{text:{self._width}}" + "\r" * (not text))
            self._terminal.flush()
            self._width = len(text)


STATUS = _Status()
