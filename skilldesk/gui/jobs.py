"""Work on other threads, with progress and cancel. Answers come back on the GUI thread."""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeVar

from PySide6.QtCore import QCoreApplication, QEvent, QObject, Qt, Signal

from skilldesk.domain.errors import CancelledError, SkillDeskError
from skilldesk.domain.progress import Tick, watching

T = TypeVar("T")

_LONGEST_PAUSE_SECONDS, _LONGEST_TURN_SECONDS = 0.05, 0.5
_AFTER_PAINTING = Qt.EventPriority.LowEventPriority.value - 1


@dataclass(eq=False)
class Job:
    label: str
    work: Callable[[Tick], Any]
    done: Callable[[Any], None]
    failed: Callable[[SkillDeskError], None]
    share: float = 0.0
    stopping: bool = False
    """The work is asked to stop at its next tick."""
    dropped: bool = False
    """Nobody is waiting for the answer any more."""
    answer: Any = None
    error: Exception | None = None

    def tick(self, share: float) -> None:
        self.share = share
        if self.stopping:
            raise CancelledError

    def drop(self) -> None:
        self.stopping = self.dropped = True


class Jobs(QObject):
    """All of one window's jobs."""

    changed = Signal()
    _finished = Signal(object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._threads: dict[Job, threading.Thread] = {}
        self._finished.connect(self._deliver, Qt.ConnectionType.QueuedConnection)
        self._idle, self._busy_until, self._pauses = threading.Event(), 0.0, 0

    @property
    def waiting(self) -> list[Job]:
        """The jobs whose answers are still wanted, oldest first."""
        return [job for job in self._threads if not job.dropped]

    def start(self, job: Job) -> None:
        self.give_way()
        self._threads[job] = threading.Thread(target=self._run, args=(job,), name=job.label)
        self._threads[job].start()
        self.changed.emit()

    def give_way(self) -> None:
        """Pause workers at their next tick until the window has painted: they compete for the GIL."""
        self._busy_until = time.monotonic() + _LONGEST_PAUSE_SECONDS
        self._idle.clear()
        self._pauses += 1
        QCoreApplication.postEvent(self, QEvent(QEvent.Type.User), _AFTER_PAINTING)

    def customEvent(self, _event: QEvent) -> None:
        self._pauses -= 1
        if not self._pauses:
            self._idle.set()

    def cancel(self) -> None:
        """Call each job's `failed` with `CancelledError` at once, without waiting for its worker to stop."""
        for job in self.waiting:
            job.drop()
            job.failed(CancelledError())
        self.changed.emit()

    def shut_down(self) -> None:
        for job in self._threads:
            job.drop()
        for thread in self._threads.values():
            thread.join()
        self.changed.emit()

    def _wait_for_the_window(self) -> None:
        if not self._idle.is_set():
            self._idle.wait(self._busy_until - time.monotonic())

    def _run(self, job: Job) -> None:
        def tick(share: float) -> None:
            self._wait_for_the_window()
            job.tick(share)

        self._wait_for_the_window()
        try:
            with watching(lambda: tick(job.share)):
                job.answer = job.work(tick)
        except Exception as error:
            job.error = error
        self._finished.emit(job)

    def _deliver(self, job: Job) -> None:
        # Joining first means that the job, and any widget it refers to, is released on this thread.
        self._threads.pop(job).join()
        self.give_way()
        try:
            if job.dropped:
                return
            if job.error is None:
                job.done(job.answer)
            elif isinstance(job.error, SkillDeskError):
                job.failed(job.error)
            else:
                job.failed(SkillDeskError("Something unexpected stopped this work."))
                raise job.error
        finally:
            self.changed.emit()


class Lane:
    """Requests of which only the newest matters: each one cancels the last, whose answer is dropped."""

    def __init__(self, jobs: Jobs) -> None:
        self._jobs = jobs
        self._job: Job | None = None
        self._turn = threading.Lock()

    @property
    def busy(self) -> bool:
        return self._job in self._jobs.waiting

    def run(
        self,
        label: str,
        work: Callable[[Tick], T],
        done: Callable[[T], None],
        failed: Callable[[SkillDeskError], None],
    ) -> None:
        """`work` must not touch a widget. `failed` gets any refusal, or `CancelledError` on Cancel."""
        self.drop()
        self._job = Job(label, partial(self._in_turn, work), done, failed)
        self._jobs.start(self._job)

    def drop(self) -> None:
        if self._job:
            self._job.drop()
            self._jobs.changed.emit()

    def _in_turn(self, work: Callable[[Tick], T], tick: Tick) -> T:
        """Let the last request stop first, or a held-down key would pile up workers and starve the window."""
        taken = self._turn.acquire(timeout=_LONGEST_TURN_SECONDS)
        try:
            tick(0)
            return work(tick)
        finally:
            if taken:
                self._turn.release()
