"""Keeps the workers busy, and turns the death of one into the outcome of one probe."""

import collections
import contextlib
import multiprocessing
import os
import pathlib
import signal
import time
from collections.abc import Callable, Generator, Iterator, Sequence
from multiprocessing import connection
from typing import NamedTuple

from opcov.model.errors import InputError
from opcov.plugin import probes
from opcov.plugin.probes import Batch, ProbeEnding, ProbeHeading, Session
from opcov.probe import worker

# Seconds between looks at the workers' clocks and memory.
_INTERVAL = 0.1
# Opening a backend, and making or judging a probe, may take this long.
_OWN_SECONDS = 600


class Limits(NamedTuple):
    """How many workers run at once, and the time and further memory that one probe may take."""

    jobs: int | None = None
    seconds: float = 20
    megabytes: int = 2048


class _Worker:
    """One process, and how far it has got.

    Attributes:
        started: The probe that it has no verdict on yet.
        is_in_backend: The backend has that probe now.
        is_fresh: No earlier probe can have damaged its memory.
        opened_with: Its megabytes once the backend was open, or None until then.
    """

    def __init__(self, open_session: Callable[[], Session]) -> None:
        context = multiprocessing.get_context("fork")
        self.pipe, theirs = context.Pipe()
        self.process = context.Process(target=worker.serve, args=(theirs, open_session))
        self.process.start()
        theirs.close()
        self.task: worker.Task | None = None
        self.started: worker.Started | None = None
        self.is_in_backend = False
        self.is_fresh = True
        self.opened_with: int | None = None
        self.heard_at = time.monotonic()

    def megabytes(self) -> int:
        """Returns the memory that it holds, or 0 where the system does not say."""
        try:
            pages = pathlib.Path(f"/proc/{self.process.pid}/statm").read_text().split()[1]
        except OSError:
            return 0
        return int(pages) * os.sysconf("SC_PAGE_SIZE") >> 20

    def end(self) -> None:
        """Ends it, and whatever it started."""
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.killpg(self.process.pid or 0, signal.SIGKILL)
        self.process.kill()
        self.process.join()
        self.pipe.close()

    def death(self) -> str:
        """Returns why it has stopped, as the reason of a failed probe."""
        self.process.join(1)
        code = self.process.exitcode or 0
        if code == -signal.SIGKILL:
            return "out of memory: the system killed the process"
        if code < 0:
            return f"crash: {signal.strsignal(-code)}"
        return f"crash: the process exited with code {code}"


class Pool:
    """Runs the batches that `choose` picks from those of the backend.

    Attributes:
        total: How many batches were chosen.
        done: How many of them are finished.
    """

    def __init__(
        self,
        place: str,
        open_session: Callable[[], Session],
        choose: Callable[[Sequence[Batch]], Sequence[Batch]],
        limits: Limits,
    ) -> None:
        self._place, self._open, self._choose, self._limits = place, open_session, choose, limits
        self._workers: list[_Worker] = []
        self._tasks: collections.deque[worker.Task] | None = None
        self.total = self.done = 0

    def run(self) -> Generator[tuple[ProbeHeading, ProbeEnding], None, None]:
        """Yields each probe as it ends. No process is left once the iterator is closed."""
        try:
            for _ in range(self._limits.jobs or _cores()):
                self._workers.append(_Worker(self._open))
            checked_at = time.monotonic()
            while self._workers:
                ready = connection.wait([each.pipe for each in self._workers], _INTERVAL)
                for each in [each for each in self._workers if each.pipe in ready]:
                    yield from self._hear(each)
                if time.monotonic() - checked_at > _INTERVAL:
                    checked_at = time.monotonic()
                    for each in list(self._workers):
                        if reason := self._fault_of(each):
                            yield from self._replace(each, reason)
        finally:
            for each in self._workers:
                each.end()

    def _hear(self, one: _Worker) -> Iterator[tuple[ProbeHeading, ProbeEnding]]:
        try:
            message = one.pipe.recv()
        except (EOFError, OSError):
            yield from self._replace(one, one.death())
            return
        one.heard_at = time.monotonic()
        one.is_in_backend = isinstance(message, worker.Started)
        if isinstance(message, InputError):
            raise message
        if isinstance(message, worker.Started):
            one.started = message
        elif isinstance(message, ProbeEnding):
            assert one.task and one.started
            yield one.started.heading, message
            one.task = one.task._replace(start=one.started.position + 1)
            one.started, one.is_fresh = None, False
        elif isinstance(message, worker.Finished):
            self.done += 1
            self._assign(one)
        elif isinstance(message, list):
            if self._tasks is None:
                self._tasks = collections.deque(map(worker.Task, self._choose(message)))
                self.total = len(self._tasks)
            one.opened_with = one.megabytes()
            self._assign(one)

    def _assign(self, one: _Worker) -> None:
        if self._tasks:
            one.task = self._tasks.popleft()
            with contextlib.suppress(OSError):  # Its death is noticed at the next look.
                one.pipe.send(one.task)
        else:
            one.end()
            self._workers.remove(one)

    def _fault_of(self, one: _Worker) -> str:
        if one.pipe.poll():
            return ""
        if not one.process.is_alive():
            return one.death()
        seconds = self._limits.seconds if one.is_in_backend else _OWN_SECONDS
        if time.monotonic() - one.heard_at > seconds:
            return f"hang: no answer in {seconds:g} s"
        most = self._limits.megabytes
        if one.opened_with is not None and one.megabytes() - one.opened_with > most:
            return f"out of memory: it took over {most} MB"
        return ""

    def _replace(self, one: _Worker, reason: str) -> Iterator[tuple[ProbeHeading, ProbeEnding]]:
        one.end()
        self._workers.remove(one)
        if one.task is None or self._tasks is None or (one.is_fresh and not one.started):
            remedy = "Check that it can be imported and used in this Python."
            raise InputError(self._place, f"it stopped before any probe ({reason})", remedy)
        task = one.task
        # An earlier probe may have damaged or filled the memory, so this one gets a second try.
        if one.started and (one.is_fresh or reason.startswith("hang")):
            if one.is_in_backend:
                yield one.started.heading, ProbeEnding(probes.FAILED, reason)
            else:
                reason = f"the answer could not be judged ({reason})"
                yield one.started.heading, ProbeEnding(probes.UNJUDGED, reason)
            task = task._replace(start=one.started.position + 1)
        self._tasks.appendleft(task)
        self._workers.append(_Worker(self._open))


def _cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1
