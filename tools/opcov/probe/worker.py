"""The process that opens a backend, and runs probes on it."""

import contextlib
import ctypes
import faulthandler
import gc
import os
import resource
import signal
import sys
from collections.abc import Callable
from multiprocessing.connection import Connection
from typing import NamedTuple

from opcov.model.errors import InputError
from opcov.plugin import probes
from opcov.plugin.probes import Batch, Probe, ProbeEnding, ProbeHeading, Session

_PR_SET_PDEATHSIG = 1
_M_PERTURB = -6


class Task(NamedTuple):
    """Asks a worker for the probes of a batch, from the one at `start`."""

    batch: Batch
    start: int = 0


class Started(NamedTuple):
    """Says that the backend is about to be given a probe."""

    position: int
    heading: ProbeHeading


class Answered(NamedTuple):
    """Says that the backend has answered, and that what follows is our own work."""


class Finished(NamedTuple):
    """Says that a task has no more probes."""


def serve(parent: Connection, open_session: Callable[[], Session]) -> None:
    """Sends the batches or an `InputError`, and then does each task that it is sent.

    For each probe it sends `Started`, perhaps `Answered`, and a `ProbeEnding`.
    """
    _isolate()
    try:
        session = open_session()
        parent.send(list(session.batches()))
        while True:
            task: Task = parent.recv()
            for position, make in enumerate(session.probes(task.batch)):
                if position >= task.start and (probe := make()):
                    parent.send(Started(position, probe.heading))
                    parent.send(_verdict(probe, parent))
            parent.send(Finished())
    except InputError as error:
        parent.send(error)
    except Exception as error:
        problem = f"cannot make or judge a probe: {type(error).__name__}: {error}"
        parent.send(
            InputError("opcov probe", problem, "Leave its op out with --op, and report it.")
        )


def _verdict(probe: Probe, parent: Connection) -> ProbeEnding:
    try:
        answer = probe.run()
    except probes.RefusedError as error:
        return ProbeEnding(probes.REFUSED, str(error))
    except probes.UntestableError as error:
        return ProbeEnding(probes.UNJUDGED, str(error))
    except MemoryError:
        return ProbeEnding(probes.FAILED, "out of memory: an allocation failed")
    parent.send(Answered())
    return probe.judge(answer)


def _isolate() -> None:
    # With a group of its own, whatever the backend starts can be ended along with the worker.
    os.setsid()
    for number in signal.SIGTERM, signal.SIGHUP:
        signal.signal(number, signal.SIG_DFL)
    faulthandler.disable()
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    # Backends print about each model that they refuse.
    nowhere = os.open(os.devnull, os.O_RDWR)
    for descriptor in 0, 1, 2:
        os.dup2(nowhere, descriptor)
    sys.stdout = sys.stderr = os.fdopen(nowhere, "w")
    gc.freeze()
    gc.set_threshold(10_000)
    libc = ctypes.CDLL(None)
    with contextlib.suppress(AttributeError):
        libc.prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
        # Fresh memory then holds the same junk each time, so an output that a kernel leaves
        # unwritten is never right by chance.
        libc.mallopt(_M_PERTURB, 0x95)
