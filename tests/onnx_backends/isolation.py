"""Runs a case in a process of its own, so that a crash or a hang ends only that case."""

import os
import pickle
import resource
import signal
import traceback
from collections.abc import Callable

from tests.onnx_backends.verdict import Status, Verdict


def isolated(work: Callable[[], Verdict], seconds: float) -> Verdict:
    """Calls `work` in a forked child that has `seconds` to finish."""
    read_end, write_end = os.pipe()
    child = os.fork()
    if child == 0:
        try:
            resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
            signal.signal(signal.SIGALRM, signal.SIG_DFL)
            signal.setitimer(signal.ITIMER_REAL, seconds)
            with os.fdopen(write_end, "wb") as pipe:
                pickle.dump(_guarded(work), pipe)
        finally:
            os._exit(0)
    os.close(write_end)
    with os.fdopen(read_end, "rb") as pipe:
        answer = pipe.read()
    code = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    if code == -signal.SIGALRM:
        return Verdict(Status.FAILED, "hangs", f"no answer after {seconds} seconds")
    if code == -signal.SIGKILL:
        return Verdict(Status.HARNESS_ERROR, "killed from outside, perhaps for lack of memory")
    if code or not answer:
        return Verdict(Status.FAILED, "crashes", f"the process ended with code {code}")
    verdict: Verdict = pickle.loads(answer)
    return verdict


def _guarded(work: Callable[[], Verdict]) -> Verdict:
    try:
        return work()
    except BaseException as error:
        return Verdict(Status.HARNESS_ERROR, type(error).__name__, traceback.format_exc())
